//! Every tool, each declared once beside its argument and result types. Tools know no front end.

mod bazarr;
mod chaptarr;
mod commands;
mod downloads;
mod files;
mod issue;
mod jellyfin;
pub mod kit;
mod library;
mod lidarr;
mod media_server;
mod plex;
mod prowlarr;
mod qbittorrent;
mod quality;
mod radarr;
pub mod raw;
mod releases;
mod sabnzbd;
mod seerr;
mod servarr;
mod sonarr;
mod stack;
mod tautulli;
pub mod unraid;

use self::kit::{Tool, gather};
pub use self::stack::{proposal, script};

/// In the order in which they are listed.
pub fn all() -> Vec<Tool> {
    gather([
        stack::tools(),
        sonarr::tools(),
        radarr::tools(),
        lidarr::tools(),
        prowlarr::tools(),
        jellyfin::tools(),
        bazarr::tools(),
        chaptarr::tools(),
        seerr::tools(),
        qbittorrent::tools(),
        sabnzbd::tools(),
        plex::tools(),
        tautulli::tools(),
        unraid::tools(),
        issue::tools(),
    ])
}
