//! Leaderboards, profiles and histories.

mod podiums;
mod screens;

use serde_json::json;

use crate::discord::Message;
use crate::harness::{
    TestBot, assert_contains, find_best_move, play_rated_win, press_ready, resign_game,
};

/// Returns the names on `board`, in order. They must not contain a space.
fn list_names(board: &Message) -> Vec<&str> {
    let rows = board.content.lines().filter_map(|row| row.split("** ").nth(1));
    rows.filter_map(|rest| rest.split(' ').find(|word| !word.starts_with('±'))).collect()
}

#[tokio::test]
async fn a_long_unbeaten_record_outranks_a_few_wins() {
    let bot = TestBot::start_in_process().await;
    let members: Vec<_> =
        (10..22).map(|n| bot.discord.create_member(n, &format!("M{n}"))).collect();
    // Twelve members play three matches a week for four weeks, and the lower number always wins.
    for round in 0..12 {
        let (circle, rest) = (11, round % 11);
        let pairs = (1..6).map(|step| ((rest + step) % circle, (rest + circle - step) % circle));
        for (a, b) in pairs.chain([(rest, circle)]) {
            play_rated_win(&members[a.min(b)], &members[a.max(b)]).await;
        }
        bot.advance_clock(2 * 86_400);
    }
    play_rated_win(&bot.eve, &members[1]).await;
    for _ in 0..5 {
        play_rated_win(&bot.ada, &bot.bob).await;
    }
    let board = bot.ada.run_command("nim leaderboard", json!({})).await;
    assert_eq!(list_names(&board)[0], "M10", "{board}");
    assert_contains(&board, "low end of each ± range");
    let lower_bounds = Vec::from_iter(board.content.lines().filter_map(|row| {
        let (rating, rest) = row.split_once(" **")?.1.split_once("** ±")?;
        Some(rating.parse::<i32>().unwrap() - rest.split(' ').next()?.parse::<i32>().unwrap())
    }));
    // Both numbers are rounded, so their difference can be off by one.
    let is_descending = lower_bounds.is_sorted_by(|higher, lower| higher + 1 >= *lower);
    assert!(lower_bounds.len() >= 10 && is_descending, "{board}");

    // A rebuild works in batches of 128 results.
    for n in 0..55 {
        play_rated_win(&members[n % 6], &members[6 + n / 6 % 6]).await;
    }
    let (ratings, extra) = (bot.list_ratings().await, play_rated_win(&bot.eve, &bot.bob).await);
    assert!(extra.parse_match_id() > 128);
    bot.confirm_admin_command("void", json!({"match": extra.parse_match_id()})).await;
    assert_eq!(bot.list_ratings().await, ratings);
}

#[tokio::test]
async fn a_barred_member_is_off_every_leaderboard_until_the_bar_is_lifted() {
    let bot = TestBot::start_in_process().await;
    let (ada, bob) = (&bot.ada, &bot.bob);
    play_rated_win(ada, bob).await;
    for member in [ada, bob] {
        bot.play_to_end(member.run_command("nim play", json!({"first": "me"})).await).await;
        let puzzle = member.run_command("nim puzzle", json!({})).await;
        member.type_move(&puzzle, &find_best_move(Default::default(), &puzzle)).await;
    }
    let list_visibility = async || {
        let mut listed = Vec::new();
        for board in ["rating", "wins", "ladder", "puzzle"] {
            let board = bob.run_command("nim leaderboard", json!({"board": board})).await;
            assert_contains(&board, "Bob");
            assert!(!board.contains_text("🥇 **0") && !board.contains_text("🥈 **0"), "{board}");
            listed.push(board.contains_text("Ada"));
        }
        listed
    };
    bot.confirm_admin_command("bar", json!({"member": ada.to_user_option()})).await;
    assert_eq!(list_visibility().await, [false; 4]);
    bot.admin.run_command("nim-admin unbar", json!({"member": ada.to_user_option()})).await;
    assert_eq!(list_visibility().await, [true; 4]);
}

#[tokio::test]
async fn with_no_options_the_leaderboard_has_someone_on_it() {
    let bot = TestBot::start_in_process().await;
    let puzzle = bot.ada.run_command("nim puzzle", json!({})).await;
    bot.ada.type_move(&puzzle, &find_best_move(Default::default(), &puzzle)).await;
    assert_eq!(list_names(&bot.bob.run_command("nim leaderboard", json!({})).await), ["Ada"]);
}

#[tokio::test]
async fn a_new_name_shows_at_once() {
    let bot = TestBot::start_in_process().await;
    play_rated_win(&bot.ada, &bot.bob).await;
    let grace = bot.ada.clone_with(|member| member.name = "Grace".into());
    assert_eq!(
        list_names(&grace.run_command("nim leaderboard", json!({})).await),
        ["Grace", "Bob"]
    );
    let robert = bot.bob.clone_with(|member| member.name = "Robert".into());
    assert_contains(
        &grace.run_command("nim history", json!({"member": robert.to_user_option()})).await,
        "Robert's matches",
    );
}

#[tokio::test]
async fn leaderboards_and_histories_come_in_pages() {
    let bot = TestBot::start_in_process().await;
    let members: Vec<_> =
        (10..22).map(|n| bot.discord.create_member(n, &format!("M{n}"))).collect();
    for member in &members {
        play_rated_win(member, &bot.bob).await;
    }
    for _ in 0..5 {
        play_rated_win(&bot.ada, &bot.eve).await;
    }
    let first = bot.bob.run_command("nim leaderboard", json!({})).await;
    assert_contains(&first, "**1662** ±581 M10");
    assert_contains(&first, "`15` **");
    let second = bot.eve.press_button(&first, "Next").await;
    assert!(second.private && second.contains_text("`11` **") && !second.contains_text("Ada"));
    let wins = bot.bob.run_command("nim leaderboard", json!({"board": "wins"})).await;
    assert_eq!(wins.content.matches("🥈 **1 win** M").count(), 9, "equal scores share a rank");
    assert_contains(&bot.bob.press_button(&wins, "Next").await, "🥈 **1 win** M10");
    assert_contains(
        &bot.bob.press_button(&bot.bob.run_command("nim history", json!({})).await, "Next").await,
        "**Lost** to M10",
    );

    let other_guild_member = bot.bob.clone_with(|member| member.guild = Some(999));
    assert_contains(
        &other_guild_member.run_command("nim leaderboard", json!({})).await,
        "Nobody is listed",
    );
}

#[tokio::test]
async fn the_longest_names_fit_in_every_list() {
    let bot = TestBot::start_in_process().await;
    for letter in ["𠮷", "*"] {
        let name = letter.repeat(32);
        let members = Vec::from_iter((10..22).map(|number| {
            bot.discord.create_member(number, &name).clone_with(|member| member.locale = "ja")
        }));
        let english = |index: usize| members[index].clone_with(|member| member.locale = "en-GB");
        for index in 1..members.len() {
            play_rated_win(&english(index), &english(0)).await;
        }
        for command in ["nim leaderboard", "nim history", "nim profile"] {
            let message = members[0].run_command(command, json!({})).await;
            assert!(message.components.len() < 8000, "{message}");
            let expected_count = if command == "nim profile" { 32 } else { 11 * 32 };
            let shown = if letter == "*" { "\\*" } else { letter };
            assert_eq!(message.content.matches(shown).count(), expected_count, "{message}");
        }
    }
}

#[tokio::test]
async fn subtraction_games_have_their_own_ratings() {
    let bot = TestBot::start_in_process().await;
    let board = bot.start_match(json!({"game": "subtraction"})).await;
    let board = press_ready([&bot.ada, &bot.bob], &board).await;
    for _ in 0..2 {
        resign_game(&bot.ada, &board).await;
    }
    play_rated_win(&bot.ada, &bot.bob).await;
    for (game, expected) in [("subtraction", ["Bob", "Ada"]), ("distributive", ["Ada", "Bob"])] {
        let leaderboard = bot.eve.run_command("nim leaderboard", json!({"game": game})).await;
        assert_eq!(list_names(&leaderboard), expected);
    }
    let profile = bot.bob.run_command("nim profile", json!({})).await;
    assert_contains(&profile, "🟧 Subtraction: rating **1662?**");
}
