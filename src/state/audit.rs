//! The audit log: every attempted write, entered before it is sent.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use rusqlite::{Row, params, params_from_iter};
use serde_json::json;

use super::{State, millis};
use crate::error::Result;

/// The oldest go first, however young, so that a runaway caller cannot fill the disk.
const MOST_ENTRIES: i64 = 100_000;

/// What is known before the write is sent.
pub struct Attempted {
    pub change_id: String,
    pub caller: String,
    /// The instance's service, name and hashed address.
    pub instance: String,
    pub source: String,
    pub tool: String,
    pub summary: String,
    /// The change that this one reverses.
    pub undoes: Option<String>,
    /// The person who approved it, if it was a proposal.
    pub approved_by: Option<String>,
}

pub struct Ended {
    /// `applied`, `failed`, or `unknown`, which it also is until the write ends.
    pub outcome: String,
    /// The result or the error, as JSON.
    pub detail: Option<String>,
    /// `before` and `after`, as JSON.
    pub reversal: Option<String>,
    /// Some of `reversal` was a secret, so restoring it would write the mask.
    pub redacted: bool,
}

pub struct AuditEntry {
    pub at: Timestamp,
    pub attempted: Attempted,
    pub ended: Ended,
    pub undone_by: Option<String>,
}

/// Which entries to read. Those of other servers are never among them.
pub struct AuditQuery {
    pub instances: Vec<String>,
    /// Leaves out an entry that also concerns one of these services.
    pub hidden: Vec<&'static str>,
    /// Only this caller's.
    pub caller: Option<String>,
    pub change_id: Option<String>,
    pub tool: Option<String>,
    pub offset: usize,
    pub limit: usize,
}

/// An undo that failed for certain leaves its change open to another.
const UNDONE_BY: &str =
    "SELECT change_id FROM audit AS undo WHERE undo.outcome != 'failed' AND undo.undoes";

impl State {
    /// False, with nothing entered, if the change that it undoes has been undone already.
    pub async fn record_attempt(
        self: &Arc<Self>,
        attempted: Attempted,
        retention: Duration,
    ) -> Result<bool> {
        let retention = millis(retention);
        self.transact(move |db, now| {
            let Attempted { change_id, caller, instance, source, tool, summary, undoes, approved_by } = attempted;
            if db.prepare(&format!("{UNDONE_BY} = ?"))?.exists([&undoes])? {
                return Ok(false);
            }
            db.execute(
                "INSERT INTO audit (at, change_id, caller, instance, source, tool, summary, undoes, approved_by) VALUES (?, ?,  ?, ?, ?, ?, ?, ?, ?)",
                params![now, change_id, caller, instance, source, tool, summary, undoes, approved_by],
            )?;
            db.execute("DELETE FROM audit WHERE id <= last_insert_rowid() - ?", [MOST_ENTRIES])?;
            db.execute("DELETE FROM audit WHERE at < ?", [now.saturating_sub(retention)])?;
            Ok(true)
        })
        .await
    }

    pub async fn record_end(self: &Arc<Self>, change_id: String, ended: Ended) -> Result<()> {
        self.transact(move |db, _| {
            let Ended { outcome, detail, reversal, redacted } = ended;
            let update = "UPDATE audit SET outcome = ?, detail = ?, reversal = ?, redacted = ? WHERE change_id = ?";
            db.execute(update, params![outcome, detail, reversal, redacted, change_id]).map(drop)
        })
        .await
    }

    /// Newest first, and how many there are in all.
    pub async fn audit(self: &Arc<Self>, query: AuditQuery) -> Result<(Vec<AuditEntry>, usize)> {
        self.transact(move |db, _| {
            let AuditQuery { offset, limit, .. } = query;
            let (conditions, values) = query.conditions();
            let mut select = db.prepare(&format!(
                "SELECT *, ({UNDONE_BY} = audit.change_id) AS undone_by FROM audit WHERE {conditions}
                 ORDER BY id DESC LIMIT {limit} OFFSET {offset}"
            ))?;
            let entries: Vec<_> = select.query_map(params_from_iter(&values), entry)?.collect::<Result<_, _>>()?;
            // The last page tells the total without a second pass.
            if entries.len() < limit && (offset == 0 || !entries.is_empty()) {
                let total = offset + entries.len();
                return Ok((entries, total));
            }
            let count = format!("SELECT count(*) FROM audit WHERE {conditions}");
            let total: u32 = db.query_row(&count, params_from_iter(&values), |row| row.get(0))?;
            Ok((entries, total as usize))
        })
        .await
    }
}

impl AuditQuery {
    /// Only those that apply, since `? IS NULL OR change_id = ?` keeps SQLite from using the index.
    fn conditions(self) -> (String, Vec<String>) {
        let instances = json!(self.instances).to_string();
        let tool = self.tool.map(|tool| tool.replace('.', "_"));
        let given = [
            ("change_id = ?", self.change_id),
            ("caller = ?", self.caller),
            ("replace(tool, '.', '_') = ?", tool),
            ("instance IN (SELECT value FROM json_each(?))", Some(instances)),
        ];
        let given = given.into_iter().filter_map(|(condition, value)| Some((condition, value?)));
        let hidden = self.hidden.into_iter().map(|key| ("NOT instr(source, ?)", key.to_owned()));
        let (conditions, values): (Vec<_>, _) = given.chain(hidden).unzip();
        (conditions.join(" AND "), values)
    }
}

fn entry(row: &Row) -> rusqlite::Result<AuditEntry> {
    Ok(AuditEntry {
        at: Timestamp::from_millisecond(row.get("at")?).unwrap_or_default(),
        attempted: Attempted {
            change_id: row.get("change_id")?,
            caller: row.get("caller")?,
            instance: row.get("instance")?,
            source: row.get("source")?,
            tool: row.get("tool")?,
            summary: row.get("summary")?,
            undoes: row.get("undoes")?,
            approved_by: row.get("approved_by")?,
        },
        ended: Ended {
            outcome: row.get("outcome")?,
            detail: row.get("detail")?,
            reversal: row.get("reversal")?,
            redacted: row.get("redacted")?,
        },
        undone_by: row.get("undone_by")?,
    })
}

impl AuditEntry {
    /// The stored reversal, or why there is no undoing this.
    pub fn reversal(&self) -> Result<&str, &'static str> {
        match (self.ended.outcome.as_str(), &self.ended.reversal) {
            _ if self.undone_by.is_some() => Err("it has been undone already"),
            ("failed", _) => Err("it failed"),
            ("unknown", _) => Err("its outcome is unknown"),
            (_, None) => Err("it is not a kind of change that can be reversed"),
            _ if self.ended.redacted => {
                Err("a value that it would restore was redacted in the log")
            }
            (_, Some(reversal)) => Ok(reversal),
        }
    }
}
