//! What `issue.conclude` takes for proof.

use super::*;
use crate::support::queues::*;

#[track_caller]
fn assert_refused(agent: &mut Client, thread: &Value, seen: &str) {
    assert_error(&conclude(agent, thread, "resolved"), "invalid_arguments", &[seen]);
    assert_eq!(agent.call("issue.get", thread.clone())["status"], "open");
}

#[test]
fn a_stuck_download_is_resolved_only_once_its_replacement_is_in_the_library() {
    let world = household();
    let mut agent = caller(&world, "agent");
    let download = stuck(&mut agent, "dangerous");
    let thread = report(&mut agent, download.clone());
    assert_eq!(report(&mut caller(&world, "admin"), download.clone()), thread);

    let remedy = json!({ "queue_id": download["queue_id"], "remedy": "replace" });
    let proposed = propose(&mut agent, &thread, "remediate_queue", remedy);
    assert_refused(&mut agent, &thread, "dangerous");
    approve(&world, &proposed);
    assert_refused(&mut agent, &thread, "on its way");

    world.demo.patch("radarr", "downloads/The.Matrix.Reloaded", json!({ "finish": true }));
    world.demo.reply("radarr", "GET /api/v3/history", 500, &json!({}));
    assert_error(
        &conclude(&mut agent, &thread, "resolved"),
        "upstream_unavailable",
        &["Nothing could be proved"],
    );
    world.demo.heal("radarr");
    let concluded = conclude(&mut agent, &thread, "resolved");
    assert_eq!(concluded["status"], "resolved", "{concluded}");
    assert_says(text(&concluded["proof"]), &["replacement has been imported"]);
}

#[test]
fn a_row_that_has_only_gone_is_no_proof() {
    let world = household();
    let mut agent = caller(&world, "agent");
    let download = stuck(&mut agent, "not_upgrade");
    let thread = report(&mut agent, download.clone());
    world.demo.empty_queues();
    assert_refused(&mut agent, &thread, "neither imported nor replaced");
    assert_eq!(conclude(&mut agent, &thread, "wont_fix")["status"], "awaiting_owner");
    assert_error(&agent.call("issue.report", download), "not_found", &["stack.triage"]);
}

#[test]
fn a_download_that_is_stuck_again_after_it_was_resolved_is_a_new_problem() {
    let world = household();
    let mut agent = caller(&world, "agent");
    let download = stuck(&mut agent, "dangerous");
    let first = report(&mut agent, download.clone());
    assert_has(
        &close_as_owner(&world, &first, "resolved"),
        json!({ "status": "resolved", "proof": null }),
    );
    let second = report(&mut agent, download.clone());
    assert_ne!(second, first);
    close_as_owner(&world, &second, "wont_fix");
    assert_eq!(report(&mut agent, download), second);
}

#[test]
fn a_discard_is_proved_by_its_repair_unless_the_app_did_nothing() {
    let world = household();
    let mut agent = caller(&world, "agent");
    let download = stuck(&mut agent, "not_upgrade");
    let thread = report(&mut agent, download.clone());
    for inert in [true, false] {
        assert_refused(&mut agent, &thread, "not_upgrade");
        world.demo.patch("radarr", "settings", json!({ "inert": inert }));
        let proposed =
            propose(&mut agent, &thread, "remediate_queue", with(&download, "remedy", "discard"));
        world.run(&["proposals", "approve", text(&proposed["proposal_id"]), "--yes"]);
    }
    assert_eq!(conclude(&mut agent, &thread, "resolved")["status"], "resolved");
}

#[test]
fn a_download_that_recovers_is_resolved_once_it_is_imported() {
    let world = household();
    only(&world, "radarr", [public(download("Slow", 15, stalled()))]);
    let mut agent = caller(&world, "agent");
    let download = stuck(&mut agent, "stalled");
    let thread = report(&mut agent, download);
    world.demo.patch("radarr", "downloads/Slow", json!({ "recover": true }));
    assert_refused(&mut agent, &thread, "not imported yet");
    world.demo.patch("radarr", "downloads/Slow", json!({ "finish": true }));
    assert_eq!(conclude(&mut agent, &thread, "resolved")["status"], "resolved");
}

#[test]
fn an_unmatched_download_is_resolved_once_it_is_imported_by_hand() {
    let world = household();
    let mut agent = caller(&world, "agent");
    let download = stuck(&mut agent, "unmatched");
    let thread = report(&mut agent, download.clone());
    let files = agent.call("radarr.import_candidates", json!({ "queue_id": download["queue_id"] }));
    let import = with(
        &with(&download, "title_id", 15),
        "candidate_ids",
        json!([files["items"][0]["candidate_id"]]),
    );
    approve(&world, &propose(&mut agent, &thread, "manual_import", import));
    assert_has(&conclude(&mut agent, &thread, "resolved"), json!({ "status": "resolved" }));
}
