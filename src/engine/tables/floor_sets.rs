//! The Grundy values that the distributions of any number of heaps reach.

use std::ops::RangeInclusive;

use smallvec::SmallVec;

use super::Region;
use super::mex::DistributionSets;
use super::value_set::ValueSet;
use crate::engine::Heaps;
use crate::engine::multiset::{self, RankIndex};

/// The values that distributions reach, for one total at a time.
///
/// A position's *floor* is its heaps without the largest. Its distributions reach exactly the
/// positions of its total that are elementwise at least the floor. So the set of a floor is the
/// union of the sets of the floors with one more stone.
pub(super) struct FloorSets {
    region: Region,
    outcome_caps: Heaps,
    floors: RankIndex,
    rows: Vec<Row>,
    total: u64,
    sets: Vec<ValueSet>,
}

/// The floors that differ only in their last heap. Their sets are contiguous.
struct Row {
    /// The common prefix of the floors.
    heaps: Heaps,
    total: u64,
    start: RowStart,
    /// The rows with one more stone.
    successors: SmallVec<RowStart, 4>,
}

/// The last heap and the rank of a row's first floor.
#[derive(Clone, Copy)]
struct RowStart {
    last: u64,
    rank: usize,
}

impl RowStart {
    fn get_rank(self, last: u64) -> usize {
        self.rank + (last - self.last) as usize
    }
}

impl FloorSets {
    pub(super) const ROW_BYTES: usize = size_of::<Row>();

    pub(super) fn new(region: &Region) -> Self {
        let prefix_caps = &region.caps[..region.heap_count() - 2];
        let floors = RankIndex::new(&region.caps[..region.heap_count() - 1]);
        let get_start = |heaps: &[u64]| {
            let last = heaps[heaps.len() - 1];
            RowStart { last, rank: floors.get_rank(heaps.iter().copied().chain([last])) }
        };
        let mut rows = Vec::new();
        multiset::for_each_list(prefix_caps, |heaps| {
            let find_successor = |index: usize| {
                let mut successor = Heaps::from_slice(heaps);
                successor[index] += 1;
                (successor[index] <= prefix_caps[index] && successor.is_sorted())
                    .then(|| get_start(&successor))
            };
            let (successors, total) =
                ((0..heaps.len()).filter_map(find_successor).collect(), heaps.iter().sum());
            rows.push(Row {
                heaps: Heaps::from_slice(heaps),
                total,
                start: get_start(heaps),
                successors,
            });
        });
        let sets = vec![ValueSet::EMPTY; floors.count()];
        Self {
            region: region.clone(),
            outcome_caps: region.to_lower_level().caps,
            floors,
            rows,
            total: 0,
            sets,
        }
    }

    /// Returns the last heaps of the floors in `row` that the current total needs.
    fn list_last_heaps(&self, row: &Row) -> RangeInclusive<u64> {
        let remaining = self.total.saturating_sub(row.total);
        let min_last = remaining.saturating_sub(self.region.max_heap()).max(row.start.last);
        min_last..=remaining.min(self.region.caps[row.heaps.len()])
    }

    /// Empties the sets that `total` needs.
    fn reset(&mut self, total: u64) {
        self.total = total;
        for row in &self.rows {
            let (min_last, max_last) = self.list_last_heaps(row).into_inner();
            if min_last <= max_last {
                self.sets[row.start.get_rank(min_last)..=row.start.get_rank(max_last)]
                    .fill(ValueSet::EMPTY);
            }
        }
    }

    /// Adds the set of `outcome` to the largest floor that is elementwise at most it.
    #[inline]
    fn insert(&mut self, outcome: &[u64], get_set: impl Fn(&[u64]) -> ValueSet) {
        let floor = outcome.iter().zip(&self.region.caps).map(|(&size, &cap)| size.min(cap));
        if floor.clone().sum::<u64>() + self.region.max_heap() >= self.total {
            self.sets[self.floors.get_rank(floor)] |= get_set(outcome);
        }
    }
}

impl<const K: usize> DistributionSets<K> for FloorSets {
    #[inline(always)]
    fn for_each_position(
        &mut self,
        total: u64,
        get_outcome_set: impl Fn(&[u64]) -> ValueSet,
        mut visit: impl FnMut([u64; K], ValueSet),
    ) {
        self.reset(total);
        let caps = self.outcome_caps.clone();
        multiset::for_each_with_total(&[1; K][..caps.len()], &caps, total, |outcome| {
            self.insert(outcome, &get_outcome_set);
        });
        let prefix_len = self.region.specialize_heap_count::<K>() - 2;
        for row in self.rows.iter().rev() {
            let (min_last, max_last) = self.list_last_heaps(row).into_inner();
            if min_last > max_last {
                continue;
            }
            let (remaining, end) = (self.total - row.total, row.start.get_rank(max_last) + 1);
            let (own_sets, later_sets) = self.sets.split_at_mut(end);
            for successor in &row.successors {
                let (from, to) = (min_last.max(successor.last), max_last.min(remaining - 1));
                if from <= to {
                    let successor_sets =
                        &later_sets[successor.get_rank(from) - end..=successor.get_rank(to) - end];
                    let sets = own_sets[row.start.get_rank(from)..].iter_mut();
                    sets.zip(successor_sets).for_each(|(set, &other)| *set |= other);
                }
            }
            let (mut heaps, mut row_union) = ([0; K], ValueSet::EMPTY);
            heaps[..prefix_len].copy_from_slice(&row.heaps);
            for (last, set) in (min_last..max_last + 1).rev().zip(own_sets.iter_mut().rev()) {
                row_union |= *set;
                *set = row_union;
                if 2 * last <= remaining {
                    (heaps[prefix_len], heaps[prefix_len + 1]) = (last, remaining - last);
                    visit(heaps, row_union);
                }
            }
        }
    }
}
