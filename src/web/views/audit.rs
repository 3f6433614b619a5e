//! The audit log, and undoing a change.

use axum::extract::{Path, Query};
use axum::response::{IntoResponse, Redirect, Response};
use jiff::Timestamp;
use maud::{Markup, html};
use serde::Deserialize;
use serde_json::json;

use crate::pipeline::{Answer::Accept, Consent};
use crate::web::layout::Section;
use crate::web::parts::{self, List, Notice, PAGE_LENGTH, Paging, Tone};
use crate::web::visit::{Answer, Failure, Posted, Visit, decode};

#[derive(Deserialize)]
struct Change {
    change_id: String,
    at: Timestamp,
    caller: String,
    approved_by: Option<String>,
    tool: String,
    outcome: String,
    can_undo: bool,
    summary: String,
    before: Option<String>,
    after: Option<String>,
    detail: Option<String>,
    undoes: Option<String>,
    undone_by: Option<String>,
}

#[derive(Deserialize)]
pub struct Confirmation {
    /// Ties the owner's yes to the plan that they were shown.
    prompt: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Undone {
    summary: String,
    dry_run: bool,
    refused: Vec<Refused>,
    failed: Option<String>,
}

#[derive(Deserialize)]
struct Refused {
    reason: String,
}

pub async fn list(visit: Visit, Query(paging): Query<Paging>) -> Response {
    let which = json!({ "offset": paging.offset, "limit": PAGE_LENGTH });
    let list: List<Change> = match visit.ask("stack.audit_log", which).await {
        Ok(list) => list,
        Err(failure) => return visit.failed(Section::Audit, "Audit log", &failure),
    };
    let content = html! {
        h1 { "Audit log" }
        @if list.total == 0 { (parts::empty("Nothing has been changed through this server.")) }
        @if !list.items.is_empty() {
            ul .rows {
                @for change in &list.items {
                    li {
                        .line {
                            (change.badge())
                            span .quiet { (change.caller) " · " (visit.time(change.at)) }
                        }
                        (parts::gist(&change.summary))
                        .actions {
                            a href=(path(&change.change_id)) { "Details" }
                            (change.undo_link())
                        }
                    }
                }
            }
        }
        (list.pager("/audit?", paging))
    };
    visit.page(Section::Audit, "Audit log", content)
}

pub async fn show(visit: Visit, Path(id): Path<String>) -> Response {
    let change = match find(&visit, &id).await {
        Ok(change) => change,
        Err(failure) => return visit.failed(Section::Audit, "Change", &failure),
    };
    let content = html! {
        (parts::back("/audit", "Audit log"))
        header {
            .line { h1 { "Change" } (change.badge()) }
            p .quiet {
                "By " (change.caller) ", " (visit.time(change.at)) "."
                @if let Some(approver) = &change.approved_by { " Approved by " (approver) "." }
                @if let Some(other) = &change.undoes {
                    " It undoes " a href=(path(other)) { "an earlier change" } "."
                }
                @if let Some(other) = &change.undone_by {
                    " It was undone by " a href=(path(other)) { "a later change" } "."
                }
            }
        }
        section .card aria-labelledby="plan" {
            .line { h2 #plan { "The plan" } code .quiet { (change.tool) } }
            (parts::plan(&change.summary))
            @if let Some(detail) = &change.detail { (parts::detail(detail)) }
            @for (name, json) in [("Before", &change.before), ("After", &change.after)] {
                @if let Some(json) = json.as_ref().filter(|it| *it != "null") { (parts::folded(name, json)) }
            }
        }
        (change.undo_link())
    };
    visit.page(Section::Audit, "Change", content)
}

/// The pipeline would apply a harmless undo unasked, so the page asks first.
pub async fn ask(visit: Visit, Path(id): Path<String>) -> Response {
    match find(&visit, &id).await {
        Ok(change) if change.can_undo => confirmation(&visit, &id, &change.summary, None),
        Ok(_) => Redirect::to(&path(&id)).into_response(),
        Err(failure) => visit.failed(Section::Audit, "Undo", &failure),
    }
}

/// An undo that needs confirmation comes back as a plan, and is applied with that plan's token.
pub async fn undo(
    Path(id): Path<String>,
    Posted(visit, Confirmation { prompt }): Posted<Confirmation>,
) -> Response {
    let consent = prompt.map_or(Consent::CanAsk, |token| Consent::Answered(Accept, token));
    let envelope = visit.call("stack.undo", json!({ "change_id": id }), consent).await;
    let notice = match (decode::<Undone>(&envelope), &envelope.prompt) {
        (Ok(plan), Some(token)) => return confirmation(&visit, &id, &plan.summary, Some(token)),
        (Ok(undone), None) => undone.notice(),
        (Err(failure), _) => failure.into(),
    };
    visit.redirect(&path(&id), notice)
}

fn confirmation(visit: &Visit, id: &str, summary: &str, prompt: Option<&str>) -> Response {
    let (title, heading, consent) = match prompt {
        None => ("Undo this change?", "What was done", "Undo"),
        Some(_) => ("Confirm the undo", "The server's plan", "Confirm"),
    };
    let fields = html! {
        @if let Some(token) = prompt { input type="hidden" name="prompt" value=(token); }
        .choices { button .primary { (consent) } a .button href=(path(id)) { "Cancel" } }
    };
    let content = html! {
        header {
            h1 { (title) }
            p .quiet { "An undo restores only what is still as the change left it, and deletes no file." }
        }
        section .card aria-labelledby="plan" { h2 #plan { (heading) } (parts::plan(summary)) }
        (visit.form(&format!("{}/undo", path(id)), fields))
    };
    visit.page(Section::Audit, title, content)
}

async fn find(visit: &Visit, id: &str) -> Answer<Change> {
    let found: List<Change> = visit.ask("stack.audit_log", json!({ "change_id": id })).await?;
    let change = found.items.into_iter().find(|change| change.change_id == id);
    change.ok_or_else(|| Failure::not_found("There is no such change."))
}

fn path(id: &str) -> String {
    parts::path("/audit", id)
}

impl Change {
    fn badge(&self) -> Markup {
        match self.outcome.as_str() {
            "applied" if self.undone_by.is_some() && !self.can_undo => {
                parts::badge(Tone::Neutral, "Undone")
            }
            "applied" => parts::badge(Tone::Good, "Applied"),
            other => parts::badge(Tone::Bad, &parts::label(other)),
        }
    }

    fn undo_link(&self) -> Markup {
        html! { @if self.can_undo { a .button href={ (path(&self.change_id)) "/undo" } { "Undo…" } } }
    }
}

impl Undone {
    fn notice(self) -> Notice {
        match (self.failed, self.refused.first()) {
            _ if self.dry_run => {
                Notice(Tone::Warn, "This was a dry run, so nothing was sent.".into())
            }
            (Some(cause), _) => Notice(Tone::Warn, format!("Undone in part. {cause}")),
            (None, Some(Refused { reason })) => Notice(
                Tone::Warn,
                format!("Undone in part, with {} left alone. {reason}", self.refused.len()),
            ),
            (None, None) => Notice(Tone::Good, "The change was undone.".into()),
        }
    }
}
