//! What start-up says of `callers`, `oauth` and `gateway`.

use super::*;

const HTTP: [&str; 5] = ["serve", "--transport", "http", "--addr", "127.0.0.1:0"];
const OAUTH: &str = "issuer: 'http://127.0.0.1:1', resource: 'https://media.example/mcp'";
const RULES: &str = "rules: [{users: [someone], scope: read}]";

#[track_caller]
fn assert_each_refused(cases: &[(String, &str)]) {
    let mut world = World::new();
    world.set("ARR_STACK_MCP_BEARER_TOKEN", FAMILY_TOKEN);
    for (yaml, words) in cases {
        let run = world.configure(yaml).run(&HTTP);
        assert_eq!(run.code, 2, "{yaml}");
        assert_says(&run.stderr, &["line 1", words]);
    }
}

#[test]
fn a_faulty_caller_stops_start_up() {
    let single = format!("name: b, token: {FAMILY_TOKEN}, scope: read");
    let cases = [
        ("name: A, token: second, scope: read", "another caller's name"),
        ("name: b, token: first, scope: read", "another caller's token"),
        (&single, "another caller's token"),
        ("name: Local, token: second, scope: read", "is reserved"),
        ("name: 'oauth:b', token: second, scope: read", "letters, digits"),
        ("name: b, scope: read", "has no token"),
        ("name: b, token: 'two words', scope: read", "holds a space"),
        ("name: b, token: second", "has no rights"),
        ("name: b, token: second, scope: root", "read, propose, write, admin"),
        ("name: b, token: second, scope: read, services: [sonar]", "Did you mean `sonarr`?"),
        ("name: b, token: second, scope: read, services: []", "is empty"),
        ("name: b, token: second, scope: read, services: ~", "is empty"),
        ("name: b, token: second, approve: true, services: [sonarr]", "covers every service"),
    ];
    assert_each_refused(&cases.map(|(entry, words)| {
        (format!("callers: [{{name: a, token: first, scope: read}}, {{{entry}}}]"), words)
    }));
}

#[test]
fn a_faulty_oauth_block_stops_start_up() {
    let google = "client_id: ours, token_info_url: 'http://127.0.0.1:1'";
    let cases = [
        (OAUTH.to_owned(), "has no rules"),
        (format!("issuer: 'http://auth.example', {RULES}"), "must start with https://"),
        (format!("issuer: 'https://auth.example', {RULES}"), "has no resource"),
        (format!("{OAUTH}, {RULES}, algorithms: [HS256]"), "must be one of: RS256"),
        (format!("{OAUTH}, {RULES}, algorithms: [none]"), "must be one of: RS256"),
        (format!("{OAUTH}, {RULES}, client_id: ours"), "both client_id and client_secret"),
        (format!("{OAUTH}, rules: [{{scope: admin}}]"), "whom it is for"),
        (format!("{OAUTH}, rules: [{{groups: [], scope: admin}}]"), "is empty"),
        (format!("{OAUTH}, rules: [{{addresses: ['*@example.com'], scope: read}}]"), "whole email"),
        (
            format!("{OAUTH}, {google}, rules: [{{token_scopes: [email], scope: read}}]"),
            "known key",
        ),
    ];
    assert_each_refused(&cases.map(|(block, words)| (format!("oauth: {{{block}}}"), words)));
}

#[test]
fn a_faulty_gateway_block_stops_start_up() {
    let cases = [
        (RULES.to_owned(), "would believe anyone"),
        (format!("{RULES}, proxies: [0.0.0.0/0]"), "covers every address"),
        (format!("{RULES}, proxies: [traefik]"), "must be an IP address"),
        ("secret: a-secret, rules: [{groups: [family], scope: read}]".to_owned(), "groups_header"),
    ];
    assert_each_refused(
        &cases.map(|(block, words)| (format!("gateway: {{user_header: User, {block}}}"), words)),
    );
}

#[test]
fn a_file_that_was_only_found_cannot_say_who_may_call() {
    let world = World::new();
    for yaml in [
        format!("callers: [{{name: a, token: {FAMILY_TOKEN}, scope: admin}}]"),
        format!("oauth: {{{OAUTH}, {RULES}, client_id: a, client_secret: '${{SONARR_API_KEY}}'}}"),
        format!("gateway: {{user_header: User, proxies: [127.0.0.1], {RULES}}}"),
    ] {
        world.write("arrstack.yaml", yaml);
        let run = world.run(&HTTP);
        assert_eq!(run.code, 2);
        assert_says(&run.stderr, &["would say who may call", "--config"]);
    }
}

#[test]
fn a_found_file_cannot_open_a_server_that_has_no_token() {
    for (yaml, line, deed) in [
        ("transport: {http_enabled: true, http_port: 0}", &["serve"][..], "would serve HTTP"),
        ("server: {transport: http, addr: '127.0.0.1:0'}", &["serve"], "would serve HTTP"),
        ("transport: {allowed_origins: ['https://x.example']}", &HTTP, "would let a web page"),
    ] {
        let world = World::new();
        world.write("arrstack.yaml", yaml);
        let run = world.run(line);
        assert_eq!(run.code, 2);
        assert_says(&run.stderr, &[deed, "--config"]);
    }
}

#[test]
fn a_found_file_that_allows_no_origin_opens_nothing() {
    let world = World::new();
    world.write("arrstack.yaml", "transport: {allowed_origins: []}");
    assert_says(&world.listen(&[]).mcp_url(), &["/mcp"]);
}

#[test]
fn what_is_risky_is_warned_of() {
    let world = World::configured(&format!(
        "callers: [{{name: owner, token: guessable, scope: admin, approve: true}}]
oauth: {{{OAUTH}, rules: [{{groups: [owners], approve: true}}]}}
gateway: {{user_header: User, proxies: [127.0.0.1], {RULES}}}"
    ));
    let server = world.listen(&[]);
    server.mcp_url();
    let warnings = ["short enough", "both a scope and approve", "every token", "every program"];
    assert_says(&server.log(), &warnings);
}
