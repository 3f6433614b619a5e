//! Telling a client how to get in: the challenges of RFC 6750, and the metadata of RFC 9728.

use axum::response::{IntoResponse, Response};
use http::StatusCode;
use http::header::{RETRY_AFTER, WWW_AUTHENTICATE};

use crate::auth::{Identity, Refusal};
use crate::config::Server;
use crate::text;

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
        let challenge = r#"Bearer realm="arrstack""#.to_owned();
        let access = &server.access;
        let token = if access.is_configured() {
            "your token".to_owned()
        } else {
            format!("the value of {}", server.bearer_token_env)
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
