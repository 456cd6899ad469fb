//! Runs of puzzles of increasing difficulty: practice, which ends at a miss, and the timed rush.

use rand::Rng;

use super::generator::{
    generate_four_heap_puzzle, generate_subtraction_puzzle, generate_three_heap_puzzle,
    has_subtraction_puzzles,
};
use crate::domain::{Attempt, PuzzleError, Seconds, Timestamp, named};
use crate::engine::{IllegalMove, Position, Solver, Takes};

/// A practice puzzle blocks its own analysis, so an abandoned one must expire.
const PRACTICE_PUZZLE_TTL: Seconds = Seconds::minutes(30);

pub const RUSH_DURATION: Seconds = Seconds::minutes(3);
const MAX_RUSH_MISSES: u32 = 3;

/// The largest heap that is rendered as stones, and the maximum heap size in a four-heap run.
pub const MAX_DRAWN_HEAP: u64 = 50;

named! {
    /// A user has one best score for each kind. The name of every timed kind starts with `rush`.
    RunKind {
        Practice = "practice",
        PracticeFour = "practice4",
        /// Each puzzle has a random rule.
        PracticeSubtraction = "practice-subtraction",
        /// The user chose the rule, so there is no leaderboard.
        PracticeCustom = "practice-custom",
        Rush = "rush",
        RushFour = "rush4",
        RushSubtraction = "rush-subtraction",
        RushCustom = "rush-custom",
    }
}

impl RunKind {
    pub fn is_rush(self) -> bool {
        matches!(self, Self::Rush | Self::RushFour | Self::RushSubtraction | Self::RushCustom)
    }

    pub fn has_custom_takes(self) -> bool {
        matches!(self, Self::PracticeCustom | Self::RushCustom)
    }

    /// Returns the number of misses that ends a run.
    pub fn get_max_misses(self) -> u32 {
        if self.is_rush() { MAX_RUSH_MISSES } else { 1 }
    }
}

/// The game that a run's puzzles come from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RunVariant {
    ThreeHeaps,
    FourHeaps,
    /// `None` draws a rule for each puzzle.
    Subtraction(Option<Takes>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct RunOptions {
    pub kind: RunKind,
    /// The rule, if `kind` has custom takes.
    pub takes: Option<Takes>,
}

impl RunOptions {
    /// # Errors
    /// Returns [`PuzzleError::TrivialTakes`] if the rule in `variant` has no puzzles.
    pub fn new(variant: RunVariant, is_rush: bool) -> Result<Self, PuzzleError> {
        let ([practice, rush], takes) = match variant {
            RunVariant::ThreeHeaps => ([RunKind::Practice, RunKind::Rush], None),
            RunVariant::FourHeaps => ([RunKind::PracticeFour, RunKind::RushFour], None),
            RunVariant::Subtraction(None) => {
                ([RunKind::PracticeSubtraction, RunKind::RushSubtraction], None)
            }
            RunVariant::Subtraction(Some(takes)) if has_subtraction_puzzles(takes) => {
                ([RunKind::PracticeCustom, RunKind::RushCustom], Some(takes))
            }
            RunVariant::Subtraction(Some(_)) => return Err(PuzzleError::TrivialTakes),
        };
        Ok(Self { kind: if is_rush { rush } else { practice }, takes })
    }

    /// Returns a random puzzle. The first of a run has `difficulty` 0.
    pub fn generate_puzzle(self, difficulty: u32, solver: &Solver, rng: &mut impl Rng) -> Position {
        let level = u64::from(difficulty.min(2000));
        match self.kind {
            RunKind::Practice => {
                let get_min_size = |level: u64| 4 + 2 * level + level * level / 8;
                let sizes = get_min_size(level)..=get_min_size(level + 1) - 1;
                generate_three_heap_puzzle(sizes, solver, rng)
            }
            RunKind::Rush => generate_three_heap_puzzle(5 + level..=9 + level, solver, rng),
            RunKind::PracticeFour | RunKind::RushFour => {
                let max_size = (9 + level).min(MAX_DRAWN_HEAP);
                generate_four_heap_puzzle(max_size - 3..=max_size, solver, rng)
            }
            RunKind::PracticeSubtraction
            | RunKind::PracticeCustom
            | RunKind::RushSubtraction
            | RunKind::RushCustom => self
                .takes
                .and_then(|takes| generate_subtraction_puzzle(takes, difficulty, rng))
                .unwrap_or_else(|| solver.draw_subtraction_puzzle(difficulty, rng)),
        }
    }
}

/// A user's input to a run.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum RunInput {
    /// Starts a run, or resumes the active one. Takes that differ from the run's replace them, and
    /// reset the best score.
    Begin(Option<Takes>),
    View,
    /// A move, with the revision of the puzzle that it answers.
    Answer(u32, String),
}

/// One user's latest run of one kind and their best score, or their rush in one race.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Run {
    pub kind: RunKind,
    /// The rule, if `kind` has custom takes.
    pub takes: Option<Takes>,
    pub best_score: u32,
    pub best_at: Timestamp,
    pub score: u32,
    pub miss_count: u32,
    /// The current puzzle and its deadline. `None` before the first puzzle and after the last miss.
    /// It outlives its deadline, which may yet be extended for an outage.
    pub puzzle: Option<(Position, Timestamp)>,
    /// Incremented for each puzzle, so that an answer to an earlier one is detected as stale.
    pub revision: u32,
}

impl Run {
    pub fn new(RunOptions { kind, takes }: RunOptions) -> Self {
        Self {
            kind,
            takes,
            best_score: 0,
            best_at: Timestamp(0),
            score: 0,
            miss_count: 0,
            puzzle: None,
            revision: 0,
        }
    }

    pub fn get_options(&self) -> RunOptions {
        RunOptions { kind: self.kind, takes: self.takes }
    }

    /// Returns the current puzzle and its deadline, or `None` if the run is over at `now`.
    pub fn get_active_puzzle(&self, now: Timestamp) -> Option<&(Position, Timestamp)> {
        self.puzzle.as_ref().filter(|(_, deadline)| now < *deadline || !self.kind.is_rush())
    }

    /// Returns the time used by an active rush, excluding compensated outages.
    pub fn get_elapsed(&self, now: Timestamp) -> Option<Seconds> {
        let (_, deadline) = self.get_active_puzzle(now)?;
        Some(Seconds((RUSH_DURATION.0 - (deadline.0 - now.0)).max(0)))
    }

    /// Applies `input`, and returns the evaluated answer if it counted. `generate_puzzle` returns
    /// the next puzzle for the updated run. An expired practice puzzle is replaced.
    pub fn apply_input(
        &mut self,
        input: &RunInput,
        now: Timestamp,
        solver: &Solver,
        generate_puzzle: impl FnOnce(&Self) -> Position,
    ) -> Result<Option<Attempt>, IllegalMove> {
        if let &RunInput::Begin(takes @ Some(_)) = input
            && takes != self.takes
        {
            *self = Self {
                revision: self.revision,
                ..Self::new(RunOptions { kind: self.kind, takes })
            };
        }
        let mut attempt = None;
        let active_puzzle = self.get_active_puzzle(now).cloned();
        match (input, &active_puzzle) {
            (RunInput::Begin(_), None) => (self.score, self.miss_count) = (0, 0),
            (_, Some((_, deadline))) if *deadline <= now => (),
            (RunInput::Answer(revision, text), Some((position, _)))
                if *revision == self.revision =>
            {
                let attempt = attempt.insert(Attempt::evaluate_move(position, text, solver)?);
                self.record_answer(attempt.is_correct, now);
            }
            _ => return Ok(None),
        }
        let deadline = match active_puzzle {
            _ if !self.kind.is_rush() => now + PRACTICE_PUZZLE_TTL,
            Some((_, deadline)) => deadline,
            None => now + RUSH_DURATION,
        };
        let continues = self.miss_count < self.kind.get_max_misses();
        self.puzzle = continues.then(|| (generate_puzzle(self), deadline));
        self.revision += 1;
        Ok(attempt)
    }

    /// Also updates `best`, so that an abandoned rush needs no finalization.
    fn record_answer(&mut self, is_correct: bool, now: Timestamp) {
        self.score += u32::from(is_correct);
        self.miss_count += u32::from(!is_correct);
        if self.score > self.best_score {
            (self.best_score, self.best_at) = (self.score, now);
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use rand::SeedableRng;
    use rand::rngs::StdRng;

    use super::*;

    #[test]
    fn run_puzzles_have_one_solution_and_increase_in_size() {
        let (solver, rng) = (Solver::new(), &mut StdRng::seed_from_u64(4));
        for &kind in RunKind::ALL {
            assert_eq!(kind.is_rush(), kind.name().starts_with("rush"));
            let takes = kind.has_custom_takes().then(|| "2 5 7".parse().unwrap());
            let puzzles: Vec<_> = (0..60)
                .map(|score| RunOptions { kind, takes }.generate_puzzle(score, &solver, rng))
                .collect();
            assert!(
                puzzles.iter().all(|puzzle| solver.winning_moves(puzzle).len() == 1),
                "{kind:?}"
            );
            assert!(
                takes.is_none() || puzzles.iter().all(|puzzle| puzzle.rules().takes() == takes)
            );
            let count_stones =
                |puzzles: &[Position]| puzzles.iter().map(Position::remaining).sum::<u64>();
            assert!(
                puzzles.chunks(8).take(3).map(count_stones).is_sorted_by(|a, b| a < b),
                "{kind:?}"
            );
        }
    }

    #[test]
    fn a_four_heap_run_has_at_least_twenty_first_puzzles() {
        let (solver, rng) = (Solver::new(), &mut StdRng::seed_from_u64(5));
        let options = RunOptions { kind: RunKind::RushFour, takes: None };
        let puzzles: HashSet<_> =
            (0..500).map(|_| options.generate_puzzle(0, &solver, rng).to_string()).collect();
        assert!(puzzles.len() >= 20, "{}", puzzles.len());
    }
}
