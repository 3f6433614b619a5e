//! The frame around every page.

use std::fmt::Display;

use axum::response::{Html, IntoResponse, Response};
use http::StatusCode;
use maud::{DOCTYPE, Markup, html};

use super::parts::Notice;
use super::visit::Visit;

#[derive(Clone, Copy, PartialEq)]
pub enum Section {
    Overview,
    Proposals,
    Problems,
    Queue,
    Audit,
}

/// Each with its path, its label, and the outline of its icon.
const SECTIONS: [(Section, &str, &str, &str); 5] = [
    (Section::Overview, "/", "Overview", "M3 12h4l3-7 4 14 3-7h4"),
    (Section::Proposals, "/proposals", "Proposals", "M12 3a9 9 0 1 0 .01 0zM8 12.5l3 3 5-6"),
    (Section::Problems, "/problems", "Problems", "M4 5h16v11h-9l-4 4v-4H4z"),
    (Section::Queue, "/queue", "Queue", "M12 4v11m-5-5 5 5 5-5M5 20h14"),
    (Section::Audit, "/audit", "Audit log", "M12 3a9 9 0 1 0 .01 0zM12 7v5l3 2"),
];

/// A request that no view gets to see.
pub struct Refusal {
    status: StatusCode,
    why: &'static str,
}

impl Refusal {
    pub fn new(status: StatusCode, why: &'static str) -> Self {
        Self { status, why }
    }

    pub fn internal(cause: &dyn Display) -> Self {
        tracing::error!("the page failed: {cause}");
        Self::new(StatusCode::INTERNAL_SERVER_ERROR, "The server's log says what went wrong.")
    }
}

impl IntoResponse for Refusal {
    fn into_response(self) -> Response {
        let content = html! { p { (self.why) } a .button href="/" { "Go to the overview" } };
        (self.status, signed_out("That did not work", content)).into_response()
    }
}

pub fn signed_out(title: &str, content: Markup) -> Html<String> {
    document(
        title,
        html! { main .alone { p .brand { (brand()) } .card { h1 { (title) } (content) } } },
    )
}

pub fn signed_in(
    visit: &Visit,
    current: Section,
    title: &str,
    notice: Option<Notice>,
    content: Markup,
) -> Html<String> {
    let body = html! {
        a .skip href="#content" { "Skip to the content" }
        header .top {
            a .brand href="/" { (brand()) }
            nav aria-label="Sections" {
                @for (section, path, label, outline) in SECTIONS {
                    a href=(path) aria-current=[(section == current).then_some("page")] {
                        svg viewBox="0 0 24 24" aria-hidden="true" { path d=(outline) {} }
                        (label)
                    }
                }
            }
            .account {
                span .quiet { (visit.pipeline.caller().name) }
                @if visit.has_session {
                    (visit.form("/sign-out", html! { button .plain { "Sign out" } }))
                }
            }
        }
        main #content tabindex="-1" {
            @if let Some(notice) = notice { (notice) }
            (content)
        }
    };
    document(title, body)
}

fn brand() -> Markup {
    html! { img src="/icon.svg" alt="" width="26" height="26"; "arrstack" }
}

fn document(title: &str, body: Markup) -> Html<String> {
    let document = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover";
                meta name="color-scheme" content="light dark";
                title { (title) " · arrstack" }
                link rel="icon" href="/icon.svg";
                link rel="stylesheet" href="/style.css";
            }
            body { (body) }
        }
    };
    Html(document.into_string())
}
