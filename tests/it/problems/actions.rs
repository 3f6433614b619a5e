//! The kinds of `issue.propose_action`.

use super::*;
use crate::support::examples::LOOSE_FILES;

#[test]
fn every_kind_is_parked_and_then_applied_by_another_process_in_every_app() {
    for app in ["sonarr", "radarr", "lidarr", "chaptarr"] {
        let world = household();
        // Not even a caller who could apply it does.
        let mut admin = caller(&world, "admin");
        let thread = no_sound(&mut admin);
        let mut first = |verb: &str, arguments| {
            admin.call(&format!("{app}.{verb}"), arguments)["items"][0].clone()
        };
        let title = json!({ format!("{app}_id"): 1 });
        let wanted = if app == "sonarr" { with(&title, "season", 1) } else { title.clone() };
        let (handle, file) =
            (first("releases", wanted)["handle"].clone(), first("files", title)["file_id"].clone());
        let blocked = queues::download("Blocked", 1, queues::rejected("Sample"));
        queues::only(&world, app, [blocked]);
        let queue_id = first("queue", json!({}))["queue_id"].clone();
        for (kind, arguments) in [
            ("remediate_queue", json!({ "queue_id": queue_id, "remedy": "discard" })),
            ("grab_release", json!({ "handle": handle })),
            ("trigger_search", json!({ "title_id": 1 })),
            ("delete_media_files", json!({ "title_id": 1, "file_ids": [file] })),
            ("manual_import", json!({ "folder": LOOSE_FILES })),
            ("rescan", json!({ "title_id": 1 })),
        ] {
            let before = world.demo.writes().len();
            let proposed = propose(&mut admin, &thread, kind, with(&arguments, "source", app));
            assert_eq!(world.demo.writes().len(), before, "{app} {kind}");
            approve(&world, &proposed);
            assert!(world.demo.writes().len() > before, "{app} {kind}");
            let newest = &admin.call("issue.get", thread.clone())["proposals"][0];
            assert_has(
                newest,
                json!({ "proposal_id": proposed["proposal_id"], "status": "applied" }),
            );
        }
    }
}

#[test]
fn an_argument_that_is_missing_or_belongs_to_another_kind_is_named() {
    let world = household();
    let mut agent = caller(&world, "agent");
    let thread = no_sound(&mut agent);
    for (kind, arguments, named) in [
        ("grab_release", json!({}), "handle"),
        ("remediate_queue", json!({ "queue_id": 1 }), "remedy"),
        ("manual_import", json!({}), "queue_id"),
        ("manual_import", json!({ "folder": "/data", "remedy": "import" }), "remedy"),
        ("trigger_search", json!({ "title_id": 1, "season": 1 }), "season"),
        ("delete_media_files", json!({ "title_id": 1 }), "file_ids"),
        ("rescan", json!({ "title_id": 1, "file_ids": [1] }), "file_ids"),
        ("reboot", json!({}), "kind"),
    ] {
        let refusal = propose(&mut agent, &thread, kind, with(&arguments, "source", "radarr"));
        assert_has(
            &refusal,
            json!({ "error": { "code": "invalid_arguments", "argument": named } }),
        );
    }
    let nowhere = propose(&mut agent, &thread, "rescan", json!({ "title_id": 1 }));
    assert_error(&nowhere, "invalid_arguments", &["`source` is required"]);
    assert_has(&agent.call("issue.get", thread), json!({ "ok": true, "proposals": null }));
}

#[test]
fn what_the_policy_forbids_cannot_be_proposed() {
    let mut world = household();
    world.set("ARRSTACK_DISABLE_DESTRUCTIVE", "true");
    let mut agent = caller(&world, "agent");
    let thread = no_sound(&mut agent);
    let file = json!({ "source": "radarr", "title_id": 1, "file_ids": [1] });
    assert_error(&propose(&mut agent, &thread, "delete_media_files", file), "policy_denied", &[]);
}
