//! Uploads, pings, retries, rate limits and the outbox's queues.

use std::time::Duration;

use serde_json::json;

use super::start_match_in_progress;
use crate::discord::{CHANNEL, Fault, Member, Message};
use crate::harness::{TestBot, assert_contains, play_rated_win};

fn list_pings(bot: &TestBot, user_id: u64) -> Vec<Message> {
    let state = bot.discord.lock_state();
    state
        .list_public_messages(CHANNEL)
        .filter(|message| message.pings.contains(&user_id))
        .cloned()
        .collect()
}

#[tokio::test]
async fn each_file_of_a_message_is_uploaded_under_its_own_index() {
    let bot = TestBot::start_in_process().await;
    play_rated_win(&bot.ada, &bot.bob).await;
    let export = bot.admin.run_command("nim-admin export", json!({})).await;
    assert!(export.files.len() > 1, "{export}");
}

#[tokio::test]
async fn a_challenge_is_one_message_with_content_until_its_first_update() {
    let bot = TestBot::start_in_process().await;
    let options = json!({"opponent": bot.bob.to_user_option(), "position": "3 5 9"});
    let challenge = bot.ada.run_command("nim play", options).await;
    assert_eq!((challenge.layout, &challenge.pings), (false, &vec![bot.bob.id]));
    let board = bot.bob.press_button(&challenge, "Accept").await;
    assert_eq!((board.layout, board.id), (true, challenge.id));
    assert_eq!(list_pings(&bot, bot.bob.id).len(), 1);
}

#[tokio::test]
async fn a_board_with_too_many_rows_for_content_is_followed_by_its_ping() {
    let bot = TestBot::start_in_process().await;
    let options =
        json!({"game": "nim", "position": "20 20 20 20 20 20 20", "first": "me", "clock": "daily"});
    bot.start_match(options).await;
    let board = bot.ada.run_command("nim move", json!({"move": "A 1"})).await;
    assert!(board.layout && board.list_rows().len() > 5, "{board}");
    bot.wait_for_idle().await;
    let pings = list_pings(&bot, bot.bob.id);
    let later_pings = Vec::from_iter(pings.iter().filter(|ping| ping.id >= board.id));
    assert!(matches!(later_pings[..], [ping] if !ping.layout), "{later_pings:?}");
}

#[tokio::test]
async fn an_update_that_was_acknowledged_but_lost_is_sent_again() {
    let bot = TestBot::start_in_process().await;
    let board = bot.start_casual_match("3 5 9").await;
    bot.wait_for_idle().await;
    bot.discord.lock_state().faults.push(("callback", Fault::LoseUpdate));
    let data = Member::build_component_data(&board.get_first_custom_id(), Some("A 1"));
    drop(bot.ada.send_interaction(3, data, Some(&board)));
    let board = bot.discord.wait_for_text(&board, "(2, 5, 9)").await;
    assert_eq!(board.parse_mover(), Some(bot.bob.id));
}

#[tokio::test]
async fn a_response_that_discord_rejects_is_replaced_by_an_apology() {
    let bot = TestBot::start_in_process().await;
    bot.discord.lock_state().faults.push(("callback", Fault::Status(400)));
    assert_contains(&bot.ada.run_command("nim rules", json!({})).await, "something went wrong");
}

#[tokio::test]
async fn a_follow_up_whose_response_is_lost_pings_once() {
    let mut bot = TestBot::start_in_process().await;
    bot.discord.lock_state().faults.push(("POST /api/v10/webhooks", Fault::LoseReply));
    bot.start_match(json!({"position": "3 5 9", "first": "me", "clock": "daily"})).await;
    // A shutdown waits for the interaction, with all of its retries.
    bot.stop_task().await;
    assert!(bot.discord.lock_state().faults.is_empty());
    assert_eq!(list_pings(&bot, bot.ada.id).len(), 1);
}

#[tokio::test]
async fn no_health_probe_is_sent_during_a_ban() {
    let bot = TestBot::start_in_process().await;
    bot.start_match(json!({"position": "3 5 9", "clock": "blitz"})).await;
    bot.wait_for_idle().await;
    bot.discord.lock_state().faults.push(("GET", Fault::Ban(Duration::from_secs(600))));
    bot.advance_clock(10);
    bot.discord.wait_until("the ban", |state| state.faults.is_empty().then_some(())).await;
    bot.wait_for_health_checks().await;
    assert_eq!(bot.discord.lock_state().banned_request_count, 0);
}

#[tokio::test]
async fn no_clock_expires_while_only_the_cached_gateway_url_is_served() {
    let bot = TestBot::start_in_process().await;
    start_match_in_progress(&bot).await;
    bot.wait_for_idle().await;
    bot.discord.lock_state().persistent_faults.push(("/users/".into(), Fault::Status(503)));
    bot.advance_clock(1000);
    bot.wait_for_health_checks().await;
    bot.wait_for_health_checks().await;
    assert_eq!(bot.query_integer("SELECT live FROM matches").await, 1);
}

/// Starts two matches whose boards can be edited only through their channel, and blanks both.
async fn create_stale_boards(bot: &TestBot) -> [Message; 2] {
    let boards = [bot.start_casual_match("3 5 9").await, bot.start_casual_match("4 6 9").await];
    bot.wait_for_idle().await;
    let mut state = bot.discord.lock_state();
    state.expire_tokens();
    for board in &boards {
        state.messages.get_mut(&board.id).unwrap().content = "stale".into();
    }
    boards
}

async fn enqueue_board(bot: &TestBot, board: &Message) {
    bot.execute_sql(&format!(
        "INSERT INTO outbox_jobs (channel, job) VALUES ({CHANNEL}, json_object('board', {}))
        ON CONFLICT DO UPDATE SET revision = revision + 1",
        board.parse_match_id()
    ))
    .await;
}

#[tokio::test]
async fn a_repeatedly_failing_job_is_postponed_and_retried() {
    let bot = TestBot::start_in_process().await;
    let [failing, other] = create_stale_boards(&bot).await;
    let fault = (format!("messages/{}", failing.id), Fault::Status(500));
    bot.discord.lock_state().persistent_faults.push(fault);
    enqueue_board(&bot, &failing).await;
    enqueue_board(&bot, &other).await;
    bot.discord.wait_for_text(&other, "(4, 6, 9)").await;
    assert_contains(&bot.discord.get_message(failing.id), "stale");

    bot.discord.lock_state().persistent_faults.clear();
    bot.advance_clock(30);
    bot.discord.wait_for_text(&failing, "(3, 5, 9)").await;
}

#[tokio::test]
async fn a_repeatedly_enqueued_job_starves_no_other() {
    let bot = TestBot::start_in_process().await;
    let [busy, other] = create_stale_boards(&bot).await;
    // Each edit lasts long enough for its job to be enqueued again before it completes.
    bot.discord.lock_state().latency = Duration::from_millis(500);
    enqueue_board(&bot, &busy).await;
    enqueue_board(&bot, &other).await;
    let enqueue_repeatedly = async {
        loop {
            enqueue_board(&bot, &busy).await;
            tokio::time::sleep(Duration::from_millis(50)).await;
        }
    };
    tokio::select! {
        _ = bot.discord.wait_for_text(&other, "(4, 6, 9)") => (),
        () = enqueue_repeatedly => unreachable!(),
    }
}

#[tokio::test]
async fn the_most_verbose_log_contains_no_token() {
    let mut bot = TestBot::new().await;
    let mut command = bot.build_dnim_command();
    command.env("RUST_LOG", "trace,serenity=trace,serenity::gateway::shard=trace,hyper=trace");
    bot.child = Some(bot.spawn_bot(command).await);
    start_match_in_progress(&bot).await;
    // Dropping `bot` searches the log for tokens.
    assert!(bot.read_log().contains("TRACE"));
}
