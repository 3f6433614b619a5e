//! The request log, at `/_demo/requests`. The services share one, which keeps their order.

use std::collections::BTreeMap;

use axum::response::IntoResponse;
use axum::routing::get;
use axum::{Json, Router};
use bytes::Bytes;
use http::Response;
use http::header::CONTENT_TYPE;
use serde::Serialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::Asked;
use super::faults::Fault;
use crate::demo::params::Params;
use crate::demo::shared::Shared;
use crate::service::Service;

const MAX_LOGGED_REPLY_BYTES: usize = 2 << 20;

#[derive(Serialize)]
struct Entry {
    service: &'static str,
    method: String,
    path: String,
    query: Params,
    is_write: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    body: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    form: Option<Vec<(String, String)>>,
    /// Zero for a dropped request, which never had one.
    status: u16,
    faulted: bool,
    /// The field of the reply that a fault changed.
    #[serde(skip_serializing_if = "Option::is_none")]
    changed: Option<String>,
    #[serde(skip)]
    headers: BTreeMap<String, String>,
    #[serde(skip)]
    reply: Bytes,
}

#[derive(Serialize)]
struct InFull<'a> {
    #[serde(flatten)]
    entry: &'a Entry,
    headers: &'a BTreeMap<String, String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    reply: Option<&'a RawValue>,
}

impl Entry {
    fn in_full(&self) -> InFull<'_> {
        let reply = serde_json::from_slice(&self.reply).ok();
        InFull { entry: self, headers: &self.headers, reply }
    }
}

#[derive(Clone, Default)]
pub struct Journal(Shared<Vec<Entry>>);

impl Journal {
    pub fn routes(&self, service: Service) -> Router {
        let (listed, drained) = (self.0.clone(), self.0.clone());
        let list = move || async move {
            let entries = listed.lock();
            let own = entries.iter().filter(|entry| entry.service == service.key());
            Json(own.map(Entry::in_full).collect::<Vec<_>>()).into_response()
        };
        let drain = move || async move { Json(std::mem::take(&mut *drained.lock())) };
        Router::new().route("/requests", get(list).delete(drain))
    }

    pub(super) fn record(
        &self,
        Asked { service, head, path, query, is_write }: Asked,
        body: &[u8],
        response: &Response<Bytes>,
        fault: Option<&Fault>,
        changed: Option<String>,
    ) {
        let headers = head.headers.iter().map(|(name, value)| {
            (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into_owned())
        });
        let reply = Some(response.body())
            .filter(|reply| fault.is_none() && reply.len() <= MAX_LOGGED_REPLY_BYTES);
        self.0.lock().push(Entry {
            service: service.key(),
            method: head.method.to_string(),
            path: path.to_owned(),
            query,
            is_write,
            body: serde_json::from_slice(body).ok(),
            form: head
                .headers
                .get(CONTENT_TYPE)
                .filter(|kind| *kind == "application/x-www-form-urlencoded")
                .map(|_| url::form_urlencoded::parse(body).into_owned().collect()),
            status: if matches!(fault, Some(Fault::Drop)) { 0 } else { response.status().as_u16() },
            faulted: fault.is_some(),
            changed,
            headers: headers.collect(),
            reply: reply.cloned().unwrap_or_default(),
        });
    }
}
