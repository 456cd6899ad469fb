//! User installs, installs without a bot user, and what `dnim doctor` says about Discord.

use serde_json::json;

use crate::discord::{
    APPLICATION_OWNER, ATTACH_FILES, CHANNEL, DEFAULT_APP_PERMISSIONS, Fault, GUILD,
    UserInstallContext,
};
use crate::harness::{TestBot, play_rated_win};
use crate::operating::run_to_exit;

async fn run_doctor(bot: &TestBot, arguments: &[&str]) -> (i32, String) {
    bot.discord.lock_state().rate_limit_windows.clear();
    run_to_exit(bot.build_dnim_command().arg("doctor").args(arguments)).await
}

#[track_caller]
fn assert_reports(output: &str, expected_texts: &[&str]) {
    for expected in expected_texts {
        assert!(output.contains(expected), "expected {expected:?} in\n{output}");
    }
}

fn list_user_install_commands(bot: &TestBot) -> Vec<String> {
    let state = bot.discord.lock_state();
    let commands =
        state.commands.iter().filter(|command| command["integration_types"] == json!([0, 1]));
    commands.map(|command| command["name"].as_str().unwrap().into()).collect()
}

#[tokio::test]
async fn user_installs_are_registered_only_where_the_application_allows_them() {
    let mut bot = TestBot::new().await;
    bot.discord.lock_state().allows_user_install = false;
    bot.start_process().await;
    assert_eq!(list_user_install_commands(&bot), [""; 0]);
    let (status, output) = run_doctor(&bot, &[]).await;
    assert_reports(&output, &["ok    user install: off", "User Install"]);
    assert_eq!(status, 0);

    bot.discord.lock_state().allows_user_install = true;
    assert_reports(&run_doctor(&bot, &[]).await.1, &["ok    user install: on", "FAIL  commands"]);
    bot.kill_process().await;
    bot.start_process().await;
    assert_eq!(list_user_install_commands(&bot), ["nim", "Challenge to Nim"]);
    assert_eq!(run_doctor(&bot, &[]).await.0, 0);
}

#[tokio::test]
async fn a_user_install_stores_nothing_under_a_guild_and_sends_no_channel_request() {
    let bot = TestBot::start_in_process().await;
    let contexts = [
        (UserInstallContext::DirectMessage, false),
        (UserInstallContext::GroupDirectMessage, false),
        (UserInstallContext::ForeignGuild { can_use_external_apps: true }, false),
        (UserInstallContext::ForeignGuild { can_use_external_apps: false }, true),
    ];
    for ((context, is_private), index) in contexts.into_iter().zip(10..) {
        let mut member =
            bot.discord.create_member(index, "Kim").in_user_install(context, 700 + index);
        member.extra_member_fields = json!({"nick": "Nickname"});
        let options = json!({"position": "9 15 25", "first": "me"});
        let board = member.run_command("nim play", options).await;
        assert!(
            board.private == is_private && !board.contains_text("Nickname"),
            "{context:?}: {board}"
        );
        if is_private {
            continue;
        }
        let picked = member.pick_option(&board, "A 1").await;
        let typed = member.type_move(&picked, "C 1").await;
        assert_eq!(typed.id, board.id, "{context:?}: {typed}");
        assert_ne!(typed.parse_position(), picked.parse_position());
    }
    bot.wait_for_idle().await;
    assert_eq!(bot.query_integer("SELECT count(*) FROM matches WHERE guild = 0").await, 4);
    assert_eq!(bot.discord.lock_state().channel_request_count, 0);
}

#[tokio::test]
async fn doctor_distinguishes_an_install_without_the_bot_user_from_a_removal() {
    let bot = TestBot::start_binary().await;
    play_rated_win(&bot.ada, &bot.bob).await;
    bot.discord.lock_state().lacks_bot_user = true;
    let (_, output) = run_doctor(&bot, &[]).await;
    assert_reports(
        &output,
        &["FAIL  install", "Default Install Settings", "without its bot user in 200"],
    );
    assert!(!output.contains("has left"), "{output}");

    bot.discord.lock_state().left_guilds.insert(GUILD);
    assert_reports(&run_doctor(&bot, &[]).await.1, &["has left 200"]);
}

#[tokio::test]
async fn doctor_sends_each_kind_of_message_and_reports_it_separately() {
    let bot = TestBot::start_binary().await;
    let arguments = ["--channel", &CHANNEL.to_string()];
    let (_, output) = run_doctor(&bot, &arguments).await;
    assert_reports(
        &output,
        &["files: not checked", "chart in an edit: not checked", "Attach Files"],
    );

    bot.discord
        .lock_state()
        .channel_permissions
        .insert(CHANNEL, DEFAULT_APP_PERMISSIONS | ATTACH_FILES);
    let (status, output) = run_doctor(&bot, &arguments).await;
    assert_reports(
        &output,
        &[
            "largest board: accepted",
            "files: accepted",
            "chart in an edit: accepted",
            "ping: accepted",
        ],
    );
    let byte_count =
        output.split("largest board: accepted (").nth(1).and_then(|text| text.split(' ').next());
    assert!(status == 0 && byte_count.unwrap().parse::<usize>().unwrap() > 6500, "{output}");

    let faults = [format!("<@{APPLICATION_OWNER}>"), "files[2]".into()];
    bot.discord
        .lock_state()
        .persistent_faults
        .extend(faults.map(|text| (text, Fault::Status(400))));
    let (_, output) = run_doctor(&bot, &arguments).await;
    assert_reports(
        &output,
        &["FAIL  ping", "FAIL  files", "ok    chart in an edit", "ok    clean-up"],
    );
    assert!(bot.discord.lock_state().messages.is_empty());
}
