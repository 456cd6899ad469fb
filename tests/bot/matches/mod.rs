//! Matches, from the challenge to the result.

mod boards;
mod clocks;
mod delivery;
mod installs;
mod ladder;
mod lobby;
mod rated;
mod screens;
mod timeouts;

use std::collections::BTreeSet;

use distributive_nim::engine::{Game, Position, Rules};
use serde_json::json;

use crate::discord::{APPLICATION, CHANNEL, Message};
use crate::harness::{
    START_TIME, TestBot, assert_contains, assert_user_error, find_best_move, resign_game,
};

#[tokio::test]
async fn a_match_runs_in_one_message_with_one_request_a_move() {
    let bot = TestBot::start_in_process().await;
    let (ada, bob) = (&bot.ada, &bot.bob);
    let challenge = ada
        .run_command(
            "nim play",
            json!({"opponent": bob.to_user_option(), "position": "（１、２、３）", "first": "me"}),
        )
        .await;
    assert_eq!(challenge.pings, [bob.id]);
    assert_user_error(
        &bot.eve.press_button(&challenge, "Accept").await,
        "for the players of this challenge",
    );
    assert_user_error(&ada.press_button(&challenge, "Accept").await, "your own challenge");
    let mut board = bob.press_button(&challenge, "Accept").await;
    assert_contains(&board, &format!("<t:{}:R>", START_TIME + 120));
    bot.wait_for_idle().await;
    let before = bot.discord.lock_state().request_count;
    for (player, value) in [(ada, "3 3 0"), (bob, "B 2"), (ada, "A 2"), (bob, "B 1"), (ada, "A 1")]
    {
        board = player.pick_option(&board, value).await;
    }
    assert_contains(&board, "Ada wins");
    assert_eq!((board.id, bot.discord.lock_state().request_count - before), (challenge.id, 5));
    assert_eq!(bot.discord.lock_state().list_public_messages(CHANNEL).count(), 1);

    let again = ada.press_button(&board, "Rematch").await;
    assert_user_error(&ada.press_button(&board, "Rematch").await, "already under way");
    let again = (again.parse_match_id(), bob.press_button(&board, "Rematch").await);
    assert_eq!(
        (again.1.parse_match_id(), again.1.parse_mover(), again.1.parse_position()),
        (again.0, Some(bob.id), vec![1, 2, 3])
    );
}

#[tokio::test]
async fn wrong_presses_get_a_private_reason_and_stale_ones_the_current_board() {
    let bot = TestBot::start_in_process().await;
    let board = bot.start_casual_match("3 5 9").await;
    assert_user_error(
        &bot.eve.pick_rejected_option(&board, "A 1").await,
        "not playing in this match",
    );
    assert_user_error(&bot.bob.pick_rejected_option(&board, "A 1").await, "not your turn");
    assert_user_error(&bot.ada.type_move(&board, "A 4").await, "Heap A holds only 3 stones");
    assert_user_error(
        &bot.ada.type_move(&board, "<@1>@everyone").await,
        "write a heap and a count",
    );
    let next = bot.ada.pick_option(&board, "A 1").await;
    let next = bot.bob.pick_option(&next, "B 1").await;
    for stale in [
        bot.ada.pick_option(&board, "A 1").await,
        bot.ada.press_button(&board, "Type a move").await,
    ] {
        assert_eq!((stale.id, stale.parse_position()), (next.id, vec![2, 4, 9]));
    }
}

#[tokio::test]
async fn conflicting_options_are_rejected_with_the_reason() {
    let bot = TestBot::start_in_process().await;
    let (bob, other_bot) =
        (bot.bob.to_user_option(), bot.eve.clone_with(|member| member.bot = true).to_user_option());
    for (options, reason) in [
        (json!({"opponent": bot.ada.to_user_option()}), "yourself"),
        (json!({"opponent": other_bot}), "Other bots"),
        (json!({"opponent": bob, "level": 5}), "engine's strength"),
        (json!({"rated": true}), "not rated"),
        (json!({"opponent": bob, "rated": true, "position": "3 5 9"}), "picks the starts"),
        (json!({"opponent": bob, "rated": true, "clock": "daily"}), "blitz or the standard"),
        (json!({"opponent": bob, "rated": true, "misere": true}), "misère form"),
        (json!({"game": "21", "misere": true}), "no misère form"),
        (json!({"game": "21", "heaps": 3}), "no heaps"),
        (json!({"heaps": 7}), "3 to 6 heaps"),
        (json!({"heaps": 4, "position": "3 5 9"}), "asked for 4 heaps"),
        (json!({"position": "1,000,000"}), "digit grouping"),
        (json!({"position": "1 2 1000001"}), "at most 1000000"),
        (json!({"position": "1 2 3 256"}), "at most 255"),
        (json!({"position": "0 0 0"}), "No move is left"),
    ] {
        assert_user_error(&bot.ada.run_command("nim play", options).await, reason);
    }
    assert_eq!(bot.query_integer("SELECT count(*) FROM matches").await, 0);
}

#[tokio::test]
async fn a_perfect_member_beats_every_level_in_every_game_even_in_direct_messages() {
    let bot = TestBot::start_in_process().await;
    let ada = bot.ada.clone_with(|member| member.guild = None);
    let this_bot = json!({"id": APPLICATION.to_string(), "username": "nim", "bot": true});
    let games = [
        (Game::Distributive, 3..=6),
        (Game::DistributiveOnce, 4..=5),
        (Game::Nim, 2..=8),
        (Game::TwentyOne, 1..=1),
    ];
    let variants = games
        .into_iter()
        .flat_map(|(game, heaps)| heaps.flat_map(move |n| [(game, n, false), (game, n, true)]));
    for (level, (game, heaps, misere)) in (1..=5).cycle().zip(variants) {
        let Ok(rules) = Rules::new(game, misere) else { continue };
        let mut options =
            json!({"game": game.name(), "misere": misere, "level": level, "opponent": this_bot});
        if heaps > 1 {
            options["heaps"] = heaps.into();
        }
        let mut board = ada.run_command("nim play", options).await;
        while board.parse_mover().is_some() {
            board = ada.type_move(&board, &find_best_move(rules, &board)).await;
        }
        assert_contains(&board, "Ada wins");
    }
    assert_user_error(&ada.run_command("nim seek", json!({})).await, "only in a server");
    let stranger = bot.bob.clone_with(|member| member.guild = None);
    assert_user_error(
        &stranger.run_command("nim review", json!({"match": 1})).await,
        "no such match",
    );
}

fn list_offered_moves(board: &Message) -> Vec<String> {
    let menus = board
        .list_controls()
        .into_iter()
        .filter(|c| c["custom_id"].as_str().unwrap().contains("pick"));
    let options = menus.flat_map(|menu| menu["options"].as_array().unwrap().clone());
    options.map(|option| option["value"].as_str().unwrap().to_owned()).collect()
}

#[tokio::test]
async fn every_move_takes_one_pick_with_three_heaps_and_two_with_more() {
    let bot = TestBot::start_in_process().await;
    for (text, picks) in [
        ("25 25 25", 1),
        ("1 25 25", 1),
        ("0 38 37", 1),
        ("50 0 25", 1),
        ("24 24 60", 1),
        ("18 18 18 18", 1),
        ("9 12 15 18", 2),
        ("9 10 11 12 13 14", 2),
    ] {
        let board = bot.ada.run_command("nim play", json!({"position": text, "first": "me"})).await;
        let mut values = list_offered_moves(&board);
        if picks == 2 {
            let takes =
                values.iter().filter(|value| value.starts_with(char::is_alphabetic)).count();
            assert_eq!(
                takes as u64,
                board.parse_position().iter().sum::<u64>(),
                "every take is one pick"
            );
            let mut menus = board.list_controls().into_iter();
            let chooser = menus.find(|menu| menu["custom_id"].as_str().unwrap().contains("pages"));
            for page in chooser.unwrap()["options"].as_array().unwrap() {
                values.extend(list_offered_moves(
                    &bot.ada.pick_option(&board, page["value"].as_str().unwrap()).await,
                ));
            }
        }
        let position = Position::parse(Rules::DISTRIBUTIVE, text).unwrap();
        let outcome = |play| position.play(&play).unwrap().sorted();
        let reached: BTreeSet<_> =
            values.iter().map(|value| outcome(position.parse_move(value).unwrap())).collect();
        assert_eq!(reached, position.moves().map(outcome).collect(), "{text}");
    }
    for (game, text) in [
        ("distributive", "999998 999999 1000000".into()),
        ("distributive", "40 ".repeat(5)),
        ("nim", "1000000000000000000 ".repeat(8)),
    ] {
        let board = bot
            .ada
            .run_command(
                "nim play",
                json!({"game": game, "position": text, "first": "me", "level": 5}),
            )
            .await;
        assert_contains(
            &bot.ada.pick_option(&bot.ada.pick_option(&board, "0").await, "A 1").await,
            "Ada took 1 from A",
        );
    }
}

#[tokio::test]
async fn a_typed_move_brings_a_new_board_and_the_old_one_becomes_a_link() {
    let bot = TestBot::start_in_process().await;
    let old = bot.start_casual_match("3 5 9").await;
    let new = bot.ada.run_command("nim move", json!({"move": "ｂ　２"})).await;
    assert_eq!(new.parse_position(), [3, 3, 9]);
    assert!(
        bot.discord.wait_for_text(&old, &format!("/{}", new.id)).await.list_controls().is_empty()
    );

    let other = bot.bob.run_command("nim play", json!({"position": "4 5 6", "first": "me"})).await;
    assert_user_error(&bot.bob.run_command("nim move", json!({"move": "A 1"})).await, "#1, #2");
    assert_eq!(
        bot.bob.get_autocomplete_choices("nim move", "match", "").await[0]["name"],
        "#1 Your move · Ada (3, 3, 9)"
    );
    assert_contains(
        &bot.bob
            .run_command("nim move", json!({"move": "A 1", "match": other.parse_match_id()}))
            .await,
        "Bob took 1",
    );
    assert_user_error(&bot.eve.run_command("nim board", json!({"match": 1})).await, "(3, 3, 9)");
    let outsider = bot.eve.clone_with(|member| member.channel = 301);
    assert!(!outsider.run_command("nim board", json!({"match": 1})).await.contains_text("https:"));
    assert_user_error(&bot.eve.run_command("nim board", json!({})).await, "no match in progress");
}

#[tokio::test]
async fn clocks_run_out_with_nobody_pressing() {
    let bot = TestBot::start_in_process().await;
    let unanswered = bot.eve.run_command("nim seek", json!({})).await;
    let unplayed = bot.start_casual_match("4 5 6").await;
    let board =
        bot.start_match(json!({"position": "3 5 9", "first": "me", "clock": "blitz"})).await;
    let board = bot.bob.pick_option(&bot.ada.pick_option(&board, "A 1").await, "A 1").await;
    bot.advance_clock(31);
    assert_contains(&bot.discord.wait_for_text(&board, "Ada ran out of time").await, "Bob wins");
    assert!(bot.discord.get_message(unplayed.id).parse_mover().is_some());
    bot.advance_clock(900);
    bot.discord.lock_state().expire_tokens();
    bot.discord.wait_for_text(&unplayed, "counts for nothing").await;
    bot.discord.wait_for_text(&unanswered, "expired").await;
    assert_contains(
        &bot.eve.run_command("nim leaderboard", json!({})).await,
        "**1 win** Bob · 1 played",
    );
}

#[tokio::test]
async fn a_player_who_may_be_away_is_pinged() {
    let bot = TestBot::start_in_process().await;
    let seek = bot
        .ada
        .run_command("nim seek", json!({"position": "3 5 9", "first": "me", "clock": "daily"}))
        .await;
    assert!(seek.pings.is_empty());
    bot.advance_clock(300);
    let board = bot.bob.press_button(&seek, "Accept").await;
    assert_contains(&board, "No clock runs yet");
    let ping = delivery::wait_for_ping(&bot, &board).await;
    assert_eq!(ping.pings, [bot.ada.id]);
    bot.ada.pick_option(&board, "A 1").await;
    assert_eq!(delivery::wait_for_ping(&bot, &ping).await.pings, [bot.bob.id]);
    assert_eq!(bot.bob.run_command("nim move", json!({"move": "A 1"})).await.pings, [bot.ada.id]);
}

#[tokio::test]
async fn resigning_asks_first() {
    let bot = TestBot::start_in_process().await;
    let board = bot.start_casual_match("3 5 9").await;
    let board = bot.bob.pick_option(&bot.ada.pick_option(&board, "A 1").await, "A 1").await;
    assert_user_error(&bot.eve.press_button(&board, "Resign").await, "not playing");
    assert_contains(
        &bot.bob
            .press_button(&bot.bob.run_command("nim resign", json!({})).await, "Never mind")
            .await,
        "Nothing was changed",
    );
    assert_eq!(bot.query_integer("SELECT live FROM matches").await, 1);
    resign_game(&bot.bob, &board).await;
    assert_contains(&bot.discord.wait_for_text(&board, "Bob resigned").await, "Ada wins");
}

#[tokio::test]
async fn challenges_are_limited_and_block_nothing_for_their_target() {
    let bot = TestBot::start_in_process().await;
    let send_challenge = async || {
        bot.ada.run_command("nim play", json!({"opponent": bot.bob.to_user_option()})).await
    };
    let challenges = [send_challenge().await, send_challenge().await, send_challenge().await];
    assert_user_error(&bot.ada.run_command("nim seek", json!({})).await, "3 challenges waiting");
    assert!(bot.bob.run_command("nim play", json!({})).await.parse_mover().is_some());
    assert!(
        !bot.bob
            .run_command("nim move", json!({"move": "C 1"}))
            .await
            .contains_text("several matches")
    );
    assert_contains(&bot.bob.press_button(&challenges[0], "Decline").await, "declined");
    assert_contains(&bot.ada.press_button(&challenges[1], "Cancel").await, "cancelled");
    assert_user_error(&send_challenge().await, "Give them some time");
    bot.bob
        .press_button(&bot.bob.run_command("nim privacy", json!({})).await, "Refuse challenges")
        .await;
    bot.advance_clock(3600);
    assert_user_error(&send_challenge().await, "does not take challenges");
}

#[tokio::test]
async fn names_stay_text() {
    let bot = TestBot::start_in_process().await;
    let ada = bot.ada.clone_with(|member| member.name = "**@everyone** <@2> `(9)`\u{202e}".into());
    let board = ada.run_command("nim play", json!({"position": "3 5 9", "first": "me"})).await;
    assert_contains(&board, r"\*\*\@everyone\*\* \<\@2\> \`\(9\)\` vs");
    assert_eq!((board.parse_position(), board.pings), (vec![3, 5, 9], vec![]));
}
