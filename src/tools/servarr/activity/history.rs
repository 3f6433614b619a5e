//! Grabs, imports, failures and deletions.

use arrstack::servarr::types::HistoryResource;

use super::subject::{self, TitleFilter};
use crate::tools::kit::prelude::*;
use crate::tools::library::{Library, OwnId};
use crate::tools::servarr::events::{self, Event, Which};
use crate::transport::paging::{self, Numbered, Slice};

pub fn tools<L: Library>() -> Vec<Tool> {
    vec![
        Tool::read(L::SERVICE, "history", history::<L>)
            .describe(format!(
                "What {} grabbed, imported, failed, renamed or deleted, newest first. For what is \
                 downloading now use {}.queue.",
                L::SERVICE,
                L::SERVICE.key()
            ))
            .also("recent activity what happened downloaded yesterday last night past finished events"),
    ]
}

#[derive(Deserialize, JsonSchema)]
#[serde(bound = "")]
#[schemars(bound = "")]
struct Filter<L: Library> {
    #[serde(flatten)]
    title: TitleFilter<L>,
    /// import_incomplete and retagged are Lidarr's and Chaptarr's alone
    event: Option<Event>,
    #[serde(flatten)]
    page: Page,
}

#[derive(Serialize, JsonSchema)]
struct Entry {
    history_id: i64,
    date: Option<String>,
    event: Option<Event>,
    /// The app's own name for the event.
    event_type: String,
    #[serde(flatten)]
    id: OwnId,
    title: Option<String>,
    season: Option<i64>,
    episode: Option<i64>,
    album: Option<String>,
    book: Option<String>,
    /// The release's name, or the file's.
    release: Option<String>,
    quality: Option<String>,
    custom_format_score: Option<i64>,
    size: Option<u64>,
    indexer: Option<String>,
    download_client: Option<String>,
    /// Where the file went.
    path: Option<String>,
    reason: Option<String>,
}

async fn history<L: Library>(instance: Arc<Instance>, filter: Filter<L>) -> Result<List<Entry>> {
    let Filter { title, event, page } = filter;
    let title_id = title.checked(&instance).await?;
    let fetch = |page| fetch(&instance, title_id, event, page);
    Ok(page.at(paging::window(page.offset(), page.limit(), fetch).await?))
}

async fn fetch(
    instance: &Instance,
    title_id: Option<i64>,
    event: Option<Event>,
    page: Numbered,
) -> Result<Slice<Entry>> {
    let which = Which { title_id, event, with_titles: true, ..Which::default() };
    let Slice { rows, total } = which.page(instance, page).await?;
    Ok(Slice { rows: instance.readable(rows.convert(|record| entry(instance, record)))?, total })
}

fn entry(instance: &Instance, mut record: HistoryResource) -> Option<Entry> {
    let id = OwnId::new(instance.service, events::title_id(&record));
    let event = Event::of(instance.service, &record);
    // `data` also holds links with keys in them, so only what is named here leaves it.
    let mut data = |key: &str| present(record.data.remove(key).flatten());
    let (event_type, episode) = (record.event_type?, record.episode.unwrap_or_default());
    Some(Entry {
        history_id: record.id?,
        date: instant(&record.date).map(|time| instance.zone.local(time)),
        event,
        event_type,
        id,
        title: subject::name(record.series, record.movie, record.artist, record.author),
        season: episode.season_number,
        episode: episode.episode_number,
        album: record.album.and_then(|album| album.title),
        book: record.book.and_then(|book| book.title),
        release: record.source_title,
        quality: record.quality.and_then(|model| model.quality?.name),
        custom_format_score: record.custom_format_score.filter(|score| *score != 0),
        size: data("size").and_then(|size| size.parse().ok()),
        indexer: data("indexer"),
        download_client: data("downloadClientName").or_else(|| data("downloadClient")),
        path: data("importedPath").or_else(|| data("path")),
        reason: data("message").or_else(|| data("reason")),
    })
}
