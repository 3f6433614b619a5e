//! Which indexers there are, how they perform, and which are blocked.

use arrstack::prowlarr::types::IndexerStatistics;
use arrstack::prowlarr::{GetIndexerStats, ListIndexerStatuses, ListIndexers};

use crate::tools::kit::prelude::*;

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(Service::Prowlarr, "indexer_list", list)
            .topic(Topic::Indexers).also("trackers sites sources").describe("The configured indexers and their ids. For those failing now use prowlarr.indexer_status."),
        Tool::read(Service::Prowlarr, "indexer_stats", stats).topic(Topic::Indexers).also("trackers statistics slowest busiest reliable").describe(
            "Each indexer's past queries, grabs, failures and speed. For those failing now use \
             prowlarr.indexer_status.",
        ),
        Tool::read(Service::Prowlarr, "indexer_status", status).topic(Topic::Indexers).also("trackers down broken unavailable").describe(
            "Indexers blocked now after failures, and until when; empty means none. To test them \
             again use prowlarr.indexer_test_all.",
        ),
    ]
}

#[derive(Serialize, JsonSchema)]
pub struct Indexer {
    pub indexer_id: i64,
    pub name: String,
    pub enabled: bool,
    protocol: Option<String>,
    pub privacy: Option<String>,
    /// 1 is asked first.
    priority: Option<i64>,
    supports_search: Option<bool>,
    supports_rss: Option<bool>,
}

/// Every indexer, by name.
pub async fn indexers(instance: &Instance) -> Result<Rows<Indexer>> {
    let indexers = instance.list(ListIndexers, |indexer| {
        Some(Indexer {
            indexer_id: indexer.id?,
            name: indexer.name?,
            enabled: indexer.enable == Some(true),
            protocol: indexer.protocol.map(|protocol| protocol.to_string()),
            privacy: indexer.privacy.map(|privacy| privacy.to_string()),
            priority: indexer.priority,
            supports_search: indexer.supports_search,
            supports_rss: indexer.supports_rss,
        })
    });
    let mut indexers = indexers.await?;
    indexers.rows.sort_by_cached_key(|indexer| indexer.name.to_lowercase());
    Ok(indexers)
}

pub fn name_of(indexers: &[Indexer], id: i64) -> Option<String> {
    indexers.iter().find(|indexer| indexer.indexer_id == id).map(|indexer| indexer.name.clone())
}

#[derive(Deserialize, JsonSchema)]
struct Filter {
    #[serde(default)]
    enabled_only: bool,
    #[serde(flatten)]
    page: Page,
}

async fn list(instance: Arc<Instance>, filter: Filter) -> Result<List<Indexer>> {
    let mut indexers = indexers(&instance).await?;
    indexers.rows.retain(|indexer| indexer.enabled || !filter.enabled_only);
    Ok(filter.page.of(indexers))
}

#[derive(Serialize, JsonSchema)]
struct Stats {
    indexer_id: i64,
    name: Option<String>,
    queries: u64,
    failed_queries: u64,
    rss_queries: u64,
    failed_rss_queries: u64,
    grabs: u64,
    failed_grabs: u64,
    average_response_ms: u64,
}

async fn stats(instance: Arc<Instance>, page: Page) -> Result<List<Stats>> {
    let row = |found: IndexerStatistics| {
        Some(Stats {
            indexer_id: found.indexer_id?,
            name: found.indexer_name,
            queries: amount(found.number_of_queries),
            failed_queries: amount(found.number_of_failed_queries),
            rss_queries: amount(found.number_of_rss_queries),
            failed_rss_queries: amount(found.number_of_failed_rss_queries),
            grabs: amount(found.number_of_grabs),
            failed_grabs: amount(found.number_of_failed_grabs),
            average_response_ms: amount(found.average_response_time),
        })
    };
    Ok(page.of(instance.readable(instance.get(GetIndexerStats).await?.indexers.convert(row))?))
}

#[derive(Serialize, JsonSchema)]
pub struct Blocked {
    pub indexer_id: i64,
    pub name: Option<String>,
    disabled_until: Option<String>,
    failing_since: Option<String>,
    last_failure: Option<String>,
}

async fn status(instance: Arc<Instance>, page: Page) -> Result<List<Blocked>> {
    Ok(page.of(blocked(&instance).await?))
}

/// The indexers that Prowlarr has backed off.
pub async fn blocked(instance: &Instance) -> Result<Rows<Blocked>> {
    let indexers = indexers(instance).await?.rows;
    let time = |text| instant(&text).map(|time| instance.zone.local(time));
    let blocked = instance.list(ListIndexerStatuses, |status| {
        let indexer_id = status.indexer_id?;
        Some(Blocked {
            indexer_id,
            name: name_of(&indexers, indexer_id),
            disabled_until: time(status.disabled_till),
            failing_since: time(status.initial_failure),
            last_failure: time(status.most_recent_failure),
        })
    });
    blocked.await
}
