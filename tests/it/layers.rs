//! Rules about the source: what each layer must not know, and what its prose may name.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use regex_lite::Regex;

use crate::support::assert_names_real_tools;

/// Words that the layers share. A row of `IMPORTS` that has `basics` may use any of them.
const BASICS: &str = "allocator caller digest error lock service spelling suggest text toolsets";

/// Each module of `src/`, and exactly the others that it names. None names one above it.
const IMPORTS: &[(&str, &str)] = &[
    ("cli", "basics config demo logging mcp pipeline redact state tools transport"),
    ("mcp", "basics auth config pipeline tools web"),
    ("web", "basics auth media pipeline state"),
    ("auth", "basics config transport"),
    ("pipeline", "basics config redact sandbox state tools transport"),
    ("tools", "basics config graphql media redact sandbox state transport"),
    ("media", "text"),
    ("graphql", "redact"),
    ("sandbox", "basics config"),
    ("state", "basics config"),
    ("transport", "basics config redact"),
    ("logging", "basics redact"),
    ("redact", "basics config"),
    ("config", "basics"),
    ("demo", "lock service"),
];

/// A pattern, and exactly the places whose code matches it.
const CONFINED: &[(&str, &str)] = &[
    ("rmcp::", "mcp"),
    ("rquickjs::", "sandbox"),
    ("rusqlite::", "state"),
    ("reqwest::", "transport"),
    ("axum::", "mcp web auth demo"),
    ("maud::", "web"),
    (r"\bunsafe\b", "allocator"),
    // Not the demo, which could not otherwise show a client to be wrong.
    ("arrstack::", "tools pipeline transport mcp cli caller"),
    ("Connection::new", "pipeline/seat"),
    (r"\.writer\(", "pipeline/write"),
    // The doctor examines an address before there is a pipeline, and can only read.
    (r"\bReader::new", "cli/doctor"),
    ("Instance::new", "pipeline/seat cli/doctor"),
];

/// Places, and a pattern that none of their code matches.
const BANNED: &[(&str, &str)] = &[
    // Plain logic does no I/O.
    ("media graphql", r"\b(async|tokio|println|eprintln|stdin)\b|\b(fs|io|net|process|env)::"),
    // A front end sends nothing to a service, and runs no tool's body.
    ("mcp web", r"\b(Instance|Reader)\b"),
    ("mcp web cli", r"\b(Writer|Writers|WriteBody)\b|\bBody::(Read|Write|Across|WriteAcross)\b"),
    ("mcp web cli pipeline caller", r"arrstack::(\{|[a-z])"),
    // A tool does not know who shows its answer.
    ("tools", r"\b(clap|console|comfy_table)::|\be?println!"),
];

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

struct Source {
    /// Such as `pipeline/write`, or `pipeline` for its `mod.rs`.
    module: PathBuf,
    /// Without comments and text literals.
    code: String,
}

impl Source {
    fn is_in(&self, places: &str) -> bool {
        places.split(' ').any(|place| self.module.starts_with(place))
    }

    /// The modules of `src/` that it names, by `crate::` or by climbing to the root.
    fn imports(&self) -> Vec<String> {
        let climb = "super::".repeat(self.module.iter().count());
        let root = Regex::new(&format!(r"(?:crate::|{climb})(\w+|\{{[^;]*)")).unwrap();
        let head = Regex::new(r"(?:^|[{,])\s*(\w+)").unwrap();
        let paths = root.captures_iter(&self.code).map(|found| found.get(1).unwrap().as_str());
        let names = paths.flat_map(|path| head.captures_iter(path).map(|it| it[1].to_owned()));
        names.filter(|name| is_module(name) && !self.is_in(name)).collect()
    }
}

fn is_module(name: &str) -> bool {
    include_str!("../../src/main.rs").contains(&format!("mod {name};"))
}

fn is_basic(name: &str) -> bool {
    BASICS.split(' ').any(|basic| basic == name)
}

fn sources() -> Vec<Source> {
    let prose = Regex::new(r##"(?s)//[^\n]*|'\\?"'|r#".*?"#|"(?:[^"\\]|\\.)*""##).unwrap();
    let source = |(path, code): (PathBuf, String)| {
        let mut module = path.strip_prefix("src").unwrap().with_extension("");
        if module.ends_with("mod") {
            module.pop();
        }
        Source { module, code: prose.replace_all(&code, "").into_owned() }
    };
    let is_rust = |(path, _): &(PathBuf, _)| path.extension().is_some_and(|it| it == "rs");
    files(Path::new("src")).into_iter().filter(is_rust).map(source).collect()
}

#[test]
fn each_module_names_only_what_is_below_it() {
    let sources = sources();
    let named_by = |module| -> BTreeSet<String> {
        sources.iter().filter(|it| it.is_in(module)).flat_map(Source::imports).collect()
    };
    for (index, (module, allowed)) in IMPORTS.iter().enumerate() {
        let mut allowed: BTreeSet<_> = allowed.split(' ').map(String::from).collect();
        let mut named = named_by(module);
        if allowed.remove("basics") {
            named.retain(|name| !is_basic(name));
        }
        assert_eq!(named, allowed, "what {module} names");
        let upward = IMPORTS[..index].iter().find(|(above, _)| named.contains(*above));
        assert_eq!(upward, None, "{module} names a module above it");
    }
    assert_eq!(named_by(BASICS).into_iter().find(|name| !is_basic(name)), None);

    let has_rule = |it: &Source| IMPORTS.iter().any(|(module, _)| it.is_in(module));
    let stray = sources.iter().find(|it| !has_rule(it) && !it.is_in(BASICS) && !it.is_in("main"));
    assert_eq!(stray.map(|it| &it.module), None, "it has no row in IMPORTS");
}

#[test]
fn each_library_and_each_way_to_a_service_stays_in_its_place() {
    let sources = sources();
    for (code, places) in CONFINED {
        let pattern = Regex::new(code).unwrap();
        let users: Vec<_> = sources.iter().filter(|it| pattern.is_match(&it.code)).collect();
        assert_eq!(users.iter().find(|it| !it.is_in(places)).map(|it| &it.module), None, "{code}");
        let idle = places.split(' ').find(|place| !users.iter().any(|it| it.is_in(place)));
        assert_eq!(idle, None, "it no longer has {code}, so the rule can be narrowed");
    }
    for (places, pattern) in BANNED {
        let pattern = Regex::new(pattern).unwrap();
        for place in places.split(' ') {
            let within: Vec<_> = sources.iter().filter(|it| it.is_in(place)).collect();
            assert!(!within.is_empty(), "there is no {place}");
            for Source { module, code } in within {
                assert_eq!(pattern.find(code).map(|it| it.as_str()), None, "in {module:?}");
            }
        }
    }
}

/// Covers the hints that no test provokes.
#[test]
fn every_tool_that_a_message_or_the_manual_names_exists() {
    let literal = Regex::new(r#"(?s)"(?:[^"\\]|\\.)*""#).unwrap();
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
