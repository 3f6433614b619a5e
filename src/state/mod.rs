//! What must outlive a call or be shared between processes, in one SQLite file.

mod audit;
mod open;
mod proposals;
mod readings;
mod repairs;
mod searches;
mod snippets;
mod stash;
pub mod threads;
mod tokens;
mod usage;
mod withheld;

use std::sync::Arc;

use rusqlite::{Connection, Transaction, TransactionBehavior};
use tokio::sync::Mutex;

pub use self::audit::{Attempted, AuditEntry, AuditQuery, Ended};
pub use self::proposals::{Decision, Parked, Parking, Proposal, ProposalQuery, ProposalStatus};
pub use self::searches::SearchesToday;
pub use self::stash::Stash;
pub use self::tokens::Redeemed;
pub use self::usage::{Allowance, Exhausted};
pub use self::withheld::WithheldWrite;
use crate::config::StateLocation;
use crate::error::{Code, Result, ToolError};

pub struct State {
    location: StateLocation,
    connection: Arc<Mutex<Option<Connection>>>,
}

impl State {
    /// Does no I/O: the file is opened on first use.
    pub fn new(location: StateLocation) -> Arc<Self> {
        Arc::new(Self { location, connection: Arc::default() })
    }

    /// Runs `work` with the file locked against every other process, off the serving thread.
    /// `work` is also given the time, in Unix milliseconds.
    async fn transact<T: Send + 'static>(
        self: &Arc<Self>,
        work: impl FnOnce(&Transaction, i64) -> rusqlite::Result<T> + Send + 'static,
    ) -> Result<T> {
        let state = Arc::clone(self);
        // Waiting here, and not on a thread: each thread costs memory that is never given back.
        let mut slot = Arc::clone(&self.connection).lock_owned().await;
        let blocking = move || -> Result<T, open::Error> {
            let connection = match &mut *slot {
                Some(connection) => connection,
                None => slot.insert(open::open(&state.location)?),
            };
            let transaction =
                connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
            let value = work(&transaction, jiff::Timestamp::now().as_millisecond())?;
            transaction.commit()?;
            Ok(value)
        };
        let outcome = tokio::task::spawn_blocking(blocking).await.map_err(ToolError::internal)?;
        outcome.map_err(|error| self.unusable(&error))
    }

    fn unusable(&self, error: &open::Error) -> ToolError {
        let path = match &self.location {
            StateLocation::Default(path) | StateLocation::Configured(path) => {
                path.display().to_string()
            }
            StateLocation::Memory => ":memory:".to_owned(),
        };
        let message = format!(
            "The state file {path} cannot be used ({error}), and without it nothing is changed."
        );
        let hint = "Make that file and its folder writable, or set policy.state_db_path to another path or to \":memory:\".";
        ToolError {
            retryable: error.is_busy(),
            ..ToolError::new(Code::PolicyDenied, message, hint)
        }
    }
}

fn millis(duration: std::time::Duration) -> i64 {
    i64::try_from(duration.as_millis()).unwrap_or(i64::MAX)
}
