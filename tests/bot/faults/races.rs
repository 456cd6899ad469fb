//! Concurrent interactions on one match, and a move that races its timeout.

use std::time::Duration;

use futures_util::future::join;
use serde_json::json;
use tokio::time::sleep;

use super::start_match_in_progress;
use crate::harness::TestBot;

const ARRIVAL_GAP: Duration = Duration::from_millis(50);

/// Both reach their handlers before either can write.
async fn run_race<T>(
    bot: &TestBot,
    one: impl Future<Output = T>,
    other: impl Future<Output = T>,
) -> (T, T) {
    bot.run_with_writes_blocked(2, join(one, other), async {}).await
}

#[tokio::test]
async fn races_end_in_exactly_one_outcome() {
    let bot = TestBot::start_in_process().await;
    let (ada, bob, eve) = (&bot.ada, &bot.bob, &bot.eve);
    let mut resignations = 0;
    for round in 0..10 {
        let board = bot.start_casual_match("3 5 9").await;
        let (one, other) =
            run_race(&bot, ada.pick_option(&board, "A 1"), ada.pick_option(&board, "B 1")).await;
        assert_eq!(
            (one.parse_position().iter().sum::<u64>(), one.parse_position()),
            (16, other.parse_position())
        );

        let seek = ada.run_command("nim seek", json!({"rated": false})).await;
        let (one, other) =
            run_race(&bot, bob.press_button(&seek, "Accept"), eve.press_button(&seek, "Accept"))
                .await;
        assert!(
            one.content == other.content
                && one.contains_text("vs Bob") != one.contains_text("vs Eve")
        );

        let board = bot.start_casual_match("0 0 3").await;
        let board = bob.pick_option(&ada.pick_option(&board, "C 1").await, "C 1").await;
        let question = ada.press_button(&board, "Resign").await;
        // They alternate in arriving later, so that each is first in the writer's queue at times.
        let resignation = async {
            sleep(ARRIVAL_GAP * (1 - round % 2)).await;
            ada.press_button(&question, "Resign").await
        };
        let last_stone = async {
            sleep(ARRIVAL_GAP * (round % 2)).await;
            match round % 2 {
                0 => ada.pick_option(&board, "C 1").await,
                _ => {
                    ada.run_command(
                        "nim move",
                        json!({"move": "C 1", "match": board.parse_match_id()}),
                    )
                    .await
                }
            }
        };
        let (resigned, moved) = run_race(&bot, resignation, last_stone).await;
        assert_ne!(resigned.contains_text("You have resigned"), moved.contains_text("Ada wins"));
        resignations += usize::from(resigned.contains_text("You have resigned"));
    }
    assert!((1..10).contains(&resignations), "each side must win some races");
    assert_eq!(bot.query_integer("SELECT count(*) FROM results").await, 20);
}

#[tokio::test]
async fn a_move_that_arrived_in_time_beats_its_timeout_however_slowly_it_is_handled() {
    let bot = TestBot::start_in_process().await;
    let (in_time, late) =
        (start_match_in_progress(&bot).await, start_match_in_progress(&bot).await);
    bot.advance_clock(119);
    let overdue = async {
        bot.advance_clock(5);
        bot.wait_for_health_checks().await;
    };
    let played =
        bot.run_with_writes_blocked(1, bot.ada.pick_option(&in_time, "A 1"), overdue).await;
    assert_eq!((played.parse_position(), played.parse_mover()), (vec![2, 5, 9], Some(bot.bob.id)));

    bot.discord.wait_for_text(&late, "Ada ran out of time").await;
    let refused = bot.ada.pick_option(&late, "A 1").await;
    assert_eq!((refused.contains_text("Ada ran out of time"), refused.parse_mover()), (true, None));
}
