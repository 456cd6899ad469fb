//! The slowest operations on the large database, and their effect on the latency of moves.

use std::time::Duration;

use serde_json::{Value, json};
use tokio::time::sleep;

use crate::discord::Member;
use crate::large_database::{populate_database, wait_for_maintenance};
use crate::load::{MATCH_COUNT, measure_moves_during, start_bot, start_matches};
use crate::metrics::ProcessMetrics;
use crate::scale::scale_seconds;

/// Runs `/nim-admin subcommand` and confirms it. Waits only for the initial response, because the
/// final one can take longer than the mock's timeout.
async fn confirm_command(admin: &Member, subcommand: &str, options: Value) {
    let confirmation = admin.run_command(&format!("nim-admin {subcommand}"), options).await;
    let data = Member::build_component_data(&confirmation.get_first_custom_id(), None);
    admin.try_interaction(3, data, Some(&confirmation)).await.expect("response timeout");
}

pub async fn measure_maintenance() {
    let (environment, bot) = start_bot().await;
    let bot = populate_database(&environment, bot).await;
    let drivers = &mut start_matches(&environment, 0..MATCH_COUNT).await;
    let ada = &environment.discord.create_member(1, "Ada").clone_with(|member| member.admin = true);

    measure_moves_during("no maintenance", drivers, sleep(scale_seconds(10))).await;
    let void_match = async {
        confirm_command(ada, "void", json!({"match": 1_000_100})).await;
        wait_for_maintenance(&environment).await;
    };
    measure_moves_during("rebuilding the ratings of a million matches", drivers, void_match).await;

    let export_data = async {
        for _ in 0..2 {
            assert!(!ada.run_command("nim-admin export", json!({})).await.files.is_empty());
            let privacy = ada.run_command("nim privacy", json!({})).await;
            assert!(!ada.press_button(&privacy, "Export my data").await.files.is_empty());
        }
    };
    measure_moves_during("two season exports and two member exports", drivers, export_data).await;

    let erase_member = async {
        let privacy = ada.run_command("nim privacy", json!({})).await;
        let confirmation = ada.press_button(&privacy, "Erase me").await;
        let result = ada.press_button(&confirmation, "Erase me").await;
        assert!(result.contains_text("has been erased"), "{result}");
        // An open read transaction, such as a backup's, delays the WAL checkpoint.
        let mut reader = environment.connect_database().await;
        sqlx::raw_sql("BEGIN; SELECT count(*) FROM bars").execute(&mut reader).await.unwrap();
        sleep(Duration::from_secs(2)).await;
        drop(reader);
        wait_for_maintenance(&environment).await;
    };
    measure_moves_during("erasing a member with 10,000 matches", drivers, erase_member).await;

    let create_backup = async {
        let mut command = environment.build_dnim_command();
        let output = command.args(["backup", "copy.db"]).output().await.unwrap();
        assert!(output.status.success(), "{output:?}");
    };
    measure_moves_during("dnim backup", drivers, create_backup).await;
    println!("peak {:.0} MB", ProcessMetrics::new(&bot).read_peak_resident_mb());
}

pub async fn measure_guild_erasure() {
    let (environment, bot) = start_bot().await;
    let _bot = populate_database(&environment, bot).await;
    let drivers = &mut start_matches(&environment, 0..MATCH_COUNT).await;
    let ada = &environment.discord.create_member(1, "Ada").clone_with(|member| member.admin = true);
    let erase_guild = async {
        confirm_command(ada, "erase", json!({})).await;
        wait_for_maintenance(&environment).await;
    };
    measure_moves_during("erasing the guild", drivers, erase_guild).await;
}
