//! `/nim puzzle mode:race`.

use futures_util::future::join_all;
use serde_json::json;

use super::{find_solution, find_wrong_move, parse_puzzle};
use crate::discord::{GatewayCommand, Member, Message};
use crate::harness::{START_TIME, TestBot, assert_contains, assert_user_error};

async fn post_race(author: &Member) -> Message {
    author.run_command("nim puzzle", json!({"mode": "race"})).await
}

async fn start_rush(member: &Member, post: &Message) -> Message {
    member.press_button(post, "Start my rush").await
}

async fn solve_puzzles(member: &Member, mut board: Message, count: usize) -> Message {
    for _ in 0..count {
        board = member.type_move(&board, &find_solution(&board)).await;
    }
    board
}

#[tokio::test]
async fn it_ranks_by_score_then_time_and_closes_after_the_last_rush() {
    let bot = TestBot::start_in_process().await;
    let TestBot { ada, bob, eve, admin, .. } = &bot;
    let post = post_race(ada).await;
    assert!(!post.private && !post.contains_text("`("), "{post}");
    assert_contains(&post, &format!("<t:{}:T>", START_TIME + 300));

    let (adas_board, bobs_board) = (start_rush(ada, &post).await, start_rush(bob, &post).await);
    assert!(adas_board.private);
    let analysis = json!({"position": format!("{:?}", adas_board.parse_position())});
    assert_user_error(&ada.run_command("nim analyze", analysis).await, "rush");
    bot.advance_clock(20);
    let mut bobs_board = solve_puzzles(bob, bobs_board, 2).await;
    bot.advance_clock(45);
    solve_puzzles(ada, adas_board, 2).await;
    for _ in 0..3 {
        bobs_board = bob.type_move(&bobs_board, find_wrong_move(&bobs_board)).await;
        assert!(bobs_board.contains_text("❌") && !bobs_board.contains_text("→"), "{bobs_board}");
    }
    assert_contains(&bobs_board, "Your place: **1** of 2");
    assert!(start_rush(bob, &post).await.list_controls().is_empty(), "a second rush began");
    bot.advance_clock(3);
    bot.discord
        .wait_for_text(&post, "🥇 **2 solved** · 0:20 Bob\n🥈 **2 solved** · 1:05 Ada ⏳")
        .await;

    bot.advance_clock(231);
    let eves_board = start_rush(eve, &post).await;
    bot.advance_clock(1);
    assert_user_error(&start_rush(admin, &post).await, "no more entries");
    bot.discord
        .wait_for_text(&post, &format!("The last rush ends by <t:{}:T>", START_TIME + 479))
        .await;
    bot.advance_clock(178);
    let eves_board = solve_puzzles(eve, eves_board, 3).await;
    bot.advance_clock(1);
    assert_contains(&solve_puzzles(eve, eves_board, 1).await, "Time is up");
    let result = bot.discord.wait_for_text(&post, "The race is over").await;
    assert_contains(
        &result,
        "🥇 **3 solved** · 2:59 Eve\n🥈 **2 solved** · 0:20 Bob\n🥉 **2 solved** · 1:05 Ada\n",
    );
    let rush_leaderboard = ada.run_command("nim leaderboard", json!({"board": "rush"})).await;
    assert_contains(&rush_leaderboard, "Nobody is listed");
}

#[tokio::test]
async fn entrants_get_the_same_positions_whatever_they_answer() {
    let bot = TestBot::start_in_process().await;
    for (name, value) in
        [("heaps", json!(4)), ("game", json!("subtraction")), ("takes", json!("2 5 7"))]
    {
        let post = bot.admin.run_command("nim puzzle", json!({"mode": "race", name: value})).await;
        let mut boards = [start_rush(&bot.ada, &post).await, start_rush(&bot.bob, &post).await];
        for index in 0..8 {
            let puzzle = parse_puzzle(&boards[0]);
            assert_eq!(puzzle, parse_puzzle(&boards[1]));
            let solution = find_solution(&boards[0]);
            let mut options = puzzle.moves().map(|play| puzzle.play(&play).unwrap().to_string());
            let miss = options.find(|option| *option != solution).filter(|_| index % 4 == 1);
            boards[0] = bot.ada.type_move(&boards[0], &solution).await;
            boards[1] = bot.bob.type_move(&boards[1], &miss.unwrap_or(solution)).await;
        }
        assert!(boards[0].contains_text("Score **8**") && boards[1].contains_text("Score **6**"));
    }
}

#[tokio::test]
async fn open_races_are_limited_and_need_a_guild() {
    let bot = TestBot::start_in_process().await;
    let posts = join_all([&bot.ada, &bot.bob].map(post_race)).await;
    assert_user_error(&post_race(&bot.ada).await, "1 race open at a time");
    post_race(&bot.eve).await;
    assert_user_error(&post_race(&bot.admin).await, "already has 3 races open");
    let ada_in_dm = bot.ada.clone_with(|member| member.guild = None);
    assert_user_error(&post_race(&ada_in_dm).await, "only in a server");
    bot.wait_until_stored("SELECT count(message) = 3 FROM puzzle_posts").await;
    bot.advance_clock(300);
    assert!(
        bot.discord.wait_for_text(&posts[0], "Nobody took part").await.list_controls().is_empty()
    );
    assert!(!post_race(&bot.ada).await.private);
}

#[tokio::test]
async fn a_hundred_entrants_cause_one_edit_per_interval() {
    let bot = TestBot::start_in_process().await;
    let post = post_race(&bot.ada).await;
    // Without the interaction token, every edit is a channel request, which the mock counts.
    bot.discord.lock_state().expire_tokens();
    let members: Vec<_> =
        (100..200).map(|number| bot.discord.create_member(number, &"𩸽".repeat(32))).collect();
    let request_count = bot.discord.lock_state().channel_request_count;
    let mut boards = Vec::new();
    for group in members.chunks(20) {
        boards.extend(join_all(group.iter().map(|member| start_rush(member, &post))).await);
    }
    for _ in 0..2 {
        for (group, boards) in members.chunks(20).zip(boards.chunks_mut(20)) {
            let answers = group.iter().zip(boards).map(async |(member, board)| {
                *board = solve_puzzles(member, board.clone(), 1).await;
            });
            join_all(answers).await;
        }
        bot.advance_clock(3);
        bot.wait_for_idle().await;
    }
    assert_eq!(bot.discord.lock_state().channel_request_count - request_count, 2);
    let ranking = bot.discord.wait_for_text(&post, "and 80 more").await;
    assert_eq!(ranking.content.matches("🥇 **2 solved** · 0:03").count(), 20, "{ranking}");
}

#[tokio::test]
async fn an_outage_extends_rushes_and_races_by_its_length() {
    let mut bot = TestBot::start_in_process().await;
    let (ada, bob) = (bot.ada.clone(), bot.bob.clone());
    let post = post_race(&ada).await;
    let race_board = start_rush(&ada, &post).await;
    let rush_board = bob.run_command("nim puzzle", json!({"mode": "rush"})).await;
    bot.advance_clock(60);
    bot.wait_for_health_checks().await;
    bot.stop_task().await;
    bot.advance_clock(600);
    bot.start_task().await;
    bot.discord.wait_for_text(&post, &format!("Start by <t:{}:T>", START_TIME + 900)).await;

    for (member, board) in [(&ada, race_board), (&bob, rush_board)] {
        let board = solve_puzzles(member, board, 1).await;
        assert_contains(&board, "Score **1**");
        assert_eq!(board.parse_deadline(), Some(START_TIME + 780));
    }
    bot.advance_clock(3);
    bot.discord.wait_for_text(&post, "🥇 **1 solved** · 1:00 Ada").await;
}

#[tokio::test]
async fn an_outage_in_which_an_answer_fails_is_compensated_once() {
    let bot = TestBot::start_in_process().await;
    let board = start_rush(&bot.ada, &post_race(&bot.ada).await).await;
    bot.advance_clock(150);
    bot.wait_for_health_checks().await;
    bot.discord.lock_state().is_down = true;
    bot.discord.lock_state().break_connections(&GatewayCommand::Drop);
    bot.wait_until_ready().await;
    let data = Member::build_component_data(&board.get_first_custom_id(), Some("nonsense"));
    assert!(bot.ada.try_interaction(3, data, Some(&board)).await.is_none());
    bot.advance_clock(60);
    bot.discord.lock_state().is_down = false;
    bot.wait_for_health_checks().await;
    bot.wait_for_health_checks().await;
    assert_eq!(bot.query_integer("SELECT ends FROM puzzle_entries").await, START_TIME + 240);
}

#[tokio::test]
async fn a_start_with_no_stored_health_check_reopens_no_rush() {
    let mut bot = TestBot::start_in_process().await;
    bot.ada.run_command("nim puzzle", json!({"mode": "rush"})).await;
    bot.advance_clock(86_400);
    bot.stop_task().await;
    bot.execute_sql("DELETE FROM last_health_check").await;
    bot.start_task().await;
    bot.wait_for_health_checks().await;
    assert_eq!(bot.query_integer("SELECT ends FROM runs").await, START_TIME + 180);
}
