//! Enumerates distributions: the moves that empty one heap into the others.
//!
//! Most queries need only a distribution's *outcome*, the sorted heaps after the move. There are
//! far fewer outcomes than moves, and distributing the largest heap reaches all of them.

use std::ops::ControlFlow;

use super::multiset::{self, compute_binomial};
use super::ruleset::{MoveVisitor, SearchResult};
use super::{Heap, Heaps, Move, Position};

/// The maximum number of heaps on which a search visits every distribution. On more heaps, one
/// outcome can have billions.
const MAX_EXHAUSTIVE_HEAPS: usize = 6;

/// The maximum number of distributions that a search visits on more heaps.
const MAX_VISITED_DISTRIBUTIONS: usize = 10_000;

/// Returns every way to write `total` as `part_count` ordered non-negative summands.
fn list_splits(total: u64, part_count: usize) -> impl Iterator<Item = Heaps> {
    let mut first = Heaps::from_elem(0, part_count);
    first[0] = total;
    std::iter::successors(Some(first), move |split| {
        let source = split[..part_count - 1].iter().position(|&share| share > 0)?;
        let mut next = Heaps::from_slice(split);
        let source_share = std::mem::take(&mut next[source]);
        next[0] = source_share - 1;
        next[source + 1] += 1;
        Some(next)
    })
}

/// Returns the number of distributions of a heap of `size` stones in `position`.
pub(super) fn count_splits(position: &Position, size: u64) -> u64 {
    let separator_count = position.occupied().count() as u64 - 2;
    compute_binomial(size + separator_count, separator_count)
}

/// Returns the number of distributions of the largest heap, an upper bound on the outcomes.
pub(super) fn count_largest_heap_splits(position: &Position) -> u64 {
    count_splits(position, position.heaps().iter().copied().max().unwrap_or(0))
}

/// Returns the move that assigns `split` to the non-empty heaps other than `heap`, in order.
pub(super) fn build_move(
    position: &Position,
    heap: Heap,
    split: impl IntoIterator<Item = u64>,
) -> Move {
    let mut shares = Heaps::from_elem(0, position.heaps().len());
    let receivers = position.occupied().filter(|&(other, _)| other != heap);
    for ((other, _), share) in receivers.zip(split) {
        shares[other.index()] = share;
    }
    Move::Distribute { heap, shares }
}

/// Returns every distribution from `position`, ordered by source heap.
pub(super) fn list_all(position: &Position) -> impl Iterator<Item = Move> + '_ {
    position.occupied().flat_map(move |(heap, size)| {
        let splits = list_splits(size, position.occupied().count() - 1);
        splits.map(move |split| build_move(position, heap, split))
    })
}

/// Visits the outcomes in lexicographic order: the sorted lists of one heap fewer that have the
/// same total, and are elementwise at least the smallest heaps of `position`.
pub(super) fn for_each_outcome(position: &Position, visit: impl FnMut(&[u64])) {
    let (mut lower_bounds, total) = (position.sorted(), position.remaining());
    lower_bounds.pop();
    multiset::for_each_with_total(
        &lower_bounds,
        &Heaps::from_elem(total, lower_bounds.len()),
        total,
        visit,
    );
}

/// Returns one distribution of the largest heap for each outcome.
pub(super) fn list_distinct(position: &Position) -> Vec<Move> {
    let mut receivers: Vec<_> = position.occupied().collect();
    receivers.sort_by_key(|&(_, size)| size);
    let Some((heap, _)) = receivers.pop() else { return Vec::new() };
    let mut moves = Vec::new();
    for_each_outcome(position, |outcome| {
        let mut shares = Heaps::from_elem(0, position.heaps().len());
        for (&(receiver, size), new_size) in receivers.iter().zip(outcome) {
            shares[receiver.index()] = new_size - size;
        }
        moves.push(Move::Distribute { heap, shares });
    });
    moves
}

/// Visits the distributions whose outcome satisfies `is_target`, ordered by source heap.
pub(super) fn visit_with_outcome(
    position: &Position,
    is_target: impl Fn(&[u64]) -> bool,
    visit: MoveVisitor<'_>,
) -> SearchResult {
    let mut outcomes = Vec::new();
    for_each_outcome(position, |outcome| {
        outcomes.extend(is_target(outcome).then(|| Heaps::from_slice(outcome)));
    });
    let is_limited = position.occupied().count() > MAX_EXHAUSTIVE_HEAPS;
    let (mut visited_count, mut shares) = (0, Heaps::from_elem(0, position.heaps().len()));
    for (heap, _) in position.occupied() {
        let mut receivers: Vec<_> = position.occupied().filter(|other| other.0 != heap).collect();
        receivers.sort_by_key(|&(_, size)| size);
        let is_reachable = |outcome: &&Heaps| {
            receivers.iter().zip(outcome.iter()).all(|((_, size), new_size)| size <= new_size)
        };
        for outcome in outcomes.iter().filter(is_reachable) {
            let result = assign_shares(&receivers, outcome, &mut shares, &mut |shares| {
                visited_count += 1;
                if is_limited && visited_count > MAX_VISITED_DISTRIBUTIONS {
                    return ControlFlow::Break(SearchResult::Continue(false));
                }
                visit(Move::Distribute { heap, shares: shares.into() })
                    .map_break(SearchResult::Break)
            });
            if let ControlFlow::Break(search_result) = result {
                return search_result;
            }
        }
        shares.fill(0);
    }
    ControlFlow::Continue(true)
}

/// Visits the `shares` of each assignment of the sizes in `outcome` to `receivers`. Both are sorted
/// by size.
fn assign_shares<B>(
    receivers: &[(Heap, u64)],
    outcome: &[u64],
    shares: &mut [u64],
    visit: &mut impl FnMut(&[u64]) -> ControlFlow<B>,
) -> ControlFlow<B> {
    let Some((&(receiver, size), smaller)) = receivers.split_last() else { return visit(shares) };
    for (index, &new_size) in outcome.iter().enumerate() {
        if new_size >= size && outcome.get(index + 1) != Some(&new_size) {
            shares[receiver.index()] = new_size - size;
            let rest: Heaps = multiset::skip_index(outcome, index).collect();
            assign_shares(smaller, &rest, shares, visit)?;
        }
    }
    ControlFlow::Continue(())
}
