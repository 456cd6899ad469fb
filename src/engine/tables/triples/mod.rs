//! The Grundy values of three heaps, in windows of 64 values.
//!
//! The value of (a, b, c) is the mex of four sets: the values so far with each of its three pairs
//! of heaps, and the values of its distributions. Whether it is in 0..64 depends only on the first
//! word of each set. So one pass solves every position with a value below 64, the next pass those
//! below 128, and so on. A pass needs one word per pair, which fits in the CPU cache, and one bit
//! per unsolved position.
//!
//! [`shape`] orders the positions so that a pass solves eight at a time with SIMD instructions.
//!
//! A pass can run one layer behind the previous pass. The passes are assigned round-robin to a ring
//! of threads, and each layer circulates until it is solved.

mod distributions;
mod pass;
mod shape;

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{Receiver, Sender, channel};

use fearless_simd::{Level, dispatch};

use self::pass::{Pass, SolvedRow};
use self::shape::{LANES, Shape, Tile};
use super::{Cost, Progress, Region};
use crate::engine::Summary;

/// Early passes take longest, so four threads balance the load better even on two cores.
const THREAD_COUNT: usize = 4;

/// Below this number of positions, starting threads costs more than it saves.
const MIN_PARALLEL_POSITIONS: usize = 400_000;

/// The address space that an allocator may reserve for the threads: 64 MiB each in glibc.
const ARENA_BYTES: f64 = (THREAD_COUNT << 26) as f64;

/// Returns the estimated time and working memory of [`solve_region`] on one thread.
pub(super) fn estimate_cost(region: &Region) -> Cost {
    let [max_a, max_b, max_c] = [0, 1, 2].map(|index| region.caps[index] as f64);
    let (positions, total) = (region.count_lists(..), region.total as f64);
    let strips = region.count_lists(..2) / LANES as f64 + max_a;
    // Empty lanes add about one strip to each layer, and the rows' skew adds steps to each strip.
    let steps = positions / LANES as f64 + max_a * max_c + strips * LANES as f64;
    let pair_steps = region.count_lists(1..) / LANES as f64 + max_b + max_c;
    let passes = total / 64.0 + 1.0;
    let pass_nanos = steps * 1.2 + pair_steps * 6.0 + total * (40.0 + total / 80.0);
    Cost {
        nanos: positions * 2.5 + passes * pass_nanos,
        bytes: (steps / 64.0 + strips) * size_of::<Tile>() as f64
            + THREAD_COUNT as f64 * (pair_steps * (LANES * 8) as f64 + total * 160.0),
    }
}

/// Returns the number of threads for the `position_count` positions of `region`.
fn choose_thread_count(region: &Region, position_count: usize) -> usize {
    let is_parallel = position_count >= MIN_PARALLEL_POSITIONS
        && std::thread::available_parallelism().is_ok_and(|cores| cores.get() > 1)
        && (estimate_cost(region) + Cost { nanos: 0.0, bytes: ARENA_BYTES }).fits_in_memory();
    if is_parallel { THREAD_COUNT } else { 1 }
}

/// The positions that share their smallest heap.
struct Layer<'a, S> {
    a: usize,
    /// The unsolved positions.
    tiles: Vec<Tile>,
    /// A lower bound on the values of the unsolved positions.
    base: usize,
    sink: &'a mut S,
}

/// Solves `region`. Passes each position to `emit` once, with the element of `sinks` for its
/// smallest heap.
pub(super) fn solve_region<S: Send>(
    region: &Region,
    sinks: &mut [S],
    progress: Progress<'_>,
    emit: impl Fn(&mut S, SolvedRow<'_>) + Sync,
) {
    run_passes(region, sinks, progress, emit, |_| ());
}

/// Returns the totals of `region`, from the sets of each pass and without visiting its positions.
pub(super) fn compute_summary(region: &Region, progress: Progress<'_>) -> Summary {
    let ((sender, receiver), level) = (channel(), Level::new());
    let finish_pass = move |pass: &Pass| {
        let _ = sender.send(dispatch!(level, simd => pass.compute_summary(simd)));
    };
    run_passes(region, &mut vec![(); region.caps[0] as usize], progress, |(), _| (), finish_pass);
    receiver.try_iter().fold(Summary::default(), Summary::merge)
}

/// Solves `region` like [`solve_region`], and calls `finish_pass` at the end of each pass.
fn run_passes<S: Send>(
    region: &Region,
    sinks: &mut [S],
    progress: Progress<'_>,
    emit: impl Fn(&mut S, SolvedRow<'_>) + Sync,
    finish_pass: impl Fn(&Pass) + Sync,
) {
    let shape = Shape::new(region);
    let positions: usize = (1..=sinks.len()).map(|a| shape.count_positions(a)).sum();

    let (unsolved_count, level) = (AtomicUsize::new(positions), Level::new());
    // The thread that solves the last position drops its sender, which stops the ring.
    let run_worker = |receiver: Receiver<_>, sender: Sender<_>, progress: Progress<'_>| {
        let mut current: Option<Pass> = None;
        for mut layer in receiver {
            let Layer { a, base, .. } = layer;
            let previous = current.take_if(|pass| pass.base != base).inspect(&finish_pass);
            let pass = current.get_or_insert_with(
                || dispatch!(level, simd => Pass::new(simd, shape, base, previous)),
            );
            let emit_row = |row: SolvedRow<'_>| emit(layer.sink, row);
            let solved_count =
                dispatch!(level, simd => pass.solve_layer(simd, a, &mut layer.tiles, emit_row));
            let remaining =
                unsolved_count.fetch_sub(solved_count, Ordering::Relaxed) - solved_count;
            if remaining == 0 || sender.send(Layer { base: base + 64, ..layer }).is_err() {
                break;
            }
            progress(1.0 - remaining as f64 / positions as f64);
        }
        current.inspect(&finish_pass);
    };
    let thread_count = choose_thread_count(region, positions);
    std::thread::scope(|scope| {
        let (first, mut receiver) = channel();
        for _ in 1..thread_count {
            let (sender, next_receiver) = channel();
            let receiver = std::mem::replace(&mut receiver, next_receiver);
            scope.spawn(|| run_worker(receiver, sender, &mut |_| ()));
        }
        for (a, sink) in (1..).zip(sinks) {
            let _ = first.send(Layer { a, tiles: shape.list_tiles(a), base: 0, sink });
        }
        run_worker(receiver, first, progress);
    });
}

#[cfg(test)]
mod tests {
    use std::collections::HashMap;

    use super::*;
    use crate::engine::multiset::for_each_list;

    /// Returns the value of the sorted `heaps`, from the `values` of the positions that takes reach.
    fn compute_mex([a, b, c]: [u64; 3], values: &HashMap<[u64; 3], u16>) -> u16 {
        let mut seen = [false; 512];
        for [size, q, r] in [[a, b, c], [b, a, c], [c, a, b]] {
            seen[(q ^ r) as usize] = true;
            for mut option in (1..size).map(|remaining| [remaining, q, r]) {
                option.sort_unstable();
                seen[usize::from(values[&option])] = true;
            }
            (0..=size).for_each(|x| seen[((q + x) ^ (r + size - x)) as usize] = true);
        }
        seen.iter().take_while(|&&is_seen| is_seen).count() as u16
    }

    /// The caps and totals lie on both sides of the edges of strips, tiles and windows.
    #[test]
    fn each_position_is_emitted_once_with_the_mex_of_its_options() {
        let all_caps = [[1, 1, 1], [1, 7, 130], [2, 8, 65], [3, 73, 73], [9, 15, 72], [17, 17, 17]];
        for (caps, total_deficit) in all_caps.into_iter().flat_map(|c| [(c, 0), (c, 9), (c, 60)]) {
            let mut region = Region::from_caps(&caps);
            region.total = region.total.saturating_sub(total_deficit).max(3 * caps[0]);
            let mut layers = vec![Vec::new(); caps[0] as usize];
            solve_region(&region, &mut layers, &mut |_| (), |layer, row| layer.extend(row));
            let values: HashMap<_, _> = layers.concat().into_iter().collect();
            let mut expected_values = Vec::new();
            for_each_list(&caps, |heaps| {
                if heaps.iter().sum::<u64>() <= region.total {
                    let heaps = heaps.try_into().unwrap();
                    expected_values.push(compute_mex(heaps, &values));
                    assert_eq!(values.get(&heaps), expected_values.last(), "{heaps:?}, {region:?}");
                }
            });
            assert_eq!(layers.concat().len(), expected_values.len(), "{region:?}");
            assert_eq!(
                compute_summary(&region, &mut |_| ()),
                Summary::from_values(&expected_values)
            );
        }
    }
}
