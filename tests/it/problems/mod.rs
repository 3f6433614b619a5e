//! The `issue.*` tools, as the household's callers use them over HTTP.

mod actions;
mod proof;
mod stories;
mod threads;

use crate::support::*;

const CALLERS: &str = "
callers:
  - {name: family, scope: read, token: family-0123456789abcdef0123456789abcdef}
  - {name: guest, scope: read, token: guest-0123456789abcdef0123456789abcdef}
  - {name: agent, scope: propose, token: agent-0123456789abcdef0123456789abcdef}
  - {name: series, scope: propose, services: [sonarr], token: series-0123456789abcdef0123456789abcdef}
  - {name: admin, scope: admin, token: admin-0123456789abcdef0123456789abcdef}
";

fn household() -> World {
    World::configured(CALLERS)
}

/// Each has a server of its own, and all share the state file.
fn caller(world: &World, name: &str) -> Client {
    let token = format!("{name}-0123456789abcdef0123456789abcdef");
    Client::over_http(world.listen(&["--toolsets", "issue"]), MODERN, Some(token))
}

/// Gives the arguments that name the new thread.
#[track_caller]
fn report(client: &mut Client, arguments: Value) -> Value {
    let reported = client.call("issue.report", arguments);
    assert_eq!(reported["ok"], true, "{reported}");
    json!({ "issue_id": reported["issue_id"] })
}

fn no_sound(client: &mut Client) -> Value {
    let words = "Episode 4 has no sound";
    report(
        client,
        json!({ "summary": words, "media_title": "Severance", "season": 1, "episode": 4, "category": "audio" }),
    )
}

/// The arguments that take up one of Radarr's stuck downloads.
fn stuck(client: &mut Client, problem: &str) -> Value {
    let triage = client.call("stack.triage", json!({ "source": "radarr" }));
    let row = list(&triage["items"]).iter().find(|row| row["problem"] == problem).unwrap();
    json!({ "source": "radarr", "queue_id": row["queue_id"] })
}

fn say(client: &mut Client, verb: &str, thread: &Value, message: &str) -> Value {
    client.call(&format!("issue.{verb}"), with(thread, "message", message))
}

fn conclude(client: &mut Client, thread: &Value, outcome: &str) -> Value {
    say(client, "conclude", &with(thread, "outcome", outcome), "That is all.")
}

fn propose(client: &mut Client, thread: &Value, kind: &str, arguments: Value) -> Value {
    let arguments = with(&with(&arguments, "kind", kind), "issue_id", thread["issue_id"].clone());
    client.call("issue.propose_action", with(&arguments, "rationale", "It should help."))
}

#[track_caller]
fn approve(world: &World, proposed: &Value) {
    assert_eq!(proposed["needs_approval"], true, "{proposed}");
    let run = world.run(&["proposals", "approve", text(&proposed["proposal_id"]), "--yes"]);
    assert_eq!(run.code, 0, "{run:?}");
}

fn close_as_owner(world: &World, thread: &Value, outcome: &str) -> Value {
    let id = thread["issue_id"].to_string();
    let conclusion = ["--issue-id", &id, "--outcome", outcome, "--message", "Agreed.", "--json"];
    world.run(&[&["issue", "conclude"], &conclusion[..]].concat()).json()
}
