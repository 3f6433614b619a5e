//! What the host adds to health, diagnosis and triage.

use super::*;

fn stop(world: &World, container: &str) {
    world.demo.patch("unraid", &format!("containers/{container}"), json!({ "state": "exited" }));
}

fn health_of(client: &mut Client, source: &str) -> Value {
    let health = client.call("stack.health", json!({}));
    list(&health["items"]).iter().find(|row| row["source"] == source).unwrap().clone()
}

#[test]
fn one_diagnosis_names_the_stopped_container_and_its_next_call_fixes_it() {
    for services in ["", "SONARR_ UNRAID_"] {
        let mut world = World::new();
        world.variables.retain(|name, _| {
            !name.contains("_URL") || services.split(' ').any(|it| name.starts_with(it))
        });
        stop(&world, "sonarr");
        let mut client = world.stdio(&[]);
        let question = json!({ "query": "severance", "season": 1, "episode": 1 });
        let diagnosis = client.call("stack.diagnose", question.clone());
        let row = &diagnosis["items"][0];
        assert_says(
            &row["evidence"].to_string(),
            &["sonarr's container on unraid", "a guess", "is not running", "Exited (137)"],
        );
        assert_eq!(
            diagnosis["containers"][0]["last_log_lines"][2]["message"],
            "Out of memory: killed"
        );
        assert_has(&diagnosis, json!({ "certain": false, "next": [row["next"][0]] }));

        let next = &row["next"][0];
        assert_eq!(client.call(text(&next["tool"]), next["arguments"].clone())["state"], "running");
        let healed = json!({ "containers": null, "items": [{ "source": "sonarr", "verdict": "available" }] });
        assert_has(&client.call("stack.diagnose", question), healed);
    }
}

#[test]
fn health_gives_the_container_of_what_is_unreachable() {
    let mut world = World::new();
    stop(&world, "radarr");
    let start =
        json!([{ "tool": "unraid.container_control", "arguments": control("radarr", "start") }]);
    let guessed = json!({ "reachable": false, "container": { "name": "radarr", "state": "exited", "is_guess": true }, "next": start });
    assert_has(&health_of(&mut world.stdio(&[]), "radarr"), guessed.clone());
    assert_has(&health_of(&mut world.stdio(&["--read-only"]), "radarr"), json!({ "next": null }));

    // An older API knows no port of a container that is down.
    world.demo.patch(
        "unraid",
        "settings",
        json!({ "lacking": ["docker.containers.templatePorts", "docker.logs"] }),
    );
    assert_has(&health_of(&mut world.stdio(&[]), "radarr"), guessed);
    let named = health_of(&mut world.set("RADARR_CONTAINER", "tdarr").stdio(&[]), "radarr");
    assert_has(
        &named["container"],
        json!({ "name": "tdarr", "is_guess": false, "last_log_lines": null }),
    );

    world.demo.reply("sonarr", "*", 500, &json!({}));
    assert_has(
        &health_of(&mut world.stdio(&[]), "sonarr"),
        json!({ "container": { "state": "running" }, "next": null }),
    );
}

#[test]
fn health_reports_the_array_disks_pools_and_ups() {
    let world = World::new();
    let mut client = world.stdio(&[]);
    let host = json!({ "array_state": "started", "disks": 5, "faulty_disks": 0, "pools": [{ "name": "cache" }, { "name": "anime" }], "ups": [{ "charge_pct": 100 }] });
    assert_has(
        &health_of(&mut client, "unraid"),
        json!({ "host": host, "warnings": [{ "level": "warning", "check": "space" }] }),
    );

    world.demo.patch("unraid", "hardware/disk2", json!({ "status": "DISK_DSBL", "numErrors": 12 }));
    world.demo.patch("unraid", "hardware/ups", json!({ "status": "ONBATT" }));
    assert_says(
        &health_of(&mut client, "unraid")["warnings"].to_string(),
        &["disk2\\\" is disabled", "12 errors", "ONBATT"],
    );
    assert_eq!(client.call("stack.health", json!({}))["overall_ok"], false);

    world.demo.patch("unraid", "settings", json!({ "failing": ["upsDevices"] }));
    client.call_and_confirm("unraid.array_control", json!({ "operation": "stop" }));
    assert_has(
        &health_of(&mut client, "unraid"),
        json!({ "error": null, "host": { "array_state": "stopped", "ups": null } }),
    );
    assert_says(
        text(&health_of(&mut client, "sonarr")["container"]["finding"]),
        &["array on unraid is not started"],
    );
}

#[test]
fn triage_names_the_pool_and_the_share_that_are_full() {
    let triage = World::new().call("stack.triage", &json!({}), &[]);
    let has_names = |row: &&Value| row["full_storage"].is_array();
    let [row] =
        list(&triage["items"]).iter().filter(has_names).collect::<Vec<_>>().try_into().unwrap();
    let full = ["pool", "share"]
        .map(|kind| format!("On unraid, the {kind} \"anime\" has 1.0 GB free of 2.0 TB."));
    assert_has(row, json!({ "problem": "no_space", "full_storage": full }));
}

#[test]
fn a_disk_that_the_api_no_longer_lists_and_what_cannot_be_read_are_not_well() {
    let world = World::new();
    world.demo.patch(
        "unraid",
        "hardware/disk2",
        json!({ "status": "DISK_NP_DSBL", "device": null }),
    );
    world.demo.patch("unraid", "hardware/disk1", json!({ "status": null }));
    world.demo.patch("unraid", "settings", json!({ "forbidden": ["upsDevices"] }));
    let health = health_of(&mut world.stdio(&[]), "unraid");
    assert_has(
        &health["warnings"][0],
        json!({ "level": "error", "message": "1 disk dropped out of the array." }),
    );
    assert_says(&health["warnings"].to_string(), &["has no status", "may not read the UPS"]);
}

#[test]
fn a_guess_follows_a_borrowed_network_and_starts_no_stranger() {
    let mut world = World::new();
    stop(&world, "sonarr");
    let port = url::Url::parse(world.demo.url("sonarr")).unwrap().port().unwrap();
    let container = |name: &str, state: &str, network: &str, port: u16| json!({ "id": name, "names": [name], "state": state, "hostConfig": { "networkMode": network }, "templatePorts": [{ "publicPort": port }] });
    let vpn = [
        container("vpn", "RUNNING", "bridge", port),
        container("sonarr", "EXITED", "container:vpn", 1),
    ];
    for (containers, name, offers_start) in [
        (json!(vpn), "sonarr", true),
        (json!([container("wiki", "EXITED", "bridge", port)]), "wiki", false),
    ] {
        world.demo.heal("unraid");
        world.demo.reply(
            "unraid",
            "*",
            200,
            &json!({ "data": { "docker": { "containers": containers } } }),
        );
        let health = health_of(&mut world.stdio(&[]), "sonarr");
        assert_eq!(
            (text(&health["container"]["name"]), health["next"].is_array()),
            (name, offers_start)
        );
    }
    let mistyped = health_of(&mut world.set("SONARR_CONTAINER", "sonar").stdio(&[]), "sonarr");
    assert_says(text(&mistyped["container"]["finding"]), &["no container called \"sonar\""]);
}
