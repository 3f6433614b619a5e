use std::path::Path;
use std::time::Duration;

use secrecy::ExposeSecret;
use tracing::level_filters::LevelFilter;

use super::{Machine, SONARR, assert_fails, load};
use crate::config::{Config, ConfirmScope, Fallback, Mode, StateLocation, Transport};

fn with_sonarr(yaml: &str, line: &str) -> Config {
    load(yaml, &format!("{SONARR} {line}")).unwrap()
}

#[test]
fn defaults_need_no_file_and_create_nothing() {
    let machine = Machine::new();
    let Config { file, server, policy, limits, warnings, .. } = machine.load(SONARR).unwrap();
    assert_eq!((file, warnings), (None, vec![]));
    assert_eq!((server.transport, server.addr.as_str()), (Transport::Stdio, "127.0.0.1:8080"));
    assert!(!policy.read_only && !policy.disable_destructive && !policy.dry_run);
    assert_eq!(policy.token_delete_limit.bytes, 1_000_000_000_000);
    assert_eq!(limits.answer_within, Duration::from_secs(50));
    let state = machine.0.path().join("state");
    assert_eq!(policy.state, StateLocation::Default(state.join("arrstack/state.db")));
    assert!(!state.exists());
}

#[test]
fn flags_beat_variables_which_beat_the_env_file_and_then_the_file() {
    let machine = Machine::new()
        .with("work/arrstack.yaml", "log_level: ERROR")
        .with(".env", "export ARRSTACK_LOG_LEVEL='warning'");
    for (line, level) in [
        ("", LevelFilter::ERROR),
        ("ARRSTACK_ENV_FILE=@/.env", LevelFilter::WARN),
        ("--env-file=@/.env ARRSTACK_LOG_LEVEL=debug", LevelFilter::DEBUG),
        ("ARRSTACK_LOG_LEVEL=debug --log-level=trace", LevelFilter::TRACE),
    ] {
        assert_eq!(machine.load(&format!("{SONARR} {line}")).unwrap().log_level, level, "{line}");
    }
}

#[test]
fn the_first_file_in_the_search_order_is_read() {
    let mut machine = Machine::new();
    for (name, line) in [
        ("config/arr-stack-mcp/config.yaml", ""),
        ("config/arrstack/config.yaml", ""),
        ("work/arr-stack-mcp.yaml", ""),
        ("work/arrstack.yaml", ""),
        ("c", "ARR_MCP_CONFIG=@/c"),
        ("b", "ARR_MCP_CONFIG=@/c ARRSTACK_CONFIG=@/b"),
        ("a", "ARRSTACK_CONFIG=@/b --config=@/a"),
    ] {
        machine = machine.with(name, "");
        let file = machine.load(&format!("{SONARR} {line}")).unwrap().file;
        assert_eq!(file, Some(machine.0.path().join(name)));
    }
    assert_fails(machine.load("--config=@/missing"), "missing cannot be read");
}

#[test]
fn no_source_loosens_a_restriction() {
    let off = "policy: {read_only: false, dry_run: no}";
    assert!(with_sonarr(off, "--read-only ARRSTACK_READ_ONLY=0").policy.read_only);
    assert!(with_sonarr(off, "ARRSTACK_DRY_RUN=YES").policy.dry_run);
    let on = "policy: {disable_destructive: On}";
    assert!(with_sonarr(on, "ARRSTACK_DISABLE_DESTRUCTIVE=false").policy.disable_destructive);
    let machine = Machine::new().with(".env", "ARRSTACK_READ_ONLY=1");
    let line = format!("{SONARR} --env-file=@/.env ARRSTACK_READ_ONLY=off");
    assert!(machine.load(&line).unwrap().policy.read_only);
}

#[test]
fn a_misspelt_variable_is_reported() {
    assert_eq!(
        with_sonarr("", "ARRSTACK_READONLY=true ARRSTACK_SERVICE_HOST=10.0.0.1").warnings,
        ["ARRSTACK_READONLY is ignored. Did you mean ARRSTACK_READ_ONLY?"]
    );
    let chosen = "--bearer-token-env=ARRSTACK_BEARER_TOKEN ARRSTACK_BEARER_TOKEN=t";
    assert!(with_sonarr("", chosen).warnings.is_empty());
}

#[test]
fn policy_values_can_come_from_variables() {
    let yaml = "policy:
      read_only: ${LOCKED}
      confirm_token_ttl_seconds: ${TTL:-90}
      token_delete_limit: {titles: 3, gigabytes: 1.5}
      hourly_caps: {sonarr_series_add: '${CAP}', radarr.movie_add: 0, readarr.array: 1}
      # ${UNSET}";
    let Config { policy, warnings, .. } = with_sonarr(yaml, "LOCKED=true CAP=7");
    assert!(policy.read_only);
    assert_eq!(policy.confirm_token_ttl, Duration::from_secs(90));
    assert_eq!(policy.token_delete_limit.titles, 3);
    assert_eq!(policy.token_delete_limit.bytes, 1_500_000_000);
    let caps = [("radarr.movie_add".into(), 0), ("sonarr.series_add".into(), 7)];
    assert_eq!((policy.hourly_caps, warnings.len()), (caps.into(), 1));
}

#[test]
fn a_path_is_relative_to_its_file_or_to_home() {
    let state = |path: &str, line| {
        let config = with_sonarr(&format!("policy: {{state_db_path: '{path}'}}"), line);
        (config.policy.state, config.file.unwrap())
    };
    let (relative, file) = state("db/state.db", "");
    assert_eq!(relative, StateLocation::Configured(file.with_file_name("db").join("state.db")));
    let home = etcetera::home_dir().unwrap();
    assert_eq!(state("~/a.db", "").0, StateLocation::Configured(home.join("a.db")));
    assert_eq!(state(":memory:", "").0, StateLocation::Memory);
    let overridden = state("a.db", "ARRSTACK_STATE_DB_PATH=b.db").0;
    assert_eq!(overridden, StateLocation::Configured(Path::new("b.db").into()));
}

#[test]
fn the_server_is_set_in_either_block() {
    use Transport::{Stdio, StreamableHttp as Http};
    for (yaml, line, transport, addr) in [
        ("transport: {http_enabled: true, http_host: '::1', http_port: 1}", "", Http, "[::1]:1"),
        ("transport: {http_enabled: true}", "--transport=stdio --addr=2", Stdio, "127.0.0.1:2"),
        ("server: {transport: http, addr: ':3'}", "", Http, "0.0.0.0:3"),
        ("", "ARRSTACK_TRANSPORT=streamable-http ARRSTACK_ADDR=nas:4", Http, "nas:4"),
    ] {
        let server = with_sonarr(yaml, line).server;
        assert_eq!((server.transport, server.addr.as_str()), (transport, addr));
    }
    let yaml = "transport: {allowed_hosts: [a, b], allowed_origins: [c]}";
    let server = with_sonarr(yaml, "ARRSTACK_ALLOWED_ORIGINS=http://d/,http://e").server;
    assert_eq!(server.allowed_hosts, ["a", "b"]);
    assert_eq!(server.allowed_origins, ["http://d", "http://e"]);
}

#[test]
fn the_bearer_token_may_not_be_empty_over_http() {
    let machine = Machine::new().with("token", "secret\n").with("empty", "\n");
    let load = |line: &str| machine.load(&format!("{SONARR} --bearer-token-env=T {line}"));
    assert_eq!(
        load("T_FILE=@/token").unwrap().server.bearer_token.unwrap().expose_secret(),
        "secret"
    );
    assert!(load("T=").unwrap().server.bearer_token.is_none());
    assert_fails(load("T= --transport=http"), "T is set but empty");
    assert_fails(load("T_FILE=@/empty --transport=http"), "T_FILE names an empty file");
}

#[test]
fn a_camel_case_file_keeps_its_stricter_defaults() {
    let (strict, usual) =
        ((ConfirmScope::Write, Fallback::Deny), (ConfirmScope::Destructive, Fallback::Token));
    for (yaml, expected) in [
        ("services: {sonarr: [{url: nas, apiKey: k}]}", strict),
        ("server: {addr: ':1'}", strict),
        ("permissions: {confirmScope: destructive}", (ConfirmScope::Destructive, Fallback::Deny)),
        ("services: {sonarr: {url: nas, headers: {xToken: t}}}", usual),
        ("permissions: {elicitation: true}", usual),
    ] {
        let permissions = with_sonarr(yaml, "").instances[0].permissions;
        assert_eq!((permissions.confirm_scope, permissions.fallback), expected, "{yaml}");
        assert_eq!(permissions.mode, Mode::Confirm);
    }
}
