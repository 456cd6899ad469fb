//! The commands for tournaments, problems and races.

use serde_json::{Value, json};

use super::Scenario;
use super::client::TimedClient;
use crate::discord::{Message, State};
use crate::scale::scale_count;

const LEAGUE_ENTRANT_COUNT: u64 = 128;
const RACE_ENTRANT_COUNT: u64 = 100;

/// Each event has a channel of its own: one of these, plus the iteration.
const TOURNAMENT_CHANNEL: u64 = 2000;
const SERIES_CHANNEL: u64 = 3000;
const LEAGUE_CHANNEL: u64 = 4000;

/// Gives the latest tournament a result for every pair of 128 entrants whose indices are not adjacent.
const INSERT_LEAGUE_RESULTS: &str = r#"
WITH RECURSIVE n(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM n WHERE i < 127)
UPDATE tournaments SET rounds = (
  SELECT json_group_array(json_array(json_array(a.i, b.i, 5000000 + a.i * 128 + b.i,
    json(iif((a.i * 7 + b.i * b.i) % 3, '[[2,2],[0,0]]', '[[1,1],[1,1]]')), json('false'))))
  FROM n a JOIN n b ON b.i > a.i + 1)
WHERE id = (SELECT max(id) FROM tournaments)"#;

impl Scenario {
    /// Returns the admin and the member, in `section` and in this iteration's channel.
    fn move_clients(&self, section: &str, first_channel: u64) -> [TimedClient; 2] {
        [&self.ada, &self.member].map(|client| {
            client.in_section(section).clone_with(|m| m.channel = first_channel + self.iteration)
        })
    }

    /// Opens a tournament with `options`, and returns its standings message.
    async fn open_tournament(&self, admin: &TimedClient, options: Value) -> Message {
        admin.run_command("nim tournament open", options).await;
        let channel = admin.untimed.channel;
        let find_standings = |state: &State| state.list_public_messages(channel).next().cloned();
        self.environment.discord.wait_until("the standings are posted", find_standings).await
    }

    pub async fn time_tournament(self) {
        let [ada, member] = self.move_clients("tournament", TOURNAMENT_CHANNEL);
        let standings = self.open_tournament(&ada, json!({})).await;
        ada.press_button(&standings, "Join").await;
        member.press_button(&standings, "Join").await;
        member.run_command("nim tournament leave", json!({})).await;
        member.press_button(&standings, "Join").await;
        ada.run_command("nim tournament start", json!({})).await;
        ada.request_autocomplete("nim tournament standings", "tournament").await;
        ada.run_command("nim tournament standings", json!({})).await;
        cancel_tournament(&ada).await;
    }

    pub async fn time_series(self) {
        let [ada, member] = self.move_clients("weekly series", SERIES_CHANNEL);
        let options = json!({"format": "arena", "starts": "tomorrow 8pm", "weekly": true});
        let standings = self.open_tournament(&ada, options).await;
        for label in ["Remind me weekly", "Series table", "Stop reminders"] {
            member.press_button(&standings, label).await;
        }
        cancel_tournament(&ada).await;
    }

    pub async fn time_league(self) {
        let [ada, member] = self.move_clients("league of 128", LEAGUE_CHANNEL);
        let standings = self.open_tournament(&ada, json!({"format": "league"})).await;
        let entrants = create_entrants(&member, LEAGUE_ENTRANT_COUNT);
        for entrant in &entrants {
            entrant.press_button(&standings, "Join").await;
        }
        self.environment.execute_sql(INSERT_LEAGUE_RESULTS).await;
        for [host, guest] in entrants.as_chunks().0.iter().take(scale_count(16) as usize) {
            let fixtures = host.press_button(&standings, "Play").await;
            let menu = &fixtures.list_controls()[0];
            let mut options = menu["options"].as_array().unwrap().iter();
            let option = options.find(|option| option["label"] == *guest.untimed.name).unwrap();
            let prompt =
                host.untimed.pick_option(&fixtures, option["value"].as_str().unwrap()).await;
            let board = guest
                .press_button(&host.press_button(&prompt, "Daily clock").await, "Accept")
                .await;
            for _ in 0..2 {
                let confirmation = guest.untimed.press_button(&board, "Resign").await;
                guest.press_button(&confirmation, "Resign").await;
            }
            let page = host.run_command("nim tournament standings", json!({})).await;
            host.press_button(&page, "Crosstable").await;
            host.press_button(&page, "Next").await;
            host.run_command("nim games", json!({})).await;
        }
        cancel_tournament(&ada).await;
    }

    pub async fn time_problem(self) {
        let [ada, member] = [&self.ada, &self.member].map(|client| client.in_section("problem"));
        let position = format!("9 14 22 {}", 23 + self.iteration);
        let post = ada.run_command("nim problem", json!({"position": position})).await;
        member.pick_first_move(&member.press_button(&post, "Solve").await).await;
        let solver = member.clone_with(|member| member.id += 4000);
        solver.press_button(&solver.press_button(&post, "Solve").await, "No move wins").await;
        ada.press_button(&ada.press_button(&post, "End now").await, "End now").await;
        let post = self.environment.discord.wait_for_text(&post, "**The answer**").await;
        member.press_button(&post, "My answer").await;
    }

    pub async fn time_race(self) {
        let member = self.member.in_section("race of 100");
        let post = member.run_command("nim puzzle", json!({"mode": "race"})).await;
        let (entrants, mut boards) = (create_entrants(&member, RACE_ENTRANT_COUNT), Vec::new());
        for entrant in &entrants {
            boards.push(entrant.press_button(&post, "Start my rush").await);
        }
        // Three misses end a rush, and its last response has the entrant's rank.
        for (entrant, mut board) in entrants.iter().zip(boards) {
            while board.components.contains("\"options\"") {
                board = entrant.pick_first_move(&board).await;
            }
        }
    }
}

/// Returns `count` members with distinct names, in the section and channel of `template`.
fn create_entrants(template: &TimedClient, count: u64) -> Vec<TimedClient> {
    let create_entrant = |index| {
        template.clone_with(|m| (m.id, m.name) = (m.id + 5000 + index, format!("Entrant {index}")))
    };
    (0..count).map(create_entrant).collect()
}

async fn cancel_tournament(admin: &TimedClient) {
    let confirmation = admin.run_command("nim tournament cancel", json!({})).await;
    admin.press_button(&confirmation, "Cancel the tournament").await;
}
