//! Weekly series: their scores, and the subscribers to their reminders.

use sqlx::types::Json;
use sqlx::{query, query_scalar};

use crate::db::{Connection, Result, Transaction};
use crate::domain::{GuildId, TournamentId, UserId};

impl Connection {
    /// Returns a user's half points for each tournament of `series_id` in which they played.
    pub async fn list_series_scores(
        &mut self,
        series_id: TournamentId,
    ) -> Result<Vec<(UserId, u32)>> {
        let query = query!(
            r#"SELECT entrants, scores AS "scores!: Json<Vec<Option<u32>>>" FROM tournaments
            WHERE series = ? AND stage IN ('running', 'finished') AND scores IS NOT NULL"#,
            series_id
        );
        let rows = query.fetch_all(self.as_executor()).await?.into_iter();
        let entries = rows.flat_map(|row| row.entrants.0.into_iter().zip(row.scores.0));
        Ok(entries.filter_map(|((user_id, _), score)| Some((user_id, score?))).collect())
    }

    /// Returns whether a tournament of `series_id` is open or running.
    pub async fn is_series_active(&mut self, series_id: TournamentId) -> Result<bool> {
        let query = query_scalar!(
            r#"SELECT EXISTS (SELECT 1 FROM tournaments
              WHERE series = ? AND stage IN ('open', 'running')) AS "is_active!: bool""#,
            series_id
        );
        Ok(query.fetch_one(self.as_executor()).await?)
    }

    pub async fn list_series_subscribers(
        &mut self,
        series_id: TournamentId,
    ) -> Result<Vec<UserId>> {
        let query = query_scalar!(
            r#"SELECT member AS "member!: UserId" FROM series_subscribers
            WHERE series = ? ORDER BY member"#,
            series_id
        );
        Ok(query.fetch_all(self.as_executor()).await?)
    }

    /// Returns the subscriptions of `user_id` as a JSON array.
    pub async fn export_series_subscriptions(&mut self, user_id: UserId) -> Result<String> {
        let query = query_scalar!(
            r#"SELECT json_group_array(json_object('server', CAST(guild AS TEXT),
              'first_tournament', series)) AS "json!: String"
            FROM series_subscribers WHERE member = ?"#,
            user_id
        );
        Ok(query.fetch_one(self.as_executor()).await?)
    }
}

impl Transaction {
    pub async fn insert_series_subscription(
        &mut self,
        guild_id: GuildId,
        series_id: TournamentId,
        user_id: UserId,
    ) -> Result<()> {
        let query = query!(
            "INSERT OR IGNORE INTO series_subscribers (series, member, guild) VALUES (?, ?, ?)",
            series_id,
            user_id,
            guild_id
        );
        query.execute(self.as_executor()).await?;
        Ok(())
    }

    /// Deletes the subscription of `user_id` to `series_id` or, with `None`, everyone's.
    pub async fn delete_series_subscriptions(
        &mut self,
        series_id: TournamentId,
        user_id: Option<UserId>,
    ) -> Result<()> {
        let query = query!(
            "DELETE FROM series_subscribers WHERE series = ? AND member = coalesce(?, member)",
            series_id,
            user_id
        );
        query.execute(self.as_executor()).await?;
        Ok(())
    }

    pub async fn delete_user_series_subscriptions(&mut self, user_id: UserId) -> Result<()> {
        let query = query!("DELETE FROM series_subscribers WHERE member = ?", user_id);
        query.execute(self.as_executor()).await?;
        Ok(())
    }

    pub async fn delete_guild_series_subscriptions(&mut self, guild_id: GuildId) -> Result<()> {
        let query = query!("DELETE FROM series_subscribers WHERE guild = ?", guild_id);
        query.execute(self.as_executor()).await?;
        Ok(())
    }
}
