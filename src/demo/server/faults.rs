//! Failures on demand, at `/_demo/faults`.

use std::collections::HashMap;
use std::io;
use std::time::Duration;

use axum::body::Body;
use axum::extract::State;
use axum::response::{IntoResponse, Response};
use axum::routing::post;
use axum::{Json, Router};
use bytes::Bytes;
use futures_util::{StreamExt, stream};
use http::header::{CONTENT_LENGTH, CONTENT_TYPE};
use http::{HeaderMap, StatusCode};
use serde::de::Error;
use serde::{Deserialize, Deserializer};
use tokio::time::sleep;

use super::Asked;
use super::drift::{self, Change};
use crate::demo::reply::WEB_PAGE;
use crate::demo::shared::Shared;

#[derive(Clone, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case", deny_unknown_fields)]
pub enum Fault {
    Reply {
        #[serde(deserialize_with = "status")]
        status: StatusCode,
        #[serde(default, deserialize_with = "headers")]
        headers: HeaderMap,
        #[serde(default)]
        body: String,
    },
    LoginPage,
    Delay {
        millis: u64,
    },
    CutBody,
    Drop,
    LoseReply,
    ChangeField {
        how: Change,
        seed: u64,
    },
}

fn status<'de, D: Deserializer<'de>>(input: D) -> Result<StatusCode, D::Error> {
    StatusCode::from_u16(u16::deserialize(input)?).map_err(Error::custom)
}

fn headers<'de, D: Deserializer<'de>>(input: D) -> Result<HeaderMap, D::Error> {
    HeaderMap::try_from(&HashMap::<String, String>::deserialize(input)?).map_err(Error::custom)
}

impl Fault {
    /// What stands in for the app's reply, if this fault keeps the request from the app.
    pub fn substitute(&self) -> Option<Response> {
        match self {
            Self::Reply { status, headers, body } => {
                let json = [(CONTENT_TYPE, "application/json")];
                Some((*status, headers.clone(), (json, body.clone())).into_response())
            }
            Self::LoginPage => Some(WEB_PAGE.into_response()),
            Self::Drop => Some(Response::default()),
            Self::Delay { .. } | Self::CutBody | Self::LoseReply | Self::ChangeField { .. } => None,
        }
    }

    /// Gives the path of the field, if this fault changes one and the reply has one.
    pub fn change_field(&self, response: &mut Response<Bytes>, key: &str) -> Option<String> {
        let Self::ChangeField { how, seed } = *self else { return None };
        let mut reply = serde_json::from_slice(response.body()).ok()?;
        let path = drift::change_field(&mut reply, how, seed, key)?;
        *response.body_mut() = reply.to_string().into();
        // These are of the body as it was.
        response.headers_mut().remove(CONTENT_LENGTH);
        response.extensions_mut().clear();
        Some(path)
    }

    /// Spoils a reply on its way out.
    pub async fn deliver(self, response: Response<Bytes>) -> io::Result<Response> {
        match self {
            Self::Reply { .. } | Self::LoginPage | Self::ChangeField { .. } => {}
            Self::Delay { millis } => sleep(Duration::from_millis(millis)).await,
            Self::CutBody => return Ok(cut(response)),
            Self::Drop | Self::LoseReply => return Err(hang_up()),
        }
        Ok(response.map(Body::from))
    }
}

fn hang_up() -> io::Error {
    io::ErrorKind::ConnectionAborted.into()
}

fn cut(mut response: Response<Bytes>) -> Response {
    // Without a length the body is chunked, so that even an empty one is left unfinished.
    response.headers_mut().remove(CONTENT_LENGTH);
    response.map(|body| {
        let half = stream::iter([Ok(body.slice(..body.len() / 2))]);
        Body::from_stream(half.chain(stream::once(async {
            // hyper flushes while it waits, and discards its buffer on an error.
            sleep(Duration::from_millis(20)).await;
            Err(hang_up())
        })))
    })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Rule {
    method: Option<String>,
    path: Option<String>,
    /// How many requests it lets pass first.
    #[serde(default)]
    after: u32,
    times: Option<u32>,
    fault: Fault,
}

impl Rule {
    fn applies(&self, asked: &Asked) -> bool {
        let is_method = |name: &String| {
            name.eq_ignore_ascii_case(asked.head.method.as_str())
                || (name == "WRITE" && asked.is_write)
        };
        let is_path = |wanted: &String| {
            let (path, query) = wanted.split_once('?').unwrap_or((wanted, ""));
            let mut pairs = url::form_urlencoded::parse(query.as_bytes());
            path == asked.path && pairs.all(|(name, value)| asked.query.text(&name) == Some(&value))
        };
        self.times != Some(0)
            && self.method.as_ref().is_none_or(is_method)
            && self.path.as_ref().is_none_or(is_path)
    }
}

#[derive(Clone, Default)]
pub struct Faults(Shared<Vec<Rule>>);

impl Faults {
    pub fn routes(&self) -> Router {
        Router::new().route("/faults", post(add).delete(clear)).with_state(self.clone())
    }

    /// Spends one use of the first rule that applies.
    pub(super) fn take(&self, asked: &Asked) -> Option<Fault> {
        let mut rules = self.0.lock();
        let rule = rules.iter_mut().find(|rule| rule.applies(asked))?;
        if let Some(left) = rule.after.checked_sub(1) {
            rule.after = left;
            return None;
        }
        rule.times = rule.times.map(|left| left - 1);
        Some(rule.fault.clone())
    }
}

async fn add(State(faults): State<Faults>, Json(rule): Json<Rule>) {
    faults.0.lock().push(rule);
}

async fn clear(State(faults): State<Faults>) {
    faults.0.lock().clear();
}
