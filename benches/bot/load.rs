//! An open-loop load generator: it sends moves on a fixed schedule, independently for each match.

use std::cell::OnceCell;
use std::ops::Range;
use std::time::Duration;

use futures_util::{StreamExt, stream};
use serde_json::{Value, json};
use tokio::process::Child;
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep_until};

use crate::discord::{GUILD, Member, Message, MockDiscord};
use crate::metrics::{Percentiles, ProcessMetrics};
use crate::process::TestEnvironment;
use crate::scale::{DIVISOR, scale_count};

/// The reference load: this many matches, at this many moves a second in total.
pub const MATCH_COUNT: u64 = 500;
pub const MOVE_RATE: u32 = 300;

/// The guild of every driven match. No other workload uses it.
pub const LOAD_GUILD: u64 = GUILD + 1;

/// Match number `n` is in channel `FIRST_CHANNEL + n`.
pub const FIRST_CHANNEL: u64 = 1000;

/// The delay from a call of [`play_rounds`] to its first move.
const START_DELAY: Duration = Duration::from_millis(100);

/// A sequence of squares, numbered by rows, that fills a tic-tac-toe board with no winner.
pub const TICTACTOE_DRAW: [&str; 9] = ["0", "1", "2", "4", "3", "5", "7", "6", "8"];

/// How a bot takes moves.
#[derive(Clone, Copy, PartialEq)]
pub enum Protocol {
    /// From select menus, as dnim does.
    Nim,
    /// From dnim's menus, but it never updates the position.
    Baseline,
    /// From nine buttons.
    TicTacToe { move_count: usize },
}

/// Plays both sides of one match, in its own channel. Each move in Nim takes one stone, from the
/// largest start position that has one menu a heap, so the boards are among the largest.
pub struct MatchDriver {
    discord: MockDiscord,
    pub players: [Member; 2],
    pub board_id: u64,
    pub protocol: Protocol,
}

impl MatchDriver {
    /// Returns a driver with no match yet. `number` determines its players and its channel.
    pub fn new(discord: &MockDiscord, number: u64, protocol: Protocol) -> Self {
        let set_location = |member: &mut Member| {
            (member.guild, member.channel) = (Some(LOAD_GUILD), FIRST_CHANNEL + number);
        };
        let players = [2 * number, 2 * number + 1]
            .map(|id| discord.create_member(500_000 + id, "Player").clone_with(set_location));
        Self { discord: discord.clone(), players, board_id: 0, protocol }
    }

    async fn start_match(&mut self) {
        let [host, guest] = &self.players;
        let options = json!({"opponent": guest.to_user_option(), "position": "23 24 25"});
        let challenge = host.run_command("nim play", options).await;
        self.board_id = guest.press_button(&challenge, "Accept").await.id;
    }

    pub fn is_active(&self) -> bool {
        self.discord.lock_state().messages[&self.board_id].parse_mover().is_some()
    }

    /// Returns the player to move, the interaction data of their move, and the board.
    pub fn build_next_move(&self) -> (&Member, Value, Message) {
        let board = self.discord.get_message(self.board_id);
        let guest_id = self.players[1].id;
        let (is_guest_turn, data) = match self.protocol {
            Protocol::TicTacToe { move_count } => (
                board.contains_text(&format!("<@{guest_id}>")),
                Member::build_component_data(TICTACTOE_DRAW[move_count], None),
            ),
            Protocol::Nim | Protocol::Baseline => {
                let [id, value] = ["custom_id", "value"].map(|key| find_first_string(&board, key));
                let data = Member::build_component_data(&id, Some(&value));
                (board.parse_mover() == Some(guest_id), data)
            }
        };
        (&self.players[usize::from(is_guest_turn)], data, board)
    }

    /// Plays one move, and returns its latency. If a game of Nim is over, starts a new one first.
    pub async fn play_move(&mut self) -> Duration {
        if self.protocol == Protocol::Nim && !self.is_active() {
            self.discord.lock_state().messages.remove(&self.board_id);
            self.start_match().await;
        }
        let (player, data, board) = self.build_next_move();
        let reply = player.try_interaction(3, data, Some(&board)).await.expect("response timeout");
        if let Protocol::TicTacToe { move_count } = &mut self.protocol {
            *move_count += 1;
        }
        let is_updated = reply.message.content != board.content;
        assert!(
            reply.kind == 7 && (is_updated || self.protocol == Protocol::Baseline),
            "a move was not applied; the load may exceed the bot's capacity on this machine:\n{}",
            reply.message
        );
        reply.latency
    }
}

/// Returns the first string named `key` in `board`'s components. Parsing all of them would take CPU
/// time from the bot.
fn find_first_string(board: &Message, key: &str) -> String {
    let parts = board.components.split_once(&format!("\"{key}\":"));
    let (_, suffix) = parts.unwrap_or_else(|| panic!("no {key} in {board}"));
    serde_json::Deserializer::from_str(suffix).into_iter().next().unwrap().unwrap()
}

/// Starts dnim against a mock Discord that skips its validation.
pub async fn start_bot() -> (TestEnvironment, Child) {
    let environment = TestEnvironment::new().await;
    environment.discord.lock_state().is_load_test = true;
    let bot = environment.spawn_bot(environment.build_dnim_command()).await;
    (environment, bot)
}

/// Starts a match with dnim for each of `numbers`, which [`MatchDriver::new`] takes.
pub async fn start_matches(environment: &TestEnvironment, numbers: Range<u64>) -> Vec<MatchDriver> {
    let start_driver = async |number| {
        let mut driver = MatchDriver::new(&environment.discord, number, Protocol::Nim);
        driver.start_match().await;
        driver
    };
    let numbers = numbers.start..numbers.start + scale_count(numbers.end - numbers.start);
    stream::iter(numbers).map(start_driver).buffered(4).collect().await
}

/// Plays `round_count` moves in each match, at `rate` moves a second in total, and returns their
/// latencies.
pub async fn play_rounds(
    drivers: &mut Vec<MatchDriver>,
    rate: u32,
    round_count: u32,
) -> Vec<Duration> {
    let (match_count, start) = (drivers.len() as u32, Instant::now() + START_DELAY);
    let (rate, mut tasks) = (rate.div_ceil(*DIVISOR), JoinSet::new());
    for (index, mut driver) in (0..).zip(drivers.drain(..)) {
        tasks.spawn(async move {
            let mut latencies = Vec::new();
            for round in 0..round_count {
                let move_index = round * match_count + index;
                sleep_until(start + Duration::from_secs(1) * move_index / rate).await;
                latencies.push(driver.play_move().await);
            }
            (driver, latencies)
        });
    }
    let latencies: Vec<_>;
    (*drivers, latencies) = tasks.join_all().await.into_iter().unzip();
    latencies.concat()
}

/// Plays moves at [`MOVE_RATE`] until `workload` completes. Prints its duration and the moves'
/// latency after `label`, and returns that latency.
pub async fn measure_moves_during(
    label: &str,
    drivers: &mut Vec<MatchDriver>,
    workload: impl Future<Output = ()>,
) -> Percentiles {
    let (elapsed_seconds, mut latencies) = (OnceCell::new(), Vec::new());
    let workload = async {
        let start = Instant::now() + 2 * START_DELAY;
        sleep_until(start).await;
        workload.await;
        elapsed_seconds.get_or_init(|| start.elapsed().as_secs_f64());
    };
    let moves = async {
        while elapsed_seconds.get().is_none() {
            latencies.extend(play_rounds(drivers, MOVE_RATE, 1).await);
        }
    };
    tokio::join!(workload, moves);
    let latency = Percentiles::from_durations(latencies);
    println!("{label}: {:.1} s; concurrent moves: {latency}", elapsed_seconds.get().unwrap());
    latency
}

/// A bot's cumulative resource usage.
pub struct UsageSnapshot {
    cpu_ms: f64,
    context_switch_count: f64,
    request_count: usize,
}

impl UsageSnapshot {
    pub fn new(environment: &TestEnvironment, bot: &Child) -> Self {
        let metrics = ProcessMetrics::new(bot);
        Self {
            cpu_ms: metrics.read_cpu_ms(),
            context_switch_count: metrics.count_context_switches(),
            request_count: environment.discord.lock_state().request_count,
        }
    }

    /// Prints the usage since this snapshot, divided among the moves that had `latencies`. Returns
    /// the CPU time a move, p50 and p99 in milliseconds, and the peak memory in MB.
    pub fn report_usage(
        self,
        label: &str,
        environment: &TestEnvironment,
        bot: &Child,
        latencies: Vec<Duration>,
    ) -> [f64; 4] {
        let (current, move_count) = (Self::new(environment, bot), latencies.len() as f64);
        let cpu_ms = (current.cpu_ms - self.cpu_ms) / move_count;
        let switches = (current.context_switch_count - self.context_switch_count) / move_count;
        let requests = (current.request_count - self.request_count) as f64 / move_count;
        let peak_mb = ProcessMetrics::new(bot).read_peak_resident_mb();
        let latency = Percentiles::from_durations(latencies);
        println!(
            "{label}: CPU {cpu_ms:.2} ms a move; {latency}; peak {peak_mb:.1} MB; \
             {switches:.1} context switches and {requests:.3} requests a move"
        );
        [cpu_ms, latency.p50, latency.p99, peak_mb]
    }
}

/// Prints `figures` divided by `reference`. Both are results of [`UsageSnapshot::report_usage`].
pub fn print_ratios(label: &str, figures: [f64; 4], reference: [f64; 4]) {
    let [cpu, p50, p99, peak] = std::array::from_fn(|index| figures[index] / reference[index]);
    println!("{label}: CPU {cpu:.2}x; p50 {p50:.2}x; p99 {p99:.2}x; memory {peak:.2}x");
}

/// Runs [`play_rounds`], and reports `bot`'s usage for those moves.
pub async fn measure_moves(
    label: &str,
    environment: &TestEnvironment,
    bot: &Child,
    drivers: &mut Vec<MatchDriver>,
    rate: u32,
    round_count: u32,
) -> [f64; 4] {
    let (snapshot, start) = (UsageSnapshot::new(environment, bot), Instant::now());
    let latencies = play_rounds(drivers, rate, round_count).await;
    let actual_rate = latencies.len() as f64 / start.elapsed().as_secs_f64();
    let label = format!("{label}, at {actual_rate:.0} moves/s");
    snapshot.report_usage(&label, environment, bot, latencies)
}
