//! What a passed deadline does when the board is unreachable, or its player is busy.

use serde_json::json;

use super::clocks::{get_deadline, start_blitz_match};
use super::delivery::wait_for_ping;
use crate::discord::{CHANNEL, Fault, GUILD, Member, Message};
use crate::faults::start_match_in_progress;
use crate::harness::{TestBot, assert_contains, press_ready, resign_game, start_match};
use crate::tournaments::{open_tournament_with, wait_for_board};

const VOICE_CHANNEL: u64 = 301;

/// Starts game 2 of a rated match in the voice channel, with Ada 0–1 down.
async fn start_second_game(bot: &TestBot) -> Message {
    let [ada, bob] =
        [&bot.ada, &bot.bob].map(|member| member.clone_with(|m| m.channel = VOICE_CHANNEL));
    let board = press_ready([&ada, &bob], &start_match(&ada, &bob, json!({})).await).await;
    resign_game(&ada, &board).await;
    let board =
        press_ready([&ada, &bob], &bot.discord.wait_for_text(&board, "wins game 1").await).await;
    bot.wait_for_idle().await;
    board
}

#[tokio::test]
async fn a_board_whose_channel_is_deleted_moves_to_one_where_both_have_played() {
    let bot = TestBot::start_in_process().await;
    let earlier = bot.play_to_end(bot.start_casual_match("1 2 3").await).await;
    let board = start_second_game(&bot).await;
    bot.discord.lock_state().deleted_channels.insert(VOICE_CHANNEL);
    bot.advance_clock(121);
    let moved = wait_for_ping(&bot, &earlier).await;
    assert_eq!(moved.pings, [board.parse_mover().unwrap()]);
    assert_eq!(moved.parse_position(), board.parse_position());
    assert_contains(&bot.play_to_end(moved).await, "Bob: rating");
}

#[tokio::test]
async fn a_rated_match_with_nowhere_to_move_is_scored() {
    let bot = TestBot::start_in_process().await;
    start_second_game(&bot).await;
    bot.discord.lock_state().deleted_channels.insert(VOICE_CHANNEL);
    bot.advance_clock(121);
    bot.wait_until_stored("SELECT NOT live AND instr(games, 'adjudicated') > 0 FROM matches").await;
    assert_eq!(bot.query_integer("SELECT count(*) FROM rating_changes").await, 2);
}

#[tokio::test]
async fn a_match_counts_for_nothing_after_a_removal_and_a_casual_one_in_a_locked_thread() {
    for is_removed in [true, false] {
        let bot = TestBot::start_in_process().await;
        if is_removed {
            press_ready([&bot.ada, &bot.bob], &bot.start_match(json!({})).await).await;
            bot.discord.lock_state().left_guilds.insert(GUILD);
        } else {
            start_match_in_progress(&bot).await;
            bot.discord.lock_state().locked_thread_ids.insert(CHANNEL);
        }
        bot.advance_clock(121);
        bot.wait_until_stored("SELECT instr(phase, 'abandoned') > 0 FROM matches").await;
        assert_eq!(bot.query_integer("SELECT count(*) FROM results").await, 0);
    }
}

#[tokio::test]
async fn a_timeout_counts_in_a_guild_that_has_no_bot_user() {
    let bot = TestBot::start_in_process().await;
    bot.discord.lock_state().lacks_bot_user = true;
    let board = bot.start_match(json!({"first": "me"})).await;
    let board = press_ready([&bot.ada, &bot.bob], &board).await;
    bot.advance_clock(121);
    bot.bob
        .press_button(&bot.discord.wait_for_text(&board, "Ada ran out of time").await, "Ready")
        .await;
    bot.wait_for_idle().await;
    bot.advance_clock(301);
    bot.discord.wait_for_text(&board, "Bob: rating 1662?").await;
}

#[tokio::test]
async fn a_channel_that_answers_500_affects_no_other_clock() {
    let bot = TestBot::start_in_process().await;
    let [eve, max] = [&bot.eve, &bot.admin].map(|member| member.clone_with(|m| m.channel = 777));
    let broken = start_blitz_match(&eve, &max).await;
    let board = start_match_in_progress(&bot).await;
    let deadline = get_deadline(&bot, &board).await;
    bot.discord.lock_state().persistent_faults.push(("channels/777".into(), Fault::Status(500)));
    bot.advance_clock(31);
    bot.discord.wait_for_text(&broken, "Eve ran out of time").await;
    assert_eq!(get_deadline(&bot, &board).await, deadline);
}

#[tokio::test]
async fn a_backlog_of_timeouts_checks_each_channel_once() {
    let bot = TestBot::start_in_process().await;
    start_match_in_progress(&bot).await;
    bot.wait_for_idle().await;
    bot.execute_sql(
        "WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 200)
        INSERT INTO matches (guild, channel, language, game, misere, heaps, clock, format, rated,
            host, created, live, counts, phase, games, revision, deadline, level)
        SELECT guild, channel, language, game, misere, heaps, clock, format, rated,
            1000 + n, created, live, counts, phase, games, revision, deadline, 1 FROM matches, numbers",
    )
    .await;
    let request_count = bot.discord.lock_state().request_count;
    bot.advance_clock(121);
    bot.wait_until_stored("SELECT count(*) = 202 FROM results").await;
    bot.wait_for_idle().await;
    assert_eq!(bot.discord.lock_state().request_count - request_count, 2, "one check and one edit");
}

#[tokio::test]
async fn a_pairing_waits_for_a_player_who_is_in_another_timed_match() {
    let bot = TestBot::start_in_process().await;
    let (ada, eve) = (&bot.ada, &bot.eve);
    let standings = open_tournament_with(&bot, json!({}), &[ada.clone(), eve.clone()]).await;
    let mut casual = bot.start_casual_match("50 50 50").await;
    let challenge =
        bot.admin.run_command("nim play", json!({"opponent": eve.to_user_option()})).await;
    bot.advance_clock(1);
    ada.run_command("nim tournament start", json!({})).await;
    let pairing = wait_for_board(&bot, &standings, 0).await;
    bot.wait_for_idle().await;
    assert_contains(&eve.press_button(&challenge, "Accept").await, "#3 is waiting");
    let in_thread = |member: &Member| member.clone_with(|m| m.channel = pairing.channel);
    in_thread(eve).press_button(&pairing, "Ready").await;
    let deadline = get_deadline(&bot, &pairing).await;
    for _ in 0..4 {
        bot.advance_clock(100);
        casual = bot.get_mover(&casual).pick_option(&casual, "A 1").await;
    }
    bot.wait_until_stored(&format!("SELECT deadline > {deadline} FROM matches WHERE id = 3")).await;
    bot.advance_clock(100);
    resign_game(&bot.bob, &casual).await;
    assert_eq!(get_deadline(&bot, &pairing).await, bot.now() + 300);
    assert!(in_thread(ada).press_button(&pairing, "Ready").await.parse_mover().is_some());
}
