//! Input: two secrets on a line each, then text or JSON, in which `$1` and `$2` stand for them.

#![no_main]

use std::sync::LazyLock;

use arrstack_fuzz::config::{self, Environment, Flags};
use arrstack_fuzz::redact::{MASK, Redactor};
use arrstack_fuzz::service::Service;
use serde_json::Value;
use url::form_urlencoded::byte_serialize;

static ENVIRONMENT: LazyLock<Environment> =
    LazyLock::new(|| Environment::capture(&Flags::default()).unwrap());

libfuzzer_sys::fuzz_target!(|input: &str| {
    let [first, second, text] = Vec::from_iter(input.splitn(3, '\n'))[..] else { return };
    let secrets = [first, second];
    if secrets.iter().any(|secret| secret.is_empty() || Service::from_key(secret).is_some()) {
        return;
    }
    let redactor = redactor(secrets);
    let filled = |text: &str| text.replace("$1", first).replace("$2", second);

    let scrubbed = redactor.scrub(&filled(text)).into_owned();
    assert_gone(secrets, &scrubbed);
    for secret in secrets.into_iter().filter(|secret| secret.len() >= 12) {
        let in_url = String::from_iter(byte_serialize(secret.as_bytes()));
        assert_gone([&in_url; 2], &redactor.scrub(&text.replace("$1", &in_url)));
    }

    // No text before it, and no word that is our own password, lets a stranger's key through.
    let theirs = "§¶".repeat(9);
    if secrets.iter().all(|secret| secret.chars().all(|c| c.is_ascii_alphanumeric())) {
        for link in ["https://i/?apikey=", "password=", "magnet:?xt=", "https://i/?q&sig="] {
            let scrubbed = redactor.scrub(&format!("{text} {link}{theirs}")).into_owned();
            assert!(!scrubbed.ends_with(&theirs), "{scrubbed}");
        }
    }

    if let Ok(reply) = serde_json::from_str(text) {
        let mut reply = with_strings(reply, &filled);
        redactor.mask_reply(&mut reply, Some(Service::Sonarr));
        with_strings(reply, &|text| {
            // These two are written by the mask itself.
            if text != "name" && text != "value" {
                assert_gone(secrets, text);
            }
            text.to_owned()
        });
    }
});

fn redactor(secrets: [&str; 2]) -> Redactor {
    let url = url::Url::parse("http://nas").unwrap();
    let stack = secrets.map(|secret| (Service::Sonarr, url.clone(), secret.to_owned()));
    Redactor::for_config(&config::load(&Flags::default(), &ENVIRONMENT, Some(&stack), &[]).unwrap())
}

/// A secret of under 12 bytes may stay inside a longer word, and any may be spelt by the mask.
fn assert_gone(secrets: [&str; 2], scrubbed: &str) {
    let joins = |c: Option<char>| c.is_some_and(|c| c.is_alphanumeric() || c == '_');
    for secret in secrets.into_iter().filter(|secret| !MASK.contains(secret)) {
        for part in scrubbed.split(MASK) {
            let places = part.char_indices().map(|(at, _)| part.split_at(at));
            for (before, after) in places.filter_map(|(a, b)| Some((a, b.strip_prefix(secret)?))) {
                // Next to a mask, it may have been inside a word that has gone since.
                let is_by_mask = part != scrubbed && (before.is_empty() || after.is_empty());
                let is_in_word = joins(before.chars().next_back()) || joins(after.chars().next());
                assert!(
                    secret.len() < 12 && (is_in_word || is_by_mask),
                    "{secret:?}: {scrubbed:?}"
                );
            }
        }
    }
}

/// Names too.
fn with_strings(value: Value, change: &dyn Fn(&str) -> String) -> Value {
    match value {
        Value::String(text) => change(&text).into(),
        Value::Array(values) => values.into_iter().map(|it| with_strings(it, change)).collect(),
        Value::Object(fields) => {
            fields.into_iter().map(|(name, it)| (change(&name), with_strings(it, change))).collect()
        }
        other => other,
    }
}
