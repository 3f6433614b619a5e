//! Turns the URL that a person typed or pasted into a service's base URL.

use percent_encoding::percent_decode_str;
use secrecy::SecretString;
use url::Url;

use super::error::Result;
use super::value::Value;
use crate::service::Service;

pub(super) struct Address {
    /// Has no credentials, query or fragment, and no trailing slash after a base path.
    pub url: Url,
    pub basic_auth: Option<(String, SecretString)>,
}

impl Address {
    pub fn parse(value: &Value, service: Service) -> Result<Self> {
        let typed = with_scheme(&value.text, service.default_port()).filter(is_web_url);
        let address = typed.and_then(|typed| {
            let mut url = Url::parse(&typed.origin().ascii_serialization()).ok()?;
            url.set_path(&base_path(&typed, service));
            Some(Self { url, basic_auth: credentials(&typed) })
        });
        address.ok_or_else(|| {
            value.error(format!(
                "is not an http or https URL. Write it like http://localhost:{}, \
                 and percent-encode any / ? # or space in a password.",
                service.default_port()
            ))
        })
    }
}

fn with_scheme(text: &str, default_port: u16) -> Option<Url> {
    if text.contains(char::is_whitespace) {
        return None;
    }
    if text.contains("://") {
        return Url::parse(text).ok();
    }
    let mut url = Url::parse(&format!("http://{text}")).ok()?;
    // Under http, a written port 80 cannot be told from none.
    if Url::parse(&format!("any://{text}")).ok()?.port().is_none() {
        url.set_port(Some(default_port)).ok()?;
    }
    Some(url)
}

fn is_web_url(url: &Url) -> bool {
    let is_scheme = |text| matches!(text, "http" | "https");
    // `http:/nas` and `$HOST` parse, as hosts that nobody meant.
    let is_host = |host: &str| {
        host.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '.' | '_'))
    };
    // An unescaped / ? or # in a password ends the host early and pushes the @ past it.
    let after_host = [Some(url.path()), url.query(), url.fragment()];
    is_scheme(url.scheme())
        && url.domain().is_none_or(|host| is_host(host) && !is_scheme(host))
        && !after_host.into_iter().flatten().any(|part| part.contains('@'))
}

/// The path, less a pasted API route or Jellyfin's web app.
fn base_path(url: &Url, service: Service) -> String {
    let is_version = |text: &str| matches!(text.as_bytes(), [b'v' | b'V', b'0'..=b'9']);
    let mut segments = url.path().split('/').filter(|segment| !segment.is_empty()).peekable();
    let mut base = Vec::new();
    while let Some(segment) = segments.next() {
        let next = segments.peek().copied();
        let is_api = segment.eq_ignore_ascii_case("api") && next.is_none_or(is_version);
        let is_web_app = matches!(service, Service::Jellyfin | Service::Plex)
            && matches!((segment, next), ("web", None | Some("index.html")));
        let is_graphql = service == Service::Unraid && (segment, next) == ("graphql", None);
        if is_api || is_web_app || is_graphql {
            break;
        }
        base.push(segment);
    }
    base.join("/")
}

fn credentials(url: &Url) -> Option<(String, SecretString)> {
    let decoded = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
    (!url.username().is_empty() || url.password().is_some())
        .then(|| (decoded(url.username()), decoded(url.password().unwrap_or_default()).into()))
}

#[cfg(test)]
mod tests {
    use secrecy::ExposeSecret;

    use super::*;

    fn parse(text: &str, service: Service) -> Result<Address> {
        Address::parse(&Value::from_flag("url", Some(text)).unwrap(), service)
    }

    #[test]
    fn keeps_only_the_base_url() {
        for (typed, expected) in [
            ("nas", "http://nas:8989/"),
            ("nas:80", "http://nas/"),
            ("nas:1234/tv/", "http://nas:1234/tv"),
            ("[::1]", "http://[::1]:8989/"),
            ("http://nas", "http://nas/"),
            (" 'HTTPS://NAS//' ", "https://nas/"),
            ("http://nas/api", "http://nas/"),
            ("http://nas/tv/api/v3/", "http://nas/tv"),
            ("http://nas/api/v3/system/status?apikey=1#top", "http://nas/"),
            ("http://nas/api/tv", "http://nas/api/tv"),
            ("http://nas/web", "http://nas/web"),
        ] {
            assert_eq!(parse(typed, Service::Sonarr).unwrap().url.as_str(), expected, "{typed}");
        }
        let jellyfin = parse("nas/jf/web/index.html#/home", Service::Jellyfin).unwrap();
        assert_eq!(jellyfin.url.as_str(), "http://nas:8096/jf");
    }

    #[test]
    fn moves_credentials_out_of_the_url() {
        let address = parse("me:p%2Fw@d@nas", Service::Radarr).unwrap();
        let (user, password) = address.basic_auth.unwrap();
        assert_eq!(address.url.as_str(), "http://nas:7878/");
        assert_eq!((user.as_str(), password.expose_secret()), ("me", "p/w@d"));
    }

    #[test]
    fn refuses_what_would_reach_the_wrong_host() {
        for typed in ["ftp://nas", "http:/nas", "$HOST", "nas:99999", "a b", "http://me:1#2@nas"] {
            assert!(parse(typed, Service::Sonarr).is_err(), "{typed}");
        }
    }
}
