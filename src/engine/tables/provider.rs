//! Looks up, builds and caches a solver's tables.
//!
//! The sieves that matches use are built once, never evicted, and read without a lock. Any other
//! table is built within a budget with no lock held, and then cached if it fits.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::cache::TableCache;
use super::planner::RegionPlanner;
use super::subtraction::SubtractionCache;
use super::{Budget, Cost, DistributionRule, GrundyTable, Region, Sieve, SolvedTable, corner};
use crate::engine::{Heaps, Position, SubtractionTable, Takes};

/// The sieves for matches, as (heap count, maximum heap), cheapest first.
const MATCH_SIEVES: [(usize, u64); 4] = [(4, 80), (5, 40), (6, 20), (4, 255)];

/// Returns the maximum heap size in the match sieves for `heaps` heaps, or zero if there is none.
pub(in crate::engine) fn get_max_match_sieve_heap(heaps: usize) -> u64 {
    let limits = MATCH_SIEVES.iter().filter(|&&(count, _)| count == heaps);
    limits.map(|&(_, max)| max).max().unwrap_or(0)
}

/// The positions whose results a query needs.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::engine) enum Scope {
    /// The queried position and its options.
    Position,
    /// Every position that is elementwise at most the queried one.
    Region,
}

impl Scope {
    fn needs_sieve(self, position: &Position) -> bool {
        self == Self::Region || !position.is_p_by_theorem()
    }
}

type MatchSieves = [OnceLock<Arc<Sieve>>; MATCH_SIEVES.len()];

/// The cached tables of one type, and the planner for their misses.
type SharedCache<T> = (Mutex<TableCache<T>>, Mutex<RegionPlanner>);

/// The tables that all queries to one solver share.
#[derive(Default)]
struct SharedTables {
    /// Indexed by distribution rule.
    match_sieves: [MatchSieves; 2],
    sieve_cache: SharedCache<Sieve>,
    grundy_cache: SharedCache<GrundyTable>,
    subtraction_cache: SubtractionCache,
}

#[derive(Default)]
pub(in crate::engine) struct TableProvider {
    pub budget: Budget,
    pub progress: Option<Arc<dyn Fn(f64) + Send + Sync>>,
    shared: Arc<SharedTables>,
    /// The tables of the current query, which may not fit in the cache.
    pinned_sieves: TableCache<Sieve>,
    pinned_grundy_tables: TableCache<GrundyTable>,
}

/// The rule and the minimal region of the table that a query needs.
type TableKey = (DistributionRule, Region);

/// Returns the key of the sieve for `position`, if its outcome needs one.
fn get_sieve_key(position: &Position) -> Option<TableKey> {
    let rule = position.ruleset().find_table_rule(position)?;
    let region = Region::from_caps(&position.sorted());
    (region.heap_count() >= Sieve::MIN_HEAP_COUNT).then_some((rule, region))
}

/// Returns the key of the Grundy table for `position` in `scope`, if its value needs one.
fn get_grundy_key(position: &Position, scope: Scope) -> Option<TableKey> {
    let rule =
        position.ruleset().find_table_rule(position).filter(|_| !position.rules().is_misere())?;
    let region = Region::from_caps(&position.sorted());
    let is_corner_only = scope == Scope::Position && corner::saves_memory(&region);
    Some((rule, Region { is_corner_only, ..region }))
}

fn estimate_cost<T: SolvedTable>((rule, region): &TableKey) -> Cost {
    T::estimate_cost(*rule, region)
}

/// Returns the cost of the sieve that `position` needs in `scope` and, with `values`, of its Grundy
/// table.
pub(in crate::engine) fn estimate_query_cost(
    position: &Position,
    values: bool,
    scope: Scope,
) -> Cost {
    let sieve_key = get_sieve_key(position).filter(|_| scope.needs_sieve(position));
    let grundy_key = get_grundy_key(position, scope).filter(|_| values);
    sieve_key.map(|key| estimate_cost::<Sieve>(&key)).unwrap_or_default()
        + grundy_key.map(|key| estimate_cost::<GrundyTable>(&key)).unwrap_or_default()
}

impl TableProvider {
    pub(in crate::engine) fn clone_with_budget(&self, budget: Budget) -> Self {
        Self {
            budget,
            progress: self.progress.clone(),
            shared: self.shared.clone(),
            pinned_sieves: self.pinned_sieves.clone(),
            pinned_grundy_tables: self.pinned_grundy_tables.clone(),
        }
    }

    pub(in crate::engine) fn preload_tables(
        &self,
        positions: &[Position],
        values: bool,
        scope: Scope,
    ) -> Self {
        let mut provider = self.clone_with_budget(self.budget);
        for position in positions.iter().filter(|position| scope.needs_sieve(position)) {
            if let Some(key) = get_sieve_key(position)
                && provider.pinned_sieves.find_table(key.0, &key.1).is_none()
                && let Some(sieve) = provider.get_sieve(position)
            {
                provider.pinned_sieves.pin_table(key.0, sieve);
                provider.budget = provider.budget.subtract(estimate_cost::<Sieve>(&key));
            }
        }
        for position in positions.iter().filter(|_| values) {
            if let Some(key) = get_grundy_key(position, scope)
                && provider.pinned_grundy_tables.find_table(key.0, &key.1).is_none()
                && let Some(table) = provider.find_or_build(
                    &provider.pinned_grundy_tables,
                    &self.shared.grundy_cache,
                    key.0,
                    &key.1,
                )
            {
                provider.pinned_grundy_tables.pin_table(key.0, table);
                provider.budget = provider.budget.subtract(estimate_cost::<GrundyTable>(&key));
            }
        }
        Self { budget: Budget::NONE, ..provider }
    }

    /// Builds the match sieve that contains `position`, if there is one and it is not built yet.
    pub(in crate::engine) fn prepare_match_sieve(&self, position: &Position) {
        if let Some((rule, region)) = get_sieve_key(position) {
            self.get_match_sieve(rule, &region);
        }
    }

    pub(in crate::engine) fn is_prepared(&self, position: &Position) -> bool {
        get_sieve_key(position)
            .is_none_or(|(rule, region)| self.find_match_sieve(rule, &region).is_some())
    }

    pub(in crate::engine) fn get_sieve(&self, position: &Position) -> Option<Arc<Sieve>> {
        let (rule, region) = get_sieve_key(position)?;
        let match_sieve = self.get_match_sieve(rule, &region);
        let get_other =
            || self.find_or_build(&self.pinned_sieves, &self.shared.sieve_cache, rule, &region);
        match_sieve.cloned().or_else(get_other)
    }

    pub(in crate::engine) fn get_grundy_table(
        &self,
        position: &Position,
    ) -> Option<Arc<GrundyTable>> {
        let (rule, region) = get_grundy_key(position, Scope::Position)?;
        self.find_or_build(&self.pinned_grundy_tables, &self.shared.grundy_cache, rule, &region)
    }

    pub(in crate::engine) fn get_subtraction_table(
        &self,
        takes: Takes,
        max_heap: u64,
    ) -> Arc<SubtractionTable> {
        self.shared.subtraction_cache.find_or_build(takes, max_heap)
    }

    fn match_sieves(&self, rule: DistributionRule) -> &MatchSieves {
        &self.shared.match_sieves[rule as usize]
    }

    /// Returns a match sieve that contains `region`, if one is already built.
    fn find_match_sieve(&self, rule: DistributionRule, region: &Region) -> Option<&Arc<Sieve>> {
        self.match_sieves(rule).iter().find_map(|sieve| sieve.get()?.find_level(region))
    }

    /// Returns a match sieve that contains `region`, and builds the cheapest one if necessary.
    fn get_match_sieve(&self, rule: DistributionRule, region: &Region) -> Option<&Arc<Sieve>> {
        if let Some(sieve) = self.find_match_sieve(rule, region) {
            return Some(sieve);
        }
        let contains = |(count, max)| count == region.heap_count() && region.max_heap() <= max;
        let index = MATCH_SIEVES.into_iter().position(contains)?;
        let region =
            Region::from_caps(&Heaps::from_elem(MATCH_SIEVES[index].1, region.heap_count()));
        let build = || Arc::new(Sieve::build(rule, region, &mut |_| ()));
        Some(self.match_sieves(rule)[index].get_or_init(build))
    }

    /// Returns a table for `region` from `pinned` or `cache`, or builds one if the budget allows.
    fn find_or_build<T: SolvedTable>(
        &self,
        pinned: &TableCache<T>,
        (cache, planner): &SharedCache<T>,
        rule: DistributionRule,
        region: &Region,
    ) -> Option<Arc<T>> {
        // Both are valid after each operation, so a poisoned lock is safe to use.
        let lock_cache = || cache.lock().unwrap_or_else(PoisonError::into_inner);
        let found =
            pinned.find_table(rule, region).or_else(|| lock_cache().find_table(rule, region));
        if found.is_some() || self.budget.time.is_zero() {
            return found;
        }
        let mut planner = planner.lock().unwrap_or_else(PoisonError::into_inner);
        let region = planner.plan_region::<T>(rule, region.clone(), self.budget)?;
        drop(planner);
        let mut progress = |fraction| self.progress.iter().for_each(|report| report(fraction));
        progress(0.0);
        let table = Arc::new(T::build(rule, region, &mut progress));
        lock_cache().insert(rule, table.clone(), self.budget.bytes_per_cache());
        Some(table)
    }
}
