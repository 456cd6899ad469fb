//! Converts finished matches into the results of pairings.

use super::{PairingScore, Tournament};
use crate::domain::{EndReason, Match, MatchId, Seat, Verdict};

impl Tournament {
    /// Records the finished `matchup`, and withdraws each no-show so that no later opponent waits
    /// for them. Returns the indices of the entrants that it withdrew.
    pub fn record_result(&mut self, matchup: &Match) -> Vec<usize> {
        // A league never scores an unplayed match, and its players may challenge each other again.
        let is_played = matches!(matchup.get_verdict(), Some(Verdict::Won(_) | Verdict::Drawn));
        if self.is_league() && !is_played {
            self.remove_league_pairing(matchup.id);
            return Vec::new();
        }
        // An arena pairs again immediately, so a no-show in the second game also counts.
        let last_ending = matchup.games.last().and_then(|game| game.ending);
        let no_show_ending =
            last_ending.filter(|ending| self.is_arena() && ending.reason == EndReason::NoShow);
        let is_absent = |seat| match matchup.get_verdict() {
            Some(Verdict::Walkover(present_seat)) => present_seat != Some(seat),
            _ => no_show_ending.is_some_and(|ending| ending.winner != Some(seat)),
        };
        let mut pairings = self.rounds.iter_mut().flatten();
        let Some(pairing) = pairings.find(|pairing| pairing.match_id == Some(matchup.id)) else {
            return Vec::new();
        };
        pairing.result = Some(Seat::BOTH.map(|seat| compute_score(matchup, seat)));
        let absentees = pairing.list_players().zip(Seat::BOTH).filter(|&(_, seat)| is_absent(seat));
        let withdraw =
            |&index: &usize| !std::mem::replace(&mut self.entrants[index].is_withdrawn, true);
        absentees.map(|(index, _)| index).filter(withdraw).collect()
    }

    /// Removes both players' scores for the match `match_id`. In a league, they may play again.
    pub fn void_match(&mut self, match_id: MatchId) {
        if self.is_league() {
            return self.remove_league_pairing(match_id);
        }
        let pairings = self.rounds.iter_mut().flatten();
        for pairing in pairings.filter(|pairing| pairing.match_id == Some(match_id)) {
            pairing.result = Some(Default::default());
        }
    }
}

/// Returns the score of `seat` in the finished `matchup`.
fn compute_score(matchup: &Match, seat: Seat) -> PairingScore {
    let half_points = match matchup.get_verdict() {
        Some(Verdict::Won(winner) | Verdict::Walkover(Some(winner))) if winner == seat => 2,
        Some(Verdict::Drawn | Verdict::Stopped) => 1,
        _ => 0,
    };
    PairingScore { half_points, games: matchup.count_games_won(seat) }
}
