//! What each caller may see and do.

use crate::support::examples::{is_destructive, is_read, name};
use crate::support::*;

const CALLERS: &str = "
callers:
  - {name: family, token: the-long-token-of-the-family, scope: read}
  - {name: agent, token: the-long-token-of-the-agent, scope: propose}
  - {name: helper, token: the-long-token-of-the-helper, scope: write}
  - {name: keeper, token: the-long-token-of-the-keeper, scope: admin}
  - {name: viewer, token: the-long-token-of-the-viewer, scope: admin, services: [sonarr]}
";

fn connect(world: &World, caller: &str, toolsets: &str) -> Client {
    let token = format!("the-long-token-of-the-{caller}");
    Client::over_http(world.listen(&["--toolsets", toolsets]), MODERN, Some(token))
}

#[derive(Debug, PartialEq, Clone, Copy)]
enum Fate {
    Runs,
    Parked,
    Asks,
    Denied,
}

fn fate(answer: &Value) -> Fate {
    match answer {
        _ if answer["needs_approval"] == true => Fate::Parked,
        _ if answer["needs_confirm"] == true => Fate::Asks,
        _ if answer["ok"] == true => Fate::Runs,
        _ if answer["error"]["code"] == "policy_denied" => Fate::Denied,
        _ => panic!("{answer}"),
    }
}

type Route = fn(&mut Client, &str, Value) -> Value;

const ROUTES: [(&str, Route); 3] = [
    ("directly", |client, tool, arguments| client.call(tool, arguments)),
    ("by the relay", |client, tool, arguments| {
        client.call("stack.call_write", json!({ "tool_name": tool, "arguments": arguments }))
    }),
    ("by a script", |client, tool, arguments| {
        client.call(
            "stack.run_script",
            json!({ "code": format!("async () => tools.{tool}({arguments})") }),
        )
    }),
];

#[test]
fn every_scope_meets_every_tier_alike_by_every_route() {
    use Fate::*;
    let table = [
        // read, write, a write tool's destructive plan, destructive, a profile change
        ("family", [Runs, Denied, Denied, Denied, Denied]),
        ("agent", [Runs, Parked, Parked, Parked, Parked]),
        ("helper", [Runs, Runs, Denied, Denied, Denied]),
        ("keeper", [Runs, Runs, Asks, Asks, Runs]),
    ];
    for (caller, fates) in table {
        for (route, call) in ROUTES {
            let world = World::configured(CALLERS);
            let wish = json!({ "profile": "HD-1080p", "upgrade_allowed": false });
            let reference = world.call("radarr.profile_preview", &wish, &[])["reference"].clone();
            let calls = [
                ("radarr.movie_search", json!({ "query": "dune" })),
                ("radarr.tag_create", json!({ "label": "kids" })),
                (
                    "radarr.movie_edit",
                    json!({ "radarr_ids": [1], "root_folder_path": "/data/kids" }),
                ),
                ("radarr.movie_delete", json!({ "radarr_id": 2 })),
                ("radarr.profile_apply", json!({ "reference": reference })),
            ];
            let mut client = connect(&world, caller, "minimal");
            for ((tool, arguments), expected) in calls.into_iter().zip(fates) {
                let before = world.demo.writes().len();
                let answer = call(&mut client, tool, arguments);
                assert_eq!(fate(&answer), expected, "{caller}, {tool} {route}: {answer}");
                let sends = expected == Runs && !tool.ends_with("search");
                assert_eq!(world.demo.writes().len() > before, sends, "{caller}, {tool} {route}");
            }
        }
    }
}

#[test]
fn no_laxer_policy_widens_a_scope_and_a_raw_write_needs_admin() {
    let world =
        World::configured(&format!("{CALLERS}permissions: {{mode: full, fallback: allow}}"));
    let raw = json!({ "code": "async () => radarr.post('/tag', {label: 'kids'})" });
    for (caller, expected) in
        [("family", Fate::Denied), ("agent", Fate::Parked), ("helper", Fate::Denied)]
    {
        let mut client = connect(&world, caller, "minimal");
        assert_eq!(fate(&client.call("radarr.movie_delete", json!({ "radarr_id": 1 }))), expected);
        assert_eq!(fate(&client.call("stack.run_script", raw.clone())), expected);
    }
    assert_eq!(world.demo.writes(), [] as [Value; 0]);
}

#[test]
fn a_caller_is_listed_only_what_it_may_use() {
    let world = World::configured(CALLERS);
    let listed = |caller| connect(&world, caller, "all").tools.clone();
    let writes: Vec<_> = listed("family")
        .iter()
        .filter(|tool| !is_read(tool))
        .map(|tool| tool["name"].clone())
        .collect();
    assert_eq!(json!(writes), json!(["issue.report", "issue.reply"]));
    assert!(listed("family").iter().any(|tool| name(tool) == "stack.run_script"));

    for tool in listed("helper") {
        assert!(!is_destructive(&tool) && !name(&tool).ends_with("profile_apply"), "{tool}");
        assert_eq!(tool["annotations"]["destructiveHint"], false);
    }
    assert_eq!(listed("agent"), listed("keeper"));
    let found = connect(&world, "family", "core")
        .call("stack.find_tools", json!({ "query": "delete a movie" }));
    assert!(list(&column(&found, "tier")).iter().all(|tier| tier == "read"), "{found}");
}

#[test]
fn the_default_list_of_a_household_caller_has_the_problem_tools_within_the_budget() {
    let world = World::configured(CALLERS);
    for (caller, tool) in [
        ("family", "issue.report"),
        ("agent", "issue.propose_action"),
        ("agent", "stack.proposal_status"),
    ] {
        let client = connect(&world, caller, "core");
        assert!(client.tool(tool).is_some(), "{tool}");
        crate::catalogue::assert_within_budget(&client.tools);
    }
}

#[test]
fn a_caller_with_some_services_reaches_no_other() {
    let world = World::configured(CALLERS);
    let mut client = connect(&world, "viewer", "all");
    assert!(
        client.tools.iter().all(|tool| ["sonarr.", "stack.", "issue."]
            .iter()
            .any(|it| name(tool).starts_with(it)))
    );
    for (_, call) in ROUTES.into_iter().take(2) {
        assert_error(
            &call(&mut client, "radarr.queue", json!({})),
            "policy_denied",
            &["may not use Radarr"],
        );
    }
    for code in
        ["callTool('radarr.queue', {})", "callTool('api_get', {service: 'radarr', path: '/movie'})"]
    {
        let answer =
            client.call("stack.run_script", json!({ "code": format!("async () => {code}") }));
        assert_error(&answer, "policy_denied", &["may not use Radarr"]);
    }
    for tool in
        examples::subjects().filter(|tool| name(tool).starts_with("stack.") && is_read(tool))
    {
        let takes_query = tool["inputSchema"]["properties"]["query"].is_object();
        client.call(name(tool), if takes_query { json!({ "query": "dune" }) } else { json!({}) });
    }
    assert_eq!(column(&client.call("stack.health", json!({})), "source"), json!(["sonarr"]));
    for service in SERVICES.into_iter().filter(|service| *service != "sonarr") {
        assert_eq!(world.demo.requests(service), [] as [Value; 0], "{service}");
    }
}

#[test]
fn only_admin_sees_and_undoes_what_others_did() {
    let world = World::configured(CALLERS);
    let [mut agent, mut helper, mut keeper] =
        ["agent", "helper", "keeper"].map(|it| connect(&world, it, "minimal"));
    let keepers = keeper.call("radarr.tag_create", json!({ "label": "kids" }));
    helper.call("radarr.tag_create", json!({ "label": "guests" }));
    let parked = agent.call("radarr.tag_create", json!({ "label": "late" }));
    let proposal = json!({ "proposal_id": parked["proposal_id"] });
    world.run(&["proposals", "approve", text(&parked["proposal_id"]), "--yes"]);

    let callers =
        |client: &mut Client| column(&client.call("stack.audit_log", json!({})), "caller");
    assert_eq!(callers(&mut keeper), json!(["agent", "helper", "keeper"]));
    assert_eq!((callers(&mut helper), callers(&mut agent)), (json!(["helper"]), json!(["agent"])));
    assert_error(
        &helper.call("stack.undo", json!({ "change_id": keepers["change_id"] })),
        "not_found",
        &[],
    );
    assert_error(&helper.call("stack.proposal_status", proposal.clone()), "not_found", &[]);
    assert_eq!(keeper.call("stack.proposal_status", proposal.clone())["status"], "applied");
    assert_error(
        &connect(&world, "viewer", "minimal").call("stack.proposal_status", proposal),
        "not_found",
        &[],
    );
}

#[test]
fn a_proposers_profile_preview_is_parked_and_outlives_its_reference() {
    let mut world = World::configured(CALLERS);
    let state = world.path("state.db").display().to_string();
    world.set("ARRSTACK_STATE_DB_PATH", &state);
    let wish = json!({ "profile": "HD-1080p", "upgrade_allowed": false });
    let mut agent = connect(&world, "agent", "minimal");
    let parked = agent.call("radarr.profile_preview", wish.clone());
    assert_eq!(
        agent.call("radarr.profile_preview", wish.clone())["proposal_id"],
        parked["proposal_id"]
    );
    let mut restricted = connect(world.set("ARRSTACK_READ_ONLY", "true"), "agent", "minimal");
    assert_has(
        &restricted.call("radarr.profile_preview", wish),
        json!({ "ok": true, "proposal_id": null }),
    );
    world.variables.remove("ARRSTACK_READ_ONLY");
    assert_has(
        &parked,
        json!({ "needs_approval": true, "reference": null, "changes": [{ "to": "false" }] }),
    );
    assert_eq!(world.demo.writes(), [] as [Value; 0]);

    // As if an hour had gone by, which is four times a reference's own life.
    let db = rusqlite::Connection::open(state).unwrap();
    db.execute("UPDATE stash SET expires_at = expires_at - 3600000", []).unwrap();
    assert_eq!(world.run(&["proposals", "approve", text(&parked["proposal_id"]), "--yes"]).code, 0);
    assert_eq!(world.demo.count("radarr", "PUT /api/v3/qualityprofile/4"), 1);
}

#[test]
fn a_change_to_several_services_is_hidden_from_a_caller_who_lacks_one() {
    let world = World::configured(CALLERS);
    world.call("stack.repair", &json!({}), &["--yes"]);
    assert_says(
        text(&world.call("stack.audit_log", &json!({}), &[])["items"][0]["source"]),
        &["sonarr, radarr"],
    );
    assert_eq!(connect(&world, "viewer", "minimal").call("stack.audit_log", json!({}))["total"], 0);
}
