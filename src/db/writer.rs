//! One task owns the writing connection, and passes it to one transaction at a time.
//!
//! Writes are therefore serial, and no two can race. Transactions that queue up run as savepoints
//! of one SQLite transaction and share its sync to disk, so a slow disk costs latency but not
//! throughput. No commit returns before that sync.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::sync::{Notify, mpsc, oneshot};

use super::{Connection, DbError, Result};

/// A batch accepts transactions until it reaches this age, plus [`BATCH_AGE_PER_REQUEST`] for each
/// queued request. With a backlog, fewer syncs save more time than a longer batch costs.
const BASE_BATCH_AGE: Duration = Duration::from_millis(2);
const BATCH_AGE_PER_REQUEST: Duration = Duration::from_micros(20);

type TransactionRequest = oneshot::Sender<Result<Transaction>>;
type RequestQueue = mpsc::UnboundedReceiver<Option<TransactionRequest>>;
type Committer = oneshot::Sender<Result<()>>;

/// Returns the connection: with a committer to keep the changes, or without one to roll back.
type ConnectionReturn = oneshot::Sender<(Connection, Option<Committer>)>;

pub(super) struct Writer {
    /// `None` asks the task to stop.
    queue: mpsc::UnboundedSender<Option<TransactionRequest>>,
    pub(super) job_signal: Arc<Notify>,
}

/// A write transaction. However it is dropped, even by a panic, the writer gets its connection back.
pub struct Transaction {
    connection: Option<(Connection, ConnectionReturn)>,
    committer: Option<Committer>,
    /// Notified after the commit, if `has_enqueued_job`.
    job_signal: Option<Arc<Notify>>,
    pub(super) has_enqueued_job: bool,
}

fn to_closed_error<E>(_: E) -> DbError {
    DbError::NotWritten("the database is closed".into())
}

impl Writer {
    pub(super) fn start(mut db: Connection) -> Self {
        let (sender, mut queue) = mpsc::unbounded_channel();
        tokio::spawn(async move {
            while let Some(Some(first)) = queue.recv().await {
                let Some(returned) = run_batch(db, first, &mut queue).await else { return };
                db = returned;
            }
        });
        Self { queue: sender, job_signal: Arc::default() }
    }

    pub(super) async fn begin_transaction(&self) -> Result<Transaction> {
        let (request, response) = oneshot::channel();
        self.queue.send(Some(request)).map_err(to_closed_error)?;
        let mut tx = response.await.map_err(to_closed_error)??;
        tx.job_signal = Some(self.job_signal.clone());
        Ok(tx)
    }

    pub(super) fn stop(&self) {
        let _ = self.queue.send(None);
    }
}

async fn execute_statement(
    db: &mut Connection,
    sql: &'static str,
) -> std::result::Result<(), String> {
    sqlx::query(sql).execute(db.as_executor()).await.map(drop).map_err(|error| error.to_string())
}

/// Returns the next request if one is waiting. Closes `queue` if it asks the writer to stop.
fn take_request(queue: &mut RequestQueue) -> Option<TransactionRequest> {
    queue.try_recv().ok()?.or_else(|| {
        queue.close();
        None
    })
}

async fn run_batch(
    mut db: Connection,
    first: TransactionRequest,
    queue: &mut RequestQueue,
) -> Option<Connection> {
    if let Err(error) = execute_statement(&mut db, "BEGIN IMMEDIATE").await {
        // Every queued request has waited for the same lock.
        for request in std::iter::once(first).chain(std::iter::from_fn(|| take_request(queue))) {
            let _ = request.send(Err(DbError::NotWritten(error.clone())));
        }
        return Some(db);
    }
    let (started_at, mut committers, mut request) = (Instant::now(), Vec::new(), first);
    let result = loop {
        let (connection_return, returned) = oneshot::channel();
        let _ = request.send(Ok(Transaction {
            connection: Some((db, connection_return)),
            committer: None,
            job_signal: None,
            has_enqueued_job: false,
        }));
        let committer;
        (db, committer) = returned.await.ok()?;
        match committer {
            Some(committer) => committers.push(committer),
            None if committers.is_empty() => break Err(String::new()),
            None => match execute_statement(&mut db, "ROLLBACK TO batch_item").await {
                Ok(()) => (),
                failure => break failure,
            },
        }
        let max_age = BASE_BATCH_AGE + BATCH_AGE_PER_REQUEST * queue.len() as u32;
        let Some(next) = (started_at.elapsed() < max_age).then(|| take_request(queue)).flatten()
        else {
            break execute_statement(&mut db, "COMMIT").await;
        };
        if let Err(error) = execute_statement(&mut db, "SAVEPOINT batch_item").await {
            let _ = next.send(Err(DbError::NotWritten(error.clone())));
            break Err(error);
        }
        request = next;
    };
    if result.is_err() {
        // This fails harmlessly where SQLite has already rolled back, as on a full disk.
        let _ = execute_statement(&mut db, "ROLLBACK").await;
    }
    for committer in committers {
        let _ = committer.send(result.clone().map_err(DbError::NotWritten));
    }
    Some(db)
}

impl Transaction {
    /// Returns once this transaction, and everything that it read, is on disk.
    pub async fn commit(mut self) -> Result<()> {
        let (committer, durable) = oneshot::channel();
        self.committer = Some(committer);
        let job_signal = self.job_signal.take().filter(|_| self.has_enqueued_job);
        drop(self);
        durable.await.map_err(to_closed_error)??;
        job_signal.inspect(|job_signal| job_signal.notify_one());
        Ok(())
    }
}

impl Drop for Transaction {
    fn drop(&mut self) {
        if let Some((db, connection_return)) = self.connection.take() {
            let _ = connection_return.send((db, self.committer.take()));
        }
    }
}

impl Deref for Transaction {
    type Target = Connection;

    fn deref(&self) -> &Connection {
        &self.connection.as_ref().expect("the connection is returned only on drop").0
    }
}

impl DerefMut for Transaction {
    fn deref_mut(&mut self) -> &mut Connection {
        &mut self.connection.as_mut().expect("the connection is returned only on drop").0
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use crate::db::Database;
    use crate::domain::UserId;

    #[tokio::test]
    async fn a_panic_or_a_drop_rolls_back_only_its_own_part_of_a_batch() {
        let (_directory, database) = Database::open_temporary().await;
        let database = Arc::new(database);
        let tasks: Vec<_> = (0..60)
            .map(|user_id| {
                let database = database.clone();
                tokio::spawn(async move {
                    let mut tx = database.begin_write().await.unwrap();
                    tx.set_refuses_challenges(UserId(user_id), true).await.unwrap();
                    match user_id % 3 {
                        0 => tx.commit().await.unwrap(),
                        1 => drop(tx),
                        _ => std::panic::resume_unwind(Box::new(())),
                    }
                })
            })
            .collect();
        for (user_id, task) in (0..).zip(tasks) {
            assert_eq!(task.await.is_err(), user_id % 3 == 2);
            let saved = database
                .acquire_reader()
                .await
                .unwrap()
                .get_preferences(UserId(user_id))
                .await
                .unwrap();
            assert_eq!(saved.refuses_challenges, user_id % 3 == 0, "user {user_id}");
        }
    }
}
