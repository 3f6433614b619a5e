//! Prowlarr: indexers, and the releases on them.

mod applications;
mod grab;
mod history;
pub mod indexers;
mod search;
mod test_all;

use super::commands;
use super::kit::prelude::*;
use super::servarr::system;

pub fn tools() -> Vec<Tool> {
    gather([
        search::tools(),
        grab::tools(),
        indexers::tools(),
        test_all::tools(),
        history::tools(),
        applications::tools(),
        vec![
            system::health_tool(Service::Prowlarr),
            system::status_tool(Service::Prowlarr),
            commands::allowed::prowlarr_tool(),
            commands::status::tool(Service::Prowlarr),
        ],
    ])
}
