//! Background tasks: the outbox worker, the clock scheduler, health checks and maintenance.

mod channel_access;
pub mod edit_tracker;
pub mod health;
pub mod outbox;
pub mod registration;
pub mod scheduler;
pub mod token_cache;

use std::sync::Arc;
use std::time::Duration;

use tokio::task::JoinSet;
use tokio::time::sleep;
use tracing::error;

use self::outbox::run_outbox;
use self::scheduler::{run_scheduler, watch_system_clock};
use super::Bot;
use crate::service::Result;

const MAINTENANCE_INTERVAL: Duration = Duration::from_secs(1);
const RETRY_DELAY: Duration = Duration::from_secs(10);
const RESTART_DELAY: Duration = Duration::from_secs(1);

pub fn spawn_background_tasks(bot: &Arc<Bot>) -> JoinSet<()> {
    fn supervise_task<F: Future<Output = ()> + Send + 'static>(
        bot: &Arc<Bot>,
        task: fn(Arc<Bot>) -> F,
    ) -> impl Future<Output = ()> + use<F> {
        let (task_bot, panic_bot) = (bot.clone(), bot.clone());
        restart_on_panic(move || task(task_bot.clone()), move || panic_bot.health.report_failure())
    }
    let mut tasks = JoinSet::new();
    tasks.spawn(supervise_task(bot, watch_system_clock));
    tasks.spawn(supervise_task(bot, run_scheduler));
    tasks.spawn(supervise_task(bot, run_outbox));
    tasks.spawn(supervise_task(bot, run_maintenance));
    tasks.spawn(supervise_task(bot, run_scrubs));
    tasks
}

/// Runs `task`. After each panic, calls `on_panic` and runs it again.
async fn restart_on_panic<F: Future<Output = ()> + Send + 'static>(
    task: impl Fn() -> F,
    on_panic: impl Fn(),
) {
    // A `JoinSet` aborts the task when this future is dropped.
    while let Some(Err(panic)) = JoinSet::from_iter([task()]).join_next().await {
        error!(%panic, "a background task panicked; restarting it");
        on_panic();
        sleep(RESTART_DELAY).await;
    }
}

async fn run_maintenance(bot: Arc<Bot>) {
    loop {
        bot.tokens.remove_expired(bot.service.now());
        wait_for_next_run(bot.service.run_maintenance().await).await;
    }
}

/// Separate from [`run_maintenance`], so that a long rebuild does not delay the removal of a name.
async fn run_scrubs(bot: Arc<Bot>) {
    loop {
        wait_for_next_run(bot.service.scrub_erased_names().await).await;
    }
}

async fn wait_for_next_run(result: Result<()>) {
    if let Err(error) = result {
        error!(%error, "a rebuild or an erasure failed");
        sleep(RETRY_DELAY).await;
    }
    sleep(MAINTENANCE_INTERVAL).await;
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicU32, Ordering};

    use super::*;

    #[tokio::test(start_paused = true)]
    async fn a_task_that_panics_is_reported_and_started_again() {
        static RUN_COUNT: AtomicU32 = AtomicU32::new(0);
        let task = || async {
            if RUN_COUNT.fetch_add(1, Ordering::SeqCst) < 2 {
                std::panic::resume_unwind(Box::new(()));
            }
        };
        let panic_count = std::cell::Cell::new(0);
        restart_on_panic(task, || panic_count.set(panic_count.get() + 1)).await;
        assert_eq!((RUN_COUNT.load(Ordering::SeqCst), panic_count.get()), (3, 2));
    }
}
