//! Unraid's own tools, and its part in the stack's.

mod raw;
mod stack;

use crate::support::*;

const NO_WRITES: [Value; 0] = [];

fn documents(world: &World) -> Vec<String> {
    world.demo.requests("unraid").iter().map(|it| text(&it["body"]["query"]).to_owned()).collect()
}

fn control(container: &str, operation: &str) -> Value {
    json!({ "container": container, "operation": operation })
}

#[test]
fn sizes_are_bytes_whatever_unit_the_api_used() {
    let world = World::new();
    let mut client = world.stdio(&[]);
    let disk1 = json!({ "size": 8_000_000_000_000_u64, "total_space": 8_000_000_000_000_u64, "free_space": 3_000_000_000_000_u64 });
    let array =
        json!({ "state": "started", "total_space": 12_000_000_000_000_u64, "items": [disk1] });
    assert_has(&client.call("unraid.array", json!({ "name_contains": "DISK1" })), array);
    assert_eq!(
        column(&client.call("unraid.shares", json!({ "name_contains": "anime" })), "free_space"),
        json!([1_000_000_000])
    );
    assert_eq!(client.call("unraid.disks", json!({}))["items"][0]["size"], 8_000_000_000_000_u64);
    assert_eq!(client.call("unraid.metrics", json!({}))["memory"]["total"], 32_000_000_000_u64);
}

#[test]
fn lists_filter_by_name_and_state() {
    let world = World::new();
    world.demo.patch("unraid", "hardware/disk2", json!({ "status": "DISK_DSBL" }));
    let mut client = world.stdio(&[]);
    for (tool, filter, names) in [
        ("containers", json!({ "state": "exited" }), json!(["tdarr"])),
        (
            "containers",
            json!({ "state": "running", "name_contains": "DARR" }),
            json!(["radarr", "lidarr"]),
        ),
        ("vms", json!({ "state": "shutoff" }), json!(["Windows"])),
        ("array", json!({ "state": "faulty" }), json!(["disk2"])),
        ("array", json!({ "state": "asleep" }), json!(["parity", "disk2"])),
    ] {
        assert_eq!(column(&client.call(&format!("unraid.{tool}"), filter), "name"), names);
    }
    let logs = client.call("unraid.container_logs", json!({ "container": "TDARR", "limit": 1 }));
    assert_eq!(column(&logs, "message"), json!(["Out of memory: killed"]));
    assert_eq!(client.call("unraid.log_read", json!({ "contains": "KERNEL" }))["total"], 2);
    assert_eq!(client.call("unraid.notifications", json!({ "importance": "alert" }))["total"], 1);
}

#[test]
fn only_a_tool_that_says_so_asks_for_what_wakes_disks() {
    let world = World::new();
    let mut client = world.stdio(&[]);
    let asks_the_host = |tool: &&Value| {
        ["unraid.", "stack.health", "stack.triage"]
            .iter()
            .any(|it| examples::name(tool).starts_with(it))
    };
    for tool in examples::subjects().filter(asks_the_host).filter(|tool| examples::is_read(tool)) {
        let (before, arguments) = (documents(&world).len(), examples::arguments(tool, &mut client));
        client.call(examples::name(tool), arguments);
        let wakes = documents(&world)[before..]
            .iter()
            .any(|it| it.contains("smartStatus") || it.contains("temperature"));
        assert_eq!(wakes, examples::name(tool) == "unraid.disks");
        assert!(!wakes || text(&tool["description"]).contains("can wake sleeping disks"));
    }
}

#[test]
fn a_field_that_is_lacking_or_fails_costs_that_field_and_is_named() {
    let world = World::new();
    let mut client = world.stdio(&[]);
    let faults = json!({ "lacking": ["metrics.network", "docker.containers.templatePorts", "docker.logs", "remoteAccess"], "failing": ["metrics.cpu", "vms"], "forbidden": ["rclone"] });
    world.demo.patch("unraid", "settings", faults);

    let missing = json!([{ "field": "metrics.cpu", "reason": "Failed to retrieve metrics.cpu" }, { "field": "metrics.network", "reason": "This version of the API lacks it." }]);
    assert_has(
        &client.call("unraid.metrics", json!({})),
        json!({ "cpu": null, "memory": { "used_pct": 25.0 }, "missing": missing }),
    );
    assert_has(
        &client.call("unraid.containers", json!({})),
        json!({ "total": 13, "missing": [{ "field": "docker.containers.templatePorts" }] }),
    );
    let settings = json!({ "flash": { "vendor": "Demo" }, "rclone_remotes": null, "missing": [{ "field": "rclone" }, { "field": "remoteAccess" }] });
    assert_has(&client.call("unraid.settings", json!({})), settings);

    // Where it is the list itself, nothing passes for an empty one.
    assert_error(
        &client.call("unraid.vms", json!({})),
        "upstream_bad_request",
        &["Failed to retrieve vms"],
    );
    assert_error(
        &client.call("unraid.container_logs", json!({ "container": "tdarr" })),
        "upstream_bad_request",
        &["lacks that field"],
    );
}

#[test]
fn errors_beside_data_are_named_beside_it() {
    let world = World::new();
    let reply = json!({ "data": { "metrics": { "cpu": null, "memory": { "total": "8" } } }, "errors": [{ "message": "No sensor", "path": ["metrics", "cpu"] }] });
    world.demo.reply("unraid", "*", 200, &reply);
    let mut client = world.stdio(&[]);
    let missing = json!([{ "field": "metrics.cpu", "reason": "No sensor" }]);
    assert_has(
        &client.call("unraid.metrics", json!({})),
        json!({ "memory": { "total": 8 }, "missing": missing }),
    );
    let raw = client.call(
        "unraid.query",
        json!({ "document": "{ metrics { cpu { percentTotal } memory { total } } }" }),
    );
    assert_has(
        &raw,
        json!({ "data": { "metrics": { "memory": { "total": "8" } } }, "missing": missing }),
    );
}

#[test]
fn a_ups_that_says_nothing_is_not_given_made_up_readings() {
    let world = World::new();
    world.demo.patch("unraid", "hardware/ups", json!({ "name": "My UPS", "status": "Online" }));
    assert_has(
        &world.call("unraid.ups", &json!({}), &[]),
        json!({ "items": [{ "status": null, "charge_pct": null }] }),
    );
}

#[test]
fn stopping_resetting_and_correcting_are_destructive_plans_and_the_rest_are_not() {
    let world = World::new();
    let mut client = world.stdio(&[]);
    let vm = |operation: &str| json!({ "vm": "home assistant", "operation": operation });
    let parity =
        |operation: &str, correct: bool| json!({ "operation": operation, "correct": correct });
    let steps = [
        ("container_control", control("plex", "pause"), false, "paused"),
        ("container_control", control("plex", "start"), false, "running"),
        ("container_control", control("plex", "restart"), true, "running"),
        ("container_control", control("plex", "update"), true, "running"),
        ("container_control", control("plex", "stop"), true, "exited"),
        ("vm_control", vm("pause"), false, "paused"),
        ("vm_control", vm("resume"), false, "running"),
        ("vm_control", vm("reboot"), true, "running"),
        ("vm_control", vm("reset"), true, "running"),
        ("vm_control", vm("stop"), true, "shutoff"),
        ("parity_control", parity("start", false), false, "running"),
        ("parity_control", parity("pause", false), false, "paused"),
        ("parity_control", parity("cancel", false), false, "cancelled"),
        ("parity_control", parity("start", true), true, "running"),
    ];
    for (verb, arguments, asks, state) in steps {
        let tool = format!("unraid.{verb}");
        let first = client.call(&tool, arguments.clone());
        assert_eq!(first["needs_confirm"] == true, asks, "{arguments}: {first}");
        let done = if asks { client.call(&tool, confirmed(&arguments, &first)) } else { first };
        assert_has(&done, json!({ "changed": true, "state": state }));
    }
    assert_eq!(client.call("unraid.container_control", control("plex", "stop"))["changed"], false);
    assert_eq!(world.demo.writes().len(), 14);
}

#[test]
fn part_of_a_name_stops_nothing() {
    let world = World::new();
    let refusal = world.call("unraid.container_control", &control("son", "stop"), &["--yes"]);
    assert_error(&refusal, "not_found", &["candidates"]);
    assert!(list(&refusal["error"]["candidates"]).contains(&json!("sonarr")));
    assert_eq!(world.demo.writes(), NO_WRITES);
}

#[test]
fn a_plan_names_what_will_stop() {
    let mut world = World::new();
    world.set("RADARR_CONTAINER", "radarr");
    let mut client = world.stdio(&[]);
    let mut summary = |tool, arguments| text(&client.call(tool, arguments)["summary"]).to_owned();
    assert_says(
        &summary("unraid.container_control", control("radarr", "stop")),
        &["\"radarr\" (runs radarr)."],
    );
    assert_says(
        &summary("unraid.container_remove", json!({ "container": "sonarr" })),
        &["(runs sonarr, at a guess)", "killed first"],
    );

    let stop = json!({ "operation": "stop" });
    let plan = client.call("unraid.array_control", stop.clone());
    assert_says(
        text(&plan["summary"]),
        &["12 containers", "\"jellyfin\" (runs jellyfin", "1 VM: \"Home Assistant\""],
    );
    assert!(
        !text(&plan["summary"]).contains("tdarr") && !text(&plan["summary"]).contains("Windows")
    );
    client.call("unraid.vm_control", json!({ "vm": "Windows", "operation": "start" }));
    assert_error(
        &client.call("unraid.array_control", confirmed(&stop, &plan)),
        "stale_plan",
        &["Windows"],
    );

    world.demo.patch("unraid", "settings", json!({ "failing": ["vms"] }));
    assert_says(
        text(&client.call("unraid.array_control", stop)["summary"]),
        &["every VM that is running", "could not be read"],
    );
}

#[test]
fn a_change_that_is_refused_or_has_no_effect_is_no_success() {
    let world = World::new();
    let mut client = world.stdio(&[]);
    let mut start = || client.call("unraid.container_control", control("tdarr", "start"));
    world.demo.patch("unraid", "settings", json!({ "forbidden": ["mutation.docker.start"] }));
    assert_error(&start(), "upstream_auth_failed", &["no permission", "ADMIN"]);
    let accepted = json!({ "data": { "docker": { "start": { "id": "x" } } } }).to_string();
    world.demo.fault_method(
        "unraid",
        "WRITE",
        json!({ "kind": "reply", "status": 200, "body": accepted }),
    );
    assert_error(&start(), "upstream_unexpected", &["Exited (137)", "unraid.container_logs"]);
}

#[test]
fn the_variables_of_other_servers_work_and_doctor_explains_a_self_signed_certificate() {
    let mut world = World::unconfigured();
    let (url, key) =
        (format!("{}/graphql", world.demo.url("unraid")), world.demo.key("unraid").to_owned());
    world.set("UNRAID_API_URL", &url).set("UNRAID_API_KEY", &key);
    assert_eq!(world.call("unraid.system_status", &json!({}), &[])["hostname"], "Tower");

    let greeting = br#"{"data":{"info":{"id":"x"}}}"#;
    let (server, _) =
        Scripted::with_private_certificate("Content-Type: application/json\r\n", greeting);
    world.set("UNRAID_API_URL", &format!("https://127.0.0.1:{}/graphql", server.port));
    let finding = world.run(&["doctor", "--json"]).json()["items"][0].take();
    assert_eq!(finding["cause"], "tls");
    assert_says(text(&finding["fix"]), &["self-signed", "UNRAID_API_SKIP_TLS_VERIFY=true"]);
    assert_eq!(world.set("UNRAID_API_SKIP_TLS_VERIFY", "true").run(&["doctor"]).code, 0);
}

#[test]
fn doctor_tells_a_wrong_key_from_one_that_lacks_a_permission() {
    let mut world = World::new();
    let finding = |world: &World| {
        list(&world.run(&["doctor", "--json"]).json()["items"]).last().unwrap().clone()
    };
    world.demo.patch("unraid", "settings", json!({ "forbidden": ["docker", "shares"] }));
    assert_eq!(finding(&world)["ok"], true);
    assert_says(text(&finding(&world)["warnings"][0]), &["SHARE, DOCKER", "VIEWER"]);
    world.demo.patch("unraid", "settings", json!({ "forbidden": ["info"] }));
    assert_has(&finding(&world), json!({ "ok": false, "cause": "missing_permission" }));
    assert_has(
        &finding(world.set("UNRAID_API_KEY", "not-the-right-key")),
        json!({ "cause": "wrong_key" }),
    );
}

#[test]
fn the_server_has_a_prompt_only_where_it_is_configured() {
    let mut world = World::new();
    let summary = |world: &World| {
        world.stdio(&[]).request("prompts/get", json!({ "name": "server_summary" }))
    };
    let steps = summary(&world)["result"]["messages"][0]["content"]["text"].take();
    assert_names_real_tools(text(&steps));
    assert_says(text(&steps), &["unraid.array"]);
    world.variables.retain(|name, _| !name.starts_with("UNRAID"));
    assert!(summary(&world)["error"].is_object());
}

#[test]
fn cancelling_a_rebuild_is_destructive_and_a_request_is_not_yet_a_change() {
    let world = World::new();
    let mut client = world.stdio(&[]);
    client.call("unraid.parity_control", json!({ "operation": "start" }));
    world.demo.patch("unraid", "hardware/disk2", json!({ "status": "DISK_INVALID" }));
    let cancel = json!({ "operation": "cancel" });
    let plan = client.call("unraid.parity_control", cancel.clone());
    let accepted = json!({ "data": { "parityCheck": { "cancel": [] } } }).to_string();
    world.demo.fault_method(
        "unraid",
        "WRITE",
        json!({ "kind": "reply", "status": 200, "body": accepted }),
    );
    let answer = client.call("unraid.parity_control", confirmed(&cancel, &plan));
    assert_has(&answer, json!({ "state": "running", "changed": false }));
    assert_says(text(&answer["hint"]), &["not there yet"]);
}
