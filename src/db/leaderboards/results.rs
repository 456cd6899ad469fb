//! The log of results, and each user's history.

use sqlx::{query, query_scalar};

use crate::db::columns::to_decode_error;
use crate::db::{Connection, Result, Transaction};
use crate::domain::{
    Accuracy, CareerStats, GuildId, MatchId, Opponent, PAGE_SIZE, PastResult, RatingChange,
    RatingHistory, ResultEntry, Score, Seconds, StandingsKey, UserId,
};
use crate::engine::Level;

/// The number of rated matches in a rating history.
const RATING_HISTORY_LENGTH: u32 = 100;

fn decode_opponent(user_id: Option<UserId>, level: Option<Level>) -> sqlx::Result<Opponent> {
    let opponent = user_id.map(Opponent::Member).or(level.map(Opponent::Engine));
    opponent.ok_or_else(|| to_decode_error("a result has neither an opponent nor a level"))
}

fn decode_rating_change(
    before: Option<f64>,
    after: Option<f64>,
    provisional: Option<bool>,
) -> Option<RatingChange> {
    Some(RatingChange { before: before?, after: after?, is_provisional: provisional? })
}

impl Connection {
    /// Returns the rating changes of `match_id` by seat, and whether its result is voided.
    pub(in crate::db) async fn get_rating_effect(
        &mut self,
        match_id: MatchId,
    ) -> Result<(Option<[RatingChange; 2]>, bool)> {
        let query = query!(
            r#"SELECT voided, before AS "before?", after AS "after?", provisional AS "provisional?: bool"
            FROM rated_results WHERE match_id = ? ORDER BY seat"#,
            match_id
        );
        let rows = query.fetch_all(self.as_executor()).await?;
        let changes = Vec::from_iter(
            rows.iter()
                .filter_map(|row| decode_rating_change(row.before, row.after, row.provisional)),
        );
        Ok((changes.try_into().ok(), rows.iter().any(|row| row.voided)))
    }

    /// Returns `page` of the results of `user_id` in `guild_id`, newest first, plus one result if a
    /// next page exists. Private games are listed only if `viewer_id` is their player.
    pub async fn list_history(
        &mut self,
        guild_id: GuildId,
        user_id: UserId,
        viewer_id: UserId,
        page: u32,
    ) -> Result<Vec<PastResult>> {
        let query = query!(
            r#"SELECT match_id, category, at, opponent, level, score, rated, counts, voided,
              before AS "before?", after AS "after?", provisional AS "provisional?: bool",
              opponent_name AS "opponent_name?: String"
            FROM rated_results WHERE id IN (SELECT id FROM results WHERE member = ?1 AND guild = ?2
              AND (member = ?5 OR level IS NULL OR NOT EXISTS
                (SELECT 1 FROM matches WHERE matches.id = match_id AND board_kind = 'private'))
              ORDER BY id DESC LIMIT ?3 + 1 OFFSET ?3 * ?4)
            ORDER BY id DESC"#,
            user_id,
            guild_id,
            PAGE_SIZE as u32,
            page,
            viewer_id
        )
        .try_map(|row| {
            Ok(PastResult {
                match_id: row.match_id,
                category: row.category,
                entry: ResultEntry {
                    user_id,
                    opponent: decode_opponent(row.opponent, row.level)?,
                    score: row.score,
                    rated: row.rated,
                    is_counted: row.counts,
                    finished_at: row.at,
                },
                opponent_name: row.opponent_name,
                rating_change: decode_rating_change(row.before, row.after, row.provisional),
                is_voided: row.voided,
            })
        });
        Ok(query.fetch_all(self.as_executor()).await?)
    }

    /// Returns the rating of `user_id` in `key` after each of their latest rated matches, preceded
    /// by their rating before the first of those.
    pub async fn get_rating_history(
        &mut self,
        key: StandingsKey,
        user_id: UserId,
    ) -> Result<RatingHistory> {
        let query = query!(
            "SELECT at, before, after FROM results r INDEXED BY results_by_member
            CROSS JOIN rating_changes c ON (c.match_id, c.seat) = (r.match_id, r.seat) AND c.standings_set =
              (SELECT id FROM standings_sets WHERE current AND (guild, season, category) = (?2, ?3, ?4))
            WHERE member = ?1 AND guild = ?2 ORDER BY r.id DESC LIMIT ?5",
            user_id,
            key.guild_id,
            key.season,
            key.category,
            RATING_HISTORY_LENGTH
        );
        let rows = query.fetch_all(self.as_executor()).await?;
        let start = rows.last().map(|row| (row.at - Seconds::minutes(5), row.before));
        Ok(start.into_iter().chain(rows.iter().rev().map(|row| (row.at, row.after))).collect())
    }

    /// Returns the results of `user_id` in `guild_id`, with those against `rival_id` also listed apart.
    pub async fn get_career_stats(
        &mut self,
        guild_id: GuildId,
        user_id: UserId,
        rival_id: UserId,
    ) -> Result<CareerStats> {
        let query = query!(
            r#"SELECT
              group_concat(score, '' ORDER BY id) FILTER (WHERE opponent IS NOT NULL) AS "members?: String",
              group_concat(score, '') FILTER (WHERE opponent IS NULL) AS "engine?: String",
              group_concat(score, '') FILTER (WHERE opponent = ?) AS "rival?: String",
              coalesce(sum(chances), 0) AS "chances!: u32", coalesce(sum(kept), 0) AS "kept!: u32"
            FROM results WHERE member = ? AND guild = ? AND NOT voided"#,
            rival_id,
            user_id,
            guild_id
        );
        let row = query.fetch_one(self.as_executor()).await?;
        let parse_scores = |letters: Option<String>| {
            letters.unwrap_or_default().split("").filter_map(Score::from_name).collect()
        };
        Ok(CareerStats {
            against_members: parse_scores(row.members),
            against_engine: parse_scores(row.engine),
            against_viewer: parse_scores(row.rival),
            accuracy: Accuracy { n_position_count: row.chances, winning_move_count: row.kept },
        })
    }

    /// Returns up to `limit` results that count toward `key` and follow `cursor`, each with its own
    /// cursor and its match.
    pub async fn list_result_entries(
        &mut self,
        key: StandingsKey,
        cursor: i64,
        limit: usize,
    ) -> Result<Vec<(i64, MatchId, ResultEntry)>> {
        let query = query!(
            r#"SELECT id AS "id!", match_id, member, opponent, level, score, rated, at FROM results
            WHERE (guild, season, category, seat) = (?, ?, ?, 0) AND id > ? AND counts AND NOT voided
            ORDER BY id LIMIT ?"#,
            key.guild_id,
            key.season,
            key.category,
            cursor,
            limit as i64
        )
        .try_map(|row| {
            let entry = ResultEntry {
                user_id: row.member,
                opponent: decode_opponent(row.opponent, row.level)?,
                score: row.score,
                rated: row.rated,
                is_counted: true,
                finished_at: row.at,
            };
            Ok((row.id, row.match_id, entry))
        });
        Ok(query.fetch_all(self.as_executor()).await?)
    }

    /// Returns the match in `guild_id` that `user_id` finished last.
    pub async fn get_last_match_id(
        &mut self,
        guild_id: GuildId,
        user_id: UserId,
    ) -> Result<Option<MatchId>> {
        let query = query_scalar!(
            "SELECT match_id FROM results WHERE member = ? AND guild = ? ORDER BY id DESC LIMIT 1",
            user_id,
            guild_id
        );
        Ok(query.fetch_optional(self.as_executor()).await?)
    }
}

impl Transaction {
    /// Appends the result `entry` of `match_id` to the log, as one row for each user who played.
    pub async fn insert_result(
        &mut self,
        key: StandingsKey,
        match_id: MatchId,
        entry: &ResultEntry,
        accuracy: [Accuracy; 2],
    ) -> Result<()> {
        let user_ids = Vec::from_iter(entry.list_user_ids());
        let level = if let Opponent::Engine(level) = entry.opponent { Some(level) } else { None };
        let scores = [entry.score, entry.score.to_opponent_score()];
        for (seat, user_id) in user_ids.iter().enumerate() {
            let query = query!(
                "INSERT INTO results (match_id, seat, guild, season, category, at, member, opponent,
                  level, score, rated, counts, chances, kept)
                VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                match_id,
                seat as u8,
                key.guild_id,
                key.season,
                key.category,
                entry.finished_at,
                user_id,
                user_ids.get(1 - seat),
                level,
                scores[seat],
                entry.rated,
                entry.is_counted,
                accuracy[seat].n_position_count,
                accuracy[seat].winning_move_count
            );
            query.execute(self.as_executor()).await?;
        }
        Ok(())
    }

    /// Voids the result of `match_id`, and marks the standings that counted it as stale.
    pub async fn void_result(&mut self, match_id: MatchId) -> Result<()> {
        for query in [
            query!(
                "UPDATE standings_sets SET stale = stale + 1 WHERE current AND (guild, season, category) IN
                  (SELECT guild, season, category FROM results WHERE match_id = ? AND counts AND NOT voided)",
                match_id
            ),
            query!("UPDATE results SET voided = 1 WHERE match_id = ?", match_id),
        ] {
            query.execute(self.as_executor()).await?;
        }
        Ok(())
    }
}
