//! Checks arguments against a tool's schema, and forgives what clients are known to do to them:
//! numbers and booleans in quotes, JSON inside strings, `null` for "not given".

use serde_json::{Map, Value};

use crate::error::{Code, Result, ToolError};
use crate::tools::kit::schema::Schema;
use crate::{suggest, text};

/// What n8n adds to a call from the item that entered its agent.
const CLIENT_EXTRAS: [&str; 4] = ["toolCallId", "sessionId", "chatInput", "action"];

const LONGEST_TEXT: u64 = 1000;
const LONGEST_LIST: usize = 1000;
/// The services' ids and counts have 32 bits.
const LARGEST_INTEGER: i64 = i32::MAX as i64;

type Arguments = Map<String, Value>;

pub fn check(schema: &Schema, given: Arguments) -> Result<Arguments> {
    let none = Schema::new();
    let properties = schema.get("properties").and_then(Value::as_object).unwrap_or(&none);
    let required = || schema.get("required").and_then(Value::as_array).into_iter().flatten();

    let mut checked = Arguments::new();
    for (name, value) in unwrapped(given) {
        let property = properties.get(&name).ok_or_else(|| unknown(&name, properties))?;
        if !means_absent(&value, required().any(|required| *required == name)) {
            let value =
                coerce(property, value).map_err(|problem| invalid(&name, &problem, property))?;
            checked.insert(name, value);
        }
    }
    match required().filter_map(Value::as_str).find(|name| !checked.contains_key(*name)) {
        Some(name) => {
            Err(invalid(name, "is required.", properties.get(name).unwrap_or(&Value::Null)))
        }
        None => Ok(checked),
    }
}

/// Without a client's extras, and out of a lone `{"args": …}`.
fn unwrapped(mut given: Arguments) -> Arguments {
    given.retain(|name, _| !CLIENT_EXTRAS.contains(&name.as_str()));
    let inner = match given.get("args").filter(|_| given.len() == 1) {
        Some(Value::Object(inner)) => Some(inner.clone()),
        Some(Value::String(json)) => serde_json::from_str(json).ok(),
        _ => None,
    };
    inner.unwrap_or(given)
}

/// A required `query` may really be the word "null".
fn means_absent(value: &Value, is_required: bool) -> bool {
    match value {
        Value::String(text) => text.trim().is_empty() || (text.trim() == "null" && !is_required),
        other => other.is_null(),
    }
}

/// The error finishes a sentence that starts with the argument's name.
fn coerce(schema: &Value, value: Value) -> Result<Value, String> {
    match schema.get("type").and_then(Value::as_str) {
        Some("integer") => integer(schema, &value),
        Some("number") => number(schema, &value),
        Some("boolean") => boolean(&value),
        Some("string") => string(schema, value),
        Some("array") => list(schema, value),
        _ => Ok(value),
    }
}

fn integer(schema: &Value, value: &Value) -> Result<Value, String> {
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
    let number =
        number.filter(|number| number.fract() == 0.0).ok_or("must be a whole number.")? as i64;
    let bound = |key| schema.get(key).and_then(Value::as_i64);
    let (least, most) =
        (bound("minimum").unwrap_or(-LARGEST_INTEGER), bound("maximum").unwrap_or(LARGEST_INTEGER));
    match number {
        _ if number < least => Err(format!("must be {least} or more.")),
        _ if number > most => Err(format!("must be {most} or less.")),
        _ => Ok(number.into()),
    }
}

fn number(schema: &Value, value: &Value) -> Result<Value, String> {
    let number = value.as_f64().or_else(|| value.as_str()?.trim().parse().ok());
    let number = number.filter(|number| number.is_finite()).ok_or("must be a number.")?;
    let bound = |key| schema.get(key).and_then(Value::as_f64);
    match (bound("minimum"), bound("maximum")) {
        (Some(least), _) if number < least => Err(format!("must be {least} or more.")),
        (_, Some(most)) if number > most => Err(format!("must be {most} or less.")),
        _ => Ok(number.into()),
    }
}

fn boolean(value: &Value) -> Result<Value, String> {
    let boolean =
        value.as_bool().or_else(|| value.as_str()?.trim().to_ascii_lowercase().parse().ok());
    boolean.map(Value::from).ok_or_else(|| "must be true or false.".into())
}

fn string(schema: &Value, value: Value) -> Result<Value, String> {
    let text = match value {
        Value::String(text) => text,
        Value::Number(number) => number.to_string(),
        // A free-form value is declared as JSON in a string, and often sent as the object itself.
        _ if schema
            .get("description")
            .and_then(Value::as_str)
            .is_some_and(|it| it.starts_with("JSON ")) =>
        {
            value.to_string()
        }
        _ => return Err("must be text.".into()),
    };
    let longest = schema.get("maxLength").and_then(Value::as_u64).unwrap_or(LONGEST_TEXT);
    if text.chars().count() as u64 > longest {
        return Err(format!("must be {longest} characters or fewer."));
    }

    // A script must keep its line numbers.
    let text = if longest > LONGEST_TEXT { text.trim_end() } else { text.trim() };
    let choices = choices(schema);
    if choices.is_empty() || choices.contains(&text) {
        return Ok(text.into());
    }
    let loosely = |text: &str| text.replace(['_', '-', ' '], "").to_lowercase();
    match choices
        .into_iter()
        .filter(|choice| loosely(choice) == loosely(text))
        .collect::<Vec<_>>()
        .as_slice()
    {
        [only] => Ok((*only).into()),
        _ => Err(format!("cannot be {}.", text::quoted(text))),
    }
}

fn list(schema: &Value, value: Value) -> Result<Value, String> {
    let entries = match value {
        Value::Array(entries) => entries,
        Value::String(text) => serde_json::from_str(&text)
            .unwrap_or_else(|_| text.split(',').take(LONGEST_LIST + 1).map(Value::from).collect()),
        single => vec![single],
    };
    let fewest = schema.get("minItems").and_then(Value::as_u64).unwrap_or_default() as usize;
    if !(fewest..=LONGEST_LIST).contains(&entries.len()) {
        return Err(format!("must have from {fewest} to {LONGEST_LIST} entries."));
    }
    let each = schema.get("items").unwrap_or(&Value::Null);
    let entries = entries.into_iter().map(|entry| coerce(each, entry));
    entries
        .collect::<Result<_, _>>()
        .map_err(|problem| format!("is a list, and each entry {problem}"))
}

fn choices(schema: &Value) -> Vec<&str> {
    let choices = schema.get("items").unwrap_or(schema).get("enum").and_then(Value::as_array);
    choices.into_iter().flatten().filter_map(Value::as_str).collect()
}

fn invalid(name: &str, problem: &str, schema: &Value) -> ToolError {
    let choices = choices(schema);
    let hint = match choices.as_slice() {
        [] => format!("Call again with `{name}` as the input schema describes it."),
        choices => format!("Call again with `{name}` from: {}.", choices.join(", ")),
    };
    ToolError::invalid(name, problem, hint).choose_from(choices)
}

fn unknown(name: &str, properties: &Schema) -> ToolError {
    let known = || properties.keys().map(String::as_str);
    let guess =
        suggest::nearest(name, known()).map(|nearest| format!("Did you mean `{nearest}`? "));
    let hint = match known().collect::<Vec<_>>().as_slice() {
        [] => "This tool takes no arguments.".to_owned(),
        known => format!("{}This tool takes: {}.", guess.unwrap_or_default(), known.join(", ")),
    };
    let message = format!("There is no argument {}.", text::quoted(name));
    ToolError::new(Code::InvalidArguments, message, hint).about(name).choose_from(known())
}
