//! A bounded cache of the latest analyses and plots.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use crate::engine::{Options, Position, Slice, Sum, SumAnalysis};

/// Solver results that do not depend on the caller. The anti-cheat checks precede every lookup.
#[derive(Default)]
pub struct AnalysisCache {
    pub(super) analyses: LruCache<Sum, (SumAnalysis, Option<Options>), 256>,
    /// Keyed by the centre and by whether the cells are Grundy values. A plot takes up to 256 KiB.
    pub(super) plots: LruCache<(Position, bool), Option<Slice>, 16>,
}

/// Holds the `CAPACITY` most recently used entries, most recent first.
pub(super) struct LruCache<K, V, const CAPACITY: usize>(Arc<Mutex<VecDeque<(K, V)>>>);

impl<K, V, const CAPACITY: usize> Default for LruCache<K, V, CAPACITY> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

/// A clone shares its entries with the original.
impl<K, V, const CAPACITY: usize> Clone for LruCache<K, V, CAPACITY> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<K: PartialEq, V: Clone, const CAPACITY: usize> LruCache<K, V, CAPACITY> {
    /// Returns the value for `key`, and makes its entry the most recent.
    pub fn get(&self, key: &K) -> Option<V> {
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let index = entries.iter().position(|(other, _)| other == key)?;
        let entry = entries.remove(index)?;
        let value = entry.1.clone();
        entries.push_front(entry);
        Some(value)
    }

    /// Returns the value for `key`. On a miss, runs `compute` without holding the lock.
    pub fn get_or_compute(&self, key: K, compute: impl FnOnce(&K) -> V) -> V {
        self.get(&key).unwrap_or_else(|| {
            let value = compute(&key);
            let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
            entries.truncate(CAPACITY - 1);
            entries.push_front((key, value.clone()));
            value
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hit_is_not_recomputed_and_the_least_recently_used_entry_is_evicted() {
        let cache = LruCache::<u8, u8, 2>::default();
        cache.get_or_compute(1, |_| 10);
        cache.get_or_compute(2, |_| 20);
        assert_eq!(cache.get_or_compute(1, |_| unreachable!()), 10);
        cache.get_or_compute(3, |_| 30);
        assert_eq!([1, 2, 3].map(|key| cache.get(&key)), [Some(10), None, Some(30)]);
    }
}
