//! The writes that dry runs kept from leaving.

use std::sync::Arc;

use jiff::Timestamp;
use rusqlite::params;

use super::State;
use crate::error::Result;

const KEPT: i64 = 200;

pub struct WithheldWrite {
    pub caller: String,
    /// The instance's service, name and hashed address.
    pub instance: String,
    pub source: String,
    pub tool: String,
    pub summary: String,
    pub method: String,
    pub path: String,
    pub body: Option<String>,
}

impl State {
    pub async fn record_withheld(self: &Arc<Self>, write: WithheldWrite) -> Result<()> {
        self.transact(move |db, now| {
            let WithheldWrite { caller, instance, source, tool, summary, method, path, body } = write;
            db.execute(
                "INSERT INTO withheld (at, caller, instance, source, tool, summary, method, path, body)
                 VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)",
                params![now, caller, instance, source, tool, summary, method, path, body],
            )?;
            db.execute("DELETE FROM withheld WHERE id <= last_insert_rowid() - ?", [KEPT]).map(drop)
        })
        .await
    }

    /// Newest first.
    pub async fn withheld(self: &Arc<Self>) -> Result<Vec<(Timestamp, WithheldWrite)>> {
        self.transact(|db, _| {
            let select = "SELECT at, caller, instance, source, tool, summary, method, path, body FROM withheld ORDER BY id DESC";
            let mut select = db.prepare(select)?;
            let rows = select.query_map([], |row| {
                let (at, caller, instance, source, tool, summary, method, path, body) = row.try_into()?;
                let write = WithheldWrite { caller, instance, source, tool, summary, method, path, body };
                Ok((Timestamp::from_millisecond(at).unwrap_or_default(), write))
            })?;
            rows.collect()
        })
        .await
    }
}
