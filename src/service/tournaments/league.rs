//! A league's challenges, which are ordinary challenges that belong to a tournament.

use super::lookup::{TournamentDetails, resolve_tournament};
use crate::db::{Connection, Transaction};
use crate::domain::{
    Match, MatchDetails, Phase, Player, TimeControl, Timestamp, Tournament, TournamentError,
    TournamentKey, TournamentStatus, UserId, Verdict,
};
use crate::service::{ActionResult, Caller, Result, Service, update_other_match};

/// What one entrant has left to play in a league.
#[derive(Debug, Clone)]
pub struct LeagueFixtures {
    pub details: TournamentDetails,
    /// The entrants whom they can challenge.
    pub opponents: Vec<usize>,
    /// Their unfinished matches and challenges.
    pub active_matches: Vec<MatchDetails>,
}

impl Service {
    pub async fn get_league_fixtures(
        &self,
        caller: &Caller,
        key: TournamentKey,
    ) -> Result<LeagueFixtures> {
        let mut db = self.database.acquire_reader().await?;
        let league = resolve_tournament(&mut db, caller, key).await?;
        let entrant = league.require_challenger(caller.user_id(), self.now())?;
        let active_matches = list_league_matches(&mut db, &league, caller.user_id()).await?;
        let has_no_match = |&opponent: &usize| {
            find_match_with(&active_matches, league.entrants[opponent].user_id).is_none()
        };
        let crosstable = league.build_crosstable();
        let opponents = crosstable.list_remaining_opponents(entrant).filter(has_no_match).collect();
        let details = self.load_tournament_details(&mut db, league).await?;
        Ok(LeagueFixtures { details, opponents, active_matches })
    }

    /// Challenges the entrant at index `opponent`. If `is_daily`, the match is unrated and on the
    /// daily clock.
    pub async fn create_league_challenge(
        &self,
        caller: &Caller,
        key: TournamentKey,
        opponent: usize,
        is_daily: bool,
    ) -> Result<ActionResult> {
        let mut db = self.database.acquire_reader().await?;
        let (league, entrant) = self.check_league_challenge(&mut db, caller, key, opponent).await?;
        drop(db);
        let mut terms = league.get_pairing_terms(entrant, opponent);
        if is_daily {
            (terms.clock, terms.rated) = (TimeControl::Daily, false);
        }
        let guest = Player::Member(league.entrants[opponent].user_id);
        let mut matchup = self.build_match(caller, guest, terms).await?;
        (matchup.tournament_id, matchup.is_voluntary) = (Some(league.id), true);

        // The league may have changed while the match was being built.
        let mut tx = self.database.begin_write().await?;
        let (mut league, _) = self.check_league_challenge(&mut tx, caller, key, opponent).await?;
        let challenge = self.insert_challenge(&mut tx, caller, matchup).await?;
        league.add_league_pairing(entrant, opponent, challenge.0);
        self.advance_tournament(&mut tx, &mut league, false).await?;
        self.commit_challenge(tx, challenge).await
    }

    /// Returns the league `key` and the caller's entrant index, if they may challenge `opponent`.
    async fn check_league_challenge(
        &self,
        db: &mut Connection,
        caller: &Caller,
        key: TournamentKey,
        opponent: usize,
    ) -> Result<(Tournament, usize)> {
        let league = resolve_tournament(db, caller, key).await?;
        let entrant = league.require_remaining_opponent(caller.user_id(), opponent, self.now())?;
        // Only there is the opponent known to be able to see the challenge.
        let channel_id = league.location.channel_id;
        if ![Some(channel_id), league.thread_id].contains(&Some(caller.location.channel_id)) {
            return Err(TournamentError::OtherChannel(channel_id).into());
        }
        let active_matches = list_league_matches(db, &league, caller.user_id()).await?;
        match find_match_with(&active_matches, league.entrants[opponent].user_id) {
            Some(matchup) => Err(TournamentError::PairingPending(matchup.id).into()),
            None => Ok((league, entrant)),
        }
    }

    /// After a league's deadline, closes its unaccepted challenges and removes their pairings.
    pub(super) async fn expire_league_challenges(
        &self,
        tx: &mut Transaction,
        tournament: &mut Tournament,
        now: Timestamp,
    ) -> Result<()> {
        let is_running = tournament.status == TournamentStatus::Running;
        if !(tournament.is_league() && is_running && tournament.is_time_over(now)) {
            return Ok(());
        }
        let pending = tournament.list_pending_pairings();
        for match_id in Vec::from_iter(pending.filter_map(|pairing| pairing.match_id)) {
            match tx.get_match(match_id).await?.map(|details| details.matchup) {
                Some(matchup) if matchup.phase == Phase::Offered => {
                    let expire = |matchup: &mut Match| matchup.close_match(Verdict::Expired, now);
                    update_other_match(tx, &matchup, expire).await?;
                }
                Some(matchup) if matchup.get_verdict().is_none() => continue,
                _ => (),
            }
            tournament.remove_league_pairing(match_id);
        }
        Ok(())
    }
}

/// Returns the unfinished matches and challenges of `user_id` in `league`.
async fn list_league_matches(
    db: &mut Connection,
    league: &Tournament,
    user_id: UserId,
) -> Result<Vec<MatchDetails>> {
    let mut matches = db.list_active_matches(user_id).await?;
    matches.retain(|details| details.matchup.tournament_id == Some(league.id));
    Ok(matches)
}

fn find_match_with(matches: &[MatchDetails], opponent_id: UserId) -> Option<&Match> {
    let mut matchups = matches.iter().map(|details| &details.matchup);
    matchups.find(|matchup| matchup.find_seat(opponent_id).is_ok())
}
