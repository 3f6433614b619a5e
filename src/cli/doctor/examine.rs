//! Finds out why an instance does not answer. The transport knows most causes; the rest take a
//! second request, or a look at where we run.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use crate::config::{InstanceConfig, StateLocation};
use crate::error::{Cause, Code, Result, ToolError};
use crate::service::Service;
use crate::state::State;
use crate::text;
use crate::tools::kit::{Greeting, Instance, Zone};
use crate::tools::unraid;
use crate::transport::{Reader, vendored_version};

#[derive(Default, Serialize)]
pub struct Finding {
    pub source: String,
    pub ok: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub version: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cause: Option<Cause>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub message: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fix: Option<String>,
    pub warnings: Vec<String>,
}

pub async fn examine(config: &InstanceConfig, source: String) -> Finding {
    match greet(config, &source).await {
        Ok(greeting) => Finding {
            source,
            ok: true,
            warnings: warnings(config, &greeting)
                .into_iter()
                .chain(lacking_permissions(config).await)
                .collect(),
            version: greeting.version,
            ..Finding::default()
        },
        Err(error) => {
            let ToolError { cause, message, hint, .. } = refine(config, &source, error).await;
            let cause = cause.or(Some(Cause::BadAnswer));
            Finding { source, cause, message: Some(message), fix: Some(hint), ..Finding::default() }
        }
    }
}

pub async fn greet(config: &InstanceConfig, source: &str) -> Result<Greeting> {
    detached(config, source).greet().await
}

/// An instance that no pipeline holds.
fn detached(config: &InstanceConfig, source: &str) -> Instance {
    let reader = Reader::new(config.service, source.to_owned(), config.endpoint.clone());
    let (zone, state) = (Arc::new(Zone::new(None)), State::new(StateLocation::Memory));
    Instance::new(config, source.to_owned(), reader, zone, state, Duration::ZERO)
}

/// Only Unraid has keys that can do some things and not others.
async fn lacking_permissions(config: &InstanceConfig) -> Option<String> {
    let service = Some(config.service).filter(|service| *service == Service::Unraid)?;
    let denied = unraid::denied_reads(&detached(config, service.key())).await;
    (!denied.is_empty()).then(|| {
        format!(
            "The key has no permission to read {}, so those tools will fail. Add them to it, or the role VIEWER, under {}.",
            denied.join(", "),
            service.api_key_page()
        )
    })
}

fn warnings(config: &InstanceConfig, greeting: &Greeting) -> Vec<String> {
    let (service, endpoint) = (config.service, &config.endpoint);
    let major =
        |version: &str| version.trim_start_matches('v').split('.').next()?.parse::<u32>().ok();
    let (theirs, ours) =
        (greeting.version.as_deref().and_then(major), major(vendored_version(service)));
    let oldest = match service {
        Service::Qbittorrent => Some(4),
        Service::Sabnzbd => Some(3),
        _ => None,
    };
    // Its version is the system's, and what its API lacks costs only that field.
    let theirs = theirs.filter(|_| service != Service::Unraid);
    let is_foreign =
        |(theirs, ours): &(u32, u32)| !(oldest.unwrap_or(*ours)..=*ours).contains(theirs);
    let other_major = theirs.zip(ours).filter(is_foreign).map(|(theirs, ours)| {
        format!("This is {service} {theirs}, and arrstack was built for major version {ours}. Some tools may fail.")
    });
    let base =
        greeting.url_base.as_deref().filter(|base| !base.is_empty() && endpoint.url.path() == "/");
    let redirected = base.map(|base| {
        format!(
            "The base path {} is missing from {}, so every request is redirected. Add it.",
            text::quoted(base),
            endpoint.url_setting
        )
    });
    other_major.into_iter().chain(redirected).collect()
}

async fn refine(config: &InstanceConfig, source: &str, error: ToolError) -> ToolError {
    let (service, endpoint) = (config.service, &config.endpoint);
    let url_setting = &endpoint.url_setting;
    let because = |cause, hint| ToolError { cause: Some(cause), hint, ..error.clone() };
    match error.cause {
        Some(Cause::Refused) if endpoint.is_loopback() && in_container() => because(
            Cause::LocalhostInContainer,
            format!(
                "Inside a container, localhost is the container itself. In {url_setting} use {service}'s container name, or \
                 host.docker.internal. If they do share a network, start {service} or correct the port."
            ),
        ),
        // A request for the version has nothing else to object to.
        _ if error.code == Code::UpstreamBadRequest && endpoint.url.scheme() == "http" => because(
            Cause::Tls,
            format!("That port probably speaks TLS: use https:// in {url_setting}."),
        ),
        Some(Cause::WrongKey) => match owner_of_port(config) {
            Some(other) => because(
                Cause::WrongKey,
                format!(
                    "That is {other}'s usual port; {service}'s is {}. {}",
                    service.default_port(),
                    error.hint
                ),
            ),
            None => error,
        },
        Some(Cause::OtherApp | Cause::LoginPage | Cause::BasePath) => {
            match working_url(config, source).await {
                Some(url) => because(
                    Cause::BasePath,
                    format!("The base path is wrong. Set {url_setting} to {url}"),
                ),
                None => error,
            }
        }
        _ => error,
    }
}

/// The same server with the usual base path, or with none, if the service answers there.
async fn working_url(config: &InstanceConfig, source: &str) -> Option<url::Url> {
    for path in [format!("/{}", config.service.key()), "/".to_owned()] {
        let mut other = config.clone();
        other.endpoint.url.set_path(&path);
        if other.endpoint.url != config.endpoint.url
            && let Ok(greeting) = greet(&other, source).await
        {
            // It may have answered by way of a redirect.
            other.endpoint.url.set_path(
                greeting.url_base.as_deref().filter(|base| !base.is_empty()).unwrap_or(&path),
            );
            return Some(other.endpoint.url);
        }
    }
    None
}

/// Another app refuses our key just as the right one refuses a wrong key.
fn owner_of_port(config: &InstanceConfig) -> Option<Service> {
    let port = config.endpoint.url.port().filter(|port| *port != config.service.default_port())?;
    Service::ALL.into_iter().find(|other| *other != config.service && other.default_port() == port)
}

fn in_container() -> bool {
    ["container", "KUBERNETES_SERVICE_HOST"].iter().any(|name| std::env::var_os(name).is_some())
        || ["/.dockerenv", "/run/.containerenv"].iter().any(|marker| Path::new(marker).exists())
}
