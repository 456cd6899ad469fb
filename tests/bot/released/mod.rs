//! Backward compatibility with the databases and `custom_id`s of earlier releases.
//!
//! `N.sqlite` was written by the binary of format N, and `N.json` holds the
//! messages that it had posted. Never edit or rewrite them; add a pair for each new format.

mod record;

use serde_json::{Value, json};

use crate::discord::{CHANNEL, Member, Message};
use crate::harness::{TestBot, assert_contains, assert_user_error, find_best_move, resign_game};
use crate::tournaments::{wait_for_board, wait_for_post};

const FIXTURE_DIRECTORY: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/bot/released");

fn create_entrants(bot: &TestBot, channel: u64) -> Vec<Member> {
    Vec::from_iter((0..4).map(|n| {
        bot.discord.create_member(channel + n, &format!("P{n}")).clone_with(|m| m.channel = channel)
    }))
}

fn find_players_by_name<'a>(entrants: &'a [Member], board: &Message) -> [&'a Member; 2] {
    Vec::from_iter(entrants.iter().filter(|member| board.contains_text(&member.name)))
        .try_into()
        .ok()
        .unwrap()
}

/// Starts the bot on the database of `format`, a minute after it was written. Also returns the
/// messages that had been posted.
async fn open_release(format: u32) -> (TestBot, Vec<Message>) {
    let mut bot = TestBot::new().await;
    std::fs::copy(format!("{FIXTURE_DIRECTORY}/{format}.sqlite"), bot.get_path("dnim.db")).unwrap();
    let posted = std::fs::read_to_string(format!("{FIXTURE_DIRECTORY}/{format}.json")).unwrap();
    let posted: Vec<(u64, u64, bool, String, Value)> = serde_json::from_str(&posted).unwrap();
    let posted =
        Vec::from_iter(posted.into_iter().map(|(id, channel, private, content, tree)| Message {
            id,
            channel,
            private,
            content,
            layout: tree[0]["type"] == 17,
            components: tree.to_string(),
            ..Message::default()
        }));
    posted.iter().for_each(|message| bot.discord.lock_state().insert_message(message.clone()));

    bot.advance_clock(bot.query_integer("SELECT max(created) FROM matches").await + 60 - bot.now());
    let list_ratings = async |bot: &TestBot| -> Vec<(i64, f64, f64, f64)> {
        let sql = "SELECT member, rating, deviation, volatility FROM standings WHERE rating IS NOT NULL ORDER BY member";
        sqlx::query_as(sql).fetch_all(&mut bot.connect_database().await).await.unwrap()
    };
    let ratings = list_ratings(&bot).await;
    // The table has its released name until the bot migrates it.
    let job_count = bot.query_integer("SELECT count(*) FROM errands").await;
    assert!(job_count >= 6 && !ratings.is_empty());
    bot.start_task().await;
    bot.wait_for_idle().await;
    assert_eq!(list_ratings(&bot).await, ratings);
    (bot, posted)
}

fn find_posted_message<'a>(posted: &'a [Message], channel: u64, text: &str) -> &'a Message {
    posted.iter().rfind(|m| m.channel == channel && m.contains_text(text)).expect(text)
}

#[tokio::test]
async fn a_club_stored_in_format_1_continues_from_its_old_buttons() {
    continue_matches_and_rounds(1).await;
}

#[tokio::test]
async fn a_club_stored_in_format_2_continues_from_its_old_buttons() {
    continue_matches_and_rounds(2).await;
}

async fn continue_matches_and_rounds(format: u32) {
    let (bot, posted) = open_release(format).await;
    let find_old = |channel, text: &str| find_posted_message(&posted, channel, text);

    let TestBot { ada, bob, eve, admin, .. } = &bot;

    assert!(
        bot.discord
            .lock_state()
            .list_public_messages(CHANNEL)
            .any(|m| m.pings == [bob.id] && m.contains_text("your move"))
    );
    let moved = bob.pick_option(find_old(CHANNEL, "(3, 3, 9)"), "C 9").await;
    assert!(moved.parse_position() == [3, 3, 0] && moved.layout, "{moved}");
    assert_contains(&bot.play_to_end(moved).await, "Bob wins");
    let counting = find_old(CHANNEL, if format == 1 { "**21**" } else { "-# 21" });
    assert_contains(
        &eve.press_button(counting, counting.list_controls()[0]["label"].as_str().unwrap()).await,
        "Eve said",
    );
    assert_contains(&bob.press_button(find_old(CHANNEL, "looking for"), "Accept").await, "Ready");
    assert_contains(
        &bob.press_button(find_old(CHANNEL, "Ada wins"), "Rematch").await,
        "challenges",
    );
    assert_contains(&ada.run_command("nim leaderboard", json!({})).await, "**1662** ±581 Ada");
    assert_contains(&ada.run_command("nim puzzle", json!({})).await, "streak 1");
    let practice = find_old(CHANNEL, "Practice run");
    assert_contains(
        &ada.type_move(practice, &find_best_move(Default::default(), practice)).await,
        "best 2",
    );
    assert_contains(&admin.run_command("nim-admin settings", json!({})).await, "Asia/Tokyo");
    assert_user_error(&admin.run_command("nim seek", json!({"rated": true})).await, "barred");

    let unposted = find_old(320, "round 1 of 3").id;
    let pings = Vec::from_iter(
        bot.discord.lock_state().list_public_messages(unposted).map(|message| message.pings.len()),
    );
    assert_eq!(pings, [4, 0, 0], "the call and two boards");
    let (standings, entrants) = (find_old(310, "round 1 of 3"), create_entrants(&bot, 310));
    let board = find_old(standings.id, "to move");
    for _ in 0..2 {
        resign_game(find_players_by_name(&entrants, board)[0], board).await;
    }
    bot.discord.wait_for_text(standings, "round 2 of 3").await;
}

#[tokio::test]
async fn the_arena_series_daily_post_and_rush_of_format_2_continue() {
    let (bot, messages) = open_release(2).await;
    let find_old = |channel, text: &str| find_posted_message(&messages, channel, text);
    let TestBot { bob, eve, .. } = &bot;

    let rush = find_old(CHANNEL, "### Rush");
    assert_contains(
        &bob.type_move(rush, &find_best_move(Default::default(), rush)).await,
        "Score **2**",
    );

    let post = find_old(CHANNEL, "Solved by");
    let puzzle = eve.press_button(post, "Solve").await;
    assert_eq!(puzzle.parse_position(), post.parse_position());
    eve.type_move(&puzzle, &find_best_move(Default::default(), &puzzle)).await;
    bot.discord.wait_for_text(post, "Solved by **2**").await;

    let (arena, entrants) = (find_old(330, "Open Arena"), create_entrants(&bot, 330));
    let board = find_old(arena.id, "to move");
    let loser = find_players_by_name(&entrants, board)[0];
    for _ in 0..2 {
        resign_game(loser, board).await;
    }
    bot.wait_for_idle().await;
    assert_eq!(bot.discord.get_message(arena.id).content.matches("**1 pt**").count(), 2);
    bot.advance_clock(5);
    assert_eq!(wait_for_board(&bot, arena, 2).await.pings.len(), 2);

    let weekly = find_old(340, "Weekly");
    let starts = bot.query_integer("SELECT starts FROM tournaments WHERE weekly IS NOT NULL").await;
    bot.advance_clock(starts - 600 - bot.now());
    assert_eq!(wait_for_post(&bot, weekly.id, "⏰").await.pings.len(), 2);
    bot.advance_clock(600);
    wait_for_board(&bot, weekly, 0).await;
    bot.wait_for_idle().await;
    bot.advance_clock(3600);
    wait_for_post(&bot, 340, &format!("<t:{}:F>", starts / 60 * 60 + 7 * 86_400)).await;

    bot.advance_clock(86_400);
    assert_eq!(wait_for_post(&bot, CHANNEL, "**Yesterday**").await.pings, [eve.id]);
}
