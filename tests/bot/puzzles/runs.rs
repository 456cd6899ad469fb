//! Practice runs and the rush.

use std::collections::HashSet;

use serde_json::json;

use super::{find_solution, find_wrong_move, parse_puzzle};
use crate::harness::{START_TIME, TestBot, assert_contains, assert_user_error};

#[tokio::test]
async fn a_practice_run_continues_until_the_first_miss() {
    let bot = TestBot::start_in_process().await;
    let ada = &bot.ada;
    let first =
        ada.press_button(&ada.run_command("nim puzzle", json!({})).await, "Practice run").await;
    let analysis = json!({"position": format!("{:?}", first.parse_position())});
    bot.execute_sql("DELETE FROM puzzles").await;
    assert_user_error(&ada.run_command("nim analyze", analysis.clone()).await, "practice run");
    bot.advance_clock(1800);
    assert_contains(&ada.run_command("nim analyze", analysis).await, "Best move");
    let mut board = ada.type_move(&first, &find_solution(&first)).await;
    assert_contains(&board, "Score **0**");
    for _ in 0..15 {
        board = ada.type_move(&board, &find_solution(&board)).await;
    }
    assert_eq!(
        ada.pick_option(&first, find_wrong_move(&first)).await.parse_position(),
        board.parse_position(),
        "a stale answer is ignored"
    );
    let over = ada.type_move(&board, find_wrong_move(&board)).await;
    assert_contains(&over, "The run is over");
    assert_contains(&ada.press_button(&over, "Try again").await, "Score **0** · best 15");
    assert_contains(
        &ada.run_command("nim leaderboard", json!({"board": "practice"})).await,
        "**15 in a row** Ada",
    );
}

#[tokio::test]
async fn practice_on_four_heaps_is_protected_and_has_its_own_leaderboard() {
    let bot = TestBot::start_in_process().await;
    let ada = &bot.ada;
    assert_user_error(
        &ada.run_command("nim puzzle", json!({"mode": "daily", "heaps": 4})).await,
        "has three heaps",
    );
    let mut board = ada.run_command("nim puzzle", json!({"mode": "practice", "heaps": 4})).await;
    for _ in 0..45 {
        board = ada.type_move(&board, &find_solution(&board)).await;
    }
    assert_eq!(board.parse_position().len(), 4);
    let analysis = json!({"position": format!("{:?}", board.parse_position())});
    assert_user_error(&ada.run_command("nim analyze", analysis).await, "practice run");
    assert_contains(
        &ada.run_command("nim leaderboard", json!({"board": "practice4"})).await,
        "**45 in a row** Ada",
    );
    assert_contains(
        &ada.run_command("nim leaderboard", json!({"board": "practice"})).await,
        "Nobody is listed",
    );
}

#[tokio::test]
async fn a_rush_ends_at_the_third_miss_or_after_three_minutes() {
    let bot = TestBot::start_in_process().await;
    let (ada, bob, rush) = (&bot.ada, &bot.bob, || json!({"mode": "rush"}));
    let mut board = bob.run_command("nim puzzle", rush()).await;
    board = bob.type_move(&board, &find_solution(&board)).await;
    for expected in ["❤️❤️🖤", "❤️🖤🖤", "The run is over"] {
        board = bob.type_move(&board, find_wrong_move(&board)).await;
        assert_contains(&board, expected);
    }

    let mut board = ada.run_command("nim puzzle", rush()).await;
    let analysis = json!({"position": format!("{:?}", board.parse_position())});
    assert_user_error(
        &ada.clone_with(|m| m.guild = None).run_command("nim analyze", analysis).await,
        "rush or race",
    );
    bot.advance_clock(179);
    assert_eq!(
        ada.run_command("nim puzzle", rush()).await.content,
        board.content,
        "the clock must not restart"
    );
    board = ada.type_move(&board, &find_solution(&board)).await;
    bot.advance_clock(1);
    let late = ada.type_move(&board, &find_solution(&board)).await;
    assert!(late.contains_text("Time is up") && late.contains_text("Score **1**"), "{late}");
    let leaders = ada.run_command("nim leaderboard", json!({"board": "rush"})).await;
    assert_contains(&leaders, "🥇 **1 solved** Bob\n🥈 **1 solved** Ada");
    assert_contains(&ada.run_command("nim profile", json!({})).await, "Rush: best 1");
}

#[tokio::test]
async fn a_rush_shows_its_deadline_as_a_time_of_day_and_refutes_a_miss() {
    let bot = TestBot::start_in_process().await;
    let board = bot.ada.run_command("nim puzzle", json!({"mode": "rush", "heaps": 4})).await;
    assert_contains(&board, &format!("<t:{0}:T> (<t:{0}:R>)", START_TIME + 180));
    let largest_heap = board.parse_position()[3];
    let next_board = bot.ada.type_move(&board, &format!("D {largest_heap}")).await;
    assert_contains(&next_board, "where your opponent wins with");
}

#[tokio::test]
async fn subtraction_practice_draws_a_rule_for_each_puzzle_and_has_its_own_leaderboard() {
    let bot = TestBot::start_in_process().await;
    let mut board = bot.ada.run_command("nim puzzle", json!({"game": "subtraction"})).await;
    let mut rules = HashSet::new();
    for _ in 0..16 {
        rules.insert(parse_puzzle(&board).rules().takes().unwrap());
        board = bot.ada.type_move(&board, &find_solution(&board)).await;
    }
    assert!(rules.len() > 8 && board.parse_position().len() == 4, "{rules:?} {board}");
    let takes = parse_puzzle(&board).rules().takes().unwrap().to_string();
    let position = format!("{:?}", board.parse_position());
    let analysis = json!({"position": position, "game": "subtraction", "takes": takes});
    assert_user_error(&bot.ada.run_command("nim analyze", analysis).await, "practice run");
    let options = json!({"board": "practice-subtraction"});
    assert_contains(&bot.ada.run_command("nim leaderboard", options).await, "**16 in a row** Ada");
}

#[tokio::test]
async fn a_run_on_chosen_takes_keeps_its_rule_and_is_unranked() {
    let bot = TestBot::start_in_process().await;
    let (ada, options) = (&bot.ada, json!({"mode": "rush", "takes": "２、５、７"}));
    let mut board = ada.run_command("nim puzzle", options.clone()).await;
    for _ in 0..7 {
        assert_contains(&board, "**2, 5 or 7**");
        board = ada.type_move(&board, &find_solution(&board)).await;
    }
    assert_eq!(
        ada.run_command("nim puzzle", options).await.parse_position(),
        board.parse_position()
    );
    bot.advance_clock(180);
    let result = ada.type_move(&board, &find_solution(&board)).await;
    let retry = ada.press_button(&result, "Try again").await;
    assert!(retry.contains_text("**2, 5 or 7**") && retry.contains_text("best 7"), "{retry}");
    let other = ada.run_command("nim puzzle", json!({"mode": "rush", "takes": "1 3 4"})).await;
    assert!(other.contains_text("**1, 3 or 4**") && other.contains_text("best 0"), "{other}");
    let leaderboard =
        ada.run_command("nim leaderboard", json!({"board": "rush-subtraction"})).await;
    assert_contains(&leaderboard, "Nobody is listed");
}

#[tokio::test]
async fn invalid_run_options_are_rejected_with_their_cause() {
    let bot = TestBot::start_in_process().await;
    for (options, expected) in [
        (json!({"takes": "1 3 5"}), "no choice that matters"),
        (json!({"takes": "0 2"}), "from 1 to 100"),
        (json!({"takes": "2 5", "game": "distributive"}), "belongs to the subtraction game"),
        (json!({"game": "subtraction", "heaps": 3}), "Leave out `heaps`"),
        (json!({"game": "subtraction", "mode": "daily"}), "three heaps of distributive Nim"),
    ] {
        assert_user_error(&bot.ada.run_command("nim puzzle", options).await, expected);
    }
    assert_eq!(bot.query_integer("SELECT count(*) FROM runs").await, 0);
}
