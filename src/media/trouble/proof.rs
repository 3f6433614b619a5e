//! Whether a remedy worked. That the app accepted it, or that a row has gone, proves nothing.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Remedy;

/// The library's file ids, for each episode or album that a download is for. A film is part 0.
pub type Holdings = BTreeMap<i64, BTreeSet<i64>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    Fixed,
    InProgress,
    PartlyFixed,
    NotFixed,
    CouldNotCheck,
    Skipped,
}

/// How things stand some time after a remedy was sent. Events are those since then.
#[derive(Clone, Debug, Default)]
pub struct Aftermath {
    pub is_queued: bool,
    /// The queue was renewed since, and no download client is hiding its rows.
    pub queue_is_current: bool,
    pub files_before: Holdings,
    pub files_now: Holdings,
    /// The parts that were imported from this download.
    pub imported: BTreeSet<i64>,
    /// An album was imported without all of its tracks.
    pub lacks_tracks: bool,
    pub was_marked_failed: bool,
    pub is_blocklisted: bool,
    /// The parts that were imported from another download.
    pub imported_from_another: BTreeSet<i64>,
    pub another_was_grabbed: bool,
    /// Another download for one of the parts is in the queue, and getting on.
    pub another_is_coming: bool,
    /// The import, or a search, is queued or running.
    pub app_is_working: bool,
}

pub fn judge(remedy: Remedy, after: &Aftermath) -> (Outcome, &'static str) {
    match remedy {
        Remedy::Import => import(after),
        Remedy::Replace => replacement(after),
        _ => removal(after),
    }
}

/// For a download that was stuck, when no remedy is known to have been sent.
pub fn judge_recovery(after: &Aftermath) -> (Outcome, &'static str) {
    if after.arrived(&after.imported) != Share::None {
        import(after)
    } else if after.is_queued {
        (Outcome::InProgress, "It is in the queue, and not imported yet.")
    } else if after.was_marked_failed && after.is_blocklisted {
        replacement(after)
    } else if after.arrived(&after.imported_from_another) != Share::All {
        (Outcome::NotFixed, "Its row has gone, but it was neither imported nor replaced.")
    } else if after.queue_is_current {
        (Outcome::Fixed, "It has left the queue, and another release has been imported.")
    } else {
        (Outcome::CouldNotCheck, "Another release was imported, but the queue is not current.")
    }
}

fn import(after: &Aftermath) -> (Outcome, &'static str) {
    match after.arrived(&after.imported) {
        Share::All => {
            (Outcome::Fixed, "The library has the new files, and the history the import.")
        }
        _ if after.app_is_working => (Outcome::InProgress, "The import is still running."),
        Share::Some => (Outcome::PartlyFixed, "Only some of it was imported."),
        Share::None => (Outcome::NotFixed, "No file was imported. The app's log has the cause."),
    }
}

fn replacement(after: &Aftermath) -> (Outcome, &'static str) {
    let is_condemned = after.was_marked_failed && after.is_blocklisted;
    let arrived = after.arrived(&after.imported_from_another);
    match (is_condemned, after.is_queued) {
        (false, true) => (Outcome::NotFixed, "It is still in the queue, and not blocklisted."),
        (false, false) if !after.queue_is_current => {
            (Outcome::CouldNotCheck, "It is not blocklisted, and the queue is not current.")
        }
        (false, false) => (
            Outcome::PartlyFixed,
            "It has left the queue, but is not blocklisted and may be grabbed again.",
        ),
        (true, true) => (Outcome::PartlyFixed, "It is blocklisted, but still in the queue."),
        _ if arrived == Share::All => {
            (Outcome::Fixed, "It is blocklisted, and a replacement has been imported.")
        }
        _ if after.another_is_coming => {
            (Outcome::InProgress, "It is blocklisted, and a replacement is on its way.")
        }
        _ if after.app_is_working => {
            (Outcome::InProgress, "It is blocklisted, and the app is searching.")
        }
        _ if arrived == Share::Some => {
            (Outcome::PartlyFixed, "It is blocklisted, and only some of it has been replaced.")
        }
        _ if after.another_was_grabbed => (
            Outcome::PartlyFixed,
            "It is blocklisted. A replacement was grabbed, and is not getting on.",
        ),
        _ => (Outcome::PartlyFixed, "It is blocklisted, and no replacement has been grabbed."),
    }
}

fn removal(after: &Aftermath) -> (Outcome, &'static str) {
    if after.is_queued {
        (Outcome::NotFixed, "It is still in the queue.")
    } else if !after.queue_is_current {
        (Outcome::CouldNotCheck, "Its row has gone, but the queue is not current.")
    } else if after.files_now != after.files_before {
        (Outcome::PartlyFixed, "It has left the queue, but the library's files have changed.")
    } else {
        (Outcome::Fixed, "It has left the queue, and the library's files are as they were.")
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Share {
    None,
    Some,
    All,
}

impl Aftermath {
    /// How many of the parts have both a new file and one of these `imports`.
    fn arrived(&self, imports: &BTreeSet<i64>) -> Share {
        let has_arrived = |(part, before): &(&i64, &BTreeSet<i64>)| {
            imports.contains(part)
                && self.files_now.get(part).is_some_and(|now| !now.is_subset(before))
        };
        match self.files_before.iter().filter(has_arrived).count() {
            0 => Share::None,
            arrived if arrived < self.files_before.len() || self.lacks_tracks => Share::Some,
            _ => Share::All,
        }
    }
}
