//! Finding tournaments.

use sqlx::types::Json;
use sqlx::{query, query_as, query_scalar};

use crate::db::{Connection, Result};
use crate::domain::{
    ChannelLocation, GuildId, Timestamp, Tournament, TournamentId, TournamentSummary,
    UpcomingTournament, UserId,
};
use crate::engine::narrow;

/// Normalizes the case, character width and whitespace of `name`, for searching.
pub(super) fn fold_name(name: &str) -> String {
    let words: Vec<_> = name.split_whitespace().collect();
    String::from_iter(words.join(" ").chars().map(narrow)).to_lowercase()
}

impl Connection {
    /// Returns the latest tournament whose channel or thread is `location`.
    pub async fn get_latest_tournament(
        &mut self,
        location: ChannelLocation,
    ) -> Result<Option<Tournament>> {
        let query = query_scalar!(
            "SELECT id FROM tournaments WHERE guild = ?1 AND ?2 IN (channel, thread)
            ORDER BY id DESC LIMIT 1",
            location.guild_id,
            location.channel_id
        );
        let Some(id) = query.fetch_optional(self.as_executor()).await? else { return Ok(None) };
        self.get_tournament(id).await
    }

    /// Returns the open and running tournaments that `user_id` organised or entered.
    pub async fn list_active_tournaments(&mut self, user_id: UserId) -> Result<Vec<Tournament>> {
        let query = query_scalar!(
            r#"SELECT id AS "id!: TournamentId" FROM tournaments INDEXED BY tournaments_active
            WHERE stage IN ('open', 'running')
              AND (organiser = ?1 OR instr(entrants, '[' || ?1 || ','))"#,
            user_id
        );
        let ids = query.fetch_all(self.as_executor()).await?;
        self.get_tournaments(ids).await
    }

    /// Returns the open and running tournaments whose channel or thread is `location`, oldest first.
    pub async fn list_channel_tournaments(
        &mut self,
        location: ChannelLocation,
    ) -> Result<Vec<Tournament>> {
        let upcoming = self.list_upcoming_tournaments(location, None).await?;
        let mut ids = Vec::from_iter(upcoming.iter().map(|tournament| tournament.id));
        ids.sort_unstable();
        self.get_tournaments(ids).await
    }

    async fn get_tournaments(&mut self, ids: Vec<TournamentId>) -> Result<Vec<Tournament>> {
        let mut tournaments = Vec::new();
        for id in ids {
            tournaments.extend(self.get_tournament(id).await?);
        }
        Ok(tournaments)
    }

    /// Returns the open and running tournaments whose channel or thread is `location`, and those
    /// that `user_id` organised or entered elsewhere in its guild. The earliest start is first.
    pub async fn list_upcoming_tournaments(
        &mut self,
        location: ChannelLocation,
        user_id: Option<UserId>,
    ) -> Result<Vec<UpcomingTournament>> {
        let query = query!(
            r#"SELECT id AS "id!: TournamentId", name, channel, message, system, starts, started
            FROM tournaments INDEXED BY tournaments_active
            WHERE guild = ?1 AND stage IN ('open', 'running')
              AND (?2 IN (channel, thread) OR organiser = ?3 OR instr(entrants, '[' || ?3 || ','))
            ORDER BY coalesce(started, starts, opened), id"#,
            location.guild_id,
            location.channel_id,
            user_id
        );
        let query = query.map(|row| UpcomingTournament {
            id: row.id,
            name: row.name,
            location: ChannelLocation { channel_id: row.channel, ..location },
            message_id: row.message,
            system: row.system.0,
            starts_at: row.starts,
            started_at: row.started,
        });
        Ok(query.fetch_all(self.as_executor()).await?)
    }

    /// Returns the started tournaments that `user_id` entered in `guild_id`: the running ones, and
    /// then the latest first.
    pub async fn list_entered_tournament_ids(
        &mut self,
        guild_id: GuildId,
        user_id: UserId,
    ) -> Result<Vec<TournamentId>> {
        let query = query_scalar!(
            r#"SELECT id AS "id!: TournamentId" FROM tournaments
            WHERE guild = ?1 AND instr(entrants, '[' || ?2 || ',') AND stage <> 'open'
              AND stage <> 'lapsed'
            ORDER BY stage <> 'running', id DESC"#,
            guild_id,
            user_id
        );
        Ok(query.fetch_all(self.as_executor()).await?)
    }

    /// Returns those of `user_ids` who are in a started match that is not on the daily clock.
    pub async fn list_busy_users(&mut self, user_ids: &[UserId]) -> Result<Vec<UserId>> {
        let query = query_scalar!(
            r#"SELECT CAST(value AS INTEGER) AS "user_id!: UserId" FROM json_each(?)
            WHERE EXISTS (SELECT 1 FROM matches INDEXED BY matches_live_by_host
                WHERE live AND host = value AND clock <> 'daily' AND phase <> '"offered"')
              OR EXISTS (SELECT 1 FROM matches INDEXED BY matches_live_by_guest
                WHERE live AND guest = value AND clock <> 'daily' AND phase <> '"offered"')"#,
            Json(user_ids)
        );
        Ok(query.fetch_all(self.as_executor()).await?)
    }

    /// Returns the ended tournaments that `user_id` organised or entered. It scans the table.
    pub async fn list_past_tournament_ids(&mut self, user_id: UserId) -> Result<Vec<TournamentId>> {
        let query = query_scalar!(
            r#"SELECT id AS "id!: TournamentId" FROM tournaments WHERE stage NOT IN ('open', 'running')
              AND (organiser = ?1 OR instr(entrants, '[' || ?1 || ','))"#,
            user_id
        );
        Ok(query.fetch_all(self.as_executor()).await?)
    }

    /// Returns up to `limit` tournaments of a guild that match `text`. `#12` ranks first, then
    /// the whole name, the bare number, and a substring of the name. Ties list the latest first.
    ///
    /// An active tournament is included only in its own `location`, or if `user_id` takes part.
    pub async fn search_tournaments(
        &mut self,
        location: ChannelLocation,
        user_id: UserId,
        text: &str,
        limit: u32,
    ) -> Result<Vec<TournamentSummary>> {
        let query = query_as!(
            TournamentSummary,
            r#"SELECT id AS "id!: TournamentId", name,
              coalesce(started, starts, opened) AS "date!: Timestamp"
            FROM (
              SELECT id, CASE ?2 WHEN '#' || id THEN 1 WHEN folded_name THEN 2 WHEN '' || id THEN 3
                ELSE iif(?2 = '' OR instr(folded_name, ?2), 4, NULL) END AS relevance
              FROM tournaments WHERE guild = ?1 AND relevance
                AND (stage NOT IN ('open', 'running') OR ?4 IN (channel, thread)
                  OR organiser = ?5 OR instr(entrants, '[' || ?5 || ','))
              ORDER BY relevance, id DESC LIMIT ?3
            ) JOIN tournaments USING (id) ORDER BY relevance, id DESC"#,
            location.guild_id,
            fold_name(text),
            limit,
            location.channel_id,
            user_id
        );
        Ok(query.fetch_all(self.as_executor()).await?)
    }

    /// Returns the tournaments with an update due at `now`. The latest are first, so that a start
    /// does not wait behind a backlog.
    pub async fn list_due_tournaments(&mut self, now: Timestamp) -> Result<Vec<TournamentId>> {
        let query =
            query_scalar!("SELECT id FROM tournaments WHERE due <= ? ORDER BY due DESC", now);
        Ok(query.fetch_all(self.as_executor()).await?)
    }
}
