//! The Grundy values that the distributions of four heaps reach, from two-dimensional tables.
//!
//! The distributions of a ≤ b ≤ c ≤ d with total S reach the sorted triples (x, y, z) of total S
//! with x ≥ a, y ≥ b and z ≥ c. For each triple, one of these three conditions always holds:
//!
//! - If c ≤ S/3, then z ≥ c.
//! - Otherwise a < S/6, b < S/3 and c < S/2. These bounds sum to S, so each triple reaches one.
//!
//! The two other conditions select a quadrant of a table, whose union is precomputed.

use std::ops::RangeInclusive;

use super::Region;
use super::mex::DistributionSets;
use super::value_set::ValueSet;

pub(super) struct QuadrantSets {
    caps: [u64; 4],
    triple_caps: [u64; 3],
    /// For c ≤ S/3: every triple, by (x, y).
    all: QuadrantTable,
    /// For c > S/3: the triples with z ≥ S/2, by (x, y).
    large_z: QuadrantTable,
    /// For c > S/3: the other triples with y ≥ S/3, by (x, z).
    large_y: QuadrantTable,
    /// For c > S/3: the remaining triples, which have x > S/6, by (y, z).
    large_x: QuadrantTable,
}

impl QuadrantSets {
    pub(super) fn new(region: &Region) -> Self {
        let lower = region.to_lower_level();
        let [all, large_z, large_y, large_x] = Default::default();
        let caps = std::array::from_fn(|index| region.caps[index]);
        let triple_caps = std::array::from_fn(|index| lower.caps[index]);
        Self { caps, triple_caps, all, large_z, large_y, large_x }
    }

    /// Fills the tables for `total` with the sets that `get_outcome_set` returns.
    fn load_outcomes(&mut self, total: u64, get_outcome_set: impl Fn(&[u64]) -> ValueSet) {
        let ([max_a, max_b, max_c, _], [max_x, max_y, max_z]) = (self.caps, self.triple_caps);
        let (a_range, b_range) = (1..=max_a.min(total / 6), 1..=max_b.min(total / 3));
        let c_range = total / 3 + 1..=max_c.min(total / 2);
        self.all.reset(1..=max_a.min(total / 4), b_range.clone());
        self.large_z.reset(a_range.clone(), b_range.clone());
        self.large_y.reset(a_range, c_range.clone());
        self.large_x.reset(b_range, c_range.clone());
        for x in 1..=max_x.min(total / 3) {
            for y in (total - x).saturating_sub(max_z).max(x)..max_y.min((total - x) / 2) + 1 {
                let z = total - x - y;
                let set = get_outcome_set(&[x, y, z]);
                self.all.insert(x, y, set);
                match () {
                    () if c_range.is_empty() => {}
                    () if 2 * z >= total => self.large_z.insert(x, y, set),
                    () if 3 * y >= total => self.large_y.insert(x, z, set),
                    () => self.large_x.insert(y, z, set),
                }
            }
        }
        for table in [&mut self.all, &mut self.large_z, &mut self.large_y, &mut self.large_x] {
            table.accumulate_sets();
        }
    }
}

impl DistributionSets<4> for QuadrantSets {
    #[inline(always)]
    fn for_each_position(
        &mut self,
        total: u64,
        get_outcome_set: impl Fn(&[u64]) -> ValueSet,
        mut visit: impl FnMut([u64; 4], ValueSet),
    ) {
        self.load_outcomes(total, get_outcome_set);
        let [max_a, max_b, max_c, max_d] = self.caps;
        for a in 1..=max_a.min(total / 4) {
            for b in a..=max_b.min((total - a) / 3) {
                let (sum, all) = (total - a - b, self.all.get(a, b));
                for c in sum.saturating_sub(max_d).max(b)..max_c.min(sum / 2) + 1 {
                    let set = match 3 * c <= total {
                        true => all,
                        false => {
                            self.large_z.get(a, b) | self.large_y.get(a, c) | self.large_x.get(b, c)
                        }
                    };
                    visit([a, b, c, sum - c], set);
                }
            }
        }
    }
}

/// A grid of sets that gives the union of all sets at or beyond a row and a column.
#[derive(Default)]
struct QuadrantTable {
    first: [u64; 2],
    last: [u64; 2],
    column_count: usize,
    sets: Vec<ValueSet>,
}

impl QuadrantTable {
    /// Empties the table, and sizes it for queries within `rows` and `columns`.
    fn reset(&mut self, rows: RangeInclusive<u64>, columns: RangeInclusive<u64>) {
        (self.first, self.last) =
            ([*rows.start(), *columns.start()], [*rows.end(), *columns.end()]);
        self.column_count = columns.count();
        self.sets.clear();
        self.sets.resize(rows.count() * self.column_count, ValueSet::EMPTY);
    }

    #[inline]
    fn get_index(&self, row: u64, column: u64) -> usize {
        (row - self.first[0]) as usize * self.column_count + (column - self.first[1]) as usize
    }

    /// Adds `set` at `row` and `column`, which may be outside the queried ranges.
    #[inline]
    fn insert(&mut self, row: u64, column: u64, set: ValueSet) {
        let (row, column) = (row.min(self.last[0]), column.min(self.last[1]));
        if row >= self.first[0] && column >= self.first[1] {
            let index = self.get_index(row, column);
            self.sets[index] |= set;
        }
    }

    /// Replaces each set with the union of its quadrant.
    fn accumulate_sets(&mut self) {
        let mut next_row: &[ValueSet] = &[];
        for row in self.sets.rchunks_mut(self.column_count.max(1)) {
            let mut row_union = ValueSet::EMPTY;
            for (column, set) in row.iter_mut().enumerate().rev() {
                row_union |= *set;
                *set = row_union | next_row.get(column).copied().unwrap_or(ValueSet::EMPTY);
            }
            next_row = row;
        }
    }

    /// Returns the union of the quadrant at `row` and `column`, after [`Self::accumulate`].
    #[inline]
    fn get(&self, row: u64, column: u64) -> ValueSet {
        self.sets[self.get_index(row, column)]
    }
}
