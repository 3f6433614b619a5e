//! Plans that wait for the owner, and what became of them.

use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use rusqlite::{OptionalExtension, Row, Transaction, params};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::threads::IS_CLOSED;
use super::{State, millis};
use crate::digest::short_id;
use crate::error::{Result, ToolError};

/// The oldest of those that no longer wait go first.
const MOST_KEPT: i64 = 10_000;
/// An approval that has not ended by then was cut off, as by a crash.
const LONGEST_APPLYING_MS: i64 = 15 * 60_000;

#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ProposalStatus {
    Pending,
    Applying,
    Applied,
    DryRun,
    Failed,
    Unknown,
    Stale,
    Denied,
    Expired,
    Withdrawn,
}

impl ProposalStatus {
    pub fn name(self) -> String {
        json!(self).as_str().unwrap_or_default().to_owned()
    }
}

/// What is known when a plan is parked.
pub struct Parked {
    pub caller: String,
    /// The identities of those that it would change.
    pub instances: Vec<String>,
    pub source: String,
    pub tool: String,
    pub is_destructive: bool,
    pub summary: String,
    pub rationale: Option<String>,
    pub issue_id: Option<i64>,
    /// All that the pipeline needs to plan it again, as JSON.
    pub request: String,
    /// Equal for two proposals that would do the same.
    pub gist: String,
}

pub enum Parking {
    New(String),
    /// The same plan of the same caller is waiting, under this id and for this much longer.
    Repeated(String, Duration),
    TooMany,
}

#[derive(Clone)]
pub struct Decision {
    pub status: ProposalStatus,
    pub by: Option<String>,
    /// The owner's words.
    pub reason: Option<String>,
    pub change_id: Option<String>,
    pub verified: Option<bool>,
    /// What came of an approval, as JSON.
    pub detail: Option<String>,
}

impl Decision {
    pub fn new(status: ProposalStatus, by: &str) -> Self {
        Self {
            status,
            by: Some(by.to_owned()),
            reason: None,
            change_id: None,
            verified: None,
            detail: None,
        }
    }
}

pub struct Proposal {
    pub id: String,
    pub at: Timestamp,
    pub expires_at: Timestamp,
    pub parked: Parked,
    pub decided_at: Option<Timestamp>,
    pub decision: Decision,
}

pub struct ProposalQuery {
    pub id: Option<String>,
    pub issue_id: Option<i64>,
    pub only_pending: bool,
    pub offset: usize,
    pub limit: usize,
}

impl Default for ProposalQuery {
    fn default() -> Self {
        Self { id: None, issue_id: None, only_pending: false, offset: 0, limit: 100 }
    }
}

/// For a query whose first parameter is the time.
const WAITS: &str = "(status = 'pending' AND expires_at > ?1)";

impl State {
    pub async fn park(
        self: &Arc<Self>,
        parked: Parked,
        lifetime: Duration,
        most_open: u32,
        retention: Duration,
    ) -> Result<Parking> {
        let id = short_id().map_err(ToolError::internal)?;
        self.transact(move |db, now| {
            let Parked { caller, instances, source, tool, is_destructive, summary, rationale, issue_id, request, gist } = parked;
            let same = format!("SELECT proposal_id, expires_at FROM proposals WHERE {WAITS} AND caller = ?2 AND gist = ?3 AND issue_id IS ?4");
            let same = db.query_row(&same, params![now, caller, gist, issue_id], |row| <(String, i64)>::try_from(row));
            if let Some((id, expires_at)) = same.optional()? {
                return Ok(Parking::Repeated(id, Duration::from_millis(expires_at.abs_diff(now))));
            }
            let open = format!("SELECT count(*) FROM proposals WHERE {WAITS} AND caller = ?2");
            if db.query_row(&open, params![now, caller], |row| row.get::<_, u32>(0))? >= most_open {
                return Ok(Parking::TooMany);
            }
            db.execute(
                "INSERT INTO proposals (proposal_id, at, expires_at, caller, instances, source, tool, is_destructive, summary, rationale, issue_id, request, gist)
                 VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                params![id, now, now.saturating_add(millis(lifetime)), caller, json!(instances).to_string(), source, tool, is_destructive, summary, rationale, issue_id, request, gist],
            )?;
            let old = format!("DELETE FROM proposals WHERE NOT {WAITS} AND (at < ?2 OR id <= last_insert_rowid() - ?3)");
            db.execute(&old, [now, now.saturating_sub(millis(retention)), MOST_KEPT])?;
            // Its thread may have been closed while it was planned.
            withdraw_from_closed_threads(db, now)?;
            Ok(Parking::New(id))
        })
        .await
    }

    /// How many wait, whichever servers they are for.
    pub async fn waiting(self: &Arc<Self>) -> Result<usize> {
        let count = format!("SELECT count(*) FROM proposals WHERE {WAITS}");
        let count =
            self.transact(move |db, now| db.query_row(&count, [now], |row| row.get::<_, u32>(0)));
        Ok(count.await? as usize)
    }

    /// False unless it was waiting. Of several callers at once, in any process, one gets true.
    pub async fn decide(self: &Arc<Self>, id: &str, decision: Decision) -> Result<bool> {
        self.set_decision(id, decision, WAITS).await
    }

    /// What came of one that is being applied.
    pub async fn record_outcome(self: &Arc<Self>, id: &str, decision: Decision) -> Result<()> {
        self.set_decision(id, decision, "status = 'applying'").await.map(drop)
    }

    async fn set_decision(
        self: &Arc<Self>,
        id: &str,
        decision: Decision,
        only_if: &'static str,
    ) -> Result<bool> {
        let id = id.to_owned();
        self.transact(move |db, now| {
            let Decision { status, by, reason, change_id, verified, detail } = decision;
            let update = format!(
                "UPDATE proposals SET decided_at = ?1, status = ?2, decided_by = ?3, reason = ?4, change_id = ?5, verified = ?6, detail = ?7
                 WHERE proposal_id = ?8 AND {only_if}"
            );
            Ok(db.execute(&update, params![now, status.name(), by, reason, change_id, verified, detail, id])? == 1)
        })
        .await
    }

    /// Those that change no instance but `instances`, newest first, and how many there are in all.
    pub async fn proposals(
        self: &Arc<Self>,
        instances: Vec<String>,
        caller: Option<String>,
        query: ProposalQuery,
    ) -> Result<(Vec<Proposal>, usize)> {
        let ProposalQuery { id, issue_id, only_pending, offset, limit } = query;
        let matching = format!(
            "FROM proposals WHERE (NOT ?2 OR {WAITS}) AND (?3 IS NULL OR proposal_id = ?3) AND (?4 IS NULL OR issue_id = ?4)
             AND (?5 IS NULL OR caller = ?5)
             AND NOT EXISTS (SELECT 1 FROM json_each(instances) WHERE value NOT IN (SELECT value FROM json_each(?6)))"
        );
        self.transact(move |db, now| {
            let filter =
                params![now, only_pending, id, issue_id, caller, json!(instances).to_string()];
            let total: u32 =
                db.query_row(&format!("SELECT count(*) {matching}"), filter, |row| row.get(0))?;
            let mut select = db.prepare(&format!(
                "SELECT * {matching} ORDER BY id DESC LIMIT {limit} OFFSET {offset}"
            ))?;
            let proposals =
                select.query_map(filter, |row| proposal(row, now))?.collect::<Result<_, _>>()?;
            Ok((proposals, total as usize))
        })
        .await
    }
}

pub(super) fn withdraw_from_closed_threads(db: &Transaction, now: i64) -> rusqlite::Result<()> {
    let update = format!(
        "UPDATE proposals SET status = 'withdrawn', decided_at = ?1
         WHERE {WAITS} AND issue_id IN (SELECT id FROM threads WHERE {IS_CLOSED})"
    );
    db.execute(&update, [now]).map(drop)
}

fn proposal(row: &Row, now: i64) -> rusqlite::Result<Proposal> {
    let time = |at| Timestamp::from_millisecond(at).unwrap_or_default();
    let (expires_at, decided_at): (i64, Option<i64>) =
        (row.get("expires_at")?, row.get("decided_at")?);
    let stored = serde_json::from_value(row.get::<_, String>("status")?.into());
    let status = match stored.unwrap_or(ProposalStatus::Unknown) {
        ProposalStatus::Pending if expires_at <= now => ProposalStatus::Expired,
        ProposalStatus::Applying if decided_at < Some(now - LONGEST_APPLYING_MS) => {
            ProposalStatus::Unknown
        }
        status => status,
    };
    Ok(Proposal {
        id: row.get("proposal_id")?,
        at: time(row.get("at")?),
        expires_at: time(expires_at),
        parked: Parked {
            caller: row.get("caller")?,
            instances: serde_json::from_str(&row.get::<_, String>("instances")?)
                .unwrap_or_default(),
            source: row.get("source")?,
            tool: row.get("tool")?,
            is_destructive: row.get("is_destructive")?,
            summary: row.get("summary")?,
            rationale: row.get("rationale")?,
            issue_id: row.get("issue_id")?,
            request: row.get("request")?,
            gist: row.get("gist")?,
        },
        decided_at: decided_at.map(time),
        decision: Decision {
            status,
            by: row.get("decided_by")?,
            reason: row.get("reason")?,
            change_id: row.get("change_id")?,
            verified: row.get("verified")?,
            detail: row.get("detail")?,
        },
    })
}
