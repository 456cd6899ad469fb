//! All the SQL, behind typed functions.
//!
//! Queries are methods of [`Connection`]. Changes are methods of [`Transaction`], which can also query.

mod admin;
mod analysis;
mod columns;
mod daily_post;
mod error;
mod file;
mod leaderboards;
mod lessons;
mod matches;
mod outbox;
mod privacy;
mod puzzles;
mod registrations;
#[cfg(test)]
mod released_names;
mod tournaments;
mod writer;

pub use error::*;
pub use file::*;
pub use leaderboards::*;
pub use puzzles::*;
pub use writer::*;

use std::time::Duration;

use sqlx::pool::PoolConnection;
use sqlx::{Connection as _, Sqlite, SqliteConnection, SqlitePool, query, query_as, query_scalar};

/// How many pages maintenance may leave in the write-ahead log before it waits for readers.
const MAX_WAL_BACKLOG_PAGES: i64 = 1000;
const CHECKPOINT_RETRY_DELAY: Duration = Duration::from_millis(200);

/// The open database. Only one process at a time can hold it.
pub struct Database {
    pool: SqlitePool,
    writer: writer::Writer,
    _lock: Option<std::fs::File>,
}

/// A connection for queries. It never waits for a writer.
pub struct Connection(PoolConnection<Sqlite>);

impl Connection {
    fn as_executor(&mut self) -> &mut SqliteConnection {
        &mut self.0
    }
}

impl Database {
    /// Opens the file, creating and migrating it as needed.
    pub async fn open(url: &str) -> Result<Self> {
        let (pool, lock) = file::open_for_bot(url).await?;
        Self::start(pool, Some(lock)).await
    }

    /// Opens the file beside the bot that holds it, for one short change.
    pub async fn open_shared(url: &str) -> Result<Self> {
        Self::start(file::connect_shared(url).await?, None).await
    }

    async fn start(pool: SqlitePool, lock: Option<std::fs::File>) -> Result<Self> {
        let writer = writer::Writer::start(Connection(pool.acquire().await?));
        Ok(Self { pool, writer, _lock: lock })
    }

    pub(crate) async fn acquire_reader(&self) -> Result<Connection> {
        Ok(Connection(self.pool.acquire().await?))
    }

    /// Waits for the writer. Dropping the transaction rolls it back.
    pub(crate) async fn begin_write(&self) -> Result<Transaction> {
        self.writer.begin_transaction().await
    }

    /// Makes every write wait until the returned guard is dropped.
    pub async fn lock_writer(&self) -> Result<impl Send + use<>> {
        self.begin_write().await
    }

    /// Waits until a job has been committed since the last such wait.
    pub async fn wait_for_job(&self) {
        self.writer.job_signal.notified().await;
    }

    /// Commits one step of a maintenance task, and checkpoints it outside the writer, so that no
    /// move's commit has to.
    pub(crate) async fn commit_step(&self, tx: Transaction) -> Result<()> {
        tx.commit().await?;
        let (_, page_count, copied_count): (i64, i64, i64) =
            query_as("PRAGMA wal_checkpoint(PASSIVE)").fetch_one(&self.pool).await?;
        // A long reader keeps pages in the log, and truncating a large log would delay moves.
        if page_count - copied_count > MAX_WAL_BACKLOG_PAGES {
            tokio::time::sleep(CHECKPOINT_RETRY_DELAY).await;
        }
        Ok(())
    }

    /// Empties the log, which holds older copies of pages, as soon as nobody is using it.
    pub async fn truncate_wal(&self) -> Result<()> {
        let mut db = self.pool.acquire().await?.detach();
        // SQLite's own wait for a reader, such as a backup, would lock writers out meanwhile.
        query("PRAGMA busy_timeout = 0").execute(&mut db).await?;
        loop {
            query("PRAGMA wal_checkpoint(PASSIVE)").execute(&mut db).await?;
            let is_busy: bool =
                query_scalar("PRAGMA wal_checkpoint(TRUNCATE)").fetch_one(&mut db).await?;
            if !is_busy {
                return Ok(db.close().await?);
            }
            tokio::time::sleep(CHECKPOINT_RETRY_DELAY).await;
        }
    }

    /// Finishes the queued writes, and checkpoints the write-ahead log.
    pub async fn close(&self) {
        self.writer.stop();
        self.pool.close().await;
    }
}

#[cfg(test)]
impl Database {
    /// Opens a new database, which is deleted with the returned directory.
    pub(crate) async fn open_temporary() -> (tempfile::TempDir, Self) {
        let directory = tempfile::tempdir().unwrap();
        let url = format!("sqlite://{}/test.db", directory.path().display());
        (directory, Self::open(&url).await.unwrap())
    }
}
