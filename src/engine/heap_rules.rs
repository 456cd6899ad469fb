//! Validation, takes and random draws that the heap games share.

use rand::{Rng, RngExt};

use super::{Heap, Heaps, IllegalMove, MAX_HEAP, Move, Position, PositionError, Rules, Takes};

/// The numbers of stones that one move may take.
#[derive(Clone, Copy)]
pub(super) enum AllowedTakes {
    Any,
    Only(Takes),
    /// The game has no heaps.
    None,
}

impl From<Rules> for AllowedTakes {
    fn from(rules: Rules) -> Self {
        match rules.takes() {
            Some(takes) => Self::Only(takes),
            None if rules.game().is_counting() => Self::None,
            None => Self::Any,
        }
    }
}

impl AllowedTakes {
    /// Returns the number of legal takes from a heap of `size` stones.
    pub(super) fn count_takes(self, size: u64) -> u64 {
        match self {
            Self::Any => size,
            Self::Only(takes) => takes.iter().take_while(|&take| take <= size).count() as u64,
            Self::None => 0,
        }
    }

    /// Returns the take at `index` in ascending order. `index` must be less than a `count`.
    pub(super) fn get_take(self, index: u64) -> u64 {
        match self {
            Self::Any | Self::None => index + 1,
            Self::Only(takes) => takes.as_slice()[index as usize].into(),
        }
    }
}

pub(super) fn check_heap_count(heaps: &[u64], min: usize, max: usize) -> Result<(), PositionError> {
    if (min..=max).contains(&heaps.len()) {
        Ok(())
    } else {
        Err(PositionError::HeapCount { found: heaps.len(), min, max })
    }
}

pub(super) fn check_heap_sizes(heaps: &[u64]) -> Result<(), PositionError> {
    match heaps.iter().position(|&size| size > MAX_HEAP) {
        Some(index) => Err(PositionError::HeapTooLarge(Heap::new(index))),
        None => Ok(()),
    }
}

pub(super) fn list_takes(position: &Position) -> impl Iterator<Item = Move> + '_ {
    position.occupied().flat_map(|(heap, _)| position.takes(heap))
}

/// Returns a random heap that has a legal take, with its size.
pub(super) fn draw_source_heap(position: &Position, rng: &mut dyn Rng) -> (Heap, u64) {
    let takes = AllowedTakes::from(position.rules());
    let sources: Vec<_> =
        position.occupied().filter(|&(_, size)| takes.count_takes(size) > 0).collect();
    sources[rng.random_range(0..sources.len())]
}

/// Returns a random take. The smaller of two draws models the human bias toward small takes.
pub(super) fn draw_take(position: &Position, rng: &mut dyn Rng) -> Move {
    let (takes, (heap, size)) =
        (AllowedTakes::from(position.rules()), draw_source_heap(position, rng));
    let mut draw_index = || rng.random_range(0..takes.count_takes(size));
    Move::Take { heap, count: takes.get_take(draw_index().min(draw_index())) }
}

/// Returns the size of `heap`, which must exist and be non-empty to be the source of a move.
pub(super) fn get_source_size(position: &Position, heap: Heap) -> Result<u64, IllegalMove> {
    match position.heaps().get(heap.index()) {
        None => Err(IllegalMove::NoSuchHeap(heap)),
        Some(0) => Err(IllegalMove::EmptyHeap(heap)),
        Some(&size) => Ok(size),
    }
}

pub(super) fn check_take(position: &Position, play: &Move) -> Result<(), IllegalMove> {
    match *play {
        Move::Take { heap, count } => match get_source_size(position, heap)? {
            _ if count == 0 => Err(IllegalMove::NothingMoved),
            holds if count > holds => Err(IllegalMove::TooMany { heap, holds }),
            _ if position.rules().takes().is_none_or(|takes| takes.contains(count)) => Ok(()),
            _ => Err(IllegalMove::TakeNotAllowed(count)),
        },
        Move::Distribute { .. } => Err(IllegalMove::NoDistributing),
        Move::Count { .. } => Err(IllegalMove::NoCounting),
    }
}

pub(super) fn infer_move(position: &Position, target: &[u64]) -> Result<Move, IllegalMove> {
    let heaps = position.heaps();
    if target.len() != heaps.len() {
        return Err(IllegalMove::HeapCount { expected: heaps.len(), found: target.len() });
    }
    let mut shrunk = (0..heaps.len()).filter(|&i| target[i] < heaps[i]);
    let grown = (0..heaps.len()).find(|&i| target[i] > heaps[i]);
    match (shrunk.next(), shrunk.next(), grown) {
        (Some(_), Some(_), _) => Err(IllegalMove::SeveralHeaps),
        (None, _, None) => Err(IllegalMove::NothingMoved),
        (Some(i), _, None) => Ok(Move::Take { heap: Heap::new(i), count: heaps[i] - target[i] }),
        (Some(i), _, Some(_)) if target[i] == 0 => {
            let shares = target.iter().zip(heaps).map(|(to, from)| to.saturating_sub(*from));
            Ok(Move::Distribute { heap: Heap::new(i), shares: shares.collect() })
        }
        (_, _, Some(i)) => Err(IllegalMove::Grew(Heap::new(i))),
    }
}

pub(super) fn draw_sorted_heaps(heap_count: usize, min: u64, max: u64, rng: &mut dyn Rng) -> Heaps {
    let mut heaps: Heaps = (0..heap_count).map(|_| rng.random_range(min..=max)).collect();
    heaps.sort_unstable();
    heaps
}

pub(super) fn has_equal_heaps(position: &Position) -> bool {
    position.sorted().windows(2).any(|pair| pair[0] == pair[1])
}
