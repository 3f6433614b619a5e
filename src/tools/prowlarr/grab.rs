//! `prowlarr.release_grab`

use arrstack::prowlarr::GrabRelease;
use arrstack::prowlarr::types::ReleaseResource;

use super::search::{Terms, releases};
use crate::tools::kit::Offer;
use crate::tools::kit::prelude::*;
use crate::tools::releases::grab::{self, Grabbed};
use crate::tools::releases::handle;

const LISTER: &str = "prowlarr.search";

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::write(Service::Prowlarr, "release_grab", plan, apply)
            .open_world()
            .not_idempotent()
            .topic(Topic::Indexers)
            .also("pick take download torrent nzb result directly")
            .describe(
                "Send one release, by its handle from prowlarr.search, to Prowlarr's own download \
                 client. No library imports it: for a film use radarr.release_grab, and so on.",
            ),
    ]
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Grab {
    handle: String,
}

async fn plan(instance: Arc<Instance>, grab: Grab) -> Result<Planned<Offer, Grabbed>> {
    let (indexer_id, terms): (i64, Terms) = handle::search_of(&grab.handle, LISTER)?;
    let only = vec![indexer_id];
    let search_again = releases(&instance, &terms, Some(&only));
    let offer = handle::redeem(&instance, &grab.handle, LISTER, search_again).await?;
    Ok(Planned::Change(grab::plan_for(&instance, &offer).await?, offer))
}

async fn apply(instance: Arc<Instance>, writer: Writer, offer: Offer) -> Result<Grabbed> {
    let body = ReleaseResource {
        guid: Some(offer.guid.clone()),
        indexer_id: Some(offer.indexer_id),
        ..Default::default()
    };
    let echo = writer.send(GrabRelease { body: &body }).await;
    grab::conclude(&instance, offer, echo.map(|echo| echo.guid))
}
