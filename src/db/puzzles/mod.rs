//! Daily puzzles, answers to them and to problems, and users' statistics.

mod posts;
mod records;
mod runs;

use sqlx::{query, query_as, query_scalar};

use super::columns::{columns, decode_stored_position, decode_takes};
use super::{Connection, Result, Transaction};
use crate::domain::{
    Day, GuildId, PuzzleAnswer, PuzzleKind, PuzzlePost, PuzzlePostId, PuzzleRecord, Timestamp,
    UserId,
};
use crate::engine::{Position, Rules};

columns!(i64, |id| id.0, |raw| Some(Self(raw)) => PuzzlePostId);
columns!(&str, |kind| kind.name(), |raw| Self::from_name(raw) => PuzzleKind);

/// A user's progress on a puzzle that they can answer once.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PuzzleProgress {
    Unseen,
    Seen,
    Answered(StoredAnswer),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct StoredAnswer {
    /// The output of [`PuzzleAnswer::to_stored_text`].
    pub text: String,
    /// Whether the answer is correct and counts.
    pub is_credited: bool,
}

impl StoredAnswer {
    pub fn new(answer: &PuzzleAnswer, is_counted: bool) -> Self {
        Self { text: answer.to_stored_text(), is_credited: is_counted && answer.is_correct() }
    }
}

impl PuzzleProgress {
    fn from_row(row: Option<(Option<String>, bool)>) -> Self {
        match row {
            None => Self::Unseen,
            Some((None, _)) => Self::Seen,
            Some((Some(text), is_credited)) => Self::Answered(StoredAnswer { text, is_credited }),
        }
    }
}

/// Decodes a generated puzzle, which is a subtraction game if it has `takes`.
fn decode_puzzle(text: &str, takes: Option<&str>) -> sqlx::Result<Position> {
    let rules = decode_takes(takes)?.map_or(Rules::DISTRIBUTIVE, Rules::subtraction);
    decode_stored_position(rules, text)
}

impl Connection {
    pub async fn get_daily_puzzle(
        &mut self,
        guild_id: GuildId,
        day: Day,
    ) -> Result<Option<Position>> {
        let query = query_scalar!(
            "SELECT position FROM puzzles WHERE guild = ? AND day = ?",
            guild_id,
            day
        );
        let text = query.fetch_optional(self.as_executor()).await?;
        Ok(text.map(|text| decode_puzzle(&text, None)).transpose()?)
    }

    /// Returns the progress of `user_id` on the daily puzzle of `day`.
    pub async fn get_puzzle_progress(
        &mut self,
        guild_id: GuildId,
        day: Day,
        user_id: UserId,
    ) -> Result<PuzzleProgress> {
        let query = query!(
            "SELECT answer, correct FROM puzzle_answers WHERE member = ? AND guild = ? AND day = ?",
            user_id,
            guild_id,
            day
        );
        let query = query.map(|row| (row.answer, row.correct));
        Ok(PuzzleProgress::from_row(query.fetch_optional(self.as_executor()).await?))
    }

    pub async fn get_problem_progress(
        &mut self,
        post_id: PuzzlePostId,
        user_id: UserId,
    ) -> Result<PuzzleProgress> {
        let query = query!(
            "SELECT answer, score FROM puzzle_entries WHERE post = ? AND member = ?",
            post_id,
            user_id
        );
        let query = query.map(|row| (row.answer, row.score > 0));
        Ok(PuzzleProgress::from_row(query.fetch_optional(self.as_executor()).await?))
    }

    /// Returns the open daily puzzles that `user_id` has not answered, and has either opened or
    /// can open in a guild that stores their name.
    pub async fn list_unanswered_puzzles(
        &mut self,
        user_id: UserId,
        now: Timestamp,
    ) -> Result<Vec<Position>> {
        // A guild's local date is within a day of the UTC date, which bounds both index ranges.
        let query = query!(
            r#"SELECT position AS "position!" FROM puzzle_answers CROSS JOIN puzzles USING (guild, day)
            WHERE member = ?1 AND day >= ?2 / 86400 - 1 AND answer IS NULL AND ends > ?2
            UNION SELECT position FROM names CROSS JOIN puzzles p USING (guild)
            WHERE member = ?1 AND day >= ?2 / 86400 - 1 AND +ends > ?2 AND NOT EXISTS (
              SELECT 1 FROM puzzle_answers WHERE member = ?1 AND guild = p.guild AND day = p.day)"#,
            user_id,
            now
        );
        let query = query.try_map(|row| decode_puzzle(&row.position, None));
        Ok(query.fetch_all(self.as_executor()).await?)
    }

    pub async fn get_puzzle_record(
        &mut self,
        guild_id: GuildId,
        user_id: UserId,
    ) -> Result<PuzzleRecord> {
        let query = query_as!(
            PuzzleRecord,
            "SELECT solved AS solved_count, streak, best_streak, last_solved, streak_ends
            FROM solvers
            WHERE guild = ? AND member = ?",
            guild_id,
            user_id
        );
        Ok(query.fetch_optional(self.as_executor()).await?.unwrap_or_default())
    }
}

impl Transaction {
    /// Stores `puzzle` unless `day` has one, updates its end time, and returns the stored puzzle.
    pub async fn upsert_daily_puzzle(
        &mut self,
        guild_id: GuildId,
        (day, ends_at): (Day, Timestamp),
        puzzle: &Position,
    ) -> Result<Position> {
        let query = query_scalar!(
            "INSERT INTO puzzles (guild, day, position, ends, season)
            VALUES (?1, ?2, ?3, ?4, coalesce((SELECT season FROM servers WHERE guild = ?1), 1))
            ON CONFLICT DO UPDATE SET ends = ?4 RETURNING position",
            guild_id,
            day,
            puzzle.to_string(),
            ends_at
        );
        Ok(decode_puzzle(&query.fetch_one(self.as_executor()).await?, None)?)
    }

    /// Stores the answer of `user_id` to the puzzle of `day`. `None` records only that they saw it.
    pub async fn save_daily_answer(
        &mut self,
        (guild_id, day): (GuildId, Day),
        user_id: UserId,
        answer: Option<&StoredAnswer>,
        now: Timestamp,
    ) -> Result<()> {
        let query = query!(
            "REPLACE INTO puzzle_answers (member, guild, day, answer, correct, answered)
            VALUES (?, ?, ?, ?, ?, ?)",
            user_id,
            guild_id,
            day,
            answer.map(|answer| &answer.text),
            answer.is_some_and(|answer| answer.is_credited),
            answer.map(|_| now)
        );
        query.execute(self.as_executor()).await?;
        Ok(())
    }

    pub async fn save_problem_answer(
        &mut self,
        post: &PuzzlePost,
        user_id: UserId,
        answer: &StoredAnswer,
        now: Timestamp,
    ) -> Result<()> {
        let query = query!(
            "INSERT INTO puzzle_entries (post, member, answer, score, elapsed) VALUES (?, ?, ?, ?, ?)",
            post.id,
            user_id,
            answer.text,
            answer.is_credited,
            answer.is_credited.then_some(now.0 - post.created_at.0)
        );
        query.execute(self.as_executor()).await?;
        Ok(())
    }

    pub async fn save_puzzle_record(
        &mut self,
        guild_id: GuildId,
        user_id: UserId,
        record: &PuzzleRecord,
    ) -> Result<()> {
        let query = query!(
            "REPLACE INTO solvers (guild, member, solved, streak, best_streak, last_solved,
            streak_ends) VALUES (?, ?, ?, ?, ?, ?, ?)",
            guild_id,
            user_id,
            record.solved_count,
            record.streak,
            record.best_streak,
            record.last_solved,
            record.streak_ends
        );
        query.execute(self.as_executor()).await?;
        Ok(())
    }
}
