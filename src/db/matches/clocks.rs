//! Queries for the clock scheduler.

use std::ops::Range;

use sqlx::{query, query_scalar};

use crate::db::{Connection, Result, Transaction};
use crate::domain::{ChannelId, ChannelLocation, DueMatch, Match, MatchId, Timestamp};

impl Connection {
    /// Returns up to `limit` matches whose deadline is in `deadlines`. The latest come first, so
    /// that a backlog delays no game whose players are still there.
    pub async fn list_due_matches(
        &mut self,
        deadlines: Range<Timestamp>,
        limit: u32,
    ) -> Result<Vec<DueMatch>> {
        let query = query!(
            r#"SELECT id AS "id!", guild, channel, host, guest, deadline AS "deadline!",
                phase <> '"offered"' AS "has_started!: bool"
            FROM matches WHERE deadline >= ? AND deadline < ? ORDER BY deadline DESC LIMIT ?"#,
            deadlines.start,
            deadlines.end,
            limit
        );
        let query = query.map(|row| DueMatch {
            id: row.id,
            deadline: row.deadline,
            member_ids: [Some(row.host), row.guest],
            location: ChannelLocation { guild_id: row.guild, channel_id: row.channel },
            has_started: row.has_started,
        });
        Ok(query.fetch_all(self.as_executor()).await?)
    }

    /// Returns whether the match `id` is at the revision at which a restore reopened it.
    pub async fn is_unchanged_since_restore(&mut self, id: MatchId) -> Result<bool> {
        let query = query_scalar!(
            r#"SELECT EXISTS (SELECT 1 FROM matches WHERE id = ? AND restored_at = revision)
                AS "found!: bool""#,
            id
        );
        Ok(query.fetch_one(self.as_executor()).await?)
    }

    /// Returns another channel of `matchup`'s guild in which each player has recently played a
    /// public game, and which both can therefore see.
    pub async fn find_shared_channel(&mut self, matchup: &Match) -> Result<Option<ChannelId>> {
        let query = query_scalar!(
            r#"WITH played AS (
                SELECT * FROM (SELECT * FROM matches WHERE host = ?1 ORDER BY created DESC LIMIT 50)
                UNION ALL
                SELECT * FROM (SELECT * FROM matches WHERE guest = ?1 ORDER BY created DESC LIMIT 50)
                UNION ALL
                SELECT * FROM (SELECT * FROM matches WHERE host = ?2 ORDER BY created DESC LIMIT 50)
                UNION ALL
                SELECT * FROM (SELECT * FROM matches WHERE guest = ?2 ORDER BY created DESC LIMIT 50))
            SELECT channel AS "channel!: ChannelId" FROM played
            WHERE guild = ?3 AND channel <> ?4 AND games <> '[]' AND tournament IS NULL
                AND board_kind = 'channel'
            GROUP BY channel HAVING max(host = ?1 OR guest IS ?1) AND max(host = ?2 OR guest IS ?2)
            ORDER BY count(*) DESC LIMIT 1"#,
            matchup.host,
            matchup.guest.as_member(),
            matchup.location.guild_id,
            matchup.location.channel_id
        );
        Ok(query.fetch_optional(self.as_executor()).await?)
    }

    pub async fn get_last_health_check(&mut self) -> Result<Option<Timestamp>> {
        let query = query_scalar!("SELECT at FROM last_health_check");
        Ok(query.fetch_optional(self.as_executor()).await?)
    }
}

impl Transaction {
    pub async fn save_last_health_check(&mut self, time: Timestamp) -> Result<()> {
        let query = query!("REPLACE INTO last_health_check (id, at) VALUES (1, ?)", time);
        query.execute(self.as_executor()).await?;
        Ok(())
    }
}
