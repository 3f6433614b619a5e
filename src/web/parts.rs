//! The pieces that several views are made of.

use jiff::{Timestamp, ZonedDateTime};
use maud::{Markup, Render, html};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use super::visit::{Answer, Failure};
use crate::text;

pub const PAGE_LENGTH: u32 = 25;

#[derive(Clone, Copy, PartialEq)]
pub enum Tone {
    Good,
    Warn,
    Bad,
    Neutral,
}

impl Tone {
    pub fn class(self) -> &'static str {
        match self {
            Self::Good => "good",
            Self::Warn => "warn",
            Self::Bad => "bad",
            Self::Neutral => "neutral",
        }
    }
}

/// What came of a form.
#[derive(Clone)]
pub struct Notice(pub Tone, pub String);

impl Notice {
    pub fn of(outcome: Answer<IgnoredAny>, if_done: &str) -> Self {
        outcome.map_or_else(Self::from, |_| Self(Tone::Good, if_done.to_owned()))
    }
}

impl From<Failure> for Notice {
    /// Without the hint, which tells a model what to call next.
    fn from(failure: Failure) -> Self {
        Self(Tone::Bad, failure.message)
    }
}

impl Render for Notice {
    fn render(&self) -> Markup {
        let role = if self.0 == Tone::Bad { "alert" } else { "status" };
        html! { p .notice.(self.0.class()) role=(role) { (self.1) } }
    }
}

/// A list's envelope.
#[derive(Deserialize)]
pub struct List<T> {
    pub items: Vec<T>,
    pub total: usize,
    pub next_offset: Option<u32>,
    /// Rows that could not be read.
    pub skipped: Option<usize>,
}

#[derive(Clone, Copy, Default, Deserialize)]
#[serde(default)]
pub struct Paging {
    pub offset: u32,
}

/// Whether a list shows everything, or only what needs the owner.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Filter {
    pub all: bool,
}

impl<T> List<T> {
    /// `path` ends where a parameter can follow.
    pub fn pager(&self, path: &str, Paging { offset }: Paging) -> Markup {
        let link = |offset: u32| format!("{path}offset={offset}");
        html! {
            @if offset > 0 || self.next_offset.is_some() {
                nav .pager aria-label="Pages" {
                    @if offset > 0 {
                        a .button rel="prev" href=(link(offset.saturating_sub(PAGE_LENGTH))) { "Previous" }
                    }
                    @if !self.items.is_empty() {
                        @let before = u64::from(offset);
                        span .quiet {
                            (before + 1) "–" (before + self.items.len() as u64) " of " (self.total)
                        }
                    }
                    @if let Some(next) = self.next_offset {
                        a .button rel="next" href=(link(next)) { "Next" }
                    }
                }
            }
        }
    }
}

pub fn form(action: &str, token: &str, fields: Markup) -> Markup {
    html! {
        form method="post" action=(action) { input type="hidden" name="csrf" value=(token); (fields) }
    }
}

pub fn badge(tone: Tone, label: &str) -> Markup {
    html! { span .badge.(tone.class()) { (label) } }
}

pub fn failure(heading: &str, failure: &Failure) -> Markup {
    html! {
        .notice.bad {
            p { strong { (heading) } }
            p { (failure.message) }
            @if !failure.hint.is_empty() && failure.code != "not_found" { p { (failure.hint) } }
        }
    }
}

pub fn empty(text: &str) -> Markup {
    html! { p .empty { (text) } }
}

/// Each with its path, its label, and whether it is the one shown.
pub fn tabs(tabs: &[(&str, &str, bool)]) -> Markup {
    html! {
        nav .tabs aria-label="Filter" {
            @for (path, label, is_shown) in tabs {
                a href=(path) aria-current=[is_shown.then_some("page")] { (label) }
            }
        }
    }
}

/// The path of one of a section's things. `id` may be anything that a request held.
pub fn path(section: &str, id: impl ToString) -> String {
    format!("{section}/{}", utf8_percent_encode(&id.to_string(), NON_ALPHANUMERIC))
}

/// Rows that are each one link, from their paths and contents.
pub fn links(rows: impl Iterator<Item = (String, Markup)>) -> Markup {
    let rows = Vec::from_iter(rows);
    html! {
        @if !rows.is_empty() {
            ul .rows { @for (path, row) in rows { li .linked { a href=(path) { (row) } } } }
        }
    }
}

/// A write's result or error, as the JSON that was stored.
pub fn detail(json: &str) -> Markup {
    let detail: Value = serde_json::from_str(json).unwrap_or_default();
    let message = detail.get("code").and(detail.get("message")).and_then(Value::as_str);
    html! { @if let Some(message) = message { p { (message) } } (folded("Result", json)) }
}

pub fn folded(name: &str, json: &str) -> Markup {
    html! { details { summary { (name) } p .arguments { (json) } } }
}

pub fn back(path: &str, label: &str) -> Markup {
    html! { a .back href=(path) { span aria-hidden="true" { "‹" } (label) } }
}

/// All of it in the same type: a proposer can write part of it, and must not choose what is small.
pub fn plan(summary: &str) -> Markup {
    html! {
        .plan {
            @for line in summary.lines() {
                @if let Some(target) = line.strip_prefix("- ") { p .target { (target) } }
                @else { p { (line) } }
            }
        }
    }
}

/// The start of a plan, for a list that links to the whole.
pub fn gist(summary: &str) -> Markup {
    html! { p .gist { (text::shorten(summary, 300)) } }
}

/// `awaiting_user` as `Awaiting user`.
pub fn label(name: &str) -> String {
    let mut letters = name.chars().map(|c| if c == '_' { ' ' } else { c });
    letters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(letters).collect()
}

pub fn time(time: &ZonedDateTime, now: Timestamp) -> Markup {
    let exact = time.strftime("%Y-%m-%d %H:%M:%S %Z").to_string();
    html! { time datetime=(time.timestamp().to_string()) title=(exact) { (spoken(time, now)) } }
}

fn spoken(time: &ZonedDateTime, now: Timestamp) -> String {
    let minutes = now.duration_until(time.timestamp()).as_mins();
    let today = now.to_zoned_datetime(time.time_zone().clone()).date();
    let format = match minutes {
        0 => return "just now".to_owned(),
        -59..0 => return format!("{} min ago", -minutes),
        1..60 => return format!("in {minutes} min"),
        _ if time.date() == today => "today at %H:%M",
        _ if time.year() == today.year() => "%a %-d %b at %H:%M",
        _ => "%-d %b %Y at %H:%M",
    };
    time.strftime(format).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_time_is_said_as_briefly_as_it_can_be_in_its_own_zone() {
        let now = "2026-03-10T23:30:00Z".parse().unwrap();
        for (time, expected) in [
            ("2026-03-11T01:29:30", "just now"),
            ("2026-03-11T01:05", "25 min ago"),
            ("2026-03-11T01:40", "in 10 min"),
            ("2026-03-11T09:00", "today at 09:00"),
            ("2026-03-10T22:00", "Tue 10 Mar at 22:00"),
            ("2025-12-01T08:00", "1 Dec 2025 at 08:00"),
        ] {
            assert_eq!(spoken(&format!("{time}[+02:00]").parse().unwrap(), now), expected);
        }
    }
}
