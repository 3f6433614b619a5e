//! Indexers, download clients and import lists, without the settings that hold their keys.

use arrstack::servarr::{ListDownloadClients, ListImportLists, ListIndexers};

use crate::tools::kit::prelude::*;
use crate::tools::library::names::Names;

pub fn tools(service: Service) -> Vec<Tool> {
    let app = service.key();
    vec![
        Tool::read(service, "indexers", indexers)
            .topic(Topic::Indexers)
            .describe(format!(
                "The indexers that {service} searches, and what each is used for. For those \
                 failing now use {app}.health."
            ))
            .also("trackers sources sites configured rss enabled"),
        Tool::read(service, "download_clients", download_clients)
            .topic(Topic::Downloads)
            .describe(format!(
                "The download clients that {service} sends releases to. For what they are \
                 downloading use {app}.queue."
            ))
            .also("qbittorrent sabnzbd transmission deluge nzbget downloader connected"),
        Tool::read(service, "import_lists", import_lists)
            .describe(format!(
                "The lists from which {service} adds titles by itself, and where it puts them. \
                 For those folders use {app}.root_folders."
            ))
            .also("trakt imdb plex watchlist spotify sync automatically added keeps adding"),
    ]
}

#[derive(Serialize, JsonSchema)]
struct Indexer {
    indexer_id: i64,
    name: String,
    kind: Option<String>,
    protocol: Option<String>,
    /// 1 wins a tie.
    priority: Option<i64>,
    rss: Option<bool>,
    automatic_search: Option<bool>,
    interactive_search: Option<bool>,
    tags: Vec<String>,
}

async fn indexers(instance: Arc<Instance>, page: Page) -> Result<List<Indexer>> {
    let tags = Names::tags(&instance).await?;
    let indexers = instance.list(ListIndexers, |indexer| {
        Some(Indexer {
            indexer_id: indexer.id?,
            name: indexer.name?,
            kind: indexer.implementation,
            protocol: indexer.protocol.map(|protocol| protocol.to_string()),
            priority: indexer.priority,
            rss: indexer.enable_rss,
            automatic_search: indexer.enable_automatic_search,
            interactive_search: indexer.enable_interactive_search,
            tags: tags.all(&indexer.tags),
        })
    });
    Ok(page.of(indexers.await?))
}

#[derive(Serialize, JsonSchema)]
struct DownloadClient {
    download_client_id: i64,
    name: String,
    kind: Option<String>,
    enabled: Option<bool>,
    protocol: Option<String>,
    /// 1 is used first.
    priority: Option<i64>,
    removes_completed: Option<bool>,
    removes_failed: Option<bool>,
    tags: Vec<String>,
}

async fn download_clients(instance: Arc<Instance>, page: Page) -> Result<List<DownloadClient>> {
    let tags = Names::tags(&instance).await?;
    let clients = instance.list(ListDownloadClients, |client| {
        Some(DownloadClient {
            download_client_id: client.id?,
            name: client.name?,
            kind: client.implementation,
            enabled: client.enable,
            protocol: client.protocol.map(|protocol| protocol.to_string()),
            priority: client.priority,
            removes_completed: client.remove_completed_downloads,
            removes_failed: client.remove_failed_downloads,
            tags: tags.all(&client.tags),
        })
    });
    Ok(page.of(clients.await?))
}

#[derive(Serialize, JsonSchema)]
struct ImportList {
    import_list_id: i64,
    name: String,
    kind: Option<String>,
    adds_automatically: Option<bool>,
    searches_on_add: Option<bool>,
    root_folder_path: Option<String>,
    quality_profile: Option<String>,
    /// Given to the titles that it adds.
    tags: Vec<String>,
}

async fn import_lists(instance: Arc<Instance>, page: Page) -> Result<List<ImportList>> {
    let tags = Names::tags(&instance).await?;
    let profiles = Names::quality_profiles(&instance).await?;
    let lists = instance.list(ListImportLists, |list| {
        let profile = list.quality_profile_id.and_then(|id| profiles.name(id));
        // Radarr has two switches, and adds only when both are on.
        let both = list.enabled.zip(list.enable_auto).map(|(enabled, auto)| enabled && auto);
        Some(ImportList {
            import_list_id: list.id?,
            name: list.name?,
            kind: list.implementation,
            adds_automatically: list.enable_automatic_add.or(both),
            searches_on_add: list
                .search_for_missing_episodes
                .or(list.search_on_add)
                .or(list.should_search),
            root_folder_path: list.root_folder_path,
            quality_profile: profile.map(String::from),
            tags: tags.all(&list.tags),
        })
    });
    Ok(page.of(lists.await?))
}
