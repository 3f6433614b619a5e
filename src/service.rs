//! The kinds of server that arrstack talks to.

use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Service {
    Sonarr,
    Radarr,
    Lidarr,
    Prowlarr,
    Jellyfin,
    Bazarr,
    Chaptarr,
    Seerr,
    Qbittorrent,
    Sabnzbd,
    Plex,
    Tautulli,
    Unraid,
}

/// How a service takes its key, gives its name and reports its health. Match on this without a
/// wildcard, so that a new service cannot pass for a kind that it is not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Api {
    Servarr,
    Jellyfin,
    Bazarr,
    Seerr,
    Qbittorrent,
    Sabnzbd,
    Plex,
    Tautulli,
    Unraid,
}

impl Service {
    pub const ALL: [Self; 13] = [
        Self::Sonarr,
        Self::Radarr,
        Self::Lidarr,
        Self::Prowlarr,
        Self::Jellyfin,
        Self::Bazarr,
        Self::Chaptarr,
        Self::Seerr,
        Self::Qbittorrent,
        Self::Sabnzbd,
        Self::Plex,
        Self::Tautulli,
        Self::Unraid,
    ];

    /// The apps that have a download queue.
    pub const DOWNLOADERS: [Self; 4] = [Self::Sonarr, Self::Radarr, Self::Lidarr, Self::Chaptarr];

    /// For the tools that know series, films and albums, and not books.
    pub const DOWNLOADERS_BUT_CHAPTARR: [Self; 3] = [Self::Sonarr, Self::Radarr, Self::Lidarr];

    pub const DOWNLOAD_CLIENTS: [Self; 2] = [Self::Qbittorrent, Self::Sabnzbd];

    pub const fn api(self) -> Api {
        match self {
            Self::Sonarr | Self::Radarr | Self::Lidarr | Self::Prowlarr | Self::Chaptarr => {
                Api::Servarr
            }
            Self::Jellyfin => Api::Jellyfin,
            Self::Bazarr => Api::Bazarr,
            Self::Seerr => Api::Seerr,
            Self::Qbittorrent => Api::Qbittorrent,
            Self::Sabnzbd => Api::Sabnzbd,
            Self::Plex => Api::Plex,
            Self::Tautulli => Api::Tautulli,
            Self::Unraid => Api::Unraid,
        }
    }

    /// The name in tools and configuration.
    pub const fn key(self) -> &'static str {
        match self {
            Self::Sonarr => "sonarr",
            Self::Radarr => "radarr",
            Self::Lidarr => "lidarr",
            Self::Prowlarr => "prowlarr",
            Self::Jellyfin => "jellyfin",
            Self::Bazarr => "bazarr",
            Self::Chaptarr => "chaptarr",
            Self::Seerr => "seerr",
            Self::Qbittorrent => "qbittorrent",
            Self::Sabnzbd => "sabnzbd",
            Self::Plex => "plex",
            Self::Tautulli => "tautulli",
            Self::Unraid => "unraid",
        }
    }

    /// Its key, then those of the programs that it also covers, which configuration takes too.
    pub fn keys(self) -> impl Iterator<Item = &'static str> {
        let others: &[_] = if self == Self::Seerr { &["overseerr", "jellyseerr"] } else { &[] };
        std::iter::once(self.key()).chain(others.iter().copied())
    }

    /// The name in sentences.
    pub const fn name(self) -> &'static str {
        match self {
            Self::Sonarr => "Sonarr",
            Self::Radarr => "Radarr",
            Self::Lidarr => "Lidarr",
            Self::Prowlarr => "Prowlarr",
            Self::Jellyfin => "Jellyfin",
            Self::Bazarr => "Bazarr",
            Self::Chaptarr => "Chaptarr",
            Self::Seerr => "Seerr",
            Self::Qbittorrent => "qBittorrent",
            Self::Sabnzbd => "SABnzbd",
            Self::Plex => "Plex",
            Self::Tautulli => "Tautulli",
            Self::Unraid => "Unraid",
        }
    }

    pub const fn default_port(self) -> u16 {
        match self {
            Self::Sonarr => 8989,
            Self::Radarr => 7878,
            Self::Lidarr => 8686,
            Self::Prowlarr => 9696,
            Self::Jellyfin => 8096,
            Self::Bazarr => 6767,
            Self::Chaptarr => 8789,
            Self::Seerr => 5055,
            Self::Qbittorrent => 8080,
            Self::Sabnzbd => 8080,
            Self::Plex => 32400,
            Self::Tautulli => 8181,
            Self::Unraid => 80,
        }
    }

    /// Where the service's own pages show its API key.
    pub const fn api_key_page(self) -> &'static str {
        match self.api() {
            Api::Jellyfin => "Dashboard > API Keys",
            Api::Servarr | Api::Bazarr | Api::Seerr => "Settings > General",
            Api::Qbittorrent => "Options > WebUI",
            Api::Sabnzbd => "Config > General",
            Api::Plex => "Get Info > View XML, as X-Plex-Token in the address",
            Api::Tautulli => "Settings > Web Interface",
            Api::Unraid => "Settings > Management Access > API Keys",
        }
    }

    /// Whether a username and a password can stand in for its key.
    pub const fn takes_login(self) -> bool {
        matches!(self, Self::Qbittorrent)
    }

    pub fn from_key(key: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|service| service.key() == key)
    }

    /// The environment variable for one of this service's settings, such as `SONARR_URL`. Plex
    /// calls its key a token.
    pub fn variable(self, setting: &str) -> String {
        self.variable_under(self.key(), setting)
    }

    /// The same under any of its [`keys`](Self::keys), such as `OVERSEERR_URL`.
    pub fn variable_under(self, key: &str, setting: &str) -> String {
        let setting = match self {
            Self::Plex => &setting.replace("API_KEY", "TOKEN"),
            _ => setting,
        };
        format!("{}_{setting}", key.to_ascii_uppercase())
    }
}

impl fmt::Display for Service {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
