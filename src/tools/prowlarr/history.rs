//! What was asked of the indexers, and by whom.

use arrstack::prowlarr::GetHistory;
use arrstack::prowlarr::types::{HistoryResource, SortDirection};
use serde_json::json;

use super::indexers::{Indexer, indexers, name_of};
use crate::tools::kit::prelude::*;
use crate::transport::paging::{self, Numbered, Slice};

pub fn tools() -> Vec<Tool> {
    vec![
        Tool::read(Service::Prowlarr, "history", history)
            .topic(Topic::Indexers)
            .describe(
                "Each query and grab that went to an indexer, and which app asked, newest first. For \
                 totals use prowlarr.indexer_stats.",
            )
            .also("recent searches failed requests activity who searched api hits"),
    ]
}

#[derive(Deserialize, JsonSchema)]
struct Filter {
    #[schemars(range(min = 1))]
    indexer_id: Option<i64>,
    event: Option<Event>,
    #[serde(default)]
    failed_only: bool,
    #[serde(flatten)]
    page: Page,
}

// With the numbers that Prowlarr's filter takes, which its document does not give.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Event {
    Grabbed = 1,
    Query = 2,
    Rss = 3,
    Auth = 4,
    Info = 5,
}

#[derive(Serialize, JsonSchema)]
struct Entry {
    date: Option<String>,
    event_type: String,
    successful: Option<bool>,
    indexer_id: i64,
    indexer: Option<String>,
    /// The app that asked.
    requested_by: Option<String>,
    query: Option<String>,
    results: Option<u64>,
    /// What was grabbed.
    release: Option<String>,
    elapsed_ms: Option<u64>,
}

async fn history(instance: Arc<Instance>, filter: Filter) -> Result<List<Entry>> {
    let indexers = indexers(&instance).await?.rows;
    if let Some(id) = filter.indexer_id.filter(|id| name_of(&indexers, *id).is_none()) {
        let message = format!("{} has no indexer {id}.", instance.source);
        let known =
            indexers.iter().map(|it| json!({ "indexer_id": it.indexer_id, "name": it.name }));
        let error = ToolError::new(Code::NotFound, message, "Choose one of the candidates.");
        return Err(error.about("indexer_id").choose_from(known));
    }
    let fetch = |page| fetch(&instance, &filter, &indexers, page);
    Ok(filter.page.at(paging::window(filter.page.offset(), filter.page.limit(), fetch).await?))
}

async fn fetch(
    instance: &Instance,
    filter: &Filter,
    indexers: &[Indexer],
    page: Numbered,
) -> Result<Slice<Entry>> {
    let history = instance
        .get(GetHistory {
            page: Some(page.number),
            page_size: Some(page.size),
            sort_key: Some("date"),
            sort_direction: Some(SortDirection::Descending),
            event_type: filter.event.map(|event| vec![event as i64]).as_ref(),
            successful: filter.failed_only.then_some(false),
            indexer_ids: filter.indexer_id.map(|id| vec![id]).as_ref(),
        })
        .await?;
    let entries = history.records.convert(|record| entry(instance, indexers, record));
    instance.slice(instance.readable(entries)?, history.total_records)
}

fn entry(instance: &Instance, indexers: &[Indexer], mut record: HistoryResource) -> Option<Entry> {
    // `data` also holds the indexer's address with its key, so only what is named here leaves it.
    let mut data = |key: &str| present(record.data.remove(key).flatten());
    let indexer_id = record.indexer_id?;
    Some(Entry {
        date: instant(&record.date).map(|time| instance.zone.local(time)),
        event_type: record.event_type?.to_string(),
        successful: record.successful,
        indexer_id,
        indexer: name_of(indexers, indexer_id),
        requested_by: data("source"),
        query: data("query"),
        results: data("queryResults").and_then(|count| count.parse().ok()),
        release: data("grabTitle"),
        elapsed_ms: data("elapsedTime").and_then(|time| time.parse().ok()),
    })
}
