//! Applies Discord's global and per-channel rate limits. Interaction responses are exempt.

use std::collections::HashMap;
use std::sync::{Arc, PoisonError};
use std::time::Duration;

use tokio::sync::Mutex;
use tokio::time::{Instant, sleep, sleep_until};

use super::{RestError, RestResponse};
use crate::domain::ChannelId;

/// Allows 40 requests a second. Discord's limit is 50.
const REQUEST_INTERVAL: Duration = Duration::from_millis(25);

/// Discord bans an IP address for 10,000 invalid requests in ten minutes. This allows 6,000.
const ERROR_BACKOFF: Duration = Duration::from_millis(100);

type RestResult = Result<RestResponse, RestError>;

#[derive(Default)]
pub struct RateLimiter {
    /// The earliest start of the next request.
    next_start: std::sync::Mutex<Option<Instant>>,
    /// Held by the one request that is waiting for `next_start`.
    queue: Mutex<()>,
    /// Each is held for a request and its cooldown, because two outbox queues can share a thread.
    channel_locks: Mutex<HashMap<ChannelId, Arc<Mutex<()>>>>,
}

impl RateLimiter {
    /// Runs `request` within the global limit.
    pub async fn run_globally_limited(
        &self,
        request: impl Future<Output = RestResult>,
    ) -> RestResult {
        self.wait_for_start().await;
        let result = request.await;
        match &result {
            Ok(response) => sleep(response.cooldown).await,
            Err(RestError::RateLimited { wait, global: true }) => {
                // Concurrent requests report the same limit, so their delays overlap.
                let mut next_start = self.lock_next_start();
                *next_start = Some(Instant::now() + *wait).max(*next_start);
            }
            Err(_) => self.add_delay(ERROR_BACKOFF),
        }
        result
    }

    /// Runs `request` within the global limit and the limit of `channel_id`.
    pub async fn run_channel_limited(
        &self,
        channel_id: ChannelId,
        request: impl Future<Output = RestResult>,
    ) -> RestResult {
        let channel_lock = {
            let mut locks = self.channel_locks.lock().await;
            locks.retain(|_, lock| Arc::strong_count(lock) > 1);
            locks.entry(channel_id).or_default().clone()
        };
        let _guard = channel_lock.lock().await;
        self.run_globally_limited(request).await
    }

    async fn wait_for_start(&self) {
        let _guard = self.queue.lock().await;
        // An error in another request can postpone the start during the sleep.
        while let Some(start) = self.get_future_start() {
            sleep_until(start).await;
        }
        self.add_delay(REQUEST_INTERVAL);
    }

    fn lock_next_start(&self) -> std::sync::MutexGuard<'_, Option<Instant>> {
        self.next_start.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn get_future_start(&self) -> Option<Instant> {
        self.lock_next_start().filter(|&start| start > Instant::now())
    }

    /// Postpones the next request by `delay`, in addition to any earlier delay.
    fn add_delay(&self, delay: Duration) {
        let (mut next_start, now) = (self.lock_next_start(), Instant::now());
        *next_start = Some(next_start.map_or(now, |start| start.max(now)) + delay);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test(start_paused = true)]
    async fn concurrent_global_limits_are_not_added_up() {
        let (limiter, wait) = (Arc::new(RateLimiter::default()), Duration::from_secs(5));
        let requests = (0..12).map(|_| {
            let limiter = limiter.clone();
            let request = async move {
                sleep(Duration::from_secs(1)).await;
                Err(RestError::RateLimited { wait, global: true })
            };
            async move { limiter.run_globally_limited(request).await }
        });
        tokio::task::JoinSet::from_iter(requests).join_all().await;
        let limited_at = Instant::now();
        limiter.wait_for_start().await;
        assert_eq!(limited_at.elapsed().as_secs(), wait.as_secs());
    }
}
