//! Seeks, `/nim games`, and the pings of matches on the daily clock.

use futures_util::future::join;
use serde_json::json;

use crate::discord::{CHANNEL, Member, Message};
use crate::harness::{
    TestBot, assert_contains, assert_user_error, press_ready, resign_game, start_match,
};
use crate::privacy::erase_member;

#[tokio::test]
async fn games_lists_what_waits_for_me_then_seeks_then_matches_to_watch() {
    let bot = TestBot::start_in_process().await;
    let waiting = bot.start_match(json!({"clock": "daily", "first": "opponent"})).await;
    let my_move = bot.ada.run_command("nim play", json!({})).await;
    let watched = start_match(&bot.bob, &bot.eve, json!({})).await;
    let seek = bot.admin.run_command("nim seek", json!({})).await;
    bot.bob.clone_with(|member| member.guild = Some(999)).run_command("nim seek", json!({})).await;
    bot.wait_for_idle().await;
    let list = bot.ada.run_command("nim games", json!({})).await;
    let offsets = [my_move, waiting, seek, watched]
        .map(|board| list.content.find(&format!("/{})", board.id)).unwrap());
    assert!(offsets.is_sorted() && list.content.matches("](").count() == 4, "{list}");

    let choices = bot.ada.get_autocomplete_choices("nim move", "match", "").await;
    assert!(choices[0]["name"].as_str().unwrap().starts_with("#2 Your move · Engine"), "{choices}");
    assert_eq!(bot.ada.get_autocomplete_choices("nim board", "match", "bo").await[0]["value"], "1");
    for typed in ["1", " #1", "＃１", "#1 Their turn · Bob"] {
        assert_eq!(
            bot.ada.run_command("nim board", json!({"match": typed})).await.parse_match_id(),
            1
        );
    }
}

#[tokio::test]
async fn seeks_that_agree_pair_at_once_and_other_timed_seeks_are_withdrawn() {
    let bot = TestBot::start_in_process().await;
    let post_seek = async |member: &Member, options| member.run_command("nim seek", options).await;
    let blitz = post_seek(&bot.ada, json!({"clock": "blitz"})).await;
    let standard = post_seek(&bot.ada, json!({})).await;
    let daily = post_seek(&bot.ada, json!({"clock": "daily", "first": "me"})).await;
    assert_contains(
        &post_seek(&bot.eve, json!({"clock": "daily", "first": "me"})).await,
        "looking for",
    );

    let paired = post_seek(&bot.bob, json!({"clock": "blitz"})).await;
    assert_eq!(
        (paired.parse_match_id(), &paired.pings),
        (blitz.parse_match_id(), &vec![bot.ada.id])
    );
    bot.discord.wait_for_text(&blitz, "continues here").await;
    bot.discord.wait_for_text(&standard, "cancelled").await;
    let board = post_seek(&bot.admin, json!({"clock": "daily", "first": "opponent"})).await;
    assert_eq!(
        (board.parse_match_id(), board.parse_mover()),
        (daily.parse_match_id(), Some(bot.ada.id))
    );
}

#[tokio::test]
async fn seeks_and_matches_of_another_channel_are_neither_listed_nor_paired() {
    let bot = TestBot::start_in_process().await;
    bot.ada.run_command("nim seek", json!({})).await;
    start_match(&bot.eve, &bot.admin, json!({})).await;
    bot.wait_for_idle().await;
    let outsider = bot.bob.clone_with(|member| member.channel = 301);
    let list = outsider.run_command("nim games", json!({})).await;
    assert!(!list.contains_text("Ada") && !list.contains_text("Eve"), "{list}");
    assert_contains(&outsider.run_command("nim seek", json!({})).await, "looking for");
}

#[tokio::test]
async fn a_seek_that_is_met_from_a_thread_of_its_channel_is_played_where_it_was_made() {
    let bot = TestBot::start_in_process().await;
    let seek = bot.ada.run_command("nim seek", json!({})).await;
    bot.wait_for_idle().await;
    let in_thread = bot
        .bob
        .clone_with(|member| (member.channel, member.parent_channel_id) = (301, Some(CHANNEL)));
    let preview = in_thread.run_command("nim seek", json!({})).await;
    assert!(preview.private && preview.contains_text(&format!("/{}", seek.id)), "{preview}");
    bot.discord.wait_for_text(&seek, "Waiting for").await;
    assert_eq!(bot.discord.lock_state().list_public_messages(301).count(), 0);
}

#[tokio::test]
async fn a_move_typed_out_of_turn_is_not_played_in_another_active_match() {
    let bot = TestBot::start_in_process().await;
    bot.ada.run_command("nim play", json!({"first": "me"})).await;
    bot.ada.pick_option(&bot.start_casual_match("3 5 9").await, "A 1").await;
    assert_user_error(&bot.ada.run_command("nim move", json!({"move": "A 1"})).await, "#1, #2");
}

#[tokio::test]
async fn a_typed_move_goes_to_a_rated_match_and_not_to_the_engine_game_that_waits_for_it() {
    let bot = TestBot::start_in_process().await;
    for member in [&bot.ada, &bot.bob] {
        member.run_command("nim play", json!({"first": "me"})).await;
    }
    let board =
        press_ready([&bot.ada, &bot.bob], &bot.start_match(json!({"rated": true})).await).await;
    let mut expected = board.parse_position().to_vec();
    expected[0] -= 1;
    let board = bot.get_mover(&board).run_command("nim move", json!({"move": "A 1"})).await;
    assert_eq!(board.parse_position().to_vec(), expected);
}

#[tokio::test]
async fn a_member_is_challenged_from_their_context_menu() {
    let bot = TestBot::start_in_process().await;
    let (bob, name) =
        (bot.bob.id.to_string(), bot.discord.lock_state().commands[2]["name"].clone());
    let data = json!({"id": "601", "name": name, "type": 2, "target_id": bob, "resolved": {"users": {&bob: bot.bob.to_user_option()}}});
    let challenge = bot.ada.try_interaction(2, data, None).await.unwrap().message;
    assert_eq!((name.as_str(), &challenge.pings), (Some("Challenge to Nim"), &vec![bot.bob.id]));
    assert_contains(&bot.bob.press_button(&challenge, "Accept").await, "Ready");
}

#[tokio::test]
async fn a_daily_game_warns_once_and_tells_the_other_player_the_result() {
    let bot = TestBot::start_in_process().await;
    let (ada, bob) = (&bot.ada, &bot.bob);
    let start_daily_game = async || {
        let board =
            bot.start_match(json!({"position": "0 3 3", "first": "me", "clock": "daily"})).await;
        let board = bob.pick_option(&ada.pick_option(&board, "B 3").await, "C 1").await;
        // A ping that is still unrecorded when the clock advances would be sent again.
        bot.wait_for_idle().await;
        board
    };
    let list_pinged = async |text: &str| {
        bot.wait_for_idle().await;
        let state = bot.discord.lock_state();
        Vec::from_iter(
            state
                .list_public_messages(CHANNEL)
                .filter(|m| m.contains_text(text))
                .flat_map(|m: &Message| m.pings.clone()),
        )
    };
    let board = start_daily_game().await;
    bot.advance_clock(21 * 3600 - 1);
    assert_eq!(list_pinged("your time runs out").await, [0; 0]);
    for _ in 0..2 {
        bot.advance_clock(3600);
        assert_eq!(list_pinged("your time runs out").await, [ada.id]);
    }
    bot.advance_clock(3602);
    bot.discord.wait_for_text(&board, "ran out of time").await;
    resign_game(bob, &start_daily_game().await).await;
    assert_eq!(list_pinged("You have won").await, [bob.id, ada.id]);
    ada.pick_option(&start_daily_game().await, "C 2").await;
    assert_eq!(list_pinged("Ada has won").await, [bob.id]);
    start_daily_game().await;
    let typed = ada.run_command("nim move", json!({"move": "C 2"})).await;
    assert!(typed.pings == [bob.id] && typed.contains_text(&format!("<@{}>", bob.id)), "{typed}");
    start_daily_game().await;
    erase_member(bob).await;
    assert_eq!(list_pinged("You have won").await, [bob.id, ada.id, ada.id]);
}

#[tokio::test]
async fn a_player_gets_a_private_copy_of_the_board_in_their_own_language() {
    let bot = TestBot::start_in_process().await;
    let board = bot.start_casual_match("3 5 9").await;
    let copy = bot.bob.clone_with(|member| member.locale = "ja").press_button(&board, "🌐").await;
    assert!(
        copy.private
            && copy.contains_text("の手番")
            && copy.parse_position() == board.parse_position(),
        "{copy}"
    );
}

#[tokio::test]
async fn two_seeks_that_arrive_together_are_paired() {
    let bot = TestBot::start_in_process().await;
    let [first, second] =
        [&bot.ada, &bot.bob].map(|member| member.run_command("nim seek", json!({})));
    let (first, second) = bot.run_with_writes_blocked(2, join(first, second), async {}).await;
    assert_eq!((first.parse_match_id(), second.parse_match_id()), (1, 1));
    assert_ne!(first.contains_text("Ready"), second.contains_text("Ready"));
}
