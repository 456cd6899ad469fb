//! The screens of this feature, in both languages.

use serde_json::json;

use crate::discord::{CHANNEL, Message};
use crate::harness::find_best_move;
use crate::screens::{ScreenRecorder, press_by_id, record_screens};

/// Ada plays perfectly, and Bob takes one stone at a time.
async fn play_to_end(recorder: &ScreenRecorder, mut board: Message) -> Message {
    let ScreenRecorder { ada, bob, .. } = recorder;
    while let Some(mover) = board.parse_mover() {
        let first_move = board.list_controls()[0]["options"][0]["value"].take();
        board = match mover == ada.id {
            true => ada.type_move(&board, &find_best_move(Default::default(), &board)).await,
            false => bob.pick_option(&board, first_move.as_str().unwrap()).await,
        };
    }
    recorder.record_screen(board)
}

async fn run_scenario(recorder: &ScreenRecorder) {
    let ScreenRecorder { ada, bob, admin, .. } = recorder;
    let easy =
        recorder.press_button(ada, &ada.run_command("nim rules", json!({})).await, "easy").await;
    recorder.record_screen(bob.pick_rejected_option(&easy, "B 1").await);
    play_to_end(recorder, easy).await;
    let lost = ada.run_command("nim play", json!({"position": "3 5 10", "level": 5})).await;
    let lost = recorder.record_screen(ada.pick_option(&lost, "A 1").await);
    recorder.press_button(ada, &lost, "hint").await;
    press_by_id(ada, &recorder.press_button(ada, &lost, "resign").await, "resign_sure").await;
    recorder.find_post(CHANNEL, "rematch").await;

    let options = json!({"opponent": bob.to_user_option(), "position": "7 9 12", "first": "me"});
    let board = press_by_id(bob, &ada.run_command("nim play", options).await, "accept").await;
    let board = bob.pick_option(&ada.pick_option(&board, "B 2").await, "A 1").await;
    recorder.record_screen(ada.pick_option(&board, "12 13 0").await);
    recorder.run_command(ada, "nim play", json!({"position": "3 28 54", "first": "me"})).await;
    recorder.run_command(ada, "nim play", json!({"game": "21"})).await;
    let options = json!({"position": "5 8 13 17", "first": "me"});
    let four_heaps = recorder.run_command(ada, "nim play", options).await;
    recorder.record_screen(ada.pick_option(&four_heaps, "2").await);
    recorder.run_command(admin, "nim seek", json!({"clock": "blitz"})).await;
    recorder.run_command(ada, "nim games", json!({})).await;

    let options = json!({"opponent": bob.to_user_option()});
    let challenge = recorder.run_command(ada, "nim play", options).await;
    let mut board = recorder.press_button(bob, &challenge, "accept").await;
    for _ in 0..2 {
        press_by_id(ada, &board, "ready").await;
        board = play_to_end(recorder, recorder.press_button(bob, &board, "ready").await).await;
    }
}

#[tokio::test]
async fn screens_are_unchanged() {
    insta::assert_snapshot!("screens", record_screens("matches", run_scenario).await);
}
