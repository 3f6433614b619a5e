//! What the tests share. Using it also checks the rules that hold for every call: `client` holds
//! each answer to its envelope and schema, and `demo` each exchange to the API documents.

mod browser;
mod client;
pub mod contract;
mod demo;
pub mod examples;
pub mod queues;
mod scripted;
mod world;

pub use browser::Browser;
pub use client::{Client, MODERN, Process, assert_names_real_tools};
pub use demo::{Demo, SERVICES};
pub use scripted::Scripted;
pub use serde_json::{Value, json};
pub use world::{Run, World};

/// Asserts that every field of `expected` is in `actual`, at any depth. `null` means "absent".
#[track_caller]
pub fn assert_has(actual: &Value, expected: Value) {
    fn has(actual: &Value, expected: &Value) -> bool {
        match (actual, expected) {
            (Value::Object(_), Value::Object(fields)) => {
                fields.iter().all(|(key, value)| has(&actual[key], value))
            }
            (Value::Array(all), Value::Array(each)) => {
                all.len() == each.len() && all.iter().zip(each).all(|(a, e)| has(a, e))
            }
            _ => actual == expected,
        }
    }
    assert!(has(actual, &expected), "\nexpected: {expected}\n  actual: {actual}");
}

/// Asserts an error's code, and that its message or hint has each of `words`.
#[track_caller]
pub fn assert_error(envelope: &Value, code: &str, words: &[&str]) {
    assert_has(envelope, json!({ "ok": false, "error": { "code": code } }));
    assert_says(
        &format!("{} {}", text(&envelope["error"]["message"]), text(&envelope["error"]["hint"])),
        words,
    );
}

#[track_caller]
pub fn assert_says(text: &str, words: &[&str]) {
    for word in words {
        assert!(text.contains(word), "no {word:?} in: {text}");
    }
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("not text: {value}"))
}

#[track_caller]
pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("not a list: {value}"))
}

/// One field of each row of a list result.
#[track_caller]
pub fn column(envelope: &Value, field: &str) -> Value {
    assert_eq!(envelope["ok"], true, "{envelope}");
    list(&envelope["items"]).iter().map(|row| row[field].clone()).collect()
}

/// `arguments` with the token from `plan`.
#[track_caller]
pub fn confirmed(arguments: &Value, plan: &Value) -> Value {
    assert_eq!(plan["needs_confirm"], true, "{plan}");
    with(arguments, "confirm_token", plan["confirm_token"].clone())
}

pub fn with(arguments: &Value, name: &str, value: impl Into<Value>) -> Value {
    let mut arguments = arguments.clone();
    arguments[name] = value.into();
    arguments
}

/// Plain HTTP that takes any status for an answer, and no proxy from the environment.
pub fn agent() -> ureq::Agent {
    ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build().into()
}

/// Polls, for what happens in another process. The deadline only keeps a failure from hanging.
#[track_caller]
pub fn eventually<T>(mut ready: impl FnMut() -> Option<T>) -> T {
    for _ in 0..3000 {
        match ready() {
            Some(value) => return value,
            None => std::thread::sleep(std::time::Duration::from_millis(10)),
        }
    }
    panic!("it never happened");
}

/// The values of one of a logged request's query parameters.
pub fn sent(request: &Value, parameter: &str) -> Vec<String> {
    let pairs = list(&request["query"]).iter().filter(|pair| pair[0] == parameter);
    pairs.map(|pair| text(&pair[1]).to_owned()).collect()
}
