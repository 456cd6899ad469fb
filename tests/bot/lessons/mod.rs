//! The lessons.

mod screens;

use serde_json::json;

use crate::discord::{Member, Message};
use crate::harness::{TestBot, assert_contains, assert_user_error};
use crate::screens::press_by_id;

/// A wrong and a right answer to each exercise, by lesson. One digit is a Grundy value.
const ANSWERS: [&[[&str; 2]]; 12] = [
    &[["A 1", "A 5"]],
    &[["B 1", "B 3"]],
    &[["C 1", "A 2"]],
    &[["C 1", "3 3 0"]],
    &[["C 1", "B 2"]],
    &[["C 2", "C 4"], ["C 1", "C 6"], ["C 10", "C 2"]],
    &[["14", "16"]],
    &[["0", "2"], ["1", "3"], ["A 1", "A 4"]],
    &[["4", "3"], ["C 1", "A 3"], ["A 2", "B 7"]],
    &[["C 1", "B 2"], ["C 1", "24 24 0"], ["A 1", "A 10"]],
    &[["D 12", "D 5"], ["E 1", "4 4 5 5 0"]],
    &[["D 13", "A 3"], ["D 7", "4 5 6 0"]],
];

async fn answer_exercise(member: &Member, exercise: &Message, answer: &str) -> Message {
    match answer.len() {
        1 => member.press_button(exercise, answer).await,
        _ => member.type_move(exercise, answer).await,
    }
}

/// Presses the only button of `result`.
async fn press_result_button(member: &Member, result: &Message) -> Message {
    member.send_component(result, &result.get_first_custom_id(), None).await.message
}

async fn open_next_lesson(member: &Member) -> Message {
    press_by_id(member, &member.run_command("nim rules", json!({})).await, "lesson").await
}

#[tokio::test]
async fn the_course_refutes_wrong_answers_and_keeps_progress() {
    let bot = TestBot::start_in_process().await;
    let ada = &bot.ada;
    for (exercises, number) in ANSWERS.into_iter().zip(1..) {
        let mut exercise = open_next_lesson(ada).await;
        for &[wrong, right] in exercises {
            assert_contains(&exercise, &format!("Lesson {number} of 12"));
            let result = answer_exercise(ada, &exercise, wrong).await;
            assert_contains(&result, "❌");
            assert_contains(&result, if wrong.len() == 1 { "= **" } else { "opponent wins with" });
            let result =
                answer_exercise(ada, &press_result_button(ada, &result).await, right).await;
            assert_contains(&result, "✅");
            exercise = press_result_button(ada, &result).await;
        }
    }
    assert_eq!(open_next_lesson(ada).await.content.matches('✅').count(), 12);
}

#[tokio::test]
async fn a_member_who_finished_the_released_course_continues_with_the_first_new_lesson() {
    let bot = TestBot::start_in_process().await;
    bot.execute_sql(&format!("INSERT INTO members (member, lessons) VALUES ({}, 7)", bot.ada.id))
        .await;
    let exercise = open_next_lesson(&bot.ada).await;
    assert_contains(&exercise, "A Grundy table");
    // Neither a part of the next lesson nor a whole earlier one changes the progress.
    assert_contains(&answer_exercise(&bot.ada, &exercise, "2").await, "✅");
    let list = bot.ada.press_button(&exercise, "All lessons").await;
    answer_exercise(&bot.ada, &bot.ada.press_button(&list, "1").await, "A 5").await;
    assert_eq!(bot.query_integer("SELECT lessons FROM members").await, 7);
}

#[tokio::test]
async fn a_lesson_does_not_solve_the_daily_puzzle() {
    let bot = TestBot::start_in_process().await;
    let ada = &bot.ada;
    let puzzle = ada.run_command("nim puzzle", json!({})).await;
    bot.execute_sql("UPDATE puzzles SET position = '(5, 9, 13)'").await;
    let exercise = ada.send_component(&puzzle, r#"{"lesson":5}"#, None).await.message;
    assert_user_error(&ada.type_move(&exercise, "C 2").await, "today's puzzle");
    assert_contains(&ada.type_move(&exercise, "C 4").await, "✅");
}
