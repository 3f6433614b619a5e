//! Finding the provider, and its signed tokens.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use jsonwebtoken::{EncodingKey, Header, get_current_timestamp};

use super::provider::{DISCOVERY, Key, Provider, RESOURCE};
use super::*;

fn signing() -> (Provider, Key) {
    let (provider, key) = (Provider::start(), Key::new("first"));
    provider.publish(&[&key]);
    (provider, key)
}

#[test]
fn a_client_with_no_token_is_led_to_the_provider() {
    let provider = Provider::start();
    let world = provider.world(&[]);
    let server = world.listen(&[]);
    let reply = list_tools(&server, &[]);
    assert_eq!(
        (reply.status, reply.challenge.as_str()),
        (
            401,
            r#"Bearer realm="arrstack", resource_metadata="https://media.example/.well-known/oauth-protected-resource/tools/mcp", scope="email films openid""#
        )
    );

    let base = server.mcp_url().replace("/mcp", "/.well-known/oauth-protected-resource");
    let get = |path| agent().get(format!("{base}{path}")).header("origin", "https://chat.example");
    for path in ["", "/mcp", "/tools/mcp"] {
        let mut response = get(path).call().unwrap();
        assert_eq!(response.headers()["access-control-allow-origin"], "*");
        assert_has(
            &serde_json::from_str(&response.body_mut().read_to_string().unwrap()).unwrap(),
            json!({
                "resource": RESOURCE,
                "authorization_servers": [provider.issuer()],
                "scopes_supported": ["email", "films", "openid"],
            }),
        );
    }
    assert_eq!(get("/other").call().unwrap().status(), 404);
    assert_eq!(provider.count(|_| true), 0, "nothing is fetched before a token needs it");
}

#[test]
fn groups_scopes_and_verified_addresses_give_rights() {
    let (provider, key) = signing();
    let world = provider.world(&[]);
    let server = world.listen(&[]);
    let with = |changes| bearing(&server, &key.sign(&provider.claims(changes)));
    assert_eq!(with(json!({ "aud": ["other", RESOURCE] })).rights(), "sonarr:read radarr:read");
    assert_eq!(with(json!({ "scope": "openid films" })).rights(), "radarr:write");
    assert_eq!(with(json!({ "scp": ["films"] })).rights(), "radarr:write");
    let owner = json!({ "email": "Owner@example.com", "email_verified": true });
    assert_eq!(with(owner).rights(), "sonarr:admin radarr:admin");

    for (changes, name) in [
        (json!({ "scope": "films" }), "oauth:sub:someone"),
        (json!({ "email": "owner@example.com" }), "oauth:sub:someone"),
        (json!({ "email": "owner@example.com", "email_verified": false }), "oauth:sub:someone"),
        (json!({ "sub": "owner@example.com" }), "oauth:sub:owner@example.com"),
        (
            json!({ "email": "Guest@example.com", "email_verified": true }),
            "oauth:guest@example.com",
        ),
        (json!({ "sub": null, "client_id": "robot" }), "oauth:client:robot"),
        (json!({ "sub": "approver", "scope": "approve" }), "oauth:sub:approver"),
    ] {
        with(super::with(&changes, "groups", json!(["guests"]))).assert_forbidden(name);
    }
    assert_eq!(provider.count(|_| true), 2, "discovery and the keys, once each");
}

#[test]
fn groups_can_be_in_a_nested_claim_and_the_audience_another() {
    let (provider, key) = signing();
    let world = provider.world(&["groups_claim: realm_access.roles", "audience: arrstack"]);
    let server = world.listen(&[]);
    let with = |changes| bearing(&server, &key.sign(&provider.claims(changes)));
    let nested = json!({ "aud": "arrstack", "realm_access": { "roles": ["family"] } });
    assert_eq!(with(nested).rights(), "sonarr:read radarr:read");
    with(json!({ "aud": "arrstack" })).assert_forbidden("oauth:sub:someone");
    with(json!({})).assert_invalid("another audience");
}

#[test]
fn a_token_with_a_wrong_claim_is_refused() {
    let (provider, key) = signing();
    let world = provider.world(&[]);
    let server = world.listen(&[]);
    let now = get_current_timestamp();
    for (changes, why) in [
        (json!({ "iss": "https://auth.example" }), "another issuer"),
        (json!({ "iss": null }), "another issuer"),
        (json!({ "aud": "https://media.example" }), "another audience"),
        (json!({ "aud": null }), "another audience"),
        (json!({ "exp": now - 1 }), "has expired"),
        (json!({ "exp": null }), "has expired"),
        (json!({ "exp": "inf" }), "has expired"),
        (json!({ "nbf": now + 3000 }), "not valid yet"),
        (json!({ "typ": "ID" }), "not a bearer access token"),
        (json!({ "cnf": { "jkt": "a-key" } }), "not a bearer access token"),
        (json!({ "sub": null }), "names nobody"),
        (json!({ "sub": "some\u{202e}one" }), "names nobody"),
    ] {
        let token = key.sign(&provider.claims(changes));
        bearing(&server, &token).assert_invalid(why);
        assert!(!server.log().contains(&token));
    }
}

#[test]
fn a_token_without_the_issuers_signature_is_refused() {
    let (provider, key) = signing();
    let world = provider.world(&[]);
    let server = world.listen(&[]);
    let claims = provider.claims(json!({}));
    let encoded = |part: &Value| BASE64_URL_SAFE_NO_PAD.encode(part.to_string());
    let shared = EncodingKey::from_secret(b"shared").unwrap();
    let good = key.sign(&claims);
    let altered = encoded(&with(&claims, "scope", "films"));
    for (token, why) in [
        (format!("{}.{}.", encoded(&json!({ "alg": "none" })), encoded(&claims)), "algorithm"),
        (jsonwebtoken::encode(&Header::default(), &claims, &shared).unwrap(), "algorithm"),
        (Key::new("first").sign(&claims), "not signed by"),
        (good.replace(&encoded(&claims), &altered), "not signed by"),
        (format!("{}.", good.rsplit_once('.').unwrap().0), "not signed by"),
        (key.sign_as("logout+jwt", &claims), "not a bearer access token"),
        ("opaque".to_owned(), "not known"),
    ] {
        bearing(&server, &token).assert_invalid(why);
    }
    let only_rsa = provider.world(&["algorithms: [RS256]"]);
    bearing(&only_rsa.listen(&[]), &good).assert_invalid("algorithm");
}

#[test]
fn a_new_key_is_fetched_once_and_unknown_ones_flood_nobody() {
    let (provider, old) = signing();
    let world = provider.world(&[]);
    let server = world.listen(&[]);
    let claims = provider.claims(json!({}));
    assert_eq!(bearing(&server, &old.sign(&claims)).status, 200);

    let new = Key::new("second");
    provider.publish(&[&new]);
    let token = new.sign(&claims);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert_eq!(bearing(&server, &token).status, 200));
        }
    });
    let fetches = || provider.count(|request| request.path == "/keys");
    assert_eq!(fetches(), 2);
    for _ in 0..20 {
        bearing(&server, &old.sign(&claims)).assert_invalid("not signed by");
    }
    assert!(fetches() < 10, "{} fetches", fetches());
}

#[test]
fn a_key_that_is_withdrawn_ages_out() {
    let (provider, key) = signing();
    let world = provider.world(&["keys_max_age_seconds: 0.05"]);
    let server = world.listen(&[]);
    let token = key.sign(&provider.claims(json!({})));
    assert_eq!(bearing(&server, &token).status, 200);
    provider.publish(&[]);
    eventually(|| (bearing(&server, &token).status == 401).then_some(()));
}

#[test]
fn discovery_falls_back_to_the_oauth_document() {
    let (provider, key) = signing();
    provider.answer(DISCOVERY, 404, Value::Null);
    provider.answer("/.well-known/oauth-authorization-server/realm", 200, provider.document());
    let world = provider.world(&[]);
    assert_eq!(bearing(&world.listen(&[]), &key.sign(&provider.claims(json!({})))).status, 200);
}

#[test]
fn a_provider_that_cannot_be_used_is_not_the_tokens_fault() {
    let (provider, key) = signing();
    let world = provider.world(&[]);
    let token = key.sign(&provider.claims(json!({})));
    let changed = |field, value: &str| with(&provider.document(), field, value);
    for (status, document, logged) in [
        (500, Value::Null, "answered 500"),
        (200, json!("a page"), "no JSON object"),
        (200, changed("issuer", "https://auth.example"), "must be exactly that"),
        (200, changed("jwks_uri", "file:///keys"), "is not https"),
        (200, changed("padding", &" ".repeat(300_000)), "more than 256 KiB"),
    ] {
        provider.answer(DISCOVERY, status, document);
        let server = world.listen(&[]);
        let reply = bearing(&server, &token);
        assert_eq!((reply.status, reply.challenge.as_str()), (503, ""), "{logged}");
        assert_says(&server.log(), &[logged]);
        assert_eq!(bearing(&server, FAMILY_TOKEN).rights(), "sonarr:read");
    }
}

#[test]
fn a_provider_is_heard_only_with_the_certificate_in_ca_file() {
    let (provider, certificate) = Scripted::with_private_certificate("", b"{}");
    let (_, unrelated) = Scripted::with_private_certificate("", b"");
    let world = World::configured(&format!(
        "oauth:
  issuer: https://127.0.0.1:{}
  resource: {RESOURCE}
  ca_file: ca.pem
  rules: [{{users: [someone], scope: read}}]",
        provider.port
    ));
    let token = Key::new("any").sign(&json!({}));
    for (trusted, logged) in [(unrelated, "certificate"), (certificate, "gives the issuer as")] {
        world.write("ca.pem", trusted);
        let server = world.listen(&[]);
        assert_eq!(bearing(&server, &token).status, 503);
        assert_says(&server.log(), &[logged]);
    }
}
