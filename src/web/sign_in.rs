//! Signing in with a token that has the approving right, and out again.

use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Instant;

use axum::Extension;
use axum::extract::{ConnectInfo, Query, Request, State};
use axum::response::{IntoResponse, Redirect, Response};
use http::StatusCode;
use http::header::RETRY_AFTER;
use http::request::Parts;
use maud::html;
use serde::Deserialize;

use super::browser::{self, Browser};
use super::layout::{self, Refusal};
use super::visit::{self, Posted};
use super::{Site, parts};
use crate::{auth, text};

pub const PATH: &str = "/sign-in";

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Destination {
    next: String,
}

#[derive(Deserialize)]
struct Fields {
    token: String,
    #[serde(flatten)]
    destination: Destination,
}

impl Destination {
    /// Only a plain path of this site: a browser reads `//host` and `/\host` as another.
    fn path(&self) -> &str {
        let is_plain = |c: char| c.is_ascii_alphanumeric() || "/-_".contains(c);
        let next = self.next.as_str();
        let is_own = next.starts_with('/') && !next.contains("//") && next.chars().all(is_plain);
        if is_own { next } else { "/" }
    }
}

/// Leads through the sign-in to the page that was asked for, or that a form was sent from.
pub fn first(head: &Parts) -> Redirect {
    let path = head.uri.path();
    let parent = path.rsplit_once('/').map_or(path, |(parent, _)| parent);
    let next = if head.method.is_safe() { path } else { parent }.to_owned();
    match (Destination { next }).path() {
        "/" => Redirect::to(PATH),
        next => Redirect::to(&format!("{PATH}?next={next}")),
    }
}

pub async fn show(
    State(site): State<Arc<Site>>,
    Extension(browser): Extension<Browser>,
    Query(destination): Query<Destination>,
) -> Response {
    match site.sessions.get(&browser.cookie) {
        Some(_) => Redirect::to(destination.path()).into_response(),
        None => page(&browser.form_token(&site.form_key, ""), &destination, None),
    }
}

pub async fn submit(
    State(site): State<Arc<Site>>,
    Extension(browser): Extension<Browser>,
    ConnectInfo(peer): ConnectInfo<SocketAddr>,
    request: Request,
) -> Result<Response, Refusal> {
    let form_token = browser.form_token(&site.form_key, "");
    let Fields { token, destination } = browser::read_form(request, &form_token).await?;
    let again = |why: &str| page(&form_token, &destination, Some(why));

    let (peer, began) = (peer.ip(), Instant::now());
    if let Err(wait) = site.attempts.begin(peer, began) {
        let seconds = wait.as_secs().max(1);
        let minutes = text::counted(seconds.div_ceil(60) as usize, "minute");
        let page = again(&format!("Too many attempts. Try again in {minutes}."));
        return Ok((StatusCode::TOO_MANY_REQUESTS, [(RETRY_AFTER, seconds)], page).into_response());
    }
    let identity = site.authenticator.by_token(token.trim()).await;
    if let Err(outage @ auth::Refusal::Unavailable(cause)) = &identity {
        tracing::warn!("a sign-in to the page could not be checked. {cause}");
        return Ok((StatusCode::SERVICE_UNAVAILABLE, again(&outage.to_string())).into_response());
    }
    // One answer for a wrong token and for one without the right, so that neither can be probed.
    let Some(owner) = identity.ok().and_then(visit::owner) else {
        tracing::warn!("refused a sign-in to the page from {peer}");
        let page = again("That token is not one that may approve.");
        return Ok((StatusCode::FORBIDDEN, page).into_response());
    };
    site.attempts.succeeded(peer, began);
    tracing::info!("{} signed in to the page from {peer}", owner.name);

    // Whoever planted the old cookie must not be signed in by it.
    let browser = browser.with_new_cookie()?;
    site.sessions.insert(&browser.cookie, owner);
    Ok((browser.set_cookie(), Redirect::to(destination.path())).into_response())
}

pub async fn sign_out(Posted(visit, _): Posted) -> Redirect {
    visit.sign_out();
    Redirect::to(PATH)
}

fn page(form_token: &str, destination: &Destination, refusal: Option<&str>) -> Response {
    let fields = html! {
        input type="hidden" name="next" value=(destination.path());
        label for="token" { "Token" }
        input #token type="password" name="token" required autofocus
            autocomplete="current-password" aria-describedby="about-token";
        p #about-token .quiet { "The token of a caller with " code { "approve: true" } "." }
        button .primary { "Sign in" }
    };
    let content = html! {
        @if let Some(refusal) = refusal { p .notice.bad role="alert" { (refusal) } }
        (parts::form(PATH, form_token, fields))
    };
    layout::signed_out("Sign in", content).into_response()
}
