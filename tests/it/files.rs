//! Listing, deleting, renaming and importing files.

use crate::support::examples::LOOSE_FILES;
use crate::support::*;

fn last_body(world: &World) -> Value {
    world.demo.writes().pop().unwrap()["body"].clone()
}

/// The plan's summary, and the result of confirming it.
fn confirm(client: &mut Client, tool: &str, arguments: Value) -> (String, Value) {
    let plan = client.call(tool, arguments.clone());
    let result = client.call(tool, confirmed(&arguments, &plan));
    (text(&plan["summary"]).to_owned(), result)
}

fn queue_id(client: &mut Client, app: &str, release: &str) -> Value {
    let queue = client.call(&format!("{app}.queue"), json!({}));
    let row = list(&queue["items"]).iter().find(|row| text(&row["title"]).starts_with(release));
    row.unwrap()["queue_id"].clone()
}

#[test]
fn only_the_titles_own_files_are_erased() {
    #[rustfmt::skip]
    let cases = [
        ("sonarr", json!({ "sonarr_id": 1, "season": 1 }), 9, 502101, "episodeFileIds", "permanent"),
        ("radarr", json!({ "radarr_id": 1 }), 1, 1002, "movieFileIds", "/data/recycle"),
        ("lidarr", json!({ "lidarr_id": 1, "album_id": 104 }), 10, 20101, "trackFileIds", "permanent"),
    ];
    let world = World::new();
    let mut client = world.stdio(&[]);
    for (app, which, count, foreign, member, bin) in cases {
        let (lister, eraser) = (format!("{app}.files"), format!("{app}.files_delete"));
        let before = client.call(&lister, which.clone());
        assert_eq!(before["total"], count);
        let file = &before["items"][0];
        let only = |ids: Value| json!({ format!("{app}_id"): 1, "file_ids": ids });
        assert_error(&client.call(&eraser, only(json!([foreign]))), "not_found", &[&lister]);

        let (summary, result) =
            confirm(&mut client, &eraser, only(json!([file["file_id"], foreign])));
        assert_says(&summary, &[text(&file["path"]), &format!("{} bytes", file["size"]), bin]);
        assert_has(
            &result,
            json!({ "deleted_file_ids": [file["file_id"]], "skipped_file_ids": [foreign], "verified": true }),
        );
        assert_eq!(last_body(&world), json!({ member: [file["file_id"]] }));
        assert_eq!(list(&client.call(&lister, which)["items"]), &list(&before["items"])[1..]);
    }
}

#[test]
fn a_file_that_survives_its_delete_is_reported() {
    let world = World::new();
    world.demo.reply("radarr", "DELETE /api/v3/moviefile/bulk", 200, &json!({}));
    let arguments = json!({ "radarr_id": 1, "file_ids": [1001] });
    let (_, result) = confirm(&mut world.stdio(&[]), "radarr.files_delete", arguments);
    assert_has(&result, json!({ "deleted_file_ids": [], "failed_file_ids": [1001], "size": 0 }));
}

#[test]
fn a_rename_does_what_its_preview_shows_once_confirmed() {
    let world = World::new();
    let mut client = world.stdio(&[]);
    for (app, id, member, count) in
        [("sonarr", 9, "seriesId", 5), ("radarr", 21, "movieId", 1), ("lidarr", 5, "artistId", 2)]
    {
        let (which, apply) = (json!({ format!("{app}_id"): id }), format!("{app}.rename_apply"));
        let preview = client.call(&format!("{app}.rename_preview"), which.clone());
        assert_eq!(preview["total"], count);
        let ids = column(&preview, "file_id");

        let (summary, result) = confirm(&mut client, &apply, which.clone());
        assert_says(&summary, &[text(&preview["items"][0]["new_path"])]);
        assert_has(&result, json!({ "renamed_file_ids": ids, "failed_file_ids": null }));
        assert_eq!(last_body(&world), json!({ "name": "RenameFiles", member: id, "files": ids }));
        assert_has(&client.call(&apply, which), json!({ "renamed_file_ids": [], "command": null }));
    }
}

#[test]
fn a_rename_can_be_narrowed_and_counts_as_destructive() {
    let world = World::new();
    let one = json!({ "sonarr_id": 9, "file_ids": [509102] });
    let refusal = world.stdio(&["--disable-destructive"]).call("sonarr.rename_apply", one.clone());
    assert_error(&refusal, "policy_denied", &[]);
    confirm(&mut world.stdio(&[]), "sonarr.rename_apply", one);
    assert_eq!(last_body(&world)["files"], json!([509102]));
}

#[test]
fn a_row_that_names_no_owner_is_not_filtered_away_in_silence() {
    let world = World::new();
    let rename = json!([{ "trackFileId": 1, "existingPath": "/a", "newPath": "/b" }]);
    let blocked = json!({ "totalRecords": 1, "records": [{ "id": 1, "sourceTitle": "a" }] });
    let file = json!([{ "id": 1, "path": "/a" }]);
    world.demo.reply("lidarr", "GET /api/v1/rename", 200, &rename);
    world.demo.reply("lidarr", "GET /api/v1/blocklist", 200, &blocked);
    world.demo.reply("sonarr", "GET /api/v3/episodefile", 200, &file);

    let (album, mut client) = (json!({ "lidarr_id": 5, "album_id": 502 }), world.stdio(&[]));
    for (tool, arguments) in [
        ("lidarr.rename_preview", album.clone()),
        ("lidarr.rename_apply", album),
        ("lidarr.blocklist", json!({ "lidarr_id": 5 })),
        ("sonarr.files", json!({ "sonarr_id": 1, "season": 1 })),
        ("stack.remove_everywhere", json!({ "seasons": ["1:1"] })),
    ] {
        assert_error(&client.call(tool, arguments), "upstream_unexpected", &["could not be read"]);
    }
}

#[test]
fn an_import_names_what_it_replaces_and_leaves_the_sample() {
    let world = World::new();
    let mut client = world.stdio(&[]);
    for (app, ids) in [
        ("sonarr", json!({ "seriesId": 1, "episodeIds": [1101], "releaseType": "singleEpisode" })),
        ("radarr", json!({ "movieId": 1, "languages": [{ "id": 1 }] })),
        (
            "lidarr",
            json!({ "artistId": 1, "albumId": 102, "albumReleaseId": 102, "trackIds": [10201] }),
        ),
    ] {
        let (source, import) = (json!({ "folder": LOOSE_FILES }), format!("{app}.manual_import"));
        let found = client.call(&format!("{app}.import_candidates"), source.clone());
        assert_eq!(column(&found, "rejections"), json!([null, ["Sample"]]));
        let (old, sample) = (&found["items"][0]["replaces"], &found["items"][1]["candidate_id"]);

        let both = with(&source, "candidate_ids", column(&found, "candidate_id"));
        assert_error(&client.call(&import, both), "ambiguous", &[]);

        let (summary, result) = confirm(&mut client, &import, source);
        assert_says(&summary, &[&format!("replacing {}", old[0]), "erases 1 existing file"]);
        assert_has(
            &result,
            json!({ "replaced": old, "skipped_candidate_ids": [sample], "hint": null }),
        );
        let body = last_body(&world);
        assert_has(&body, json!({ "name": "ManualImport", "importMode": "copy", "files": [ids] }));
        assert_eq!(body["files"][0]["quality"]["revision"]["version"], 1);
        assert_ne!(body["replaceExistingFiles"], true);
    }
}

#[test]
fn a_download_that_the_app_cannot_match_is_imported_as_what_the_caller_says() {
    let world = World::new();
    let mut client = world.stdio(&[]);
    #[rustfmt::skip]
    let cases = [
        ("sonarr", "Harbour", json!({ "sonarr_id": 4, "episode_ids": [4606] }), json!({ "seriesId": 4, "episodeIds": [4606] })),
        ("radarr", "Holiday", json!({ "radarr_id": 26 }), json!({ "movieId": 26 })),
        ("lidarr", "Assorted", json!({ "lidarr_id": 6 }), json!({ "artistId": 6, "trackIds": [60101] })),
    ];
    for (app, release, assignment, ids) in cases {
        let (queue_id, import) =
            (queue_id(&mut client, app, release), format!("{app}.manual_import"));
        let refusal = client.call(&import, json!({ "queue_id": queue_id }));
        assert_error(&refusal, "invalid_arguments", &["unmatched"]);
        let chosen = json!([refusal["error"]["candidates"][0]["candidate_id"]]);

        let arguments = with(&with(&assignment, "queue_id", queue_id), "candidate_ids", chosen);
        let (summary, result) = confirm(&mut client, &import, arguments);
        assert_says(&summary, &["No existing file is replaced."]);
        assert_eq!((list(&result["imported"]).len(), &result["replaced"]), (1, &json!([])));
        let body = last_body(&world);
        assert_has(&body, json!({ "importMode": "auto", "files": [ids] }));
        assert!(body["files"][0]["downloadId"].is_string());
    }
}

#[test]
fn an_import_is_refused_if_what_it_replaces_has_changed_or_its_source_is_doubtful() {
    let world = World::new();
    let mut client = world.stdio(&[]);
    let stalker = json!({ "queue_id": queue_id(&mut client, "radarr", "Stalker") });
    let plan = client.call("radarr.manual_import", stalker.clone());
    world.demo.patch("radarr", "titles/12", json!({ "add_file": true }));
    assert_error(
        &client.call("radarr.manual_import", confirmed(&stalker, &plan)),
        "stale_plan",
        &[],
    );

    for (source, code) in [
        (json!({}), "invalid_arguments"),
        (json!({ "folder": "/data/downloads/../movies" }), "invalid_arguments"),
        (json!({ "folder": "/data/empty" }), "not_found"),
        (json!({ "queue_id": 1 }), "not_found"),
    ] {
        assert_error(&client.call("radarr.manual_import", source), code, &[]);
    }

    let dune = json!({ "id": 1, "title": "Dune", "movieFileId": 1001 });
    let shelved = json!([{ "id": 5, "path": "/data/movies/Alien (1979)/a.mkv", "movie": dune }]);
    world.demo.reply("radarr", "GET /api/v3/manualimport", 200, &shelved);
    let refusal = client.call("radarr.manual_import", json!({ "folder": "/data" }));
    assert_error(&refusal, "policy_denied", &["root folders"]);
    assert_eq!(world.demo.writes(), [] as [Value; 0]);
}
