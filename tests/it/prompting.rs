//! Confirmation by a person at the client, in both protocol eras.

use std::time::Duration;

use crate::support::*;

const ERAS: [&str; 2] = ["2025-11-25", MODERN];

/// A client that declares forms.
struct Prompter {
    server: Process,
    revision: &'static str,
}

impl Prompter {
    fn new(world: &World, revision: &'static str) -> Self {
        let mut server = world.spawn(&["serve"]);
        if revision != MODERN {
            let mut hello = Client::initialize(revision);
            hello["params"]["capabilities"] = json!({ "elicitation": {} });
            server.send(&hello);
            server.receive();
            server.send(&json!({ "jsonrpc": "2.0", "method": "notifications/initialized" }));
        }
        Self { server, revision }
    }

    fn send(&mut self, mut params: Value) -> Value {
        if self.revision == MODERN {
            params["_meta"] = json!({
                "io.modelcontextprotocol/protocolVersion": MODERN,
                "io.modelcontextprotocol/clientCapabilities": { "elicitation": { "form": {} } },
                "io.modelcontextprotocol/clientInfo": { "name": "tests", "version": "1" },
            });
        }
        self.server.send(
            &json!({ "jsonrpc": "2.0", "id": "call", "method": "tools/call", "params": params }),
        );
        self.server.receive()
    }

    /// The final envelope. `person` gets the prompt's text, and must be asked.
    fn call(&mut self, params: Value, person: impl FnOnce(&str) -> Value) -> Value {
        let asked = self.send(params.clone());
        envelope(&if self.revision == MODERN {
            let reply =
                person(text(&asked["result"]["inputRequests"]["confirm"]["params"]["message"]));
            self.send(answered(&params, &asked, reply))
        } else {
            let reply = person(text(&asked["params"]["message"]));
            self.server.send(&json!({ "jsonrpc": "2.0", "id": asked["id"], "result": reply }));
            self.server.receive()
        })
    }
}

fn answered(params: &Value, asked: &Value, reply: Value) -> Value {
    with(
        &with(params, "requestState", asked["result"]["requestState"].clone()),
        "inputResponses",
        json!({ "confirm": reply }),
    )
}

fn envelope(response: &Value) -> Value {
    serde_json::from_str(text(&response["result"]["content"][0]["text"])).unwrap()
}

fn delete(id: i64) -> Value {
    json!({ "name": "radarr.movie_delete", "arguments": { "radarr_id": id, "delete_files": true } })
}

fn action(action: &str) -> Value {
    json!({ "action": action })
}

#[test]
fn accepting_applies_the_plan_that_was_shown_whatever_the_token_limit() {
    for revision in ERAS {
        let world = World::configured(
            "policy: {token_delete_limit: {titles: 0}}\npermissions: {fallback: deny}",
        );
        let mut client = Prompter::new(&world, revision);
        let deleted = client.call(delete(1), |prompt| {
            assert_says(prompt, &["\"Dune\" (2021)", "12.8 GB", "delete_files=true"]);
            action("accept")
        });
        assert_eq!(deleted["deleted_radarr_id"], 1);

        let carried = json!({ "name": "stack.call_write", "arguments": { "tool_name": "radarr.movie_delete", "arguments": delete(2)["arguments"] } });
        let stale = client.call(carried, |_| {
            world.demo.patch("radarr", "titles/2", json!({ "add_file": true }));
            action("accept")
        });
        assert_error(&stale, "stale_plan", &[]);
        assert_eq!(world.demo.writes().len(), 1);
    }
}

#[test]
fn a_decline_a_slow_cancel_or_nonsense_changes_nothing_and_gives_no_token() {
    for revision in ERAS {
        let world = World::configured("permissions: {fallback: allow}");
        let mut client = Prompter::new(&world, revision);
        for (reply, millis) in [
            (action("decline"), 0),
            (action("yes please"), 0),
            (json!({}), 0),
            (action("cancel"), 1100),
        ] {
            let refusal = client.call(delete(1), |_| {
                std::thread::sleep(Duration::from_millis(millis));
                reply
            });
            assert_error(&refusal, "policy_denied", &["did not accept", "permissions.elicitation"]);
        }
        assert_eq!(world.demo.writes(), [] as [Value; 0]);
    }
}

#[test]
fn a_prompt_that_nobody_saw_goes_to_the_fallback() {
    for revision in ERAS {
        let world = World::new();
        let mut client = Prompter::new(&world, revision);
        // On a busy machine one round trip can take longer than a person would.
        let plan = eventually(|| {
            Some(client.call(delete(1), |_| action("cancel"))).filter(|plan| plan["ok"] == true)
        });
        let with_token = with(&delete(1), "arguments", confirmed(&delete(1)["arguments"], &plan));
        assert_eq!(envelope(&client.send(with_token))["deleted_radarr_id"], 1);
    }
}

#[test]
fn the_settings_decide_whether_there_is_a_prompt() {
    let add = json!({ "name": "radarr.movie_add", "arguments": { "tmdb_id": examples::ARRIVAL } });
    let unprompted =
        |yaml, params| envelope(&Prompter::new(&World::configured(yaml), MODERN).send(params));
    assert!(
        unprompted("permissions: {elicitation: false}", delete(1))["confirm_token"].is_string()
    );
    assert_eq!(unprompted("permissions: {mode: full}", delete(1))["deleted_radarr_id"], 1);
    assert_eq!(unprompted("{}", add.clone())["title"], "Arrival");
    let world = World::configured("permissions: {confirm_scope: write}");
    assert_eq!(Prompter::new(&world, MODERN).call(add, |_| action("accept"))["title"], "Arrival");
}

#[test]
fn a_prompts_state_is_good_once_for_its_own_call_and_is_no_confirm_token() {
    let world = World::new();
    let mut client = Prompter::new(&world, MODERN);
    let asked = client.send(delete(1));
    let as_token =
        with(&delete(1)["arguments"], "confirm_token", asked["result"]["requestState"].clone());
    let token = json!({ "result": { "requestState": world.call("radarr.movie_delete", &delete(1)["arguments"], &[])["confirm_token"] } });
    for misuse in [
        with(&delete(1), "arguments", as_token),
        answered(&delete(2), &asked, action("accept")),
        answered(&delete(1), &token, action("accept")),
    ] {
        assert_error(&envelope(&client.send(misuse)), "confirm_required", &[]);
    }
    client.send(answered(&delete(1), &asked, action("decline")));
    let earlier =
        with(&delete(1)["arguments"], "confirm_token", token["result"]["requestState"].clone());
    assert_error(&world.call("radarr.movie_delete", &earlier, &[]), "confirm_required", &[]);
    assert_error(
        &envelope(&client.send(answered(&delete(1), &asked, action("accept")))),
        "confirm_required",
        &["used"],
    );
    assert_eq!(world.demo.writes(), [] as [Value; 0]);
}

#[test]
fn a_client_that_leaves_during_a_prompt_has_declined() {
    let world = World::new();
    let mut client = Prompter::new(&world, ERAS[0]);
    assert_eq!(client.send(delete(1))["method"], "elicitation/create");
    let (status, answers) = client.server.finish();
    assert_error(&envelope(&answers[0]), "policy_denied", &[]);
    assert!(status.success() && world.demo.writes().is_empty());
}

#[test]
fn a_slow_write_that_a_person_accepted_is_collected_and_not_started_again() {
    let world =
        World::configured("limits: {answer_seconds: 3}\npermissions: {confirm_scope: write}");
    world.demo.fault(
        "prowlarr",
        "POST /api/v1/indexer/testall",
        json!({ "kind": "delay", "millis": 4000 }),
    );
    let (mut client, test_all) =
        (Prompter::new(&world, MODERN), json!({ "name": "prowlarr.indexer_test_all" }));
    assert_error(
        &client.call(test_all.clone(), |_| action("accept")),
        "outcome_unknown",
        &["still running"],
    );
    eventually(|| envelope(&client.send(test_all.clone()))["all_passed"].as_bool());
    assert_eq!(world.demo.writes().len(), 1);
}

#[test]
fn a_scripts_held_writes_are_one_prompt() {
    let code = "async () => { for (const id of [1, 2]) await radarr.delete(`/movie/${id}`) }";
    let params = json!({ "name": "stack.run_script", "arguments": { "code": code } });
    for revision in ERAS {
        let world = World::new();
        let mut client = Prompter::new(&world, revision);
        assert_error(&client.call(params.clone(), |_| action("decline")), "policy_denied", &[]);
        assert_eq!(world.demo.writes().len(), 0);
        client.call(params.clone(), |prompt| {
            assert_says(prompt, &["\"Dune\" (2021)", "\"Dune\" (1984)"]);
            action("accept")
        });
        assert_eq!(world.demo.writes().len(), 2);
    }
}

#[test]
fn where_the_owner_approves_the_client_is_never_prompted() {
    for revision in ERAS {
        let world = World::configured("permissions: {fallback: approval}");
        let parked = envelope(&Prompter::new(&world, revision).send(delete(1)));
        assert_has(&parked, json!({ "needs_approval": true, "confirm_token": null }));
        assert_eq!(world.demo.writes(), [] as [Value; 0]);
    }
}

#[test]
fn a_prompt_of_a_laxer_server_counts_for_nothing_where_the_owner_approves() {
    let mut world = World::new();
    let asked = Prompter::new(&world, MODERN).send(delete(1));
    world.configure("permissions: {fallback: approval}");
    let answer = Prompter::new(&world, MODERN).send(answered(&delete(1), &asked, action("accept")));
    assert_error(&envelope(&answer), "policy_denied", &["Only the owner"]);
    assert_eq!(world.demo.writes(), [] as [Value; 0]);
}
