//! The public posts of problems and races.

use rand::RngExt;

use super::PuzzleSolution;
use crate::db::{Connection, Transaction};
use crate::domain::{
    AnalysisQuery, ChannelLocation, InstanceNonce, Language, MessageId, PostedPuzzle, PuzzleError,
    PuzzleJob, PuzzlePost, PuzzlePostId, PuzzlePostKey, QueuedJob, RACE_ENTRY_DURATION, Race,
    RankedEntry, RetainedLimit, RunOptions, Seconds, Timestamp, UserId,
};
use crate::engine::Position;
use crate::service::{Caller, EngineAdvice, Result, Service, UserError, resolve_post_language};

/// The minimum interval between the edits that entries cause. Discord allows a channel about three
/// edits in six seconds.
const POST_UPDATE_INTERVAL: Seconds = Seconds(3);

/// The content of a problem's or a race's post.
#[derive(Debug, Clone)]
pub struct PuzzlePostDetails {
    pub post: PuzzlePost,
    pub author_name: Option<String>,
    pub entries: Vec<RankedEntry>,
    /// `Some` once a problem is closed.
    pub solution: Option<PuzzleSolution>,
    pub now: Timestamp,
}

/// Returns the post that `key` identifies in the caller's guild.
pub(super) async fn load_puzzle_post(
    db: &mut Connection,
    caller: &Caller,
    key: PuzzlePostKey,
) -> Result<PuzzlePost> {
    let post = db.get_puzzle_post(key.id).await?;
    let post = post.filter(|post| {
        key.matches_nonce(post.nonce) && post.location.guild_id == caller.guild_id()
    });
    Ok(post.ok_or(PuzzleError::NoSuchPost)?)
}

pub(super) async fn check_not_entered_before_erasure(
    db: &mut Connection,
    caller: &Caller,
    post: &PuzzlePost,
) -> Result<()> {
    let limit = RetainedLimit::PuzzlePost;
    if db.has_retained_limit(caller.user_id(), caller.guild_id(), limit, post.id.0).await? {
        return Err(PuzzleError::PostSeen.into());
    }
    Ok(())
}

impl Service {
    /// Opens a problem on `position` for `duration`. Its solution will be published, so it is
    /// authorized like a shared analysis.
    pub async fn create_problem(
        &self,
        caller: &Caller,
        position: Position,
        duration: Seconds,
    ) -> Result<EngineAdvice<PuzzlePostDetails>> {
        let puzzle = PostedPuzzle::new_problem(position.clone())?;
        // Checked first, so that a rejected problem disqualifies no ladder match.
        self.check_post_allowed(&mut self.database.acquire_reader().await?, caller, &puzzle)
            .await?;
        let queries = [AnalysisQuery::Position(&position)];
        let disqualified = self.authorize_advice(caller, &queries, true, |_| true).await?;
        let answer = self.create_puzzle_post(caller, puzzle, duration).await?;
        Ok(EngineAdvice { answer, disqualified })
    }

    pub async fn create_race(
        &self,
        caller: &Caller,
        options: RunOptions,
    ) -> Result<PuzzlePostDetails> {
        let race = Race { options, seed: self.create_rng().random() };
        self.create_puzzle_post(caller, PostedPuzzle::Race(race), RACE_ENTRY_DURATION).await
    }

    /// Checks that the caller may post `puzzle` in their channel, and returns the post's language.
    async fn check_post_allowed(
        &self,
        db: &mut Connection,
        caller: &Caller,
        puzzle: &PostedPuzzle,
    ) -> Result<Language> {
        caller.require_guild()?;
        let (guild_id, user_id) = (caller.guild_id(), caller.user_id());
        let language = resolve_post_language(db, caller).await?;
        if db.is_barred(guild_id, user_id).await? {
            return Err(PuzzleError::BarredAuthor.into());
        }
        let counts =
            db.count_puzzle_posts(guild_id, user_id, puzzle.get_kind(), self.now()).await?;
        puzzle.check_limits(counts, caller.can_manage_guild)?;
        Ok(language)
    }

    async fn create_puzzle_post(
        &self,
        caller: &Caller,
        puzzle: PostedPuzzle,
        duration: Seconds,
    ) -> Result<PuzzlePostDetails> {
        let (mut tx, now) = (self.database.begin_write().await?, self.now());
        let language = self.check_post_allowed(&mut tx, caller, &puzzle).await?;
        let mut post = PuzzlePost {
            id: PuzzlePostId(0),
            nonce: InstanceNonce::generate(&mut self.create_rng()),
            location: caller.location,
            message_id: None,
            language,
            author_id: Some(caller.user_id()),
            created_at: now,
            ends_at: now + duration,
            puzzle,
        };
        post.id = tx.insert_puzzle_post(&post).await?;
        tx.save_name(caller.guild_id(), caller.user_id(), &caller.user.name).await?;
        tx.schedule_job(post.location.channel_id, PuzzleJob::PuzzleDeadline(post.id), post.ends_at)
            .await?;
        tx.commit().await?;
        let author_name = Some(caller.user.name.clone());
        Ok(PuzzlePostDetails { post, author_name, entries: Vec::new(), solution: None, now })
    }

    /// Checks that the caller is the problem's author or an admin. If `is_confirmed`, also ends it.
    pub async fn end_problem(
        &self,
        caller: &Caller,
        key: PuzzlePostKey,
        is_confirmed: bool,
    ) -> Result<()> {
        let mut tx = self.database.begin_write().await?;
        let post = load_puzzle_post(&mut tx, caller, key).await?;
        if !matches!(post.puzzle, PostedPuzzle::Problem(_)) {
            return Err(UserError::Outdated.into());
        }
        if post.author_id != Some(caller.user_id()) && !caller.can_manage_guild {
            return Err(PuzzleError::NotAuthor.into());
        }
        if is_confirmed && post.is_open(self.now()) {
            tx.end_puzzle_post(post.id, self.now()).await?;
            self.refresh_puzzle_post(&mut tx, post.id).await?;
        }
        Ok(tx.commit().await?)
    }

    /// Closes a post whose message is deleted or cannot be sent, so that it withholds no analysis.
    pub async fn abandon_puzzle_post(&self, id: PuzzlePostId) -> Result<()> {
        let mut tx = self.database.begin_write().await?;
        tx.end_puzzle_post(id, self.now()).await?;
        tx.cancel_job(PuzzleJob::PuzzleDeadline(id)).await?;
        Ok(tx.commit().await?)
    }

    /// Stores the id of the post's message, unless it has one.
    pub async fn record_puzzle_post_message(
        &self,
        key: PuzzlePostKey,
        message_id: MessageId,
    ) -> Result<()> {
        let post = self.database.acquire_reader().await?.get_puzzle_post(key.id).await?;
        if post.is_some_and(|post| key.matches_nonce(post.nonce) && post.message_id.is_none()) {
            let mut tx = self.database.begin_write().await?;
            tx.set_puzzle_post_message(key.id, message_id).await?;
            tx.commit().await?;
        }
        Ok(())
    }

    pub async fn get_puzzle_post_details(
        &self,
        id: PuzzlePostId,
    ) -> Result<Option<PuzzlePostDetails>> {
        let (mut db, now) = (self.database.acquire_reader().await?, self.now());
        let Some(post) = db.get_puzzle_post(id).await? else { return Ok(None) };
        let mut entries = db.list_ranked_entries(&post).await?;
        let author_name =
            db.list_names(post.location.guild_id, post.author_id.as_slice()).await?.pop().flatten();
        drop(db);
        let mut solution = None;
        if let PostedPuzzle::Problem(position) = &post.puzzle {
            entries.retain(|entry| entry.score > 0);
            if !post.is_open(now) {
                let names = entries.iter().map(|entry| entry.name.clone()).collect();
                solution =
                    Some(self.solve_puzzle(position.clone(), entries.len() as u32, names).await?);
            }
        }
        Ok(Some(PuzzlePostDetails { post, author_name, entries, solution, now }))
    }

    /// Returns the open problems and races in the channel of `location`, and those elsewhere in
    /// its guild that `user_id` has created or entered.
    pub async fn list_open_puzzle_posts(
        &self,
        location: ChannelLocation,
        user_id: Option<UserId>,
    ) -> Result<Vec<PuzzlePost>> {
        let mut db = self.database.acquire_reader().await?;
        Ok(db.list_open_puzzle_posts(location, user_id, self.now()).await?)
    }

    /// Updates the post for a deadline that has passed.
    pub async fn apply_puzzle_deadline(&self, id: PuzzlePostId) -> Result<()> {
        let mut tx = self.database.begin_write().await?;
        self.refresh_puzzle_post(&mut tx, id).await?;
        Ok(tx.commit().await?)
    }

    /// Schedules an immediate update of the post, and another for its next deadline: the end of
    /// entry, and then the end of the last rush.
    pub(super) async fn refresh_puzzle_post(
        &self,
        tx: &mut Transaction,
        id: PuzzlePostId,
    ) -> Result<()> {
        let Some(post) = tx.get_puzzle_post(id).await? else { return Ok(()) };
        let (channel_id, now) = (post.location.channel_id, self.now());
        tx.cancel_job(PuzzleJob::PuzzlePost(id)).await?;
        tx.enqueue_job(channel_id, PuzzleJob::PuzzlePost(id)).await?;
        let deadline = match post.is_open(now) {
            true => Some(post.ends_at),
            false => {
                tx.list_ranked_entries(&post).await?.iter().filter_map(|entry| entry.deadline).max()
            }
        };
        match deadline.filter(|&deadline| deadline > now) {
            Some(deadline) => {
                tx.schedule_job(channel_id, PuzzleJob::PuzzleDeadline(id), deadline).await?
            }
            None => tx.cancel_job(PuzzleJob::PuzzleDeadline(id)).await?,
        }
        Ok(())
    }

    /// Queues an update of `post`, which all entries within [`POST_UPDATE_INTERVAL`] share.
    pub(super) async fn queue_throttled_update(
        &self,
        tx: &mut Transaction,
        post: &PuzzlePost,
    ) -> Result<()> {
        let (channel_id, job) = (post.location.channel_id, PuzzleJob::PuzzlePost(post.id));
        match tx.is_job_queued(job).await? {
            true => tx.enqueue_job(channel_id, job).await?,
            false => tx.schedule_job(channel_id, job, self.now() + POST_UPDATE_INTERVAL).await?,
        }
        Ok(())
    }

    /// Completes the update `queued`. If an entry arrived while it ran, delays the next update by
    /// [`POST_UPDATE_INTERVAL`].
    pub async fn complete_throttled_update(&self, queued: QueuedJob) -> Result<()> {
        let mut tx = self.database.begin_write().await?;
        tx.complete_job(queued).await?;
        if tx.is_job_queued(queued.job).await? {
            tx.schedule_job(queued.channel_id, queued.job, self.now() + POST_UPDATE_INTERVAL)
                .await?;
        }
        Ok(tx.commit().await?)
    }
}
