//! `/nim-admin`.

mod export;
mod screens;

use serde_json::json;

use crate::discord::CHANNEL;
use crate::harness::{TestBot, assert_contains, assert_user_error, play_rated_win, press_ready};
use crate::privacy::{erase_member, export_member_data};
use crate::tournaments::wait_for_post;

#[tokio::test]
async fn voiding_gives_exactly_the_ratings_of_a_club_that_never_played_the_match() {
    let (bot, control) = (TestBot::start_in_process().await, TestBot::start_in_process().await);
    for bot in [&bot, &control] {
        play_rated_win(&bot.ada, &bot.bob).await;
        bot.advance_clock(5000);
    }
    let voided = play_rated_win(&bot.eve, &bot.ada).await;
    control.eve.run_command("nim play", json!({})).await;
    for bot in [&bot, &control] {
        bot.advance_clock(90_000);
        play_rated_win(&bot.bob, &bot.ada).await;
        play_rated_win(&bot.ada, &bot.eve).await;
    }
    assert_ne!(bot.list_ratings().await, control.list_ratings().await);
    assert_contains(
        &bot.confirm_admin_command("void", json!({"match": voided.parse_match_id()})).await,
        "was voided",
    );
    assert_eq!(bot.list_ratings().await, control.list_ratings().await);
    assert_eq!(bot.query_integer("SELECT count(*) FROM standings_sets").await, 1);
    bot.discord.wait_for_text(&voided, "voided this result").await;
    assert_user_error(
        &bot.admin.run_command("nim-admin void", json!({"match": 2})).await,
        "no result to void",
    );
    assert_contains(
        &bot.admin.run_command("nim-admin log", json!({})).await,
        "Match #2 was voided",
    );
}

#[tokio::test]
async fn only_this_servers_admins_can_act_on_it() {
    let bot = TestBot::start_in_process().await;
    let board = bot.start_casual_match("3 5 9").await;
    assert_user_error(
        &bot.eve.run_command("nim-admin end", json!({"match": 1})).await,
        "Manage Server",
    );
    let prompt = bot.admin.run_command("nim-admin end", json!({"match": 1})).await;
    assert_user_error(
        &bot.admin.clone_with(|m| m.admin = false).press_button(&prompt, "Confirm").await,
        "Manage Server",
    );
    let other_guild = bot.admin.clone_with(|member| member.guild = Some(999));
    assert_user_error(&other_guild.press_button(&prompt, "Confirm").await, "no such match");
    bot.admin.press_button(&prompt, "Confirm").await;
    bot.discord.wait_for_text(&board, "Ended by an admin").await;
    assert_contains(&other_guild.run_command("nim-admin log", json!({})).await, "empty");
}

#[tokio::test]
async fn settings_take_effect() {
    let bot = TestBot::start_in_process().await;
    let run_admin_command = async |command: &str, options| {
        bot.admin.run_command(&format!("nim-admin {command}"), options).await
    };
    assert_contains(
        &run_admin_command("channels", json!({"action": "allow", "channel": "301"})).await,
        "<#301>",
    );
    assert_user_error(
        &run_admin_command("channels", json!({"action": "remove", "channel": "301"})).await,
        "no channel listed",
    );
    assert_user_error(&bot.ada.run_command("nim play", json!({})).await, "<#301>");
    assert!(bot.ada.run_command("nim leaderboard", json!({})).await.private);
    assert_contains(&run_admin_command("language", json!({"language": "ja"})).await, "日本語");
    let in_thread =
        bot.ada.clone_with(|member| (member.channel, member.parent_channel_id) = (77, Some(301)));
    let board = in_thread.run_command("nim play", json!({"first": "me"})).await;
    assert_contains(&board, "分配ニム");
    assert_user_error(&bot.bob.pick_rejected_option(&board, "A 1").await, "not playing");
    assert_user_error(
        &run_admin_command("timezone", json!({"zone": "Mars/Olympus"})).await,
        "time zone",
    );
    assert_user_error(
        &run_admin_command("timezone", json!({"zone": "america"})).await,
        "time zone",
    );
    for (input, zone) in [
        ("america/new york", "America/New_York"),
        ("london", "Europe/London"),
        ("JST", "Asia/Tokyo"),
    ] {
        assert_contains(&run_admin_command("timezone", json!({"zone": input})).await, zone);
    }
    assert_eq!(
        bot.admin.get_autocomplete_choices("nim-admin timezone", "zone", "tokyo").await[0]["value"],
        "Asia/Tokyo"
    );
}

#[tokio::test]
async fn a_new_season_is_empty_and_the_old_one_stays_readable() {
    let bot = TestBot::start_in_process().await;
    play_rated_win(&bot.ada, &bot.bob).await;
    let prompt = bot.admin.run_command("nim-admin season", json!({})).await;
    bot.admin.press_button(&prompt, "Confirm").await;
    assert_user_error(&bot.admin.press_button(&prompt, "Confirm").await, "already so");
    assert_contains(&bot.ada.run_command("nim leaderboard", json!({})).await, "season 2\nNobody");
    assert_contains(
        &bot.ada.run_command("nim leaderboard", json!({"season": 1})).await,
        "**1662** ±581 Ada",
    );
}

#[tokio::test]
async fn erasing_a_server_leaves_its_log_entry_and_other_servers() {
    let bot = TestBot::start_in_process().await;
    let other_guild =
        [&bot.ada, &bot.bob].map(|member| member.clone_with(|member| member.guild = Some(999)));
    play_rated_win(&other_guild[0], &other_guild[1]).await;
    let other_ratings = bot.list_ratings().await;
    play_rated_win(&bot.ada, &bot.bob).await;
    bot.ada.pick_option(&bot.ada.run_command("nim puzzle", json!({})).await, "A 1").await;
    let board = bot.start_casual_match("3 5 9").await;
    assert_contains(&bot.confirm_admin_command("erase", json!({})).await, "was erased");
    assert_eq!(list_tables_containing(&bot, "guild", "200").await, ["admin_log"]);
    assert_eq!(bot.list_ratings().await, other_ratings);
    assert_user_error(&bot.ada.pick_rejected_option(&board, "A 1").await, "no such match");
}

/// Returns the tables with `text` in a column whose name is `LIKE` the pattern `column`.
async fn list_tables_containing(bot: &TestBot, column: &str, text: &str) -> Vec<String> {
    let db = &mut bot.connect_database().await;
    let sql = "SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table' AND c.name LIKE ?";
    let columns: Vec<(String, String)> =
        sqlx::query_as(sql).bind(column).fetch_all(&mut *db).await.unwrap();
    let mut tables = Vec::new();
    for (table, column) in columns {
        let sql =
            sqlx::AssertSqlSafe(format!("SELECT 1 FROM {table} WHERE instr(\"{column}\", ?)"));
        tables.extend(
            sqlx::query(sql).bind(text).fetch_optional(&mut *db).await.unwrap().map(|_| table),
        );
    }
    tables
}

#[tokio::test]
async fn an_erased_member_leaves_only_a_bar_and_ratings_still_rebuild() {
    let bot = TestBot::start_in_process().await;
    let (ada, bob) = (&bot.ada, &bot.bob);
    play_rated_win(ada, bob).await;
    ada.pick_option(&ada.run_command("nim puzzle", json!({})).await, "A 1").await;
    ada.run_command("nim tournament open", json!({})).await;
    let standings = bot
        .discord
        .wait_until("standings", |s| {
            s.messages.values().find(|m| m.contains_text("Open for")).cloned()
        })
        .await;
    ada.press_button(&standings, "Join").await;
    let live = press_ready([ada, bob], &bot.start_match(json!({})).await).await;
    bot.confirm_admin_command("bar", json!({"member": ada.to_user_option()})).await;
    assert_user_error(&ada.run_command("nim seek", json!({"rated": true})).await, "barred");
    assert_contains(&ada.run_command("nim seek", json!({})).await, "casual");
    ada.press_button(&standings, "Leave").await;
    assert_user_error(&ada.press_button(&standings, "Join").await, "barred");

    let export = export_member_data(ada).await;
    assert_eq!(
        (&export["names"][0]["name"], &export["matches"][0]["result"]),
        (&json!("Ada"), &json!("W"))
    );
    erase_member(ada).await;
    assert_contains(&bot.discord.wait_for_text(&live, "Bob wins").await, "a former member");
    bot.advance_clock(86_400);
    bot.wait_until_stored("SELECT NOT EXISTS (SELECT 1 FROM retained_limits)").await;
    assert_eq!(list_tables_containing(&bot, "%", &ada.id.to_string()).await, ["admin_log", "bars"]);
    assert!(list_tables_containing(&bot, "%", "Ada").await.is_empty());
    assert_contains(&bob.run_command("nim leaderboard", json!({})).await, "🥇 **");

    let ratings = bot.list_ratings().await;
    let extra = play_rated_win(&bot.eve, bob).await;
    bot.confirm_admin_command("void", json!({"match": extra.parse_match_id()})).await;
    assert_eq!(bot.list_ratings().await, ratings);
    bot.admin.run_command("nim-admin unbar", json!({"member": ada.to_user_option()})).await;
    assert_contains(&ada.run_command("nim seek", json!({})).await, "rated");
}

#[tokio::test]
async fn a_category_that_format_1_stored_still_allows_its_channels() {
    let bot = TestBot::start_in_process().await;
    bot.execute_sql("INSERT INTO servers (guild, zone, season, channels, erasing) VALUES (200, 'UTC', 1, '[77]', 0)").await;
    assert_user_error(&bot.ada.run_command("nim play", json!({})).await, "<#77>");
    let in_category = bot.ada.clone_with(|member| member.category_id = Some(77));
    assert!(!in_category.run_command("nim play", json!({})).await.private);

    // A series could not open its second week there.
    let admin = bot.admin.clone_with(|member| member.category_id = Some(77));
    let weekly = json!({"weekly": true, "starts": "in 1h"});
    assert_user_error(&admin.run_command("nim tournament open", weekly).await, "<#77>");
    assert_eq!(bot.query_integer("SELECT count(*) FROM tournaments").await, 0);
}

#[tokio::test]
async fn an_offset_is_east_of_utc_and_an_inverted_zone_shows_its_real_offset() {
    let bot = TestBot::start_in_process().await;
    bot.execute_sql("INSERT INTO servers (guild, zone, season, channels, erasing) VALUES (200, 'Etc/GMT+9', 1, '[]', 0)").await;
    let settings = bot.admin.run_command("nim-admin language", json!({"language": "en"})).await;
    assert_contains(&settings, "Time zone: `UTC-9`");
    assert_contains(&settings, "If you meant `UTC+9`");

    // The clock is at noon UTC.
    for (input, name, time) in
        [("GMT+9", "UTC+9", "21:00"), ("ＵＴＣ＋５：３０", "UTC+5:30", "17:30")]
    {
        let choices = bot.admin.get_autocomplete_choices("nim-admin timezone", "zone", input).await;
        assert_eq!((&choices[0]["value"], &choices[1]), (&json!(name), &json!(null)));
        let reply = bot.admin.run_command("nim-admin timezone", json!({"zone": input})).await;
        assert_contains(&reply, &format!("now **2027-01-04 {time}**"));
        assert_contains(&reply, "Tournaments that are already scheduled");
        let settings = bot.admin.run_command("nim-admin settings", json!({})).await;
        assert_contains(&settings, &format!("Time zone: `{name}`"));
        assert!(!settings.contains_text("If you meant"));
    }
}

#[tokio::test]
async fn both_erasures_cover_leagues_series_problems_and_races() {
    let bot = TestBot::start_in_process().await;
    let TestBot { ada, bob, admin, .. } = &bot;
    admin.run_command("nim tournament open", json!({"format": "league", "name": "Term"})).await;
    let league = wait_for_post(&bot, CHANNEL, "### Term").await;
    let weekly =
        json!({"format": "arena", "name": "Weekly", "starts": "fri 20:00", "weekly": true});
    admin.run_command("nim tournament open", weekly).await;
    let series = wait_for_post(&bot, CHANNEL, "### Weekly").await;
    let problem = ada.run_command("nim problem", json!({"position": "6 13 18"})).await;
    let race = ada.run_command("nim puzzle", json!({"mode": "race"})).await;
    for member in [ada, bob] {
        member.press_button(&league, "Join").await;
        member.press_button(&series, "Remind me weekly").await;
        member.press_button(&member.press_button(&problem, "Solve").await, "No move wins").await;
        member.press_button(&race, "Start my rush").await;
    }
    let data = export_member_data(bob).await;
    let counts = ["/tournaments", "/weekly_reminders", "/problems_and_races/entered"]
        .map(|pointer| data.pointer(pointer).unwrap().as_array().unwrap().len());
    assert_eq!(counts, [1, 1, 2], "{data}");

    erase_member(ada).await;
    bot.wait_for_idle().await;
    let mut tables = list_tables_containing(&bot, "%", &ada.id.to_string()).await;
    tables.dedup();
    assert_eq!(tables, ["retained_limits"]);
    assert_eq!(export_member_data(ada).await["times_erased"], 1);

    bot.confirm_admin_command("erase", json!({})).await;
    assert_eq!(list_tables_containing(&bot, "guild", "200").await, ["admin_log"]);
    assert!(list_tables_containing(&bot, "%", &bob.id.to_string()).await.is_empty());
    assert_eq!(bot.query_integer("SELECT count(*) FROM outbox_jobs").await, 0);
}
