//! The latency of each command and component, on an empty database and on the large one.

mod client;
mod events;
mod scenarios;

use std::rc::Rc;

use serde_json::json;
use tokio::task::{LocalSet, spawn_local};

use self::client::{TimedClient, Timing, Timings};
use crate::large_database::populate_database;
use crate::load::start_bot;
use crate::metrics::Percentiles;
use crate::process::TestEnvironment;
use crate::scale::scale_count;

const ITERATION_COUNT: u64 = 9;
const EXCERPT_LENGTH: usize = 40;

/// One iteration over the commands.
#[derive(Clone)]
struct Scenario {
    environment: Rc<TestEnvironment>,
    /// An admin, who has the most rows in the large database.
    ada: TimedClient,
    /// A different member in each iteration.
    member: TimedClient,
    iteration: u64,
    /// The index of a leaderboard page near the end.
    last_page: u32,
}

/// Runs every scenario, with members numbered from `first_member`. Returns the timings, and the
/// number of scenarios that panicked. Such a panic does not discard the other measurements.
async fn run_scenarios(
    environment: TestEnvironment,
    first_member: u64,
    last_page: u32,
) -> (Vec<Timing>, usize) {
    let (environment, timings, mut failure_count) = (Rc::new(environment), Timings::default(), 0);
    let create_client = |number, name, is_admin| {
        let member = environment.discord.create_member(number, name);
        TimedClient::new(member.clone_with(|member| member.admin = is_admin), timings.clone())
    };
    let create_scenario = |iteration| Scenario {
        environment: environment.clone(),
        ada: create_client(1, "Ada", true),
        member: create_client(first_member + iteration, "Member", false),
        iteration,
        last_page,
    };
    macro_rules! run_methods {
        ($iteration:expr; $($method:ident),+) => {$(
            let result = spawn_local(create_scenario($iteration).$method()).await;
            failure_count += usize::from(result.is_err());
        )+};
    }
    for iteration in 0..scale_count(ITERATION_COUNT) {
        run_methods!(iteration;
            time_rated_match, time_leaderboards, time_engine_games, time_review, time_analysis,
            time_subtraction, time_lessons, time_puzzles, time_problem, time_tournament,
            time_series, time_administration, time_privacy
        );
    }
    // These have one sample for each entrant.
    run_methods!(ITERATION_COUNT; time_league, time_race);
    // A new season empties the leaderboards, so it is last.
    let ada = create_client(1, "Ada", true).in_section("new season");
    for _ in 0..scale_count(ITERATION_COUNT) {
        ada.press_button(&ada.run_command("nim-admin season", json!({})).await, "Confirm").await;
    }
    (timings.take(), failure_count)
}

pub async fn measure_commands() {
    let tasks = LocalSet::new();
    let (environment, bot) = start_bot().await;
    let (empty, empty_failure_count) =
        tasks.run_until(run_scenarios(environment, 200_000, 0)).await;
    drop(bot);
    let (environment, bot) = start_bot().await;
    let _bot = populate_database(&environment, bot).await;
    let (large, large_failure_count) =
        tasks.run_until(run_scenarios(environment, 60_000, 9_990)).await;

    println!("median and maximum in ms: empty database | large database | last response");
    let format_latency = |timing: &Timing| {
        let latency = Percentiles::from_durations(timing.latencies.clone());
        format!("{:6.1} {:6.1}", latency.p50, latency.max)
    };
    for timing in &large {
        let on_empty = empty.iter().find(|other| other.label == timing.label).map(format_latency);
        let excerpt: String = timing.last_response.chars().take(EXCERPT_LENGTH).collect();
        println!(
            "{:52} {:13} | {} | {}",
            timing.label,
            on_empty.unwrap_or_default(),
            format_latency(timing),
            excerpt.replace('\n', " ")
        );
    }
    assert_eq!(empty_failure_count + large_failure_count, 0, "scenarios failed");
}
