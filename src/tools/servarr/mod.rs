//! Tools and arguments that several of the Servarr apps share.

mod activity;
pub mod disks;
pub mod events;
pub mod queue;
mod setup;
pub mod system;
mod upkeep;
pub mod wanted;

pub use self::activity::blocklist;
use super::kit::prelude::*;
use super::library::Library;

/// The tools for running a library app, as opposed to those for its titles.
pub fn operating_tools<L: Library>() -> Vec<Tool> {
    gather([
        activity::tools::<L>(),
        vec![system::health_tool(L::SERVICE)],
        upkeep::tools(L::SERVICE),
        setup::tools(L::SERVICE),
    ])
}
