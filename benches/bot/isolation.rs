//! One member repeats the most expensive requests, while another guild's moves are timed.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::task::JoinSet;
use tokio::time::{Instant, interval, sleep};

use crate::discord::{CHANNEL, Member, Message, State};
use crate::large_database::populate_database;
use crate::load::{LOAD_GUILD, MATCH_COUNT, measure_moves_during, start_bot, start_matches};
use crate::metrics::{Percentiles, ProcessMetrics};
use crate::scale::{scale_position, scale_seconds};

/// The member sends 20 requests a second, without waiting for responses.
const REQUEST_INTERVAL: Duration = Duration::from_millis(50);
const PHASE_SECONDS: u64 = 10;

/// An interaction's type and data, and the message that it comes from.
type Request = (u64, Value, Option<Message>);

/// Returns the options of `/nim analyze` for four heaps, the largest of which is `last_heap`.
fn build_analysis_options(last_heap: u64) -> Value {
    json!({"position": scale_position(&[100, 110, 120, last_heap])})
}

/// Returns a press of the button in `message` that has `label`.
fn build_button_press(message: &Message, label: &str) -> Request {
    let button = message.list_controls().into_iter().find(|control| control["label"] == label);
    let button = button.unwrap_or_else(|| panic!("no {label} button in\n{message}"));
    let data = Member::build_component_data(button["custom_id"].as_str().unwrap(), None);
    (3, data, Some(message.clone()))
}

/// Sends `requests` in a cycle for one phase. Returns the number that got no response in time.
async fn repeat_requests(member: &Member, requests: &[Request]) -> usize {
    let (start, mut ticker, mut tasks) =
        (Instant::now(), interval(REQUEST_INTERVAL), JoinSet::new());
    let is_running = |_: &_| start.elapsed() < scale_seconds(PHASE_SECONDS);
    for (kind, data, source) in requests.iter().cycle().take_while(is_running).cloned() {
        ticker.tick().await;
        let member = member.clone();
        tasks.spawn(async move { member.try_interaction(kind, data, source.as_ref()).await });
    }
    tasks.join_all().await.iter().filter(|reply| reply.is_none()).count()
}

/// Analyzes a small position twice a second for one phase, and returns the time to each result.
async fn time_small_analyses(member: &Member) -> Percentiles {
    let (start, mut latencies) = (Instant::now(), Vec::new());
    while start.elapsed() < scale_seconds(PHASE_SECONDS) {
        let request_start = Instant::now();
        let result = member.run_command("nim analyze", json!({"position": "1 2 4"})).await;
        assert!(result.contains_text("(1, 2, 4)"), "the analysis was rejected:\n{result}");
        latencies.push(request_start.elapsed());
        sleep(Duration::from_millis(500)).await;
    }
    Percentiles::from_durations(latencies)
}

pub async fn measure_isolation() {
    let (environment, bot) = start_bot().await;
    let bot = populate_database(&environment, bot).await;
    let discord = &environment.discord;
    // This member has 10,000 matches to export.
    let ada = &discord.create_member(1, "Ada").clone_with(|member| member.admin = true);
    let observer = discord.create_member(3, "Eve").clone_with(|m| m.guild = Some(LOAD_GUILD));

    // The last heap varies, so that a cache of results does not help.
    let build_analysis =
        |heap| (2, ada.build_command_data("nim analyze", &build_analysis_options(heap)), None);
    let analyses: Vec<_> = (130..150).map(build_analysis).collect();
    let analysis = ada.run_command("nim analyze", build_analysis_options(130)).await;
    let plots =
        ["Plot P-positions", "Plot Grundy values"].map(|l| build_button_press(&analysis, l));
    let privacy = ada.run_command("nim privacy", json!({})).await;
    let exports = [build_button_press(&privacy, "Export my data")];

    ada.run_command("nim tournament open", json!({"format": "arena"})).await;
    let find_standings = |state: &State| state.list_public_messages(CHANNEL).last().cloned();
    let standings = discord.wait_until("the standings are posted", find_standings).await;
    for entrant in [ada, &discord.create_member(2, "Bob")] {
        entrant.press_button(&standings, "Join").await;
    }
    ada.press_button(&standings, "Start").await;
    let find_running = |state: &State| {
        state.messages.get(&standings.id).filter(|m| m.components.contains("Pause")).cloned()
    };
    let standings = discord.wait_until("the arena starts", find_running).await;
    // Join is how a paused entrant rejoins an arena.
    let toggles = ["Pause", "Join"].map(|label| build_button_press(&standings, label));
    let interleave = |index: usize| {
        [&analyses[..], &plots, &exports, &toggles].map(|list| list[index % list.len()].clone())
    };
    let mixed: Vec<_> = (0..analyses.len()).flat_map(interleave).collect();

    let drivers = &mut start_matches(&environment, 0..MATCH_COUNT).await;
    let mut usual_p99 = None;
    // The exports use up their member's quota, so other members send the plots and the analyses.
    let [plotter, analyst] = &[4, 5].map(|number| discord.create_member(number, "Member"));
    for (label, member, requests) in [
        ("no heavy requests", ada, &[][..]),
        ("pausing and rejoining", ada, &toggles),
        ("exports", ada, &exports),
        ("plots", plotter, &plots),
        ("analyses", analyst, &analyses),
        ("all four", ada, &mixed),
    ] {
        let mut result = None;
        let workload = async {
            result = Some(tokio::join!(
                repeat_requests(member, requests),
                time_small_analyses(&observer)
            ));
        };
        let p99 = measure_moves_during(label, drivers, workload).await.p99;
        let (unanswered_count, analysis_latency) = result.unwrap();
        println!(
            "  p99 {:.2}x its usual value; peak {:.0} MB; {unanswered_count} heavy requests \
             unanswered; the other guild's analyses took at most {:.1} ms",
            p99 / *usual_p99.get_or_insert(p99),
            ProcessMetrics::new(&bot).read_peak_resident_mb(),
            analysis_latency.max
        );
    }
}
