//! Chooses the region to solve on a cache miss.
//!
//! An isolated query gets the minimal region. A query that follows misses of similar cost gets a
//! larger one that also serves the next queries of the batch. Its cost is bounded by the minimal
//! costs of those misses, and never by earlier speculative tables, whose excess would compound. So
//! a batch costs a small multiple of its largest table, in any order.

use std::collections::VecDeque;

use super::{Budget, Cost, DistributionRule, Region, SolvedTable};

/// The number of misses that the planner remembers.
const MAX_RECORDED_MISSES: usize = 32;

/// The maximum ratio between the costs of two misses in one batch.
const MAX_BATCH_COST_RATIO: f64 = 4.0;

/// The maximum ratio of a speculative table's cost to the total cost of the batch's earlier misses.
const MAX_SPECULATION_FACTOR: f64 = 4.0;

/// A region grows by one of these fractions of each cap. The smaller steps fit near the budget.
const GROWTH_DIVISORS: [u64; 3] = [4, 16, 64];

struct Miss {
    rule: DistributionRule,
    region: Region,
    nanos: f64,
}

/// The recent misses of one cache, newest first.
#[derive(Default)]
pub(super) struct RegionPlanner(VecDeque<Miss>);

impl RegionPlanner {
    /// Records a miss, and returns a region to solve that contains `needed`. Returns `None` if
    /// `needed` exceeds `budget` or the available memory.
    pub(super) fn plan_region<T: SolvedTable>(
        &mut self,
        rule: DistributionRule,
        needed: Region,
        budget: Budget,
    ) -> Option<Region> {
        let cost = T::estimate_cost(rule, &needed);
        if !budget.allows(cost) || !cost.fits_in_memory() {
            return None;
        }
        let speculative = self.find_speculative_region::<T>(rule, &needed, cost, budget);
        self.0.push_front(Miss { rule, region: needed.clone(), nanos: cost.nanos });
        self.0.truncate(MAX_RECORDED_MISSES);
        Some(speculative.unwrap_or(needed))
    }

    /// Returns the largest candidate around `needed` that the earlier misses of its batch justify.
    fn find_speculative_region<T: SolvedTable>(
        &self,
        rule: DistributionRule,
        needed: &Region,
        needed_cost: Cost,
        budget: Budget,
    ) -> Option<Region> {
        let batch = self.0.iter().filter(|miss| {
            let ratio = miss.nanos / needed_cost.nanos;
            (miss.rule, miss.region.heap_count()) == (rule, needed.heap_count())
                && ratio.max(ratio.recip()) <= MAX_BATCH_COST_RATIO
        });
        let batch_nanos = batch.clone().map(|miss| miss.nanos).reduce(|a, b| a + b)?;
        let joined = batch.fold(needed.clone(), |joined, miss| joined.join(&miss.region));
        let cacheable = Budget { memory: budget.memory.min(budget.bytes_per_cache()), ..budget };
        let is_justified = |region: &Region| {
            let cost = T::estimate_cost(rule, region);
            cost.nanos <= MAX_SPECULATION_FACTOR * batch_nanos
                && cacheable.allows(cost)
                && cost.fits_in_memory()
        };
        let bases = [joined.to_cube(), joined, needed.clone()];
        let grow = |base: Region| GROWTH_DIVISORS.map(|divisor| base.to_grown(divisor));
        bases.into_iter().flat_map(grow).find(is_justified)
    }
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::StdRng;
    use rand::seq::SliceRandom;

    use super::*;
    use crate::engine::multiset;
    use crate::engine::tables::{GrundyTable, corner};

    const RULE: DistributionRule = DistributionRule::Repeated;

    fn estimate_nanos(region: &Region) -> f64 {
        GrundyTable::estimate_cost(RULE, region).nanos
    }

    /// Returns the estimated time of the tables that are planned for `queries`.
    fn plan_batch(queries: &[Vec<u64>]) -> f64 {
        let (mut planner, mut regions) = (RegionPlanner::default(), Vec::<Region>::new());
        for heaps in queries {
            let mut needed = Region::from_caps(heaps);
            needed.is_corner_only = corner::saves_memory(&needed);
            if !regions.iter().any(|region| region.contains(&needed)) {
                regions
                    .push(planner.plan_region::<GrundyTable>(RULE, needed, Budget::DEEP).unwrap());
            }
        }
        regions.iter().map(estimate_nanos).sum()
    }

    #[test]
    fn a_batch_costs_a_small_multiple_of_its_largest_table_in_any_order() {
        let (mut triples, mut quadruples) = (Vec::new(), Vec::new());
        multiset::for_each_list(&[100; 3], |heaps| triples.push(heaps.to_vec()));
        multiset::for_each_list(&[30; 4], |heaps| quadruples.push(heaps.to_vec()));
        let line = (2..=4000).map(|size| vec![1, 2, size]).collect();
        let diagonal = (1..=600).map(|size| vec![size, size + 1, size + 2]).collect();
        for mut queries in [line, diagonal, triples, quadruples] {
            let largest = Region::from_caps(&queries[queries.len() - 1]);
            let ascending = plan_batch(&queries);
            queries.reverse();
            let descending = plan_batch(&queries);
            queries.shuffle(&mut StdRng::seed_from_u64(1));
            let ratios =
                [ascending, descending, plan_batch(&queries)].map(|n| n / estimate_nanos(&largest));
            assert!(ratios.iter().all(|&ratio| ratio < 7.0), "{largest:?}: {ratios:?}");
        }
    }

    #[test]
    fn unrelated_queries_get_minimal_regions() {
        let queries = [vec![3, 4, 5], vec![1000, 1010, 1023], vec![1, 2, 2000]];
        let minimal = queries.iter().map(|heaps| estimate_nanos(&Region::from_caps(heaps)));
        assert_eq!(plan_batch(&queries), minimal.sum::<f64>());
    }
}
