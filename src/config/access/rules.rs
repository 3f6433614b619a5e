//! What a caller is given, and the rules that give it to those whom a provider or gateway names.

use std::sync::Arc;

use super::listed;
use crate::caller::Scope;
use crate::config::error::Result;
use crate::config::section::{Field, Section};
use crate::config::services;
use crate::config::value::{Optional, Value};
use crate::service::Service;

#[derive(Clone, Debug)]
pub struct Rights {
    pub scope: Option<Scope>,
    /// `None` is all of them.
    pub services: Option<Arc<[Service]>>,
    pub may_approve: bool,
}

/// It holds for someone who matches an entry of every list that has any. At least one has.
#[derive(Clone, Debug)]
pub struct Rule {
    pub users: Vec<String>,
    pub groups: Vec<String>,
    /// In lower case.
    pub addresses: Vec<String>,
    pub token_scopes: Vec<String>,
    pub rights: Rights,
}

impl Rights {
    pub(super) fn read(entry: &Section) -> Result<Self> {
        let scope = entry.value("scope")?.read(|scope| scope.choice(&Scope::NAMED))?;
        let may_approve = entry.switch("approve")?.unwrap_or(false);
        let services = listed(entry, "services")?;
        let services = services.iter().map(|name| services::known(&name.text, &name.origin));
        let services = Some(services.collect::<Result<Arc<[_]>>>()?).filter(|it| !it.is_empty());
        if scope.is_none() && !may_approve {
            let fix = "Add a scope (read, propose, write or admin), or `approve: true`.";
            return Err(entry.origin.error(format!("has no rights. {fix}")));
        }
        if may_approve && services.is_some() {
            let problem = "has both approve and services, but approving covers every service.";
            return Err(entry.origin.error(format!("{problem} Make them two entries.")));
        }
        Ok(Self { scope, services, may_approve })
    }
}

/// The `rules` of `block`, which may match on `conditions` alone.
pub(super) fn read(block: &Section, conditions: &[&str]) -> Result<Vec<Rule>> {
    let entries = block.field("rules").into_iter().flat_map(Field::items);
    let rules: Vec<_> = entries.map(|entry| rule(entry, conditions)).collect::<Result<_>>()?;
    if rules.is_empty() {
        let fix = "Add one, like `rules: [{addresses: [you@example.com], scope: read}]`.";
        return Err(block.origin.error(format!("has no rules, so nobody could call. {fix}")));
    }
    Ok(rules)
}

fn rule(entry: Field, conditions: &[&str]) -> Result<Rule> {
    let keys = [conditions, &["scope", "services", "approve"]].concat();
    let entry = entry.section()?.allowing(&keys)?;
    if conditions.iter().all(|key| entry.field(key).is_none()) {
        let keys = conditions.join(", ");
        return Err(entry
            .origin
            .error(format!("does not say whom it is for. Add one of: {keys}.")));
    }
    let texts = |key, read: fn(&Value) -> Result<String>| -> Result<Vec<String>> {
        listed(&entry, key)?.iter().map(read).collect()
    };
    Ok(Rule {
        users: texts("users", |user| Ok(user.text.clone()))?,
        groups: texts("groups", |group| Ok(group.text.clone()))?,
        addresses: texts("addresses", address)?,
        token_scopes: texts("token_scopes", token_scope)?,
        rights: Rights::read(&entry)?,
    })
}

fn address(value: &Value) -> Result<String> {
    match value.text.split_once('@') {
        Some((name, _)) if !matches!(name, "" | "*") => Ok(value.text.to_ascii_lowercase()),
        _ => Err(value.error("must be a whole email address, such as you@example.com.")),
    }
}

/// It is quoted in challenges.
pub(super) fn token_scope(value: &Value) -> Result<String> {
    if value.text.chars().all(|c| c.is_ascii_graphic() && !matches!(c, '"' | '\\')) {
        return Ok(value.text.clone());
    }
    Err(value.error("must be one OAuth scope, with no space or quote. Write several as [a, b]."))
}
