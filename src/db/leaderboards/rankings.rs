//! Leaderboards. Each is sorted by two expressions, in the order of one index.

use sqlx::{query_as, query_scalar};

use super::standings::StandingsId;
use crate::db::{Connection, Result};
use crate::domain::{
    GuildId, Leaderboard, LeaderboardKind, LeaderboardRow, LeaderboardScore, PAGE_SIZE,
    StandingsKey, UserId,
};

/// A user's row with its sort key, before it is ranked.
struct Entry {
    user_id: UserId,
    name: Option<String>,
    major: f64,
    minor: f64,
    is_barred: bool,
}

impl Entry {
    fn into_row(self, kind: LeaderboardKind, rank: u32) -> LeaderboardRow {
        let Self { user_id, name, major, minor, .. } = self;
        let score = match kind {
            LeaderboardKind::Rating => {
                LeaderboardScore::Rating { value: minor, lower_bound: major }
            }
            LeaderboardKind::Wins => {
                LeaderboardScore::Wins { wins: major as u32, played: minor as u32 }
            }
            LeaderboardKind::Ladder => {
                LeaderboardScore::Ladder { level: major as u8, streak: minor as u32 }
            }
            LeaderboardKind::Puzzle => {
                LeaderboardScore::Puzzle { solved: major as u32, best_streak: minor as u32 }
            }
            LeaderboardKind::Practice
            | LeaderboardKind::PracticeFour
            | LeaderboardKind::PracticeSubtraction => {
                LeaderboardScore::Practice { best: major as u32 }
            }
            LeaderboardKind::Rush
            | LeaderboardKind::RushFour
            | LeaderboardKind::RushSubtraction => LeaderboardScore::Rush { best: major as u32 },
        };
        LeaderboardRow { rank, user_id, name, score }
    }
}

/// The queries of one leaderboard. They omit erased users and, unless stated, barred ones.
trait Ranking {
    /// Returns the entries from `offset` on, barred ones included, because testing each skipped row
    /// would double the time. There are enough for a page and one more entry, whoever is barred.
    async fn list_window(&self, db: &mut Connection, offset: u32) -> sqlx::Result<Vec<Entry>>;

    /// Counts the barred entries that are listed before `entry`.
    async fn count_barred_before(&self, db: &mut Connection, entry: &Entry) -> sqlx::Result<u32>;

    async fn get_entry(&self, db: &mut Connection, user_id: UserId) -> sqlx::Result<Option<Entry>>;

    /// Counts the entries whose sort key is better than that of `entry`.
    async fn count_better(&self, db: &mut Connection, entry: &Entry) -> sqlx::Result<u32>;

    /// Counts the entries that have the sort key of `entry` and are listed before it.
    async fn count_tied_before(&self, db: &mut Connection, entry: &Entry) -> sqlx::Result<u32>;
}

/// Declares a [`Ranking`] of the rows of `$table` that satisfy `$scope` and `$filter`.
///
/// In `$scope`, `?1` is the struct's first field and `?2` its guild. `$major` is sorted in descending
/// order, and `$minor` in `$direction`, with `$better` as the matching comparison. A bound on the
/// sort key precedes `$filter`, because SQLite seeks to the first of two bounds on one column.
macro_rules! ranking {
    (
        $name:ident($scope_type:ty): $table:literal, $index:literal, $scope:literal, $filter:literal,
        $major:literal, $minor:literal, $direction:literal, $better:literal
    ) => {
        struct $name($scope_type, GuildId);

        impl Ranking for $name {
            async fn list_window(&self, db: &mut Connection, offset: u32) -> sqlx::Result<Vec<Entry>> {
                let query = query_as!(
                    Entry,
                    r#"SELECT member AS "user_id!: UserId", CAST("# + $major + r#" AS REAL) AS "major!: f64",
                      CAST("# + $minor + r#" AS REAL) AS "minor!: f64",
                      (SELECT name FROM names WHERE guild = ?2 AND member = page.member) AS "name?: String",
                      member IN (SELECT member FROM bars WHERE guild = ?2) AS "is_barred!: bool"
                    FROM "# + $table + " page WHERE " + $scope + " AND member IN (
                      SELECT member FROM " + $table + " INDEXED BY " + $index + " WHERE " + $scope + "
                        AND " + $filter + "
                      ORDER BY " + $major + " DESC, " + $minor + " " + $direction + ", member DESC
                      LIMIT ?4 + 1 + (SELECT count(*) FROM bars WHERE guild = ?2) OFFSET ?3)
                    ORDER BY +" + $major + " DESC, " + $minor + " " + $direction + ", member DESC",
                    self.0, self.1, offset, PAGE_SIZE as u32
                );
                query.fetch_all(db.as_executor()).await
            }

            async fn count_barred_before(&self, db: &mut Connection, entry: &Entry) -> sqlx::Result<u32> {
                let query = query_scalar!(
                    r#"SELECT count(*) AS "count!: u32" FROM bars WHERE guild = ?2 AND EXISTS (
                      SELECT 1 FROM "# + $table + " WHERE " + $scope + " AND member = bars.member
                        AND " + $filter + " AND (" + $major + " > ?3 OR " + $major + " = ?3
                          AND (" + $minor + $better + "?4 OR " + $minor + " = ?4 AND member > ?5)))",
                    self.0, self.1, entry.major, entry.minor, entry.user_id
                );
                query.fetch_one(db.as_executor()).await
            }

            async fn get_entry(&self, db: &mut Connection, user_id: UserId) -> sqlx::Result<Option<Entry>> {
                let query = query_as!(
                    Entry,
                    r#"SELECT member AS "user_id!: UserId", CAST("# + $major + r#" AS REAL) AS "major!: f64",
                      CAST("# + $minor + r#" AS REAL) AS "minor!: f64",
                      (SELECT name FROM names WHERE guild = ?2 AND member = ?3) AS "name?: String",
                      FALSE AS "is_barred!: bool"
                    FROM "# + $table + " WHERE " + $scope + " AND " + $filter + " AND member = ?3
                      AND member NOT IN (SELECT member FROM bars WHERE guild = ?2)",
                    self.0, self.1, user_id
                );
                query.fetch_optional(db.as_executor()).await
            }

            async fn count_better(&self, db: &mut Connection, entry: &Entry) -> sqlx::Result<u32> {
                // Barred users are subtracted afterwards, so that the long counts read only the index.
                let query = query_scalar!(
                    "SELECT (SELECT count(*) FROM " + $table + " INDEXED BY " + $index + "
                        WHERE " + $scope + " AND " + $major + " > ?3 AND " + $filter + ")
                      + (SELECT count(*) FROM " + $table + " INDEXED BY " + $index + "
                        WHERE " + $scope + " AND " + $major + " = ?3 AND " + $minor + $better + "?4
                          AND " + $filter + ")
                      - (SELECT count(*) FROM bars WHERE guild = ?2 AND EXISTS (SELECT 1 FROM " + $table + "
                        WHERE " + $scope + " AND member = bars.member AND " + $filter + "
                          AND (" + $major + " > ?3 OR " + $major + " = ?3 AND " + $minor + $better + r#"?4)))
                    AS "count!: u32""#,
                    self.0, self.1, entry.major, entry.minor
                );
                query.fetch_one(db.as_executor()).await
            }

            async fn count_tied_before(&self, db: &mut Connection, entry: &Entry) -> sqlx::Result<u32> {
                let query = query_scalar!(
                    r#"SELECT count(*) AS "count!: u32" FROM "# + $table + " INDEXED BY " + $index + "
                    WHERE " + $scope + " AND " + $major + " = ?3 AND " + $minor + " = ?4 AND member > ?5
                      AND member NOT IN (SELECT member FROM bars WHERE guild = ?2) AND " + $filter,
                    self.0, self.1, entry.major, entry.minor, entry.user_id
                );
                query.fetch_one(db.as_executor()).await
            }
        }
    };
}

ranking! {
    RatingRanking(StandingsId): "standings", "standings_by_rating", "standings_set = ?1",
    "rating IS NOT NULL AND member > 0", "rating - 2 * deviation", "rating", "DESC", ">"
}
ranking! {
    WinsRanking(StandingsId): "standings", "standings_by_wins", "standings_set = ?1",
    "played > 0 AND member > 0", "wins", "played", "ASC", "<"
}
ranking! {
    LadderRanking(StandingsId): "standings", "standings_by_level", "standings_set = ?1",
    "level > 0 AND member > 0", "level", "streak", "DESC", ">"
}
ranking! {
    PuzzleRanking(GuildId): "solvers", "solvers_by_solved", "guild = ?1",
    "solved > 0", "solved", "best_streak", "DESC", ">"
}
ranking! {
    RunRanking(&'static str): "runs", "runs_by_best", "guild = ?2 AND kind = ?1",
    "best > 0", "best", "best_at", "ASC", "<"
}

impl Connection {
    /// Returns `page` of the leaderboard of `kind`, and the row of `user_id` on any page. A kind that
    /// is not seasonal uses only the guild of `key`.
    pub async fn get_leaderboard(
        &mut self,
        kind: LeaderboardKind,
        key: StandingsKey,
        page: u32,
        user_id: Option<UserId>,
    ) -> Result<Leaderboard> {
        let guild_id = key.guild_id;
        let standings_id =
            if kind.is_seasonal() { self.get_standings_id(key).await? } else { None };
        let request = PageRequest { kind, page, user_id };
        match (kind, standings_id) {
            (LeaderboardKind::Rating, Some(id)) => {
                request.load_page(self, RatingRanking(id, guild_id)).await
            }
            (LeaderboardKind::Wins, Some(id)) => {
                request.load_page(self, WinsRanking(id, guild_id)).await
            }
            (LeaderboardKind::Ladder, Some(id)) => {
                request.load_page(self, LadderRanking(id, guild_id)).await
            }
            _ if kind.is_seasonal() => Ok(Leaderboard::default()),
            (LeaderboardKind::Puzzle, _) => {
                request.load_page(self, PuzzleRanking(guild_id, guild_id)).await
            }
            _ => request.load_page(self, RunRanking(kind.name(), guild_id)).await,
        }
    }
}

struct PageRequest {
    kind: LeaderboardKind,
    page: u32,
    user_id: Option<UserId>,
}

impl PageRequest {
    async fn load_page(self, db: &mut Connection, ranking: impl Ranking) -> Result<Leaderboard> {
        let offset = self.page.saturating_mul(PAGE_SIZE as u32);
        let window = ranking.list_window(db, offset).await?;
        // Each barred entry before the window moves the page one entry later.
        let shift = match window.first().filter(|_| offset > 0) {
            Some(first) => ranking.count_barred_before(db, first).await?,
            None => 0,
        };
        let listed = window.into_iter().filter(|entry| !entry.is_barred);
        let entries = Vec::from_iter(listed.skip(shift as usize));
        let mut leaderboard =
            Leaderboard { has_next: entries.len() > PAGE_SIZE, ..Leaderboard::default() };
        let mut previous = None;
        for (entry, index) in entries.into_iter().take(PAGE_SIZE).zip(offset..) {
            let sort_key = (entry.major, entry.minor);
            let rank = match previous {
                Some((rank, previous_key)) if previous_key == sort_key => rank,
                None if index > 0 => {
                    index.saturating_sub(ranking.count_tied_before(db, &entry).await?) + 1
                }
                _ => index + 1,
            };
            previous = Some((rank, sort_key));
            leaderboard.rows.push(entry.into_row(self.kind, rank));
        }
        if let Some(user_id) = self.user_id
            && let Some(entry) = ranking.get_entry(db, user_id).await?
        {
            let rank = ranking.count_better(db, &entry).await? + 1;
            leaderboard.own_row = Some(entry.into_row(self.kind, rank));
        }
        Ok(leaderboard)
    }
}

#[cfg(test)]
mod tests {
    use sqlx::{AssertSqlSafe, raw_sql};

    use super::*;
    use crate::db::Database;
    use crate::domain::Category;

    #[tokio::test]
    async fn ties_share_a_rank_across_pages_and_barred_users_have_none() {
        let (_directory, database) = Database::open_temporary().await;
        let mut db = database.acquire_reader().await.unwrap();
        let mut sql = String::from(
            "BEGIN; INSERT INTO standings_sets (id, guild, season, category, current)
            VALUES (5, 1, 1, 'nim', 1);",
        );
        let get_sort_key = |user_id: i64| (1 + user_id % 4, user_id % 3);
        let is_barred = |user_id: i64| user_id % 7 == 0;
        for id in 1..=60 {
            let ((major, minor), guild_id) = (get_sort_key(id), if is_barred(id) { 1 } else { 2 });
            sql += &format!(
                "INSERT INTO standings (standings_set, member, rating, deviation, played, wins, level, streak)
                  VALUES (5, {id}, 10 + {minor}, (10 + {minor} - {major}) / 2.0, 9 - {minor}, {major}, {major}, {minor});
                INSERT INTO solvers (guild, member, solved, streak, best_streak)
                  VALUES (1, {id}, {major}, 0, {minor});
                INSERT INTO runs (guild, member, kind, best, best_at, score, misses, revision)
                  VALUES (1, {id}, 'rush', {major}, 9 - {minor}, 0, 0, 0), (1, {id}, 'rush4', 9, 0, 0, 0, 0);
                INSERT INTO bars (guild, member) VALUES ({guild_id}, {id});"
            );
        }
        raw_sql(AssertSqlSafe(sql + "COMMIT")).execute(db.as_executor()).await.unwrap();
        let listed_ids = Vec::from_iter((1..=60).filter(|&id| !is_barred(id)));
        let compute_rank = |user_id| {
            1 + listed_ids.iter().filter(|&&id| get_sort_key(id) > get_sort_key(user_id)).count()
        };

        let key = StandingsKey { guild_id: GuildId(1), season: 1, category: Category::Nim };
        use LeaderboardKind::{Ladder, Puzzle, Rating, Rush, Wins};
        for kind in [Rating, Wins, Ladder, Puzzle, Rush] {
            let mut row_count = 0;
            for (page, &id) in (0..).zip(&listed_ids) {
                let table = db.get_leaderboard(kind, key, page, Some(UserId(id))).await.unwrap();
                row_count += table.rows.len();
                for row in table.rows.iter().chain([&table.own_row.unwrap()]) {
                    assert_eq!(
                        row.rank as usize,
                        compute_rank(row.user_id.0),
                        "{row:?}, page {page}"
                    );
                }
            }
            assert_eq!(row_count, listed_ids.len(), "{kind:?}");
        }
    }
}
