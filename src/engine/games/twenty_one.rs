//! 21: count up by one, two or three. Whoever says 21 loses.

use std::ops::{ControlFlow, RangeInclusive};

use rand::{Rng, RngExt};

use crate::engine::ruleset::{MoveIter, MoveVisitor, Ruleset, SearchResult};
use crate::engine::{Heaps, IllegalMove, Move, Position, PositionError, Reason, Rules, Solver};

const GOAL: u64 = 21;

pub(super) struct TwentyOne;

fn list_next_counts(position: &Position) -> RangeInclusive<u64> {
    let count = position.heaps()[0];
    count + 1..=(count + 3).min(GOAL)
}

fn build_range_error(position: &Position) -> IllegalMove {
    let (min, max) = list_next_counts(position).into_inner();
    IllegalMove::CountOutOfRange { min, max }
}

impl Ruleset for TwentyOne {
    fn name(&self) -> &'static str {
        "21"
    }

    fn validate_heaps(&self, heaps: &[u64]) -> Result<(), PositionError> {
        if matches!(heaps, [0..=GOAL]) { Ok(()) } else { Err(PositionError::NotACount) }
    }

    fn is_counting(&self) -> bool {
        true
    }

    fn is_over(&self, position: &Position) -> bool {
        position.heaps()[0] == GOAL
    }

    fn last_move_loses(&self) -> bool {
        true
    }

    fn count_remaining(&self, heaps: &[u64]) -> u64 {
        GOAL - heaps[0]
    }

    fn list_moves<'a>(&self, position: &'a Position) -> MoveIter<'a> {
        Box::new(list_next_counts(position).map(|to| Move::Count { to }))
    }

    fn count_moves(&self, position: &Position) -> u64 {
        position.remaining().min(3)
    }

    fn draw_move(&self, position: &Position, rng: &mut dyn Rng) -> Move {
        Move::Count { to: rng.random_range(list_next_counts(position)) }
    }

    fn check_move(&self, position: &Position, play: &Move) -> Result<(), IllegalMove> {
        match play {
            Move::Count { to } if list_next_counts(position).contains(to) => Ok(()),
            _ => Err(build_range_error(position)),
        }
    }

    /// Also accepts every number up to the new count, as in `5 6 7`.
    fn infer_move(&self, position: &Position, target: &[u64]) -> Result<Move, IllegalMove> {
        let is_consecutive =
            list_next_counts(position).take(target.len()).eq(target.iter().copied());
        match *target {
            [to] => Ok(Move::Count { to }),
            [.., to] if is_consecutive => Ok(Move::Count { to }),
            _ => Err(build_range_error(position)),
        }
    }

    fn is_p_position(&self, _: &Solver, position: &Position) -> Option<bool> {
        Some(position.heaps()[0].is_multiple_of(4))
    }

    fn find_reason(&self, position: &Position) -> Reason {
        Reason::OwnRule(position.heaps()[0] % 4)
    }

    fn compute_grundy(&self, _: &Solver, position: &Position) -> Option<u64> {
        position.remaining().checked_sub(1).map(|distance| distance % 4)
    }

    fn visit_moves_to_value(
        &self,
        solver: &Solver,
        position: &Position,
        value: u64,
        visit: MoveVisitor<'_>,
    ) -> SearchResult {
        let has_value = |play: &Move| {
            self.compute_grundy(solver, &position.apply_unchecked(play)) == Some(value)
        };
        position.moves().filter(has_value).try_for_each(visit)?;
        ControlFlow::Continue(true)
    }

    fn match_heap_counts(&self) -> RangeInclusive<usize> {
        1..=1
    }

    fn default_heap_count(&self) -> usize {
        1
    }

    fn draw_heaps(&self, _: Rules, _: usize, _: &mut dyn Rng) -> Heaps {
        Heaps::from_slice(&[0])
    }

    fn is_trivial_start(&self, _: &Solver, _: &Position) -> bool {
        false
    }

    fn level_horizons(&self) -> [u64; 4] {
        [1, 1, 5, 9]
    }
}
