//! A cache of finished tables.

use std::sync::Arc;

use super::{DistributionRule, Region, SolvedTable};

/// Small enough for a linear search.
const MAX_CACHED_TABLES: usize = 16;

/// Tables of one type, oldest first.
pub(super) struct TableCache<T>(Vec<(DistributionRule, Arc<T>)>);

impl<T> Default for TableCache<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Clone for TableCache<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T: SolvedTable> TableCache<T> {
    fn filter_by_rule(&self, rule: DistributionRule) -> impl DoubleEndedIterator<Item = &Arc<T>> {
        self.0.iter().filter(move |entry| entry.0 == rule).map(|entry| &entry.1)
    }

    /// Returns a table that contains `region`.
    pub(super) fn find_table(&self, rule: DistributionRule, region: &Region) -> Option<Arc<T>> {
        self.filter_by_rule(rule).rev().find_map(|table| table.find_level(region)).cloned()
    }

    /// Adds `table` regardless of the capacity.
    pub(super) fn pin_table(&mut self, rule: DistributionRule, table: Arc<T>) {
        self.0.push((rule, table));
    }

    /// Adds `table` if it fits in `capacity` bytes. Evicts the tables that it contains, and then
    /// the oldest.
    pub(super) fn insert(&mut self, rule: DistributionRule, table: Arc<T>, capacity: u64) {
        let size_in_bytes = |table: &Arc<T>| {
            table.iter_levels().map(|level| level.size_in_bytes() as u64).sum::<u64>()
        };
        if size_in_bytes(&table) > capacity {
            return;
        }
        self.0.retain(|old| old.0 != rule || !table.region().contains(old.1.region()));
        self.pin_table(rule, table);
        while self.0.len() > MAX_CACHED_TABLES
            || self.0.iter().map(|(_, table)| size_in_bytes(table)).sum::<u64>() > capacity
        {
            self.0.remove(0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::tables::GrundyTable;

    const RULE: DistributionRule = DistributionRule::Repeated;

    fn build_table(region: Region) -> Arc<GrundyTable> {
        Arc::new(GrundyTable::build(RULE, region, &mut |_| ()))
    }

    #[test]
    fn insert_evicts_the_oldest_table_and_skips_an_oversized_one() {
        let shapes = [[1, 2, 300], [12, 13, 14], [3, 30, 30], [60, 60, 60]];
        let tables = shapes.map(|caps| build_table(Region::from_caps(&caps)));
        let capacity =
            tables[..3].iter().map(|table| table.size_in_bytes() as u64).sum::<u64>() - 1;
        let mut cache = TableCache::default();
        tables.into_iter().for_each(|table| cache.insert(RULE, table, capacity));
        let is_cached =
            shapes.map(|caps| cache.find_table(RULE, &Region::from_caps(&caps)).is_some());
        assert_eq!(is_cached, [false, true, true, false]);
    }
}
