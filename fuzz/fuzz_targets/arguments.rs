//! Input: a tool's number, and on the next line its arguments, where the key `"2"` stands for its third.

#![no_main]

use std::sync::LazyLock;

use arrstack_fuzz::arguments::check;
use arrstack_fuzz::error::Code;
use arrstack_fuzz::text::is_hidden;
use serde_json::{Map, Value};

static SCHEMAS: LazyLock<Vec<Value>> = LazyLock::new(|| {
    let lines = include_str!("../../generated/schemas.tsv").lines();
    lines.map(|line| serde_json::from_str(line.split('\t').nth(1).unwrap()).unwrap()).collect()
});

libfuzzer_sys::fuzz_target!(|input: &str| {
    let Some((tool, json)) = input.split_once('\n') else { return };
    let (Ok(tool), Ok(given)) = (tool.parse::<usize>(), serde_json::from_str::<Map<_, _>>(json))
    else {
        return;
    };
    let schema = &SCHEMAS[tool % SCHEMAS.len()];
    let named = |key: String| {
        let nth = key.parse().ok().and_then(|n| schema["properties"].as_object()?.keys().nth(n));
        nth.cloned().unwrap_or(key)
    };
    let given = given.into_iter().map(|(key, value)| (named(key), value)).collect();

    match check(schema.as_object().unwrap(), given) {
        Ok(checked) => {
            assert_conforms(&checked.clone().into(), schema);
            // A proposal stores checked arguments, and they are checked again when it is approved.
            assert_eq!(check(schema.as_object().unwrap(), checked.clone()).unwrap(), checked);
        }
        Err(error) => {
            assert_eq!(error.code, Code::InvalidArguments);
            assert!(error.argument.is_some());
            assert!(!error.message.contains(is_hidden) && error.message.chars().count() < 500);
            assert!(error.hint.is_ascii(), "a hint holds only our own words: {}", error.hint);
        }
    }
});

fn assert_conforms(value: &Value, schema: &Value) {
    let within = |size: f64, least: &str, most: &str, usual_most: f64| {
        let range = schema[least].as_f64().unwrap_or(f64::MIN)
            ..=schema[most].as_f64().unwrap_or(usual_most);
        assert!(range.contains(&size), "{value} is outside {schema}");
    };
    assert!(schema["enum"].as_array().is_none_or(|choices| choices.contains(value)));
    match (schema["type"].as_str().unwrap(), value) {
        ("boolean", Value::Bool(_)) => {}
        ("integer", Value::Number(it)) => {
            within(it.as_i64().unwrap() as f64, "minimum", "maximum", i32::MAX.into())
        }
        ("number", Value::Number(it)) => {
            within(it.as_f64().unwrap(), "minimum", "maximum", f64::MAX)
        }
        ("string", Value::String(text)) => {
            within(text.chars().count() as f64, "minLength", "maxLength", 1000.0)
        }
        ("array", Value::Array(entries)) => {
            within(entries.len() as f64, "minItems", "maxItems", 1000.0);
            entries.iter().for_each(|entry| assert_conforms(entry, &schema["items"]));
        }
        ("object", Value::Object(fields)) => {
            let mut required = schema["required"].as_array().into_iter().flatten();
            assert!(required.all(|name| fields.contains_key(name.as_str().unwrap())));
            fields.iter().for_each(|(name, it)| assert_conforms(it, &schema["properties"][name]));
        }
        _ => panic!("{value} is not of the type in {schema}"),
    }
}
