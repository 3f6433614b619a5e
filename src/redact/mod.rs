//! Scrubs secrets from whatever leaves the process: results, errors, log lines and stored records.

mod credentials;
mod links;

use std::borrow::Cow;

use base64::prelude::{BASE64_STANDARD, Engine};

use secrecy::ExposeSecret;
use serde_json::Value;

pub use self::credentials::{fold_name, holds_mask};
use crate::config::{Config, Webhook};
use crate::service::Service;

pub const MASK: &str = "[redacted]";

/// Shorter secrets are masked only as whole words, so that a password `test` spares `latest`.
const UNMISTAKABLE: usize = 12;

/// A header value shorter than this is a setting such as `true` or `https`, not a credential.
const SHORTEST_HEADER_SECRET: usize = 8;

pub struct Redactor {
    /// Longest first, so that a secret that contains another goes whole.
    secrets: Vec<String>,
}

impl Redactor {
    pub fn for_config(config: &Config) -> Self {
        let mut secrets = Vec::new();
        let of_callers = config.server.bearer_token.iter().chain(config.server.access.secrets());
        secrets.extend(of_callers.map(|secret| secret.expose_secret().into()));
        secrets.extend(config.approvals.webhook.iter().flat_map(Webhook::secrets));
        for endpoint in config.instances.iter().map(|instance| &instance.endpoint) {
            secrets.push(endpoint.api_key.expose_secret().into());
            secrets
                .extend(endpoint.login.iter().map(|login| login.password.expose_secret().into()));
            if let Some((user, password)) = &endpoint.basic_auth {
                let password = password.expose_secret();
                secrets.extend([
                    password.into(),
                    BASE64_STANDARD.encode(format!("{user}:{password}")),
                ]);
            }
            // `Bearer abc` is as secret without its scheme.
            let words =
                endpoint.headers.iter().flat_map(|(_, value)| value.expose_secret().split(' '));
            secrets.extend(
                words.filter(|word| word.len() >= SHORTEST_HEADER_SECRET).map(String::from),
            );
        }
        Self::new(secrets)
    }

    fn new(mut secrets: Vec<String>) -> Self {
        secrets.extend(Vec::from_iter(secrets.iter().flat_map(|secret| escaped(secret))));
        // Masking a password like `radarr` would wreck every tool's name, and so give it away.
        secrets.retain(|secret| !secret.is_empty() && Service::from_key(secret).is_none());
        secrets.sort_by(|a, b| b.len().cmp(&a.len()).then(a.cmp(b)));
        secrets.dedup();
        Self { secrets }
    }

    /// String by string, so that what is stored is still JSON.
    pub fn scrub_json(&self, value: Value) -> Value {
        match value {
            Value::String(text) => self.scrub(&text).into_owned().into(),
            Value::Array(values) => {
                values.into_iter().map(|value| self.scrub_json(value)).collect()
            }
            Value::Object(fields) => {
                fields.into_iter().map(|(name, value)| (name, self.scrub_json(value))).collect()
            }
            other => other,
        }
    }

    pub fn scrub<'a>(&self, text: &'a str) -> Cow<'a, str> {
        // A link's mask could cut a secret at its punctuation, so those go first. A word goes last,
        // since it may be the label, such as `password`, by which a stranger's secret is known.
        let text = self.mask_each(text.into(), |secret| !is_word(secret));
        let text = match links::scrub(&text) {
            Cow::Owned(scrubbed) => scrubbed.into(),
            Cow::Borrowed(_) => text,
        };
        self.mask_each(text, is_word)
    }

    fn mask_each<'a>(&self, mut text: Cow<'a, str>, is_due: fn(&str) -> bool) -> Cow<'a, str> {
        for secret in &self.secrets {
            if text.contains(secret) && is_due(secret) {
                text = mask(&text, secret).into();
            }
        }
        text
    }
}

/// As it is written in a URL, and inside a JSON string.
fn escaped(secret: &str) -> [String; 2] {
    let json = Value::from(secret).to_string();
    let in_json = json.get(1..json.len() - 1).unwrap_or_default();
    [url::form_urlencoded::byte_serialize(secret.as_bytes()).collect(), in_json.to_owned()]
}

fn is_word(secret: &str) -> bool {
    secret.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '_' | '-'))
}

fn mask(text: &str, secret: &str) -> String {
    if secret.len() >= UNMISTAKABLE {
        return text.replace(secret, MASK);
    }
    let joins = |c: Option<char>| c.is_some_and(|c| c.is_alphanumeric() || c == '_');
    let (mut masked, mut rest) = (String::new(), text);
    while let Some((before, after)) = rest.split_once(secret) {
        masked.push_str(before);
        if joins(masked.chars().next_back()) || joins(after.chars().next()) {
            // Only one character on, since a whole word may begin inside this match.
            let mut chars = rest.get(before.len()..).unwrap_or_default().chars();
            masked.extend(chars.next());
            rest = chars.as_str();
        } else {
            masked.push_str(MASK);
            rest = after;
        }
    }
    masked + rest
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn masks_our_secrets_and_nothing_else() {
        let redactor = Redactor::new(
            ["0123456789abcdef", "test", "p@ss word/1", "radarr"].map(String::from).into(),
        );
        for (text, scrubbed) in [
            ("x0123456789abcdefx", "x[redacted]x"),
            ("the latest test: indexer_test_all", "the latest [redacted]: indexer_test_all"),
            ("sent p%40ss+word%2F1", "sent [redacted]"),
            ("use radarr.queue", "use radarr.queue"),
        ] {
            assert_eq!(redactor.scrub(text), scrubbed);
        }
    }

    #[test]
    fn an_awkward_secret_neither_survives_nor_shields_another() {
        for (secret, text, scrubbed) in [
            ("password", "/login?password=theirs", "/login?[redacted]=[redacted]"),
            ("ab&cd", "/login?password=ab&cd", "/login?password=[redacted]"),
            ("ha ha", "aha ha ha", "aha [redacted]"),
            (r#"a"b\c"#, r#"sent ["a\"b\\c"]"#, r#"sent ["[redacted]"]"#),
        ] {
            assert_eq!(Redactor::new(vec![secret.into()]).scrub(text), scrubbed);
        }
    }

    #[test]
    fn no_part_of_a_raw_reply_is_exempt() {
        let secret = r#"horse"battery"#;
        let reply = |text| json!({ "fields": [{ "name": text, "value": null }], "images": [text] });
        let mut masked = reply(secret);
        Redactor::new(vec![secret.into()]).mask_reply(&mut masked, None);
        assert_eq!(masked, reply(MASK));
    }
}
