//! Each way in which a service fails has its own cause and fix.

use std::net::TcpListener;

use crate::support::*;

fn search(world: &World) -> Value {
    world.stdio(&[]).call("sonarr.series_search", json!({ "query": "severance" }))
}

#[test]
fn a_wrong_key_names_the_setting() {
    let mut world = World::new();
    world.set("SONARR_API_KEY", "not-the-right-key").set("JELLYFIN_API_KEY", "not-the-right-key");
    assert_error(
        &search(&world),
        "upstream_auth_failed",
        &["SONARR_API_KEY", "Settings > General"],
    );
    assert_error(
        &world.stdio(&[]).call("jellyfin.system_info", json!({})),
        "upstream_auth_failed",
        &["JELLYFIN_API_KEY", "Dashboard"],
    );
}

#[test]
fn a_closed_port_is_unavailable_even_for_a_write() {
    let closed = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    let mut world = World::new();
    let mut client = world.set("SONARR_URL", &format!("http://{closed}")).stdio(&[]);
    for (tool, arguments) in
        [("sonarr.queue", json!({})), ("sonarr.series_add", json!({ "tvdb_id": 1 }))]
    {
        let error = client.call(tool, arguments);
        assert_error(
            &error,
            "upstream_unavailable",
            &["refused the connection", "SONARR_URL", "8989"],
        );
        assert_eq!(error["error"]["retryable"], true);
    }
}

#[test]
fn another_app_at_the_address_is_recognised_even_on_a_route_that_both_have() {
    for (impostor, evidence) in
        [("radarr", "is another app: \"Radarr\""), ("lidarr", "has no Sonarr API")]
    {
        let mut world = World::new();
        let (url, key) = (world.demo.url(impostor).to_owned(), world.demo.key(impostor).to_owned());
        world.demo.impostors.push(impostor);
        let mut client = world.set("SONARR_URL", &url).set("SONARR_API_KEY", &key).stdio(&[]);
        for (tool, arguments) in [
            ("sonarr.queue", json!({})),
            ("sonarr.series_delete", json!({ "sonarr_id": 1 })),
            ("sonarr.system_status", json!({})),
        ] {
            assert_error(
                &client.call(tool, arguments),
                "upstream_unexpected",
                &[evidence, "SONARR_URL"],
            );
        }
    }
}

#[test]
fn each_bad_answer_has_its_own_words() {
    let mut world = World::new();
    world.set("SONARR_TIMEOUT_SECONDS", "2");
    let reply = |status: u16, headers: Value, body: &str| json!({ "kind": "reply", "status": status, "headers": headers, "body": body });
    for (fault, code, words) in [
        (json!({ "kind": "login_page" }), "upstream_unexpected", ["login page", "`headers`"]),
        (
            reply(401, json!({ "www-authenticate": "Basic realm=x" }), ""),
            "upstream_auth_failed",
            ["proxy", "user:password"],
        ),
        (
            json!({ "kind": "delay", "millis": 60_000 }),
            "upstream_unavailable",
            ["timed out", "timeout_seconds"],
        ),
        (json!({ "kind": "cut_body" }), "upstream_unexpected", ["cut off", "proxy"]),
        (
            reply(200, json!({}), "[{\"id\":1,\"tvdbId\":1,\"title\":\"Severance\"},"),
            "upstream_unexpected",
            ["cut off", "proxy"],
        ),
        (json!({ "kind": "drop" }), "upstream_unavailable", ["closed the connection", "https://"]),
        (
            reply(503, json!({}), "{\"errorMessage\":\"Sonarr is starting\"}"),
            "upstream_unavailable",
            ["Sonarr is starting", "Try again"],
        ),
        (reply(429, json!({ "retry-after": "120" }), ""), "rate_limited", ["429", "in 120 s"]),
    ] {
        world.demo.fault("sonarr", "GET /api/v3/series", fault);
        assert_error(&search(&world), code, &words);
        world.demo.heal("sonarr");
    }
}

#[test]
fn a_read_is_retried_for_a_passing_fault_only() {
    let status = |status: u16| json!({ "kind": "reply", "status": status, "headers": { "retry-after": "000" } });
    for (fault, retried) in [
        (status(429), true),
        (status(502), true),
        (json!({ "kind": "drop" }), true),
        (json!({ "kind": "cut_body" }), true),
        (status(500), false),
        (status(400), false),
    ] {
        let world = World::new();
        world.demo.fault_times("sonarr", "GET /api/v3/series", Some(2), fault.clone());
        assert_has(
            &search(&world),
            if retried { json!({ "total": 1 }) } else { json!({ "ok": false }) },
        );
        assert_eq!(
            world.demo.count("sonarr", "GET /api/v3/series"),
            if retried { 3 } else { 1 },
            "{fault}"
        );
    }
}

#[test]
fn a_search_of_the_indexers_is_not_retried_since_it_spends_quota() {
    let world = World::new();
    world.demo.reply("prowlarr", "GET /api/v1/search", 504, &json!({}));
    assert_error(
        &world.call("prowlarr.search", &json!({ "query": "dune" }), &[]),
        "upstream_unavailable",
        &[],
    );
    assert_eq!(world.demo.count("prowlarr", "GET /api/v1/search"), 1);
}

#[test]
fn only_a_proper_answer_makes_a_write_a_success() {
    let mut world = World::new();
    world.set("RADARR_TIMEOUT_SECONDS", "2");
    for (fault, code) in [
        (json!({ "kind": "login_page" }), "upstream_unexpected"),
        (
            json!({ "kind": "reply", "status": 302, "headers": { "location": "/api/v3/movie" } }),
            "upstream_unexpected",
        ),
        (json!({ "kind": "reply", "status": 503 }), "upstream_unavailable"),
        (json!({ "kind": "reply", "status": 200, "body": "{}" }), "outcome_unknown"),
        (json!({ "kind": "reply", "status": 201, "body": "{\"id\":" }), "outcome_unknown"),
        (json!({ "kind": "delay", "millis": 60_000 }), "outcome_unknown"),
    ] {
        let before = world.demo.writes().len();
        world.demo.fault("radarr", "POST /api/v3/movie", fault);
        assert_error(
            &world.stdio(&[]).call("radarr.movie_add", json!({ "tmdb_id": examples::ARRIVAL })),
            code,
            &[],
        );
        assert_eq!(world.demo.writes().len(), before + 1);
        world.demo.heal("radarr");
    }
}

#[test]
fn after_a_lost_answer_the_index_is_not_trusted() {
    let world = World::configured("permissions: {mode: full}");
    let mut client = world.stdio(&[]);
    assert_eq!(client.call("sonarr.series_search", json!({ "query": "severance" }))["total"], 1);
    world.demo.fault_method("sonarr", "DELETE", json!({ "kind": "lose_reply" }));
    assert_error(
        &client.call("sonarr.series_delete", json!({ "sonarr_id": 1 })),
        "outcome_unknown",
        &[],
    );
    assert_eq!(client.call("sonarr.series_search", json!({ "query": "severance" }))["total"], 0);
}

#[test]
fn a_key_that_a_service_echoes_does_not_come_out() {
    let world = World::new();
    // Long enough that the key straddles the place where a quotation is cut.
    for padding in [0, 285] {
        let message = format!("{} {}", "x".repeat(padding), world.demo.key("sonarr"));
        world.demo.reply("sonarr", "*", 500, &json!({ "message": message }));
        assert!(!search(&world).to_string().contains("de30"));
        world.demo.heal("sonarr");
    }
}

#[test]
fn a_list_that_disagrees_with_its_count_is_no_answer() {
    let world = World::new();
    let mut client = world.stdio(&[]);
    let unbelievable = [json!(null), json!(-1), json!(i64::MAX)];
    for total in unbelievable {
        let page = json!({ "records": [], "totalRecords": total });
        world.demo.reply("sonarr", "GET /api/v3/blocklist", 200, &page);
        assert_error(
            &client.call("sonarr.blocklist", json!({})),
            "upstream_unexpected",
            &["total"],
        );
        world.demo.heal("sonarr");
    }

    let activity = json!({ "response": { "result": "success", "data": { "stream_count": "1" } } });
    world.demo.reply("tautulli", "GET /api/v2?cmd=get_activity", 200, &activity);
    assert_error(&client.call("tautulli.activity", json!({})), "upstream_unexpected", &["streams"]);
}
