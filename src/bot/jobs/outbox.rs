//! The outbox worker. It runs each channel's jobs in order, and several channels concurrently.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use tokio::task::JoinSet;
use tokio::time::{Instant, sleep, timeout};
use tracing::{error, warn};

use crate::bot::Bot;
use crate::discord::{Message, MessageTarget, RestError, code};
use crate::domain::{ChannelId, Job, MessageId, PuzzleJob, QueuedJob, Seconds};
use crate::service::{self, Service};

const MAX_CONCURRENT_CHANNELS: usize = 16;

/// How many jobs of one channel run before its worker is released to other channels.
const BATCH_SIZE: usize = 5;

/// The delays after these attempts double from `MIN_BACKOFF`, and total about eight seconds.
const MAX_ATTEMPTS: u32 = 5;
const MIN_BACKOFF: Duration = Duration::from_millis(250);

/// How long a channel's jobs are postponed during an outage, so that none is lost.
const OUTAGE_DELAY: Seconds = Seconds(30);

/// The delay of a rescheduled job doubles from the first of these to the second. The job is
/// discarded when it has been rescheduled `MAX_FAILURES` times, which takes about six hours.
const MIN_RESCHEDULE_DELAY: Seconds = Seconds(30);
const MAX_RESCHEDULE_DELAY: Seconds = Seconds::minutes(60);
const MAX_FAILURES: u32 = 12;

/// A daily post is never discarded, because each one schedules the next.
const DAILY_POST_RETRY_DELAY: Seconds = Seconds::minutes(60);

const POLL_INTERVAL: Duration = Duration::from_secs(1);
const DATABASE_RETRY_DELAY: Duration = Duration::from_secs(5);

#[derive(Debug, thiserror::Error)]
pub enum JobError {
    /// The job is retried if the error is transient, and otherwise discarded.
    #[error(transparent)]
    Discord(#[from] RestError),
    /// The job is postponed together with its channel's later jobs, which depend on it.
    #[error(transparent)]
    Blocked(RestError),
    #[error(transparent)]
    Service(#[from] service::Error),
}

pub type Result<T = ()> = std::result::Result<T, JobError>;

/// What happens to a job after its last attempt.
enum Disposition {
    Complete,
    Discard,
    /// The job fails while the API is healthy, so it must not block its channel.
    Reschedule,
    PostponeChannel,
}

/// One attempt at one job.
pub struct JobRunner {
    pub bot: Arc<Bot>,
    pub queued: QueuedJob,
}

pub async fn run_outbox(bot: Arc<Bot>) {
    let (mut workers, mut busy_channels) = (JoinSet::new(), HashMap::new());
    loop {
        while busy_channels.len() < MAX_CONCURRENT_CHANNELS
            && let Ok(Some(channel_id)) =
                find_due_channel(&bot.service, busy_channels.values().copied().collect()).await
        {
            let task_id = workers.spawn(run_channel_worker(bot.clone(), channel_id)).id();
            busy_channels.insert(task_id, channel_id);
        }
        tokio::select! {
            Some(result) = workers.join_next_with_id() => {
                busy_channels.remove(&result.map_or_else(|panic| panic.id(), |(id, ())| id));
            }
            _ = timeout(POLL_INTERVAL, bot.service.database.wait_for_job()) => (),
        }
    }
}

async fn find_due_channel(
    service: &Service,
    busy_channels: Vec<ChannelId>,
) -> service::Result<Option<ChannelId>> {
    let mut reader = service.database.acquire_reader().await?;
    Ok(reader.find_due_channel(&busy_channels, service.now()).await?)
}

async fn run_channel_worker(bot: Arc<Bot>, channel_id: ChannelId) {
    if let Err(error) = run_batch(&bot, channel_id).await {
        error!(%error, %channel_id, "cannot run the outbox jobs of a channel");
        sleep(DATABASE_RETRY_DELAY).await;
    }
}

async fn run_batch(bot: &Arc<Bot>, channel_id: ChannelId) -> service::Result<()> {
    let service = &bot.service;
    for _ in 0..BATCH_SIZE {
        let next_job = service
            .database
            .acquire_reader()
            .await?
            .get_next_job(channel_id, service.now())
            .await?;
        let Some(queued) = next_job else { break };
        apply_disposition(service, queued, run_job_with_retry(bot, queued).await?).await?;
    }
    Ok(())
}

/// Runs `queued` until it succeeds, fails permanently or exhausts its attempts.
async fn run_job_with_retry(bot: &Arc<Bot>, queued: QueuedJob) -> service::Result<Disposition> {
    let is_api_healthy = async || bot.rest.check_health(Instant::now()).await.is_ok();
    for attempt in 0..MAX_ATTEMPTS {
        // A failure counts against the job only if the API is healthy both before and after it.
        let is_last_attempt = queued.failure_count > 0 || attempt + 1 == MAX_ATTEMPTS;
        let may_reschedule = is_last_attempt && is_api_healthy().await;
        match run_job_in_task(bot, queued).await {
            Ok(()) => return Ok(Disposition::Complete),
            Err(JobError::Service(error)) if error.is_outage() => return Err(error),
            Err(JobError::Discord(RestError::RateLimited { wait, .. })) => sleep(wait).await,
            Err(JobError::Discord(error)) if error.is_transient() => {
                if may_reschedule && is_api_healthy().await {
                    warn!(%error, job = ?queued.job, queued.failure_count, "a job keeps failing");
                    let is_exhausted = queued.failure_count >= MAX_FAILURES;
                    return Ok(if is_exhausted {
                        Disposition::Discard
                    } else {
                        Disposition::Reschedule
                    });
                }
                sleep(MIN_BACKOFF * (1 << attempt)).await;
            }
            Err(JobError::Blocked(error)) => {
                warn!(%error, job = ?queued.job, "a job is blocked; postponing its channel");
                break;
            }
            Err(error) => {
                warn!(%error, job = ?queued.job, "a job failed permanently; discarding it");
                return Ok(Disposition::Discard);
            }
        }
    }
    Ok(Disposition::PostponeChannel)
}

/// Runs `queued` in its own task, so that a panic fails only this job.
async fn run_job_in_task(bot: &Arc<Bot>, queued: QueuedJob) -> Result {
    let mut task = JoinSet::from_iter([JobRunner { bot: bot.clone(), queued }.run_job()]);
    let result = task.join_next().await.unwrap_or(Ok(Ok(())));
    result.unwrap_or_else(|panic| Err(JobError::Service(panic.into())))
}

async fn apply_disposition(
    service: &Service,
    queued: QueuedJob,
    disposition: Disposition,
) -> service::Result<()> {
    let (mut tx, now) = (service.database.begin_write().await?, service.now());
    match disposition {
        Disposition::Discard if matches!(queued.job, Job::Puzzle(PuzzleJob::DailyPost(_))) => {
            tx.schedule_job(queued.channel_id, queued.job, now + DAILY_POST_RETRY_DELAY).await?;
        }
        Disposition::Complete | Disposition::Discard => tx.complete_job(queued).await?,
        Disposition::Reschedule => {
            let delay = Seconds(MIN_RESCHEDULE_DELAY.0 << queued.failure_count);
            tx.reschedule_failed_job(queued, now + delay.min(MAX_RESCHEDULE_DELAY)).await?;
        }
        Disposition::PostponeChannel => {
            tx.postpone_jobs(queued.channel_id, now + OUTAGE_DELAY).await?
        }
    }
    Ok(tx.commit().await?)
}

impl JobRunner {
    async fn run_job(self) -> Result {
        match self.queued.job {
            Job::Match(job) => self.run_match_job(job).await,
            Job::Tournament(job) => self.run_tournament_job(job).await,
            Job::Leaderboard(job) => self.run_leaderboard_job(job).await,
            Job::Puzzle(job) => self.run_puzzle_job(job).await,
        }
    }

    /// Runs `edit`, and enqueues the job again if another update of its message overlapped it.
    pub async fn track_edit(&self, edit: impl Future<Output = Result>) -> Result {
        let QueuedJob { channel_id, job, .. } = self.queued;
        let (result, has_overlapped) = self.bot.edit_tracker.track_edit(job, edit).await;
        if has_overlapped {
            self.bot.service.enqueue_job(channel_id, job).await?;
        }
        result
    }

    /// Posts `message` with the job's nonce, and returns its id.
    pub async fn post_message(
        &self,
        channel_id: ChannelId,
        message: &Message,
    ) -> std::result::Result<MessageId, RestError> {
        self.post_message_with_nonce(self.queued.nonce, channel_id, message).await
    }

    /// Posts `message` and its overflow pings. A retry with the same `nonce` repeats none of them.
    pub async fn post_message_with_nonce(
        &self,
        nonce: i64,
        channel_id: ChannelId,
        message: &Message,
    ) -> std::result::Result<MessageId, RestError> {
        let message_id = self.post_single_message(nonce, channel_id, message).await?;
        for (ping, index) in message.build_overflow_pings().into_iter().zip(1..) {
            self.post_single_message(nonce ^ (index << 48), channel_id, &ping).await?;
        }
        Ok(message_id)
    }

    async fn post_single_message(
        &self,
        nonce: i64,
        channel_id: ChannelId,
        message: &Message,
    ) -> std::result::Result<MessageId, RestError> {
        let target = MessageTarget::Post { channel_id, nonce };
        let request = self.bot.rest.send_message_once(target, message);
        self.bot.rate_limiter.run_channel_limited(channel_id, request).await?.get_message_id()
    }

    pub async fn delete_message(
        &self,
        channel_id: ChannelId,
        message_id: MessageId,
    ) -> std::result::Result<(), RestError> {
        let request = self.bot.rest.delete_message(channel_id, message_id);
        self.bot.rate_limiter.run_channel_limited(channel_id, request).await.map(drop)
    }

    /// Edits `message_id` with a cached interaction token, which needs no access to its channel.
    /// Returns `false` if there is no valid token.
    pub async fn edit_message_with_token(
        &self,
        message_id: MessageId,
        message: &Message,
    ) -> std::result::Result<bool, RestError> {
        let Bot { service, rest, rate_limiter, tokens, .. } = &*self.bot;
        let Some(token) = tokens.get_token(message_id, service.now()) else { return Ok(false) };
        let request = rest.send_message_once(MessageTarget::Original(&token), message);
        match rate_limiter.run_globally_limited(request).await {
            Err(error) if !error.is_transient() => {
                tokens.remove_token(message_id);
                Ok(false)
            }
            result => result.map(|_| true),
        }
    }

    /// Edits `message_id` with a token if possible, and otherwise through `channel_id`.
    pub async fn edit_message(
        &self,
        channel_id: ChannelId,
        message_id: MessageId,
        message: &Message,
    ) -> std::result::Result<(), RestError> {
        if self.edit_message_with_token(message_id, message).await? {
            return Ok(());
        }
        let Bot { rest, rate_limiter, .. } = &*self.bot;
        let edit = async || {
            let request =
                rest.send_message_once(MessageTarget::Edit(channel_id, message_id), message);
            rate_limiter.run_channel_limited(channel_id, request).await.map(drop)
        };
        match edit().await {
            Err(error) if error.has_code(code::THREAD_ARCHIVED) => {
                let request = rest.set_archived(channel_id, false);
                rate_limiter.run_channel_limited(channel_id, request).await?;
                edit().await
            }
            result => result,
        }
    }
}
