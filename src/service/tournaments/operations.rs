//! Opening, joining, leaving, starting and cancelling a tournament.

use super::lookup::{TournamentDetails, resolve_tournament};
use super::reminders::schedule_reminders;
use crate::db::Transaction;
use crate::domain::{
    MatchOptions, RetainedLimit, TimeControl, Tournament, TournamentError, TournamentId,
    TournamentKey, TournamentOptions, TournamentPlan, TournamentResource, TournamentStatus,
};
use crate::service::{Caller, Result, Service, UserError, load_settings, resolve_post_language};

/// The most open and running tournaments in one channel. A prompt offers them in one row of buttons.
pub const MAX_CHANNEL_TOURNAMENTS: usize = 5;

/// How many of those one organiser without Manage Server may have.
pub const MAX_ORGANISER_TOURNAMENTS: usize = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TournamentOperation {
    Join,
    Leave,
    Start,
    Cancel,
}

impl TournamentOperation {
    /// Returns whether `caller` could mean the active `tournament` as this operation's target.
    fn is_applicable(self, tournament: &Tournament, caller: &Caller) -> bool {
        let entrant = tournament.find_entrant(caller.user_id());
        let is_entrant = entrant.is_some_and(|index| !tournament.entrants[index].is_withdrawn);
        let is_organiser = require_organiser(tournament, caller).is_ok();
        match self {
            Self::Join => !is_entrant,
            Self::Leave => is_entrant,
            Self::Start => is_organiser && tournament.status == TournamentStatus::Open,
            Self::Cancel => is_organiser,
        }
    }
}

impl Service {
    pub async fn open_tournament(
        &self,
        caller: &Caller,
        match_options: &MatchOptions,
        options: &TournamentOptions,
    ) -> Result<Tournament> {
        caller.require_guild()?;
        if options.is_weekly && !caller.can_manage_guild {
            return Err(TournamentError::WeeklyForAdmins.into());
        }
        let terms = match_options.build_terms(false)?;
        if match_options.game.is_counting() || terms.clock == TimeControl::Daily {
            return Err(TournamentError::UnsupportedTerms.into());
        }
        let (mut tx, now) = (self.database.begin_write().await?, self.now());
        let language = resolve_post_language(&mut tx, caller).await?;
        let settings = load_settings(&mut tx, caller).await?;
        // Later weeks open without an interaction, so the channel's category is unknown then.
        if options.is_weekly && !settings.allows_channel(caller.location.channel_id, None) {
            return Err(UserError::WrongChannel(settings.channel_ids).into());
        }
        let plan = TournamentPlan::new(options, &terms, now, &settings.zone)?;
        check_channel_limits(&tx.list_channel_tournaments(caller.location).await?, caller)?;
        let mut tournament =
            Tournament::new(caller.location, caller.user_id(), language, plan, now);
        if tournament.is_league() && tournament.plan.starts_at.is_none() {
            tournament.start_tournament(now, &mut self.create_rng())?;
        }
        self.insert_open_tournament(&mut tx, &mut tournament).await?;
        tx.commit().await?;
        Ok(tournament)
    }

    /// Returns the tournaments of the caller's channel that a command could mean: the active ones to
    /// which `operation` applies or, failing that, the latest. The result is never empty.
    pub async fn list_candidate_tournaments(
        &self,
        caller: &Caller,
        operation: Option<TournamentOperation>,
    ) -> Result<Vec<Tournament>> {
        let mut db = self.database.acquire_reader().await?;
        let active = db.list_channel_tournaments(caller.location).await?;
        let (candidates, mut others): (Vec<_>, Vec<_>) =
            active.into_iter().partition(|tournament| {
                operation.is_none_or(|operation| operation.is_applicable(tournament, caller))
            });
        if !candidates.is_empty() {
            return Ok(candidates);
        }
        let latest = match others.pop() {
            None => db.get_latest_tournament(caller.location).await?,
            latest => latest,
        };
        Ok(vec![latest.ok_or(TournamentError::NoTournament)?])
    }

    /// Applies `operation` to the tournament `key`. If `is_redrawn_by_response`, the response
    /// updates the standings message, so no job is queued for it.
    pub async fn apply_tournament_operation(
        &self,
        caller: &Caller,
        key: TournamentKey,
        operation: TournamentOperation,
        is_redrawn_by_response: bool,
    ) -> Result<TournamentDetails> {
        let mut tx = self.database.begin_write().await?;
        let mut tournament = resolve_tournament(&mut tx, caller, key).await?;
        match operation {
            TournamentOperation::Join => {
                self.join_tournament(&mut tx, &mut tournament, caller).await?
            }
            TournamentOperation::Leave => tournament.withdraw_entrant(caller.user_id())?,
            TournamentOperation::Start => {
                require_organiser(&tournament, caller)?;
                tournament.start_tournament(self.now(), &mut self.create_rng())?;
                schedule_reminders(&mut tx, &tournament).await?;
            }
            TournamentOperation::Cancel => {
                require_organiser(&tournament, caller)?;
                tournament.cancel_tournament()?;
                self.stop_pending_matches(&mut tx, &tournament).await?;
            }
        }
        self.advance_tournament(&mut tx, &mut tournament, !is_redrawn_by_response).await?;
        let details = self.load_tournament_details(&mut tx, tournament).await?;
        tx.commit().await?;
        Ok(details)
    }

    async fn join_tournament(
        &self,
        tx: &mut Transaction,
        tournament: &mut Tournament,
        caller: &Caller,
    ) -> Result<()> {
        let (guild_id, user_id) = (caller.guild_id(), caller.user_id());
        let is_barred = tx.is_barred(guild_id, user_id).await?;
        tournament.add_entrant(user_id, self.now())?;
        if is_barred && tournament.get_match_terms().rated {
            return Err(UserError::Barred.into());
        }
        if tx.has_retained_limit(user_id, guild_id, RetainedLimit::Arena, tournament.id.0).await? {
            return Err(TournamentError::EnteredBeforeErasure.into());
        }
        if let Some(index) = tournament.find_entrant(user_id) {
            tournament.entrants[index].is_barred = is_barred;
        }
        Ok(tx.save_name(guild_id, user_id, &caller.user.name).await?)
    }

    /// Returns the tournament `key`, if the caller may cancel it.
    pub async fn get_cancellable_tournament(
        &self,
        caller: &Caller,
        key: TournamentKey,
    ) -> Result<Tournament> {
        let mut db = self.database.acquire_reader().await?;
        let tournament = resolve_tournament(&mut db, caller, key).await?;
        require_organiser(&tournament, caller)?;
        tournament.require_active()?;
        Ok(tournament)
    }

    pub async fn save_tournament_resource(
        &self,
        id: TournamentId,
        resource: TournamentResource,
    ) -> Result<()> {
        let mut tx = self.database.begin_write().await?;
        tx.save_tournament_resource(id, resource).await?;
        Ok(tx.commit().await?)
    }
}

/// Checks that `caller` may add to the `active` tournaments of their channel.
fn check_channel_limits(active: &[Tournament], caller: &Caller) -> Result<()> {
    let own = active.iter().filter(|tournament| tournament.organiser_id == caller.user_id());
    if active.len() >= MAX_CHANNEL_TOURNAMENTS {
        Err(TournamentError::ChannelLimit.into())
    } else if own.count() >= MAX_ORGANISER_TOURNAMENTS && !caller.can_manage_guild {
        Err(TournamentError::OrganiserLimit.into())
    } else {
        Ok(())
    }
}

fn require_organiser(tournament: &Tournament, caller: &Caller) -> Result<()> {
    let is_allowed = tournament.organiser_id == caller.user_id() || caller.can_manage_guild;
    if is_allowed { Ok(()) } else { Err(TournamentError::OrganiserOnly.into()) }
}
