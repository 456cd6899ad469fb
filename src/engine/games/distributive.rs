//! Distributive Nim under both distribution rules: take from one heap, or empty one into the
//! others.
//!
//! The three-heap theorem solves three heaps. The pair theorem and the solver's tables solve more.
//! A position with no legal distribution is Nim.

use std::ops::{ControlFlow, RangeInclusive};

use rand::{Rng, RngExt};

use super::nim::Nim;
use crate::engine::position::sort_non_empty;
use crate::engine::ruleset::{MoveIter, MoveVisitor, Ruleset, SearchResult};
use crate::engine::tables::{Budget, DistributionRule};
use crate::engine::theorem::{adjust_for_misere, find_third_heap, is_inverted_by_misere};
use crate::engine::{
    Game, Heap, Heaps, IllegalMove, MAX_HEAP, MAX_TOTAL, MAX_TYPED_HEAPS, Move, Position,
    PositionError, Purity, Reason, Rules, Solver, distribution, heap_rules, pairs,
};

/// The maximum number of splits of one heap that are searched for a win when no table is available.
const MAX_SEARCHED_SPLITS: u64 = 50_000;

pub(super) struct Distributive(pub DistributionRule);

/// The method that solves a position.
enum Case {
    Nim,
    /// The three-heap theorem, on these heaps.
    Three([(Heap, u64); 3]),
    Many,
}

impl Distributive {
    fn classify_position(&self, position: &Position) -> Case {
        let mut heaps = position.occupied();
        match [heaps.next(), heaps.next(), heaps.next(), heaps.next()] {
            _ if self.0 == DistributionRule::Once && position.heaps().contains(&0) => Case::Nim,
            [Some(a), Some(b), Some(c), None] => Case::Three([a, b, c]),
            [.., Some(_)] => Case::Many,
            _ => Case::Nim,
        }
    }

    /// Visits the winning moves on four or more heaps. The pair theorem's move comes first, so
    /// that a caller who needs one move waits for no table.
    fn visit_many_heap_wins(
        &self,
        solver: &Solver,
        position: &Position,
        visit: MoveVisitor<'_>,
    ) -> SearchResult {
        let Some(verdict) = pairs::decide_position(position) else {
            return self.visit_table_wins(solver, position, visit);
        };
        let Some(first_win) = verdict.winning_move else { return ControlFlow::Continue(true) };
        visit(first_win.clone())?;
        self.visit_table_wins(solver, position, &mut |win| match win == first_win {
            true => ControlFlow::Continue(()),
            false => visit(win),
        })
    }

    fn visit_table_wins(
        &self,
        solver: &Solver,
        position: &Position,
        visit: MoveVisitor<'_>,
    ) -> SearchResult {
        if let Some(sieve) = solver.get_sieve(position) {
            let is_p = |option: &[u64]| {
                sieve.is_p_position(option) != is_inverted_by_misere(position.rules(), option)
            };
            visit_takes_to(position, 0.., is_p, visit)?;
            return distribution::visit_with_outcome(position, is_p, visit);
        }
        // Without a table, the theorems and the match sieves still decide some options.
        let solver = solver.clone_with_budget(Budget::NONE);
        let is_p = |option: &[u64]| {
            let mut heaps = Heaps::from_elem(0, position.heaps().len());
            heaps[..option.len()].copy_from_slice(option);
            let option = Position::new_unchecked(position.rules(), heaps);
            self.is_p_position(&solver, &option) == Some(true)
        };
        // A take that keeps its heap can only lead into a match sieve, or to pairs.
        let sorted = position.sorted();
        let reach = Solver::reach(sorted.len())
            .filter(|&reach| sorted[sorted.len() - 2] <= reach)
            .unwrap_or(0);
        let can_pair = position.reason() == Some(Reason::TakeToPairs);
        let pairing_sizes = sorted.iter().copied().filter(|&size| can_pair && size > reach);
        visit_takes_to(position, (0..=reach).chain(pairing_sizes), is_p, visit)?;
        if distribution::count_largest_heap_splits(position) <= MAX_SEARCHED_SPLITS {
            distribution::visit_with_outcome(position, is_p, visit)?;
        }
        ControlFlow::Continue(false)
    }
}

/// Visits each heap's take to an option that satisfies `is_target`, among those that leave one of
/// the ascending `new_sizes`. The options of one heap have distinct Grundy values, so there is at
/// most one per heap.
fn visit_takes_to(
    position: &Position,
    new_sizes: impl Iterator<Item = u64> + Clone,
    is_target: impl Fn(&[u64]) -> bool,
    visit: MoveVisitor<'_>,
) -> ControlFlow<()> {
    for (heap, size) in position.occupied() {
        let mut heaps = Heaps::from_slice(position.heaps());
        let new_size =
            new_sizes.clone().take_while(|&new_size| new_size < size).find(|&new_size| {
                heaps[heap.index()] = new_size;
                is_target(&sort_non_empty(&heaps))
            });
        if let Some(new_size) = new_size {
            visit(Move::Take { heap, count: size - new_size })?;
        }
    }
    ControlFlow::Continue(())
}

/// Visits the winning moves on three heaps: the distributions that leave two equal heaps, and at
/// most one take per heap.
fn visit_three_heap_wins(
    position: &Position,
    [a, b, c]: [(Heap, u64); 3],
    visit: MoveVisitor<'_>,
) -> SearchResult {
    let rotations = [(a, b.1, c.1), (b, a.1, c.1), (c, a.1, b.1)];
    let total = a.1 + b.1 + c.1;
    if total.is_multiple_of(2) {
        let half = total / 2;
        for ((heap, _), q, r) in rotations {
            if q <= half && r <= half {
                visit(distribution::build_move(position, heap, [half - q, half - r]))?;
            }
        }
    }
    for ((heap, size), q, r) in rotations {
        let new_size = adjust_for_misere(find_third_heap(q, r), position.rules(), &[q, r]);
        if new_size < size {
            visit(Move::Take { heap, count: size - new_size })?;
        }
    }
    ControlFlow::Continue(true)
}

impl Ruleset for Distributive {
    fn name(&self) -> &'static str {
        match self.0 {
            DistributionRule::Repeated => "distributive",
            DistributionRule::Once => "distributive-once",
        }
    }

    /// A distribution can raise a heap above [`MAX_HEAP`], and its result must be a valid position.
    /// So if a heap is empty, only the total is limited.
    fn validate_heaps(&self, heaps: &[u64]) -> Result<(), PositionError> {
        heap_rules::check_heap_count(heaps, 2, MAX_TYPED_HEAPS)?;
        let total = self.count_remaining(heaps);
        let may_follow_distribution = heaps.len() > 2
            && heaps.contains(&0)
            && total <= MAX_HEAP.saturating_mul(heaps.len() as u64);
        if !may_follow_distribution {
            heap_rules::check_heap_sizes(heaps)?;
        }
        if total > MAX_TOTAL { Err(PositionError::TotalTooLarge) } else { Ok(()) }
    }

    fn can_distribute(&self, position: &Position) -> bool {
        !matches!(self.classify_position(position), Case::Nim)
    }

    fn list_moves<'a>(&self, position: &'a Position) -> MoveIter<'a> {
        let distributions = position.can_distribute().then(|| distribution::list_all(position));
        Box::new(heap_rules::list_takes(position).chain(distributions.into_iter().flatten()))
    }

    fn count_moves(&self, position: &Position) -> u64 {
        let sources = position.occupied().filter(|_| position.can_distribute());
        let splits = sources.map(|(_, size)| distribution::count_splits(position, size));
        splits.fold(position.remaining(), u64::saturating_add)
    }

    fn draw_move(&self, position: &Position, rng: &mut dyn Rng) -> Move {
        if !position.can_distribute() || rng.random_ratio(3, 4) {
            return heap_rules::draw_take(position, rng);
        }
        let (heap, size) = heap_rules::draw_source_heap(position, rng);
        let mut cuts = Heaps::from([0]);
        cuts.extend(heap_rules::draw_sorted_heaps(position.occupied().count() - 2, 0, size, rng));
        cuts.push(size);
        distribution::build_move(position, heap, cuts.windows(2).map(|cut| cut[1] - cut[0]))
    }

    fn check_move(&self, position: &Position, play: &Move) -> Result<(), IllegalMove> {
        let Move::Distribute { heap, ref shares } = *play else {
            return heap_rules::check_take(position, play);
        };
        let (heaps, holds) = (position.heaps(), heap_rules::get_source_size(position, heap)?);
        if shares.len() != heaps.len() {
            return Err(IllegalMove::HeapCount { expected: heaps.len(), found: shares.len() });
        }
        if !position.can_distribute() {
            let has_three_heaps = position.occupied().count() >= 3;
            return Err(if has_three_heaps {
                IllegalMove::AfterEmptyHeap
            } else {
                IllegalMove::TooFewHeaps
            });
        }
        if let Some(empty) = (0..heaps.len()).find(|&i| heaps[i] == 0 && shares[i] > 0) {
            return Err(IllegalMove::IntoEmpty(Heap::new(empty)));
        }
        if shares[heap.index()] > 0 || self.count_remaining(shares) != holds {
            return Err(IllegalMove::UnevenShares { heap, holds });
        }
        Ok(())
    }

    fn is_p_position(&self, solver: &Solver, position: &Position) -> Option<bool> {
        let is_normal_p = match self.classify_position(position) {
            Case::Nim => position.nim_sum() == 0,
            Case::Three([a, b, c]) => find_third_heap(a.1, b.1) == c.1,
            Case::Many if let Some(verdict) = pairs::decide_position(position) => {
                solver.prepare_match_sieve(position);
                return Some(verdict.winning_move.is_none());
            }
            Case::Many => solver.get_sieve(position)?.is_p_position(&position.sorted()),
        };
        Some(is_normal_p != is_inverted_by_misere(position.rules(), position.heaps()))
    }

    fn is_p_by_theorem(&self, position: &Position) -> bool {
        match self.classify_position(position) {
            Case::Nim => false,
            Case::Three(heaps) => {
                visit_three_heap_wins(position, heaps, &mut |_| ControlFlow::Break(()))
                    .is_continue()
            }
            Case::Many => pairs::decide_position(position)
                .is_some_and(|verdict| verdict.winning_move.is_none()),
        }
    }

    fn visit_winning_moves(
        &self,
        solver: &Solver,
        position: &Position,
        visit: MoveVisitor<'_>,
    ) -> SearchResult {
        match self.classify_position(position) {
            Case::Nim => Nim.visit_winning_moves(solver, position, visit),
            Case::Three(heaps) => visit_three_heap_wins(position, heaps, visit),
            Case::Many => self.visit_many_heap_wins(solver, position, visit),
        }
    }

    fn find_reason(&self, position: &Position) -> Reason {
        match (self.classify_position(position), Purity::of(position), Nim.find_reason(position)) {
            (Case::Many, ..) => {
                pairs::decide_position(position).map_or(Reason::Search, |verdict| verdict.reason)
            }
            (_, None, reason) | (.., reason @ Reason::SingleStones) => reason,
            (_, Some(purity), _) => Reason::Theorem(purity),
        }
    }

    fn estimate_search_size(&self, position: &Position) -> u64 {
        match self.classify_position(position) {
            Case::Many => position
                .remaining()
                .saturating_add(distribution::count_largest_heap_splits(position)),
            _ => 1,
        }
    }

    fn find_table_rule(&self, position: &Position) -> Option<DistributionRule> {
        match self.classify_position(position) {
            Case::Nim => None,
            Case::Three(_) => Some(DistributionRule::Repeated),
            Case::Many => Some(self.0),
        }
    }

    fn find_equivalent_game(&self, position: &Position) -> Game {
        match self.classify_position(position) {
            Case::Nim => Game::Nim,
            Case::Three(_) => Game::Distributive,
            Case::Many => position.rules().game(),
        }
    }

    fn compute_grundy(&self, solver: &Solver, position: &Position) -> Option<u64> {
        match self.classify_position(position) {
            Case::Nim => Nim.compute_grundy(solver, position),
            _ if self.is_p_by_theorem(position) => Some(0),
            _ => Some(solver.get_grundy_table(position)?.get(&position.sorted())),
        }
    }

    fn visit_moves_to_value(
        &self,
        solver: &Solver,
        position: &Position,
        value: u64,
        visit: MoveVisitor<'_>,
    ) -> SearchResult {
        if let Case::Nim = self.classify_position(position) {
            return Nim.visit_moves_to_value(solver, position, value, visit);
        }
        let Some(table) = solver.get_grundy_table(position) else {
            return ControlFlow::Continue(false);
        };
        let is_target = |option: &[u64]| table.get(option) == value;
        visit_takes_to(position, 0.., is_target, visit)?;
        distribution::visit_with_outcome(position, is_target, visit)
    }

    fn find_completing_heap(&self, others: &[u64]) -> Option<u64> {
        match *others {
            [_] => Nim.find_completing_heap(others),
            [q, r] => Some(find_third_heap(q, r)),
            _ => None,
        }
    }

    fn match_heap_counts(&self) -> RangeInclusive<usize> {
        3..=6
    }

    /// The distribution rules differ only on four or more heaps.
    fn default_heap_count(&self) -> usize {
        if self.0 == DistributionRule::Once { 4 } else { 3 }
    }

    fn get_max_match_heap(&self, occupied_count: usize) -> u64 {
        Solver::reach(occupied_count).unwrap_or(1_000_000)
    }

    fn draw_heaps(&self, _: Rules, heap_count: usize, rng: &mut dyn Rng) -> Heaps {
        match heap_count {
            3 => heap_rules::draw_sorted_heaps(heap_count, 3, 25, rng),
            4 => heap_rules::draw_sorted_heaps(heap_count, 2, 18, rng),
            _ => heap_rules::draw_sorted_heaps(heap_count, 1, 14, rng),
        }
    }

    /// One distribution wins an odd number of heaps with an even total. The other trivial win is to
    /// take a whole heap.
    fn is_trivial_start(&self, solver: &Solver, position: &Position) -> bool {
        let removal_wins = |(heap, count)| {
            self.is_p_position(solver, &position.apply_unchecked(&Move::Take { heap, count }))
                == Some(true)
        };
        heap_rules::has_equal_heaps(position)
            || (position.heaps().len() == 3 && position.remaining().is_multiple_of(2))
            || position.reason() == Some(Reason::EvenTotal)
            || position.occupied().any(removal_wins)
    }
}
