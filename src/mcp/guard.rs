//! Who may reach the server: by `Host` and `Origin`, and for `/mcp` by who they are.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use http::header::{HOST, HeaderName, ORIGIN};
use http::request::Parts;
use http::uri::Authority;
use http::{HeaderMap, StatusCode};

use super::challenge::{Challenger, Denial};
use crate::auth::Authenticator;
use crate::caller::Caller;
use crate::config::Server;
use crate::text;

pub struct Guard {
    pub authenticator: Arc<Authenticator>,
    challenger: Challenger,
    authenticates: bool,
    token_variable: String,
    allowed_hosts: Vec<String>,
    allowed_origins: Vec<String>,
}

impl Guard {
    pub fn new(server: &Server) -> Arc<Self> {
        Arc::new(Self {
            authenticator: Arc::new(Authenticator::new(server)),
            challenger: Challenger::new(server),
            authenticates: server.authenticates(),
            token_variable: server.bearer_token_env.clone(),
            allowed_hosts: server.allowed_hosts.clone(),
            allowed_origins: server.allowed_origins.clone(),
        })
    }

    pub fn lists_origin(&self, origin: &str) -> bool {
        self.allowed_origins
            .iter()
            .any(|allowed| allowed.trim_end_matches('/').eq_ignore_ascii_case(origin))
    }

    /// Without a token, this is what stops a web page that has rebound its own name to loopback.
    fn check_host(&self, host: &str) -> Result<(), String> {
        let authority = host.parse::<Authority>().ok();
        let name = authority.as_ref().map(Authority::host).unwrap_or_default();
        let is_listed = |allowed: &String| {
            allowed.eq_ignore_ascii_case(name) || allowed.eq_ignore_ascii_case(host)
        };
        let fix = if is_loopback(name) {
            return Ok(());
        } else if !self.authenticates {
            format!("Other names than loopback need a bearer token: set {}", self.token_variable)
        } else if self.allowed_hosts.is_empty() || self.allowed_hosts.iter().any(is_listed) {
            return Ok(());
        } else {
            "Add it to transport.allowed_hosts".to_owned()
        };
        Err(format!("The Host {} is not allowed. {fix}.", text::quoted(host)))
    }

    fn check_origin(&self, headers: &HeaderMap, host: &str) -> Result<(), String> {
        let origin = header(headers, ORIGIN);
        let is_own = origin
            .split_once("://")
            .is_some_and(|(_, authority)| authority.eq_ignore_ascii_case(host));
        if !headers.contains_key(ORIGIN) || is_own || self.lists_origin(origin) {
            return Ok(());
        }
        Err(format!(
            "The Origin {} is not allowed. Add it to transport.allowed_origins.",
            text::quoted(origin)
        ))
    }

    async fn caller(&self, request: &Parts) -> Result<Caller, Denial> {
        if !self.authenticates {
            return Ok(Caller::admin(Caller::ANONYMOUS));
        }
        let identity = self.authenticator.by_request(request).await.ok_or(Denial::NoToken)?;
        let identity = identity.map_err(Denial::Refused)?;
        identity.as_client().ok_or(Denial::NoScope(identity))
    }
}

/// A layer for every route that a browser must not reach on another site's behalf.
pub async fn check_site(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let headers = request.headers();
    let host = header(headers, HOST);
    if let Err(refusal) = guard.check_host(host).and_then(|()| guard.check_origin(headers, host)) {
        // Clients show a 403 as "authentication failed", so the log is where the cause is found.
        tracing::warn!("refused a request. {refusal}");
        return (StatusCode::FORBIDDEN, refusal).into_response();
    }
    next.run(request).await
}

/// A layer that puts the [`Caller`] into the request's extensions, or turns the request away.
pub async fn admit(State(guard): State<Arc<Guard>>, request: Request, next: Next) -> Response {
    let (mut head, body) = request.into_parts();
    match guard.caller(&head).await {
        Ok(caller) => {
            head.extensions.insert(caller);
            next.run(Request::from_parts(head, body)).await
        }
        Err(denial) => guard.challenger.answer(&denial),
    }
}

fn header(headers: &HeaderMap, name: HeaderName) -> &str {
    headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

fn is_loopback(name: &str) -> bool {
    let address = name.trim_matches(['[', ']']).parse::<IpAddr>();
    name.eq_ignore_ascii_case("localhost") || address.is_ok_and(|address| address.is_loopback())
}
