//! Tournaments in rounds: a round robin, or Swiss.

use super::pairing::{MAX_SEARCH_STEPS, Pair, pair_round_robin, pair_swiss};
use super::{Pairing, PairingSystem, Tournament, TournamentStatus};
use crate::domain::UserId;

/// The most entrants who play a round robin by default.
const MAX_ROUND_ROBIN_ENTRANTS: usize = 8;

impl Tournament {
    /// Returns the number of rounds in which every entrant meets every other.
    fn count_round_robin_rounds(&self) -> usize {
        self.entrants.len().next_multiple_of(2).saturating_sub(1)
    }

    pub fn count_planned_rounds(&self) -> usize {
        match (self.plan.system, self.entrants.len()) {
            (PairingSystem::Rounds(Some(round_count)), _) => round_count,
            (_, ..=MAX_ROUND_ROBIN_ENTRANTS) => self.count_round_robin_rounds(),
            (_, entrant_count) => entrant_count.next_power_of_two().ilog2() as usize,
        }
    }

    /// Returns whether the planned rounds suffice for a round robin. Surplus rounds repeat it.
    pub fn is_round_robin(&self) -> bool {
        self.count_planned_rounds() >= self.count_round_robin_rounds()
    }

    /// Returns the players of the matches in the zero-based `round`, pair by pair.
    pub fn list_round_players(&self, round: usize) -> Vec<UserId> {
        let pairings = self.rounds.get(round).into_iter().flatten();
        let matches = pairings.filter(|pairing| pairing.guest.is_some());
        matches.flat_map(Pairing::list_players).map(|index| self.entrants[index].user_id).collect()
    }

    /// If no result is pending, adds rounds until one contains a match, or finishes the
    /// tournament. Returns whether it added such a round.
    pub(super) fn pair_round(&mut self) -> bool {
        let mut has_paired = false;
        while self.status == TournamentStatus::Running
            && self.list_pending_pairings().next().is_none()
        {
            match self.plan_next_round() {
                Some(pairs) => self.rounds.push(pairs.into_iter().map(Pairing::new).collect()),
                None => self.status = TournamentStatus::Finished,
            }
            has_paired = self.status == TournamentStatus::Running;
        }
        has_paired
    }

    fn plan_next_round(&self) -> Option<Vec<Pair>> {
        let is_active = |&index: &usize| !self.entrants[index].is_withdrawn;
        let ranked_players: Vec<_> = self.list_entrants_by_score().filter(is_active).collect();
        // A round robin's last active entrant gets byes, or a leader could end it by withdrawing.
        let min_players = if self.is_round_robin() { 1 } else { 2 };
        if self.rounds.len() >= self.count_planned_rounds() || ranked_players.len() < min_players {
            return None;
        }
        if self.is_round_robin() {
            let remove_withdrawn = |(host, guest): Pair| {
                let mut players = [Some(host), guest].into_iter().flatten().filter(is_active);
                Some((players.next()?, players.next()))
            };
            let planned_pairs = pair_round_robin(self.entrants.len(), self.rounds.len());
            return Some(planned_pairs.into_iter().filter_map(remove_withdrawn).collect());
        }
        let encounters = self.list_encounters();
        let count_encounters = |player: usize, opponent| {
            encounters[player].iter().filter(|encounter| encounter.opponent == opponent).count()
        };
        let count_byes = |player| count_encounters(player, None);
        // An explicit number of rounds is kept even if that needs repeats. The default number is
        // too small for a long search, and a search that gave up would end the tournament.
        let (max_repeats, step_limit) = match self.plan.system {
            PairingSystem::Rounds(None) => (0, u32::MAX),
            _ => (self.rounds.len(), MAX_SEARCH_STEPS),
        };
        (0..=max_repeats).find_map(|allowed_repeats| {
            let is_forbidden = |a, b| count_encounters(a, Some(b)) > allowed_repeats;
            pair_swiss(&ranked_players, &is_forbidden, &count_byes, step_limit)
        })
    }
}
