//! Erasing a user. Their results stay under a random alias, so that ratings can still be rebuilt.
//!
//! One transaction erases the user's current state. Their history follows in batches.

use sqlx::types::Json;
use sqlx::{query, query_as, query_scalar};

use crate::db::{Connection, Result, Transaction};
use crate::domain::{
    Fingerprint, GuildId, MatchId, RetainedLimit, Seconds, Timestamp, Tournament, UserId,
};

/// The matches, and the puzzle answers, in one batch. Each dirties its own pages.
const BATCH_SIZE: u32 = 10;

/// An erased user whose history has yet to be reassigned to their alias.
#[derive(Debug, Clone, Copy)]
pub struct Erasure {
    id: i64,
    pub user_id: UserId,
    pub alias_id: UserId,
}

impl Connection {
    /// Returns whether `limit` was retained for `user_id` in `guild_id`. `subject_id` is a user, a
    /// day, a tournament or a puzzle post, according to `limit`.
    pub async fn has_retained_limit(
        &mut self,
        user_id: UserId,
        guild_id: GuildId,
        limit: RetainedLimit,
        subject_id: i64,
    ) -> Result<bool> {
        let query = query_scalar!(
            r#"SELECT EXISTS (SELECT 1 FROM retained_limits
              WHERE member = ? AND other = ? AND guild = ? AND kind = ?) AS "exists!: bool""#,
            user_id,
            subject_id,
            guild_id,
            limit
        );
        Ok(query.fetch_one(self.as_executor()).await?)
    }

    /// Returns the oldest unfinished erasure. A user's erasures must finish in order.
    pub async fn get_oldest_erasure(&mut self) -> Result<Option<Erasure>> {
        let query = query_as!(
            Erasure,
            r#"SELECT id AS "id!", member AS user_id, alias AS alias_id
            FROM erasures ORDER BY id LIMIT 1"#
        );
        Ok(query.fetch_optional(self.as_executor()).await?)
    }

    pub async fn is_being_erased(&mut self, user_id: UserId) -> Result<bool> {
        let query = query_scalar!(
            r#"SELECT EXISTS (SELECT 1 FROM erasures WHERE member = ?) AS "exists!: bool""#,
            user_id
        );
        Ok(query.fetch_one(self.as_executor()).await?)
    }

    /// Returns whether `user_id` has any match or puzzle answer.
    pub async fn has_history(&mut self, user_id: UserId) -> Result<bool> {
        let query = query_scalar!(
            r#"SELECT EXISTS (SELECT 1 FROM matches WHERE host = ?1)
              OR EXISTS (SELECT 1 FROM matches WHERE guest = ?1)
              OR EXISTS (SELECT 1 FROM puzzle_answers WHERE member = ?1) AS "exists!: bool""#,
            user_id
        );
        Ok(query.fetch_one(self.as_executor()).await?)
    }
}

impl Transaction {
    /// Returns the number of rows that this connection has changed since it was opened.
    pub async fn count_changed_rows(&mut self) -> Result<i64> {
        let query = query_scalar!(r#"SELECT total_changes() AS "count!: i64""#);
        Ok(query.fetch_one(self.as_executor()).await?)
    }

    /// Stores what the limits need to know about `user_id`, who is about to be erased. Matches count
    /// toward their limit for `match_window`, and challenges for `challenge_window`.
    pub async fn retain_limits(
        &mut self,
        user_id: UserId,
        now: Timestamp,
        match_window: Seconds,
        challenge_window: Seconds,
    ) -> Result<()> {
        let query = query!(
            "INSERT INTO retained_limits (member, guild, kind, other, until) SELECT * FROM (
              SELECT host, guild, iif(rated, 'rated', 'casual'), guest, created + ?3 AS until
              FROM matches
              WHERE (host = ?1 OR guest = ?1) AND created > ?2 - ?3 AND min(host, guest) > 0
                AND counts AND EXISTS (SELECT 1 FROM results WHERE match_id = matches.id AND NOT voided)
              UNION ALL SELECT host, guild, 'challenge', guest, created + ?4 FROM matches
              WHERE (host = ?1 OR guest = ?1) AND created > ?2 - ?4 AND min(host, guest) > 0
                AND games = '[]' AND tournament IS NULL
              UNION ALL SELECT member, guild, 'puzzle', day, ends
              FROM puzzle_answers JOIN puzzles USING (guild, day) WHERE member = ?1
            ) WHERE until > ?2",
            user_id,
            now,
            match_window.0,
            challenge_window.0
        );
        query.execute(self.as_executor()).await?;
        Ok(())
    }

    /// Prevents `user_id`, who is about to be erased, from entering `tournament`, an arena or a
    /// league, again before it ends.
    pub async fn retain_tournament_entry(
        &mut self,
        user_id: UserId,
        tournament: &Tournament,
    ) -> Result<()> {
        let query = query!(
            "INSERT INTO retained_limits (member, guild, kind, other, until) VALUES (?, ?, ?, ?, ?)",
            user_id,
            tournament.location.guild_id,
            RetainedLimit::Arena,
            tournament.id,
            tournament.get_end_time()
        );
        query.execute(self.as_executor()).await?;
        Ok(())
    }

    pub async fn delete_expired_limits(&mut self, now: Timestamp) -> Result<()> {
        let query = query!("DELETE FROM retained_limits WHERE until <= ?", now);
        query.execute(self.as_executor()).await?;
        Ok(())
    }

    /// Deletes the current state of `user_id`, or reassigns it to `alias_id`. Of their matches it
    /// reassigns only `match_ids`, whose boards are about to be redrawn.
    pub async fn anonymize_user(
        &mut self,
        user_id: UserId,
        alias_id: UserId,
        match_ids: &[MatchId],
    ) -> Result<()> {
        for query in [
            // A rebuild in progress has read the old id, so it must restart.
            query!(
                "UPDATE standings_sets SET stale = stale + 1
                WHERE current AND stale AND guild IN (SELECT guild FROM results WHERE member = ?)",
                user_id
            ),
            query!(
                "UPDATE standings SET member = ?2
                WHERE member = ?1 AND standings_set IN (SELECT id FROM standings_sets)",
                user_id,
                alias_id
            ),
            // Otherwise the alias would be ranked in the user's tournaments.
            query!(
                "INSERT INTO bars (guild, member) SELECT guild, ?2 FROM bars WHERE member = ?1",
                user_id,
                alias_id
            ),
            query!("UPDATE admin_log SET admin = ?2 WHERE admin = ?1", user_id, alias_id),
            query!(
                "UPDATE admin_log SET subject = ?2 WHERE subject = ?1 AND action IN ('bar', 'unbar')
                  AND guild NOT IN (SELECT guild FROM bars WHERE member = ?1)",
                user_id,
                alias_id
            ),
            query!(
                "UPDATE names SET guild = NULL, member = NULL, name = NULL WHERE member = ?",
                user_id
            ),
            query!("DELETE FROM members WHERE member = ? AND NOT refuses", user_id),
            query!("UPDATE members SET lessons = 0 WHERE member = ? AND lessons", user_id),
            query!("DELETE FROM solvers WHERE member = ?", user_id),
            query!("DELETE FROM runs WHERE member = ?", user_id),
            query!("DELETE FROM subscribers WHERE member = ?", user_id),
            query!("DELETE FROM podiums WHERE member = ?", user_id),
        ] {
            query.execute(self.as_executor()).await?;
        }
        self.reassign_matches(match_ids, user_id, alias_id).await
    }

    /// Stores an [`Erasure`] for the history that `user_id` has now, and deletes their latest puzzle
    /// answers.
    pub async fn begin_erasure(&mut self, user_id: UserId, alias_id: UserId) -> Result<()> {
        for query in [
            // No time zone is three days behind another, so the puzzle of `last_day` is closed.
            query!(
                "INSERT INTO erasures (member, alias, last_match, last_day) VALUES (?1, ?2,
                  (SELECT coalesce(max(id), 0) FROM matches),
                  (SELECT coalesce(max(day) - 3, 0) FROM puzzle_answers WHERE member = ?1))",
                user_id,
                alias_id
            ),
            query!(
                "DELETE FROM puzzle_answers
                WHERE member = ? AND day > (SELECT last_day FROM erasures WHERE alias = ?)",
                user_id,
                alias_id
            ),
        ] {
            query.execute(self.as_executor()).await?;
        }
        self.record_erasure(Fingerprint::from_user(user_id)).await
    }

    async fn reassign_matches(
        &mut self,
        match_ids: &[MatchId],
        user_id: UserId,
        alias_id: UserId,
    ) -> Result<()> {
        if match_ids.is_empty() {
            return Ok(());
        }
        let match_ids = Json(match_ids);
        for query in [
            query!(
                "UPDATE results
                SET member = iif(member = ?1, ?2, member), opponent = iif(opponent = ?1, ?2, opponent)
                WHERE match_id IN (SELECT value FROM json_each(?3))",
                user_id,
                alias_id,
                match_ids
            ),
            // The channel of a direct message identifies its users too.
            query!(
                "UPDATE matches SET host = iif(host = ?1, ?2, host), guest = iif(guest = ?1, ?2, guest),
                  channel = iif(guild, channel, 0)
                WHERE id IN (SELECT value FROM json_each(?3))",
                user_id,
                alias_id,
                match_ids
            ),
        ] {
            query.execute(self.as_executor()).await?;
        }
        Ok(())
    }

    /// Processes one batch of `erasure`, and returns whether more may remain. The last batch
    /// deletes `erasure` and requests a scrub.
    pub async fn continue_erasure(&mut self, erasure: Erasure) -> Result<bool> {
        let Erasure { id, user_id, alias_id } = erasure;
        // The bounds are read each time, because another task may have finished this erasure.
        let matches = query_scalar!(
            r#"WITH bound AS (SELECT last_match FROM erasures WHERE id = ?2)
            SELECT id AS "id!: MatchId" FROM (
              SELECT id, created FROM matches WHERE host = ?1 AND +id <= (SELECT * FROM bound)
              UNION ALL
              SELECT id, created FROM matches WHERE guest = ?1 AND +id <= (SELECT * FROM bound)
              ORDER BY created DESC LIMIT ?3)"#,
            user_id,
            id,
            BATCH_SIZE
        );
        let match_ids = matches.fetch_all(self.as_executor()).await?;
        self.reassign_matches(&match_ids, user_id, alias_id).await?;
        let answers = query!(
            "DELETE FROM puzzle_answers WHERE member = ?1 AND (guild, day) IN (
              SELECT guild, day FROM puzzle_answers
              WHERE member = ?1 AND day <= (SELECT last_day FROM erasures WHERE id = ?2) LIMIT ?3)",
            user_id,
            id,
            BATCH_SIZE
        );
        let answer_count = answers.execute(self.as_executor()).await?.rows_affected();
        let has_more = answer_count.max(match_ids.len() as u64) == u64::from(BATCH_SIZE);
        if !has_more {
            query!("DELETE FROM erasures WHERE id = ?", id).execute(self.as_executor()).await?;
            self.request_scrub().await?;
        }
        Ok(has_more)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::db::Database;

    /// Inserts finished matches of user 7, who hosts the odd ones, and a puzzle answer for each.
    async fn insert_history(tx: &mut Transaction, first: u32, last: u32) {
        for sql in [
            "INSERT INTO matches (id, guild, channel, language, host, guest, game, misere, heaps, clock,
               format, rated, created, live)
             WITH RECURSIVE n(i) AS (SELECT ?1 UNION ALL SELECT i + 1 FROM n WHERE i < ?2)
             SELECT i, 1, 1, '', 8 - i % 2, 7 + i % 2, '', 0, 3, '', '', 0, i, 0 FROM n",
            "INSERT INTO results (match_id, seat, guild, season, category, at, member, opponent, score,
               rated, counts, chances, kept)
             SELECT m.id, value, 1, 1, '', 0, iif(value, guest, host), iif(value, host, guest), 'D', 0, 1, 0, 0
             FROM matches m, json_each('[0,1]') WHERE m.id BETWEEN ?1 AND ?2",
            "INSERT INTO puzzle_answers (member, guild, day) SELECT 7, 1, id FROM matches WHERE id BETWEEN ?1 AND ?2",
        ] {
            query(sql).bind(first).bind(last).execute(tx.as_executor()).await.unwrap();
        }
    }

    #[tokio::test]
    async fn each_erasure_reassigns_its_own_matches_before_any_rebuild() {
        let (_directory, database) = Database::open_temporary().await;
        let mut tx = database.begin_write().await.unwrap();
        let stale = "INSERT INTO standings_sets (guild, season, category, current, stale) VALUES (1, 1, 'nim', 1, 1)";
        query(stale).execute(tx.as_executor()).await.unwrap();
        for (first, last, alias_id) in [(1, 100, -1), (101, 130, -2)] {
            insert_history(&mut tx, first, last).await;
            tx.anonymize_user(UserId(7), UserId(alias_id), &[]).await.unwrap();
            tx.begin_erasure(UserId(7), UserId(alias_id)).await.unwrap();
        }
        insert_history(&mut tx, 131, 133).await;
        assert!(tx.find_stale_standings().await.unwrap().is_none());
        while let Some(erasure) = tx.get_oldest_erasure().await.unwrap() {
            tx.continue_erasure(erasure).await.unwrap();
        }
        assert!(tx.find_stale_standings().await.unwrap().is_some());

        let days = sqlx::query_scalar::<_, u32>("SELECT day FROM puzzle_answers")
            .fetch_all(tx.as_executor());
        assert_eq!(days.await.unwrap(), [131, 132, 133]);
        let sql = "SELECT user_id, min(id), max(id), count(*) FROM (
              SELECT id, host AS user_id FROM matches UNION ALL SELECT id, guest FROM matches UNION ALL
              SELECT match_id, member FROM results UNION ALL SELECT match_id, opponent FROM results)
            GROUP BY user_id ORDER BY user_id";
        let owners: Vec<(i64, u32, u32, u32)> =
            query_as(sql).fetch_all(tx.as_executor()).await.unwrap();
        assert_eq!(
            owners,
            [(-2, 101, 130, 90), (-1, 1, 100, 300), (7, 131, 133, 9), (8, 1, 133, 399)]
        );
    }
}
