//! The `gateway` block: a proxy that has already authenticated the caller.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use http::HeaderName;
use ipnet::IpNet;
use secrecy::SecretString;

use super::rules::{self, Rule};
use super::{listed, required, secret};
use crate::config::error::Result;
use crate::config::section::Field;
use crate::config::value::{Optional, Value};

const KEYS: [&str; 8] = [
    "user_header",
    "groups_header",
    "groups_separator",
    "address_header",
    "proxies",
    "secret",
    "secret_header",
    "rules",
];

/// It has `proxies`, a `secret` or both.
#[derive(Clone, Debug)]
pub struct Gateway {
    pub user_header: HeaderName,
    pub groups_header: Option<HeaderName>,
    pub groups_separator: String,
    pub address_header: Option<HeaderName>,
    pub proxies: Vec<IpNet>,
    pub secret: Option<SecretString>,
    pub secret_header: HeaderName,
    pub rules: Vec<Rule>,
}

pub(super) fn read(block: Field, warnings: &mut Vec<String>) -> Result<Gateway> {
    let block = block.section()?.allowing(&KEYS)?;
    let named = |key| block.value(key)?.read(header);
    // No header is read by default: a proxy passes on those that it does not set itself.
    let gateway = Gateway {
        user_header: header(&required(&block, "user_header", "Remote-User")?)?,
        groups_header: named("groups_header")?,
        groups_separator: block.value("groups_separator")?.map_or(",".into(), |it| it.text),
        address_header: named("address_header")?,
        proxies: listed(&block, "proxies")?.iter().map(network).collect::<Result<_>>()?,
        secret: block.value("secret")?.read(|value| secret(value, warnings))?,
        secret_header: named("secret_header")?
            .unwrap_or(HeaderName::from_static("x-gateway-secret")),
        rules: rules::read(&block, &["users", "groups", "addresses"])?,
    };

    let any_rule = |has: fn(&Rule) -> bool| gateway.rules.iter().any(has);
    if gateway.groups_header.is_none() && any_rule(|rule| !rule.groups.is_empty()) {
        return Err(block.origin.error("has a rule for groups. Add groups_header."));
    }
    if gateway.address_header.is_none() && any_rule(|rule| !rule.addresses.is_empty()) {
        return Err(block.origin.error("has a rule for addresses. Add address_header."));
    }
    if gateway.secret.is_none() {
        if gateway.proxies.is_empty() {
            return Err(block.origin.error("would believe anyone. Add proxies, a secret or both."));
        }
        let loopback = [IpAddr::from(Ipv4Addr::LOCALHOST), Ipv6Addr::LOCALHOST.into()];
        if gateway.proxies.iter().any(|proxy| loopback.iter().any(|ip| proxy.contains(ip))) {
            let problem = "believes every program on this machine, browsers included.";
            warnings.push(block.origin.warning(format!("{problem} Add a secret.")));
        }
    }
    Ok(gateway)
}

fn header(name: &Value) -> Result<HeaderName> {
    name.text.parse().map_err(|_| name.error("must be the name of a header, such as Remote-User."))
}

fn network(value: &Value) -> Result<IpNet> {
    match value.text.parse().or_else(|_| value.text.parse::<IpAddr>().map(IpNet::from)) {
        Ok(network) if network.prefix_len() > 0 => Ok(network),
        Ok(_) => Err(value.error("covers every address. List only the proxy's.")),
        Err(_) => Err(value.error("must be an IP address, or a network such as 172.18.0.0/24.")),
    }
}
