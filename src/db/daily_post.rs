//! The daily post's settings, subscribers and statistics.

use sqlx::{query, query_scalar};

use super::{Connection, Result, Transaction};
use crate::domain::{DailyPost, Day, GuildId, NamedCount, PostRecord, Timestamp, UserId};

impl Connection {
    pub async fn get_daily_post(&mut self, guild_id: GuildId) -> Result<Option<DailyPost>> {
        let query = query!(
            "SELECT enabled, channel, hour, language, unanswered, last_failure, last_day,
            last_channel, last_message, sent FROM daily_posts WHERE guild = ?",
            guild_id
        );
        Ok(query.fetch_optional(self.as_executor()).await?.map(|row| DailyPost {
            enabled: row.enabled,
            channel_id: row.channel,
            hour: row.hour,
            language: row.language,
            unanswered_count: row.unanswered,
            last_failure: row.last_failure,
            last_post: row.last_day.zip(row.last_channel).zip(row.sent).map(
                |((day, channel_id), sent_at)| PostRecord {
                    day,
                    channel_id,
                    message_id: row.last_message,
                    sent_at,
                },
            ),
        }))
    }

    pub async fn list_subscribers(&mut self, guild_id: GuildId) -> Result<Vec<UserId>> {
        let query = query_scalar!("SELECT member FROM subscribers WHERE guild = ?", guild_id);
        Ok(query.fetch_all(self.as_executor()).await?)
    }

    pub async fn count_solvers(&mut self, guild_id: GuildId, day: Day) -> Result<u32> {
        let query = query_scalar!(
            r#"SELECT count(*) AS "count: u32" FROM puzzle_answers
            WHERE guild = ? AND day = ? AND correct = 1"#,
            guild_id,
            day
        );
        Ok(query.fetch_one(self.as_executor()).await?)
    }

    /// Returns the names of up to `limit` solvers of the puzzle of `day`, in the order of their
    /// answers. Omits barred users.
    pub async fn list_solver_names(
        &mut self,
        guild_id: GuildId,
        day: Day,
        limit: u32,
    ) -> Result<Vec<String>> {
        let query = query_scalar!(
            r#"SELECT name AS "name!" FROM puzzle_answers CROSS JOIN names USING (guild, member)
            WHERE guild = ?1 AND day = ?2 AND correct = 1
              AND member NOT IN (SELECT member FROM bars WHERE guild = ?1)
            ORDER BY answered, name LIMIT ?3"#,
            guild_id,
            day,
            limit
        );
        Ok(query.fetch_all(self.as_executor()).await?)
    }

    /// Returns the users up to `max_rank` by puzzles solved from `first_day` to `last_day`. Includes
    /// every member of a tie, and omits barred users.
    pub async fn list_top_solvers(
        &mut self,
        guild_id: GuildId,
        [first_day, last_day]: [Day; 2],
        max_rank: u32,
    ) -> Result<Vec<NamedCount>> {
        let query = query!(
            r#"SELECT name AS "name!: String", solved AS "solved!: u32" FROM (
              SELECT name, solved, rank() OVER (ORDER BY solved DESC) AS rank
              FROM (SELECT guild, member, count(*) AS solved FROM puzzle_answers
                WHERE guild = ?1 AND day BETWEEN ?2 AND ?3 AND correct GROUP BY member
              ) CROSS JOIN names USING (guild, member)
              WHERE member NOT IN (SELECT member FROM bars WHERE guild = ?1)
            ) WHERE rank <= ?4 ORDER BY rank, name"#,
            guild_id,
            first_day,
            last_day,
            max_rank
        );
        Ok(query.map(|row| (row.name, row.solved)).fetch_all(self.as_executor()).await?)
    }

    /// Returns the users up to `max_rank` by wins against other users in `start..end`. Includes
    /// every member of a tie, and omits barred users.
    pub async fn list_top_winners(
        &mut self,
        guild_id: GuildId,
        [start, end]: [Timestamp; 2],
        max_rank: u32,
    ) -> Result<Vec<NamedCount>> {
        let query = query!(
            r#"SELECT name AS "name!: String", wins AS "wins!: u32" FROM (
              SELECT name, wins, rank() OVER (ORDER BY wins DESC) AS rank
              FROM (SELECT guild, member, count(*) AS wins FROM results INDEXED BY results_by_time
                WHERE guild = ?1 AND at >= ?2 AND at < ?3
                  AND score = 'W' AND opponent IS NOT NULL AND counts AND NOT voided GROUP BY member
              ) CROSS JOIN names USING (guild, member)
              WHERE member NOT IN (SELECT member FROM bars WHERE guild = ?1)
            ) WHERE rank <= ?4 ORDER BY rank, name"#,
            guild_id,
            start,
            end,
            max_rank
        );
        Ok(query.map(|row| (row.name, row.wins)).fetch_all(self.as_executor()).await?)
    }
}

impl Transaction {
    pub async fn save_daily_post(&mut self, guild_id: GuildId, post: &DailyPost) -> Result<()> {
        let query = query!(
            "REPLACE INTO daily_posts (guild, enabled, channel, hour, language, unanswered,
            last_failure, last_day, last_channel, last_message, sent)
            VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            guild_id,
            post.enabled,
            post.channel_id,
            post.hour,
            post.language,
            post.unanswered_count,
            post.last_failure,
            post.last_post.map(|last_post| last_post.day),
            post.last_post.map(|last_post| last_post.channel_id),
            post.last_post.and_then(|last_post| last_post.message_id),
            post.last_post.map(|last_post| last_post.sent_at)
        );
        query.execute(self.as_executor()).await?;
        Ok(())
    }

    pub async fn set_subscribed(
        &mut self,
        guild_id: GuildId,
        user_id: UserId,
        is_subscribed: bool,
    ) -> Result<()> {
        let query = if is_subscribed {
            query!(
                "INSERT OR IGNORE INTO subscribers (guild, member) VALUES (?, ?)",
                guild_id,
                user_id
            )
        } else {
            query!("DELETE FROM subscribers WHERE guild = ? AND member = ?", guild_id, user_id)
        };
        query.execute(self.as_executor()).await?;
        Ok(())
    }
}
