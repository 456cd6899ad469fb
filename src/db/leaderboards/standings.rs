//! Standings and rating changes, which are computed from the log of results.
//!
//! A batch of rows is bound as one JSON array. That loses no precision: `serde_json` writes at most
//! 17 significant digits, and SQLite rounds up to 19 correctly.

use sqlx::types::Json;
use sqlx::{query, query_scalar};

use crate::db::{Connection, Result, Transaction};
use crate::domain::{MatchId, Rating, RatingChange, Standing, StandingsKey, UserId};

/// The id of a standings set: the current standings of a [`StandingsKey`], or a rebuild's draft.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct StandingsId(pub(in crate::db) i64);

/// A standings set that does not reflect a change to the log.
#[derive(Debug, Clone, Copy)]
pub struct StaleStandings {
    pub key: StandingsKey,
    id: StandingsId,
    change_count: i64,
}

impl Connection {
    /// Returns the current standings set of `key`, if any result has counted toward it.
    pub async fn get_standings_id(&mut self, key: StandingsKey) -> Result<Option<StandingsId>> {
        let query = query_scalar!(
            r#"SELECT id AS "id!: StandingsId" FROM standings_sets
            WHERE current AND (guild, season, category) = (?, ?, ?)"#,
            key.guild_id,
            key.season,
            key.category
        );
        Ok(query.fetch_optional(self.as_executor()).await?)
    }

    /// Returns the standing of `user_id` in `standings_id`, or the default if none is stored.
    pub async fn get_standing(
        &mut self,
        standings_id: StandingsId,
        user_id: UserId,
    ) -> Result<Standing> {
        let query = query!(
            "SELECT rating, deviation, volatility, rated_at, played, wins, level, streak
            FROM standings WHERE standings_set = ? AND member = ?",
            standings_id,
            user_id
        );
        let Some(row) = query.fetch_optional(self.as_executor()).await? else {
            return Ok(Standing::default());
        };
        let rating = match (row.rating, row.deviation, row.volatility, row.rated_at) {
            (Some(value), Some(deviation), Some(volatility), Some(updated_at)) => {
                Some(Rating { value, deviation, volatility, updated_at })
            }
            _ => None,
        };
        Ok(Standing {
            rating,
            played: row.played,
            wins: row.wins,
            level: row.level,
            streak: row.streak,
        })
    }

    /// Returns a stale standings set. During an erasure it returns none, because the log then has one
    /// user under two ids.
    pub async fn find_stale_standings(&mut self) -> Result<Option<StaleStandings>> {
        let query = query!(
            r#"SELECT id AS "id!: StandingsId", stale, guild, season, category FROM standings_sets
            WHERE current AND stale AND NOT EXISTS (SELECT 1 FROM erasures)"#
        );
        Ok(query.fetch_optional(self.as_executor()).await?.map(|row| StaleStandings {
            key: StandingsKey { guild_id: row.guild, season: row.season, category: row.category },
            id: row.id,
            change_count: row.stale,
        }))
    }
}

impl Transaction {
    pub async fn insert_standings_set(
        &mut self,
        key: StandingsKey,
        is_current: bool,
    ) -> Result<StandingsId> {
        let query = query!(
            "INSERT INTO standings_sets (guild, season, category, current) VALUES (?, ?, ?, ?)",
            key.guild_id,
            key.season,
            key.category,
            is_current
        );
        Ok(StandingsId(query.execute(self.as_executor()).await?.last_insert_rowid()))
    }

    /// Replaces `stale` with `draft_id`, unless the log has changed again since `stale` was read.
    pub async fn replace_standings_set(
        &mut self,
        stale: StaleStandings,
        draft_id: StandingsId,
    ) -> Result<()> {
        let demote = query!(
            "UPDATE standings_sets SET current = 0 WHERE current AND id = ? AND stale = ?",
            stale.id,
            stale.change_count
        );
        if demote.execute(self.as_executor()).await?.rows_affected() > 0 {
            let promote = query!("UPDATE standings_sets SET current = 1 WHERE id = ?", draft_id);
            promote.execute(self.as_executor()).await?;
        }
        Ok(())
    }

    pub async fn save_standings(
        &mut self,
        standings_id: StandingsId,
        standings: &[(UserId, Standing)],
    ) -> Result<()> {
        let rows = Vec::from_iter(standings.iter().map(|&(user_id, standing)| {
            let Standing { rating, played, wins, level, streak } = standing;
            let rating = rating.map(|r| (r.value, r.deviation, r.volatility, r.updated_at));
            (user_id, played, wins, level, streak, rating)
        }));
        let query = query!(
            "REPLACE INTO standings (standings_set, member, played, wins, level, streak,
              rating, deviation, volatility, rated_at)
            SELECT ?, value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4,
              value ->> '$[5][0]', value ->> '$[5][1]', value ->> '$[5][2]', value ->> '$[5][3]'
            FROM json_each(?)",
            standings_id,
            Json(rows)
        );
        query.execute(self.as_executor()).await?;
        Ok(())
    }

    /// Inserts each match's `changes`, which are indexed by seat.
    pub async fn insert_rating_changes(
        &mut self,
        standings_id: StandingsId,
        changes: &[(MatchId, [RatingChange; 2])],
    ) -> Result<()> {
        if changes.is_empty() {
            return Ok(());
        }
        let rows = Vec::from_iter(changes.iter().flat_map(|&(match_id, by_seat)| {
            (0..2)
                .zip(by_seat)
                .map(move |(seat, c)| (match_id, seat, c.before, c.after, c.is_provisional))
        }));
        let query = query!(
            "INSERT INTO rating_changes (standings_set, match_id, seat, before, after, provisional)
            SELECT ?, value ->> 0, value ->> 1, value ->> 2, value ->> 3, value ->> 4 FROM json_each(?)",
            standings_id,
            Json(rows)
        );
        query.execute(self.as_executor()).await?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::db::Database;
    use crate::domain::{Category, GuildId, Timestamp};

    #[tokio::test]
    async fn ratings_are_stored_exactly() {
        let (_directory, database) = Database::open_temporary().await;
        let (mut tx, mut rng) = (database.begin_write().await.unwrap(), StdRng::seed_from_u64(1));
        let key = StandingsKey { guild_id: GuildId(1), season: 1, category: Category::Nim };
        let standings_id = tx.insert_standings_set(key, true).await.unwrap();
        let standings = Vec::from_iter((0..3000).map(|index| {
            let rating = (index > 0).then(|| Rating {
                value: rng.random_range(-500.0..3500.0),
                deviation: rng.random_range(20.0..350.0),
                volatility: rng.random_range(0.0..0.1),
                updated_at: Timestamp(index),
            });
            (UserId(i64::MAX - index), Standing { rating, played: 4, wins: 3, level: 2, streak: 1 })
        }));
        tx.save_standings(standings_id, &standings).await.unwrap();
        for (user_id, expected) in standings {
            assert_eq!(tx.get_standing(standings_id, user_id).await.unwrap(), expected);
        }
    }
}
