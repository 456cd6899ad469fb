//! The set of positions that a table covers.

use std::ops::RangeBounds;

use crate::engine::Heaps;
use crate::engine::multiset::RankIndex;

/// The maximum number of heaps in a region.
pub const MAX_TABLE_HEAPS: usize = 16;

/// The maximum total of a region, because tables store sizes and Grundy values in 16 bits.
const MAX_REGION_TOTAL: u64 = 65_000;

/// The sorted positions with no empty heap within elementwise `caps` and a maximum `total`. It is
/// closed under takes that empty no heap.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(in crate::engine) struct Region {
    pub caps: Heaps,
    pub total: u64,
    /// Whether a table stores only the position `caps` and its options. It still solves the rest.
    pub is_corner_only: bool,
}

impl Region {
    /// Returns the region of the sorted position `caps` and every position that takes lead to.
    pub(in crate::engine) fn from_caps(caps: &[u64]) -> Self {
        let total = caps.iter().fold(0, |total: u64, &cap| total.saturating_add(cap));
        Self { caps: Heaps::from_slice(caps), total, is_corner_only: false }
    }

    pub(super) fn heap_count(&self) -> usize {
        self.caps.len()
    }

    /// Returns the heap count inside a function that is specialized for `K` heaps, as a constant
    /// that lets its loops unroll. The specialization for [`MAX_TABLE_HEAPS`] serves any count.
    #[inline(always)]
    pub(super) fn specialize_heap_count<const K: usize>(&self) -> usize {
        if K == MAX_TABLE_HEAPS { self.heap_count() } else { K }
    }

    /// Returns the factor by which a step on this many heaps is slower than an unrolled one.
    pub(super) fn estimate_loop_overhead(&self) -> f64 {
        (self.heap_count() as f64 / 6.0).max(1.0).powi(2)
    }

    pub(super) fn max_heap(&self) -> u64 {
        self.caps[self.heap_count() - 1]
    }

    pub(super) fn is_addressable(&self) -> bool {
        self.total <= MAX_REGION_TOTAL && self.heap_count() <= MAX_TABLE_HEAPS
    }

    /// Returns whether a table of this region serves every query that one of `other` does.
    pub(super) fn contains(&self, other: &Self) -> bool {
        if self.is_corner_only {
            return self == other;
        }
        other.heap_count() == self.heap_count()
            && other.caps.iter().zip(&self.caps).all(|(size, cap)| size <= cap)
            && other.total <= self.total
    }

    /// Returns a region with every position that emptying a heap leads to. A heap gains at most the
    /// largest heap, and is at most the mean of itself and the larger heaps.
    pub(super) fn to_lower_level(&self) -> Self {
        let heaps = self.heap_count() as u64 - 1;
        let cap = |(index, &cap): (u64, &u64)| {
            (cap + self.max_heap()).min((self.total - index) / (heaps - index))
        };
        Self {
            caps: (0..heaps).zip(&self.caps).map(cap).collect(),
            total: self.total,
            is_corner_only: false,
        }
    }

    /// Returns a region that contains `self` and `other`, which have the same number of heaps.
    pub(super) fn join(&self, other: &Self) -> Self {
        Self::from_caps(
            &self.caps.iter().zip(&other.caps).map(|(&a, &b)| a.max(b)).collect::<Heaps>(),
        )
    }

    /// Returns the region with each cap increased by `1 / divisor` of itself, rounded up.
    pub(super) fn to_grown(&self, divisor: u64) -> Self {
        Self::from_caps(&self.caps.iter().map(|cap| cap + cap.div_ceil(divisor)).collect::<Heaps>())
    }

    /// Returns the region with each cap equal to the largest.
    pub(super) fn to_cube(&self) -> Self {
        Self::from_caps(&Heaps::from_elem(self.max_heap(), self.heap_count()))
    }

    /// Returns the number of sorted lists within the caps at `indices`, whatever their total.
    pub(super) fn count_lists(&self, indices: impl RangeBounds<usize>) -> f64 {
        let indices = (indices.start_bound().cloned(), indices.end_bound().cloned());
        RankIndex::new(&self.caps[indices]).count() as f64
    }
}
