//! The daily post: its settings, subscriptions, content and delivery state.

use jiff::tz::TimeZone;

use super::{Admin, Caller, PuzzleSolution, Result, Service, UserError, load_settings};
use crate::db::Transaction;
use crate::domain::{
    ChannelId, ChannelLocation, DailyPost, Day, GuildId, Language, MAX_SUBSCRIBERS, MessageId,
    NamedCount, PostFailure, PostRecord, PuzzleError, PuzzleJob, PuzzlePost, UpcomingTournament,
    UserId,
};
use crate::engine::Position;

/// The limits on yesterday's solvers and on last week's leaders.
const MAX_NAMED_SOLVERS: u32 = 10;
const MAX_LEADER_RANK: u32 = 3;

/// A change to the settings. `None` keeps the current value.
#[derive(Debug, Clone, Copy)]
pub struct DailyPostChange {
    pub enabled: bool,
    pub channel_id: Option<ChannelId>,
    pub hour: Option<i8>,
}

/// The content of one day's post.
#[derive(Debug, Clone)]
pub struct DailyPostDetails {
    pub language: Language,
    pub day: Day,
    pub puzzle: Position,
    pub solver_count: u32,
    pub yesterday: Option<PuzzleSolution>,
    /// Last week's leaders. Empty except on Mondays.
    pub top_solvers: Vec<NamedCount>,
    pub top_winners: Vec<NamedCount>,
    /// The open and running tournaments in the post's channel.
    pub tournaments: Vec<UpcomingTournament>,
    /// The open problems and races in the post's channel.
    pub open_posts: Vec<PuzzlePost>,
    pub subscriber_ids: Vec<UserId>,
    /// Whether the schedule pauses if this post gets no answer.
    pub is_last_before_pause: bool,
}

/// A post that is due, and is recorded as being sent.
#[derive(Debug, Clone, Copy)]
pub struct PostAttempt {
    pub day: Day,
    pub channel_id: ChannelId,
    pub is_first_attempt: bool,
}

/// The known outcome of a [`PostAttempt`].
#[derive(Debug, Clone, Copy)]
pub enum PostOutcome {
    Posted(MessageId),
    Refused(PostFailure),
    /// Discord did not process the request, so it is safe to retry.
    Unsent,
}

impl Service {
    /// Applies `change`. A new schedule defaults to `current_channel_id`, which is `None` if the
    /// admin is not in a text channel.
    pub async fn set_daily_post(
        &self,
        admin: &Admin<'_>,
        change: DailyPostChange,
        current_channel_id: Option<ChannelId>,
    ) -> Result<()> {
        let (caller, mut tx) = (admin.caller(), self.database.begin_write().await?);
        let settings = load_settings(&mut tx, caller).await?;
        let mut post = match (
            tx.get_daily_post(caller.guild_id()).await?,
            change.channel_id.or(current_channel_id),
        ) {
            (Some(post), _) => post,
            (None, _) if !change.enabled => return Ok(()),
            (None, Some(channel_id)) => DailyPost::new(channel_id, caller.language),
            (None, None) => return Err(PuzzleError::DailyChannel.into()),
        };
        post.channel_id = change.channel_id.unwrap_or(post.channel_id);
        post.hour = change.hour.unwrap_or(post.hour);
        if change.enabled && !settings.allows_channel(post.channel_id, None) {
            return Err(UserError::WrongChannel(settings.channel_ids).into());
        }
        post.set_enabled(change.enabled, self.now());
        // A restore finds the guilds to erase again by their settings, among other tables.
        tx.save_settings(caller.guild_id(), &settings).await?;
        self.schedule_daily_post(&mut tx, caller.guild_id(), &post, &settings.zone).await?;
        Ok(tx.commit().await?)
    }

    pub async fn set_daily_subscription(&self, caller: &Caller, is_subscribed: bool) -> Result<()> {
        caller.require_guild()?;
        let (guild_id, mut tx) = (caller.guild_id(), self.database.begin_write().await?);
        load_settings(&mut tx, caller).await?;
        tx.set_subscribed(guild_id, caller.user_id(), is_subscribed).await?;
        if is_subscribed {
            if tx.list_subscribers(guild_id).await?.len() > MAX_SUBSCRIBERS {
                return Err(PuzzleError::TooManySubscribers(MAX_SUBSCRIBERS).into());
            }
            tx.save_name(guild_id, caller.user_id(), &caller.user.name).await?;
        }
        Ok(tx.commit().await?)
    }

    /// Returns the subscribers if the first attempt at a post is due. A retry skips the membership
    /// check, because it must fit in the retry window.
    pub async fn list_subscribers_to_verify(&self, guild_id: GuildId) -> Result<Vec<UserId>> {
        let (mut db, now) = (self.database.acquire_reader().await?, self.now());
        let zone = db.get_settings(guild_id).await?.zone;
        let is_first_attempt_due = db.get_daily_post(guild_id).await?.is_some_and(|post| {
            post.is_due(now, &zone)
                && !post.last_post.is_some_and(|last_post| last_post.can_retry(now))
        });
        Ok(if is_first_attempt_due { db.list_subscribers(guild_id).await? } else { Vec::new() })
    }

    pub async fn remove_subscriber(&self, guild_id: GuildId, user_id: UserId) -> Result<()> {
        let mut tx = self.database.begin_write().await?;
        tx.set_subscribed(guild_id, user_id, false).await?;
        Ok(tx.commit().await?)
    }

    /// Saves `post`, and schedules its job for the next due time.
    pub(super) async fn schedule_daily_post(
        &self,
        tx: &mut Transaction,
        guild_id: GuildId,
        post: &DailyPost,
        zone: &TimeZone,
    ) -> Result<()> {
        tx.save_daily_post(guild_id, post).await?;
        match post.get_due_time(self.now(), zone) {
            Some(due_time) => Ok(tx
                .schedule_job(post.channel_id, PuzzleJob::DailyPost(guild_id), due_time)
                .await?),
            None => Ok(tx.cancel_job(PuzzleJob::DailyPost(guild_id)).await?),
        }
    }

    /// Ends a pause, and queues an update of the solver count.
    pub(super) async fn record_daily_answer(
        &self,
        tx: &mut Transaction,
        guild_id: GuildId,
        zone: &TimeZone,
    ) -> Result<()> {
        let Some(mut post) = tx.get_daily_post(guild_id).await? else { return Ok(()) };
        if post.unanswered_count > 0 {
            post.record_answer(self.now().to_day(zone));
            self.schedule_daily_post(tx, guild_id, &post, zone).await?;
        }
        let channel_id = post.get_last_channel_id();
        Ok(tx.enqueue_job(channel_id, PuzzleJob::DailyCount(guild_id)).await?)
    }

    /// If a post is due, stores its puzzle and records the attempt. Otherwise reschedules the job.
    pub async fn begin_daily_post_attempt(&self, guild_id: GuildId) -> Result<Option<PostAttempt>> {
        let now = self.now();
        let puzzle_day =
            now.to_day(&self.database.acquire_reader().await?.get_settings(guild_id).await?.zone);
        let puzzle = self.get_or_generate_puzzle(guild_id, puzzle_day).await?;
        let mut tx = self.database.begin_write().await?;
        let Some(mut post) = tx.get_daily_post(guild_id).await? else { return Ok(None) };
        let settings = tx.get_settings(guild_id).await?;
        let (zone, day) = (&settings.zone, now.to_day(&settings.zone));
        let is_due = day == puzzle_day && post.is_due(now, zone);
        let mut attempt = None;
        if is_due && settings.allows_channel(post.channel_id, None) {
            tx.upsert_daily_puzzle(guild_id, (day, day.get_end(zone)), &puzzle).await?;
            let is_first_attempt = post.record_attempt(day, now);
            attempt = post.last_post.map(|last_post| PostAttempt {
                day,
                channel_id: last_post.channel_id,
                is_first_attempt,
            });
            tx.save_daily_post(guild_id, &post).await?;
        } else {
            if is_due {
                post.record_failure(day, PostFailure::NotAllowed);
            }
            self.schedule_daily_post(&mut tx, guild_id, &post, zone).await?;
        }
        tx.commit().await?;
        Ok(attempt)
    }

    pub async fn record_daily_post_outcome(
        &self,
        guild_id: GuildId,
        day: Day,
        outcome: PostOutcome,
    ) -> Result<()> {
        let mut tx = self.database.begin_write().await?;
        let Some(mut post) = tx.get_daily_post(guild_id).await? else { return Ok(()) };
        match outcome {
            PostOutcome::Posted(message_id) => post.record_success(message_id),
            PostOutcome::Refused(failure) => post.record_failure(day, failure),
            PostOutcome::Unsent => {
                post.clear_attempt();
                tx.save_daily_post(guild_id, &post).await?;
                return Ok(tx.commit().await?);
            }
        }
        let zone = tx.get_settings(guild_id).await?.zone;
        self.schedule_daily_post(&mut tx, guild_id, &post, &zone).await?;
        Ok(tx.commit().await?)
    }

    pub async fn get_last_daily_post(&self, guild_id: GuildId) -> Result<Option<PostRecord>> {
        Ok(self
            .database
            .acquire_reader()
            .await?
            .get_daily_post(guild_id)
            .await?
            .and_then(|post| post.last_post))
    }

    pub async fn get_daily_post_details(
        &self,
        guild_id: GuildId,
        day: Day,
    ) -> Result<Option<DailyPostDetails>> {
        let mut db = self.database.acquire_reader().await?;
        let (post, puzzle) =
            (db.get_daily_post(guild_id).await?, db.get_daily_puzzle(guild_id, day).await?);
        let (Some(post), Some(puzzle)) = (post, puzzle) else { return Ok(None) };
        let settings = db.get_settings(guild_id).await?;
        let channel_id = post.get_last_channel_id();
        let location = ChannelLocation { guild_id, channel_id };
        let mut details = DailyPostDetails {
            language: settings.language.unwrap_or(post.language),
            day,
            puzzle,
            solver_count: db.count_solvers(guild_id, day).await?,
            yesterday: None,
            top_solvers: Vec::new(),
            top_winners: Vec::new(),
            tournaments: db.list_upcoming_tournaments(location, None).await?,
            open_posts: db.list_open_puzzle_posts(location, None, self.now()).await?,
            subscriber_ids: db.list_subscribers(guild_id).await?,
            is_last_before_pause: post.is_last_before_pause(),
        };
        if day.get_weekday() == 0 {
            let week = [day - 8, day - 1].map(|day| day.get_end(&settings.zone));
            details.top_solvers =
                db.list_top_solvers(guild_id, [day - 7, day - 1], MAX_LEADER_RANK).await?;
            details.top_winners = db.list_top_winners(guild_id, week, MAX_LEADER_RANK).await?;
        }
        if let Some(puzzle) = db.get_daily_puzzle(guild_id, day - 1).await? {
            let solver_count = db.count_solvers(guild_id, day - 1).await?;
            let names = db.list_solver_names(guild_id, day - 1, MAX_NAMED_SOLVERS).await?;
            drop(db);
            details.yesterday = Some(self.solve_puzzle(puzzle, solver_count, names).await?);
        }
        Ok(Some(details))
    }
}
