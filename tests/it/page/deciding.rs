//! Approving, denying, undoing, and closing a thread.

use super::*;

fn status(home: &mut Household, proposal: &str) -> Value {
    let id = proposal.trim_start_matches("/proposals/");
    home.agent.call("stack.proposal_status", json!({ "proposal_id": id }))
}

#[test]
fn an_approval_applies_once_and_says_so_once() {
    let mut home = Household::new();
    let proposal = home.propose();
    assert_says(&home.owner.get("/").html, &[&proposal, "Dune"]);

    let approve = format!("{proposal}/approve");
    assert_says(
        &home.owner.submit(&approve, &[]),
        &["You approved it.", "a fresh read confirms it"],
    );
    assert!(!home.owner.get(&proposal).html.contains("You approved it."));
    assert_says(&home.owner.submit(&approve, &[]), &["role=\"alert\""]);
    assert_eq!(home.world.demo.writes().len(), 1);
    assert_has(
        &status(&mut home, &proposal),
        json!({ "status": "applied", "decided_by": "owner" }),
    );
}

#[test]
fn an_approval_that_cannot_be_carried_out_says_why() {
    let mut home = Household::new();
    let deletion = json!({ "radarr_id": 1, "delete_files": true });
    let approve = format!("{}/approve", home.propose_call("radarr.movie_delete", deletion));
    home.world.demo.reply("radarr", "*", 401, &json!({}));
    assert_says(&home.owner.submit(&approve, &[]), &["still waits", "Destructive", &approve]);

    home.world.demo.heal("radarr");
    home.world.demo.patch("radarr", "titles/1", json!({ "path": "/data/movies/Elsewhere" }));
    assert_says(&home.owner.submit(&approve, &[]), &[">Stale<", "Elsewhere"]);
    assert_eq!(home.world.demo.writes().len(), 0);
}

#[test]
fn a_denial_gives_the_agent_its_reason() {
    let mut home = Household::new();
    let proposal = home.propose();
    let page = home.owner.submit(&format!("{proposal}/deny"), &[("reason", "Keep it & wait")]);
    assert_says(&page, &["You denied it.", "Keep it &amp; wait"]);
    assert!(!page.contains("/approve"));
    assert_has(
        &status(&mut home, &proposal),
        json!({ "status": "denied", "reason": "Keep it & wait" }),
    );
    assert_eq!(home.world.demo.writes().len(), 0);
}

#[test]
fn a_get_changes_nothing() {
    let mut home = Household::new();
    let proposal = home.propose();
    home.world.call("radarr.movie_edit", &json!({ "radarr_ids": [2], "monitored": false }), &[]);
    let (change, csrf) = (home.last_change(), home.owner.csrf.clone());
    for (path, expected) in [
        (format!("{proposal}/approve"), 405),
        (format!("{proposal}/deny"), 405),
        ("/problems/1/messages".into(), 405),
        ("/sign-out".into(), 405),
        (format!("{change}/undo"), 200),
        (proposal.clone(), 200),
        ("/queue".into(), 200),
    ] {
        assert_eq!(home.owner.get(&format!("{path}?csrf={csrf}")).status, expected, "{path}");
    }
    assert_eq!(home.stranger().get(&format!("/sign-in?token={OWNER}")).status, 200);
    assert_eq!(home.world.demo.writes().len(), 1);
    assert_eq!(status(&mut home, &proposal)["status"], "pending");
}

#[test]
fn an_edit_is_undone_once() {
    let mut home = Household::new();
    let proposal = home.propose();
    home.owner.submit(&format!("{proposal}/approve"), &[]);
    let undo = format!("{}/undo", home.last_change());
    assert_says(&home.owner.get("/audit").html, &[&undo]);
    assert_says(&home.owner.submit(&undo, &[]), &["The change was undone.", "a later change"]);
    assert_says(&home.owner.submit(&undo, &[]), &["cannot be undone"]);
    let writes = home.world.demo.writes();
    assert_has(
        &json!(writes),
        json!([{ "body": { "monitored": false } }, { "body": { "monitored": true } }]),
    );
}

#[test]
fn an_undo_that_removes_a_title_shows_its_plan_first() {
    let mut home = Household::with("permissions: {fallback: approval}");
    let proposal = home.propose_call("radarr.movie_add", json!({ "tmdb_id": 329865 }));
    home.owner.submit(&format!("{proposal}/approve"), &[]);
    let undo = format!("{}/undo", home.last_change());
    let plan = home.owner.post(&undo, &[]);
    assert_says(&plan.html, &["Remove the movie", "Arrival"]);
    assert_says(&home.owner.submit(&undo, &[("prompt", "made-up")]), &["role=\"alert\""]);
    assert_eq!(home.world.demo.writes().len(), 1);

    let page = home.owner.submit(&undo, &[("prompt", plan.hidden("prompt").unwrap())]);
    assert_says(&page, &["The change was undone."]);
    assert_eq!(home.world.demo.writes()[1]["method"], "DELETE");
}

#[test]
fn the_owner_writes_in_a_thread_and_closes_it() {
    let mut home = Household::new();
    for (outcome, label) in [("resolved", "Resolved"), ("wont_fix", "Won't fix")] {
        let id =
            home.agent.call("issue.report", json!({ "summary": "No sound" }))["issue_id"].take();
        let ending = json!({ "issue_id": id, "outcome": outcome, "message": "Over to you" });
        home.agent.call("issue.conclude", ending);
        assert_says(&home.owner.get("/").html, &[&format!("/problems/{id}"), "No sound"]);

        let (form, long) = (format!("/problems/{id}/messages"), "Looking. ".repeat(400));
        assert_says(
            &home.owner.submit(&form, &[("message", &long)]),
            &[long.trim(), "Over to you"],
        );
        let closed = home.owner.submit(&form, &[("message", ""), ("outcome", outcome)]);
        assert!(closed.contains(label) && !closed.contains("<textarea"), "{closed}");
        assert_eq!(home.agent.call("issue.get", json!({ "issue_id": id }))["status"], outcome);
    }
}
