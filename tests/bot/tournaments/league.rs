//! Leagues.

use serde_json::{Value, json};

use super::{play_tournament_win, wait_for_post};
use crate::discord::{CHANNEL, Member, Message};
use crate::harness::{TestBot, assert_contains, assert_user_error, press_ready, resign_game};
use crate::privacy::erase_member;

const DAY: i64 = 86_400;

/// Opens a league with `options`, enters `entrants`, and returns the standings message.
pub async fn open_league(bot: &TestBot, mut options: Value, entrants: &[&Member]) -> Message {
    options["format"] = "league".into();
    assert_contains(&bot.admin.run_command("nim tournament open", options).await, "has begun");
    let standings = wait_for_post(bot, CHANNEL, "League · 0 players").await;
    for member in entrants {
        member.press_button(&standings, "Join").await;
    }
    standings
}

/// Returns the menu value of `opponent` on the Play screen `fixtures`.
pub fn find_opponent_value(fixtures: &Message, opponent: &Member) -> Option<String> {
    let menu = fixtures.list_controls().into_iter().next()?;
    let option =
        menu["options"].as_array()?.iter().find(|option| option["label"] == *opponent.name)?;
    option["value"].as_str().map(Into::into)
}

async fn open_clock_prompt(standings: &Message, host: &Member, guest: &Member) -> Message {
    let fixtures = host.press_button(standings, "Play").await;
    let value = find_opponent_value(&fixtures, guest);
    host.pick_option(&fixtures, &value.unwrap_or_else(|| panic!("{fixtures}"))).await
}

/// Challenges `guest` with the button `clock_label`, and returns the challenge.
pub async fn send_challenge(
    standings: &Message,
    host: &Member,
    guest: &Member,
    clock_label: &str,
) -> Message {
    host.press_button(&open_clock_prompt(standings, host, guest).await, clock_label).await
}

pub async fn play_league_win(standings: &Message, winner: &Member, loser: &Member) {
    let challenge = send_challenge(standings, winner, loser, "Play now").await;
    play_tournament_win(winner, loser, &loser.press_button(&challenge, "Accept").await).await;
}

#[tokio::test]
async fn entrants_play_at_once_or_on_the_daily_clock_and_the_absent_score_nothing() {
    let bot = TestBot::start_in_process().await;
    let TestBot { ada, bob, eve, admin, .. } = &bot;
    let standings = open_league(&bot, json!({}), &[ada, bob, admin]).await;
    assert_user_error(&eve.press_button(&standings, "Play").await, "Press Join first");
    play_league_win(&standings, ada, bob).await;
    let rating_row_count = bot.list_ratings().await.len();
    assert_contains(&eve.press_button(&standings, "Join").await, "**1 pt** Ada · 2 to play");
    assert_contains(&ada.press_button(&standings, "Play").await, "Yet to meet (2): Max, Eve");

    let challenge = send_challenge(&standings, eve, ada, "Daily clock").await;
    assert!(!challenge.private && challenge.contains_text("casual · 24 h"), "{challenge}");
    bot.advance_clock(20 * 3600);
    let board = ada.press_button(&challenge, "Accept").await;
    assert!(board.parse_mover().is_some(), "a daily match has no ready check:\n{board}");
    resign_game(ada, &board).await;
    resign_game(eve, &board).await;
    assert_eq!((rating_row_count, bot.list_ratings().await.len()), (4, 4));

    bot.advance_clock(14 * DAY);
    wait_for_post(&bot, CHANNEL, "🥇 **1.5 pt** Ada\n🥈 **0.5 pt** Eve").await;
    let table = bot.discord.wait_for_text(&standings, "final standings").await;
    assert_contains(&table, "` 3` **0 pt** Bob\n` –` **0 pt** Max");
    assert_contains(&table, "`# A B C D`\n`A x ½ 1 .` Ada\n`B ½ x . .` Eve\n`C 0 . x .` Bob");
}

#[tokio::test]
async fn a_declined_expired_or_unattended_challenge_scores_nothing_and_can_be_repeated() {
    let bot = TestBot::start_in_process().await;
    let TestBot { ada, bob, .. } = &bot;
    let standings = open_league(&bot, json!({}), &[ada, bob]).await;
    bob.press_button(&send_challenge(&standings, ada, bob, "Play now").await, "Decline").await;
    for is_accepted in [false, true] {
        let challenge = send_challenge(&standings, ada, bob, "Play now").await;
        if is_accepted {
            bob.press_button(&bob.press_button(&challenge, "Accept").await, "Ready").await;
        }
        bot.wait_for_idle().await;
        bot.advance_clock(3600);
        bot.wait_until_stored("SELECT NOT max(live) FROM matches").await;
    }
    let is_untouched = "SELECT rounds = '[]' AND NOT instr(entrants, 'true') FROM tournaments";
    assert_eq!(bot.query_integer(is_untouched).await, 1);
    play_league_win(&standings, bob, ada).await;
    bot.discord.wait_for_text(&standings, "**1 pt** Bob · 0 to play").await;
}

#[tokio::test]
async fn a_pair_has_one_challenge_at_a_time_and_one_result_unless_it_is_voided() {
    let bot = TestBot::start_in_process().await;
    let TestBot { ada, bob, .. } = &bot;
    let standings = open_league(&bot, json!({}), &[ada, bob]).await;
    let stale_prompt = open_clock_prompt(&standings, bob, ada).await;
    let challenge = send_challenge(&standings, ada, bob, "Play now").await;
    assert_user_error(&bob.press_button(&stale_prompt, "Daily clock").await, "already have");
    assert_contains(&bob.press_button(&standings, "Play").await, "Ada has challenged you");
    play_tournament_win(ada, bob, &bob.press_button(&challenge, "Accept").await).await;
    assert_user_error(&bob.press_button(&stale_prompt, "Play now").await, "played that member");
    bot.confirm_admin_command("void", json!({"match": 1})).await;
    assert_contains(&bob.press_button(&standings, "Play").await, "Yet to meet (1): Ada");
}

#[tokio::test]
async fn unanswered_league_challenges_count_toward_the_ping_limit() {
    let bot = TestBot::start_in_process().await;
    let TestBot { ada, bob, .. } = &bot;
    let standings = open_league(&bot, json!({}), &[ada, bob]).await;
    for _ in 0..3 {
        ada.press_button(&send_challenge(&standings, ada, bob, "Play now").await, "Cancel").await;
    }
    assert_user_error(&send_challenge(&standings, ada, bob, "Play now").await, "several times");
}

#[tokio::test]
async fn the_deadline_closes_challenges_and_waits_for_matches_in_progress() {
    let bot = TestBot::start_in_process().await;
    let TestBot { ada, bob, eve, admin, .. } = &bot;
    let standings = open_league(&bot, json!({"days": 1}), &[ada, bob, eve, admin]).await;
    bot.advance_clock(DAY - 30);
    // Starting a timed match cancels this challenge without notifying the league.
    send_challenge(&standings, ada, eve, "Play now").await;
    send_challenge(&standings, eve, admin, "Daily clock").await;
    let challenge = send_challenge(&standings, ada, bob, "Play now").await;
    let board = press_ready([ada, bob], &bob.press_button(&challenge, "Accept").await).await;
    bot.advance_clock(30);
    bot.discord.wait_for_text(&standings, "One match is being played out").await;
    assert_eq!(bot.query_integer("SELECT sum(live) FROM matches").await, 1);
    assert_user_error(&eve.press_button(&standings, "Play").await, "time is up");
    for _ in 0..2 {
        resign_game(bob, &board).await;
    }
    wait_for_post(&bot, CHANNEL, "🥇 **1 pt** Ada").await;
}

#[tokio::test]
async fn only_entrants_with_matches_left_are_reminded_and_at_most_twice() {
    let bot = TestBot::start_in_process().await;
    let TestBot { ada, bob, eve, admin, .. } = &bot;
    let standings = open_league(&bot, json!({}), &[ada, bob, eve, admin]).await;
    assert_contains(&admin.press_button(&standings, "Leave").await, "left the league");
    play_league_win(&standings, ada, bob).await;
    for day in 1..=14 {
        bot.advance_clock(DAY);
        bot.wait_for_idle().await;
        if day == 7 {
            play_league_win(&wait_for_post(&bot, CHANNEL, "⏰").await, ada, eve).await;
        }
    }
    let state = bot.discord.lock_state();
    let reminders = state.list_public_messages(CHANNEL).filter(|post| post.contains_text("⏰"));
    let pings = Vec::from_iter(reminders.map(|reminder| reminder.pings.clone()));
    assert_eq!(pings, [vec![ada.id, bob.id, eve.id], vec![bob.id, eve.id]]);
}

#[tokio::test]
async fn a_scheduled_league_starts_however_late_and_lapses_without_a_match() {
    let bot = TestBot::start_in_process().await;
    let options = json!({"format": "league", "starts": "midnight", "days": 3});
    let standings = super::open_tournament_with(&bot, options, &[]).await;
    bot.advance_clock(DAY);
    bot.discord.wait_for_text(&standings, "League · 0 players").await;
    bot.advance_clock(3 * DAY);
    bot.discord.wait_for_text(&standings, "no match was played").await;
}

#[tokio::test]
async fn erasure_concedes_a_league_match_and_gives_no_second_entry() {
    let bot = TestBot::start_in_process().await;
    let TestBot { ada, bob, .. } = &bot;
    let standings = open_league(&bot, json!({}), &[ada, bob]).await;
    let challenge = send_challenge(&standings, ada, bob, "Daily clock").await;
    bob.press_button(&challenge, "Accept").await;
    erase_member(bob).await;
    let table = bot.discord.wait_for_text(&standings, "**1 pt** Ada").await;
    assert!(!table.contains_text("Bob") && table.contains_text("a former member†"), "{table}");
    bot.advance_clock(10 * DAY);
    assert_user_error(&bob.press_button(&standings, "Join").await, "before your data was erased");
}

#[tokio::test]
async fn a_member_barred_during_a_league_plays_unrated() {
    let bot = TestBot::start_in_process().await;
    let TestBot { ada, bob, .. } = &bot;
    let standings = open_league(&bot, json!({}), &[ada, bob]).await;
    bot.confirm_admin_command("bar", json!({"member": bob.to_user_option()})).await;
    play_league_win(&standings, ada, bob).await;
    bot.discord.wait_for_text(&standings, "**1 pt** Ada").await;
    assert!(bot.list_ratings().await.is_empty());
}
