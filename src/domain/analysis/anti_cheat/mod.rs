//! Decides whether the answer to an analysis query reveals a protected position.

#[cfg(test)]
mod tests;

use crate::engine::{Game, Heap, Heaps, Move, Position, Rules, Slice, Sum, Takes};

/// A request for engine output.
#[derive(Debug, Clone, Copy)]
pub enum AnalysisQuery<'a> {
    /// The outcome and winning moves of one position.
    Position(&'a Position),
    /// A plot in which two heaps vary and the others are fixed.
    Plot(&'a Position, [Heap; 2]),
    /// The analysis of a sum, which includes the value of each part.
    Sum(&'a Sum),
    /// The analysis of a sum, and the value of each of its options.
    Options(&'a Sum),
}

impl AnalysisQuery<'_> {
    /// Returns whether the answer covers `protected` or a position that is [near](is_near) it.
    pub fn reveals_position(&self, protected: &Position) -> bool {
        match *self {
            Self::Position(queried) => is_near(queried, protected),
            Self::Plot(queried, axes) => {
                is_near(queried, protected) || plot_contains(queried, axes, protected)
            }
            Self::Sum(sum) => list_covered_positions(sum).any(|part| is_near(&part, protected)),
            Self::Options(sum) => list_covered_positions(sum)
                .any(|part| is_near(&part, protected) || has_option_near(&part, protected)),
        }
    }
}

/// Returns whether `first` and `second` are the same game on the same heaps, in any order.
pub fn is_same_position(first: &Position, second: &Position) -> bool {
    first.sorted() == second.sorted()
        && first.plays_as() == second.plays_as()
        && first.rules().takes() == second.rules().takes()
}

/// Clears the cells of `slice` that would reveal `protected`, and returns whether there were any.
///
/// A row or column has at most one P-position, so a cleared cell can be inferred from the rest of
/// its line. If the plot passes through `protected`, every cell up to its largest heap is
/// therefore cleared.
pub fn redact_slice(slice: &mut Slice, protected: &Position) -> bool {
    let Slice { centre, axes, origin, side, cells, .. } = slice;
    let missing = HeapDifference::from_sizes(&list_fixed_heaps(centre, *axes), protected).missing;
    let largest_heap = protected.sorted().last().copied();
    let cleared_size = largest_heap.filter(|_| plot_contains(centre, *axes, protected));
    let is_all_cleared = shares_grundy_table(centre, protected);
    let mut is_redacted = false;
    for (index, cell) in cells.iter_mut().enumerate() {
        let sizes = [origin[0] + (index % *side) as u64, origin[1] + (index / *side) as u64];
        let match_count = sizes.iter().filter(|size| missing.contains(size)).count();
        let is_near_cell = || {
            get_cell_position(centre, *axes, sizes)
                .is_some_and(|cell| differs_in_one_heap(&cell, protected))
        };
        if is_all_cleared
            || cleared_size.is_some_and(|max| sizes.iter().all(|&size| size <= max))
            || (missing.len() <= match_count + 1 && is_near_cell())
        {
            (*cell, is_redacted) = (None, true);
        }
    }
    is_redacted
}

fn list_fixed_heaps(centre: &Position, axes: [Heap; 2]) -> Heaps {
    centre.occupied().filter(|(heap, _)| !axes.contains(heap)).map(|(_, size)| size).collect()
}

/// Returns `centre` with `sizes` in the heaps `axes`.
fn get_cell_position(centre: &Position, axes: [Heap; 2], sizes: [u64; 2]) -> Option<Position> {
    let mut heaps = Heaps::from_slice(centre.heaps());
    (heaps[axes[0].index()], heaps[axes[1].index()]) = sizes.into();
    Position::new(centre.rules(), &heaps).ok()
}

/// Returns whether some sizes of the heaps `axes` turn `centre` into `protected`.
fn plot_contains(centre: &Position, axes: [Heap; 2], protected: &Position) -> bool {
    let difference = HeapDifference::from_sizes(&list_fixed_heaps(centre, axes), protected);
    // The game depends on whether the axes are empty.
    let mut cells =
        [0, 1].into_iter().filter_map(|size| get_cell_position(centre, axes, [size; 2]));
    difference.missing.len() <= 2
        && difference.is_padding(centre, &difference.extra)
        && cells.any(|cell| shares_game(&cell, protected))
}

/// Returns each part of `sum`, and its Nim parts merged into one position.
fn list_covered_positions(sum: &Sum) -> impl Iterator<Item = Position> {
    let nim = sum.parts().iter().filter(|part| part.plays_as() == Game::Nim);
    let heaps: Vec<_> = nim.flat_map(Position::sorted).collect();
    let merged = Position::new(Rules::NIM, &heaps).ok().filter(|_| sum.single().is_none());
    sum.parts().iter().cloned().chain(merged)
}

/// Returns the games that an analysis of `position` covers. Emptying a heap can change the game, as
/// from distributing once into Nim.
fn list_covered_games(position: &Position) -> impl Iterator<Item = Game> + Clone + use<> {
    let emptied = position.occupied().next().filter(|_| position.occupied().count() > 3);
    let next = emptied.and_then(|(heap, count)| position.play(&Move::Take { heap, count }).ok());
    [position.rules().game(), position.plays_as()].into_iter().chain(next.map(|n| n.plays_as()))
}

/// Returns whether the heaps of `queried` are played by the rules of `protected`. Subtraction rules
/// are compared by [`shares_grundy_table`].
fn shares_game(queried: &Position, protected: &Position) -> bool {
    if let Some(takes) = queried.rules().takes() {
        // With every take up to the largest heap, a subtraction game is Nim.
        let is_nim = |size| (1..=size).all(|count| takes.contains(count));
        return protected.plays_as() == Game::Nim
            && protected.sorted().last().copied().is_some_and(is_nim);
    }
    let protected_games = list_covered_games(protected);
    list_covered_games(queried).any(|game| protected_games.clone().any(|other| other == game))
}

/// Returns whether an option of `queried` is near `protected`. Options with more stones than
/// `protected` are ignored, because no move from it reaches them.
fn has_option_near(queried: &Position, protected: &Position) -> bool {
    let stone_count = protected.remaining();
    // A take comes nearer only by emptying its heap, or by leaving a size that was missing.
    let missing = HeapDifference::from_sizes(&queried.sorted(), protected).missing;
    let takes = queried.occupied().flat_map(|(heap, size)| {
        let target_sizes =
            missing.iter().copied().chain([0]).filter(move |&target_size| target_size < size);
        target_sizes.map(move |target_size| Move::Take { heap, count: size - target_size })
    });
    let has_distributions = queried.can_distribute() && queried.remaining() <= stone_count;
    let distributions =
        if has_distributions { queried.distinct_distributions() } else { Vec::new() };
    let too_many_to_check = has_distributions && distributions.is_empty();
    let is_revealing =
        |option: Position| option.remaining() <= stone_count && is_near(&option, protected);
    shares_game(queried, protected)
        && (has_distributions || missing.len() <= 2)
        && (too_many_to_check
            || takes.chain(distributions).any(|play| queried.play(&play).is_ok_and(is_revealing)))
}

/// Returns whether the analysis of `queried` tells how to play `protected`. Misère play has nearly
/// the same outcomes as normal play, so the two are not distinguished.
fn is_near(queried: &Position, protected: &Position) -> bool {
    differs_in_one_heap(queried, protected)
        || is_distribution_of(queried, protected)
        || shares_nim_move(queried, protected)
        || shares_grundy_table(queried, protected)
}

/// Returns whether the positions differ in at most one heap: in any order, padded with heaps that
/// cancel, or under equivalent rules.
fn differs_in_one_heap(queried: &Position, protected: &Position) -> bool {
    let difference = HeapDifference::from_sizes(&queried.sorted(), protected);
    let extra = &difference.extra;
    let remove_one = |index| [&extra[..index], &extra[index + 1..]].concat();
    difference.missing.len() <= 1
        && shares_game(queried, protected)
        && (difference.is_padding(queried, extra)
            || (0..extra.len()).any(|index| difference.is_padding(queried, &remove_one(index))))
}

/// Returns whether a distribution from four or more heaps turns `protected` into `queried`.
fn is_distribution_of(queried: &Position, protected: &Position) -> bool {
    let (after, before) = (queried.sorted(), protected.sorted());
    after.len() >= 3
        && after.len() + 1 == before.len()
        && protected.can_distribute()
        && queried.remaining() == protected.remaining()
        && after.iter().zip(before.iter()).all(|(after, before)| after >= before)
        && shares_game(queried, protected)
}

/// Returns whether both positions are Nim with the same non-zero XOR and a common heap, so that a
/// winning take from that heap wins in both.
fn shares_nim_move(queried: &Position, protected: &Position) -> bool {
    [queried, protected].iter().all(|position| position.plays_as() == Game::Nim)
        && queried.nim_sum() == protected.nim_sum()
        && protected.nim_sum() != 0
        && protected.occupied().any(|(_, size)| queried.heaps().contains(&size))
}

/// Returns whether both positions are subtraction games whose Grundy tables agree on all but the
/// largest heap of `protected`, possibly after scaling. The table solves every position of its
/// rule, so the heaps of `queried` do not matter.
fn shares_grundy_table(queried: &Position, protected: &Position) -> bool {
    /// Twice the largest take, which bounds the cost of a comparison.
    const MAX_COMPARED_SIZE: u64 = 200;

    let (Some(queried_takes), Some(protected_takes)) =
        (queried.rules().takes(), protected.rules().takes())
    else {
        return false;
    };
    let scale = queried_takes.smallest() / protected_takes.smallest();
    if scale * protected_takes.smallest() != queried_takes.smallest() {
        return false;
    }
    let heaps = protected.sorted();
    let second_largest = heaps.get(heaps.len().saturating_sub(2)).copied().unwrap_or(0);
    let compared_size = second_largest.clamp(protected_takes.largest(), MAX_COMPARED_SIZE);
    let queried_values = compute_first_values(queried_takes, compared_size * scale);
    let scaled_values = queried_values.into_iter().step_by(scale as usize);
    scaled_values.eq(compute_first_values(protected_takes, compared_size))
}

/// Returns the Grundy values of the heaps up to `max_size` under `takes`. The engine's table would
/// also search for the period, which is too slow for some rules.
fn compute_first_values(takes: Takes, max_size: u64) -> Vec<u32> {
    let mut values: Vec<u32> = Vec::new();
    for size in 0..=max_size {
        let options = takes.iter().filter_map(|count| size.checked_sub(count));
        let seen = options.fold(0u32, |seen, option| seen | 1 << values[option as usize]);
        values.push(seen.trailing_ones());
    }
    values
}

/// The multiset difference between some heaps and those of a protected position.
struct HeapDifference {
    missing: Vec<u64>,
    extra: Vec<u64>,
    shared_count: usize,
}

impl HeapDifference {
    fn from_sizes(sizes: &[u64], protected: &Position) -> Self {
        let (mut missing, mut extra) = (protected.sorted().to_vec(), Vec::new());
        for &size in sizes {
            match missing.iter().position(|&other| other == size) {
                Some(index) => drop(missing.swap_remove(index)),
                None => extra.push(size),
            }
        }
        Self { shared_count: sizes.len() - extra.len(), missing, extra }
    }

    /// Returns whether `heaps` are padding: in Nim, heaps with an XOR of zero; in other games, equal
    /// pairs added to the whole protected position.
    fn is_padding(&self, queried: &Position, heaps: &[u64]) -> bool {
        let is_paired = |size| heaps.iter().filter(|&other| other == size).count() % 2 == 0;
        match queried.plays_as() {
            _ if heaps.is_empty() => true,
            _ if self.shared_count == 0 => false,
            Game::Nim => heaps.iter().fold(0, |xor, size| xor ^ size) == 0,
            _ => self.missing.is_empty() && heaps.iter().all(is_paired),
        }
    }
}
