//! The screens of this feature, in both languages.

use serde_json::json;

use crate::screens::{ScreenRecorder, record_screens};

async fn run_scenario(recorder: &ScreenRecorder) {
    let ScreenRecorder { bob, bot, .. } = recorder;
    let board = recorder.run_command(bob, "nim analyze", json!({"position": "1 2 3"})).await;
    recorder.press_button(bob, &board, "analysis_details").await;
    recorder.record_screen(bob.pick_option(&board, "3 3 0").await);
    for position in ["3 5 7 9", "1 1 1e6 1e6", "3000 4000 5000 6000", "(1,2,4)+(3,4,5)+(7)"] {
        recorder.run_command(bob, "nim analyze", json!({"position": position})).await;
    }
    for position in ["12 1e18", "(12, 20) + (9)"] {
        let options = json!({"position": position, "game": "subtraction", "takes": "2 5 7"});
        recorder.run_command(bob, "nim analyze", options).await;
    }
    let options = json!({"position": "2 3", "game": "nim", "share": true});
    let nim = recorder.run_command(bob, "nim analyze", options).await;
    recorder.press_button(bob, &nim, "true]").await;

    let board = bot.ada.pick_option(&bot.start_casual_match("3 5 9").await, "A 2").await;
    let review = recorder.press_button(bob, &bot.play_to_end(board).await, "review").await;
    assert!(review.files[0].starts_with(b"\x89PNG"));
    let retry = recorder.press_button(bob, &review, "retry").await;
    let wrong = recorder.record_screen(bob.pick_option(&retry, "B 1").await);
    recorder.press_button(bob, &wrong, "reveal").await;
}

#[tokio::test]
async fn screens_are_unchanged() {
    insta::assert_snapshot!("screens", record_screens("analysis", run_scenario).await);
}
