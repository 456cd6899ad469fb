//! Applies deadlines, and updates tournaments on time.
//!
//! A deadline is applied only after a later health check has succeeded, and after clocks have been
//! compensated for any failure. An interaction never applies one, so a move that arrives in the
//! second or two before that check is played.

use std::sync::Arc;
use std::time::{Duration, Instant};

use tokio::task::JoinSet;
use tokio::time::{sleep, timeout};
use tracing::error;

use super::channel_access::ChannelAccessCache;
use super::health::HealthStatus;
use crate::bot::Bot;
use crate::domain::{COUNTDOWN_LEAD, Downtime, Seconds, Timestamp};
use crate::service::Result;

const TICK_INTERVAL: Duration = Duration::from_millis(500);
const RETRY_DELAY: Duration = Duration::from_secs(2);

/// Health checks run every second while any deadline is this near. It covers a whole blitz clock.
const FREQUENT_CHECK_WINDOW: Seconds = Seconds(31);

/// How often the last health check is stored. A restart's downtime is measured from it.
const SAVE_INTERVAL: Seconds = Seconds(60);

/// How many matches change at once: enough to share syncs to disk, too few to delay a move.
const MAX_CONCURRENT_UPDATES: usize = 8;

/// Each timeout may need a request, so a batch takes up to a second, and newer ones wait for it.
const TIMEOUT_BATCH_SIZE: u32 = 40;

/// Separate from [`run_scheduler`], whose ticks can be long.
pub async fn watch_system_clock(bot: Arc<Bot>) {
    loop {
        bot.health.detect_clock_step(Instant::now(), bot.service.get_clock_skew());
        sleep(TICK_INTERVAL).await;
    }
}

pub async fn run_scheduler(bot: Arc<Bot>) {
    let mut scheduler = Scheduler {
        bot: bot.clone(),
        verified_until: None,
        saved_at: Timestamp::MIN,
        countdown_cursor: Timestamp::MIN,
        access_cache: ChannelAccessCache::default(),
    };
    loop {
        match scheduler.run_tick().await {
            Ok(true) => continue,
            Ok(false) => (),
            Err(error) => {
                error!(%error, "the scheduler failed");
                if error.is_outage() {
                    bot.health.report_failure();
                }
                sleep(RETRY_DELAY).await;
            }
        }
        let _ = timeout(TICK_INTERVAL, bot.health.wait_for_health_check()).await;
    }
}

struct Scheduler {
    bot: Arc<Bot>,
    /// Clocks have been compensated for every failure before this time. `None` at first.
    verified_until: Option<Timestamp>,
    saved_at: Timestamp,
    /// The deadlines before this time have had their countdown edit.
    countdown_cursor: Timestamp,
    access_cache: ChannelAccessCache,
}

impl Scheduler {
    /// Returns whether more timeouts may be due at once.
    async fn run_tick(&mut self) -> Result<bool> {
        let bot = self.bot.clone();
        let Bot { service, health, .. } = &*bot;
        let near_deadlines = Timestamp::MIN..service.now() + FREQUENT_CHECK_WINDOW;
        let is_deadline_near = !service.list_due_matches(near_deadlines, 1).await?.is_empty();
        if is_deadline_near {
            health.request_check();
        }
        // After a suspension, this task may be the first to wake.
        health.detect_clock_step(Instant::now(), service.get_clock_skew());
        let Some(status) = health.take_status() else { return Ok(false) };
        self.compensate_clocks(&status).await?;
        let _ = health.recovered.set(());
        self.save_health_check(status.get_processed_until()).await?;
        let mut has_more = false;
        if is_deadline_near {
            self.queue_countdown_edits().await?;
            has_more = self.apply_timeouts(&status).await?;
        }
        // Only while the bot is reachable, so that nobody is paired who could not have paused.
        let tournament_ids = service.list_due_tournaments().await?;
        run_in_batches(&bot, tournament_ids, |bot, id| async move {
            bot.service.update_due_tournament(id).await
        })
        .await?;
        Ok(has_more)
    }

    async fn compensate_clocks(&mut self, status: &HealthStatus) -> Result<()> {
        let service = &self.bot.service;
        let failed_at = match self.verified_until {
            Some(time) => status.has_failed.then_some(time),
            None => Some(service.get_last_health_check().await?),
        };
        if let Some(start) = failed_at {
            let downtime = Downtime { start, end: service.now() };
            let affected = service.list_due_matches(downtime.get_affected_deadlines(), u32::MAX);
            let work = Vec::from_iter(affected.await?.iter().map(|due| (due.id, start)));
            run_in_batches(&self.bot, work, |bot, (id, failed_at)| async move {
                bot.service.compensate_clock(id, failed_at).await
            })
            .await?;
            service.compensate_puzzle_clocks(start, downtime.end, None).await?;
        } else {
            // A downtime includes every move that failed since `verified_until`.
            let work = Vec::from_iter(status.failed_users.clone());
            run_in_batches(&self.bot, work, |bot, (user_id, failed_at)| async move {
                bot.service.compensate_user_clocks(user_id, failed_at).await
            })
            .await?;
        }
        // A move that is in flight may yet fail, and a later downtime must include it.
        self.verified_until = Some(status.get_processed_until());
        Ok(())
    }

    async fn save_health_check(&mut self, time: Timestamp) -> Result<()> {
        if !(self.saved_at..self.saved_at + SAVE_INTERVAL).contains(&time) {
            self.bot.service.save_last_health_check(time).await?;
            self.saved_at = time;
        }
        Ok(())
    }

    async fn queue_countdown_edits(&mut self) -> Result<()> {
        let now = self.bot.service.now();
        let end = now + COUNTDOWN_LEAD;
        self.bot.service.queue_countdown_edits(self.countdown_cursor.clamp(now, end)..end).await?;
        self.countdown_cursor = end;
        Ok(())
    }

    /// Applies a batch of timeouts, and returns whether it was full.
    async fn apply_timeouts(&mut self, status: &HealthStatus) -> Result<bool> {
        let (service, verified_until) = (&self.bot.service, status.verified_until);
        let deadlines = Timestamp::MIN..verified_until.min(service.now());
        let mut overdue = service.list_due_matches(deadlines, TIMEOUT_BATCH_SIZE).await?;
        let is_full = overdue.len() == TIMEOUT_BATCH_SIZE as usize;
        if overdue.is_empty() {
            self.access_cache = ChannelAccessCache::default();
        }
        overdue.retain(|due| !status.has_move_in_flight(due));
        self.access_cache.check_channels(&self.bot, &overdue).await;
        let work =
            Vec::from_iter(overdue.iter().filter_map(|due| {
                Some((due.id, verified_until, self.access_cache.get_access(due)?))
            }));
        let success_count = run_in_batches(&self.bot, work, |bot, (id, time, access)| async move {
            bot.service.apply_timeout(id, time, access).await
        });
        Ok(success_count.await? > 0 && is_full)
    }
}

/// Runs `update` on each of `items`, and returns how many succeeded. Only an outage of the database
/// is returned as an error, so that one unreadable row stops no other clock.
async fn run_in_batches<T: Copy + Sync, F: Future<Output = Result<()>> + Send + 'static>(
    bot: &Arc<Bot>,
    items: Vec<T>,
    update: impl Fn(Arc<Bot>, T) -> F,
) -> Result<usize> {
    let mut success_count = 0;
    for batch in items.chunks(MAX_CONCURRENT_UPDATES) {
        let mut tasks = JoinSet::from_iter(batch.iter().map(|&item| update(bot.clone(), item)));
        while let Some(result) = tasks.join_next().await {
            match result.unwrap_or_else(|panic| Err(panic.into())) {
                Ok(()) => success_count += 1,
                Err(error) if error.is_outage() => return Err(error),
                Err(error) => error!(%error, "the scheduler skipped an update"),
            }
        }
    }
    Ok(success_count)
}
