//! `/nim-admin daily`.

mod screens;

use distributive_nim::engine::Rules;
use serde_json::json;

use crate::discord::{CHANNEL, Fault, Member, Message};
use crate::harness::{
    START_TIME, TestBot, assert_contains, assert_user_error, find_best_move, play_rated_win,
};
use crate::tournaments::wait_for_post;

const HOUR: i64 = 3600;
const DAY: i64 = 24 * HOUR;

pub fn list_daily_posts(bot: &TestBot) -> Vec<Message> {
    bot.discord
        .lock_state()
        .list_public_messages(CHANNEL)
        .filter(|m| m.contains_text("### Daily puzzle"))
        .cloned()
        .collect()
}

/// Waits until no job is due, and returns the date of each post.
async fn list_post_dates(bot: &TestBot) -> Vec<String> {
    bot.wait_for_idle().await;
    list_daily_posts(bot)
        .iter()
        .map(|post| post.content.split("2027-").nth(1).unwrap()[..5].into())
        .collect()
}

pub async fn solve_puzzle(member: &Member, puzzle: &Message) -> Message {
    member.type_move(puzzle, &find_best_move(Rules::DISTRIBUTIVE, puzzle)).await
}

async fn start_with_daily_post() -> (TestBot, Message) {
    let bot = TestBot::start_in_process().await;
    assert_contains(
        &bot.admin.run_command("nim-admin settings", json!({})).await,
        "Daily post: off",
    );
    assert_user_error(&bot.ada.run_command("nim-admin daily", json!({})).await, "Manage Server");
    assert_contains(&bot.admin.run_command("nim-admin daily", json!({})).await, "<#300> at 9:00");
    let post = wait_for_post(&bot, CHANNEL, "2027-01-04").await;
    bot.wait_for_idle().await;
    (bot, post)
}

#[tokio::test]
async fn the_post_counts_solvers_pings_subscribers_and_shows_previous_results() {
    let (bot, monday) = start_with_daily_post().await;
    let TestBot { ada, bob, eve, .. } = &bot;
    assert!(monday.pings.is_empty() && monday.contains_text("Nobody has yet"));
    for member in [bob, eve] {
        assert_contains(&member.press_button(&monday, "Ping me daily").await, "will ping you");
    }
    let analysis = json!({"position": format!("{:?}", monday.parse_position())});
    assert_user_error(
        &eve.clone_with(|m| m.guild = None).run_command("nim analyze", analysis).await,
        "today's puzzle",
    );
    assert_contains(&eve.press_button(&monday, "Stop pings").await, "will not ping you");

    let puzzle = ada.press_button(&monday, "Solve").await;
    assert!(puzzle.private && puzzle.parse_position() == monday.parse_position());
    assert_contains(&bob.pick_option(&bob.press_button(&monday, "Solve").await, "C 1").await, "❌");
    solve_puzzle(ada, &puzzle).await;
    bot.discord.wait_for_text(&monday, "Solved by **1** so far").await;
    play_rated_win(eve, bob).await;

    bot.advance_clock(21 * HOUR);
    let tuesday = wait_for_post(&bot, CHANNEL, "2027-01-05").await;
    assert_contains(
        &tuesday,
        &format!("→ `{}`\n-# Solved by Ada", find_best_move(Rules::DISTRIBUTIVE, &monday)),
    );
    assert!(tuesday.pings == [bob.id] && !tuesday.contains_text("leaders"));
    assert_contains(&ada.press_button(&monday, "Solve").await, "2027-01-05");
    bot.advance_clock(6 * DAY);
    let next_week = wait_for_post(&bot, CHANNEL, "2027-01-11").await;
    assert_contains(&next_week, "Puzzles solved: Ada **1**\nMatches won: Eve **1**");
    assert_eq!(list_post_dates(&bot).await, ["01-04", "01-05", "01-11"]);
}

#[tokio::test]
async fn no_change_of_settings_zone_or_system_time_posts_a_date_twice() {
    let (mut bot, _) = start_with_daily_post().await;
    let admin = bot.admin.clone();
    for options in [json!({"off": true}), json!({"hour": 11}), json!({"hour": 9})] {
        admin.run_command("nim-admin daily", options).await;
    }
    admin.run_command("nim-admin timezone", json!({"zone": "Pacific/Pago_Pago"})).await;
    bot.advance_clock(9 * HOUR);
    assert_eq!(list_post_dates(&bot).await, ["01-04"]);
    admin.run_command("nim-admin timezone", json!({"zone": "Pacific/Auckland"})).await;
    assert_eq!(list_post_dates(&bot).await, ["01-04", "01-05"]);
    bot.step_clock(-DAY);
    admin.run_command("nim-admin daily", json!({})).await;
    bot.wait_for_idle().await;
    bot.step_clock(DAY);
    assert_eq!(list_post_dates(&bot).await, ["01-04", "01-05"]);

    bot.stop_task().await;
    bot.advance_clock(3 * DAY);
    bot.discord.lock_state().faults.push(("POST /api/v10/channels/300", Fault::LoseReply));
    bot.start_task().await;
    assert_eq!(list_post_dates(&bot).await, ["01-04", "01-05", "01-08"]);
    admin.run_command("nim-admin daily", json!({"off": true})).await;
    assert_eq!(bot.query_integer("SELECT count(*) FROM outbox_jobs").await, 0);
}

#[tokio::test]
async fn a_shutdown_before_the_post_is_recorded_does_not_duplicate_it() {
    let (mut bot, _) = start_with_daily_post().await;
    bot.discord.lock_state().faults.push(("POST /api/v10/channels/300", Fault::Held));
    bot.advance_clock(DAY);
    wait_for_post(&bot, CHANNEL, "2027-01-05").await;
    bot.stop_task().await;
    bot.advance_clock(HOUR);
    let before = bot.discord.lock_state().channel_request_count;
    bot.start_task().await;
    bot.wait_for_idle().await;
    assert_eq!(bot.discord.lock_state().channel_request_count, before);
    assert_eq!(bot.query_integer("SELECT due FROM outbox_jobs").await, START_TIME + 45 * HOUR);
}

#[tokio::test]
async fn an_internal_error_does_not_end_the_schedule() {
    let (bot, _) = start_with_daily_post().await;
    bot.execute_sql(
        "CREATE TRIGGER fault BEFORE INSERT ON puzzles BEGIN SELECT RAISE(ABORT, 'no'); END",
    )
    .await;
    bot.advance_clock(DAY);
    assert_eq!(list_post_dates(&bot).await, ["01-04"]);
    bot.execute_sql("DROP TRIGGER fault").await;
    bot.advance_clock(HOUR);
    assert_eq!(list_post_dates(&bot).await, ["01-04", "01-05"]);
}

#[tokio::test]
async fn the_schedule_pauses_after_fourteen_unanswered_posts() {
    let (bot, _) = start_with_daily_post().await;
    for _ in 0..15 {
        bot.advance_clock(DAY);
        bot.wait_for_idle().await;
    }
    let has_warning: Vec<_> =
        list_daily_posts(&bot).iter().map(|post| post.contains_text("pauses until")).collect();
    assert_eq!(has_warning, [vec![false; 13], vec![true]].concat());
    assert_contains(&bot.admin.run_command("nim-admin settings", json!({})).await, "It is paused");
    solve_puzzle(&bot.ada, &bot.ada.run_command("nim puzzle", json!({})).await).await;
    bot.wait_for_idle().await;
    bot.advance_clock(DAY);
    assert_eq!(list_post_dates(&bot).await[13..], ["01-17", "01-20"]);
}

#[tokio::test]
async fn the_settings_show_the_cause_of_a_failure() {
    let (bot, _) = start_with_daily_post().await;
    let (admin, no_options) = (&bot.admin, || json!({}));
    let get_settings_next_day = async || {
        bot.advance_clock(DAY);
        bot.wait_for_idle().await;
        admin.run_command("nim-admin settings", no_options()).await
    };
    bot.discord.lock_state().lacks_permissions = true;
    assert_contains(&get_settings_next_day().await, "I lack View Channel or Send Messages");
    assert_user_error(
        &admin.run_command("nim-admin daily", no_options()).await,
        "View Channel, Send Messages.",
    );
    bot.discord.lock_state().lacks_permissions = false;
    assert!(!admin.run_command("nim-admin daily", no_options()).await.contains_text("failed"));
    assert_eq!(list_post_dates(&bot).await, ["01-04", "01-05"]);

    bot.discord.lock_state().deleted_channels.insert(CHANNEL);
    assert_contains(&get_settings_next_day().await, "has been deleted");
    admin
        .clone_with(|m| m.channel = 301)
        .run_command("nim-admin channels", json!({"action": "allow"}))
        .await;
    assert_contains(
        &admin.run_command("nim-admin settings", no_options()).await,
        "cannot post there",
    );
    assert_contains(&get_settings_next_day().await, "not among those allowed");
    assert_user_error(&admin.run_command("nim-admin daily", no_options()).await, "<#301>");
    admin.run_command("nim-admin daily", json!({"channel": "301"})).await;
    wait_for_post(&bot, 301, "2027-01-07").await;
}

/// The mock fails the test if a message has more than 8,000 bytes of strings.
#[tokio::test]
async fn the_largest_post_pings_a_hundred_subscribers_and_no_more_can_subscribe() {
    let (bot, monday) = start_with_daily_post().await;
    let name = "𩸽".repeat(32);
    let members: Vec<_> =
        (100..200).map(|number| bot.discord.create_member(number, &name)).collect();
    for pair in members[..12].chunks(2) {
        play_rated_win(&pair[0], &pair[1]).await;
    }
    for (day_count, solver_count) in [(5, 6), (1, 12)] {
        bot.advance_clock(day_count * DAY);
        bot.wait_for_idle().await;
        for member in &members[..solver_count] {
            solve_puzzle(member, &member.press_button(&monday, "Solve").await).await;
        }
    }
    for member in &members {
        member.press_button(&monday, "Ping me daily").await;
    }
    assert_user_error(&bot.ada.press_button(&monday, "Ping me daily").await, "at most 100");
    for size in 490..500 {
        let position = format!("{size} ").repeat(8);
        let options = json!({"position": position, "game": "nim", "hours": 168});
        assert!(!bot.admin.run_command("nim problem", options).await.private);
    }
    for _ in 0..3 {
        let options = json!({"name": "𩸽".repeat(60), "starts": "fri 20:00"});
        assert_contains(&bot.admin.run_command("nim tournament open", options).await, "is open");
    }
    bot.admin.run_command("nim-admin language", json!({"language": "ja"})).await;
    bot.discord.lock_state().left_members.insert(members[99].id);
    bot.advance_clock(DAY);
    let post = wait_for_post(&bot, CHANNEL, "2027-01-11").await;
    bot.wait_for_idle().await;
    assert!(
        post.content.matches(&name).count() == 22 + 3 && post.contains_text("受付中"),
        "{post}"
    );

    let pings: Vec<_> = bot
        .discord
        .lock_state()
        .list_public_messages(CHANNEL)
        .filter(|message| message.id >= post.id && !message.pings.is_empty())
        .cloned()
        .collect();
    assert!(
        pings.iter().all(|ping| !ping.layout && ping.contains_text("「解く」を押して")),
        "{pings:?}"
    );
    let pinged_ids: Vec<_> = pings.into_iter().flat_map(|ping| ping.pings).collect();
    assert_eq!(pinged_ids, Vec::from_iter(members[..99].iter().map(|member| member.id)));
    assert_contains(&bot.ada.press_button(&monday, "Ping me daily").await, "will ping you");
}

#[tokio::test]
async fn a_tie_among_the_leaders_is_named_in_full_or_counted() {
    let (bot, monday) = start_with_daily_post().await;
    let names = ["Zoe", "Yan", "Xiu", "Wes", "Val", "Uma", "Tom", "Sam"];
    let members: Vec<_> =
        (100..).zip(names).map(|(number, name)| bot.discord.create_member(number, name)).collect();
    for (solver_count, expected) in [
        (5, "Puzzles solved: Zoe **2**, Val **1**, Wes **1**, Xiu **1**, Yan **1**"),
        (8, "Puzzles solved: Zoe **2**, 7 members with **1**"),
    ] {
        for (solver_count, day_count) in [(solver_count, 1), (1, 6)] {
            for member in &members[..solver_count] {
                solve_puzzle(member, &member.press_button(&monday, "Solve").await).await;
            }
            bot.advance_clock(day_count * DAY);
        }
        wait_for_post(&bot, CHANNEL, expected).await;
    }
}

#[tokio::test]
async fn an_unconfirmed_post_is_reported_and_an_admin_can_retry_it() {
    let (bot, _) = start_with_daily_post().await;
    let fault = ("POST /api/v10/channels/300".into(), Fault::Status(502));
    bot.discord.lock_state().persistent_faults.push(fault);
    bot.advance_clock(DAY);
    bot.wait_until_stored("SELECT last_message IS NULL FROM daily_posts").await;
    bot.advance_clock(120);
    assert_eq!(list_post_dates(&bot).await, ["01-04"]);
    assert_contains(
        &bot.admin.run_command("nim-admin settings", json!({})).await,
        "never confirmed",
    );
    bot.discord.lock_state().persistent_faults.clear();
    assert!(!bot.admin.run_command("nim-admin daily", json!({})).await.contains_text("failed"));
    assert_eq!(list_post_dates(&bot).await, ["01-04", "01-05"]);
}

#[tokio::test]
async fn an_admin_is_told_that_the_post_needs_a_bot_user() {
    let (bot, _) = start_with_daily_post().await;
    bot.discord.lock_state().lacks_bot_user = true;
    bot.advance_clock(DAY);
    bot.wait_for_idle().await;
    for command in ["nim-admin settings", "nim-admin daily"] {
        assert_contains(&bot.admin.run_command(command, json!({})).await, "bot user");
    }
}

#[tokio::test]
async fn the_permissions_of_the_chosen_channel_are_checked() {
    let bot = TestBot::start_in_process().await;
    bot.discord.lock_state().channel_permissions.insert(301, 1 << 10);
    for channel_id in [300, 301] {
        let admin = bot.admin.clone_with(|member| member.channel = channel_id);
        let rejection = admin.run_command("nim-admin daily", json!({"channel": "301"})).await;
        assert_user_error(&rejection, "<#301> I need these permissions there: Send Messages.");
        let settings = admin.run_command("nim-admin daily", json!({"channel": "300"})).await;
        assert_contains(&settings, "<#300> at 9:00");
    }
}

#[tokio::test]
async fn the_post_states_the_rules_and_lists_what_is_open_in_its_channel() {
    let (bot, monday) = start_with_daily_post().await;
    assert_contains(&monday, "Whoever takes the last stone wins.");
    for (channel, position) in [(CHANNEL, "16 23 28"), (301, "17 24 29")] {
        let author = bot.ada.clone_with(|member| member.channel = channel);
        author.run_command("nim problem", json!({"position": position, "hours": 48})).await;
        let options = json!({"name": format!("Cup{channel}"), "starts": "fri 20:00"});
        author.run_command("nim tournament open", options).await;
    }
    bot.advance_clock(DAY);
    let post = wait_for_post(&bot, CHANNEL, "2027-01-05").await;
    assert!(
        post.contains_text("`(16, 23, 28)`") && !post.contains_text("`(17, 24, 29)`"),
        "{post}"
    );
    assert!(post.contains_text("Cup300") && !post.contains_text("Cup301"), "{post}");
}
