//! Nim: take from one heap. The XOR of the heaps decides it.

use std::ops::{ControlFlow, RangeInclusive};

use rand::Rng;

use crate::engine::position::xor_all;
use crate::engine::ruleset::{MoveVisitor, Ruleset, SearchResult};
use crate::engine::theorem::is_inverted_by_misere;
use crate::engine::{
    Heaps, MAX_NIM_HEAPS, Move, Position, PositionError, Reason, Rules, Solver, heap_rules,
};

pub(super) struct Nim;

/// Returns the number of `heaps` that exceed 1.
fn count_large_heaps(heaps: &[u64]) -> usize {
    heaps.iter().filter(|&&size| size > 1).count()
}

impl Ruleset for Nim {
    fn name(&self) -> &'static str {
        "nim"
    }

    fn validate_heaps(&self, heaps: &[u64]) -> Result<(), PositionError> {
        heap_rules::check_heap_count(heaps, 1, MAX_NIM_HEAPS)?;
        heap_rules::check_heap_sizes(heaps)
    }

    fn is_p_position(&self, _: &Solver, position: &Position) -> Option<bool> {
        Some((position.nim_sum() == 0) != is_inverted_by_misere(position.rules(), position.heaps()))
    }

    fn visit_winning_moves(
        &self,
        _: &Solver,
        position: &Position,
        visit: MoveVisitor<'_>,
    ) -> SearchResult {
        let (xor, large_count) = (position.nim_sum(), count_large_heaps(position.heaps()));
        for (heap, size) in position.occupied() {
            let other_large_count = large_count - usize::from(size > 1);
            let is_inverted = position.rules().is_misere() && other_large_count == 0;
            let new_size = xor ^ size ^ u64::from(is_inverted);
            if new_size < size {
                visit(Move::Take { heap, count: size - new_size })?;
            }
        }
        ControlFlow::Continue(true)
    }

    fn find_reason(&self, position: &Position) -> Reason {
        let misere = position.rules().is_misere();
        match (count_large_heaps(position.heaps()), position.occupied().count()) {
            (0, _) if misere => Reason::SingleStones,
            (1, _) if misere => Reason::LastLargeHeap,
            (_, 1) => Reason::OneHeap,
            (_, 2) => Reason::TwoHeaps,
            _ => Reason::NimSum,
        }
    }

    fn compute_grundy(&self, _: &Solver, position: &Position) -> Option<u64> {
        Some(position.nim_sum())
    }

    fn visit_moves_to_value(
        &self,
        _: &Solver,
        position: &Position,
        value: u64,
        visit: MoveVisitor<'_>,
    ) -> SearchResult {
        let xor_delta = position.nim_sum() ^ value;
        for (heap, size) in position.occupied().filter(|&(_, size)| size ^ xor_delta < size) {
            visit(Move::Take { heap, count: size - (size ^ xor_delta) })?;
        }
        ControlFlow::Continue(true)
    }

    fn find_completing_heap(&self, others: &[u64]) -> Option<u64> {
        Some(xor_all(others))
    }

    fn match_heap_counts(&self) -> RangeInclusive<usize> {
        2..=8
    }

    fn default_heap_count(&self) -> usize {
        4
    }

    fn draw_heaps(&self, _: Rules, heap_count: usize, rng: &mut dyn Rng) -> Heaps {
        heap_rules::draw_sorted_heaps(heap_count, 2, 20, rng)
    }

    /// Two heaps are P only when equal, so equal heaps are trivial only from three heaps up.
    fn is_trivial_start(&self, _: &Solver, position: &Position) -> bool {
        position.heaps().len() > 2 && heap_rules::has_equal_heaps(position)
    }
}
