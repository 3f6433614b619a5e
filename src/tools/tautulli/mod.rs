//! Tautulli: everyone's plays on a Plex server, past and present.

mod activity;
mod history;
mod reply;
mod stats;
pub mod system;
mod users;
mod viewing;

pub use self::system::health;
pub use self::viewing::{plays, unrecorded_users};
use super::kit::prelude::*;

pub fn tools() -> Vec<Tool> {
    let playback = gather([history::tools(), stats::tools(), activity::tools(), users::tools()]);
    gather([under(Topic::Playback, playback), system::tools()])
}
