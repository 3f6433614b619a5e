//! Builds an instance's HTTP client: its credentials, extra headers and TLS settings.

use std::path::Path;
use std::time::Duration;

use arrstack::Target;
use base64::prelude::{BASE64_STANDARD, Engine};
use http::header::{ACCEPT, AUTHORIZATION};
use http::{HeaderMap, HeaderName, HeaderValue};
use reqwest::{Certificate, ClientBuilder, redirect, retry};
use secrecy::ExposeSecret;
use url::Url;

use super::dialect;
use super::fault::Fault;
use crate::config::{Endpoint, is_loopback};
use crate::service::Service;

const LONGEST_CONNECT: Duration = Duration::from_secs(10);

pub fn target(service: Service, endpoint: &Endpoint) -> Result<Target, Fault> {
    let builder = builder(&endpoint.url)
        .default_headers(headers(service, endpoint)?)
        // Ahead of the answer's timeout, so that a write that never left is known not to have.
        .connect_timeout(LONGEST_CONNECT.min(endpoint.timeout.mul_f32(0.9)));
    let client = with_tls(builder, endpoint)?.build().map_err(Fault::setup)?;
    let baseurl = format!("{}{}", endpoint.url.as_str().trim_end_matches('/'), api_root(service));
    Ok(Target { baseurl, client })
}

/// What every client has in common, also one for a `url` that is no service's.
pub fn builder(url: &Url) -> ClientBuilder {
    #[expect(clippy::disallowed_methods, reason = "this is the transport")]
    let mut builder = reqwest::Client::builder()
        .user_agent(concat!("arrstack/", env!("CARGO_PKG_VERSION")))
        .redirect(redirect::Policy::none())
        .retry(retry::never());
    if is_loopback(url) {
        builder = builder.no_proxy();
    }
    // Loading the system's roots takes milliseconds, and no redirect leaves the origin.
    if url.scheme() == "http" { builder.tls_certs_only([]) } else { builder }
}

/// Such as `/api/v3`.
pub fn api_root(service: Service) -> &'static str {
    document(service).0
}

/// The release whose document the service's client is generated from.
pub fn vendored_version(service: Service) -> &'static str {
    document(service).1
}

/// Its API root and its release.
fn document(service: Service) -> (&'static str, &'static str) {
    use arrstack::{
        bazarr, chaptarr, jellyfin, lidarr, plex, prowlarr, qbittorrent, radarr, sabnzbd, seerr,
        sonarr, tautulli,
    };
    match service {
        Service::Sonarr => (sonarr::API_ROOT, sonarr::VERSION),
        Service::Radarr => (radarr::API_ROOT, radarr::VERSION),
        Service::Lidarr => (lidarr::API_ROOT, lidarr::VERSION),
        Service::Prowlarr => (prowlarr::API_ROOT, prowlarr::VERSION),
        Service::Jellyfin => (jellyfin::API_ROOT, jellyfin::VERSION),
        Service::Bazarr => (bazarr::API_ROOT, bazarr::VERSION),
        Service::Chaptarr => (chaptarr::API_ROOT, chaptarr::VERSION),
        Service::Seerr => (seerr::API_ROOT, seerr::VERSION),
        Service::Qbittorrent => (qbittorrent::API_ROOT, qbittorrent::VERSION),
        Service::Sabnzbd => (sabnzbd::API_ROOT, sabnzbd::VERSION),
        Service::Plex => (plex::API_ROOT, plex::VERSION),
        Service::Tautulli => (tautulli::API_ROOT, tautulli::VERSION),
        // Its client is written by hand, against that release of its API.
        Service::Unraid => ("/graphql", "4.37.2"),
    }
}

fn headers(service: Service, endpoint: &Endpoint) -> Result<HeaderMap, Fault> {
    let mut headers =
        HeaderMap::from_iter([(ACCEPT, HeaderValue::from_static("application/json"))]);
    let mut insert_secret = |name: HeaderName, value: &str| {
        let mut value = HeaderValue::from_str(value).map_err(|_| {
            Fault::Setup(format!("its {name} header would hold a control character"))
        })?;
        value.set_sensitive(true);
        headers.insert(name, value);
        Ok::<_, Fault>(())
    };

    for (name, value) in dialect::headers(service, endpoint) {
        insert_secret(name, &value)?;
    }
    if let Some((user, password)) = &endpoint.basic_auth {
        let pair = BASE64_STANDARD.encode(format!("{user}:{}", password.expose_secret()));
        insert_secret(AUTHORIZATION, &format!("Basic {pair}"))?;
    }
    for (name, value) in &endpoint.headers {
        insert_secret(name.clone(), value.expose_secret())?;
    }
    Ok(headers)
}

fn with_tls(builder: ClientBuilder, endpoint: &Endpoint) -> Result<ClientBuilder, Fault> {
    if endpoint.url.scheme() == "http" {
        return Ok(builder);
    }
    if !endpoint.verify_tls {
        return Ok(builder.tls_danger_accept_invalid_certs(true));
    }
    let Some(path) = &endpoint.ca_file else { return Ok(builder) };
    Ok(builder.tls_certs_only(roots_in(path).map_err(Fault::Setup)?))
}

pub fn roots_in(ca_file: &Path) -> Result<Vec<Certificate>, String> {
    let unusable = |why: String| format!("its ca_file {} {why}", ca_file.display());
    let pem =
        std::fs::read(ca_file).map_err(|error| unusable(format!("cannot be read: {error}")))?;
    match Certificate::from_pem_bundle(&pem) {
        Ok(roots) if !roots.is_empty() => Ok(roots),
        _ => Err(unusable("holds no PEM certificate".into())),
    }
}
