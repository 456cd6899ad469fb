//! Tournaments' podiums.

use serde_json::json;

use super::league::{open_league, play_league_win};
use super::{open_tournament_with, play_cup, wait_for_board, wait_for_post};
use crate::discord::{CHANNEL, Member};
use crate::harness::{TestBot, assert_contains, assert_user_error};
use crate::privacy::erase_member;

#[tokio::test]
async fn a_podium_is_posted_remembered_found_by_name_and_corrected_by_a_void() {
    let bot = TestBot::start_in_process().await;
    let TestBot { ada, bob, eve, .. } = &bot;
    let podium = play_cup(&bot, "Winter Cup ２０２７", [ada, bob]).await;
    assert_eq!(podium.content, "### 🏆 Winter Cup ２０２７\n🥇 **1 pt** Ada");
    assert_contains(&ada.run_command("nim profile", json!({})).await, "🥇 Winter Cup");
    assert!(!bob.run_command("nim profile", json!({})).await.contains_text("Winter Cup"));

    ada.run_command("nim tournament open", json!({})).await;
    let choices =
        eve.get_autocomplete_choices("nim tournament standings", "tournament", "cup 2027").await;
    assert_eq!(choices, json!([{"name": "Winter Cup ２０２７ · 2027-01-04", "value": "#1"}]));
    let search = async |member: &Member, text| {
        member.run_command("nim tournament standings", json!({"tournament": text})).await
    };
    for text in ["#1", "１", "WINTER"] {
        assert_contains(&search(&eve.clone_with(|m| m.channel = 301), text).await, "**1 pt** Ada");
    }
    assert_user_error(&search(eve, "summer").await, "no tournament of that name");
    assert_user_error(
        &search(&eve.clone_with(|m| m.guild = Some(201)), "#1").await,
        "no tournament of that name",
    );

    bot.confirm_admin_command("void", json!({"match": 1})).await;
    bot.discord.wait_for_text(&podium, "no winner").await;
    assert!(!ada.run_command("nim profile", json!({})).await.contains_text("Winter Cup"));
    assert_contains(&search(eve, "winter").await, "**0 pt** Ada");
}

#[tokio::test]
async fn a_tournament_to_which_nobody_came_has_no_winner() {
    let bot = TestBot::start_in_process().await;
    let entrants = [&bot.ada, &bot.bob, &bot.eve].map(Member::clone);
    let standings = open_tournament_with(&bot, json!({}), &entrants).await;
    bot.ada.press_button(&standings, "Start").await;
    bot.wait_for_idle().await;
    bot.advance_clock(301);
    wait_for_post(&bot, CHANNEL, "with no winner").await;
    assert_eq!(bot.query_integer("SELECT count(*) FROM podiums").await, 0);
}

#[tokio::test]
async fn format_1_tournaments_get_podiums_and_lapse_without_a_podium_post() {
    use sqlx::{Connection, SqliteConnection};
    let mut bot = TestBot::new().await;
    let url = format!("{}?mode=rwc", bot.get_database_url());
    let migrator = sqlx::migrate::Migrator::new(std::path::Path::new("migrations")).await.unwrap();
    migrator.run_to(1, &mut SqliteConnection::connect(&url).await.unwrap()).await.unwrap();
    bot.execute_sql(&format!(
        r#"INSERT INTO tournaments VALUES
          (1, 200, 300, 1, 'en', 'nim', 0, 4, 'blitz', 'finished', NULL, NULL, '[[{},false],[2,false]]',
           '[[{{"host":0,"guest":1,"match_id":9,"result":[{{"half_points":2,"games":2}},{{"half_points":0,"games":0}}]}}]]'),
          (2, 200, 300, 1, 'en', 'nim', 0, 4, 'blitz', 'open', NULL, NULL, '[]', '[]');
          INSERT INTO solvers VALUES (200, {0}, 0, 0, 0, NULL, 7, 2, '(2, 4, 5)', 9999999999, 3)"#,
        bot.ada.id
    ))
    .await;
    bot.start_task().await;
    bot.wait_until_stored("SELECT count(*) FROM podiums").await;
    assert_contains(&bot.ada.run_command("nim profile", json!({})).await, "🥇 Tournament 1");
    let run = bot.ada.run_command("nim puzzle", json!({"mode": "practice"})).await;
    assert!(
        run.contains_text("Score **2** · best 7") && run.parse_position() == [2, 4, 5],
        "{run}"
    );

    bot.wait_until_stored("SELECT due = opened + 7 * 86400 FROM tournaments WHERE id = 2").await;
    bot.advance_clock(bot.query_integer("SELECT max(due) FROM tournaments").await - bot.now());
    bot.wait_until_stored("SELECT stage = 'lapsed' FROM tournaments WHERE id = 2").await;
    bot.wait_for_idle().await;
    assert!(
        bot.discord
            .lock_state()
            .list_public_messages(CHANNEL)
            .all(|post| !post.contains_text("🏆"))
    );
}

#[tokio::test]
async fn barring_a_winner_marks_them_and_closes_up_the_podium_until_the_bar_is_lifted() {
    let bot = TestBot::start_in_process().await;
    let TestBot { ada, bob, eve, admin, .. } = &bot;
    let standings = open_league(&bot, json!({"name": "Cup"}), &[ada, bob, eve]).await;
    for (winner, loser) in [(ada, bob), (ada, eve), (bob, eve)] {
        play_league_win(&standings, winner, loser).await;
    }
    bot.advance_clock(14 * 86_400);
    let podium = wait_for_post(&bot, CHANNEL, "🥇 **2 pt** Ada\n🥈 **1 pt** Bob").await;

    let member = || json!({"member": ada.to_user_option()});
    bot.confirm_admin_command("bar", member()).await;
    assert!(!bot.discord.wait_for_text(&podium, "🥇 **1 pt** Bob").await.contains_text("Ada"));
    bot.discord.wait_for_text(&standings, "` 2` **0 pt** Eve\n` –` **2 pt** Ada 🚫").await;
    assert_contains(&bob.run_command("nim profile", json!({})).await, "🥇 Cup");
    let export = admin.run_command("nim-admin export", json!({})).await;
    let csv = export.files.iter().map(|file| String::from_utf8_lossy(file).replace('"', ""));
    let csv = String::from_iter(csv);
    assert!(csv.contains("League,finished,1,Bob,1,1") && csv.contains("finished,,Ada,2,"), "{csv}");

    admin.run_command("nim-admin unbar", member()).await;
    bot.discord.wait_for_text(&podium, "🥇 **2 pt** Ada").await;

    bot.confirm_admin_command("bar", member()).await;
    erase_member(ada).await;
    bot.wait_for_idle().await;
    assert_contains(&bot.discord.get_message(podium.id), "🥇 **1 pt** Bob");
}

#[tokio::test]
async fn winning_only_by_forfeit_gives_no_podium_place() {
    let bot = TestBot::start_in_process().await;
    let standings =
        open_tournament_with(&bot, json!({}), &[bot.ada.clone(), bot.bob.clone()]).await;
    bot.ada.press_button(&standings, "Start").await;
    bot.ada.press_button(&wait_for_board(&bot, &standings, 0).await, "Ready").await;
    bot.wait_for_idle().await;
    bot.advance_clock(301);
    wait_for_post(&bot, CHANNEL, "with no winner").await;
    bot.discord.wait_for_text(&standings, "` –` **1 pt** Ada").await;
}
