//! The Grundy values of one three-heap position, the *corner* of its region, and of its takes.
//!
//! These lie on three lines, so they need a negligible part of the memory of the whole region.

use super::{Progress, Region, triples};
use crate::engine::multiset::skip_index;

/// The largest product of the caps for which the whole region is stored, to serve later queries.
const MAX_STORED_VOLUME: u64 = 4_000_000;

/// Returns whether `region` has three heaps, and is too large to store for a single query.
pub(super) fn saves_memory(region: &Region) -> bool {
    matches!(region.caps[..], [a, b, c] if a.saturating_mul(b).saturating_mul(c) > MAX_STORED_VOLUME)
}

/// Returns the index of the sorted `heaps` among the values that [`solve_region`] returns, or
/// `None` if they differ from `corner` in more than one heap.
#[inline]
pub(super) fn find_index(corner: &[u64], heaps: &[u64]) -> Option<usize> {
    // The larger of two shared heaps is one of the last two in both lists.
    if heaps[2] != corner[2] && heaps[2] != corner[1] && heaps[1] != corner[1] {
        return None;
    }
    (0..3).find_map(|line| {
        let changed =
            (0..3).find(|&index| skip_index(heaps, index).eq(skip_index(corner, line)))?;
        Some(3 * heaps[changed] as usize + line)
    })
}

/// Solves the three-heap `region`, and returns the values on the lines through its corner.
pub(super) fn solve_region(region: &Region, progress: Progress<'_>) -> Vec<u16> {
    let corner = [0, 1, 2].map(|index| region.caps[index]);
    let mut layers = vec![Vec::new(); corner[0] as usize];
    triples::solve_region(region, &mut layers, progress, |layer, row| {
        // A position that shares two heaps with the corner has one of these.
        if row.a == corner[0] || row.b == corner[0] || row.b == corner[1] {
            layer.extend(
                row.filter_map(|(heaps, value)| Some((find_index(&corner, &heaps)?, value))),
            );
        }
    });
    let mut values = vec![0; 3 * (corner[2] as usize + 1)];
    layers.into_iter().flatten().for_each(|(index, value)| values[index] = value);
    values
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::multiset::for_each_list;
    use crate::engine::position::sort_non_empty;
    use crate::engine::tables::{DistributionRule, GrundyTable, SolvedTable};

    #[test]
    fn every_take_matches_the_full_table() {
        let build = |region| GrundyTable::build(DistributionRule::Repeated, region, &mut |_| ());
        let full = build(Region::from_caps(&[9; 3]));
        for_each_list(&[9; 3], |caps| {
            let corner = build(Region { is_corner_only: true, ..Region::from_caps(caps) });
            for (index, size) in (0..3).flat_map(|i| (0..=caps[i]).map(move |size| (i, size))) {
                let option = sort_non_empty(&Vec::from_iter(skip_index(caps, index).chain([size])));
                assert_eq!(corner.get(&option), full.get(&option), "{caps:?} to {option:?}");
            }
        });
    }
}
