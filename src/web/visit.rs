//! A request by the signed-in owner. A view that takes one cannot be reached by anyone else.

use std::sync::Arc;

use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::response::{IntoResponse, Redirect, Response};
use http::request::Parts;
use jiff::Timestamp;
use maud::{Markup, html};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::browser::{self, Browser};
use super::layout::{self, Refusal, Section};
use super::parts::{self, Notice};
use super::{Site, sign_in};
use crate::auth::Identity;
use crate::caller::Caller;
use crate::pipeline::{Call, Consent, Envelope, Pipeline};

pub struct Visit {
    /// As it serves this owner.
    pub pipeline: Arc<Pipeline>,

    /// False where the gateway vouches for each request.
    pub has_session: bool,
    site: Arc<Site>,
    browser: Browser,
}

/// A form that the owner sent from one of our pages.
pub struct Posted<T = NoFields>(pub Visit, pub T);

#[derive(Deserialize)]
pub struct NoFields {}

/// An envelope's `error`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Failure {
    pub code: String,
    pub message: String,
    pub hint: String,
}

pub type Answer<T> = Result<T, Failure>;

pub fn owner(identity: Identity) -> Option<Caller> {
    let Identity { name, services, may_approve, .. } = identity;
    may_approve.then(|| Caller { services, ..Caller::owner(&name) })
}

pub fn decode<T: DeserializeOwned>(Envelope { ok, json, .. }: &Envelope) -> Answer<T> {
    if !ok {
        return Err(json
            .get("error")
            .and_then(|it| Failure::deserialize(it).ok())
            .unwrap_or_default());
    }
    T::deserialize(json).map_err(|error| Failure {
        message: format!("The answer could not be shown: {error}."),
        ..Failure::default()
    })
}

impl Visit {
    pub async fn call(&self, tool: &str, arguments: Value, consent: Consent) -> Envelope {
        let mut arguments = arguments.as_object().cloned().unwrap_or_default();
        arguments.retain(|_, value| !value.is_null());
        self.pipeline.call(Call::new(tool, arguments, consent)).await
    }

    /// For a read, or a note in a thread.
    pub async fn ask<T: DeserializeOwned>(&self, tool: &str, arguments: Value) -> Answer<T> {
        decode(&self.call(tool, arguments, Consent::CanAsk).await)
    }

    pub fn page(&self, section: Section, title: &str, content: Markup) -> Response {
        let notice = self.site.notices.take(&self.browser.cookie);
        layout::signed_in(self, section, title, notice, content).into_response()
    }

    /// For when the one thing that a page is about cannot be had.
    pub fn failed(&self, section: Section, title: &str, failure: &Failure) -> Response {
        let content = html! { h1 { (title) } (parts::failure("This cannot be shown", failure)) };
        (failure.status(), self.page(section, title, content)).into_response()
    }

    pub fn redirect(&self, path: &str, notice: Notice) -> Response {
        self.site.notices.insert(&self.browser.cookie, notice);
        Redirect::to(path).into_response()
    }

    pub fn form(&self, action: &str, fields: Markup) -> Markup {
        parts::form(action, &self.form_token(), fields)
    }

    pub fn time(&self, time: Timestamp) -> Markup {
        parts::time(&time.to_zoned_datetime(self.pipeline.time_zone()), Timestamp::now())
    }

    pub fn sign_out(&self) {
        self.site.sessions.take(&self.browser.cookie);
    }

    fn form_token(&self) -> String {
        self.browser.form_token(&self.site.form_key, &self.pipeline.caller().name)
    }
}

impl Failure {
    pub fn not_found(message: &str) -> Self {
        Self { code: "not_found".into(), message: message.into(), hint: String::new() }
    }

    fn status(&self) -> http::StatusCode {
        match self.code.as_str() {
            "not_found" | "invalid_arguments" => http::StatusCode::NOT_FOUND,
            _ => http::StatusCode::INTERNAL_SERVER_ERROR,
        }
    }
}

impl FromRequestParts<Arc<Site>> for Visit {
    type Rejection = Response;

    async fn from_request_parts(head: &mut Parts, site: &Arc<Site>) -> Result<Self, Response> {
        let browser = head.extensions.get::<Browser>().cloned();
        let browser = browser.ok_or_else(|| Refusal::internal(&"no cookie").into_response())?;
        let session = site.sessions.get(&browser.cookie);
        let has_session = session.is_some();
        let caller = session.or_else(|| site.authenticator.by_gateway(head).and_then(owner));
        let caller = caller.ok_or_else(|| sign_in::first(head).into_response())?;
        let pipeline = site.pipeline.serving(caller);
        Ok(Self { pipeline, has_session, site: Arc::clone(site), browser })
    }
}

impl<T: DeserializeOwned> FromRequest<Arc<Site>> for Posted<T> {
    type Rejection = Response;

    async fn from_request(request: Request, site: &Arc<Site>) -> Result<Self, Response> {
        let (mut head, body) = request.into_parts();
        let visit = Visit::from_request_parts(&mut head, site).await?;
        let fields = browser::read_form(Request::from_parts(head, body), &visit.form_token()).await;
        Ok(Self(visit, fields.map_err(IntoResponse::into_response)?))
    }
}
