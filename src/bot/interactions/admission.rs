//! Bounds the interactions in flight, for each user, for each guild and in total, so that a flood
//! exhausts neither memory nor sockets, and leaves room for other members' moves.
//!
//! A request that finds no capacity waits for some. Waiting takes no CPU time from the moves, whereas
//! a rejection takes about as much as a move, and its sender retries.

use std::collections::HashMap;
use std::hash::Hash;
use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Semaphore;
use tokio::task::JoinSet;
use tokio::time::timeout_at;

use super::request::InteractionRequest;
use super::responder::{reject_request, respond_to_request};
use crate::bot::Bot;
use crate::bot::jobs::health::InFlightGuard;
use crate::domain::{GuildId, UserId};

/// Each request and each rejection holds at most one connection. Together they stay within the
/// usual limit of 1,024 open files.
const MAX_IN_FLIGHT_REQUESTS: usize = 640;
const MAX_CONCURRENT_REJECTIONS: usize = 256;

/// This limit includes a user's waiting requests.
const MAX_REQUESTS_PER_USER: usize = 16;
const MAX_REQUESTS_PER_GUILD: usize = 512;

/// The limits on requests that are not time-critical.
const MAX_ORDINARY_REQUESTS: usize = 448;
const MAX_ORDINARY_REQUESTS_PER_GUILD: usize = 384;

/// The limits on all unanswered interactions. Past them, not even "busy" could be sent in time.
const MAX_TASKS: usize = 32_768;
const MAX_TASKS_PER_GUILD: usize = 16_384;

/// Leaves a second of Discord's three for the handler and the response.
const MAX_QUEUE_TIME: Duration = Duration::from_secs(2);
const REJECTION_TIMEOUT: Duration = Duration::from_millis(2500);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Rejection {
    UserLimitExceeded,
    Busy,
}

/// The free capacity of one guild, or of the whole bot.
struct Capacity {
    ordinary_requests: Semaphore,
    requests: Semaphore,
}

impl Capacity {
    fn new(max_ordinary_requests: usize, max_requests: usize) -> Self {
        Self {
            ordinary_requests: Semaphore::new(max_ordinary_requests),
            requests: Semaphore::new(max_requests),
        }
    }

    /// Waits for the capacity for one request. Dropping the result returns it.
    async fn acquire_permits(&self, is_time_critical: bool) -> impl Send {
        let ordinary_permit =
            if is_time_critical { None } else { Some(self.ordinary_requests.acquire().await) };
        (ordinary_permit, self.requests.acquire().await)
    }
}

/// Returns the value for `key` in `map`, which keeps a value for as long as a task refers to it.
fn get_shared_entry<K: Eq + Hash, V>(
    map: &mut HashMap<K, Arc<V>>,
    key: K,
    create_value: impl FnOnce() -> V,
) -> Arc<V> {
    // Removing the unused entries only before the map would grow takes constant amortized time.
    if map.len() == map.capacity() {
        map.retain(|_, value| Arc::strong_count(value) > 1);
        map.reserve(map.len());
    }
    map.entry(key).or_insert_with(|| Arc::new(create_value())).clone()
}

/// The capacity that all guilds share.
struct SharedCapacity {
    total: Capacity,
    rejections: Semaphore,
}

impl SharedCapacity {
    /// Handles `request` once `guild` and the bot have capacity for it, or else answers "busy".
    async fn queue_request(
        &self,
        bot: Arc<Bot>,
        request: Box<InteractionRequest>,
        guild: &Capacity,
        guard: Option<InFlightGuard>,
    ) {
        let is_time_critical = request.input.is_time_critical();
        // The guild's first, so that its backlog holds nothing that others could use.
        let permits = async {
            let guild_permits = guild.acquire_permits(is_time_critical).await;
            (guild_permits, self.total.acquire_permits(is_time_critical).await)
        };
        if let Ok(_permits) = timeout_at(request.received_at + MAX_QUEUE_TIME, permits).await {
            return Box::pin(respond_to_request(bot, request, guard)).await;
        }
        guard.inspect(InFlightGuard::report_failure);
        self.queue_rejection(bot, request, Rejection::Busy).await;
    }

    /// Sends `rejection`, unless no permit is free within [`REJECTION_TIMEOUT`] of the arrival.
    async fn queue_rejection(
        &self,
        bot: Arc<Bot>,
        request: Box<InteractionRequest>,
        rejection: Rejection,
    ) {
        let deadline = request.received_at + REJECTION_TIMEOUT;
        if let Ok(_permit) = timeout_at(deadline, self.rejections.acquire()).await {
            Box::pin(reject_request(bot, request, rejection)).await;
        }
    }
}

pub struct AdmissionControl {
    tasks: JoinSet<()>,
    users: HashMap<UserId, Arc<Semaphore>>,
    guilds: HashMap<GuildId, Arc<Capacity>>,
    shared: Arc<SharedCapacity>,
}

impl Default for AdmissionControl {
    fn default() -> Self {
        Self {
            tasks: JoinSet::new(),
            users: HashMap::new(),
            guilds: HashMap::new(),
            shared: Arc::new(SharedCapacity {
                total: Capacity::new(MAX_ORDINARY_REQUESTS, MAX_IN_FLIGHT_REQUESTS),
                rejections: Semaphore::new(MAX_CONCURRENT_REJECTIONS),
            }),
        }
    }
}

impl AdmissionControl {
    pub fn admit_request(&mut self, bot: &Arc<Bot>, request: Box<InteractionRequest>) {
        while self.tasks.try_join_next().is_some() {}
        let caller = &request.origin.caller;
        let user = get_shared_entry(&mut self.users, caller.user_id(), || {
            Semaphore::new(MAX_REQUESTS_PER_USER)
        });
        let guild = get_shared_entry(&mut self.guilds, caller.guild_id(), || {
            Capacity::new(MAX_ORDINARY_REQUESTS_PER_GUILD, MAX_REQUESTS_PER_GUILD)
        });
        let user_permit = user.try_acquire_owned().ok();
        // A user gets no time for their own flood.
        let guard = (request.input.is_time_critical() && user_permit.is_some())
            .then(|| bot.health.track_move(caller.user_id(), bot.service.now()));
        if self.tasks.len() >= MAX_TASKS || Arc::strong_count(&guild) > MAX_TASKS_PER_GUILD {
            guard.inspect(InFlightGuard::report_failure);
            return;
        }
        let (bot, shared) = (bot.clone(), self.shared.clone());
        self.tasks.spawn(async move {
            match &user_permit {
                Some(_) => shared.queue_request(bot, request, &guild, guard).await,
                None => shared.queue_rejection(bot, request, Rejection::UserLimitExceeded).await,
            }
        });
    }

    pub async fn wait_for_requests(mut self) {
        while self.tasks.join_next().await.is_some() {}
    }
}
