//! Generates random positions that have exactly one winning move.

use std::ops::RangeInclusive;

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};

use crate::domain::Day;
use crate::engine::{Position, Rules, Solver, SubtractionTable, Takes};

/// A subtraction puzzle on a chosen rule gains a heap at each of these difficulties.
const HEAP_COUNT_THRESHOLDS: [u32; 3] = [2, 6, 14];
const MAX_SUBTRACTION_DIFFICULTY: u32 = 20;
const MAX_DRAWS_PER_HEAP_COUNT: usize = 200;

/// The minimum and maximum size of the largest heap, from Monday to Sunday.
const LARGEST_HEAP_BY_WEEKDAY: [(u64, u64); 7] =
    [(5, 7), (8, 10), (11, 13), (14, 17), (18, 21), (22, 25), (33, 60)];

/// Returns a random three-heap puzzle whose difficulty depends on the weekday of `day`.
pub fn generate_daily_puzzle(day: Day, solver: &Solver, rng: &mut impl Rng) -> Position {
    let (min_size, max_size) = LARGEST_HEAP_BY_WEEKDAY[day.get_weekday()];
    generate_three_heap_puzzle(min_size..=max_size, solver, rng)
}

/// Returns a puzzle of three distinct heaps. Their total is odd, so no distribution wins.
pub(super) fn generate_three_heap_puzzle(
    largest_heap_range: RangeInclusive<u64>,
    solver: &Solver,
    rng: &mut impl Rng,
) -> Position {
    loop {
        let c = rng.random_range(largest_heap_range.clone());
        let [a, b] = [(); 2].map(|()| rng.random_range(c / 4..c));
        if let Ok(puzzle) = Position::new(Rules::DISTRIBUTIVE, &[a, b, c])
            && a < b
            && (a + b + c) % 2 == 1
            && solver.winning_moves(&puzzle).len() == 1
        {
            return puzzle;
        }
    }
}

/// Returns a puzzle of four distinct heaps. Its solution leaves four, so the three-heap formula
/// does not apply.
pub(super) fn generate_four_heap_puzzle(
    largest_heap_range: RangeInclusive<u64>,
    solver: &Solver,
    rng: &mut impl Rng,
) -> Position {
    loop {
        let mut heaps = [rng.random_range(largest_heap_range.clone()); 4];
        let max_size = heaps[3];
        heaps[..3].fill_with(|| rng.random_range(1..max_size));
        heaps.sort_unstable();
        if heaps.is_sorted_by(|a, b| a < b)
            && let Ok(puzzle) = Position::new(Rules::DISTRIBUTIVE, &heaps)
            && let [winning_move] = &solver.winning_moves(&puzzle)[..]
            && puzzle.play(winning_move).is_ok_and(|after| after.occupied().count() == 4)
        {
            return puzzle;
        }
    }
}

/// Returns whether `heaps` has exactly one winning move, and at least one losing move.
fn is_subtraction_puzzle(table: &SubtractionTable, heaps: &[u64]) -> bool {
    let get_value = |size| table.get(size).unwrap_or_default();
    let total = heaps.iter().fold(0, |xor, &size| xor ^ get_value(size));
    let moves = heaps.iter().flat_map(|&size| {
        table.takes().iter().filter_map(move |take| Some((size, size.checked_sub(take)?)))
    });
    let is_winning = |&(before, after): &(u64, u64)| get_value(before) ^ get_value(after) == total;
    moves.clone().filter(is_winning).count() == 1 && moves.count() > 1
}

fn get_max_subtraction_heap(takes: Takes, difficulty: u32) -> u64 {
    takes.largest() + takes.smallest() + 8 + 2 * u64::from(difficulty)
}

/// Returns the sizes at which a single heap is a puzzle of `difficulty`.
fn list_single_heap_puzzles(table: &SubtractionTable, difficulty: u32) -> Vec<u64> {
    let sizes = 1..=get_max_subtraction_heap(table.takes(), difficulty);
    sizes.filter(|&size| is_subtraction_puzzle(table, &[size])).collect()
}

/// Returns whether puzzles exist for `takes`. With `1 3 5`, for example, either every
/// move in a position wins or none does.
pub(super) fn has_subtraction_puzzles(takes: Takes) -> bool {
    !list_single_heap_puzzles(&SubtractionTable::new(takes), 0).is_empty()
}

/// Returns a puzzle for the rule `takes`, with fewer heaps than `difficulty` calls for if none is
/// found. Returns `None` only if [`has_subtraction_puzzles`] is false.
pub(super) fn generate_subtraction_puzzle(
    takes: Takes,
    difficulty: u32,
    rng: &mut impl Rng,
) -> Option<Position> {
    let (table, difficulty) =
        (SubtractionTable::new(takes), difficulty.min(MAX_SUBTRACTION_DIFFICULTY));
    let sizes = takes.smallest()..=get_max_subtraction_heap(takes, difficulty);
    let max_heap_count = 1 + HEAP_COUNT_THRESHOLDS.partition_point(|&first| first <= difficulty);
    let heap_counts = (2..=max_heap_count).rev();
    let heaps = heap_counts
        .flat_map(|heap_count| std::iter::repeat_n(heap_count, MAX_DRAWS_PER_HEAP_COUNT))
        .map(|heap_count| {
            let mut heaps: Vec<_> =
                (0..heap_count).map(|_| rng.random_range(sizes.clone())).collect();
            heaps.sort_unstable();
            heaps
        })
        .find(|heaps| heaps.is_sorted_by(|a, b| a < b) && is_subtraction_puzzle(&table, heaps))
        .or_else(|| Some(vec![*list_single_heap_puzzles(&table, difficulty).choose(rng)?]))?;
    Position::new(Rules::subtraction(takes), &heaps).ok()
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::StdRng;

    use super::*;

    #[test]
    fn daily_puzzles_have_one_solution_and_increase_in_size() {
        let (solver, rng) = (Solver::new(), &mut StdRng::seed_from_u64(4));
        let monday = Day(4);
        assert_eq!(monday.to_date().to_string(), "1970-01-05");
        for _ in 0..20 {
            let week: Vec<_> =
                (0..7).map(|offset| generate_daily_puzzle(monday + offset, &solver, rng)).collect();
            assert!(week.iter().all(|puzzle| solver.winning_moves(puzzle).len() == 1));
            assert!(week.is_sorted_by(|a, b| a.heaps()[2] < b.heaps()[2]));
        }
    }

    #[test]
    fn every_accepted_rule_has_a_puzzle_at_every_difficulty() {
        let (solver, rng) = (Solver::new(), &mut StdRng::seed_from_u64(6));
        let subsets =
            (1..128).map(|bits| (1..=7).filter(|take| bits >> (take - 1) & 1 == 1).collect());
        for counts in subsets.chain([vec![99, 100], vec![1, 100], vec![1, 8, 31, 38, 39]]) {
            let takes = Takes::new(&counts).unwrap();
            if !has_subtraction_puzzles(takes) {
                for size in 1..=60 {
                    let position = Position::new(Rules::subtraction(takes), &[size]).unwrap();
                    assert!(
                        position.move_count() < 2 || solver.winning_moves(&position).len() != 1,
                        "{takes}: {size}"
                    );
                }
                continue;
            }
            for difficulty in [0, 2, 6, 14, 500] {
                let puzzle = generate_subtraction_puzzle(takes, difficulty, rng).unwrap();
                assert_eq!(solver.winning_moves(&puzzle).len(), 1, "{takes}: {puzzle}");
                assert!(puzzle.move_count() > 1, "{takes}: {puzzle}");
            }
        }
    }
}
