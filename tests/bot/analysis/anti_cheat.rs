//! When engine advice is withheld.

use serde_json::json;

use super::analyze_position;
use crate::harness::{TestBot, assert_contains, assert_user_error, press_ready};

#[tokio::test]
async fn the_anti_cheat_check_covers_every_engine_query() {
    let bot = TestBot::start_in_process().await;
    let (ada, eve) = (&bot.ada, &bot.eve);
    let finished = bot.play_to_end(bot.start_casual_match("1 2 4").await).await;
    let engine_game = ada.run_command("nim play", json!({"first": "me"})).await;
    let oracle = ada.run_command("nim play", json!({"position": "1 1 1 30", "first": "me"})).await;
    let analysis = analyze_position(ada, "1 2 30").await;
    let board = press_ready([ada, &bot.bob], &bot.start_match(json!({})).await).await;

    for elsewhere in [Some(200), Some(999), None] {
        let ada = ada.clone_with(|member| member.guild = elsewhere);
        assert_user_error(
            &ada.run_command("nim analyze", json!({"position": "101 202 303"})).await,
            "cannot help",
        );
        assert_user_error(
            &ada.run_command("nim play", json!({"position": "101 202 303"})).await,
            "cannot help",
        );
    }
    for (message, button) in
        [(&analysis, "Plot P-positions"), (&engine_game, "Hint"), (&finished, "Review")]
    {
        assert_user_error(&ada.press_button(message, button).await, "cannot help");
    }
    assert_user_error(
        &ada.run_command("nim move", json!({"move": "5 9 19 0", "match": oracle.parse_match_id()}))
            .await,
        "cannot help",
    );
    assert_user_error(&ada.pick_rejected_option(&engine_game, "A 1").await, "cannot help");
    assert_user_error(&ada.run_command("nim play", json!({})).await, "cannot help");
    let [a, b, c] = board.parse_position()[..] else { panic!() };
    let steered = json!({"position": format!("1 1 1 {}", a + b + c - 3), "first": "me"});
    eve.run_command("nim play", steered).await;
    assert_user_error(
        &eve.run_command("nim move", json!({"move": format!("{a} {b} {c} 0")})).await,
        "too close",
    );
    for near in [format!("{c} {a} {b}"), format!("{a} {b} 999")] {
        assert_user_error(
            &eve.run_command("nim analyze", json!({"position": near})).await,
            "too close",
        );
        assert_user_error(
            &eve.run_command("nim play", json!({"position": near})).await,
            "too close",
        );
        let abroad = eve.clone_with(|member| member.guild = Some(999));
        assert_contains(
            &abroad.run_command("nim analyze", json!({"position": near})).await,
            "The player to move",
        );
    }
    for hidden in [format!("(1,2,4) + ({a},{b},{c})"), format!("{a} {b} {c} 1 1")] {
        assert_user_error(
            &eve.run_command("nim analyze", json!({"position": hidden})).await,
            "too close",
        );
    }
    let once = json!({"position": format!("{a} {b} {c}"), "game": "distributive-once"});
    assert_user_error(&eve.run_command("nim analyze", once).await, "too close");
    let through = eve.run_command("nim analyze", json!({"position": format!("{a} 28 29")})).await;
    assert_contains(&eve.press_button(&through, "Plot P-positions").await, "Some squares are grey");
    assert_eq!(
        bot.get_mover(&board).pick_option(&board, "A 1").await.parse_position(),
        [a - 1, b, c]
    );
}

/// Returns `heaps` as a position to type.
fn format_heaps(heaps: &[u64]) -> String {
    format!("{heaps:?}")
}

#[tokio::test]
async fn a_board_rejects_a_move_or_an_undo_to_a_protected_position() {
    let bot = TestBot::start_in_process().await;
    let puzzle = bot.ada.run_command("nim puzzle", json!({})).await.parse_position();
    let far = analyze_position(&bot.ada, &format_heaps(&[puzzle[0], 20, 21])).await;
    assert_user_error(&bot.ada.type_move(&far, &format!("B {}", 20 - puzzle[1])).await, "puzzle");

    // A board that was opened elsewhere offers the same buttons here.
    let abroad = bot.eve.clone_with(|member| member.guild = Some(999));
    let board = analyze_position(&abroad, &format_heaps(&puzzle)).await;
    for label in ["Why?", "Play from here"] {
        assert_user_error(&bot.ada.press_button(&board, label).await, "puzzle");
    }
    let next = abroad.pick_option(&board, "A 1").await;
    assert_user_error(&bot.ada.press_button(&next, "Back").await, "puzzle");
}

#[tokio::test]
async fn advice_on_the_puzzle_of_another_guild_is_recorded_only_if_it_is_near() {
    let bot = TestBot::start_in_process().await;
    let puzzle = bot.ada.run_command("nim puzzle", json!({})).await.parse_position();
    let in_dm = bot.eve.clone_with(|member| member.guild = None);
    let count_records = async || bot.query_integer("SELECT count(*) FROM advised_puzzles").await;
    analyze_position(&in_dm, "10 20 30").await;
    assert_eq!(count_records().await, 0);
    for largest in [20, puzzle[2]] {
        let board = analyze_position(&in_dm, &format_heaps(&[puzzle[0], puzzle[1], largest])).await;
        assert_contains(&board, "Best move");
        assert_eq!(count_records().await, 1);
    }
}

#[tokio::test]
async fn a_match_on_the_daily_clock_withholds_only_its_own_position() {
    let bot = TestBot::start_in_process().await;
    let board = press_ready([&bot.ada, &bot.bob], &bot.start_match(json!({})).await).await;
    bot.execute_sql("UPDATE matches SET clock = 'daily', rated = 0").await;
    let [a, b, _] = board.parse_position()[..] else { panic!("{board}") };
    for guild in [bot.ada.guild, Some(999), None] {
        let ada = bot.ada.clone_with(|member| member.guild = guild);
        assert_contains(&analyze_position(&ada, "1 2 30").await, "The player to move");
        assert_user_error(
            &analyze_position(&ada, &format_heaps(&[a, b, 99])).await,
            "that you are playing",
        );
    }
    let game = bot.ada.run_command("nim play", json!({"game": "nim", "first": "me"})).await;
    assert_ne!(bot.ada.pick_option(&game, "A 1").await.parse_position(), game.parse_position());
}

#[tokio::test]
async fn the_engine_does_not_reply_to_the_daily_puzzle_from_a_drawn_start() {
    let bot = TestBot::start_in_process().await;
    let ada = &bot.ada;
    ada.run_command("nim puzzle", json!({})).await;
    let game = ada.run_command("nim play", json!({"level": 5, "first": "me"})).await;
    let [a, b, c] = game.parse_position()[..] else { panic!("{game}") };
    let mut puzzle = [a, b, c - 1];
    puzzle.sort_unstable();
    let [x, y, z] = puzzle;
    bot.execute_sql(&format!("UPDATE puzzles SET position = '({x}, {y}, {z})'")).await;
    assert_user_error(&ada.type_move(&game, "C 1").await, "today's puzzle");
    // A position that is merely near the puzzle does not interrupt the game.
    assert_contains(&ada.type_move(&game, "C 2").await, "Ada took 2 from C");
}

#[tokio::test]
async fn a_contested_subtraction_game_withholds_its_rule() {
    let bot = TestBot::start_in_process().await;
    let challenge = bot.start_match(json!({"game": "subtraction"})).await;
    let board = press_ready([&bot.ada, &bot.bob], &challenge).await;
    let (_, rule) =
        board.content.split_once("Take exactly **").unwrap_or_else(|| panic!("{board}"));
    let takes = rule.split_once("**").unwrap().0.replace(" or ", ", ");
    let options = json!({"position": "1000", "takes": takes});
    assert_user_error(&bot.eve.run_command("nim analyze", options).await, "too close");
    let options = json!({"position": format_heaps(&board.parse_position()), "takes": "11 12"});
    assert_contains(&bot.eve.run_command("nim analyze", options).await, "The player to move");
}
