//! What erasure removes, what it must not reset, and who can read what.

mod screens;

use futures_util::StreamExt;
use futures_util::stream::FuturesUnordered;
use serde_json::{Value, json};

use crate::discord::{CHANNEL, Fault, GUILD, INTERACTION_TOKEN, Member, UserInstallContext};
use crate::harness::{TestBot, assert_contains, assert_user_error, play_rated_win, start_match};
use crate::operating::run_dnim;
use crate::tournaments::{play_cup, wait_for_post};

pub async fn erase_member(member: &Member) {
    let privacy = member.run_command("nim privacy", json!({})).await;
    let prompt = member.press_button(&privacy, "Erase me").await;
    assert_contains(&member.press_button(&prompt, "Erase me").await, "has been erased");
}

pub async fn export_member_data(member: &Member) -> Value {
    let privacy = member.run_command("nim privacy", json!({})).await;
    serde_json::from_slice(&member.press_button(&privacy, "Export my data").await.files[0]).unwrap()
}

/// Returns whether `text` is anywhere in the bytes of the database or its write-ahead log.
pub fn is_in_database_files(bot: &TestBot, text: &str) -> bool {
    ["dnim.db", "dnim.db-wal"].into_iter().any(|name| {
        let bytes = std::fs::read(bot.get_path(name)).unwrap_or_default();
        String::from_utf8_lossy(&bytes).contains(text)
    })
}

async fn wait_until_scrubbed(bot: &TestBot, text: &str) {
    bot.wait_until_stored("SELECT NOT EXISTS (SELECT 1 FROM scrubs)").await;
    assert!(!is_in_database_files(bot, text), "{text} is still in the files");
}

#[tokio::test]
async fn erased_names_leave_the_bytes_of_the_file_and_its_log() {
    let bot = TestBot::start_in_process().await;
    // The ids are out of order, so that the indexes' pages are split and rebalanced.
    bot.execute_sql(
        "PRAGMA secure_delete = ON; WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 3000)
         INSERT INTO names SELECT 200 + i % 2, 1000000000000000100 + i * 7919 % 3001, iif(i % 2, 'retained', 'purged') || i FROM n",
    )
    .await;
    play_rated_win(&bot.ada.clone_with(|member| member.name = "Zebulon".into()), &bot.bob).await;
    assert!(is_in_database_files(&bot, "Zebulon") && is_in_database_files(&bot, "purged"));
    erase_member(&bot.ada).await;
    wait_until_scrubbed(&bot, "Zebulon").await;
    bot.confirm_admin_command("erase", json!({})).await;
    wait_until_scrubbed(&bot, "purged").await;
    assert_eq!(bot.query_integer("SELECT count(name) FROM names").await, 1500);
}

#[tokio::test]
async fn an_interrupted_erasure_blocks_new_matches_and_resumes() {
    let bot = TestBot::start_in_process().await;
    let (ada, bob) = (&bot.ada, &bot.bob);
    let past = bot.discord.wait_for_text(&play_rated_win(ada, bob).await, "🏆 Ada wins").await;
    let seek = bot.eve.run_command("nim seek", json!({})).await;
    bot.execute_sql(
        "CREATE TRIGGER fail BEFORE UPDATE OF host ON matches BEGIN SELECT raise(FAIL, 'injected failure'); END",
    )
    .await;
    let prompt =
        ada.press_button(&ada.run_command("nim privacy", json!({})).await, "Erase me").await;
    ada.press_button(&prompt, "Erase me").await;
    assert_user_error(&ada.press_button(&seek, "Accept").await, "being erased");
    assert_user_error(&bob.press_button(&past, "Rematch").await, "being erased");

    let mut bot = bot;
    bot.stop_task().await;
    bot.execute_sql("DROP TRIGGER fail").await;
    bot.start_task().await;
    bot.wait_until_stored("SELECT NOT EXISTS (SELECT 1 FROM erasures)").await;
    assert_contains(&bot.bob.run_command("nim history", json!({})).await, "a former member");
    assert_contains(&bot.ada.press_button(&seek, "Accept").await, "Ready");
}

#[tokio::test]
async fn erasing_oneself_resets_no_limit() {
    let bot = TestBot::start_in_process().await;
    let (ada, bob, eve) = (&bot.ada, &bot.bob, &bot.eve);
    for _ in 0..7 {
        play_rated_win(ada, bob).await;
        erase_member(bob).await;
    }
    assert_contains(
        &ada.run_command("nim leaderboard", json!({"board": "wins"})).await,
        "**5 wins** Ada",
    );

    let challenge = async |host: &Member| {
        host.run_command("nim play", json!({"opponent": eve.to_user_option()})).await
    };
    for _ in 0..3 {
        challenge(bob).await;
        erase_member(bob).await;
    }
    assert_user_error(&challenge(bob).await, "Give them some time");

    eve.run_command("nim puzzle", json!({})).await;
    eve.press_button(&eve.run_command("nim privacy", json!({})).await, "Refuse challenges").await;
    erase_member(eve).await;
    assert_user_error(
        &eve.run_command("nim puzzle", json!({})).await,
        "before your data was erased",
    );
    bot.advance_clock(86_400);
    bot.wait_until_stored("SELECT NOT EXISTS (SELECT 1 FROM retained_limits)").await;
    assert_user_error(&challenge(ada).await, "does not take challenges");
}

#[tokio::test]
async fn a_shared_analysis_says_nothing_of_the_callers_games() {
    let bot = TestBot::start_in_process().await;
    for guild in [None, Some(999), Some(GUILD)] {
        bot.ada.clone_with(|member| member.guild = guild).run_command("nim play", json!({})).await;
    }
    let shared =
        bot.ada.invoke_command("nim analyze", json!({"position": "1 2 3", "share": true})).await;
    assert!(
        !shared.message.private && !shared.message.contains_text("ladder"),
        "{}",
        shared.message
    );
    assert_user_error(&bot.discord.wait_for_follow_up(&shared).await, "your game #3 against");
}

#[cfg(unix)]
#[tokio::test]
async fn only_the_owner_can_access_the_database_its_log_and_backups() {
    use std::os::unix::fs::PermissionsExt;

    let mut bot = TestBot::start_binary().await;
    bot.kill_process().await;
    let files = ["dnim.db", "dnim.db-wal", "dnim.db-shm", "dnim.db.lock"];
    let get_group_and_other_bits = |bot: &TestBot, name: &str| {
        bot.get_path(name).metadata().unwrap().permissions().mode() & 0o077
    };
    assert_eq!(files.map(|name| get_group_and_other_bits(&bot, name)), [0; 4]);
    for name in files {
        std::fs::set_permissions(bot.get_path(name), PermissionsExt::from_mode(0o644)).unwrap();
    }
    bot.start_process().await;
    run_dnim(&bot, &["backup", "copy.db"]).await;
    assert_eq!(files.map(|name| get_group_and_other_bits(&bot, name)), [0; 4]);
    assert_eq!(get_group_and_other_bits(&bot, "copy.db"), 0);
}

#[tokio::test]
async fn doctor_lists_a_server_that_was_left_and_forget_erases_it() {
    let mut bot = TestBot::start_binary().await;
    for (guild, name) in [(998, "Running"), (999, "Stopped"), (GUILD, "Stayed")] {
        bot.ada
            .clone_with(|member| (member.guild, member.name) = (Some(guild), name.into()))
            .run_command("nim play", json!({}))
            .await;
    }
    assert!(run_dnim(&bot, &["doctor"]).await.1.contains("has left 998, 999"));
    assert_eq!(bot.query_integer("SELECT count(*) FROM matches").await, 3);
    assert!(run_dnim(&bot, &["forget", "997"]).await.1.contains("nothing is stored"));

    assert_eq!(run_dnim(&bot, &["forget", "998"]).await, (0, "Erased server 998\n".into()));
    assert!(!is_in_database_files(&bot, "Running"));
    bot.kill_process().await;
    assert_eq!(run_dnim(&bot, &["forget", "999"]).await.0, 0);
    assert!(!is_in_database_files(&bot, "Stopped") && is_in_database_files(&bot, "Stayed"));
    assert_eq!(bot.query_integer("SELECT sum(guild) FROM matches").await, GUILD as i64);
}

/// Every `TestBot` searches its log for tokens on drop. This shows that failures reach that log.
#[tokio::test]
async fn a_failed_response_is_logged_without_its_token() {
    let bot = TestBot::start_in_process().await;
    bot.discord.lock_state().faults.push(("callback", Fault::Status(400)));
    drop(bot.ada.send_interaction(2, bot.ada.build_command_data("nim rules", &json!({})), None));
    bot.discord
        .wait_until("the log", |_| bot.read_log().contains("THE_REAL_CAUSE").then_some(()))
        .await;
    assert!(!bot.read_log().contains(INTERACTION_TOKEN));
}

#[tokio::test]
async fn erasing_closes_a_board_in_direct_messages() {
    let bot = TestBot::start_in_process().await;
    let ada = bot.ada.clone_with(|member| member.guild = None);
    let board = ada.run_command("nim play", json!({})).await;
    bot.wait_for_idle().await;
    bot.discord.lock_state().expire_tokens();
    erase_member(&ada).await;
    bot.discord.wait_for_text(&board, "counts for nothing").await;
}

#[tokio::test]
async fn forget_removes_the_log_entry_of_an_erased_guild() {
    let bot = TestBot::start_binary().await;
    bot.confirm_admin_command("erase", json!({})).await;
    assert_eq!(bot.query_integer("SELECT count(*) FROM admin_log").await, 1);
    assert_eq!(run_dnim(&bot, &["forget", &GUILD.to_string()]).await.0, 0);
    assert_eq!(bot.query_integer("SELECT count(*) FROM admin_log").await, 0);
}

/// util-linux's `script` provides the terminal.
#[cfg(target_os = "linux")]
#[tokio::test]
async fn forget_asks_for_confirmation_on_a_terminal() {
    let bot = TestBot::start_binary().await;
    bot.ada.run_command("nim play", json!({})).await;
    for (answer, status, match_count) in [("n\n", 1, 1), ("y\n", 0, 0)] {
        std::fs::write(bot.get_path("answer"), answer).unwrap();
        let mut script = bot.build_command("script");
        script.args(["-qec", "\"$DNIM\" forget 200", "/dev/null"]);
        script.env("DNIM", env!("CARGO_BIN_EXE_dnim"));
        script.stdin(std::fs::File::open(bot.get_path("answer")).unwrap());
        let output = crate::operating::run_to_exit(&mut script).await;
        assert!(output.0 == status && output.1.contains("[y/N]"), "{output:?}");
        assert_eq!(bot.query_integer("SELECT count(*) FROM matches").await, match_count);
    }
}

#[cfg(target_os = "linux")]
#[tokio::test]
async fn an_erasure_writes_in_proportion_to_the_members_data() {
    let bot = TestBot::start_binary().await;
    bot.execute_sql(
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 100000)
         INSERT INTO names SELECT 200, 1000000000000000100 + i, 'Member ' || i FROM n",
    )
    .await;
    play_rated_win(&bot.ada, &bot.bob).await;
    bot.wait_for_idle().await;
    bot.execute_sql("PRAGMA wal_checkpoint(TRUNCATE)").await;
    let count_written_bytes = || -> u64 {
        let path = format!("/proc/{}/io", bot.child.as_ref().unwrap().id().unwrap());
        let statistics = std::fs::read_to_string(path).unwrap();
        statistics.lines().find_map(|line| line.strip_prefix("wchar: ")).unwrap().parse().unwrap()
    };
    // Eve has no data. The count also includes network writes and the health check's timestamp.
    for (member, max_bytes) in [(&bot.eve, 40_000), (&bot.ada, 400_000)] {
        let initial_count = count_written_bytes();
        erase_member(member).await;
        bot.wait_until_stored("SELECT NOT EXISTS (SELECT 1 FROM scrubs)").await;
        let byte_count = count_written_bytes() - initial_count;
        println!("erasing {} wrote {byte_count} bytes", member.name);
        assert!(byte_count < max_bytes, "{byte_count} bytes for {}", member.name);
    }
    let erasure_count =
        bot.query_integer("SELECT seq FROM sqlite_sequence WHERE name = 'erasures'");
    assert_eq!(erasure_count.await, 1);
}

#[tokio::test]
async fn a_members_export_and_both_erasures_cover_podiums_runs_and_pings() {
    let bot = TestBot::start_in_process().await;
    bot.admin.run_command("nim-admin daily", json!({})).await;
    let post = wait_for_post(&bot, CHANNEL, "Daily puzzle").await;
    let TestBot { ada, bob, .. } = &bot;
    play_cup(&bot, "Cup", [ada, bob]).await;
    bot.confirm_admin_command("season", json!({})).await;
    for member in [ada, bob] {
        member.press_button(&post, "Ping me daily").await;
        member.run_command("nim puzzle", json!({"mode": "rush"})).await;
    }
    let data = export_member_data(ada).await;
    assert_eq!(
        json!([data["daily_ping_in"], data["runs"][0]["kind"], data["tournaments"][0]["podium"]]),
        json!([["200"], "rush", 1])
    );

    let count_rows = async |tables: &[&str], filter: String| {
        let counts = tables.iter().map(|table| format!("(SELECT count(*) FROM {table} {filter})"));
        bot.query_integer(&format!("SELECT {}", Vec::from_iter(counts).join(" + "))).await
    };
    let (user_tables, build_user_filter) =
        (["podiums", "runs", "subscribers"], || format!("WHERE member = {}", ada.id));
    assert_eq!(count_rows(&user_tables, build_user_filter()).await, 3);
    erase_member(ada).await;
    assert_eq!(count_rows(&user_tables, build_user_filter()).await, 0);
    bot.confirm_admin_command("erase", json!({})).await;
    bot.wait_for_idle().await;
    let all_tables = [&user_tables[..], &["daily_posts", "season_posts", "outbox_jobs"]].concat();
    assert_eq!(count_rows(&all_tables, String::new()).await, 0);
}

#[tokio::test]
async fn an_export_holds_its_worker_until_its_upload_ends() {
    let bot = TestBot::start_in_process().await;
    let privacy = bot.admin.run_command("nim privacy", json!({})).await;
    let request_export = async |is_season| match is_season {
        true => bot.admin.run_command("nim-admin export", json!({})).await,
        false => bot.admin.press_button(&privacy, "Export my data").await,
    };
    for is_season in [false, true] {
        bot.discord.lock_state().faults.push(("callback", Fault::Held));
        request_export(is_season).await;
        // A member may have three tasks, and the upload is still one of them.
        let mut replies = FuturesUnordered::from_iter([is_season; 3].map(&request_export));
        assert_contains(&replies.next().await.unwrap(), "heavy work");
        bot.discord.lock_state().release_signal.notify_one();
        assert!(replies.all(async |reply| !reply.files.is_empty()).await);
    }
}

#[tokio::test]
async fn a_name_that_a_release_stored_leaves_the_files() {
    for format in [1, 2] {
        let mut bot = TestBot::new().await;
        let path = format!("{}/tests/bot/released/{format}.sqlite", env!("CARGO_MANIFEST_DIR"));
        std::fs::copy(path, bot.get_path("dnim.db")).unwrap();
        // The bot has no messages to edit in this test.
        bot.execute_sql("DELETE FROM errands").await;
        bot.start_task().await;
        assert!(is_in_database_files(&bot, "Ada"));
        erase_member(&bot.ada).await;
        wait_until_scrubbed(&bot, "Ada").await;
    }
}

#[tokio::test]
async fn a_match_through_a_user_install_is_exported_and_erased_with_its_channel() {
    let bot = TestBot::start_in_process().await;
    let [host, guest] = [&bot.ada, &bot.bob]
        .map(|member| member.in_user_install(UserInstallContext::DirectMessage, 777));
    let guest = guest.clone_with(|member| member.name = "Zebulon".into());
    start_match(&host, &guest, json!({})).await;
    assert_eq!(export_member_data(&guest).await["matches"][0]["server"], "0");
    erase_member(&guest).await;
    wait_until_scrubbed(&bot, "Zebulon").await;
    assert_eq!(
        bot.query_integer("SELECT guest < 0 AND channel = 0 AND NOT live FROM matches").await,
        1
    );
}
