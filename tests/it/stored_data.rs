//! State files that earlier versions wrote open whole.

use std::collections::BTreeMap;
use std::path::Path;

use rusqlite::Connection;

use crate::support::*;

/// Each row of each table, with its values by column.
fn contents(path: &Path) -> BTreeMap<String, Value> {
    let db = Connection::open(path).unwrap();
    let mut tables = db.prepare("SELECT name FROM sqlite_master WHERE type = 'table'").unwrap();
    let tables = tables.query_map([], |row| row.get::<_, String>(0)).unwrap().map(Result::unwrap);
    let rows = |table: String| {
        let mut select = db.prepare(&format!("SELECT * FROM {table}")).unwrap();
        let columns: Vec<String> = select.column_names().map(String::from).collect();
        let value = |row: &rusqlite::Row, column: &str| format!("{:?}", row.get_ref_unwrap(column));
        let rows = select.query_map([], |row| {
            Ok(Value::from_iter(columns.iter().map(|it| (it.clone(), value(row, it)))))
        });
        (table, rows.unwrap().map(Result::unwrap).collect())
    };
    tables.map(rows).collect()
}

/// The file has a row in every table. It was written against the demo, at these addresses, which
/// this test only names.
#[test]
fn a_file_of_the_first_format_keeps_every_row() {
    let mut world = World::unconfigured();
    let path = world.write("state.db", include_bytes!("../data/state-1.db"));
    world.set("ARRSTACK_STATE_DB_PATH", &path);
    world.set("SONARR_URL", "http://127.0.0.1:36109").set("SONARR_API_KEY", "not-the-same-key");
    world.set("RADARR_URL", "http://127.0.0.1:41367").set("RADARR_API_KEY", "not-the-same-key");
    let before = contents(Path::new(&path));
    assert!(before.len() == 9 && before.values().all(|rows| !list(rows).is_empty()));

    let log = world.call("stack.audit_log", &json!({}), &[]);
    let tools = ["stack.backlog_search", "stack.repair", "radarr.movie_delete", "radarr.movie_add"];
    assert_eq!(column(&log, "tool"), json!(tools));
    assert_has(
        &log["items"][3],
        json!({ "caller": "local", "can_undo": true, "approved_by": null }),
    );
    assert_eq!(
        column(&world.call("stack.dryrun_log", &json!({}), &[]), "tool"),
        json!(["radarr.tag_create"])
    );
    assert_eq!(world.run(&["run", "async () => codemode.run('films')"]).json()["result"], 7);
    assert_has(
        &world.run(&["proposals", "list", "--json"]).json(),
        json!({ "ok": true, "total": 0 }),
    );

    let after = contents(Path::new(&path));
    assert!(after.contains_key("proposals"));
    for (table, rows) in before {
        assert_has(&after[&table], rows);
    }
}
