//! What a simulated service knows about itself.

use std::net::SocketAddr;

use http::Method;

use super::params::Params;
use super::shared::Shared;
use super::{plex, qbittorrent, sabnzbd, unraid};
use crate::service::Service;

#[derive(Clone)]
pub struct Host {
    pub service: Service,
    address: SocketAddr,
    /// Empty, or a path with a leading slash and no trailing one.
    pub url_base: String,
    /// Its container is not running, so it answers nothing.
    pub is_off: Shared<bool>,
}

impl Host {
    pub fn new(service: Service, address: SocketAddr, url_base: Option<&str>) -> Self {
        Self {
            service,
            address,
            url_base: url_base.unwrap_or_default().to_owned(),
            is_off: Shared::default(),
        }
    }

    pub fn port(&self) -> u16 {
        self.address.port()
    }

    pub fn url(&self) -> String {
        format!("http://{}{}", self.address, self.url_base)
    }

    pub const fn api_key(&self) -> &'static str {
        match self.service {
            Service::Sonarr => "de30de30de30de30de30de30de308989",
            Service::Radarr => "de30de30de30de30de30de30de307878",
            Service::Lidarr => "de30de30de30de30de30de30de308686",
            Service::Prowlarr => "de30de30de30de30de30de30de309696",
            Service::Jellyfin => "de30de30de30de30de30de30de308096",
            Service::Bazarr => "de30de30de30de30de30de30de306767",
            Service::Chaptarr => "de30de30de30de30de30de30de308789",
            Service::Seerr => "de30de30de30de30de30de30de305055",
            Service::Qbittorrent => "qbt_de30de30de30de30de30de308080",
            Service::Sabnzbd => "de30de30de30de30de30de30de308085",
            Service::Plex => "de30de30de30de30de30de30de302400",
            Service::Tautulli => "de30de30de30de30de30de30de308181",
            Service::Unraid => "de30de30de30de30de30de30de300080",
        }
    }

    /// The release whose OpenAPI document the replies follow.
    pub const fn version(&self) -> &'static str {
        match self.service {
            Service::Sonarr => "4.0.17.2952",
            Service::Radarr => "6.1.1.10360",
            Service::Lidarr => "3.1.0.4875",
            Service::Prowlarr => "2.3.5.5327",
            Service::Jellyfin => "10.11.8",
            Service::Bazarr => "1.5.2",
            Service::Chaptarr => "0.9.0",
            Service::Seerr => "3.1.0",
            Service::Qbittorrent => "5.3.0",
            Service::Sabnzbd => "5.1.3",
            Service::Plex => "1.42.0",
            Service::Tautulli => "2.17.2",
            Service::Unraid => "7.3.0",
        }
    }

    pub fn is_write(&self, method: &Method, path: &str, query: &Params, body: &[u8]) -> bool {
        match self.service {
            Service::Qbittorrent => qbittorrent::is_write(method, path, query),
            Service::Sabnzbd => sabnzbd::is_write(method, path, query),
            Service::Plex => plex::is_write(method, path, query),
            Service::Unraid => unraid::is_write(body),
            _ => method != Method::GET,
        }
    }

    /// The rest of `path`, if it lies under the base path.
    pub fn strip_base<'a>(&self, path: &'a str) -> Option<&'a str> {
        path.strip_prefix(&self.url_base).filter(|rest| rest.is_empty() || rest.starts_with('/'))
    }
}

/// Accepts plain segments only, since the router gives other characters a meaning.
pub fn parse_url_base(text: &str) -> Result<String, &'static str> {
    if !text.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '/' | '-')) {
        return Err("use letters, digits, hyphens and slashes, as in /media");
    }
    Ok(text.split('/').filter(|part| !part.is_empty()).flat_map(|part| ["/", part]).collect())
}
