//! Input that Discord's own client never sends.

use serde_json::{Value, json};

use super::start_match_in_progress;
use crate::discord::Message;
use crate::harness::{TestBot, assert_contains, assert_user_error};

#[track_caller]
fn assert_private_error(message: &Message, reason: &str) {
    assert_contains(message, reason);
    assert!(message.private, "{message}");
}

#[tokio::test]
async fn forged_components_and_the_longest_options_change_nothing() {
    let bot = TestBot::start_binary().await;
    let board = start_match_in_progress(&bot).await;
    bot.wait_for_idle().await;
    let checksum_sql = "SELECT sum(revision + deadline + live + assisted) + count(*) FROM matches";
    let checksum = bot.query_integer(checksum_sql).await;
    let menu_id = board.get_first_custom_id();
    // The match's key and revision.
    let revision = serde_json::from_str::<Value>(&menu_id).unwrap()["pick"][0]["match"].take();
    let (key, max_page) = (&revision[0], u32::MAX);
    let cases = [
        (json!("nim:1:2"), "out of date"),
        (json!(null), "out of date"),
        (json!({"pick": [{"match": revision}, 0]}), "out of date"),
        (json!({"undo": revision}), "only for games against the engine"),
        (json!({"hint": key}), "only for games against the engine"),
        (json!({"hint": 1}), "no such match"),
        (json!({"hint": -1}), "no such match"),
        (json!({"accept": revision}), "already begun"),
        (json!({"cancel": revision}), "already begun"),
        (json!({"ready": revision}), "already begun"),
        (json!({"rematch": key}), "out of date"),
        (json!({"resign_sure": [key, 9]}), "out of date"),
        (json!({"review": [key, null, 0]}), "once it is over"),
        (json!({"say": [{"match": revision}, u64::MAX]}), "Write all 3 heaps"),
        (json!({"lesson": 99}), "out of date"),
        (json!({"enforce": ["end", key]}), "Manage Server"),
        (json!({"plot": ["nim", false, [], true]}), "not 0"),
        (json!({"plot": ["21", true, [1, 2], true]}), "no misère"),
        (json!({"leaderboard": ["rating", "other", 1, max_page]}), "not rated"),
        (json!({"leaderboard": ["wins", "nim", 1, max_page]}), "Nobody is listed"),
        (json!({"history": [bot.bob.id, max_page]}), "No finished matches"),
        (json!({"standings": [1, max_page]}), "no tournament"),
    ];
    for (id, reason) in cases {
        assert_private_error(
            &bot.ada.send_component(&board, &id.to_string(), None).await.message,
            reason,
        );
    }
    let daily = json!({"pick": [{"daily": i64::MAX}, 0]}).to_string();
    let values = ["A 0", "A 99", "9 9 9", "0", &"9".repeat(100), "'; DROP TABLE matches; --"];
    for (id, value) in values.map(|value| (&menu_id, value)).into_iter().chain([(&daily, "A 1")]) {
        let response = bot.ada.send_component(&board, id, Some(value)).await;
        let reason = bot.discord.wait_for_follow_up(&response).await;
        assert!(
            response.message.content == board.content
                && reason.private
                && !reason.contains_text("Sorry"),
            "{value}: {reason}"
        );
    }
    let pages = json!({"pages": {"match": revision}}).to_string();
    for page in ["0", "-1", "x", &usize::MAX.to_string()] {
        let response = bot.ada.send_component(&board, &pages, Some(page)).await;
        assert_eq!((response.kind, &response.message.components), (7, &board.components), "{page}");
    }
    for text in ["9".repeat(1400), "😀".repeat(1400), "1 ".repeat(700), "`@everyone` ".repeat(100)]
    {
        for (command, option) in
            [("nim play", "position"), ("nim analyze", "position"), ("nim move", "move")]
        {
            let response = bot.ada.run_command(command, json!({option: text})).await;
            assert!(
                response.private
                    && !response.contains_text("Sorry")
                    && response.content.len() < 300,
                "{response}"
            );
        }
    }
    assert_user_error(
        &bot.ada.run_command("nim review", json!({"match": 1u64 << 53})).await,
        "no such match",
    );
    assert_eq!(bot.query_integer(checksum_sql).await, checksum);
}
