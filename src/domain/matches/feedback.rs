//! What a finished match means for a player's progress.

use serde::{Deserialize, Serialize};

use crate::domain::{Lesson, Match, Seat, Verdict, find_last_blunder};
use crate::engine::Solver;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MatchFeedback {
    /// An unassisted win over the engine from a drawn start.
    #[serde(rename = "climb")]
    LadderWin {
        /// The member had not beaten this level before.
        first: bool,
        /// Their streak on the ladder, if this level is the highest that they have beaten there.
        streak: Option<u32>,
    },
    /// The index of the lesson that covers the position of the loser's last blunder.
    Lesson(usize),
}

impl MatchFeedback {
    pub fn for_loser(matchup: &Match, solver: &Solver) -> Option<Self> {
        let Some(Verdict::Won(winner)) = matchup.get_verdict() else { return None };
        let loser = Some(winner.get_opponent())
            .filter(|&seat| matchup.get_player(seat).as_member().is_some())?;
        let blunder = find_last_blunder(&matchup.games, loser, solver)?;
        Some(Self::Lesson(Lesson::find_for_position(&blunder.before)?.index()))
    }
}

impl Match {
    /// Returns whether the member has beaten the engine unassisted, from a drawn start.
    pub fn is_ladder_win(&self) -> bool {
        let is_unassisted =
            self.is_against_engine() && !self.has_custom_start() && !self.is_assisted;
        is_unassisted && self.get_verdict() == Some(Verdict::Won(Seat::Host))
    }
}
