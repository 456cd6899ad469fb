//! The process is killed.

use std::collections::HashMap;
use std::time::Duration;

use futures_util::future::join_all;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use super::start_match_in_progress;
use crate::discord::{Member, Message};
use crate::harness::TestBot;

/// Two members who play rated matches for as long as the bot answers.
struct PlayerPair {
    players: [Member; 2],
    board: Option<Message>,
    /// Each position that they were shown, with its match.
    shown: Vec<(u64, Vec<u64>)>,
}

impl PlayerPair {
    async fn send_next_interaction(&mut self, turn_index: usize) -> Option<()> {
        let [host, guest] = &self.players;
        let control =
            self.board.as_ref().and_then(|board| board.list_controls().into_iter().next());
        let reply = match control.filter(|_| {
            !self.board.as_ref().is_some_and(|board| board.components.contains("rematch"))
        }) {
            None => {
                host.try_interaction(
                    2,
                    host.build_command_data(
                        "nim play",
                        &json!({"opponent": guest.to_user_option()}),
                    ),
                    None,
                )
                .await
            }
            Some(control) => {
                let board = self.board.as_ref()?;
                let by_turn = board.parse_mover().map(|id| usize::from(id == guest.id));
                let player = &self.players[by_turn.unwrap_or(turn_index % 2)];
                let value = control["options"]
                    .as_array()
                    .map(|options| &options[options.len() / 2]["value"]);
                let data = Member::build_component_data(
                    control["custom_id"].as_str()?,
                    value.and_then(Value::as_str),
                );
                player.try_interaction(3, data, Some(board)).await
            }
        };
        let board = reply?.message;
        if !board.private {
            self.shown.extend(
                board.parse_mover().map(|_| (board.parse_match_id(), board.parse_position())),
            );
            self.board = Some(board);
        }
        Some(())
    }
}

/// `DNIM_KILLS=200` makes this the soak run.
#[tokio::test]
async fn kill_9_under_play_loses_and_repeats_nothing() {
    let kill_count =
        std::env::var("DNIM_KILLS").map_or(4, |kill_count| kill_count.parse().unwrap());
    let (mut bot, rng) = (TestBot::start_binary().await, &mut StdRng::seed_from_u64(9));
    let create_players =
        |bot: &TestBot, n: u64| [n, n + 1].map(|n| bot.discord.create_member(n, "P"));
    let mut pairs: Vec<_> = (0..6)
        .map(|n| PlayerPair {
            players: create_players(&bot, 10 + 2 * n),
            board: None,
            shown: vec![],
        })
        .collect();
    // A slow machine needs more kills before any match has been rated.
    for kill in 0..kill_count + 100 {
        if kill >= kill_count && !bot.list_ratings().await.is_empty() {
            break;
        }
        let play = join_all(pairs.iter_mut().map(async |pair| {
            for turn_index in 0..usize::MAX {
                pair.send_next_interaction(turn_index).await;
            }
        }));
        let delay = Duration::from_micros(rng.random_range(100_000..400_000));
        let killed = async {
            tokio::time::sleep(delay).await;
            bot.kill_process().await;
        };
        tokio::select! { _ = play => unreachable!(), () = killed => () }
        bot.start_process().await;
        // New players, so that the daily limit does not stop the ratings from changing.
        for (n, pair) in (0..).zip(&mut pairs).filter(|(_, pair)| {
            pair.board.as_ref().is_none_or(|b| b.contains_text("will not count"))
        }) {
            (pair.players, pair.board) = (create_players(&bot, 100 + 20 * kill + 2 * n), None);
        }
    }

    let stored: Vec<(i64, String)> = sqlx::query_as("SELECT id, games FROM matches")
        .fetch_all(&mut bot.connect_database().await)
        .await
        .unwrap();
    let positions = |games: &str| -> Vec<Value> {
        let games: Vec<Value> = serde_json::from_str(games).unwrap();
        let all = games.iter().flat_map(|game| game["positions"].as_array().unwrap().clone());
        all.filter(|heaps| *heaps != json!([0, 0, 0])).collect()
    };
    let stored: HashMap<_, _> =
        stored.iter().map(|(id, games)| (*id as u64, positions(games))).collect();
    let mut shown: HashMap<u64, Vec<Value>> = HashMap::new();
    pairs
        .iter()
        .flat_map(|pair| &pair.shown)
        .for_each(|(id, heaps)| shown.entry(*id).or_default().push(json!(heaps)));
    for (id, shown) in &mut shown {
        shown.dedup();
        // Each press names the position that it was made on, so a move played twice would store a
        // position that nobody saw. Only the very last move may have been committed and not shown.
        assert!(
            stored[id].starts_with(shown),
            "match {id}: shown {shown:?}, stored {:?}",
            stored[id]
        );
        let unseen = &stored[id][shown.len()..];
        assert!(unseen.len() <= 2, "match {id}: {unseen:?} was never shown");
    }
    let ratings = bot.list_ratings().await;
    assert!(!ratings.is_empty());
    bot.kill_process().await;
    bot.execute_sql("UPDATE standings SET rating = 0; UPDATE standings_sets SET stale = 1").await;
    bot.start_process().await;
    bot.wait_until_stored("SELECT NOT EXISTS (SELECT 1 FROM standings_sets WHERE stale)").await;
    assert_eq!(bot.list_ratings().await, ratings);
    println!(
        "{kill_count} kills, {} matches, {} positions shown",
        shown.len(),
        shown.values().map(Vec::len).sum::<usize>()
    );
}

#[tokio::test]
async fn a_restart_forfeits_nobody_and_existing_components_stay_valid() {
    let mut bot = TestBot::start_binary().await;
    let board = start_match_in_progress(&bot).await;
    bot.kill_process().await;
    // The deadline passes during a downtime of an hour.
    bot.expire_deadlines().await;
    bot.execute_sql("UPDATE last_health_check SET at = at - 3600").await;
    bot.start_process().await;
    bot.wait_until_stored("SELECT live AND deadline > unixepoch() + 100 FROM matches").await;
    assert_eq!(bot.ada.pick_option(&board, "B 2").await.parse_position(), [3, 3, 9]);
}
