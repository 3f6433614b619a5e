//! Masks what is secret by the field or argument that it belongs to, whatever alias or variable
//! stands for it.

use std::collections::BTreeSet;

use graphql_parser::query::{Definition, OperationDefinition, Selection, Value as Literal};
use serde_json::Value;

use super::judge::Node;
use super::{Judged, Selections, selections};
use crate::redact::{MASK, fold_name};

/// Parts of names, in lower case and without separators.
const SECRET_PARTS: [&str; 13] = [
    "activationcode",
    "authorization",
    "authurl",
    "base64",
    "basicauth",
    "cookie",
    "credential",
    "guid",
    "pass",
    "pwd",
    "secret",
    "token",
    "webhook",
];
/// A licence's key file, rclone's settings, and a container's command line.
const SECRET_NAMES: [&str; 6] =
    ["contents", "parameters", "config", "options", "command", "decryptionkeyfile"];

fn is_secret(name: &str) -> bool {
    let name = fold_name(name);
    // They say who may sign in, which the owner must see.
    let is_about_access = name.ends_with("endpoint") || name.starts_with("authorizationrule");
    let is_listed = SECRET_NAMES.contains(&name.as_str())
        || SECRET_PARTS.iter().any(|part| name.contains(part));
    !is_about_access && (name.ends_with("key") || is_listed)
}

/// In a plan, those of rclone's parameters that say where the data goes stay.
fn is_secret_input(name: &str, within_secret: bool) -> bool {
    (within_secret && !["host", "url", "endpoint", "user", "provider"].contains(&name))
        || is_secret(name)
}

fn is_secret_output(name: &str, within_secret: bool) -> bool {
    within_secret || is_secret(name)
}

/// An operation and its variables, as they may be shown.
pub struct Masked {
    pub text: String,
    pub variables: Value,
    /// What was taken out, which an error may quote.
    secrets: Vec<String>,
}

impl Masked {
    /// A server quotes a value as it is, or as JSON would.
    pub fn scrub(&self, message: &str) -> String {
        let secrets = self.secrets.iter().filter(|secret| !secret.is_empty());
        secrets.fold(message.to_owned(), |message, secret| {
            message.replace(&Value::from(secret.as_str()).to_string(), MASK).replace(secret, MASK)
        })
    }
}

impl Judged {
    pub fn mask_answer(&self, data: &mut Value) {
        mask_fields(data, &Vec::from_iter(&self.fields));
    }

    pub fn masked(&self, variables: &Value) -> Masked {
        let (mut document, mut variables, mut found) =
            (self.document.clone(), variables.clone(), Found::default());
        document.definitions.iter_mut().for_each(|it| found.in_selections(selections(it)));
        let declared = document.definitions.iter_mut().flat_map(|definition| match definition {
            Definition::Operation(OperationDefinition::Query(it)) => {
                it.variable_definitions.as_mut_slice()
            }
            Definition::Operation(OperationDefinition::Mutation(it)) => {
                it.variable_definitions.as_mut_slice()
            }
            _ => &mut [],
        });
        for variable in declared {
            let is_secret = found.variables.contains(&variable.name);
            variable.default_value.iter_mut().for_each(|it| found.in_literal(it, is_secret));
        }
        for (name, value) in variables.as_object_mut().into_iter().flatten() {
            mask_json(value, found.variables.contains(name), is_secret_input, &mut found.secrets);
        }
        Masked { text: document.to_string(), variables, secrets: found.secrets }
    }
}

#[derive(Default)]
struct Found {
    /// Those that are passed where a secret belongs.
    variables: BTreeSet<String>,
    secrets: Vec<String>,
}

impl Found {
    fn in_selections(&mut self, set: &mut Selections) {
        for selection in &mut set.items {
            match selection {
                Selection::Field(field) => {
                    for (name, value) in &mut field.arguments {
                        // `configureUps(config:)` holds settings, which the owner must see.
                        self.in_literal(value, name != "config" && is_secret(name));
                    }
                    self.in_selections(&mut field.selection_set);
                }
                Selection::InlineFragment(inline) => self.in_selections(&mut inline.selection_set),
                Selection::FragmentSpread(_) => {}
            }
        }
    }

    fn in_literal(&mut self, literal: &mut Literal<'static, String>, within_secret: bool) {
        match literal {
            Literal::Variable(name) if within_secret => drop(self.variables.insert(name.clone())),
            Literal::String(text) if within_secret => {
                self.secrets.push(std::mem::replace(text, MASK.into()))
            }
            Literal::Int(_) | Literal::Float(_) if within_secret => {
                *literal = Literal::String(MASK.into())
            }
            Literal::List(items) => {
                items.iter_mut().for_each(|it| self.in_literal(it, within_secret))
            }
            Literal::Object(fields) => {
                fields.iter_mut().for_each(|(name, it)| {
                    self.in_literal(it, is_secret_input(name, within_secret))
                });
            }
            _ => {}
        }
    }
}

fn mask_fields(data: &mut Value, asked: &[&Node]) {
    match data {
        Value::Array(rows) => rows.iter_mut().for_each(|row| mask_fields(row, asked)),
        Value::Object(fields) => {
            for (key, value) in fields {
                let nodes = || asked.iter().filter(|node| node.key == *key);
                if nodes().next().is_none() {
                    mask_json(value, is_secret(key), is_secret_output, &mut Vec::new());
                    continue;
                }
                // The code itself is under `activationCode`, whose other fields are a vendor's branding.
                let is_whole_secret = nodes().any(|node| {
                    node.name == "activationCode"
                        || (node.children.is_empty() && is_secret(&node.name))
                });
                // An alias may name both an object and a leaf. Then each has its say.
                let children = Vec::from_iter(nodes().flat_map(|node| &node.children));
                if !children.is_empty() {
                    mask_fields(value, &children);
                }
                if is_whole_secret || nodes().any(|node| node.children.is_empty()) {
                    mask_json(value, is_whole_secret, is_secret_output, &mut Vec::new());
                }
            }
        }
        _ => {}
    }
}

/// Free-form JSON, whose own names are all there is to go by. A switch hides nothing.
fn mask_json(
    value: &mut Value,
    within_secret: bool,
    rule: fn(&str, bool) -> bool,
    secrets: &mut Vec<String>,
) {
    match value {
        Value::String(text) if within_secret && !text.is_empty() => {
            secrets.push(std::mem::replace(text, MASK.into()))
        }
        Value::Number(_) if within_secret => *value = MASK.into(),
        Value::Array(items) => {
            items.iter_mut().for_each(|it| mask_json(it, within_secret, rule, secrets))
        }
        Value::Object(fields) => {
            fields
                .iter_mut()
                .for_each(|(name, it)| mask_json(it, rule(name, within_secret), rule, secrets));
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use crate::graphql::{Kind, judge};

    #[test]
    fn a_secret_is_masked_when_its_alias_also_names_an_object() {
        for (document, mut answer) in [
            ("{ a: vars { name } a: password }", json!({ "a": "hunter2" })),
            ("{ a: vars { password: name } a: values }", json!({ "a": { "password": "hunter2" } })),
            ("{ a: vars { b: password } a: values }", json!({ "a": { "b": "hunter2" } })),
        ] {
            let masked = answer.to_string().replace("hunter2", "[redacted]");
            judge(document, None, Kind::Query).ok().unwrap().mask_answer(&mut answer);
            assert_eq!(answer.to_string(), masked, "{document}");
        }
    }
}
