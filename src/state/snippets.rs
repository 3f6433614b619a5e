//! Saved scripts, each of which only its own caller can see.

use std::sync::Arc;

use rusqlite::{OptionalExtension, params};

use super::State;
use crate::error::Result;

impl State {
    /// Each name with the length of its code.
    pub async fn snippets(self: &Arc<Self>, caller: Arc<str>) -> Result<Vec<(String, u32)>> {
        self.transact(move |db, _| {
            db.prepare("SELECT name, length(code) FROM snippets WHERE caller = ? ORDER BY name")?
                .query_map([&*caller], |row| row.try_into())?
                .collect()
        })
        .await
    }

    pub async fn snippet(
        self: &Arc<Self>,
        caller: Arc<str>,
        name: String,
    ) -> Result<Option<String>> {
        let select = "SELECT code FROM snippets WHERE caller = ? AND name = ?";
        self.transact(move |db, _| {
            db.query_row(select, params![&*caller, name], |row| row.get(0)).optional()
        })
        .await
    }

    /// False if the caller has `most` others already.
    pub async fn save_snippet(
        self: &Arc<Self>,
        caller: Arc<str>,
        name: String,
        code: String,
        most: u32,
    ) -> Result<bool> {
        let insert = "INSERT OR REPLACE INTO snippets (caller, name, code) SELECT ?1, ?2, ?3
                      WHERE (SELECT count(*) FROM snippets WHERE caller = ?1 AND name != ?2) < ?4";
        self.transact(move |db, _| Ok(db.execute(insert, params![&*caller, name, code, most])? > 0))
            .await
    }

    /// False if the caller has none of that name.
    pub async fn delete_snippet(self: &Arc<Self>, caller: Arc<str>, name: String) -> Result<bool> {
        let delete = "DELETE FROM snippets WHERE caller = ? AND name = ?";
        self.transact(move |db, _| Ok(db.execute(delete, params![&*caller, name])? > 0)).await
    }
}
