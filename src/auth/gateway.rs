//! A caller whom a proxy has authenticated, and names in headers.

use std::net::SocketAddr;

use axum::extract::ConnectInfo;
use http::HeaderName;
use http::request::Parts;

use super::rules::{Person, is_fit_name};
use super::{Fingerprint, Identity};
use crate::config;
use crate::digest::digest;

pub struct Gateway {
    settings: config::Gateway,
    secret: Option<Fingerprint>,
}

impl Gateway {
    pub fn new(settings: config::Gateway) -> Self {
        Self { secret: settings.secret.as_ref().map(Fingerprint::of), settings }
    }

    pub fn identify(&self, request: &Parts) -> Option<Identity> {
        let settings = &self.settings;
        let user = only(request, &settings.user_header).filter(|user| is_fit_name(user))?;
        if let Err(doubt) = self.check_sender(request) {
            tracing::warn!("ignored the {} header: {doubt}", settings.user_header);
            return None;
        }
        let optional = |name: &Option<HeaderName>| only(request, name.as_ref()?);
        let groups = optional(&settings.groups_header).unwrap_or_default();
        let person = Person {
            user: Some(user),
            groups: groups.split(&settings.groups_separator).map(str::trim).collect(),
            address: optional(&settings.address_header).map(str::to_ascii_lowercase),
            ..Person::default()
        };
        Some(Identity::new(&format!("gateway:{user}"), person.rights(&settings.rules)))
    }

    fn check_sender(&self, request: &Parts) -> Result<(), String> {
        let proxies = &self.settings.proxies;
        let peer = request.extensions.get::<ConnectInfo<SocketAddr>>();
        let peer = peer.ok_or("its sender is unknown")?.ip().to_canonical();
        if !proxies.is_empty() && !proxies.iter().any(|proxy| proxy.contains(&peer)) {
            return Err(format!("{peer} is not in gateway.proxies"));
        }
        let header = &self.settings.secret_header;
        let sent = only(request, header).map(|secret| Fingerprint(digest(secret)));
        if self.secret.is_some() && sent != self.secret {
            return Err(format!("{header} does not hold gateway.secret"));
        }
        Ok(())
    }
}

/// A repeated header counts as absent: one of the two may be the client's own.
fn only<'a>(request: &'a Parts, name: &HeaderName) -> Option<&'a str> {
    let mut values = request.headers.get_all(name).iter();
    match (values.next(), values.next()) {
        (Some(value), None) => str::from_utf8(value.as_bytes()).ok(),
        _ => None,
    }
}
