//! Holds a request and its reply to the vendored document, as the build corrects it.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

use jsonschema::Validator;

use super::{Value, json, list, text};

macro_rules! documents {
    ($($service:literal),*) => {
        [$(($service, include_str!(concat!(env!("OUT_DIR"), "/", $service, ".json")))),*]
    };
}

static DOCUMENTS: LazyLock<HashMap<&str, Value>> = LazyLock::new(|| {
    let documents = documents!(
        "sonarr",
        "radarr",
        "lidarr",
        "prowlarr",
        "jellyfin",
        "bazarr",
        "chaptarr",
        "seerr",
        "qbittorrent",
        "sabnzbd",
        "plex",
        "tautulli"
    );
    documents.map(|(service, json)| (service, serde_json::from_str(json).unwrap())).into()
});

/// `exchange` is an entry of the demo's log.
pub fn check(service: &str, exchange: &Value) -> Result<(), String> {
    if service == "unraid" {
        // Its schema is not ours to vendor: scripts/check_unraid.py holds the documents to it.
        let is_graphql = exchange["path"] == "/graphql" && exchange["body"]["query"].is_string();
        return is_graphql.then_some(()).ok_or("it is not GraphQL".into());
    }
    let Match { operation, in_path, fixed } =
        operation(&DOCUMENTS[service], exchange).ok_or("there is no such operation")?;

    // The transport adds these, and the others choose the operation.
    let is_parameter = |(name, _): &(&str, &str)| {
        !["ApiKey", "apikey", "output"].contains(name) && fixed.iter().all(|(own, _)| own != name)
    };
    for (name, value) in in_path.into_iter().chain(sent(exchange).filter(is_parameter)) {
        let parameter =
            list(&operation["parameters"]).iter().find(|parameter| parameter["name"] == name);
        let schema = &parameter.ok_or(format!("there is no parameter {name}"))?["schema"];
        let schema = schema.get("items").unwrap_or(schema);
        let is_text = schema["type"] == "string";
        let value = serde_json::from_str(value).ok().filter(|_| !is_text).unwrap_or(json!(value));
        fits(service, schema, &value).map_err(|breach| format!("{name}: {breach}"))?;
    }

    let json_schema =
        |message: &Value| message.pointer("/content/application~1json/schema").cloned();
    match (json_schema(&operation["requestBody"]), exchange.get("body")) {
        (Some(schema), Some(body)) => fits(service, &schema, body)?,
        (None, None) => {}
        _ => return Err("the request has a body where none is declared, or the reverse".into()),
    }

    // The documents say 200 where the apps answer 201 or 202, and describe few errors.
    let status = exchange["status"].to_string();
    let declared = if status.starts_with('2') { "200" } else { &status };
    match (json_schema(&operation["responses"][declared]), exchange.get("reply")) {
        (Some(schema), Some(reply)) => fits(service, &schema, reply),
        _ => Ok(()),
    }
}

type Pair<'a> = (&'a str, &'a str);

/// A form stands for the query.
fn sent(exchange: &Value) -> impl Iterator<Item = Pair<'_>> {
    let pairs = list(&exchange["query"]).iter().chain(exchange.get("form").map_or(&[][..], list));
    pairs.map(|pair| (text(&pair[0]), text(&pair[1])))
}

struct Match<'a> {
    operation: &'a Value,
    in_path: Vec<Pair<'a>>,
    /// What a path such as `/api?mode=queue` has after its `?`.
    fixed: Vec<Pair<'a>>,
}

/// A literal segment wins over a parameter, and more fixed parameters over fewer.
fn operation<'a>(document: &'a Value, exchange: &'a Value) -> Option<Match<'a>> {
    let segments: Vec<_> = text(&exchange["path"]).split('/').collect();
    let fitting = document["paths"].as_object()?.iter().filter_map(|(template, item)| {
        let (template, fixed) = template.split_once('?').unwrap_or((template, ""));
        let fixed: Vec<_> = fixed.split('&').filter_map(|pair| pair.split_once('=')).collect();
        let template: Vec<_> = template.split('/').collect();
        let differing = template.iter().zip(&segments).filter(|(declared, sent)| declared != sent);
        let in_path = differing
            .map(|(declared, sent)| Some((declared.strip_prefix('{')?.strip_suffix('}')?, *sent)));
        let in_path = in_path.collect::<Option<Vec<_>>>()?;
        let operation = item.get(text(&exchange["method"]).to_lowercase())?;
        let has_fixed = fixed.iter().all(|pair| sent(exchange).any(|it| it == *pair));
        (template.len() == segments.len() && has_fixed).then_some(Match {
            operation,
            in_path,
            fixed,
        })
    });
    fitting.min_by_key(|found| (found.in_path.len(), std::cmp::Reverse(found.fixed.len())))
}

fn fits(service: &str, schema: &Value, value: &Value) -> Result<(), String> {
    static VALIDATORS: LazyLock<Mutex<HashMap<String, Validator>>> = LazyLock::new(Mutex::default);
    let mut validators = VALIDATORS.lock().unwrap();
    let validator = validators.entry(format!("{service} {schema}")).or_insert_with(|| {
        let mut whole =
            json!({ "allOf": [schema], "components": DOCUMENTS[service]["components"] });
        admit_nulls(&mut whole);
        jsonschema::draft4::new(&whole).unwrap()
    });
    validator.validate(value).map_err(|breach| format!("{breach} at {}", breach.instance_path()))
}

/// Turns OpenAPI's `nullable` into JSON Schema.
fn admit_nulls(schema: &mut Value) {
    if schema["nullable"] == true && schema["type"].is_string() {
        schema["type"] = json!([schema["type"], "null"]);
    }
    schema
        .as_object_mut()
        .into_iter()
        .flat_map(|members| members.values_mut())
        .for_each(admit_nulls);
}

#[test]
fn the_check_notices_each_kind_of_breach() {
    let sound = json!({ "method": "GET", "path": "/api/v3/movie", "query": [["tmdbId", "603"]], "status": 200, "reply": [{ "id": 1 }] });
    assert_eq!(check("radarr", &sound), Ok(()));
    for (field, breach) in [
        ("path", json!("/api/v3/series")),
        ("method", json!("PUT")),
        ("query", json!([["tvdbId", "603"]])),
        ("query", json!([["tmdbId", "x"]])),
        ("body", json!({})),
        ("reply", json!([{ "id": "1" }])),
        ("reply", json!([{ "invented": 1 }])),
    ] {
        assert!(check("radarr", &super::with(&sound, field, breach.clone())).is_err(), "{breach}");
    }
}
