//! Every tool, each declared once beside its argument and result types. Tools know no front end.

mod bazarr;
mod chaptarr;
mod plex;
mod qbittorrent;
mod sabnzbd;
mod seerr;
mod tautulli;
pub mod unraid;

mod commands;
mod downloads;
mod files;
mod issue;
mod jellyfin;
pub mod kit;
mod library;
mod lidarr;
mod media_server;
mod prowlarr;
mod quality;
mod radarr;
pub mod raw;
mod releases;
mod servarr;
mod sonarr;
mod stack;

use self::kit::Tool;
pub use self::stack::{proposal, script};

/// In the order in which they are listed.
pub fn all() -> Vec<Tool> {
    [
        stack::tools,
        sonarr::tools,
        radarr::tools,
        lidarr::tools,
        prowlarr::tools,
        jellyfin::tools,
        bazarr::tools,
        chaptarr::tools,
        seerr::tools,
        qbittorrent::tools,
        sabnzbd::tools,
        plex::tools,
        tautulli::tools,
        unraid::tools,
        issue::tools,
    ]
    .into_iter()
    .flat_map(|tools| tools())
    .collect()
}
