//! The HTTP server in front of each service: control routes, faults, the log and compression.

mod drift;
mod faults;
mod journal;

use std::io;
use std::sync::Arc;

use axum::Router;
use axum::body::{Body, to_bytes};
use axum::extract::Request;
use axum::response::Response;
use axum::serve::Listener;
use bytes::Bytes;
use http::header::{ACCEPT_ENCODING, CONTENT_ENCODING, CONTENT_LENGTH};
use http::request::Parts;
use http::{HeaderMap, HeaderValue};
use hyper::server::conn::http1;
use hyper::service::{Service, service_fn};
use hyper_util::rt::TokioIo;
use hyper_util::service::TowerToHyperService;
use tokio::net::TcpListener;

use self::faults::{Fault, Faults};
pub use self::journal::Journal;
use super::Options;
use super::host::Host;
use super::params::Params;
use super::reply::GzipCache;
use crate::service;

const MAX_REQUEST_BYTES: usize = 8 << 20;

/// Everything that one service answers.
pub struct Routes {
    /// What the real app serves.
    pub app: Router,
    /// Its own control routes, relative to `/_demo`.
    pub controls: Router,
}

/// A request, as the faults and the log see it.
struct Asked<'a> {
    service: service::Service,
    head: &'a Parts,
    /// Without the base.
    path: &'a str,
    query: Params,
    is_write: bool,
}

pub struct Server {
    host: Host,
    app: Router,
    controls: Router,
    faults: Faults,
    journal: Option<Journal>,
    gzip: bool,
}

impl Server {
    pub fn new(host: Host, routes: Routes, journal: Journal, options: &Options) -> Self {
        let faults = Faults::default();
        let controls = routes.controls.merge(faults.routes()).merge(journal.routes(host.service));
        Self {
            host,
            app: routes.app,
            controls: Router::new().nest("/_demo", controls),
            faults,
            journal: options.record.then_some(journal),
            gzip: !options.no_gzip,
        }
    }

    /// Drives hyper directly, because `axum::serve` cannot hang up in place of an answer.
    pub async fn serve(self, listener: std::net::TcpListener) -> io::Result<()> {
        let mut listener = TcpListener::from_std(listener)?;
        let server = Arc::new(self);
        loop {
            let (stream, _) = Listener::accept(&mut listener).await;
            // Only latency is at stake if this fails.
            let _ = stream.set_nodelay(true);
            let server = Arc::clone(&server);
            tokio::spawn(async move {
                let service =
                    service_fn(|request: Request<_>| server.answer(request.map(Body::new)));
                http1::Builder::new().serve_connection(TokioIo::new(stream), service).await
            });
        }
    }

    /// An error closes the connection without a byte of answer.
    async fn answer(&self, request: Request) -> io::Result<Response> {
        if request.uri().path().starts_with("/_demo/") {
            return Ok(call(&self.controls, request).await);
        }
        let (head, body) = request.into_parts();
        let body = read(body, MAX_REQUEST_BYTES).await?;
        let path = self.host.strip_base(head.uri.path()).unwrap_or(head.uri.path());
        let query = Params::of(&head.uri);
        let is_write = self.host.is_write(&head.method, path, &query, &body);
        let asked = Asked { service: self.host.service, head: &head, path, query, is_write };
        let fault =
            if *self.host.is_off.lock() { Some(Fault::Drop) } else { self.faults.take(&asked) };

        let response = match fault.as_ref().and_then(Fault::substitute) {
            Some(response) => response,
            None => call(&self.app, Request::from_parts(head.clone(), body.clone().into())).await,
        };
        let (reply_head, reply) = response.into_parts();
        let mut response = Response::from_parts(reply_head, read(reply, usize::MAX).await?);
        let changed =
            fault.as_ref().and_then(|it| it.change_field(&mut response, self.host.api_key()));
        if let Some(journal) = &self.journal {
            journal.record(asked, &body, &response, fault.as_ref(), changed);
        }
        if self.gzip && accepts_gzip(&head.headers) {
            compress(&mut response);
        }
        match fault {
            Some(fault) => fault.deliver(response).await,
            None => Ok(response.map(Body::from)),
        }
    }
}

async fn call(router: &Router, request: Request) -> Response {
    let Ok(response) = TowerToHyperService::new(router.clone()).call(request).await;
    response
}

async fn read(body: Body, limit: usize) -> io::Result<Bytes> {
    to_bytes(body, limit).await.map_err(io::Error::other)
}

fn accepts_gzip(headers: &HeaderMap) -> bool {
    let accepted = headers.get(ACCEPT_ENCODING).and_then(|value| value.to_str().ok());
    accepted.is_some_and(|encodings| encodings.contains("gzip"))
}

fn compress(response: &mut Response<Bytes>) {
    let cache = response.extensions().get::<GzipCache>();
    if let Some(packed) = cache.and_then(|cache| cache.compress(response.body())) {
        response.headers_mut().insert(CONTENT_LENGTH, packed.len().into());
        response.headers_mut().insert(CONTENT_ENCODING, HeaderValue::from_static("gzip"));
        *response.body_mut() = packed;
    }
}
