use super::{Machine, SONARR, assert_fails, load};

#[test]
fn a_fault_in_the_file_is_given_its_line_and_fix() {
    for (yaml, expected) in [
        ("\npolcy: {}", "a.yaml, line 2: polcy is not a known key. Did you mean `policy`?"),
        ("services:\n  sonar: {}", "line 2: services names an unknown service, `sonar`. Did you"),
        ("services:\n sonarr:\n  url: ${NO}", "line 3: services.sonarr.url uses ${NO}, which is"),
        ("services: {sonarr: {url: $HOST}}", "needs braces around its variable: ${HOST}"),
        ("services: {sonarr: {url: '${A'}}", "has a broken reference"),
        ("services: {sonarr: {url: ${A}}}", "put \"${VAR}\" in quotes"),
        ("services: {sonarr: {api_key: k}}", "services.sonarr has no url"),
        ("services: {radarr: {url: nas}}", "Add api_key, or set RADARR_API_KEY"),
        ("services: {sonarr: {url: nas, api_key: a b}}", "Copy the key again"),
        ("services: {sonarr: {url: nas, api_key: !secret k}}", "YAML tags are not read"),
        ("services: {sonarr: {url: nas, headers: {a b: c}}}", "is not a header name"),
        ("services: {sonarr: {url: nas, timeout_seconds: 0}}", "a plain number of seconds"),
        ("services: {sonarr: {enabled: false}}", "services enables no service"),
        (
            "services:\n sonarr:\n - url: a\n - url: b",
            "line 4: services.sonarr[1] repeats the name",
        ),
        (
            "services: {sonarr: [{url: a, default: 1}, {name: b, url: b, default: 1}]}",
            "is a second default",
        ),
        ("policy: {hourly_caps: {sonarr.series_ad: 1}}", "Did you mean `sonarr.series_add`?"),
        ("policy: {hourly_caps: {sonarr.series_add: -1}}", "must be a whole number"),
        ("policy: {read_only: maybe}", "policy.read_only must be true or false"),
        ("policy: {read_only: }", "policy.read_only must be true or false"),
        (
            "policy:\n read_only: 1\n readOnly: 0",
            "line 3: policy.readOnly is already set on line 2",
        ),
        ("policy:\n\tread_only: true", "line 2: this is not valid YAML (tab"),
        ("policy:\n  read_only:true", "policy must hold `key: value` lines"),
        ("approvals: {webhook: {format: ntfy}}", "needs a url"),
        ("permissions: {mode: all}", "must be one of: readonly, confirm, full"),
        ("limits: {answer_seconds: 1e99}", "a plain number of seconds"),
        ("transport: {stdio: false}", "enables nothing"),
        ("timezone: Mars/Olympus", "Use a name like Europe/Amsterdam"),
        ("log_level: info\n---\nlog_level: off", "line 3: a second YAML document"),
        ("```yaml\nlog_level: info\n```", "Remove the ``` lines"),
        ("x-a: &a [*a]", "refers to itself"),
    ] {
        assert_fails(load(yaml, SONARR), expected);
    }
}

#[test]
fn a_fault_in_a_variable_or_flag_names_it() {
    for (line, expected) in [
        ("ARRSTACK_READ_ONLY=ture", "ARRSTACK_READ_ONLY must be true or false"),
        ("ARRSTACK_DRY_RUN= --dry-run", "ARRSTACK_DRY_RUN must be true or false"),
        ("--addr=nas", "--addr must be HOST:PORT"),
        ("--bearer-token-env=ab12cd34ef56", "not the token"),
        ("SONARR_URL=nas SONARR_API_KEY_FILE=@/no", "SONARR_API_KEY_FILE names a file that cannot"),
        ("", "JELLYFIN_URL and JELLYFIN_API_KEY"),
        ("", "--demo"),
        ("RADARR_API_KEY=k", "RADARR_API_KEY is set, but RADARR_URL is not"),
    ] {
        assert_fails(Machine::new().load(line), expected);
    }
}

#[test]
fn a_small_file_cannot_unfold_into_a_huge_tree() {
    let level = |n: usize| format!("x-{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1);
    let aliases = format!("x-0: &a0 [a]\n{}", String::from_iter((1..40).map(level)));
    assert_fails(load(&aliases, SONARR), "too large");
    assert_fails(load(&"- ".repeat(50_000), SONARR), "line 1");
}

#[test]
fn no_damaged_input_panics_or_puts_a_secret_in_a_message() {
    const SECRET: &str = "e9f1c07d4b2a48e6a35d90c8b7f61e24";
    const PIECES: [&str; 20] = [
        SECRET, "\n", "\n  ", " ", "\t", ": ", "- ", "${", "}", "{", "[", "\"", "'", "&", "*", "!",
        "#", "=", "\\", "é",
    ];
    let yaml = format!(
        "policy:\n  hourly_caps: {{sonarr.series_add: 5}}\nservices:\n  sonarr:\n  \
         - {{name: a, url: 'http://me:{SECRET}@nas', api_key: {SECRET}}}\n  - name: b\n    \
         url: nas\n    api_key: ${{KEY}}\n    headers:\n      X-Token: {SECRET}\n"
    );
    let env = format!("KEY={SECRET}\nexport RADARR_API_KEY=\"{SECRET}\"\nARRSTACK_DRY_RUN=1\n");

    let mut random = fastrand::Rng::with_seed(1);
    let mut machine = Machine::new();
    for _ in 0..2000 {
        let mut files = [yaml.clone().into_bytes(), env.clone().into_bytes()];
        for _ in 0..random.usize(1..4) {
            let file = &mut files[random.usize(..2)];
            let start = random.usize(..file.len());
            let end = file.len().min(start + random.usize(..6));
            file.splice(start..end, PIECES[random.usize(..PIECES.len())].bytes());
        }
        machine = machine.with("a.yaml", &files[0]).with(".env", &files[1]);
        let said = match machine.load("--config=@/a.yaml --env-file=@/.env") {
            Ok(config) => config.warnings.join("\n"),
            Err(error) => error.to_string(),
        };
        let leak =
            (0..=SECRET.len() - 12).find(|at| said.contains(SECRET.get(*at..at + 12).unwrap()));
        assert_eq!(leak, None, "{said}");
    }
}
