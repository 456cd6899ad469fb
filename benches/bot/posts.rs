//! Bursts of the bot's own posts, and their effect on the latency of moves.

use serde_json::json;

use crate::discord::{CHANNEL, State};
use crate::load::{MATCH_COUNT, measure_moves_during, start_bot, start_matches};
use crate::metrics::{Percentiles, poll_until};
use crate::scale::scale_count;

/// Adds 60 earlier batches of 64 results to the arena, which is about three hours of play.
const INSERT_ARENA_HISTORY: &str = r#"
WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 3839),
  batches AS (SELECT json_group_array(json_array(i % 64, 64 + (i + i / 64) % 64,
      100000 + i, json('[[2,2],[0,0]]'), json('false')))
    AS batch FROM n GROUP BY i / 64)
UPDATE tournaments SET rounds =
  json_insert((SELECT json_group_array(json(batch)) FROM batches), '$[#]', rounds -> 0)"#;

pub async fn measure_post_bursts() {
    let (environment, _bot) = start_bot().await;
    let drivers = &mut start_matches(&environment, 0..MATCH_COUNT).await;
    let discord = &environment.discord;
    let admin = discord.create_member(1, "Ada").clone_with(|member| member.admin = true);

    let guild_count = scale_count(1000);
    let count_daily_posts = |state: &State| {
        state.messages.values().filter(|message| message.contains_text("### Daily puzzle")).count()
    };
    let enable_daily_posts = async {
        for guild_id in 10_000..10_000 + guild_count {
            let admin =
                admin.clone_with(|m| (m.guild, m.channel) = (Some(guild_id), guild_id + 10_000));
            // Hour 0 has always passed, so the post is due immediately.
            admin.run_command("nim-admin daily", json!({"hour": 0})).await;
        }
        poll_until(async || count_daily_posts(&discord.lock_state()) == guild_count as usize).await;
    };
    measure_moves_during("1,000 daily posts", drivers, enable_daily_posts).await;

    admin.run_command("nim tournament open", json!({"format": "arena"})).await;
    let find_standings = |state: &State| state.list_public_messages(CHANNEL).last().cloned();
    let standings = discord.wait_until("the standings are posted", find_standings).await;
    let entrants: Vec<_> = (100..228).map(|id| discord.create_member(id, "Entrant")).collect();
    let mut latencies = Vec::new();
    for entrant in &entrants {
        latencies.push(entrant.press_button_for_reply(&standings, "Join").await.latency);
    }
    println!("arena of 128, Join: {}", Percentiles::from_durations(latencies));
    let count_boards = |state: &State| {
        state.list_public_messages(standings.id).filter(|m| m.contains_text(" · #")).count()
    };
    let start_arena = async {
        let start = admin.press_button_for_reply(&standings, "Start").await.latency;
        let page = admin.invoke_command("nim tournament standings", json!({})).await.latency;
        println!("arena of 128: Start {start:.1?}; standings {page:.1?}");
        poll_until(async || count_boards(&discord.lock_state()) == 64).await;
    };
    measure_moves_during("posting 64 boards", drivers, start_arena).await;

    environment.execute_sql(INSERT_ARENA_HISTORY).await;
    let record_results = async {
        let mut latencies = Vec::new();
        for entrant in &entrants {
            // A resignation during the ready check ends the match for both players.
            let confirmation = entrant.run_command("nim resign", json!({})).await;
            if confirmation.contains_text("Forfeit") {
                latencies
                    .push(entrant.press_button_for_reply(&confirmation, "Resign").await.latency);
            }
        }
        let (count, latency) = (latencies.len(), Percentiles::from_durations(latencies));
        println!("{count} results after 3,840 others: {latency}");
        for entrant in &entrants {
            entrant.press_button(&standings, "Join").await;
        }
        let sql = "SELECT count(*) FROM matches WHERE live AND tournament IS NOT NULL";
        poll_until(async || environment.query_integer(sql).await == 64).await;
    };
    measure_moves_during("64 results and the next pairings", drivers, record_results).await;
}
