//! A two-dimensional slice of positions, for plotting.

use super::tables::Scope;
use super::{Heap, Heaps, Position, Solver};

/// A square of positions in which two heaps vary and the others are fixed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Slice {
    /// The queried position.
    pub centre: Position,
    /// The heaps that vary: horizontal, then vertical.
    pub axes: [Heap; 2],
    /// The smallest size on each axis.
    pub origin: [u64; 2],
    /// The number of sizes along each axis.
    pub side: usize,
    /// Whether the cells are Grundy values. Otherwise they are 0 for P and 1 for N.
    pub grundy: bool,
    /// The values in row-major order from the origin; `None` where the value is unknown.
    pub cells: Vec<Option<u64>>,
}

impl Slice {
    /// Returns the last two heaps of `position`, or `None` if it has only one.
    pub fn axes(position: &Position) -> Option<[Heap; 2]> {
        let first_axis = position.heaps().len().checked_sub(2)?;
        Some([Heap::new(first_axis), Heap::new(first_axis + 1)])
    }

    /// Returns a side length that spans from zero, where the pattern starts, to `position` if
    /// possible.
    pub fn fitting_side(position: &Position) -> usize {
        let largest = position.heaps().iter().rev().take(2).max().copied().unwrap_or(0);
        [32, 64, 128].into_iter().find(|&side| largest + 1 < side as u64).unwrap_or(64)
    }
}

impl Solver {
    /// Returns the square of `side` by `side` positions that contains `centre`, with Grundy values
    /// if `grundy` is set and outcomes otherwise. Returns `None` if `centre` has only one heap, or
    /// if its own value is unknown.
    pub fn slice(&self, centre: &Position, grundy: bool, side: usize) -> Option<Slice> {
        let axes = Slice::axes(centre)?;
        let origin = axes.map(|heap| match centre.heaps()[heap.index()] {
            size if size + 1 < side as u64 => 0,
            size => size.saturating_sub(side as u64 / 2),
        });
        let get_heaps = |offsets: [usize; 2]| {
            let mut heaps = Heaps::from_slice(centre.heaps());
            for axis in 0..2 {
                heaps[axes[axis].index()] = origin[axis] + offsets[axis] as u64;
            }
            heaps
        };
        // Every cell uses one table: that of the largest corner within the budget.
        let mut corners = (0..side).rev().map(|offset| {
            let heaps = get_heaps([offset; 2])
                .into_iter()
                .zip(centre)
                .map(|(size, &centre_size)| size.max(centre_size));
            Position::new_unchecked(centre.rules(), heaps.collect())
        });
        let corner = corners.find(|corner| self.affords_region(corner, grundy));
        let corner = corner.unwrap_or_else(|| centre.clone());
        let solver = self.preload_tables(&[corner], grundy, Scope::Region);

        let get_value = |position: &Position| match grundy {
            true => solver.grundy(position),
            false => {
                position.ruleset().is_p_position(&solver, position).map(|is_p| u64::from(!is_p))
            }
        };
        get_value(centre)?;
        let get_cell = |index| {
            get_value(
                &Position::new(centre.rules(), &get_heaps([index % side, index / side])).ok()?,
            )
        };
        let cells = (0..side * side).map(get_cell).collect();
        Some(Slice { centre: centre.clone(), axes, origin, side, grundy, cells })
    }
}
