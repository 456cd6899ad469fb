//! The bot's capacity, and the rate of moves that it applies in a flood.

use std::collections::VecDeque;
use std::sync::Mutex;
use std::time::Duration;

use futures_util::future::join_all;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, sleep_until};

use crate::load::{MatchDriver, start_bot, start_matches};
use crate::metrics::{Percentiles, ProcessMetrics};
use crate::scale::scale_seconds;

/// The sizes of the floods. In each, every match sends its next move as soon as it has a response.
const MATCH_COUNTS: [u64; 3] = [2000, 6000, 12_000];

/// Numbers of moves in flight that saturate the bot, and at which it queues and rejects nothing.
const CAPACITY_CONCURRENCIES: [usize; 2] = [64, 500];

/// The time over which the matches of a flood send their first moves.
const RAMP_DURATION: Duration = Duration::from_secs(1);

/// Long enough for the bot to show the moves that it deferred, and to compensate clocks.
const DRAIN_DURATION: Duration = Duration::from_secs(10);

enum Outcome {
    Applied(Duration),
    /// The initial response did not show the move: it was rejected or deferred.
    NotApplied,
    Unanswered,
}

/// Returns the highest rate of moves among the [`CAPACITY_CONCURRENCIES`].
async fn measure_capacity(drivers: &mut Vec<MatchDriver>) -> f64 {
    let mut capacity = 0.0;
    for concurrency in CAPACITY_CONCURRENCIES {
        capacity = measure_move_rate(drivers, concurrency).await.max(capacity);
    }
    capacity
}

/// Returns the moves a second in a closed loop with `concurrency` moves in flight.
async fn measure_move_rate(drivers: &mut Vec<MatchDriver>, concurrency: usize) -> f64 {
    let (queue, start) = (Mutex::new(VecDeque::from(std::mem::take(drivers))), Instant::now());
    let take_driver = || queue.lock().unwrap().pop_front();
    let run_worker = async |_| {
        let mut move_count = 0.0;
        while start.elapsed() < scale_seconds(2)
            && let Some(mut driver) = take_driver()
        {
            driver.play_move().await;
            queue.lock().unwrap().push_back(driver);
            move_count += 1.0;
        }
        move_count
    };
    let move_counts = join_all((0..concurrency).map(run_worker)).await;
    *drivers = queue.into_inner().unwrap().into();
    move_counts.iter().sum::<f64>() / start.elapsed().as_secs_f64()
}

/// Sends moves in every match for `duration`, and returns the outcome of each.
async fn send_flood(drivers: &mut Vec<MatchDriver>, duration: Duration) -> Vec<Outcome> {
    let (start, match_count, mut tasks) = (Instant::now(), drivers.len() as u32, JoinSet::new());
    for (index, driver) in (0..).zip(drivers.drain(..)) {
        tasks.spawn(async move {
            let mut outcomes = Vec::new();
            sleep_until(start + RAMP_DURATION * index / match_count).await;
            while start.elapsed() < duration && driver.is_active() {
                let (player, data, board) = driver.build_next_move();
                outcomes.push(match player.try_interaction(3, data, Some(&board)).await {
                    Some(reply) if reply.message.content == board.content => Outcome::NotApplied,
                    Some(reply) => Outcome::Applied(reply.latency),
                    None => Outcome::Unanswered,
                });
            }
            (driver, outcomes)
        });
    }
    let outcomes: Vec<_>;
    (*drivers, outcomes) = tasks.join_all().await.into_iter().unzip();
    outcomes.into_iter().flatten().collect()
}

pub async fn measure_overload() {
    for match_count in MATCH_COUNTS {
        measure_flood(match_count).await;
    }
}

async fn measure_flood(match_count: u64) {
    let (environment, bot) = start_bot().await;
    environment.discord.lock_state().allows_late_callbacks = true;
    let drivers = &mut start_matches(&environment, 0..match_count).await;
    let capacity_before = measure_capacity(drivers).await;

    let start = Instant::now();
    let outcomes = send_flood(drivers, scale_seconds(12)).await;
    let seconds = start.elapsed().as_secs_f64();
    // The machine's speed drifts, and a longer game takes longer to load.
    sleep(DRAIN_DURATION).await;
    let capacity = capacity_before.midpoint(measure_capacity(drivers).await);
    let (mut latencies, mut not_applied_count, mut unanswered_count) = (Vec::new(), 0, 0);
    for outcome in outcomes {
        match outcome {
            Outcome::Applied(latency) => latencies.push(latency),
            Outcome::NotApplied => not_applied_count += 1,
            Outcome::Unanswered => unanswered_count += 1,
        }
    }
    let [applied, not_applied] = [latencies.len(), not_applied_count].map(|n| n as f64 / seconds);
    let sql = "SELECT count(*) FROM matches WHERE instr(games, 'timeout')";
    let timeout_count = environment.query_integer(sql).await;
    let peak_mb = ProcessMetrics::new(&bot).read_peak_resident_mb();
    println!(
        "{match_count} matches: capacity {capacity:.0} moves/s; in the flood {applied:.0} applied \
         ({:.2}x), with {}; {not_applied:.0} rejected or deferred a second; {unanswered_count} \
         unanswered; {timeout_count} games lost on time; peak {peak_mb:.0} MB",
        applied / capacity,
        Percentiles::from_durations(latencies)
    );
}
