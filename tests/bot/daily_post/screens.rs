//! The screens of this feature, in both languages.

use serde_json::json;

use crate::discord::CHANNEL;
use crate::screens::{ScreenRecorder, record_screens};

async fn run_scenario(recorder: &ScreenRecorder) {
    let ScreenRecorder { ada, admin, .. } = recorder;
    recorder.run_command(admin, "nim-admin daily", json!({})).await;
    let post = recorder.find_post(CHANNEL, "solve").await;
    recorder.press_button(ada, &post, "solve").await;
    recorder.press_button(ada, &post, "daily_ping").await;
}

#[tokio::test]
async fn screens_are_unchanged() {
    insta::assert_snapshot!("screens", record_screens("daily_post", run_scenario).await);
}
