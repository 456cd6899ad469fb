//! Changes to the outbox that are not part of a larger transaction.

use super::{Result, Service};
use crate::domain::{ChannelId, Job};

impl Service {
    pub async fn enqueue_job(&self, channel_id: ChannelId, job: impl Into<Job>) -> Result<()> {
        let mut tx = self.database.begin_write().await?;
        tx.enqueue_job(channel_id, job).await?;
        Ok(tx.commit().await?)
    }

    /// Deletes `job`, whose work an interaction response has already done.
    pub async fn cancel_job(&self, job: impl Into<Job>) -> Result<()> {
        let mut tx = self.database.begin_write().await?;
        tx.cancel_job(job).await?;
        Ok(tx.commit().await?)
    }
}
