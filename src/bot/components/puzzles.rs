//! The components of puzzles and of the daily post.

use serde::{Deserialize, Serialize};

use super::Component;
use crate::domain::{PuzzlePostKey, RunKind};

/// The puzzle that a move answers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PuzzleTarget {
    /// With the puzzle's day.
    Daily(i64),
    /// With the run's revision.
    Run(RunKind, u32),
    /// Format 1's target for a practice run on three heaps.
    Practice(u32),
    Problem(PuzzlePostKey),
    /// With the revision of the user's rush.
    Race(PuzzlePostKey, u32),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PuzzleComponent {
    /// Opens today's puzzle, whatever the day of the post.
    Solve,
    /// Subscribes to the daily post's ping, or unsubscribes.
    DailyPing(bool),
    Run(RunKind),
    /// Format 1's button for a practice run on three heaps.
    Practice,
    SolveProblem(PuzzlePostKey),
    /// Answers a problem with the claim that no move wins.
    NoWinningMove(PuzzlePostKey),
    /// Asks for confirmation or, with `true`, ends the problem.
    EndProblem(PuzzlePostKey, bool),
    EnterRace(PuzzlePostKey),
}

impl Component for PuzzleComponent {}
