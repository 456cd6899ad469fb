//! The cost of a move: against the baselines, with many matches, with a slow API, and over time.

use std::time::Duration;

use serde_json::json;
use tokio::process::Child;

use crate::baseline;
use crate::load::{
    MATCH_COUNT, MOVE_RATE, MatchDriver, Protocol, UsageSnapshot, measure_moves, play_rounds,
    print_ratios, start_bot, start_matches,
};
use crate::metrics::{Percentiles, ProcessMetrics};
use crate::process::TestEnvironment;
use crate::scale::scale_seconds;

const COMPARISON_ROUND_COUNT: u32 = 18;
const MOVES_PER_GAME: usize = 72;

/// Starts the baseline bot that `argument` selects. Its boards are those that dnim has half-way
/// through the comparison, so that both receive events of the same mean size.
async fn start_baseline(argument: &str) -> (TestEnvironment, Child, Vec<MatchDriver>) {
    let (environment, mut dnim) = start_bot().await;
    let mut drivers = start_matches(&environment, 0..MATCH_COUNT).await;
    play_rounds(&mut drivers, 2000, COMPARISON_ROUND_COUNT / 2).await;
    drivers.iter_mut().for_each(|driver| driver.protocol = Protocol::Baseline);
    dnim.kill().await.unwrap();
    let discord = &environment.discord;
    discord.wait_until("dnim disconnects", |state| (!state.is_connected()).then_some(())).await;
    let executable = std::env::current_exe().unwrap();
    let bot = environment.build_command(executable).arg(argument).spawn().unwrap();
    environment.wait_until_ready().await;
    (environment, bot, drivers)
}

/// The three bots alternate rounds, so that a change in the machine's speed affects each equally.
pub async fn compare_with_baselines() {
    let stateless = start_baseline(baseline::STATELESS).await;
    let syncing = start_baseline(baseline::SYNCING).await;
    let (environment, bot) = start_bot().await;
    let drivers = start_matches(&environment, 0..MATCH_COUNT).await;
    let dnim = (environment, bot, drivers);
    let mut subjects = [("dnim", dnim), ("serenity", stateless), ("serenity with a sync", syncing)]
        .map(|(label, (environment, bot, drivers))| {
            (label, UsageSnapshot::new(&environment, &bot), environment, bot, drivers, Vec::new())
        });
    for _ in 0..COMPARISON_ROUND_COUNT {
        for (.., drivers, latencies) in &mut subjects {
            latencies.extend(play_rounds(drivers, MOVE_RATE, 1).await);
        }
    }
    let [dnim, stateless, syncing] =
        subjects.map(|(label, snapshot, environment, bot, _, latencies)| {
            snapshot.report_usage(label, &environment, &bot, latencies)
        });
    print_ratios("dnim / serenity", dnim, stateless);
    print_ratios("serenity with a sync / serenity", syncing, stateless);
}

pub async fn measure_concurrent_matches() {
    let (environment, bot) = start_bot().await;
    let mut drivers = start_matches(&environment, 0..10_000).await;
    measure_moves("10,000 matches", &environment, &bot, &mut drivers, 1000, 3).await;
}

/// Every request takes 200 ms, and the bot's limit on open files is 1,024.
pub async fn measure_slow_api() {
    let environment = TestEnvironment::new().await;
    let discord = &environment.discord;
    discord.lock_state().is_load_test = true;
    let mut command = environment.build_command("/bin/sh");
    command.args(["-c", "ulimit -n 1024; exec \"$0\"", env!("CARGO_BIN_EXE_dnim")]);
    let bot = environment.spawn_bot(command).await;
    let count_connections = || discord.lock_state().peers.len();

    // This exceeds the idle timeout of the HTTP client's connection pool.
    tokio::time::sleep(scale_seconds(100)).await;
    let initial_count = count_connections();
    discord.create_member(1, "Ada").run_command("nim rules", json!({})).await;
    let new_count = count_connections() - initial_count;
    println!("first response after 100 s idle: {new_count} new connections");

    let mut drivers = start_matches(&environment, 0..2000).await;
    discord.lock_state().latency = Duration::from_millis(200);
    measure_moves("200 ms a request", &environment, &bot, &mut drivers, 1000, 10).await;
    let file_count = ProcessMetrics::new(&bot).count_open_files();
    println!("{file_count} open files at the end; {} connections in total", count_connections());
}

/// Plays a million moves. There are fewer matches than the bot's limit on requests in flight, so a
/// slow machine takes longer but rejects no move.
pub async fn run_soak_test() {
    let (environment, bot) = start_bot().await;
    let mut drivers = start_matches(&environment, 0..250).await;
    // Stagger the games, so that they do not all end in the same round.
    for (index, driver) in drivers.iter_mut().enumerate() {
        for _ in 0..index % MOVES_PER_GAME {
            driver.play_move().await;
        }
    }
    for batch in 1..=10 {
        let latency = Percentiles::from_durations(play_rounds(&mut drivers, 1000, 400).await);
        let resident_mb = ProcessMetrics::new(&bot).read_resident_mb();
        println!("after {batch}00,000 moves: {resident_mb:.1} MB; {latency}");
    }
}
