//! Cost estimates, and a solver's budget.

use std::ops::Add;
use std::time::Duration;

/// The smallest estimate that is checked against the available memory.
const MIN_CHECKED_BYTES: f64 = 1e6;

/// The memory that must remain beside a table, for thread stacks and results.
const RESERVE_BYTES: f64 = 32e6;

/// The resources that a [`Solver`](crate::engine::Solver) may spend on one query.
///
/// A query's cost is estimated from its heaps before any work starts, so the same queries are
/// answered on every machine with enough memory, and the others are rejected at once.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Budget {
    /// CPU time on one core of a 2021 server.
    pub time: Duration,
    /// Peak bytes of memory during the query.
    pub memory: u64,
    /// Bytes of tables that are cached for later queries.
    pub cache: u64,
}

impl Budget {
    /// For a solver that many users share: 1 second, 80 MiB, and a cache of 16 MiB.
    pub const SHARED: Self =
        Self { time: Duration::from_secs(1), memory: 80 << 20, cache: 16 << 20 };
    /// For a single user: 20 seconds, 2 GiB, and a cache of 2 GiB.
    pub const DEEP: Self = Self { time: Duration::from_secs(20), memory: 2 << 30, cache: 2 << 30 };
    /// Allows only formulas and the small tables that matches use.
    pub const NONE: Self = Self { time: Duration::ZERO, memory: 0, cache: 0 };

    pub(in crate::engine) fn allows(self, cost: Cost) -> bool {
        cost.nanos <= self.time.as_nanos() as f64 && cost.bytes <= self.memory as f64
    }

    /// Returns the capacity of each of the two caches, for sieves and for Grundy tables.
    pub(in crate::engine) fn bytes_per_cache(self) -> u64 {
        self.cache / 2
    }

    /// Returns the budget that remains after `cost`.
    pub(in crate::engine) fn subtract(self, cost: Cost) -> Self {
        let time = self.time.saturating_sub(Duration::from_nanos(cost.nanos as u64));
        Self { time, memory: self.memory.saturating_sub(cost.bytes as u64), ..self }
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self::SHARED
    }
}

/// Estimated time and peak memory. The benchmark compares the tables' estimates with measurements.
#[derive(Debug, Clone, Copy, Default)]
pub(in crate::engine) struct Cost {
    pub nanos: f64,
    pub bytes: f64,
}

impl Cost {
    pub(super) const INFINITE: Self = Self { nanos: f64::INFINITY, bytes: f64::INFINITY };

    /// Returns whether the process can allocate this much memory now.
    ///
    /// A failed allocation aborts the process, so work starts only after a trial reservation with a
    /// margin for errors in the estimate. The reservation touches no page.
    pub(in crate::engine) fn fits_in_memory(self) -> bool {
        if self.bytes < MIN_CHECKED_BYTES {
            return true;
        }
        let mut reservation = Vec::<u8>::new();
        let result = reservation.try_reserve_exact((self.bytes * 1.25 + RESERVE_BYTES) as usize);
        // The compiler may otherwise remove the unused allocation, and assume that it succeeds.
        std::hint::black_box(&mut reservation);
        result.is_ok()
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { nanos: self.nanos + other.nanos, bytes: self.bytes + other.bytes }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn fits_in_memory_reports_a_failed_allocation() {
        let fits = |bytes| Cost { nanos: 0.0, bytes }.fits_in_memory();
        assert_eq!([0.0, 1e7, 1e18, f64::INFINITY].map(fits), [true, true, false, false]);
    }
}
