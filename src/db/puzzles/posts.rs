//! Problems and races, and their rankings.

use sqlx::{query, query_as, query_scalar};

use super::decode_takes;
use crate::db::columns::{decode_rules, decode_stored_position};
use crate::db::{Connection, Result, Transaction};
use crate::domain::{
    ChannelId, ChannelLocation, GuildId, InstanceNonce, Language, MessageId, OpenProblem,
    POST_RATE_WINDOW, PostCounts, PostedPuzzle, PuzzleKind, PuzzlePost, PuzzlePostId, Race,
    RankedEntry, RunKind, RunOptions, Seconds, Timestamp, UserId,
};
use crate::engine::{Game, Position, Rules};

fn decode_problem(
    game: Game,
    misere: bool,
    takes: Option<&str>,
    text: &str,
) -> sqlx::Result<Position> {
    decode_stored_position(decode_rules(game, misere, takes)?, text)
}

impl Connection {
    pub async fn get_puzzle_post(&mut self, id: PuzzlePostId) -> Result<Option<PuzzlePost>> {
        let query = query!(
            r#"SELECT nonce AS "nonce: InstanceNonce", guild AS "guild: GuildId",
              channel AS "channel: ChannelId", message AS "message: MessageId",
              language AS "language: Language", author AS "author: UserId",
              created AS "created: Timestamp", ends AS "ends: Timestamp", game AS "game: Game",
              misere AS "misere: bool", takes, position, run_kind AS "run_kind: RunKind", seed
            FROM puzzle_posts WHERE id = ?"#,
            id
        );
        let query = query.try_map(|row| {
            let takes = row.takes.as_deref();
            let puzzle = match row.run_kind.zip(row.seed) {
                Some((kind, seed)) => PostedPuzzle::Race(Race {
                    options: RunOptions { kind, takes: decode_takes(takes)? },
                    seed,
                }),
                None => {
                    let text = row.position.unwrap_or_default();
                    PostedPuzzle::Problem(decode_problem(
                        row.game.unwrap_or_default(),
                        row.misere,
                        takes,
                        &text,
                    )?)
                }
            };
            Ok(PuzzlePost {
                id,
                nonce: row.nonce,
                location: ChannelLocation { guild_id: row.guild, channel_id: row.channel },
                message_id: row.message,
                language: row.language,
                author_id: row.author,
                created_at: row.created,
                ends_at: row.ends,
                puzzle,
            })
        });
        Ok(query.fetch_optional(self.as_executor()).await?)
    }

    /// Returns the open posts in the channel of `location`, and those elsewhere in its guild that
    /// `user_id` has created or entered, by end time.
    pub async fn list_open_puzzle_posts(
        &mut self,
        location: ChannelLocation,
        user_id: Option<UserId>,
        now: Timestamp,
    ) -> Result<Vec<PuzzlePost>> {
        let query = query_scalar!(
            r#"SELECT id AS "id!: PuzzlePostId" FROM puzzle_posts WHERE guild = ?1 AND ends > ?2
              AND (channel = ?3 OR author = ?4
                OR EXISTS (SELECT 1 FROM puzzle_entries WHERE post = id AND member = ?4))
            ORDER BY ends, id"#,
            location.guild_id,
            now,
            location.channel_id,
            user_id
        );
        let mut posts = Vec::new();
        for id in query.fetch_all(self.as_executor()).await? {
            posts.extend(self.get_puzzle_post(id).await?);
        }
        Ok(posts)
    }

    /// Returns the problems of all guilds that are open at `now`.
    pub async fn list_open_problems(&mut self, now: Timestamp) -> Result<Vec<OpenProblem>> {
        let query = query!(
            r#"SELECT guild AS "guild: GuildId", author AS "author: UserId", game AS "game!: Game",
              misere AS "misere: bool", takes, position AS "position!", ends AS "ends: Timestamp"
            FROM puzzle_posts WHERE ends > ? AND position IS NOT NULL"#,
            now
        );
        let query = query.try_map(|row| {
            Ok(OpenProblem {
                guild_id: row.guild,
                author_id: row.author,
                position: decode_problem(
                    row.game,
                    row.misere,
                    row.takes.as_deref(),
                    &row.position,
                )?,
                ends_at: row.ends,
            })
        });
        Ok(query.fetch_all(self.as_executor()).await?)
    }

    /// Counts the posts in `guild_id` that limit a new post of `kind` by `author_id`.
    pub async fn count_puzzle_posts(
        &mut self,
        guild_id: GuildId,
        author_id: UserId,
        kind: PuzzleKind,
        now: Timestamp,
    ) -> Result<PostCounts> {
        let query = query_as!(
            PostCounts,
            r#"SELECT count(*) AS "open_in_guild!: u32",
              count(*) FILTER (WHERE author = ?2) AS "open_by_author!: u32",
              (SELECT count(*) FROM puzzle_posts WHERE author = ?2 AND created > ?5 AND +guild = ?1)
                AS "recent_by_author!: u32"
            FROM puzzle_posts WHERE guild = ?1 AND ends > ?4 AND (run_kind IS NOT NULL) = ?3"#,
            guild_id,
            author_id,
            kind == PuzzleKind::Race,
            now,
            now - POST_RATE_WINDOW
        );
        Ok(query.fetch_one(self.as_executor()).await?)
    }

    /// Returns the entries of `post` by rank, and by name within a rank. Omits barred users.
    pub async fn list_ranked_entries(&mut self, post: &PuzzlePost) -> Result<Vec<RankedEntry>> {
        let query = query!(
            r#"SELECT rank() OVER (ORDER BY score DESC, elapsed) AS "rank!: u32",
              e.member AS "member!: UserId", name AS "name!", score AS "score!: u32",
              elapsed AS "elapsed?: i64", ends AS "ends?: Timestamp"
            FROM puzzle_entries e CROSS JOIN names n ON (n.guild, n.member) = (?2, e.member)
            WHERE post = ?1 AND e.member NOT IN (SELECT member FROM bars WHERE guild = ?2)
            ORDER BY 1, name"#,
            post.id,
            post.location.guild_id
        );
        let query = query.map(|row| RankedEntry {
            rank: row.rank,
            user_id: row.member,
            name: row.name,
            score: row.score,
            elapsed: row.elapsed.map(Seconds),
            deadline: row.ends,
        });
        Ok(query.fetch_all(self.as_executor()).await?)
    }
}

impl Transaction {
    /// Stores `post` in its guild's current season, and returns its id. Ignores `post.id`.
    pub async fn insert_puzzle_post(&mut self, post: &PuzzlePost) -> Result<PuzzlePostId> {
        let (position, race) = match &post.puzzle {
            PostedPuzzle::Problem(position) => (Some(position), None),
            PostedPuzzle::Race(race) => (None, Some(race)),
        };
        let rules = position.map(Position::rules);
        let takes = rules.and_then(Rules::takes).or(race.and_then(|race| race.options.takes));
        let query = query!(
            "INSERT INTO puzzle_posts (guild, nonce, channel, language, author, created, ends, game,
              misere, takes, position, run_kind, seed, season)
            VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13,
              coalesce((SELECT season FROM servers WHERE guild = ?1), 1))",
            post.location.guild_id,
            post.nonce,
            post.location.channel_id,
            post.language,
            post.author_id,
            post.created_at,
            post.ends_at,
            rules.map(Rules::game),
            rules.is_some_and(Rules::is_misere),
            takes.map(|takes| takes.to_string()),
            position.map(ToString::to_string),
            race.map(|race| race.options.kind),
            race.map(|race| race.seed)
        );
        Ok(PuzzlePostId(query.execute(self.as_executor()).await?.last_insert_rowid()))
    }

    /// Stores `message_id`, unless the post already has a message.
    pub async fn set_puzzle_post_message(
        &mut self,
        id: PuzzlePostId,
        message_id: MessageId,
    ) -> Result<()> {
        let query = query!(
            "UPDATE puzzle_posts SET message = ? WHERE id = ? AND message IS NULL",
            message_id,
            id
        );
        query.execute(self.as_executor()).await?;
        Ok(())
    }

    /// Closes the post at `now`, unless it is already closed.
    pub async fn end_puzzle_post(&mut self, id: PuzzlePostId, now: Timestamp) -> Result<()> {
        let query = query!("UPDATE puzzle_posts SET ends = min(ends, ?) WHERE id = ?", now, id);
        query.execute(self.as_executor()).await?;
        Ok(())
    }
}
