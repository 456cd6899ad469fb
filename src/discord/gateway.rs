//! Keeps the gateway connected, and runs health checks.
//!
//! A connection can die without closing, and heartbeats are still acknowledged while the API is
//! down. So a health check is an extra heartbeat that is acknowledged in time, followed by a REST
//! request that succeeds. If no acknowledgement arrives, the whole session is replaced.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::{mpsc, watch};
use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, timeout};
use tracing::{info, warn};

use super::client::spawn_client;
use super::relay::{Relay, RelayListener, connect_gateway};
use super::{
    FatalError, GatewayEvent, GatewayInfo, GatewayObserver, INTERACTION_TIMEOUT, RestClient,
    RestError,
};
use crate::config::Config;
use crate::domain::Timestamp;

const POLL_INTERVAL: Duration = Duration::from_millis(100);

/// Discord allows 120 frames a minute. These keep the extra heartbeats between 4 and 60.
const MAX_CHECK_INTERVAL: Duration = Duration::from_secs(15);
const MIN_CHECK_INTERVAL: Duration = Duration::from_secs(1);

const HEARTBEAT_TIMEOUT: Duration = Duration::from_secs(8);

/// How long to wait for an acknowledgement before the heartbeat is sent again.
const HEARTBEAT_RETRY_DELAY: Duration = Duration::from_secs(2);

/// Added to the first timeout for each shard, because Discord allows one identify in five seconds.
const IDENTIFY_TIMEOUT: Duration = Duration::from_secs(6);

/// The delay between sessions doubles from the first of these to the second.
const MIN_BACKOFF: Duration = Duration::from_secs(1);
const MAX_BACKOFF: Duration = Duration::from_secs(300);

/// Discord resets the token of a bot that exhausts its daily identifies. A session may use several
/// before it is abandoned, so none starts unless this many more remain.
const RESERVED_IDENTIFIES: u32 = 10;

/// A session that lasts this long resets the backoff and the count of identifies.
const STABLE_SESSION_DURATION: Duration = Duration::from_secs(600);

const CLOSE_TIMEOUT: Duration = Duration::from_secs(2);

pub struct Gateway<'a, O> {
    config: &'a Config,
    rest: &'a RestClient,
    get_time: &'a (dyn Fn() -> Timestamp + Sync),
    observer: Arc<O>,
    events: mpsc::Sender<GatewayEvent>,
    /// Its receiver is the running client.
    is_closing: watch::Sender<bool>,
}

impl<'a, O: GatewayObserver> Gateway<'a, O> {
    /// `get_time` supplies the time at which each health check starts.
    pub fn new(
        config: &'a Config,
        rest: &'a RestClient,
        observer: Arc<O>,
        get_time: &'a (dyn Fn() -> Timestamp + Sync),
        events: mpsc::Sender<GatewayEvent>,
    ) -> Self {
        Self { config, rest, get_time, observer, events, is_closing: watch::Sender::new(false) }
    }

    /// Runs one session after another, and returns only on a fatal error.
    pub async fn run_sessions(&self) -> FatalError {
        let mut backoff = MIN_BACKOFF;
        loop {
            let started_at = Instant::now();
            if let Some(error) = self.run_session().await {
                return error;
            }
            self.observer.report_interruption();
            if started_at.elapsed() > STABLE_SESSION_DURATION {
                backoff = MIN_BACKOFF;
            }
            sleep(backoff).await;
            backoff = (backoff * 2).min(MAX_BACKOFF);
        }
    }

    /// Sends a close frame, so that the bot shows as offline at once.
    pub async fn close(&self) {
        self.is_closing.send_replace(true);
        let _ = timeout(CLOSE_TIMEOUT, self.is_closing.closed()).await;
    }

    async fn run_session(&self) -> Option<FatalError> {
        let info = match self.rest.get_gateway().await {
            Ok(info) => info,
            Err(error) if error.is_unauthorized() => return Some(FatalError::Token),
            Err(error) => {
                warn!(%error, "cannot reach Discord");
                if let RestError::RateLimited { wait, .. } = error {
                    sleep(wait).await;
                }
                return None;
            }
        };
        let shard_count = info.get_shard_count();
        if let Some(limit) = &info.session_start_limit
            && limit.remaining < shard_count + RESERVED_IDENTIFIES
        {
            warn!(
                limit.remaining,
                "the daily identify limit is nearly exhausted; waiting for its reset"
            );
            sleep(Duration::from_millis(limit.reset_after)).await;
        }
        info!(shard_count, "connecting");
        let result = self.run_client(info).await;
        result.inspect_err(|error| warn!(%error, "cannot start the gateway client")).ok()?
    }

    /// Runs a client and its relay, until the client stops or a health check gets no response.
    async fn run_client(&self, info: GatewayInfo) -> std::io::Result<Option<FatalError>> {
        let (listener, shard_count) = (RelayListener::bind().await?, info.get_shard_count());
        let exit_reason = spawn_client(
            self.config,
            listener.url.clone(),
            shard_count,
            self.is_closing.subscribe(),
        )?;
        let relay = Arc::new(Relay::new(info.url, self.observer.clone(), self.events.clone()));
        // The relay is a task of its own, so that it also runs during `close`.
        let mut relay_task = JoinSet::new();
        relay_task.spawn(relay.clone().serve_connections(listener));
        Ok(tokio::select! {
            Ok(Some(error)) = exit_reason => Some(error),
            () = self.run_health_checks(&relay, shard_count) => {
                warn!("the gateway is unresponsive; replacing the session");
                None
            }
        })
    }

    /// Returns when a heartbeat times out, or when the shards identify too often.
    async fn run_health_checks(&self, relay: &Relay<O>, shard_count: u32) {
        let observer = &self.observer;
        let mut identify_timeout = IDENTIFY_TIMEOUT * shard_count;
        let (mut identify_count, mut counted_since) = (0, Instant::now());
        // serenity identifies again whenever a resume fails, which is normal now and then.
        while identify_count <= 2 * shard_count {
            if counted_since.elapsed() > STABLE_SESSION_DURATION {
                (identify_count, counted_since) = (0, Instant::now());
            }
            let started_at = Instant::now();
            let acknowledgement = self.wait_for_acknowledgement(relay, shard_count);
            let Ok((check, sent_at)) =
                timeout(HEARTBEAT_TIMEOUT + identify_timeout, acknowledgement).await
            else {
                return;
            };
            let is_late = identify_timeout.is_zero() && started_at.elapsed() > INTERACTION_TIMEOUT;
            match self.rest.check_health(sent_at).await {
                Ok(()) if !is_late => observer.complete_health_check(check),
                Ok(()) => observer.report_interruption(),
                Err(error) => {
                    warn!(%error, "the health check of the REST API failed");
                    observer.report_interruption();
                }
            }
            identify_timeout = Duration::ZERO;
            sleep(MIN_CHECK_INTERVAL).await;
            while sent_at.elapsed() < MAX_CHECK_INTERVAL && !observer.take_health_check_request() {
                sleep(POLL_INTERVAL).await;
            }
            identify_count += relay.take_identify_count();
        }
    }

    /// Sends heartbeats until every shard acknowledges one, and returns its check and send time.
    /// READY and RESUMED precede an acknowledgement, so any interruption is reported by then.
    async fn wait_for_acknowledgement(
        &self,
        relay: &Relay<O>,
        shard_count: u32,
    ) -> (O::HealthCheck, Instant) {
        loop {
            let (check, sent_at) =
                (self.observer.begin_health_check((self.get_time)()), Instant::now());
            if let Ok(Some(())) =
                timeout(HEARTBEAT_RETRY_DELAY, relay.exchange_heartbeats(shard_count)).await
            {
                return (check, sent_at);
            }
            sleep(POLL_INTERVAL).await;
        }
    }
}

/// Opens a connection to `url` as the bot would, and drops it without identifying.
pub async fn probe_gateway(url: &str) -> Result<(), String> {
    match timeout(HEARTBEAT_TIMEOUT, connect_gateway(url)).await {
        Ok(result) => result.map(drop).map_err(|error| error.to_string()),
        Err(_) => Err(format!("timed out after {HEARTBEAT_TIMEOUT:?}")),
    }
}
