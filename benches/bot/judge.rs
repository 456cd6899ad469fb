//! Compares `dnim judge` with `awk`, on a million three-heap positions.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Instant;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::metrics::Percentiles;

const RUN_COUNT: usize = 7;

/// Returns the median wall time of `program argument input_path`, in milliseconds.
fn time_program(program: &str, argument: &str, input_path: &Path) -> f64 {
    let time_run = |_| {
        let start = Instant::now();
        let mut command = Command::new(program);
        let status = command.arg(argument).arg(input_path).stdout(Stdio::null()).status().unwrap();
        assert!(status.success(), "{program} exited with {status}");
        start.elapsed()
    };
    Percentiles::from_durations((0..RUN_COUNT).map(time_run).collect()).p50
}

pub fn compare_with_awk() {
    let (directory, mut rng) = (tempfile::tempdir().unwrap(), StdRng::seed_from_u64(1));
    let mut draw_heap = || rng.random_range(1..=1_000_000);
    let format_line = |_| format!("{} {} {}\n", draw_heap(), draw_heap(), draw_heap());
    let input_path = directory.path().join("positions");
    std::fs::write(&input_path, (0..1_000_000).map(format_line).collect::<String>()).unwrap();
    let dnim = time_program(env!("CARGO_BIN_EXE_dnim"), "judge", &input_path);
    let awk = time_program("awk", "{print $1+$2+$3}", &input_path);
    println!("dnim judge {dnim:.0} ms; awk {awk:.0} ms; ratio {:.2}", dnim / awk);
}
