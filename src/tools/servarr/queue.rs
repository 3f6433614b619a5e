//! The download queue, one row per download.

use std::collections::HashMap;

use arrstack::servarr::GetQueue;
use arrstack::servarr::types::{QueueResource, QueueStatus, SortDirection, TrackedDownloadStatus};
use serde_json::json;

use crate::media::trouble::{Note, Sighting};
use crate::tools::downloads::Transfer;
use crate::tools::kit::prelude::*;
use crate::tools::library::OwnId;
use crate::transport::paging::{self, Numbered, Slice};

const PAGE_SIZE: i64 = 1000;
const MOST_REASONS: usize = 4;

pub fn tool(service: Service) -> Tool {
    Tool::read(service, "queue", queue).topic(Topic::Downloads).also("downloading stuck stalled progress eta").describe(format!(
        "What {service} is downloading or importing now, with progress, and the reason if stuck. \
         For every app at once use stack.queue_status_all."
    ))
}

#[derive(Default, Serialize, JsonSchema)]
pub struct Download {
    /// Absent for one that only a download client has.
    queue_id: Option<i64>,
    /// The download client's id for it.
    pub download_id: Option<String>,
    /// The release's name.
    title: String,
    /// What the download client says.
    status: Option<String>,
    /// How far the app has got with it, such as importBlocked.
    state: Option<String>,
    progress_pct: f64,
    size: u64,
    size_left: u64,
    eta: Option<String>,
    /// Why it is stuck or held.
    reason: Option<String>,
    #[serde(flatten)]
    id: OwnId,
    /// The app cannot tell which title this is.
    unmatched: Option<bool>,
    season: Option<i64>,
    /// How many episodes or albums a pack holds.
    pack_of: Option<usize>,
    quality: Option<String>,
    protocol: Option<String>,
    download_client: Option<String>,
    indexer: Option<String>,
}

impl From<Transfer> for Download {
    fn from(transfer: Transfer) -> Self {
        Self {
            status: json!(transfer.status).as_str().map(String::from),
            download_id: Some(transfer.id),
            title: transfer.name,
            progress_pct: transfer.progress_pct.unwrap_or_default(),
            size: transfer.size,
            size_left: transfer.size_left,
            reason: transfer.message,
            ..Self::default()
        }
    }
}

async fn queue(instance: Arc<Instance>, page: Page) -> Result<List<Download>> {
    Ok(page.of(downloads(instance).await?))
}

/// Soonest to finish first.
pub async fn downloads(instance: Arc<Instance>) -> Result<Rows<Download>> {
    instance.readable(packs(&instance).await?.convert(|pack| download(&instance, pack)))
}

/// The whole queue, with the records of each download together.
pub async fn packs(instance: &Instance) -> Result<Rows<Vec<QueueResource>>> {
    let records =
        paging::all(PAGE_SIZE, |record: &QueueResource| record.id, |page| fetch(instance, page))
            .await?;
    Ok(Rows { rows: grouped(records.rows), skipped: records.skipped })
}

async fn fetch(instance: &Instance, page: Numbered) -> Result<Slice<QueueResource>> {
    let on = |app| (instance.service == app).then_some(true);
    let queue = instance
        .get(GetQueue {
            page: Some(page.number),
            page_size: Some(page.size),
            sort_key: Some("timeleft"),
            sort_direction: Some(SortDirection::Ascending),
            include_unknown_series_items: on(Service::Sonarr),
            include_unknown_movie_items: on(Service::Radarr),
            include_unknown_artist_items: on(Service::Lidarr),
            include_unknown_author_items: on(Service::Chaptarr),
        })
        .await?;
    instance.slice(queue.records, queue.total_records)
}

/// The apps list a pack once per episode or album. A delayed one has no download id yet, and goes by
/// the release's name.
fn grouped(records: Vec<QueueResource>) -> Vec<Vec<QueueResource>> {
    let (mut packs, mut positions) = (Vec::<Vec<_>>::new(), HashMap::new());
    for record in records {
        let name = record.title.clone().filter(|_| record.download_id.is_none());
        let key = (record.download_id.clone(), record.download_client.clone(), name);
        let position = *positions.entry(key).or_insert(packs.len());
        match packs.get_mut(position) {
            Some(pack) => pack.push(record),
            None => packs.push(vec![record]),
        }
    }
    packs
}

/// The series, film, artist or author. `None` if the app cannot tell.
pub fn title_id(record: &QueueResource) -> Option<i64> {
    record
        .series_id
        .or(record.movie_id)
        .or(record.artist_id)
        .or(record.author_id)
        .filter(|id| *id > 0)
}

/// The episode, album or book.
pub fn part_id(record: &QueueResource) -> Option<i64> {
    record.episode_id.or(record.album_id).or(record.book_id).filter(|id| *id > 0)
}

/// What the records of one download say about how it is doing.
pub fn sighting(pack: &[QueueResource]) -> Sighting {
    let Some(first) = pack.first() else { return Sighting::default() };
    // Each row of a pack repeats the same entries.
    let mut lists: Vec<_> = pack
        .iter()
        .map(|record| {
            let entries = record.status_messages.iter();
            entries
                .map(|entry| Note {
                    title: entry.title.clone().unwrap_or_default(),
                    messages: entry.messages.clone(),
                })
                .collect::<Vec<_>>()
        })
        .collect();
    lists.dedup();
    let is_flagged = |record: &QueueResource| {
        matches!(
            record.tracked_download_status,
            Some(TrackedDownloadStatus::Warning | TrackedDownloadStatus::Error)
        )
    };
    Sighting {
        status: first.status.as_ref().map(ToString::to_string).unwrap_or_default(),
        state: first.tracked_download_state.as_ref().map(ToString::to_string).unwrap_or_default(),
        is_flagged: pack.iter().any(is_flagged),
        error: present(first.error_message.clone()),
        notes: lists.concat(),
    }
}

fn download(instance: &Instance, pack: Vec<QueueResource>) -> Option<Download> {
    let (reason, pack_of) = (reason(&pack), Some(pack.len()).filter(|rows| *rows > 1));
    let one_season =
        pack.windows(2).all(|pair| matches!(pair, [a, b] if a.season_number == b.season_number));
    let record = pack.into_iter().next()?;
    let (size, size_left) = (record.size.unwrap_or_default(), record.sizeleft.unwrap_or_default());
    let id = title_id(&record);
    Some(Download {
        queue_id: Some(record.id?),
        download_id: present(record.download_id),
        title: record.title?,
        status: record.status.map(|status| status.to_string()),
        state: record.tracked_download_state.map(|state| state.to_string()),
        progress_pct: percent_of(size - size_left, size).unwrap_or_default(),
        size: size as u64,
        size_left: size_left as u64,
        eta: instant(&record.estimated_completion_time)
            .filter(|_| size_left > 0.0)
            .map(|eta| instance.zone.local(eta)),
        reason,
        id: OwnId::new(instance.service, id),
        unmatched: id.is_none().then_some(true),
        season: record.season_number.filter(|_| one_season),
        pack_of,
        quality: record.quality.and_then(|model| model.quality?.name),
        protocol: record.protocol.map(|protocol| protocol.to_string()),
        download_client: record.download_client,
        indexer: present(record.indexer),
    })
}

fn reason(pack: &[QueueResource]) -> Option<String> {
    let mut reasons = Vec::new();
    for reason in pack.iter().flat_map(reasons_of) {
        if !reason.trim().is_empty() && !reasons.contains(&reason) {
            reasons.push(reason);
        }
    }
    let more = reasons.len().saturating_sub(MOST_REASONS);
    reasons.truncate(MOST_REASONS);
    present(Some(reasons.join("; ")))
        .map(|shown| if more > 0 { format!("{shown} (and {more} more)") } else { shown })
}

fn reasons_of(record: &QueueResource) -> impl Iterator<Item = &str> {
    let held = match record.status {
        Some(QueueStatus::Delay) => Some("Held by a delay profile"),
        Some(QueueStatus::DownloadClientUnavailable) => Some("The download client is unavailable"),
        _ => None,
    };
    // An entry's title is a file name, unless it has no messages: then it is the message.
    let messages = record.status_messages.iter().flat_map(|entry| {
        entry.title.iter().filter(|_| entry.messages.is_empty()).chain(&entry.messages)
    });
    held.into_iter().chain(record.error_message.iter().chain(messages).map(String::as_str))
}
