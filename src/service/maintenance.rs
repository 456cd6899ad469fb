//! The slow work that follows a void or an erasure. It runs in short transactions, so that moves are
//! not delayed, and resumes after a restart.

use super::{Result, Service};
use crate::domain::{GuildId, GuildSettings};

impl Service {
    /// Finishes erasures, rebuilds stale standings, and deletes replaced, erased or expired rows.
    pub async fn run_maintenance(&self) -> Result<()> {
        let _guard = self.maintenance_lock.lock().await;
        let mut db = self.database.acquire_reader().await?;
        let mut has_more = db.needs_maintenance(self.now()).await?
            || db.has_unplayed_challenges(self.now()).await?;
        drop(db);
        while has_more {
            self.finish_erasures().await?;
            let stale = self.database.acquire_reader().await?.find_stale_standings().await?;
            if let Some(stale) = stale {
                self.rebuild_standings(stale).await?;
                continue;
            }
            let mut tx = self.database.begin_write().await?;
            has_more =
                tx.purge_next_batch().await? || tx.delete_unplayed_challenges(self.now()).await?;
            tx.delete_expired_limits(self.now()).await?;
            tx.delete_expired_advice(self.now()).await?;
            self.database.commit_step(tx).await?;
        }
        Ok(())
    }

    /// Starts erasing `guild_id`, and leaves no log entry. [`run_maintenance`](Self::run_maintenance)
    /// finishes the erasure.
    pub async fn erase_guild(&self, guild_id: GuildId) -> Result<()> {
        let mut tx = self.database.begin_write().await?;
        tx.delete_active_guild_data(guild_id).await?;
        tx.save_settings(guild_id, &GuildSettings { is_erasing: true, ..Default::default() })
            .await?;
        Ok(tx.commit().await?)
    }

    /// Returns whether erased data of `guild_id` may still be in the database or its log.
    pub async fn is_erasing(&self, guild_id: GuildId) -> Result<bool> {
        let mut db = self.database.acquire_reader().await?;
        Ok(db.get_settings(guild_id).await?.is_erasing || db.get_pending_scrub().await?.is_some())
    }

    /// After an erasure, truncates the write-ahead log, which holds older copies of erased names.
    pub async fn scrub_erased_names(&self) -> Result<()> {
        let Some(scrub_id) = self.database.acquire_reader().await?.get_pending_scrub().await?
        else {
            return Ok(());
        };
        self.database.truncate_wal().await?;
        let mut tx = self.database.begin_write().await?;
        tx.complete_scrub(scrub_id).await?;
        Ok(tx.commit().await?)
    }
}
