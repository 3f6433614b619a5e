//! Who sent an HTTP request: the holder of a named token, someone whom the OAuth provider vouches
//! for, or someone whom a gateway names. What they may then do is the pipeline's affair.

mod gateway;
mod oauth;
mod rules;

use std::sync::Arc;

use http::request::Parts;
use secrecy::{ExposeSecret, SecretString};
use subtle::ConstantTimeEq;

use self::gateway::Gateway;
use self::oauth::Verifier;
use crate::caller::{Caller, Scope};
use crate::config::{Rights, Server};
use crate::digest::digest;
use crate::service::Service;

/// Someone who is known. With no scope and no approving, they get nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Identity {
    pub name: Arc<str>,
    pub scope: Option<Scope>,
    /// `None` is all of them.
    pub services: Option<Arc<[Service]>>,
    pub may_approve: bool,
}

impl Identity {
    fn new(name: &str, Rights { scope, services, may_approve }: Rights) -> Self {
        Self { name: name.into(), scope, services, may_approve }
    }

    /// As an MCP client, which is never the owner, whatever its token could do elsewhere.
    pub fn as_client(&self) -> Option<Caller> {
        let (name, services) = (Arc::clone(&self.name), self.services.clone());
        Some(Caller { name, scope: self.scope?, services, is_owner: false })
    }
}

#[derive(Clone, Debug, thiserror::Error)]
pub enum Refusal {
    /// Holds why, in words that anyone may be told.
    #[error("The token {0}.")]
    Invalid(&'static str),
    /// The token may be good. Holds the cause, which is for the log alone.
    #[error("The identity provider cannot be asked just now. Try again shortly.")]
    Unavailable(String),
}

impl Refusal {
    const UNKNOWN: Self = Self::Invalid("is not known");
}

pub struct Authenticator {
    tokens: Vec<(Fingerprint, Identity)>,
    oauth: Option<Verifier>,
    gateway: Option<Gateway>,
    has_approver: bool,
}

impl Authenticator {
    /// Does no I/O: the provider is first asked when one of its tokens arrives.
    pub fn new(server: &Server) -> Self {
        let access = &server.access;
        let admin = Rights { scope: Some(Scope::Admin), services: None, may_approve: false };
        let single = server.bearer_token.iter().map(|token| (Caller::BEARER, token, &admin));
        let named = access.callers.iter().map(|it| (it.name.as_str(), &it.token, &it.rights));
        let tokens = single.chain(named).map(|(name, token, rights)| {
            (Fingerprint::of(token), Identity::new(name, rights.clone()))
        });
        let mut rules = (access.oauth.iter().flat_map(|oauth| &oauth.rules))
            .chain(access.gateway.iter().flat_map(|gateway| &gateway.rules));
        Self {
            tokens: tokens.collect(),
            oauth: access.oauth.clone().map(Verifier::new),
            gateway: access.gateway.clone().map(Gateway::new),
            has_approver: access.callers.iter().any(|caller| caller.rights.may_approve)
                || rules.any(|rule| rule.rights.may_approve),
        }
    }

    pub fn has_approver(&self) -> bool {
        self.has_approver
    }

    /// A named token is recognised first, and so never reaches the provider.
    pub async fn by_token(&self, token: &str) -> Result<Identity, Refusal> {
        match (self.by_named_token(token), &self.oauth) {
            (Some(identity), _) => Ok(identity),
            (None, Some(oauth)) => oauth.verify(token.trim()).await,
            (None, None) => Err(Refusal::UNKNOWN),
        }
    }

    /// `None` unless the request comes from the gateway, and names somebody.
    pub fn by_gateway(&self, request: &Parts) -> Option<Identity> {
        self.gateway.as_ref()?.identify(request)
    }

    /// `None` if the request has no credentials at all.
    ///
    /// The gateway comes before the provider, since it may pass on a token that was meant for it.
    pub async fn by_request(&self, request: &Parts) -> Option<Result<Identity, Refusal>> {
        let token = bearer_token(request);
        let named = token.and_then(|token| self.by_named_token(token));
        match named.or_else(|| self.by_gateway(request)) {
            Some(identity) => Some(Ok(identity)),
            None => Some(self.by_token(token?).await),
        }
    }

    fn by_named_token(&self, token: &str) -> Option<Identity> {
        let given = Fingerprint(digest(token.trim()));
        self.tokens.iter().find(|(known, _)| *known == given).map(|(_, identity)| identity.clone())
    }
}

fn bearer_token(request: &Parts) -> Option<&str> {
    let header = request.headers.get(http::header::AUTHORIZATION)?.to_str().ok()?;
    let (scheme, token) = header.split_once(' ')?;
    scheme.eq_ignore_ascii_case("Bearer").then_some(token)
}

/// A secret's digest, compared in constant time. All have one length, so not even that shows.
struct Fingerprint(String);

impl Fingerprint {
    fn of(secret: &SecretString) -> Self {
        Self(digest(secret.expose_secret()))
    }
}

impl PartialEq for Fingerprint {
    fn eq(&self, other: &Self) -> bool {
        self.0.as_bytes().ct_eq(other.0.as_bytes()).into()
    }
}
