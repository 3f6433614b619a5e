//! Why a download is stuck, what may be done about it, and whether that worked.

mod advise;
mod classify;
mod problem;
mod proof;
#[cfg(test)]
mod tests;

pub use self::advise::{Case, Past, Seeding, is_widespread};
pub use self::classify::{Finding, Note, Sighting, classify, of_rejection, score_at_import};
pub use self::problem::{Problem, Remedy};
pub use self::proof::{Aftermath, Holdings, Outcome, judge, judge_recovery};

/// History's message, in lower case, for a download that did not fail by itself.
pub const FAILED_BY_HAND: &str = "manually marked as failed";
