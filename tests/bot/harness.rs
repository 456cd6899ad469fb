//! A running bot with sample members, and shared test helpers.

use std::ops::Deref;
use std::sync::atomic::Ordering;
use std::sync::{Arc, LazyLock, Weak};

use distributive_nim::app::{self, Clock, Config, Database, ManualClock, RngSource};
use distributive_nim::engine::{Position, Rules, Solver};
use serde_json::{Value, json};
use tokio::process::Child;
use tokio::sync::oneshot;
use tokio::task::JoinHandle;
use tracing::subscriber::DefaultGuard;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;

use crate::discord::{INTERACTION_TOKEN, Member, Message, TOKEN};
use crate::process::TestEnvironment;

/// Monday, 4 January 2027, at noon UTC.
pub const START_TIME: i64 = 1_799_064_000;

pub static SOLVER: LazyLock<Solver> = LazyLock::new(Solver::new);

pub struct TestBot {
    environment: TestEnvironment,
    pub ada: Member,
    pub bob: Member,
    pub eve: Member,
    pub admin: Member,
    clock: Arc<ManualClock>,
    /// Stops the bot in this process, and waits for it.
    task: Option<(oneshot::Sender<()>, JoinHandle<()>)>,
    database: Weak<Database>,
    start_count: u64,
    _log: DefaultGuard,
    pub child: Option<Child>,
}

impl Deref for TestBot {
    type Target = TestEnvironment;

    fn deref(&self) -> &TestEnvironment {
        &self.environment
    }
}

impl TestBot {
    /// Creates the environment, without starting a bot.
    pub async fn new() -> Self {
        let environment = TestEnvironment::new().await;
        let [ada, bob, eve, admin] = [(1, "Ada"), (2, "Bob"), (3, "Eve"), (4, "Max")]
            .map(|(n, name)| environment.discord.create_member(n, name));
        let admin = admin.clone_with(|member| member.admin = true);
        let clock = Arc::new(ManualClock { elapsed: START_TIME.into(), ..ManualClock::default() });
        // An in-process bot runs on the test's thread, and logs all that it can where the real one would.
        let log =
            tracing_subscriber::fmt::layer().with_writer(Arc::new(environment.open_log_file()));
        let filter = Targets::new().with_target("distributive_nim", tracing::Level::TRACE);
        let _log =
            tracing::subscriber::set_default(tracing_subscriber::registry().with(log).with(filter));
        Self {
            environment,
            ada,
            bob,
            eve,
            admin,
            clock,
            task: None,
            database: Weak::new(),
            start_count: 0,
            _log,
            child: None,
        }
    }

    pub async fn start_in_process() -> Self {
        let mut bot = Self::new().await;
        bot.start_task().await;
        bot
    }

    /// Runs the bot inside this process, with a seed and a clock that the test sets.
    pub async fn start_task(&mut self) {
        self.discord.lock_state().commands.clear();
        let api_url = Some(self.discord.url.clone());
        let config = Config {
            token: TOKEN.into(),
            database_url: self.get_database_url(),
            guild_id: None,
            api_url,
        };
        let database = Arc::new(Database::open(&config.database_url).await.unwrap());
        self.database = Arc::downgrade(&database);
        let clock = Clock::Manual(self.clock.clone());
        let rng_source = RngSource::from_seed(7 + self.start_count);
        let (stop, stopped) = oneshot::channel();
        let task = app::run(config, database, clock, rng_source, async { drop(stopped.await) });
        self.task = Some((stop, tokio::spawn(async { task.await.unwrap() })));
        self.start_count += 1;
        self.wait_until_ready().await;
    }

    /// Stops the in-process bot, as SIGTERM would.
    pub async fn stop_task(&mut self) {
        let (stop, task) = self.task.take().unwrap();
        drop(stop);
        task.await.unwrap();
        self.wait_for_disconnect().await;
    }

    /// Starts the real binary.
    pub async fn start_binary() -> Self {
        let mut bot = Self::new().await;
        bot.start_process().await;
        bot
    }

    pub async fn start_process(&mut self) {
        self.child = Some(self.spawn_bot(self.build_dnim_command()).await);
    }

    /// Sends SIGKILL to the real binary.
    pub async fn kill_process(&mut self) {
        self.child.take().unwrap().kill().await.unwrap();
        self.wait_for_disconnect().await;
    }

    async fn wait_for_disconnect(&self) {
        // A new process cannot know how much of a rate limit the old one had used.
        self.discord.lock_state().rate_limit_windows.clear();
        self.discord
            .wait_until("the connection is gone", |state| (!state.is_connected()).then_some(()))
            .await;
    }

    pub fn advance_clock(&self, seconds: i64) {
        self.clock.elapsed.fetch_add(seconds, Ordering::SeqCst);
    }

    /// Shifts the in-process bot's system time by `seconds`. Its monotonic time is unchanged.
    pub fn step_clock(&self, seconds: i64) {
        self.clock.skew.fetch_add(seconds, Ordering::SeqCst);
    }

    /// Runs `requests` while the in-process bot cannot write. Writing resumes once `count` more
    /// interactions have reached their handlers and `meanwhile` has completed.
    pub async fn run_with_writes_blocked<T>(
        &self,
        count: usize,
        requests: impl Future<Output = T>,
        meanwhile: impl Future<Output = ()>,
    ) -> T {
        let guard = self.database.upgrade().unwrap().lock_writer().await.unwrap();
        let count_handled = || self.read_log().matches("handling an interaction").count();
        let expected_count = count_handled() + count;
        let release = async move {
            self.discord
                .wait_until("the requests arrive", |_| {
                    (count_handled() == expected_count).then_some(())
                })
                .await;
            meanwhile.await;
            drop(guard);
        };
        tokio::join!(requests, release).0
    }

    /// Waits until the bot has had the chance to apply any overdue deadline.
    pub async fn wait_for_health_checks(&self) {
        let before = self.discord.lock_state().heartbeat_count;
        self.discord
            .wait_until("two health checks", |state| {
                (state.heartbeat_count >= before + 2).then_some(())
            })
            .await;
    }

    pub async fn confirm_admin_command(&self, command: &str, options: Value) -> Message {
        let question = self.admin.run_command(&format!("nim-admin {command}"), options).await;
        self.admin.press_button(&question, "Confirm").await
    }

    pub fn now(&self) -> i64 {
        self.clock.elapsed.load(Ordering::SeqCst) + self.clock.skew.load(Ordering::SeqCst)
    }

    /// For the real binary, whose clock cannot be set: moves every deadline into the past.
    pub async fn expire_deadlines(&self) {
        self.execute_sql("UPDATE matches SET deadline = unixepoch() - 2 WHERE live").await;
    }

    /// Waits until the query `sql` returns 1.
    pub async fn wait_until_stored(&self, sql: &str) {
        let poll = async {
            while self.query_integer(sql).await != 1 {
                tokio::time::sleep(std::time::Duration::from_millis(10)).await;
            }
        };
        tokio::time::timeout(std::time::Duration::from_secs(60), poll).await.expect(sql);
    }

    /// Waits until the bot has recorded its boards, and has no job due.
    pub async fn wait_for_idle(&self) {
        let sql = format!(
            "SELECT NOT EXISTS (SELECT 1 FROM outbox_jobs WHERE due <= {} OR job LIKE '{{\"ping%')
               AND NOT EXISTS (SELECT 1 FROM matches WHERE live AND board IS NULL AND board_kind <> 'private')",
            if self.task.is_some() { self.now().to_string() } else { "unixepoch()".into() }
        );
        self.wait_until_stored(&sql).await;
    }

    /// Ada challenges Bob, who accepts.
    pub async fn start_match(&self, options: Value) -> Message {
        start_match(&self.ada, &self.bob, options).await
    }

    /// Starts a casual game with Ada to move.
    pub async fn start_casual_match(&self, position: &str) -> Message {
        self.start_match(json!({"position": position, "first": "me"})).await
    }

    /// Returns the member who is to move on `board`.
    pub fn get_mover(&self, board: &Message) -> Member {
        let id = board.parse_mover().unwrap_or_else(|| panic!("nobody is to move in\n{board}"));
        let known = [&self.ada, &self.bob, &self.eve].into_iter().find(|member| member.id == id);
        known.cloned().unwrap_or_else(|| self.ada.clone_with(|member| member.id = id))
    }

    /// Plays a game of distributive Nim to its end, with perfect play.
    pub async fn play_to_end(&self, mut board: Message) -> Message {
        while board.parse_mover().is_some() {
            board = self
                .get_mover(&board)
                .type_move(&board, &find_best_move(Rules::DISTRIBUTIVE, &board))
                .await;
        }
        board
    }

    /// Returns the exact ratings, and each rating change.
    pub async fn list_ratings(&self) -> Vec<(i64, f64, f64, f64)> {
        let sql = "SELECT member, rating, deviation, volatility FROM standings JOIN standings_sets l ON l.id = standings_set
            WHERE current AND rating IS NOT NULL UNION ALL SELECT match_id, before, after, seat + 0.0
            FROM rating_changes JOIN standings_sets l ON l.id = standings_set WHERE current ORDER BY 1, 4";
        sqlx::query_as(sql).fetch_all(&mut self.connect_database().await).await.unwrap()
    }
}

/// Asserts that the mock recorded no violation, and that no token is in the log or the database.
impl Drop for TestBot {
    fn drop(&mut self) {
        if std::thread::panicking() {
            return eprintln!("{}\n{:#?}", self.read_log(), self.discord.lock_state().violations);
        }
        assert_eq!(self.discord.lock_state().violations, [""; 0], "{}", self.read_log());
        for name in ["log", "dnim.db", "dnim.db-wal"] {
            let bytes = std::fs::read(self.get_path(name)).unwrap_or_default();
            let text = String::from_utf8_lossy(&bytes);
            assert!(
                !text.contains(TOKEN) && !text.contains(INTERACTION_TOKEN),
                "a token is in {name}"
            );
        }
    }
}

pub async fn start_match(host: &Member, guest: &Member, mut options: Value) -> Message {
    options["opponent"] = guest.to_user_option();
    guest.press_button(&host.run_command("nim play", options).await, "Accept").await
}

pub async fn press_ready(players: [&Member; 2], board: &Message) -> Message {
    players[0].press_button(board, "Ready").await;
    players[1].press_button(board, "Ready").await
}

pub async fn resign_game(member: &Member, board: &Message) -> Message {
    member.press_button(&member.press_button(board, "Resign").await, "Resign").await
}

/// Plays a rated match in which `loser` resigns both games. Returns its first board.
pub async fn play_rated_win(winner: &Member, loser: &Member) -> Message {
    let board = press_ready([winner, loser], &start_match(winner, loser, json!({})).await).await;
    resign_game(loser, &board).await;
    resign_game(loser, &board).await;
    board
}

/// Returns the position to leave: a P-position if there is one.
pub fn find_best_move(rules: Rules, board: &Message) -> String {
    let position = Position::new(rules, &board.parse_position()).unwrap();
    let play = SOLVER.winning_move(&position).or(position.moves().next()).unwrap();
    position.play(&play).unwrap().to_string()
}

#[track_caller]
pub fn assert_contains(message: &Message, text: &str) {
    assert!(message.contains_text(text), "expected {text:?} in\n{message}");
}

#[track_caller]
pub fn assert_user_error(message: &Message, text: &str) {
    assert_contains(message, text);
    assert!(
        message.private && message.list_controls().is_empty(),
        "expected a private line, not\n{message}"
    );
}
