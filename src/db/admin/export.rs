//! A season's records, in parts that each fit in one message.

use sqlx::{query_as, query_scalar};

use crate::db::{Connection, Result};
use crate::domain::{
    Category, GuildId, MAX_ENTRANTS, PuzzleResultRow, ResultRow, StandingRow, TournamentId, UserId,
};

/// The maximum number of rows in one file. With the longest names, a part is under 10 MB.
const MAX_ROWS: u32 = 6_000;
const MAX_TOURNAMENTS: u32 = MAX_ROWS / MAX_ENTRANTS as u32;

#[derive(Debug, Clone)]
pub struct SeasonPart {
    pub standings: Vec<StandingRow>,
    pub results: Vec<ResultRow>,
    pub tournament_ids: Vec<TournamentId>,
    pub puzzle_results: Vec<PuzzleResultRow>,
    pub has_next: bool,
}

impl Connection {
    /// Returns the part with index `part` of `season` in `guild_id`.
    pub async fn get_season_part(
        &mut self,
        guild_id: GuildId,
        season: u32,
        part: u32,
    ) -> Result<SeasonPart> {
        // Each query returns one extra row if a next part exists.
        let standings = query_as!(
            StandingRow,
            r#"SELECT category AS "category!: Category", rank AS "rank?: u32",
              member AS "user_id!: UserId", rating AS "rating?", deviation AS "deviation?",
              played AS "played!: u32", wins AS "wins!: u32", level AS "level!: u8",
              (SELECT name FROM names WHERE guild = ?1 AND member = page.member) AS "name?: String"
            FROM (SELECT category, s.*, iif(rating IS NULL, NULL, rank() OVER by_rating) AS rank
              FROM standings_sets l CROSS JOIN standings s ON standings_set = l.id
              WHERE current AND guild = ?1 AND season = ?2 AND member > 0
                AND member NOT IN (SELECT member FROM bars WHERE guild = ?1)
              WINDOW by_rating AS (PARTITION BY category ORDER BY rating - 2 * deviation DESC, rating DESC)
              ORDER BY category, rank NULLS LAST, wins DESC, member LIMIT ?3 + 1 OFFSET ?3 * ?4) page"#,
            guild_id,
            season,
            MAX_ROWS,
            part
        );
        let mut standings = standings.fetch_all(self.as_executor()).await?;
        let results = query_as!(
            ResultRow,
            r#"SELECT match_id, at AS finished_at, category, member AS user_id, opponent AS opponent_id,
              level, score, rated AS is_rated, voided AS is_voided,
              (SELECT name FROM names WHERE guild = ?1 AND member = r.member) AS "name?: String",
              (SELECT name FROM names WHERE guild = ?1 AND member = r.opponent) AS "opponent_name?: String",
              (SELECT tournament FROM matches WHERE id = r.match_id) AS "tournament_id?: TournamentId"
            FROM results r WHERE id IN (SELECT id FROM results INDEXED BY results_by_season
              WHERE guild = ?1 AND season = ?2 AND seat = 0 ORDER BY id LIMIT ?3 + 1 OFFSET ?3 * ?4)
            ORDER BY id"#,
            guild_id,
            season,
            MAX_ROWS,
            part
        );
        let mut results = results.fetch_all(self.as_executor()).await?;
        let tournament_ids = query_scalar!(
            r#"SELECT id AS "id!: TournamentId" FROM tournaments
            WHERE guild = ?1 AND season = ?2 AND rounds <> '[]' ORDER BY id LIMIT ?3 + 1 OFFSET ?3 * ?4"#,
            guild_id,
            season,
            MAX_TOURNAMENTS,
            part
        );
        let mut tournament_ids = tournament_ids.fetch_all(self.as_executor()).await?;
        let offset = part.saturating_mul(MAX_ROWS);
        let mut puzzle_results =
            self.list_puzzle_results(guild_id, season, MAX_ROWS + 1, offset).await?;
        let has_next = remove_extra_row(&mut standings, MAX_ROWS)
            | remove_extra_row(&mut results, MAX_ROWS)
            | remove_extra_row(&mut tournament_ids, MAX_TOURNAMENTS)
            | remove_extra_row(&mut puzzle_results, MAX_ROWS);
        Ok(SeasonPart { standings, results, tournament_ids, puzzle_results, has_next })
    }
}

/// Removes the row of `rows` past `limit`, and returns whether there was one.
fn remove_extra_row<T>(rows: &mut Vec<T>, limit: u32) -> bool {
    rows.len() > limit as usize && rows.pop().is_some()
}
