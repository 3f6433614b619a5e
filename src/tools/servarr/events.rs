//! An app's history, as the tools that reason about it read it.

use std::cmp::Reverse;

use arrstack::servarr::types::{HistoryResource, SortDirection};
use arrstack::servarr::{GetHistory, ListAuthorHistory};

use crate::tools::kit::prelude::*;
use crate::transport::paging::{self, Numbered, Slice};

const PAGE_SIZE: i64 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    Grabbed,
    Imported,
    Failed,
    Deleted,
    Renamed,
    Ignored,
    ImportIncomplete,
    Retagged,
}

/// An app's events. Its filter takes the number, which no document gives, and it replies with the name.
fn events(service: Service) -> &'static [(i64, &'static str, Event)] {
    match service {
        Service::Sonarr => &[
            (1, "grabbed", Event::Grabbed),
            (2, "seriesFolderImported", Event::Imported),
            (3, "downloadFolderImported", Event::Imported),
            (4, "downloadFailed", Event::Failed),
            (5, "episodeFileDeleted", Event::Deleted),
            (6, "episodeFileRenamed", Event::Renamed),
            (7, "downloadIgnored", Event::Ignored),
        ],
        Service::Radarr => &[
            (1, "grabbed", Event::Grabbed),
            (3, "downloadFolderImported", Event::Imported),
            (4, "downloadFailed", Event::Failed),
            (6, "movieFileDeleted", Event::Deleted),
            (7, "movieFolderImported", Event::Imported),
            (8, "movieFileRenamed", Event::Renamed),
            (9, "downloadIgnored", Event::Ignored),
        ],
        Service::Lidarr => &[
            (1, "grabbed", Event::Grabbed),
            (2, "artistFolderImported", Event::Imported),
            (3, "trackFileImported", Event::Imported),
            (4, "downloadFailed", Event::Failed),
            (5, "trackFileDeleted", Event::Deleted),
            (6, "trackFileRenamed", Event::Renamed),
            (7, "albumImportIncomplete", Event::ImportIncomplete),
            (8, "downloadImported", Event::Imported),
            (9, "trackFileRetagged", Event::Retagged),
            (10, "downloadIgnored", Event::Ignored),
        ],
        Service::Chaptarr => &[
            (1, "grabbed", Event::Grabbed),
            (3, "bookFileImported", Event::Imported),
            (4, "downloadFailed", Event::Failed),
            (5, "bookFileDeleted", Event::Deleted),
            (6, "bookFileRenamed", Event::Renamed),
            (7, "bookImportIncomplete", Event::ImportIncomplete),
            (8, "downloadImported", Event::Imported),
            (9, "bookFileRetagged", Event::Retagged),
            (10, "downloadIgnored", Event::Ignored),
        ],
        _ => &[],
    }
}

impl Event {
    pub fn of(service: Service, record: &HistoryResource) -> Option<Self> {
        let name = record.event_type.as_deref()?;
        events(service).iter().find(|(_, known, _)| *known == name).map(|(.., event)| *event)
    }

    /// Never empty, since the app would take that for "every event".
    fn numbers(self, service: Service) -> Result<Vec<i64>> {
        let own = events(service).iter().filter(|(.., event)| *event == self);
        let numbers: Vec<_> = own.map(|(number, ..)| *number).collect();
        if numbers.is_empty() {
            let problem = format!("names something that {service} does not record.");
            return Err(ToolError::invalid("event", problem, "Choose another, or leave it out."));
        }
        Ok(numbers)
    }
}

/// Which records to read. The default is all of them.
#[derive(Clone, Copy, Default)]
pub struct Which<'a> {
    pub title_id: Option<i64>,
    /// In place of `title_id`, any of several.
    pub among: &'a [i64],
    pub download_id: Option<&'a str>,
    pub event: Option<Event>,
    /// Embed each record's title, and its episode or album. That makes the reply many times longer.
    pub with_titles: bool,
}

impl Which<'_> {
    pub async fn newest(self, instance: &Instance, count: i64) -> Result<Rows<HistoryResource>> {
        instance.readable(self.page(instance, Numbered { number: 1, size: count }).await?.rows)
    }

    /// Newest first. It fails if any is unreadable.
    pub async fn all(self, instance: &Instance) -> Result<Vec<HistoryResource>> {
        let key = |record: &HistoryResource| record.id;
        instance.whole(paging::all(PAGE_SIZE, key, |page| self.page(instance, page)).await?)
    }

    /// Newest first.
    pub async fn page(self, instance: &Instance, page: Numbered) -> Result<Slice<HistoryResource>> {
        let service = instance.service;
        if service == Service::Chaptarr && self.title_id.is_some() {
            return self.page_by_author(instance, page).await;
        }
        let numbers = self.event.map(|event| event.numbers(service)).transpose()?;
        let ids = unless_empty(self.title_id.iter().chain(self.among).copied().collect());
        let on = |app| (service == app && self.with_titles).then_some(true);
        let ids_on = |app| ids.as_ref().filter(|_| service == app);
        let history = instance
            .get(GetHistory {
                page: Some(page.number),
                page_size: Some(page.size),
                sort_key: Some("date"),
                sort_direction: Some(SortDirection::Descending),
                event_type: numbers.as_ref(),
                download_id: self.download_id,
                series_ids: ids_on(Service::Sonarr),
                include_series: on(Service::Sonarr),
                include_episode: on(Service::Sonarr),
                movie_ids: ids_on(Service::Radarr),
                include_movie: on(Service::Radarr),
                artist_ids: ids_on(Service::Lidarr),
                include_artist: on(Service::Lidarr),
                include_album: on(Service::Lidarr),
                include_author: on(Service::Chaptarr),
                include_book: on(Service::Chaptarr),
                ..Default::default()
            })
            .await?;

        // The apps ignore a filter that they do not understand.
        if !history.records.rows.iter().all(|record| self.admits(service, record)) {
            return Err(ToolError::new(
                Code::UpstreamUnexpected,
                format!("{} ignored the filter on its history.", instance.source),
                format!("Call again without a filter, or update {service}."),
            ));
        }
        instance.slice(history.records, history.total_records)
    }

    /// Chaptarr gives one author's history only whole.
    async fn page_by_author(
        self,
        instance: &Instance,
        page: Numbered,
    ) -> Result<Slice<HistoryResource>> {
        let embed = self.with_titles.then_some(true);
        let all = ListAuthorHistory {
            author_id: self.title_id,
            include_author: embed,
            include_book: embed,
        };
        let Rows { mut rows, skipped } = instance.list(all, Some).await?;
        rows.retain(|record| self.admits(instance.service, record));
        rows.sort_by_cached_key(|record| Reverse((instant(&record.date), record.id)));

        let (total, size) = (rows.len(), page.size as usize);
        let earlier = (page.number as usize).saturating_sub(1).saturating_mul(size);
        let rows = rows.into_iter().skip(earlier).take(size).collect();
        Ok(Slice { rows: Rows { rows, skipped }, total })
    }

    fn admits(self, service: Service, record: &HistoryResource) -> bool {
        let is_download =
            |id: &str| record.download_id.as_ref().is_some_and(|it| it.eq_ignore_ascii_case(id));
        self.title_id.is_none_or(|id| title_id(record) == Some(id))
            && (self.among.is_empty()
                || title_id(record).is_some_and(|id| self.among.contains(&id)))
            && self.event.is_none_or(|event| Event::of(service, record) == Some(event))
            && self.download_id.is_none_or(is_download)
    }
}

/// The series, film, artist or author.
pub fn title_id(record: &HistoryResource) -> Option<i64> {
    record.series_id.or(record.movie_id).or(record.artist_id).or(record.author_id)
}

/// The episode, album or book.
pub fn part_id(record: &HistoryResource) -> Option<i64> {
    record.episode_id.or(record.album_id).or(record.book_id).filter(|id| *id > 0)
}

/// One entry of a record's `data`. Others hold links with keys in them, so never pass on the whole.
pub fn detail(record: &HistoryResource, key: &str) -> Option<String> {
    present(record.data.get(key)?.clone())
}

/// The custom format score as it was then. The record's own field is worked out afresh.
pub fn score(record: &HistoryResource) -> Option<i64> {
    let stored = detail(record, "customFormatScore").and_then(|score| score.parse().ok());
    stored.or(record.custom_format_score)
}
