//! What a board shows.

use distributive_nim::engine::{Game, Rules};
use serde_json::json;

use crate::discord::{CHANNEL, Message};
use crate::harness::{START_TIME, TestBot, assert_contains, find_best_move, press_ready};

#[tokio::test]
async fn a_board_shows_its_deadline_as_a_time_and_is_edited_once_shortly_before_it() {
    let bot = TestBot::start_in_process().await;
    let board = bot.start_casual_match("9 12 15 18").await;
    assert_contains(&board, &format!("at <t:{0}:T> (<t:{0}:R>)", START_TIME + 120));
    let page = bot.ada.pick_option(&board, "1").await;
    bot.wait_for_idle().await;
    let request_count = bot.discord.lock_state().request_count;
    for seconds in [100, 8, 4] {
        bot.advance_clock(seconds);
        bot.wait_for_health_checks().await;
    }
    let edited = bot.discord.wait_for_text(&board, "Less than 15 seconds left").await;
    assert_eq!(edited.list_controls(), page.list_controls(), "the page stays open");
    assert_eq!(bot.discord.lock_state().request_count - request_count, 1);
    assert!(!bot.ada.pick_option(&edited, "A 1").await.contains_text("seconds left"));
}

#[tokio::test]
async fn a_daily_game_keeps_only_its_latest_ping() {
    let bot = TestBot::start_in_process().await;
    let options = json!({"position": "20 20 20", "first": "me", "clock": "daily"});
    let mut board = bot.start_match(options).await;
    for _ in 0..11 {
        bot.wait_for_idle().await;
        board = bot.get_mover(&board).pick_option(&board, "A 1").await;
    }
    bot.wait_for_idle().await;
    let state = bot.discord.lock_state();
    let pings = Vec::from_iter(state.list_public_messages(CHANNEL).skip(1).map(|m| &m.pings[..]));
    assert_eq!(pings, [[bot.bob.id]]);
}

#[tokio::test]
async fn the_rules_are_shown_until_a_player_has_finished_three_games() {
    let bot = TestBot::start_in_process().await;
    for expected in [true, true, true, false] {
        let board = bot.ada.run_command("nim play", json!({"level": 1})).await;
        assert!(!board.contains_text(" took "), "the member moves first at level 1");
        assert_eq!(board.contains_text("last stone"), expected, "{board}");
        bot.play_to_end(board).await;
    }
    assert_contains(&bot.start_casual_match("3 5 9").await, "last stone");
    assert_contains(&bot.ada.run_command("nim play", json!({"game": "nim"})).await, "last stone");
}

#[tokio::test]
async fn a_finished_board_leads_with_its_result_and_a_large_heap_is_not_drawn_empty() {
    let bot = TestBot::start_in_process().await;
    let board = bot.start_casual_match("0 1 54").await;
    assert_contains(&board, "**C · 54**\n🟢 × 54");
    let finished = bot.play_to_end(board).await;
    assert_eq!(finished.content.lines().nth(1), Some("### 🏆 Ada wins"));
    assert!(!finished.contains_text("🟢"), "{finished}");
}

fn parse_subtraction_rules(board: &Message) -> Rules {
    let takes = board.content.split("Take exactly **").nth(1).unwrap().split("**").next().unwrap();
    let takes = takes.replace(" or ", " ").parse().unwrap();
    Rules::new(Game::Subtraction, false).unwrap().with_takes(Some(takes)).unwrap()
}

async fn play_subtraction_game(bot: &TestBot, mut board: Message) -> Message {
    while board.parse_mover().is_some() {
        let best_move = find_best_move(parse_subtraction_rules(&board), &board);
        board = bot.get_mover(&board).type_move(&board, &best_move).await;
    }
    board
}

#[tokio::test]
async fn subtraction_is_played_at_every_level_and_rated_with_a_new_rule_for_each_game() {
    let bot = TestBot::start_in_process().await;
    for level in 1..=5 {
        let options = json!({"game": "subtraction", "level": level, "heaps": 2 + level % 3});
        let board = bot.ada.run_command("nim play", options).await;
        assert_contains(&play_subtraction_game(&bot, board).await, "Ada wins");
    }
    let options = json!({"game": "subtraction", "takes": "２、５、７", "position": "9 20"});
    assert_contains(&bot.ada.run_command("nim play", options).await, "**2, 5 or 7**");

    let (mut board, mut rules) =
        (bot.start_match(json!({"game": "subtraction"})).await, Vec::new());
    for _ in 0..2 {
        board = press_ready([&bot.ada, &bot.bob], &board).await;
        rules.push(parse_subtraction_rules(&board));
        board = play_subtraction_game(&bot, board).await;
    }
    assert_ne!(rules[0], rules[1]);
    assert!(board.contains_text("**1–1**") && board.contains_text("Ada: rating 1500?"), "{board}");
}
