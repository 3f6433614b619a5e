//! Telling a client how to get in: the challenges of RFC 6750, and the metadata of RFC 9728.

use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Json, Router};
use http::header::{RETRY_AFTER, WWW_AUTHENTICATE};
use http::{Method, StatusCode, Uri};
use serde_json::json;
use tower_http::cors::{Any, CorsLayer};

use crate::auth::{Identity, Refusal};
use crate::config::{OAuth, Server};
use crate::text;

const METADATA: &str = "/.well-known/oauth-protected-resource";

pub enum Denial {
    NoToken,
    Refused(Refusal),
    NoScope(Identity),
}

pub struct Challenger {
    challenge: String,
    what_to_send: String,
}

impl Challenger {
    pub fn new(server: &Server) -> Self {
        let mut challenge = r#"Bearer realm="arrstack""#.to_owned();
        if let Some(oauth) = &server.access.oauth {
            let origin = oauth.resource_url.origin().ascii_serialization();
            challenge += &format!(r#", resource_metadata="{origin}{}""#, metadata_path(oauth));
            if !oauth.request_scopes.is_empty() {
                challenge += &format!(r#", scope="{}""#, oauth.request_scopes.join(" "));
            }
        }
        let access = &server.access;
        let token = match &access.oauth {
            Some(oauth) => format!("an access token from {}", oauth.issuer),
            None if access.is_configured() => "your token".to_owned(),
            None => format!("the value of {}", server.bearer_token_env),
        };
        let or = if access.gateway.is_some() { ", or come through the gateway" } else { "" };
        Self { challenge, what_to_send: format!("Send `Authorization: Bearer` with {token}{or}.") }
    }

    pub fn answer(&self, denial: &Denial) -> Response {
        let (status, error, words) = match denial {
            Denial::NoToken => (StatusCode::UNAUTHORIZED, "", self.what_to_send.clone()),
            Denial::Refused(refusal @ Refusal::Invalid(_)) => (
                StatusCode::UNAUTHORIZED,
                r#", error="invalid_token""#,
                format!("{refusal} {}", self.what_to_send),
            ),
            // A 401 would have the client throw away a good token, and send its user to sign in.
            Denial::Refused(refusal @ Refusal::Unavailable(cause)) => {
                tracing::warn!("cannot check a token with the identity provider: {cause}");
                let retry = [(RETRY_AFTER, "10")];
                return (StatusCode::SERVICE_UNAVAILABLE, retry, refusal.to_string())
                    .into_response();
            }
            Denial::NoScope(identity) => {
                let fix = if identity.may_approve {
                    "may only approve, on the owner's page. Use a token that has a scope"
                } else {
                    "matches no rule. Ask the owner to add one"
                };
                let words = format!("The caller {} {fix}.", text::quoted(&identity.name));
                (StatusCode::FORBIDDEN, r#", error="insufficient_scope""#, words)
            }
        };
        tracing::warn!("refused a request. {words}");
        (status, [(WWW_AUTHENTICATE, format!("{}{error}", self.challenge))], words).into_response()
    }
}

/// The document that leads a client to the provider. It is public, to pages of any origin too.
pub fn metadata(oauth: Option<&OAuth>) -> Router {
    let Some(oauth) = oauth else { return Router::new() };
    let mut document = json!({
        "resource": oauth.resource,
        "resource_name": "arrstack",
        "authorization_servers": [oauth.issuer],
        "bearer_methods_supported": ["header"],
    });
    if let Some(fields) = document.as_object_mut().filter(|_| !oauth.request_scopes.is_empty()) {
        fields.insert("scopes_supported".into(), json!(oauth.request_scopes));
    }
    let paths = [METADATA.to_owned(), format!("{METADATA}/mcp"), metadata_path(oauth)];
    let serve = get(move |uri: Uri| {
        let is_ours = paths.iter().any(|path| path == uri.path());
        std::future::ready(is_ours.then(|| Json(document.clone())).ok_or(StatusCode::NOT_FOUND))
    });
    Router::new()
        .route(METADATA, serve.clone())
        .route(&format!("{METADATA}/{{*resource}}"), serve)
        .route_layer(
            CorsLayer::new().allow_origin(Any).allow_methods(Method::GET).allow_headers(Any),
        )
}

fn metadata_path(oauth: &OAuth) -> String {
    let path = oauth.resource_url.path();
    format!("{METADATA}{}", if path == "/" { "" } else { path })
}
