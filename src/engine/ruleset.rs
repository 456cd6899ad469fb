//! The interface that each game implements.

use std::ops::{ControlFlow, RangeInclusive};

use rand::Rng;

use super::heap_rules::{self, AllowedTakes};
use super::tables::DistributionRule;
use super::{
    Game, Heaps, IllegalMove, MAX_HEAP, Move, Position, PositionError, Reason, Rules, Solver,
};

pub(super) type MoveIter<'a> = Box<dyn Iterator<Item = Move> + 'a>;
pub(super) type MoveVisitor<'a> = &'a mut dyn FnMut(Move) -> ControlFlow<()>;

/// The result of visiting moves. Unless the visitor breaks, it holds whether the search was
/// exhaustive.
pub(super) type SearchResult = ControlFlow<(), bool>;

/// Returns the moves that `search` visits, and whether it was exhaustive.
pub(super) fn collect_moves(
    search: impl FnOnce(MoveVisitor<'_>) -> SearchResult,
) -> (Vec<Move>, bool) {
    let mut moves = Vec::new();
    let result = search(&mut |play| {
        moves.push(play);
        ControlFlow::Continue(())
    });
    (moves, result == ControlFlow::Continue(true))
}

/// A game's rules, solution and start positions. The defaults implement taking stones from heaps.
pub(super) trait Ruleset: Sync {
    fn name(&self) -> &'static str;
    fn validate_heaps(&self, heaps: &[u64]) -> Result<(), PositionError>;

    /// Returns whether the only element is a count that moves increase, and not a heap.
    fn is_counting(&self) -> bool {
        false
    }

    fn last_move_loses(&self) -> bool {
        false
    }

    fn count_remaining(&self, heaps: &[u64]) -> u64 {
        heaps.iter().fold(0, |total, &size| total.saturating_add(size))
    }

    fn is_over(&self, position: &Position) -> bool {
        let takes = AllowedTakes::from(position.rules());
        position.heaps().iter().all(|&size| takes.count_takes(size) == 0)
    }

    fn can_distribute(&self, _position: &Position) -> bool {
        false
    }

    fn list_moves<'a>(&self, position: &'a Position) -> MoveIter<'a> {
        Box::new(heap_rules::list_takes(position))
    }

    fn count_moves(&self, position: &Position) -> u64 {
        let takes = AllowedTakes::from(position.rules());
        position.heaps().iter().map(|&size| takes.count_takes(size)).fold(0, u64::saturating_add)
    }

    fn draw_move(&self, position: &Position, rng: &mut dyn Rng) -> Move {
        heap_rules::draw_take(position, rng)
    }

    fn check_move(&self, position: &Position, play: &Move) -> Result<(), IllegalMove> {
        heap_rules::check_take(position, play)
    }

    /// Returns the move, legal or not, that would turn `position` into `target`.
    fn infer_move(&self, position: &Position, target: &[u64]) -> Result<Move, IllegalMove> {
        heap_rules::infer_move(position, target)
    }

    /// Returns whether the player to move loses, or `None` if that exceeds the solver's budget.
    fn is_p_position(&self, solver: &Solver, position: &Position) -> Option<bool>;

    /// Returns whether a theorem shows that `position` is P, in a game that otherwise needs tables.
    fn is_p_by_theorem(&self, _position: &Position) -> bool {
        false
    }

    /// Visits each move that is known to win, until `visit` breaks.
    fn visit_winning_moves(
        &self,
        solver: &Solver,
        position: &Position,
        visit: MoveVisitor<'_>,
    ) -> SearchResult {
        self.visit_moves_to_value(solver, position, 0, visit)
    }

    /// Returns the argument that decides `position`, which must not be over.
    fn find_reason(&self, position: &Position) -> Reason;

    /// Returns the approximate number of positions examined to find the winning moves.
    fn estimate_search_size(&self, _position: &Position) -> u64 {
        1
    }

    /// Returns the distribution rule of the tables that solve `position`, or `None` if it needs no
    /// table.
    fn find_table_rule(&self, _position: &Position) -> Option<DistributionRule> {
        None
    }

    /// Returns the simplest game with a position that is equivalent to `position`.
    fn find_equivalent_game(&self, position: &Position) -> Game {
        position.rules().game()
    }

    /// Returns the Grundy value under normal play, if it is known.
    fn compute_grundy(&self, solver: &Solver, position: &Position) -> Option<u64>;

    /// Visits each move that is known to lead to the Grundy value `value`, until `visit` breaks.
    fn visit_moves_to_value(
        &self,
        solver: &Solver,
        position: &Position,
        value: u64,
        visit: MoveVisitor<'_>,
    ) -> SearchResult;

    /// Returns the unique heap size that makes a P-position of normal play with `others`, if a
    /// formula gives it.
    fn find_completing_heap(&self, _others: &[u64]) -> Option<u64> {
        None
    }

    fn match_heap_counts(&self) -> RangeInclusive<usize>;
    fn default_heap_count(&self) -> usize;

    /// Returns the maximum heap size in a match that starts with `occupied_count` non-empty heaps.
    fn get_max_match_heap(&self, _occupied_count: usize) -> u64 {
        MAX_HEAP
    }

    /// Returns `heap_count` random heaps as a candidate start.
    fn draw_heaps(&self, rules: Rules, heap_count: usize, rng: &mut dyn Rng) -> Heaps;

    /// Returns whether a beginner would solve `position` at once.
    fn is_trivial_start(&self, solver: &Solver, position: &Position) -> bool;

    /// Returns an upper bound on the number of takes left in `position`.
    fn measure_depth(&self, position: &Position) -> u64 {
        position.remaining()
    }

    /// Returns the [depth](Self::measure_depth) to which levels 1 to 4 solve exactly: before the
    /// move for level 1, and after it for the others.
    fn level_horizons(&self) -> [u64; 4] {
        [3, 3, 7, 15]
    }
}
