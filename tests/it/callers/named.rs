//! The `callers` list.

use super::*;

const AGENT_TOKEN: &str = "the-agent-token-0123456789";
const OWNER_TOKEN: &str = "the-owner-token-0123456789";
const SINGLE_TOKEN: &str = "the-single-token-0123456789";

fn household() -> World {
    let mut world = World::configured(
        r#"callers:
  - {name: family, token: "${FAMILY_TOKEN}", scope: read}
  - {name: agent, token: "${AGENT_TOKEN}", scope: write, services: [radarr]}
  - {name: owner, token: "${OWNER_TOKEN}", approve: true}"#,
    );
    world.set("FAMILY_TOKEN", FAMILY_TOKEN).set("AGENT_TOKEN", AGENT_TOKEN);
    world.set("OWNER_TOKEN", OWNER_TOKEN);
    world
}

#[test]
fn each_token_has_its_own_rights_and_the_single_one_keeps_all() {
    let mut world = household();
    let server = world.set("ARR_STACK_MCP_BEARER_TOKEN", SINGLE_TOKEN).listen(&[]);
    assert_eq!(bearing(&server, FAMILY_TOKEN).rights(), "sonarr:read radarr:read");
    assert_eq!(bearing(&server, AGENT_TOKEN).rights(), "radarr:write");
    assert_eq!(bearing(&server, SINGLE_TOKEN).rights(), "sonarr:admin radarr:admin");
    bearing(&server, OWNER_TOKEN).assert_forbidden("owner");
    bearing(&server, FAMILY_TOKEN.get(1..).unwrap()).assert_invalid("not known");

    let bare = list_tools(&server, &[]);
    assert_eq!((bare.status, bare.challenge.as_str()), (401, r#"Bearer realm="arrstack""#));
}

#[test]
fn callers_count_as_authentication_for_a_host_name() {
    let world = household();
    let server = world.listen(&[]);
    let bearer = format!("Bearer {FAMILY_TOKEN}");
    let named = ("host", "arrstack:8080");
    assert_eq!(list_tools(&server, &[named, ("authorization", &bearer)]).status, 200);
    assert_eq!(list_tools(&server, &[named]).status, 401);
}

#[test]
fn one_callers_token_is_masked_in_anothers_results() {
    let world = household();
    let server = world.listen(&[]);
    let call = json!({ "name": "stack.run_script", "arguments": { "code": format!("() => '{OWNER_TOKEN}'") } });
    let bearer = format!("Bearer {AGENT_TOKEN}");
    let reply = send(&server, &[("authorization", &bearer)], "tools/call", call);
    assert!(reply.body.contains("[redacted]") && !reply.body.contains(OWNER_TOKEN), "{reply:?}");
}

#[test]
fn an_unset_token_stops_http_and_nothing_else() {
    let mut world = household();
    world.variables.remove("AGENT_TOKEN");
    let refused = world.run(&["serve", "--transport", "http", "--addr", "127.0.0.1:0"]);
    assert_eq!(refused.code, 2);
    assert_says(&refused.stderr, &["line 3", "callers[1].token", "AGENT_TOKEN"]);

    assert_eq!(world.stdio(&[]).call("sonarr.system_status", json!({}))["ok"], true);
    world.set("ARRSTACK_TRANSPORT", "http");
    assert_eq!(world.call("sonarr.system_status", &json!({}), &[])["ok"], true);
}
