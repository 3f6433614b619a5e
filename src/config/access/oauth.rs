//! The `oauth` block: the provider whose access tokens are accepted.

use std::path::PathBuf;
use std::time::Duration;

use jsonwebtoken::Algorithm;
use secrecy::SecretString;
use url::Url;

use super::rules::{self, Rule};
use super::{listed, required};
use crate::config::error::Result;
use crate::config::is_loopback;
use crate::config::section::{Field, Section};
use crate::config::value::{Optional, Value};

const KEYS: [&str; 13] = [
    "issuer",
    "resource",
    "audience",
    "algorithms",
    "client_id",
    "client_secret",
    "token_info_url",
    "groups_claim",
    "request_scopes",
    "ca_file",
    "cache_seconds",
    "keys_max_age_seconds",
    "rules",
];

/// Only those with a public key: whoever could check an HMAC could also forge one.
const ALGORITHMS: [(&str, Algorithm); 9] = [
    ("RS256", Algorithm::RS256),
    ("RS384", Algorithm::RS384),
    ("RS512", Algorithm::RS512),
    ("PS256", Algorithm::PS256),
    ("PS384", Algorithm::PS384),
    ("PS512", Algorithm::PS512),
    ("ES256", Algorithm::ES256),
    ("ES384", Algorithm::ES384),
    ("EdDSA", Algorithm::EdDSA),
];

const GOOGLE: &str = "accounts.google.com";
const GOOGLE_TOKEN_INFO: &str = "https://oauth2.googleapis.com/tokeninfo";

#[derive(Clone, Debug)]
pub struct OAuth {
    /// As written, which is how tokens must have it.
    pub issuer: String,
    pub issuer_url: Url,
    /// The address at which clients reach `/mcp`.
    pub resource: String,
    pub resource_url: Url,
    /// A token must be for one of these.
    pub audiences: Vec<String>,
    pub algorithms: Vec<Algorithm>,
    pub opaque: Option<Opaque>,
    pub groups_claim: String,
    /// What clients are told to ask the provider for.
    pub request_scopes: Vec<String>,
    pub ca_file: Option<PathBuf>,
    /// How long the provider's word on an opaque token is kept.
    pub cache_for: Duration,
    pub keys_max_age: Duration,
    pub rules: Vec<Rule>,
}

/// How a token that is not signed is checked.
#[derive(Clone, Debug)]
pub enum Opaque {
    Introspection {
        client_id: String,
        client_secret: SecretString,
    },
    /// Google's stand-in for introspection.
    TokenInfo(Url),
}

/// Whether nobody between here and `url` can read or change what is sent.
pub fn is_confidential(url: &Url) -> bool {
    url.scheme() == "https" || (url.scheme() == "http" && is_loopback(url))
}

pub(super) fn read(block: Field, warnings: &mut Vec<String>) -> Result<OAuth> {
    let block = block.section()?.allowing(&KEYS)?;
    let issuer = required(&block, "issuer", "https://auth.example.com")?;
    let issuer_url = provider_url(&issuer)?;
    let resource = required(&block, "resource", "https://media.example.com/mcp")?;
    let opaque = opaque(&block, &issuer_url)?;

    let (audiences, rules) = if matches!(opaque, Some(Opaque::TokenInfo(_))) {
        if let Some(audience) = block.field("audience") {
            return Err(audience.origin.error("is the client_id for Google. Leave it out."));
        }
        let client_id = required(&block, "client_id", "1234.apps.googleusercontent.com")?;
        // Anyone can get an account there, and consent to any scope.
        (vec![client_id], rules::read(&block, &["addresses"])?)
    } else {
        let rules = rules::read(&block, &["users", "groups", "addresses", "token_scopes"])?;
        (or_else(listed(&block, "audience")?, || vec![resource.clone()]), rules)
    };
    if rules.iter().any(|rule| rule.rights.may_approve && rule.token_scopes.is_empty()) {
        warnings.push(block.origin.warning(
            "gives approve to every token of a person, so an agent that holds one could sign in \
             and approve. Give approve to a named caller instead.",
        ));
    }

    let algorithms = listed(&block, "algorithms")?;
    let algorithms = algorithms.iter().map(|it| it.choice(&ALGORITHMS)).collect::<Result<_>>()?;
    let scopes = listed(&block, "request_scopes")?;
    let scopes = scopes.iter().map(rules::token_scope).collect::<Result<_>>()?;
    let seconds = |key, default, most| {
        let seconds = block.value(key)?.read(|value| value.number("seconds", 0.0..=most));
        seconds.map(|seconds| Duration::from_secs_f64(seconds.unwrap_or(default)))
    };
    Ok(OAuth {
        issuer: issuer.text,
        issuer_url,
        resource_url: bare_url(&resource)?,
        resource: resource.text,
        audiences: audiences.into_iter().map(|audience| audience.text).collect(),
        algorithms: or_else(algorithms, || ALGORITHMS.map(|(_, algorithm)| algorithm).into()),
        opaque,
        groups_claim: block.value("groups_claim")?.map_or("groups".into(), |claim| claim.text),
        request_scopes: or_else(scopes, || scopes_for(&rules)),
        ca_file: block.value("ca_file")?.map(|file| file.path()),
        cache_for: seconds("cache_seconds", 30.0, 300.0)?,
        keys_max_age: seconds("keys_max_age_seconds", 600.0, 86_400.0)?,
        rules,
    })
}

fn opaque(block: &Section, issuer: &Url) -> Result<Option<Opaque>> {
    let of_google = Url::parse(GOOGLE_TOKEN_INFO).ok().filter(|_| issuer.domain() == Some(GOOGLE));
    if let Some(url) = block.value("token_info_url")?.read(provider_url)?.or(of_google) {
        return Ok(Some(Opaque::TokenInfo(url)));
    }
    match (block.value("client_id")?, block.value("client_secret")?) {
        (Some(id), Some(secret)) => Ok(Some(Opaque::Introspection {
            client_id: id.text,
            client_secret: secret.text.into(),
        })),
        (None, None) => Ok(None),
        (Some(half), None) | (None, Some(half)) => {
            Err(half.error("is for introspection, which needs both client_id and client_secret."))
        }
    }
}

/// What the rules look at. A scope that approves is left out, so that no agent asks for it.
fn scopes_for(rules: &[Rule]) -> Vec<String> {
    let mut scopes = Vec::new();
    for rule in rules.iter().filter(|rule| !rule.rights.may_approve) {
        scopes.extend_from_slice(&rule.token_scopes);
    }
    if rules.iter().any(|rule| !rule.addresses.is_empty()) {
        scopes.extend(["openid", "email"].map(String::from));
    }
    scopes.sort();
    scopes.dedup();
    scopes
}

fn or_else<T>(list: Vec<T>, default: impl FnOnce() -> Vec<T>) -> Vec<T> {
    if list.is_empty() { default() } else { list }
}

fn bare_url(value: &Value) -> Result<Url> {
    let url = value.web_url()?;
    match (url.username(), url.password(), url.query(), url.fragment()) {
        ("", None, None, None) => Ok(url),
        _ => Err(value.error("must have no login, ? or # in it.")),
    }
}

fn provider_url(value: &Value) -> Result<Url> {
    let url = Some(bare_url(value)?).filter(is_confidential);
    url.ok_or_else(|| value.error("must start with https://, unless it is on this machine."))
}
