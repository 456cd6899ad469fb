use serde_json::json;

use crate::harness::{TestBot, assert_contains, play_rated_win, press_ready};

#[tokio::test]
async fn perfect_play_draws_a_rated_match_and_starts_stay_hidden_until_both_are_ready() {
    let bot = TestBot::start_in_process().await;
    let mut board = bot.start_match(json!({})).await;
    assert_contains(&board, "rated");
    assert!(!bot.ada.press_button(&board, "Ready").await.contains_text("`("));
    let exports_starts = async || {
        let privacy = bot.ada.run_command("nim privacy", json!({})).await;
        let export = bot.ada.press_button(&privacy, "Export my data").await;
        String::from_utf8_lossy(&export.files[0]).contains("positions")
    };
    for _ in 0..2 {
        board = press_ready([&bot.ada, &bot.bob], &board).await;
        assert!(!exports_starts().await);
        board = bot.play_to_end(board).await;
    }
    assert!(exports_starts().await);
    for text in ["**1–1**", "drawn", "Ada: rating 1500? (+0)", "Bob: rating 1500? (+0)"] {
        assert_contains(&board, text);
    }
    assert_contains(&bot.eve.press_button(&board, "Review").await, "Ada\n-# Accuracy 100%");
}

#[tokio::test]
async fn a_timeout_loses_one_game_and_not_showing_up_the_other() {
    let bot = TestBot::start_in_process().await;
    let board =
        press_ready([&bot.ada, &bot.bob], &bot.start_match(json!({"first": "me"})).await).await;
    bot.advance_clock(121);
    let board = bot.discord.wait_for_text(&board, "Ada ran out of time").await;
    bot.bob.press_button(&board, "Ready").await;
    bot.advance_clock(301);
    assert_contains(
        &bot.discord.wait_for_text(&board, "Ada did not show up").await,
        "Bob: rating 1662? (+162)",
    );
}

#[tokio::test]
async fn only_five_matches_a_day_count_and_the_sixth_says_so_first() {
    let bot = TestBot::start_in_process().await;
    for _ in 0..5 {
        assert!(!play_rated_win(&bot.ada, &bot.bob).await.contains_text("will not count"));
    }
    let ratings = bot.list_ratings().await;
    assert_contains(
        &bot.bob.run_command("nim play", json!({"opponent": bot.ada.to_user_option()})).await,
        "will not count",
    );
    play_rated_win(&bot.ada, &bot.bob).await;
    assert_eq!(bot.list_ratings().await, ratings);
    bot.advance_clock(86_401);
    play_rated_win(&bot.ada, &bot.bob).await;
    assert_ne!(bot.list_ratings().await, ratings);
}

#[tokio::test]
async fn the_ladder_counts_only_unaided_wins_from_the_bots_starts() {
    let bot = TestBot::start_in_process().await;
    let ada = &bot.ada;
    let start =
        async |level| ada.run_command("nim play", json!({"level": level, "first": "me"})).await;
    bot.play_to_end(start(2).await).await;
    bot.play_to_end(start(2).await).await;

    let hinted = start(5).await;
    assert_contains(&ada.press_button(&hinted, "Hint").await, "💡");
    assert_contains(&bot.play_to_end(hinted).await, "not on the ladder");
    let analysed = start(5).await;
    let analysis = ada.invoke_command("nim analyze", json!({"position": "1 2 3"})).await;
    assert_contains(&bot.discord.wait_for_follow_up(&analysis).await, "your game #4");
    assert_contains(&bot.play_to_end(analysed).await, "not on the ladder");
    let reviewed = start(5).await;
    assert!(
        !ada.run_command("nim review", json!({"match": 2})).await.contains_text("off the ladder")
    );
    bot.play_to_end(bot.start_casual_match(&format!("{:?}", reviewed.parse_position())).await)
        .await;
    assert_contains(&ada.run_command("nim review", json!({})).await, "your game #5");
    assert_contains(&bot.play_to_end(reviewed).await, "not on the ladder");
    let before = start(1).await;
    let undone = ada.press_button(&ada.pick_option(&before, "A 1").await, "Undo").await;
    assert_eq!(undone.parse_position(), before.parse_position());
    assert_eq!(
        ada.pick_option(&before, "A 1").await.parse_position(),
        before.parse_position(),
        "an undone control is still stale"
    );
    assert_contains(&bot.play_to_end(undone).await, "not on the ladder");
    assert_contains(
        &bot.play_to_end(
            ada.run_command("nim play", json!({"level": 5, "position": "5 9 15"})).await,
        )
        .await,
        "Ada wins",
    );
    assert_contains(
        &ada.run_command("nim leaderboard", json!({"board": "ladder"})).await,
        "**Level 2** Ada · streak 2",
    );
}
