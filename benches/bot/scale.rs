//! Shrinks the benchmark for a smoke test. `DNIM_BENCH_DIVISOR=10` divides its match counts, rates,
//! durations, large heaps and database size by 10, so its figures do not measure the stated loads.

use std::sync::LazyLock;
use std::time::Duration;

pub static DIVISOR: LazyLock<u32> = LazyLock::new(|| match std::env::var("DNIM_BENCH_DIVISOR") {
    Ok(text) => {
        text.parse().ok().filter(|&n| n > 0).expect("DNIM_BENCH_DIVISOR must be at least 1")
    }
    Err(_) => 1,
});

pub fn scale_count(count: u64) -> u64 {
    count.div_ceil(u64::from(*DIVISOR))
}

pub fn scale_seconds(seconds: u64) -> Duration {
    Duration::from_secs(seconds) / *DIVISOR
}

/// Returns the text of a position whose heaps are `heaps`, scaled.
pub fn scale_position(heaps: &[u64]) -> String {
    Vec::from_iter(heaps.iter().map(|&heap| scale_count(heap).to_string())).join(" ")
}
