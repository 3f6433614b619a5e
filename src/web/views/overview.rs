//! What is waiting for the owner, and how the services are.

use std::time::Duration;

use axum::response::Response;
use maud::{Markup, html};
use serde::Deserialize;
use serde_json::json;

use super::{problems, proposals};
use crate::text;
use crate::web::layout::Section;
use crate::web::parts::{self, List, Tone};
use crate::web::visit::{Answer, Failure, Visit};

/// A service that hangs must not keep the owner from what is waiting.
const PATIENCE: Duration = Duration::from_secs(3);

#[derive(Deserialize)]
struct Service {
    source: String,
    reachable: bool,
    version: Option<String>,
    #[serde(default)]
    warnings: Vec<Warning>,
    more_warnings: Option<usize>,
    skipped: Option<usize>,
    #[serde(default)]
    nearly_full_disks: Vec<Disk>,
    #[serde(default)]
    stuck_downloads: usize,
    #[serde(default)]
    failing_indexers: Vec<String>,
    error: Option<Failure>,
    container: Option<Container>,
}

#[derive(Deserialize)]
struct Container {
    finding: String,
}

#[derive(Deserialize)]
struct Warning {
    level: String,
    message: String,
}

#[derive(Deserialize)]
struct Disk {
    #[serde(default)]
    path: String,
    #[serde(default)]
    free_space: u64,
}

pub async fn show(visit: Visit) -> Response {
    let (proposals, problems, health) = tokio::join!(
        proposals::waiting(&visit),
        problems::waiting(&visit),
        tokio::time::timeout(PATIENCE, health(&visit)),
    );
    let content = html! {
        h1 { "Overview" }
        section aria-labelledby="waiting" {
            h2 #waiting { "Waiting for you" }
            @match (&proposals, &problems) {
                (Ok(proposals), Ok(problems)) if proposals.total + problems.total == 0 => {
                    (parts::empty("Nothing is waiting for you."))
                }
                _ => {
                    (some_of(&proposals, "Proposals", "/proposals", |it| proposals::rows(&visit, it)))
                    (some_of(&problems, "Problems", "/problems", |it| problems::rows(&visit, it)))
                }
            }
        }
        section aria-labelledby="services" {
            h2 #services { "Services" }
            @if let Ok(health) = health { (health) } @else {
                p .notice.warn {
                    "A service has not answered yet, and may be down. "
                    a href="/services" { "Wait for the full report" } "."
                }
            }
        }
    };
    visit.page(Section::Overview, "Overview", content)
}

pub async fn services(visit: Visit) -> Response {
    let content = html! { (parts::back("/", "Overview")) h1 { "Services" } (health(&visit).await) };
    visit.page(Section::Overview, "Services", content)
}

fn some_of<T>(
    answer: &Answer<List<T>>,
    name: &str,
    path: &str,
    rows: impl Fn(&[T]) -> Markup,
) -> Markup {
    match answer {
        Err(failure) => parts::failure(&format!("{name} could not be read"), failure),
        Ok(list) => html! {
            (rows(&list.items))
            @if list.total > list.items.len() {
                a .button href=(path) { (name) ": " (list.total - list.items.len()) " more" }
            }
        },
    }
}

async fn health(visit: &Visit) -> Markup {
    let services = match visit.ask::<List<Service>>("stack.health", json!({})).await {
        Ok(list) => list.items,
        Err(failure) => return parts::failure("The services could not be checked", &failure),
    };
    let (well, mut unwell): (Vec<_>, Vec<_>) =
        services.iter().partition(|it| it.verdict().0 == Tone::Good);
    unwell.sort_by_key(|it| it.verdict().0 != Tone::Bad);
    html! {
        @if !unwell.is_empty() {
            ul .rows { @for service in unwell { li { (service.heading()) (service.findings()) } } }
        }
        @if !well.is_empty() { ul .tiles { @for service in well { li { (service.heading()) } } } }
    }
}

impl Service {
    fn verdict(&self) -> (Tone, &'static str) {
        let is_failing = self.error.is_some() || self.warnings.iter().any(|it| it.level == "error");
        let is_strained = !self.warnings.is_empty()
            || !self.nearly_full_disks.is_empty()
            || !self.failing_indexers.is_empty()
            || self.skipped.is_some()
            || self.stuck_downloads > 0;
        if !self.reachable {
            (Tone::Bad, "Down")
        } else if is_failing {
            (Tone::Bad, "Error")
        } else if is_strained {
            (Tone::Warn, "Needs a look")
        } else {
            (Tone::Good, "OK")
        }
    }

    fn heading(&self) -> Markup {
        let (tone, verdict) = self.verdict();
        html! {
            .line {
                p { strong { (self.source) } " " span .quiet.version { (self.version.as_deref().unwrap_or_default()) } }
                (parts::badge(tone, verdict))
            }
        }
    }

    fn findings(&self) -> Markup {
        html! {
            ul .findings {
                @if let Some(error) = &self.error { li { (error.message) " " (error.hint) } }
                @if let Some(container) = &self.container { li { (container.finding) } }
                @for warning in &self.warnings { li { (warning.message) } }
                @if let Some(more) = self.more_warnings { li { (text::counted(more, "more warning")) } }
                @if let Some(skipped) = self.skipped {
                    li { (text::counted(skipped, "warning")) " could not be read" }
                }
                @for disk in &self.nearly_full_disks {
                    li { (disk.path) " has " (text::bytes(disk.free_space)) " left" }
                }
                @if !self.failing_indexers.is_empty() {
                    li { "Failing indexers: " (self.failing_indexers.join(", ")) }
                }
                @if self.stuck_downloads > 0 {
                    li { a href="/queue" { (text::counted(self.stuck_downloads, "stuck download")) } }
                }
            }
        }
    }
}
