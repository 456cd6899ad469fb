//! Seasons' podiums.

use serde_json::json;

use crate::discord::{CHANNEL, Message};
use crate::harness::{TestBot, assert_contains, play_rated_win};
use crate::privacy::erase_member;
use crate::tournaments::wait_for_post;

fn get_winner_line(post: &Message) -> &str {
    post.content.lines().find(|line| line.contains('🥇')).unwrap()
}

#[tokio::test]
async fn a_seasons_podium_is_posted_when_the_next_begins_and_corrected_by_a_void() {
    let bot = TestBot::start_in_process().await;
    let TestBot { ada, bob, eve, .. } = &bot;
    let decisive = play_rated_win(ada, bob).await;
    play_rated_win(bob, eve).await;
    assert!(!ada.run_command("nim profile", json!({})).await.contains_text("Season 1"));
    bot.confirm_admin_command("season", json!({})).await;
    let podium = wait_for_post(&bot, CHANNEL, "🏆 Season 1").await;
    assert!(get_winner_line(&podium).contains("Ada") && podium.pings.is_empty(), "{podium}");
    assert_contains(
        &ada.run_command("nim profile", json!({})).await,
        "🥇 Season 1 · Distributive Nim",
    );

    bot.confirm_admin_command("void", json!({"match": decisive.parse_match_id()})).await;
    bot.wait_for_idle().await;
    assert!(get_winner_line(&bot.discord.get_message(podium.id)).contains("Bob"));
    assert_contains(&bob.run_command("nim profile", json!({})).await, "🥇 Season 1");
    assert!(!ada.run_command("nim profile", json!({})).await.contains_text("Season 1"));

    bot.confirm_admin_command("season", json!({})).await;
    bot.wait_for_idle().await;
    assert_eq!(
        bot.discord
            .lock_state()
            .list_public_messages(CHANNEL)
            .filter(|m| m.contains_text("🏆 Season"))
            .count(),
        1
    );
}

#[tokio::test]
async fn a_bar_an_unbar_and_an_erasure_correct_a_posted_season_podium() {
    let bot = TestBot::start_in_process().await;
    play_rated_win(&bot.ada, &bot.bob).await;
    bot.confirm_admin_command("season", json!({})).await;
    let podium = wait_for_post(&bot, CHANNEL, "🏆 Season 1").await;
    let options = json!({"member": bot.ada.to_user_option()});

    bot.confirm_admin_command("bar", options.clone()).await;
    bot.wait_for_idle().await;
    let corrected = bot.discord.get_message(podium.id);
    assert!(get_winner_line(&corrected).contains("Bob") && !corrected.contains_text("Ada"));

    bot.admin.run_command("nim-admin unbar", options).await;
    bot.wait_for_idle().await;
    assert_eq!(bot.discord.get_message(podium.id).content, podium.content);

    erase_member(&bot.ada).await;
    bot.wait_for_idle().await;
    assert_eq!(bot.discord.get_message(podium.id).content, corrected.content);
}

#[tokio::test]
async fn every_member_of_a_tie_that_fills_more_than_a_page_gets_the_award() {
    let bot = TestBot::start_in_process().await;
    play_rated_win(&bot.ada, &bot.bob).await;
    bot.execute_sql(
        "INSERT INTO standings (standings_set, member, rating, deviation, volatility, rated_at, played, wins, level, streak)
        SELECT standings_set, member + 100 + key, rating, deviation, volatility, rated_at, played, wins, 0, 0
        FROM standings, json_each('[0,0,0,0,0,0,0,0,0,0]') WHERE wins",
    )
    .await;
    bot.confirm_admin_command("season", json!({})).await;
    assert_contains(&bot.ada.run_command("nim profile", json!({})).await, "🥇 Season 1");
}
