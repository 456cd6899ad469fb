//! Deleting replaced standings and erased guilds, in batches.

use sqlx::{query, query_scalar};

use crate::db::{Connection, Result, Transaction};
use crate::domain::{Fingerprint, GuildId, PuzzleJob, Timestamp};

/// Builds a query that deletes up to `$limit` rows of `$table`, which `$key` identifies. Each limit
/// is chosen to dirty about a hundred pages.
macro_rules! delete_batch {
    ($table:literal, $key:literal, $limit:literal, $filter:literal) => {
        query!(
            "DELETE FROM "
                + $table
                + " WHERE ("
                + $key
                + ") IN (SELECT "
                + $key
                + " FROM "
                + $table
                + " WHERE "
                + $filter
                + " LIMIT "
                + $limit
                + ")"
        )
    };
}

/// Like `delete_batch!`, for the rows of standings sets that are not current.
macro_rules! delete_replaced_rows {
    ($table:literal, $key:literal, $limit:literal) => {
        delete_batch!(
            $table,
            $key,
            $limit,
            "standings_set IN (SELECT id FROM standings_sets WHERE NOT current)"
        )
    };
}

/// Like `delete_batch!`, for the rows of guilds that are being erased.
macro_rules! delete_erased_rows {
    ($table:literal, $key:literal, $limit:literal) => {
        delete_batch!($table, $key, $limit, "guild IN (SELECT guild FROM servers WHERE erasing)")
    };
}

impl Connection {
    /// Returns whether an erasure, a rebuild or a purge is pending, or a retained row has expired.
    pub async fn needs_maintenance(&mut self, now: Timestamp) -> Result<bool> {
        let query = query_scalar!(
            r#"SELECT EXISTS (SELECT 1 FROM standings_sets WHERE stale OR NOT current)
              OR EXISTS (SELECT 1 FROM servers WHERE erasing) OR EXISTS (SELECT 1 FROM erasures)
              OR EXISTS (SELECT 1 FROM retained_limits WHERE until <= ?1)
              OR EXISTS (SELECT 1 FROM advised_puzzles WHERE expires_at <= ?1) AS "exists!: bool""#,
            now
        );
        Ok(query.fetch_one(self.as_executor()).await?)
    }
}

impl Transaction {
    /// Deletes the data of `guild_id` that could still change, and records the erasure. Once its
    /// settings have `is_erasing`, [`purge_next_batch`](Self::purge_next_batch) deletes the rest.
    pub async fn delete_active_guild_data(&mut self, guild_id: GuildId) -> Result<()> {
        for query in [
            query!(
                "DELETE FROM outbox_jobs WHERE channel IN (
                  SELECT channel FROM matches WHERE guild = ?1 AND live = 1
                  UNION ALL SELECT channel FROM tournaments WHERE guild = ?1)",
                guild_id
            ),
            query!("DELETE FROM matches WHERE guild = ? AND live = 1", guild_id),
            query!(
                "DELETE FROM tournaments WHERE guild = ? AND stage IN ('open', 'running')",
                guild_id
            ),
            query!("DELETE FROM daily_posts WHERE guild = ?", guild_id),
            query!("DELETE FROM subscribers WHERE guild = ?", guild_id),
            query!("DELETE FROM season_posts WHERE guild = ?", guild_id),
            query!("DELETE FROM admin_log WHERE guild = ?", guild_id),
            query!("UPDATE standings_sets SET current = 0 WHERE guild = ?", guild_id),
        ] {
            query.execute(self.as_executor()).await?;
        }
        self.delete_guild_series_subscriptions(guild_id).await?;
        self.record_erasure(Fingerprint::from_guild(guild_id)).await?;
        self.cancel_job(PuzzleJob::DailyPost(guild_id)).await
    }

    /// Deletes one batch of rows, and returns whether more may remain. It must not run during a
    /// rebuild, whose draft it would delete.
    pub async fn purge_next_batch(&mut self) -> Result<bool> {
        for query in [
            delete_replaced_rows!("standings", "standings_set, member", "64"),
            delete_replaced_rows!("rating_changes", "standings_set, match_id, seat", "1024"),
            delete_batch!("standings_sets", "id", "64", "NOT current"),
            delete_erased_rows!("matches", "id", "64"),
            delete_erased_rows!("results", "id", "64"),
            delete_erased_rows!("tournaments", "id", "1"),
            query!(
                "UPDATE names SET guild = NULL, member = NULL, name = NULL WHERE rowid IN (
                  SELECT n.rowid FROM servers s CROSS JOIN names n ON n.guild = s.guild
                  WHERE erasing LIMIT 64)"
            ),
            delete_erased_rows!("bars", "guild, member", "64"),
            delete_erased_rows!("retained_limits", "rowid", "64"),
            delete_erased_rows!("puzzles", "guild, day", "1024"),
            delete_erased_rows!("puzzle_answers", "member, guild, day", "64"),
            delete_erased_rows!("solvers", "guild, member", "64"),
            delete_erased_rows!("runs", "guild, member, kind", "64"),
            delete_erased_rows!("podiums", "tournament, member", "64"),
        ] {
            if query.execute(self.as_executor()).await?.rows_affected() > 0 {
                return Ok(true);
            }
        }
        if self.purge_next_puzzle_post().await? {
            return Ok(true);
        }
        let guilds = query!("DELETE FROM servers WHERE erasing");
        if guilds.execute(self.as_executor()).await?.rows_affected() > 0 {
            self.request_scrub().await?;
        }
        Ok(false)
    }
}
