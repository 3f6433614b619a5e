//! The threads of reported problems.

use axum::extract::{Path, Query};
use axum::response::Response;
use jiff::Timestamp;
use maud::{Markup, html};
use serde::Deserialize;
use serde_json::json;

use super::proposals::{self, Proposal};
use crate::state::threads::Status;
use crate::text;
use crate::web::layout::Section;
use crate::web::parts::{self, List, Notice, PAGE_LENGTH, Paging, Tone};
use crate::web::visit::{Answer, Posted, Visit};

#[derive(Deserialize)]
pub struct Thread {
    issue_id: i64,
    status: Status,
    summary: String,
    title: Option<String>,
    season: Option<i64>,
    episode: Option<i64>,
    reporter: String,
    opened_at: Timestamp,
    updated_at: Timestamp,
}

#[derive(Deserialize)]
struct Whole {
    #[serde(flatten)]
    thread: Thread,
    #[serde(flatten)]
    messages: List<Part>,
    #[serde(default)]
    proposals: Vec<Proposal>,
    more_proposals: Option<usize>,
}

/// A message, or a piece of a long one.
#[derive(Deserialize)]
struct Part {
    at: Timestamp,
    author: String,
    role: String,
    kind: String,
    text: String,
    #[serde(default)]
    continued: bool,
}

#[derive(Deserialize)]
pub struct Said {
    #[serde(default)]
    message: String,
    /// `resolved` or `wont_fix`, if the message closes the thread.
    outcome: Option<String>,
}

pub async fn waiting(visit: &Visit) -> Answer<List<Thread>> {
    visit.ask("issue.list", json!({ "status": Status::AwaitingOwner, "limit": 5 })).await
}

pub async fn list(visit: Visit, Query(paging): Query<Paging>) -> Response {
    let which = json!({ "offset": paging.offset, "limit": PAGE_LENGTH });
    let list: List<Thread> = match visit.ask("issue.list", which).await {
        Ok(list) => list,
        Err(failure) => return visit.failed(Section::Problems, "Problems", &failure),
    };
    let content = html! {
        h1 { "Problems" }
        @if list.total == 0 { (parts::empty("Nobody has reported a problem.")) }
        (rows(&visit, &list.items))
        (list.pager("/problems?", paging))
    };
    visit.page(Section::Problems, "Problems", content)
}

pub fn rows(visit: &Visit, threads: &[Thread]) -> Markup {
    parts::links(threads.iter().map(|thread| {
        let row = html! {
            .line {
                (thread.badge())
                span .quiet { (thread.reporter) " · " (visit.time(thread.updated_at)) }
            }
            (thread.subject())
            p { (text::shorten(&thread.summary, 220)) }
        };
        (path(thread.issue_id), row)
    }))
}

pub async fn show(visit: Visit, Path(id): Path<i64>, Query(paging): Query<Paging>) -> Response {
    let title = format!("Problem {id}");
    let which = json!({ "issue_id": id, "offset": paging.offset, "limit": PAGE_LENGTH });
    let Whole { thread, messages, proposals, more_proposals } =
        match visit.ask("issue.get", which).await {
            Ok(whole) => whole,
            Err(failure) => return visit.failed(Section::Problems, &title, &failure),
        };
    let content = html! {
        (parts::back("/problems", "Problems"))
        header {
            .line { h1 { (title) } (thread.badge()) }
            p .quiet { "Reported by " (thread.reporter) ", " (visit.time(thread.opened_at)) "." }
        }
        .card { div { (thread.subject()) p { (thread.summary) } } }
        @if !proposals.is_empty() {
            section aria-labelledby="proposals" {
                h2 #proposals { "Proposals" }
                (proposals::rows(&visit, &proposals))
                @if let Some(more) = more_proposals {
                    a href="/proposals?all=true" { (text::counted(more, "older proposal")) }
                }
            }
        }
        section aria-labelledby="messages" {
            h2 #messages { "Messages" }
            @if messages.total == 0 { (parts::empty("There are no messages.")) }
            ol .thread {
                @for pieces in messages.items.chunk_by(|_, next| next.continued) { (message(&visit, pieces)) }
            }
            (messages.pager(&format!("{}?", path(id)), paging))
        }
        @if !thread.status.is_closed() { (composer(&visit, id)) }
    };
    visit.page(Section::Problems, &title, content)
}

pub async fn write(Path(id): Path<i64>, Posted(visit, said): Posted<Said>) -> Response {
    let notice = match (said.outcome, said.message.trim()) {
        (None, "") => Notice(Tone::Warn, "Write a message first.".into()),
        (None, message) => {
            let note = json!({ "issue_id": id, "message": message });
            Notice::of(visit.ask("issue.post_message", note).await, "Your message was added.")
        }
        (Some(outcome), message) => {
            let message = if message.is_empty() { "Closed by the owner." } else { message };
            let ending = json!({ "issue_id": id, "outcome": outcome, "message": message });
            Notice::of(visit.ask("issue.conclude", ending).await, "You closed it.")
        }
    };
    visit.redirect(&path(id), notice)
}

fn message(visit: &Visit, pieces: &[Part]) -> Markup {
    let Some(Part { at, author, role, kind, .. }) = pieces.first() else { return html! {} };
    let act = match kind.as_str() {
        "question" => " asks",
        "resolved" => " says it is resolved",
        "wont_fix" => " says it will not be fixed",
        _ => "",
    };
    html! {
        li .card.own[role == "owner"] {
            p .quiet {
                strong { (author) } @if author != role { " (" (role) ")" } (act) " · " (visit.time(*at))
            }
            p { @for piece in pieces { (piece.text) } }
        }
    }
}

fn composer(visit: &Visit, id: i64) -> Markup {
    let fields = html! {
        label for="message" { "Your message" }
        textarea #message name="message" rows="3" maxlength="10000" {}
        .choices {
            button .primary.whole { "Send" }
            button name="outcome" value="resolved" { "Close as resolved" }
            button name="outcome" value="wont_fix" { "Close as won't fix" }
        }
    };
    visit.form(&format!("{}/messages", path(id)), fields)
}

fn path(id: i64) -> String {
    parts::path("/problems", id)
}

impl Thread {
    fn badge(&self) -> Markup {
        let (tone, label) = match self.status {
            Status::Open => (Tone::Neutral, "Open"),
            Status::AwaitingUser => (Tone::Neutral, "Waits for the reporter"),
            Status::AwaitingOwner => (Tone::Warn, "Yours to close"),
            Status::Resolved => (Tone::Good, "Resolved"),
            Status::WontFix => (Tone::Neutral, "Won't fix"),
        };
        parts::badge(tone, label)
    }

    fn subject(&self) -> Markup {
        html! {
            @if let Some(title) = &self.title {
                p .name {
                    (title)
                    @if let Some(season) = self.season { ", season " (season) }
                    @if let Some(episode) = self.episode { ", episode " (episode) }
                }
            }
        }
    }
}
