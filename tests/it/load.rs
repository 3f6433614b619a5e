//! What must stay bounded however much arrives. `scripts/load_run.py` has all that needs a clock.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::time::Duration;

use crate::support::*;

const HEALTH: &str = "GET /health HTTP/1.1\r\nHost: localhost\r\n\r\n";
const POST: &str = "POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n";

fn open(server: &Process, sent: &str) -> TcpStream {
    let address = server.mcp_url().replace("http://", "").replace("/mcp", "");
    let mut socket = TcpStream::connect(address).unwrap();
    // Only keeps a failure from hanging. It is less than the time after which any connection is closed.
    socket.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
    socket.write_all(sent.as_bytes()).unwrap();
    socket
}

fn start_call(server: &Process, tool: &str) -> TcpStream {
    let call =
        json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": { "name": tool } });
    open(server, &format!("{POST}Content-Length: {}\r\n\r\n{call}", call.to_string().len()))
}

fn status_line(socket: &TcpStream) -> String {
    BufReader::new(socket).lines().next().unwrap().unwrap()
}

/// Other systems allow a process fewer open files.
#[cfg(target_os = "linux")]
#[test]
fn connections_that_only_wait_make_room_and_one_that_is_being_answered_stays() {
    let world = World::new();
    world.demo.fault("sonarr", "GET /api/v3/queue", json!({ "kind": "delay", "millis": 4000 }));
    let server = world.listen(&[]);
    let answered = start_call(&server, "sonarr.queue");
    eventually(|| (world.demo.count("sonarr", "GET /api/v3/queue") == 1).then_some(()));

    let half_a_body = format!("{POST}Content-Length: 100\r\n\r\n{{");
    let oldest = ["", POST, &half_a_body, HEALTH].map(|sent| open(&server, sent));
    assert_says(&status_line(&oldest[3]), &["200"]);
    let newer: Vec<_> = (0..520).map(|_| open(&server, HEALTH)).collect();

    newer.iter().for_each(|socket| assert_says(&status_line(socket), &["200"]));
    for mut socket in oldest {
        socket.read_to_end(&mut Vec::new()).expect("the server hangs up");
    }
    assert_says(&status_line(&answered), &["200"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_low_limit_on_open_files_lowers_that_on_connections() {
    let world = World::new();
    let serve =
        world.command(&["serve", "--transport", "streamable-http", "--addr", "127.0.0.1:0"]);
    let mut limited = std::process::Command::new("/bin/sh");
    limited.args(["-c", r#"ulimit -n 64; exec "$@""#, "sh"]);
    limited.arg(serve.get_program()).args(serve.get_args()).env_clear();
    limited.envs(&world.variables).current_dir(serve.get_current_dir().unwrap());
    let server = Process::spawn(limited, Vec::new());

    let sockets: Vec<_> = (0..100).map(|_| open(&server, HEALTH)).collect();
    sockets.iter().for_each(|socket| assert_says(&status_line(socket), &["200"]));
}

#[test]
fn a_library_that_is_no_list_is_refused_before_its_end() {
    let radarr = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let mut world = World::new();
    world.set("RADARR_URL", &format!("http://{}", radarr.local_addr().unwrap()));
    let mut client = world.stdio(&[]);
    client.start("radarr.movie_search", json!({ "query": "dune" }));
    let mut socket = radarr.accept().unwrap().0;
    BufReader::new(&socket).lines().find(|line| line.as_ref().unwrap().is_empty());
    socket.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{\"a\":1").unwrap();
    assert_says(&client.process.receive().to_string(), &["it is not a list"]);
}

#[test]
fn a_head_is_refused_at_64_kib() {
    let world = World::new();
    let server = world.listen(&[]);
    let padded = |length| format!("GET /health HTTP/1.1\r\nX-Padding: {}", "x".repeat(length));
    assert_says(&status_line(&open(&server, &(padded(60_000) + "\r\n\r\n"))), &["200"]);
    assert_says(&status_line(&open(&server, &padded(64 << 10))), &["431"]);
}

#[test]
fn a_reply_of_countless_tiny_values_is_refused() {
    let (objects, zeros) = ("{},".repeat(1_100_000), "0,".repeat(4_100_000));
    for (tool, body, limit) in [
        ("radarr.queue", format!(r#"{{"records":[{objects}{{}}]}}"#), "1000000 objects"),
        ("radarr.queue", format!(r#"{{"records":[{zeros}0]}}"#), "4000000 values"),
        ("radarr.movie_search", format!("[{objects}{{}}]"), "1000000 rows"),
        ("radarr.movie_search", format!(r#"[{{"images":[{objects}{objects}"#), "1000000 objects"),
    ] {
        let radarr = Scripted::start("Content-Type: application/json\r\n", body.as_bytes(), None);
        let mut world = World::new();
        world.set("RADARR_URL", &format!("http://127.0.0.1:{}", radarr.port));
        let arguments = if tool == "radarr.queue" { json!({}) } else { json!({ "query": "dune" }) };
        assert_error(&world.call(tool, &arguments, &[]), "upstream_unexpected", &[limit]);
    }
}

#[test]
fn calls_to_a_stalled_service_do_not_wait_for_a_turn_for_ever() {
    // In ten timeouts, eight turns serve 80 requests.
    const CALLS: usize = 200;
    for (service, tool) in [("sonarr", "sonarr.queue"), ("qbittorrent", "qbittorrent.categories")] {
        let mut world = World::new();
        world.demo.fault(service, "*", json!({ "kind": "delay", "millis": 60_000 }));
        // With a password and a proxy's login, qBittorrent's requests wait in a queue of their own.
        let behind_a_proxy = world.demo.url("qbittorrent").replace("//", "//proxy:letmein123@");
        world.variables.remove("QBITTORRENT_API_KEY");
        world.set("QBITTORRENT_URL", &behind_a_proxy).set("QBITTORRENT_USERNAME", "admin");
        world.set("QBITTORRENT_PASSWORD", "never sent");
        let timeout = format!("{}_TIMEOUT_SECONDS", service.to_uppercase());
        let mut client = world.set(&timeout, "0.5").stdio(&[]);
        (0..CALLS).for_each(|_| client.start(tool, json!({})));
        let answers: Vec<_> = (0..CALLS).map(|_| client.process.receive().to_string()).collect();

        let unsent = answers.iter().filter(|answer| answer.contains("was not sent")).count();
        assert!(unsent > 0 && world.demo.requests(service).len() <= CALLS - unsent, "{unsent}");
    }
}

#[test]
fn an_edit_while_the_index_is_being_read_costs_no_new_fetch() {
    let world = World::new();
    let mut client = world.http(MODERN);
    let search = json!({ "query": "dune", "year": 2021 });
    assert_eq!(column(&client.call("radarr.movie_search", search.clone()), "monitored")[0], true);

    // A list holds the index while it waits for the tags.
    let stall = json!({ "kind": "delay", "millis": 60_000 });
    world.demo.fault_times("radarr", "GET /api/v3/tag", Some(1), stall);
    let _list = start_call(&client.process, "radarr.movie_list");
    eventually(|| (world.demo.count("radarr", "GET /api/v3/tag") == 1).then_some(()));

    client.call("radarr.movie_edit", json!({ "radarr_ids": [1], "monitored": false }));
    assert_eq!(column(&client.call("radarr.movie_search", search), "monitored")[0], false);
    assert_eq!(world.demo.count("radarr", "GET /api/v3/movie"), 1);
}

#[cfg(target_os = "linux")]
#[test]
fn an_undo_reads_only_its_own_entry_of_a_long_audit_log() {
    let world = World::configured("policy: {state_db_path: state.db}");
    let edit = json!({ "radarr_ids": [1], "monitored": false });
    let change = json!({ "change_id": world.call("radarr.movie_edit", &edit, &[])["change_id"] });
    let copies = "WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 20000)
        INSERT INTO audit (at, change_id, caller, instance, source, tool, summary)
        SELECT at, n, caller, instance, source, tool, summary FROM numbers, (SELECT * FROM audit WHERE id = 1)";
    rusqlite::Connection::open(world.path("state.db")).unwrap().execute(copies, []).unwrap();
    let size = std::fs::metadata(world.path("state.db")).unwrap().len();

    let mut client = world.stdio(&[]);
    let before = client.process.bytes_read();
    assert_eq!(client.call("stack.undo", change)["ok"], true);
    let read = client.process.bytes_read() - before;
    assert!(read < size / 4, "{read} of {size} bytes");

    for (offset, count) in [(0, 25), (20_000, 2), (30_000, 0)] {
        let page = client.call("stack.audit_log", json!({ "offset": offset }));
        assert_has(&page, json!({ "count": count, "total": 20_002 }));
    }
}
