//! `lidarr.metadata_profiles`

use arrstack::lidarr::ListMetadataProfiles;
use arrstack::lidarr::types::MetadataProfileResource;

use crate::tools::kit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(Service::Lidarr, "metadata_profiles", list)
            .topic(Topic::Quality)
            .also("why are singles eps live albums compilations not listed release types")
            .describe(
                "Which kinds of release (albums, EPs, singles, live) Lidarr lists for an artist, by \
                 profile. For audio quality use lidarr.quality_profiles.",
            ),
    ]
}

#[derive(Serialize, JsonSchema)]
struct Row {
    metadata_profile_id: i64,
    name: String,
    primary_types: Vec<String>,
    secondary_types: Vec<String>,
    release_statuses: Vec<String>,
}

async fn list(instance: Arc<Instance>, page: Page) -> Result<List<Row>> {
    Ok(page.of(instance.list(ListMetadataProfiles, row).await?))
}

fn row(profile: MetadataProfileResource) -> Option<Row> {
    let if_allowed = |allowed, name: Option<String>| name.filter(|_| allowed == Some(true));
    let primary = profile.primary_album_types.into_iter();
    let secondary = profile.secondary_album_types.into_iter();
    let statuses = profile.release_statuses.into_iter();
    Some(Row {
        metadata_profile_id: profile.id?,
        name: profile.name?,
        primary_types: primary
            .filter_map(|item| if_allowed(item.allowed, item.album_type?.name))
            .collect(),
        secondary_types: secondary
            .filter_map(|item| if_allowed(item.allowed, item.album_type?.name))
            .collect(),
        release_statuses: statuses
            .filter_map(|item| if_allowed(item.allowed, item.release_status?.name))
            .collect(),
    })
}
