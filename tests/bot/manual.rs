//! The manual agrees with the bot.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::harness::TestBot;

#[tokio::test]
async fn the_manual_covers_every_command_and_option() {
    fn collect_rows(entry: &Value, path: &str, rows: &mut Vec<String>) {
        let path = format!("{path}{}", entry["name"].as_str().unwrap());
        let options = entry["options"].as_array().map_or(&[][..], Vec::as_slice);
        if options.first().is_some_and(|option| option["type"].as_u64() <= Some(2)) {
            return options.iter().for_each(|child| collect_rows(child, &format!("{path} "), rows));
        }
        let names: Vec<_> = options
            .iter()
            .map(|option| format!("`{}`", option["name"].as_str().unwrap()))
            .collect();
        rows.push(format!(
            "`{path}`|{}|{}",
            entry["name_localizations"]["ja"].as_str().unwrap(),
            names.join(", ")
        ));
    }
    let (bot, mut registered) = (TestBot::start_in_process().await, Vec::new());
    bot.discord
        .lock_state()
        .commands
        .iter()
        .filter(|command| command["type"] == 1)
        .for_each(|command| collect_rows(command, "/", &mut registered));
    let table =
        include_str!("../../docs/commands.md").lines().filter(|line| line.starts_with("| `/nim"));
    let join_cells =
        |line: &str| line.split('|').skip(1).take(3).map(str::trim).collect::<Vec<_>>().join("|");
    assert_eq!(BTreeSet::from_iter(table.map(join_cells)), BTreeSet::from_iter(registered));
}
