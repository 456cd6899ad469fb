//! Exporting a season's records.

use jiff::tz::TimeZone;

use crate::domain::{GuildId, PuzzleResultRow, ResultRow, StandingRow};
use crate::service::{
    Admin, Result, Service, TournamentDetails, Worker, load_settings, resolve_season,
};

/// The part of a season's records that fits in one message.
#[derive(Debug, Clone)]
pub struct SeasonExport {
    pub guild_id: GuildId,
    pub season: u32,
    /// Starts at 0.
    pub part: u32,
    pub has_next: bool,
    pub zone: TimeZone,
    pub standings: Vec<StandingRow>,
    pub results: Vec<ResultRow>,
    pub tournaments: Vec<TournamentDetails>,
    pub puzzle_results: Vec<PuzzleResultRow>,
}

impl Service {
    /// Returns `part` of `season`, by default the current one, and a worker to hold for as long as
    /// that is in memory.
    pub async fn export_season(
        &self,
        admin: &Admin<'_>,
        season: Option<u32>,
        part: u32,
    ) -> Result<(SeasonExport, Worker)> {
        let (worker, guild_id) =
            (self.acquire_worker(admin.caller()).await?, admin.caller().guild_id());
        let mut db = self.database.acquire_reader().await?;
        let settings = load_settings(&mut db, admin.caller()).await?;
        let season = resolve_season(&settings, season)?;
        let rows = db.get_season_part(guild_id, season, part).await?;
        let mut tournaments = Vec::new();
        for tournament_id in rows.tournament_ids {
            if let Some(tournament) = db.get_tournament(tournament_id).await? {
                tournaments.push(self.load_tournament_details(&mut db, tournament).await?);
            }
        }
        let export = SeasonExport {
            guild_id,
            season,
            part,
            has_next: rows.has_next,
            zone: settings.zone,
            standings: rows.standings,
            results: rows.results,
            tournaments,
            puzzle_results: rows.puzzle_results,
        };
        Ok((export, worker))
    }
}
