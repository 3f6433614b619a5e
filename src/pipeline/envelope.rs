//! The last pass over every answer: no nulls, no secrets, no hidden characters, and not too long.

use std::borrow::Cow;

use serde_json::{Map, Value, json};

use super::confirm::PROMPT_TOKEN;
use crate::error::Result;
use crate::redact::Redactor;
use crate::spelling::Spelling;
use crate::text;

const LONGEST_RESULT: usize = 25_000;
const LONGEST_TEXT: usize = 1500;

/// Top-level fields that we compose, which may be long and have several lines.
const DOCUMENTS: [&str; 2] = ["summary", "report"];
pub const LONGEST_DOCUMENT: usize = 12_000;
/// The report's link. Its text was scrubbed before it was percent-encoded, and would be mangled now.
const REPORT_LINK: &str = "issue_url";
const MOST_CANDIDATES: usize = 50;

pub struct Envelope {
    pub ok: bool,
    /// An object that starts with `ok`.
    pub json: Value,
    /// If set, this is a plan to ask a person about, not an answer. It goes back with their reply.
    pub prompt: Option<String>,
}

impl Envelope {
    /// The `verbatim` fields are scrubbed, and otherwise left as they are.
    pub fn new(
        outcome: Result<Value>,
        verbatim: &[&str],
        redactor: &Redactor,
        spelling: Spelling,
    ) -> Self {
        let ok = outcome.is_ok();
        let mut fields = Map::from_iter([("ok".to_owned(), ok.into())]);
        match outcome {
            Ok(Value::Object(result)) => fields.extend(result),
            Ok(other) => drop(fields.insert("result".into(), other)),
            Err(mut error) => {
                error.candidates.truncate(MOST_CANDIDATES);
                fields.insert("error".into(), json!(error));
                if let Some(Value::Object(beside)) = error.beside.map(|it| *it) {
                    fields.extend(beside);
                }
            }
        }

        let prompt =
            fields.shift_remove(PROMPT_TOKEN).and_then(|token| Some(token.as_str()?.to_owned()));
        let verbatim: Vec<_> =
            verbatim.iter().filter_map(|name| fields.shift_remove_entry(*name)).collect();
        fields.retain(|_, value| !value.is_null());
        for (name, value) in &mut fields {
            match value {
                Value::String(document) if DOCUMENTS.contains(&name.as_str()) => {
                    let lines: Vec<_> = document.lines().map(text::plain).collect();
                    *document = text::shorten(&redactor.scrub(&lines.join("\n")), LONGEST_DOCUMENT)
                        .into_owned();
                }
                _ if name == REPORT_LINK => {}
                _ => clean(value, redactor),
            }
        }
        respell(&mut fields, spelling);
        fit(&mut fields);
        fields.extend(verbatim.into_iter().map(|(name, it)| (name, redactor.scrub_json(it))));
        Self { ok, json: fields.into(), prompt }
    }
}

pub fn clean(value: &mut Value, redactor: &Redactor) {
    match value {
        Value::String(text) => {
            // In this order: a hidden character or a cut must not break a secret up.
            if let Cow::Owned(plain) = text::plain(text) {
                *text = plain;
            }
            if let Cow::Owned(scrubbed) = redactor.scrub(text) {
                *text = scrubbed;
            }
            if let Cow::Owned(short) = text::shorten(text, LONGEST_TEXT) {
                *text = short;
            }
        }
        Value::Array(values) => values.iter_mut().for_each(|value| clean(value, redactor)),
        Value::Object(fields) => {
            fields.retain(|_, value| !value.is_null());
            fields.values_mut().for_each(|value| clean(value, redactor));
        }
        _ => {}
    }
}

/// Hints and references are our own words, so a dotted name in one is a tool's.
fn respell(fields: &mut Map<String, Value>, spelling: Spelling) {
    // A row that describes a tool is ours throughout.
    let is_tool = fields.contains_key("input_schema");
    for (name, value) in fields {
        match value {
            Value::String(text) if is_tool || name == "hint" || name == "tool" => {
                *text = spelling.apply(text).into_owned()
            }
            Value::Object(inner) => respell(inner, spelling),
            Value::Array(rows) => rows
                .iter_mut()
                .filter_map(Value::as_object_mut)
                .for_each(|row| respell(row, spelling)),
            _ => {}
        }
    }
}

/// Drops rows from the end of the longest list until the whole fits.
fn fit(fields: &mut Map<String, Value>) {
    /// For `next_offset` or `truncated`.
    const RESERVE: usize = 40;
    let length = |value: &Value| value.to_string().chars().count();

    let whole: usize = fields.iter().map(|(name, value)| name.len() + length(value) + 4).sum();
    if whole < LONGEST_RESULT {
        return;
    }
    let lists = fields.iter_mut().filter(|(_, value)| value.is_array());
    let Some((_, Value::Array(rows))) = lists.max_by_key(|(_, rows)| length(rows)) else { return };
    let (mut excess, before) = (whole + RESERVE - LONGEST_RESULT, rows.len());
    while excess > 0 && rows.len() > 1 {
        excess = excess.saturating_sub(rows.pop().map_or(0, |row| length(&row) + 1));
    }

    let (kept, dropped) = (rows.len() as u64, (before - rows.len()) as u64);
    let number = |name: &str| fields.get(name).and_then(Value::as_u64);
    // The page ended at `next_offset`, or else at the end of the list.
    match number("next_offset").or(number("total")) {
        Some(end) => fields.extend([
            ("count".into(), kept.into()),
            ("next_offset".into(), end.saturating_sub(dropped).into()),
        ]),
        None => drop(fields.insert("truncated".into(), true.into())),
    }
}
