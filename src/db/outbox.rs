//! The outbox: posts and edits that are due now or at a set time. They survive a restart.

use sqlx::types::Json;
use sqlx::{query, query_scalar};

use super::{Connection, Result, Transaction};
use crate::domain::{ChannelId, Job, QueuedJob, Timestamp};

impl Connection {
    /// Returns the channel of the job that has been due the longest, ignoring `busy_channels`.
    pub async fn find_due_channel(
        &mut self,
        busy_channels: &[ChannelId],
        now: Timestamp,
    ) -> Result<Option<ChannelId>> {
        let busy_channels = Json(busy_channels);
        let query = query_scalar!(
            r#"SELECT channel AS "channel: ChannelId" FROM outbox_jobs
            WHERE +channel NOT IN (SELECT value FROM json_each(?)) AND due <= ?
            ORDER BY due, id LIMIT 1"#,
            busy_channels,
            now
        );
        Ok(query.fetch_optional(self.as_executor()).await?)
    }

    /// Returns the first job in the queue of `channel_id` that is due at `now`.
    pub async fn get_next_job(
        &mut self,
        channel_id: ChannelId,
        now: Timestamp,
    ) -> Result<Option<QueuedJob>> {
        let query = query!(
            r#"SELECT id AS "id!", job, nonce, revision, failure_count AS "failure_count: u32"
            FROM outbox_jobs WHERE channel = ? AND +due <= ? ORDER BY id LIMIT 1"#,
            channel_id,
            now
        );
        Ok(query.fetch_optional(self.as_executor()).await?.map(|row| QueuedJob {
            id: row.id,
            channel_id,
            job: row.job.0,
            nonce: row.nonce,
            revision: row.revision,
            failure_count: row.failure_count,
        }))
    }

    pub async fn is_job_queued(&mut self, job: impl Into<Job>) -> Result<bool> {
        let job = Json(job.into());
        let query = query_scalar!(
            r#"SELECT EXISTS (SELECT 1 FROM outbox_jobs WHERE job = ?) AS "is_queued!: bool""#,
            job
        );
        Ok(query.fetch_one(self.as_executor()).await?)
    }
}

impl Transaction {
    /// Queues `job` for `channel_id`. If it is already queued, it keeps its position.
    pub async fn enqueue_job(&mut self, channel_id: ChannelId, job: impl Into<Job>) -> Result<()> {
        self.enqueue_jobs(&[(channel_id, job.into())]).await
    }

    /// Queues `jobs` in order. A job that is already queued keeps its position. One that was
    /// rescheduled after a failure becomes due, because its content has changed.
    pub async fn enqueue_jobs(&mut self, jobs: &[(ChannelId, Job)]) -> Result<()> {
        if jobs.is_empty() {
            return Ok(());
        }
        let jobs = Json(jobs);
        let query = query!(
            "INSERT INTO outbox_jobs (channel, job, nonce)
            SELECT value ->> 0, value -> 1, random() FROM json_each(?) WHERE true ORDER BY key
            ON CONFLICT DO UPDATE SET revision = revision + 1, due = iif(failure_count > 0, 0, due)",
            jobs
        );
        query.execute(self.as_executor()).await?;
        self.has_enqueued_job = true;
        Ok(())
    }

    /// Queues `job` to run at `due`, replacing it if it is already queued.
    pub async fn schedule_job(
        &mut self,
        channel_id: ChannelId,
        job: impl Into<Job>,
        due: Timestamp,
    ) -> Result<()> {
        let job = Json(job.into());
        let query = query!(
            "REPLACE INTO outbox_jobs (channel, job, due, nonce) VALUES (?, ?, ?, random())",
            channel_id,
            job,
            due
        );
        query.execute(self.as_executor()).await?;
        Ok(())
    }

    /// Makes no queued job of `channel_id` due before `due`. The jobs keep their order.
    pub async fn postpone_jobs(&mut self, channel_id: ChannelId, due: Timestamp) -> Result<()> {
        let query =
            query!("UPDATE outbox_jobs SET due = max(due, ?) WHERE channel = ?", due, channel_id);
        query.execute(self.as_executor()).await?;
        Ok(())
    }

    /// Deletes `job` if it is queued.
    pub async fn cancel_job(&mut self, job: impl Into<Job>) -> Result<()> {
        let job = Json(job.into());
        query!("DELETE FROM outbox_jobs WHERE job = ?", job).execute(self.as_executor()).await?;
        Ok(())
    }

    /// Deletes `queued` after it has run. If it was enqueued again in the meantime, moves it to the
    /// back of its queue instead, so that a frequent job cannot starve the others.
    pub async fn complete_job(&mut self, queued: QueuedJob) -> Result<()> {
        let QueuedJob { id, revision, .. } = queued;
        let query = query!("DELETE FROM outbox_jobs WHERE id = ? AND revision = ?", id, revision);
        if query.execute(self.as_executor()).await?.rows_affected() == 0 {
            self.requeue_job(id, Timestamp(0), 0).await?;
        }
        Ok(())
    }

    /// Counts a failure of `queued`, and makes it wait until `due` while later jobs run.
    pub async fn reschedule_failed_job(&mut self, queued: QueuedJob, due: Timestamp) -> Result<()> {
        self.requeue_job(queued.id, due, queued.failure_count + 1).await
    }

    /// Moves job `id`, if it still exists, to the back of its queue. It is not due before `due`.
    async fn requeue_job(&mut self, id: i64, due: Timestamp, failure_count: u32) -> Result<()> {
        // `job` is unique, so the new row replaces the old one under a higher id.
        let query = query!(
            "REPLACE INTO outbox_jobs (channel, job, nonce, due, failure_count)
            SELECT channel, job, nonce, max(due, ?), ? FROM outbox_jobs WHERE id = ?",
            due,
            failure_count,
            id
        );
        query.execute(self.as_executor()).await?;
        Ok(())
    }
}
