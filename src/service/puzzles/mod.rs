//! The puzzles that each user answers once: the daily puzzle and problems.

mod posts;
mod runs;

pub use posts::*;
pub use runs::*;

use jiff::tz::TimeZone;

use super::{Caller, Result, Service, load_settings};
use crate::db::{Connection, PuzzleProgress, StoredAnswer, Transaction};
use crate::domain::{
    AnswerInput, Day, GuildId, PostedPuzzle, PuzzleAnswer, PuzzleError, PuzzlePost, PuzzlePostKey,
    RetainedLimit, Timestamp, generate_daily_puzzle,
};
use crate::engine::{Move, Position};

/// Identifies a puzzle in the caller's guild.
#[derive(Debug, Clone, Copy)]
pub enum PuzzleId {
    /// Today's puzzle. `Some` is the day that the caller expects it to be for.
    Daily(Option<Day>),
    Problem(PuzzlePostKey),
}

#[derive(Debug, Clone)]
pub enum PuzzleSource {
    /// With the guild's time zone.
    Daily(Day, TimeZone),
    Problem(PuzzlePost),
}

/// A puzzle, with one user's progress.
#[derive(Debug, Clone)]
pub struct PuzzleDetails {
    pub source: PuzzleSource,
    pub position: Position,
    pub ends_at: Timestamp,
    /// The user's first answer. Later ones are ignored.
    pub answer: Option<PuzzleAnswer>,
    /// False for a problem's author, and for a user who has had engine advice on `position`.
    pub is_counted: bool,
    /// The user's daily streak. 0 for a problem.
    pub streak: u32,
    /// `Some` once a problem is closed.
    pub solution: Option<PuzzleSolution>,
}

/// What is revealed when a puzzle closes.
#[derive(Debug, Clone)]
pub struct PuzzleSolution {
    pub position: Position,
    /// `None` if no move wins.
    pub winning_move: Option<Move>,
    pub solver_count: u32,
    /// In the order of their answers. May be fewer than `solver_count`.
    pub solver_names: Vec<String>,
}

impl PuzzleSource {
    async fn load_progress(&self, db: &mut Connection, caller: &Caller) -> Result<PuzzleProgress> {
        let (guild_id, user_id) = (caller.guild_id(), caller.user_id());
        match self {
            &Self::Daily(day, _) => {
                if db.has_retained_limit(user_id, guild_id, RetainedLimit::Puzzle, day.0).await? {
                    return Err(PuzzleError::PuzzleSeen.into());
                }
                Ok(db.get_puzzle_progress(guild_id, day, user_id).await?)
            }
            Self::Problem(post) => {
                check_not_entered_before_erasure(db, caller, post).await?;
                Ok(db.get_problem_progress(post.id, user_id).await?)
            }
        }
    }
}

impl Service {
    /// Returns the stored puzzle for `day`, or a new one that is not stored yet.
    pub(super) async fn get_or_generate_puzzle(
        &self,
        guild_id: GuildId,
        day: Day,
    ) -> Result<Position> {
        let stored = self.database.acquire_reader().await?.get_daily_puzzle(guild_id, day).await?;
        match stored {
            Some(puzzle) => Ok(puzzle),
            None => {
                self.spawn_engine_task(move |solver, rng| generate_daily_puzzle(day, solver, rng))
                    .await
            }
        }
    }

    pub(super) async fn solve_puzzle(
        &self,
        position: Position,
        solver_count: u32,
        solver_names: Vec<String>,
    ) -> Result<PuzzleSolution> {
        self.spawn_engine_task(move |solver, _| PuzzleSolution {
            winning_move: solver.winning_move(&position),
            position,
            solver_count,
            solver_names,
        })
        .await
    }

    /// Records `input` if it is the caller's first answer and the puzzle is open, and returns the
    /// puzzle.
    pub async fn play_puzzle(
        &self,
        caller: &Caller,
        id: PuzzleId,
        input: Option<AnswerInput>,
    ) -> Result<PuzzleDetails> {
        self.check_analysis_allowed(caller, &[], false).await?;
        let now = self.now();
        loop {
            let mut details = self.load_puzzle(caller, id, now).await?;
            let mut db = self.database.acquire_reader().await?;
            let progress = details.source.load_progress(&mut db, caller).await?;
            details.is_counted &=
                !db.has_received_advice(caller.user_id(), &details.position, now).await?;
            drop(db);

            let input = match (&progress, &details.source) {
                (PuzzleProgress::Answered(stored), _) => {
                    Some(AnswerInput::from_stored_text(&stored.text))
                }
                // After a restore, the answer may be to a puzzle that is no longer stored.
                (PuzzleProgress::Unseen, PuzzleSource::Daily(..)) => None,
                _ => input.clone().filter(|_| now < details.ends_at),
            };
            if let Some(input) = input {
                let position = details.position.clone();
                let task = self
                    .spawn_engine_task(move |solver, _| input.evaluate_answer(&position, solver));
                details.answer = Some(task.await??);
            }
            let mut new_answer = None;
            match (&progress, &details.answer) {
                // Advice that came after the answer does not affect it.
                (PuzzleProgress::Answered(stored), Some(answer)) => {
                    details.is_counted = stored.is_credited == answer.is_correct();
                }
                (_, Some(answer)) => {
                    new_answer = Some(StoredAnswer::new(answer, details.is_counted))
                }
                (_, None) => (),
            }

            let mut tx = self.database.begin_write().await?;
            load_settings(&mut tx, caller).await?;
            if details.source.load_progress(&mut tx, caller).await? != progress {
                continue;
            }
            if new_answer.is_some() {
                tx.save_name(caller.guild_id(), caller.user_id(), &caller.user.name).await?;
            }
            match (details.source.clone(), new_answer) {
                (PuzzleSource::Daily(day, zone), answer) => {
                    let (guild_id, user_id) = (caller.guild_id(), caller.user_id());
                    details.position = tx
                        .upsert_daily_puzzle(guild_id, (day, details.ends_at), &details.position)
                        .await?;
                    if answer.is_some() || progress == PuzzleProgress::Unseen {
                        tx.save_daily_answer((guild_id, day), user_id, answer.as_ref(), now)
                            .await?;
                    }
                    let answer = answer.filter(|_| details.is_counted);
                    details.streak =
                        self.update_streak(&mut tx, caller, answer, now, &zone).await?;
                }
                (PuzzleSource::Problem(post), Some(answer)) => {
                    // The author may have ended the problem, and so revealed its solution.
                    if tx.get_puzzle_post(post.id).await?.is_none_or(|post| !post.is_open(now)) {
                        continue;
                    }
                    tx.save_problem_answer(&post, caller.user_id(), &answer, now).await?;
                    if answer.is_credited {
                        self.queue_throttled_update(&mut tx, &post).await?;
                    }
                }
                (PuzzleSource::Problem(_), None) => (),
            }
            tx.commit().await?;
            return Ok(details);
        }
    }

    /// Returns the puzzle that `id` identifies, without the caller's progress.
    async fn load_puzzle(
        &self,
        caller: &Caller,
        id: PuzzleId,
        now: Timestamp,
    ) -> Result<PuzzleDetails> {
        let mut db = self.database.acquire_reader().await?;
        let zone = load_settings(&mut db, caller).await?.zone;
        let (mut is_counted, mut solution) = (true, None);
        let (position, ends_at, source) = match id {
            PuzzleId::Daily(expected_day) => {
                drop(db);
                let day = now.to_day(&zone);
                if expected_day.is_some_and(|expected_day| expected_day != day) {
                    return Err(PuzzleError::PuzzleOver.into());
                }
                let position = self.get_or_generate_puzzle(caller.guild_id(), day).await?;
                (position, day.get_end(&zone), PuzzleSource::Daily(day, zone))
            }
            PuzzleId::Problem(key) => {
                let post = load_puzzle_post(&mut db, caller, key).await?;
                drop(db);
                let PostedPuzzle::Problem(position) = post.puzzle.clone() else {
                    return Err(PuzzleError::NoSuchPost.into());
                };
                is_counted = post.author_id != Some(caller.user_id());
                if !post.is_open(now) {
                    solution = self
                        .get_puzzle_post_details(post.id)
                        .await?
                        .and_then(|details| details.solution);
                }
                (position, post.ends_at, PuzzleSource::Problem(post))
            }
        };
        Ok(PuzzleDetails {
            source,
            position,
            ends_at,
            answer: None,
            is_counted,
            streak: 0,
            solution,
        })
    }

    /// Adds a new daily `answer`, if any, to the caller's statistics, and returns their streak.
    async fn update_streak(
        &self,
        tx: &mut Transaction,
        caller: &Caller,
        answer: Option<StoredAnswer>,
        now: Timestamp,
        zone: &TimeZone,
    ) -> Result<u32> {
        let (guild_id, user_id) = (caller.guild_id(), caller.user_id());
        let mut record = tx.get_puzzle_record(guild_id, user_id).await?;
        if let Some(answer) = answer {
            record.record_answer(answer.is_credited, now, zone);
            tx.save_puzzle_record(guild_id, user_id, &record).await?;
            self.record_daily_answer(tx, guild_id, zone).await?;
        }
        Ok(record.get_streak(now, zone))
    }
}
