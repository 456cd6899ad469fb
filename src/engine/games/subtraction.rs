//! Subtraction games: take one of the allowed counts from one heap. The XOR of the heaps' Grundy
//! values decides the game.

use std::ops::{ControlFlow, RangeInclusive};
use std::sync::Arc;

use rand::seq::IteratorRandom;
use rand::{Rng, RngExt};

use crate::engine::ruleset::{MoveVisitor, Ruleset, SearchResult};
use crate::engine::{
    Heaps, MAX_NIM_HEAPS, Move, Position, PositionError, Reason, Rules, Solver, SubtractionTable,
    Takes, heap_rules,
};

/// The sizes of the heaps that are drawn for a match, if no take exceeds [`MAX_DRAWN_TAKE`].
const DRAWN_HEAP_SIZES: RangeInclusive<u64> = 10..=30;

/// The largest take in a drawn rule.
const MAX_DRAWN_TAKE: u64 = 10;

/// The minimum length of the pre-period and period together in a drawn rule. A shorter pattern is
/// recognized without a table.
const MIN_DRAWN_PATTERN_LEN: usize = 7;

/// The maximum difference between the pattern lengths of two rules of similar difficulty.
const MAX_PATTERN_LEN_DIFFERENCE: usize = 4;

/// The difficulty at which puzzles stop growing.
const MAX_PUZZLE_DIFFICULTY: u32 = 20;

pub(super) struct Subtraction;

/// Returns the table for `position`, with the XOR of its heaps' values, if all of them are known.
fn evaluate_position(solver: &Solver, position: &Position) -> Option<(Arc<SubtractionTable>, u64)> {
    let max_heap = *position.heaps().iter().max()?;
    let table = solver.get_subtraction_table(position.rules().takes()?, max_heap);
    let xor = position.heaps().iter().try_fold(0, |xor, &size| Some(xor ^ table.get(size)?))?;
    Some((table, xor))
}

impl Ruleset for Subtraction {
    fn name(&self) -> &'static str {
        "subtraction"
    }

    fn validate_heaps(&self, heaps: &[u64]) -> Result<(), PositionError> {
        heap_rules::check_heap_count(heaps, 1, MAX_NIM_HEAPS)?;
        heap_rules::check_heap_sizes(heaps)
    }

    fn is_p_position(&self, solver: &Solver, position: &Position) -> Option<bool> {
        Some(self.compute_grundy(solver, position)? == 0)
    }

    fn find_reason(&self, _: &Position) -> Reason {
        Reason::GrundyXor
    }

    fn compute_grundy(&self, solver: &Solver, position: &Position) -> Option<u64> {
        evaluate_position(solver, position).map(|(_, xor)| xor)
    }

    fn visit_moves_to_value(
        &self,
        solver: &Solver,
        position: &Position,
        value: u64,
        visit: MoveVisitor<'_>,
    ) -> SearchResult {
        let Some((table, xor)) = evaluate_position(solver, position) else {
            return ControlFlow::Continue(false);
        };
        for (heap, size) in position.occupied() {
            let target = table.get(size).map(|heap_value| heap_value ^ xor ^ value);
            for count in table.takes().iter().take_while(|&count| count <= size) {
                if table.get(size - count) == target {
                    visit(Move::Take { heap, count })?;
                }
            }
        }
        ControlFlow::Continue(true)
    }

    fn match_heap_counts(&self) -> RangeInclusive<usize> {
        2..=4
    }

    fn default_heap_count(&self) -> usize {
        3
    }

    fn get_max_match_heap(&self, _: usize) -> u64 {
        500
    }

    /// Scales the heaps with the largest take, so that every take is legal at the start.
    fn draw_heaps(&self, rules: Rules, heap_count: usize, rng: &mut dyn Rng) -> Heaps {
        let largest_take = rules.takes().map_or(0, Takes::largest).max(MAX_DRAWN_TAKE);
        let scale = |size| size * largest_take / MAX_DRAWN_TAKE;
        let (min, max) = DRAWN_HEAP_SIZES.into_inner();
        heap_rules::draw_sorted_heaps(heap_count, scale(min), scale(max), rng)
    }

    fn is_trivial_start(&self, _: &Solver, position: &Position) -> bool {
        heap_rules::has_equal_heaps(position)
    }

    /// Counts moves and not stones, so that the horizons apply to takes of any size.
    fn measure_depth(&self, position: &Position) -> u64 {
        let smallest_take = position.rules().takes().map_or(1, Takes::smallest);
        position.heaps().iter().map(|size| size / smallest_take).fold(0, u64::saturating_add)
    }

    fn level_horizons(&self) -> [u64; 4] {
        [1, 3, 8, 16]
    }
}

/// Returns `take_count` different random takes of at most `max_take`.
fn draw_takes(take_count: usize, max_take: u64, rng: &mut dyn Rng) -> Takes {
    let mut counts = (1..=max_take).sample(rng, take_count);
    counts.sort_unstable();
    Takes::new_unchecked(&counts)
}

/// Returns a random rule for a match: three or four takes whose values have no short pattern.
pub(in crate::engine) fn draw_match_takes(rng: &mut dyn Rng) -> Takes {
    loop {
        let takes = draw_takes(rng.random_range(3..=4), MAX_DRAWN_TAKE, rng);
        let table = SubtractionTable::new(takes);
        if table.values().len() >= MIN_DRAWN_PATTERN_LEN && table.values().contains(&2) {
            return takes;
        }
    }
}

/// Returns whether two drawn rules have different values, but tables that take similar work: they
/// have equally many takes, and patterns of similar length within the drawn heap sizes.
pub(in crate::engine) fn are_comparable_rules(rules: [Takes; 2]) -> bool {
    let [first, second] = rules.map(SubtractionTable::new);
    let max_heap = *DRAWN_HEAP_SIZES.end();
    let get_pattern_len = |table: &SubtractionTable| table.values().len().min(max_heap as usize);
    rules[0].iter().len() == rules[1].iter().len()
        && get_pattern_len(&first).abs_diff(get_pattern_len(&second)) <= MAX_PATTERN_LEN_DIFFERENCE
        && (0..=max_heap).any(|size| first.get(size) != second.get(size))
}

impl Solver {
    /// Draws a subtraction rule and a position with exactly one winning move among at least three.
    ///
    /// A `difficulty` of 0 gives one small heap and three takes. There are two heaps from 2, three
    /// from 6 and four from 14. The takes and the heaps grow until 20.
    pub fn draw_subtraction_puzzle(&self, difficulty: u32, rng: &mut impl Rng) -> Position {
        let difficulty = u64::from(difficulty.min(MAX_PUZZLE_DIFFICULTY));
        let count_reached = |steps: &[u64]| steps.partition_point(|&step| step <= difficulty);
        let (heap_count, take_count) = (1 + count_reached(&[2, 6, 14]), 3 + count_reached(&[10]));
        let (max_take, max_heap) = (5 + difficulty / 3, 10 + 2 * difficulty);
        loop {
            let rules = Rules::subtraction(draw_takes(take_count, max_take, rng));
            let heaps = heap_rules::draw_sorted_heaps(heap_count, max_heap / 2, max_heap, rng);
            let puzzle = Position::new_unchecked(rules, heaps);
            if !heap_rules::has_equal_heaps(&puzzle) && self.winning_moves(&puzzle).len() == 1 {
                return puzzle;
            }
        }
    }
}
