//! Puzzles: the daily puzzle, runs, problems and races.

mod generator;
mod post;
mod run;

pub use generator::*;
pub use post::*;
pub use run::*;

use jiff::tz::TimeZone;

use super::{Day, Timestamp};
use crate::engine::{IllegalMove, Move, Outcome, Position, Solver, Unplayable};

/// The stored form of the answer that no move wins.
const NO_WINNING_MOVE: &str = "none";

/// An evaluated answer to a puzzle or a lesson.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Attempt {
    pub position: Position,
    pub play: Move,
    pub after: Position,
    pub is_correct: bool,
    /// The opponent's winning reply to a wrong move. `None` if `play` wins or ends the game.
    pub refutation: Option<Move>,
    pub solution: Option<Move>,
}

impl Attempt {
    /// Parses `text` as a move in `position`, and evaluates it.
    pub fn evaluate_move(
        position: &Position,
        text: &str,
        solver: &Solver,
    ) -> Result<Self, IllegalMove> {
        let play = position.parse_move(text)?;
        let after = position.play(&play)?;
        Ok(Self {
            is_correct: solver.outcome(&after) == Some(Outcome::P),
            refutation: solver.winning_move(&after),
            solution: solver.winning_move(position),
            position: position.clone(),
            play,
            after,
        })
    }
}

/// An answer to a puzzle that each user answers once.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum AnswerInput {
    /// A move, in any notation.
    Move(String),
    NoWinningMove,
}

impl AnswerInput {
    /// Parses the output of [`PuzzleAnswer::to_stored_text`].
    pub fn from_stored_text(text: &str) -> Self {
        if text == NO_WINNING_MOVE { Self::NoWinningMove } else { Self::Move(text.into()) }
    }

    pub fn evaluate_answer(
        &self,
        position: &Position,
        solver: &Solver,
    ) -> Result<PuzzleAnswer, IllegalMove> {
        Ok(match self {
            Self::Move(text) => {
                PuzzleAnswer::Move(Box::new(Attempt::evaluate_move(position, text, solver)?))
            }
            Self::NoWinningMove => PuzzleAnswer::NoWinningMove {
                is_correct: solver.outcome(position) == Some(Outcome::P),
            },
        })
    }
}

/// An evaluated [`AnswerInput`].
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PuzzleAnswer {
    Move(Box<Attempt>),
    NoWinningMove { is_correct: bool },
}

impl PuzzleAnswer {
    pub fn is_correct(&self) -> bool {
        match self {
            Self::Move(attempt) => attempt.is_correct,
            Self::NoWinningMove { is_correct } => *is_correct,
        }
    }

    pub fn to_stored_text(&self) -> String {
        match self {
            Self::Move(attempt) => attempt.after.to_string(),
            Self::NoWinningMove { .. } => NO_WINNING_MOVE.into(),
        }
    }
}

/// One user's daily puzzle statistics in one guild.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct PuzzleRecord {
    pub solved_count: u32,
    /// The number of consecutive days solved, up to `last_solved`.
    pub streak: u32,
    pub best_streak: u32,
    pub last_solved: Option<Day>,
    /// The end of the day after `last_solved`, in the time zone that the guild had then.
    pub streak_ends: Option<Timestamp>,
}

impl PuzzleRecord {
    /// Returns the streak at `now`, which is 0 after a day without an answer. If the time zone has
    /// changed, that day must have ended in both the previous zone and `zone`.
    pub fn get_streak(&self, now: Timestamp, zone: &TimeZone) -> u32 {
        let is_current = self.streak_ends.is_some_and(|end_time| now < end_time)
            || self.last_solved.is_some_and(|last| now.to_day(zone) <= last + 1);
        if is_current { self.streak } else { 0 }
    }

    /// Updates the statistics with an answer submitted at `now`.
    pub fn record_answer(&mut self, correct: bool, now: Timestamp, zone: &TimeZone) {
        self.streak = if correct { self.get_streak(now, zone) + 1 } else { 0 };
        self.best_streak = self.best_streak.max(self.streak);
        if correct {
            let today = now.to_day(zone);
            self.solved_count += 1;
            self.last_solved = self.last_solved.max(Some(today));
            self.streak_ends = Some((today + 1).get_end(zone));
        }
    }
}

/// Why a request about puzzles was rejected.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PuzzleError {
    PuzzleOver,
    /// The user saw the puzzle before their data was erased.
    PuzzleSeen,
    /// The same for a problem or a race.
    PostSeen,
    /// `heaps`, `game` or `takes` asks for a variant that the daily puzzle does not have.
    VariantInDaily,
    HeapsInSubtraction,
    /// No position of the chosen rule has exactly one winning move.
    TrivialTakes,
    InvalidProblem(Unplayable),
    NoSuchPost,
    RaceClosed,
    NotAuthor,
    BarredAuthor,
    /// With the limit that was reached, as in the next three.
    TooManyOwnPosts(PuzzleKind, u32),
    TooManyGuildPosts(PuzzleKind, u32),
    TooManyRecentPosts(u32),
    TooManySubscribers(usize),
    DailyChannel,
}
