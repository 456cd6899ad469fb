//! The record of engine advice on open puzzles.

use sqlx::{query, query_scalar};

use super::columns::decode_stored_position;
use super::{Connection, Result, Transaction};
use crate::domain::{Timestamp, UserId};
use crate::engine::{Position, Rules};

/// Returns the value of `advised_puzzles.puzzle` for `puzzle`.
fn format_puzzle_key(puzzle: &Position) -> String {
    format!("{} {puzzle}", puzzle.rules())
}

impl Connection {
    /// Returns the daily puzzles of all guilds that are open at `now`, each with its latest end.
    /// With `heaps`, returns only the puzzle that has those heaps, in ascending order.
    pub async fn list_open_daily_puzzles(
        &mut self,
        now: Timestamp,
        heaps: Option<&[u64]>,
    ) -> Result<Vec<(Position, Timestamp)>> {
        let filter = match heaps.map(|heaps| Position::new(Rules::DISTRIBUTIVE, heaps)) {
            Some(Ok(position)) => Some(position.to_string()),
            Some(Err(_)) => return Ok(Vec::new()),
            None => None,
        };
        let query = query!(
            r#"SELECT position AS "position!", max(ends) AS "ends_at!: Timestamp" FROM puzzles
            WHERE ends > ?1 AND (?2 IS NULL OR position = ?2) GROUP BY position"#,
            now,
            filter
        );
        let query = query.try_map(|row| {
            Ok((decode_stored_position(Rules::DISTRIBUTIVE, &row.position)?, row.ends_at))
        });
        Ok(query.fetch_all(self.as_executor()).await?)
    }

    /// Returns whether `user_id` has received advice on `puzzle` that is unexpired at `now`.
    pub async fn has_received_advice(
        &mut self,
        user_id: UserId,
        puzzle: &Position,
        now: Timestamp,
    ) -> Result<bool> {
        let key = format_puzzle_key(puzzle);
        let query = query_scalar!(
            r#"SELECT EXISTS (SELECT 1 FROM advised_puzzles
                WHERE user_id = ? AND puzzle = ? AND expires_at > ?) AS "exists!: bool""#,
            user_id,
            key,
            now
        );
        Ok(query.fetch_one(self.as_executor()).await?)
    }
}

impl Transaction {
    /// Records that `user_id` has received advice on `puzzle`, which is open until `expires_at`.
    pub async fn save_advised_puzzle(
        &mut self,
        user_id: UserId,
        puzzle: &Position,
        expires_at: Timestamp,
    ) -> Result<()> {
        let key = format_puzzle_key(puzzle);
        let query = query!(
            "INSERT INTO advised_puzzles (user_id, puzzle, expires_at) VALUES (?1, ?2, ?3)
            ON CONFLICT DO UPDATE SET expires_at = ?3 WHERE expires_at < ?3",
            user_id,
            key,
            expires_at
        );
        query.execute(self.as_executor()).await?;
        Ok(())
    }

    /// Deletes the records of advice that have expired at `now`.
    pub async fn delete_expired_advice(&mut self, now: Timestamp) -> Result<()> {
        let query = query!("DELETE FROM advised_puzzles WHERE expires_at <= ?", now);
        query.execute(self.as_executor()).await?;
        Ok(())
    }
}
