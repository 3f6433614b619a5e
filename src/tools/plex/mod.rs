//! Plex: what can be played, and who plays it. Play state is that of the token's own user.

pub mod item;
pub mod libraries;
pub mod names;
mod played;
mod scan;
pub mod search;
mod server;
mod viewing;
mod watching;

pub use self::scan::scan_folder;
pub use self::server::health;
pub use self::viewing::{listed, other_accounts, plays};
use super::kit::prelude::*;

pub fn tools() -> Vec<Tool> {
    gather([
        search::tools(),
        under(Topic::Playback, gather([watching::tools(), played::tools()])),
        scan::tools(),
        server::tools(),
    ])
}
