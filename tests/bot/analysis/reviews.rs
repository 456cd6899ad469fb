//! Retry, Analyze and Share in a review.

use serde_json::json;

use crate::discord::Message;
use crate::harness::{TestBot, assert_contains, assert_user_error};

/// Plays a match from (3, 5, 9) in which Ada's first move is a blunder, and returns her review.
async fn review_lost_match(bot: &TestBot) -> Message {
    let board = bot.ada.pick_option(&bot.start_casual_match("3 5 9").await, "A 2").await;
    bot.ada.press_button(&bot.play_to_end(board).await, "Review").await
}

#[tokio::test]
async fn the_missed_move_is_hidden_until_it_is_found_or_asked_for() {
    let bot = TestBot::start_in_process().await;
    let (ada, solution) = (&bot.ada, "Take 8 from C");
    let review = review_lost_match(&bot).await;
    let retry = ada.press_button(&review, "Retry").await;
    assert_eq!(retry.parse_position(), [3, 5, 9]);
    assert!(!retry.components.contains('✅'), "{retry}");
    let wrong = ada.pick_option(&retry, "B 1").await;
    assert_contains(&wrong, "Your opponent wins with");
    for screen in [&review, &retry, &wrong] {
        assert!(!screen.contains_text(solution), "{screen}");
    }
    let right = ada.pick_option(&ada.press_button(&wrong, "Retry").await, "C 8").await;
    assert_contains(&right, "✅");
    assert_contains(&ada.press_button(&right, "Back to the review").await, solution);
    assert_contains(&ada.press_button(&review, "Show the answer").await, solution);
}

#[tokio::test]
async fn analyze_opens_a_board_before_the_move_and_keeps_the_review() {
    let bot = TestBot::start_in_process().await;
    let review = review_lost_match(&bot).await;
    let second_move = bot.ada.press_button(&review, "Next").await;
    let board = bot.ada.press_button(&second_move, "Analyze").await;
    assert!(board.private && board.id != review.id);
    assert_eq!(board.parse_position(), [1, 5, 9]);
}

#[tokio::test]
async fn a_shared_review_is_retried_in_private_and_stays_out_of_other_channels() {
    let bot = TestBot::start_in_process().await;
    let shared = bot.ada.press_button(&review_lost_match(&bot).await, "Share").await;
    assert!(!shared.private && shared.pings.is_empty() && shared.files.len() == 1);
    assert!(!shared.to_string().contains("[Share]"), "{shared}");
    assert!(bot.eve.press_button(&shared, "Retry").await.private);

    let elsewhere = bot.eve.clone_with(|member| member.channel += 1);
    let source = elsewhere.run_command("nim rules", json!({})).await;
    let share_id = shared.list_controls().last().unwrap()["custom_id"]
        .as_str()
        .unwrap()
        .replace("analyze", "share");
    let reply = elsewhere.send_component(&source, &share_id, None).await.message;
    assert_user_error(&reply, "another channel");
}

#[tokio::test]
async fn every_review_action_runs_the_anti_cheat_check() {
    let bot = TestBot::start_in_process().await;
    let review = review_lost_match(&bot).await;
    bot.ada.run_command("nim puzzle", json!({})).await;
    bot.execute_sql("UPDATE puzzles SET position = '(3, 5, 9)'").await;
    for label in ["Retry", "Show the answer", "Analyze", "Share"] {
        assert_user_error(&bot.ada.press_button(&review, label).await, "today's puzzle");
    }
}
