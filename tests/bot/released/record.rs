//! Records the database and the messages of a released binary.

use serde_json::{Value, json};

use super::{FIXTURE_DIRECTORY, create_entrants};
use crate::discord::{CHANNEL, Fault, Member, Message};
use crate::harness::{TestBot, find_best_move, play_rated_win, press_ready, resign_game};
use crate::tournaments::{play_tournament_win, wait_for_board, wait_for_post};

async fn open_tournament(bot: &TestBot, options: Value, entrants: &[Member]) -> Message {
    entrants[0].clone_with(|m| m.admin = true).run_command("nim tournament open", options).await;
    let find_standings = |state: &crate::discord::State| {
        state
            .list_public_messages(entrants[0].channel)
            .find(|m| m.contains_text("Open for"))
            .cloned()
    };
    let standings = bot.discord.wait_until("the standings", find_standings).await;
    for member in entrants {
        member.press_button(&standings, "Join").await;
    }
    standings
}

/// Adds a daily post, an arena with one result, a weekly series and a rush.
async fn record_club_week(bot: &TestBot) {
    let TestBot { bob, eve, admin, .. } = bot;
    admin.run_command("nim-admin daily", json!({"hour": 0})).await;
    let post = wait_for_post(bot, CHANNEL, "Solved by").await;
    eve.press_button(&post, "Ping me daily").await;

    let entrants = create_entrants(bot, 330);
    let arena =
        open_tournament(bot, json!({"format": "arena", "name": "Open Arena"}), &entrants).await;
    entrants[0].press_button(&arena, "Start").await;
    let boards = [wait_for_board(bot, &arena, 0).await, wait_for_board(bot, &arena, 1).await];
    let find_seated = |board| crate::tournaments::find_players(&entrants, board);
    press_ready(find_seated(&boards[1]), &boards[1]).await;
    let [winner, loser] = find_seated(&boards[0]);
    loser.press_button(&wait_for_running_arena(bot, &arena).await, "Pause").await;
    play_tournament_win(winner, loser, &boards[0]).await;

    let weekly = json!({"format": "arena", "name": "Weekly", "weekly": true, "starts": "in 2h"});
    open_tournament(bot, weekly, &create_entrants(bot, 340)[..2]).await;

    let rush = bob.run_command("nim puzzle", json!({"mode": "rush"})).await;
    bob.type_move(&rush, &find_best_move(Default::default(), &rush)).await;
}

async fn wait_for_running_arena(bot: &TestBot, standings: &Message) -> Message {
    bot.discord.wait_for_text(standings, "pairing ends").await
}

/// `DNIM_RELEASED=path/to/dnim DNIM_FORMAT=3 cargo test --test bot record_a_release -- --ignored`
#[tokio::test]
#[ignore = "needs the binary of a release"]
async fn record_a_release() {
    let (mut bot, get_setting) = (TestBot::new().await, |name| std::env::var(name).unwrap());
    bot.discord.lock_state().is_load_test = true;
    bot.child = Some(bot.spawn_bot(bot.build_command(get_setting("DNIM_RELEASED"))).await);
    let TestBot { ada, bob, eve, admin, .. } = &bot;
    admin.run_command("nim-admin timezone", json!({"zone": "Asia/Tokyo"})).await;
    bot.confirm_admin_command("bar", json!({"member": admin.to_user_option()})).await;
    play_rated_win(ada, bob).await;
    let puzzle = ada.run_command("nim puzzle", json!({})).await;
    ada.type_move(&puzzle, &find_best_move(Default::default(), &puzzle)).await;
    let practice = ada.press_button(&puzzle, "Practice run").await;
    ada.type_move(&practice, &find_best_move(Default::default(), &practice)).await;
    eve.run_command("nim play", json!({"game": "21"})).await;
    let daily =
        bot.start_match(json!({"position": "3 5 9", "first": "me", "clock": "daily"})).await;
    eve.run_command("nim seek", json!({"clock": "blitz"})).await;

    // One tournament is half-way through a round, and another has yet to post its first.
    let (first, second) = (create_entrants(&bot, 310), create_entrants(&bot, 320));
    let running = open_tournament(&bot, json!({}), &first).await;
    let unposted = open_tournament(&bot, json!({}), &second).await;
    record_club_week(&bot).await;
    first[0].press_button(&running, "Start").await;
    bot.wait_for_idle().await;
    let boards =
        Vec::from_iter(bot.discord.lock_state().list_public_messages(running.id).skip(1).cloned());
    let find_seated = |board: &Message| -> [&Member; 2] {
        Vec::from_iter(first.iter().filter(|member| board.contains_text(&member.id.to_string())))
            .try_into()
            .ok()
            .unwrap()
    };
    for board in &boards {
        press_ready(find_seated(board), board).await;
    }
    for fault in [("/channels/", Fault::Status(503)), ("/webhooks/", Fault::Status(503))] {
        bot.discord.lock_state().faults.extend([fault; 1000]);
    }
    for _ in 0..2 {
        resign_game(find_seated(&boards[0])[0], &boards[0]).await;
    }
    second[0].press_button(&unposted, "Start").await;
    ada.pick_option(&daily, "B 2").await;
    bot.kill_process().await;
    bot.execute_sql("PRAGMA wal_checkpoint(TRUNCATE)").await;

    let target = format!("{FIXTURE_DIRECTORY}/{}", get_setting("DNIM_FORMAT"));
    std::fs::copy(bot.get_path("dnim.db"), format!("{target}.sqlite")).unwrap();
    let state = bot.discord.lock_state();
    let encode_message = |m: &Message| {
        json!([m.id, m.channel, m.private, m.content, m.parse_components()]).to_string()
    };
    let messages = Vec::from_iter(state.messages.values().map(encode_message)).join(",\n");
    std::fs::write(format!("{target}.json"), format!("[\n{messages}\n]\n")).unwrap();
}
