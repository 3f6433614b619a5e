//! `docs/tools.md` and `generated/schemas.tsv`, made from the tools' declarations. The first is also
//! each tool's reviewed contract.

use std::fmt::Write;

use crate::support::examples::{catalogue, is_destructive, is_read, name};
use crate::support::*;

const PATH: &str = "docs/tools.md";

const INTRODUCTION: &str = "# Tools

<!-- Generated. To update: UPDATE_DOCS=1 cargo test --test it reference -->

Only configured services have tools, and [toolsets](clients.md#toolsets) decide which are listed.
With several instances of a service, its tools also take `instance`.
Lists take `limit` (25 by default) and `offset`. [Results and errors](results.md) has the envelopes, and
[Safety](safety.md) the tiers.
";

/// Fields that the envelope of every list or plan has.
const ENVELOPE: [&str; 13] = [
    "ok",
    "query",
    "count",
    "total",
    "next_offset",
    "skipped",
    "truncated",
    "hint",
    "needs_confirm",
    "confirm_token",
    "expires_in_seconds",
    "dry_run",
    "summary",
];

#[test]
fn the_tool_reference_is_current() {
    let mut page = INTRODUCTION.to_owned();
    for tools in catalogue().chunk_by(|a, b| group(a) == group(b)) {
        write!(page, "\n## {}\n", group(&tools[0])).unwrap();
        page.extend(tools.iter().map(section));
    }
    assert_current(PATH, &page);
}

#[test]
fn the_prepared_schemas_are_current_and_listed_as_they_are() {
    let line =
        |tool| format!("{}\t{}\t{}\n", name(tool), tool["inputSchema"], tool["outputSchema"]);
    assert_current("generated/schemas.tsv", &catalogue().iter().map(line).collect::<String>());
    if !is_updating() {
        let mut world = World::new();
        world.set("ARRSTACK_TOOLSETS", "all");
        assert!(world.stdio(&[]).tools == catalogue() && world.http(MODERN).tools == catalogue());
    }
}

fn is_updating() -> bool {
    std::env::var_os("UPDATE_DOCS").is_some()
}

fn assert_current(path: &str, content: &str) {
    let is_current = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n") == content;
    // Writing an unchanged file would cost a build, since the binary includes the schemas.
    if !is_current {
        assert!(
            is_updating(),
            "{path} is stale: run `UPDATE_DOCS=1 cargo test --test it reference`"
        );
        std::fs::write(path, content).unwrap();
    }
}

fn group(tool: &Value) -> &str {
    text(&tool["title"]).split_once(':').unwrap().0
}

fn section(tool: &Value) -> String {
    let tier = if is_read(tool) {
        "Read"
    } else if is_destructive(tool) {
        "Destructive"
    } else {
        "Write"
    };
    let mut section =
        format!("\n### `{}`\n\n**{tier}.** {}\n", name(tool), text(&tool["description"]));
    let input = &tool["inputSchema"];
    let arguments = input["properties"].as_object().unwrap();
    if !arguments.is_empty() {
        section.push_str("\n| Argument | Type | Notes |\n|---|---|---|\n");
    }
    for (argument, schema) in arguments {
        let is_required = input["required"]
            .as_array()
            .is_some_and(|required| required.contains(&json!(argument)));
        let required = if is_required { ", required" } else { "" };
        writeln!(
            section,
            "| `{argument}` | {}{required} | {} |",
            kind(schema),
            schema["description"].as_str().unwrap_or_default()
        )
        .unwrap();
    }
    section + &format!("\nResult: {}.\n", fields(&tool["outputSchema"], &ENVELOPE))
}

fn kind(schema: &Value) -> String {
    match (schema.get("items"), schema.get("enum")) {
        (Some(items), _) => format!("list of {}", kind(items)),
        (_, Some(choices)) => list(choices)
            .iter()
            .map(|choice| format!("`{}`", text(choice)))
            .collect::<Vec<_>>()
            .join(", "),
        _ => text(&schema["type"]).to_owned(),
    }
}

fn fields(schema: &Value, except: &[&str]) -> String {
    let own = schema["properties"]
        .as_object()
        .unwrap()
        .iter()
        .filter(|(field, _)| !except.contains(&field.as_str()));
    let shown = own.map(|(field, schema)| match schema.get("items").unwrap_or(schema) {
        nested if nested["type"] == "object" => format!("`{field}` ({})", fields(nested, &[])),
        _ => format!("`{field}`"),
    });
    shown.collect::<Vec<_>>().join(", ")
}
