//! The P-positions of distributive Nim on four or more heaps, computed without listing moves.
//!
//! Positions are visited in lexicographic order, so every take leads to a decided position. A
//! position is P if no earlier P-position shares all of its heaps but one, and distributing its
//! largest heap reaches no P-position.

use std::cmp::Reverse;
use std::sync::Arc;

use super::region::MAX_TABLE_HEAPS;
use super::{Cost, DistributionRule, Progress, Region, SolvedTable};
use crate::engine::Heaps;
use crate::engine::multiset::{self, RankIndex, skip_index};
use crate::engine::position::xor_all;
use crate::engine::theorem::find_third_heap;

/// The P-positions of four or more heaps in a region.
pub(in crate::engine) struct Sieve {
    rule: DistributionRule,
    region: Region,
    ranks: RankIndex,
    /// For each list of all heaps but the largest: the largest heap of its P-position, or zero.
    largest: Vec<u16>,
    lower_level: Option<Arc<Self>>,
}

impl SolvedTable for Sieve {
    const MIN_HEAP_COUNT: usize = 4;

    fn estimate_level_cost(region: &Region) -> Cost {
        let (heap_count, lower) = (region.heap_count(), region.to_lower_level());
        let line_count = region.count_lists(..heap_count - 1);
        let target_count = lower.count_lists(..heap_count - 2);
        let row_words = (region.max_heap() / 64 + 1) as f64;
        // The targets are rescanned for each prefix. With more heaps a scan ends sooner.
        let scan_fraction = [0.2, 0.04, 0.004][heap_count.min(6) - 4];
        let scan_count = region.count_lists(..heap_count - 3) * scan_fraction;
        let overhead = region.estimate_loop_overhead();
        Cost {
            nanos: line_count * (20.0 + row_words) * overhead + target_count * (20.0 + scan_count),
            bytes: line_count * 2.0
                + region.count_lists(1..heap_count - 1) * row_words * 8.0
                + target_count * 6.0,
        }
    }

    fn build(rule: DistributionRule, region: Region, progress: Progress<'_>) -> Self {
        let lower_level = (!Self::is_last_level(rule, &region))
            .then(|| Arc::new(Self::build(rule, region.to_lower_level(), progress)));
        let ranks = RankIndex::new(&region.caps[..region.heap_count() - 1]);
        let mut sieve = Self { rule, largest: vec![0; ranks.count()], ranks, region, lower_level };
        match sieve.region.heap_count() {
            4 => sieve.fill_table::<4>(progress),
            5 => sieve.fill_table::<5>(progress),
            6 => sieve.fill_table::<6>(progress),
            _ => sieve.fill_table::<MAX_TABLE_HEAPS>(progress),
        }
        sieve
    }

    fn region(&self) -> &Region {
        &self.region
    }

    fn lower_level(&self) -> Option<&Arc<Self>> {
        self.lower_level.as_ref()
    }

    fn size_in_bytes(&self) -> usize {
        size_of_val(&self.largest[..])
    }
}

impl Sieve {
    /// Returns whether the sorted `heaps`, a position in the region or an option of one, are P.
    pub(in crate::engine) fn is_p_position(&self, heaps: &[u64]) -> bool {
        let (others, largest) = (&heaps[..heaps.len() - 1], heaps[heaps.len() - 1]);
        match heaps.len() == self.region.heap_count() {
            true => self.get_largest_heap(others) == largest,
            false => self.get_lower_level_heap(others) == largest,
        }
    }

    /// Returns the largest heap of the P-position whose other heaps are `others`, or zero.
    pub(in crate::engine) fn get_largest_heap(&self, others: &[u64]) -> u64 {
        self.largest[self.ranks.get_rank(others.iter().copied())].into()
    }

    /// Returns the heap that completes `others` in the lower level. It may not be the largest.
    #[inline]
    fn get_lower_level_heap(&self, others: &[u64]) -> u64 {
        match (&self.lower_level, self.rule) {
            (Some(lower_level), _) => lower_level.get_largest_heap(others),
            (None, DistributionRule::Repeated) => find_third_heap(others[0], others[1]),
            (None, DistributionRule::Once) => xor_all(others),
        }
    }

    pub(in crate::engine) fn count_p_positions(&self) -> u64 {
        self.largest.iter().filter(|&&size| size > 0).count() as u64
    }

    /// Collects the P-positions of one heap fewer, which takes of a whole heap and distributions
    /// lead to.
    fn collect_lower_level<const K: usize>(&self) -> (UsedLines, DistributionTargets<K>) {
        let (mut used_lines, mut targets) =
            (UsedLines::new(&self.region), DistributionTargets::new(&self.region));
        let lower = self.region.to_lower_level();
        let last = lower.heap_count() - 1;
        let mut p_position = vec![0; last + 1];
        multiset::for_each_list(&lower.caps[..last], |others| {
            let largest = self.get_lower_level_heap(others);
            if (others[last - 1]..=lower.max_heap()).contains(&largest) {
                p_position[..last].copy_from_slice(others);
                p_position[last] = largest;
                targets.add(&p_position);
                if largest <= self.region.max_heap() {
                    used_lines.insert(&p_position);
                }
            }
        });
        targets.sort();
        (used_lines, targets)
    }

    fn fill_table<const K: usize>(&mut self, progress: Progress) {
        let (mut used_lines, mut targets) = self.collect_lower_level::<K>();
        let last = self.region.specialize_heap_count::<K>() - 1;
        let (caps, mut heaps) = (self.region.caps[..last].to_vec(), [1; K]);
        let limits = (self.region.max_heap(), self.region.total);
        for rank in 0..self.largest.len() {
            if let Some(largest) = find_p_heap(&heaps[..last], limits, &used_lines, &mut targets) {
                self.largest[rank] = largest as u16;
                heaps[last] = largest;
                // The list without the largest heap is the current one, which is never read again.
                for index in 0..last {
                    let mut line = [0; K];
                    let sizes = skip_index(&heaps[..=last], index);
                    line.iter_mut().zip(sizes).for_each(|(slot, size)| *slot = size);
                    used_lines.insert(&line[..last]);
                }
            }
            let changed_index = multiset::advance_list(&mut heaps[..last], &caps[..last]);
            if changed_index.is_some_and(|index| index < last - 2) {
                targets.reset_cursors();
                progress(rank as f64 / self.largest.len() as f64);
            }
        }
    }
}

/// Returns the largest heap that makes a P-position with `others`, if it is within `max_heap` and
/// `total`.
#[inline(always)]
fn find_p_heap<const K: usize>(
    others: &[u64],
    (max_heap, total): (u64, u64),
    used_lines: &UsedLines,
    targets: &mut DistributionTargets<K>,
) -> Option<u64> {
    let min = others[others.len() - 1];
    if used_lines.contains(others) {
        return None;
    }
    let mut rows = [0; K];
    for (index, row) in rows[..others.len()].iter_mut().enumerate() {
        *row = used_lines.get_row_offset(others, index);
    }
    let others_total: u64 = others.iter().sum();
    let max = max_heap.min(total.saturating_sub(others_total));
    let mut too_small = (1 << (min % 64)) - 1;
    for word in min / 64..=max / 64 {
        let blocked = rows[..others.len()].iter().map(|row| used_lines.words[row + word as usize]);
        let mut free = !blocked.fold(std::mem::take(&mut too_small), |all, bits| all | bits);
        while free != 0 {
            let largest = word * 64 + u64::from(free.trailing_zeros());
            if largest > max {
                return None;
            }
            if !targets.is_reachable(others, others_total + largest) {
                return Some(largest);
            }
            free &= free - 1;
        }
    }
    None
}

/// The lists of all heaps but one that belong to a known P-position. Each is stored once per heap,
/// as a bit in the row of its other heaps, so that one OR tests 64 sizes.
struct UsedLines {
    /// The caps of the rows that are ever read.
    row_caps: Heaps,
    rows: RankIndex,
    row_words: usize,
    words: Vec<u64>,
}

impl UsedLines {
    fn new(region: &Region) -> Self {
        let row_caps = Heaps::from_slice(&region.caps[1..region.heap_count() - 1]);
        let (rows, row_words) = (RankIndex::new(&row_caps), region.max_heap() as usize / 64 + 1);
        Self { words: vec![0; rows.count() * row_words], row_caps, rows, row_words }
    }

    #[inline]
    fn get_row_offset(&self, line: &[u64], index: usize) -> usize {
        self.rows.get_rank(skip_index(line, index)) * self.row_words
    }

    #[inline]
    fn contains(&self, line: &[u64]) -> bool {
        let (index, size) = (line.len() - 1, line[line.len() - 1]);
        self.words[self.get_row_offset(line, index) + size as usize / 64] >> (size % 64) & 1 == 1
    }

    #[inline(always)]
    fn insert(&mut self, line: &[u64]) {
        let fits = line[line.len() - 1] <= self.row_caps[0];
        for (index, &size) in line.iter().enumerate() {
            if fits || skip_index(line, index).zip(&self.row_caps).all(|(other, &cap)| other <= cap)
            {
                let word = self.get_row_offset(line, index) + size as usize / 64;
                self.words[word] |= 1 << (size % 64);
            }
        }
    }
}

/// The P-positions of one heap fewer, grouped by total, in descending order of their last heap.
struct DistributionTargets<const K: usize> {
    len: usize,
    by_total: Vec<Vec<[u16; K]>>,
    /// For each total, the number of targets that the leading heaps exclude. They stay excluded
    /// while only the last of those heaps grows.
    cursors: Vec<usize>,
}

impl<const K: usize> DistributionTargets<K> {
    fn new(region: &Region) -> Self {
        let (len, totals) = (region.heap_count() - 1, region.total as usize + 1);
        Self { len, by_total: vec![Vec::new(); totals], cursors: vec![0; totals] }
    }

    fn add(&mut self, p_position: &[u64]) {
        if let Some(list) = self.by_total.get_mut(p_position.iter().sum::<u64>() as usize) {
            list.push(std::array::from_fn(|i| p_position.get(i).map_or(0, |&size| size as u16)));
        }
    }

    fn sort(&mut self) {
        let last = self.len - 1;
        self.by_total
            .iter_mut()
            .for_each(|list| list.sort_by_key(|p_position| Reverse(p_position[last])));
    }

    fn reset_cursors(&mut self) {
        self.cursors.fill(0);
    }

    /// Returns whether a P-position with `total` stones is elementwise at least `others`.
    #[inline]
    fn is_reachable(&mut self, others: &[u64], total: u64) -> bool {
        let last = others.len() - 1;
        let cursor = &mut self.cursors[total as usize];
        while let Some(p_position) = self.by_total[total as usize].get(*cursor) {
            if others[..last].iter().zip(p_position).all(|(&size, &target)| size <= target.into()) {
                return others[last] <= p_position[last].into();
            }
            *cursor += 1;
        }
        false
    }
}
