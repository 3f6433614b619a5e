//! Confirm tokens: random, stored hashed, and good for one request once.

use std::sync::Arc;
use std::time::Duration;

use rusqlite::{OptionalExtension, params};

use super::{State, millis};
use crate::digest::{digest, random_hex};
use crate::error::{Result, ToolError};

pub enum Redeemed {
    Approved {
        /// The fingerprints of the targets that the plan showed.
        targets: Vec<String>,
        age: Duration,
    },
    Expired,
    /// It stays good for the request that it was issued for.
    ForAnotherRequest,
    UnknownOrUsed,
}

/// How long an expired token is kept, so that it can be told from an unknown one.
const KEEP_EXPIRED_MS: i64 = 3_600_000;

impl State {
    /// `request` is a digest, and each of `targets` one line.
    pub async fn issue_token(
        self: &Arc<Self>,
        request: &str,
        targets: &[String],
        ttl: Duration,
    ) -> Result<String> {
        let token = random_hex().map_err(ToolError::internal)?;
        let (hash, request, targets) = (digest(&token), request.to_owned(), targets.join("\n"));
        let ttl = millis(ttl);
        self.transact(move |db, now| {
            db.execute("DELETE FROM tokens WHERE expires_at < ?", [now - KEEP_EXPIRED_MS])?;
            let row = params![hash, request, targets, now, now.saturating_add(ttl)];
            db.execute(
                "INSERT INTO tokens (hash, request, targets, issued_at, expires_at) VALUES (?, ?, ?, ?, ?)",
                row,
            )
        })
        .await?;
        Ok(token)
    }

    pub async fn revoke_tokens(self: &Arc<Self>, requests: [String; 2]) -> Result<()> {
        self.transact(|db, _| {
            db.execute("DELETE FROM tokens WHERE request IN (?, ?)", requests).map(drop)
        })
        .await
    }

    pub async fn redeem_token(self: &Arc<Self>, token: &str, request: &str) -> Result<Redeemed> {
        let (hash, request) = (digest(token.trim()), request.to_owned());
        self.transact(move |db, now| {
            let select =
                "SELECT request, targets, issued_at, expires_at FROM tokens WHERE hash = ?";
            let found =
                db.query_row(select, [&hash], |row| <(String, String, i64, i64)>::try_from(row));
            Ok(match found.optional()? {
                None => Redeemed::UnknownOrUsed,
                Some((.., expires_at)) if expires_at <= now => Redeemed::Expired,
                Some((issued_for, ..)) if issued_for != request => Redeemed::ForAnotherRequest,
                Some((_, targets, issued_at, _)) => {
                    db.execute("DELETE FROM tokens WHERE hash = ?", [&hash])?;
                    let targets = targets.lines().map(String::from).collect();
                    Redeemed::Approved {
                        targets,
                        age: Duration::from_millis(now.abs_diff(issued_at)),
                    }
                }
            })
        })
        .await
    }
}
