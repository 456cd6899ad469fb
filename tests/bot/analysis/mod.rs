//! The analysis board and plots.

mod anti_cheat;
mod reviews;
mod screens;

use distributive_nim::engine::{Game, Outcome, Position, Rules};
use serde_json::json;

use crate::discord::{Member, Message};
use crate::harness::{SOLVER, TestBot, assert_contains, assert_user_error};
use crate::screens::press_by_id;

pub async fn analyze_position(member: &Member, position: &str) -> Message {
    member.run_command("nim analyze", json!({"position": position})).await
}

/// Returns the label and value of each move in the menus of `message`.
fn list_move_options(message: &Message) -> Vec<[String; 2]> {
    let menus = message.list_controls().into_iter();
    let menus = menus.filter(|menu| menu["custom_id"].as_str().unwrap().starts_with(r#"{"pick""#));
    let options = menus.flat_map(|menu| menu["options"].as_array().unwrap().clone());
    options
        .map(|option| ["label", "value"].map(|key| option[key].as_str().unwrap().into()))
        .collect()
}

#[tokio::test]
async fn the_largest_analyses_keep_their_verdict_and_reason() {
    let bot = TestBot::start_in_process().await;
    let format_huge =
        |count: u64| (0..count).map(|n| format!("{} ", 10u64.pow(18) - n * n)).collect::<String>();
    for (game, position, reason) in [
        ("nim", format_huge(63), "binary"),
        ("nim", format_huge(7), "binary"),
        ("distributive", "20 ".repeat(6), "equal pairs"),
        ("distributive", "1 1 1e6 1e6".into(), "equal pairs"),
        ("distributive", "1e18 1e18 5 1e17".into(), "One take leaves"),
        ("distributive", "1 ".repeat(64), "equal pairs"),
    ] {
        let analysis =
            bot.ada.run_command("nim analyze", json!({"game": game, "position": position})).await;
        assert_contains(&analysis, "The player to move");
        assert_contains(&analysis, reason);
    }
    let board = analyze_position(&bot.ada, &format_huge(3)).await;
    assert_contains(&bot.ada.press_button(&board, "Why?").await, "XOR adds");
}

#[tokio::test]
async fn no_move_is_marked_in_a_sum_with_a_part_of_unknown_value() {
    let bot = TestBot::start_in_process().await;
    let board = analyze_position(&bot.ada, "(1,2,5)+(1000000,2000000,3000000)").await;
    let options = list_move_options(&board);
    assert!(
        options.len() > 5 && options.iter().all(|[label, _]| label.starts_with('❔')),
        "{options:?}"
    );
}

/// The mock rejects a message that is too large.
#[tokio::test]
async fn every_screen_of_a_large_analysis_fits_in_a_message() {
    let bot = TestBot::start_in_process().await;
    let member = bot.ada.clone_with(|member| member.locale = "ja");
    let long_takes = "91 92 93 94 95 96 97 98 99 100";
    for options in [
        json!({"game": "nim", "position": "18 19 20 21 22 23 24 25"}),
        json!({"game": "nim", "position": "255 ".repeat(15) + "254"}),
        json!({"game": "nim", "position": "999999999999999999 ".repeat(63)}),
        json!({"game": "nim", "position": "1 ".repeat(39)}),
        json!({"game": "nim", "position": "(999999999999999999, 1) + ".repeat(15) + "(7)"}),
        json!({"game": "nim", "position": "(1, 1) + ".repeat(15) + "(1)"}),
        json!({"game": "nim", "position": vec![format!("({})", "1e16 ".repeat(64)); 4].join("+")}),
        json!({"position": "10 15 20 25 25"}),
        json!({"position": "49 50 50 49"}),
        json!({"position": "2 5 9"}),
        json!({"position": "(2, 3, 4) + (1, 2, 3)"}),
        json!({"position": "1e18 1e17 1e16", "takes": long_takes}),
        json!({"position": "1e18 1e18 1e17"}),
        json!({"position": "999999999999999999 ".repeat(9)}),
        json!({"position": "1 ".repeat(6), "game": "distributive-once", "misere": true}),
        json!({"position": "500 499 498 497", "takes": long_takes}),
        json!({"position": "1e18 ".repeat(64), "takes": long_takes}),
        json!({"position": "(1e18, 1e17) + ".repeat(15) + "(7)", "takes": "1 8 31 38 39"}),
    ] {
        let board = member.run_command("nim analyze", options.clone()).await;
        let mut screens = vec![board.clone()];
        for control in board.list_controls() {
            let id = control["custom_id"].as_str().unwrap();
            let last_page = control["options"].as_array().and_then(|pages| pages.last());
            if id.starts_with(r#"{"pages""#) || id.starts_with(r#"{"analysis_details""#) {
                let value = last_page.and_then(|page| page["value"].as_str());
                screens.push(member.send_component(&board, id, value).await.message);
            }
        }
        for screen in screens {
            assert_contains(&screen, "手番の側の");
        }
    }
}

#[tokio::test]
async fn analysis_shows_the_best_move_first_and_a_button_opens_the_details() {
    let bot = TestBot::start_in_process().await;
    let ada = &bot.ada;
    let board = analyze_position(ada, "1 2 3").await;
    assert!(board.content.lines().nth(3).unwrap().contains("Best move:** Distribute C"), "{board}");
    assert!(!board.contains_text("XOR") && !board.contains_text("mex"), "{board}");
    let details = ada.press_button(&board, "Why?").await;
    assert!(details.contains_text("XOR 00 = 0") && details.contains_text("mex"), "{details}");
    let returned = ada.press_button(&details, "Back to the moves").await;
    assert_eq!((returned.id, returned.content), (board.id, board.content));

    let details = ada.press_button(&analyze_position(ada, "2 5 9").await, "Why?").await;
    assert_eq!(details.content.matches("`: ").count(), 23, "{details}");

    let game = ada.run_command("nim play", json!({"position": "1 2 3", "first": "me"})).await;
    assert_contains(&ada.press_button(&game, "Hint").await, "Distribute C");
    assert_contains(&analyze_position(ada, "1 1 1 1 1").await, "Grundy value: ");
    assert_user_error(&analyze_position(ada, "(1,3,5) (2,3,6)").await, "+");
    let misere_sum = json!({"position": "(1,2)+(3)", "misere": true});
    assert_user_error(&ada.run_command("nim analyze", misere_sum).await, "do not add");
}

#[tokio::test]
async fn each_move_is_marked_by_the_outcome_that_it_leaves() {
    let bot = TestBot::start_in_process().await;
    for (rules, text) in [
        (Rules::DISTRIBUTIVE, "1 2 3"),
        (Rules::DISTRIBUTIVE, "5 9 11"),
        (Rules::DISTRIBUTIVE, "1 3 4 7"),
        (Rules::DISTRIBUTIVE, "3 3 7 7"),
        (Rules::DISTRIBUTIVE_ONCE, "2 2 3 5"),
        (Rules::new(Game::Nim, true).unwrap(), "1 1 4"),
        (Rules::subtraction("1 3 4".parse().unwrap()), "6 8 9"),
    ] {
        let (game, misere) = (rules.game().name(), rules.is_misere());
        let mut options = json!({"position": text, "game": game, "misere": misere});
        if let Some(takes) = rules.takes() {
            options["takes"] = takes.to_string().into();
        }
        let moves = list_move_options(&bot.ada.run_command("nim analyze", options).await);
        assert!(moves.len() >= 6, "{text}");
        let position = Position::parse(rules, text).unwrap();
        for [label, value] in moves {
            let after = position.play(&position.parse_move(&value).unwrap()).unwrap();
            let expected = if SOLVER.outcome(&after) == Some(Outcome::P) { '✅' } else { '❌' };
            assert!(label.starts_with(expected), "{label} in {text}");
        }
    }
}

#[tokio::test]
async fn past_the_budget_only_moves_that_a_theorem_decides_are_marked() {
    let bot = TestBot::start_in_process().await;
    let board = analyze_position(&bot.ada, "3 5 5e12 5e12").await;
    let moves = list_move_options(&bot.ada.pick_option(&board, "1").await);
    let marks: String = moves.iter().filter_map(|[label, _]| label.chars().next()).collect();
    // Every take from B leaves pairs, a position one take from pairs, or three heaps.
    assert_eq!(marks, "❌✅❌❌❌");
    let board = analyze_position(&bot.ada, "3 5 4e12 5e12").await;
    let moves = list_move_options(&bot.ada.pick_option(&board, "0").await);
    let marks: String = moves.iter().filter_map(|[label, _]| label.chars().next()).collect();
    assert_eq!(marks, "❔❔❌");
}

#[tokio::test]
async fn a_line_is_walked_to_its_end_and_back_across_a_restart() {
    let mut bot = TestBot::start_in_process().await;
    let ada = bot.ada.clone();
    let mut board = analyze_position(&ada, "1 2 3").await;
    for play in ["3 3 0", "A 3", "B 3"] {
        board = ada.pick_option(&board, play).await;
    }
    assert_contains(&board, "The game is over");
    bot.stop_task().await;
    bot.start_task().await;
    for expected in [[0, 3, 0], [3, 3, 0], [1, 2, 3]] {
        board = ada.press_button(&board, "Back").await;
        assert_eq!(board.parse_position(), expected);
    }
    assert!(board.to_string().contains("(Back)"), "{board}");
    assert_user_error(&ada.type_move(&board, "A 5").await, "holds only");

    let count = ada.run_command("nim analyze", json!({"game": "21", "position": "13"})).await;
    assert_eq!(press_by_id(&ada, &count, ",16]").await.parse_position(), [16]);
}

#[tokio::test]
async fn a_sum_is_walked_one_part_at_a_time() {
    let bot = TestBot::start_in_process().await;
    let mut board = analyze_position(&bot.ada, "(1,2,4)+(3,4,5)+(7)").await;
    assert_contains(&board, "0 ⊕ 3 ⊕ 7 = **4**");
    for _ in 0..2 {
        board = bot.ada.press_button(&board, "Next part").await;
    }
    let wins: Vec<_> = list_move_options(&board)
        .into_iter()
        .filter(|[label, _]| label.starts_with('✅'))
        .collect();
    assert_eq!(wins.iter().map(|[_, value]| value).collect::<Vec<_>>(), ["A 4"]);
    assert_contains(&bot.ada.pick_option(&board, "A 4").await, "0 ⊕ 3 ⊕ 3 = **0**");
}

#[tokio::test]
async fn a_shared_board_is_walked_in_private() {
    let bot = TestBot::start_in_process().await;
    let shared =
        bot.ada.run_command("nim analyze", json!({"position": "3 5 9", "share": true})).await;
    let own_copy = bot.bob.pick_rejected_option(&shared, "C 8").await;
    assert!(!shared.private && own_copy.private && own_copy.id != shared.id);
    assert_eq!(own_copy.parse_position(), [3, 5, 1]);
}

#[tokio::test]
async fn play_from_here_starts_a_game_at_the_current_position() {
    let bot = TestBot::start_in_process().await;
    let ada = &bot.ada;
    for (options, play, expected) in [
        (json!({"position": "3 5 9"}), "C 2", vec![3, 5, 7]),
        (json!({"position": "12 20", "takes": "2 5 7"}), "B 7", vec![12, 13]),
    ] {
        let board = ada.pick_option(&ada.run_command("nim analyze", options).await, play).await;
        let game = ada.press_button(&board, "Play from here").await;
        assert_eq!((game.parse_position(), game.parse_mover()), (expected, Some(ada.id)));
        assert!(game.private && game.contains_text("level 5"), "{game}");
    }
    let too_large = analyze_position(ada, "1e9 2e9 3e9").await;
    assert!(!too_large.to_string().contains("Play from here"));
}

#[tokio::test]
async fn subtraction_shows_its_table_period_and_xor_for_any_heap() {
    let bot = TestBot::start_in_process().await;
    let run = async |options| bot.ada.run_command("nim analyze", options).await;
    // 10^18 leaves 1 on division by 7.
    let single = run(json!({"game": "subtraction", "takes": "1 3 4", "position": "1e18 5"})).await;
    let sum =
        run(json!({"game": "subtraction", "takes": "１，３，４", "position": "(1e18)+(5)"})).await;
    for analysis in [single, sum] {
        for expected in ["0 1 0 1 2 3 2", "period 7", "1 ⊕ 3 = "] {
            assert_contains(&analysis, expected);
        }
    }
    for (options, expected) in [
        (json!({"game": "subtraction", "position": "5 6"}), "needs `takes`"),
        (json!({"game": "nim", "takes": "1 2", "position": "5 6"}), "belongs to the subtraction"),
        (json!({"takes": "0 2", "position": "5 6"}), "from 1 to 100"),
        (json!({"takes": "1 2", "position": "5 6", "misere": true}), "no misère form"),
    ] {
        assert_user_error(&run(options).await, expected);
    }
}
