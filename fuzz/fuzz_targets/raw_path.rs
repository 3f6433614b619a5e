//! Input: a path, and on the next line an optional JSON body. Each is tried on every service.

#![no_main]

use arrstack_fuzz::Tier;
use arrstack_fuzz::service::{Api, Service};
use arrstack_fuzz::tools::request::Request;
use arrstack_fuzz::tools::routes::tier;
use arrstack_fuzz::transport::api_root;
use http::Method;
use percent_encoding::percent_decode_str;
use url::Url;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (path, body) = input.split_once('\n').unwrap_or((input, ""));
    for service in Service::ALL {
        for (method, body) in [(Method::GET, None), (Method::POST, serde_json::from_str(body).ok())]
        {
            Request::parse(service, method, path, body).iter().for_each(check);
        }
    }
});

fn check(request: &Request) {
    let (service, root) = (request.service, api_root(request.service));
    // The URL as the HTTP client makes it, which would resolve `..` and `\`.
    let url = Url::parse(&format!("http://nas:1/base{root}{}", request.path())).unwrap();
    let below = url.as_str().strip_prefix(&format!("http://nas:1/base{root}/"));
    let path = below.expect("it left the API root").split('?').next().unwrap();
    let path = percent_decode_str(path).decode_utf8().unwrap();
    assert_eq!(path, request.segments.join("/"), "what is sent is not what was judged");
    assert_eq!(Vec::from_iter(url.query_pairs().into_owned()), request.query);
    assert!(url.fragment().is_none() && !path.contains(['%', '\\', ';']));
    assert!(!url.query_pairs().any(|(name, _)| name.trim().eq_ignore_ascii_case("apikey")));

    // The services ignore case, so a shouted request is the same one.
    let judged = tier(request).ok();
    let shouted = format!("{root}{}", request.path()).to_ascii_uppercase();
    let shouted = Request::parse(service, request.method.clone(), &shouted, None).ok();
    let again = shouted.and_then(|shouted| tier(&shouted).ok());
    assert!(again.is_none() || again == judged, "{url}");

    assert!(judged != Some(Tier::Write));
    assert!(judged != Some(Tier::Read) || request.method == Method::GET);
    // Where each service hands out its own key or settings.
    let sets = |name: &str, value: &str| url.query_pairs().any(|it| it.0 == name && it.1 == value);
    let path = path.to_lowercase();
    let tells_keys = match service.api() {
        Api::Servarr => path.starts_with("config/host/") || path == "config/host",
        Api::Jellyfin => path == "auth/keys",
        Api::Bazarr => path == "system/settings",
        Api::Seerr => path == "settings/main",
        Api::Qbittorrent => path == "app/preferences",
        Api::Sabnzbd => sets("mode", "get_config"),
        Api::Plex => path == ":/prefs",
        Api::Tautulli => sets("cmd", "get_settings"),
        Api::Unraid => true,
    };
    assert!(!tells_keys || judged.is_none(), "{service} would be sent {url}");
}
