//! Practice runs, rushes, and the rushes in a race.

use std::collections::HashSet;

use super::{check_not_entered_before_erasure, load_puzzle_post};
use crate::db::Connection;
use crate::domain::{
    Attempt, PostedPuzzle, PuzzleError, PuzzlePost, PuzzlePostKey, Race, Run, RunInput, RunKind,
    RunOptions, RunVariant, Timestamp, UserId,
};
use crate::service::{Caller, Result, Service, load_settings};

/// Identifies one of the caller's runs.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum RunId {
    Personal(RunKind),
    Race(PuzzlePostKey),
}

/// A run after an input.
#[derive(Debug, Clone)]
pub struct RunDetails {
    pub id: RunId,
    pub run: Run,
    /// The input, if it was an answer that counted.
    pub attempt: Option<Attempt>,
    /// The rank and the number of entries, after a ranked rush in a race.
    pub race_rank: Option<(u32, usize)>,
    pub now: Timestamp,
}

async fn load_run(
    db: &mut Connection,
    caller: &Caller,
    id: RunId,
) -> Result<(Run, Option<(PuzzlePost, Race)>)> {
    load_settings(db, caller).await?;
    match id {
        RunId::Personal(kind) => {
            Ok((db.get_run(caller.guild_id(), caller.user_id(), kind).await?, None))
        }
        RunId::Race(key) => {
            let post = load_puzzle_post(db, caller, key).await?;
            let PostedPuzzle::Race(race) = post.puzzle else {
                return Err(PuzzleError::NoSuchPost.into());
            };
            check_not_entered_before_erasure(db, caller, &post).await?;
            Ok((
                db.get_race_run(post.id, caller.user_id(), race.options).await?,
                Some((post, race)),
            ))
        }
    }
}

impl Service {
    /// Calls [`RunOptions::new`] on a worker thread, because validating a rule builds its table.
    pub async fn resolve_run_options(
        &self,
        variant: RunVariant,
        is_rush: bool,
    ) -> Result<RunOptions> {
        Ok(self.spawn_engine_task(move |_, _| RunOptions::new(variant, is_rush)).await??)
    }

    pub async fn play_run(
        &self,
        caller: &Caller,
        id: RunId,
        mut input: RunInput,
    ) -> Result<RunDetails> {
        self.check_analysis_allowed(caller, &[], false).await?;
        let (guild_id, user_id, now) = (caller.guild_id(), caller.user_id(), self.now());
        let mut db = self.database.acquire_reader().await?;
        let (previous, race) = load_run(&mut db, caller, id).await?;
        drop(db);
        let (post, race) = race.unzip();
        if let (Some(post), RunInput::Begin(_)) = (&post, &input) {
            if previous.revision > 0 {
                input = RunInput::View;
            } else if !post.is_open(now) {
                return Err(PuzzleError::RaceClosed.into());
            }
        }
        let mut run = previous.clone();
        let task = self.spawn_engine_task(move |solver, rng| {
            let generate_puzzle = |run: &Run| match race {
                Some(race) => race.generate_puzzle(run.score + run.miss_count, solver),
                None => run.get_options().generate_puzzle(run.score, solver, rng),
            };
            run.apply_input(&input, now, solver, generate_puzzle).map(|attempt| (run, attempt))
        });
        let (mut run, mut attempt) = task.await??;

        if run != previous {
            let mut tx = self.database.begin_write().await?;
            let (stored, _) = load_run(&mut tx, caller, id).await?;
            if stored == previous {
                match &post {
                    Some(post) => {
                        let elapsed = run.get_elapsed(now).filter(|_| run.score > previous.score);
                        tx.save_race_run(post.id, user_id, &run, elapsed).await?;
                        self.queue_throttled_update(&mut tx, post).await?;
                    }
                    None => tx.save_run(guild_id, user_id, &run).await?,
                }
                tx.save_name(guild_id, user_id, &caller.user.name).await?;
                tx.commit().await?;
            } else {
                // A concurrent request changed the run.
                (run, attempt) = (stored, None);
            }
        }

        let mut race_rank = None;
        if let Some(post) = post.filter(|_| run.get_active_puzzle(now).is_none() && run.score > 0) {
            let entries = self.database.acquire_reader().await?.list_ranked_entries(&post).await?;
            let own_entry = entries.iter().find(|entry| entry.user_id == user_id);
            race_rank = own_entry.map(|entry| (entry.rank, entries.len()));
        }
        Ok(RunDetails { id, run, attempt, race_rank, now })
    }

    /// Returns the time lost in the outage `start..end` to the rushes of `user_id`, or to all
    /// rushes and races if it is `None`.
    pub async fn compensate_puzzle_clocks(
        &self,
        start: Timestamp,
        end: Timestamp,
        user_id: Option<UserId>,
    ) -> Result<()> {
        // From an unknown start, every rush that ever timed out would continue.
        if start >= end || start == Timestamp::MIN {
            return Ok(());
        }
        let mut tx = self.database.begin_write().await?;
        let post_ids = tx.extend_rush_deadlines([start, end], user_id).await?;
        for post_id in HashSet::<_>::from_iter(post_ids) {
            self.refresh_puzzle_post(&mut tx, post_id).await?;
        }
        Ok(tx.commit().await?)
    }
}
