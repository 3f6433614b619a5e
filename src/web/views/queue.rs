//! Every download, and what triage makes of the troubled ones.

use axum::extract::Query;
use axum::response::Response;
use jiff::Timestamp;
use maud::{Markup, html};
use serde::Deserialize;
use serde_json::json;

use crate::media::trouble::{Problem, Remedy};
use crate::text;
use crate::web::layout::Section;
use crate::web::parts::{self, Filter, List, PAGE_LENGTH, Paging, Tone};
use crate::web::visit::{Failure, Visit};

#[derive(Deserialize)]
struct Merged<T> {
    #[serde(flatten)]
    list: List<T>,
    #[serde(default = "Vec::new")]
    unavailable: Vec<Unavailable>,
    /// Triage alone has these two.
    certain: Option<bool>,
    #[serde(default = "Vec::new")]
    causes: Vec<Cause>,
}

#[derive(Deserialize)]
struct Unavailable {
    source: String,
    #[serde(flatten)]
    failure: Failure,
}

#[derive(Deserialize)]
struct Cause {
    sources: Vec<String>,
    advice: String,
    #[serde(default)]
    evidence: Vec<String>,
}

#[derive(Deserialize)]
struct Trouble {
    source: String,
    title: String,
    problem: Problem,
    remedy: Remedy,
    advice: Option<String>,
    left_because: Option<String>,
    #[serde(default)]
    evidence: Vec<String>,
    size: u64,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Download {
    source: String,
    title: String,
    status: String,
    progress_pct: Option<f64>,
    size: u64,
    download_speed: Option<u64>,
    eta: Option<Timestamp>,
    reason: Option<String>,
}

pub async fn show(
    visit: Visit,
    Query(Filter { all }): Query<Filter>,
    Query(paging): Query<Paging>,
) -> Response {
    let page = json!({ "offset": paging.offset, "limit": PAGE_LENGTH });
    let rows = if all {
        let queue = visit.ask::<Merged<Download>>("stack.queue_status_all", page).await;
        let row = |it: &Download| download(&visit, it);
        queue.map(|it| it.render("Nothing is downloading.", "/queue?all=true&", paging, row))
    } else {
        let triage = visit.ask::<Merged<Trouble>>("stack.triage", page).await;
        triage.map(|it| it.render("Nothing is stuck.", "/queue?", paging, trouble))
    };
    let content = html! {
        h1 { "Queue" }
        (parts::tabs(&[("/queue", "Triage", !all), ("/queue?all=true", "All downloads", all)]))
        (rows.unwrap_or_else(|failure| parts::failure("The queue could not be read", &failure)))
    };
    visit.page(Section::Queue, "Queue", content)
}

impl<T> Merged<T> {
    fn render(
        &self,
        if_empty: &str,
        path: &str,
        paging: Paging,
        row: impl Fn(&T) -> Markup,
    ) -> Markup {
        let is_whole = self.unavailable.is_empty()
            && self.list.skipped.is_none()
            && self.certain != Some(false);
        html! {
            @for down in &self.unavailable {
                (parts::failure(&format!("{} is down", down.source), &down.failure))
            }
            @for cause in &self.causes {
                .notice.warn {
                    p { strong { (cause.sources.join(", ")) ": " } (cause.advice) }
                    @for line in &cause.evidence { p { (line) } }
                }
            }
            @if !is_whole {
                p .quiet { "Some downloads cannot be seen, so this list may be incomplete." }
            } @else if self.list.total == 0 {
                (parts::empty(if_empty))
            }
            @if !self.list.items.is_empty() {
                ul .rows { @for item in &self.list.items { li { (row(item)) } } }
            }
            (self.list.pager(path, paging))
        }
    }
}

fn trouble(trouble: &Trouble) -> Markup {
    let tone = match trouble.problem {
        Problem::Dangerous => Tone::Bad,
        problem if problem.is_stuck() => Tone::Warn,
        _ => Tone::Neutral,
    };
    let problem = parts::label(json!(trouble.problem).as_str().unwrap_or_default());
    html! {
        .line {
            (parts::badge(tone, &problem))
            span .quiet { (trouble.source) " · " (text::bytes(trouble.size)) }
        }
        p .name { (trouble.title) }
        @if let Some(advice) = &trouble.advice { p { (advice) } }
        @for line in &trouble.evidence { p .evidence { (line) } }
        @if let Some(remedy) = remedy(trouble.remedy) {
            p .quiet { "Remedy: " (remedy) ". " (trouble.left_because.as_deref().unwrap_or_default()) }
        }
    }
}

fn remedy(remedy: Remedy) -> Option<&'static str> {
    Some(match remedy {
        Remedy::None => return None,
        Remedy::Wait => "wait",
        Remedy::FixSetup => "fix the setup",
        Remedy::Import => "import it",
        Remedy::Replace => "replace it with another release",
        Remedy::Discard => "discard it",
        Remedy::Ignore => "take it off the queue and keep its files",
        Remedy::Ask => "yours to decide",
    })
}

fn download(visit: &Visit, download: &Download) -> Markup {
    html! {
        .line {
            (parts::badge(Tone::Neutral, &parts::label(&download.status)))
            span .quiet { (download.source) " · " (text::bytes(download.size)) }
        }
        p .name { (download.title) }
        @if let Some(percent) = download.progress_pct.filter(|it| *it < 100.0) {
            progress max="100" value=(percent) aria-label="Downloaded" {}
            p .quiet {
                (percent) "%"
                @if let Some(speed) = download.download_speed { " · " (text::bytes(speed)) "/s" }
                @if let Some(eta) = download.eta { " · due " (visit.time(eta)) }
            }
        }
        @if let Some(reason) = &download.reason { p .evidence { (reason) } }
    }
}
