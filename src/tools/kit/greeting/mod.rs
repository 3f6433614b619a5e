//! Asking a service what it is.

mod plex;
mod qbittorrent;
mod sabnzbd;
mod seerr;
mod tautulli;
mod unraid;

use std::sync::atomic::Ordering;

use arrstack::{Read, bazarr, jellyfin, servarr};

use super::instance::{Instance, missing_as_none};
use crate::error::{Result, ToolError};
use crate::service::Api;
use crate::text;

/// What an app says of itself.
pub struct Greeting {
    pub version: Option<String>,
    /// The base path that a Servarr app is set to.
    pub url_base: Option<String>,
}

impl Instance {
    /// Asks for the app's name and version, which proves the address and the key.
    pub async fn greet(&self) -> Result<Greeting> {
        let (version, url_base) = match self.service.api() {
            Api::Servarr => {
                let status = self.servarr_status().await?;
                (status.version, status.url_base)
            }
            Api::Jellyfin => (self.jellyfin_status().await?.version, None),
            Api::Bazarr => (self.bazarr_status().await?.bazarr_version, None),
            Api::Seerr => (seerr::version(self).await?, None),
            Api::Qbittorrent => (qbittorrent::version(self).await?, None),
            Api::Sabnzbd => (sabnzbd::version(self).await?, None),
            Api::Plex => (plex::version(self).await?, None),
            Api::Tautulli => (tautulli::version(self).await?, None),
            Api::Unraid => (unraid::version(self).await?, None),
        };
        Ok(Greeting { version, url_base })
    }

    pub async fn servarr_status(&self) -> Result<servarr::types::SystemResource> {
        self.status(servarr::GetSystemStatus, |status| status.app_name.as_deref()).await
    }

    pub async fn jellyfin_status(&self) -> Result<jellyfin::types::SystemInfo> {
        // Before 10.9 this route leaves the product's name out.
        self.status(jellyfin::GetSystemInfo, |info| {
            info.product_name.as_deref().or(info.version.as_ref().and(Some("Jellyfin")))
        })
        .await
    }

    pub async fn bazarr_status(&self) -> Result<bazarr::types::Status> {
        // It gives its name only as part of this field's.
        let reply = self.status(bazarr::GetStatus, |reply| {
            reply.data.as_ref()?.bazarr_version.as_ref().and(Some("Bazarr"))
        });
        Ok(reply.await?.data.unwrap_or_default())
    }

    pub(super) fn no_api(&self) -> ToolError {
        let service = self.service;
        self.reader.wrong_address(&format!(
            "has no {service} API: another app answers there, or the base path is wrong"
        ))
    }

    async fn status<O: Read>(
        &self,
        operation: O,
        app: fn(&O::Reply) -> Option<&str>,
    ) -> Result<O::Reply> {
        let no_api = || self.no_api();
        let status = missing_as_none(self.reader.get(&operation).await)?.ok_or_else(no_api)?;
        match app(&status).ok_or_else(no_api)? {
            app if app.starts_with(self.service.name()) => {
                self.app_confirmed.store(true, Ordering::Relaxed);
                Ok(status)
            }
            other => {
                Err(self.reader.wrong_address(&format!("is another app: {}", text::quoted(other))))
            }
        }
    }
}
