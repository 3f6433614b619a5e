//! The `approvals` block: how long proposals wait, and how the owner hears of them.

use std::time::Duration;

use secrecy::{ExposeSecret, SecretString};
use url::Url;

use super::error::Result;
use super::file::Trust;
use super::found;
use super::section::Section;
use super::value::{Optional, Value};

const FORMATS: [(&str, WebhookFormat); 3] = [
    ("json", WebhookFormat::Json),
    ("ntfy", WebhookFormat::Ntfy),
    ("discord", WebhookFormat::Discord),
];

#[derive(Clone, Debug)]
pub struct Approvals {
    pub lifetime: Duration,
    pub most_open_per_caller: u32,
    /// Where the owner reaches the page, for links.
    pub page_url: Option<Url>,
    pub webhook: Option<Webhook>,
}

#[derive(Clone, Debug)]
pub struct Webhook {
    /// Knowing it is enough to post to Discord, or to read an ntfy topic.
    pub url: SecretString,
    pub format: WebhookFormat,
    pub token: Option<SecretString>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WebhookFormat {
    Json,
    Ntfy,
    Discord,
}

impl Webhook {
    pub fn secrets(&self) -> impl Iterator<Item = String> {
        self.token.iter().chain([&self.url]).map(|secret| secret.expose_secret().to_owned())
    }
}

pub(super) fn read(root: &Section, trust: Trust) -> Result<Approvals> {
    let keys = ["expire_after_seconds", "max_open_per_caller", "page_url", "webhook"];
    let block = root.section("approvals")?.allowing(&keys)?;
    let lifetime = block
        .value("expire_after_seconds")?
        .read(|it| it.number("seconds", 0.001..=2_592_000.0))?;
    Ok(Approvals {
        lifetime: lifetime.map_or(Duration::from_hours(24), Duration::from_secs_f64),
        most_open_per_caller: block.value("max_open_per_caller")?.read(Value::count)?.unwrap_or(20),
        page_url: block.value("page_url")?.read(Value::web_url)?,
        webhook: webhook(&block, trust)?,
    })
}

fn webhook(approvals: &Section, trust: Trust) -> Result<Option<Webhook>> {
    let block = approvals.section("webhook")?.allowing(&["url", "format", "token"])?;
    if block.is_empty() {
        return Ok(None);
    }
    let url = block.value("url")?.ok_or_else(|| block.origin.error("needs a url."))?;
    if trust == Trust::Found {
        return Err(found::refusal(&url.origin, "would be told of every proposal"));
    }
    let parsed = url.web_url()?;
    let usual = match parsed.host_str().unwrap_or_default() {
        "discord.com" | "discordapp.com" => WebhookFormat::Discord,
        host if host.starts_with("ntfy") => WebhookFormat::Ntfy,
        _ => WebhookFormat::Json,
    };
    Ok(Some(Webhook {
        url: String::from(parsed).into(),
        format: block.value("format")?.read(|format| format.choice(&FORMATS))?.unwrap_or(usual),
        token: block.value("token")?.map(|token| token.text.into()),
    }))
}
