//! A working call of any tool on the demo, made from its schema. A new tool whose required
//! arguments are familiar, or give an example, is under every catalogue-wide rule with no change here.

use std::sync::LazyLock;

use super::{Client, Value, World, json, list, text};

/// Every tool, as listed with all services configured and nothing forbidden. The schemas are
/// derived afresh, so that a stale `generated/schemas.tsv` fails only its own test.
pub fn catalogue() -> &'static [Value] {
    static TOOLS: LazyLock<Vec<Value>> = LazyLock::new(|| {
        let mut tools = World::new().stdio(&["--toolsets", "all"]).tools.clone();
        for tool in &mut tools {
            let declared = declared(tool);
            tool["inputSchema"] = declared["input_schema"].clone();
            tool["outputSchema"] = declared["output_schema"].clone();
        }
        tools
    });
    &TOOLS
}

/// As `arrstack tools` gives it.
fn declared(tool: &Value) -> &'static Value {
    static ALL: LazyLock<Value> =
        LazyLock::new(|| World::unconfigured().run(&["tools", "--json"]).json());
    list(&ALL["items"]).iter().find(|declared| declared["name"] == tool["name"]).unwrap()
}

/// The tools that the rules are tried on. `ONLY_TOOLS=queue,plex` narrows a run to those verbs and services.
///
/// The relays and the script runner are left out: they carry other calls, and have tests of their own.
pub fn subjects() -> impl Iterator<Item = &'static Value> {
    let only = std::env::var("ONLY_TOOLS").ok();
    for wanted in only.iter().flat_map(|only| only.split(',')) {
        let is_known = catalogue().iter().any(|it| name(it).split('.').any(|part| part == wanted));
        assert!(is_known, "ONLY_TOOLS names {wanted}, which is no verb or service");
    }
    let is_wanted = move |part: &str| {
        only.as_ref().is_none_or(|only| only.split(',').any(|wanted| wanted == part))
    };
    catalogue().iter().filter(move |tool| {
        !name(tool).starts_with("stack.call_")
            && name(tool) != "stack.run_script"
            && name(tool).split('.').any(&is_wanted)
    })
}

pub fn name(tool: &Value) -> &str {
    text(&tool["name"])
}

pub fn is_read(tool: &Value) -> bool {
    tool["annotations"]["readOnlyHint"] == true
}

/// By its own tier. A write tool, too, has the destructive hint if one of its plans can be.
pub fn is_destructive(tool: &Value) -> bool {
    declared(tool)["tier"] == "destructive"
}

/// The required arguments, and those of `ALSO_NEEDED`. For a write, they ask for something that is
/// not done yet. `client` is for a value that an earlier call gives, such as a handle.
pub fn arguments(tool: &Value, client: &mut Client) -> Value {
    let required =
        tool["inputSchema"].get("required").map(list).unwrap_or_default().iter().map(text);
    let has = |argument: &&str| tool["inputSchema"]["properties"][*argument].is_object();
    let also = ALSO_NEEDED
        .iter()
        .filter(|(verb, _)| name(tool).ends_with(verb))
        .flat_map(|(_, arguments)| arguments.split(' '))
        .filter(has);
    let value = |argument| {
        let documented = documented(&tool["inputSchema"]["properties"][argument]);
        (argument, documented.unwrap_or_else(|| example(name(tool), argument, client)))
    };
    required.chain(also).map(value).collect()
}

/// The JSON after `Example: `, at the end of an argument's doc comment.
fn documented(argument: &Value) -> Option<Value> {
    serde_json::from_str(argument["description"].as_str()?.rsplit_once("Example: ")?.1).ok()
}

/// What a schema cannot say, such as "one of these": by the end of a tool's name.
const ALSO_NEEDED: &[(&str, &str)] = &[
    ("_edit", "add_tags"),
    (".pause", "download_ids"),
    (".resume", "download_ids"),
    (".speed_limit", "download_bytes_per_second"),
    (".continue_watching", "user_id"),
    (".next_up", "user_id"),
    (".mark_played", "user_id"),
    (".series_status", "sonarr_id"),
    (".profile_preview", "upgrade_allowed"),
    (".releases", "season"),
    (".import_candidates", "folder"),
    (".manual_import", "folder"),
    (".diagnose", "query"),
    ("issue.report", "summary"),
    (".propose_action", "source title_id"),
    (".replace_file", "radarr_id"),
    (".remove_everywhere", "radarr_ids"),
    (".backlog_search", "despite_failing_indexers"),
];

/// For the tools of profiles, seasons, episodes, albums and books.
fn of_parts(tool: &str, argument: &str, client: &mut Client) -> Option<Value> {
    let (app, verb) = tool.split_once('.')?;
    Some(match (argument, verb) {
        ("profile", "profile_preview") => json!("Any"),
        ("upgrade_allowed", "profile_preview") => json!(false),
        ("reference", "profile_apply") => {
            let wish = json!({ "profile": "Any", "upgrade_allowed": false });
            let preview = client.call(&format!("{app}.profile_preview"), wish);
            json!(preview["reference"].as_str().unwrap_or("the preview failed"))
        }
        ("container", _) => json!("tdarr"),
        ("vm", "vm_control") => json!("Windows"),
        ("vm", _) => json!("Home Assistant"),
        ("operation", "array_control") => json!("stop"),
        ("operation", _) if app == "unraid" => json!("start"),
        ("notification_ids", _) => json!(["parity.notify"]),
        ("document", "query") => json!("{ vars { name } }"),
        ("document", _) => json!("mutation { recalculateOverview { unread { total } } }"),
        ("seasons", "season_monitor") => json!([1]),
        ("episode_ids", "episodes_monitor") => json!([1101]),
        ("album_ids", "album_monitor") => json!([102]),
        ("monitored", "season_monitor" | "episodes_monitor" | "album_monitor") => json!(false),
        ("book_ids", "book_monitor") => json!([103]),
        ("monitored", "book_monitor") => json!(false),
        ("media_type", "book_add" | "author_add") => json!("ebook"),
        ("author_name", "author_add") => json!("Frank Herbert"),
        ("foreign_author_id", _) => json!("gr:58"),
        ("foreign_book_id", _) => {
            let found = client.call("chaptarr.book_lookup", json!({ "query": "dune" }));
            json!(found["items"][0]["foreign_book_id"].as_str().unwrap_or("gr:1"))
        }
        ("foreign_album_id", _) => {
            let found = client.call("lidarr.album_lookup", json!({ "query": "dummy" }));
            json!(found["items"][0]["foreign_album_id"].as_str().unwrap_or(PORTISHEAD))
        }
        _ => return None,
    })
}

fn example(tool: &str, argument: &str, client: &mut Client) -> Value {
    if let Some(value) = of_parts(tool, argument, client) {
        return value;
    }
    match (argument, tool.split_once('.').unwrap().0) {
        ("item_id", "jellyfin") => client
            .call("jellyfin.library_search", json!({ "query": "alien" }))["items"][0]["item_id"]
            .clone(),
        ("item_id", "plex") => {
            client.call("plex.library_search", json!({ "query": "alien" }))["items"][0]["item_id"]
                .clone()
        }
        ("user_id", "jellyfin") => json!("admin"),
        ("session_id", "jellyfin") => json!("Tablet"),
        ("command", "jellyfin") => json!("pause"),
        ("media_type", "seerr") => json!("movie"),
        ("request_ids", "seerr") => json!([6]),
        ("issue_id", "issue") => {
            client.call("issue.report", json!({ "summary": "No sound", "message": "None at all." }))
                ["issue_id"]
                .clone()
        }
        ("issue_id", "seerr") => json!(2),
        ("message", "seerr") => json!("It is being looked at."),
        ("episode_id", "bazarr") => json!(1101),
        ("language", "bazarr") => json!("Dutch"),
        ("path", "bazarr") if tool.contains("movie") => json!(DUNE_SUBTITLE),
        ("path", "bazarr") => json!(SEVERANCE_SUBTITLE),
        ("query", "stack") if tool == "stack.find_tools" => json!("what is in the queue"),
        ("query", "stack") if tool == "stack.diagnose" => json!("severance"),
        ("queue_ids", app) => {
            json!([client.call(&format!("{app}.queue"), json!({}))["items"][0]["queue_id"]])
        }
        ("download_ids", app) => {
            let (lister, filter) = match (app, tool.split_once('.').unwrap().1) {
                ("sabnzbd", "retry") => ("history", json!({ "failed_only": true })),
                (_, "retry") => ("downloads", json!({ "status": "stalled" })),
                (_, "resume") => ("downloads", json!({ "status": "paused" })),
                _ => ("downloads", json!({ "status": "downloading" })),
            };
            json!([client.call(&format!("{app}.{lister}"), filter)["items"][0]["download_id"]])
        }
        ("download_bytes_per_second", _) => json!(5_120_000),
        ("blocklist_ids", _) => json!([2]),
        (_, app) if tool.ends_with(".rename_apply") => match app {
            "sonarr" => json!(9),
            "radarr" => json!(21),
            "chaptarr" => json!(2),
            _ => json!(5),
        },
        ("command", _) => json!("CheckHealth"),
        ("season", _) if tool == "sonarr.releases" => json!(1),
        ("folder", _) => json!(LOOSE_FILES),
        ("file_ids", app) => {
            let files = client.call(&format!("{app}.files"), json!({ format!("{app}_id"): 1 }));
            json!([files["items"][0]["file_id"]])
        }
        ("handle", app) => {
            let (lister, arguments) = match app {
                "prowlarr" => ("search", json!({ "query": "dune" })),
                "sonarr" => ("releases", json!({ "sonarr_id": 1, "season": 1 })),
                _ => ("releases", json!({ format!("{app}_id"): 1 })),
            };
            client.call(&format!("{app}.{lister}"), arguments)["items"][0]["handle"].clone()
        }
        ("query", "sonarr") => json!("severance"),
        ("query", "lidarr") => json!("radiohead"),
        ("query", "chaptarr") => json!("austen"),
        ("query", _) => json!("dune"),
        ("sonarr_id" | "radarr_id" | "lidarr_id" | "chaptarr_id", _) => json!(1),
        ("sonarr_ids" | "radarr_ids" | "lidarr_ids" | "chaptarr_ids", _) => json!([1]),
        ("add_tags", _) => json!(["spare"]),
        ("despite_failing_indexers", _) => json!(true),
        ("tag", _) => json!("spare"),
        ("label", _) => json!("kids"),
        ("tvdb_id", _) => json!(ANDOR),
        ("tmdb_id", _) => json!(ARRIVAL),
        ("foreign_artist_id", _) => json!(PORTISHEAD),
        ("change_id", _) => {
            client.call("radarr.movie_add", json!({ "tmdb_id": ARRIVAL }))["change_id"].clone()
        }
        ("proposal_id", _) => {
            let report = client.call("issue.report", json!({ "summary": "Dune has no sound" }));
            let fix = json!({ "issue_id": report["issue_id"], "kind": "rescan", "source": "radarr", "title_id": 1, "rationale": "It may have moved" });
            client.call("issue.propose_action", fix)["proposal_id"].clone()
        }
        ("message" | "rationale", _) => json!("It has been looked into"),
        ("outcome", _) => json!("wont_fix"),
        ("kind", "issue") => json!("rescan"),
        ("source", "issue") => json!("radarr"),
        ("title_id", _) => json!(1),
        ("summary", _) => json!("Something is off"),
        _ => panic!("{tool}: end the doc comment of `{argument}` with `Example: <JSON>`"),
    }
}

pub const DUNE_SUBTITLE: &str = "/data/movies/Dune (2021)/Dune (2021) Bluray-1080p.en.srt";
pub const SEVERANCE_SUBTITLE: &str = "/data/tv/Severance/Season 1/Severance - S01E01.en.srt";
/// A folder of the demo's with files to import.
pub const LOOSE_FILES: &str = "/data/downloads/manual";

// In the demo's outside catalogue, and not in its libraries.
pub const ANDOR: i64 = 393189;
pub const ARRIVAL: i64 = 329865;
pub const PORTISHEAD: &str = "8f6bd1e4-fbe1-4f50-aa9b-94c450ec0f11";
