//! The screens of this feature, in both languages.

use serde_json::json;

use crate::harness::play_rated_win;
use crate::screens::{ScreenRecorder, record_screens};

async fn run_scenario(recorder: &ScreenRecorder) {
    let ScreenRecorder { admin, .. } = recorder;
    let board = play_rated_win(&recorder.bot.ada, &recorder.bot.bob).await;
    recorder.run_command(admin, "nim-admin void", json!({"match": board.parse_match_id()})).await;
    recorder.run_command(admin, "nim-admin settings", json!({})).await;
    recorder.run_command(admin, "nim-admin timezone", json!({"zone": "GMT+9"})).await;
    recorder.run_command(admin, "nim-admin export", json!({})).await;
}

#[tokio::test]
async fn screens_are_unchanged() {
    insta::assert_snapshot!("screens", record_screens("admin", run_scenario).await);
}
