//! What the views say.

use super::*;

const MARKUP: &str = "<img src=x onerror=alert(1)>";

#[test]
fn markup_from_anyone_stays_text() {
    let mut home = Household::new();
    queues::only(&home.world, "radarr", [queues::download(MARKUP, 5, queues::rejected(MARKUP))]);
    let report = json!({ "summary": MARKUP, "message": MARKUP, "media_title": MARKUP });
    let issue = home.agent.call("issue.report", report)["issue_id"].take();
    let queue = home.agent.call("stack.triage", json!({}));
    let fix = json!({
        "issue_id": issue, "rationale": MARKUP, "kind": "remediate_queue", "source": "radarr",
        "queue_id": queue["items"][0]["queue_id"], "remedy": "discard",
    });
    let proposal = home.propose_call("issue.propose_action", fix);
    let mut check = |path: &str| {
        let html = home.owner.get(path).html;
        assert!(html.contains("&lt;img src=x") && !html.contains("<img src=x"), "{path}: {html}");
        html
    };
    for path in
        ["/", "/queue", "/queue?all=true", "/proposals", "/problems", &format!("/problems/{issue}")]
    {
        check(path);
    }
    assert_says(&check(&proposal), &["not checked by the server</figcaption><blockquote>&lt;img"]);

    home.owner.submit(&format!("{proposal}/approve"), &[]);
    let log = home.owner.get("/audit").html;
    assert!(log.contains("&lt;img src=x") && !log.contains("<img src=x"), "{log}");
}

#[test]
fn a_service_that_is_down_is_never_shown_as_empty() {
    let mut home = Household::new();
    home.world.demo.empty_queues();
    assert_says(&home.owner.get("/queue").html, &["Nothing is stuck."]);

    home.world.demo.reply("sonarr", "*", 401, &json!({}));
    for path in ["/queue", "/queue?all=true"] {
        let html = home.owner.get(path).html;
        assert!(html.contains("sonarr is down") && !html.contains("Nothing is"), "{html}");
    }
    assert_says(&home.owner.get("/services").html, &[">Down<", ">OK<"]);
}

#[test]
fn a_service_that_hangs_holds_up_neither_the_overview_nor_an_approval() {
    let mut home = Household::new();
    let proposal = home.propose();
    home.world.demo.fault("sonarr", "*", json!({ "kind": "delay", "millis": 600_000 }));
    assert_says(&home.owner.get("/").html, &[&proposal, "has not answered yet"]);
    assert_says(&home.owner.submit(&format!("{proposal}/approve"), &[]), &["You approved it."]);
}

#[test]
fn the_audit_log_has_pages() {
    let mut home = Household::new();
    let mut local = home.world.stdio(&[]);
    for turn in 0..26 {
        local.call("radarr.movie_edit", json!({ "radarr_ids": [1], "monitored": turn % 2 == 1 }));
    }
    assert_says(&home.owner.get("/audit").html, &["1–25 of 26", "/audit?offset=25"]);
    assert_says(&home.owner.get("/audit?offset=25").html, &["26–26 of 26", "/audit?offset=0"]);
}
