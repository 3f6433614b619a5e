//! Plans that wait for the owner. Showing one asks no service, so one that is down delays nothing.

use axum::extract::{Path, Query};
use axum::response::Response;
use jiff::Timestamp;
use maud::{Markup, html};
use serde::Deserialize;
use serde_json::json;

use crate::state::ProposalStatus as Status;
use crate::web::layout::Section;
use crate::web::parts::{self, Filter, List, Notice, PAGE_LENGTH, Paging, Tone};
use crate::web::visit::{Answer, Failure, Posted, Visit, decode};

#[derive(Deserialize)]
pub struct Proposal {
    proposal_id: String,
    status: Status,
    at: Timestamp,
    caller: String,
    tool: String,
    tier: String,
    summary: String,
    rationale: Option<String>,
    issue_id: Option<i64>,
    expires_at: Option<Timestamp>,
    decided_at: Option<Timestamp>,
    decided_by: Option<String>,
    reason: Option<String>,
    verified: Option<bool>,
    change_id: Option<String>,
    detail: Option<String>,
    error: Option<Failure>,
    #[serde(default)]
    writes: Vec<Write>,
}

#[derive(Deserialize)]
struct Write {
    summary: String,
    outcome: String,
}

#[derive(Deserialize)]
pub struct Denial {
    #[serde(default)]
    reason: String,
}

pub async fn waiting(visit: &Visit) -> Answer<List<Proposal>> {
    visit.ask("stack.proposals", json!({ "pending_only": true, "limit": 5 })).await
}

pub async fn list(
    visit: Visit,
    Query(Filter { all }): Query<Filter>,
    Query(paging): Query<Paging>,
) -> Response {
    let which = json!({ "pending_only": !all, "offset": paging.offset, "limit": PAGE_LENGTH });
    let list: List<Proposal> = match visit.ask("stack.proposals", which).await {
        Ok(list) => list,
        Err(failure) => return visit.failed(Section::Proposals, "Proposals", &failure),
    };
    let content = html! {
        h1 { "Proposals" }
        (parts::tabs(&[("/proposals", "Waiting", !all), ("/proposals?all=true", "All", all)]))
        @if list.total == 0 {
            (parts::empty(if all { "Nothing has been proposed." } else { "No proposal is waiting." }))
        }
        (rows(&visit, &list.items))
        (list.pager(&format!("/proposals?all={all}&"), paging))
    };
    visit.page(Section::Proposals, "Proposals", content)
}

pub fn rows(visit: &Visit, proposals: &[Proposal]) -> Markup {
    parts::links(proposals.iter().map(|proposal| {
        let row = html! {
            .line {
                (proposal.badges())
                span .quiet { (proposal.caller) " · " (visit.time(proposal.at)) }
            }
            (parts::gist(&proposal.summary))
        };
        (path(&proposal.proposal_id), row)
    }))
}

pub async fn show(visit: Visit, Path(id): Path<String>) -> Response {
    let which = json!({ "proposal_id": id });
    let proposal: Proposal = match visit.ask("stack.proposal_status", which).await {
        Ok(proposal) => proposal,
        Err(failure) => return visit.failed(Section::Proposals, "Proposal", &failure),
    };
    let content = html! {
        (parts::back("/proposals", "Proposals"))
        header {
            .line { h1 { "Proposal" } (proposal.badges()) }
            p .quiet {
                "From " (proposal.caller) ", " (visit.time(proposal.at)) "."
                @if let Some(expiry) = proposal.expires_at.filter(|_| proposal.is_waiting()) {
                    " Expires " (visit.time(expiry)) "."
                }
                @if let Some(issue) = proposal.issue_id {
                    " For " a href={ "/problems/" (issue) } { "problem " (issue) } "."
                }
            }
        }
        @if !proposal.is_waiting() { (proposal.outcome(&visit)) }
        section .card aria-labelledby="plan" {
            .line { h2 #plan { "The server's plan" } code .quiet { (proposal.tool) } }
            (parts::plan(&proposal.summary))
        }
        @if let Some(rationale) = &proposal.rationale {
            figure .words {
                figcaption .quiet { "The agent's words, not checked by the server" }
                blockquote { (rationale) }
            }
        }
        @if proposal.is_waiting() { (proposal.decision(&visit)) }
    };
    visit.page(Section::Proposals, "Proposal", content)
}

pub async fn approve(Path(id): Path<String>, Posted(visit, _): Posted) -> Response {
    let outcome = decode(&visit.pipeline.approve(&id).await);
    visit.redirect(&path(&id), Notice::of(outcome, "You approved it."))
}

pub async fn deny(Path(id): Path<String>, Posted(visit, denial): Posted<Denial>) -> Response {
    let reason = Some(denial.reason.trim()).filter(|reason| !reason.is_empty());
    let outcome = decode(&visit.pipeline.deny(&id, reason).await);
    visit.redirect(&path(&id), Notice::of(outcome, "You denied it."))
}

fn path(id: &str) -> String {
    parts::path("/proposals", id)
}

impl Proposal {
    fn is_waiting(&self) -> bool {
        self.status == Status::Pending
    }

    /// A tone, a word and a sentence.
    fn verdict(&self) -> (Tone, &'static str, &'static str) {
        use Tone::{Bad, Good, Neutral, Warn};
        match (self.status, self.verified) {
            (Status::Pending, _) => (Warn, "Waiting", ""),
            (Status::Applying, _) => {
                (Warn, "Applying", "It is being applied. Load this page again.")
            }
            (Status::Applied, Some(true)) => {
                (Good, "Applied", "Applied, and a fresh read confirms it.")
            }
            (Status::Applied, None) => {
                (Good, "Applied", "Applied. No read could confirm its effect.")
            }
            (Status::Applied, Some(false)) => {
                (Warn, "Unconfirmed", "It was accepted, but a fresh read does not show it as done.")
            }
            (Status::DryRun, _) => (Neutral, "Dry run", "This was a dry run, so nothing was sent."),
            (Status::Failed, _) if self.writes.len() > 1 => {
                (Bad, "Partly applied", "It failed after some of its changes were made.")
            }
            (Status::Failed, _) => (Bad, "Failed", "It failed."),
            (Status::Unknown, _) => {
                (Bad, "Unknown", "It may or may not have happened. Check the service.")
            }
            (Status::Stale, _) => {
                (Warn, "Stale", "Things had changed since the plan, so nothing was done.")
            }
            (Status::Denied, _) => (Neutral, "Denied", "Denied. Nothing was changed."),
            (Status::Withdrawn, _) => {
                (Neutral, "Withdrawn", "Its thread was closed. Nothing was changed.")
            }
            (Status::Expired, _) => (Neutral, "Expired", "It expired. Nothing was changed."),
        }
    }

    fn badges(&self) -> Markup {
        let (tone, status, _) = self.verdict();
        html! {
            span .badges {
                (parts::badge(tone, status))
                @if self.tier == "destructive" { (parts::badge(Tone::Bad, "Destructive")) }
            }
        }
    }

    /// Two forms, so that Enter in the reason can never approve.
    fn decision(&self, visit: &Visit) -> Markup {
        let path = path(&self.proposal_id);
        let approve = html! {
            button .primary aria-describedby="about-approval" { "Approve" }
            p #about-approval .quiet { "If things have changed since, nothing is done." }
        };
        let deny = html! {
            label for="reason" { "Reason for denying " span .quiet { "(optional, the agent sees it)" } }
            input #reason name="reason" maxlength="1000" autocomplete="off";
            button .danger { "Deny" }
        };
        html! {
            section .decision aria-label="Your decision" {
                (visit.form(&format!("{path}/approve"), approve))
                (visit.form(&format!("{path}/deny"), deny))
            }
        }
    }

    fn outcome(&self, visit: &Visit) -> Markup {
        html! {
            section .card aria-labelledby="outcome" {
                h2 #outcome { "Outcome" }
                p .name { (self.verdict().2) }
                @if let (Some(by), Some(at)) = (&self.decided_by, self.decided_at) {
                    p .quiet { "Decided by " (by) ", " (visit.time(at)) "." }
                }
                @if let Some(reason) = &self.reason { p { "Reason: " (reason) } }
                @if let Some(error) = &self.error { p { (error.message) } }
                @for write in &self.writes { p .quiet { (parts::label(&write.outcome)) ": " (write.summary) } }
                @if let Some(detail) = &self.detail { (parts::detail(detail)) }
                @if let Some(change) = &self.change_id {
                    a .button href=(parts::path("/audit", change)) { "See it in the audit log" }
                }
            }
        }
    }
}
