//! The Grundy values of one heap in a subtraction game.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, PoisonError};

use crate::engine::Takes;

/// The maximum number of values that a [`SubtractionTable`] computes in search of its period.
pub const MAX_SUBTRACTION_TABLE_LEN: usize = 1 << 20;

/// The number of values computed before the first search for the period.
const MIN_TABLE_LEN: usize = 128;

/// The number of tables that a solver caches, each of at most 1 MiB.
const MAX_CACHED_TABLES: usize = 4;

/// The eventual period of a sequence of Grundy values. Both fields are minimal.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Period {
    /// The heap size from which the values repeat.
    pub preperiod: usize,
    /// The number of values that repeat.
    pub length: usize,
}

/// The Grundy value of a single heap of each size, under one rule.
///
/// ```
/// use distributive_nim::engine::{Period, SubtractionTable};
///
/// let table = SubtractionTable::new("1 3 4".parse()?);
/// assert_eq!(table.values(), [0, 1, 0, 1, 2, 3, 2]);
/// assert_eq!(table.period(), Some(Period { preperiod: 0, length: 7 }));
/// assert_eq!(table.get(7_000_000_005), Some(3));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SubtractionTable {
    takes: Takes,
    values: Vec<u8>,
    period: Option<Period>,
}

impl SubtractionTable {
    /// Computes the values under `takes` until their period is proved, or up to
    /// [`MAX_SUBTRACTION_TABLE_LEN`] of them.
    pub fn new(takes: Takes) -> Self {
        Self::with_max_heap(takes, u64::MAX)
    }

    /// Computes the same table, but stops once it includes the heap size `max_heap`.
    fn with_max_heap(takes: Takes, max_heap: u64) -> Self {
        let (mut values, mut len) = (Vec::new(), MIN_TABLE_LEN);
        loop {
            extend_values(&mut values, takes, len);
            let period = find_period(&values, takes.largest() as usize);
            if period.is_some() || len as u64 > max_heap || len == MAX_SUBTRACTION_TABLE_LEN {
                values.truncate(period.map_or(len, |period| period.preperiod + period.length));
                values.shrink_to_fit();
                return Self { takes, values, period };
            }
            len *= 2;
        }
    }

    /// Returns the rule.
    pub fn takes(&self) -> Takes {
        self.takes
    }

    /// Returns the period, or `None` if [`MAX_SUBTRACTION_TABLE_LEN`] values do not prove it.
    pub fn period(&self) -> Option<Period> {
        self.period
    }

    /// Returns the values from heap size 0 to the end of the first period, or every computed value
    /// if the period is unknown.
    pub fn values(&self) -> &[u8] {
        &self.values
    }

    /// Returns the value of a heap of `heap_size` stones, or `None` if the period is unknown and
    /// `heap_size` is beyond [`values`](Self::values).
    pub fn get(&self, heap_size: u64) -> Option<u64> {
        let mut index = heap_size;
        if index >= self.values.len() as u64 {
            let Period { preperiod, length } = self.period?;
            index = preperiod as u64 + (index - preperiod as u64) % length as u64;
        }
        Some(self.values[index as usize].into())
    }
}

/// Appends the values under `takes` until `values` has `len` elements.
fn extend_values(values: &mut Vec<u8>, takes: Takes, len: usize) {
    values.reserve_exact(len - values.len());
    for size in values.len()..len {
        let options = takes.as_slice().iter().map_while(|&take| size.checked_sub(take.into()));
        let option_values = options.fold(0u32, |set, option| set | 1 << values[option]);
        values.push(option_values.trailing_ones() as u8);
    }
}

/// Returns the period of `values`, if they prove it.
///
/// The last `window_len` values determine all later ones. So if they also occur earlier, the
/// distance to their nearest occurrence is the minimal period.
fn find_period(values: &[u8], window_len: usize) -> Option<Period> {
    let last_window = &values[values.len() - window_len..];
    let is_repeat = |window: &[u8]| window[0] == last_window[0] && window == last_window;
    let length = 1 + values.windows(window_len).rev().skip(1).position(is_repeat)?;
    let last_mismatch = values.iter().zip(&values[length..]).rposition(|(a, b)| a != b);
    Some(Period { preperiod: last_mismatch.map_or(0, |index| index + 1), length })
}

/// The most recently built tables, newest first.
#[derive(Default)]
pub(super) struct SubtractionCache(Mutex<VecDeque<Arc<SubtractionTable>>>);

impl SubtractionCache {
    /// Returns a table for `takes` that includes the heap size `max_heap`, if any table does.
    pub(super) fn find_or_build(&self, takes: Takes, max_heap: u64) -> Arc<SubtractionTable> {
        // The cache is valid after each operation, so a poisoned lock is safe to use.
        let lock_tables = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let is_sufficient = |table: &&Arc<SubtractionTable>| {
            table.takes == takes
                && (table.get(max_heap).is_some()
                    || table.values.len() == MAX_SUBTRACTION_TABLE_LEN)
        };
        if let Some(table) = lock_tables().iter().find(is_sufficient) {
            return table.clone();
        }
        let table = Arc::new(SubtractionTable::with_max_heap(takes, max_heap));
        let mut tables = lock_tables();
        tables.retain(|cached| cached.takes != takes);
        tables.push_front(table.clone());
        tables.truncate(MAX_CACHED_TABLES);
        table
    }
}
