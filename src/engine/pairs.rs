//! The pair theorem for four or more heaps. `docs/mathematics.md` proves it.
//!
//! Heaps in equal pairs are a P-position. One take reaches them if at most two sizes occur an odd
//! number of times, and one distribution does if the heap count is odd and the total is even.

use super::theorem::is_inverted_by_misere;
use super::{Game, Heap, Heaps, Move, Position, Reason};

/// The result of the theorem for one position.
pub(super) struct PairVerdict {
    pub reason: Reason,
    /// `None` for a P-position.
    pub winning_move: Option<Move>,
}

/// Applies the theorem to `position`, which must allow a distribution. Returns `None` if the
/// theorem does not decide it.
pub(super) fn decide_position(position: &Position) -> Option<PairVerdict> {
    let (rules, sorted) = (position.rules(), position.sorted());
    let (&largest, others) = sorted.split_last()?;
    let take_down_to = |size, new_size| {
        let (heap, _) = position.occupied().find(|&(_, other_size)| other_size == size)?;
        Some(Move::Take { heap, count: size - new_size })
    };
    if is_inverted_by_misere(rules, others) {
        // The winning move leaves an odd number of single stones.
        let new_size = u64::from(others.len().is_multiple_of(2));
        let reason = if largest == 1 { Reason::SingleStones } else { Reason::LastLargeHeap };
        let winning_move = take_down_to(largest, new_size).filter(|_| new_size < largest);
        return Some(PairVerdict { reason, winning_move });
    }
    // With one distribution per game, the theorem holds only for pairs of single stones.
    if rules.game() == Game::DistributiveOnce && others.iter().any(|&size| size > 1) {
        return None;
    }
    let groups = sorted.chunk_by(|a, b| a == b);
    let unpaired: Heaps =
        groups.filter(|group| group.len() % 2 == 1).map(|group| group[0]).collect();
    let (reason, winning_move) = match unpaired[..] {
        [] => (Reason::Pairs, None),
        [size] => (Reason::TakeToPairs, take_down_to(size, 0)),
        [smaller, larger] => (Reason::TakeToPairs, take_down_to(larger, smaller)),
        _ if sorted.len() % 2 == 1 && position.remaining().is_multiple_of(2) => {
            (Reason::EvenTotal, Some(distribute_into_pairs(position)))
        }
        _ => return None,
    };
    Some(PairVerdict { reason, winning_move })
}

/// Returns the distribution of the largest heap that leaves equal pairs. `position` must have an
/// odd number of non-empty heaps and an even total.
fn distribute_into_pairs(position: &Position) -> Move {
    let mut heaps: Vec<(Heap, u64)> = position.occupied().collect();
    heaps.sort_by_key(|&(_, size)| size);
    let (pairs, (source, mut remaining)) = (heaps.as_chunks().0, heaps[heaps.len() - 1]);
    let mut shares = Heaps::from_elem(0, position.heaps().len());
    for &[(smaller, smaller_size), (_, larger_size)] in pairs {
        shares[smaller.index()] = larger_size - smaller_size;
        remaining -= larger_size - smaller_size;
    }
    for (heap, _) in pairs[0] {
        shares[heap.index()] += remaining / 2;
    }
    Move::Distribute { heap: source, shares }
}
