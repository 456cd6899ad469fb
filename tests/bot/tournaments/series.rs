//! Weekly series, and channels with several tournaments.

use serde_json::json;

use super::{open_tournament_with, play_tournament_win, wait_for_board, wait_for_post};
use crate::discord::{CHANNEL, Member, Message};
use crate::harness::{START_TIME, TestBot, assert_contains, assert_user_error};
use crate::privacy::erase_member;

const WEEK: i64 = 7 * 86_400;

/// Opens a weekly arena of ten minutes that first starts in an hour, and returns its standings.
async fn open_weekly_arena(bot: &TestBot) -> Message {
    let options = json!({"format": "arena", "name": "Weekly", "starts": "in 1h", "weekly": true, "minutes": 10});
    bot.admin.run_command("nim tournament open", options).await;
    wait_for_post(bot, CHANNEL, "### Weekly").await
}

async fn advance_clock_to(bot: &TestBot, time: i64) {
    bot.wait_for_idle().await;
    bot.advance_clock(time - bot.now());
}

#[tokio::test]
async fn a_series_reminds_its_subscribers_and_keeps_a_running_table() {
    let bot = TestBot::start_in_process().await;
    let TestBot { ada, bob, eve, .. } = &bot;
    let first = open_weekly_arena(&bot).await;
    for member in [ada, eve, eve] {
        assert_contains(&member.press_button(&first, "Remind me weekly").await, "each week");
    }
    for (week, expected_pings) in [(0, vec![bob.id, ada.id, eve.id]), (1, vec![bob.id, ada.id])] {
        let starts_at = START_TIME + 3600 + week * WEEK;
        let standings = wait_for_post(&bot, CHANNEL, &format!("Starts <t:{starts_at}:F>")).await;
        bob.press_button(&standings, "Join").await;
        advance_clock_to(&bot, starts_at - 600).await;
        let reminder = wait_for_post(&bot, standings.id, "⏰").await;
        assert_eq!(reminder.pings, expected_pings);
        assert_contains(&ada.press_button(&reminder, "Join").await, "You are in");
        assert_contains(&eve.press_button(&reminder, "Stop reminders").await, "only in weeks");
        advance_clock_to(&bot, starts_at).await;
        play_tournament_win(ada, bob, &wait_for_board(&bot, &standings, 0).await).await;
        advance_clock_to(&bot, starts_at + 600).await;
    }
    wait_for_post(&bot, CHANNEL, &format!("Starts <t:{}:F>", START_TIME + 3600 + 2 * WEEK)).await;
    let table = eve.press_button(&first, "Series table").await;
    assert_contains(&table, "` 1` **2 pt** Ada · 2 weeks\n` 2` **0 pt** Bob · 2 weeks");

    bot.confirm_admin_command("void", json!({"match": 1})).await;
    erase_member(bob).await;
    let table = eve.press_button(&first, "Series table").await;
    assert!(table.contains_text("**1 pt** Ada · 1 week\n-#"), "{table}");

    let prompt = bot.admin.run_command("nim tournament cancel", json!({})).await;
    bot.admin.press_button(&prompt, "Cancel the tournament").await;
    assert_eq!(bot.query_integer("SELECT count(*) FROM series_subscribers").await, 0);
    assert_user_error(&eve.press_button(&first, "Remind me weekly").await, "has stopped");
}

#[tokio::test]
async fn a_subscription_is_exported_and_erased() {
    let bot = TestBot::start_in_process().await;
    let standings = open_weekly_arena(&bot).await;
    for member in [&bot.ada, &bot.bob] {
        member.press_button(&standings, "Remind me weekly").await;
    }
    let privacy = bot.ada.run_command("nim privacy", json!({})).await;
    let export = bot.ada.press_button(&privacy, "Export my data").await;
    assert!(String::from_utf8_lossy(&export.files[0]).contains("first_tournament"));
    erase_member(&bot.ada).await;
    let remaining = bot.query_integer("SELECT sum(member) FROM series_subscribers").await;
    assert_eq!(remaining as u64, bot.bob.id);
}

#[tokio::test]
async fn a_match_interrupted_by_a_restore_cancels_neither_the_tournament_nor_its_series() {
    let bot = TestBot::start_in_process().await;
    let options = json!({"starts": "in 1h", "weekly": true, "rounds": 2});
    bot.admin.run_command("nim tournament open", options).await;
    let standings = wait_for_post(&bot, CHANNEL, "Open for entries").await;
    for member in [&bot.ada, &bot.bob] {
        member.press_button(&standings, "Join").await;
    }
    advance_clock_to(&bot, START_TIME + 3600).await;
    wait_for_board(&bot, &standings, 0).await;
    bot.wait_for_idle().await;
    bot.execute_sql("UPDATE matches SET restored_at = revision").await;
    bot.advance_clock(301);
    play_tournament_win(&bot.ada, &bot.bob, &wait_for_board(&bot, &standings, 1).await).await;
    wait_for_post(&bot, CHANNEL, "🥇 **1 pt** Ada").await;
    wait_for_post(&bot, CHANNEL, &format!("Starts <t:{}:F>", START_TIME + 3600 + WEEK)).await;
}

#[tokio::test]
async fn a_command_that_could_mean_several_tournaments_asks_which() {
    let bot = TestBot::start_in_process().await;
    let TestBot { ada, bob, admin, .. } = &bot;
    let weekly = open_weekly_arena(&bot).await;
    ada.run_command("nim tournament open", json!({"name": "Cup"})).await;
    let cup = wait_for_post(&bot, CHANNEL, "### Cup").await;
    for (member, standings) in [(ada, &cup), (bob, &cup), (bob, &weekly)] {
        member.press_button(standings, "Join").await;
    }
    let choose = async |member: &Member, command: &str, label| {
        let prompt = member.run_command(&format!("nim tournament {command}"), json!({})).await;
        assert_contains(&prompt, "Which tournament");
        member.press_button(&prompt, label).await
    };
    assert_contains(&choose(bob, "standings", "#2 Cup").await, "- Ada\n- Bob");
    assert_contains(&choose(bob, "leave", "#1 Weekly").await, "You have left");
    assert_contains(&choose(admin, "cancel", "#1 Weekly").await, "Cancel **Weekly**?");
    // Ada may start only her own.
    assert_contains(&ada.run_command("nim tournament start", json!({})).await, "has started");
    bot.discord.wait_for_text(&cup, "round 1 of 1").await;
}

#[tokio::test]
async fn a_channel_and_an_organiser_have_a_bounded_number_of_tournaments() {
    let bot = TestBot::start_in_process().await;
    let open = async |member: &Member| member.run_command("nim tournament open", json!({})).await;
    for (member, count, error) in
        [(&bot.ada, 2, "You already have 2"), (&bot.admin, 3, "already has 5")]
    {
        for _ in 0..count {
            assert_contains(&open(member).await, "is open");
        }
        assert_user_error(&open(member).await, error);
    }
}

#[tokio::test]
async fn an_active_tournament_is_listed_only_in_its_channel_and_to_its_entrants() {
    let bot = TestBot::start_in_process().await;
    open_tournament_with(&bot, json!({"name": "Staff Cup"}), std::slice::from_ref(&bot.bob)).await;
    bot.wait_for_idle().await;
    let other_channel = CHANNEL + 1;
    for (member, channel, is_listed) in [
        (&bot.eve, CHANNEL, true),
        (&bot.bob, other_channel, true),
        (&bot.eve, other_channel, false),
    ] {
        let member = member.clone_with(|member| member.channel = channel);
        let choices =
            member.get_autocomplete_choices("nim tournament standings", "tournament", "").await;
        assert_eq!(choices != json!([]), is_listed);
        let games = member.run_command("nim games", json!({})).await;
        assert_eq!(games.contains_text("Staff Cup"), is_listed, "{games}");
    }
}

#[tokio::test]
async fn weekly_tournaments_of_format_2_are_grouped_into_series_with_their_scores() {
    use sqlx::{Connection, SqliteConnection};
    let mut bot = TestBot::new().await;
    let url = format!("{}?mode=rwc", bot.get_database_url());
    let migrator = sqlx::migrate::Migrator::new(std::path::Path::new("migrations")).await.unwrap();
    migrator.run_to(3, &mut SqliteConnection::connect(&url).await.unwrap()).await.unwrap();
    // The first series was cancelled in its second week. The second is open for its third week.
    bot.execute_sql(&format!(
        r#"INSERT INTO tournaments (guild, channel, organiser, language, game, misere, heaps, clock,
          weekly, starts, stage, opened, ended, entrants, rounds)
        SELECT 200, {CHANNEL}, 1, 'en', 'nim', 0, 4, 'blitz',
          '{{"weekday":4,"hour":20,"minute":0,"lapses":0}}', {START_TIME} + 86400, column1, column2, column3,
          '[[1,false],[2,false]]', iif(column1 = 'finished', '[[{{"host":0,"guest":1,"match_id":9,
            "result":[{{"half_points":2,"games":2}},{{"half_points":0,"games":0}}]}}]]', '[]')
        FROM (VALUES ('finished', 1, 2), ('cancelled', 2, 3),
          ('finished', 3, 4), ('finished', 4, 5), ('open', 5, NULL))"#
    ))
    .await;
    bot.start_task().await;
    bot.wait_until_stored("SELECT group_concat(series ORDER BY id) = '1,1,3,3,3' AND count(scores) = 2 FROM tournaments").await;
    let standings = bot.ada.run_command("nim tournament standings", json!({})).await;
    assert_contains(
        &bot.ada.press_button(&standings, "Series table").await,
        "**2 pt** <@1> · 2 weeks",
    );
}
