//! Why something cannot be played.
//!
//! [`identify`] settles which work is meant. Each film, episode or album of a copy then goes down
//! the [`chain`] to the first link that explains it, and [`report`] sums those up.
//! `docs/diagnose.md` has the rules as users see them.

mod chain;
mod evidence;
mod facts;
mod health;
mod identify;
mod report;
mod requests;
mod steps;
mod supply;
#[cfg(test)]
mod tests;
mod unmanaged;
mod verdict;

pub use self::facts::{
    Activity, Download, Facts, Focus, Happened, Happening, Part, Place, Reading, Search, Server,
    Stock,
};
pub use self::health::{Health, Pool};
pub use self::identify::{Candidate, Kind, best, is_namesake, is_same};
pub use self::report::{Gap, Report, diagnose};
pub use self::requests::{Request, Requests};
pub use self::steps::{Step, Wanted, worth_searching};
pub use self::unmanaged::{Absence, awaiting, unmanaged};
pub use self::verdict::Verdict;
