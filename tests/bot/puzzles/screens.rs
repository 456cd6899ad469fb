//! The screens of this feature, in both languages.

use serde_json::json;

use crate::discord::CHANNEL;
use crate::harness::find_best_move;
use crate::screens::{ScreenRecorder, press_by_id, record_screens};

async fn run_scenario(recorder: &ScreenRecorder) {
    let ScreenRecorder { bot, ada, bob, .. } = recorder;
    let puzzle = recorder.run_command(bob, "nim puzzle", json!({})).await;
    recorder.record_screen(bob.pick_option(&puzzle, "C 1").await);
    let rush = recorder.run_command(ada, "nim puzzle", json!({"mode": "rush"})).await;
    recorder.record_screen(ada.type_move(&rush, &find_best_move(Default::default(), &rush)).await);
    recorder.run_command(ada, "nim puzzle", json!({"game": "subtraction"})).await;

    let problem = recorder.run_command(ada, "nim problem", json!({"position": "6 13 18"})).await;
    let puzzle = recorder.press_button(bob, &problem, "solve_problem").await;
    recorder.record_screen(bob.pick_option(&puzzle, "C 6").await);
    let confirmation = recorder.press_button(ada, &problem, "end_problem").await;
    recorder.press_button(ada, &confirmation, "end_problem").await;
    recorder.find_post(CHANNEL, "solve_problem").await;

    let race = recorder.run_command(ada, "nim puzzle", json!({"mode": "race"})).await;
    let rush = recorder.press_button(bob, &race, "enter_race").await;
    let rush = bob.type_move(&rush, &find_best_move(Default::default(), &rush)).await;
    recorder.record_screen(bob.pick_option(&rush, "C 1").await);
    press_by_id(ada, &race, "enter_race").await;
    bot.advance_clock(3);
    recorder.find_post(CHANNEL, "enter_race").await;
}

#[tokio::test]
async fn screens_are_unchanged() {
    insta::assert_snapshot!("screens", record_screens("puzzles", run_scenario).await);
}
