//! Matches through a user install, and private games.

use serde_json::json;

use super::delivery::send_unanswered_interaction;
use crate::discord::{CHANNEL, Member, UserInstallContext};
use crate::harness::{TestBot, assert_contains, assert_user_error, resign_game, start_match};

const USER_INSTALL_CHANNEL: u64 = 900;

fn create_user_install_members(bot: &TestBot, context: UserInstallContext) -> [Member; 3] {
    [&bot.ada, &bot.bob, &bot.eve]
        .map(|member| member.in_user_install(context, USER_INSTALL_CHANNEL))
}

#[tokio::test]
async fn two_friends_play_and_review_a_casual_match_that_no_guild_records() {
    use UserInstallContext::*;
    for context in [DirectMessage, GroupDirectMessage, ForeignGuild { can_use_external_apps: true }]
    {
        let bot = TestBot::start_in_process().await;
        let [ada, bob, eve] = create_user_install_members(&bot, context);
        let options = json!({"opponent": bob.to_user_option(), "rated": true});
        assert_user_error(
            &ada.run_command("nim play", options).await,
            "Rated matches need a server",
        );
        let mut board = start_match(&ada, &bob, json!({})).await;
        assert_contains(&board, "casual");
        while let Some(mover_id) = board.parse_mover() {
            let mover = if mover_id == ada.id { &ada } else { &bob };
            let first_move = board.list_controls()[0]["options"][0]["value"].take();
            board = mover.pick_option(&board, first_move.as_str().unwrap()).await;
        }
        assert_contains(&bob.press_button(&board, "Review").await, "Accuracy");
        assert_contains(&bob.press_button(&board, "Rematch").await, "challenges");
        let stranger = eve.in_user_install(GroupDirectMessage, USER_INSTALL_CHANNEL + 1);
        for member in [&stranger, &bot.ada] {
            let review = member.run_command("nim review", json!({"match": 1})).await;
            assert_user_error(&review, "no such match");
        }
        let sql = "SELECT (SELECT count(*) FROM standings) + (SELECT max(guild) FROM names)
            + (SELECT max(guild) FROM matches)";
        assert_eq!(bot.query_integer(sql).await, 0);
    }
}

#[tokio::test]
async fn a_user_install_times_out_only_a_board_that_was_shown() {
    let bot = TestBot::start_in_process().await;
    let [ada, bob, _] = create_user_install_members(&bot, UserInstallContext::DirectMessage);
    let mut boards = Vec::new();
    for _ in 0..2 {
        let options = json!({"position": "5 5 9", "first": "me", "clock": "daily"});
        let board = start_match(&ada, &bob, options).await;
        boards.push(bob.pick_option(&ada.pick_option(&board, "A 1").await, "A 1").await);
    }
    boards[1] = ada.pick_option(&boards[1], "B 1").await;
    bot.wait_for_idle().await;
    bot.advance_clock(3600);
    bot.discord.lock_state().expire_tokens();
    let elsewhere =
        bob.in_user_install(UserInstallContext::GroupDirectMessage, USER_INSTALL_CHANNEL + 1);
    let typed = elsewhere.run_command("nim move", json!({"move": "A 1", "match": 2})).await;
    assert_user_error(&typed, "cannot update that board from here");
    let data = Member::build_component_data(&boards[1].get_first_custom_id(), Some("A 1"));
    send_unanswered_interaction(&bot, &bob, 3, data, Some(&boards[1])).await;
    bot.wait_until_stored("SELECT sum(delivery_pending) FROM matches").await;
    bot.advance_clock(60);
    bot.wait_for_idle().await;
    bot.advance_clock(86_401);
    bot.wait_until_stored("SELECT sum(live) = 0 FROM matches").await;
    assert_contains(&ada.pick_option(&boards[0], "A 1").await, "Ada ran out of time");
    assert_contains(&ada.pick_option(&boards[1], "A 1").await, "counts for nothing");
}

#[tokio::test]
async fn where_responses_are_forced_private_a_member_can_play_only_the_engine() {
    let bot = TestBot::start_in_process().await;
    let context = UserInstallContext::ForeignGuild { can_use_external_apps: false };
    let [ada, bob, _] = create_user_install_members(&bot, context);
    let challenge = ada.run_command("nim play", json!({"opponent": bob.to_user_option()})).await;
    assert_user_error(&challenge, "Use External Apps");
    let board = ada.run_command("nim play", json!({})).await;
    assert_contains(&ada.pick_option(&board, "A 1").await, "Ada took 1 from A");
}

#[tokio::test]
async fn a_game_from_a_private_screen_stays_private() {
    let bot = TestBot::start_in_process().await;
    let ada = &bot.ada;
    let rules = ada.run_command("nim rules", json!({})).await;
    let board = ada.press_button(&rules, "Play an easy game").await;
    assert!(!board.components.contains("🌐"));
    assert_user_error(
        &bot.bob.run_command("nim board", json!({"match": 1})).await,
        "no such match",
    );
    let prompt = ada.press_button(&board, "Resign").await;
    let board = ada.press_button(&prompt, "Never mind").await;
    assert_eq!(
        ada.run_command("nim board", json!({})).await.parse_position(),
        board.parse_position()
    );
    let won = bot.play_to_end(board).await;
    let next = ada.press_button(&won, "Play level 2").await;
    let next =
        ada.run_command("nim move", json!({"move": "C 1", "match": next.parse_match_id()})).await;
    let lost = resign_game(ada, &next).await;
    assert_contains(&lost, "Ada resigned");
    assert!(ada.press_button(&lost, "Rematch").await.parse_mover().is_some());
    for (viewer, expected) in [(ada, true), (&bot.bob, false)] {
        let history =
            viewer.run_command("nim history", json!({"member": ada.to_user_option()})).await;
        assert_eq!(history.contains_text("Engine"), expected, "{history}");
    }
    bot.wait_for_idle().await;
    assert_eq!(bot.discord.lock_state().list_public_messages(CHANNEL).count(), 0);
}
