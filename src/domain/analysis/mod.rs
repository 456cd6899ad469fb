//! Analysis boards, reviews of finished games, and the rules that decide when analysis is allowed.

mod anti_cheat;
mod line;
mod review;

pub use anti_cheat::*;
pub use line::*;
pub use review::*;

use super::MatchId;

/// Why a request about analysis was rejected.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AnalysisError {
    NoFinishedMatch,
    StillPlaying,
    NoMoves(MatchId),
    TimedMatchActive,
    RevealsOwnGame,
    RevealsActiveGame,
    RevealsDailyPuzzle,
    RevealsProblem,
    RevealsRunPuzzle,
    NoPlot,
    /// The caller did not play in the match, and its channel may be hidden from this one.
    ShareFromOtherChannel,
}
