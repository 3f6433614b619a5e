//! What a script is given, and the ways to start one.

use super::*;

#[test]
fn it_is_the_only_tool_of_its_toolset_and_has_four_ways_in() {
    let world = World::new();
    let mut client = world.stdio(&["--toolsets", "code"]);
    assert_eq!(client.tools.iter().map(examples::name).collect::<Vec<_>>(), [TOOL]);

    let code = "async (input) => [input.n + 1, null, 'a\\nb']";
    let wanted = json!({ "ok": true, "result": [2, null, "a\nb"], "artifacts": [], "logs": [] });
    for input in [json!({ "n": 1 }), json!(r#"{"n": 1}"#)] {
        assert_eq!(client.call(TOOL, json!({ "code": code, "input": input })), wanted);
    }
    let arguments = json!({ "code": code, "input": { "n": 1 } });
    let by_alias = client.request("tools/call", json!({ "name": "yarr", "arguments": arguments }));
    assert_eq!(by_alias["result"]["structuredContent"], wanted);
    assert_eq!(world.run(&["yarr", &arguments.to_string()]).json(), wanted);
    for source in [code, &world.write("next.js", format!("// Adds one.\n{code};\n"))] {
        assert_eq!(world.run(&["run", source, "--input", r#"{"n": 1}"#]).json(), wanted);
    }
    assert_eq!(world.run(&["run", "absent.js"]).code, 2);
    assert_eq!(world.run(&["run", "() => { throw 1 }"]).code, 1);
}

#[test]
fn the_manuals_examples_work() {
    let world = World::new();
    let grab = json!({ "event": "grabbed", "release": "Dune.1984", "title_id": 2, "indexer": "Driftwood (Prowlarr)" });
    world.demo.stage("radarr", "history", json!([grab]));
    let mut client = world.stdio(&[]);
    let blocks = include_str!("../../../docs/scripts.md").split("```js\n").skip(1);
    let run =
        |block: &str| client.call_and_confirm(TOOL, json!({ "code": block.split("```").next() }));
    let [failing, runtimes, deleted] = &blocks.map(run).collect::<Vec<_>>()[..] else { panic!() };

    assert!(list(&failing["result"]).contains(&json!("Dune")), "{failing}");
    assert_has(runtimes, json!({ "result": 12, "artifacts": [{ "name": "runtimes.csv" }] }));
    assert_eq!(text(&runtimes["artifacts"][0]["content"]).lines().count(), 12);
    assert_has(
        deleted,
        json!({ "result": ["Metropolis", "Shrek 5"], "writes": [{}, { "outcome": "applied" }] }),
    );
}

#[test]
fn every_service_has_its_verbs_and_a_status() {
    let world = World::new();
    let mut client = world.stdio(&[]);
    let ways = "Promise.all([sonarr('/api/v3/series/1'), sonarr.get('series/1'), api.sonarr.get('/series/1/'),
        callTool('api_get', {service: 'sonarr', path: '/series/1'})]).then((all) => all.map((it) => it.title))";
    assert_eq!(value(&mut client, ways), json!(["Severance"; 4].to_vec()));
    assert_eq!(value(&mut client, "overseerr === seerr"), true);

    let all = value(&mut client, "callTool('service_status')");
    assert_eq!(list(&all).iter().filter(|it| it["ok"] == true).count(), SERVICES.len(), "{all}");
    assert!(value(&mut client, "radarr.status()")["status"]["version"].is_string());
    world.demo.reply("radarr", "*", 401, &json!({}));
    let down = value(&mut client, "callTool('service_status', {service: 'radarr'})");
    assert_has(&down, json!({ "service": "radarr", "ok": false, "status": null }));
    assert_says(text(&down["error"]), &["key"]);
}

#[test]
fn only_configured_services_are_there_and_an_instance_can_be_named() {
    let (mut world, other) = (World::unconfigured(), Demo::start(&["--movies", "40"]));
    let entry = |name, demo: &Demo| {
        format!("{{name: {name}, url: '{}', api_key: {}}}", demo.url("radarr"), demo.key("radarr"))
    };
    let yaml =
        format!("services: {{radarr: [{}, {}]}}", entry("hd", &world.demo), entry("4k", &other));
    let mut client = world.configure(&yaml).stdio(&[]);
    assert_eq!(
        value(&mut client, "[typeof sonarr, Object.keys(api), Object.keys(tools)]"),
        json!(["undefined", ["radarr"], ["stack", "radarr", "issue"]])
    );
    let counts = "Promise.all(['hd', '4k'].map(async (name) => (await radarr.instance(name)('/movie')).length))";
    assert_eq!(value(&mut client, counts), json!([30, 40]));
    assert_error(&run(&mut client, "await radarr('/movie')"), "invalid_arguments", &["instance"]);
    assert_error(
        &run(&mut client, "await callTool('api_get', {service: 'sonarr', path: '/series'})"),
        "not_configured",
        &["SONARR_URL"],
    );
}

#[test]
fn a_tool_gives_its_whole_list_and_a_failure_carries_its_code_and_hint() {
    let world = World::with_demo(&["--movies", "900"]);
    let mut client = world.stdio(&[]);
    let counts = "Promise.all([tools.radarr.movie_list({limit: 5000}), callTool('radarr_movie_list', {limit: 700}),
        tools.radarr.movie_list()]).then((all) => all.map((it) => it.items.length))";
    assert_eq!(value(&mut client, counts), json!([900, 700, 25]));

    let missing = "tools.radarr.movie_delete({radarr_id: 98765})";
    let caught = value(
        &mut client,
        &format!("{missing}.catch((e) => [e instanceof Error, e.code, e.hint])"),
    );
    let direct = client.call("radarr.movie_delete", json!({ "radarr_id": 98765 }));
    assert_eq!(caught, json!([true, "not_found", direct["error"]["hint"]]));
    assert_error(&run(&mut client, &format!("\n\nawait {missing}")), "not_found", &["line 3"]);
}

#[test]
fn reads_run_side_by_side() {
    let world = World::new();
    world.demo.fault("sonarr", "*", json!({ "kind": "delay", "millis": 20_000 }));
    let race = "const order = []; sonarr('/series').then(() => order.push('slow')); await radarr('/movie'); throw `${order}fast`";
    assert_error(&run(&mut world.stdio(&[]), race), "invalid_arguments", &[". fast"]);
    eventually(|| (!world.demo.requests("sonarr").is_empty()).then_some(()));
}

#[test]
fn a_script_can_find_out_what_it_has() {
    let world = World::new();
    let mut client = world.stdio(&[]);
    for (words, path) in [
        ("radarr alttitle", "radarr GET /api/v3/alttitle"),
        ("sonarr missing episodes", "tools.sonarr.missing"),
        ("save snippet", "actions.snippet_save"),
        ("artifact", "writeArtifact"),
        ("api.plex", "api.plex"),
    ] {
        let found = value(&mut client, &format!("codemode.search('{words}').map((it) => it.path)"));
        assert!(list(&found).contains(&json!(path)), "{words}: {found}");
    }
    assert_eq!(value(&mut client, "codemode.describe('api.sonarr.get').kind"), "service");
    let tool = value(&mut client, "callTool('op', {path: 'radarr.movie_delete'})");
    assert_has(
        &tool,
        json!({ "tier": "destructive", "input_schema": { "required": ["radarr_id"] } }),
    );
    assert_error(&run(&mut client, "codemode.describe('api.sonar')"), "not_found", &["api.sonarr"]);

    let help = value(&mut client, "callTool('help')");
    assert_eq!(
        (list(&help["services"]).len(), &help),
        (SERVICES.len(), &value(&mut client, "callTool('codemode', {})"))
    );
    let read = client.request("resources/read", json!({ "uri": "arrstack://script.d.ts" }));
    let declarations =
        ["declare const overseerr: Service;", "movie_list(parameters?: {", "\"radarr_id\": number"];
    assert_says(text(&read["result"]["contents"][0]["text"]), &declarations);
}

#[test]
fn logs_and_artifacts_are_kept_and_nothing_else_is() {
    let world = World::new();
    let mut client = world.stdio(&[]);
    let body = "console.log('a', {b: 1}); console.info(2); console.warn('c'); console.error(new Error('d'));
        writeArtifact('x', 'old'); writeArtifact('x', {y: 1}); globalThis.left = 1";
    let logs = ["a {\"b\":1}", "2", "warning: c", "error: Error: d"];
    assert_eq!(
        run(&mut client, body),
        json!({ "ok": true, "result": null, "logs": logs, "artifacts": [{ "name": "x", "content": "{\"y\":1}" }] })
    );

    assert_eq!(
        value(&mut client, r"(console.log('\ud83d'), ['\ud83d', '\\ud83d😀'])"),
        json!(["\u{fffd}", "\\ud83d😀"])
    );
    let absent = "['left', 'require', 'process', 'fetch', 'std', 'os', 'setTimeout', 'scriptArgs'].filter((it) => it in globalThis)";
    assert_eq!(value(&mut client, absent), json!([]));
    let module = world.write("module.js", "export default 1");
    for name in ["os", "qjs:std", &module] {
        assert_has(
            &run(&mut client, &format!("await import({})", json!(name))),
            json!({ "ok": false }),
        );
    }
}

#[test]
fn a_snippet_outlives_the_process_and_is_its_callers_alone() {
    let mut world = World::new();
    let save = "callTool('snippet_save', {name: 'double', code: 'async (n) => 2 * n'})";
    assert_eq!(value(&mut world.stdio(&[]), save)["saved"], true);
    let mut client = world.stdio(&[]);
    let ways = "Promise.all([codemode.run('double', 1), callTool('snippet_run', {name: 'double', input: 2}),
        callTool('op', {name: 'double', input: 3}), callTool('op', {code: '(n) => n', input: 7}),
        callTool('codemode', {code: '(n) => codemode.run(\"double\", n)', input: 4})])";
    assert_eq!(value(&mut client, ways), json!([2, 4, 6, 7, 8]));
    assert_has(&value(&mut client, "codemode.snippets()"), json!([{ "name": "double" }]));

    let delete = "await callTool('snippet_delete', {name: 'double'})";
    let mut stranger = world.set("ARR_STACK_MCP_BEARER_TOKEN", "a-long-bearer-token").http(MODERN);
    assert_eq!(value(&mut stranger, "callTool('snippet_list')"), json!([]));
    for attempt in ["await codemode.run('double', 1)", delete] {
        assert_error(&run(&mut stranger, attempt), "not_found", &["no snippet"]);
    }
    value(&mut stranger, "callTool('snippet_save', {name: 'double', code: '() => 0'})");
    assert_error(&run(&mut world.stdio(&["--read-only"]), delete), "policy_denied", &["read-only"]);
    run(&mut world.stdio(&["--dry-run"]), delete);
    assert_eq!(value(&mut client, "codemode.run('double', 1)"), 2);

    assert_error(
        &run(&mut client, "await callTool('snippet_save', {name: '../x', code: '1'})"),
        "invalid_arguments",
        &["name"],
    );
    run(&mut client, delete);
    assert_eq!(value(&mut client, "codemode.snippets()"), json!([]));
}
