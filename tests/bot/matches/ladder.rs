//! The ladder of engine levels, and the buttons after a game against the engine.

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use serde_json::json;

use crate::analysis::analyze_position;
use crate::discord::Fault;
use crate::harness::{TestBot, assert_contains, find_best_move, resign_game};

#[tokio::test]
async fn each_win_says_what_it_earned_and_offers_the_next_step() {
    let bot = TestBot::start_in_process().await;
    let ada = &bot.ada;
    let mut board =
        ada.press_button(&ada.run_command("nim rules", json!({})).await, "Play an easy game").await;
    assert!(
        board.parse_position().iter().all(|&heap| heap <= 7) && !board.contains_text(" took "),
        "{board}"
    );
    for level in 1..=5 {
        assert_contains(&board, &format!("Engine (level {level})"));
        let won = bot.play_to_end(board).await;
        assert_contains(&won, &format!("**Level {level} beaten** for the first time"));
        assert_contains(
            &ada.run_command("nim play", json!({})).await,
            &format!("Engine (level {})", 5.min(level + 1)),
        );
        let next =
            if level < 5 { format!("Play level {}", level + 1) } else { "Try four heaps".into() };
        board = ada.press_button(&won, &next).await;
    }
    assert!(
        board.parse_position().len() == 4 && board.contains_text("Engine (level 1)"),
        "{board}"
    );
    let again = bot.play_to_end(ada.run_command("nim play", json!({})).await).await;
    assert!(
        again.contains_text("level 5, 2 wins in a row") && !again.contains_text("first time"),
        "{again}"
    );
}

#[tokio::test]
async fn a_loss_after_a_hint_or_an_undo_still_ends_the_streak() {
    let bot = TestBot::start_in_process().await;
    let ada = &bot.ada;
    let start = async || ada.run_command("nim play", json!({"level": 5, "first": "me"})).await;
    for button in ["Hint", "Undo"] {
        bot.play_to_end(start().await).await;
        assert_contains(&ada.run_command("nim leaderboard", json!({})).await, "Ada · streak 1");
        let board = ada.pick_option(&start().await, "A 1").await;
        ada.press_button(&board, button).await;
        resign_game(ada, &board).await;
        assert!(
            !ada.run_command("nim leaderboard", json!({})).await.contains_text("streak"),
            "{button}"
        );
    }
}

#[tokio::test]
async fn a_game_that_will_not_count_says_so_and_a_loss_offers_its_lesson() {
    let bot = TestBot::start_in_process().await;
    let ada = &bot.ada;
    assert_contains(&ada.run_command("nim play", json!({"heaps": 5})).await, "not on a ladder");
    for (game, position, blunder, lesson) in [
        ("distributive", "0 4 7", "B 1", "Equal heaps"),
        ("distributive", "3 5 10", "A 1", "An even total"),
        ("distributive", "2 3 4", "C 1", "Pure positions"),
        ("distributive", "5 9 15", "A 1", "The theorem"),
        ("nim", "3 4 5", "C 1", "XOR"),
    ] {
        let board = ada
            .run_command("nim play", json!({"game": game, "position": position, "level": 5}))
            .await;
        assert_contains(&board, "does not count for the ladder");
        resign_game(ada, &ada.pick_option(&board, blunder).await).await;
        let lost = bot.discord.wait_for_text(&board, "Ada resigned").await;
        let suggested = ada.press_button(&lost, &format!("Lesson: {lesson}")).await;
        assert_contains(&suggested, lesson);
        if lesson == "The theorem" {
            ada.type_move(&suggested, &find_best_move(Default::default(), &suggested)).await;
            assert_eq!(bot.query_integer("SELECT count(*) FROM members WHERE lessons").await, 0);
        }
    }
}

#[tokio::test]
async fn twenty_one_is_played_with_its_buttons() {
    let bot = TestBot::start_in_process().await;
    let mut board = bot.ada.run_command("nim play", json!({"game": "21", "level": 5})).await;
    while board.parse_mover().is_some() {
        let to_next_four = 3 - board.parse_position()[0] as usize % 4;
        board = bot
            .ada
            .press_button(&board, board.list_controls()[to_next_four]["label"].as_str().unwrap())
            .await;
    }
    assert_contains(&board, "Ada wins");
    assert_ne!(bot.ada.press_button(&board, "Rematch").await.parse_position()[0] % 4, 0);
}

#[tokio::test]
async fn a_hint_also_takes_another_game_at_that_position_off_the_ladder() {
    let bot = TestBot::start_in_process().await;
    let start =
        async |level| bot.ada.run_command("nim play", json!({"level": level, "first": "me"})).await;
    let (easy, _) = (start(1).await, start(5).await);
    bot.execute_sql("UPDATE matches SET games = (SELECT games FROM matches WHERE id = 1)").await;
    bot.ada.press_button(&easy, "Hint").await;
    assert_eq!(bot.query_integer("SELECT sum(assisted) FROM matches").await, 2);
}

#[tokio::test]
async fn a_deleted_channel_abandons_a_game_unless_it_was_already_lost() {
    let bot = TestBot::start_in_process().await;
    for (position, play) in [("0 4 7", "C 3"), ("0 4 7", "C 1")] {
        let options = json!({"position": position, "level": 5, "first": "me"});
        bot.ada.pick_option(&bot.ada.run_command("nim play", options).await, play).await;
    }
    bot.wait_for_idle().await;
    bot.discord.lock_state().deleted_channels.insert(crate::discord::CHANNEL);
    bot.advance_clock(86_401);
    bot.wait_until_stored("SELECT NOT EXISTS (SELECT 1 FROM matches WHERE live)").await;
    assert_eq!(bot.query_integer("SELECT sum(match_id) FROM results").await, 2);
}

#[tokio::test]
async fn a_plot_that_the_quota_refuses_leaves_the_game_on_the_ladder() {
    let bot = TestBot::start_in_process().await;
    let ada = &bot.ada;
    let game = ada.run_command("nim play", json!({"level": 5, "first": "me"})).await;
    let heaps = Vec::from_iter(game.parse_position().iter().map(u64::to_string)).join(" ");
    let analysis = analyze_position(ada, &heaps).await;
    let count_assisted = async || bot.query_integer("SELECT sum(assisted) FROM matches").await;
    ada.press_button(&analysis, "Plot P-positions").await;
    bot.execute_sql("UPDATE matches SET assisted = 0").await;

    let privacy = ada.run_command("nim privacy", json!({})).await;
    let request_export = async |()| ada.press_button(&privacy, "Export my data").await;
    bot.discord.lock_state().faults.push(("callback", Fault::Held));
    request_export(()).await;
    let mut exports = FuturesUnordered::from_iter([(); 3].map(&request_export));
    assert_contains(&exports.next().await.unwrap(), "heavy work");
    assert_contains(&ada.press_button(&analysis, "Plot P-positions").await, "heavy work");
    assert_eq!(count_assisted().await, 0);

    bot.discord.lock_state().release_signal.notify_one();
    exports.count().await;
    ada.press_button(&analysis, "Plot P-positions").await;
    assert_eq!(count_assisted().await, 1);
}
