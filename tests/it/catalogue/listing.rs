//! What clients are shown: schemas, descriptions and their size.

use std::collections::BTreeSet;

use super::*;

#[test]
fn every_schema_is_portable() {
    fn assert_portable(schema: &Value, place: &str) {
        const PLAIN: [&str; 11] = [
            "type",
            "description",
            "enum",
            "properties",
            "required",
            "additionalProperties",
            "items",
            "minimum",
            "maximum",
            "minItems",
            "maxLength",
        ];
        let keywords = schema.as_object().unwrap_or_else(|| panic!("{place} is {schema}"));
        assert_eq!(
            keywords.keys().find(|keyword| !PLAIN.contains(&keyword.as_str())),
            None,
            "{place}"
        );
        match text(&schema["type"]) {
            "object" => schema["properties"]
                .as_object()
                .unwrap()
                .iter()
                .for_each(|(key, field)| assert_portable(field, &format!("{place}.{key}"))),
            "array" => assert_portable(&schema["items"], place),
            scalar => {
                assert!(["string", "integer", "number", "boolean"].contains(&scalar), "{place}")
            }
        }
    }
    for tool in catalogue() {
        let input = &tool["inputSchema"];
        assert_portable(input, name(tool));
        assert_portable(&tool["outputSchema"], name(tool));
        assert_has(input, json!({ "type": "object", "additionalProperties": false }));
        for (argument, schema) in input["properties"].as_object().unwrap() {
            let leaks_in_from_n8n = [
                "tool",
                "action",
                "sessionId",
                "chatInput",
                "toolCallId",
                "id",
                "name",
                "title",
                "args",
            ];
            assert!(!leaks_in_from_n8n.contains(&argument.as_str()), "{}: {argument}", name(tool));
            assert_ne!(
                schema.get("items").unwrap_or(schema)["type"],
                "object",
                "arguments are flat"
            );
        }
    }
}

#[test]
fn every_description_names_a_sibling_and_only_real_tools() {
    for tool in catalogue() {
        let description = text(&tool["description"]);
        let names_another =
            catalogue().iter().any(|other| other != tool && description.contains(name(other)));
        assert!(names_another && description.len() < 2000, "{}: {description}", name(tool));
        assert!(name(tool).len() <= 40 && tool["title"].is_string());
        assert_eq!(
            tool["annotations"]["destructiveHint"],
            tool["inputSchema"]["properties"]["confirm_token"].is_object()
        );
        assert_names_real_tools(&tool.to_string());
    }
    assert_eq!(catalogue().iter().map(name).collect::<BTreeSet<_>>().len(), catalogue().len());
}

#[test]
fn the_default_list_stays_within_its_budget() {
    assert_within_budget(&World::new().stdio(&[]).tools);
}

pub fn assert_within_budget(listed: &[Value]) {
    let bytes = |tool: &Value| {
        name(tool).len() + text(&tool["description"]).len() + tool["inputSchema"].to_string().len()
    };

    let main_five: Vec<_> =
        listed.iter().filter(|tool| !SERVICES[5..].contains(&service(tool))).collect();
    let total: usize = main_five.iter().map(|tool| bytes(tool)).sum();
    assert!(
        main_five.len() <= 60 && total <= 30_000 && listed.len() <= 80,
        "{} tools, {total} bytes",
        main_five.len()
    );
}
