//! `stack.replace_file`

use crate::support::*;

const TOOL: &str = "stack.replace_file";
const DELETE: &str = "DELETE moviefile";
const FAIL: &str = "POST history";
const SEARCH: &str = "POST command";

/// The plan's summary, and the result of confirming it.
fn replace(client: &mut Client, arguments: &Value) -> (String, Value) {
    let plan = client.call(TOOL, arguments.clone());
    let result = client.call(TOOL, confirmed(arguments, &plan));
    (text(&plan["summary"]).to_owned(), result)
}

/// The writes so far, each as its method and the first part of its route.
fn sent(world: &World) -> Vec<String> {
    let brief = |write: &Value| {
        format!("{} {}", text(&write["method"]), text(&write["path"]).split('/').nth(3).unwrap())
    };
    world.demo.writes().iter().map(brief).collect()
}

fn dune() -> Value {
    json!({ "radarr_id": 1 })
}

/// Breaking Bad's first three episodes came in one download.
fn with_pack(world: &World, protocol: &str) -> Value {
    let event = |event, minutes: u32| json!({ "event": event, "release": "BB.S01-PACK", "title_id": 2, "part_ids": [2101, 2102, 2103], "protocol": protocol, "minutes_ago": minutes });
    world.demo.stage("sonarr", "history", json!([event("grabbed", 90), event("imported", 80)]));
    json!({ "sonarr_id": 2, "season": 1, "episode": 2 })
}

#[test]
fn the_file_goes_then_its_release_is_blocked_and_the_app_searches_once() {
    for (app, arguments, delete) in [
        ("sonarr", json!({ "sonarr_id": 1, "season": 1, "episode": 1 }), "DELETE episodefile"),
        ("radarr", dune(), DELETE),
        ("lidarr", json!({ "lidarr_id": 1, "file_id": 10201 }), "DELETE trackfile"),
    ] {
        let world = World::new();
        let mut client = world.stdio(&[]);
        let (summary, result) = replace(&mut client, &arguments);
        assert_has(
            &result,
            json!({ "source": app, "blocklisted": true, "steps": ["delete", "blocklist"] }),
        );
        let release = text(&result["release"]);
        assert_says(&summary, &[text(&result["path"]), release, "searches again by itself"]);
        assert_eq!(sent(&world), [delete, FAIL]);

        let title = json!({ format!("{app}_id"): 1 });
        let files = client.call(&format!("{app}.files"), with(&title, "limit", 60));
        assert!(!list(&column(&files, "file_id")).contains(&result["deleted_file_id"]));
        assert_eq!(client.call(&format!("{app}.blocklist"), title)["items"][0]["release"], release);
        for next in list(&result["next"]) {
            let answer = client.call(text(&next["tool"]), next["arguments"].clone());
            // Lidarr's album still has files, and the demo takes that for enough.
            assert!(
                answer["ok"] == true && (app == "lidarr" || answer.to_string().contains("-RETRY1")),
                "{answer}"
            );
        }
    }
}

#[test]
fn the_release_is_this_files_and_not_the_titles_last_grab() {
    let world = World::new();
    let event = |event, release, minutes: u32| json!({ "event": event, "release": release, "title_id": 4, "minutes_ago": minutes });
    let history = json!([
        event("grabbed", "Matrix-OLD", 900),
        with(&event("imported", "Matrix-OLD", 800), "file_id", 77),
        event("grabbed", "Matrix-OWN", 700),
        event("imported", "Matrix-OWN", 600),
        event("grabbed", "Matrix-NEVER-CAME", 5),
    ]);
    world.demo.stage("radarr", "history", history);
    let (mut client, matrix) = (world.stdio(&[]), json!({ "radarr_id": 4 }));
    replace(&mut client, &matrix);
    assert_eq!(column(&client.call("radarr.blocklist", matrix), "release"), json!(["Matrix-OWN"]));
}

#[test]
fn where_the_app_will_not_search_we_do_and_the_plan_says_why() {
    type Arrange = fn(&World) -> Value;
    let cases: [(Arrange, &str, bool, &[&str]); 5] = [
        (
            |world| {
                world.demo.patch("radarr", "settings", json!({ "redownloads": false }));
                dune()
            },
            "3. Search the indexers",
            true,
            &[DELETE, FAIL, SEARCH],
        ),
        (
            |world| {
                world.call(
                    "radarr.movie_edit",
                    &json!({ "radarr_ids": [1], "monitored": false }),
                    &[],
                );
                dune()
            },
            "not monitored",
            true,
            &["PUT movie", DELETE, FAIL, SEARCH],
        ),
        (
            |world| {
                world.demo.patch("radarr", "titles/1", json!({ "add_file": true }));
                dune()
            },
            "no grab record",
            false,
            &[DELETE, SEARCH],
        ),
        (|_| with(&dune(), "skip_blocklist", true), "may fetch it again", false, &[DELETE, SEARCH]),
        (
            |world| {
                let grab = &world.call("radarr.history", &with(&dune(), "event", "grabbed"), &[])["items"]
                    [0];
                let failure = |protocol| json!({ "event": "failed", "release": grab["release"], "title_id": 1, "protocol": protocol });
                world.demo.stage(
                    "radarr",
                    "history",
                    json!([failure("torrent"), failure("usenet")]),
                );
                dune()
            },
            "on the blocklist already",
            true,
            &[DELETE, SEARCH],
        ),
    ];
    for (arrange, words, blocklisted, writes) in cases {
        let world = World::new();
        let (summary, result) = replace(&mut world.stdio(&[]), &arrange(&world));
        assert_says(&summary, &[words]);
        assert_eq!(result["blocklisted"], blocklisted, "{result}");
        assert_eq!(sent(&world), writes);
        let search = world.demo.writes().pop().unwrap();
        assert_eq!(search["body"], json!({ "name": "MoviesSearch", "movieIds": [1] }));
    }
}

#[test]
fn the_plan_warns_of_a_pack_and_of_a_torrent_that_may_be_erased() {
    for (protocol, removes_failed, is_at_stake) in
        [("torrent", true, true), ("torrent", false, false), ("usenet", true, false)]
    {
        let world = World::new();
        let clients = json!([{ "name": "qBittorrent", "removeFailedDownloads": removes_failed }]);
        world.demo.reply("sonarr", "GET /api/v3/downloadclient", 200, &clients);
        let plan = world.call(TOOL, &with_pack(&world, protocol), &[]);
        let summary = text(&plan["summary"]);
        assert_says(summary, &["S01E02", "a pack of 3 episodes", "may be upgraded", "permanent"]);
        assert_eq!(summary.contains("still seeding"), is_at_stake, "{summary}");
    }
}

#[test]
fn a_file_of_several_episodes_is_warned_of_and_all_are_searched_for_and_monitored_again() {
    let world = World::new();
    let episode = |number: u64, file: u64, monitored| json!({ "id": 2100 + number, "seasonNumber": 1, "episodeNumber": number, "episodeFileId": file, "monitored": monitored });
    let episodes =
        json!([episode(1, 502101, true), episode(2, 502101, false), episode(3, 502103, true)]);
    world.demo.reply("sonarr", "GET /api/v3/episode", 200, &episodes);
    let settings = json!({ "recycleBin": "", "autoUnmonitorPreviouslyDownloadedEpisodes": true });
    world.demo.reply("sonarr", "GET /api/v3/config/mediamanagement", 200, &settings);

    let (summary, _) =
        replace(&mut world.stdio(&[]), &json!({ "sonarr_id": 2, "season": 1, "episode": 2 }));
    assert_says(&summary, &["holds 2 episodes (S01E01, S01E02)", "2. Monitor it again"]);
    assert_eq!(
        world.demo.writes().iter().map(|write| &write["body"]).collect::<Vec<_>>(),
        [
            &json!({ "episodeFileIds": [502101] }),
            &json!({ "episodeIds": [2101], "monitored": true }),
            &json!({ "name": "EpisodeSearch", "episodeIds": [2101, 2102] }),
        ]
    );
}

#[test]
fn a_film_is_monitored_again_before_the_apps_own_search() {
    let world = World::new();
    let settings = json!({ "recycleBin": "", "autoUnmonitorPreviouslyDownloadedMovies": true });
    world.demo.reply("radarr", "GET /api/v3/config/mediamanagement", 200, &settings);
    replace(&mut world.stdio(&[]), &dune());
    assert_eq!(sent(&world), [DELETE, "PUT movie", FAIL]);
    assert_eq!(
        world.demo.writes()[1]["body"],
        json!({ "movieIds": [1], "monitored": true, "tags": [] })
    );
}

#[test]
fn a_failure_midway_says_what_was_done_and_nothing_more_is_sent() {
    let reply = |status: u16| json!({ "kind": "reply", "status": status, "body": "{}" });
    let lost = || json!({ "kind": "lose_reply" });
    let deleted = "Done: deleting the file.";
    #[rustfmt::skip]
    let cases = [
        ("DELETE", reply(409), "upstream_bad_request", ["Failed: deleting the file.", "Not attempted: blocklisting the release, searching."], 1),
        ("DELETE", reply(200), "upstream_unexpected", ["did not carry it out", "Failed: deleting the file."], 1),
        ("DELETE", lost(), "outcome_unknown", ["Unknown: deleting the file.", "radarr.files"], 1),
        ("POST", reply(400), "upstream_bad_request", [deleted, "Not attempted: searching."], 2),
        ("POST", reply(200), "upstream_unexpected", [deleted, "Failed: blocklisting the release."], 2),
        ("POST", lost(), "outcome_unknown", [deleted, "Unknown: blocklisting the release."], 2),
    ];
    for (method, fault, code, words, writes) in cases {
        let world = World::new();
        world.demo.patch("radarr", "settings", json!({ "redownloads": false }));
        world.demo.fault_method("radarr", method, fault);
        assert_error(&replace(&mut world.stdio(&[]), &dune()).1, code, &words);
        assert_eq!(sent(&world).len(), writes, "{words:?}");
    }
}

#[test]
fn a_history_that_cannot_be_read_is_not_taken_for_one_without_the_grab() {
    let world = World::new();
    world.demo.reply("radarr", "GET /api/v3/history", 500, &json!({}));
    assert_error(&world.call(TOOL, &dune(), &["--yes"]), "upstream_unavailable", &[]);
    assert_eq!(sent(&world), [""; 0]);
}

#[test]
fn a_blocklist_row_that_cannot_be_read_may_be_the_one() {
    let world = World::new();
    let rows =
        json!([{ "id": 1, "sourceTitle": "a" }, { "id": 2, "movieId": 1, "sourceTitle": "b" }]);
    let page = json!({ "totalRecords": 2, "records": rows });
    world.demo.reply("radarr", "GET /api/v3/blocklist", 200, &page);
    let (_, result) = replace(&mut world.stdio(&[]), &dune());
    assert_error(&result, "outcome_unknown", &["Unknown: blocklisting the release."]);
}

#[test]
fn a_file_that_changed_since_the_plan_stays() {
    let world = World::new();
    let mut client = world.stdio(&[]);
    let plan = client.call(TOOL, dune());
    world.demo.patch("radarr", "titles/1", json!({ "add_file": true }));
    assert_error(&client.call(TOOL, confirmed(&dune(), &plan)), "stale_plan", &[]);
    assert_eq!(sent(&world), [""; 0]);
}

#[test]
fn a_dry_run_logs_every_step() {
    let world = World::new();
    let mut client = world.stdio(&["--dry-run"]);
    replace(&mut client, &dune());
    assert_eq!(
        column(&client.call("stack.dryrun_log", json!({})), "method"),
        json!(["POST", "DELETE"])
    );
}

#[test]
fn no_file_is_guessed() {
    let mut world = World::new();
    let mut client = world.stdio(&[]);
    for (arguments, code, word) in [
        (json!({}), "invalid_arguments", "only one"),
        (json!({ "radarr_id": 1, "sonarr_id": 1 }), "invalid_arguments", "only one"),
        (json!({ "sonarr_id": 1 }), "ambiguous", "sonarr.files"),
        (json!({ "lidarr_id": 1 }), "ambiguous", "lidarr.files"),
        (json!({ "sonarr_id": 1, "season": 1 }), "invalid_arguments", "together"),
        (json!({ "radarr_id": 1, "season": 1, "episode": 1 }), "invalid_arguments", "sonarr_id"),
        (
            json!({ "sonarr_id": 1, "season": 1, "episode": 2, "file_id": 501101 }),
            "not_found",
            "no such file",
        ),
        (json!({ "sonarr_id": 3, "season": 3, "episode": 1 }), "not_found", "search_trigger"),
        (json!({ "radarr_id": 1, "file_id": 1002 }), "not_found", "no such file"),
        (json!({ "radarr_id": 1, "source": "sonarr" }), "invalid_arguments", "source"),
    ] {
        assert_error(&client.call(TOOL, arguments), code, &[word]);
    }

    let other = Demo::start(&[]);
    let (hd, uhd) = (world.demo.url("radarr"), other.url("radarr"));
    world.configure(&format!(
        "services:\n  radarr:\n    - {{name: hd, url: '{hd}', default: true}}\n    - {{name: 4k, url: '{uhd}'}}"
    ));
    assert_error(&world.call(TOOL, &dune(), &["--yes"]), "ambiguous", &["source"]);
    let result = world.call(TOOL, &with(&dune(), "source", "radarr/4k"), &["--yes"]);
    assert_eq!(result["next"][0]["arguments"], json!({ "instance": "4k" }));
    assert_eq!((world.demo.writes().len(), other.writes().len()), (0, 2));
}
