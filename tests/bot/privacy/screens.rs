//! The screens of this feature, in both languages.

use serde_json::json;

use crate::screens::{ScreenRecorder, record_screens};

async fn run_scenario(recorder: &ScreenRecorder) {
    let ScreenRecorder { bob, .. } = recorder;
    let privacy = recorder.run_command(bob, "nim privacy", json!({})).await;
    recorder.press_button(bob, &privacy, "export").await;
    recorder.press_button(bob, &privacy, "erase").await;
}

#[tokio::test]
async fn screens_are_unchanged() {
    insta::assert_snapshot!("screens", record_screens("privacy", run_scenario).await);
}
