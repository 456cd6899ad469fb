//! Database errors.

use std::io;
use std::path::{Path, PathBuf};

use sqlx::migrate::MigrateError;

pub type Result<T> = std::result::Result<T, DbError>;

/// SQLite's primary result codes, from <https://sqlite.org/rescode.html>.
mod code {
    pub const BUSY: u8 = 5;
    pub const LOCKED: u8 = 6;
    pub const NOMEM: u8 = 7;
    pub const READONLY: u8 = 8;
    pub const IOERR: u8 = 10;
    pub const CORRUPT: u8 = 11;
    pub const FULL: u8 = 13;
    pub const CANTOPEN: u8 = 14;
    pub const PROTOCOL: u8 = 15;
    pub const NOTADB: u8 = 26;
}

#[derive(Debug, thiserror::Error)]
pub enum DbError {
    #[error("DATABASE_URL must name a SQLite file, like sqlite://dnim.db")]
    InvalidUrl,
    #[error("{0} is a directory; set DATABASE_URL to a file, like sqlite://dnim.db")]
    IsDirectory(PathBuf),
    #[error(
        "cannot write {path} ({cause}); check that its directory exists and that this user may \
         write there, or set DATABASE_URL to another file"
    )]
    Unwritable { path: PathBuf, cause: String },
    #[error("cannot write {path} ({cause}); the disk may be full, so free some space")]
    DiskFull { path: PathBuf, cause: String },
    #[error(
        "{path} is corrupt, or is not a SQLite database ({cause}); replace it with \
         `dnim restore FILE`"
    )]
    Corrupt { path: PathBuf, cause: String },
    #[error(
        "{0} is a copied backup, but {0}-wal belongs to the database that it replaced; run \
         `dnim restore FILE` with the backup, or delete {0}-wal and {0}-shm"
    )]
    StaleWal(PathBuf),
    #[error("another program has locked {0}; try again when it has finished")]
    Locked(PathBuf),
    #[error("another dnim is using {0}; stop it first, or set DATABASE_URL to another file")]
    InUse(PathBuf),
    #[error("{0} was written by a newer dnim and has been left untouched; upgrade dnim")]
    TooNew(PathBuf),
    #[error("{0} belongs to another program; set DATABASE_URL to another file")]
    Foreign(PathBuf),
    #[error("cannot migrate {path}: {cause}")]
    Migration { path: PathBuf, cause: MigrateError },
    #[error("there is no database at {0}; check DATABASE_URL")]
    Missing(PathBuf),
    #[error("{0} already exists; choose another name")]
    Exists(PathBuf),
    #[error("cannot restore {path}: {reason}; nothing was changed")]
    InvalidBackup { path: PathBuf, reason: String },
    #[error("nothing was written: {0}")]
    NotWritten(String),
    #[error(transparent)]
    Sql(#[from] sqlx::Error),
}

/// Returns the primary result code of `error`, which is the low byte of its extended code.
fn get_primary_code(error: &sqlx::Error) -> Option<u8> {
    Some(error.as_database_error()?.code()?.parse::<u32>().ok()? as u8)
}

impl DbError {
    /// Returns true for a failure of the whole database that may be temporary, such as a lock or a
    /// full disk, and false for an invalid row, statement or configuration.
    pub fn is_outage(&self) -> bool {
        use code::*;
        use sqlx::Error::{Io, PoolClosed, PoolTimedOut, WorkerCrashed};
        match self {
            Self::Sql(Io(_) | PoolTimedOut | PoolClosed | WorkerCrashed) => true,
            Self::Sql(error) => matches!(
                get_primary_code(error),
                Some(BUSY | LOCKED | NOMEM | READONLY | IOERR | FULL | CANTOPEN | PROTOCOL)
            ),
            _ => matches!(self, Self::NotWritten(_) | Self::DiskFull { .. } | Self::Locked(_)),
        }
    }

    /// Classifies an `error` from accessing the file at `path`.
    pub(super) fn from_io(path: &Path, error: io::Error) -> Self {
        use io::ErrorKind::{FileTooLarge, QuotaExceeded, StorageFull};
        let (path, cause) = (path.to_owned(), error.to_string());
        match error.kind() {
            StorageFull | QuotaExceeded | FileTooLarge => Self::DiskFull { path, cause },
            _ => Self::Unwritable { path, cause },
        }
    }

    /// Classifies an `error` from opening or checking the database at `path`.
    pub(super) fn from_sqlite(path: &Path, error: sqlx::Error) -> Self {
        use code::*;
        let (Some(code), Some(details)) = (get_primary_code(&error), error.as_database_error())
        else {
            return Self::Sql(error);
        };
        let (path, cause) = (path.to_owned(), details.message().to_owned());
        match code {
            BUSY | LOCKED | PROTOCOL => Self::Locked(path),
            FULL | IOERR => Self::DiskFull { path, cause },
            CORRUPT | NOTADB => Self::Corrupt { path, cause },
            READONLY | CANTOPEN => Self::Unwritable { path, cause },
            _ => Self::Sql(error),
        }
    }

    /// Classifies an `error` from migrating the database at `path`.
    pub(super) fn from_migration(path: &Path, error: MigrateError) -> Self {
        match error {
            MigrateError::Execute(cause) | MigrateError::ExecuteMigration(cause, _) => {
                Self::from_sqlite(path, cause)
            }
            cause => Self::Migration { path: path.to_owned(), cause },
        }
    }
}
