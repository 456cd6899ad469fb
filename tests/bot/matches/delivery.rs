//! Delivery of boards and pings. No clock runs while a board is undelivered.

use std::time::Duration;

use futures_util::future::join;
use serde_json::{Value, json};

use crate::discord::{CHANNEL, Fault, Member, Message, Reply};
use crate::harness::{START_TIME, TestBot, assert_contains, press_ready, resign_game};

fn format_deadline(seconds: i64) -> String {
    format!("<t:{}:R>", START_TIME + seconds)
}

pub async fn wait_for_ping(bot: &TestBot, after: &Message) -> Message {
    let is_later_ping = |message: &&Message| message.id > after.id && !message.pings.is_empty();
    bot.discord
        .wait_until("a ping", |state| {
            state.list_public_messages(CHANNEL).find(is_later_ping).cloned()
        })
        .await
}

/// Sends an interaction whose every callback fails.
pub async fn send_unanswered_interaction(
    bot: &TestBot,
    member: &Member,
    kind: u64,
    data: Value,
    source: Option<&Message>,
) {
    bot.discord.lock_state().faults.extend([("callback", Fault::Status(502)); 3]);
    drop(member.send_interaction(kind, data, source));
    let is_exhausted = |faults: &[(&str, Fault)]| faults.iter().all(|fault| fault.0 != "callback");
    bot.discord
        .wait_until("three attempts", |state| is_exhausted(&state.faults).then_some(()))
        .await;
}

#[tokio::test]
async fn a_player_who_was_ready_long_ago_is_pinged_and_has_time_to_come_back() {
    let bot = TestBot::start_in_process().await;
    let board = bot.start_match(json!({"first": "me", "clock": "blitz"})).await;
    bot.ada.press_button(&board, "Ready").await;
    bot.advance_clock(200);
    let board = bot.bob.press_button(&board, "Ready").await;
    assert_contains(&board, &format_deadline(200 + 30 + 120));
    assert_eq!(wait_for_ping(&bot, &board).await.pings, [bot.ada.id]);
    let board = bot.bob.pick_option(&bot.ada.pick_option(&board, "A 1").await, "A 1").await;
    assert_contains(&board, &format_deadline(200 + 30));
}

#[tokio::test]
async fn overlapping_responses_leave_the_newer_board_showing() {
    let bot = TestBot::start_in_process().await;
    let board = bot.start_match(json!({})).await;
    bot.discord.lock_state().faults.push(("callback", Fault::Late(Duration::from_millis(500))));
    let (one, other) =
        join(bot.ada.press_button(&board, "Ready"), bot.bob.press_button(&board, "Ready")).await;
    assert!(one.contains_text("Waiting for") != other.contains_text("Waiting for"));
    bot.discord.wait_for_text(&board, "to move").await;
}

#[tokio::test]
async fn a_move_whose_response_fails_is_shown_later_with_a_fresh_clock() {
    let bot = TestBot::start_in_process().await;
    let board = bot.start_casual_match("3 5 9").await;
    bot.discord.lock_state().faults.extend([("PATCH", Fault::Status(503)); 4]);
    let typed = bot.ada.build_command_data("nim move", &json!({"move": "A 1"}));
    send_unanswered_interaction(&bot, &bot.ada, 2, typed, None).await;
    bot.wait_until_stored("SELECT count(*) FROM outbox_jobs").await;
    bot.advance_clock(500);
    let shown = bot.discord.wait_for_text(&board, "(2, 5, 9)").await;
    assert_contains(&shown, &format_deadline(500 + 120));
    assert_eq!(shown.parse_mover(), Some(bot.bob.id));
}

#[tokio::test]
async fn a_ping_whose_response_fails_is_sent_later_and_one_that_was_delivered_is_not_repeated() {
    let bot = TestBot::start_in_process().await;
    let board =
        bot.start_match(json!({"position": "3 5 9", "first": "me", "clock": "daily"})).await;
    let first = wait_for_ping(&bot, &board).await;
    bot.wait_for_idle().await;
    let menu = board.get_first_custom_id();
    send_unanswered_interaction(
        &bot,
        &bot.ada,
        3,
        Member::build_component_data(&menu, Some("A 1")),
        Some(&board),
    )
    .await;
    bot.advance_clock(60);
    assert_eq!(wait_for_ping(&bot, &first).await.pings, [bot.bob.id]);
    bot.wait_for_idle().await;
    assert_eq!(bot.discord.lock_state().list_public_messages(CHANNEL).count(), 2);
}

#[tokio::test]
async fn a_move_on_an_older_board_is_shown_on_the_newer() {
    let bot = TestBot::start_in_process().await;
    let older = bot.start_casual_match("3 5 9").await;
    let newer = bot.bob.run_command("nim board", json!({})).await;
    bot.discord.wait_for_text(&older, "continues here").await;
    assert_contains(&bot.ada.pick_option(&older, "A 1").await, &format!("/{}", newer.id));
    bot.discord.wait_for_text(&newer, "(2, 5, 9)").await;
}

#[tokio::test]
async fn a_two_member_board_cannot_be_moved_to_another_channel() {
    let bot = TestBot::start_in_process().await;
    let board =
        bot.start_match(json!({"position": "3 5 9", "first": "me", "clock": "daily"})).await;
    let elsewhere = bot.ada.clone_with(|member| member.channel = 301);
    for (command, options) in [("nim board", json!({})), ("nim move", json!({"move": "A 1"}))] {
        let preview = elsewhere.run_command(command, options).await;
        assert!(preview.private && preview.contains_text(&format!("/{}", board.id)), "{preview}");
    }
    let is_ping = |message: &Message| message.id > board.id && message.pings == [bot.bob.id];
    bot.discord
        .wait_until("a ping", |state| {
            state.list_public_messages(CHANNEL).any(is_ping).then_some(())
        })
        .await;
    let board = bot.discord.wait_for_text(&board, "(2, 5, 9)").await;
    assert_eq!(bot.bob.pick_option(&board, "A 1").await.parse_position(), [1, 5, 9]);
    assert_eq!(bot.discord.lock_state().list_public_messages(301).count(), 0);
}

#[tokio::test]
async fn the_wait_for_the_second_game_begins_when_it_is_shown() {
    let bot = TestBot::start_in_process().await;
    let board = press_ready([&bot.ada, &bot.bob], &bot.start_match(json!({})).await).await;
    bot.wait_for_idle().await;
    bot.discord.lock_state().faults.extend([("PATCH", Fault::Status(403)); 2]);
    resign_game(&bot.ada, &board).await;
    bot.wait_for_idle().await;
    bot.advance_clock(200);
    assert_contains(&bot.ada.run_command("nim board", json!({})).await, "Ready");
    bot.wait_until_stored(&format!("SELECT deadline = {} FROM matches", START_TIME + 500)).await;
}

#[tokio::test]
async fn deleting_the_board_does_not_prevent_a_rated_loss() {
    let bot = TestBot::start_in_process().await;
    let board = press_ready([&bot.ada, &bot.bob], &bot.start_match(json!({})).await).await;
    bot.wait_for_idle().await;
    bot.discord.lock_state().messages.remove(&board.id);
    bot.ada.press_button(&bot.ada.run_command("nim resign", json!({})).await, "Resign").await;
    let again = wait_for_ping(&bot, &board).await;
    bot.bob.press_button(&again, "Ready").await;
    bot.wait_for_idle().await;
    bot.advance_clock(301);
    bot.discord.wait_for_text(&again, "Bob: rating 1662?").await;
}

/// Sends an interaction whose handler is blocked until the bot has deferred it. `on_deferral` gets
/// the id of the deferred message before the handler resumes.
pub async fn send_deferred_interaction(
    bot: &TestBot,
    member: &Member,
    (kind, data): (u64, Value),
    source: Option<&Message>,
    on_deferral: impl FnOnce(u64),
) -> Reply {
    let mut reply = None;
    let (sender, receiver) = tokio::sync::oneshot::channel();
    let request = async { sender.send(member.send_interaction(kind, data, source)).unwrap() };
    let deferral = async {
        tokio::time::pause();
        tokio::time::advance(Duration::from_secs(2)).await;
        tokio::time::resume();
        let deferred = reply.insert(receiver.await.unwrap().await.unwrap());
        on_deferral(deferred.message.id);
    };
    bot.run_with_writes_blocked(1, request, deferral).await;
    reply.unwrap()
}

#[tokio::test]
async fn a_slow_handler_is_deferred_and_its_response_keeps_its_visibility() {
    let bot = TestBot::start_in_process().await;
    let (ada, bob) = (&bot.ada, &bot.bob);
    let options = json!({"opponent": bob.to_user_option(), "position": "3 5 9", "first": "me"});
    let thinking = send_deferred_interaction(
        &bot,
        ada,
        (2, ada.build_command_data("nim play", &options)),
        None,
        drop,
    )
    .await;
    assert_eq!(thinking.kind, 5);
    let challenge = bot.discord.wait_for_final_message(&thinking).await;
    assert!(
        challenge.id == thinking.message.id && challenge.contains_text("challenges"),
        "{challenge}"
    );
    assert_eq!(wait_for_ping(&bot, &challenge).await.pings, [bob.id]);

    let accept = Member::build_component_data(&challenge.get_first_custom_id(), None);
    assert_eq!(
        send_deferred_interaction(&bot, bob, (3, accept), Some(&challenge), drop).await.kind,
        6
    );
    bot.discord.wait_for_text(&challenge, "to move").await;

    let early = bob.build_command_data("nim move", &json!({"move": "A 1"}));
    let thinking = send_deferred_interaction(&bot, bob, (2, early), None, drop).await;
    bot.discord
        .wait_until("a retraction", |s| {
            (!s.messages.contains_key(&thinking.message.id)).then_some(())
        })
        .await;
    let error = bot.discord.wait_for_final_message(&thinking).await;
    assert!(error.private && error.contains_text("not your turn"), "{error}");
}

#[tokio::test]
async fn an_edit_keeps_the_mention_of_the_player_to_move_and_notifies_nobody() {
    let bot = TestBot::start_in_process().await;
    let board = bot.ada.pick_option(&bot.start_casual_match("3 5 9").await, "A 1").await;
    assert_eq!((board.parse_mover(), board.mentions), (Some(bot.bob.id), vec![bot.bob.id]));
    assert_eq!(bot.discord.lock_state().list_public_messages(CHANNEL).count(), 1);
}

#[tokio::test]
async fn a_timeout_in_an_archived_thread_is_shown() {
    let bot = TestBot::start_in_process().await;
    let board =
        bot.start_match(json!({"position": "3 5 9", "first": "me", "clock": "daily"})).await;
    bot.wait_for_idle().await;
    bot.discord.lock_state().archived_thread_ids.insert(CHANNEL);
    bot.advance_clock(86_401);
    bot.discord.wait_for_text(&board, "counts for nothing").await;
}

#[tokio::test]
async fn a_move_that_could_never_be_shown_costs_the_opponent_nothing() {
    let bot = TestBot::start_in_process().await;
    let board = bot.start_casual_match("5 5 9").await;
    let board = bot.bob.pick_option(&bot.ada.pick_option(&board, "A 1").await, "A 1").await;
    bot.discord.lock_state().lacks_permissions = true;
    bot.discord.lock_state().expire_tokens();
    send_unanswered_interaction(
        &bot,
        &bot.ada,
        3,
        Member::build_component_data(&board.get_first_custom_id(), Some("A 1")),
        Some(&board),
    )
    .await;
    bot.wait_until_stored(
        "SELECT delivery_pending AND NOT EXISTS (SELECT 1 FROM outbox_jobs) FROM matches",
    )
    .await;
    bot.advance_clock(121);
    bot.wait_until_stored("SELECT NOT live FROM matches").await;
    assert_contains(&bot.bob.pick_option(&board, "A 1").await, "could not reach the players");
    assert_eq!(bot.query_integer("SELECT count(*) FROM results").await, 0);
}

#[tokio::test]
async fn a_challenge_and_a_result_cannot_be_moved_to_another_channel() {
    let bot = TestBot::start_in_process().await;
    let options = json!({"opponent": bot.bob.to_user_option(), "position": "1 2 3"});
    let challenge = bot.ada.run_command("nim play", options).await;
    let elsewhere = bot.bob.clone_with(|member| member.channel = 301);
    assert!(elsewhere.run_command("nim board", json!({"match": 1})).await.private);
    bot.play_to_end(bot.bob.press_button(&challenge, "Accept").await).await;
    assert!(elsewhere.run_command("nim board", json!({"match": 1})).await.private);
    assert_eq!(bot.query_integer("SELECT channel FROM matches").await, CHANNEL as i64);
}

#[tokio::test]
async fn a_stale_press_starts_the_clock_only_if_its_response_shows_the_board() {
    let bot = TestBot::start_in_process().await;
    let board = bot.start_casual_match("3 5 9").await;
    bot.wait_for_idle().await;
    bot.discord.lock_state().lacks_permissions = true;
    bot.discord.lock_state().expire_tokens();
    let is_pending =
        "SELECT delivery_pending AND NOT EXISTS (SELECT 1 FROM outbox_jobs) FROM matches";
    for _ in 0..2 {
        let data = Member::build_component_data(&board.get_first_custom_id(), Some("A 1"));
        send_unanswered_interaction(&bot, &bot.ada, 3, data, Some(&board)).await;
        bot.wait_until_stored(is_pending).await;
    }
    assert_eq!(bot.ada.pick_option(&board, "A 1").await.parse_mover(), Some(bot.bob.id));
    bot.wait_until_stored("SELECT NOT delivery_pending FROM matches").await;
}
