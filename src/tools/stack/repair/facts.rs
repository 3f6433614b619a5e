//! What the app's history and library hold about one download.

use arrstack::servarr::types::HistoryResource;
use jiff::{SignedDuration, Timestamp};

use crate::media::trouble::{FAILED_BY_HAND, Holdings, Past};
use crate::tools::files::Files;
use crate::tools::kit::prelude::*;
use crate::tools::servarr::events::{self, Event, Which};
use crate::tools::servarr::queue;
use crate::tools::stack::not_covered;
use crate::tools::stack::triage::survey::Download;
use crate::tools::{chaptarr::Chaptarr, lidarr::Lidarr, radarr::Radarr, sonarr};

/// Room for a grab and an import of every episode of a long pack.
pub const HISTORY_DEPTH: i64 = 1000;
const LATELY: SignedDuration = SignedDuration::from_hours(30 * 24);

pub struct Facts {
    pub past: Past,
    pub holdings: Holdings,
    /// The release's custom format score when it was grabbed.
    pub score_at_grab: Option<i64>,
}

pub async fn read(instance: &Instance, download: &Download) -> Result<Facts> {
    let history =
        async |which: Which<'_>| instance.whole(which.newest(instance, HISTORY_DEPTH).await?);
    let (title_id, parts) = (queue::title_id(&download.record), &download.part_ids);
    let own = match download.record.download_id.as_deref() {
        Some(id) => history(Which { download_id: Some(id), ..Which::default() }).await?,
        None => Vec::new(),
    };
    let failures = match title_id {
        Some(_) => {
            history(Which { title_id, event: Some(Event::Failed), ..Which::default() }).await?
        }
        None => Vec::new(),
    };
    let holdings = holdings(instance, title_id, parts).await?;

    let find =
        |wanted| own.iter().find(|record| Event::of(instance.service, record) == Some(wanted));
    let grab = find(Event::Grabbed);
    let past = Past {
        has_grab_record: grab.is_some(),
        imported_some: find(Event::Imported).is_some(),
        has_library_copy: !holdings.is_empty() && holdings.values().all(|files| !files.is_empty()),
        replacements: replacements(&failures, parts),
    };
    Ok(Facts { past, holdings, score_at_grab: grab.and_then(events::score) })
}

/// The id of the newest history record.
pub async fn history_end(instance: &Instance) -> Result<i64> {
    // By date, which records of the same second share.
    let newest = Which::default().newest(instance, 100).await?.rows;
    Ok(newest.iter().filter_map(|record| record.id).max().unwrap_or_default())
}

/// A pack has a record for each of its parts, and counts once.
fn replacements(failures: &[HistoryResource], parts: &[i64]) -> usize {
    let since = Timestamp::now() - LATELY;
    let counts = |record: &&HistoryResource| {
        events::detail(record, "message").is_some_and(|it| it.eq_ignore_ascii_case(FAILED_BY_HAND))
            && instant(&record.date).is_none_or(|date| date > since)
            && events::part_id(record).is_none_or(|part| parts.contains(&part))
    };
    let mut releases: Vec<_> =
        failures.iter().filter(counts).map(|it| (&it.download_id, &it.source_title)).collect();
    releases.sort();
    releases.dedup();
    releases.len()
}

/// The library's files for `parts` of a title, or for a film. Empty if the title is unknown.
pub async fn holdings(
    instance: &Instance,
    title_id: Option<i64>,
    parts: &[i64],
) -> Result<Holdings> {
    let Some(id) = title_id else { return Ok(Holdings::new()) };
    let (parts, files): (_, Vec<(i64, i64)>) = match instance.service {
        Service::Sonarr => {
            let episodes = sonarr::episodes_of(instance, id).await?.into_iter();
            (
                parts,
                episodes.filter_map(|it| Some((it.id, it.file_id.filter(|id| *id > 0)?))).collect(),
            )
        }
        Service::Lidarr => {
            let files = instance.whole(Lidarr::on_disk(instance, id).await?)?.into_iter();
            (parts, files.filter_map(|file| Some((file.album_id?, file.file_id))).collect())
        }
        Service::Chaptarr => {
            let files = instance.whole(Chaptarr::on_disk(instance, id).await?)?.into_iter();
            (parts, files.filter_map(|file| Some((file.book_id?, file.file_id))).collect())
        }
        Service::Radarr => {
            let files = instance.whole(Radarr::on_disk(instance, id).await?)?.into_iter();
            (&[0][..], files.map(|file| (0, file.file_id)).collect())
        }
        other => return Err(not_covered(other)),
    };
    let of =
        |part: &i64| files.iter().filter(|(it, _)| it == part).map(|(_, file)| *file).collect();
    Ok(parts.iter().map(|part| (*part, of(part))).collect())
}
