//! The owner's page: a front end that renders the pipeline's answers as HTML, with no JavaScript.

mod attempts;
mod browser;
mod layout;
mod parts;
mod sessions;
mod sign_in;
mod views;
mod visit;

use std::sync::Arc;

use axum::extract::DefaultBodyLimit;
use axum::routing::{get, post};
use axum::{Router, middleware};
use http::StatusCode;
use http::header::CONTENT_TYPE;

use self::attempts::Attempts;
use self::parts::Notice;
use self::sessions::Expiring;
use self::views::{audit, overview, problems, proposals, queue};
use crate::auth::Authenticator;
use crate::caller::Caller;
use crate::digest::random_hex;
use crate::pipeline::Pipeline;

/// The longest message, in characters that take twelve bytes each in a form.
const LARGEST_FORM: usize = 128 * 1024;

const OFF: &str = "MCP is at /mcp, over streamable HTTP.\n\
    The owner's page is off. To turn it on, give one of `callers` a token and `approve: true`.\n";

struct Site {
    pipeline: Arc<Pipeline>,
    authenticator: Arc<Authenticator>,
    /// Keeps anyone else from working out a form's token.
    form_key: String,
    sessions: Expiring<Caller>,
    /// What each browser is told after its next redirect.
    notices: Expiring<Notice>,
    attempts: Attempts,
}

/// The caller adds the rule for `Host`, and serves it with `ConnectInfo<SocketAddr>`.
pub fn routes(pipeline: Arc<Pipeline>, authenticator: Arc<Authenticator>) -> Router {
    let off = |why: &'static str| {
        Router::new().route("/", get(move || async move { (StatusCode::NOT_FOUND, why) }))
    };
    if !authenticator.has_approver() {
        return off(OFF);
    }
    let Ok(form_key) = random_hex() else {
        return off("The owner's page is off, since this system gives no random numbers.\n");
    };
    let site = Site {
        pipeline,
        authenticator,
        form_key,
        sessions: Expiring::new(sessions::SESSION_LIFETIME),
        notices: Expiring::new(sessions::NOTICE_LIFETIME),
        attempts: Attempts::default(),
    };
    let file = |kind: &'static str, text: &'static str| {
        get(move || async move { ([(CONTENT_TYPE, kind)], text) })
    };
    Router::new()
        .route("/", get(overview::show))
        .route("/services", get(overview::services))
        .route("/queue", get(queue::show))
        .route("/proposals", get(proposals::list))
        .route("/proposals/{id}", get(proposals::show))
        .route("/proposals/{id}/approve", post(proposals::approve))
        .route("/proposals/{id}/deny", post(proposals::deny))
        .route("/problems", get(problems::list))
        .route("/problems/{id}", get(problems::show))
        .route("/problems/{id}/messages", post(problems::write))
        .route("/audit", get(audit::list))
        .route("/audit/{id}", get(audit::show))
        .route("/audit/{id}/undo", get(audit::ask).post(audit::undo))
        .route(sign_in::PATH, get(sign_in::show).post(sign_in::submit))
        .route("/sign-out", post(sign_in::sign_out))
        .route_layer(middleware::from_fn(browser::recognise))
        .route("/style.css", file("text/css; charset=utf-8", include_str!("style.css")))
        .route("/icon.svg", file("image/svg+xml", include_str!("icon.svg")))
        .route_layer(DefaultBodyLimit::max(LARGEST_FORM))
        .route_layer(middleware::map_response(browser::restrict))
        .with_state(Arc::new(site))
}
