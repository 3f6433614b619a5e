//! Tells the owner that something waits for them. Whatever a stranger or a model wrote stays text.

use std::time::Duration;

use reqwest::RequestBuilder;
use secrecy::ExposeSecret;
use serde::Serialize;
use serde_json::json;
use url::Url;

use super::client;
use crate::config::{Approvals, Webhook, WebhookFormat};
use crate::redact::Redactor;
use crate::text;

/// The caller's answer waits for it.
const PATIENCE: Duration = Duration::from_secs(5);
/// Together they stay within Discord's 2,000 characters and, at four bytes each, ntfy's 4,096 bytes.
const LONGEST_SUMMARY: usize = 600;
const LONGEST_WORDS: usize = 250;
const LONGEST_NAME: usize = 60;

#[derive(Serialize)]
pub struct Notice {
    /// Such as `proposal` or `problem`.
    pub event: &'static str,
    pub id: String,
    /// Ours alone, in ASCII.
    pub title: &'static str,
    pub caller: String,
    /// The server's account, which may quote names.
    pub summary: String,
    /// The caller's own.
    pub words: Option<String>,
    /// On the owner's page, such as `proposals/1f`.
    #[serde(skip)]
    pub path: String,
}

/// `None` if no webhook is set.
pub async fn send(
    approvals: &Approvals,
    notice: Notice,
    redactor: &Redactor,
) -> Option<Result<(), String>> {
    let webhook = approvals.webhook.as_ref()?;
    let fit =
        |text: &str, most| text::shorten(&redactor.scrub(&text::plain(text)), most).into_owned();
    let link = approvals
        .page_url
        .as_ref()
        .map(|page| format!("{}/{}", page.as_str().trim_end_matches('/'), notice.path));
    let notice = Notice {
        caller: fit(&notice.caller, LONGEST_NAME),
        summary: fit(&notice.summary, LONGEST_SUMMARY),
        words: notice.words.as_deref().map(|words| fit(words, LONGEST_WORDS)),
        ..notice
    };
    Some(post(webhook, &notice, link).await)
}

async fn post(webhook: &Webhook, notice: &Notice, link: Option<String>) -> Result<(), String> {
    let failure = |error: reqwest::Error| super::fault::root_cause(&error.without_url());
    let url = Url::parse(webhook.url.expose_secret()).map_err(|error| error.to_string())?;
    let mut request = client::builder(&url).timeout(PATIENCE).build().map_err(failure)?.post(url);
    if let Some(token) = &webhook.token {
        request = request.bearer_auth(token.expose_secret());
    }
    let request = match webhook.format {
        WebhookFormat::Json => as_json(request, notice, link),
        WebhookFormat::Ntfy => for_ntfy(request, notice, link),
        WebhookFormat::Discord => for_discord(request, notice, link),
    };
    match request.send().await.map_err(failure)?.status() {
        status if status.is_success() => Ok(()),
        status => Err(format!("it answered {status}")),
    }
}

fn as_json(request: RequestBuilder, notice: &Notice, url: Option<String>) -> RequestBuilder {
    #[derive(Serialize)]
    struct Linked<'a> {
        #[serde(flatten)]
        notice: &'a Notice,
        url: Option<String>,
    }
    request.json(&Linked { notice, url })
}

/// ntfy takes its options from headers, so nothing but our own words goes into one.
fn for_ntfy(request: RequestBuilder, notice: &Notice, link: Option<String>) -> RequestBuilder {
    let Notice { event, id, title, caller, summary, words, .. } = notice;
    let words = words
        .as_ref()
        .map(|words| format!("\n\nIn the words of {caller}: {}", text::quoted(words)));
    let request = request
        .header("Title", *title)
        .header("Content-Type", "text/plain; charset=utf-8")
        .body(format!("{summary}{}\n\n{event} {id}, from {caller}", words.unwrap_or_default()));
    link.into_iter().fold(request, |request, link| request.header("Click", link))
}

/// In a code block Discord shows markup, links and mentions as they were written.
fn for_discord(request: RequestBuilder, notice: &Notice, link: Option<String>) -> RequestBuilder {
    const NO_EMBEDS: u32 = 1 << 2;
    let block = |text: &str| format!("```\n{}\n```", text.replace('`', "'"));
    let Notice { event, id, title, caller, summary, words, .. } = notice;
    let caller = caller.replace('`', "'");
    let lines = [
        Some(format!("**{title}** ({event} `{id}`, from `{caller}`)")),
        Some(block(summary)),
        words.as_ref().map(|words| format!("In the caller's words:\n{}", block(words))),
        link,
    ];
    let content = lines.into_iter().flatten().collect::<Vec<_>>().join("\n");
    request.json(
        &json!({ "content": content, "allowed_mentions": { "parse": [] }, "flags": NO_EMBEDS }),
    )
}
