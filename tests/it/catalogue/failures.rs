//! A service that fails or falls silent is never taken to have answered.

use super::*;

/// The `stack.*` tools that have something to say when no service answers.
const NEED_NO_ANSWER: [&str; 11] = [
    "stack.proposals",
    "stack.proposal_status",
    "stack.repair_status",
    "stack.health",
    "stack.diagnose",
    "stack.find_tools",
    "stack.server_status",
    "stack.audit_log",
    "stack.dryrun_log",
    "stack.report_issue",
    "stack.undo",
];

#[test]
fn a_write_whose_answer_is_lost_is_unknown_never_resent_and_not_undone() {
    let gateway_timeout = json!({ "kind": "reply", "status": 504 });
    let not_the_services = json!({ "kind": "reply", "status": 200, "body": "\"login required\"" });
    let faults = [json!({ "kind": "lose_reply" }), gateway_timeout, not_the_services];
    for (tool, fault) in writes().flat_map(|tool| faults.iter().map(move |fault| (tool, fault))) {
        let world = World::new();
        for service in reach(tool) {
            world.demo.fault_method(service, "WRITE", fault.clone());
        }
        let mut client = world.stdio(&QUICK);
        let lost = carry_out(&mut client, tool);
        assert_eq!(
            (&lost["error"]["code"], &lost["error"]["retryable"]),
            (&json!("outcome_unknown"), &json!(false)),
            "{} under {fault}: {lost}",
            name(tool)
        );
        assert_eq!(world.demo.writes().len(), 1, "{}", name(tool));

        let change_id = column(&client.call("stack.audit_log", json!({})), "change_id");
        assert_error(
            &client.call("stack.undo", json!({ "change_id": change_id[0] })),
            "policy_denied",
            &["outcome is unknown"],
        );
    }
}

#[test]
fn no_failure_of_a_service_reads_as_an_answer() {
    let reply =
        |status: u16, body: &str| json!({ "kind": "reply", "status": status, "body": body });
    let world = World::new();
    let mut client = world.stdio(&QUICK);
    let calls: Vec<_> = subjects()
        .filter(|tool| service(tool) != "issue")
        .filter(|tool| service(tool) != "stack" || !NEED_NO_ANSWER.contains(&name(tool)))
        .map(|tool| (name(tool), arguments(tool, &mut client)))
        .collect();
    for (fault, code) in [
        (reply(401, ""), "upstream_auth_failed"),
        (reply(404, ""), "upstream_unexpected"),
        (reply(500, "{}"), "upstream_unavailable"),
        (json!({ "kind": "login_page" }), "upstream_unexpected"),
        (reply(200, ""), "upstream_unexpected"),
        (reply(200, "{}"), "upstream_unexpected"),
        (reply(200, "[]"), "upstream_unexpected"),
        (reply(200, "OK"), "upstream_unexpected"),
    ] {
        SERVICES.iter().for_each(|service| world.demo.fault(service, "*", fault.clone()));
        let mut client = world.stdio(&QUICK);
        for (name, arguments) in &calls {
            let answer = client.call(name, arguments.clone());
            assert_eq!(answer["error"]["code"], code, "{name} under {fault}: {answer}");
        }
        assert_eq!(client.call("stack.health", json!({}))["overall_ok"], false);
        SERVICES.iter().for_each(|service| world.demo.heal(service));
    }
    assert_eq!(
        world.demo.writes(),
        [] as [Value; 0],
        "a write went to a server that never proved to be the right app"
    );
}
