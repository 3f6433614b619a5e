//! What is asked of a browser and believed of it: its cookie, its forms, and our response headers.

use axum::body::Bytes;
use axum::extract::{FromRequest, Request};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use http::header::{self, AsHeaderName, HeaderName};
use http::{HeaderMap, HeaderValue, StatusCode};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use subtle::ConstantTimeEq;

use super::layout::Refusal;
use super::sessions::SESSION_LIFETIME;
use crate::digest::{digest, random_hex};

const COOKIE: &str = "arrstack_session";

const RESTRICTIONS: [(HeaderName, &str); 5] = [
    (
        header::CONTENT_SECURITY_POLICY,
        "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; \
         frame-ancestors 'none'; base-uri 'none'",
    ),
    (header::CACHE_CONTROL, "no-store"),
    (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
    (header::X_FRAME_OPTIONS, "DENY"),
    // With `no-referrer` our own forms would come with `Origin: null`.
    (header::REFERRER_POLICY, "same-origin"),
];

/// Every browser has a cookie, so that the sign-in form has a token too. Signing in replaces it.
#[derive(Clone)]
pub struct Browser {
    pub cookie: String,
    is_https: bool,
}

impl Browser {
    pub fn with_new_cookie(&self) -> Result<Self, Refusal> {
        Self::new(self.is_https)
    }

    fn new(is_https: bool) -> Result<Self, Refusal> {
        let cookie = random_hex().map_err(|error| Refusal::internal(&error))?;
        Ok(Self { cookie, is_https })
    }

    /// `Lax` and not `Strict`, so that the link in a notification opens signed in.
    pub fn set_cookie(&self) -> [(HeaderName, String); 1] {
        let (value, seconds) = (&self.cookie, SESSION_LIFETIME.as_secs());
        let secure = if self.is_https { "; Secure" } else { "" };
        let attributes = format!("Path=/; Max-Age={seconds}; HttpOnly; SameSite=Lax{secure}");
        [(header::SET_COOKIE, format!("{COOKIE}={value}; {attributes}"))]
    }

    /// Good for this browser and this person alone. Before sign-in, `name` is empty.
    pub fn form_token(&self, key: &str, name: &str) -> String {
        digest(&format!("{key}{}", digest(&format!("{}{name}", digest(&self.cookie)))))
    }
}

pub async fn recognise(mut request: Request, next: Next) -> Result<Response, Refusal> {
    let headers = request.headers();
    if !request.method().is_safe() && !is_same_origin(headers) {
        let why = "That form was sent from another site, so nothing was done.";
        return Err(Refusal::new(StatusCode::FORBIDDEN, why));
    }
    let is_https = is_https(headers);
    let known = cookie(headers).map(|cookie| Browser { cookie, is_https });
    let is_new = known.is_none();
    let browser = known.map_or_else(|| Browser::new(is_https), Ok)?;
    let cookie = is_new.then(|| browser.set_cookie());
    request.extensions_mut().insert(browser);
    Ok((cookie, next.run(request).await).into_response())
}

pub async fn restrict(mut response: Response) -> Response {
    let headers = RESTRICTIONS.map(|(name, value)| (name, HeaderValue::from_static(value)));
    response.headers_mut().extend(headers);
    response
}

/// The only way to a form's fields, so that none is read without its token.
pub async fn read_form<T: DeserializeOwned>(request: Request, token: &str) -> Result<T, Refusal> {
    #[derive(Deserialize)]
    struct Proof {
        csrf: String,
    }

    let body = Bytes::from_request(request, &()).await.map_err(|rejection| {
        Refusal::new(rejection.status(), "That form was too long, or was cut off.")
    })?;
    let proof = serde_urlencoded::from_bytes::<Proof>(&body);
    if !proof.is_ok_and(|proof| proof.csrf.as_bytes().ct_eq(token.as_bytes()).into()) {
        let why = "That form is out of date, so nothing was done. Load the page again.";
        return Err(Refusal::new(StatusCode::FORBIDDEN, why));
    }
    serde_urlencoded::from_bytes(&body)
        .map_err(|_| Refusal::new(StatusCode::BAD_REQUEST, "That form could not be read."))
}

fn cookie(headers: &HeaderMap) -> Option<String> {
    let lines = headers.get_all(header::COOKIE).into_iter();
    // Another app on this host may have set a cookie that is not ASCII.
    lines.map(|line| String::from_utf8_lossy(line.as_bytes())).find_map(|line| {
        let mut pairs = line.split(';').filter_map(|pair| pair.trim().split_once('='));
        pairs.find(|(name, _)| *name == COOKIE).map(|(_, value)| value.to_owned())
    })
}

/// Browsers send `Sec-Fetch-Site` only over HTTPS and to loopback. It holds even where a proxy
/// rewrites `Host`. What sends neither header is no browser, and still needs the form's token.
fn is_same_origin(headers: &HeaderMap) -> bool {
    match (text(headers, "sec-fetch-site"), text(headers, header::ORIGIN)) {
        (Some(site), _) => site == "same-origin",
        (None, Some(origin)) => (origin.split_once("://").zip(text(headers, header::HOST)))
            .is_some_and(|((_, authority), host)| authority.eq_ignore_ascii_case(host)),
        (None, None) => true,
    }
}

/// Anyone may claim it, since all that it does is restrict their own cookie.
fn is_https(headers: &HeaderMap) -> bool {
    [text(headers, "x-forwarded-proto"), text(headers, header::ORIGIN)]
        .into_iter()
        .flatten()
        .any(|value| value.starts_with("https"))
}

fn text(headers: &HeaderMap, name: impl AsHeaderName) -> Option<&str> {
    headers.get(name).map(|value| value.to_str().unwrap_or_default())
}
