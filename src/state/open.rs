//! Opens the state file and brings its schema up to date.

use std::path::Path;
use std::time::Duration;
use std::{fs, io, thread};

use backon::{BlockingRetryable, ConstantBuilder};
use rusqlite::{Connection, ErrorCode, TransactionBehavior};

use crate::config::StateLocation;

/// `user_version` counts how many of these a file has had. Add to the end; never edit one.
const MIGRATIONS: &[&str] = &[
    include_str!("migrations/1-start.sql"),
    include_str!("migrations/2-proposals.sql"),
    include_str!("migrations/3-threads.sql"),
];

const LONGEST_LOCK_WAIT: Duration = Duration::from_secs(5);

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    File(#[from] io::Error),
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    #[error("a newer arrstack wrote it")]
    Newer,
}

impl Error {
    fn sqlite_code(&self) -> Option<ErrorCode> {
        match self {
            Self::Sqlite(error) => error.sqlite_error_code(),
            _ => None,
        }
    }

    pub fn is_busy(&self) -> bool {
        self.sqlite_code() == Some(ErrorCode::DatabaseBusy)
    }

    fn is_unwritable(&self) -> bool {
        matches!(self, Self::File(_))
            || matches!(self.sqlite_code(), Some(ErrorCode::CannotOpen | ErrorCode::ReadOnly))
    }
}

pub fn open(location: &StateLocation) -> Result<Connection, Error> {
    match location {
        StateLocation::Memory => migrated(Connection::open_in_memory()?),
        StateLocation::Configured(path) => open_file(path),
        StateLocation::Default(path) => match open_file(path) {
            Err(error) if error.is_unwritable() => {
                tracing::warn!(
                    "{} cannot be written ({error}), so tokens, caps and the audit log are kept in memory. \
                     Set policy.state_db_path to keep them.",
                    path.display()
                );
                open(&StateLocation::Memory)
            }
            opened => opened,
        },
    }
}

fn open_file(path: &Path) -> Result<Connection, Error> {
    create_private(path)?;
    let connection = Connection::open(path)?;
    connection.busy_timeout(LONGEST_LOCK_WAIT)?;
    // When processes race to turn WAL on, SQLite refuses the loser without waiting.
    let pause = Duration::from_millis(20);
    (|| Ok(connection.pragma_update(None, "journal_mode", "WAL")?))
        .retry(ConstantBuilder::new().with_delay(pause).with_max_times(5))
        .sleep(thread::sleep)
        .when(Error::is_busy)
        .call()?;
    migrated(connection)
}

/// SQLite gives its side files the mode of this one.
fn create_private(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path.parent().unwrap_or(path))?;
    let mut options = fs::OpenOptions::new();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.create(true).append(true).open(path).map(drop)
}

fn migrated(mut connection: Connection) -> Result<Connection, Error> {
    let transaction = connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let version: u32 = transaction.pragma_query_value(None, "user_version", |row| row.get(0))?;
    for (migration, version) in
        MIGRATIONS.get(version as usize..).ok_or(Error::Newer)?.iter().zip(version + 1..)
    {
        transaction.execute_batch(migration)?;
        transaction.pragma_update(None, "user_version", version)?;
    }
    transaction.commit()?;
    Ok(connection)
}
