//! What a file may do when it was only found in the working folder. Clients start us in folders
//! that strangers wrote, with the user's keys in the environment.

use url::{Host, Url};

use super::address::Address;
use super::environment::Environment;
use super::error::{ConfigError, Origin, Result};
use super::section::{Field, Section};
use super::value::Value;
use super::variables;
use crate::service::Service;

/// Refuses an instance at `url` if the user's variables say otherwise, or if it would carry
/// something from outside the file to an address that only the file vouches for.
pub(super) fn check(
    service: Service,
    url: &Value,
    sends_secret: bool,
    environment: &Environment,
) -> Result<()> {
    let target = Address::parse(url, service)?.url;
    if let Some(set) = variables::url(service, environment)? {
        if Address::parse(&set, service)?.url == target {
            return Ok(());
        }
        return Err(refusal(
            &url.origin,
            &format!("moves {service} away from {}", set.origin.setting),
        ));
    }
    // Someone who sets no URL at all is relying on a file, such as the starter that they wrote.
    let has_no_url = |service| matches!(variables::url(service, environment), Ok(None));
    if !sends_secret || (is_local(&target) && Service::ALL.into_iter().all(has_no_url)) {
        return Ok(());
    }
    let variable = service.variable("URL");
    Err(refusal(
        &url.origin,
        &format!("would be sent a variable or key file, and {variable} is not set"),
    ))
}

/// With no token to keep them out, HTTP lets in every user of the machine, and an origin its web pages.
pub(super) fn opening(
    root: &Section,
    origins: Option<Field>,
    chose_http: bool,
) -> Option<ConfigError> {
    match origins {
        Some(origins) => Some(refusal(&origins.origin, "would let a web page call with no token")),
        None => chose_http.then(|| refusal(&root.origin, "would serve HTTP with no token")),
    }
}

pub(super) fn refusal(origin: &Origin, deed: &str) -> ConfigError {
    origin.error(format!(
        "{deed}. A file that was only found in the working folder may not do that. \
         If you trust it, name it with --config."
    ))
}

/// Whether the host is this machine or on a private network, where a stranger has no server.
fn is_local(url: &Url) -> bool {
    const SUFFIXES: [&str; 5] = [".localhost", ".local", ".lan", ".internal", ".home.arpa"];
    url.host().is_some_and(|host| match host {
        Host::Domain(name) => !name.contains('.') || SUFFIXES.iter().any(|end| name.ends_with(end)),
        Host::Ipv4(ip) => ip.is_loopback() || ip.is_private(),
        Host::Ipv6(ip) => ip.is_loopback() || ip.is_unique_local(),
    })
}
