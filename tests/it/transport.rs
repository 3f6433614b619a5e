//! How requests reach a service: credentials, base paths, redirects, TLS and limits.

use std::io::Write;

use flate2::Compression;
use flate2::write::GzEncoder;

use crate::support::*;

const JSON: &str = "Content-Type: application/json\r\n";
const STATUS: &[u8] = br#"{"appName":"Sonarr","version":"4.0"}"#;

fn status(world: &World) -> Value {
    world.stdio(&[]).call("sonarr.system_status", json!({}))
}

#[test]
fn starting_and_listing_ask_no_service_anything() {
    let world = World::new();
    let client = world.stdio(&[]);
    assert!(SERVICES.iter().all(|service| world.demo.requests(service).is_empty()));
    assert_says(&client.process.log(), &SERVICES.map(|service| world.demo.url(service)));
}

#[test]
fn a_proxy_gets_its_headers_and_password_and_each_service_still_its_key() {
    let mut world = World::new();
    let behind_proxy =
        |service| world.demo.url(service).replace("://", "://proxy:p%40ssword-secret@");
    let yaml = format!(
        "services:\n  sonarr: {{url: '{}', headers: {{CF-Access-Client-Secret: '${{CF_SECRET}}'}}}}\n  jellyfin: {{url: '{}'}}",
        behind_proxy("sonarr"),
        behind_proxy("jellyfin")
    );
    let mut client = world
        .set("CF_SECRET", "cloudflare-secret")
        .set("PROXY_SECRET", "ssword-secret")
        .configure(&yaml)
        .stdio(&[]);
    assert_eq!(client.call("stack.health", json!({}))["overall_ok"], true);

    let basic = "Basic cHJveHk6cEBzc3dvcmQtc2VjcmV0";
    let headers = json!({ "authorization": basic, "cf-access-client-secret": "cloudflare-secret", "x-api-key": world.demo.key("sonarr") });
    assert_has(&world.demo.requests("sonarr")[0], json!({ "headers": headers, "query": [] }));
    assert_has(
        &world.demo.requests("jellyfin")[0],
        json!({ "headers": { "authorization": basic }, "query": [["ApiKey", world.demo.key("jellyfin")]] }),
    );
}

#[test]
fn a_base_path_works_when_given_and_when_the_app_redirects_to_it() {
    let mut world = World::with_demo(&["--url-base", "/media"]);
    assert_eq!(world.stdio(&[]).call("stack.health", json!({}))["overall_ok"], true);

    let origin = world.demo.origin("radarr");
    let added = world
        .set("RADARR_URL", &origin)
        .stdio(&[])
        .call("radarr.movie_add", json!({ "tmdb_id": examples::ARRIVAL }));
    assert_eq!(added["already_added"], false);
    let statuses: Vec<_> =
        world.demo.writes().iter().map(|write| write["status"].clone()).collect();
    assert_eq!(statuses, [307, 201]);
}

#[test]
fn a_redirect_never_takes_the_key_to_another_origin_or_in_circles() {
    let (world, elsewhere) = (World::new(), Scripted::start(JSON, STATUS, None));
    for location in [
        format!("http://127.0.0.1:{}/sso?state=private", elsewhere.port),
        "/api/v3/system/status".to_owned(),
    ] {
        world.demo.fault(
            "sonarr",
            "*",
            json!({ "kind": "reply", "status": 307, "headers": { "location": location } }),
        );
        let refusal = status(&world);
        assert_error(&refusal, "upstream_unexpected", &["redirected", "SONARR_URL"]);
        assert!(!refusal.to_string().contains("private"));
        world.demo.heal("sonarr");
    }
    assert_eq!(elsewhere.requests(), 0);
}

#[test]
fn a_private_certificate_needs_its_ca_file_or_verification_off() {
    let (server, certificate) = Scripted::with_private_certificate(JSON, STATUS);
    let mut world = World::new();
    world.set("SONARR_URL", &format!("https://127.0.0.1:{}", server.port));

    // Stands in for the system's roots, which a fresh machine may lack.
    let unrelated = world.write(
        "roots.pem",
        rcgen::generate_simple_self_signed(["other".into()]).unwrap().cert.pem(),
    );
    assert_error(
        &status(world.set("SSL_CERT_FILE", &unrelated)),
        "upstream_unavailable",
        &["TLS", "ca_file", "verify_tls"],
    );
    assert_eq!(server.requests(), 0);

    let ca_file = world.write("ca.pem", certificate);
    assert_eq!(status(world.set("SSL_CERT_FILE", &ca_file))["version"], "4.0");
    assert_eq!(
        status(world.set("SSL_CERT_FILE", &unrelated).set("SONARR_CA_FILE", &ca_file))["version"],
        "4.0"
    );
    assert_error(
        &status(world.set("SONARR_CA_FILE", "absent.pem")),
        "not_configured",
        &["absent.pem"],
    );
    assert_eq!(
        status(world.set("SONARR_CA_FILE", "").set("SONARR_VERIFY_TLS", "false"))["version"],
        "4.0"
    );
}

#[test]
fn a_body_is_limited_by_its_size_once_decompressed() {
    let mut bomb = GzEncoder::new(Vec::new(), Compression::fast());
    (0..65).for_each(|_| bomb.write_all(&[b' '; 1 << 20]).unwrap());
    let server = Scripted::start(
        &format!("{JSON}Content-Encoding: gzip\r\n"),
        &bomb.finish().unwrap(),
        None,
    );
    let mut world = World::new();
    assert_error(
        &status(world.set("SONARR_URL", &format!("http://127.0.0.1:{}", server.port))),
        "upstream_unexpected",
        &["64 MiB"],
    );
}

#[test]
fn a_stalled_instance_holds_a_bounded_number_of_requests_and_delays_no_other() {
    let world = World::new();
    world.demo.fault("sonarr", "*", json!({ "kind": "delay", "millis": 60_000 }));
    let mut client = world.stdio(&[]);
    (0..30).for_each(|_| client.start("sonarr.queue", json!({})));
    eventually(|| (world.demo.requests("sonarr").len() >= 8).then_some(()));
    assert_eq!(client.call("radarr.queue", json!({}))["ok"], true);
    assert_eq!(world.demo.requests("sonarr").len(), 8);
}
