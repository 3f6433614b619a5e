//! Toolsets, and reaching what is not listed. Also MCP's prompts, resources and completion.

use crate::support::examples::{catalogue, name};
use crate::support::*;

fn listed(world: &World, toolsets: &str) -> Vec<String> {
    world.stdio(&["--toolsets", toolsets]).tools.iter().map(|tool| name(tool).to_owned()).collect()
}

#[test]
fn a_toolset_lists_its_tools_and_the_way_to_the_rest() {
    let world = World::new();
    for (toolsets, has, lacks) in [
        ("core", "radarr.movie_search", "stack.server_status"),
        ("minimal", "stack.server_status", "radarr.movie_search"),
        ("lidarr, Jellyfin", "jellyfin.now_playing", "sonarr.queue"),
        ("downloads", "lidarr.queue", "radarr.movie_search"),
    ] {
        let names = listed(&world, toolsets);
        assert!(
            [has, "stack.find_tools", "stack.call_read", "stack.call_write"]
                .iter()
                .all(|tool| names.iter().any(|name| name == tool)),
            "{toolsets}"
        );
        assert!(!names.iter().any(|name| name == lacks), "{toolsets}");
    }
    let run = world.run(&["serve", "--toolsets", "core,sonar"]);
    assert!(run.code == 2 && run.stderr.contains("Did you mean sonarr?"), "{run:?}");
}

#[test]
fn the_default_list_names_only_real_tools() {
    let source = include_str!("../../src/toolsets.rs")
        .split("const CORE")
        .nth(1)
        .unwrap()
        .split("\n];")
        .next()
        .unwrap();
    let quoted: Vec<_> = source.split('"').skip(1).step_by(2).collect();
    let verbs = quoted
        .chunks(2)
        .map(|pair| pair[1].split_whitespace().filter(|verb| *verb != "\\").count());
    assert_eq!(listed(&World::new(), "core").len(), verbs.sum::<usize>() + 3);
}

#[test]
fn the_url_can_only_narrow_the_list() {
    let world = World::new();
    let server = world.listen(&["--toolsets", "sonarr,radarr"]);
    let post = |query: &str| {
        let request =
            agent().post(server.mcp_url() + query).header("content-type", "application/json");
        request
            .send(json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/list" }).to_string())
            .unwrap()
            .body_mut()
            .read_to_string()
            .unwrap()
    };
    let narrowed = post("?toolsets=radarr,lidarr");
    assert!(
        narrowed.contains("\"radarr.queue\"")
            && !narrowed.contains("\"sonarr.queue\"")
            && !narrowed.contains("\"lidarr.queue\"")
    );
    assert_eq!(post("?toolsets=all"), post(""));
    assert_says(&post("?toolsets=everything"), &["comma list"]);
}

#[test]
fn a_found_tool_comes_with_its_schema_and_runs_by_relay_or_by_name() {
    let world = World::new();
    let mut client = world.stdio(&["--toolsets", "minimal"]);
    let found = client.call("stack.find_tools", json!({ "query": "sonarr.series_status" }));
    let schema = &catalogue().iter().find(|tool| name(tool) == "sonarr.series_status").unwrap()["inputSchema"];
    assert_has(
        &found["items"][0],
        json!({ "name": "sonarr.series_status", "call_with": "stack.call_read", "input_schema": schema }),
    );

    let direct = client.call("sonarr.series_status", json!({ "sonarr_id": 2 }));
    for arguments in [json!({ "sonarr_id": 2 }), json!("{\"sonarr_id\":\"2\"}")] {
        assert_eq!(
            client.call(
                "stack.call_read",
                json!({ "tool_name": "sonarr_series_status", "arguments": arguments })
            ),
            direct
        );
    }
    assert_error(
        &client.call("stack.call_read", json!({ "tool_name": "sonarr.queue", "arguments": "[1]" })),
        "invalid_arguments",
        &["JSON object"],
    );
    assert_error(
        &client.call("stack.call_read", json!({ "tool_name": "stack.call_write" })),
        "invalid_arguments",
        &[],
    );

    let forbidden = world
        .stdio(&["--read-only"])
        .call("stack.find_tools", json!({ "query": "delete a movie", "limit": 20 }));
    assert!(list(&column(&forbidden, "tier")).iter().all(|tier| tier == "read"));
}

#[test]
fn call_write_meets_the_same_permission_cap_and_confirmation() {
    let world = World::configured("policy: {hourly_caps: {radarr.movie_delete: 1}}");
    let delete =
        |id: i64| json!({ "tool_name": "radarr.movie_delete", "arguments": { "radarr_id": id } });
    assert_error(
        &world.stdio(&["--disable-destructive"]).call("stack.call_write", delete(1)),
        "policy_denied",
        &["--disable-destructive"],
    );
    assert_error(
        &world.stdio(&["--read-only"]).call("stack.call_write", delete(1)),
        "policy_denied",
        &["--read-only"],
    );

    let capped = World::configured("policy: {hourly_caps: {stack.call_write: 0}}");
    assert_error(&capped.stdio(&[]).call("stack.call_write", delete(1)), "rate_limited", &[]);

    let mut client = world.stdio(&[]);
    let plan = client.call("radarr.movie_delete", json!({ "radarr_id": 1 }));
    assert_error(
        &client.call("stack.call_write", confirmed(&delete(2), &plan)),
        "confirm_required",
        &[],
    );
    assert_eq!(
        client.call("stack.call_write", confirmed(&delete(1), &plan))["deleted_radarr_id"],
        1
    );
    assert_error(&client.call("stack.call_write", delete(2)), "rate_limited", &[]);
    assert_eq!(world.demo.writes().len(), 1);
}

#[test]
fn the_server_reports_its_policy_and_counts() {
    let world = World::configured("permissions: {confirm_scope: write}");
    let mut client = world.stdio(&["--dry-run"]);
    for query in ["bear", "lost", ""] {
        client.call("sonarr.series_search", json!({ "query": query }));
    }
    let status = client.call("stack.server_status", json!({}));
    assert_has(
        &status,
        json!({ "dry_run": true, "read_only": false, "calls": 3, "failed_calls": 1 }),
    );
    assert_has(
        &status["instances"][0],
        json!({ "source": "sonarr", "confirm_scope": "write", "index_hits": 1, "index_fetches": 1 }),
    );
}

#[test]
fn prompts_name_only_tools_that_are_allowed() {
    let world = World::new();
    let mut client = world.stdio(&[]);
    let prompts = client.request("prompts/list", json!({}))["result"]["prompts"].clone();
    assert_has(
        &prompts,
        json!([{ "name": "stack_summary" }, { "name": "server_summary" }, { "name": "week_ahead" }, { "name": "add_title" }, { "name": "work_on_problems" }]),
    );
    for prompt in list(&prompts) {
        let got = client.request(
            "prompts/get",
            json!({ "name": prompt["name"], "arguments": { "title": "Arrival" } }),
        );
        let words = text(&got["result"]["messages"][0]["content"]["text"]);
        assert!(catalogue().iter().any(|tool| words.contains(name(tool))), "{words}");
        assert_names_real_tools(words);
    }
    for arguments in [json!({}), json!({ "title": "Dune", "kind": "book" })] {
        assert_eq!(
            client.request("prompts/get", json!({ "name": "add_title", "arguments": arguments }))["error"]
                ["code"],
            -32602
        );
    }
    assert_eq!(
        list(
            &world.stdio(&["--read-only"]).request("prompts/list", json!({}))["result"]["prompts"]
        )
        .len(),
        3
    );
}

#[test]
fn resources_give_the_instances_and_any_tools_schemas_and_names_complete() {
    let world = World::new();
    let mut client = world.stdio(&[]);
    let mut read = |uri: &str| {
        let response = client.request("resources/read", json!({ "uri": uri }));
        response["result"]["contents"][0]["text"]
            .as_str()
            .map(|json| serde_json::from_str::<Value>(json).unwrap())
    };
    assert_eq!(
        read("arrstack://instances").unwrap()[0],
        json!({ "source": "sonarr", "service": "sonarr", "instance": "default", "default": true, "mode": "confirm" })
    );
    assert_eq!(list(&read("arrstack://tools").unwrap()).len(), catalogue().len());
    assert_has(
        &read("arrstack://tools/radarr.movie_search").unwrap(),
        json!({ "input_schema": { "required": ["query"] }, "output_schema": { "type": "object" } }),
    );
    assert_eq!(read("arrstack://tools/nothing"), None);

    for (reference, argument, typed, first) in [
        (json!({ "type": "ref/prompt", "name": "add_title" }), "kind", "mo", "movie"),
        (
            json!({ "type": "ref/resource", "uri": "arrstack://tools/{tool_name}" }),
            "tool_name",
            "movie_del",
            "radarr.movie_delete",
        ),
    ] {
        let completion = client.request(
            "completion/complete",
            json!({ "ref": reference, "argument": { "name": argument, "value": typed } }),
        );
        assert_eq!(completion["result"]["completion"]["values"][0], first);
    }
}
