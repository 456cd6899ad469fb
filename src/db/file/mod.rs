//! Opening, migrating and inspecting the database file.

mod backup;
mod path;

pub use backup::*;
pub use path::check_disk_space;

use std::fs::File;
use std::path::{Path, PathBuf};
use std::time::Duration;

use sqlx::migrate::Migrator;
use sqlx::sqlite::{SqliteConnectOptions, SqliteJournalMode, SqlitePoolOptions, SqliteSynchronous};
use sqlx::{ConnectOptions, Connection, SqliteConnection, SqlitePool, query, query_scalar};

use self::path::{
    LockHolder, acquire_lock, check_wal, is_bot_running, make_absolute, parse_url,
    restrict_permissions,
};
use super::privacy::list_guild_ids;
use super::{Database, DbError, Result};
use crate::domain::GuildId;

static MIGRATOR: Migrator = sqlx::migrate!();

/// How long to wait for another program's lock. An error must reach Discord within 3 s.
const BUSY_TIMEOUT: Duration = Duration::from_millis(800);

/// The writer has one connection, and an export can hold one on each of the four workers. Play uses
/// the rest. They are opened on demand.
const MAX_CONNECTIONS: u32 = 7;

/// The result of [`inspect_database`].
#[derive(Debug, PartialEq, Eq)]
pub enum Inspection {
    NotCreated(PathBuf),
    Valid { match_count: i64, is_bot_running: bool, guild_ids: Vec<GuildId> },
}

/// Connects read-only to the database at `path`.
async fn connect_read_only(
    options: &SqliteConnectOptions,
    path: &Path,
) -> Result<SqliteConnection> {
    check_wal(path)?;
    let options = options.clone().busy_timeout(BUSY_TIMEOUT).disable_statement_logging();
    options.read_only(true).connect().await.map_err(|error| DbError::from_sqlite(path, error))
}

/// Returns the number of migrations that have been applied to `db`, which is at `path`.
///
/// # Errors
/// Returns `Foreign` or `TooNew` if this version must not write to it.
async fn check_schema(db: &mut SqliteConnection, path: &Path) -> Result<usize> {
    let to_error = |error| DbError::from_sqlite(path, error);
    let tables = query_scalar("SELECT name FROM sqlite_schema WHERE type = 'table'");
    let tables: Vec<String> = tables.fetch_all(&mut *db).await.map_err(to_error)?;
    if tables.is_empty() {
        return Ok(0);
    }
    if !tables.iter().any(|table| table == "_sqlx_migrations") {
        return Err(DbError::Foreign(path.to_owned()));
    }
    let versions = query_scalar("SELECT version FROM _sqlx_migrations");
    let versions: Vec<i64> = versions.fetch_all(db).await.map_err(to_error)?;
    if !versions.iter().all(|&version| MIGRATOR.version_exists(version)) {
        return Err(DbError::TooNew(path.to_owned()));
    }
    Ok(versions.len())
}

/// Reads every page of `db`, which is at `path`, and returns `Corrupt` if one is malformed.
async fn check_integrity(db: &mut SqliteConnection, path: &Path) -> Result<()> {
    let result = query_scalar::<_, String>("PRAGMA quick_check(1)").fetch_one(db).await;
    match result.map_err(|error| DbError::from_sqlite(path, error))? {
        report if report == "ok" => Ok(()),
        report => Err(DbError::Corrupt { path: path.to_owned(), cause: report.replace('\n', " ") }),
    }
}

/// Runs `read` on a read-only connection to the database at `path`, and closes the connection.
async fn read_database<T>(
    options: &SqliteConnectOptions,
    path: &Path,
    read: impl AsyncFnOnce(&mut SqliteConnection) -> Result<T>,
) -> Result<T> {
    let mut db = connect_read_only(options, path).await?;
    let result = read(&mut db).await;
    db.close().await?;
    result
}

async fn count_migrations(options: &SqliteConnectOptions, path: &Path) -> Result<usize> {
    read_database(options, path, async |db| check_schema(db, path).await).await
}

async fn connect_pool(options: SqliteConnectOptions, path: &Path) -> Result<SqlitePool> {
    // FULL syncs the log at every commit, so a move that was shown survives a power failure.
    let options = options
        .busy_timeout(BUSY_TIMEOUT)
        .disable_statement_logging()
        .journal_mode(SqliteJournalMode::Wal)
        .synchronous(SqliteSynchronous::Full)
        .pragma("fullfsync", "ON")
        .pragma("secure_delete", "ON")
        .pragma("temp_store", "MEMORY")
        .pragma("journal_size_limit", "16777216");
    let pool = SqlitePoolOptions::new().max_connections(MAX_CONNECTIONS).test_before_acquire(false);
    pool.connect_with(options).await.map_err(|error| DbError::from_sqlite(path, error))
}

/// Creates or migrates the database at `path`, which no other process may be using.
async fn connect_and_migrate(options: SqliteConnectOptions, path: &Path) -> Result<SqlitePool> {
    if path.exists() {
        count_migrations(&options, path).await?;
    }
    restrict_permissions(path).map_err(|error| DbError::from_io(path, error))?;
    let pool = connect_pool(options, path).await?;
    MIGRATOR.run(&pool).await.map_err(|error| DbError::from_migration(path, error))?;
    mark_restored_matches(&pool).await.map_err(|error| DbError::from_sqlite(path, error))?;
    Ok(pool)
}

/// If the database is a backup, marks its unfinished matches as restored and clears the backup's
/// `user_version`. It always writes, because SQLite reports a read-only file only at a write.
async fn mark_restored_matches(pool: &SqlitePool) -> sqlx::Result<()> {
    let mut db = pool.acquire().await?;
    let user_version: i64 = query_scalar("PRAGMA user_version").fetch_one(&mut *db).await?;
    if user_version != 0 {
        let update = query!("UPDATE matches SET restored_at = revision WHERE deadline IS NOT NULL");
        update.execute(&mut *db).await?;
    }
    query("PRAGMA user_version = 0").execute(&mut *db).await.map(drop)
}

/// Locks and opens the database at `url` for a bot. Returns the pool and the lock.
pub(super) async fn open_for_bot(url: &str) -> Result<(SqlitePool, File)> {
    let (options, path) = parse_url(url)?;
    let lock = acquire_lock(&path, LockHolder::Bot).await?;
    Ok((connect_and_migrate(options, &path).await?, lock))
}

/// Connects to the database at `url` while a running bot holds its lock.
pub(super) async fn connect_shared(url: &str) -> Result<SqlitePool> {
    let (options, path) = parse_url(url)?;
    // Only the lock's holder may migrate, so an older bot must be stopped first.
    if count_migrations(&options, &path).await? != MIGRATOR.iter().count() {
        return Err(DbError::InUse(path));
    }
    connect_pool(options, &path).await
}

impl Database {
    /// Locks and opens the database at `url` for a short command, while no bot is running.
    pub async fn open_for_command(url: &str) -> Result<Self> {
        let (options, path) = parse_url(url)?;
        let lock = acquire_lock(&path, LockHolder::Command).await?;
        Self::start(connect_and_migrate(options, &path).await?, Some(lock)).await
    }
}

/// Checks the database at `url` without changing it. This is safe while a bot is running.
pub async fn inspect_database(url: &str) -> Result<Inspection> {
    let (options, path) = &parse_url(url)?;
    if !path.exists() {
        return Ok(Inspection::NotCreated(make_absolute(path)));
    }
    let is_bot_running = is_bot_running(path)?;
    File::options().write(true).open(path).map_err(|error| DbError::from_io(path, error))?;
    let inspect = async |db: &mut SqliteConnection| {
        if check_schema(db, path).await? == 0 {
            return Ok(Inspection::NotCreated(make_absolute(path)));
        }
        check_integrity(db, path).await?;
        let match_count = query_scalar!("SELECT count(*) FROM matches").fetch_one(&mut *db).await?;
        Ok(Inspection::Valid { match_count, is_bot_running, guild_ids: list_guild_ids(db).await? })
    };
    read_database(options, path, inspect).await
}
