//! A mock Discord on loopback: the parts of the REST API and the gateway that the bot uses.
//!
//! It rejects what Discord is documented to reject, and records each such request as a violation.
//! Unlike Discord's, its channel rate limit resets after one second, not five. The playground and
//! the benchmarks include this module by path, so it imports nothing from the test crate.

mod check;
mod gateway;
mod interactions;
mod member;
mod message;
mod rest;
mod routes;

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::net::SocketAddr;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use axum::serve::ListenerExt;
use serde_json::Value;
use tokio::net::TcpListener;
use tokio::sync::mpsc;

pub use gateway::GatewayCommand;
use interactions::Interaction;
#[allow(unused_imports, reason = "only the tests use user installs")]
pub use member::UserInstallContext;
pub use member::{Member, Reply};
pub use message::Message;

pub const TOKEN: &str = "loopback.bot-secret";
pub const APPLICATION: u64 = 100;
pub const APPLICATION_OWNER: u64 = 101;
pub const GUILD: u64 = 200;
pub const CHANNEL: u64 = 300;

/// View Channel, Send Messages, Create Public Threads and Send Messages in Threads.
pub const DEFAULT_APP_PERMISSIONS: u64 = 309_237_648_384;
pub const ATTACH_FILES: u64 = 1 << 15;

const WAIT_TIMEOUT: Duration = Duration::from_secs(40);

/// The prefix of every interaction token.
pub const INTERACTION_TOKEN: &str = "interaction-secret-";

/// A fault to inject into a request.
#[derive(Debug, Clone, Copy)]
pub enum Fault {
    Status(u16),
    /// Responds with a global 429.
    GlobalLimit(Duration),
    /// Starts a Cloudflare ban, in which every request gets a 429 with an HTML body.
    Ban(Duration),
    /// Executes the request after a delay.
    Late(Duration),
    /// Executes the request, and responds with 502.
    LoseReply,
    /// Acknowledges a callback without applying it, and responds with 500.
    LoseUpdate,
    /// Executes the request, and responds after a delay.
    Slow(Duration),
    /// Executes the request, and responds once the test notifies [`State::release_signal`].
    Held,
}

#[derive(Default)]
pub struct State {
    pub messages: BTreeMap<u64, Message>,
    /// The commands of the last registration.
    pub commands: Vec<Value>,
    /// The guilds that have commands. 0 stands for global commands.
    pub registered_guild_ids: BTreeSet<u64>,
    pub interactions_endpoint: Option<String>,
    /// The application's User Install setting.
    pub allows_user_install: bool,
    pub violations: Vec<String>,
    /// Each applies once, to the next request whose method and path contain its text.
    pub faults: Vec<(&'static str, Fault)>,
    /// Each applies to every request whose method and path, or whose body, contain its text.
    pub persistent_faults: Vec<(String, Fault)>,
    /// The number of REST requests, excluding `GET /gateway` and health probes.
    pub request_count: usize,
    pub channel_request_count: usize,
    pub threads: HashSet<u64>,
    pub thread_names: HashMap<u64, String>,
    pub thread_parents: HashMap<u64, u64>,
    pub archived_thread_ids: HashSet<u64>,
    pub locked_thread_ids: HashSet<u64>,
    /// The guilds that have removed the application.
    pub left_guilds: BTreeSet<u64>,
    /// The users who have left every guild.
    pub left_members: HashSet<u64>,
    /// The application is installed with the `applications.commands` scope alone.
    pub lacks_bot_user: bool,
    /// The channels that the bot knows only through user installs.
    user_install_channels: HashSet<u64>,
    /// Every request gets a 503, while heartbeats are still acknowledged.
    pub is_down: bool,
    /// A late callback is rejected, but is not recorded as a violation.
    pub allows_late_callbacks: bool,
    /// The delay before every response.
    pub latency: Duration,
    /// The client address of each HTTP connection.
    pub peers: HashSet<SocketAddr>,
    limited_until: Option<Instant>,
    banned_until: Option<Instant>,
    pub banned_request_count: usize,
    pub deleted_channels: HashSet<u64>,
    /// The bot has no permission in any channel.
    pub lacks_permissions: bool,
    /// The bot's permission bits in the channels that differ from the default.
    pub channel_permissions: HashMap<u64, u64>,
    /// The tokens of the interactions up to this id have expired.
    last_expired_id: u64,
    /// Skips validation, and deletes each component interaction after its update.
    pub is_load_test: bool,
    pub shard_count: u64,
    pub connection_times: Vec<Instant>,
    pub identify_count: usize,
    /// The sequence number of each accepted resume. Discord replays every later event.
    pub resumed_sequences: Vec<u64>,
    pub heartbeat_count: usize,
    pub release_signal: Arc<tokio::sync::Notify>,
    /// The codes with which the bot has closed its connections.
    pub close_codes: Vec<u16>,
    pub rejects_resume: bool,
    /// The close code with which every identify and resume is rejected.
    pub rejection_close_code: Option<u16>,
    sockets: HashMap<u64, mpsc::UnboundedSender<GatewayCommand>>,
    interactions: HashMap<u64, Interaction>,
    nonces: HashMap<String, u64>,
    /// The start and the request count of each rate limit bucket's window.
    pub rate_limit_windows: HashMap<u64, (Instant, u32)>,
    last_id: u64,
    pub gateway_url: String,
    pub resume_url: String,
}

impl State {
    fn generate_id(&mut self) -> u64 {
        self.last_id += 1;
        self.last_id
    }

    /// Adds `message`, as if it had been posted before the test.
    pub fn insert_message(&mut self, message: Message) {
        self.last_id = self.last_id.max(message.id);
        self.messages.insert(message.id, message);
    }

    fn get_app_permissions(&self, channel_id: u64) -> u64 {
        let bits = self.channel_permissions.get(&channel_id).copied();
        if self.lacks_permissions { 0 } else { bits.unwrap_or(DEFAULT_APP_PERMISSIONS) }
    }

    pub fn expire_tokens(&mut self) {
        self.last_expired_id = self.last_id;
    }

    pub fn is_connected(&self) -> bool {
        self.sockets.values().filter(|socket| !socket.is_closed()).count() as u64
            == self.shard_count
    }

    /// Sends `command` to every connection, and stops counting it as connected.
    pub fn break_connections(&mut self, command: &GatewayCommand) {
        self.sockets.drain().for_each(|(_, socket)| drop(socket.send(command.clone())));
    }

    /// Sends `command` to every connection.
    pub fn send_gateway_command(&self, command: &GatewayCommand) {
        self.sockets.values().for_each(|socket| drop(socket.send(command.clone())));
    }

    pub fn list_public_messages(&self, channel: u64) -> impl DoubleEndedIterator<Item = &Message> {
        self.messages.values().filter(move |message| message.channel == channel && !message.private)
    }
}

#[derive(Clone)]
pub struct MockDiscord {
    state: Arc<Mutex<State>>,
    pub url: String,
}

impl MockDiscord {
    pub async fn start() -> Self {
        let bind = async || TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (rest, gateway, resume) = (bind().await, bind().await, bind().await);
        let state = State {
            shard_count: 1,
            allows_user_install: true,
            last_id: 1_400_000_000_000_000_000,
            gateway_url: format!("ws://{}", gateway.local_addr().unwrap()),
            resume_url: format!("ws://{}", resume.local_addr().unwrap()),
            ..State::default()
        };
        let url = format!("http://{}", rest.local_addr().unwrap());
        let discord = Self { state: Arc::new(Mutex::new(state)), url };
        let body_limit = axum::extract::DefaultBodyLimit::max(25 << 20);
        let router = axum::Router::new()
            .fallback(rest::handle_request)
            .layer(body_limit)
            .with_state(discord.clone());
        let rest = rest.tap_io(|stream| stream.set_nodelay(true).unwrap());
        tokio::spawn(
            axum::serve(rest, router.into_make_service_with_connect_info::<SocketAddr>())
                .into_future(),
        );
        tokio::spawn(gateway::accept_connections(gateway, 2, discord.clone()));
        tokio::spawn(gateway::accept_connections(resume, 6, discord.clone()));
        discord
    }

    pub fn lock_state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn get_message(&self, id: u64) -> Message {
        self.lock_state().messages[&id].clone()
    }

    /// Polls `find` until it returns a value. On a timeout, panics with `description`.
    pub async fn wait_until<T>(
        &self,
        description: &str,
        mut find: impl FnMut(&State) -> Option<T>,
    ) -> T {
        let started = Instant::now();
        loop {
            if let Some(found) = find(&self.lock_state()) {
                return found;
            }
            assert!(started.elapsed() < WAIT_TIMEOUT, "timed out waiting for: {description}");
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
    }

    /// Returns the message of `reply` or, after a deferral, waits for the one that follows it.
    pub async fn wait_for_final_message(&self, reply: &Reply) -> Message {
        if !matches!(reply.kind, 5 | 6) {
            return reply.message.clone();
        }
        let find_message = |s: &State| {
            s.messages
                .get(&s.interactions[&reply.interaction_id].responses.final_message_id?)
                .cloned()
        };
        self.wait_until("the message after a deferral", find_message).await
    }

    /// Waits for the first follow-up to `reply`.
    pub async fn wait_for_follow_up(&self, reply: &Reply) -> Message {
        let find_message = |s: &State| {
            s.messages
                .get(s.interactions[&reply.interaction_id].responses.follow_up_ids.first()?)
                .cloned()
        };
        self.wait_until("a follow-up", find_message).await
    }

    /// Waits until `message` contains `text`, and returns its new state.
    pub async fn wait_for_text(&self, message: &Message, text: &str) -> Message {
        let find_message = |state: &State| {
            state.messages.get(&message.id).filter(|m| m.contains_text(text)).cloned()
        };
        self.wait_until(text, find_message).await
    }
}
