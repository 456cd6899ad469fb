//! Creating and restoring backups.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::pin::pin;
use std::time::Duration;

use sqlx::sqlite::SqliteConnectOptions;
use sqlx::{ConnectOptions, Connection, SqliteConnection, query, query_scalar};
use tokio::time::timeout;

use super::path::{
    LockHolder, acquire_lock, append_suffix, make_absolute, open_private_file, parse_url,
};
use super::{check_integrity, check_schema, connect_and_migrate, read_database};
use crate::db::privacy::list_erasure_records;
use crate::db::{Database, DbError, Result};
use crate::domain::ErasureRecord;

/// A copy is synced as it grows, because the bot's syncs would queue behind one large one.
const SYNC_INTERVAL: Duration = Duration::from_millis(5);

/// The suffixes of a database's files. The database is last, so that it is the last to be moved.
const FILE_SUFFIXES: [&str; 4] = ["-wal", "-shm", "-journal", ""];

/// A database file that is deleted on drop, unless it has been renamed.
struct TemporaryDatabase(PathBuf);

impl TemporaryDatabase {
    /// Copies one consistent state of `source` to a file beside `target`, and marks it as a backup.
    async fn create_copy(source: &mut SqliteConnection, target: &Path) -> Result<Self> {
        let copy = Self(append_suffix(target, &format!(".{}.partial", std::process::id())));
        let write = async {
            let file = open_private_file(&copy.0)?;
            let vacuum = query("VACUUM INTO ?").bind(copy.0.to_string_lossy());
            let mut vacuum = pin!(vacuum.execute(source));
            loop {
                match timeout(SYNC_INTERVAL, &mut vacuum).await {
                    Ok(result) => break result.map(drop).map_err(io::Error::other)?,
                    Err(_) => file.sync_data()?,
                }
            }
            copy.mark_as_backup().await.map_err(io::Error::other)?;
            file.sync_all()
        };
        write.await.map_err(|error| to_write_error(target, error))?;
        Ok(copy)
    }

    /// Sets `user_version`, which is cleared when the backup is first opened.
    async fn mark_as_backup(&self) -> sqlx::Result<()> {
        let mut db = SqliteConnectOptions::new().filename(&self.0).connect().await?;
        query("PRAGMA user_version = 1").execute(&mut db).await?;
        db.close().await
    }
}

impl Drop for TemporaryDatabase {
    fn drop(&mut self) {
        for suffix in FILE_SUFFIXES {
            let _ = std::fs::remove_file(append_suffix(&self.0, suffix));
        }
    }
}

fn to_write_error(path: &Path, error: io::Error) -> DbError {
    DbError::NotWritten(format!("{}: {error}", path.display()))
}

/// Copies the database at `url` to the new file `target`. This is safe while a bot is running.
pub async fn backup_database(url: &str, target: &Path) -> Result<()> {
    let (options, path) = &parse_url(url)?;
    if !path.exists() {
        return Err(DbError::Missing(make_absolute(path)));
    }
    if target.exists() {
        return Err(DbError::Exists(target.to_owned()));
    }
    let copy = read_database(options, path, async |db| {
        // A database from a newer version can still be copied.
        match check_schema(db, path).await {
            Ok(_) | Err(DbError::TooNew(_)) => TemporaryDatabase::create_copy(db, target).await,
            Err(error) => Err(error),
        }
    });
    // The copy gets its name last, so that an interrupted one is not mistaken for a backup.
    std::fs::rename(&copy.await?.0, target).map_err(|error| to_write_error(target, error))
}

/// A restore in progress. It holds the database's lock and a copy of the backup. Dropping it
/// leaves the database unchanged.
pub struct PendingRestore {
    path: PathBuf,
    copy: TemporaryDatabase,
    /// The erasures recorded in the database that is to be replaced, or why it cannot be read.
    pub erasure_records: Result<Vec<ErasureRecord>>,
    _lock: File,
}

impl PendingRestore {
    /// Locks the database at `url`, checks the backup at `backup_path`, and copies it.
    pub async fn prepare(url: &str, backup_path: &Path) -> Result<Self> {
        let (options, path) = parse_url(url)?;
        let lock = acquire_lock(&path, LockHolder::Command).await?;
        let copy = copy_backup(backup_path, &path).await?;
        let erasure_records = match read_erasure_records(&options, &path).await {
            Ok(records) => Ok(records),
            Err(error @ (DbError::Corrupt { .. } | DbError::StaleWal(_) | DbError::Missing(_))) => {
                Err(error)
            }
            Err(error) => return Err(error),
        };
        Ok(Self { path: append_suffix(&path, ""), copy, erasure_records, _lock: lock })
    }

    /// Opens and migrates the copy. It must be closed before [`commit`](Self::commit).
    pub async fn open_copy(&self) -> Result<Database> {
        let options = SqliteConnectOptions::new().filename(&self.copy.0);
        Database::start(connect_and_migrate(options, &self.copy.0).await?, None).await
    }

    /// Renames the database and its log, and puts the copy at its path. Returns the new path of the
    /// replaced database, if there was one.
    pub fn commit(self) -> Result<Option<PathBuf>> {
        let is_unused =
            |path: &Path| !FILE_SUFFIXES.iter().any(|s| append_suffix(path, s).exists());
        let mut number = 1;
        let replaced_path = loop {
            match append_suffix(&self.path, &format!(".replaced-{number}")) {
                path if is_unused(&path) => break path,
                _ => number += 1,
            }
        };
        for (source, target) in [(&self.path, &replaced_path), (&self.copy.0, &self.path)] {
            for suffix in FILE_SUFFIXES {
                let source = append_suffix(source, suffix);
                if source.exists() {
                    std::fs::rename(&source, append_suffix(target, suffix))
                        .map_err(|error| DbError::from_io(&source, error))?;
                }
            }
        }
        Ok(replaced_path.exists().then_some(replaced_path))
    }
}

/// Validates the backup at `backup_path`, and copies it to a file beside `database_path`.
async fn copy_backup(backup_path: &Path, database_path: &Path) -> Result<TemporaryDatabase> {
    let to_error = |reason: &str| DbError::InvalidBackup {
        path: backup_path.to_owned(),
        reason: reason.to_owned(),
    };
    if backup_path.is_dir() {
        return Err(to_error("it is a directory"));
    }
    File::open(backup_path).map_err(|error| to_error(&error.to_string()))?;
    if backup_path.canonicalize().ok() == database_path.canonicalize().ok() {
        return Err(to_error("it is the database itself"));
    }
    let options = SqliteConnectOptions::new().filename(backup_path);
    let copy = read_database(&options, backup_path, async |db| {
        if check_schema(db, backup_path).await? == 0 {
            return Err(to_error("it is empty"));
        }
        check_integrity(db, backup_path).await?;
        TemporaryDatabase::create_copy(db, database_path).await
    });
    // These errors' own messages advise on DATABASE_URL, which is not at fault.
    copy.await.map_err(|error| match error {
        DbError::Corrupt { cause, .. } | DbError::Unwritable { cause, .. } => to_error(&cause),
        DbError::Foreign(_) => to_error("it belongs to another program"),
        error => error,
    })
}

/// Returns the erasure records of the database at `path`, whatever its version.
async fn read_erasure_records(
    options: &SqliteConnectOptions,
    path: &Path,
) -> Result<Vec<ErasureRecord>> {
    if !path.exists() {
        return Err(DbError::Missing(make_absolute(path)));
    }
    let read = async |db: &mut SqliteConnection| {
        match check_schema(db, path).await {
            Ok(_) | Err(DbError::TooNew(_)) => (),
            Err(error) => return Err(error),
        }
        let sql = "SELECT EXISTS (SELECT 1 FROM sqlite_schema WHERE name = 'erasure_records')";
        if !query_scalar::<_, bool>(sql).fetch_one(&mut *db).await? {
            return Ok(Vec::new());
        }
        list_erasure_records(db).await.map_err(|error| DbError::from_sqlite(path, error))
    };
    read_database(options, path, read).await
}
