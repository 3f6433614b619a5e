//! What clients and models do to arguments.

use crate::support::*;

#[test]
fn forgives_what_clients_are_known_to_send() {
    let world = World::new();
    let mut client = world.stdio(&[]);
    let plain =
        client.call("radarr.movie_search", json!({ "query": "dune", "year": 1984, "limit": 1 }));
    assert_eq!(column(&plain, "tmdb_id"), json!([841]));
    for arguments in [
        json!({ "query": " dune ", "year": "1984", "limit": 1.0, "refresh": "False" }),
        json!({ "query": "dune", "year": 1984, "limit": null, "offset": "null", "refresh": "" }),
        json!({ "query": "dune", "year": 1984, "offset": " null " }),
        json!({ "args": { "query": "dune", "year": 1984 } }),
        json!({ "args": "{\"query\":\"dune\",\"year\":1984}", "toolCallId": "1" }),
        json!({ "query": "dune", "year": 1984, "sessionId": "s", "chatInput": "hello", "action": "sendMessage" }),
    ] {
        assert_eq!(client.call("radarr_movie_search", arguments), plain);
    }
    assert_eq!(client.call("radarr.movie_search", json!({ "query": 2049 }))["query"], "2049");

    for ids in [json!([1, "2"]), json!("[1,2]"), json!("1, 2")] {
        client.call("prowlarr.search", json!({ "query": "dune", "indexer_ids": ids, "categories": 2000, "search_type": "TV_search" }));
        let sent = world
            .demo
            .requests("prowlarr")
            .into_iter()
            .rfind(|request| request["path"] == "/api/v1/search")
            .unwrap();
        assert_eq!(
            sent["query"],
            json!([
                ["categories", "2000"],
                ["indexerIds", "1"],
                ["indexerIds", "2"],
                ["limit", "100"],
                ["query", "dune"],
                ["type", "tvsearch"]
            ])
        );
    }
}

#[test]
fn refuses_the_rest_by_name_before_asking_any_service() {
    let world = World::new();
    let mut client = world.stdio(&[]);
    for (tool, arguments, words) in [
        ("radarr.movie_search", json!({}), "`query` is required"),
        ("radarr.movie_search", json!({ "query": "  " }), "`query` is required"),
        ("radarr.movie_search", json!({ "query": ["dune"] }), "`query` must be text"),
        ("radarr.movie_search", json!({ "query": "x".repeat(1001) }), "1000 characters"),
        ("radarr.movie_search", json!({ "qeury": "dune" }), "Did you mean `query`?"),
        (
            "radarr.movie_search",
            json!({ "query": "dune", "limit": 0 }),
            "`limit` must be 1 or more",
        ),
        (
            "radarr.movie_search",
            json!({ "query": "dune", "offset": -1 }),
            "`offset` must be 0 or more",
        ),
        ("radarr.movie_delete", json!({ "radarr_id": 1.5 }), "`radarr_id` must be a whole number"),
        (
            "radarr.movie_delete",
            json!({ "radarr_id": "NaN" }),
            "`radarr_id` must be a whole number",
        ),
        ("radarr.movie_delete", json!({ "radarr_id": 1e30 }), "2147483647 or less"),
        (
            "radarr.movie_delete",
            json!({ "radarr_id": 1, "delete_files": "no way" }),
            "`delete_files` must be true or false",
        ),
        (
            "radarr.movie_add",
            json!({ "tmdb_id": 1, "minimum_availability": "soon" }),
            "announced, inCinemas, released",
        ),
        ("jellyfin.library_search", json!({ "query": "x", "types": ["Film"] }), "Movie, Series"),
        ("prowlarr.search", json!({ "query": "x", "categories": vec![1; 1001] }), "1000 entries"),
        ("sonarr.series_status", json!({}), "`sonarr_id` or `tvdb_id`"),
    ] {
        assert_error(&client.call(tool, arguments), "invalid_arguments", &[words]);
    }
    assert!(SERVICES.iter().all(|service| world.demo.requests(service).is_empty()));
    assert_error(
        &client.call("radarr.movies_search", json!({})),
        "not_found",
        &["Did you mean radarr.movie_search?"],
    );
}

#[test]
fn no_value_in_any_argument_is_an_internal_error() {
    let values = [
        json!(0),
        json!(-1),
        json!(2_147_483_647),
        json!(65_535),
        json!(u64::MAX),
        json!(true),
        json!("../.."),
        json!("\u{0}\u{202e}%s?#&"),
        json!("🎬".repeat(1000)),
        json!([]),
        json!([[null]]),
        json!({ "a": {} }),
    ];
    let (world, mut random) = (World::new(), fastrand::Rng::with_seed(2));
    let mut client = world.stdio(&["--dry-run"]);
    for tool in examples::subjects() {
        let sound = examples::arguments(tool, &mut client);
        for argument in tool["inputSchema"]["properties"].as_object().unwrap().keys() {
            for value in random.choose_multiple(&values, 4) {
                // `call` fails on `internal`, and the process on a panic.
                let answer =
                    client.call(examples::name(tool), with(&sound, argument, value.clone()));
                assert_ne!(answer["error"]["code"], "upstream_unexpected", "{answer}");
            }
        }
    }
}
