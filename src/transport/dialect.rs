//! Where each kind of API departs from "a key in a header, JSON, and a status that tells".

use http::header::{AUTHORIZATION, CONTENT_TYPE};
use http::{HeaderName, HeaderValue, Method, StatusCode};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use reqwest::Request;
use secrecy::ExposeSecret;
use serde::Deserialize;

use super::fault::Fault;
use crate::config::Endpoint;
use crate::service::{Api, Service};

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// Those that every request carries.
pub fn headers(service: Service, endpoint: &Endpoint) -> Vec<(HeaderName, String)> {
    let (key, name) = (endpoint.api_key.expose_secret(), HeaderName::from_static);
    match service.api() {
        Api::Servarr | Api::Bazarr | Api::Seerr | Api::Unraid => {
            vec![(name("x-api-key"), key.into())]
        }
        Api::Jellyfin => vec![(AUTHORIZATION, format!("MediaBrowser Token=\"{key}\""))],
        Api::Qbittorrent if key.is_empty() => Vec::new(),
        Api::Qbittorrent => vec![(AUTHORIZATION, format!("Bearer {key}"))],
        Api::Plex => vec![
            (name("x-plex-token"), key.into()),
            (name("x-plex-client-identifier"), "arrstack".into()),
        ],
        Api::Sabnzbd | Api::Tautulli => Vec::new(),
    }
}

/// Done last, so that no key is in what a dry run records.
pub fn adapt(request: &mut Request, service: Service, endpoint: &Endpoint) {
    let key = endpoint.api_key.expose_secret();
    let mut add = |pairs: &[(&str, &str)]| {
        request.url_mut().query_pairs_mut().extend_pairs(pairs);
    };
    match service.api() {
        Api::Jellyfin if proxy_takes_authorization(endpoint) => add(&[("ApiKey", key)]),
        Api::Sabnzbd => add(&[("output", "json"), ("apikey", key)]),
        Api::Tautulli => add(&[("apikey", key)]),
        Api::Seerr => {
            move_user_to_header(request);
            encode_strictly(request);
        }
        Api::Qbittorrent => move_query_to_form(request),
        Api::Servarr | Api::Jellyfin | Api::Bazarr | Api::Plex | Api::Unraid => {}
    }
}

fn proxy_takes_authorization(endpoint: &Endpoint) -> bool {
    endpoint.basic_auth.is_some() || endpoint.headers.iter().any(|(name, _)| name == AUTHORIZATION)
}

/// Seerr acts as the user that a header names. Our document has it in the query, where a dry run
/// shows it.
fn move_user_to_header(request: &mut Request) {
    let pairs = request.url().query_pairs().into_owned();
    let (users, rest): (Vec<_>, Vec<_>) = pairs.partition(|(name, _)| name == "X-API-User");
    if let Some(user) = users.first().and_then(|(_, id)| HeaderValue::from_str(id).ok()) {
        request.headers_mut().insert(HeaderName::from_static("x-api-user"), user);
        request.url_mut().query_pairs_mut().clear().extend_pairs(rest);
    }
}

/// Seerr refuses a `+` for a space, and any reserved character that is left as it is.
fn encode_strictly(request: &mut Request) {
    let pairs = request.url().query_pairs();
    let pairs =
        pairs.map(|(name, value)| format!("{name}={}", utf8_percent_encode(&value, RESERVED)));
    let query = pairs.collect::<Vec<_>>().join("&");
    request.url_mut().set_query(Some(query.as_str()).filter(|query| !query.is_empty()));
}

/// qBittorrent reads a write's parameters from a form. Our document has them in the query.
fn move_query_to_form(request: &mut Request) {
    if request.method() == Method::POST {
        *request.body_mut() = Some(request.url().query().unwrap_or_default().to_owned().into());
        request.url_mut().set_query(None);
        let form = HeaderValue::from_static("application/x-www-form-urlencoded");
        request.headers_mut().insert(CONTENT_TYPE, form);
    }
}

/// An answer that is a bare word, where others would write a JSON string.
pub fn plain_word<'a>(api: Api, content_type: &str, body: &'a [u8]) -> Option<&'a str> {
    let is_plain = api == Api::Qbittorrent && content_type.starts_with("text/plain");
    str::from_utf8(body).ok().map(str::trim).filter(|word| is_plain && !word.is_empty())
}

/// SABnzbd labels its one-line refusals as HTML.
pub fn mislabels_text(api: Api, body: &[u8]) -> bool {
    api == Api::Sabnzbd && !body.contains(&b'<')
}

/// A refusal inside an answer whose status is a success.
pub fn refusal(api: Api, body: &[u8]) -> Option<Fault> {
    #[derive(Deserialize)]
    struct Sabnzbd {
        status: bool,
        error: Option<String>,
    }
    #[derive(Deserialize)]
    struct Tautulli {
        response: Outcome,
    }
    #[derive(Deserialize)]
    struct Outcome {
        result: String,
        message: Option<String>,
    }
    let said = match api {
        Api::Sabnzbd => serde_json::from_slice(body).ok().filter(|it: &Sabnzbd| !it.status)?.error,
        Api::Tautulli => {
            let Tautulli { response } = serde_json::from_slice(body).ok()?;
            Some(response).filter(|it| it.result != "success")?.message
        }
        Api::Unraid => return super::graphql::refuses_key(body).then_some(Fault::WrongKey),
        _ => return None,
    };
    let said = said.unwrap_or_default();
    Some(if refuses_key(api, StatusCode::OK, &said) {
        Fault::WrongKey
    } else {
        Fault::Declined(said)
    })
}

/// Whether an answer says so in some other way than a plain 401 or 403.
pub fn refuses_key(api: Api, status: StatusCode, said: &str) -> bool {
    match api {
        // Its 401 is a web page, and 498 an expired token.
        Api::Plex => matches!(status.as_u16(), 401 | 498),
        Api::Tautulli => said.to_lowercase().contains("apikey"),
        Api::Sabnzbd => said.starts_with("API Key"),
        _ => false,
    }
}
