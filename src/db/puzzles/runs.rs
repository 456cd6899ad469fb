//! Practice runs, rushes, and the rushes in a race.

use sqlx::{query, query_scalar};

use super::{decode_puzzle, decode_takes};
use crate::db::{Connection, Result, Transaction};
use crate::domain::{
    GuildId, PuzzlePostId, RACE_ENTRY_DURATION, RUSH_DURATION, Run, RunKind, RunOptions, Seconds,
    Timestamp, UserId,
};
use crate::engine::Position;

/// The columns that store a run's current puzzle.
struct PuzzleColumns {
    position: Option<String>,
    takes: Option<String>,
    ends: Option<Timestamp>,
}

impl PuzzleColumns {
    fn from_run(run: &Run) -> Self {
        let (position, ends) = run.puzzle.clone().unzip();
        let takes = position.as_ref().map_or(run.takes, |position| position.rules().takes());
        Self {
            position: position.map(|position| position.to_string()),
            takes: takes.map(|takes| takes.to_string()),
            ends,
        }
    }

    fn decode(&self) -> sqlx::Result<Option<(Position, Timestamp)>> {
        let position =
            self.position.as_ref().map(|text| decode_puzzle(text, self.takes.as_deref()));
        Ok(position.transpose()?.zip(self.ends))
    }
}

impl Connection {
    /// Returns the current puzzle of each active run of `user_id`, in any guild and any race.
    pub async fn list_active_run_puzzles(
        &mut self,
        user_id: UserId,
        now: Timestamp,
    ) -> Result<Vec<Position>> {
        let query = query!(
            r#"SELECT position AS "position!", takes FROM runs WHERE member = ?1 AND +ends > ?2
            UNION ALL SELECT position, takes FROM puzzle_entries WHERE member = ?1 AND +ends > ?2"#,
            user_id,
            now
        );
        let query = query.try_map(|row| decode_puzzle(&row.position, row.takes.as_deref()));
        Ok(query.fetch_all(self.as_executor()).await?)
    }

    /// Returns the latest run of each kind that `user_id` has started in `guild_id`.
    pub async fn list_runs(&mut self, guild_id: GuildId, user_id: UserId) -> Result<Vec<Run>> {
        let query = query!(
            "SELECT kind, best, best_at, score, misses, position, takes, ends, revision FROM runs
            WHERE guild = ? AND member = ? ORDER BY kind",
            guild_id,
            user_id
        );
        let query = query.try_map(|row| {
            Ok(Run {
                kind: row.kind,
                takes: decode_takes(row.takes.as_deref())?.filter(|_| row.kind.has_custom_takes()),
                best_score: row.best,
                best_at: row.best_at,
                score: row.score,
                miss_count: row.misses,
                puzzle: PuzzleColumns { position: row.position, takes: row.takes, ends: row.ends }
                    .decode()?,
                revision: row.revision,
            })
        });
        Ok(query.fetch_all(self.as_executor()).await?)
    }

    /// Returns the latest run of `kind`, or an unstarted one.
    pub async fn get_run(
        &mut self,
        guild_id: GuildId,
        user_id: UserId,
        kind: RunKind,
    ) -> Result<Run> {
        let run = self.list_runs(guild_id, user_id).await?.into_iter().find(|run| run.kind == kind);
        Ok(run.unwrap_or(Run::new(RunOptions { kind, takes: None })))
    }

    /// Returns the rush of `user_id` in a race that has `options`, or an unstarted one.
    pub async fn get_race_run(
        &mut self,
        post_id: PuzzlePostId,
        user_id: UserId,
        options: RunOptions,
    ) -> Result<Run> {
        let query = query!(
            r#"SELECT score AS "score: u32", misses AS "misses: u32", position, takes,
              ends AS "ends: Timestamp", revision AS "revision: u32"
            FROM puzzle_entries WHERE post = ? AND member = ?"#,
            post_id,
            user_id
        );
        let query = query.try_map(|row| {
            Ok(Run {
                score: row.score,
                miss_count: row.misses,
                puzzle: PuzzleColumns { position: row.position, takes: row.takes, ends: row.ends }
                    .decode()?,
                revision: row.revision,
                ..Run::new(options)
            })
        });
        Ok(query.fetch_optional(self.as_executor()).await?.unwrap_or(Run::new(options)))
    }
}

impl Transaction {
    pub async fn save_run(&mut self, guild_id: GuildId, user_id: UserId, run: &Run) -> Result<()> {
        let puzzle = PuzzleColumns::from_run(run);
        let query = query!(
            "REPLACE INTO runs (guild, member, kind, best, best_at, score, misses, position, takes,
            ends, revision) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            guild_id,
            user_id,
            run.kind,
            run.best_score,
            run.best_at,
            run.score,
            run.miss_count,
            puzzle.position,
            puzzle.takes,
            puzzle.ends,
            run.revision
        );
        query.execute(self.as_executor()).await?;
        Ok(())
    }

    /// Stores the rush of `user_id` in a race. `elapsed` is `Some` after a correct answer.
    pub async fn save_race_run(
        &mut self,
        post_id: PuzzlePostId,
        user_id: UserId,
        run: &Run,
        elapsed: Option<Seconds>,
    ) -> Result<()> {
        let puzzle = PuzzleColumns::from_run(run);
        let query = query!(
            "INSERT INTO puzzle_entries (post, member, score, misses, position, takes, ends, revision,
              elapsed) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9)
            ON CONFLICT DO UPDATE SET score = ?3, misses = ?4, position = ?5, takes = ?6, ends = ?7,
              revision = ?8, elapsed = coalesce(?9, elapsed)",
            post_id,
            user_id,
            run.score,
            run.miss_count,
            puzzle.position,
            puzzle.takes,
            puzzle.ends,
            run.revision,
            elapsed.map(|elapsed| elapsed.0)
        );
        query.execute(self.as_executor()).await?;
        Ok(())
    }

    /// Extends each rush of `user_id` by its overlap with `start..end`. With `None`, extends every
    /// rush and the time to enter every race. Returns the affected races, with duplicates.
    pub async fn extend_rush_deadlines(
        &mut self,
        [start, end]: [Timestamp; 2],
        user_id: Option<UserId>,
    ) -> Result<Vec<PuzzlePostId>> {
        // A period that began during the interval gets its full duration, ?3, from `end`.
        let query = query!(
            "UPDATE runs SET ends = ?2 + min(ends - ?1, ?3)
            WHERE ends > ?1 AND ends < ?2 + ?3 AND member = coalesce(?4, member) AND kind GLOB 'rush*'",
            start,
            end,
            RUSH_DURATION.0,
            user_id
        );
        query.execute(self.as_executor()).await?;
        let query = query_scalar!(
            r#"UPDATE puzzle_entries SET ends = ?2 + min(ends - ?1, ?3)
            WHERE ends > ?1 AND ends < ?2 + ?3 AND member = coalesce(?4, member)
            RETURNING post AS "post!: PuzzlePostId""#,
            start,
            end,
            RUSH_DURATION.0,
            user_id
        );
        let mut post_ids = query.fetch_all(self.as_executor()).await?;
        if user_id.is_none() {
            let query = query_scalar!(
                r#"UPDATE puzzle_posts SET ends = ?2 + min(ends - ?1, ?3)
                WHERE ends > ?1 AND ends < ?2 + ?3 AND run_kind IS NOT NULL
                RETURNING id AS "id!: PuzzlePostId""#,
                start,
                end,
                RACE_ENTRY_DURATION.0
            );
            post_ids.extend(query.fetch_all(self.as_executor()).await?);
        }
        Ok(post_ids)
    }
}
