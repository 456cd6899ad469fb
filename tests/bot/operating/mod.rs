//! Starting, stopping and checking the real binary.

mod restore;

use std::time::Duration;

use tokio::process::Command;

use crate::discord::{CHANNEL, Fault, GatewayCommand, TOKEN};
use crate::harness::TestBot;

/// Runs `command`, and returns its exit status and its combined output.
pub async fn run_to_exit(command: &mut Command) -> (i32, String) {
    let output =
        tokio::time::timeout(Duration::from_secs(30), command.output()).await.unwrap().unwrap();
    let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
    assert!(!text.contains(TOKEN), "{text}");
    (output.status.code().unwrap(), text)
}

pub async fn run_dnim(bot: &TestBot, arguments: &[&str]) -> (i32, String) {
    run_to_exit(bot.build_dnim_command().args(arguments)).await
}

async fn assert_exits(command: &mut Command, expected_status: i32, expected_text: &str) {
    let (status, text) = run_to_exit(command).await;
    assert!(status == expected_status && text.contains(expected_text), "{status}: {text}");
}

/// Builds a `dnim` command whose writes fail past `block_count` blocks of a file, as on a full disk.
#[cfg(unix)]
pub fn build_size_limited_command(bot: &TestBot, block_count: u32) -> Command {
    let script = format!("trap '' XFSZ; ulimit -f {block_count}; exec \"$0\" \"$@\"");
    let mut command = bot.build_command("/bin/sh");
    command.args(["-c", &script, env!("CARGO_BIN_EXE_dnim")]);
    command
}

#[tokio::test]
async fn a_configuration_error_exits_with_advice() {
    let bot = TestBot::new().await;
    assert_exits(
        bot.build_dnim_command().env("DISCORD_TOKEN", " "),
        78,
        "DISCORD_TOKEN is not set",
    )
    .await;
    assert_exits(bot.build_dnim_command().env("DISCORD_TOKEN", "wrong"), 78, "Reset the token")
        .await;
    assert_eq!(bot.discord.lock_state().request_count, 1, "a bad token is tried once");
    assert_exits(bot.build_dnim_command().env("DISCORD_GUILD_ID", "my club"), 78, "Copy Server ID")
        .await;
    assert_exits(
        bot.build_dnim_command().env("DATABASE_URL", "sqlite://no/such/directory.db"),
        78,
        "directory exists",
    )
    .await;
    assert_exits(
        bot.build_dnim_command().env("DATABASE_URL", "sqlite::memory:"),
        78,
        "must name a SQLite file",
    )
    .await;
    bot.discord.lock_state().rejection_close_code = Some(4004);
    assert_exits(&mut bot.build_dnim_command(), 78, "Reset the token").await;
    assert_eq!(bot.discord.lock_state().identify_count, 1);
    std::fs::write(bot.get_path(".env"), format!("DISCORD_TOKEN={TOKEN} oops\n")).unwrap();
    assert_exits(&mut bot.build_dnim_command(), 78, "NAME=value").await;
}

#[tokio::test]
async fn it_reads_a_windows_env_file_retries_a_failing_api_and_logs_its_invite_link() {
    let mut bot = TestBot::new().await;
    std::fs::write(
        bot.get_path(".env"),
        format!("\u{feff}DISCORD_TOKEN={TOKEN}\r\n\r\nDISCORD_GUILD_ID=200\r\nDATABASE_URL=\r\n"),
    )
    .unwrap();
    // The second failure hits serenity's own request, which would then fall back to the real gateway.
    let faults = [Fault::Status(500), Fault::Slow(Duration::ZERO), Fault::Status(500)];
    bot.discord.lock_state().faults.extend(faults.map(|fault| ("/gateway", fault)));
    let mut command = bot.build_dnim_command();
    command.env_remove("DISCORD_TOKEN");
    bot.child = Some(bot.spawn_bot(command).await);
    assert!(
        bot.read_log()
            .contains("client_id=100&scope=bot+applications.commands&permissions=309237648384")
    );
    assert!(bot.discord.lock_state().commands[0]["contexts"].is_null());
}

#[tokio::test]
async fn a_second_bot_and_a_newer_database_are_rejected() {
    let mut bot = TestBot::start_binary().await;
    assert_exits(&mut bot.build_dnim_command(), 78, "another dnim").await;
    bot.discord.lock_state().break_connections(&GatewayCommand::Close(4004));
    assert_eq!(bot.child.take().unwrap().wait().await.unwrap().code(), Some(78));
    bot.execute_sql(
        "UPDATE _sqlx_migrations SET version = version + 9000; PRAGMA wal_checkpoint(TRUNCATE)",
    )
    .await;
    let before = std::fs::read(bot.get_path("dnim.db")).unwrap();
    assert_exits(&mut bot.build_dnim_command(), 78, "newer dnim").await;
    assert!(std::fs::read(bot.get_path("dnim.db")).unwrap() == before);
}

#[cfg(unix)]
#[tokio::test]
async fn sigterm_waits_for_requests_in_flight() {
    let mut bot = TestBot::start_binary().await;
    bot.discord.lock_state().faults.push(("callback", Fault::Slow(Duration::from_millis(700))));
    let board = bot.ada.run_command("nim play", serde_json::json!({})).await;
    let mut child = bot.child.take().unwrap();
    run_to_exit(
        bot.build_command("/bin/sh").args(["-c", &format!("kill -TERM {}", child.id().unwrap())]),
    )
    .await;
    assert!(child.wait().await.unwrap().success());
    assert!(!bot.get_path("dnim.db-wal").exists());
    assert_eq!(bot.discord.lock_state().close_codes, [1000]);
    assert_eq!(bot.query_integer("SELECT board FROM matches").await, board.id as i64);
}

#[tokio::test]
async fn doctor_gives_advice_for_each_failed_check() {
    let mut bot = TestBot::new().await;
    let (status, text) = run_to_exit(bot.build_dnim_command().arg("doctor")).await;
    assert!(
        status == 1 && text.contains("FAIL  commands: missing or out of date; start the bot"),
        "{text}"
    );
    assert!(!bot.get_path("dnim.db").exists() && !bot.get_path("dnim.db.lock").exists());
    let (_, text) = run_to_exit(
        bot.build_dnim_command()
            .arg("doctor")
            .env("DISCORD_TOKEN", "wrong")
            .env("DATABASE_URL", "sqlite://no/such.db"),
    )
    .await;
    assert!(
        text.contains("FAIL  token: Discord refused") && text.contains("FAIL  disk: cannot write"),
        "{text}"
    );
    let (_, text) =
        run_to_exit(bot.build_dnim_command().arg("doctor").env("RUST_LOG", "sqlx=loud")).await;
    assert!(text.contains("FAIL  settings: RUST_LOG"), "{text}");
    bot.start_process().await;
    let (status, text) = run_to_exit(bot.build_dnim_command().arg("doctor")).await;
    assert!(status == 0 && text.contains("the bot is running"), "{text}");
}

#[cfg(unix)]
#[tokio::test]
async fn doctor_detects_an_unreachable_gateway_and_a_full_disk() {
    let bot = TestBot::start_binary().await;
    let closed_address = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    bot.discord.lock_state().interactions_endpoint = Some("https://example.invalid".into());
    bot.discord.lock_state().gateway_url = format!("ws://{closed_address}");
    let mut doctor = build_size_limited_command(&bot, 2000);
    doctor.arg("doctor");
    let (_, text) =
        run_to_exit(doctor.env("HTTPS_PROXY", format!("http://{closed_address}"))).await;
    for finding in
        ["FAIL  interactions", "FAIL  gateway", "refused", "HTTPS_PROXY is set", "FAIL  disk"]
    {
        assert!(text.contains(finding), "no {finding} in {text}");
    }
}

#[tokio::test]
async fn doctor_tests_a_channel_reports_rejected_requests_and_cleans_up() {
    let bot = TestBot::start_binary().await;
    let run_doctor = async || {
        bot.discord.lock_state().rate_limit_windows.clear();
        run_to_exit(bot.build_dnim_command().args(["doctor", "--channel", &CHANNEL.to_string()]))
            .await
    };
    let (status, text) = run_doctor().await;
    assert!(status == 0 && text.contains("ok    post in the thread"), "{text}");
    bot.discord.lock_state().faults.push(("PATCH", Fault::Status(400)));
    let (_, text) = run_doctor().await;
    assert!(text.contains("FAIL  edit") && text.contains("THE_REAL_CAUSE"), "{text}");
    assert!(bot.discord.lock_state().messages.is_empty());
}

#[tokio::test]
async fn the_log_names_why_the_gateway_cannot_be_reached() {
    let bot = TestBot::new().await;
    let closed_address = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    bot.discord.lock_state().gateway_url = format!("ws://{closed_address}");
    let _bot = bot.build_dnim_command().stderr(bot.open_log_file()).spawn().unwrap();
    bot.discord.wait_until("the cause", |_| bot.read_log().contains("refused").then_some(())).await;
}

#[tokio::test]
async fn quoted_and_empty_settings_are_accepted_and_commands_are_registered_once() {
    let mut bot = TestBot::new().await;
    let file = format!("DISCORD_TOKEN=\nDATABASE_URL=sqlite://kept.db\nDISCORD_TOKEN={TOKEN}\n");
    std::fs::write(bot.get_path(".env"), file).unwrap();
    let quoted = format!("\"{TOKEN}\"");
    for (token, guild, scope) in [("", "", 0), (&*quoted, "'200'", 200), ("", "", 0)] {
        let mut command = bot.build_dnim_command();
        command.env("DISCORD_TOKEN", token).env("DISCORD_GUILD_ID", guild).env("DATABASE_URL", "");
        bot.child = Some(bot.spawn_bot(command).await);
        bot.discord
            .wait_until("one copy", |state| {
                state.registered_guild_ids.iter().eq([&scope]).then_some(())
            })
            .await;
        bot.kill_process().await;
    }
    assert!(bot.get_path("kept.db").exists() && !bot.get_path("dnim.db").exists());
}

#[cfg(unix)]
#[tokio::test]
async fn a_full_disk_at_startup_is_a_temporary_failure() {
    let bot = TestBot::new().await;
    assert_exits(&mut build_size_limited_command(&bot, 8), 75, "free some space").await;
}
