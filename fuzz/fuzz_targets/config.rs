//! Input: one letter, then a file. `c` is a chosen configuration, `f` one that is found in the working
//! folder, `e` an env file, and `v` a single value with references in it.

#![no_main]

use std::collections::HashSet;
use std::sync::LazyLock;
use std::{env, fs};

use arrstack_fuzz::config::{self, Config, ConfigError, Environment, Flags};
use arrstack_fuzz::redact::Redactor;
use arrstack_fuzz::service::Service;
use regex_lite::Regex;
use secrecy::ExposeSecret;

const KEY: &str = "5f0c7d1e9b3a48c6a2e4d8f1b7c3a905";
const SONARR: &str = "http://sonarr:8989/";
const VARIABLES: [(&str, &str); 5] = [
    ("ARRSTACK_READ_ONLY", "true"),
    ("SONARR_URL", SONARR),
    ("SONARR_API_KEY", KEY),
    ("KEY", KEY),
    ("NESTED", "${KEY}"),
];

libfuzzer_sys::fuzz_target!(init: isolate(), |input: &[u8]| {
    let Some((kind, file)) = input.split_first() else { return };
    let named = || Some("named".into());
    match kind {
        b'c' => check_file("named", file, Flags { config: named(), ..Flags::default() }),
        b'e' => check_file("named", file, Flags { env_file: named(), ..Flags::default() }),
        b'f' => check_file("arrstack.yaml", file, Flags::default()),
        b'v' => str::from_utf8(file).into_iter().for_each(check_references),
        _ => {}
    }
});

/// Leaves the process an empty folder, and no variable but ours.
fn isolate() {
    let folder = tempfile::tempdir().unwrap().keep();
    env::set_current_dir(&folder).unwrap();
    // SAFETY: libFuzzer has started no other thread yet.
    unsafe {
        env::vars_os().for_each(|(name, _)| env::remove_var(name));
        VARIABLES.iter().for_each(|(name, text)| env::set_var(name, text));
        env::set_var("HOME", folder);
    }
}

/// `None` if the file might name another, which could be any on this machine.
fn load(path: &str, contents: &[u8], flags: &Flags) -> Option<Result<Config, ConfigError>> {
    fs::write(path, contents).unwrap();
    let text = config::read_text(path.as_ref()).unwrap_or_default().to_lowercase();
    let letters: String = text.chars().filter(char::is_ascii_alphanumeric).collect();
    let names_a_file = letters.contains("file") || text.contains("\\x") || text.contains("\\u");
    let loaded = (!names_a_file)
        .then(|| config::load(flags, &Environment::capture(flags)?, None, &["sonarr.series_add"]));
    fs::remove_file(path).unwrap();
    loaded
}

fn check_file(path: &str, contents: &[u8], flags: Flags) {
    // The fuzzer learns the key from comparisons, and may have written it where a name is quoted.
    let is_told = |text: &str| text.contains(KEY) && !contents.windows(4).any(|it| it == b"5f0c");
    let config = match load(path, contents, &flags) {
        None => return,
        Some(Err(error)) => return assert!(!is_told(&error.to_string()), "{error}"),
        Some(Ok(config)) => config,
    };
    assert!(!config.warnings.iter().any(|warning| is_told(warning)), "{:?}", config.warnings);
    assert!(config.policy.read_only, "a file loosened ARRSTACK_READ_ONLY");

    let redactor = Redactor::for_config(&config);
    let (mut names, mut defaults) = (HashSet::new(), HashSet::new());
    for instance in &config.instances {
        let (url, key) = (&instance.endpoint.url, instance.endpoint.api_key.expose_secret());
        assert!(names.insert((instance.service, &instance.name)));
        assert!(!instance.is_default || defaults.insert(instance.service));
        assert!(matches!(url.scheme(), "http" | "https") && url.username().is_empty(), "{url}");
        assert_eq!((url.password(), url.query(), url.fragment()), (None, None, None));
        assert!(http::HeaderValue::from_str(key).is_ok());
        assert!(key != KEY || !redactor.scrub(KEY).contains(KEY));

        let is_found = flags.config.is_none() && flags.env_file.is_none();
        if is_found && (instance.service, url.as_str()) != (Service::Sonarr, SONARR) {
            assert_ne!(instance.service, Service::Sonarr, "a found file moved Sonarr");
            assert!(!is_told(&sent_to(&instance.endpoint)), "a found file sends the key to {url}");
        }
    }
}

fn sent_to(endpoint: &config::Endpoint) -> String {
    let mut sent = vec![endpoint.url.as_str(), endpoint.api_key.expose_secret()];
    sent.extend(endpoint.headers.iter().map(|(_, value)| value.expose_secret()));
    sent.extend(endpoint.basic_auth.iter().flat_map(|(user, it)| [user, it.expose_secret()]));
    sent.extend(endpoint.login.iter().flat_map(|it| [&it.username, it.password.expose_secret()]));
    sent.join(" ")
}

/// Compares the expansion with a second one, which is written from the manual.
fn check_references(value: &str) {
    // The brackets keep the value's own spaces and quotes from being trimmed.
    let value = format!("<{value}>");
    if !value.chars().all(|c| c == ' ' || c.is_ascii_graphic()) {
        return;
    }
    let quoted = value.replace('\'', "''");
    let file = format!("services: {{sonarr: {{url: nas, default_root_folder: '{quoted}'}}}}");
    let flags = Flags { config: Some("named".into()), ..Flags::default() };
    let Some(loaded) = load("named", file.as_bytes(), &flags) else { return };
    let folder = loaded.ok().and_then(|config| config.instances[0].defaults.root_folder.clone());
    assert_eq!(folder, expanded(&value));
}

fn expanded(value: &str) -> Option<String> {
    static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"\$\$\{|\$\{(?: *([A-Za-z_]\w*) *(?::-([^}]*))?\})?").unwrap()
    });
    let mut is_whole = true;
    let text = REFERENCE.replace_all(value, |found: &regex_lite::Captures| {
        if &found[0] == "$${" {
            return "${".to_owned();
        }
        let [name, default] = [1, 2].map(|group| found.get(group).map(|it| it.as_str()));
        let filling = name.and_then(|name| env::var(name).ok()).or(default.map(String::from));
        is_whole &= filling.is_some() && default.is_none_or(|default| !default.contains("${"));
        filling.unwrap_or_default()
    });
    is_whole.then(|| text.into_owned())
}
