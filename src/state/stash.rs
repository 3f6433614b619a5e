//! Values that one call leaves for a later one, in any process, behind an opaque reference.

use std::sync::Arc;
use std::time::Duration;

use rusqlite::{OptionalExtension, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{State, millis};
use crate::digest::{digest, random_hex};
use crate::error::{Result, ToolError};

/// One instance's. A reference means nothing to another.
pub struct Stash {
    state: Arc<State>,
    instance: String,
}

impl Stash {
    pub fn new(state: Arc<State>, instance: String) -> Self {
        Self { state, instance }
    }

    /// `value` must hold no secret.
    pub async fn put(&self, value: &impl Serialize, ttl: Duration) -> Result<String> {
        let reference = random_hex().map_err(ToolError::internal)?;
        self.put_under(&reference, value, ttl).await?;
        Ok(reference)
    }

    /// For a `reference` that cannot be guessed, and is new.
    pub async fn put_under(
        &self,
        reference: &str,
        value: &impl Serialize,
        ttl: Duration,
    ) -> Result<()> {
        let (key, value) =
            (self.key(reference), serde_json::to_string(value).map_err(ToolError::internal)?);
        let ttl = millis(ttl);
        self.state
            .transact(move |db, now| {
                db.execute("DELETE FROM stash WHERE expires_at <= ?", [now])?;
                db.execute(
                    "INSERT INTO stash (key, value, expires_at) VALUES (?, ?, ?)",
                    params![key, value, now.saturating_add(ttl)],
                )
            })
            .await?;
        Ok(())
    }

    /// Keeps a value for `ttl` from now, if it would go sooner.
    pub async fn keep(&self, reference: &str, ttl: Duration) -> Result<()> {
        let (key, ttl) = (self.key(reference), millis(ttl));
        let update = "UPDATE stash SET expires_at = max(expires_at, ?) WHERE key = ?";
        self.state
            .transact(move |db, now| {
                db.execute(update, params![now.saturating_add(ttl), key]).map(drop)
            })
            .await
    }

    /// `None` if it is unknown, taken, expired or of another kind.
    pub async fn get<T: DeserializeOwned>(&self, reference: &str) -> Result<Option<T>> {
        self.read("SELECT value FROM stash WHERE key = ? AND expires_at > ?", reference).await
    }

    /// Succeeds once, however many callers race for it.
    pub async fn take<T: DeserializeOwned>(&self, reference: &str) -> Result<Option<T>> {
        self.read("DELETE FROM stash WHERE key = ? AND expires_at > ? RETURNING value", reference)
            .await
    }

    async fn read<T: DeserializeOwned>(
        &self,
        query: &'static str,
        reference: &str,
    ) -> Result<Option<T>> {
        let key = self.key(reference);
        let value = self.state.transact(move |db, now| {
            db.query_row(query, params![key, now], |row| row.get::<_, String>(0)).optional()
        });
        Ok(value.await?.and_then(|value| serde_json::from_str(&value).ok()))
    }

    fn key(&self, reference: &str) -> String {
        digest(&format!("{} {reference}", self.instance))
    }
}
