//! Starts and stops the mock Discord, the bot and the page's HTTP server.

mod composer;
mod http;
mod session;
mod view;

use std::collections::HashMap;
use std::net::Ipv4Addr;
use std::sync::atomic::Ordering;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use anyhow::Context;
use distributive_nim::app::{self, Clock, Config, Database, ManualClock, RngSource};
use tempfile::TempDir;
use tokio::net::TcpListener;
use tokio::sync::oneshot;
use tokio::task::{JoinHandle, JoinSet};

use super::renderer;
use crate::discord::{Member, MockDiscord, TOKEN};

/// Each sample member's name and locale, and whether they have the Manage Server permission.
const MEMBERS: [(&str, &str, bool); 4] = [
    ("Ada", "en-US", true),
    ("Bob", "en-US", false),
    ("さくら", "ja", false),
    ("ケン", "ja", true),
];

/// The state that all requests share.
struct Playground {
    discord: MockDiscord,
    members: [Member; MEMBERS.len()],
    clock: Arc<ManualClock>,
    /// For each response to a command, by message id: who typed what.
    invocations: Mutex<HashMap<u64, String>>,
}

pub struct Server {
    pub url: String,
    playground: Arc<Playground>,
    stop_sender: oneshot::Sender<()>,
    bot_task: JoinHandle<anyhow::Result<()>>,
    _background_tasks: JoinSet<()>,
    database_directory: TempDir,
}

impl Server {
    /// Serves the page on `port` of 127.0.0.1, or on any free port if that is 0. Returns once the
    /// bot has registered its commands.
    pub async fn start(port: u16) -> anyhow::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await;
        let listener = listener.with_context(|| format!("cannot listen on port {port}"))?;
        let address = listener.local_addr()?;

        let discord = MockDiscord::start().await;
        let members = std::array::from_fn(|index| {
            let (name, locale, is_admin) = MEMBERS[index];
            let member = discord.create_member(index as u64 + 1, name);
            member.clone_with(|member| (member.locale, member.admin) = (locale, is_admin))
        });
        let elapsed = jiff::Timestamp::now().as_second().into();
        let clock = Arc::new(ManualClock { elapsed, ..ManualClock::default() });

        let database_directory = tempfile::tempdir()?;
        let config = Config {
            token: TOKEN.into(),
            database_url: format!(
                "sqlite://{}",
                database_directory.path().join("dnim.db").display()
            ),
            guild_id: None,
            api_url: Some(discord.url.clone()),
        };
        let database = Arc::new(Database::open(&config.database_url).await?);
        let (stop_sender, stop_receiver) = oneshot::channel();
        let stop = async { drop(stop_receiver.await) };
        let bot_clock = Clock::Manual(clock.clone());
        let bot = app::run(config, database, bot_clock, RngSource::from_entropy(), stop);
        let bot_task = tokio::spawn(async { Ok(bot.await?) });
        discord
            .wait_until("the commands are registered", |s| (!s.commands.is_empty()).then_some(()))
            .await;

        let playground =
            Arc::new(Playground { discord, members, clock, invocations: Mutex::default() });
        let mut tasks = JoinSet::new();
        tasks.spawn(tick_clock(playground.clock.clone()));
        tasks.spawn(http::serve(listener, address.port(), playground.clone()));
        Ok(Self {
            url: format!("http://{address}"),
            playground,
            stop_sender,
            bot_task,
            _background_tasks: tasks,
            database_directory,
        })
    }

    /// Stops the bot and deletes its database. Fails if the bot sent a request that Discord rejects.
    pub async fn stop(self) -> anyhow::Result<()> {
        drop(self.stop_sender);
        self.bot_task.await??;
        self.database_directory.close()?;
        let violations = &self.playground.discord.lock_state().violations;
        anyhow::ensure!(violations.is_empty(), "the bot violated Discord's rules: {violations:#?}");
        Ok(())
    }
}

/// Advances `clock` in real time.
async fn tick_clock(clock: Arc<ManualClock>) {
    let period = Duration::from_secs(1);
    let mut interval = tokio::time::interval_at(tokio::time::Instant::now() + period, period);
    loop {
        interval.tick().await;
        clock.elapsed.fetch_add(1, Ordering::SeqCst);
    }
}
