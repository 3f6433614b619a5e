//! A proxy that names the caller in headers.

use super::*;

const SECRET: (&str, &str) = ("x-gateway-secret", "the-gateway-secret-0123456789");
const USER: (&str, &str) = ("remote-user", "someone");
const FAMILY: (&str, &str) = ("remote-groups", "guests, family");

fn behind(proof: &str) -> World {
    let mut world = World::configured(&format!(
        r#"callers: [{{name: agent, token: {FAMILY_TOKEN}, scope: write}}]
gateway:
  user_header: Remote-User
  groups_header: Remote-Groups
  address_header: Remote-Email
  {proof}
  rules:
    - {{groups: [family], scope: read}}
    - {{groups: [films], scope: write, services: [radarr]}}
    - {{groups: [series], scope: write, services: [sonarr]}}
    - {{addresses: [Owner@example.com], users: [owner], scope: admin}}
    - {{users: [approver], approve: true}}"#
    ));
    world.set("GATEWAY_SECRET", SECRET.1);
    world
}

#[test]
fn rules_give_the_highest_scope_only_where_one_of_them_does() {
    let world = behind("proxies: [127.0.0.0/8]");
    let server = world.listen(&[]);
    let in_groups = |groups| list_tools(&server, &[USER, ("remote-groups", groups)]);
    assert_eq!(in_groups("family").rights(), "sonarr:read radarr:read");
    assert_eq!(in_groups("family,films").rights(), "radarr:write");
    assert_eq!(in_groups("series,films").rights(), "sonarr:write radarr:write");
    in_groups("guests,familyish").assert_forbidden("gateway:someone");

    let address = ("remote-email", "owner@EXAMPLE.com");
    let owner = list_tools(&server, &[("remote-user", "owner"), address]);
    assert_eq!(owner.rights(), "sonarr:admin radarr:admin");
    list_tools(&server, &[USER, address]).assert_forbidden("gateway:someone");
    list_tools(&server, &[("remote-user", "approver")]).assert_forbidden("gateway:approver");
}

#[test]
fn headers_are_believed_only_with_every_proof_that_is_configured() {
    let secret = "secret: ${GATEWAY_SECRET}";
    for (proof, sent, expected) in [
        (secret.to_owned(), SECRET.1, 200),
        (secret.to_owned(), "a-guess", 401),
        ("proxies: [127.0.0.2]".to_owned(), SECRET.1, 401),
        (format!("{secret}\n  proxies: [127.0.0.2]"), SECRET.1, 401),
        (format!("{secret}\n  proxies: [127.0.0.1]"), "", 401),
        (format!("{secret}\n  proxies: [127.0.0.1]"), SECRET.1, 200),
    ] {
        let world = behind(&proof);
        let server = world.listen(&[]);
        let headers = [USER, FAMILY, (SECRET.0, sent), ("x-forwarded-for", "127.0.0.2")];
        assert_eq!(list_tools(&server, &headers).status, expected, "{proof}");
        assert_eq!(server.log().contains("ignored the remote-user header"), expected == 401);
    }
}

#[test]
fn a_repeated_header_counts_for_nothing_and_a_named_token_comes_first() {
    let world = behind("secret: ${GATEWAY_SECRET}");
    let server = world.listen(&[]);
    assert_eq!(list_tools(&server, &[SECRET, FAMILY]).status, 401);
    assert_eq!(list_tools(&server, &[SECRET, USER, USER, FAMILY]).status, 401);
    assert_eq!(list_tools(&server, &[SECRET, USER, FAMILY, FAMILY]).status, 403);

    let with = |token: &str| {
        list_tools(&server, &[SECRET, USER, FAMILY, ("authorization", &format!("Bearer {token}"))])
    };
    assert_eq!(with(FAMILY_TOKEN).rights(), "sonarr:write radarr:write");
    assert_eq!(with("one-for-the-gateway").rights(), "sonarr:read radarr:read");
}
