//! Complete tables of P-positions and Grundy values.

use std::convert::Infallible;
use std::time::Duration;

use super::tables::{
    Cost, DistributionRule, GrundyTable, MAX_TABLE_HEAPS, Progress, Region, Sieve, SolvedTable,
};
use super::theorem::adjust_for_misere;
use super::{
    Heaps, MAX_SUBTRACTION_TABLE_LEN, Position, PositionError, Rules, Solver, SubtractionTable,
    multiset,
};

/// The maximum estimated memory of a table.
const MAX_TABLE_BYTES: u64 = 3 << 30;

/// The maximum estimated time of a table.
const MAX_TABLE_TIME: Duration = Duration::from_secs(3600);

/// The time to visit one row.
const ROW_NANOS: f64 = 70.0;

/// All sorted positions with a given number of non-empty heaps, up to a maximum size.
///
/// ```
/// use distributive_nim::engine::{Rules, Table};
///
/// let table = Table::of_p_positions(Rules::DISTRIBUTIVE, 3, 15)?;
/// assert_eq!(table.summary(&mut |_| ()).p_positions, 28);
/// assert!(Table::of_p_positions(Rules::DISTRIBUTIVE, 6, 1000).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, Copy)]
pub struct Table {
    rules: Rules,
    heap_count: usize,
    max: u64,
    grundy: bool,
}

/// The error for a table that cannot be computed, detected before any work starts.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each variant's message documents it")]
pub enum TableError {
    #[error(transparent)]
    Position(#[from] PositionError),
    #[error("a table needs 1 to 64 heaps, and a largest heap of 1 or more")]
    Shape,
    #[error("Grundy values do not add in misère play, so they are not given")]
    MisereGrundy,
    #[error("that table needs more than 3 GiB of memory; lower the largest heap")]
    TooLarge,
    #[error("that table would take more than an hour; lower the largest heap")]
    TooSlow,
    #[error(
        "those takes have no period within {MAX_SUBTRACTION_TABLE_LEN} heap sizes; lower the largest heap"
    )]
    UnknownPeriod,
    #[error("that table does not fit in the available memory; lower the largest heap")]
    OutOfMemory,
    #[error("a table of that game has at most {MAX_TABLE_HEAPS} heaps")]
    TooManyHeaps,
}

/// The totals of a [`Table`]. The Grundy figures are zero in a table of P-positions.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Summary {
    /// The number of P-positions.
    pub p_positions: u64,
    /// The sum of all Grundy values.
    pub grundy_sum: u128,
    /// The largest Grundy value.
    pub grundy_max: u64,
}

impl Summary {
    pub(super) fn from_values(values: &[u16]) -> Self {
        let mut summary = Self::default();
        values.iter().for_each(|&value| summary.add(value.into()));
        summary
    }

    #[inline]
    pub(super) fn add(&mut self, value: u64) {
        self.p_positions += u64::from(value == 0);
        self.grundy_sum += u128::from(value);
        self.grundy_max = self.grundy_max.max(value);
    }

    pub(super) fn merge(self, other: Self) -> Self {
        Self {
            p_positions: self.p_positions + other.p_positions,
            grundy_sum: self.grundy_sum + other.grundy_sum,
            grundy_max: self.grundy_max.max(other.grundy_max),
        }
    }
}

/// The algorithm that computes a table's rows.
#[derive(Clone, Copy, PartialEq)]
enum Method {
    /// Queries the solver for each position.
    PerPosition,
    /// Computes the largest heap from the others.
    Formula,
    Sieve(DistributionRule),
    GrundyTable(DistributionRule),
}

impl Table {
    /// Creates the table of P-positions under `rules` with `heaps` heaps of at most `max` stones.
    ///
    /// # Errors
    /// Returns [`TableError`] if the shape is invalid under `rules`, or if the estimated time or
    /// memory exceeds the limit.
    pub fn of_p_positions(rules: Rules, heaps: usize, max: u64) -> Result<Self, TableError> {
        Self { rules, heap_count: heaps, max, grundy: false }.validate_limits()
    }

    /// Creates the table of Grundy values under `rules` for `heaps` heaps of at most `max` stones.
    ///
    /// # Errors
    /// Returns [`TableError::MisereGrundy`] in misère play, and the errors of
    /// [`of_p_positions`](Self::of_p_positions).
    pub fn of_grundy_values(rules: Rules, heaps: usize, max: u64) -> Result<Self, TableError> {
        if rules.is_misere() {
            return Err(TableError::MisereGrundy);
        }
        Self { rules, heap_count: heaps, max, grundy: true }.validate_limits()
    }

    fn validate_limits(self) -> Result<Self, TableError> {
        let Self { heap_count, max, .. } = self;
        if !(1..=64).contains(&heap_count) || max == 0 {
            return Err(TableError::Shape);
        }
        Position::new(self.rules, &vec![max; heap_count])?;
        let needs_table = matches!(self.select_method(), Method::Sieve(_) | Method::GrundyTable(_));
        let cost = self.estimate_cost();
        if needs_table && heap_count > MAX_TABLE_HEAPS {
            Err(TableError::TooManyHeaps)
        } else if cost.bytes > MAX_TABLE_BYTES as f64 {
            Err(TableError::TooLarge)
        } else if cost.nanos > MAX_TABLE_TIME.as_nanos() as f64 {
            Err(TableError::TooSlow)
        } else if !cost.fits_in_memory() {
            Err(TableError::OutOfMemory)
        } else if self
            .rules
            .takes()
            .is_some_and(|takes| SubtractionTable::new(takes).get(max).is_none())
        {
            Err(TableError::UnknownPeriod)
        } else {
            Ok(self)
        }
    }

    /// Returns the estimated time on one core, as a [`Budget`](super::Budget) counts it.
    pub fn estimated_time(&self) -> Duration {
        Duration::from_nanos(self.estimate_cost().nanos as u64)
    }

    fn estimate_cost(&self) -> Cost {
        let estimate_rows = |len| Cost {
            nanos: multiset::count_lists(len, self.max) as f64 * ROW_NANOS,
            ..Cost::default()
        };
        match self.select_method() {
            Method::PerPosition => estimate_rows(self.heap_count),
            Method::Formula => estimate_rows(self.heap_count - 1),
            Method::Sieve(rule) => Sieve::estimate_cost(rule, &self.build_region()),
            Method::GrundyTable(rule) => GrundyTable::estimate_cost(rule, &self.build_region()),
        }
    }

    fn build_region(&self) -> Region {
        Region::from_caps(&vec![self.max; self.heap_count])
    }

    fn select_method(&self) -> Method {
        let smallest = Position::new_unchecked(self.rules, Heaps::from_elem(1, self.heap_count));
        let ruleset = smallest.ruleset();
        let has_formula = ruleset.find_completing_heap(&smallest.heaps()[1..]).is_some();
        match (self.grundy, ruleset.find_table_rule(&smallest)) {
            (false, _) if has_formula => Method::Formula,
            (false, Some(rule)) => Method::Sieve(rule),
            (true, Some(rule)) => Method::GrundyTable(rule),
            (_, None) => Method::PerPosition,
        }
    }

    /// Visits the rows in lexicographic order, each with its Grundy value (zero for a P-position).
    /// `progress` receives the completed fraction of each stage.
    ///
    /// # Errors
    /// Stops at the first error of `visit`, and returns it.
    pub fn for_each<E>(
        &self,
        progress: &mut dyn FnMut(f64),
        mut visit: impl FnMut(&[u64], u64) -> Result<(), E>,
    ) -> Result<(), E> {
        let Self { rules, heap_count, .. } = *self;
        match self.select_method() {
            Method::Formula => {
                let ruleset = rules.game().ruleset();
                self.for_each_p_position(
                    progress,
                    |others| ruleset.find_completing_heap(others),
                    visit,
                )
            }
            Method::Sieve(rule) => {
                let sieve = Sieve::build(rule, self.build_region(), progress);
                self.for_each_p_position(
                    progress,
                    |others| Some(sieve.get_largest_heap(others)),
                    visit,
                )
            }
            Method::GrundyTable(rule) => {
                let table = GrundyTable::build(rule, self.build_region(), progress);
                self.for_each_list(heap_count, progress, |row| visit(row, table.get(row)))
            }
            Method::PerPosition => {
                let solver = Solver::new();
                let mut visit_row = |row: &[u64]| {
                    let value =
                        solver.grundy(&Position::new_unchecked(rules, Heaps::from_slice(row)));
                    value.filter(|&v| self.grundy || v == 0).map_or(Ok(()), |v| visit(row, v))
                };
                // In 21, zero is the start of the game and not an empty heap.
                if rules.game().is_counting() {
                    visit_row(&[0])?;
                }
                self.for_each_list(heap_count, progress, visit_row)
            }
        }
    }

    /// Returns the totals, and reports to `progress` like [`for_each`](Self::for_each). Three-heap
    /// Grundy values are not stored for this.
    pub fn summary(&self, progress: &mut dyn FnMut(f64)) -> Summary {
        let mut summary = Summary::default();
        match self.select_method() {
            Method::GrundyTable(rule) => {
                summary = GrundyTable::compute_summary(rule, self.build_region(), progress)
            }
            Method::Sieve(rule) if !self.rules.is_misere() => {
                summary.p_positions =
                    Sieve::build(rule, self.build_region(), progress).count_p_positions();
            }
            _ => {
                let Ok(()) = self.for_each::<Infallible>(progress, |_, value| {
                    summary.add(value);
                    Ok(())
                });
            }
        }
        summary
    }

    /// Visits the P-positions. `find_largest` returns the largest heap for the other heaps under
    /// normal play.
    fn for_each_p_position<E>(
        &self,
        progress: Progress<'_>,
        find_largest: impl Fn(&[u64]) -> Option<u64>,
        mut visit: impl FnMut(&[u64], u64) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut row = vec![0; self.heap_count];
        self.for_each_list(self.heap_count - 1, progress, |others| {
            let sizes = others.last().copied().unwrap_or(1)..=self.max;
            let largest =
                find_largest(others).map(|size| adjust_for_misere(size, self.rules, others));
            let Some(size) = largest.filter(|size| sizes.contains(size)) else {
                return Ok(());
            };
            row[..others.len()].copy_from_slice(others);
            row[others.len()] = size;
            visit(&row, 0)
        })
    }

    fn for_each_list<E>(
        &self,
        len: usize,
        progress: Progress<'_>,
        mut visit: impl FnMut(&[u64]) -> Result<(), E>,
    ) -> Result<(), E> {
        let (total, caps) = (multiset::count_lists(len, self.max), vec![self.max; len]);
        let mut heaps = vec![1; len];
        for visited_count in 1u64.. {
            visit(&heaps)?;
            if multiset::advance_list(&mut heaps, &caps).is_none() {
                break;
            }
            if visited_count % (1 << 16) == 0 {
                progress(visited_count as f64 / total as f64);
            }
        }
        Ok(())
    }
}
