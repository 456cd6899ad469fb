//! Exports and erases the data of problems and races.

use sqlx::{query, query_as, query_scalar};

use crate::db::{Connection, Result, Transaction};
use crate::domain::{
    ChannelId, Day, GuildId, Job, PuzzleJob, PuzzleKind, PuzzlePostId, PuzzleResultRow,
    RetainedLimit, Timestamp, UserId,
};

/// The number of a user's latest posts that are rendered again after a bar or an erasure.
const MAX_CORRECTED_POSTS: u32 = 20;

impl Connection {
    /// Returns `limit` results of the daily puzzles, problems and races in `season`, from `offset`.
    /// Omits barred users.
    pub async fn list_puzzle_results(
        &mut self,
        guild_id: GuildId,
        season: u32,
        limit: u32,
        offset: u32,
    ) -> Result<Vec<PuzzleResultRow>> {
        let query = query_as!(
            PuzzleResultRow,
            r#"SELECT kind AS "kind!: PuzzleKind", post AS "post_id?: PuzzlePostId", day AS "day?: Day",
              at AS "at?: Timestamp", member AS "user_id!: UserId", score AS "score!: u32",
              seconds AS "seconds?: u32",
              (SELECT name FROM names WHERE guild = ?1 AND member = page.member) AS "name?: String"
            FROM (SELECT * FROM (
              SELECT 'daily' AS kind, NULL AS post, day, answered AS at, member, correct AS score,
                NULL AS seconds
              FROM puzzles CROSS JOIN puzzle_answers USING (guild, day)
              WHERE guild = ?1 AND season = ?2 AND answer IS NOT NULL
              UNION ALL SELECT iif(run_kind IS NULL, 'problem', 'race'), post, NULL, created, member,
                score, iif(run_kind IS NULL, NULL, elapsed)
              FROM puzzle_posts CROSS JOIN puzzle_entries ON post = id WHERE guild = ?1 AND season = ?2)
              WHERE member NOT IN (SELECT member FROM bars WHERE guild = ?1)
              ORDER BY post, day, score DESC, seconds, member LIMIT ?3 OFFSET ?4) page"#,
            guild_id,
            season,
            limit,
            offset
        );
        Ok(query.fetch_all(self.as_executor()).await?)
    }

    /// Returns a JSON object with the posts that `user_id` has created and entered. Omits a race's
    /// seed, which determines its positions.
    pub async fn export_puzzle_post_data(&mut self, user_id: UserId) -> Result<String> {
        let query = query_scalar!(
            r#"SELECT json_object(
              'posted', json((SELECT json_group_array(json_object('id', id,
                  'server', CAST(guild AS TEXT), 'channel', CAST(channel AS TEXT),
                  'message', CAST(message AS TEXT), 'created', created, 'ends', ends, 'game', game,
                  'misere', misere, 'takes', takes, 'position', position, 'race', run_kind))
                FROM puzzle_posts WHERE author = ?1)),
              'entered', json((SELECT json_group_array(json_object('id', id,
                  'server', CAST(guild AS TEXT), 'answer', answer, 'score', score, 'misses', misses,
                  'seconds', elapsed))
                FROM puzzle_entries CROSS JOIN puzzle_posts ON id = post WHERE member = ?1))
            ) AS "json!: String""#,
            user_id
        );
        Ok(query.fetch_one(self.as_executor()).await?)
    }
}

impl Transaction {
    /// Queues an update of the latest posts that name `user_id`, in `guild_id` or in all guilds.
    pub async fn queue_puzzle_post_updates(
        &mut self,
        guild_id: Option<GuildId>,
        user_id: UserId,
    ) -> Result<()> {
        let query = query!(
            r#"SELECT id AS "id!: PuzzlePostId", channel AS "channel!: ChannelId" FROM puzzle_posts
            WHERE id IN (SELECT post FROM puzzle_entries WHERE member = ?1
                UNION SELECT id FROM puzzle_posts WHERE author = ?1)
              AND guild = coalesce(?2, guild) ORDER BY ends DESC LIMIT ?3"#,
            user_id,
            guild_id,
            MAX_CORRECTED_POSTS
        );
        let query = query.map(|row| (row.channel, Job::from(PuzzleJob::PuzzlePost(row.id))));
        let jobs = query.fetch_all(self.as_executor()).await?;
        self.enqueue_jobs(&jobs).await
    }

    /// Deletes the entries of `user_id`, anonymizes their posts and ends their problems.
    /// Retains, until each open post ends, that they have entered it.
    pub async fn erase_user_from_puzzle_posts(
        &mut self,
        user_id: UserId,
        now: Timestamp,
    ) -> Result<()> {
        self.queue_puzzle_post_updates(None, user_id).await?;
        let query = query!(
            "UPDATE puzzle_posts SET author = NULL, ends = iif(run_kind IS NULL, min(ends, ?2), ends)
            WHERE author = ?1",
            user_id,
            now
        );
        query.execute(self.as_executor()).await?;
        let query = query!(
            "INSERT INTO retained_limits (member, guild, kind, other, until)
            SELECT member, guild, ?3, id, p.ends FROM puzzle_entries CROSS JOIN puzzle_posts p ON id = post
            WHERE member = ?1 AND p.ends > ?2",
            user_id,
            now,
            RetainedLimit::PuzzlePost
        );
        query.execute(self.as_executor()).await?;
        let query = query!("DELETE FROM puzzle_entries WHERE member = ?", user_id);
        query.execute(self.as_executor()).await?;
        Ok(())
    }

    /// Deletes one post of a guild that is being erased, and returns whether there was one.
    pub async fn purge_next_puzzle_post(&mut self) -> Result<bool> {
        let query = query_scalar!(
            r#"SELECT id AS "id!: PuzzlePostId" FROM puzzle_posts
            WHERE guild IN (SELECT guild FROM servers WHERE erasing) LIMIT 1"#
        );
        let Some(id) = query.fetch_optional(self.as_executor()).await? else { return Ok(false) };
        query!("DELETE FROM puzzle_entries WHERE post = ?", id).execute(self.as_executor()).await?;
        query!("DELETE FROM puzzle_posts WHERE id = ?", id).execute(self.as_executor()).await?;
        self.cancel_job(PuzzleJob::PuzzlePost(id)).await?;
        self.cancel_job(PuzzleJob::PuzzleDeadline(id)).await?;
        Ok(true)
    }
}
