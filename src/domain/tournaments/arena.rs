//! The arena, which pairs its idle entrants in batches until its end time.
//!
//! A pair's first two matches score. Each later one scores only if both players have met every other
//! available entrant since the pair's last scoring match. Two who collude thus gain no more than they
//! would in a round robin, however quickly they finish their matches.

use super::pairing::{MAX_SEARCH_STEPS, pair_swiss};
use super::standings::{Encounter, INITIAL_SCORING_MATCHES};
use super::{Pairing, Tournament};
use crate::domain::{Seconds, Timestamp, UserId};

/// The delay that lets a player press Pause, and lets others who finish join the same batch.
const PAIRING_DELAY: Seconds = Seconds(5);

/// How long entrants whose match would not score wait for another match to end.
const UNSCORED_PAIRING_DELAY: Seconds = Seconds(50);

/// The decided matches of one entrant against one opponent.
#[derive(Clone, Copy, Default)]
struct HeadToHead {
    match_count: u32,
    last_batch: Option<usize>,
    last_scoring_batch: Option<usize>,
}

/// Decides whether a new match would score.
struct ScoringHistory {
    /// Indexed by entrant, then by opponent.
    records: Vec<Vec<HeadToHead>>,
    /// The entrants who are neither paused nor in a timed match outside the arena.
    available_entrants: Vec<usize>,
}

impl ScoringHistory {
    fn new(encounters: &[Vec<Encounter>], available_entrants: Vec<usize>) -> Self {
        let build_records = |own_encounters: &Vec<Encounter>| {
            let mut records = vec![HeadToHead::default(); encounters.len()];
            for encounter in own_encounters.iter().filter(|encounter| encounter.is_decided) {
                let Some(opponent) = encounter.opponent else { continue };
                let record = &mut records[opponent];
                record.match_count += 1;
                record.last_batch = Some(encounter.round);
                if encounter.is_scoring {
                    record.last_scoring_batch = record.last_batch;
                }
            }
            records
        };
        Self { records: encounters.iter().map(build_records).collect(), available_entrants }
    }

    /// Returns whether `a` and `b` have used their initial scoring matches and earned another.
    fn grants_extra_match(&self, a: usize, b: usize) -> bool {
        let HeadToHead { match_count, last_scoring_batch, .. } = self.records[a][b];
        let has_met_both = |other: usize| {
            [a, b].iter().all(|&player| self.records[player][other].last_batch > last_scoring_batch)
        };
        match_count >= INITIAL_SCORING_MATCHES
            && self.available_entrants.len() > 2
            && self
                .available_entrants
                .iter()
                .all(|&other| other == a || other == b || has_met_both(other))
    }

    fn is_scoring(&self, a: usize, b: usize) -> bool {
        self.records[a][b].match_count < INITIAL_SCORING_MATCHES || self.grants_extra_match(a, b)
    }
}

impl Tournament {
    /// Returns the indices of the entrants who are neither playing in the arena nor paused.
    pub fn list_idle_entrants(&self) -> Vec<usize> {
        let mut is_idle = Vec::from_iter(self.entrants.iter().map(|entrant| !entrant.is_withdrawn));
        for player in self.list_pending_pairings().flat_map(Pairing::list_players) {
            is_idle[player] = false;
        }
        (0..is_idle.len()).filter(|&index| is_idle[index]).collect()
    }

    /// Returns, for each pairing in the last batch, whether its match scores no points.
    pub fn list_unscored_flags(&self) -> Vec<bool> {
        let history = ScoringHistory::new(&self.list_encounters(), Vec::new());
        let is_unscored = |pairing: &Pairing| {
            let is_past_limit = |guest| !history.is_scoring(pairing.host, guest);
            self.is_arena() && !pairing.is_extra && pairing.guest.is_some_and(is_past_limit)
        };
        self.rounds.last().into_iter().flatten().map(is_unscored).collect()
    }

    /// Returns when to try pairing again. This polls, because an arena is not notified when an idle
    /// entrant's other match ends.
    pub(super) fn get_next_pairing_time(&self, now: Timestamp) -> Option<Timestamp> {
        let elapsed = now.0 - self.idle_since.unwrap_or(now).0;
        (self.is_arena() && self.list_idle_entrants().len() >= 2)
            .then(|| now + Seconds(PAIRING_DELAY.0 - elapsed.rem_euclid(PAIRING_DELAY.0)))
    }

    /// Pairs the idle entrants other than `busy_user_ids`, if a batch is due at `now`. Returns
    /// whether it added one.
    pub(super) fn pair_idle_entrants(&mut self, now: Timestamp, busy_user_ids: &[UserId]) -> bool {
        let is_free = |&index: &usize| !busy_user_ids.contains(&self.entrants[index].user_id);
        let candidates = Vec::from_iter(self.list_idle_entrants().into_iter().filter(is_free));
        if candidates.len() < 2 {
            self.idle_since = None;
            return false;
        }
        let idle_since = *self.idle_since.insert(self.idle_since.unwrap_or(now).min(now));
        // The first batch follows no match, so nobody needs time to pause.
        if now < idle_since + PAIRING_DELAY && !self.rounds.is_empty() {
            return false;
        }
        let playing = self.list_pending_pairings().flat_map(Pairing::list_players);
        let mut available_entrants =
            Vec::from_iter(playing.filter(|&index| !self.entrants[index].is_withdrawn));
        available_entrants.extend(&candidates);
        let encounters = self.list_encounters();
        let history = ScoringHistory::new(&encounters, available_entrants);
        let pairs = self.choose_pairs(&candidates, &encounters, &history);
        if pairs.iter().all(|&(a, b)| !history.is_scoring(a, b))
            && self.list_pending_pairings().next().is_some()
            && now < idle_since + UNSCORED_PAIRING_DELAY
        {
            return false;
        }
        let build_pairing = |(host, guest)| Pairing {
            is_extra: history.grants_extra_match(host, guest),
            ..Pairing::new((host, Some(guest)))
        };
        self.rounds.push(pairs.into_iter().map(build_pairing).collect());
        self.idle_since = None;
        true
    }

    /// Pairs `candidates` by score, avoiding immediate rematches and unscored matches if possible.
    fn choose_pairs(
        &self,
        candidates: &[usize],
        encounters: &[Vec<Encounter>],
        history: &ScoringHistory,
    ) -> Vec<(usize, usize)> {
        let ranked_players = Vec::from_iter(
            self.list_entrants_by_score().filter(|index| candidates.contains(index)),
        );
        let is_last_opponent = |a: usize, b| {
            encounters[a].last().is_some_and(|encounter| encounter.opponent == Some(b))
        };
        // With an odd count, the entrant who was paired most recently waits.
        let count_idle_batches = |a: usize| {
            encounters[a].last().map_or(usize::MAX, |encounter| self.rounds.len() - encounter.round)
        };
        // Each constraint relaxes the previous one. Any three players satisfy the third.
        let constraints: [&dyn Fn(usize, usize) -> bool; 4] = [
            &|a, b| is_last_opponent(a, b) || is_last_opponent(b, a) || !history.is_scoring(a, b),
            &|a, b| is_last_opponent(a, b) || is_last_opponent(b, a),
            &|a, b| is_last_opponent(a, b) && is_last_opponent(b, a),
            &|_, _| false,
        ];
        let pairs = constraints.iter().find_map(|is_forbidden| {
            pair_swiss(&ranked_players, is_forbidden, &count_idle_batches, MAX_SEARCH_STEPS)
        });
        pairs.into_iter().flatten().filter_map(|(a, b)| Some((a, b?))).collect()
    }
}
