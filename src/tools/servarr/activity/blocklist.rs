//! The releases that an app will not grab again.

use arrstack::servarr::types::{BlocklistBulkResource, BlocklistResource, SortDirection};
use arrstack::servarr::{GetBlocklist, RemoveFromBlocklist};
use serde_json::json;

use super::selection::{Selection, named};
use super::subject::{self, TitleFilter};
use crate::tools::kit::prelude::*;
use crate::tools::library::{Library, OwnId};
use crate::transport::paging::{self, Numbered, Slice};

const PAGE_SIZE: i64 = 1000;

pub fn list_tool<L: Library>() -> Tool {
    Tool::read(L::SERVICE, "blocklist", list::<L>)
        .describe(format!(
            "Releases that {} will not grab again, and why, newest first. To allow one again use \
             {}.blocklist_remove.",
            L::SERVICE,
            L::SERVICE.key()
        ))
        .also("blacklist blocked banned bad releases")
}

pub fn remove_tool(service: Service) -> Tool {
    Tool::write(service, "blocklist_remove", plan, apply)
        .destructive()
        .describe(format!(
            "Let {service} grab blocked releases again, by their ids from {}.blocklist. If the \
             reply has needs_confirm, show the user its summary, and once they agree repeat the \
             call with confirm_token.",
            service.key()
        ))
        .also("unblock unban unblacklist clear blacklist allow release again")
}

#[derive(Deserialize, JsonSchema)]
#[serde(bound = "")]
#[schemars(bound = "")]
struct Filter<L: Library> {
    #[serde(flatten)]
    title: TitleFilter<L>,
    #[serde(flatten)]
    page: Page,
}

#[derive(Serialize, JsonSchema)]
struct Entry {
    blocklist_id: i64,
    release: String,
    date: Option<String>,
    #[serde(flatten)]
    id: OwnId,
    #[serde(skip)]
    title_id: Option<i64>,
    title: Option<String>,
    quality: Option<String>,
    protocol: Option<String>,
    indexer: Option<String>,
    reason: Option<String>,
}

async fn list<L: Library>(instance: Arc<Instance>, filter: Filter<L>) -> Result<List<Entry>> {
    let Filter { title, page } = filter;
    let Some(id) = title.checked(&instance).await? else {
        let fetch = |page| fetch(&instance, None, page);
        return Ok(page.at(paging::window(page.offset(), page.limit(), fetch).await?));
    };
    Ok(page.of(of_title(&instance, id).await?))
}

/// Whether a release of this name is blocked for the title.
pub async fn has(instance: &Instance, title_id: i64, names: &[&str]) -> Result<bool> {
    let entries = of_title(instance, title_id).await?;
    if entries.rows.iter().any(|entry| names.contains(&entry.release.as_str())) {
        return Ok(true);
    }
    // It may be in a row that could not be read.
    instance.whole(entries).map(|_| false)
}

/// Lidarr and Chaptarr have no filter of their own.
async fn of_title(instance: &Instance, id: i64) -> Result<Rows<Entry>> {
    instance.owned_by(Some(id), all(instance, Some(id)).await?, |entry| entry.title_id)
}

async fn all(instance: &Instance, title_id: Option<i64>) -> Result<Rows<Entry>> {
    let fetch = |page| fetch(instance, title_id, page);
    paging::all(PAGE_SIZE, |entry: &Entry| entry.blocklist_id, fetch).await
}

async fn fetch(instance: &Instance, title_id: Option<i64>, page: Numbered) -> Result<Slice<Entry>> {
    let ids = title_id.map(|id| vec![id]);
    let ids_on = |app| ids.as_ref().filter(|_| instance.service == app);
    let blocklist = instance
        .get(GetBlocklist {
            page: Some(page.number),
            page_size: Some(page.size),
            sort_key: Some("date"),
            sort_direction: Some(SortDirection::Descending),
            series_ids: ids_on(Service::Sonarr),
            movie_ids: ids_on(Service::Radarr),
        })
        .await?;
    let entries = instance.readable(blocklist.records.convert(|record| entry(instance, record)))?;
    instance.slice(entries, blocklist.total_records)
}

fn entry(instance: &Instance, record: BlocklistResource) -> Option<Entry> {
    let title_id = record.series_id.or(record.movie_id).or(record.artist_id).or(record.author_id);
    Some(Entry {
        blocklist_id: record.id?,
        release: record.source_title?,
        date: instant(&record.date).map(|time| instance.zone.local(time)),
        id: OwnId::new(instance.service, title_id),
        title_id,
        title: subject::name(record.series, record.movie, record.artist, record.author),
        quality: record.quality.and_then(|model| model.quality?.name),
        protocol: record.protocol.map(|protocol| protocol.to_string()),
        indexer: present(record.indexer),
        reason: present(record.message),
    })
}

#[derive(Deserialize, Serialize, JsonSchema)]
struct Remove {
    #[schemars(length(min = 1))]
    blocklist_ids: Vec<i64>,
}

#[derive(Serialize, JsonSchema)]
struct Removed {
    removed_ids: Vec<i64>,
    /// Not on the blocklist, and skipped.
    gone_ids: Vec<i64>,
}

async fn plan(instance: Arc<Instance>, remove: Remove) -> Result<Planned<Removed, Removed>> {
    let entries = instance.whole(all(&instance, None).await?)?;
    let selection = Selection::of(entries, &remove.blocklist_ids, |entry| vec![entry.blocklist_id]);
    let selection = selection.ok_or_else(|| {
        let message = format!("{}'s blocklist has none of those ids.", instance.source);
        let hint = format!("{}.blocklist gives each blocklist_id.", instance.service.key());
        ToolError::new(Code::NotFound, message, hint).about("blocklist_ids")
    })?;

    let summary = format!(
        "Take {} off the blocklist, to be grabbed again if wanted. No file is touched, and an \
         entry cannot be put back.{}",
        text::counted(selection.found.len(), "release"),
        selection.listing(|entry| named(&entry.release), |rest| format!("and {} more", rest.len()))
    );
    let Selection { found, gone } = selection;
    let target = |entry: &Entry| {
        Target::new(&json!([entry.blocklist_id, entry.release, entry.title_id, entry.indexer]))
    };
    let plan = Plan::many(Tier::Destructive, summary, found.iter().map(target).collect());
    let removed_ids = found.iter().map(|entry| entry.blocklist_id).collect();
    Ok(Planned::Change(plan, Removed { removed_ids, gone_ids: gone }))
}

async fn apply(_: Arc<Instance>, writer: Writer, removed: Removed) -> Result<Removed> {
    let body = BlocklistBulkResource { ids: removed.removed_ids.clone() };
    writer.send(RemoveFromBlocklist { body: &body }).await?;
    Ok(removed)
}
