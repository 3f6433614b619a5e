//! Tokens that the provider must be asked about.

use base64::prelude::{BASE64_STANDARD, Engine};
use jsonwebtoken::get_current_timestamp;

use super::provider::{Key, Provider};
use super::*;

const CLIENT: [&str; 2] = ["client_id: arrstack", "client_secret: a+client:secret"];

fn active(provider: &Provider, token: &str, changes: Value) {
    provider.answer(token, 200, with(&provider.claims(changes), "active", true));
}

#[test]
fn an_active_token_is_introspected_once_and_a_named_one_never() {
    let provider = Provider::start();
    active(&provider, "a/token+", json!({ "iss": null, "token_type": "Bearer", "scope": "films" }));
    let world = provider.world(&[CLIENT[0], CLIENT[1], "cache_seconds: 300"]);
    let server = world.listen(&[]);
    for _ in 0..3 {
        assert_eq!(bearing(&server, "a/token+").rights(), "radarr:write");
    }
    assert_eq!(bearing(&server, FAMILY_TOKEN).rights(), "sonarr:read");
    for pasted in [format!("\"{FAMILY_TOKEN}\""), format!("Bearer {FAMILY_TOKEN}")] {
        bearing(&server, &pasted).assert_invalid("not known");
    }

    let login = format!("Basic {}", BASE64_STANDARD.encode("arrstack:a%2Bclient%3Asecret"));
    assert_eq!(provider.count(|request| request.path == "/introspect"), 1);
    assert_eq!(provider.count(|it| it.authorization.as_ref().is_some_and(|it| *it == login)), 1);
    assert_eq!(provider.count(|request| request.body.contains(FAMILY_TOKEN)), 0);
}

#[test]
fn what_introspection_says_is_checked() {
    let provider = Provider::start();
    let world = provider.world(&[CLIENT[0], CLIENT[1], "cache_seconds: 0"]);
    let server = world.listen(&[]);
    for (changes, why) in [
        (json!({ "aud": "another" }), "another audience"),
        (json!({ "aud": null }), "another audience"),
        (json!({ "iss": "https://auth.example" }), "another issuer"),
        (json!({ "exp": 1 }), "has expired"),
        (json!({ "token_type": "refresh_token" }), "not a bearer access token"),
        (json!({ "token_type": "DPoP" }), "not a bearer access token"),
    ] {
        active(&provider, "token", changes);
        bearing(&server, "token").assert_invalid(why);
    }
    for flag in [json!(false), json!("true"), Value::Null] {
        provider.answer("token", 200, provider.claims(json!({ "active": flag })));
        bearing(&server, "token").assert_invalid("revoked");
    }
    for (status, logged) in [(502, "answered 502"), (401, "refused oauth.client_id")] {
        provider.answer("token", status, json!({}));
        assert_eq!(bearing(&server, "token").status, 503);
        assert_says(&server.log(), &[logged]);
    }
}

#[test]
fn the_cache_outlives_neither_a_revocation_nor_the_token() {
    let provider = Provider::start();
    let brief = provider.world(&[CLIENT[0], CLIENT[1], "cache_seconds: 0.05"]);
    let server = brief.listen(&[]);
    active(&provider, "revoked", json!({}));
    assert_eq!(bearing(&server, "revoked").status, 200);
    provider.answer("revoked", 200, json!({ "active": false }));
    eventually(|| (bearing(&server, "revoked").status == 401).then_some(()));

    let long = provider.world(&[CLIENT[0], CLIENT[1], "cache_seconds: 300"]);
    let server = long.listen(&[]);
    server.mcp_url();
    active(&provider, "ending", json!({ "exp": get_current_timestamp() + 2 }));
    eventually(|| bearing(&server, "ending").body.contains("has expired").then_some(()));
    assert_eq!(provider.count(|request| request.body.contains("ending")), 1);
}

#[test]
fn a_google_token_needs_our_client_id_and_a_verified_listed_address() {
    let provider = Provider::start();
    let world = World::configured(&format!(
        "oauth:
  issuer: {0}
  token_info_url: {0}/tokeninfo
  resource: https://media.example/mcp
  client_id: ours.apps.example
  cache_seconds: 0
  rules: [{{addresses: [owner@example.com], scope: write}}]",
        provider.origin
    ));
    let server = world.listen(&[]);
    let info = json!({
        "azp": "ours.apps.example", "aud": "ours.apps.example", "sub": "1", "scope": "openid",
        "exp": (get_current_timestamp() + 3600).to_string(), "expires_in": "3600",
        "email": "owner@example.com", "email_verified": "true",
    });
    let told = |field, value: &str| {
        provider.answer("ya29.token", 200, with(&info, field, value));
        bearing(&server, "ya29.token")
    };
    assert_eq!(told("access_type", "online").rights(), "sonarr:write radarr:write");
    told("aud", "theirs.apps.example").assert_invalid("another audience");
    told("email_verified", "false").assert_invalid("no verified email address");
    told("exp", "1").assert_invalid("has expired");
    told("email", "guest@example.com").assert_forbidden("oauth:guest@example.com");

    provider.answer("ya29.token", 400, json!({ "error": "invalid_token" }));
    bearing(&server, "ya29.token").assert_invalid("revoked");
    bearing(&server, &Key::new("any").sign(&info)).assert_invalid("not a bearer access token");
    assert_eq!(provider.count(|request| request.path != "/tokeninfo"), 0, "no token is in a URL");
}
