//! Plans that wait for the owner, and `arrstack proposals`.

use std::thread;
use std::time::Duration;

use crate::support::*;

const DELETE: &str = "radarr.movie_delete";
const NO_WRITES: [Value; 0] = [];

fn world(more: &str) -> World {
    World::configured(&format!("permissions: {{fallback: approval}}\n{more}"))
}

fn erase(id: i64) -> Value {
    json!({ "radarr_id": id, "delete_files": true })
}

fn park(client: &mut Client, id: i64) -> String {
    text(&client.call(DELETE, erase(id))["proposal_id"]).to_owned()
}

fn approve(world: &World, id: &str) -> Value {
    let run = world.run(&["proposals", "approve", id, "--yes", "--json"]);
    assert_eq!(run.code, if run.json()["ok"] == true { 0 } else { 1 });
    run.json()
}

fn status(client: &mut Client, id: &str) -> Value {
    client.call("stack.proposal_status", json!({ "proposal_id": id }))
}

#[test]
fn a_delete_waits_and_is_applied_verified_and_logged_on_approval() {
    let world = world("policy: {token_delete_limit: {titles: 0}}");
    let mut client = world.stdio(&[]);
    assert_eq!(
        client.call("radarr.tag_create", json!({ "label": "kids" }))["needs_approval"],
        Value::Null
    );
    let parked = client.call(DELETE, erase(1));
    assert_has(
        &parked,
        json!({ "needs_approval": true, "expires_in_seconds": 86_400, "confirm_token": null, "owner_notified": null }),
    );
    let id = text(&parked["proposal_id"]);
    assert_has(
        &status(&mut client, id),
        json!({ "status": "pending", "tier": "destructive", "summary": parked["summary"] }),
    );
    assert_says(&world.run(&["proposals", "list"]).stdout, &[id, "pending", DELETE]);
    assert_says(&world.run(&["proposals", "show", id]).stdout, &[text(&parked["summary"])]);

    let unasked = world.run(&["proposals", "approve", id]);
    assert_says(&unasked.stderr, &["--yes"]);
    assert_eq!((unasked.code, world.demo.writes().len()), (1, 1));

    assert_has(&approve(&world, id), json!({ "status": "applied", "verified": true }));
    let outcome = status(&mut client, id);
    assert_has(&outcome, json!({ "status": "applied", "verified": true, "decided_by": "local" }));
    assert_says(text(&outcome["detail"]), &["deleted_radarr_id"]);
    let log = client.call("stack.audit_log", json!({ "tool_name": DELETE }));
    assert_has(&log, json!({ "items": [{ "approved_by": "local", "outcome": "applied" }] }));

    assert_error(&approve(&world, id), "stale_plan", &["applied"]);
    assert_eq!(world.run(&["proposals", "deny", id]).code, 1);
    assert_eq!(world.demo.count("radarr", "DELETE /api/v3/movie/1"), 1);
    assert!(!world.run(&["proposals", "list"]).stdout.contains(id));
    assert_says(&world.run(&["proposals", "list", "--all"]).stdout, &[id]);
}

/// A search plans the same change however often it has run, so only the claim can stop a second.
#[test]
fn approvals_at_the_same_moment_apply_once() {
    let world = World::configured("permissions: {fallback: approval, confirm_scope: write}");
    let parked = world.stdio(&[]).call("radarr.search_trigger", json!({ "radarr_ids": [1] }));
    let id = text(&parked["proposal_id"]);
    // They have all read that it waits before any has a plan.
    world.demo.fault_method("radarr", "GET", json!({ "kind": "delay", "millis": 300 }));
    let answers: Vec<_> = thread::scope(|scope| {
        let owners: Vec<_> = (0..4).map(|_| scope.spawn(|| approve(&world, id))).collect();
        owners.into_iter().map(|owner| owner.join().unwrap()).collect()
    });
    assert_eq!(answers.iter().filter(|answer| answer["ok"] == true).count(), 1, "{answers:?}");
    assert_eq!(world.demo.writes().len(), 1);
}

#[test]
fn a_denial_reaches_the_caller_with_its_reason() {
    let world = world("");
    let mut client = world.stdio(&[]);
    let id = park(&mut client, 1);
    assert_eq!(
        world.run(&["proposals", "deny", &id, "--reason", "We still\u{1b}[2J watch it"]).code,
        0
    );
    assert_has(
        &status(&mut client, &id),
        json!({ "status": "denied", "reason": "We still[2J watch it" }),
    );
    assert_error(&approve(&world, &id), "stale_plan", &["denied"]);
    assert_eq!(world.demo.writes(), NO_WRITES);
}

#[test]
fn a_plan_that_has_changed_or_lost_its_target_is_closed_as_stale() {
    let world = world("");
    let mut client = world.stdio(&[]);
    let (grown, gone) = (park(&mut client, 1), park(&mut client, 2));
    world.demo.patch("radarr", "titles/1", json!({ "add_file": true }));
    world.call(DELETE, &json!({ "radarr_id": 2 }), &["--yes"]);
    for id in [grown, gone] {
        assert_error(&approve(&world, &id), "stale_plan", &["proposed anew"]);
        assert_eq!(status(&mut client, &id)["status"], "stale");
    }
    assert_eq!(world.demo.writes().len(), 1);
}

#[test]
fn a_service_that_is_down_or_a_restriction_leaves_it_waiting() {
    let world = world("");
    let id = park(&mut world.stdio(&[]), 1);
    world.demo.reply("radarr", "*", 500, &json!({}));
    assert_error(&approve(&world, &id), "upstream_unavailable", &["still waits"]);
    world.demo.heal("radarr");
    for flag in ["--read-only", "--disable-destructive", "--dry-run"] {
        let refused = world.run(&["proposals", "approve", &id, "--yes", "--json", flag]).json();
        assert_error(&refused, "policy_denied", &[flag]);
    }
    assert_eq!(world.demo.writes(), NO_WRITES);
    assert_eq!(approve(&world, &id)["status"], "applied");
}

#[test]
fn a_write_that_fails_or_goes_unanswered_is_not_called_applied_or_sent_again() {
    let world = world("");
    let mut client = world.stdio(&[]);
    let faults = [
        (1, json!({ "kind": "reply", "status": 400, "body": "{}" }), "failed"),
        (2, json!({ "kind": "drop" }), "unknown"),
    ];
    for (movie, fault, outcome) in faults {
        let (id, route) = (park(&mut client, movie), format!("DELETE /api/v3/movie/{movie}"));
        world.demo.fault("radarr", &route, fault);
        assert_eq!(approve(&world, &id)["ok"], false);
        assert_has(&status(&mut client, &id), json!({ "status": outcome, "verified": null }));
        assert_error(&approve(&world, &id), "stale_plan", &[outcome]);
        assert_eq!(world.demo.count("radarr", &route), 1);
    }
}

#[test]
fn a_proposal_of_a_dry_run_is_only_ever_rehearsed() {
    let world = world("");
    let id = park(&mut world.stdio(&["--dry-run"]), 1);
    assert_error(&approve(&world, &id), "policy_denied", &["--dry-run"]);
    let rehearsed = world.run(&["proposals", "approve", &id, "--yes", "--json", "--dry-run"]);
    assert_eq!(rehearsed.json()["status"], "dry_run");
    assert_eq!(world.demo.writes(), NO_WRITES);
}

#[test]
fn proposals_expire() {
    let world = world("approvals: {expire_after_seconds: 0.01, max_open_per_caller: 1}");
    let mut client = world.stdio(&[]);
    let id = park(&mut client, 1);
    thread::sleep(Duration::from_millis(20));
    assert_eq!(status(&mut client, &id)["status"], "expired");
    assert_error(&approve(&world, &id), "stale_plan", &["expired"]);
    assert_ne!(park(&mut client, 1), id);
    assert_eq!(world.demo.writes(), NO_WRITES);
}

#[test]
fn a_repeat_is_the_same_proposal_and_a_caller_has_only_so_many() {
    let world = world("approvals: {max_open_per_caller: 2}");
    let mut client = world.stdio(&[]);
    let first = park(&mut client, 1);
    assert_ne!(park(&mut client, 2), first);
    assert_eq!(park(&mut client, 1), first);
    assert_error(&client.call(DELETE, erase(3)), "rate_limited", &["max_open_per_caller"]);
    assert_eq!(world.http(MODERN).call(DELETE, erase(3))["needs_approval"], true);
    world.run(&["proposals", "deny", &first]);
    assert_eq!(client.call(DELETE, erase(3))["needs_approval"], true);
}

#[test]
fn no_token_counts_and_no_script_approves() {
    let mut world = World::new();
    let plan = world.stdio(&[]).call(DELETE, erase(1));
    world.configure("permissions: {fallback: approval}");
    let mut client = world.stdio(&["--toolsets", "all"]);
    assert_error(
        &client.call(DELETE, confirmed(&erase(1), &plan)),
        "policy_denied",
        &["Only the owner"],
    );

    let id = park(&mut client, 1);
    assert_error(
        &client.call(DELETE, with(&erase(1), "confirm_token", id.as_str())),
        "confirm_required",
        &[],
    );
    let takes_an_id = |tool: &&Value| tool["inputSchema"]["properties"]["proposal_id"].is_object();
    assert!(client.tools.iter().filter(takes_an_id).all(examples::is_read));
    for action in ["approve", "proposals.approve", "stack.approve"] {
        let code = format!("async () => callTool('{action}', {{proposal_id: '{id}'}})");
        assert_eq!(client.call("stack.run_script", json!({ "code": code }))["ok"], false);
    }
    assert_eq!(world.demo.writes(), NO_WRITES);
}

#[test]
fn a_scripts_held_writes_are_one_proposal() {
    let world = world("");
    let code = "async () => { for (const id of [1, 2]) await tools.radarr.movie_delete({radarr_id: id}); \
        await radarr.post('/tag', {label: 'kids'}); return 'asked' }";
    let parked = world.stdio(&[]).call("stack.run_script", json!({ "code": code }));
    assert_has(
        &parked,
        json!({ "result": "asked", "needs_approval": true, "confirm_token": null }),
    );
    assert_says(text(&parked["summary"]), &["3 changes", "\n2. On radarr", "(1984)"]);
    assert_eq!(world.demo.writes(), NO_WRITES);

    let id = text(&parked["proposal_id"]);
    assert_says(&world.run(&["proposals", "show", id]).stdout, &[text(&parked["summary"])]);
    assert_eq!(approve(&world, id)["status"], "applied");
    assert_eq!(world.demo.writes().len(), 3);
}

#[test]
fn a_proposal_never_acts_on_another_server_of_the_same_name() {
    let mut world = world("");
    let id = park(&mut world.stdio(&[]), 1);
    let other = Demo::start(&[]);
    world.set("RADARR_URL", other.url("radarr"));
    assert_error(&approve(&world, &id), "not_found", &["these servers"]);
    assert_eq!(world.run(&["proposals", "list", "--json"]).json()["waiting_elsewhere"], 1);
    assert_eq!((other.writes().len(), world.demo.writes().len()), (0, 0));
}

#[test]
fn a_secret_is_never_kept_in_a_proposal() {
    let world = World::configured("permissions: {fallback: approval, confirm_scope: write}");
    let label = json!({ "label": world.demo.key("radarr") });
    assert_error(
        &world.stdio(&[]).call("radarr.tag_create", label),
        "invalid_arguments",
        &["secret"],
    );
}

#[test]
fn a_delete_that_the_app_accepts_and_does_not_make_is_not_verified() {
    let world = world("");
    let id = park(&mut world.stdio(&[]), 1);
    world.demo.reply("radarr", "DELETE /api/v3/movie/1", 200, &json!({}));
    assert_has(&approve(&world, &id), json!({ "status": "applied", "verified": false }));
}

#[test]
fn a_repair_is_verified_by_its_own_reading() {
    for is_inert in [false, true] {
        let world = world("");
        world.demo.patch("radarr", "settings", json!({ "inert": is_inert }));
        let mut client = world.stdio(&[]);
        let stuck = client.call("stack.triage", json!({ "source": "radarr" }));
        let discard = json!({ "source": "radarr", "queue_ids": [stuck["items"][0]["queue_id"]], "remedies": ["discard"] });
        let parked = client.call("stack.repair", discard);
        assert_has(
            &approve(&world, text(&parked["proposal_id"])),
            json!({ "verified": !is_inert }),
        );
    }
}

#[test]
fn a_script_that_fails_halfway_says_which_writes_were_made() {
    let world = world("");
    let code = "async () => { for (const id of [1, 2, 3]) await tools.radarr.movie_delete({radarr_id: id}) }";
    let mut client = world.stdio(&[]);
    let parked = client.call("stack.run_script", json!({ "code": code }));
    world.demo.reply("radarr", "DELETE /api/v3/movie/2", 400, &json!({}));
    assert_error(
        &approve(&world, text(&parked["proposal_id"])),
        "upstream_bad_request",
        &["2 of 3"],
    );
    let writes = json!([{ "outcome": "applied" }, { "outcome": "failed" }]);
    let expected = json!({ "status": "failed", "error": { "code": "upstream_bad_request" }, "writes": writes });
    assert_has(&status(&mut client, text(&parked["proposal_id"])), expected);
}

#[test]
fn a_download_client_that_is_down_does_not_close_a_proposal() {
    let world = world("");
    let mut client = world.stdio(&[]);
    let queue_id = client.call("radarr.queue", json!({}))["items"][0]["queue_id"].clone();
    let parked = client.call("radarr.queue_remove", json!({ "queue_ids": [queue_id] }));
    world.demo.patch("radarr", "settings", json!({ "clients_down": ["qBittorrent", "SABnzbd"] }));
    assert_error(
        &approve(&world, text(&parked["proposal_id"])),
        "upstream_unavailable",
        &["still waits"],
    );
}
