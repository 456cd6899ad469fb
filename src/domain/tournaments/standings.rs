//! Computes the standings and the podium from a tournament's results.

use std::cmp::Reverse;

use super::{PairingScore, PairingSystem, Tournament, TournamentStatus};

/// The lowest rank on a podium.
pub const PODIUM_SIZE: usize = 3;

/// How many arena matches with each opponent score unconditionally.
pub(super) const INITIAL_SCORING_MATCHES: u32 = 2;

/// A finished pairing, from one player's side.
#[derive(Debug, Clone, Copy)]
pub(super) struct Encounter {
    pub round: usize,
    /// `None` for a bye.
    pub opponent: Option<usize>,
    /// The score that counts toward the standings.
    pub score: PairingScore,
    /// False after a double forfeit or a void.
    pub is_decided: bool,
    /// Whether a game was completed. False for a bye or a forfeit.
    pub is_played: bool,
    /// False for an arena match past the pair's scoring limit.
    pub is_scoring: bool,
}

/// A row of the standings.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct EntrantStanding {
    pub entrant: usize,
    /// One-based, and shared after all tie-breaks. `None` if the entrant is barred or never played.
    pub rank: Option<usize>,
    pub half_points: u32,
    /// The sum of the opponents' half points. Zero except in rounds.
    pub buchholz: u32,
    /// The sum of the opponents' half points, each times the half points scored against them.
    pub sonneborn_berger: u32,
    pub games_won: u32,
    pub has_played: bool,
    /// Whether any of the points came from a played match, as opposed to a bye or a forfeit.
    pub has_scored_in_play: bool,
}

impl EntrantStanding {
    pub fn get_points(&self) -> f64 {
        f64::from(self.half_points) / 2.0
    }

    /// Returns the points and the tie-breaks, as a key that sorts the best row first.
    fn get_sort_key(&self) -> Reverse<[u32; 4]> {
        Reverse([self.half_points, self.buchholz, self.sonneborn_berger, self.games_won])
    }
}

impl Tournament {
    /// Returns each entrant's encounters, in order of pairing.
    pub(super) fn list_encounters(&self) -> Vec<Vec<Encounter>> {
        let entrant_count = self.entrants.len();
        let mut encounters = vec![Vec::new(); entrant_count];
        let mut decided_counts = vec![vec![0; entrant_count]; entrant_count];
        for (round, pairings) in self.rounds.iter().enumerate() {
            for pairing in pairings {
                let Some(result) = pairing.result else { continue };
                let is_decided = result.iter().any(|score| score.half_points > 0);
                let is_played = result.iter().any(|score| score.games > 0);
                let mut is_scoring = true;
                if let Some(guest) = pairing.guest.filter(|_| self.is_arena()) {
                    let count =
                        &mut decided_counts[guest.min(pairing.host)][guest.max(pairing.host)];
                    is_scoring = *count < INITIAL_SCORING_MATCHES || pairing.is_extra;
                    *count += u32::from(is_decided);
                }
                let opponents = [pairing.guest, Some(pairing.host)];
                for ((player, opponent), score) in pairing.list_players().zip(opponents).zip(result)
                {
                    let score = if is_scoring { score } else { PairingScore::default() };
                    let encounter =
                        Encounter { round, opponent, score, is_decided, is_played, is_scoring };
                    encounters[player].push(encounter);
                }
            }
        }
        encounters
    }

    /// Returns each entrant's row, by entrant index and without a rank.
    pub(super) fn compute_scores(&self) -> Vec<EntrantStanding> {
        let encounters = self.list_encounters();
        let sum_half_points = |encounters: &Vec<Encounter>| {
            encounters.iter().map(|encounter| u32::from(encounter.score.half_points)).sum()
        };
        let half_points: Vec<u32> = encounters.iter().map(sum_half_points).collect();
        // Where entrants play different numbers of matches, Buchholz would reward losing many.
        let uses_buchholz = matches!(self.plan.system, PairingSystem::Rounds(_));
        let build_row = |entrant: usize| {
            let mut row = EntrantStanding {
                entrant,
                half_points: half_points[entrant],
                ..Default::default()
            };
            for Encounter { opponent, score, is_played, .. } in &encounters[entrant] {
                let opponent_half_points = opponent.map_or(0, |opponent| half_points[opponent]);
                row.buchholz += if uses_buchholz { opponent_half_points } else { 0 };
                row.sonneborn_berger += opponent_half_points * u32::from(score.half_points);
                row.games_won += u32::from(score.games);
                row.has_played |= is_played;
                row.has_scored_in_play |= *is_played && score.half_points > 0;
            }
            row
        };
        (0..self.entrants.len()).map(build_row).collect()
    }

    /// Returns the entrants' indices in the order used for pairing, which only scores determine.
    pub(super) fn list_entrants_by_score(&self) -> impl Iterator<Item = usize> + use<> {
        let mut rows = self.compute_scores();
        rows.sort_by_key(EntrantStanding::get_sort_key);
        rows.into_iter().map(|row| row.entrant)
    }

    /// Returns the ranked entrants, then the barred ones, then those who never played.
    pub fn compute_standings(&self) -> Vec<EntrantStanding> {
        let is_barred = |row: &EntrantStanding| self.entrants[row.entrant].is_barred;
        let mut rows = self.compute_scores();
        rows.sort_by_key(|row| (!row.has_played, is_barred(row), row.get_sort_key()));
        assign_ranks(rows, |row| row.has_played && !is_barred(row))
    }

    /// Returns a finished tournament's top three ranks, among the entrants who scored in a played
    /// match and are not barred.
    pub fn compute_podium(&self) -> Vec<EntrantStanding> {
        if self.status != TournamentStatus::Finished {
            return Vec::new();
        }
        let mut rows = self.compute_standings();
        rows.retain(|row| row.rank.is_some() && row.has_scored_in_play);
        let mut podium = assign_ranks(rows, |_| true);
        podium.retain(|row| row.rank <= Some(PODIUM_SIZE));
        podium
    }
}

/// Ranks the sorted `rows` that satisfy `is_ranked`, which must come first.
fn assign_ranks(
    rows: Vec<EntrantStanding>,
    is_ranked: impl Fn(&EntrantStanding) -> bool,
) -> Vec<EntrantStanding> {
    let ranks = compute_ranks(&rows, |row| is_ranked(row).then(|| row.get_sort_key()));
    rows.into_iter().zip(ranks).map(|(row, rank)| EntrantStanding { rank, ..row }).collect()
}

/// Returns the competition rank (1, 2, 2, 4) of each of the sorted `rows`. Rows for which `get_key`
/// returns `None` are unranked, and must come last.
pub(super) fn compute_ranks<T, K: Eq>(
    rows: &[T],
    get_key: impl Fn(&T) -> Option<K>,
) -> Vec<Option<usize>> {
    let mut ranks = Vec::with_capacity(rows.len());
    for tied_rows in rows.chunk_by(|a, b| get_key(a) == get_key(b)) {
        let rank = get_key(&tied_rows[0]).map(|_| ranks.len() + 1);
        ranks.resize(ranks.len() + tied_rows.len(), rank);
    }
    ranks
}
