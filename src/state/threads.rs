//! Reported problems, and what has been said about each.

use std::sync::Arc;

use jiff::Timestamp;
use rusqlite::types::{FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{OptionalExtension, Row, Transaction, params};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::State;
use super::proposals::withdraw_from_closed_threads;
use crate::error::Result;

pub const MOST_OPEN: u32 = 25;
pub const MOST_MESSAGES: u32 = 100;
const KEPT_CLOSED_FOR_MS: i64 = 90 * 24 * 3_600_000;

const COLUMNS: &str = "id, opened_at, updated_at, status, reporter, subject, instance";
pub(super) const IS_CLOSED: &str = "status IN ('resolved', 'wont_fix')";
/// `?1` lists the identities of the instances that the caller has.
const IS_IN_VIEW: &str = "(instance IS NULL OR instance IN (SELECT value FROM json_each(?1)))";

#[derive(Clone, Copy, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Open,
    AwaitingUser,
    AwaitingOwner,
    Resolved,
    WontFix,
}

impl Status {
    fn name(self) -> String {
        json!(self).as_str().unwrap_or_default().to_owned()
    }

    pub fn is_closed(self) -> bool {
        matches!(self, Self::Resolved | Self::WontFix)
    }
}

pub struct Thread {
    pub id: i64,
    pub opened_at: Timestamp,
    pub updated_at: Timestamp,
    pub status: Status,
    /// The caller who opened it.
    pub reporter: String,
    /// JSON.
    pub subject: String,
    /// The identity of the instance that it was taken up from.
    pub instance: Option<String>,
}

pub struct NewThread {
    pub reporter: String,
    pub subject: String,
    pub taken_from: Option<Item>,
    pub first_message: Option<Message>,
}

/// Something in a service that has one thread at a time.
pub struct Item {
    pub instance: String,
    pub key: String,
    /// Seen again after its thread was resolved, it is a new problem.
    pub can_recur: bool,
}

pub struct Message {
    pub author: String,
    pub role: String,
    pub kind: String,
    pub text: String,
}

#[derive(Default)]
pub struct ThreadQuery {
    pub instances: Vec<String>,
    pub reporter: Option<String>,
    pub id: Option<i64>,
    pub status: Option<Status>,
    pub offset: usize,
    pub limit: usize,
}

pub enum Opened {
    New(Thread),
    Already(Thread),
    TooMany,
}

pub enum Added {
    /// With the status that the thread has now.
    Yes(Status),
    Closed,
    Full,
}

impl State {
    /// Only threads in view of `instances` count against the reporter, who cannot end the others.
    pub async fn open_thread(
        self: &Arc<Self>,
        new: NewThread,
        instances: Vec<String>,
    ) -> Result<Opened> {
        self.transact(move |db, now| {
            forget_closed(db, now - KEPT_CLOSED_FOR_MS)?;
            let NewThread { reporter, subject, taken_from, first_message } = new;
            if let Some(item) = &taken_from
                && let Some(thread) = thread_of(db, item)?
            {
                return Ok(Opened::Already(thread));
            }
            let count = format!("SELECT count(*) FROM threads WHERE {IS_IN_VIEW} AND reporter = ?2 AND NOT {IS_CLOSED}");
            let open: u32 = db.query_row(&count, params![json!(instances).to_string(), reporter], |row| row.get(0))?;
            if open >= MOST_OPEN {
                return Ok(Opened::TooMany);
            }
            let (instance, item) = taken_from.map(|it| (it.instance, it.key)).unzip();
            let insert = format!(
                "INSERT INTO threads (opened_at, updated_at, status, reporter, subject, instance, item)
                 VALUES (?1, ?1, ?2, ?3, ?4, ?5, ?6) RETURNING {COLUMNS}"
            );
            let opened = db.query_row(&insert, params![now, Status::Open.name(), reporter, subject, instance, item], thread)?;
            if let Some(message) = first_message {
                insert_message(db, opened.id, now, &message)?;
            }
            Ok(Opened::New(opened))
        })
        .await
    }

    /// Those that are not closed first, newest first, and how many there are in all.
    pub async fn threads(self: &Arc<Self>, query: ThreadQuery) -> Result<(Vec<Thread>, usize)> {
        self.transact(move |db, _| {
            let ThreadQuery { instances, reporter, id, status, offset, limit } = query;
            let matching = format!(
                "FROM threads WHERE {IS_IN_VIEW} AND (?2 IS NULL OR reporter = ?2)
                 AND (?3 IS NULL OR id = ?3) AND (?4 IS NULL OR status = ?4)"
            );
            let filter = params![json!(instances).to_string(), reporter, id, status.map(Status::name)];
            let total: u32 = db.query_row(&format!("SELECT count(*) {matching}"), filter, |row| row.get(0))?;
            let mut select = db.prepare(&format!(
                "SELECT {COLUMNS} {matching} ORDER BY {IS_CLOSED}, id DESC LIMIT {limit} OFFSET {offset}"
            ))?;
            Ok((select.query_map(filter, thread)?.collect::<Result<_, _>>()?, total as usize))
        })
        .await
    }

    /// Oldest first.
    pub async fn messages(self: &Arc<Self>, thread: i64) -> Result<Vec<(Timestamp, Message)>> {
        self.transact(move |db, _| {
            let mut select = db.prepare(
                "SELECT at, author, role, kind, text FROM messages WHERE thread = ? ORDER BY id",
            )?;
            let messages = select.query_map([thread], |row| {
                let (at, author, role, kind, text) = row.try_into()?;
                Ok((time(at), Message { author, role, kind, text }))
            });
            messages?.collect()
        })
        .await
    }

    /// Also moves the thread to the status that `then` gives for its present one.
    pub async fn add_message(
        self: &Arc<Self>,
        thread: i64,
        message: Message,
        then: impl FnOnce(Status) -> Status + Send + 'static,
    ) -> Result<Added> {
        self.transact(move |db, now| {
            let (before, count): (Status, u32) = db.query_row(
                "SELECT status, (SELECT count(*) FROM messages WHERE thread = ?1) FROM threads WHERE id = ?1",
                [thread],
                |row| row.try_into(),
            )?;
            let after = then(before);
            // A full thread can still be brought to its end.
            let ends = after != before && (after.is_closed() || after == Status::AwaitingOwner);
            if before.is_closed() {
                return Ok(Added::Closed);
            } else if count >= MOST_MESSAGES && !ends {
                return Ok(Added::Full);
            }
            insert_message(db, thread, now, &message)?;
            db.execute("UPDATE threads SET status = ?, updated_at = ? WHERE id = ?", params![after.name(), now, thread])?;
            withdraw_from_closed_threads(db, now)?;
            Ok(Added::Yes(after))
        })
        .await
    }
}

fn thread_of(db: &Transaction, item: &Item) -> rusqlite::Result<Option<Thread>> {
    let select = format!(
        "SELECT {COLUMNS} FROM threads WHERE instance = ? AND item = ? AND NOT (? AND status = 'resolved')"
    );
    db.query_row(&select, params![item.instance, item.key, item.can_recur], thread).optional()
}

fn insert_message(
    db: &Transaction,
    thread: i64,
    at: i64,
    message: &Message,
) -> rusqlite::Result<()> {
    let Message { author, role, kind, text } = message;
    let insert =
        "INSERT INTO messages (thread, at, author, role, kind, text) VALUES (?, ?, ?, ?, ?, ?)";
    db.execute(insert, params![thread, at, author, role, kind, text]).map(drop)
}

fn forget_closed(db: &Transaction, before: i64) -> rusqlite::Result<()> {
    let old = format!("FROM threads WHERE {IS_CLOSED} AND updated_at < ?");
    db.execute(&format!("DELETE FROM messages WHERE thread IN (SELECT id {old})"), [before])?;
    db.execute(&format!("DELETE {old}"), [before]).map(drop)
}

fn thread(row: &Row) -> rusqlite::Result<Thread> {
    let (id, opened_at, updated_at, status, reporter, subject, instance) = row.try_into()?;
    let (opened_at, updated_at) = (time(opened_at), time(updated_at));
    Ok(Thread { id, opened_at, updated_at, status, reporter, subject, instance })
}

fn time(milliseconds: i64) -> Timestamp {
    Timestamp::from_second(milliseconds / 1000).unwrap_or_default()
}

impl FromSql for Status {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_value(value.as_str()?.into())
            .map_err(|error| FromSqlError::Other(error.into()))
    }
}
