//! The time to end 10,000 matches whose clocks run out together.

use std::time::{Duration, Instant};

use crate::load::{FIRST_CHANNEL, MATCH_COUNT, measure_moves_during, start_bot, start_matches};
use crate::metrics::{ProcessMetrics, poll_until};
use crate::scale::scale_count;

const EXPIRING_MATCH_COUNT: u64 = 10_000;
const API_LATENCY: Duration = Duration::from_millis(200);

/// If the backlog takes longer, its duration is extrapolated.
const MAX_DURATION: Duration = Duration::from_secs(80);

pub async fn measure_timeouts() {
    let (environment, bot) = start_bot().await;
    let (discord, total) = (&environment.discord, scale_count(EXPIRING_MATCH_COUNT) as i64);
    let expiring = start_matches(&environment, 0..EXPIRING_MATCH_COUNT).await;
    // With their tokens expired, these boards must be edited through their channels.
    discord.lock_state().expire_tokens();
    let numbers = EXPIRING_MATCH_COUNT..EXPIRING_MATCH_COUNT + MATCH_COUNT;
    let drivers = &mut start_matches(&environment, numbers).await;
    discord.lock_state().latency = API_LATENCY;

    let filter = format!("channel < {}", FIRST_CHANNEL + EXPIRING_MATCH_COUNT);
    let expire_clocks = async {
        let sql = format!("UPDATE matches SET deadline = unixepoch() - 2 WHERE {filter}");
        environment.execute_sql(&sql).await;
        let start = Instant::now();
        let sql = format!("SELECT count(*) FROM matches WHERE NOT live AND {filter}");
        let count_ended = async || environment.query_integer(&sql).await;
        poll_until(async || count_ended().await == total || start.elapsed() > MAX_DURATION).await;
        let (ended_count, seconds) = (count_ended().await, start.elapsed().as_secs_f64());
        println!("{ended_count} of {total} matches ended in {seconds:.1} s");
        if ended_count < total {
            println!("extrapolated to all: {:.0} s", seconds * total as f64 / ended_count as f64);
        }
    };
    measure_moves_during("ending them, with 200 ms a request", drivers, expire_clocks).await;

    let updated_count = expiring.iter().filter(|driver| !driver.is_active()).count();
    let (state, peak_mb) =
        (discord.lock_state(), ProcessMetrics::new(&bot).read_peak_resident_mb());
    println!(
        "by then: {updated_count} boards updated; {} channel requests; {} rate limit violations; \
         peak {peak_mb:.0} MB",
        state.channel_request_count,
        state.violations.len()
    );
}
