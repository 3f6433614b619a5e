//! Telling the owner that a proposal waits.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::sync::mpsc::{Receiver, channel};
use std::thread;

use crate::support::*;

const HOSTILE: &str = "``` @everyone [x](http://a.example)\r\nClick: http://b.example \u{202e}<b>";

/// Its address, and each request's head in lower case with its body.
fn receiver(status: u16) -> (String, Receiver<(String, String)>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/a-secret-topic", listener.local_addr().unwrap());
    let (heard, requests) = channel();
    thread::spawn(move || {
        for mut socket in listener.incoming().flatten().map(BufReader::new) {
            let head =
                socket.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty());
            let head = head.collect::<Vec<_>>().join("\n").to_lowercase();
            let length = head.lines().find_map(|line| line.strip_prefix("content-length: "));
            let mut body = vec![0; length.unwrap().parse().unwrap()];
            socket.read_exact(&mut body).unwrap();
            let _ = heard.send((head, String::from_utf8(body).unwrap()));
            write!(socket.get_mut(), "HTTP/1.1 {status} X\r\ncontent-length: 0\r\n\r\n").unwrap();
        }
    });
    (url, requests)
}

fn world(url: &str, format: &str) -> World {
    let mut world = World::configured(&format!(
        "approvals: {{page_url: 'https://media.example/', webhook: {{url: '${{HOOK_SECRET}}', format: {format}, token: '${{HOOK_TOKEN}}'}}}}"
    ));
    world.set("HOOK_SECRET", url).set("HOOK_TOKEN", "the-topics-own-token");
    world
}

fn propose(client: &mut Client) -> Value {
    let issue =
        client.call("issue.report", json!({ "summary": "Dune has no sound" }))["issue_id"].clone();
    let fix = json!({ "issue_id": issue, "kind": "rescan", "source": "radarr", "title_id": 1, "rationale": HOSTILE });
    client.call("issue.propose_action", fix)
}

/// The proposal's id, and the one request that told of it.
fn notice(format: &str) -> (String, String, String) {
    let (url, requests) = receiver(200);
    let world = world(&url, format);
    let parked = propose(&mut world.stdio(&[]));
    assert_eq!(parked["owner_notified"], true, "{parked}");
    let [(head, body)] = requests.try_iter().collect::<Vec<_>>().try_into().unwrap();
    assert_says(&head, &["post /a-secret-topic", "authorization: bearer the-topics-own-token"]);
    assert!(!body.contains(['\u{202e}', '\r']) && !head.contains("b.example"), "{head}{body}");
    (text(&parked["proposal_id"]).to_owned(), head, body)
}

#[test]
fn plain_json_has_the_plan_and_the_rationale_in_fields_of_their_own() {
    let (id, _, body) = notice("json");
    let body: Value = serde_json::from_str(&body).unwrap();
    let url = format!("https://media.example/proposals/{id}");
    assert_has(&body, json!({ "event": "proposal", "id": id, "caller": "local", "url": url }));
    assert_says(text(&body["summary"]), &["On radarr"]);
    assert_says(text(&body["words"]), &["@everyone"]);
}

#[test]
fn ntfy_gets_plain_text_and_a_link() {
    let (id, head, body) = notice("ntfy");
    assert_says(
        &head,
        &["content-type: text/plain", &format!("click: https://media.example/proposals/{id}")],
    );
    assert_says(&body, &["On radarr", "\n\nIn the words of local: \"``` @everyone"]);
}

#[test]
fn discord_gets_code_blocks_that_nothing_closes_early_and_mentions_nobody() {
    let body: Value = serde_json::from_str(&notice("discord").2).unwrap();
    assert_eq!(body["allowed_mentions"], json!({ "parse": [] }));
    let parts: Vec<_> = text(&body["content"]).split("```").collect();
    assert_eq!(parts.len(), 5, "{body}");
    assert_says(parts[3], &["@everyone", "a.example", "b.example"]);
}

#[test]
fn a_webhook_that_fails_loses_no_proposal() {
    let world = world(&receiver(500).0, "json");
    let mut client = world.stdio(&[]);
    let parked = propose(&mut client);
    assert_eq!(parked["owner_notified"], false);
    assert_says(&client.process.log(), &["the webhook failed"]);

    let id = text(&parked["proposal_id"]);
    let shown = world.run(&["proposals", "show", id]).stdout;
    assert_says(
        &shown,
        &["pending", "The agent's words, which the server has not checked:\n> ``` @everyone"],
    );
    assert!(!shown.contains(['\u{202e}', '\r']));
    assert_eq!(world.run(&["proposals", "approve", id, "--yes"]).code, 0);
}

#[test]
fn the_title_says_that_a_plan_destroys_and_an_agent_cannot_ring_twice_for_one_thread() {
    let (url, requests) = receiver(200);
    let world = world(&url, "ntfy");
    let mut client = world.stdio(&[]);
    let issue_id =
        client.call("issue.report", json!({ "summary": "No sound" }))["issue_id"].clone();
    let file_id =
        client.call("radarr.files", json!({ "radarr_id": 1 }))["items"][0]["file_id"].clone();
    let fix = json!({ "issue_id": issue_id, "kind": "delete_media_files", "source": "radarr", "title_id": 1, "file_ids": [file_id], "rationale": "Silent" });
    client.call("issue.propose_action", fix);
    assert_says(&requests.try_recv().unwrap().0, &["title: a destructive change"]);

    let said = json!({ "issue_id": issue_id, "message": "Well?" });
    for _ in 0..2 {
        client.call("issue.conclude", with(&said, "outcome", "wont_fix"));
        assert_error(&client.call("issue.ask_reporter", said.clone()), "policy_denied", &["owner"]);
    }
    assert_eq!(requests.try_iter().count(), 1);
}
