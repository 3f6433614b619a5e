//! Rules about the source: what each layer must not know, and what its prose may name.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::assert_names_real_tools;

fn files(folder: &Path) -> Vec<(PathBuf, String)> {
    let entries = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    entries
        .flat_map(|path| {
            if path.is_dir() {
                files(&path)
            } else if path.extension().is_some_and(|it| it == "png") {
                Vec::new()
            } else {
                vec![(path.clone(), fs::read_to_string(path).unwrap())]
            }
        })
        .collect()
}

#[test]
fn only_these_layers_may_name_these_things() {
    let rules: [(&str, &[&str]); 9] = [
        ("rquickjs::", &["src/sandbox"]),
        ("rmcp::", &["src/mcp"]),
        ("reqwest::", &["src/transport"]),
        ("rusqlite::", &["src/state"]),
        ("Connection::new", &["src/pipeline/seat.rs"]),
        (".writer(", &["src/pipeline/write.rs"]),
        ("crate::pipeline", &["src/mcp", "src/cli", "src/web", "src/pipeline"]),
        ("crate::tools::", &["src/mcp", "src/tools", "src/pipeline", "src/cli"]),
        (
            "arrstack::",
            &["src/tools", "src/pipeline", "src/transport", "src/mcp", "src/cli", "src/caller.rs"],
        ),
    ];
    let sources = files(Path::new("src"));
    for (name, allowed) in rules {
        let users: Vec<_> =
            sources.iter().filter(|(_, code)| code.contains(name)).map(|(path, _)| path).collect();
        assert!(!users.is_empty(), "nothing names {name}, so this rule is out of date");
        assert_eq!(
            users.iter().find(|path| !allowed.iter().any(|layer| path.starts_with(layer))),
            None,
            "{name}"
        );
    }
}

/// Covers the hints that no test provokes.
#[test]
fn every_tool_that_a_message_or_the_manual_names_exists() {
    let literal = regex_lite::Regex::new(r#"(?s)"(?:[^"\\]|\\.)*""#).unwrap();
    for (_, code) in ["src/tools", "src/pipeline", "src/transport"]
        .iter()
        .flat_map(|layer| files(Path::new(layer)))
    {
        literal
            .find_iter(&code.replace("'\"'", ""))
            .for_each(|found| assert_names_real_tools(found.as_str()));
    }
    files(Path::new("docs")).iter().for_each(|(_, page)| assert_names_real_tools(page));
    assert_names_real_tools(include_str!("../../README.md"));
}
