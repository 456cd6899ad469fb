//! The screens of this feature, in both languages.

use serde_json::json;

use super::{ANSWERS, answer_exercise};
use crate::screens::{ScreenRecorder, record_screens};

/// The exercises whose wrong (0) or right (1) answer is recorded.
const RECORDED_ANSWERS: [(usize, usize, usize); 8] =
    [(1, 0, 1), (3, 0, 0), (5, 0, 1), (7, 0, 0), (8, 0, 1), (8, 2, 0), (11, 0, 0), (11, 1, 1)];

async fn run_scenario(recorder: &ScreenRecorder) {
    let ScreenRecorder { ada, .. } = recorder;
    let rules = recorder.run_command(ada, "nim rules", json!({})).await;
    recorder.record_screen(ada.send_component(&rules, r#""lessons""#, None).await.message);
    for (lesson_index, exercises) in ANSWERS.into_iter().enumerate() {
        for (index, answers) in exercises.iter().enumerate() {
            let id = json!({"exercise": [lesson_index, index]}).to_string();
            let exercise =
                recorder.record_screen(ada.send_component(&rules, &id, None).await.message);
            for (answer_index, answer) in answers.iter().enumerate() {
                if RECORDED_ANSWERS.contains(&(lesson_index, index, answer_index)) {
                    recorder.record_screen(answer_exercise(ada, &exercise, answer).await);
                }
            }
        }
    }
}

#[tokio::test]
async fn screens_are_unchanged() {
    insta::assert_snapshot!("screens", record_screens("lessons", run_scenario).await);
}
