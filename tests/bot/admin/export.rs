//! `/nim-admin export`.

use serde_json::json;

use crate::discord::{CHANNEL, Message};
use crate::harness::{TestBot, assert_user_error, find_best_move, play_rated_win};
use crate::privacy::erase_member;
use crate::tournaments::{play_cup, play_tournament_win, wait_for_post};

/// The rows of a CSV file, without its header.
type Table = Vec<Vec<String>>;

fn parse_tables(message: &Message) -> Vec<Table> {
    let parse_table = |bytes: &Vec<u8>| {
        assert!(bytes.ends_with(b"\r\n"));
        let reader = csv::Reader::from_reader(bytes.strip_prefix("\u{feff}".as_bytes()).unwrap());
        reader.into_records().map(|row| row.unwrap().iter().map(String::from).collect()).collect()
    };
    message.files.iter().map(parse_table).collect()
}

/// Joins the first `column_count` cells of each row of `table`.
fn join_columns(table: &Table, column_count: usize) -> Vec<String> {
    table.iter().map(|row| row[..column_count].join("|")).collect()
}

async fn export_season(bot: &TestBot, season: u32) -> Vec<Table> {
    let export = bot.admin.run_command("nim-admin export", json!({"season": season})).await;
    assert!(export.private);
    parse_tables(&export)
}

#[tokio::test]
async fn names_stay_text_and_erased_members_stay_erased() {
    let bot = TestBot::start_in_process().await;
    let [taro, formula] = [(7, "山田, \"太郎\""), (8, "=1+1")]
        .map(|(number, name)| bot.discord.create_member(number, name));
    bot.admin.run_command("nim-admin timezone", json!({"zone": "GMT+9"})).await;
    play_cup(&bot, "+杯", [&taro, &bot.bob]).await;
    play_rated_win(&formula, &bot.eve).await;
    erase_member(&bot.bob).await;
    assert_user_error(&bot.ada.run_command("nim-admin export", json!({})).await, "Manage Server");
    assert_user_error(
        &bot.admin.run_command("nim-admin export", json!({"season": 2})).await,
        "season 1",
    );

    let tables = export_season(&bot, 1).await;
    let [standings, results, tournaments, ..] = &tables[..] else { panic!("{tables:?}") };
    assert_eq!(
        join_columns(standings, 8),
        [
            "Distributive Nim|1|山田, \"太郎\"|1662|290|1|1|0",
            "Distributive Nim|1|'=1+1|1662|290|1|1|0",
            "Distributive Nim|3|Eve|1338|290|1|0|0"
        ]
    );
    assert_eq!(
        join_columns(results, 10)[1],
        "2|2027-01-04 21:00|Distributive Nim|'=1+1|Eve|1|0|1|0|"
    );
    assert_eq!(
        join_columns(tournaments, 9),
        [
            "1|'+杯|2027-01-04 21:00|Rounds|finished|1|山田, \"太郎\"|1|1",
            "1|'+杯|2027-01-04 21:00|Rounds|finished|2|a former member|0|"
        ]
    );
    assert_eq!([&tournaments[0][9], &tournaments[1][9]], [&standings[0][8], ""]);
    assert!(
        results[0].contains(&"a former member".into()) && !format!("{tables:?}").contains("Bob")
    );

    bot.confirm_admin_command("season", json!({})).await;
    assert_eq!(export_season(&bot, 1).await, tables);
    assert!(export_season(&bot, 2).await.iter().all(Vec::is_empty));
}

#[tokio::test]
async fn members_with_one_name_have_different_keys() {
    let bot = TestBot::start_in_process().await;
    let [winner, loser] = [7, 8].map(|number| bot.discord.create_member(number, "Alex"));
    play_rated_win(&winner, &loser).await;
    let tables = export_season(&bot, 1).await;
    let keys = [&tables[0][0][8], &tables[0][1][8]];
    assert_ne!(keys[0], keys[1]);
    assert_eq!([&tables[1][0][10], &tables[1][0][11]], keys);
    assert!(!format!("{tables:?}").contains(&winner.id.to_string()));
}

#[tokio::test]
async fn a_season_too_large_for_one_message_comes_in_parts() {
    let bot = TestBot::start_in_process().await;
    bot.execute_sql(
        "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 6001)
         INSERT INTO results (match_id, seat, guild, season, category, at, member, level, score,
           rated, counts, chances, kept) SELECT i, 0, 200, 1, 'nim', i, 5, 1, 'W', 0, 0, 0, 0 FROM n",
    )
    .await;
    let first = bot.admin.run_command("nim-admin export", json!({})).await;
    let second = bot.admin.press_button(&first, "Next part").await;
    let count_rows = |part| Vec::from_iter(parse_tables(part).iter().map(Vec::len));
    assert_eq!((count_rows(&first), count_rows(&second)), (vec![0, 6000, 0, 0], vec![1]));
    assert!(parse_tables(&second)[0][0][0] == "6001" && second.list_controls().is_empty());
}

#[tokio::test]
async fn a_league_appears_and_a_barred_winner_has_no_rank() {
    let bot = TestBot::start_in_process().await;
    let TestBot { ada, bob, eve, admin, .. } = &bot;
    admin.run_command("nim tournament open", json!({"format": "league", "name": "Term"})).await;
    let standings = wait_for_post(&bot, CHANNEL, "### Term").await;
    for member in [ada, bob, eve] {
        member.press_button(&standings, "Join").await;
    }
    for (winner, loser) in [(ada, bob), (ada, eve), (bob, eve)] {
        let fixtures = winner.press_button(&standings, "Play").await;
        let value = fixtures.list_controls()[0]["options"][0]["value"].take();
        let prompt = winner.pick_option(&fixtures, value.as_str().unwrap()).await;
        let challenge = winner.press_button(&prompt, "Play now").await;
        play_tournament_win(winner, loser, &loser.press_button(&challenge, "Accept").await).await;
    }
    bot.advance_clock(14 * 86_400);
    wait_for_post(&bot, CHANNEL, "🥇").await;
    let list_rows = async || {
        Vec::from_iter(export_season(&bot, 1).await[2].iter().map(|row| row[3..9].join("|")))
    };
    assert_eq!(
        list_rows().await,
        ["League|finished|1|Ada|2|1", "League|finished|2|Bob|1|2", "League|finished|3|Eve|0|"]
    );
    bot.confirm_admin_command("bar", json!({"member": ada.to_user_option()})).await;
    assert_eq!(
        list_rows().await,
        ["League|finished|1|Bob|1|1", "League|finished|2|Eve|0|", "League|finished||Ada|2|"]
    );
}

#[tokio::test]
async fn puzzle_results_appear_in_their_season() {
    let bot = TestBot::start_in_process().await;
    let puzzle = bot.ada.run_command("nim puzzle", json!({})).await;
    bot.ada.type_move(&puzzle, &find_best_move(Default::default(), &puzzle)).await;
    let problem = bot.admin.run_command("nim problem", json!({"position": "60 130 181"})).await;
    bot.bob.press_button(&bot.bob.press_button(&problem, "Solve").await, "No move wins").await;
    bot.confirm_admin_command("season", json!({})).await;
    assert_eq!(
        join_columns(&export_season(&bot, 1).await[3], 6),
        ["Daily puzzle||2027-01-04|Ada|1|", "Problem|1|2027-01-04|Bob|0|"]
    );
    assert!(export_season(&bot, 2).await[3].is_empty());
}
