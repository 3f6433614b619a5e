//! `unraid.query` and `unraid.mutate`.

use super::*;

const STOP: &str = "{ array { setState(input: {desiredState: STOP}) { state } } }";

fn query(client: &mut Client, document: &str) -> Value {
    client.call("unraid.query", json!({ "document": document }))
}

#[test]
fn no_mutation_gets_through_the_query_tool() {
    let world = World::new();
    let mut client = world.stdio(&[]);
    for (document, chosen) in [
        (format!("mutation {STOP}"), None),
        (format!("# query {{ online }}\nmutation {STOP}"), None),
        (format!("# query {{ online }}\rmutation {STOP}"), None),
        (format!("\u{feff},,mutation{STOP}"), None),
        (format!("{{ online }} mutation {STOP}"), None),
        (format!("query A {{ online }} mutation B {STOP}"), Some("B")),
        (format!("query A {{ online }} mutation B {STOP}"), Some("A")),
        (format!("fragment F on Mutation {STOP} mutation query {{ ...F }}"), Some("query")),
    ] {
        let refusal =
            client.call("unraid.query", json!({ "document": document, "operation_name": chosen }));
        assert_error(&refusal, "policy_denied", &["only reads"]);
    }
    assert_error(
        &query(&mut client, "subscription { upsUpdates { id } }"),
        "invalid_arguments",
        &["subscription"],
    );
    for call in ["unraid.post('/', {query: 'mutation { x }'})", "unraid.get('/?query=mutation')"] {
        let refusal =
            client.call("stack.run_script", json!({ "code": format!("async () => {call}") }));
        assert_error(&refusal, "policy_denied", &["unraid.query"]);
    }
    assert_eq!(documents(&world), [] as [String; 0]);
}

#[test]
fn only_the_chosen_query_is_sent_without_its_comments() {
    let world = World::new();
    let document = "query A { online } # no mutation here\nquery B { vars { ...Name } } fragment Name on Vars { name } fragment Idle on Vars { id }";
    let mut client = world.stdio(&[]);
    assert_error(&query(&mut client, document), "invalid_arguments", &["operation_name"]);
    let answer =
        client.call("unraid.query", json!({ "document": document, "operation_name": "B" }));
    assert_eq!(answer["data"], json!({ "vars": { "name": "Tower" } }));
    let [sent] = documents(&world).try_into().unwrap();
    assert!(!["online", "mutation", "Idle"].iter().any(|word| sent.contains(word)), "{sent}");
}

#[test]
fn a_document_has_limits_on_its_size_and_depth() {
    let world = World::new();
    let mut client = world.stdio(&[]);
    let nested =
        |depth| format!("{}x{}", "{ a ".repeat(depth).trim_end_matches("a "), " }".repeat(depth));
    let doubling: String =
        (0..40).map(|n| format!("fragment F{n} on Query {{ ...F{0} ...F{0} }} ", n + 1)).collect();
    for (document, words) in [
        (nested(11), "10 fields deep"),
        (nested(1500), "not GraphQL"),
        (format!("{{ a(b: {}{}) }}", "[".repeat(4000), "]".repeat(4000)), "not GraphQL"),
        ("{ ...F } fragment F on Query { ...F }".into(), "500 fields"),
        (format!("{{ ...F0 }} {doubling} fragment F40 on Query {{ online }}"), "500 fields"),
        (format!("{{ {} }}", "online ".repeat(2000)), "10000"),
        ("{ online".into(), "not GraphQL"),
        ("{ a(b: \"\"\"\n a\n\u{a0}b\n\"\"\") }".into(), "`variables`"),
        (r#"{ a(b: "  c\n") }"#.into(), "`variables`"),
    ] {
        assert_error(&query(&mut client, &document), "invalid_arguments", &[words]);
    }
    assert_eq!(documents(&world), [] as [String; 0]);
}

/// Every answer is also searched for the secret that the demo keeps in these fields.
#[test]
fn secrets_are_masked_under_any_alias_and_in_fragments() {
    let world = World::new();
    let document = "{
        k: apiKeys { name label: key ... on ApiKey { inline: key } ...Key }
        server { name: apikey } vars { t: csrfToken } registration { f: keyFile { c: contents } } flash { g: guid }
        rclone { remotes { name p: parameters c: config } } settings { unified { v: values } }
        docker { containers { labels } }
    } fragment Key on ApiKey { spread: key }";
    let data = query(&mut world.stdio(&[]), document)["data"].take();
    let key = json!({ "name": "dashboard", "label": "[redacted]", "inline": "[redacted]", "spread": "[redacted]" });
    assert_has(
        &data,
        json!({ "k": [key], "server": { "name": "[redacted]" }, "rclone": { "remotes": [{ "name": "offsite", "p": { "account": "[redacted]" } }] } }),
    );
    assert_eq!(
        data["settings"]["unified"]["v"]["sso"]["providers"][0],
        json!({ "clientId": "tower", "clientSecret": "[redacted]" })
    );
}

#[test]
fn mutations_are_off_until_the_instance_allows_them() {
    let mut world = World::new();
    let [url, key] = ["URL", "API_KEY"].map(|it| world.variables[&format!("UNRAID_{it}")].clone());
    let mutation = json!({ "document": format!("mutation {STOP}") });
    world.variables.remove("UNRAID_ALLOW_RAW_MUTATIONS");
    assert!(world.stdio(&["--toolsets", "all"]).tool("unraid.mutate").is_none());
    assert_error(
        &world.call("unraid.mutate", &mutation, &["--yes"]),
        "policy_denied",
        &["allow_raw_mutations"],
    );

    let instance = |more| format!("{{url: '{url}', api_key: {key}, {more}}}");
    world.configure(&format!(
        "services: {{unraid: [{}, {}]}}",
        instance("name: open, allow_raw_mutations: true"),
        instance("name: shut")
    ));
    assert_error(
        &world.call("unraid.mutate", &with(&mutation, "instance", "shut"), &["--yes"]),
        "policy_denied",
        &["unraid/shut"],
    );
    assert_eq!(world.demo.writes(), NO_WRITES);
    assert_eq!(
        world.call("unraid.mutate", &with(&mutation, "instance", "open"), &["--yes"])["ok"],
        true
    );
}

#[test]
fn a_mutations_plan_shows_it_and_its_variables_and_no_record_keeps_a_password() {
    let mut world = World::new();
    world.set("PLANTED_SECRET", "hunter2-hunter2").set("OTHER_SECRET", "swordfish-swordfish");
    let arguments = json!({
        "document": "mutation Add($n: String!, $p: JSON!) { apiKey { create(input: {name: \"robot\"}) { k: key } } \
            rclone { a: createRCloneRemote(input: {name: $n, type: \"b2\", parameters: $p}) { name p: parameters } \
            b: createRCloneRemote(input: {name: \"two\", type: \"b2\", parameters: {account: \"swordfish-swordfish\"}}) { name } } }",
        "variables": { "n": "backup", "p": { "account": "hunter2-hunter2" } },
    });
    let mut rehearsal = world.stdio(&["--dry-run"]);
    rehearsal.call_and_confirm("unraid.mutate", arguments.clone());
    assert_says(
        &rehearsal.call("stack.dryrun_log", json!({})).to_string(),
        &["createRCloneRemote"],
    );

    let mut client = world.stdio(&[]);
    let plan = client.call("unraid.mutate", arguments.clone());
    assert_says(
        text(&plan["summary"]),
        &[
            "| mutation Add(",
            "name: \"robot\"",
            r#"Variables: {"n":"backup","p":{"account":"[redacted]"}}"#,
        ],
    );
    let done = client.call("unraid.mutate", confirmed(&arguments, &plan));
    assert_has(
        &done["data"],
        json!({ "apiKey": { "create": { "k": "[redacted]" } }, "rclone": { "a": { "name": "backup" } } }),
    );
    assert_says(
        &world.demo.writes()[0]["body"].to_string(),
        &["hunter2-hunter2", "swordfish-swordfish"],
    );
    assert_eq!(client.call("stack.audit_log", json!({}))["total"], 1);
}

#[test]
fn a_mutation_that_fails_after_another_has_an_unknown_outcome() {
    let world = World::new();
    let document = json!({ "document": "mutation { parityCheck { cancel } docker { stop(id: \"none\") { id } } }" });
    assert_error(
        &world.call("unraid.mutate", &document, &["--yes"]),
        "outcome_unknown",
        &["No such container"],
    );
}

#[test]
fn a_plan_shows_where_data_goes_and_an_error_quotes_no_secret() {
    let world = World::new();
    let variables = json!({ "i": { "tokenEndpoint": "https://sso.example/", "parameters": { "host": "backup.example", "pass": "hun\"ter2" } } });
    let arguments = json!({ "document": "mutation ($i: JSON!) { updateSettings(input: $i) { warnings } }", "variables": variables });
    let reply =
        json!({ "errors": [{ "message": format!("Variable got invalid value {variables}") }] });
    world.demo.fault_method(
        "unraid",
        "WRITE",
        json!({ "kind": "reply", "status": 400, "body": reply.to_string() }),
    );
    let mut client = world.stdio(&[]);
    let plan = client.call("unraid.mutate", arguments.clone());
    assert_says(text(&plan["summary"]), &["sso.example", "backup.example"]);
    let refusal = client.call("unraid.mutate", confirmed(&arguments, &plan));
    assert_error(&refusal, "upstream_bad_request", &["invalid value"]);
    assert!(!format!("{plan}{refusal}").contains("ter2"), "{plan}{refusal}");
}
