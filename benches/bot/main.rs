//! Benchmarks the release binary against the mock Discord. It reads `/proc`, so it needs Linux.
//!
//! `cargo bench --bench bot` runs [`DEFAULT_PARTS`]. Name parts after `--` to select them.

mod baseline;
mod commands;
#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "../../tests/bot/discord/mod.rs"]
mod discord;
mod isolation;
mod judge;
mod large_database;
mod load;
mod maintenance;
mod metrics;
mod moves;
mod overload;
mod peers;
mod posts;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/bot/process.rs"]
mod process;
mod scale;
mod timeouts;

const DEFAULT_PARTS: &[&str] = &[
    "judge",
    "moves",
    "concurrency",
    "latency",
    "overload",
    "timeouts",
    "isolation",
    "posts",
    "commands",
    "maintenance",
];

/// `peers` needs Node.js, and the others take several minutes.
const OPTIONAL_PARTS: &[&str] = &["peers", "erasure", "soak"];

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).filter(|a| !a.starts_with('-')).collect();
    let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
    let parts = match arguments[..] {
        [baseline::STATELESS] => return baseline::run_bot(false),
        [baseline::SYNCING] => return baseline::run_bot(true),
        [] => DEFAULT_PARTS,
        _ => &arguments,
    };
    if *scale::DIVISOR > 1 {
        println!("Smoke test: the loads in the labels are divided by {}.", *scale::DIVISOR);
    }
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    for part in parts {
        println!("\n## {part}");
        runtime.block_on(run_part(part));
    }
}

async fn run_part(name: &str) {
    match name {
        "judge" => judge::compare_with_awk(),
        "moves" => moves::compare_with_baselines().await,
        "concurrency" => moves::measure_concurrent_matches().await,
        "latency" => moves::measure_slow_api().await,
        "overload" => overload::measure_overload().await,
        "timeouts" => timeouts::measure_timeouts().await,
        "isolation" => isolation::measure_isolation().await,
        "posts" => posts::measure_post_bursts().await,
        "commands" => commands::measure_commands().await,
        "maintenance" => maintenance::measure_maintenance().await,
        "peers" => peers::compare_with_peers().await,
        "erasure" => maintenance::measure_guild_erasure().await,
        "soak" => moves::run_soak_test().await,
        _ => panic!("unknown part {name:?}; expected {DEFAULT_PARTS:?} or {OPTIONAL_PARTS:?}"),
    }
}
