//! Finds titles the way people type them from memory. Plain logic with no I/O.
//!
//! A title is folded to bare words ([`fold`]) and summarised in a few bits ([`sketch`]). A search
//! scans the bits, reads the few names that pass ([`words`]) and lines them up with the query
//! ([`compare`]). `docs/search.md` has the rules as users see them.

mod acronym;
mod ailment;
pub mod backlog;
mod compare;
pub mod diagnosis;
mod external_id;
mod facets;
mod finder;
mod fold;
pub mod folder;
mod index;
pub mod loops;
mod numerals;
mod query;
mod rank;
pub mod reclaim;
pub mod replacement;
mod sketch;
mod step;
#[cfg(test)]
mod tests;
mod title;
pub mod trouble;
mod typo;
pub mod viewing;
pub mod wish;
mod words;

pub use ailment::Ailment;
pub use external_id::{ExternalId, ExternalIds};
pub use facets::Facets;
pub use index::{Index, Searchable};
pub use rank::Rank;
pub use title::{Labelled, OnDisk, ServerItem, Shelf, Title, Work};
