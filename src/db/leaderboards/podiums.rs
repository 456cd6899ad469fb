//! Users' podium finishes, and the posts of seasons' podiums.

use sqlx::types::Json;
use sqlx::{query, query_as};

use crate::db::{Connection, Result, Transaction};
use crate::domain::{
    ChannelId, GuildId, SeasonPost, StandingsKey, Timestamp, Tournament, TournamentSummary, UserId,
};

impl Connection {
    /// Returns each podium rank that `user_id` has had in a tournament of `guild_id`, with its count.
    pub async fn count_medals(
        &mut self,
        guild_id: GuildId,
        user_id: UserId,
    ) -> Result<Vec<(u32, u32)>> {
        let query = query!(
            r#"SELECT place AS "rank!: u32", count(*) AS "count!: u32" FROM podiums
            WHERE member = ? AND guild = ? GROUP BY place ORDER BY place"#,
            user_id,
            guild_id
        );
        Ok(query.map(|row| (row.rank, row.count)).fetch_all(self.as_executor()).await?)
    }

    /// Returns the latest `limit` podium finishes of `user_id` in `guild_id`, each with its rank.
    pub async fn list_podium_finishes(
        &mut self,
        guild_id: GuildId,
        user_id: UserId,
        limit: u32,
    ) -> Result<Vec<(u32, TournamentSummary)>> {
        let query = query!(
            r#"SELECT place, tournament, name, coalesce(started, starts, opened) AS "date!: Timestamp"
            FROM podiums p CROSS JOIN tournaments ON id = tournament
            WHERE member = ? AND p.guild = ? ORDER BY tournament DESC LIMIT ?"#,
            user_id,
            guild_id,
            limit
        )
        .map(|row| {
            (row.place, TournamentSummary { id: row.tournament, name: row.name, date: row.date })
        });
        Ok(query.fetch_all(self.as_executor()).await?)
    }

    /// Returns the standings before `season` in which `user_id` played another user, latest first.
    pub async fn list_past_standings_keys(
        &mut self,
        guild_id: GuildId,
        user_id: UserId,
        season: u32,
    ) -> Result<Vec<StandingsKey>> {
        let query = query_as!(
            StandingsKey,
            "SELECT guild AS guild_id, season, category
            FROM standings_sets l CROSS JOIN standings ON standings_set = l.id
            WHERE current AND guild = ? AND member = ? AND season < ? AND played > 0
            ORDER BY season DESC, category",
            guild_id,
            user_id,
            season
        );
        Ok(query.fetch_all(self.as_executor()).await?)
    }

    /// Returns the guild, season and channel of each posted podium of a season in which `user_id`
    /// played another user.
    pub async fn list_user_season_posts(
        &mut self,
        user_id: UserId,
    ) -> Result<Vec<(GuildId, u32, ChannelId)>> {
        let query = query!(
            "SELECT guild, season, channel FROM season_posts p WHERE EXISTS (
              SELECT 1 FROM standings_sets l CROSS JOIN standings ON standings_set = l.id
              WHERE current AND (guild, season) = (p.guild, p.season) AND member = ? AND played > 0)",
            user_id
        );
        Ok(query
            .map(|row| (row.guild, row.season, row.channel))
            .fetch_all(self.as_executor())
            .await?)
    }

    pub async fn get_season_post(
        &mut self,
        guild_id: GuildId,
        season: u32,
    ) -> Result<Option<SeasonPost>> {
        let query = query_as!(
            SeasonPost,
            "SELECT season, channel AS channel_id, language, message AS message_id
            FROM season_posts WHERE guild = ? AND season = ?",
            guild_id,
            season
        );
        Ok(query.fetch_optional(self.as_executor()).await?)
    }
}

impl Transaction {
    /// Replaces the stored podium of `tournament`.
    pub async fn save_podium(&mut self, tournament: &Tournament) -> Result<()> {
        let delete = query!("DELETE FROM podiums WHERE tournament = ?", tournament.id);
        delete.execute(self.as_executor()).await?;
        let podium = tournament.compute_podium();
        let ranks =
            Vec::from_iter(podium.iter().map(|s| (tournament.entrants[s.entrant].user_id, s.rank)));
        let insert = query!(
            "INSERT INTO podiums (tournament, guild, member, place)
            SELECT ?, ?, value ->> 0, value ->> 1 FROM json_each(?) WHERE value ->> 0 > 0",
            tournament.id,
            tournament.location.guild_id,
            Json(ranks)
        );
        insert.execute(self.as_executor()).await?;
        Ok(())
    }

    pub async fn save_season_post(&mut self, guild_id: GuildId, post: SeasonPost) -> Result<()> {
        let query = query!(
            "REPLACE INTO season_posts (guild, season, channel, language, message)
            VALUES (?, ?, ?, ?, ?)",
            guild_id,
            post.season,
            post.channel_id,
            post.language,
            post.message_id
        );
        query.execute(self.as_executor()).await?;
        Ok(())
    }
}
