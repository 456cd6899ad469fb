//! A process's resource usage, and percentiles of durations.

use std::time::{Duration, Instant};

use tokio::process::Child;

/// Long enough that polling does not affect the measurements.
const POLL_INTERVAL: Duration = Duration::from_millis(500);
const POLL_TIMEOUT: Duration = Duration::from_secs(600);

/// The unit of the CPU times in `/proc/PID/stat`.
const CLOCK_TICK_MS: f64 = 10.0;

pub struct ProcessMetrics {
    process_id: u32,
}

impl ProcessMetrics {
    pub fn new(child: &Child) -> Self {
        Self { process_id: child.id().unwrap() }
    }

    fn get_path(&self, name: &str) -> String {
        format!("/proc/{}/{name}", self.process_id)
    }

    fn read_file(&self, name: &str) -> String {
        std::fs::read_to_string(self.get_path(name)).unwrap()
    }

    /// Returns the user and system time of all threads, in milliseconds.
    pub fn read_cpu_ms(&self) -> f64 {
        let stat = self.read_file("stat");
        let tick_counts = stat.rsplit(") ").next().unwrap().split(' ').skip(11).take(2);
        tick_counts.map(|count| count.parse::<f64>().unwrap() * CLOCK_TICK_MS).sum()
    }

    /// Returns the number of voluntary context switches of all threads.
    pub fn count_context_switches(&self) -> f64 {
        let threads = std::fs::read_dir(self.get_path("task")).unwrap();
        let statuses = threads
            .filter_map(|thread| std::fs::read_to_string(thread.ok()?.path().join("status")).ok());
        statuses.map(|status| parse_status_field(&status, "voluntary_ctxt_switches")).sum()
    }

    pub fn count_open_files(&self) -> usize {
        std::fs::read_dir(self.get_path("fd")).unwrap().count()
    }

    pub fn read_resident_mb(&self) -> f64 {
        self.read_memory_mb("VmRSS")
    }

    pub fn read_peak_resident_mb(&self) -> f64 {
        self.read_memory_mb("VmHWM")
    }

    fn read_memory_mb(&self, field_name: &str) -> f64 {
        parse_status_field(&self.read_file("status"), field_name) * 1024.0 / 1e6
    }
}

fn parse_status_field(status: &str, field_name: &str) -> f64 {
    let line = status.lines().find(|line| line.starts_with(field_name)).unwrap();
    line.split_whitespace().nth(1).unwrap().parse().unwrap()
}

/// The median, the 99th percentile and the maximum of some durations, in milliseconds.
#[derive(Clone, Copy)]
pub struct Percentiles {
    pub p50: f64,
    pub p99: f64,
    pub max: f64,
}

impl Percentiles {
    pub fn from_durations(mut durations: Vec<Duration>) -> Self {
        durations.sort_unstable();
        let [p50, p99, max] = [50, 99, 100]
            .map(|percent| durations[(durations.len() - 1) * percent / 100].as_secs_f64() * 1e3);
        Self { p50, p99, max }
    }
}

impl std::fmt::Display for Percentiles {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "p50 {:.2} ms; p99 {:.2} ms; max {:.1} ms", self.p50, self.p99, self.max)
    }
}

/// Calls `is_done` every [`POLL_INTERVAL`] until it returns true.
pub async fn poll_until(is_done: impl AsyncFn() -> bool) {
    let start = Instant::now();
    while !is_done().await {
        assert!(start.elapsed() < POLL_TIMEOUT, "timed out after {POLL_TIMEOUT:?}");
        tokio::time::sleep(POLL_INTERVAL).await;
    }
}
