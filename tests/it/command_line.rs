//! The commands, their exit codes, and start-up errors.

use crate::support::*;

#[test]
fn the_readmes_first_command_answers_from_the_demo() {
    let command = include_str!("../../README.md")
        .lines()
        .find_map(|line| line.strip_prefix("cargo run -- "))
        .unwrap();
    let run = World::unconfigured().run(&command.split(' ').collect::<Vec<_>>());
    assert_eq!((run.code, run.stderr.as_str()), (0, ""));
    assert!(
        run.stdout.starts_with("overall ok  yes\n")
            && SERVICES.iter().all(|service| run.stdout.contains(service))
    );
}

#[test]
fn the_demo_flag_never_reaches_a_configured_service() {
    let world = World::new();
    assert_eq!(
        world.call("radarr.movie_delete", &json!({ "radarr_id": 1 }), &["--demo", "--yes"])["deleted_radarr_id"],
        1
    );
    assert_eq!(world.demo.requests("radarr"), [] as [Value; 0]);
}

#[test]
fn wrong_usage_or_configuration_exits_2_with_the_fix_on_stderr() {
    let misspelt = World::configured("policy:\n  read_onyl: true");
    for (world, arguments, words) in [
        (&World::unconfigured(), ["serve"].as_slice(), ["SONARR_URL", "--demo"]),
        (&misspelt, &["serve"], ["config.yaml", "read_only"]),
        (
            &World::configured("policy: {hourly_caps: {sonarr.serie_add: 1}}"),
            &["serve"],
            ["hourly_caps", "sonarr.series_add"],
        ),
        (&misspelt, &["call", "stack.health", "[1]"], ["JSON object", "query"]),
        (&misspelt, &[], ["serve", "call"]),
        (&misspelt, &["radarr", "movie-search"], ["required", "--query"]),
        (&misspelt, &["radarr", "queue", "--limit", "x"], ["invalid", "--limit"]),
        (&misspelt, &["radarr", "movie-serch"], ["similar", "movie-search"]),
        (&misspelt, &["radarr", "queue", "--limt", "1"], ["similar", "--limit"]),
    ] {
        let Run { code, stdout, stderr } = world.run(arguments);
        assert_eq!((code, stdout.as_str()), (2, ""));
        assert_says(&stderr, &words);
    }
}

#[test]
fn serve_has_its_other_spellings_and_flags_have_variables() {
    let mut world = World::new();
    world.set("ARRSTACK_READ_ONLY", "true");
    for arguments in [["mcp"].as_slice(), &["--transport", "stdio"], &["--dry-run", "serve"]] {
        let client = Client::over_stdio(world.spawn(arguments), MODERN);
        assert!(
            client.tool("sonarr.queue").is_some() && client.tool("sonarr.series_add").is_none()
        );
    }
}

#[test]
fn every_tool_is_a_subcommand_that_agrees_with_call() {
    let world = World::new();
    let mut client = world.stdio(&[]);
    // A reference or a thread would not last for three runs, and the flags are derived alike for all.
    for tool in examples::subjects().filter(|tool| {
        !["undo", "profile_apply", "conclude", "propose_action"]
            .iter()
            .any(|verb| examples::name(tool).ends_with(verb))
    }) {
        let (name, arguments) = (examples::name(tool), examples::arguments(tool, &mut client));
        let mut words: Vec<_> = name.replace('_', "-").split('.').map(String::from).collect();
        for (argument, value) in arguments.as_object().unwrap() {
            words.extend([
                format!("--{}", argument.replace('_', "-")),
                value.as_str().map_or(value.to_string(), String::from),
            ]);
        }
        let words: Vec<_> =
            words.iter().map(String::as_str).chain(["--dry-run", "--yes"]).collect();

        let keys =
            |envelope: Value| envelope.as_object().unwrap().keys().cloned().collect::<Vec<_>>();
        let as_json = world.run(&[&words[..], &["--json"]].concat()).json();
        assert_eq!(
            keys(as_json),
            keys(world.call(name, &arguments, &["--dry-run", "--yes"])),
            "{name}"
        );
        let as_text = world.run(&words);
        let is_plain = !as_text.stdout.starts_with('{') && !as_text.stdout.contains(['\x1b', '█']);
        assert!(as_text.code == 0 && is_plain, "{as_text:?}");
    }
}

#[test]
fn a_pipe_gets_every_column_in_plain_text_and_remarks_go_to_stderr() {
    let world = World::unconfigured();
    let run = world.run(&["--demo", "radarr", "movie-search", "--query", "dune", "--limit", "1"]);
    assert_eq!(
        run.stdout,
        "RADARR ID  TITLE  YEAR  TMDB ID  IMDB ID    STATUS    MONITORED  HAS FILE  QUALITY       SIZE ON DISK  MATCH\n\
         1          Dune   2021  438631   tt1160419  released  yes        yes       Bluray-1080p  12.8 GB       exact\n"
    );
    assert_eq!(run.stderr, "1 of 3. For more, add --offset 1.\n");

    let run = world.run(&["--demo", "radarr", "movie_delete", "--radarr_id", "99"]);
    assert_eq!((run.code, run.stdout.as_str()), (1, ""));
    assert_says(&run.stderr, &["error: radarr has no movie", "`arrstack radarr movie-search`"]);
}

#[test]
fn switches_and_lists_are_written_as_people_expect() {
    let add = [
        "--demo",
        "--dry-run",
        "sonarr",
        "series-add",
        "--tvdb-id",
        "393189",
        "--instance",
        "default",
    ];
    for rest in [
        ["--seasons", "1,2", "--search-for-missing-episodes", "false"].as_slice(),
        &["--seasons=1", "--seasons=2", "--search-for-missing-episodes=false"],
    ] {
        assert_says(
            &World::unconfigured().run(&[&add, rest].concat()).stdout,
            &["the seasons [1, 2], and start no search"],
        );
    }
}

#[test]
fn without_a_terminal_a_delete_needs_yes_whatever_the_mode() {
    for mode in ["confirm", "full"] {
        let world = World::configured(&format!("permissions: {{mode: {mode}}}"));
        let delete = ["radarr", "movie-delete", "--radarr-id", "1", "--delete-files"];
        let run = world.run(&delete);
        assert_says(&run.stderr, &["Erase its whole folder", "--yes"]);
        assert_error(
            &world.run(&[&delete[..], &["--json"]].concat()).json(),
            "confirm_required",
            &["--yes"],
        );
        assert_eq!((run.code, world.demo.writes().len()), (1, 0));
        assert_eq!(
            (world.run(&[&delete[..], &["--yes"]].concat()).code, world.demo.writes().len()),
            (0, 1)
        );
    }
}

#[test]
fn tools_version_and_completions_need_no_configuration() {
    let world = World::unconfigured();
    let names = column(&world.run(&["tools", "--json"]).json(), "name");
    assert!(list(&names).iter().eq(examples::catalogue().iter().map(|tool| &tool["name"])));
    assert_eq!(world.run(&["tools"]).stdout.lines().count(), list(&names).len() + 1);

    for spelling in ["version", "--version"] {
        assert_eq!(
            world.run(&[spelling]).stdout,
            concat!("arrstack ", env!("CARGO_PKG_VERSION"), "\n")
        );
    }
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert_says(
            &world.run(&["completions", shell]).stdout,
            &["series-search", "delete-files", "client-config"],
        );
    }
}

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let world = World::unconfigured();
    for arguments in [
        ["tools"].as_slice(),
        &["completions", "bash"],
        &["--demo", "doctor"],
        &["--demo", "call", "sonarr.queue"],
        &["--demo", "sonarr", "queue"],
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = world.command(arguments).stdout(writer).output().unwrap();
        assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    }
}
