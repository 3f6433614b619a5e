//! The apps that Prowlarr gives its indexers to, without their addresses and keys.

use arrstack::prowlarr::ListApplications;

use crate::tools::kit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(Service::Prowlarr, "applications", applications)
            .topic(Topic::Indexers)
            .describe(
                "The apps that Prowlarr syncs its indexers to, and how fully. For the indexers use \
                 prowlarr.indexer_list.",
            )
            .also("connected linked apps sync level"),
    ]
}

#[derive(Serialize, JsonSchema)]
struct Application {
    application_id: i64,
    name: String,
    kind: Option<String>,
    /// disabled, addOnly or fullSync.
    sync_level: Option<String>,
    /// With any, it gets only the indexers that share one.
    tag_ids: Vec<i64>,
}

async fn applications(instance: Arc<Instance>, page: Page) -> Result<List<Application>> {
    let applications = instance.list(ListApplications, |app| {
        Some(Application {
            application_id: app.id?,
            name: app.name?,
            kind: app.implementation,
            sync_level: app.sync_level.map(|level| level.to_string()),
            tag_ids: app.tags,
        })
    });
    Ok(page.of(applications.await?))
}
