#[path = "../../src/transport/row_stream.rs"]
pub mod row_stream;

use crate::service::Service;

pub mod fault {
    #[derive(Debug, PartialEq)]
    pub enum Fault {
        CutOff,
        WebPage,
        TooLarge(usize),
        Unreadable(String),
    }
}

pub struct RawRequest {
    pub method: http::Method,
    pub path: String,
    pub body: Option<serde_json::Value>,
}

/// As in the manifests of `openapi/`.
pub fn api_root(service: Service) -> &'static str {
    use Service::*;
    match service {
        Sonarr | Radarr => "/api/v3",
        Lidarr | Prowlarr | Chaptarr | Seerr => "/api/v1",
        Qbittorrent => "/api/v2",
        Bazarr | Tautulli => "/api",
        Jellyfin | Plex | Sabnzbd | Unraid => "",
    }
}
