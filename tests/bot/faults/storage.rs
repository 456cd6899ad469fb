//! Transactions that cannot be committed.

use futures_util::future::join_all;
use serde_json::json;

use super::start_match_in_progress;
use crate::harness::{
    TestBot, assert_contains, assert_user_error, play_rated_win, press_ready, start_match,
};

#[tokio::test]
async fn a_locked_database_gets_a_timely_error_and_costs_no_clock_time() {
    let bot = TestBot::start_binary().await;
    let board = start_match_in_progress(&bot).await;
    bot.wait_for_idle().await;
    let mut db = bot.connect_database().await;
    let deadline = bot.query_integer("SELECT unixepoch() + 5").await;
    sqlx::raw_sql("BEGIN IMMEDIATE").execute(&mut db).await.unwrap();
    sqlx::query("UPDATE matches SET deadline = ?").bind(deadline).execute(&mut db).await.unwrap();
    for reply in join_all((0..8).map(|_| bot.ada.pick_rejected_option(&board, "A 1"))).await {
        assert_user_error(&reply, "Sorry");
    }
    assert_contains(&bot.eve.run_command("nim leaderboard", json!({})).await, "Nobody");
    sqlx::raw_sql("COMMIT").execute(&mut db).await.unwrap();
    bot.wait_until_stored(&format!("SELECT deadline > {deadline} FROM matches")).await;
    assert!(bot.read_log().contains("database is locked"));
    assert_eq!(bot.ada.pick_option(&board, "A 1").await.parse_position(), [2, 5, 9]);
}

#[cfg(unix)]
#[tokio::test]
async fn a_full_disk_causes_no_partial_write() {
    let mut bot = TestBot::new().await;
    let command = crate::operating::build_size_limited_command(&bot, 4000);
    bot.child = Some(bot.spawn_bot(command).await);
    let mut board = bot.start_casual_match("150 150 150").await;
    let error_reply = loop {
        let reply = bot
            .get_mover(&board)
            .type_move(&board, if board.parse_position()[0] > 1 { "A 1" } else { "B 1" })
            .await;
        if reply.private {
            break reply;
        }
        board = reply;
    };
    assert_user_error(&error_reply, "Sorry");
    assert!(bot.read_log().contains("disk"));
    bot.kill_process().await;
    bot.start_process().await;
    let size = board.parse_position()[2];
    assert_eq!(
        bot.get_mover(&board).type_move(&board, "C 1").await.parse_position(),
        [&board.parse_position()[..2], &[size - 1]].concat()
    );
}

#[tokio::test]
async fn a_failure_or_a_panic_in_mid_transaction_is_rolled_back_and_affects_no_other_match() {
    let bot = TestBot::start_binary().await;
    play_rated_win(&bot.ada, &bot.bob).await;
    let board = press_ready([&bot.ada, &bot.bob], &bot.start_match(json!({})).await).await;
    bot.bob.press_button(&bot.bob.press_button(&board, "Resign").await, "Resign").await;
    let prompt = bot.bob.press_button(&board, "Resign").await;
    bot.execute_sql("CREATE TRIGGER fail BEFORE INSERT ON rating_changes BEGIN SELECT raise(ABORT, 'injected failure'); END").await;
    let ratings = bot.list_ratings().await;
    assert_user_error(&bot.bob.press_button(&prompt, "Resign").await, "Sorry");
    assert_eq!(
        (bot.list_ratings().await, bot.query_integer("SELECT count(*) FROM results").await),
        (ratings, 2)
    );

    // No input is known to cause a panic, so a tournament is given a pairing with no such entrant.
    bot.eve.run_command("nim tournament open", json!({})).await;
    bot.wait_for_idle().await;
    bot.execute_sql(r#"UPDATE tournaments SET stage = 'running', entrants = '[[1,true],[2,true]]', rounds = '[[{"host":0,"guest":9,"match_id":null,"result":[{"half_points":0,"games":0},{"half_points":0,"games":0}]}]]'"#).await;
    assert_user_error(&bot.eve.run_command("nim tournament standings", json!({})).await, "Sorry");
    assert!(
        bot.read_log().contains("injected failure")
            && bot.read_log().contains("index out of bounds")
    );

    // An invalid statement is not an outage, so no clock is compensated for it.
    let waiting = start_match_in_progress(&bot).await;
    bot.wait_for_idle().await;
    bot.execute_sql("ALTER TABLE admin_log RENAME TO gone").await;
    bot.execute_sql(&format!(
        "UPDATE matches SET deadline = unixepoch() - 2 WHERE id = {}",
        waiting.parse_match_id()
    ))
    .await;
    assert_user_error(&bot.admin.run_command("nim-admin log", json!({})).await, "Sorry");
    bot.discord.wait_for_text(&waiting, "Ada ran out of time").await;
    assert_contains(
        &bot.play_to_end(start_match(&bot.eve, &bot.admin, json!({"rated": false})).await).await,
        "wins",
    );
}
