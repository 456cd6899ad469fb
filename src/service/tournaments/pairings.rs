//! Creates and stops the matches of a tournament's pairings.

use super::reminders::PINGS_PER_MESSAGE;
use crate::db::Transaction;
use crate::domain::{
    InstanceNonce, Job, Match, MatchJob, PairingSystem, Player, Timestamp, Tournament,
    TournamentJob, Verdict,
};
use crate::service::{Result, Service, update_other_match};

impl Service {
    /// Returns whether any part of the ping for the current round of `tournament` is still unsent.
    pub async fn is_round_ping_queued(&self, tournament: &Tournament) -> Result<bool> {
        let mut db = self.database.acquire_reader().await?;
        for job in list_round_ping_jobs(tournament) {
            if db.is_job_queued(job).await? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Makes the pairings that are due at `now` and creates their matches. Returns the jobs that
    /// post them.
    pub(super) async fn create_due_matches(
        &self,
        tx: &mut Transaction,
        tournament: &mut Tournament,
        now: Timestamp,
    ) -> Result<Vec<Job>> {
        let mut busy_user_ids = Vec::new();
        if tournament.is_arena() && tournament.get_end_time().is_some_and(|time| now < time) {
            let idle_entrants = tournament.list_idle_entrants().into_iter();
            let user_ids =
                Vec::from_iter(idle_entrants.map(|index| tournament.entrants[index].user_id));
            busy_user_ids = tx.list_busy_users(&user_ids).await?;
        }
        if !tournament.make_pairings(now, &busy_user_ids) {
            return Ok(Vec::new());
        }
        let round = tournament.rounds.len() - 1;
        let (mut jobs, mut started_matches) = (list_round_ping_jobs(tournament), Vec::new());
        for (index, is_unscored) in tournament.list_unscored_flags().into_iter().enumerate() {
            let pairing = &tournament.rounds[round][index];
            let Some(guest) = pairing.guest else { continue };
            let mut matchup = self.build_pairing_match(tournament, pairing.host, guest);
            matchup.is_unscored = is_unscored;
            self.start_match(tx, &mut matchup).await?;
            matchup.mark_delivery_pending();
            tx.insert_match(&mut matchup).await?;
            tournament.rounds[round][index].match_id = Some(matchup.id);
            jobs.push(MatchJob::Board(matchup.id).into());
            started_matches.push(matchup);
        }
        self.cancel_timed_challenges(tx, &started_matches).await?;
        Ok(jobs)
    }

    fn build_pairing_match(&self, tournament: &Tournament, host: usize, guest: usize) -> Match {
        let Tournament { id, location, language, ref entrants, .. } = *tournament;
        let players = (entrants[host].user_id, Player::Member(entrants[guest].user_id));
        let terms = tournament.get_pairing_terms(host, guest);
        let mut matchup = Match::new_challenge(location, language, terms, players, self.now());
        matchup.nonce = InstanceNonce::generate(&mut self.create_rng());
        matchup.tournament_id = Some(id);
        matchup
    }

    /// Stops the matches whose first start is still hidden. The others continue, or an organiser
    /// could avoid a loss by cancelling.
    pub(super) async fn stop_pending_matches(
        &self,
        tx: &mut Transaction,
        tournament: &Tournament,
    ) -> Result<()> {
        for id in tournament.list_pending_pairings().filter_map(|pairing| pairing.match_id) {
            if let Some(matchup) = tx.get_match(id).await?.map(|details| details.matchup)
                && matchup.get_verdict().is_none()
                && matchup.list_revealed_games().is_empty()
            {
                let stop = |matchup: &mut Match| matchup.close_match(Verdict::Stopped, self.now());
                update_other_match(tx, &matchup, stop).await?;
            }
        }
        Ok(())
    }
}

/// Returns the jobs that ping the players of the last round. Other formats' boards ping their own.
fn list_round_ping_jobs(tournament: &Tournament) -> Vec<Job> {
    let (PairingSystem::Rounds(_), Some(round)) =
        (tournament.plan.system, tournament.rounds.len().checked_sub(1))
    else {
        return Vec::new();
    };
    let parts = 0..tournament.list_round_players(round).len().div_ceil(PINGS_PER_MESSAGE);
    parts
        .map(|part| TournamentJob::Round { tournament: tournament.id, round, part }.into())
        .collect()
}
