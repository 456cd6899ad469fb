//! Tables of Grundy values for distributive Nim.

use std::sync::Arc;

use super::{Cost, DistributionRule, Progress, Region, SolvedTable, corner, mex, triples};
use crate::engine::Summary;
use crate::engine::multiset::RankIndex;
use crate::engine::position::xor_all;

/// The Grundy values of three or more heaps in a region.
pub(in crate::engine) struct GrundyTable {
    region: Region,
    ranks: RankIndex,
    values: Vec<u16>,
    lower_level: Option<Arc<Self>>,
}

impl SolvedTable for GrundyTable {
    const MIN_HEAP_COUNT: usize = 3;

    fn estimate_level_cost(region: &Region) -> Cost {
        let position_count = region.count_lists(..);
        let bytes = if region.is_corner_only { 0.0 } else { position_count * 2.0 };
        let storage = Cost { nanos: position_count * 2.0, bytes };
        match region.heap_count() {
            3 => storage + triples::estimate_cost(region),
            _ => storage + mex::estimate_cost(region),
        }
    }

    fn build(rule: DistributionRule, region: Region, progress: Progress<'_>) -> Self {
        let lower_level = (!Self::is_last_level(rule, &region))
            .then(|| Arc::new(Self::build(rule, region.to_lower_level(), progress)));
        let ranks = RankIndex::new(&region.caps);
        let mut table = Self { values: Vec::new(), ranks, region, lower_level };
        table.values = match table.region.heap_count() {
            3 if table.region.is_corner_only => corner::solve_region(&table.region, progress),
            3 => solve_triples(&table.region, &table.ranks, progress),
            _ => mex::solve_region(
                &table.region,
                &table.ranks,
                |heaps| table.get_lower_value(heaps),
                progress,
            ),
        };
        table
    }

    fn region(&self) -> &Region {
        &self.region
    }

    fn lower_level(&self) -> Option<&Arc<Self>> {
        self.lower_level.as_ref()
    }

    fn size_in_bytes(&self) -> usize {
        size_of_val(&self.values[..])
    }
}

impl GrundyTable {
    /// Returns the totals of a `region` made by [`Region::from_caps`]. Stores no table for three
    /// heaps.
    pub(in crate::engine) fn compute_summary(
        rule: DistributionRule,
        region: Region,
        progress: Progress<'_>,
    ) -> Summary {
        if region.heap_count() > 3 {
            return Summary::from_values(&Self::build(rule, region, progress).values);
        }
        triples::compute_summary(&region, progress)
    }

    /// Returns the value of the sorted `heaps`, which must be the queried position, one of its
    /// options or, unless only the corner is stored, any position in the region.
    #[inline]
    pub(in crate::engine) fn get(&self, heaps: &[u64]) -> u64 {
        if heaps.len() < self.region.heap_count() {
            self.get_lower_value(heaps)
        } else if self.region.is_corner_only {
            let index = corner::find_index(&self.region.caps, heaps);
            self.values[index.expect("heaps are the corner or an option of it")].into()
        } else {
            self.get_stored_value(heaps)
        }
    }

    #[inline(always)]
    fn get_stored_value(&self, heaps: &[u64]) -> u64 {
        self.values[self.ranks.get_rank(heaps.iter().copied())].into()
    }

    /// Returns the value of the sorted `heaps`, an option with one heap fewer.
    #[inline(always)]
    fn get_lower_value(&self, heaps: &[u64]) -> u64 {
        match &self.lower_level {
            Some(lower_level) => lower_level.get_stored_value(heaps),
            None => xor_all(heaps),
        }
    }
}

/// Returns the values of a three-heap `region`, indexed by `ranks`.
fn solve_triples(region: &Region, ranks: &RankIndex, progress: Progress<'_>) -> Vec<u16> {
    let mut values = vec![0; ranks.count()];
    let mut remaining = &mut values[..];
    let split_layer = |a| {
        let start = ranks.get_rank([a; 3]);
        Some((start, remaining.split_off_mut(start..)?))
    };
    let mut layers: Vec<_> = (1..=region.caps[0]).rev().filter_map(split_layer).collect();
    layers.reverse();
    triples::solve_region(region, &mut layers, progress, |(start, layer), solved| {
        for (heaps, value) in solved {
            layer[ranks.get_rank(heaps) - *start] = value;
        }
    });
    values
}
