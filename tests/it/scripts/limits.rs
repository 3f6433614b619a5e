//! Bad scripts get a clear error, and the server goes on.

use super::*;

#[test]
fn each_bad_script_gets_its_reason_its_logs_and_its_writes() {
    let world = World::configured(
        "limits: {scripts: {megabytes: 16, calls: 10, nesting: 2, result_chars: 100, artifact_chars: 100}}",
    );
    let mut client = world.stdio(&[]);
    let start = "console.log('before'); await tools.prowlarr.indexer_test_all();\n";
    for (body, words) in [
        ("throw new Error('mine')", &["line 2", "Error: mine"][..]),
        ("\nnull.x", &["line 3", "TypeError"]),
        ("throw null", &["threw null"]),
        ("await new Promise(() => {})", &["never settles"]),
        (
            "const all = []; for (;;) all.push('x'.repeat(1e5) + all.length)",
            &["out of memory", "limits.scripts.megabytes"],
        ),
        ("const all = []; for (;;) all.push({})", &["out of memory"]),
        ("const f = () => 1 + f(); f()", &["stack", "limits.scripts.stack_kilobytes"]),
        ("JSON.parse('['.repeat(1e6))", &["stack"]),
        ("const a = {}; a.a = a; return a", &["circular"]),
        ("return 'x'.repeat(200)", &["202 characters", "limits.scripts.result_chars"]),
        (
            "try { writeArtifact('a', 'x'.repeat(200)) } catch {}",
            &["limits.scripts.artifact_chars"],
        ),
        ("for (;;) await sonarr('/tag').catch(() => {})", &["10 calls", "limits.scripts.calls"]),
        (
            "globalThis.code = '() => callTool(\"codemode\", {code})'; await callTool('op', {code})",
            &["limits.scripts.nesting"],
        ),
    ] {
        let failed = run(&mut client, &format!("{start}{body}"));
        assert_error(&failed, "invalid_arguments", words);
        assert_has(
            &failed,
            json!({ "logs": ["before"], "writes": [{ "tool": "prowlarr.indexer_test_all", "outcome": "applied" }] }),
        );
        assert_eq!(value(&mut client, "1 + 1"), 2);
    }
    assert_eq!(world.demo.count("sonarr", "GET /api/v3/tag"), 9);
    assert_error(
        &client.call(TOOL, json!({ "code": "\n\nasync () => {\n let = = 1 }" })),
        "invalid_arguments",
        &["line 4", "SyntaxError"],
    );
    assert_error(
        &client.call(TOOL, json!({ "code": "1 + 1" })),
        "invalid_arguments",
        &["must be a function"],
    );
}

#[test]
fn nothing_outlasts_the_time_limit() {
    let world = World::configured("limits: {scripts: {seconds: 0.5, at_once: 1, megabytes: 8}}");
    world.demo.fault("sonarr", "*", json!({ "kind": "delay", "millis": 20_000 }));
    let mut client = world.stdio(&[]);
    for endless in [
        "for (;;) {}",
        "for (;;) try { for (;;) {} } catch {}",
        "let a; try { for (;;) a = {a} } catch {} for (;;) try { for (;;) {} } catch {}",
        "Array.prototype.shift.call({length: 2 ** 53 - 1})",
        "for (;;) console.log(1)",
        "for (;;) await 1",
        "const again = () => { Promise.resolve().then(again) }; again()",
        "/(a+)+$/.test('a'.repeat(60) + 'b')",
        "throw { get message() { for (;;) {} }, name: 'x' }",
        "await sonarr('/series')",
    ] {
        assert_error(
            &run(&mut client, endless),
            "invalid_arguments",
            &["out of time", "limits.scripts.seconds"],
        );
    }
}

#[test]
fn a_busy_script_delays_no_other_call_and_takes_up_a_turn() {
    let world = World::configured("limits: {scripts: {at_once: 1}}");
    let mut client = world.stdio(&[]);
    client.start(TOOL, script("await sonarr('/tag'); for (;;) {}"));
    eventually(|| (world.demo.count("sonarr", "GET /api/v3/tag") == 1).then_some(()));
    assert_eq!(client.call("radarr.system_status", json!({}))["ok"], true);
    assert_error(&run(&mut client, ""), "rate_limited", &["limits.scripts.at_once"]);
}

#[test]
fn a_full_log_loses_lines_and_the_script_goes_on() {
    let world = World::configured("limits: {scripts: {log_chars: 50}}");
    let answer =
        run(&mut world.stdio(&[]), "for (let n = 0; n < 1000; n++) console.log(n); return 1");
    let logs = list(&answer["logs"]);
    assert!(answer["result"] == 1 && logs.len() < 15, "{answer}");
    assert_says(text(logs.last().unwrap()), &["limits.scripts.log_chars"]);
}
