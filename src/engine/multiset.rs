//! Counts, enumerates and ranks sorted lists of non-empty heaps.
//!
//! `caps` holds the maximum size at each index of such a list, and is itself sorted.

use super::Heaps;

/// Returns `n` choose `k`, saturating at `u64::MAX`.
pub(super) fn compute_binomial(n: u64, k: u64) -> u64 {
    let step = |product: u64, i: u64| {
        u64::try_from(u128::from(product) * u128::from(n - k + i) / u128::from(i)).ok()
    };
    if k > n { 0 } else { (1..=k).try_fold(1, step).unwrap_or(u64::MAX) }
}

/// Returns the number of lists of `len` heaps of at most `max` stones.
pub(super) fn count_lists(len: usize, max: u64) -> u64 {
    compute_binomial(max.saturating_add(len as u64) - 1, len as u64)
}

/// Advances `heaps` to the next list in lexicographic order, and returns the first index that
/// changed, or `None` after the last list.
#[inline]
pub(super) fn advance_list(heaps: &mut [u64], caps: &[u64]) -> Option<usize> {
    let index = heaps.iter().zip(caps).rposition(|(size, cap)| size < cap)?;
    let size = heaps[index] + 1;
    heaps[index..].fill(size);
    Some(index)
}

/// Visits every list within `caps` in lexicographic order.
pub(super) fn for_each_list(caps: &[u64], mut visit: impl FnMut(&[u64])) {
    let mut heaps = vec![1; caps.len()];
    visit(&heaps);
    while advance_list(&mut heaps, caps).is_some() {
        visit(&heaps);
    }
}

/// Visits, in lexicographic order, every list that is elementwise between `lower_bounds` and `caps`
/// and sums to `total`.
pub(super) fn for_each_with_total(
    lower_bounds: &[u64],
    caps: &[u64],
    total: u64,
    mut visit: impl FnMut(&[u64]),
) {
    fn extend_list(
        heaps: &mut [u64],
        lower_bounds: &[u64],
        caps: &[u64],
        remaining: u64,
        visit: &mut impl FnMut(&[u64]),
    ) {
        let index = heaps.len() - lower_bounds.len();
        let later_capacity = caps[1..]
            .iter()
            .fold(0, |later_capacity: u64, &cap| later_capacity.saturating_add(cap));
        let previous = heaps[..index].last().copied().unwrap_or(0);
        for size in
            previous.max(lower_bounds[0]).max(remaining.saturating_sub(later_capacity))..=caps[0]
        {
            if lower_bounds.iter().map(|&bound| bound.max(size)).sum::<u64>() > remaining {
                return;
            }
            heaps[index] = size;
            if lower_bounds.len() > 2 {
                extend_list(heaps, &lower_bounds[1..], &caps[1..], remaining - size, visit);
            } else {
                heaps[index + 1] = remaining - size;
                visit(heaps);
            }
        }
    }
    debug_assert!(lower_bounds.len() >= 2 && lower_bounds.len() == caps.len());
    extend_list(&mut Heaps::from_slice(lower_bounds), lower_bounds, caps, total, &mut visit);
}

/// Maps each list to its zero-based rank in lexicographic order.
pub(super) struct RankIndex {
    /// At `index * stride + size`: the number of later lists that first differ at `index`.
    later_counts: Vec<usize>,
    stride: usize,
    count: usize,
}

impl RankIndex {
    /// Creates the index for `caps`. The count saturates, so it also detects an oversized table.
    pub(super) fn new(caps: &[u64]) -> Self {
        let stride = caps.last().map_or(1, |&cap| cap as usize + 1);
        let mut later_counts = vec![0usize; caps.len() * stride];
        for (index, &cap) in caps.iter().enumerate().rev() {
            for size in (0..cap as usize).rev() {
                let slot = index * stride + size;
                let suffix_count = later_counts.get(slot + stride).copied().unwrap_or(1);
                later_counts[slot] = later_counts[slot + 1].saturating_add(suffix_count);
            }
        }
        Self { count: later_counts.first().copied().unwrap_or(1), later_counts, stride }
    }

    pub(super) fn count(&self) -> usize {
        self.count
    }

    /// Returns the rank of `heaps`, which must be sorted and within the caps.
    #[inline]
    pub(super) fn get_rank(&self, heaps: impl IntoIterator<Item = u64>) -> usize {
        let count_later = |(index, size)| self.later_counts[index * self.stride + size as usize];
        self.count - 1 - heaps.into_iter().enumerate().map(count_later).sum::<usize>()
    }

    /// Returns, for each index of the sorted `heaps`, the rank of the list without that element.
    #[inline(always)]
    pub(super) fn get_ranks_without_each<const K: usize>(&self, heaps: &[u64]) -> [usize; K] {
        let count_later =
            |index: usize, size: u64| self.later_counts[index * self.stride + size as usize];
        let mut ranks = [self.get_rank(heaps[1..].iter().copied()); K];
        // Successive lists differ in one element.
        for index in 1..heaps.len() {
            ranks[index] = ranks[index - 1] + count_later(index - 1, heaps[index])
                - count_later(index - 1, heaps[index - 1]);
        }
        ranks
    }
}

/// Returns `heaps` without the element at `index`.
#[inline]
pub(super) fn skip_index(heaps: &[u64], index: usize) -> impl Iterator<Item = u64> + '_ {
    (0..heaps.len() - 1).map(move |i| heaps[i + usize::from(i >= index)])
}
