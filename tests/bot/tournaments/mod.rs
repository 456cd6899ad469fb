//! Tournaments in rounds, and helpers for every format.

mod arena;
mod calendar;
mod league;
mod limits;
mod podiums;
mod screens;
mod series;
mod term;

use std::collections::HashSet;

use serde_json::{Value, json};

use crate::discord::{CHANNEL, Fault, Member, Message, State};
use crate::harness::{
    START_TIME, TestBot, assert_contains, assert_user_error, press_ready, resign_game,
};

async fn open_blitz_tournament(bot: &TestBot, entrants: &[Member]) -> Message {
    open_tournament_with(bot, json!({"clock": "blitz"}), entrants).await
}

/// Opens a tournament as Ada, enters `entrants`, and returns the standings message.
pub async fn open_tournament_with(bot: &TestBot, options: Value, entrants: &[Member]) -> Message {
    assert_contains(&bot.ada.run_command("nim tournament open", options).await, "is open");
    let standings = wait_for_post(bot, CHANNEL, "Open for entries").await;
    for member in entrants {
        member.press_button(&standings, "Join").await;
    }
    standings
}

/// Waits for a public message in `channel` that contains `text`.
pub async fn wait_for_post(bot: &TestBot, channel: u64, text: &str) -> Message {
    bot.discord
        .wait_until(text, |state| {
            state.list_public_messages(channel).rfind(|m| m.contains_text(text)).cloned()
        })
        .await
}

/// Waits for the board at `index` in the thread of `standings`.
pub async fn wait_for_board(bot: &TestBot, standings: &Message, index: usize) -> Message {
    bot.discord
        .wait_until("a board", |state| list_boards(state, standings.id).get(index).cloned())
        .await
}

/// Both players press Ready, and `loser` resigns both games.
pub async fn play_tournament_win(winner: &Member, loser: &Member, board: &Message) {
    let board = press_ready([winner, loser], board).await;
    for _ in 0..2 {
        resign_game(loser, &board).await;
    }
}

pub fn list_boards(state: &State, thread: u64) -> Vec<Message> {
    state
        .list_public_messages(thread)
        .filter(|message| message.contains_text(" · #"))
        .cloned()
        .collect()
}

pub fn find_players<'a>(entrants: &'a [Member], board: &Message) -> [&'a Member; 2] {
    let players: Vec<_> = entrants
        .iter()
        .filter(|member| board.contains_text(&format!("<@{}>", member.id)))
        .collect();
    players.try_into().ok().unwrap()
}

#[tokio::test]
async fn nine_players_finish_despite_a_no_show_and_a_restart() {
    let mut bot = TestBot::start_binary().await;
    let entrants: Vec<_> =
        (11..20).map(|n| bot.discord.create_member(n, &format!("P{n}"))).collect();
    let standings = open_blitz_tournament(&bot, &entrants).await;
    assert_user_error(&bot.eve.press_button(&standings, "Start").await, "organiser or an admin");
    bot.discord
        .lock_state()
        .faults
        .extend([("/threads", Fault::LoseReply), ("POST /api/v10/channels/14", Fault::LoseReply)]);
    assert_contains(&bot.ada.press_button(&standings, "Start").await, "Swiss · round 1 of 4");

    let (thread, mut previous_pairs, mut absent) = (standings.id, HashSet::new(), 0);
    for round in 0..4 {
        if round == 1 {
            // The round is committed, and its posts are under way.
            bot.kill_process().await;
            bot.start_process().await;
        }
        let round_posted = |state: &State| {
            list_boards(state, thread).get(4 * round..4 * round + 4).map(<[_]>::to_vec)
        };
        for (index, board) in
            bot.discord.wait_until("four boards", round_posted).await.into_iter().enumerate()
        {
            let players = find_players(&entrants, &board);
            assert!(
                previous_pairs.insert(players.map(|member| member.id))
                    && players.iter().all(|member| member.id != absent)
            );
            if (round, index) == (0, 3) {
                absent = players[1].id;
                players[0].press_button(&board, "Ready").await;
                bot.expire_deadlines().await;
                bot.discord.wait_for_text(&board, "wins by forfeit").await;
                assert_eq!(wait_for_post(&bot, thread, "were withdrawn").await.pings, [absent]);
                continue;
            }
            let board = press_ready(players, &board).await;
            if (round, index) == (2, 1) {
                bot.kill_process().await;
                bot.start_process().await;
            }
            let board = bot.play_to_end(board).await;
            resign_game(players[1], &board).await;
        }
    }
    let end = bot.discord.wait_for_text(&standings, "final standings").await;
    assert_eq!((end.content.matches("` **").count(), end.content.matches("†").count()), (9, 2));
    assert_contains(&end, "Buchholz");
    bot.wait_for_idle().await;
    let state = bot.discord.lock_state();
    let calls: Vec<_> = state
        .list_public_messages(thread)
        .filter(|message| message.contains_text("**Round"))
        .map(|m| m.pings.len())
        .collect();
    assert_eq!(
        (calls, list_boards(&state, thread).len(), state.list_public_messages(thread).count()),
        (vec![8; 4], 16, 21)
    );
    assert_eq!(state.list_public_messages(CHANNEL).count(), 2);
}

#[tokio::test]
async fn a_missing_permission_is_named_before_anything_opens() {
    let bot = TestBot::start_in_process().await;
    bot.discord.lock_state().lacks_permissions = true;
    let error_message = bot.ada.run_command("nim tournament open", json!({})).await;
    assert_user_error(
        &error_message,
        "View Channel, Send Messages, Create Public Threads, Send Messages in Threads",
    );
    assert_eq!(bot.query_integer("SELECT count(*) FROM tournaments").await, 0);
}

#[tokio::test]
async fn a_full_tournament_fits_discords_limits_and_can_be_cancelled() {
    let bot = TestBot::start_in_process().await;
    let entrants: Vec<_> =
        (100..228).map(|n| bot.discord.create_member(n, &"*".repeat(32))).collect();
    let standings = open_blitz_tournament(&bot, &entrants).await;
    assert_user_error(&bot.eve.press_button(&standings, "Join").await, "full at 128");
    bot.admin.run_command("nim tournament start", json!({})).await;
    let board = wait_for_board(&bot, &standings, 0).await;
    let pinged: HashSet<_> = bot
        .discord
        .lock_state()
        .list_public_messages(standings.id)
        .flat_map(|m| m.pings.clone())
        .collect();
    assert_eq!(pinged.len(), 128);
    let running = bot.discord.wait_for_text(&standings, "round 1 of 7").await;
    assert_eq!(running.content.matches("` **").count(), 16);
    assert_contains(&entrants[0].press_button(&running, "My board").await, "Waiting for");
    assert_contains(
        &entrants[0].run_command("nim tournament leave", json!({})).await,
        "You have left",
    );
    assert_user_error(&entrants[1].press_button(&running, "Withdraw").await, "still stands");
    assert_contains(
        &entrants[0]
            .press_button(
                &entrants[0].run_command("nim tournament standings", json!({})).await,
                "Next",
            )
            .await,
        "Swiss",
    );

    assert_user_error(
        &bot.eve.run_command("nim tournament cancel", json!({})).await,
        "organiser or an admin",
    );
    bot.ada
        .press_button(
            &bot.ada.run_command("nim tournament cancel", json!({})).await,
            "Cancel the tournament",
        )
        .await;
    bot.discord.wait_for_text(&board, "Ended by").await;
    assert_eq!(bot.query_integer("SELECT count(*) FROM matches WHERE live").await, 0);
}

#[tokio::test]
async fn cancelling_does_not_end_a_match_in_progress() {
    let bot = TestBot::start_in_process().await;
    let standings = open_blitz_tournament(&bot, &[bot.ada.clone(), bot.bob.clone()]).await;
    bot.ada.press_button(&standings, "Start").await;
    let board = wait_for_board(&bot, &standings, 0).await;
    let board = press_ready([&bot.ada, &bot.bob], &board).await;
    resign_game(&bot.ada, &board).await;
    let prompt = bot.ada.run_command("nim tournament cancel", json!({})).await;
    bot.ada.press_button(&prompt, "Cancel the tournament").await;
    resign_game(&bot.ada, &board).await;
    bot.discord.wait_for_text(&board, "Bob: rating 1662? (+162)").await;
}

#[tokio::test]
async fn a_deleted_thread_is_recreated_and_a_locked_one_falls_back_to_the_channel() {
    let bot = TestBot::start_in_process().await;
    let entrants = [bot.ada.clone(), bot.bob.clone(), bot.eve.clone()];
    let standings = open_blitz_tournament(&bot, &entrants).await;
    bot.ada.press_button(&standings, "Start").await;
    for round in 0..2 {
        let board = wait_for_board(&bot, &standings, round).await;
        let players = find_players(&entrants, &board);
        let board = press_ready(players, &board).await;
        resign_game(players[0], &board).await;
        bot.wait_for_idle().await;
        if round == 0 {
            bot.discord.lock_state().threads.clear();
            bot.discord.lock_state().deleted_channels.insert(standings.id);
        } else {
            bot.discord.lock_state().locked_thread_ids.insert(standings.id);
        }
        resign_game(players[0], &board).await;
    }
    let board = bot.discord.wait_until("round 3", |state| list_boards(state, CHANNEL).pop()).await;
    let call = bot
        .discord
        .lock_state()
        .list_public_messages(CHANNEL)
        .find(|m| m.contains_text("**Round 3"))
        .cloned()
        .unwrap();
    assert!(find_players(&entrants, &board).iter().all(|player| call.pings.contains(&player.id)));
}

#[tokio::test]
async fn a_board_in_a_thread_that_is_locked_under_it_is_posted_again_and_nobody_forfeits() {
    let bot = TestBot::start_in_process().await;
    let standings = open_blitz_tournament(&bot, &[bot.ada.clone(), bot.bob.clone()]).await;
    bot.ada.press_button(&standings, "Start").await;
    let board = wait_for_board(&bot, &standings, 0).await;
    bot.ada.press_button(&board, "Ready").await;
    bot.wait_for_idle().await;
    bot.discord.lock_state().locked_thread_ids.insert(standings.id);
    bot.advance_clock(301);
    let again =
        bot.discord.wait_until("the board", |state| list_boards(state, CHANNEL).pop()).await;
    assert_eq!(
        (&again.pings, again.parse_deadline()),
        (&vec![bot.bob.id], Some(START_TIME + 301 + 300))
    );
}

#[tokio::test]
async fn an_undeliverable_round_call_forfeits_and_withdraws_nobody() {
    let bot = TestBot::start_in_process().await;
    let standings = open_blitz_tournament(&bot, &[bot.ada.clone(), bot.bob.clone()]).await;
    bot.discord.lock_state().faults.extend([("/channels/", Fault::Status(403)); 100]);
    bot.ada.press_button(&standings, "Start").await;
    bot.advance_clock(301);
    bot.wait_until_stored(&format!("SELECT live AND deadline > {} FROM matches", START_TIME + 301))
        .await;
    bot.advance_clock(3600);
    bot.wait_until_stored(
        "SELECT stage = 'cancelled' AND NOT instr(entrants, 'true') FROM tournaments",
    )
    .await;
    assert_eq!(
        bot.query_integer("SELECT count(*) FROM matches WHERE instr(phase, 'abandoned')").await,
        1
    );
}

#[tokio::test]
async fn voiding_a_match_takes_its_points_from_the_standings() {
    let bot = TestBot::start_in_process().await;
    let standings = open_blitz_tournament(&bot, &[bot.ada.clone(), bot.bob.clone()]).await;
    bot.ada.press_button(&standings, "Start").await;
    let board = wait_for_board(&bot, &standings, 0).await;
    let board = press_ready([&bot.ada, &bot.bob], &board).await;
    for _ in 0..2 {
        resign_game(&bot.bob, &board).await;
    }
    assert_contains(&bot.discord.wait_for_text(&standings, "final standings").await, "**1 pt**");
    let prompt = bot.admin.run_command("nim-admin void", json!({"match": 1})).await;
    assert_contains(&prompt, "lose its points");
    bot.admin.press_button(&prompt, "Confirm").await;
    bot.wait_for_idle().await;
    assert_eq!(bot.discord.get_message(standings.id).content.matches("**0 pt**").count(), 2);
}

/// Plays a tournament of one match, and returns its podium message.
pub async fn play_cup(bot: &TestBot, name: &str, [winner, loser]: [&Member; 2]) -> Message {
    let standings =
        open_tournament_with(bot, json!({"name": name}), &[winner.clone(), loser.clone()]).await;
    bot.admin.press_button(&standings, "Start").await;
    play_tournament_win(winner, loser, &wait_for_board(bot, &standings, 0).await).await;
    wait_for_post(bot, CHANNEL, "🏆").await
}

#[tokio::test]
async fn an_install_without_a_bot_user_is_explained_before_anything_opens() {
    let bot = TestBot::start_in_process().await;
    bot.discord.lock_state().lacks_bot_user = true;
    assert_user_error(&bot.ada.run_command("nim tournament open", json!({})).await, "bot user");
    assert_eq!(bot.query_integer("SELECT count(*) FROM tournaments").await, 0);
}
