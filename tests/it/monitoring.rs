//! Episodes and seasons: listing them, monitoring them, and taking that back.

use crate::support::*;

fn flags(client: &mut Client, season: i64) -> Value {
    column(
        &client.call("sonarr.episodes", json!({ "sonarr_id": 7, "season": season })),
        "monitored",
    )
}

fn season_flag(client: &mut Client, season: usize) -> Value {
    client.call("sonarr.series_status", json!({ "sonarr_id": 7 }))["seasons"][season]["monitored"]
        .clone()
}

fn switch(client: &mut Client, ids: Value, monitored: bool) -> Value {
    client.call("sonarr.episodes_monitor", json!({ "episode_ids": ids, "monitored": monitored }))
}

fn undo(client: &mut Client, change: &Value) -> Value {
    client.call("stack.undo", json!({ "change_id": change["change_id"] }))
}

#[test]
fn episodes_are_listed_and_filtered() {
    let world = World::new();
    let mut client = world.stdio(&["--toolsets", "all"]);
    assert_has(
        &client.call("sonarr.episodes", json!({ "sonarr_id": 1, "season": 2, "episode": 3 })),
        json!({ "series_title": "Severance", "items": [{ "episode_id": 1203, "has_file": true, "quality": "WEBDL-1080p" }] }),
    );
    let lacking = client.call("sonarr.episodes", json!({ "sonarr_id": 5, "missing_only": true }));
    assert_eq!(column(&lacking, "episode_id"), json!([5502]));
    assert_has(
        &client.call("sonarr.episodes", json!({ "sonarr_id": 1, "season": 9 })),
        json!({ "error": { "code": "invalid_arguments", "candidates": [1, 2] } }),
    );
}

#[test]
fn only_differing_episodes_are_sent_and_each_id_is_accounted_for() {
    let world = World::new();
    let mut client = world.stdio(&["--toolsets", "all"]);
    let change = switch(&mut client, json!([7001, 7101, 7102, 7102, 1101, 999_999]), false);
    assert_has(
        &change,
        json!({ "changed": [1101, 7101, 7102], "unchanged": [7001], "not_found": [999_999] }),
    );
    assert_has(
        &json!(world.demo.writes()),
        json!([{ "path": "/api/v3/episode/monitor", "body": { "episodeIds": [1101, 7101, 7102], "monitored": false } }]),
    );

    switch(&mut client, json!([7102]), true);
    assert_has(
        &undo(&mut client, &change),
        json!({ "restored": [1101, 7101], "refused": [{ "id": 7102 }] }),
    );
    assert_eq!(
        (flags(&mut client, 0), flags(&mut client, 1)),
        (json!([false, false]), json!([true, true, true]))
    );

    assert_error(&switch(&mut client, json!([]), false), "invalid_arguments", &[]);
    assert_error(&switch(&mut client, json!([999_999]), false), "not_found", &["sonarr.episodes"]);
    let in_vain = switch(&mut client, json!([6101]), true);
    assert_says(text(&in_vain["warning"]), &["Firefly", "unmonitored"]);
    assert_eq!(world.demo.writes().len(), 3);
}

#[test]
fn undoing_a_season_restores_each_episodes_own_value() {
    let world = World::new();
    let mut client = world.stdio(&["--toolsets", "all"]);
    switch(&mut client, json!([7102]), false);
    let asked = json!({ "sonarr_id": 7, "seasons": [0, 1], "monitored": false });
    let change = client.call("sonarr.season_monitor", asked.clone());
    assert_has(&change, json!({ "seasons_changed": [1], "episodes_changed": 2 }));
    assert_eq!(
        world.demo.writes()[2]["body"],
        json!({ "series": [{ "id": 7, "seasons": [{ "seasonNumber": 1, "monitored": false }] }] })
    );
    assert_eq!(
        (flags(&mut client, 1), season_flag(&mut client, 1)),
        (json!([false, false, false]), json!(false))
    );
    assert_has(
        &client.call("sonarr.season_monitor", asked),
        json!({ "episodes_changed": 0, "change_id": null }),
    );

    assert_has(&undo(&mut client, &change), json!({ "restored": [7101, 7103], "refused": [] }));
    assert_eq!(
        (flags(&mut client, 1), season_flag(&mut client, 1)),
        (json!([true, false, true]), json!(true))
    );
    assert_eq!(season_flag(&mut client, 0), false);
}

#[test]
fn an_undo_that_fails_halfway_says_so() {
    let world = World::new();
    let mut client = world.stdio(&[]);
    let asked = json!({ "sonarr_id": 7, "seasons": [1], "monitored": false });
    let change = client.call("sonarr.season_monitor", asked);
    world.demo.reply("sonarr", "POST /api/v3/seasonpass", 400, &json!({ "message": "Not now" }));
    let undone = undo(&mut client, &change);
    assert_eq!(undone["restored"], json!([7101, 7102, 7103]));
    assert_says(undone["failed"].as_str().unwrap(), &["Not now"]);
}

#[test]
fn a_season_that_is_half_changed_says_so_and_can_be_undone() {
    let world = World::new();
    let mut client = world.stdio(&["--toolsets", "all"]);
    world.demo.reply("sonarr", "POST /api/v3/seasonpass", 400, &json!({ "message": "Not now" }));
    let change = client.call(
        "sonarr.season_monitor",
        json!({ "sonarr_id": 7, "seasons": [2], "monitored": false }),
    );
    assert_has(
        &change,
        json!({ "episodes_changed": 3, "seasons_changed": [], "failed_seasons": [2] }),
    );
    assert_says(text(&change["warning"]), &["Not now"]);
    assert_has(&undo(&mut client, &change), json!({ "restored": [7201, 7202, 7203] }));
}

#[test]
fn collections_show_which_films_the_library_lacks() {
    let world = World::new();
    let mut client = world.stdio(&["--toolsets", "all"]);
    assert_has(
        &client.call("radarr.collections", json!({ "incomplete_only": true })),
        json!({ "items": [{ "title": "The Matrix Collection", "movies": [
            { "in_library": true }, { "in_library": true }, { "tmdb_id": 605, "in_library": false },
        ] }] }),
    );
    let by_film = client.call("radarr.collections", json!({ "query": "dune part two" }));
    assert_eq!(column(&by_film, "title"), json!(["Dune Collection"]));
}
