//! From a report to its conclusion.

use super::*;

fn episode_4(agent: &mut Client) -> Value {
    let episodes = agent.call("sonarr.episodes", json!({ "sonarr_id": 1, "season": 1 }));
    list(&episodes["items"]).iter().find(|row| row["episode"] == 4).unwrap().clone()
}

fn file_of_episode_4(agent: &mut Client) -> Option<Value> {
    let files = agent.call("sonarr.files", json!({ "sonarr_id": 1, "season": 1 }));
    let file = list(&files["items"]).iter().find(|row| text(&row["path"]).contains("S01E04"));
    file.map(|file| file["file_id"].clone())
}

#[test]
fn an_episode_with_no_sound_is_replaced_across_a_restart() {
    let world = household();
    let (mut family, mut agent) = (caller(&world, "family"), caller(&world, "agent"));
    let thread = no_sound(&mut family);

    let open = agent.call("issue.list", json!({ "status": "open" }));
    assert_has(&open, json!({ "items": [{ "reporter": "family", "origin": "report" }] }));
    let next = agent.call("issue.get", thread.clone())["next"][0].clone();
    assert_eq!(
        column(&agent.call(text(&next["tool"]), next["arguments"].clone()), "source"),
        json!(["sonarr"])
    );

    assert_eq!(
        say(&mut agent, "ask_reporter", &thread, "On every device?")["status"],
        "awaiting_user"
    );
    assert_eq!(say(&mut agent, "post_message", &thread, "No hurry.")["status"], "awaiting_user");
    assert_eq!(say(&mut family, "reply", &thread, "Yes, on all.")["status"], "open");

    let silent = file_of_episode_4(&mut agent).unwrap();
    let file = json!({ "source": "sonarr", "title_id": 1, "file_ids": [silent] });
    let deletion = propose(&mut agent, &thread, "delete_media_files", file);
    assert_says(text(&deletion["summary"]), &["Erase 1 file", "S01E04"]);
    let episode_id = episode_4(&mut agent)["episode_id"].clone();
    let episode = json!({ "sonarr_id": 1, "episode_id": episode_id });
    let release = agent.call("sonarr.releases", episode)["items"][0].clone();
    let grab = json!({ "source": "sonarr", "handle": release["handle"] });
    let grab = propose(&mut agent, &thread, "grab_release", grab);
    assert_eq!(world.demo.writes(), [] as [Value; 0]);

    drop((family, agent));
    approve(&world, &deletion);
    approve(&world, &grab);
    let (mut family, mut agent) = (caller(&world, "family"), caller(&world, "agent"));
    let applied = json!({ "status": "applied", "rationale": "It should help." });
    assert_has(
        &agent.call("issue.get", thread.clone()),
        json!({ "proposals": [applied, applied] }),
    );
    assert_eq!(file_of_episode_4(&mut agent), None);
    assert_eq!(world.demo.count("sonarr", "POST /api/v3/release"), 1);

    // The demo takes a grab, and downloads nothing by itself.
    let name = text(&release["title"]);
    let download = queues::download(name, 1, json!({ "part_ids": [episode_id] }));
    world.demo.stage("sonarr", "downloads", json!([download]));
    world.demo.patch("sonarr", &format!("downloads/{name}"), json!({ "finish": true }));
    assert_ne!(file_of_episode_4(&mut agent).unwrap(), silent);

    // No read can tell that it has sound now.
    assert_eq!(conclude(&mut agent, &thread, "resolved")["status"], "awaiting_owner");
    assert_eq!(say(&mut family, "reply", &thread, "It works.")["status"], "awaiting_owner");
    assert_eq!(close_as_owner(&world, &thread, "resolved")["status"], "resolved");
    let whole = family.call("issue.get", thread.clone());
    assert_eq!(
        column(&whole, "role"),
        json!(["agent", "agent", "reporter", "agent", "reporter", "owner"])
    );
    assert_error(&say(&mut family, "reply", &thread, "More"), "invalid_arguments", &["closed"]);
}

#[test]
fn after_a_denial_the_agent_sees_the_reason_and_tries_something_else() {
    let world = household();
    let thread = no_sound(&mut caller(&world, "family"));
    let mut agent = caller(&world, "agent");
    let file =
        json!({ "source": "sonarr", "title_id": 1, "file_ids": [file_of_episode_4(&mut agent)] });
    let deletion = propose(&mut agent, &thread, "delete_media_files", file);
    let reason = "Keep the file until there is a better one.";
    assert_eq!(
        world.run(&["proposals", "deny", text(&deletion["proposal_id"]), "--reason", reason]).code,
        0
    );

    let denied = json!({ "status": "denied", "reason": reason });
    assert_has(
        &agent.call("issue.get", thread.clone()),
        json!({ "status": "open", "proposals": [denied] }),
    );
    assert_eq!(world.demo.writes(), [] as [Value; 0]);

    let episode_id = episode_4(&mut agent)["episode_id"].clone();
    let search = json!({ "source": "sonarr", "title_id": 1, "episode_ids": [episode_id] });
    approve(&world, &propose(&mut agent, &thread, "trigger_search", search));
    assert_has(
        &agent.call("issue.get", thread),
        json!({ "proposals": [{ "status": "applied" }, denied] }),
    );
    assert!(file_of_episode_4(&mut agent).is_some());
}

#[test]
fn closing_a_thread_withdraws_its_proposals_and_no_others() {
    let world = household();
    let mut agent = caller(&world, "agent");
    let (thread, other) = (no_sound(&mut agent), no_sound(&mut agent));
    let rescan = json!({ "source": "sonarr", "title_id": 1 });
    let proposed = propose(&mut agent, &thread, "rescan", rescan.clone());
    propose(&mut agent, &other, "rescan", rescan.clone());

    assert_eq!(close_as_owner(&world, &thread, "wont_fix")["status"], "wont_fix");
    assert_has(
        &agent.call("issue.get", thread.clone()),
        json!({ "proposals": [{ "status": "withdrawn" }] }),
    );
    assert_has(&agent.call("issue.get", other), json!({ "proposals": [{ "status": "pending" }] }));
    assert_eq!(
        world.run(&["proposals", "approve", text(&proposed["proposal_id"]), "--yes"]).code,
        1
    );
    assert_error(&propose(&mut agent, &thread, "rescan", rescan), "invalid_arguments", &["closed"]);
    assert_eq!(world.demo.writes(), [] as [Value; 0]);
}

#[test]
fn a_seerr_issue_is_taken_up_once_and_is_a_persons_word() {
    let world = household();
    let mut agent = caller(&world, "agent");
    let issue = json!({ "seerr_issue_id": 3 });
    let taken = agent.call("issue.report", issue.clone());
    assert_has(
        &taken,
        json!({
            "origin": "seerr", "summary": "The sound lags behind.", "title": "Severance",
            "season": 1, "episode": 3, "category": "audio", "already_reported": false,
        }),
    );
    let thread = report(&mut caller(&world, "admin"), issue.clone());
    assert_eq!(thread["issue_id"], taken["issue_id"]);
    assert_error(
        &agent.call("issue.report", json!({ "seerr_issue_id": 1 })),
        "invalid_arguments",
        &["resolved"],
    );
    assert_error(
        &agent.call("issue.report", json!({ "seerr_issue_id": 99 })),
        "not_found",
        &["seerr.issues"],
    );

    assert_eq!(conclude(&mut agent, &thread, "resolved")["status"], "awaiting_owner");
    close_as_owner(&world, &thread, "resolved");
    assert_has(
        &agent.call("issue.report", issue),
        json!({ "status": "resolved", "already_reported": true }),
    );
    let resolve = json!({ "tool": "seerr.issue_resolve", "arguments": { "issue_id": 3 } });
    assert_has(&agent.call("issue.get", thread), json!({ "next": [resolve] }));
    assert_eq!(world.demo.writes(), [] as [Value; 0]);
}
