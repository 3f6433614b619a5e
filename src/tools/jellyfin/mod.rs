//! Jellyfin: what can be played, and who plays it.

mod browse;
mod control;
mod details;
pub mod item;
pub mod items;
mod names;
mod people;
mod played;
mod refresh;
mod scan;
pub mod search;
mod server;
pub mod viewing;
mod watching;

use super::kit::prelude::*;

pub fn tools() -> Vec<Tool> {
    let info = Tool::read(Service::Jellyfin, "system_info", system_info)
        .topic(Topic::System)
        .also("version server running")
        .describe("Jellyfin's version and name; proves the key. For problems use stack.health.");
    gather([
        search::tools(),
        under(Topic::Playback, people::tools()),
        browse::tools(),
        details::tools(),
        refresh::tools(),
        under(Topic::Playback, gather([watching::tools(), played::tools(), control::tools()])),
        server::tools(),
        scan::tools(),
        vec![info],
    ])
}

#[derive(Serialize, JsonSchema)]
struct SystemInfo {
    server_name: Option<String>,
    version: Option<String>,
    architecture: Option<String>,
    restart_pending: Option<bool>,
}

async fn system_info(instance: Arc<Instance>, _: NoArguments) -> Result<SystemInfo> {
    let info = instance.jellyfin_status().await?;
    Ok(SystemInfo {
        server_name: info.server_name,
        version: info.version,
        architecture: info.system_architecture,
        restart_pending: info.has_pending_restart,
    })
}
