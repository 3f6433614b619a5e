//! A tool's schemas: its own, with what the pipeline adds.

use std::borrow::Cow;
use std::collections::HashMap;
use std::sync::LazyLock;

use arrstack::Tier;
use serde_json::{Value, json};

use super::confirm::{CONFIRM_TOKEN, NOT_ATTEMPTED};
use super::policy::{self, Gate};
use super::seat::{INSTANCE, Seat};
use crate::tools::kit::schema::{Schema, properties};
use crate::tools::kit::{Body, Tool};

/// Deriving every schema takes longer than all the rest of start-up, so the tool list takes them
/// from this file. A test keeps it current.
static PREPARED: LazyLock<HashMap<&str, (&str, &str)>> = LazyLock::new(|| {
    // Half a megabyte, in which `str::lines` would spend a tenth of start-up.
    let (table, mut start) = (include_str!("../../generated/schemas.tsv"), 0);
    let ends = memchr::memchr_iter(b'\n', table.as_bytes());
    let lines = ends.filter_map(|end| table.get(std::mem::replace(&mut start, end + 1)..end));
    let fields = lines.filter_map(|line| line.split_once('\t'));
    fields.filter_map(|(name, both)| Some((name, both.split_once('\t')?))).collect()
});

/// The fields that the pipeline can add to a result, or answer with in its place.
const CONFIRMED: [(&str, &str); 4] = [
    ("needs_confirm", "boolean"),
    (CONFIRM_TOKEN, "string"),
    ("dry_run", "boolean"),
    ("change_id", "string"),
];
const PARKED: [(&str, &str); 6] = [
    ("needs_approval", "boolean"),
    ("proposal_id", "string"),
    ("owner_notified", "boolean"),
    ("expires_in_seconds", "integer"),
    ("summary", "string"),
    ("hint", "string"),
];

/// As JSON text.
pub struct Schemas {
    pub input: Cow<'static, str>,
    pub output: Cow<'static, str>,
}

impl Schemas {
    pub(super) fn listed(tool: &Tool, seats: &[&Seat]) -> Self {
        let prepared = PREPARED.get(tool.name.as_str()).filter(|_| !tool.handling.is_demoted);
        let Some(&(usual, output)) = prepared else { return Self::derived(tool, seats) };
        let is_usual =
            !names_instance(tool, seats) && takes_token(tool, seats) == takes_token(tool, &[]);
        Self {
            input: if is_usual { usual.into() } else { text(input(tool, seats)) },
            output: output.into(),
        }
    }

    fn derived(tool: &Tool, seats: &[&Seat]) -> Self {
        Self { input: text(input(tool, seats)), output: text(output(tool)) }
    }
}

fn text(schema: Schema) -> Cow<'static, str> {
    Value::Object(schema).to_string().into()
}

/// The input and output schemas for one instance with the default permissions.
pub fn unconfigured_schemas(tool: &Tool) -> (Schema, Schema) {
    (input(tool, &[]), output(tool))
}

fn names_instance(tool: &Tool, seats: &[&Seat]) -> bool {
    tool.body.service().is_some() && seats.len() > 1
}

fn takes_token(tool: &Tool, seats: &[&Seat]) -> bool {
    let needs_token = |seat: &&Seat| policy::gate(seat.permissions, tool.tier) == Gate::Token;
    !tool.body.is_never_confirmed()
        && (tool.highest_tier == Tier::Destructive || seats.iter().any(needs_token))
}

/// The tool's own arguments, and those that the pipeline takes out again.
pub fn input(tool: &Tool, seats: &[&Seat]) -> Schema {
    let mut schema = (tool.arguments)();
    if names_instance(tool, seats) {
        add_instance(&mut schema, seats);
    }
    if takes_token(tool, seats) {
        let token =
            json!({ "type": "string", "description": "From the first call; never invent it" });
        add(&mut schema, CONFIRM_TOKEN, token);
    }
    schema.insert("additionalProperties".into(), false.into());
    schema
}

/// One object that covers the tool's result and, for a write, its plan.
fn output(tool: &Tool) -> Schema {
    let mut schema = (tool.result)();
    let is_confirmed = super::writes(tool) && !tool.body.is_never_confirmed();
    if is_confirmed {
        schema.shift_remove("required");
        add_plain(&mut schema, &CONFIRMED);
    }
    if is_confirmed || tool.handling.previews.is_some() {
        add_plain(&mut schema, &PARKED);
    }
    if matches!(tool.body, Body::WriteAcross(_)) {
        add(&mut schema, NOT_ATTEMPTED, json!({ "type": "array", "items": { "type": "string" } }));
    }
    add(&mut schema, "ok", json!({ "type": "boolean" }));
    require(&mut schema, "ok");
    schema
}

fn add_instance(schema: &mut Schema, seats: &[&Seat]) {
    let names: Vec<_> = seats.iter().map(|seat| &seat.instance.name).collect();
    let default = seats.iter().find(|seat| seat.is_default);
    let description =
        default.map_or("Which server".into(), |seat| format!("Default {}", seat.instance.name));
    add(schema, INSTANCE, json!({ "type": "string", "enum": names, "description": description }));
    if default.is_none() {
        require(schema, INSTANCE);
    }
}

fn add_plain(schema: &mut Schema, fields: &[(&str, &str)]) {
    fields.iter().for_each(|(name, kind)| add(schema, name, json!({ "type": kind })));
}

fn add(schema: &mut Schema, name: &str, property: Value) {
    if let Some(properties) = properties(schema) {
        properties.insert(name.into(), property);
    }
}

fn require(schema: &mut Schema, name: &str) {
    if let Value::Array(required) = schema.entry("required").or_insert_with(|| json!([])) {
        required.push(name.into());
    }
}
