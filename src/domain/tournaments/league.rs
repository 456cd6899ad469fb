//! The league, in which each two entrants agree on when to play their one match.

use super::{Pairing, PairingSystem, Tournament, TournamentError, TournamentStatus};
use crate::domain::{MatchId, Seconds, Timestamp, UserId};

/// How long before the deadline the second reminder is sent.
const FINAL_REMINDER_LEAD: Seconds = Seconds::days(2);

/// A league's results, by entrant index.
pub struct Crosstable<'a> {
    tournament: &'a Tournament,
    half_points: Vec<Vec<Option<u8>>>,
}

impl Crosstable<'_> {
    /// Returns the half points that `entrant` scored against `opponent`, if they have played.
    pub fn get_half_points(&self, entrant: usize, opponent: usize) -> Option<u8> {
        self.half_points[entrant][opponent]
    }

    /// Returns the opponents whom `entrant` has yet to play. Withdrawn entrants play nobody.
    pub fn list_remaining_opponents(&self, entrant: usize) -> impl Iterator<Item = usize> {
        let entrants = &self.tournament.entrants;
        (0..entrants.len()).filter(move |&opponent| {
            opponent != entrant
                && self.get_half_points(entrant, opponent).is_none()
                && !entrants[entrant].is_withdrawn
                && !entrants[opponent].is_withdrawn
        })
    }
}

impl Tournament {
    pub fn build_crosstable(&self) -> Crosstable<'_> {
        let mut half_points = vec![vec![None; self.entrants.len()]; self.entrants.len()];
        for pairing in self.rounds.iter().flatten() {
            if let Pairing { host, guest: Some(guest), result: Some(result), .. } = *pairing {
                half_points[host][guest] = Some(result[0].half_points);
                half_points[guest][host] = Some(result[1].half_points);
            }
        }
        Crosstable { tournament: self, half_points }
    }

    /// Returns the entrant index of `user_id`, if they may send a league challenge at `now`.
    pub fn require_challenger(
        &self,
        user_id: UserId,
        now: Timestamp,
    ) -> Result<usize, TournamentError> {
        self.require_active()?;
        if self.status == TournamentStatus::Open {
            return Err(TournamentError::LeagueNotStarted);
        }
        if self.is_time_over(now) {
            return Err(TournamentError::TimeOver);
        }
        let entrant = self.find_entrant(user_id).filter(|_| self.is_league());
        entrant
            .filter(|&index| !self.entrants[index].is_withdrawn)
            .ok_or(TournamentError::NotInLeague)
    }

    /// Like [`Self::require_challenger`], and also requires that `opponent` remains to be played.
    pub fn require_remaining_opponent(
        &self,
        user_id: UserId,
        opponent: usize,
        now: Timestamp,
    ) -> Result<usize, TournamentError> {
        let entrant = self.require_challenger(user_id, now)?;
        match self
            .build_crosstable()
            .list_remaining_opponents(entrant)
            .any(|other| other == opponent)
        {
            true => Ok(entrant),
            false => Err(TournamentError::OpponentUnavailable),
        }
    }

    /// Adds the pending pairing for the challenge `match_id`. It replaces the pairing of any earlier
    /// challenge between `host` and `guest` that was closed without a result.
    pub fn add_league_pairing(&mut self, host: usize, guest: usize, match_id: MatchId) {
        let is_same_pair = |pairing: &Pairing| {
            pairing.list_players().all(|player| player == host || player == guest)
        };
        self.rounds.retain(|round| !round.iter().any(is_same_pair));
        let pairing = Pairing { match_id: Some(match_id), ..Pairing::new((host, Some(guest))) };
        self.rounds.push(vec![pairing]);
    }

    pub fn remove_league_pairing(&mut self, match_id: MatchId) {
        self.rounds.retain(|round| round.iter().all(|pairing| pairing.match_id != Some(match_id)));
    }

    /// Returns the times of a started league's reminders: halfway, and shortly before its deadline.
    pub fn list_league_reminder_times(&self) -> Vec<Timestamp> {
        let (PairingSystem::League(duration), Some(started_at)) =
            (self.plan.system, self.started_at)
        else {
            return Vec::new();
        };
        // Rounded down to whole days, so that the reminder has the time of day of `started_at`.
        let halfway = match duration.0 / Seconds::DAY.0 / 2 {
            0 => started_at + Seconds(duration.0 / 2),
            day_count => started_at + Seconds::days(day_count),
        };
        let final_time = started_at + duration - FINAL_REMINDER_LEAD;
        [halfway].into_iter().chain((final_time > halfway).then_some(final_time)).collect()
    }
}
