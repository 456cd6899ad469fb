//! Backing up and restoring, and starting on an unusable database.

use serde_json::json;

use super::{assert_exits, run_dnim, run_to_exit};
use crate::harness::{TestBot, assert_contains, assert_user_error, play_rated_win};
use crate::privacy::{erase_member, is_in_database_files};

async fn create_backup(bot: &TestBot, name: &str) {
    assert_eq!(run_dnim(bot, &["backup", name]).await, (0, format!("Wrote {name}\n")));
}

/// Returns the output of a successful `dnim restore`.
async fn restore_backup(bot: &TestBot, name: &str) -> String {
    let (status, output) = run_dnim(bot, &["restore", name]).await;
    assert_eq!(status, 0, "{output}");
    output
}

#[tokio::test]
async fn a_backup_taken_during_play_restores() {
    let mut bot = TestBot::start_binary().await;
    play_rated_win(&bot.ada, &bot.bob).await;
    let (board, idle_board) =
        (bot.start_casual_match("3 5 9").await, bot.start_casual_match("4 6 9").await);
    let idle_board =
        bot.bob.pick_option(&bot.ada.pick_option(&idle_board, "A 1").await, "A 1").await;
    let other_board = bot.start_casual_match("23 24 25").await;
    tokio::join!(create_backup(&bot, "copy.db"), bot.play_to_end(other_board));
    assert_exits(bot.build_dnim_command().args(["backup", "copy.db"]), 1, "already exists").await;
    assert_exits(bot.build_dnim_command().args(["restore", "copy.db"]), 1, "stop it first").await;
    bot.ada.pick_option(&board, "A 1").await;

    bot.kill_process().await;
    assert!(restore_backup(&bot, "copy.db").await.contains("is now dnim.db.replaced-1"));
    bot.start_process().await;
    assert_contains(&bot.eve.run_command("nim leaderboard", json!({})).await, "**1662** ±581 Ada");
    let board = bot.ada.pick_option(&board, "B 1").await;
    assert_eq!(board.parse_position(), [3, 4, 9]);

    // A timeout loses only a match in which someone has moved since the restore.
    bot.bob.pick_option(&board, "B 1").await;
    bot.wait_for_idle().await;
    bot.expire_deadlines().await;
    bot.discord.wait_for_text(&board, "Bob wins").await;
    bot.discord.wait_for_text(&idle_board, "Called off").await;
}

#[tokio::test]
async fn a_restore_can_be_undone_from_the_replaced_database() {
    let mut bot = TestBot::start_binary().await;
    create_backup(&bot, "empty.db").await;
    play_rated_win(&bot.ada, &bot.bob).await;
    bot.kill_process().await;
    for (name, match_count) in [("empty.db", 0), ("dnim.db.replaced-1", 1)] {
        restore_backup(&bot, name).await;
        assert_eq!(bot.query_integer("SELECT count(*) FROM matches").await, match_count);
    }
}

#[tokio::test]
async fn a_restore_repeats_the_erasures_that_the_backup_predates() {
    let mut bot = TestBot::start_binary().await;
    let erased = bot.ada.clone_with(|member| member.name = "Zebulon".into());
    play_rated_win(&erased, &bot.bob).await;
    bot.eve.run_command("nim puzzle", json!({"mode": "rush"})).await;
    let other_admin = bot.admin.clone_with(|m| (m.guild, m.name) = (Some(999), "Faraway".into()));
    other_admin.run_command("nim play", json!({})).await;
    create_backup(&bot, "before.db").await;

    erase_member(&erased).await;
    erase_member(&bot.eve).await;
    let prompt = other_admin.run_command("nim-admin erase", json!({})).await;
    other_admin.press_button(&prompt, "Confirm").await;
    play_rated_win(&bot.eve, &bot.bob).await;
    create_backup(&bot, "after.db").await;
    bot.kill_process().await;

    // The second restore needs the records that the first carried over.
    for _ in 0..2 {
        assert!(restore_backup(&bot, "before.db").await.contains("2 member(s), 1 server(s)"));
        assert!(!is_in_database_files(&bot, "Zebulon") && !is_in_database_files(&bot, "Faraway"));
        assert_eq!(bot.query_integer("SELECT count(*) FROM runs").await, 0);
    }
    // Eve returned after her erasure, and this backup has only her new data.
    assert!(restore_backup(&bot, "after.db").await.contains("0 member(s), 0 server(s)"));
    bot.start_process().await;
    let history = bot.bob.run_command("nim history", json!({})).await;
    assert_contains(&history, "to Eve");
    assert_contains(&history, "to a former member");
}

#[tokio::test]
async fn a_restore_erases_a_guild_that_had_only_scheduled_its_daily_post() {
    let mut bot = TestBot::start_in_process().await;
    bot.admin.run_command("nim-admin daily", json!({"hour": 23})).await;
    create_backup(&bot, "before.db").await;
    bot.confirm_admin_command("erase", json!({})).await;
    bot.stop_task().await;
    assert!(restore_backup(&bot, "before.db").await.contains("1 server(s)"));
    assert_eq!(bot.query_integer("SELECT count(*) FROM daily_posts").await, 0);
}

#[tokio::test]
async fn a_stale_log_beside_a_copied_backup_is_reported_and_not_applied() {
    let mut bot = TestBot::start_binary().await;
    create_backup(&bot, "copy.db").await;
    play_rated_win(&bot.ada, &bot.bob).await;
    bot.kill_process().await;
    let backup = std::fs::read(bot.get_path("copy.db")).unwrap();
    std::fs::write(bot.get_path("dnim.db"), &backup).unwrap();

    let advice = "dnim.db-wal belongs to the database that it replaced";
    assert_exits(&mut bot.build_dnim_command(), 78, advice).await;
    assert_exits(bot.build_dnim_command().arg("doctor"), 1, advice).await;
    assert_exits(bot.build_dnim_command().args(["backup", "other.db"]), 1, advice).await;
    assert!(std::fs::read(bot.get_path("dnim.db")).unwrap() == backup);

    // Without the log, a copied backup works, also after a crash that leaves a log of its own.
    for name in ["dnim.db-wal", "dnim.db-shm"] {
        std::fs::remove_file(bot.get_path(name)).unwrap();
    }
    bot.start_process().await;
    bot.kill_process().await;
    bot.start_process().await;
    assert_contains(&bot.eve.run_command("nim leaderboard", json!({})).await, "Nobody");
}

#[tokio::test]
async fn an_invalid_backup_changes_nothing() {
    let mut bot = TestBot::start_binary().await;
    create_backup(&bot, "copy.db").await;
    bot.kill_process().await;
    let backup = std::fs::read(bot.get_path("copy.db")).unwrap();
    std::fs::write(bot.get_path("truncated.db"), &backup[..backup.len() / 2]).unwrap();
    std::fs::write(bot.get_path("empty.db"), "").unwrap();
    std::fs::write(bot.get_path("text.db"), "not a database ".repeat(100)).unwrap();
    let read_state = || {
        let file_count = bot.directory.path().read_dir().unwrap().count();
        (file_count, std::fs::read(bot.get_path("dnim.db")).unwrap())
    };
    let expected = read_state();
    for (name, reason) in [
        ("missing.db", "cannot restore missing.db"),
        (".", "it is a directory"),
        ("dnim.db", "it is the database itself"),
        ("empty.db", "it is empty"),
        ("text.db", "not a database"),
        ("truncated.db", "malformed"),
    ] {
        assert_exits(bot.build_dnim_command().args(["restore", name]), 1, reason).await;
    }
    assert!(read_state() == expected);
}

#[tokio::test]
async fn a_corrupt_database_is_named_and_can_be_replaced() {
    let mut bot = TestBot::start_binary().await;
    play_rated_win(&bot.ada, &bot.bob).await;
    create_backup(&bot, "copy.db").await;
    bot.kill_process().await;
    bot.execute_sql("PRAGMA wal_checkpoint(TRUNCATE)").await;
    let bytes = std::fs::read(bot.get_path("dnim.db")).unwrap();
    for corrupt_bytes in [&bytes[..8192], &[b'x'; 8192]] {
        std::fs::write(bot.get_path("dnim.db"), corrupt_bytes).unwrap();
        assert_exits(&mut bot.build_dnim_command(), 78, "dnim.db is corrupt").await;
        assert_exits(bot.build_dnim_command().arg("doctor"), 1, "dnim.db is corrupt").await;
    }
    assert!(restore_backup(&bot, "copy.db").await.contains("Warning"));
    bot.start_process().await;
    assert_contains(&bot.eve.run_command("nim leaderboard", json!({})).await, "Ada");
}

#[tokio::test]
async fn a_directory_is_a_configuration_error_and_a_lock_is_temporary() {
    let mut bot = TestBot::new().await;
    std::fs::create_dir(bot.get_path("dnim.db")).unwrap();
    assert_exits(&mut bot.build_dnim_command(), 78, "dnim.db is a directory").await;
    std::fs::remove_dir(bot.get_path("dnim.db")).unwrap();

    bot.start_process().await;
    bot.kill_process().await;
    let mut db = bot.connect_database().await;
    sqlx::raw_sql("BEGIN IMMEDIATE").execute(&mut db).await.unwrap();
    assert_exits(&mut bot.build_dnim_command(), 75, "another program has locked").await;
    sqlx::raw_sql("COMMIT").execute(&mut db).await.unwrap();
    bot.start_process().await;
}

#[tokio::test]
async fn a_released_database_restores_on_a_new_machine() {
    let bot = TestBot::new().await;
    let released = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/bot/released/2.sqlite");
    std::fs::copy(released, bot.get_path("old.db")).unwrap();
    assert_eq!(run_to_exit(bot.build_dnim_command().args(["restore", "old.db"])).await.0, 0);
    assert_eq!(bot.query_integer("SELECT count(*) FROM names WHERE name = 'Ada'").await, 1);
}

#[tokio::test]
async fn after_a_restore_an_old_button_does_not_reach_the_match_that_reuses_its_id() {
    let mut bot = TestBot::start_in_process().await;
    create_backup(&bot, "copy.db").await;
    let seek = bot.ada.run_command("nim seek", json!({"rated": false})).await;
    let prompt = bot.admin.run_command("nim-admin end", json!({"match": 1})).await;
    bot.stop_task().await;
    std::fs::rename(bot.get_path("copy.db"), bot.get_path("dnim.db")).unwrap();
    bot.start_task().await;

    let new_seek = bot.bob.run_command("nim seek", json!({})).await;
    assert_eq!(new_seek.parse_match_id(), seek.parse_match_id());
    assert_user_error(&bot.eve.press_button(&seek, "Accept").await, "no such match");
    assert_user_error(&bot.admin.press_button(&prompt, "Confirm").await, "no such match");
    bot.wait_for_idle().await;
    assert_eq!(bot.discord.get_message(seek.id).content, seek.content);
    assert_contains(&bot.eve.press_button(&new_seek, "Accept").await, "Ready");
}
