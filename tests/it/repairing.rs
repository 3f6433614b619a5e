//! `stack.repair` and `stack.repair_status`

use crate::support::queues::*;
use crate::support::*;

const TOOL: &str = "stack.repair";
const STATUS: &str = "stack.repair_status";

/// The flags of each removal so far.
fn removals(world: &World) -> Vec<String> {
    world.demo.writes().iter().filter(|write| write["method"] == "DELETE").map(flags).collect()
}

/// The arguments that name the one troubled download of Radarr's with this problem.
fn naming(client: &mut Client, problem: &str, remedy: &str) -> Value {
    let triage = client.call("stack.triage", json!({ "source": "radarr" }));
    let row = list(&triage["items"]).iter().find(|row| row["problem"] == problem).unwrap();
    json!({ "source": "radarr", "queue_ids": [row["queue_id"]], "remedies": [remedy] })
}

fn two_fakes(world: &World) {
    let fake = |(name, id)| download(name, id, rejected(DANGEROUS));
    only(world, "radarr", [("Fake.A", 5), ("Fake.B", 24)].map(fake));
}

#[test]
fn the_default_plan_replaces_discards_and_ignores_and_proves_each() {
    let world = World::new();
    let mut client = world.stdio(&[]);
    let plan = client.call(TOOL, json!({}));
    let words =
        ["Repair 3 downloads", "Matrix.Reloaded", "Parasite", "Chernobyl", "no recycle bin"];
    assert_says(text(&plan["summary"]), &words);
    assert_eq!(world.demo.writes(), [] as [Value; 0]);

    let report = client.call(TOOL, confirmed(&json!({}), &plan));
    assert_eq!(column(&report, "remedy"), json!(["replace", "discard", "ignore"]));
    assert_eq!(column(&report, "outcome"), json!(["in_progress", "fixed", "fixed"]));
    let flags = ["false false true false", "true true false false", "true false true false"];
    assert_eq!(removals(&world), flags);
    assert!(list(&report["left"]).iter().any(|row| row["problem"] == "no_space"));

    // In another process, once the replacement has arrived.
    drop(client);
    world.demo.patch("radarr", "downloads/The.Matrix.Reloaded", json!({ "finish": true }));
    let status = world.call(STATUS, &json!({ "repair_id": report["repair_id"] }), &[]);
    assert_eq!(column(&status, "outcome"), json!(["fixed", "fixed", "fixed"]));
    assert_has(&world.call(TOOL, &json!({}), &[]), json!({ "items": [], "needs_confirm": null }));
}

#[test]
fn a_named_row_is_imported_and_verified() {
    let world = World::new();
    let mut client = world.stdio(&[]);
    let arguments = naming(&mut client, "matched_by_id", "import");
    let report = client.call_and_confirm(TOOL, arguments);
    assert_has(&report, json!({ "items": [{ "remedy": "import", "outcome": "fixed" }] }));
    assert_eq!(client.call("radarr.files", json!({ "radarr_id": 12 }))["total"], 1);
}

#[test]
fn what_the_app_accepts_and_does_not_do_is_not_fixed() {
    let world = World::new();
    for app in ["sonarr", "radarr"] {
        world.demo.patch(app, "settings", json!({ "inert": true }));
    }
    let mut client = world.stdio(&[]);
    let report = client.call_and_confirm(TOOL, json!({}));
    assert_eq!(column(&report, "outcome"), json!(["not_fixed", "not_fixed", "not_fixed"]));
    let import = naming(&mut client, "matched_by_id", "import");
    assert_eq!(column(&client.call_and_confirm(TOOL, import), "outcome"), json!(["not_fixed"]));
}

#[test]
fn a_replacement_that_is_never_grabbed_is_partly_fixed() {
    let world = World::new();
    two_fakes(&world);
    world.demo.patch("radarr", "settings", json!({ "redownloads": false }));
    let report = world.stdio(&[]).call_and_confirm(TOOL, json!({}));
    assert_eq!(column(&report, "outcome"), json!(["partly_fixed", "partly_fixed"]));
    assert_eq!(removals(&world).len(), 1, "removals with the same flags share a request");
}

#[test]
fn what_cannot_be_read_afterwards_is_checked_later() {
    let world = World::new();
    only(&world, "radarr", [download("Worse", 10, rejected(NOT_UPGRADE))]);
    world.demo.reply("radarr", "GET /api/v3/command", 400, &json!({}));
    let mut client = world.stdio(&[]);
    let report = client.call_and_confirm(TOOL, json!({}));
    assert_has(
        &report,
        json!({ "items": [{ "outcome": "could_not_check" }], "next": [{ "tool": STATUS }] }),
    );
    world.demo.heal("radarr");
    assert_eq!(column(&client.call(STATUS, json!({})), "outcome"), json!(["fixed"]));
    assert_error(&client.call(STATUS, json!({ "repair_id": "nope" })), "not_found", &["30 days"]);
}

#[test]
fn a_download_that_cannot_be_examined_is_not_put_down_to_the_user() {
    let world = World::new();
    two_fakes(&world);
    world.demo.reply("radarr", "GET /api/v3/history", 400, &json!({ "message": "Broken" }));
    let report = world.stdio(&[]).call(TOOL, json!({}));
    assert_says(text(&report["msg"]), &["could not be examined"]);
    assert_says(text(&report["left"][0]["error"]), &["Broken"]);
    assert!(world.demo.writes().is_empty());
}

#[test]
fn a_token_covers_neither_what_has_recovered_nor_what_is_new() {
    let world = World::new();
    two_fakes(&world);
    let mut client = world.stdio(&[]);
    let plan = client.call(TOOL, json!({}));
    world.demo.patch("radarr", "downloads/Fake.A", json!({ "recover": true }));
    let report = client.call(TOOL, confirmed(&json!({}), &plan));
    assert_eq!(column(&report, "title"), json!(["Fake.B"]));
    assert_says(text(&report["not_attempted"][0]), &["Fake.A"]);

    only(&world, "radarr", [download("Fake.C", 13, rejected(DANGEROUS))]);
    let plan = client.call(TOOL, json!({}));
    world.demo.stage("radarr", "downloads", json!([download("Fake.D", 17, rejected(DANGEROUS))]));
    assert_eq!(client.call(TOOL, confirmed(&json!({}), &plan))["ok"], false);
    assert_eq!(removals(&world).len(), 1);
}

#[test]
fn the_default_plan_leaves_what_only_a_person_may_decide() {
    let world = World::new();
    let fake = |id| download("Left", id, rejected(DANGEROUS));
    let failed = |release| json!({ "event": "failed", "release": release, "title_id": 24 });
    world.demo.stage("radarr", "history", json!([failed("First"), failed("Second")]));
    let mut client = world.stdio(&[]);
    for (staged, reason) in [
        (private(fake(5)), "private torrent"),
        (with(&private(fake(5)), "indexer", "Elsewhere"), "not known to be public"),
        (with(&fake(5), "foreign", true), "did not grab it"),
        (with(&fake(5), "title_id", Value::Null), "which title"),
        (fake(24), "replaced twice"),
        (public(download("Left", 15, stalled())), "long enough"),
        (download("Left", 13, rejected(NOT_UPGRADE)), "library lacks"),
        (download("Left", 13, rejected("Not enough free space")), "Free space"),
    ] {
        only(&world, "radarr", [staged]);
        let report = client.call(TOOL, json!({}));
        assert_has(&report, json!({ "needs_confirm": null, "left": [{ "title": "Left" }] }));
        assert_says(text(&report["left"][0]["reason"]), &[reason]);
    }
    assert_eq!(world.demo.writes(), [] as [Value; 0]);
}

#[test]
fn a_public_torrent_is_replaced_once_it_has_stood_still() {
    let world = World::configured(IMPATIENT);
    only(&world, "radarr", [public(download("Slow", 15, stalled()))]);
    let mut client = world.stdio(&[]);
    let plan = eventually(|| Some(client.call(TOOL, json!({}))).filter(|it| it["left"].is_null()));
    let report = client.call(TOOL, confirmed(&json!({}), &plan));
    assert_has(&report, json!({ "items": [{ "remedy": "replace", "outcome": "in_progress" }] }));
}

#[test]
fn the_download_client_says_whether_a_finished_torrent_can_go() {
    let world = World::new();
    only(&world, "radarr", [public(download("Fake", 5, rejected(DANGEROUS)))]);
    let mut client = world.stdio(&[]);
    let cross_seed = json!({ "name": "Twin", "content_path": "/data/twin" });
    for (torrent, reason) in [
        (json!({ "private": true }), "private torrent"),
        (json!({ "ratio": 0.1, "ratio_limit": 2.0 }), "owes seeding"),
        (json!({ "content_path": "/data/twin" }), "owes seeding"),
    ] {
        world.demo.stage(
            "qbittorrent",
            "torrents",
            json!([with(&torrent, "name", "Fake"), cross_seed]),
        );
        assert_says(text(&client.call(TOOL, json!({}))["left"][0]["reason"]), &[reason]);
    }
    world.demo.stage("qbittorrent", "torrents", json!([{ "name": "Fake" }]));
    assert_eq!(column(&client.call_and_confirm(TOOL, json!({})), "remedy"), json!(["replace"]));
}

#[test]
fn naming_a_remedy_overrules_an_objection_but_never_imports_danger() {
    let world = World::new();
    only(&world, "radarr", [private(download("Fake", 5, rejected(DANGEROUS)))]);
    let mut client = world.stdio(&[]);
    let import = naming(&mut client, "dangerous", "import");
    assert_error(&client.call(TOOL, import.clone()), "invalid_arguments", &["dangerous"]);
    let unnamed = client.call(TOOL, json!({ "queue_ids": import["queue_ids"] }));
    assert_has(&unnamed, json!({ "needs_confirm": null, "left": [{ "title": "Fake" }] }));
    assert_eq!(world.demo.writes(), [] as [Value; 0]);

    let discard = with(&import, "remedies", json!(["discard"]));
    let plan = client.call(TOOL, discard.clone());
    assert_says(text(&plan["summary"]), &["Only because it was named", "private torrent"]);
    assert_eq!(column(&client.call(TOOL, confirmed(&discard, &plan)), "outcome"), json!(["fixed"]));
}

#[test]
fn an_objection_that_arises_after_the_plan_spoils_its_token() {
    let world = World::new();
    let mut client = world.stdio(&[]);
    let discard = naming(&mut client, "not_upgrade", "discard");
    let plan = client.call(TOOL, discard.clone());
    let file_id = column(&client.call("radarr.files", json!({ "radarr_id": 10 })), "file_id");
    client.call_and_confirm("radarr.files_delete", json!({ "radarr_id": 10, "file_ids": file_id }));
    assert_error(&client.call(TOOL, confirmed(&discard, &plan)), "stale_plan", &["library lacks"]);
}

#[test]
fn a_row_that_vanished_with_its_download_client_is_not_fixed_when_it_returns() {
    let world = World::new();
    only(&world, "radarr", [download("Worse", 10, rejected(NOT_UPGRADE))]);
    let mut client = world.stdio(&[]);
    assert_eq!(column(&client.call_and_confirm(TOOL, json!({})), "outcome"), json!(["fixed"]));
    only(&world, "radarr", [download("Worse", 10, rejected(NOT_UPGRADE))]);
    assert_eq!(column(&client.call(STATUS, json!({})), "outcome"), json!(["not_fixed"]));
}

#[test]
fn a_discarded_release_that_would_be_grabbed_again_is_blocklisted() {
    let world = World::new();
    let message = "Not a Custom Format upgrade for existing movie file(s). New: [] (0) do not improve on Existing: [HDR] (5)";
    only(&world, "radarr", [with(&download("Overrated", 10, rejected(message)), "score", 20)]);
    world.stdio(&[]).call_and_confirm(TOOL, json!({}));
    assert_eq!(removals(&world), ["true true true false"]);
}

#[test]
fn after_a_lost_reply_nothing_more_is_sent_and_the_status_tells_what_happened() {
    let world = World::new();
    world.demo.fault_method("radarr", "DELETE", json!({ "kind": "lose_reply" }));
    let mut client = world.stdio(&[]);
    assert_error(&client.call_and_confirm(TOOL, json!({})), "outcome_unknown", &[STATUS]);
    assert_eq!(removals(&world).len(), 1);
    assert_eq!(column(&client.call(STATUS, json!({})), "outcome"), json!(["in_progress"]));
}
