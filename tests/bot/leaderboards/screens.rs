//! The screens of this feature, in both languages.

use serde_json::json;

use crate::harness::play_rated_win;
use crate::screens::{ScreenRecorder, record_screens};

async fn run_scenario(recorder: &ScreenRecorder) {
    let ScreenRecorder { ada, bob, .. } = recorder;
    play_rated_win(&recorder.bot.ada, &recorder.bot.bob).await;
    for command in ["nim leaderboard", "nim history"] {
        recorder.run_command(bob, command, json!({})).await;
    }
    recorder.run_command(bob, "nim profile", json!({"member": ada.to_user_option()})).await;
}

#[tokio::test]
async fn screens_are_unchanged() {
    insta::assert_snapshot!("screens", record_screens("leaderboards", run_scenario).await);
}
