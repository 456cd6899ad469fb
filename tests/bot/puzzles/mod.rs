//! The daily puzzle, and the helpers that the tests of runs, problems and races share.

mod problems;
mod races;
mod runs;
mod screens;

use distributive_nim::engine::{Position, Rules};
use serde_json::json;

use crate::discord::Message;
use crate::harness::{SOLVER, TestBot, assert_contains, assert_user_error};

/// Returns the puzzle on `board`. A subtraction rule is read from the bold numbers in its summary.
fn parse_puzzle(board: &Message) -> Position {
    let rules = board.content.split_once("exactly **").map_or(Rules::DISTRIBUTIVE, |(_, rest)| {
        let takes = rest.split("**").next().unwrap().replace(" or ", ", ");
        Rules::subtraction(takes.parse().unwrap())
    });
    Position::new(rules, &board.parse_position()).unwrap()
}

/// Returns the position after the puzzle's only winning move.
fn find_solution(board: &Message) -> String {
    let puzzle = parse_puzzle(board);
    let [winning_move] = &SOLVER.winning_moves(&puzzle)[..] else {
        panic!("not a puzzle: {board}")
    };
    puzzle.play(winning_move).unwrap().to_string()
}

/// Returns a legal move that loses, because it leaves an even total.
fn find_wrong_move(board: &Message) -> &'static str {
    assert!(board.parse_position()[2] > 1);
    "C 1"
}

#[tokio::test]
async fn the_daily_puzzle_is_shared_counts_once_and_changes_at_local_midnight() {
    let bot = TestBot::start_in_process().await;
    let (ada, bob) = (&bot.ada, &bot.bob);
    bot.admin.run_command("nim-admin timezone", json!({"zone": "Asia/Tokyo"})).await;
    let monday = ada.run_command("nim puzzle", json!({})).await;
    let text = format!("{:?}", monday.parse_position());
    assert_user_error(
        &bob.run_command("nim analyze", json!({"position": text})).await,
        "today's puzzle",
    );
    assert_user_error(
        &ada.clone_with(|m| m.guild = None)
            .run_command("nim analyze", json!({"position": text}))
            .await,
        "today's puzzle",
    );
    assert_contains(
        &ada.type_move(&monday, &find_solution(&monday)).await,
        "2027-01-04 ★☆☆☆☆☆☆ ✅ streak 1",
    );
    assert_contains(&ada.run_command("nim analyze", json!({"position": text})).await, "Best move");
    assert_user_error(
        &ada.run_command("nim analyze", json!({"position": text, "share": true})).await,
        "in public",
    );

    let bobs_puzzle = bob.run_command("nim puzzle", json!({})).await;
    assert!(bobs_puzzle.private && bobs_puzzle.parse_position() == monday.parse_position());
    assert_contains(
        &bob.pick_option(&bobs_puzzle, find_wrong_move(&bobs_puzzle)).await,
        "The winning move was",
    );
    assert_contains(&bob.type_move(&bobs_puzzle, &find_solution(&bobs_puzzle)).await, "❌\n```");

    bot.advance_clock(3 * 3600 - 1);
    assert_contains(&ada.run_command("nim puzzle", json!({})).await, "2027-01-04");
    bot.advance_clock(1);
    assert_user_error(&bot.eve.pick_rejected_option(&monday, "A 1").await, "day is over");
    for (days, streak) in [(0, "streak 2"), (2, "streak 1"), (3, "streak 1")] {
        bot.advance_clock(days * 86_400);
        let puzzle = ada.run_command("nim puzzle", json!({})).await;
        assert_contains(&ada.type_move(&puzzle, &find_solution(&puzzle)).await, streak);
    }
    assert_contains(
        &bob.run_command("nim leaderboard", json!({"board": "puzzle"})).await,
        "**4 solved** Ada · best streak 2",
    );
}

#[tokio::test]
async fn a_change_of_zone_does_not_end_a_streak() {
    let bot = TestBot::start_in_process().await;
    bot.advance_clock(4 * 3600);
    for day in 1..=4 {
        let puzzle = bot.ada.run_command("nim puzzle", json!({})).await;
        assert_contains(
            &bot.ada.type_move(&puzzle, &find_solution(&puzzle)).await,
            &format!("streak {day}"),
        );
        if day == 3 {
            bot.admin.run_command("nim-admin timezone", json!({"zone": "Asia/Tokyo"})).await;
        }
        bot.advance_clock(86_400);
    }
}

#[tokio::test]
async fn an_answer_to_a_puzzle_lost_in_a_restore_is_ignored() {
    let bot = TestBot::start_in_process().await;
    let forgotten = bot.ada.run_command("nim puzzle", json!({})).await;
    bot.execute_sql("DELETE FROM puzzles; DELETE FROM puzzle_answers").await;
    let current = bot.ada.pick_option(&forgotten, find_wrong_move(&forgotten)).await;
    assert_contains(&bot.ada.type_move(&current, &find_solution(&current)).await, "✅ streak 1");
}

#[tokio::test]
async fn the_daily_puzzle_states_the_rules() {
    let bot = TestBot::start_in_process().await;
    let puzzle = bot.ada.run_command("nim puzzle", json!({})).await;
    assert_contains(&puzzle, "distribute all of one");
    assert_contains(&puzzle, "Whoever takes the last stone wins.");
}

#[tokio::test]
async fn advice_from_outside_the_guild_is_refused_or_voids_the_answer() {
    let bot = TestBot::start_in_process().await;
    let TestBot { ada, bob, eve, .. } = &bot;
    let monday = ada.run_command("nim puzzle", json!({})).await;
    ada.type_move(&monday, &find_solution(&monday)).await;
    bot.advance_clock(86_400);
    let tuesday = bob.run_command("nim puzzle", json!({})).await;
    let analysis = json!({"position": format!("{:?}", tuesday.parse_position())});

    let ada_in_dm = ada.clone_with(|member| member.guild = None);
    assert_user_error(&ada_in_dm.run_command("nim analyze", analysis.clone()).await, "puzzle");
    let eve_in_dm = eve.clone_with(|member| member.guild = None);
    assert_contains(&eve_in_dm.run_command("nim analyze", analysis.clone()).await, "Best move");
    let puzzle = eve.run_command("nim puzzle", json!({})).await;
    assert_contains(&puzzle, "does not count");
    let result = eve.type_move(&puzzle, &find_solution(&puzzle)).await;
    assert!(result.contains_text("does not count") && !result.contains_text("streak"), "{result}");

    bob.type_move(&tuesday, &find_solution(&tuesday)).await;
    bob.clone_with(|member| member.guild = None).run_command("nim analyze", analysis).await;
    assert_contains(&bob.run_command("nim puzzle", json!({})).await, "✅ streak 1");
    let leaderboard = bob.run_command("nim leaderboard", json!({"board": "puzzle"})).await;
    assert!(leaderboard.contains_text("Bob") && !leaderboard.contains_text("Eve"), "{leaderboard}");
}
