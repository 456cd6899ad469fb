//! One pass over a three-heap region, which finds the positions whose values are in one window.

use fearless_simd::prelude::*;
use fearless_simd::u64x8;

use super::distributions::DistributionValues;
use super::shape::{LANES, ROW_INDICES, Shape, Tile, get_lane};
use crate::engine::Summary;

/// A word for each lane, in one cache line.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct LaneWords([u64; LANES]);

/// An iterator over positions that share their two smallest heaps, with their values.
pub(in crate::engine::tables) struct SolvedRow<'a> {
    pub a: u64,
    pub b: u64,
    lane: usize,
    first_step: usize,
    /// A bit for each remaining position.
    step_mask: u64,
    base: usize,
    value_bits: &'a [LaneWords; 64],
}

impl Iterator for SolvedRow<'_> {
    type Item = ([u64; 3], u16);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        let offset = self.step_mask.lowest_one()? as usize;
        self.step_mask &= self.step_mask - 1;
        let value = self.base + self.value_bits[offset].0[self.lane].trailing_zeros() as usize;
        Some((
            [self.a, self.b, (self.first_step + offset - ROW_INDICES[self.lane]) as u64],
            value as u16,
        ))
    }
}

/// The sets of values from `base` to `base + 63`.
pub(super) struct Pass {
    shape: Shape,
    pub base: usize,
    /// The values seen with each pair (b, c), by strip and then by step.
    pairs: Vec<LaneWords>,
    /// For each strip, the index in `pairs` of its first step.
    strip_offsets: Vec<usize>,
    /// The values seen with (a, c) in the current layer, at index c + [`LANES`].
    with_c: Vec<u64>,
    distributions: DistributionValues,
}

impl Pass {
    /// Starts a pass in the memory of the `previous` one.
    #[inline(always)]
    pub(super) fn new<V: Simd>(simd: V, shape: Shape, base: usize, previous: Option<Self>) -> Self {
        let count_steps = |first_b| shape.list_steps(1, first_b).len();
        let (mut pairs, mut strip_offsets) =
            (previous.map_or_default(|pass| pass.pairs), Vec::new());
        pairs.clear();
        pairs.reserve_exact(shape.list_strips(1).map(count_steps).sum());
        for first_b in shape.list_strips(1) {
            strip_offsets.push(pairs.len());
            for step in shape.list_steps(1, first_b) {
                let (b, c) = get_lane_heaps(simd, first_b, step);
                // Taking the whole smallest heap leaves two-heap Nim.
                pairs.push(LaneWords(values_to_bits(b ^ c, base).to_array()));
            }
        }
        let with_c = vec![0; shape.max_c + 2 * LANES];
        let distributions = DistributionValues::new(shape.total, base);
        Self { shape, base, pairs, strip_offsets, with_c, distributions }
    }

    #[inline(always)]
    fn get_pair_index(&self, first_b: usize, step: usize) -> usize {
        self.strip_offsets[first_b / LANES] + step - first_b
    }

    /// Solves the positions of layer `a` whose values are in this pass's window, and returns their
    /// number, including mirrored ones. Removes the `tiles` that have no unsolved position left.
    #[inline(always)]
    pub(super) fn solve_layer<V: Simd>(
        &mut self,
        simd: V,
        a: usize,
        tiles: &mut Vec<Tile>,
        mut emit: impl FnMut(SolvedRow<'_>),
    ) -> usize {
        if !tiles.is_empty() {
            // The pairs (a, c) were pairs (b, c) in earlier layers.
            let (row, row_index) = (self.shape.get_c_range(a, a), a % LANES);
            let pairs = &self.pairs[self.get_pair_index(a - row_index, a + row_index)..];
            for (word, pairs) in self.with_c[LANES..][row].iter_mut().zip(pairs) {
                *word = pairs.0[get_lane(a)];
            }
        }
        let mut solved_counts = u64x8::splat(simd, 0);
        let mut value_bits = [LaneWords([0; LANES]); 64];
        for strip in tiles.chunk_by_mut(|left, right| left.first_b == right.first_b) {
            // The heap that was the largest in earlier strips is now the middle one.
            let first_b = strip[0].first_b;
            let with_b = &self.with_c[first_b + LANES..][..LANES];
            let mut with_b = u64x8::from_fn(simd, |lane| with_b[ROW_INDICES[lane]]);
            for tile in strip {
                let Some(solved) = self.solve_tile(simd, a, tile, &mut with_b, &mut value_bits)
                else {
                    continue;
                };
                solved_counts += solved.count_ones();
                for (lane, step_mask) in solved.to_array().into_iter().enumerate() {
                    let mirrored_count =
                        (first_b + 2 * ROW_INDICES[lane]).saturating_sub(tile.first_step);
                    emit(SolvedRow {
                        a: a as u64,
                        b: (first_b + ROW_INDICES[lane]) as u64,
                        lane,
                        first_step: tile.first_step,
                        step_mask: step_mask & (u64::MAX << mirrored_count),
                        base: self.base,
                        value_bits: &value_bits,
                    });
                }
            }
        }
        tiles.retain(|tile| tile.unsolved != [0; LANES]);
        self.distributions.remove_splits(a);
        solved_counts.reduce_sum() as usize
    }

    /// Solves the positions of `tile` whose values are in this pass's window. Returns a bit for
    /// each, and writes the bit of its value to `value_bits`. Returns `None` if every row is solved
    /// or has a full word in `with_b`, which holds the values seen with (a, b).
    #[inline(always)]
    fn solve_tile<V: Simd>(
        &mut self,
        simd: V,
        a: usize,
        tile: &mut Tile,
        with_b: &mut u64x8<V>,
        value_bits: &mut [LaneWords; 64],
    ) -> Option<u64x8<V>> {
        let unsolved = u64x8::load_array(simd, tile.unsolved);
        // A row that has seen the whole window has no further position in it.
        let candidates = with_b.simd_ne(u64::MAX).to_vector().cast_unsigned() & unsolved;
        let step_mask = candidates.to_array().into_iter().fold(0, |mask, word| mask | word);
        let last_offset = step_mask.highest_one()?;
        let first_offset = step_mask.trailing_zeros();
        let step_count = (last_offset - first_offset) as usize + 1;
        let first_step = tile.first_step + first_offset as usize;

        let pair_index = self.get_pair_index(tile.first_b, first_step);
        let pairs = &mut self.pairs[pair_index..][..step_count];
        let distributions =
            &self.distributions.words[a + tile.first_b + first_step..][..step_count];
        let value_bits = &mut value_bits[first_offset as usize..][..step_count];
        let with_c = &mut self.with_c[first_step..][..step_count + LANES];

        let mut ab = *with_b;
        // Each step passes a word of `ac` from one row to the next.
        let mut ac = u64x8::from_fn(simd, |lane| with_c[LANES - 1 - ROW_INDICES[lane]]);
        // A queue of bits in each lane: a step pops whether its position is unsolved from the low
        // end, and pushes whether its window is full to the high end.
        let mut flags = candidates >> first_offset;
        for index in 0..step_count {
            let (odd_rows, even_rows) = ac.split();
            // Stores the last row's word, in lane 0. Later stores overwrite the other three.
            odd_rows.store_slice(&mut with_c[index..][..LANES / 2]);
            ac = even_rows.combine(odd_rows.shift_elements_left::<1>(with_c[index + LANES]));
            let bc = u64x8::load_array_ref(simd, &pairs[index].0);
            let options = bc | distributions[index] | ab | ac;
            // Adding one carries into the lowest zero bit, which is the mex. A solved lane adds
            // zero.
            let missing = (options + (flags & 1)) & !options;
            (ab, ac) = (ab | missing, ac | missing);
            (bc | missing).store_array(&mut pairs[index].0);
            missing.store_array(&mut value_bits[index].0);
            flags = (flags >> 1) | (options.simd_eq(u64::MAX).to_vector().cast_unsigned() << 63);
        }
        for (row_index, word) in ROW_INDICES.into_iter().zip(ac.to_array()) {
            with_c[step_count + LANES - 1 - row_index] = word;
        }
        *with_b = ab;

        let solved = candidates & !(flags >> (63 - last_offset));
        tile.unsolved = (unsolved ^ solved).to_array();
        Some(solved)
    }

    /// Returns the totals of the positions that this pass solved, each of which set one bit in
    /// `pairs`.
    #[inline(always)]
    pub(super) fn compute_summary<V: Simd>(&self, simd: V) -> Summary {
        let zero = u64x8::splat(simd, 0);
        let (mut counts, mut offset_sums, mut lowest_bit_counts, mut union) =
            (zero, zero, zero, zero);
        for first_b in self.shape.list_strips(1) {
            for step in self.shape.list_steps(1, first_b) {
                let (b, c) = get_lane_heaps(simd, first_b, step);
                let pairs =
                    u64x8::load_array(simd, self.pairs[self.get_pair_index(first_b, step)].0);
                let bits = c.simd_ge(b).select(pairs ^ values_to_bits(b ^ c, self.base), zero);
                counts += bits.count_ones();
                for digit in 0..6 {
                    // The bits whose offset in the word has a 1 at this binary digit.
                    let mask = !(u64::MAX / ((1 << (1 << digit)) + 1));
                    offset_sums += (bits & mask).count_ones() << digit;
                }
                lowest_bit_counts += bits & 1;
                union |= bits;
            }
        }
        let base = self.base as u64;
        Summary {
            p_positions: if base == 0 { lowest_bit_counts.reduce_sum() } else { 0 },
            grundy_sum: u128::from(base) * u128::from(counts.reduce_sum())
                + u128::from(offset_sums.reduce_sum()),
            grundy_max: union
                .reduce_max()
                .highest_one()
                .map_or(0, |offset| base + u64::from(offset)),
        }
    }
}

/// Returns b and c in each lane of a strip. Where c would be negative, it wraps.
#[inline(always)]
fn get_lane_heaps<V: Simd>(simd: V, first_b: usize, step: usize) -> (u64x8<V>, u64x8<V>) {
    let row_indices = u64x8::from_fn(simd, |lane| ROW_INDICES[lane] as u64);
    (row_indices + first_b as u64, u64x8::splat(simd, step as u64) - row_indices)
}

/// Returns the bit for each of `values` in the word that starts at `base`, or zero if it is in
/// another word.
#[inline(always)]
fn values_to_bits<V: Simd>(values: u64x8<V>, base: usize) -> u64x8<V> {
    let is_in_word = (values & !63).simd_eq(base as u64).to_vector().cast_unsigned();
    (is_in_word & 1) << (values & 63)
}
