//! Failures of Discord's gateway and REST API.

use std::time::Duration;

use futures_util::future::{join, join_all};
use serde_json::json;

use super::start_match_in_progress;
use crate::discord::{CHANNEL, Fault, GatewayCommand, Member};
use crate::harness::{TestBot, assert_contains, start_match};

#[tokio::test]
async fn a_broken_gateway_reconnects_and_forfeits_nobody() {
    // The cases run concurrently, because each mostly waits for a timeout in the bot.
    let faults = [
        (GatewayCommand::Drop, false),
        (GatewayCommand::Close(4000), false),
        (GatewayCommand::Close(4000), true),
        (GatewayCommand::Silence, false),
    ];
    join_all(faults.map(async |(signal, rejects_resume)| {
        let bot = TestBot::start_binary().await;
        let board = start_match_in_progress(&bot).await;
        bot.discord.lock_state().rejects_resume = rejects_resume;
        let mut connection = bot.connect_database().await;
        sqlx::raw_sql("BEGIN IMMEDIATE; UPDATE matches SET deadline = unixepoch() + 1")
            .execute(&mut connection)
            .await
            .unwrap();
        bot.discord.lock_state().break_connections(&signal);
        sqlx::raw_sql("COMMIT").execute(&mut connection).await.unwrap();
        bot.wait_until_ready().await;
        bot.wait_until_stored("SELECT live AND deadline > unixepoch() + 3 FROM matches").await;
        assert_eq!(
            bot.ada.pick_option(&board, "B 2").await.parse_position(),
            [3, 3, 9],
            "{signal:?}"
        );
        let is_resumable = !rejects_resume && !matches!(signal, GatewayCommand::Silence);
        assert_eq!(
            bot.discord.lock_state().identify_count,
            2 - usize::from(is_resumable),
            "{signal:?}"
        );
    }))
    .await;
}

#[tokio::test]
async fn each_shard_resumes_after_its_last_interaction() {
    let mut bot = TestBot::new().await;
    bot.discord.lock_state().shard_count = 2;
    bot.child = Some(bot.spawn_bot(bot.build_dnim_command()).await);
    let members = [2 << 22, 1 << 22].map(|id| bot.ada.clone_with(|member| member.guild = Some(id)));
    for shard in [0, 1, 1, 1] {
        members[shard].run_command("nim rules", json!({})).await;
    }
    bot.discord.lock_state().break_connections(&GatewayCommand::Reconnect);
    bot.wait_until_ready().await;
    let mut sequences = bot.discord.lock_state().resumed_sequences.clone();
    sequences.sort_unstable();
    // READY is each shard's first event.
    assert_eq!((sequences, bot.discord.lock_state().identify_count), (vec![2, 4], 2));
    for member in members {
        assert_contains(&member.run_command("nim rules", json!({})).await, "three heaps");
    }
}

#[tokio::test]
async fn an_unreachable_resume_url_leads_to_a_new_session() {
    let mut bot = TestBot::new().await;
    let closed_address = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    bot.discord.lock_state().resume_url = format!("ws://{closed_address}");
    bot.start_task().await;
    // A near deadline makes the health checks frequent.
    let board =
        bot.start_match(json!({"position": "3 5 9", "first": "me", "clock": "blitz"})).await;
    bot.discord.lock_state().break_connections(&GatewayCommand::Reconnect);
    bot.wait_until_ready().await;
    assert_eq!(bot.discord.lock_state().identify_count, 2);
    assert_eq!(bot.ada.pick_option(&board, "B 2").await.parse_position(), [3, 3, 9]);
}

#[tokio::test]
async fn reconnects_are_rate_limited_and_a_new_shard_count_is_applied() {
    let repeated_closes = async {
        let bot = TestBot::start_binary().await;
        bot.discord.lock_state().rejection_close_code = Some(4000);
        bot.discord.lock_state().break_connections(&GatewayCommand::Close(4000));
        let times = bot
            .discord
            .wait_until("six connections", |state| {
                state.connection_times.get(2..8).map(<[_]>::to_vec)
            })
            .await;
        assert!(times[5] - times[0] > Duration::from_secs(2));
        bot.discord.lock_state().rejection_close_code = None;
        bot.wait_until_ready().await;
        assert_contains(&bot.ada.run_command("nim rules", json!({})).await, "three heaps");
    };
    let resharding = async {
        let bot = TestBot::start_binary().await;
        bot.start_casual_match("3 5 9").await;
        bot.discord.lock_state().shard_count = 2;
        bot.discord.lock_state().break_connections(&GatewayCommand::Close(4011));
        bot.expire_deadlines().await;
        bot.wait_until_ready().await;
        for guild in [1 << 22, 2 << 22] {
            assert_contains(
                &bot.ada
                    .clone_with(|member| member.guild = Some(guild))
                    .run_command("nim rules", json!({}))
                    .await,
                "three heaps",
            );
        }
    };
    join(repeated_closes, resharding).await;
}

#[tokio::test]
async fn a_failed_response_is_retried_and_then_replaced_by_an_edit() {
    let bot = TestBot::start_binary().await;
    let mut board = bot.start_casual_match("9 15 25").await;
    bot.wait_for_idle().await;
    for fault in [
        Fault::Status(429),
        Fault::Status(500),
        Fault::Status(503),
        Fault::Slow(Duration::from_secs(4)),
    ] {
        let size = board.parse_position()[2];
        bot.discord.lock_state().faults.push(("callback", fault));
        board = bot.get_mover(&board).pick_option(&board, "C 1").await;
        assert_eq!(board.parse_position()[2], size - 1);
    }
    bot.discord.lock_state().faults.extend([("callback", Fault::Status(502)); 10]);
    let data = Member::build_component_data(&board.get_first_custom_id(), Some("A 1"));
    assert!(bot.ada.try_interaction(3, data, Some(&board)).await.is_none());
    bot.discord.wait_for_text(&board, "(8, 15, 21)").await;
    assert_eq!(bot.discord.lock_state().faults.len(), 7);
}

#[tokio::test]
async fn a_match_survives_the_loss_of_its_message_its_channel_and_every_permission() {
    let bot = TestBot::start_binary().await;
    bot.discord.lock_state().lacks_permissions = true;
    let board = start_match_in_progress(&bot).await;
    bot.discord.lock_state().messages.remove(&board.id);
    assert_eq!(bot.ada.run_command("nim board", json!({})).await.parse_position(), [3, 5, 9]);
    bot.discord.lock_state().deleted_channels.insert(CHANNEL);
    for (member, move_text, expected) in
        [(&bot.ada, "A 3", "(0, 5, 9)"), (&bot.bob, "B 5", "(0, 0, 9)"), (&bot.ada, "C 9", "wins")]
    {
        assert_contains(
            &member
                .clone_with(|m| m.channel = 301)
                .run_command("nim move", json!({"move": move_text}))
                .await,
            expected,
        );
    }
    bot.wait_for_idle().await;
    bot.discord.lock_state().deleted_channels.clear();

    let by_token = start_match_in_progress(&bot).await;
    bot.expire_deadlines().await;
    bot.discord.wait_for_text(&by_token, "ran out of time").await;
    let unreachable = start_match_in_progress(&bot).await;
    bot.wait_for_idle().await;
    bot.discord.lock_state().expire_tokens();
    let request_count = bot.discord.lock_state().request_count;
    bot.expire_deadlines().await;
    bot.wait_until_stored("SELECT NOT EXISTS (SELECT 1 FROM matches WHERE live)").await;
    bot.wait_for_idle().await;
    assert_eq!(
        bot.discord.lock_state().request_count - request_count,
        2,
        "expected one attempt at each edit route"
    );
    assert_contains(&bot.ada.pick_option(&unreachable, "A 1").await, "Ada ran out of time");
}

#[tokio::test]
async fn a_global_rate_limit_delays_every_channel() {
    let bot = TestBot::start_binary().await;
    let get_players =
        |n: u64| [&bot.ada, &bot.bob].map(|member| member.clone_with(|m| m.channel = 500 + n));
    let mut boards = Vec::new();
    for [host, guest] in (0..3).map(get_players) {
        boards.push(start_match(&host, &guest, json!({"rated": false})).await);
    }
    bot.wait_for_idle().await;
    bot.discord.lock_state().expire_tokens();
    bot.discord
        .lock_state()
        .faults
        .push(("PATCH /api/v10/channels", Fault::GlobalLimit(Duration::from_secs(1))));
    bot.expire_deadlines().await;
    for board in &boards {
        bot.discord.wait_for_text(board, "counts for nothing").await;
    }
    assert!(bot.discord.lock_state().faults.is_empty());
}

#[tokio::test]
async fn an_unexpected_value_in_an_unused_field_is_ignored() {
    let bot = TestBot::start_binary().await;
    let extras = json!({"avatar_decoration_data": {"asset": "a_1", "sku_id": null}, "roles": null});
    let ada = bot.ada.clone_with(|member| member.extra_member_fields = extras);
    let board = ada.run_command("nim play", json!({"position": "3 5 9", "first": "me"})).await;
    let board = ada.pick_option(&board, "A 1").await;
    assert_eq!(ada.get_autocomplete_choices("nim move", "match", "").await[0]["value"], "1");
    assert_contains(&ada.type_move(&board, "nonsense").await, "heap");

    let mut data = bot.bob.build_command_data("nim rules", &json!({}));
    data["options"][0].as_object_mut().unwrap().remove("options");
    assert_contains(&bot.bob.try_interaction(2, data, None).await.unwrap().message, "three heaps");
}

#[cfg(unix)]
#[tokio::test]
async fn a_stopped_process_forfeits_nobody() {
    let bot = TestBot::start_binary().await;
    let board = start_match_in_progress(&bot).await;
    let send_signal = async |name: &str| {
        let line = format!("kill -{name} {}", bot.child.as_ref().unwrap().id().unwrap());
        assert!(bot.build_command("/bin/sh").args(["-c", &line]).status().await.unwrap().success());
    };
    bot.wait_for_idle().await;
    send_signal("STOP").await;
    bot.execute_sql("UPDATE matches SET deadline = unixepoch() + 1").await;
    // A stopped process can only be tested in real time.
    tokio::time::sleep(Duration::from_millis(3500)).await;
    send_signal("CONT").await;
    bot.wait_until_stored("SELECT live AND deadline > unixepoch() + 3 FROM matches").await;
    assert_eq!(bot.ada.pick_option(&board, "B 2").await.parse_position(), [3, 3, 9]);
}
