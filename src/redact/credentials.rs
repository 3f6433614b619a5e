//! Masks a service's raw reply before a script sees it. A script can encode whatever it has seen,
//! so scrubbing its result would come too late.

use serde_json::Value;

use super::{MASK, Redactor};
use crate::service::Service;

/// What the apps themselves write for a password.
const THEIR_MASK: &str = "********";

/// Parts of names, in lower case and without separators.
const SECRET: [&str; 17] = [
    "apikey",
    "authkey",
    "authorization",
    "cookie",
    "credential",
    "downloadurl",
    "email",
    "infourl",
    "ipaddress",
    "magnet",
    "nzburl",
    "passkey",
    "passphrase",
    "passw",
    "secret",
    "token",
    "webhook",
];
/// Whole names, likewise.
const SECRET_NAMES: [&str; 10] = [
    "address",
    "commenturl",
    "comment",
    "nzbkey",
    "pass",
    "pin",
    "remoteendpoint",
    "remotepublicaddress",
    "tracker",
    "trackers",
];
/// Their addresses hold long file names that pass for keys, and are sent back with every edit.
const PICTURES: [&str; 3] = ["images", "remoteposter", "remotecover"];

/// `api_key`, `apiKey` and `API-Key` are one name.
pub fn fold_name(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}

pub fn holds_mask(text: &str) -> bool {
    text.contains(MASK) || text.contains(THEIR_MASK)
}

impl Redactor {
    /// Some names are secret only `from` some services: SABnzbd's `url` is an NZB's.
    pub fn mask_reply(&self, value: &mut Value, from: Option<Service>) {
        match value {
            Value::String(text) => {
                // Lines stay, since a script may send the text back.
                text.retain(|c| c.is_whitespace() || !crate::text::is_hidden(c));
                *text = self.scrub(text).into_owned();
            }
            Value::Array(values) => values.iter_mut().for_each(|it| self.mask_reply(it, from)),
            Value::Object(fields) => {
                let is_plex = matches!(from, Some(Service::Plex | Service::Tautulli));
                let mask = |(name, mut value): (String, Value)| {
                    match fold_name(&name).as_str() {
                        "fields" => self.mask_settings(&mut value),
                        "url" | "urlinfo" if from == Some(Service::Sabnzbd) => {
                            mask_whole(&mut value)
                        }
                        // A release's `guid` can hold a passkey. Plex's names, and a plain `key`, are ids.
                        name if !is_plex
                            && (name == "guid" || (name.ends_with("key") && name != "key")) =>
                        {
                            mask_whole(&mut value)
                        }
                        name if SECRET_NAMES.contains(&name)
                            || SECRET.iter().any(|part| name.contains(part)) =>
                        {
                            mask_whole(&mut value)
                        }
                        name if PICTURES.contains(&name) && !self.holds_own(&value.to_string()) => {
                        }
                        _ => self.mask_reply(&mut value, from),
                    }
                    (self.scrub(&name).into_owned(), value)
                };
                *fields = std::mem::take(fields).into_iter().map(mask).collect();
            }
            _ => {}
        }
    }

    fn holds_own(&self, text: &str) -> bool {
        self.secrets.iter().any(|secret| text.contains(secret))
    }

    /// A provider's settings. Any of them may be a credential, whatever it is called.
    fn mask_settings(&self, fields: &mut Value) {
        let Value::Array(fields) = fields else { return mask_whole(fields) };
        for field in fields {
            let [mut name, mut value] = ["name", "value"]
                .map(|key| field.get_mut(key).map(Value::take).unwrap_or_default());
            self.mask_reply(&mut name, None);
            mask_whole(&mut value);
            *field = serde_json::json!({ "name": name, "value": value });
        }
    }
}

/// A switch and an empty value hide nothing.
fn mask_whole(value: &mut Value) {
    if !(value.is_null() || value.is_boolean() || *value == "") {
        *value = MASK.into();
    }
}
