//! The Grundy values of four or more heaps, computed without listing moves.
//!
//! A position's value is the mex of a few bit sets: one for each *line* through it (the positions
//! that differ only in one heap), and one for its distributions. Positions are solved in order of
//! total, because those with one total are independent, and distribute into the same positions.
//!
//! The sets cover one window of values per pass, which bounds their memory.

use fearless_simd::{Level, dispatch};

use super::floor_sets::FloorSets;
use super::quadrant_sets::QuadrantSets;
use super::region::MAX_TABLE_HEAPS;
use super::value_set::ValueSet;
use super::{Cost, Progress, Region};
use crate::engine::multiset::{self, RankIndex};

/// The placeholder for a value that is not computed yet.
const UNSOLVED: u16 = u16::MAX;

/// The number of positions whose lines are loaded together, so that their cache misses overlap.
const BATCH_LEN: usize = 64;

/// The source of the values that the distributions of up to `K` heaps reach.
pub(super) trait DistributionSets<const K: usize> {
    /// Visits each position with `total` stones, together with the union of the sets that
    /// `get_outcome_set` returns for the sorted outcomes of its distributions.
    fn for_each_position(
        &mut self,
        total: u64,
        get_outcome_set: impl Fn(&[u64]) -> ValueSet,
        visit: impl FnMut([u64; K], ValueSet),
    );
}

/// Returns the estimated time and working memory of [`solve_region`].
pub(super) fn estimate_cost(region: &Region) -> Cost {
    let (heap_count, set_bytes) = (region.heap_count(), size_of::<ValueSet>() as f64);
    let (floor_count, row_count) =
        (region.count_lists(..heap_count - 1), region.count_lists(..heap_count - 2));
    let (floor_nanos, floor_bytes) = match heap_count {
        4 => (0.0, 4.0 * (region.caps[1] * region.caps[2]) as f64 * set_bytes),
        _ => (
            floor_count * region.max_heap() as f64 * 4.0,
            floor_count * set_bytes + row_count * FloorSets::ROW_BYTES as f64,
        ),
    };
    let bytes = floor_bytes + region.count_lists(1..) * set_bytes;
    // Once the sets exceed the CPU cache, memory latency dominates.
    let cache_miss_factor = (bytes / 20e6).clamp(1.0, 2.0);
    let line_nanos = region.count_lists(..) * heap_count as f64 * 4.0;
    let pass_nanos = (line_nanos + floor_nanos) * cache_miss_factor
        + row_count * region.total as f64 * 20.0
        + region.to_lower_level().count_lists(..) * 8.0;
    let pass_count = (region.total / ValueSet::LEN + 1) as f64;
    Cost { nanos: pass_count * pass_nanos * region.estimate_loop_overhead(), bytes }
}

/// Returns the values of `region`, indexed by `ranks`. `get_lower_value` returns the value of a
/// sorted position with one heap fewer.
pub(super) fn solve_region(
    region: &Region,
    ranks: &RankIndex,
    get_lower_value: impl Fn(&[u64]) -> u64,
    progress: Progress<'_>,
) -> Vec<u16> {
    let get = get_lower_value;
    match region.heap_count() {
        4 => solve_with(QuadrantSets::new(region), region, ranks, get, progress),
        5 => solve_with::<5>(FloorSets::new(region), region, ranks, get, progress),
        6 => solve_with::<6>(FloorSets::new(region), region, ranks, get, progress),
        _ => solve_with::<MAX_TABLE_HEAPS>(FloorSets::new(region), region, ranks, get, progress),
    }
}

fn solve_with<const K: usize>(
    mut distribution_sets: impl DistributionSets<K>,
    region: &Region,
    ranks: &RankIndex,
    get_lower_value: impl Fn(&[u64]) -> u64,
    progress: Progress<'_>,
) -> Vec<u16> {
    let lines = RankIndex::new(&region.caps[1..]);
    let mut pass = Pass::<K> {
        region,
        level: Level::new(),
        base: 0,
        values: vec![UNSOLVED; ranks.count()],
        line_sets: Vec::with_capacity(lines.count()),
        batch: Vec::with_capacity(BATCH_LEN),
    };
    let mut unsolved_totals = Vec::from_iter(region.heap_count() as u64..=region.total);
    while !unsolved_totals.is_empty() {
        let base = pass.base;
        let get_lower_set = |heaps: &[u64]| ValueSet::from_value(get_lower_value(heaps), base);
        // A line starts with the position in which its own heap is empty.
        pass.line_sets.clear();
        multiset::for_each_list(&region.caps[1..], |line| {
            let is_used = line.iter().sum::<u64>() < region.total;
            pass.line_sets.push(if is_used { get_lower_set(line) } else { ValueSet::EMPTY });
        });
        unsolved_totals.retain(|&total| {
            let mut has_unsolved = false;
            distribution_sets.for_each_position(
                total,
                get_lower_set,
                #[inline(always)]
                |heaps, options| {
                    let heaps = &heaps[..region.specialize_heap_count::<K>()];
                    let rank = ranks.get_rank(heaps.iter().copied());
                    if base == 0 || pass.values[rank] == UNSOLVED {
                        let line_ranks = lines.get_ranks_without_each(heaps);
                        pass.batch.push(PendingPosition { rank, line_ranks, options });
                        if pass.batch.len() == BATCH_LEN {
                            has_unsolved |= pass.solve_batch();
                        }
                    }
                },
            );
            progress(total as f64 / region.total as f64);
            pass.solve_batch() || has_unsolved
        });
        pass.base += ValueSet::LEN;
    }
    pass.values
}

/// The state of the pass over the window of values at `base`.
struct Pass<'a, const K: usize> {
    region: &'a Region,
    level: Level,
    base: u64,
    values: Vec<u16>,
    /// The values seen so far on each line.
    line_sets: Vec<ValueSet>,
    /// Positions with one total, which share no line.
    batch: Vec<PendingPosition<K>>,
}

struct PendingPosition<const K: usize> {
    rank: usize,
    line_ranks: [usize; K],
    /// The values of the options that are collected so far.
    options: ValueSet,
}

impl<const K: usize> Pass<'_, K> {
    /// Empties the batch, and solves its positions whose values are in the window. Returns whether
    /// any stays unsolved.
    fn solve_batch(&mut self) -> bool {
        let (heap_count, line_sets) =
            (self.region.specialize_heap_count::<K>(), &mut self.line_sets[..]);
        dispatch!(self.level, simd => for PendingPosition { line_ranks, options, .. } in &mut self.batch {
            options.extend(simd, line_ranks[..self.region.specialize_heap_count::<K>()].iter().map(|&line| &line_sets[line]));
        });
        let mut has_unsolved = false;
        for PendingPosition { rank, line_ranks, options } in &self.batch {
            let offset = options.compute_mex();
            if offset == ValueSet::LEN {
                has_unsolved = true;
                continue;
            }
            line_ranks[..heap_count].iter().for_each(|&line| line_sets[line].insert(offset));
            self.values[*rank] = (self.base + offset) as u16;
        }
        self.batch.clear();
        has_unsolved
    }
}
