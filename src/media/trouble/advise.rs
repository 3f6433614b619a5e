//! Whether a download's remedy may be applied without a person deciding on that very download.

use super::Problem::{Dangerous, NotUpgrade, NothingFound, Sample, WouldLoseContent};
use super::{Finding, Problem, Remedy};

/// After two replacements, a third is unlikely to do better.
const MOST_REPLACEMENTS: usize = 2;

/// What erasing a download's data would cost on a tracker.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Seeding {
    NotATorrent,
    /// Public, and owes nothing.
    Free,
    Private,
    Owed,
    Unknown,
}

/// One troubled download, as the queue and the health checks show it.
#[derive(Clone, Debug)]
pub struct Case {
    pub finding: Finding,
    /// The app knows which title it is.
    pub is_matched: bool,
    /// It names the indexer that the app got it from.
    pub was_grabbed: bool,
    /// How many episodes or albums it is for. A film is one.
    pub parts: usize,
    pub seeding: Seeding,
    /// Two readings, well apart, show the same amount left.
    pub stood_still: bool,
    /// So many downloads have this problem that the cause is not in any of them.
    pub is_widespread: bool,
    /// A root folder or a mount is failing, so the library's copy may exist only on paper.
    pub library_is_unreachable: bool,
}

/// What the app's history and library add. That takes requests, so only a plan reads it.
#[derive(Clone, Copy, Debug)]
pub struct Past {
    pub has_grab_record: bool,
    /// Some of this download's files were imported.
    pub imported_some: bool,
    /// Every episode, album or film that it is for has a file.
    pub has_library_copy: bool,
    /// How often a person or a tool has lately marked a release of the same thing as failed.
    pub replacements: usize,
}

impl Case {
    pub fn remedy(&self) -> Remedy {
        match (self.finding.problem, self.finding.problem.remedy()) {
            (NothingFound, _) if self.is_widespread => Remedy::FixSetup,
            (problem, _) if problem.needs_two_readings() && self.is_widespread => Remedy::FixSetup,
            (problem, _) if problem.needs_two_readings() && !self.stood_still => Remedy::Wait,
            (Dangerous, remedy) => remedy,
            (_, remedy) if remedy.removes() && (self.is_mixed() || self.is_partial()) => {
                Remedy::Ask
            }
            (_, remedy) => remedy,
        }
    }

    /// Whether the default plan takes it, if its past raises no objection.
    pub fn is_automatic(&self) -> bool {
        self.remedy().removes() && self.objection(self.remedy()).is_none()
    }

    /// Why `remedy`, which takes it out of the queue, needs a person's decision.
    pub fn objection(&self, remedy: Remedy) -> Option<&'static str> {
        let problem = self.finding.problem;
        let erases = remedy.erases_data();
        let objections = [
            (
                self.finding.all.iter().any(|it| it.is_local_fault()),
                "The fault is in the setup, so the next release would fail the same way.",
            ),
            (
                !problem.remedy().removes(),
                "Its problem is not one that removing it is known to solve.",
            ),
            (self.is_mixed(), "Its files have different problems."),
            (self.is_partial(), "Only some of the pack's files were rejected."),
            (
                problem.needs_two_readings() && self.is_widespread,
                "Most torrents are standing still, which points to the network or the VPN.",
            ),
            (
                problem.needs_two_readings() && !self.stood_still,
                "It has not been seen standing still for long enough.",
            ),
            (!self.is_matched, "The app cannot tell which title it is."),
            (erases && !self.was_grabbed, "The app did not grab it."),
            (erases && self.seeding == Seeding::Private, "It is a private torrent."),
            (erases && self.seeding == Seeding::Owed, "The torrent still owes seeding."),
            (
                erases && self.seeding == Seeding::Unknown,
                "The torrent is not known to be public and to owe no seeding.",
            ),
            (
                remedy != Remedy::Replace && self.library_is_unreachable,
                "A root folder is failing, so the library's copy is in doubt.",
            ),
        ];
        first_that_holds(objections)
    }

    fn is_mixed(&self) -> bool {
        let Finding { problem, all, .. } = &self.finding;
        let agrees = |other: &Problem| {
            other == problem
                || matches!((problem, other), (Dangerous, Sample) | (WouldLoseContent, NotUpgrade))
        };
        !all.iter().all(agrees)
    }

    /// The queue lists only the files that were rejected. The others may be perfectly good.
    fn is_partial(&self) -> bool {
        let Finding { problem, rejected_files, lists_files, .. } = self.finding;
        let is_about_the_whole =
            problem.needs_two_readings() || (problem == Dangerous && !lists_files);
        !is_about_the_whole && rejected_files < self.parts
    }
}

impl Past {
    pub fn objection(self, remedy: Remedy) -> Option<&'static str> {
        let (erases, replaces) = (remedy.erases_data(), remedy == Remedy::Replace);
        first_that_holds([
            (erases && !self.has_grab_record, "The app has no record of grabbing it."),
            (erases && self.imported_some, "Some of its files were imported."),
            (!replaces && !self.has_library_copy, "The library lacks some of what it is for."),
            (
                replaces && self.replacements >= MOST_REPLACEMENTS,
                "It has been replaced twice already.",
            ),
        ])
    }
}

fn first_that_holds<const N: usize>(all: [(bool, &'static str); N]) -> Option<&'static str> {
    all.into_iter().find_map(|(holds, objection)| holds.then_some(objection))
}

/// `troubled` of the `all` downloads that could have this problem do.
pub fn is_widespread(problem: Problem, troubled: usize, all: usize) -> bool {
    match problem {
        NothingFound => troubled >= 3,
        _ if problem.needs_two_readings() => troubled >= 3 && troubled * 2 > all,
        _ => problem.is_local_fault() && troubled >= 2,
    }
}
