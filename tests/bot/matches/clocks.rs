//! Clock compensation: which failures extend which deadlines, and by how much.

use futures_util::future::join_all;
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use serde_json::json;

use super::delivery::send_deferred_interaction;
use crate::discord::{Fault, GatewayCommand, Member, Message};
use crate::faults::start_match_in_progress;
use crate::harness::{
    TestBot, assert_contains, assert_user_error, press_ready, resign_game, start_match,
};

const BLITZ_SECONDS: i64 = 30;

#[derive(Debug, Clone)]
enum Failure {
    Gateway(GatewayCommand),
    /// The API answers 503, and heartbeats are still acknowledged.
    Api,
    /// Shifts the system time by this many seconds. A suspension appears as a forward step.
    ClockStep(i64),
}

pub async fn start_blitz_match(host: &Member, guest: &Member) -> Message {
    let options = json!({"position": "50 50 50", "first": "me", "clock": "blitz"});
    let board = start_match(host, guest, options).await;
    guest.pick_option(&host.pick_option(&board, "A 1").await, "A 1").await
}

pub async fn get_deadline(bot: &TestBot, board: &Message) -> i64 {
    let id = board.parse_match_id();
    bot.query_integer(&format!("SELECT deadline FROM matches WHERE id = {id}")).await
}

async fn wait_for_deadline(bot: &TestBot, board: &Message, remaining: i64) {
    bot.discord.wait_for_text(board, &format!("<t:{}:R>", bot.now() + remaining)).await;
}

/// The player to move may try during the failure, which usually lasts past their deadline.
async fn inject_failure(bot: &TestBot, failure: &Failure, board: &Message, rng: &mut StdRng) {
    match failure {
        Failure::Gateway(signal @ GatewayCommand::Expire(_)) => {
            bot.discord.lock_state().send_gateway_command(signal)
        }
        Failure::Gateway(signal) => bot.discord.lock_state().break_connections(signal),
        Failure::Api => bot.discord.lock_state().is_down = true,
        Failure::ClockStep(seconds) => return bot.step_clock(*seconds),
    }
    let data = Member::build_component_data(&board.get_first_custom_id(), Some("A 1"));
    if rng.random() {
        drop(bot.get_mover(board).send_interaction(3, data, Some(board)));
    }
    bot.advance_clock(rng.random_range(5..60));
    if let Failure::Api = failure {
        bot.wait_for_health_checks().await;
        bot.discord.lock_state().is_down = false;
    }
}

async fn simulate_failures(seed: u64) {
    let (bot, rng) = (TestBot::start_in_process().await, &mut StdRng::seed_from_u64(seed));
    bot.discord.lock_state().allows_late_callbacks = true;
    let active = start_blitz_match(&bot.ada, &bot.bob).await;
    let idle = start_blitz_match(&bot.eve, &bot.admin).await;
    let session_ends =
        [GatewayCommand::Expire(None), GatewayCommand::Expire(Some(4009)), GatewayCommand::Silence];
    let signals =
        [session_ends[seed as usize % 3].clone(), GatewayCommand::Drop, GatewayCommand::Reconnect];
    let mut failures = signals.map(Failure::Gateway).to_vec();
    failures.extend([
        Failure::Api,
        Failure::Api,
        Failure::ClockStep(180),
        Failure::ClockStep(-180),
    ]);
    failures.shuffle(rng);

    let play_move = async |board: &Message| {
        let before = bot.discord.get_message(board.id);
        let after = bot.get_mover(&before).pick_option(&before, "B 1").await;
        assert_eq!(
            after.parse_position()[1] + 1,
            before.parse_position()[1],
            "seed {seed}: {after}"
        );
        after
    };
    for failure in &failures {
        bot.wait_for_idle().await;
        bot.advance_clock(rng.random_range(0..10));
        let board = play_move(&active).await;
        play_move(&idle).await;
        bot.advance_clock(rng.random_range(1..20));
        inject_failure(&bot, failure, &board, rng).await;
        let (min, max) = (bot.now() + 10, bot.now() + BLITZ_SECONDS);
        let sql = format!("SELECT min(deadline BETWEEN {min} AND {max} OR NOT live) FROM matches");
        bot.wait_until_stored(&sql).await;
        bot.wait_until_ready().await;
        bot.wait_for_health_checks().await;
        let active_count = bot.query_integer("SELECT sum(live) FROM matches").await;
        assert_eq!(active_count, 2, "seed {seed}: {failure:?}");
    }
    bot.wait_for_idle().await;
    play_move(&active).await;
    play_move(&idle).await;
    bot.advance_clock(14);
    play_move(&active).await;
    bot.advance_clock(17);
    bot.discord.wait_for_text(&idle, "ran out of time").await;
    bot.wait_for_idle().await;
    play_move(&active).await;
}

/// `DNIM_SEEDS=30` runs more.
#[tokio::test]
async fn no_failure_costs_a_game_and_an_idle_player_still_loses_afterwards() {
    let seed_count = std::env::var("DNIM_SEEDS").map_or(3, |count| count.parse().unwrap());
    join_all((0..seed_count).map(simulate_failures)).await;
}

#[tokio::test]
async fn an_unanswered_press_compensates_only_that_players_clock() {
    let bot = TestBot::start_in_process().await;
    let failed = start_blitz_match(&bot.ada, &bot.bob).await;
    let idle = start_blitz_match(&bot.eve, &bot.admin).await;
    bot.advance_clock(25);
    bot.discord.lock_state().faults.extend([("callback", Fault::Status(503)); 3]);
    let type_button = failed.list_rows().pop().unwrap()[0]["custom_id"].take();
    let data = Member::build_component_data(type_button.as_str().unwrap(), None);
    drop(bot.ada.send_interaction(3, data, Some(&failed)));
    wait_for_deadline(&bot, &failed, 10).await;
    bot.advance_clock(8);
    bot.discord.wait_for_text(&idle, "Eve ran out of time").await;
    assert_eq!(bot.ada.pick_option(&failed, "A 1").await.parse_mover(), Some(bot.bob.id));
}

#[tokio::test]
async fn a_short_restart_adds_nothing_to_a_daily_clock_and_a_long_one_adds_its_length() {
    let mut bot = TestBot::start_in_process().await;
    let board = bot.start_match(json!({"clock": "daily"})).await;
    let deadline = get_deadline(&bot, &board).await;
    for (downtime, expected_extension) in [(5, 0), (3600, 3600)] {
        bot.advance_clock(7200);
        bot.wait_until_stored(&format!("SELECT at = {} FROM last_health_check", bot.now())).await;
        bot.stop_task().await;
        bot.advance_clock(downtime);
        bot.start_task().await;
        assert_eq!(get_deadline(&bot, &board).await, deadline + expected_extension);
    }
}

#[tokio::test]
async fn a_player_cannot_trigger_compensation_of_their_own_clock() {
    let bot = TestBot::start_in_process().await;
    let ada = &bot.ada;
    let engine_game =
        ada.run_command("nim play", json!({"clock": "standard", "first": "me"})).await;
    let board = start_match_in_progress(&bot).await;
    bot.wait_for_idle().await;
    bot.advance_clock(60);
    ada.press_button(&ada.run_command("nim seek", json!({})).await, "Cancel").await;

    let delete_response = |id| drop(bot.discord.lock_state().messages.remove(&id));
    let data = ada.build_command_data("nim move", &json!({"move": "A 99", "match": 2}));
    send_deferred_interaction(&bot, ada, (2, data), None, delete_response).await;
    let has_failed = || bot.read_log().contains("cannot deliver a response");
    bot.discord.wait_until("the response fails", |_| has_failed().then_some(())).await;
    bot.advance_clock(61);
    bot.discord.wait_for_text(&board, "Ada ran out of time").await;
    bot.discord.wait_for_text(&engine_game, "counts for nothing").await;
}

#[tokio::test]
async fn an_engine_game_that_must_wait_for_a_rated_match_does_not_run_out_meanwhile() {
    let bot = TestBot::start_in_process().await;
    let (ada, options) =
        (&bot.ada, json!({"position": "50 50 50", "first": "me", "clock": "blitz"}));
    let game = ada.pick_option(&ada.run_command("nim play", options).await, "A 1").await;
    let rated = press_ready([ada, &bot.bob], &bot.start_match(json!({})).await).await;
    assert_user_error(&ada.pick_rejected_option(&game, "B 1").await, "cannot help");
    bot.advance_clock(60);
    wait_for_deadline(&bot, &game, BLITZ_SECONDS).await;
    bot.advance_clock(25);
    for _ in 0..2 {
        resign_game(&bot.bob, &rated).await;
    }
    wait_for_deadline(&bot, &game, BLITZ_SECONDS).await;
    assert_contains(&ada.pick_option(&game, "B 1").await, "Ada took 1 from B");
}

#[tokio::test]
async fn an_outage_of_any_length_loses_no_edit() {
    let bot = TestBot::start_in_process().await;
    let board = start_match_in_progress(&bot).await;
    bot.discord.lock_state().faults.extend([("PATCH", Fault::Status(429)); 5]);
    resign_game(&bot.ada, &board).await;
    bot.wait_until_stored("SELECT count(*) > 0 FROM outbox_jobs WHERE due > 0").await;
    bot.advance_clock(30);
    bot.discord.wait_for_text(&board, "Ada resigned").await;
}

#[tokio::test]
async fn one_member_is_limited_alone_and_gains_no_time_by_it() {
    let bot = TestBot::start_in_process().await;
    let board = start_blitz_match(&bot.ada, &bot.bob).await;
    let deadline = get_deadline(&bot, &board).await;
    bot.advance_clock(10);
    bot.discord.lock_state().allows_late_callbacks = true;
    let flood = join_all((0..16).map(|_| bot.ada.run_command("nim puzzle", json!({}))));
    let meanwhile = async {
        assert_user_error(&bot.ada.pick_rejected_option(&board, "A 1").await, "earlier requests");
        assert_contains(&bot.bob.run_command("nim games", json!({})).await, "Ada");
    };
    bot.run_with_writes_blocked(16, flood, meanwhile).await;
    bot.wait_for_health_checks().await;
    assert_eq!(get_deadline(&bot, &board).await, deadline);
}

/// Sends `count` presses on `board`, each from another spectator.
async fn send_spectator_presses(bot: &TestBot, board: &Message, count: u64) {
    let data = Member::build_component_data(&board.get_first_custom_id(), Some("A 1"));
    for index in 0..count {
        let member = bot.discord.create_member(100 + index, "Spectator");
        drop(member.send_interaction(3, data.clone(), Some(board)));
        tokio::task::yield_now().await;
    }
}

#[tokio::test]
async fn a_full_guild_delays_no_other_guild() {
    let bot = TestBot::start_in_process().await;
    let board = start_blitz_match(&bot.ada, &bot.bob).await;
    bot.discord.lock_state().allows_late_callbacks = true;
    let outsider = bot.eve.clone_with(|member| member.guild = Some(201));
    let meanwhile = async {
        assert_contains(&outsider.run_command("nim rules", json!({})).await, "three heaps");
    };
    bot.run_with_writes_blocked(512, send_spectator_presses(&bot, &board, 700), meanwhile).await;
}

#[tokio::test]
async fn past_its_capacity_a_guild_is_told_that_the_bot_is_busy_and_forfeits_nobody() {
    let bot = TestBot::start_in_process().await;
    let board = start_blitz_match(&bot.ada, &bot.bob).await;
    bot.discord.lock_state().allows_late_callbacks = true;
    let flood = send_spectator_presses(&bot, &board, 512);
    let meanwhile = async {
        bot.advance_clock(25);
        assert_user_error(&bot.ada.pick_rejected_option(&board, "A 1").await, "too busy");
        bot.advance_clock(10);
    };
    bot.run_with_writes_blocked(512, flood, meanwhile).await;
    bot.wait_until_stored(&format!("SELECT deadline >= {} FROM matches", bot.now() + 10)).await;
    assert_eq!(bot.ada.pick_option(&board, "A 1").await.parse_mover(), Some(bot.bob.id));
}
