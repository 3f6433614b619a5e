//! Who gets in, and which requests are believed.

use super::*;

const VIEWS: [&str; 6] = ["/", "/services", "/queue", "/proposals", "/problems", "/audit"];

#[test]
fn it_is_off_until_somebody_may_approve() {
    let mut world = World::new();
    let server = world.set("ARR_STACK_MCP_BEARER_TOKEN", OWNER).listen(&[]);
    let mut browser = Browser::new(&server);
    assert_says(&browser.get("/").html, &["/mcp", "approve: true"]);
    for path in [&VIEWS[..], &["/sign-in", "/style.css"]].concat() {
        assert_eq!(browser.get(path).status, 404, "{path}");
    }
}

#[test]
fn every_view_needs_a_sign_in_and_a_bearer_header_is_none() {
    let mut home = Household::new();
    let (proposal, mut stranger) = (home.propose(), home.stranger());
    stranger.headers.push(("authorization", format!("Bearer {OWNER}")));
    for path in [&VIEWS[..], &[&proposal, "/problems/1", "/audit/1", "/audit/1/undo"]].concat() {
        assert!(stranger.get(path).header("location").starts_with("/sign-in"), "{path}");
    }
    stranger.get("/sign-in");
    let refused = stranger.post(&format!("{proposal}/approve"), &[]);
    assert_eq!(refused.header("location"), format!("/sign-in?next={proposal}"));
    assert_eq!(home.world.demo.writes().len(), 0);
}

#[test]
fn a_token_without_the_right_is_refused_like_a_wrong_one() {
    let home = Household::new();
    let mut stranger = home.stranger();
    let (agents, wrong) = (stranger.sign_in(AGENT, "/"), stranger.sign_in("wrong", "/"));
    assert_eq!((agents.status, agents.html), (403, wrong.html));
    assert_eq!(stranger.get("/").status, 303);
}

#[test]
fn signing_in_leads_on_to_a_page_of_this_site_only() {
    let home = Household::new();
    for next in ["//evil.example", "/\\evil", "https://evil.example", "/\t/evil", "/a\r\nb: c", ""]
    {
        assert_eq!(home.stranger().sign_in(OWNER, next).header("location"), "/", "{next}");
    }
    assert_eq!(home.stranger().sign_in(OWNER, "/proposals/1f").header("location"), "/proposals/1f");
}

#[test]
fn the_cookie_is_new_at_sign_in_and_dead_after_sign_out() {
    let home = Household::new();
    let mut browser = home.stranger();
    browser.get("/sign-in");
    let before = browser.cookie.clone();
    let signed_in = browser.sign_in(OWNER, "/");
    assert!(signed_in.header("set-cookie").ends_with("HttpOnly; SameSite=Lax"));
    assert_ne!(browser.cookie, before);

    assert_eq!(browser.get("/audit").status, 200);
    browser.post("/sign-out", &[]);
    assert_eq!(browser.get("/audit").status, 303);

    browser.headers.push(("x-forwarded-proto", "https".into()));
    assert!(browser.sign_in(OWNER, "/").header("set-cookie").ends_with("; Secure"));
}

#[test]
fn a_form_needs_its_token_and_this_origin() {
    let mut home = Household::new();
    let (approve, mut stranger) = (format!("{}/approve", home.propose()), home.stranger());
    stranger.get("/sign-in");
    let own = home.owner.csrf.clone();
    for path in
        [&approve, "/proposals/1/deny", "/problems/1/messages", "/audit/1/undo", "/sign-out"]
    {
        for csrf in ["", &stranger.csrf] {
            home.owner.csrf = csrf.into();
            assert_eq!(home.owner.post(path, &[]).status, 403, "{path}");
        }
    }
    home.owner.csrf = own;
    for (name, value) in
        [("origin", "http://evil.example"), ("origin", "null"), ("sec-fetch-site", "same-site")]
    {
        home.owner.headers = vec![(name, value.into())];
        stranger.headers = home.owner.headers.clone();
        assert_eq!(home.owner.post(&approve, &[]).status, 403, "{value}");
        assert_eq!(stranger.post("/sign-in", &[("token", OWNER)]).status, 403, "{value}");
    }
    assert_eq!(home.stranger().post("/sign-in", &[("token", OWNER)]).status, 403);
    assert_eq!(home.world.demo.writes().len(), 0);

    home.owner.headers = vec![("origin", home.owner.origin.clone())];
    assert_says(&home.owner.submit(&approve, &[]), &["You approved it."]);
}

#[test]
fn attempts_to_sign_in_are_limited_and_sessions_go_on() {
    let mut home = Household::new();
    let statuses = [(); 6].map(|()| home.stranger().sign_in("wrong", "/").status);
    assert_eq!(statuses, [403, 403, 403, 403, 403, 429]);
    let right = home.stranger().sign_in(OWNER, "/");
    assert_eq!(right.status, 429);
    assert!((1..=300).contains(&right.header("retry-after").parse::<u32>().unwrap()));
    assert_eq!(home.owner.get("/proposals").status, 200);
}

#[test]
fn every_answer_restricts_the_browser() {
    let mut home = Household::new();
    let long = "x".repeat(129 * 1024);
    for (page, status) in [
        (home.stranger().get("/"), 303),
        (home.stranger().get("/sign-in"), 200),
        (home.owner.get("/style.css"), 200),
        (home.owner.get("/proposals/none"), 404),
        (home.owner.get("/audit?offset=-1"), 400),
        (home.owner.post("/proposals/1/deny", &[("reason", &long)]), 413),
    ] {
        assert_eq!(page.status, status);
        let policy = ["default-src 'none'", "form-action 'self'", "frame-ancestors 'none'"];
        assert_says(page.header("content-security-policy"), &policy);
        assert_eq!(page.header("cache-control"), "no-store");
        assert_eq!(page.header("x-content-type-options"), "nosniff");
    }
}

#[test]
fn the_rule_for_host_names_applies() {
    let mut home = Household::with("transport: {allowed_hosts: [media.example]}");
    for (host, status) in [("media.example", 200), ("rebound.example", 403)] {
        home.owner.headers = vec![("host", host.into())];
        assert_eq!(home.owner.get("/proposals").status, status);
    }
}

#[test]
fn a_gateway_signs_in_those_whom_it_maps_to_approving() {
    let mut home = Household::with(
        "gateway: {user_header: Remote-User, proxies: [127.0.0.1], \
         rules: [{users: [owner], approve: true}, {users: [family], scope: admin}]}",
    );
    let (proposal, mut browser) = (home.propose(), home.stranger());
    browser.headers = vec![("remote-user", "family".into())];
    assert_eq!(browser.get(&proposal).status, 303);
    browser.headers = vec![("remote-user", "owner".into())];
    browser.get(&proposal);
    assert_says(&browser.submit(&format!("{proposal}/deny"), &[]), &["Decided by gateway:owner"]);
}
