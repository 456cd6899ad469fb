//! The tables that solve positions where no formula applies.
//!
//! They describe normal play. Misère outcomes follow from the same tables.

mod cache;
mod corner;
mod cost;
mod floor_sets;
mod grundy;
mod mex;
mod planner;
mod provider;
mod quadrant_sets;
mod region;
mod sieve;
mod subtraction;
mod triples;
mod value_set;

use std::sync::Arc;

pub use cost::Budget;
pub(super) use cost::Cost;
pub(super) use grundy::GrundyTable;
pub(super) use provider::{Scope, TableProvider, estimate_query_cost, get_max_match_sieve_heap};
pub(super) use region::{MAX_TABLE_HEAPS, Region};
pub(super) use sieve::Sieve;
pub use subtraction::{MAX_SUBTRACTION_TABLE_LEN, Period, SubtractionTable};

/// The estimated time, about a year, beyond which a table counts as impossible.
const MAX_FINITE_NANOS: f64 = 3e16;

/// A callback that receives the completed fraction of the current stage, from 0 to 1.
pub(super) type Progress<'a> = &'a mut dyn FnMut(f64);

/// The condition for a legal distribution. The two differ on four or more heaps.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum DistributionRule {
    /// While at least three heaps hold stones.
    Repeated,
    /// Only while no heap is empty. From then on the game is Nim.
    Once,
}

/// A table of results for every position in a region.
pub(super) trait SolvedTable: Sized {
    /// The number of heaps in the lowest level. Formulas solve fewer.
    const MIN_HEAP_COUNT: usize;

    /// Returns the estimated cost of solving `region` without its lower levels.
    fn estimate_level_cost(region: &Region) -> Cost;

    /// Solves `region`, whose estimated cost must be finite, and its lower levels.
    fn build(rule: DistributionRule, region: Region, progress: Progress<'_>) -> Self;

    fn region(&self) -> &Region;

    /// Returns the table for one heap fewer, which this one depends on.
    fn lower_level(&self) -> Option<&Arc<Self>>;

    /// Returns the memory of the finished table, without its lower levels.
    fn size_in_bytes(&self) -> usize;

    /// Returns the estimated cost of [`build`](Self::build), which is infinite if no table can hold
    /// `region`.
    fn estimate_cost(rule: DistributionRule, region: &Region) -> Cost {
        let (mut cost, mut level) = (Cost::default(), region.clone());
        // The estimate itself is slow for the lower levels of a region that is far too large.
        while level.is_addressable() && cost.nanos < MAX_FINITE_NANOS {
            cost = cost + Self::estimate_level_cost(&level);
            if Self::is_last_level(rule, &level) {
                return cost;
            }
            level = level.to_lower_level();
        }
        Cost::INFINITE
    }

    /// Returns whether a formula solves the positions with one heap fewer than `region`.
    fn is_last_level(rule: DistributionRule, region: &Region) -> bool {
        rule == DistributionRule::Once || region.heap_count() == Self::MIN_HEAP_COUNT
    }

    /// Returns this table and its lower levels.
    fn iter_levels(self: &Arc<Self>) -> impl Iterator<Item = &Arc<Self>> {
        std::iter::successors(Some(self), |table| table.lower_level())
    }

    /// Returns the level that contains `region`.
    fn find_level(self: &Arc<Self>, region: &Region) -> Option<&Arc<Self>> {
        self.iter_levels().find(|table| table.region().contains(region))
    }
}
