//! The Discord bot.
//!
//! `interactions` receives a request and passes it to a handler in `commands`, which calls the service
//! and renders the result. `jobs` holds the background tasks.

pub mod commands;
pub mod components;
pub mod interactions;
pub mod jobs;
pub mod views;

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::mpsc;
use tracing::{info, warn};

use self::commands::bot_user::BotUserCache;
use self::interactions::admission::AdmissionControl;
use self::interactions::request::InteractionRequest;
use self::jobs::edit_tracker::ConcurrentEditTracker;
use self::jobs::health::Health;
use self::jobs::registration::register_commands;
use self::jobs::spawn_background_tasks;
use self::jobs::token_cache::TokenCache;
use crate::config::Config;
use crate::db::Database;
use crate::discord::{FatalError, Gateway, GatewayEvent, RateLimiter, RestClient};
use crate::service::{Clock, RngSource, Service};

/// How long in-flight work may take after a shutdown signal.
const SHUTDOWN_TIMEOUT: Duration = Duration::from_secs(10);

/// Admission control drains the queue at once, so it fills only if the main thread stalls.
const EVENT_QUEUE_CAPACITY: usize = 8192;

pub struct Bot {
    service: Service,
    rest: RestClient,
    health: Arc<Health>,
    rate_limiter: RateLimiter,
    tokens: TokenCache,
    bot_user_cache: BotUserCache,
    edit_tracker: ConcurrentEditTracker,
}

/// Runs the bot until `shutdown_signal` completes or a fatal error occurs.
pub async fn run(
    config: Config,
    database: Arc<Database>,
    clock: Clock,
    rng_source: RngSource,
    shutdown_signal: impl Future<Output = ()>,
) -> Result<(), FatalError> {
    let bot = Arc::new(Bot {
        service: Service::new(database, clock, rng_source),
        rest: RestClient::new(&config)?,
        health: Arc::default(),
        rate_limiter: RateLimiter::default(),
        tokens: TokenCache::default(),
        bot_user_cache: BotUserCache::default(),
        edit_tracker: ConcurrentEditTracker::default(),
    });
    let mut background_tasks = spawn_background_tasks(&bot);
    let mut admission = AdmissionControl::default();
    let mut has_started_registration = false;
    let mut handle_event = |event| match event {
        GatewayEvent::Interaction { interaction, received_at } => {
            let request = InteractionRequest::new(*interaction, received_at);
            admission.admit_request(&bot, Box::new(request));
        }
        GatewayEvent::Ready(application_id) => {
            if !std::mem::replace(&mut has_started_registration, true) {
                background_tasks.spawn(register_commands(
                    bot.clone(),
                    application_id,
                    config.guild_id,
                ));
            }
        }
    };

    let (sender, mut events) = mpsc::channel(EVENT_QUEUE_CAPACITY);
    let get_time = || bot.service.now();
    let gateway = Gateway::new(&config, &bot.rest, bot.health.clone(), &get_time, sender);
    let mut sessions = Box::pin(gateway.run_sessions());
    let mut shutdown_signal = std::pin::pin!(shutdown_signal);
    let result = loop {
        tokio::select! {
            Some(event) = events.recv() => handle_event(event),
            error = &mut sessions => break Err(error),
            () = &mut shutdown_signal => break Ok(()),
        }
    };

    info!("stopping");
    gateway.close().await;
    drop(sessions);
    while let Ok(event) = events.try_recv() {
        handle_event(event);
    }
    let shutdown = async {
        admission.wait_for_requests().await;
        background_tasks.shutdown().await;
        bot.service.close().await;
    };
    if tokio::time::timeout(SHUTDOWN_TIMEOUT, shutdown).await.is_err() {
        warn!("the shutdown timed out; unfinished work resumes at the next start");
    }
    result
}
