//! Input: an operation's name or nothing, and from the next line on a document.

#![no_main]

use std::sync::LazyLock;

use arrstack_fuzz::graphql::{Judged, Kind, Unwanted, judge, without};
use graphql_parser::query::{Definition, Field, OperationDefinition, Selection, SelectionSet};
use regex_lite::Regex;
use serde_json::{Map, Value, json};

/// Made so that it is not in the binary, where the fuzzer would find it.
static SECRET: LazyLock<String> = LazyLock::new(|| "§¶".repeat(9));

type Definitions<'a> = Vec<Definition<'a, &'a str>>;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let Some((name, text)) = input.split_once('\n') else { return };
    let name = Some(name).filter(|name| !name.is_empty());
    for (kind, keywords) in [(Kind::Query, ["query", "{"]), (Kind::Mutation, ["mutation"; 2])] {
        let Ok(judged) = judge(text, name, kind) else { continue };
        let sent = judged.text();
        let openings = openings(&sent);
        assert!(keywords.contains(&openings[0]), "{sent}");
        assert!(openings[1..].iter().all(|word| *word == "fragment"), "{sent}");

        let given = Vec::from_iter(parse(text).iter().map(meaning));
        if given.iter().any(|tree| has_float_without_fraction(tree)) {
            continue;
        }
        assert!(parse(&sent).iter().all(|it| given.contains(&meaning(it))), "{sent}");
        assert!(judge(&sent, name, kind).is_ok_and(|again| again.text() == sent), "{sent}");
        check_masks(&judged, &parse(&sent));
        if !sent.contains("...") {
            check_pruning(&sent, kind);
        }
    }
});

fn parse(text: &str) -> Definitions<'_> {
    graphql_parser::parse_query(text).unwrap().definitions
}

/// The tree, without the positions in it.
fn meaning<'a>(definition: &Definition<'a, &'a str>) -> String {
    let tree = format!("{definition:?}");
    tree.split("Pos(").map(|part| part.split_once(')').map_or(part, |(_, rest)| rest)).collect()
}

/// `1.0` is printed as `1`, which a server takes for the same, and an overflow as `inf`, which it refuses.
fn has_float_without_fraction(tree: &str) -> bool {
    let mut floats = tree.split("Float(").filter_map(|rest| rest.split(')').next()?.parse().ok());
    floats.any(|float: f64| float.fract() == 0.0 || float.is_infinite())
}

/// The first token of each definition, as a server would read it: by the specification's lexer, and
/// not by the parser that judged it.
fn openings(text: &str) -> Vec<&str> {
    static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?s)"""(?:\\"""|.)*?"""|"(?:[^"\\\r\n]|\\.)*"|#[^\r\n]*|\w+|[^\s,]"#).unwrap()
    });
    let (mut openings, mut depth, mut is_between) = (Vec::new(), 0, true);
    for token in TOKEN.find_iter(text).map(|found| found.as_str()) {
        assert!(token != "\"" && !token.starts_with('#'), "a string ends early in {text}");
        openings.extend(is_between.then_some(token));
        depth += i32::from(matches!(token, "{" | "(")) - i32::from(matches!(token, "}" | ")"));
        is_between = depth == 0 && token == "}";
    }
    openings
}

/// Whatever is passed to a `password` argument, or answered by a `password` field, must go.
fn check_masks<'a>(judged: &Judged, sent: &Definitions<'a>) {
    let (mut variables, mut answer) = (Map::new(), json!({}));
    each_field(sent, root(sent), &mut Vec::new(), &mut |path, field| {
        for (_, value) in field.arguments.iter().filter(|(name, _)| *name == "password") {
            if let graphql_parser::query::Value::Variable(name) = value {
                variables.insert(name.to_string(), SECRET.as_str().into());
            }
        }
        if field.name == "password" && field.selection_set.items.is_empty() {
            let mut alone =
                path.iter().rfold(json!(*SECRET), |inner, key| json!({ *key: [inner] }));
            judged.mask_answer(&mut alone);
            answer = json!([answer.take(), alone]);
        }
    });
    let masked = judged.masked(&Value::Object(variables));
    assert!(!format!("{answer}{}", masked.variables).contains(&*SECRET), "{}", judged.text());
    let shown = parse(&masked.text);
    each_field(&shown, root(&shown), &mut Vec::new(), &mut |_, field| {
        for (_, value) in field.arguments.iter().filter(|(name, _)| *name == "password") {
            use graphql_parser::query::Value::{Float, Int, String};
            let is_shown = matches!(value, String(text) if text != "[redacted]");
            assert!(!is_shown && !matches!(value, Int(_) | Float(_)), "{}", masked.text);
        }
    });
}

/// Taking the last field out leaves an operation of the same kind, with every other leaf.
fn check_pruning(sent: &str, kind: Kind) {
    let leaves = |text: &str| {
        let (definitions, mut leaves) = (parse(text), Vec::new());
        each_field(&definitions, root(&definitions), &mut Vec::new(), &mut |_, field| {
            let is_leaf = field.selection_set.items.is_empty();
            leaves.extend(is_leaf.then(|| (field.name.to_owned(), field.position)));
        });
        leaves
    };
    let mut expected = leaves(sent);
    let (name, place) = expected.pop().unwrap();
    let (left, removed) =
        without(sent, &[Unwanted::Named(&name, Some((place.line, place.column)))]);
    assert_eq!(removed.len(), 1);
    assert!(left.as_ref().is_none_or(|left| judge(left, None, kind).is_ok()));
    let left = left.map(|left| leaves(&left)).unwrap_or_default();
    assert!(left.iter().map(|(name, _)| name).eq(expected.iter().map(|(name, _)| name)));
}

fn root<'a, 'b>(definitions: &'b Definitions<'a>) -> &'b SelectionSet<'a, &'a str> {
    match &definitions[0] {
        Definition::Operation(OperationDefinition::SelectionSet(set)) => set,
        Definition::Operation(OperationDefinition::Query(it)) => &it.selection_set,
        Definition::Operation(OperationDefinition::Mutation(it)) => &it.selection_set,
        _ => panic!("neither a query nor a mutation"),
    }
}

/// `visit` gets the keys that lead to each field in an answer.
fn each_field<'a>(
    definitions: &Definitions<'a>,
    set: &SelectionSet<'a, &'a str>,
    path: &mut Vec<&'a str>,
    visit: &mut dyn FnMut(&[&'a str], &Field<'a, &'a str>),
) {
    for selection in &set.items {
        match selection {
            Selection::Field(field) => {
                path.push(field.alias.unwrap_or(field.name));
                visit(path, field);
                each_field(definitions, &field.selection_set, path, visit);
                path.pop();
            }
            Selection::InlineFragment(it) => {
                each_field(definitions, &it.selection_set, path, visit)
            }
            Selection::FragmentSpread(spread) => {
                let body = definitions.iter().find_map(|definition| match definition {
                    Definition::Fragment(it) if it.name == spread.fragment_name => Some(it),
                    _ => None,
                });
                each_field(definitions, &body.unwrap().selection_set, path, visit);
            }
        }
    }
}
