//! Who may call over HTTP: the `callers`, `oauth` and `gateway` blocks.

mod callers;
mod gateway;
mod oauth;
mod rules;

use secrecy::SecretString;

pub use self::callers::NamedCaller;
pub use self::gateway::Gateway;
pub use self::oauth::{OAuth, Opaque, is_confidential};
pub use self::rules::{Rights, Rule};
use super::error::{ConfigError, Result};
use super::file::Trust;
use super::found;
use super::section::{Field, Section};
use super::value::Value;

/// A shorter secret may be within reach of guessing.
const SHORTEST_SECRET: usize = 24;

#[derive(Debug, Default)]
pub struct Access {
    pub callers: Vec<NamedCaller>,
    pub oauth: Option<OAuth>,
    pub gateway: Option<Gateway>,
    /// The first thing wrong. Only serving HTTP fails on it: stdio and the command line share the
    /// file, and often lack its variables.
    pub fault: Option<ConfigError>,
}

impl Access {
    pub(super) fn read(
        root: &Section,
        trust: Trust,
        bearer_token: Option<&SecretString>,
        warnings: &mut Vec<String>,
    ) -> Self {
        let mut access = Self::default();
        if trust == Trust::Found {
            let block = ["callers", "oauth", "gateway"].into_iter().find_map(|key| root.field(key));
            access.fault = block.map(|it| found::refusal(&it.origin, "would say who may call"));
            return access;
        }
        // Reading goes on after a fault, so that the redactor learns every secret that it can.
        for entry in root.field("callers").into_iter().flat_map(Field::items) {
            let caller = callers::read(entry, &access.callers, bearer_token, warnings);
            let caller = access.unless_faulty(caller);
            access.callers.extend(caller);
        }
        access.oauth =
            root.field("oauth").and_then(|it| access.unless_faulty(oauth::read(it, warnings)));
        access.gateway =
            root.field("gateway").and_then(|it| access.unless_faulty(gateway::read(it, warnings)));
        access
    }

    pub fn is_configured(&self) -> bool {
        !self.callers.is_empty()
            || self.oauth.is_some()
            || self.gateway.is_some()
            || self.fault.is_some()
    }

    pub fn secrets(&self) -> impl Iterator<Item = &SecretString> {
        let of_client = self.oauth.iter().filter_map(|oauth| match &oauth.opaque {
            Some(Opaque::Introspection { client_secret, .. }) => Some(client_secret),
            Some(Opaque::TokenInfo(_)) | None => None,
        });
        let of_gateway = self.gateway.iter().filter_map(|gateway| gateway.secret.as_ref());
        self.callers.iter().map(|caller| &caller.token).chain(of_client).chain(of_gateway)
    }

    fn unless_faulty<T>(&mut self, read: Result<T>) -> Option<T> {
        read.map_err(|fault| self.fault.get_or_insert(fault)).ok()
    }
}

fn required(block: &Section, key: &str, example: &str) -> Result<Value> {
    let missing = || block.origin.error(format!("has no {key}. Add one, like `{key}: {example}`."));
    block.value(key)?.ok_or_else(missing)
}

/// A list that may be left out. An empty one is an error, since it must not pass for "any".
fn listed(block: &Section, key: &str) -> Result<Vec<Value>> {
    let values = block.list(key)?;
    match block.field(key) {
        Some(field) if values.is_empty() || values.iter().any(|value| value.text.is_empty()) => {
            Err(field.origin.error("is empty, or has an empty entry. Fill it in, or leave it out."))
        }
        _ => Ok(values),
    }
}

/// A secret that callers send in a header.
fn secret(value: &Value, warnings: &mut Vec<String>) -> Result<SecretString> {
    const FIX: &str = "Make one with `openssl rand -hex 32`.";
    if value.text.contains("${") {
        return Err(value.error(format!("holds a ${{…}} that was never filled in. {FIX}")));
    }
    if !value.text.chars().all(|c| c.is_ascii_graphic()) {
        return Err(value.error(format!("holds a space or a character that is not ASCII. {FIX}")));
    }
    if value.text.len() < SHORTEST_SECRET {
        warnings.push(value.origin.warning(format!("is short enough to guess. {FIX}")));
    }
    Ok(value.text.as_str().into())
}
