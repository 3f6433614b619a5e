//! `release_grab`, and the parts of it that Prowlarr's shares.

use arrstack::servarr::GrabRelease;
use arrstack::servarr::types::ReleaseResource;
use serde_json::json;

use super::{Releases, Scope, handle, search};
use crate::tools::kit::Offer;
use crate::tools::kit::prelude::*;

pub fn tools<L: Releases>() -> Vec<Tool> {
    vec![
        Tool::write(L::SERVICE, "release_grab", plan, apply)
            .open_world()
            .not_idempotent()
            .topic(Topic::Downloads)
            .also("pick choose take force specific particular torrent nzb version manually")
            .describe(format!(
                "Download one release, by its handle from {0}.releases. To let {1} choose use \
                 {0}.search_trigger.",
                L::SERVICE.key(),
                L::SERVICE
            )),
    ]
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Grab {
    handle: String,
    /// Take it even though the app rejects it (default false)
    #[serde(default)]
    ignore_rejections: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct Grabbed {
    title: String,
    indexer: Option<String>,
    size: u64,
    msg: &'static str,
}

async fn plan(instance: Arc<Instance>, grab: Grab) -> Result<Planned<(Scope, Offer), Grabbed>> {
    let lister = format!("{}.releases", instance.service.key());
    let scope: Scope = handle::search_of(&grab.handle, &lister)?;
    if scope.service() != instance.service {
        return Err(handle::malformed(&lister));
    }
    let offer = handle::redeem(&instance, &grab.handle, &lister, search(&instance, scope)).await?;
    // The apps do not enforce their rejections on a grab.
    if !offer.rejections.is_empty() && !grab.ignore_rejections {
        return Err(ToolError::new(
            Code::InvalidArguments,
            format!("{} is rejected: {}.", text::quoted(&offer.title), reasons(&offer)),
            "Choose an approved release, or if the user wants this one pass ignore_rejections=true.",
        )
        .about("handle"));
    }
    Ok(Planned::Change(plan_for(&instance, &offer).await?, (scope, offer)))
}

async fn apply(
    instance: Arc<Instance>,
    writer: Writer,
    (scope, offer): (Scope, Offer),
) -> Result<Grabbed> {
    // The app falls back on the scope's ids where it cannot tell a title from the release's name.
    let body = ReleaseResource {
        guid: Some(offer.guid.clone()),
        indexer_id: Some(offer.indexer_id),
        ..scope.ids()
    };
    let echo = writer.send(GrabRelease { body: &body }).await;
    conclude(&instance, offer, echo.map(|echo| echo.guid))
}

pub async fn plan_for(instance: &Instance, offer: &Offer) -> Result<Plan> {
    // An offer from memory has cost no request, and a plan should know that the app still answers.
    instance.servarr_status().await?;
    let mut summary = format!(
        "Download {} ({}) from {}.",
        text::quoted(&offer.title),
        text::bytes(offer.bytes),
        offer.indexer.as_deref().map_or("its indexer".into(), text::quoted)
    );
    if !offer.rejections.is_empty() {
        summary += &format!(" {} rejects it: {}.", instance.service, reasons(offer));
    }
    Ok(Plan::write(summary, Target::new(&json!([offer.indexer_id, offer.title, offer.bytes]))))
}

/// `echo` is the guid in the app's answer, which repeats the request.
pub fn conclude(
    instance: &Instance,
    offer: Offer,
    echo: Result<Option<String>>,
) -> Result<Grabbed> {
    match echo {
        Ok(Some(_)) => Ok(Grabbed {
            title: offer.title,
            indexer: offer.indexer,
            size: offer.bytes,
            msg: "It was sent to the download client.",
        }),
        Ok(None) => Err(ToolError::new(
            Code::OutcomeUnknown,
            format!("The grab was sent, and {}'s answer does not name it.", instance.source),
            "Do not repeat it blindly: first look in the queue or the download client.",
        )),
        Err(error) if error.code == Code::NotFound => {
            instance.offers.forget();
            let hint = "The app has forgotten the release, or cannot tell what it holds. One more \
                        call with the same handle searches afresh.";
            Err(ToolError { hint: hint.into(), ..error })
        }
        Err(error) => Err(error),
    }
}

fn reasons(offer: &Offer) -> String {
    offer.rejections.iter().map(|reason| text::quoted(reason)).collect::<Vec<_>>().join(", ")
}
