//! Finds and loads tournaments.

use crate::db::Connection;
use crate::domain::{
    ChannelLocation, Timestamp, Tournament, TournamentError, TournamentId, TournamentKey,
    TournamentSummary, UpcomingTournament, UserId,
};
use crate::service::{Caller, Result, Service};

/// A tournament with the data that its messages show.
#[derive(Debug, Clone, PartialEq)]
pub struct TournamentDetails {
    pub tournament: Tournament,
    /// By entrant index.
    pub names: Vec<Option<String>>,
    pub now: Timestamp,
}

impl Service {
    pub(in crate::service) async fn load_tournament_details(
        &self,
        db: &mut Connection,
        tournament: Tournament,
    ) -> Result<TournamentDetails> {
        let user_ids: Vec<_> = tournament.entrants.iter().map(|entrant| entrant.user_id).collect();
        let names = db.list_names(tournament.location.guild_id, &user_ids).await?;
        Ok(TournamentDetails { tournament, names, now: self.now() })
    }

    /// Returns the tournament `key`, if it is in the caller's guild.
    pub async fn get_visible_tournament(
        &self,
        caller: &Caller,
        key: TournamentKey,
    ) -> Result<TournamentDetails> {
        let mut db = self.database.acquire_reader().await?;
        let tournament = resolve_tournament(&mut db, caller, key).await?;
        self.load_tournament_details(&mut db, tournament).await
    }

    pub async fn find_tournament(&self, id: TournamentId) -> Result<Option<TournamentDetails>> {
        let mut db = self.database.acquire_reader().await?;
        let Some(tournament) = db.get_tournament(id).await? else { return Ok(None) };
        self.load_tournament_details(&mut db, tournament).await.map(Some)
    }

    /// Returns up to `limit` of the guild's tournaments that match `text`, the best match first.
    pub async fn search_tournaments(
        &self,
        caller: &Caller,
        text: &str,
        limit: u32,
    ) -> Result<Vec<TournamentSummary>> {
        let mut db = self.database.acquire_reader().await?;
        Ok(db.search_tournaments(caller.location, caller.user_id(), text, limit).await?)
    }

    /// Returns the open and running tournaments of `location`, and those in which `user_id` takes
    /// part. Others are omitted, because their channels may be hidden from the reader.
    pub async fn list_upcoming_tournaments(
        &self,
        location: ChannelLocation,
        user_id: Option<UserId>,
    ) -> Result<Vec<UpcomingTournament>> {
        let mut db = self.database.acquire_reader().await?;
        Ok(db.list_upcoming_tournaments(location, user_id).await?)
    }
}

/// Loads the tournament `key`, if it is in the caller's guild.
pub(super) async fn resolve_tournament(
    db: &mut Connection,
    caller: &Caller,
    key: TournamentKey,
) -> Result<Tournament> {
    let is_visible = |tournament: &Tournament| {
        key.matches_nonce(tournament.nonce) && tournament.location.guild_id == caller.guild_id()
    };
    Ok(db.get_tournament(key.id).await?.filter(is_visible).ok_or(TournamentError::NoTournament)?)
}
