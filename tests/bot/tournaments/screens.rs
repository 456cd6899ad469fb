//! The screens of this feature, in both languages.

use serde_json::json;

use crate::discord::CHANNEL;
use crate::screens::{ScreenRecorder, press_by_id, record_screens};

async fn run_scenario(recorder: &ScreenRecorder) {
    let ScreenRecorder { ada, bob, admin, .. } = recorder;
    let arena =
        json!({"format": "arena", "name": "Friday Arena", "starts": "fri 20:00", "weekly": true});
    recorder.run_command(&admin.clone_with(|m| m.channel += 1), "nim tournament open", arena).await;
    let standings = recorder.find_post(CHANNEL + 1, "join").await;
    recorder.press_button(ada, &standings, "series_reminders").await;
    recorder.press_button(ada, &standings, "series_table").await;

    recorder.run_command(ada, "nim tournament open", json!({})).await;
    let standings = recorder.find_post(CHANNEL, "join").await;
    press_by_id(ada, &standings, "join").await;
    recorder.press_button(bob, &standings, "join").await;
    press_by_id(ada, &standings, "start").await;
    recorder.find_post(CHANNEL, "my_board").await;
    recorder.find_post(standings.id, "my_board").await;

    let league = json!({"format": "league", "name": "Spring League"});
    recorder.run_command(admin, "nim tournament open", league).await;
    let standings = recorder.find_post(CHANNEL, "league_fixtures").await;
    for member in [ada, bob, admin] {
        press_by_id(member, &standings, "join").await;
    }
    let fixtures = recorder.press_button(admin, &standings, "league_fixtures").await;
    let prompt = recorder.record_screen(admin.pick_option(&fixtures, "0").await);
    let challenge = press_by_id(admin, &prompt, "true").await;
    let board = press_by_id(ada, &challenge, "accept").await;
    for _ in 0..2 {
        let prompt = press_by_id(admin, &board, "resign").await;
        admin.send_component(&prompt, &prompt.get_first_custom_id(), None).await;
    }
    recorder.find_post(CHANNEL, "league_fixtures").await;
    recorder.run_command(ada, "nim tournament standings", json!({})).await;
}

#[tokio::test]
async fn screens_are_unchanged() {
    insta::assert_snapshot!("screens", record_screens("tournaments", run_scenario).await);
}
