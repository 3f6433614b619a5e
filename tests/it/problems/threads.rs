//! Who may see and write in a thread, and how much.

use super::*;

#[test]
fn a_reader_has_only_its_own_threads_and_only_reports_and_replies() {
    let world = household();
    let [mut family, mut guest, mut agent] =
        ["family", "guest", "agent"].map(|it| caller(&world, it));
    let thread = no_sound(&mut family);
    let listed = family.tools.iter().filter_map(|tool| text(&tool["name"]).strip_prefix("issue."));
    assert_eq!(Vec::from_iter(listed), ["list", "get", "report", "reply"]);
    assert_has(&family.call("issue.list", json!({})), json!({ "total": 1, "next": null }));
    for refusal in [
        say(&mut family, "post_message", &thread, "Hello"),
        say(&mut family, "ask_reporter", &thread, "Hello"),
        conclude(&mut family, &thread, "resolved"),
        propose(&mut family, &thread, "rescan", json!({ "source": "sonarr", "title_id": 1 })),
        family.call("issue.report", json!({ "seerr_issue_id": 3 })),
        say(&mut agent, "reply", &thread, "Speaking for them"),
    ] {
        assert_error(&refusal, "policy_denied", &[]);
    }
    assert_eq!(guest.call("issue.list", json!({}))["total"], 0);
    assert_error(&guest.call("issue.get", thread.clone()), "not_found", &["issue.list"]);
    assert_error(&say(&mut guest, "reply", &thread, "Hello"), "not_found", &[]);
    assert_has(&agent.call("issue.get", thread), json!({ "status": "open", "total": 0 }));
}

#[test]
fn only_the_owner_closes_a_persons_report_or_sends_it_back() {
    let webhook = Scripted::start("", b"", None);
    let approvals =
        format!("approvals: {{webhook: {{url: 'http://127.0.0.1:{}/hook'}}}}", webhook.port);
    let world = World::configured(&format!("{CALLERS}{approvals}"));
    let mut admin = caller(&world, "admin");
    let thread = no_sound(&mut admin);
    for _ in 0..2 {
        assert_eq!(conclude(&mut admin, &thread, "resolved")["status"], "awaiting_owner");
        assert_eq!(webhook.requests(), 1, "the owner is told once");
    }
    assert_eq!(
        world.call("issue.post_message", &with(&thread, "message", "Not yet."), &[])["status"],
        "open"
    );
}

#[test]
fn a_thread_is_seen_only_with_the_server_that_it_was_taken_up_from() {
    let mut world = household();
    let [mut agent, mut series] = ["agent", "series"].map(|it| caller(&world, it));
    let download = stuck(&mut agent, "dangerous");
    let (film, words) = (report(&mut agent, download.clone()), no_sound(&mut agent));
    assert_eq!(
        column(&series.call("issue.list", json!({})), "issue_id"),
        json!([words["issue_id"]])
    );
    assert_error(&say(&mut series, "post_message", &film, "Hello"), "not_found", &[]);
    assert_error(&series.call("issue.report", download), "invalid_arguments", &["source"]);
    let elsewhere = json!({ "source": "radarr", "title_id": 1 });
    assert_error(
        &propose(&mut series, &words, "rescan", elsewhere),
        "invalid_arguments",
        &["source"],
    );

    let other = Demo::start(&[]);
    world.set("RADARR_URL", other.url("radarr")).set("RADARR_API_KEY", other.key("radarr"));
    assert_error(&conclude(&mut caller(&world, "agent"), &film, "resolved"), "not_found", &[]);
}

#[test]
fn long_messages_are_read_whole_over_several_pages() {
    let world = household();
    let mut family = caller(&world, "family");
    let thread = no_sound(&mut family);
    let messages = ["hiss ".repeat(1999) + "stop!", "\"".repeat(10_000), "音".repeat(10_000)];
    for message in &messages {
        assert_eq!(say(&mut family, "reply", &thread, message)["ok"], true);
    }
    assert_error(
        &say(&mut family, "reply", &thread, &"x".repeat(10_001)),
        "invalid_arguments",
        &["10000"],
    );

    let (mut read, mut offset) = (Vec::<String>::new(), json!(0));
    while !offset.is_null() {
        let page = family.call("issue.get", with(&thread, "offset", offset));
        for part in list(&page["items"]) {
            read.extend((part["continued"] != true).then(String::new));
            read.last_mut().unwrap().push_str(text(&part["text"]));
        }
        offset = page["next_offset"].clone();
    }
    assert_eq!(read, messages);
}

#[test]
fn no_secret_and_no_hidden_character_is_stored() {
    let mut world = household();
    let path = world.path("state.db");
    world.set("ARRSTACK_STATE_DB_PATH", path.to_str().unwrap());
    let key = world.demo.key("sonarr");
    let words = format!("\u{1b}[2J<b>Try {key}\u{202e}");
    let report = json!({ "summary": words, "message": words, "media_title": words });
    let id = world.call("issue.report", &report, &[])["issue_id"].to_string();
    let shown = world.run(&["issue", "get", "--issue-id", &id]).stdout;
    assert!(shown.contains("<b>Try") && !shown.contains(['\u{1b}', '\u{202e}']), "{shown}");
    let files =
        ["state.db", "state.db-wal"].map(|it| std::fs::read(world.path(it)).unwrap_or_default());
    let stored = String::from_utf8_lossy(&files.concat()).into_owned();
    assert!(stored.contains("<b>Try") && !stored.contains(key));
}

#[test]
fn open_threads_and_messages_are_limited_and_a_full_thread_can_be_ended() {
    let world = household();
    let [mut family, mut agent] = ["family", "agent"].map(|it| caller(&world, it));
    let thread = (0..25).map(|_| no_sound(&mut family)).collect::<Vec<_>>().remove(0);
    assert_error(
        &family.call("issue.report", json!({ "summary": "More" })),
        "rate_limited",
        &["25"],
    );
    no_sound(&mut agent);

    (0..100).for_each(|_| assert_eq!(say(&mut family, "reply", &thread, "Any news?")["ok"], true));
    assert_error(&say(&mut family, "reply", &thread, "Any news?"), "rate_limited", &["full"]);
    assert_eq!(conclude(&mut agent, &thread, "wont_fix")["status"], "awaiting_owner");
    assert_error(&conclude(&mut agent, &thread, "wont_fix"), "rate_limited", &["full"]);
    assert_eq!(close_as_owner(&world, &thread, "wont_fix")["status"], "wont_fix");
    no_sound(&mut family);
}

#[test]
fn a_script_has_the_tools_with_its_callers_rights() {
    let world = household();
    let code = "async () => {
        const { issue_id } = await tools.issue.report({ summary: 'No sound' });
        return (await tools.issue.conclude({ issue_id, outcome: 'resolved', message: 'Done' })).status;
    }";
    let run = |name| caller(&world, name).call("stack.run_script", json!({ "code": code }));
    assert_has(&run("agent"), json!({ "result": "awaiting_owner" }));
    assert_eq!(run("family")["ok"], false);
}
