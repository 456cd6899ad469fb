//! Compares dnim with the two discord.js bots in `peers/`, under the same load from the same driver.
//!
//! It needs Node.js 26 on `PATH`, and `npm ci` to have been run in that directory.

use std::path::Path;
use std::process::Stdio;

use serde_json::json;
use tokio::io::{AsyncBufReadExt, BufReader};
use tokio::process::Child;

use crate::load::{
    FIRST_CHANNEL, LOAD_GUILD, MATCH_COUNT, MOVE_RATE, MatchDriver, Protocol, TICTACTOE_DRAW,
    measure_moves, print_ratios, start_bot, start_matches,
};
use crate::process::TestEnvironment;
use crate::scale::scale_count;

const RUN_COUNT: usize = 3;

/// A run is one whole game of tic-tac-toe, so that no bot starts a match while it is measured.
const ROUNDS_PER_RUN: u32 = TICTACTOE_DRAW.len() as u32;

struct Subject {
    label: &'static str,
    environment: TestEnvironment,
    bot: Child,
    drivers: Vec<MatchDriver>,
    /// Each run's result from `measure_moves`.
    results: Vec<[f64; 4]>,
}

impl Subject {
    async fn start_dnim() -> Self {
        let (environment, bot) = start_bot().await;
        let drivers = start_matches(&environment, 0..MATCH_COUNT).await;
        Self { label: "dnim", environment, bot, drivers, results: Vec::new() }
    }

    /// Runs `script_name` from `peers/` against its own mock Discord.
    async fn start_peer(label: &'static str, script_name: &str) -> Self {
        let directory = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/bot/peers");
        assert!(directory.join("node_modules").is_dir(), "run `npm ci` in {}", directory.display());
        let environment = TestEnvironment::new().await;
        environment.discord.lock_state().is_load_test = true;
        let mut bot = environment
            .build_command("node")
            .env("PATH", std::env::var_os("PATH").unwrap_or_default())
            .arg("--no-warnings")
            .arg(directory.join(script_name))
            .args([LOAD_GUILD, FIRST_CHANNEL, MATCH_COUNT].map(|number| number.to_string()))
            .stdout(Stdio::piped())
            .spawn()
            .expect("node must be on PATH");
        let first_line = BufReader::new(bot.stdout.as_mut().unwrap()).lines().next_line().await;
        assert_eq!(first_line.unwrap().as_deref(), Some("ready"), "{script_name} did not start");
        Self { label, environment, bot, drivers: Vec::new(), results: Vec::new() }
    }

    /// Replaces the drivers with those of new matches, each started by a peer's `/play` command.
    async fn start_peer_matches(&mut self, protocol: Protocol) {
        self.drivers.clear();
        for number in 0..scale_count(MATCH_COUNT) {
            let mut driver = MatchDriver::new(&self.environment.discord, number, protocol);
            let [host, guest] = &driver.players;
            let id = guest.id.to_string();
            let data = json!({
                "id": "600", "name": "play", "type": 1,
                "options": [{"name": "opponent", "type": 6, "value": id}],
                "resolved": {"users": {&id: guest.to_user_option()}, "members": {&id: {"roles": []}}},
            });
            let reply = host.try_interaction(2, data, None).await.expect("response timeout");
            // discord-tictactoe names the first player in an edit of its response.
            driver.board_id = self.environment.discord.wait_for_text(&reply.message, "<@").await.id;
            self.drivers.push(driver);
        }
    }

    async fn measure_run(&mut self) {
        let Self { label, environment, bot, drivers, results } = self;
        let result = measure_moves(label, environment, bot, drivers, MOVE_RATE, ROUNDS_PER_RUN);
        results.push(result.await);
    }

    /// Prints and returns the median of each figure over the runs.
    fn report_medians(&self) -> [f64; 4] {
        let medians @ [cpu, p50, p99, peak] = std::array::from_fn(|index| {
            let mut values: Vec<_> = self.results.iter().map(|result| result[index]).collect();
            values.sort_by(f64::total_cmp);
            values[values.len() / 2]
        });
        println!(
            "{}: CPU {cpu:.2} ms a move; p50 {p50:.2} ms; p99 {p99:.2} ms; peak {peak:.0} MB",
            self.label
        );
        medians
    }
}

/// The bots alternate runs, so that a change in the machine's speed affects each equally.
pub async fn compare_with_peers() {
    let mut tictactoe = Subject::start_peer("discord-tictactoe", "tictactoe.js").await;
    let mut nim = Subject::start_peer("discord.js with SQLite", "nim.js").await;
    nim.start_peer_matches(Protocol::Nim).await;
    let mut dnim = Subject::start_dnim().await;
    for _ in 0..RUN_COUNT {
        dnim.measure_run().await;
        nim.measure_run().await;
        tictactoe.start_peer_matches(Protocol::TicTacToe { move_count: 0 }).await;
        tictactoe.measure_run().await;
    }
    println!("medians of {RUN_COUNT} runs:");
    let dnim_medians = dnim.report_medians();
    for (label, medians) in [&nim, &tictactoe].map(|peer| (peer.label, peer.report_medians())) {
        print_ratios(&format!("dnim / {label}"), dnim_medians, medians);
    }
}
