//! `/nim problem`.

use serde_json::{Value, json};

use crate::discord::{CHANNEL, Member, Message};
use crate::harness::{START_TIME, TestBot, assert_contains, assert_user_error, press_ready};
use crate::privacy::{erase_member, export_member_data};

/// A position, and the position after a winning move.
const POSITION: &str = "6 13 18";
const SOLUTION: &str = "6 13 12";

async fn post_problem(author: &Member, position: &str) -> Message {
    author.run_command("nim problem", json!({"position": position})).await
}

/// Answers with the move `text`, or with the button of that name.
pub async fn answer_problem(member: &Member, post: &Message, text: &str) -> Message {
    let puzzle = member.press_button(post, "Solve").await;
    match text {
        "No move wins" => member.press_button(&puzzle, text).await,
        _ => member.type_move(&puzzle, text).await,
    }
}

async fn end_problem(member: &Member, post: &Message) -> Message {
    member.press_button(&member.press_button(post, "End now").await, "End now").await
}

async fn analyze(member: &Member, position: &str) -> Message {
    member.run_command("nim analyze", json!({"position": position})).await
}

#[tokio::test]
async fn the_solution_is_withheld_until_the_deadline_and_each_member_answers_once() {
    let mut bot = TestBot::start_in_process().await;
    let [ada, bob, eve, admin] = [&bot.ada, &bot.bob, &bot.eve, &bot.admin].map(Member::clone);
    let post = post_problem(&ada, POSITION).await;
    assert!(!post.private && post.parse_position() == [6, 13, 18], "{post}");
    assert_contains(&post, &format!("<t:{0}:F> (<t:{0}:R>)", START_TIME + 86_400));
    assert_user_error(&analyze(&bob, "18 6 13").await, "problem");

    let puzzle = eve.press_button(&post, "Solve").await;
    assert_user_error(&eve.type_move(&puzzle, "A 7").await, "only 6 stones");
    let wrong = eve.type_move(&puzzle, "A 1").await;
    assert!(wrong.private && wrong.contains_text("❌") && !wrong.contains_text("win"), "{wrong}");
    assert_contains(&eve.type_move(&puzzle, SOLUTION).await, "❌");
    assert_contains(&answer_problem(&admin, &post, "No move wins").await, "❌");
    assert_contains(&answer_problem(&bob, &post, SOLUTION).await, "✅");
    assert_contains(&answer_problem(&ada, &post, SOLUTION).await, "does not count");
    assert_user_error(&analyze(&bob, POSITION).await, "problem");
    bot.advance_clock(3);
    let updated = bot.discord.wait_for_text(&post, "Solved by **1** so far").await;
    assert!(!updated.contains_text("Bob") && !updated.contains_text("→"), "{updated}");

    bot.stop_task().await;
    bot.advance_clock(86_400);
    bot.start_task().await;
    let closed = bot.discord.wait_for_text(&post, "**The answer**").await;
    assert!(
        closed.contains_text("`(6, 13, 12)`") && closed.content.ends_with("Solved by Bob"),
        "{closed}"
    );
    assert_contains(&eve.press_button(&closed, "My answer").await, "`(6, 13, 12)`");
    assert_contains(&analyze(&bob, POSITION).await, "Best move");
}

#[tokio::test]
async fn only_the_author_or_an_admin_can_end_it_and_a_late_answer_is_ignored() {
    let bot = TestBot::start_in_process().await;
    let TestBot { ada, bob, eve, admin, .. } = &bot;
    for (member, position) in [(ada, "1 2 4"), (admin, "6 12 13")] {
        let post = post_problem(ada, position).await;
        assert_user_error(&bob.press_button(&post, "End now").await, "Only the member who set");
        assert_contains(&answer_problem(bob, &post, "No move wins").await, "✅");
        let late_puzzle = eve.press_button(&post, "Solve").await;
        assert_contains(&end_problem(member, &post).await, "has ended");
        bot.discord.wait_for_text(&post, "No move wins.\n-# Solved by Bob").await;
        assert!(!eve.press_button(&late_puzzle, "No move wins").await.contains_text("✅"));
    }
    bot.wait_for_idle().await;
    assert_eq!(bot.query_integer("SELECT count(*) FROM puzzle_entries").await, 2);
    assert_eq!(bot.query_integer("SELECT count(*) FROM outbox_jobs").await, 0);
}

#[tokio::test]
async fn an_untouched_post_is_edited_in_place_at_its_deadline() {
    let bot = TestBot::start_in_process().await;
    let post = bot.ada.run_command("nim problem", json!({"position": POSITION, "hours": 1})).await;
    bot.wait_until_stored("SELECT message IS NOT NULL FROM puzzle_posts").await;
    bot.advance_clock(3600);
    bot.discord.wait_for_text(&post, "Nobody solved it").await;
    assert_eq!(bot.discord.lock_state().list_public_messages(CHANNEL).count(), 1);
}

#[tokio::test]
async fn it_works_in_every_game_and_accepts_any_winning_move() {
    let bot = TestBot::start_in_process().await;
    for (options, correct, incorrect) in [
        (json!({"position": "3 5 7", "game": "nim"}), ["A 1", "C 1"], "B 2"),
        (json!({"position": "1 1 5", "game": "nim", "misere": true}), ["C 4", "1 1 1"], "C 5"),
        (json!({"position": "13", "game": "21"}), ["16", "16"], "14"),
        (json!({"position": "6", "takes": "1 3 4"}), ["A 4", "(2)"], "A 3"),
        (
            json!({"position": "9 12", "game": "subtraction", "takes": "2 5 7"}),
            ["B 7", "9 5"],
            "A 5",
        ),
        (json!({"position": "2 2 9 9", "game": "distributive"}), ["No move wins"; 2], "A 1"),
    ] {
        let post = bot.admin.run_command("nim problem", options).await;
        let answers = [
            (&bot.ada, correct[0], "✅"),
            (&bot.bob, correct[1], "✅"),
            (&bot.eve, incorrect, "❌"),
        ];
        for (member, text, expected) in answers {
            let result = answer_problem(member, &post, text).await;
            assert_contains(&result, expected);
            assert_eq!(member.press_button(&post, "Solve").await.content, result.content);
        }
    }
}

#[tokio::test]
async fn invalid_problems_are_rejected_with_their_cause() {
    let bot = TestBot::start_in_process().await;
    let cases: [(Value, &str); 5] = [
        (json!({"position": "0 0 0"}), "No move is left"),
        (json!({"position": "100 200 300 400"}), "A problem on 4 heaps"),
        (json!({"position": "1 2 3 4 5 6 7"}), "at most 6 heaps"),
        (json!({"position": "9 12", "game": "subtraction"}), "takes"),
        (json!({"position": "9 12", "takes": "2 5", "misere": true}), "no misère form"),
    ];
    for (options, expected) in cases {
        assert_user_error(&bot.ada.run_command("nim problem", options).await, expected);
    }
    let ada_in_dm = bot.ada.clone_with(|member| member.guild = None);
    assert_user_error(&post_problem(&ada_in_dm, POSITION).await, "only in a server");
    bot.advance_clock(5);
    bot.discord.lock_state().lacks_bot_user = true;
    assert_user_error(&post_problem(&bot.ada, POSITION).await, "bot user");
    bot.discord.lock_state().lacks_permissions = true;
    assert_user_error(&post_problem(&bot.ada, POSITION).await, "View Channel");
    assert_eq!(bot.query_integer("SELECT count(*) FROM puzzle_posts").await, 0);
}

#[tokio::test]
async fn a_problem_cannot_reveal_a_protected_position() {
    let bot = TestBot::start_in_process().await;
    let TestBot { ada, bob, eve, admin, .. } = &bot;
    post_problem(eve, "40 51 70").await;
    assert_user_error(&post_problem(admin, "70 40 51").await, "problem");
    assert!(!post_problem(eve, "40 51 71").await.private);
    let daily = eve.run_command("nim puzzle", json!({})).await;
    let board = press_ready([ada, bob], &bot.start_match(json!({})).await).await;
    for protected in [daily, board] {
        let position = format!("{:?}", protected.parse_position());
        assert!(post_problem(admin, &position).await.private, "{position}");
    }
    assert_eq!(bot.query_integer("SELECT count(*) FROM puzzle_posts").await, 2);
}

#[tokio::test]
async fn advice_from_outside_the_guild_voids_the_answer() {
    let bot = TestBot::start_in_process().await;
    let post = post_problem(&bot.ada, POSITION).await;
    analyze(&bot.bob.clone_with(|member| member.guild = None), POSITION).await;
    assert_contains(&answer_problem(&bot.bob, &post, SOLUTION).await, "does not count");
    end_problem(&bot.ada, &post).await;
    bot.discord.wait_for_text(&post, "Nobody solved it").await;
}

#[tokio::test]
async fn open_and_recent_problems_are_limited_per_member_and_per_guild() {
    let bot = TestBot::start_in_process().await;
    let TestBot { ada, bob, admin, .. } = &bot;
    let mut positions =
        (1..).map(|index| format!("{} {} {}", 3 * index, 3 * index + 1, 3 * index + 2));
    let mut post_next = async |member| post_problem(member, &positions.next().unwrap()).await;
    for _ in 0..12 {
        end_problem(bob, &post_next(bob).await).await;
    }
    assert_user_error(&post_next(bob).await, "12 problems and races in an hour");
    for member in [ada; 2] {
        assert!(!post_next(member).await.private);
    }
    assert_user_error(&post_next(ada).await, "already have 2 problems open");
    for member in [admin; 8] {
        assert!(!post_next(member).await.private);
    }
    assert_user_error(&post_next(admin).await, "already has 10 problems open");
    assert_contains(&analyze(bob, "5 9 13").await, "5, 9, 13");
    bot.advance_clock(86_400);
    assert!(!post_next(bob).await.private);
}

#[tokio::test]
async fn a_deleted_post_stops_withholding_analysis() {
    let bot = TestBot::start_in_process().await;
    let post = post_problem(&bot.ada, POSITION).await;
    answer_problem(&bot.bob, &post, SOLUTION).await;
    bot.discord.lock_state().messages.remove(&post.id);
    bot.advance_clock(3);
    bot.wait_for_idle().await;
    assert_contains(&analyze(&bot.eve, POSITION).await, "Best move");
}

#[tokio::test]
async fn a_barred_member_is_not_named_and_cannot_post() {
    let bot = TestBot::start_in_process().await;
    let post = post_problem(&bot.ada, POSITION).await;
    for member in [&bot.bob, &bot.eve] {
        answer_problem(member, &post, SOLUTION).await;
    }
    end_problem(&bot.ada, &post).await;
    bot.discord.wait_for_text(&post, "Solved by Bob, Eve").await;
    bot.confirm_admin_command("bar", json!({"member": bot.bob.to_user_option()})).await;
    bot.discord.wait_for_text(&post, "Solved by Eve").await;
    assert_user_error(&post_problem(&bot.bob, POSITION).await, "barred");
}

#[tokio::test]
async fn erasure_ends_the_authors_problems_and_grants_no_second_answer() {
    let bot = TestBot::start_in_process().await;
    let TestBot { ada, bob, .. } = &bot;
    let post = post_problem(ada, POSITION).await;
    answer_problem(bob, &post, "A 1").await;
    for (member, key) in [(ada, "posted"), (bob, "entered")] {
        let data = export_member_data(member).await;
        assert_eq!(data["problems_and_races"][key][0]["id"], 1, "{data}");
    }
    erase_member(bob).await;
    assert_user_error(&bob.press_button(&post, "Solve").await, "before your data was erased");
    erase_member(ada).await;
    let closed = bot.discord.wait_for_text(&post, "**The answer**").await;
    assert_contains(&closed, "Set by a former member");
    let sql = "SELECT count(author) + (SELECT count(*) FROM puzzle_entries) FROM puzzle_posts";
    assert_eq!(bot.query_integer(sql).await, 0);

    answer_problem(&bot.eve, &post_problem(&bot.admin, "3 5 9").await, "A 1").await;
    bot.confirm_admin_command("erase", json!({})).await;
    bot.wait_until_stored("SELECT count(*) = 0 FROM puzzle_posts").await;
    assert_eq!(bot.query_integer("SELECT count(*) FROM outbox_jobs").await, 0);
}

#[tokio::test]
async fn the_lobby_lists_a_problem_in_its_channel_and_for_its_entrants() {
    let bot = TestBot::start_in_process().await;
    let post = post_problem(&bot.ada, POSITION).await;
    answer_problem(&bot.bob, &post, "A 1").await;
    let link = format!("/{CHANNEL}/{})", post.id);
    for (member, channel, expected) in
        [(&bot.eve, CHANNEL, true), (&bot.eve, 301, false), (&bot.bob, 301, true)]
    {
        let member = member.clone_with(|member| member.channel = channel);
        let lobby = member.run_command("nim games", json!({})).await;
        assert_eq!(lobby.contains_text(&link), expected, "{lobby}");
    }
}
