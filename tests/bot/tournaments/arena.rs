//! Arenas, and scheduled tournaments.

use serde_json::{Value, json};

use crate::discord::{CHANNEL, Fault, Member, Message};
use crate::harness::{
    START_TIME, TestBot, assert_contains, assert_user_error, press_ready, resign_game,
};
use crate::privacy::erase_member;
use crate::tournaments::{
    find_players, open_tournament_with, play_tournament_win, wait_for_board, wait_for_post,
};

fn list_members(bot: &TestBot) -> [Member; 3] {
    [&bot.ada, &bot.bob, &bot.eve].map(Member::clone)
}

/// Advances the clock by the pairing delay, and waits for the board at `index`.
async fn wait_for_next_board(bot: &TestBot, standings: &Message, index: usize) -> Message {
    bot.wait_for_idle().await;
    bot.advance_clock(5);
    wait_for_board(bot, standings, index).await
}

#[tokio::test]
async fn an_arena_accepts_late_entries_pauses_no_shows_and_counts_matches_past_its_end_time() {
    let bot = TestBot::start_in_process().await;
    let (members, TestBot { ada, bob, eve, .. }) = (list_members(&bot), &bot);
    let options = json!({"format": "arena", "name": "@everyone *Cup*", "rated": false});
    let standings = open_tournament_with(&bot, options, &members[..2]).await;
    let running = ada.press_button(&standings, "Start").await;
    assert_contains(
        &running,
        &format!("pairing ends at <t:{0}:T> (<t:{0}:R>)", START_TIME + 45 * 60),
    );
    assert_contains(&running, r"### \@everyone \*Cup\*");
    let first = wait_for_board(&bot, &standings, 0).await;
    assert!(first.contains_text("casual") && first.pings.len() == 2, "{first}");

    eve.press_button(&running, "Join").await;
    play_tournament_win(ada, bob, &first).await;
    let second = wait_for_next_board(&bot, &standings, 1).await;
    assert_eq!(second.pings, [ada.id, eve.id], "the newcomer plays, and the lowest rests");
    let paused = bob.press_button(&running, "Pause").await;
    assert_user_error(&bob.press_button(&running, "Pause").await, "out of its pairings");
    ada.press_button(&second, "Ready").await;
    bot.wait_for_idle().await;
    bot.advance_clock(301);
    let notice = wait_for_post(&bot, standings.id, "you are paused").await;
    assert_eq!(notice.pings, [eve.id]);
    assert_contains(&bot.discord.wait_for_text(&standings, "**2 pt** Ada").await, "Eve†");

    assert_contains(&eve.press_button(&notice, "Rejoin").await, "You are in");
    assert_contains(&bob.press_button(&paused, "Rejoin").await, "You are in");
    let last = wait_for_next_board(&bot, &standings, 2).await;
    let [winner, loser] = find_players(&members, &last);
    let last = press_ready([winner, loser], &last).await;
    bot.execute_sql(&format!("UPDATE matches SET deadline = {} WHERE live", START_TIME + 3600))
        .await;
    bot.advance_clock(START_TIME + 45 * 60 - bot.now());
    bot.discord.wait_for_text(&standings, "being played out").await;
    assert_user_error(&bot.admin.press_button(&running, "Join").await, "time is up");
    for _ in 0..2 {
        resign_game(loser, &last).await;
    }
    let podium = wait_for_post(&bot, CHANNEL, "🏆").await;
    assert_contains(&podium, "🥇 **2 pt** Ada\n🥈 **1 pt** Bob");
    assert_eq!(bot.query_integer("SELECT count(*) FROM matches").await, 3);
    assert!(podium.pings.is_empty() && bot.list_ratings().await.is_empty());
}

#[tokio::test]
async fn requesting_an_unposted_board_pings_the_opponent() {
    let bot = TestBot::start_in_process().await;
    let standings =
        open_tournament_with(&bot, json!({"format": "arena"}), &list_members(&bot)[..2]).await;
    bot.discord.lock_state().faults.extend([("POST /api/v10/channels", Fault::Status(503)); 5]);
    bot.ada.press_button(&standings, "Start").await;
    assert_eq!(bot.ada.run_command("nim board", json!({})).await.pings, [bot.bob.id]);
}

#[tokio::test]
async fn missing_the_second_game_pauses_too() {
    let bot = TestBot::start_in_process().await;
    let (members, TestBot { ada, bob, .. }) = (list_members(&bot), &bot);
    let standings = open_tournament_with(&bot, json!({"format": "arena"}), &members[..2]).await;
    ada.press_button(&standings, "Start").await;
    let first = press_ready([ada, bob], &wait_for_board(&bot, &standings, 0).await).await;
    resign_game(ada, &first).await;
    ada.press_button(&bot.discord.wait_for_text(&first, "**Game 2**").await, "Ready").await;
    bot.wait_for_idle().await;
    bot.advance_clock(301);
    assert_eq!(wait_for_post(&bot, standings.id, "you are paused").await.pings, [bob.id]);
    bot.discord.wait_for_text(&standings, "**0.5 pt** Bob†").await;
}

#[tokio::test]
async fn erasing_does_not_give_a_fresh_entry_to_an_arena() {
    let bot = TestBot::start_in_process().await;
    let standings =
        open_tournament_with(&bot, json!({"format": "arena"}), &list_members(&bot)).await;
    let (running, bob) = (bot.ada.press_button(&standings, "Start").await, &bot.bob);
    erase_member(bob).await;
    assert_user_error(&bob.press_button(&running, "Join").await, "before your data was erased");
    bot.advance_clock(86_400);
    bot.wait_until_stored("SELECT count(*) = 0 FROM retained_limits").await;
}

#[tokio::test]
async fn a_set_start_is_shown_reminded_once_and_kept_across_a_restart() {
    let mut bot = TestBot::start_in_process().await;
    bot.admin.run_command("nim-admin timezone", json!({"zone": "Asia/Tokyo"})).await;
    let options = json!({"starts": "金曜　２０時", "rounds": 1});
    let (reply, friday) =
        (bot.ada.run_command("nim tournament open", options).await, START_TIME + 95 * 3600);
    assert_contains(&reply, "**2027-01-08 20:00** (`Asia/Tokyo`)");
    assert_contains(&reply, &format!("<t:{friday}:F>"));
    let standings = wait_for_post(&bot, CHANNEL, "Open for entries").await;
    for member in list_members(&bot) {
        member.press_button(&standings, "Join").await;
    }
    bot.eve.press_button(&standings, "Leave").await;
    bot.advance_clock(friday - 600 - START_TIME);
    let reminder = wait_for_post(&bot, standings.id, "⏰").await;
    assert_eq!(reminder.pings, [bot.ada.id, bot.bob.id]);
    bot.wait_for_idle().await;
    bot.stop_task().await;
    bot.advance_clock(660);
    bot.start_task().await;
    bot.discord.wait_for_text(&standings, "round 1 of 1").await;
    bot.wait_for_idle().await;
    assert_eq!(
        bot.discord
            .lock_state()
            .list_public_messages(standings.id)
            .filter(|m| m.contains_text("⏰"))
            .count(),
        1
    );
}

#[tokio::test]
async fn invalid_options_are_rejected_with_the_reason_and_open_nothing() {
    let bot = TestBot::start_in_process().await;
    let cases: [(Value, &str); 11] = [
        (json!({"starts": "2027-01-03 20:00"}), "in the past"),
        (json!({"starts": "2/5 20:00"}), "the day from the month"),
        (json!({"starts": "soonish"}), "cannot read that start"),
        (json!({"weekly": true}), "needs `starts`"),
        (json!({"format": "arena", "rounds": 3}), "has no rounds"),
        (json!({"days": 3}), "length of a league"),
        (json!({"format": "league", "starts": "in 1h", "weekly": true}), "cannot be weekly"),
        (json!({"starts": "tomorrow at 8"}), "which hour"),
        (json!({"minutes": 30}), "length of an arena"),
        (json!({"name": "名".repeat(61)}), "at most 60 characters"),
        (json!({"rated": true, "heaps": 5}), "rated"),
    ];
    for (options, reason) in cases {
        assert_user_error(&bot.admin.run_command("nim tournament open", options).await, reason);
    }
    let weekly = json!({"weekly": true, "starts": "fri 20:00"});
    assert_user_error(&bot.ada.run_command("nim tournament open", weekly).await, "Manage Server");
    assert_eq!(bot.query_integer("SELECT count(*) FROM tournaments").await, 0);
}

#[tokio::test]
async fn an_unstarted_tournament_lapses_after_a_week() {
    let bot = TestBot::start_in_process().await;
    let standings = open_tournament_with(&bot, json!({}), &list_members(&bot)).await;
    assert_eq!(bot.query_integer("SELECT due FROM tournaments").await, START_TIME + 7 * 86_400);
    bot.advance_clock(7 * 86_400);
    assert!(
        bot.discord.wait_for_text(&standings, "nobody started it").await.list_controls().is_empty()
    );
}

#[tokio::test]
async fn a_weekly_stops_after_three_lapses_or_when_cancelled() {
    let bot = TestBot::start_in_process().await;
    let weekly = || json!({"weekly": true, "starts": "in 1h"});
    bot.admin.run_command("nim tournament open", weekly()).await;
    let first = wait_for_post(&bot, CHANNEL, "Open for entries").await;
    for member in list_members(&bot) {
        member.press_button(&first, "Join").await;
    }
    bot.advance_clock(2 * 3600 + 1);
    bot.discord.wait_for_text(&first, "I was offline").await;
    for week in 1..3 {
        let starts = START_TIME + 3600 + week * 7 * 86_400;
        let standings = wait_for_post(&bot, CHANNEL, &format!("<t:{starts}:F>")).await;
        bot.advance_clock(starts - bot.now());
        let lapsed = bot.discord.wait_for_text(&standings, "fewer than two").await;
        assert_eq!(lapsed.contains_text("series has stopped"), week == 2);
    }
    bot.admin.run_command("nim tournament open", weekly()).await;
    let prompt = bot.admin.run_command("nim tournament cancel", json!({})).await;
    assert_contains(&prompt, "stops the weekly series");
    bot.admin.press_button(&prompt, "Cancel the tournament").await;
    bot.wait_until_stored("SELECT count(*) = 0 FROM outbox_jobs").await;
    assert_eq!(bot.query_integer("SELECT max(id) + count(due) FROM tournaments").await, 4);
}

#[tokio::test]
async fn a_weekly_stops_in_a_channel_that_is_no_longer_allowed() {
    let bot = TestBot::start_in_process().await;
    bot.admin.run_command("nim tournament open", json!({"weekly": true, "starts": "in 1h"})).await;
    let standings = wait_for_post(&bot, CHANNEL, "Open for entries").await;
    bot.admin.run_command("nim-admin channels", json!({"action": "allow", "channel": "301"})).await;
    bot.advance_clock(3600);
    bot.discord.wait_for_text(&standings, "fewer than two").await;
    assert_eq!(bot.query_integer("SELECT count(*) FROM tournaments").await, 1);
}

#[tokio::test]
async fn an_arena_starts_empty_and_pairs_the_first_two_who_arrive() {
    let bot = TestBot::start_in_process().await;
    let options = json!({"format": "arena", "starts": "tonight 8pm"});
    let standings = open_tournament_with(&bot, options, &[]).await;
    bot.advance_clock(8 * 3600);
    let running = bot.discord.wait_for_text(&standings, "Arena · 0 players").await;
    bot.ada.press_button(&running, "Join").await;
    bot.advance_clock(44 * 60);
    bot.bob.press_button(&running, "Join").await;
    assert_eq!(wait_for_board(&bot, &standings, 0).await.parse_match_id(), 1);
}

#[tokio::test]
async fn an_arena_does_not_pair_a_member_who_is_in_another_timed_match() {
    let bot = TestBot::start_in_process().await;
    let TestBot { ada, bob, eve, .. } = &bot;
    let standings =
        open_tournament_with(&bot, json!({"format": "arena"}), &[ada.clone(), eve.clone()]).await;
    let other_board = bot.start_match(json!({"rated": false})).await;
    ada.press_button(&standings, "Start").await;
    assert_eq!(bot.query_integer("SELECT count(tournament) FROM matches").await, 0);
    resign_game(bob, &other_board).await;
    assert_eq!(wait_for_next_board(&bot, &standings, 0).await.parse_match_id(), 2);
}

#[tokio::test]
async fn three_players_keep_scoring_and_a_board_that_scores_nothing_says_so() {
    let bot = TestBot::start_in_process().await;
    let members = list_members(&bot);
    let standings = open_tournament_with(&bot, json!({"format": "arena"}), &members).await;
    let running = bot.ada.press_button(&standings, "Start").await;
    let mut board = wait_for_board(&bot, &standings, 0).await;
    for index in 1..=7 {
        assert!(!board.contains_text("scores no arena points"), "{board}");
        let [winner, loser] = find_players(&members, &board);
        play_tournament_win(winner, loser, &board).await;
        if index == 7 {
            let third = members.iter().find(|member| ![winner.id, loser.id].contains(&member.id));
            third.unwrap().press_button(&running, "Pause").await;
        }
        board = wait_for_next_board(&bot, &standings, index).await;
    }
    assert_contains(&board, "scores no arena points");
    let [winner, loser] = find_players(&members, &board);
    play_tournament_win(winner, loser, &board).await;
    let table = bot.ada.run_command("nim tournament standings", json!({})).await.content;
    let points = table.split("` **").skip(1).map(|row| row[..1].parse::<u32>().unwrap());
    assert_eq!(points.sum::<u32>(), 7, "{table}");
}

#[tokio::test]
async fn a_subtraction_arena_uses_its_rule_and_is_rated_only_with_drawn_rules() {
    for (takes, title, stakes) in
        [(None, "Subtraction", "rated"), (Some("２、５、７"), "{2, 5, 7}", "casual")]
    {
        let bot = TestBot::start_in_process().await;
        let mut options = json!({"format": "arena", "game": "subtraction"});
        if let Some(takes) = takes {
            options["takes"] = takes.into();
        }
        let standings = open_tournament_with(&bot, options, &list_members(&bot)[..2]).await;
        assert!(standings.contains_text(title) && standings.contains_text(stakes), "{standings}");
        bot.ada.press_button(&standings, "Start").await;
        let board = wait_for_board(&bot, &standings, 0).await;
        assert_contains(&board, title);
        play_tournament_win(&bot.ada, &bot.bob, &board).await;
        bot.discord.wait_for_text(&standings, "**1 pt** Ada").await;
        assert_eq!(bot.list_ratings().await.is_empty(), takes.is_some());
    }
}
