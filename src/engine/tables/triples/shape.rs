//! The division of a three-heap region into layers, strips and tiles.
//!
//! A *layer* has one smallest heap a, and a *row* of it has one b. A *strip* is [`LANES`] adjacent
//! rows, which are solved together, one in each SIMD lane. At *step* s, row i is at c = s − i. Each
//! row thus runs one position behind the previous row, on which it depends.
//!
//! Every row of a strip starts at the same c, which avoids a special case at b = c. So a row also
//! holds a few *mirrored* positions, with c < b. Each duplicates (a, c, b), and is solved but not
//! emitted.

use std::iter::StepBy;
use std::ops::{Range, RangeInclusive};

use crate::engine::tables::Region;

pub(super) const LANES: usize = 8;

/// The index in its strip of each lane's row. In this order, passing a word to the next row
/// shuffles only half of the lanes, and each word waits for a shuffle only at every second step.
pub(super) const ROW_INDICES: [usize; LANES] = [7, 5, 3, 1, 6, 4, 2, 0];

/// Returns the lane of the rows with middle heap `b`.
pub(super) fn get_lane(b: usize) -> usize {
    LANES - 1 - b % LANES / 2 - b % 2 * (LANES / 2)
}

/// A region of three heaps a ≤ b ≤ c.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub max_b: usize,
    pub max_c: usize,
    pub total: usize,
}

/// Up to 64 steps of a strip.
pub(super) struct Tile {
    pub first_b: usize,
    pub first_step: usize,
    /// For each lane, a bit for each step whose position is unsolved.
    pub unsolved: [u64; LANES],
}

impl Shape {
    pub(super) fn new(region: &Region) -> Self {
        debug_assert!(3 * region.caps[0] <= region.total, "{region:?} has an empty layer");
        let [max_b, max_c, total] =
            [region.caps[1], region.caps[2], region.total].map(|size| size as usize);
        Self { max_b: max_b.min(total / 2), max_c, total }
    }

    /// Returns the first b of each strip of layer `a`.
    pub(super) fn list_strips(self, a: usize) -> StepBy<RangeInclusive<usize>> {
        (a - a % LANES..=self.max_b).step_by(LANES)
    }

    /// Returns the steps of a strip of layer `a`.
    pub(super) fn list_steps(self, a: usize, first_b: usize) -> Range<usize> {
        first_b..(self.max_c + LANES).min((self.total + 1).saturating_sub(a + first_b))
    }

    /// Returns the range of c in the row (`a`, `b`), including its mirrored positions.
    pub(super) fn get_c_range(self, a: usize, b: usize) -> Range<usize> {
        if !(a..=self.max_b).contains(&b) {
            return 0..0;
        }
        (b - b % LANES).max(a)..(self.max_c + 1).min((self.total + 1).saturating_sub(a + b))
    }

    /// Returns the number of positions in layer `a`, with the mirrored ones.
    pub(super) fn count_positions(self, a: usize) -> usize {
        (a..=self.max_b).map(|b| self.get_c_range(a, b).len()).sum()
    }

    /// Returns the tiles of layer `a`, in an order in which each depends only on earlier ones.
    pub(super) fn list_tiles(self, a: usize) -> Vec<Tile> {
        let count_tiles = |first_b| self.list_steps(a, first_b).len().div_ceil(64);
        let mut tiles = Vec::with_capacity(self.list_strips(a).map(count_tiles).sum());
        for first_b in self.list_strips(a) {
            let rows = ROW_INDICES.map(|row_index| self.get_c_range(a, first_b + row_index));
            for first_step in self.list_steps(a, first_b).step_by(64) {
                let unsolved = std::array::from_fn(|lane| {
                    let get_offset = |c: usize| (c + ROW_INDICES[lane]).saturating_sub(first_step);
                    let mask_from = |c| u64::MAX.unbounded_shl(get_offset(c) as u32);
                    mask_from(rows[lane].start) & !mask_from(rows[lane].end)
                });
                tiles.push(Tile { first_b, first_step, unsolved });
            }
        }
        tiles
    }
}
