//! An entry of the `callers` list: a named bearer token.

use secrecy::{ExposeSecret, SecretString};

use super::rules::Rights;
use super::{required, secret};
use crate::caller::Caller;
use crate::config::error::Result;
use crate::config::section::Field;
use crate::config::value::Value;

const RESERVED: [&str; 3] = [Caller::LOCAL, Caller::BEARER, Caller::ANONYMOUS];
const LONGEST_NAME: usize = 64;

#[derive(Debug)]
pub struct NamedCaller {
    pub name: String,
    pub token: SecretString,
    pub rights: Rights,
}

pub(super) fn read(
    entry: Field,
    earlier: &[NamedCaller],
    bearer_token: Option<&SecretString>,
    warnings: &mut Vec<String>,
) -> Result<NamedCaller> {
    let entry = entry.section()?.allowing(&["name", "token", "scope", "services", "approve"])?;
    let name = name(&required(&entry, "name", "family")?, earlier)?;
    let token = required(&entry, "token", "${FAMILY_TOKEN}")?;
    let mut taken = earlier.iter().map(|caller| &caller.token).chain(bearer_token);
    if taken.any(|other| other.expose_secret() == token.text) {
        return Err(token.error("is also another caller's token. Give each its own."));
    }
    let rights = Rights::read(&entry)?;
    if rights.may_approve && rights.scope.is_some() {
        warnings.push(entry.origin.warning(
            "has both a scope and approve, so an agent that holds its token could sign in and \
             approve. Give approve to a caller of its own.",
        ));
    }
    Ok(NamedCaller { name, token: secret(&token, warnings)?, rights })
}

fn name(name: &Value, earlier: &[NamedCaller]) -> Result<String> {
    // No colon, which the names of OAuth and gateway callers have.
    let is_plain = |c: char| c.is_ascii_alphanumeric() || matches!(c, '-' | '_' | '.');
    let is_same = |other: &str| other.eq_ignore_ascii_case(&name.text);
    if name.text.len() > LONGEST_NAME || !name.text.chars().all(is_plain) {
        Err(name.error(format!("must be up to {LONGEST_NAME} letters, digits, - _ and dots.")))
    } else if RESERVED.into_iter().any(is_same) {
        Err(name.error(format!("is reserved ({}). Choose another.", RESERVED.join(", "))))
    } else if earlier.iter().any(|caller| is_same(&caller.name)) {
        Err(name.error("is also another caller's name. Give each its own."))
    } else {
        Ok(name.text.clone())
    }
}
