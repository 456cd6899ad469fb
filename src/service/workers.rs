//! Runs CPU-bound work off the async threads, and gives each user and guild a bounded share of it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use rand::rngs::StdRng;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};
use tokio::time::Instant;

use super::{Caller, Result, Service, UserError};
use crate::domain::{GuildId, UserId};
use crate::engine::{Position, Solver};

const MAX_RUNNING_ANALYSES: usize = 4;
const MAX_RUNNING_ENGINE_TASKS: usize = 4;
/// Over time, a user may hold a worker for one part in this many.
const USER_TIME_DIVISOR: u32 = 10;
/// How much worker time a user may use at once, before that rate applies.
const USER_TIME_BURST: Duration = Duration::from_secs(15);

/// The worker time that a byte of an upload counts as: a second for each megabyte. Copying a large
/// file delays the async thread, although it takes little time on a worker.
const UPLOAD_TIME_PER_BYTE: Duration = Duration::from_micros(1);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
enum Tenant {
    User(UserId),
    Guild(GuildId),
}

impl Tenant {
    /// Returns how many of its tasks may run at once, and how many may be running or waiting.
    fn get_limits(self) -> (usize, usize) {
        match self {
            Self::User(_) => (1, 3),
            Self::Guild(_) => (2, 32),
        }
    }
}

struct Usage {
    task_count: usize,
    permits: Arc<Semaphore>,
    /// The time at which the user's quota of worker time is full again.
    refilled_at: Instant,
}

#[derive(Clone, Default)]
struct UsageTable(Arc<Mutex<HashMap<Tenant, Usage>>>);

impl UsageTable {
    fn lock_entries(&self) -> MutexGuard<'_, HashMap<Tenant, Usage>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Counts a task against `tenant`, or returns `None` if that would exceed its share.
    fn reserve_task(&self, tenant: Tenant) -> Option<Reservation> {
        let ((max_running, max_tasks), now) = (tenant.get_limits(), Instant::now());
        let mut entries = self.lock_entries();
        entries.retain(|_, usage| usage.task_count > 0 || now < usage.refilled_at);
        let usage = entries.entry(tenant).or_insert_with(|| Usage {
            task_count: 0,
            permits: Arc::new(Semaphore::new(max_running)),
            refilled_at: now,
        });
        let is_in_credit = usage.refilled_at <= now + USER_TIME_BURST * USER_TIME_DIVISOR;
        (is_in_credit && usage.task_count < max_tasks).then(|| {
            usage.task_count += 1;
            Reservation {
                table: self.clone(),
                tenant,
                permits: usage.permits.clone(),
                started: None,
                extra_time: Duration::ZERO,
            }
        })
    }
}

/// One task of a tenant's share. Dropping it returns the task, and charges a user for its time.
struct Reservation {
    table: UsageTable,
    tenant: Tenant,
    permits: Arc<Semaphore>,
    started: Option<Instant>,
    /// Charged in addition to the elapsed time.
    extra_time: Duration,
}

impl Drop for Reservation {
    fn drop(&mut self) {
        let mut entries = self.table.lock_entries();
        let Some(usage) = entries.get_mut(&self.tenant) else { return };
        usage.task_count -= 1;
        if let (Tenant::User(_), Some(started)) = (self.tenant, self.started) {
            let used_time = started.elapsed() + self.extra_time;
            usage.refilled_at = usage.refilled_at.max(started) + used_time * USER_TIME_DIVISOR;
        }
    }
}

pub(super) struct WorkerPool {
    usage: UsageTable,
    analysis_permits: Arc<Semaphore>,
    /// Separate, so that the engine's moves never wait for an analysis.
    engine_permits: Semaphore,
}

impl Default for WorkerPool {
    fn default() -> Self {
        Self {
            usage: UsageTable::default(),
            analysis_permits: Arc::new(Semaphore::new(MAX_RUNNING_ANALYSES)),
            engine_permits: Semaphore::new(MAX_RUNNING_ENGINE_TASKS),
        }
    }
}

impl WorkerPool {
    /// Waits for a worker. Returns `None` at once if the user or the guild has used up its share.
    async fn acquire_lease(&self, user_id: UserId, guild_id: GuildId) -> Option<Lease> {
        // Direct messages share a guild id, but must not share a quota.
        let guild = (guild_id != GuildId::DIRECT).then_some(Tenant::Guild(guild_id));
        let tenants = [Tenant::User(user_id)].into_iter().chain(guild);
        let mut reservations: Vec<_> =
            tenants.map(|tenant| self.usage.reserve_task(tenant)).collect::<Option<_>>()?;
        // The narrowest first, so that a waiting task holds nothing that others could use.
        let mut permits = Vec::new();
        for reservation in &reservations {
            permits.push(reservation.permits.clone().acquire_owned().await.ok()?);
        }
        permits.push(self.analysis_permits.clone().acquire_owned().await.ok()?);
        reservations.iter_mut().for_each(|reservation| reservation.started = Some(Instant::now()));
        Some(Lease { reservations, _permits: permits })
    }
}

struct Lease {
    reservations: Vec<Reservation>,
    _permits: Vec<OwnedSemaphorePermit>,
}

impl Lease {
    fn charge_upload(&mut self, byte_count: usize) {
        let time = UPLOAD_TIME_PER_BYTE * u32::try_from(byte_count).unwrap_or(u32::MAX);
        self.reservations.iter_mut().for_each(|reservation| reservation.extra_time += time);
    }
}

/// A permit to run CPU-bound work and to keep its result in memory. A user has one at a time.
pub struct Worker {
    solver: Arc<Solver>,
    lease: Lease,
}

impl Worker {
    /// Counts an upload of `byte_count` bytes against the user's share.
    pub fn charge_upload(&mut self, byte_count: usize) {
        self.lease.charge_upload(byte_count);
    }

    pub async fn run_task<T: Send + 'static>(
        &self,
        task: impl FnOnce(&Solver) -> T + Send + 'static,
    ) -> Result<T> {
        run_blocking_task(&self.solver, task).await
    }
}

async fn run_blocking_task<T: Send + 'static>(
    solver: &Arc<Solver>,
    task: impl FnOnce(&Solver) -> T + Send + 'static,
) -> Result<T> {
    let solver = solver.clone();
    Ok(tokio::task::spawn_blocking(move || task(&solver)).await?)
}

impl Service {
    /// Waits for a worker within the share of `caller` and of their guild.
    ///
    /// # Errors
    /// Returns [`UserError::QuotaExceeded`] at once if either share is used up.
    pub async fn acquire_worker(&self, caller: &Caller) -> Result<Worker> {
        let lease = self.workers.acquire_lease(caller.user_id(), caller.guild_id()).await;
        Ok(Worker { solver: self.solver.clone(), lease: lease.ok_or(UserError::QuotaExceeded)? })
    }

    /// Runs the engine's part in a match or a puzzle, which is short and has no quota.
    pub(super) async fn spawn_engine_task<T: Send + 'static>(
        &self,
        task: impl FnOnce(&Solver, &mut StdRng) -> T + Send + 'static,
    ) -> Result<T> {
        let mut rng = self.create_rng();
        let _permit = self.workers.engine_permits.acquire().await;
        run_blocking_task(&self.solver, move |solver| task(solver, &mut rng)).await
    }

    /// Builds any table that a game from `position` needs.
    pub(super) async fn prepare_tables(&self, position: Position) -> Result<()> {
        if !self.solver.is_prepared(&position) {
            self.spawn_engine_task(move |solver, _| solver.outcome(&position)).await?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;

    use super::*;

    const GUILD: GuildId = GuildId(1);

    /// Returns whether a new task would run now, or `None` if it would wait.
    fn try_acquire(pool: &WorkerPool, user: i64, guild_id: GuildId) -> Option<bool> {
        pool.acquire_lease(UserId(user), guild_id).now_or_never().map(|lease| lease.is_some())
    }

    #[tokio::test(start_paused = true)]
    async fn a_user_past_their_share_is_rejected_at_once_and_delays_nobody() {
        let pool = WorkerPool::default();
        let running = pool.acquire_lease(UserId(1), GUILD).await;
        let mut waiting = [(); 2].map(|()| Box::pin(pool.acquire_lease(UserId(1), GUILD)));
        assert!(waiting.iter_mut().all(|task| task.now_or_never().is_none()));
        assert_eq!(try_acquire(&pool, 1, GUILD), Some(false));
        assert_eq!(try_acquire(&pool, 2, GUILD), Some(true));
        drop((running, waiting));
        assert_eq!(try_acquire(&pool, 1, GUILD), Some(true));
    }

    #[tokio::test(start_paused = true)]
    async fn a_guild_leaves_workers_for_the_others() {
        let pool = WorkerPool::default();
        let _running = [
            pool.acquire_lease(UserId(1), GUILD).await,
            pool.acquire_lease(UserId(2), GUILD).await,
        ];
        let mut waiting =
            Vec::from_iter((3..33).map(|user| Box::pin(pool.acquire_lease(UserId(user), GUILD))));
        assert!(waiting.iter_mut().all(|task| task.now_or_never().is_none()));
        assert_eq!(try_acquire(&pool, 33, GUILD), Some(false));
        assert_eq!(try_acquire(&pool, 33, GuildId(2)), Some(true));
    }

    #[tokio::test(start_paused = true)]
    async fn the_worker_time_quota_is_exhausted_and_refills() {
        let pool = WorkerPool::default();
        let running = pool.acquire_lease(UserId(1), GUILD).await;
        tokio::time::advance(Duration::from_secs(20)).await;
        drop(running);
        assert_eq!([1, 2].map(|user| try_acquire(&pool, user, GUILD)), [Some(false), Some(true)]);
        tokio::time::advance(Duration::from_secs(30)).await;
        assert_eq!(try_acquire(&pool, 1, GUILD), Some(true));
    }

    #[tokio::test(start_paused = true)]
    async fn large_uploads_use_up_the_share_and_small_ones_do_not() {
        let pool = WorkerPool::default();
        for (user, byte_count, upload_count, expected) in
            [(1, 9_000_000, 2, false), (2, 100_000, 50, true)]
        {
            for _ in 0..upload_count {
                pool.acquire_lease(UserId(user), GUILD).await.unwrap().charge_upload(byte_count);
            }
            assert_eq!(try_acquire(&pool, user, GUILD), Some(expected));
        }
    }
}
