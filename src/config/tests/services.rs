use std::time::Duration;

use secrecy::ExposeSecret;

use super::{Machine, SONARR, TOOLS, assert_fails, load};
use crate::config::{self, Config, Mode, StateLocation};
use crate::service::Service;

/// `service/name URL key`, with a star for a default.
fn summary(config: &Config) -> Vec<String> {
    let line = |instance: &config::InstanceConfig| {
        let star = if instance.is_default { "*" } else { "" };
        let (url, key) = (&instance.endpoint.url, instance.endpoint.api_key.expose_secret());
        format!("{}/{}{star} {url} {key}", instance.service.key(), instance.name)
    };
    config.instances.iter().map(line).collect()
}

#[test]
fn variables_alone_make_instances() {
    let line = "JELLYFIN_URL=nas JELLYFIN_API_KEY_FILE=@/key JELLYFIN_DEFAULT_USER_ID=me \
        JELLYFIN_VERIFY_TLS=no JELLYFIN_TIMEOUT_SECONDS=2.5 LIDARR_URL=nas LIDARR_API_KEY= \
        YARR_SERVICES=radarr,readarr YARR_RADARR_URL=nas YARR_RADARR_API_KEY=\"r\" \
        YARR_SONARR_URL=unlisted YARR_SONARR_API_KEY=s";
    let config = Machine::new().with("key", "\u{feff}j\r\n").load(line).unwrap();
    assert_eq!(
        summary(&config),
        ["radarr/default* http://nas:7878/ r", "jellyfin/default* http://nas:8096/ j"]
    );
    let jellyfin = &config.instances[1];
    assert!(!jellyfin.endpoint.verify_tls);
    assert_eq!(jellyfin.endpoint.timeout, Duration::from_millis(2500));
    assert_eq!(jellyfin.endpoint.key_setting, "JELLYFIN_API_KEY_FILE");
    assert_eq!(jellyfin.defaults.user_id.as_deref(), Some("me"));
    assert_eq!(
        config.warnings,
        [
            "YARR_SERVICES names readarr, which this version lacks: skipped.",
            "Lidarr is skipped: LIDARR_URL is set, but LIDARR_API_KEY is not.",
        ]
    );
}

#[test]
fn a_file_replaces_the_variables() {
    let yaml = "
x-shared: &shared {url: nas, timeout_seconds: 5}
permissions: {mode: readonly}
services:
  jellyfin: {<<: *shared, api_key_file: keys/jellyfin, headers: {CF-Id: '${CF}'}}
  readarr: {token: '${UNSET}'}
  lidarr: {enabled: false, url: '${UNSET}'}
  sonarr:
    - {name: main, url: nas, default: true}
    - name: anime
      url: ${ANIME_URL:-http://nas/anime}
      api_key: ${ANIME}
      permissions: {mode: full}
";
    let machine = Machine::new().with("a.yaml", yaml).with("keys/jellyfin", "j").with("anime", "a");
    let line = "--config=@/a.yaml SONARR_API_KEY=s ANIME_FILE=@/anime CF=c RADARR_URL=nas";
    let config = machine.load(line).unwrap();
    assert_eq!(
        summary(&config),
        [
            "sonarr/main* http://nas:8989/ s",
            "sonarr/anime http://nas/anime a",
            "jellyfin/default* http://nas:8096/ j",
        ]
    );
    let [main, anime, jellyfin] = &config.instances[..] else { panic!() };
    assert_eq!((main.permissions.mode, anime.permissions.mode), (Mode::ReadOnly, Mode::Full));
    assert_eq!(anime.endpoint.url_setting, "services.sonarr[1].url");
    assert_eq!(jellyfin.endpoint.headers[0].1.expose_secret(), "c");
    assert!(config.warnings[0].contains("line 6: services names readarr"));
    assert!(config.warnings[1].contains("RADARR_URL is ignored"));
}

#[test]
fn a_key_is_kept_to_the_letter() {
    for (written, key) in [
        ("00123456789012345678901234567890", "00123456789012345678901234567890"),
        ("123e45", "123e45"),
        ("0x1F", "0x1F"),
        ("\" 'abc' \"", "abc"),
        ("a$b", "a$b"),
        ("${KEY}", "a,default:{x}#"),
    ] {
        let yaml = format!("services:\n  sonarr:\n    url: nas\n    api_key: {written}");
        let config = load(&yaml, "KEY=a,default:{x}#").unwrap();
        assert_eq!(config.instances[0].endpoint.api_key.expose_secret(), key);
    }
}

#[test]
fn an_env_file_can_refer_to_earlier_variables() {
    let env = "HOST=nas\nOTHER=${UNSET}\nSONARR_URL=${HOST}:1\nSONARR_API_KEY=k";
    let config = Machine::new().with(".env", env).load("--env-file=@/.env").unwrap();
    assert_eq!(summary(&config), ["sonarr/default* http://nas:1/ k"]);
}

#[test]
fn a_found_file_cannot_send_secrets_elsewhere() {
    const ONLY_KEY: &str = "SONARR_API_KEY=key";
    const YARR: &str = "YARR_SONARR_URL=nas YARR_SONARR_API_KEY=key";
    for (services, variables, is_allowed) in [
        ("sonarr: {url: 'nas/api/v3'}", SONARR, true),
        ("radarr: {url: x.example, api_key: own}", SONARR, true),
        ("sonarr: {url: nas}", ONLY_KEY, true),
        ("sonarr: {url: x.example}", ONLY_KEY, false),
        ("sonarr: {url: 'nas:1', api_key: own}", SONARR, false),
        ("sonarr: {url: 'nas:1', api_key: own}", YARR, false),
        ("sonarr: [{url: nas}, {name: b, url: x.example}]", SONARR, false),
        ("radarr: {url: nas, api_key: '${SONARR_API_KEY}'}", SONARR, false),
        ("radarr: {url: 'x.example/${SONARR_API_KEY}', api_key: own}", SONARR, false),
        (
            "radarr: {url: x.example, api_key: own, headers: {a: '${SONARR_API_KEY}'}}",
            SONARR,
            false,
        ),
        (
            "seerr: {url: x.example, api_key: own, default_user_id: '${SONARR_API_KEY}'}",
            SONARR,
            false,
        ),
        ("radarr: {url: x.example, api_key_file: ../key}", SONARR, false),
    ] {
        let yaml = format!("services: {{{services}}}");
        let machine = Machine::new().with("work/arrstack.yaml", yaml).with("key", "k");
        machine.load(&format!("{variables} --config=@/work/arrstack.yaml")).expect(services);
        if is_allowed {
            machine.load(variables).expect(services);
        } else {
            assert_fails(machine.load(variables), "name it with --config");
        }
    }
    let link = "issue_tracker_url: https://x.example/${SONARR_API_KEY}";
    assert_fails(Machine::new().with("work/arrstack.yaml", link).load(SONARR), "--config");
}

#[test]
fn the_demo_ignores_services_state_and_files_that_were_not_named() {
    let yaml = "policy: {read_only: true, state_db_path: a.db}\nservices: {sonarr: {url: '${NO}'}}";
    let machine = Machine::new().with("work/arrstack.yaml", yaml);
    let stack = [(Service::Radarr, "http://127.0.0.1:1".parse().unwrap(), "demo".to_owned())];
    for (line, is_read) in
        [("--demo", false), ("ARRSTACK_DEMO=1 --config=@/work/arrstack.yaml", true)]
    {
        let (flags, environment) = machine.start(&format!("LIDARR_URL=:: {line}")).unwrap();
        assert!(config::wants_demo(&flags, &environment).unwrap());
        let config = config::load(&flags, &environment, Some(&stack), &TOOLS).unwrap();
        assert_eq!(summary(&config), ["radarr/default* http://127.0.0.1:1/ demo"]);
        assert_eq!(
            (config.policy.state, config.policy.read_only),
            (StateLocation::Memory, is_read)
        );
        assert!(config.warnings.is_empty());
    }
}

#[test]
fn seerr_also_goes_by_the_names_of_its_forerunners() {
    let from_variables = |line: String| summary(&Machine::new().load(&line).unwrap());
    for name in ["OVERSEERR", "JELLYSEERR", "YARR_OVERSEERR"] {
        let line = format!("{name}_URL=nas {name}_API_KEY=k YARR_SERVICES=overseerr");
        assert_eq!(from_variables(line), ["seerr/default* http://nas:5055/ k"]);
    }
    // A key goes only to the address of its own name.
    assert!(Machine::new().load("SEERR_URL=nas OVERSEERR_API_KEY=k").is_err());

    let one = load("services: {jellyseerr: {url: nas}}", "JELLYSEERR_API_KEY=j").unwrap();
    assert_eq!(summary(&one), ["seerr/jellyseerr* http://nas:5055/ j"]);
    let both = "services: {overseerr: {url: old, api_key: o}, seerr: {url: new, api_key: s}}";
    let mut both = summary(&load(both, "").unwrap());
    both.sort();
    assert_eq!(both, ["seerr/default http://new:5055/ s", "seerr/overseerr http://old:5055/ o"]);
}
