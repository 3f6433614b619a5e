//! Who may reach `/mcp`: by `Host`, by `Origin`, and by bearer token.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{Request, State};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use http::header::{AUTHORIZATION, HOST, HeaderName, ORIGIN, WWW_AUTHENTICATE};
use http::uri::Authority;
use http::{HeaderMap, StatusCode};
use secrecy::ExposeSecret;
use subtle::ConstantTimeEq;

use crate::caller::Caller;
use crate::config::Server;
use crate::digest::digest;
use crate::text;

pub struct Guard {
    /// Digests all have one length, so comparing them gives away not even that.
    token_digest: Option<String>,
    token_variable: String,
    allowed_hosts: Vec<String>,
    allowed_origins: Vec<String>,
}

impl Guard {
    pub fn new(server: &Server) -> Arc<Self> {
        Arc::new(Self {
            token_digest: server.bearer_token.as_ref().map(|token| digest(token.expose_secret())),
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
        let fix = match self.token_digest {
            _ if is_loopback(name) => return Ok(()),
            None => format!(
                "Other names than loopback need a bearer token: set {}",
                self.token_variable
            ),
            Some(_)
                if self.allowed_hosts.is_empty() || self.allowed_hosts.iter().any(is_listed) =>
            {
                return Ok(());
            }
            Some(_) => "Add it to transport.allowed_hosts".to_owned(),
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

    fn accepts_token(&self, headers: &HeaderMap) -> bool {
        let Some(expected) = &self.token_digest else { return true };
        header(headers, AUTHORIZATION).split_once(' ').is_some_and(|(scheme, token)| {
            scheme.eq_ignore_ascii_case("Bearer")
                && bool::from(digest(token.trim()).as_bytes().ct_eq(expected.as_bytes()))
        })
    }
}

pub async fn admit(State(guard): State<Arc<Guard>>, mut request: Request, next: Next) -> Response {
    let headers = request.headers();
    let host = header(headers, HOST);
    if let Err(refusal) = guard.check_host(host).and_then(|()| guard.check_origin(headers, host)) {
        // Clients show a 403 as "authentication failed", so the log is where the cause is found.
        tracing::warn!("refused a request. {refusal}");
        return (StatusCode::FORBIDDEN, refusal).into_response();
    }
    if !guard.accepts_token(headers) {
        let refusal =
            format!("Send `Authorization: Bearer` with the value of {}.", guard.token_variable);
        tracing::warn!("refused a request without the right token");
        return (
            StatusCode::UNAUTHORIZED,
            [(WWW_AUTHENTICATE, "Bearer realm=\"arrstack\"")],
            refusal,
        )
            .into_response();
    }
    let name = if guard.token_digest.is_some() { Caller::BEARER } else { Caller::ANONYMOUS };
    request.extensions_mut().insert(Caller::admin(name));
    next.run(request).await
}

fn header(headers: &HeaderMap, name: HeaderName) -> &str {
    headers.get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

fn is_loopback(name: &str) -> bool {
    let address = name.trim_matches(['[', ']']).parse::<IpAddr>();
    name.eq_ignore_ascii_case("localhost") || address.is_ok_and(|address| address.is_loopback())
}
