//! What each repair set out to do, so that it can be checked later and by any process.

use std::sync::Arc;

use rusqlite::{OptionalExtension, params};
use serde_json::json;

use super::State;
use crate::error::Result;

const KEPT_FOR_MS: i64 = 30 * 24 * 3_600_000;

/// One download's part in a repair.
pub struct RepairRecord {
    pub id: i64,
    pub repair_id: String,
    pub instance: String,
    /// JSON.
    pub record: String,
}

impl State {
    /// Returns the record's id.
    pub async fn record_repair(
        self: &Arc<Self>,
        repair_id: String,
        instance: String,
        record: String,
    ) -> Result<i64> {
        self.transact(move |db, now| {
            db.execute("DELETE FROM repairs WHERE at < ?", [now - KEPT_FOR_MS])?;
            let insert = "INSERT INTO repairs (at, repair_id, instance, record) VALUES (?, ?, ?, ?) RETURNING id";
            db.query_row(insert, params![now, repair_id, instance, record], |row| row.get(0))
        })
        .await
    }

    pub async fn amend_repair(self: &Arc<Self>, id: i64, record: String) -> Result<()> {
        self.transact(move |db, _| {
            db.execute("UPDATE repairs SET record = ? WHERE id = ?", params![record, id]).map(drop)
        })
        .await
    }

    /// The record of the last step that was taken for a download.
    pub async fn latest_repair_of(
        self: &Arc<Self>,
        instance: String,
        download_id: String,
    ) -> Result<Option<String>> {
        self.transact(move |db, _| {
            let select = "SELECT record FROM repairs WHERE instance = ? AND record ->> 'download_id' = ? ORDER BY id DESC LIMIT 1";
            db.query_row(select, [instance, download_id], |row| row.get(0)).optional()
        })
        .await
    }

    /// The records of one repair, or of the latest, that concern `instances`.
    pub async fn repair(
        self: &Arc<Self>,
        repair_id: Option<String>,
        instances: Vec<String>,
    ) -> Result<Vec<RepairRecord>> {
        self.transact(move |db, _| {
            let mut select = db.prepare(
                "WITH ours AS (SELECT * FROM repairs WHERE instance IN (SELECT value FROM json_each(?1)))
                 SELECT id, repair_id, instance, record FROM ours
                 WHERE repair_id = coalesce(?2, (SELECT repair_id FROM ours ORDER BY id DESC LIMIT 1)) ORDER BY id",
            )?;
            let records = select.query_map(params![json!(instances).to_string(), repair_id], |row| {
                let (id, repair_id, instance, record) = row.try_into()?;
                Ok(RepairRecord { id, repair_id, instance, record })
            });
            records?.collect()
        })
        .await
    }
}
