//! The anti-cheat checks that precede all engine advice.
//!
//! Advice on a position that is protected for the caller is refused. Advice on any other open
//! puzzle is given and recorded, so that the caller's answer to that puzzle does not count.

use crate::db::{Connection, PuzzleProgress, Transaction};
use crate::domain::{
    AnalysisError, AnalysisQuery, Match, MatchDetails, MatchId, Timestamp, UserId, is_same_position,
};
use crate::engine::Position;
use crate::service::{Caller, Result, Service, load_settings};

/// Engine output, with the caller's matches that it disqualified from the ladder.
#[derive(Debug, Clone)]
pub struct EngineAdvice<T> {
    pub answer: T,
    pub disqualified: DisqualifiedMatches,
}

/// `Some` if advice disqualified any match from the ladder. Lists only the matches in the caller's
/// current guild.
pub type DisqualifiedMatches = Option<Vec<MatchId>>;

/// The positions on which one caller may not be advised, each with the reason.
#[derive(Debug, Default)]
pub(super) struct ProtectedPositions(Vec<(Position, AnalysisError)>);

impl ProtectedPositions {
    fn add_positions(
        &mut self,
        positions: impl IntoIterator<Item = Position>,
        reason: AnalysisError,
    ) {
        self.0.extend(positions.into_iter().map(|position| (position, reason)));
    }

    pub fn iter(&self) -> impl Iterator<Item = &Position> {
        self.0.iter().map(|(position, _)| position)
    }

    /// Returns the reason of the first position that satisfies `is_revealed` as an error.
    fn check_unrevealed(&self, is_revealed: impl Fn(&Position) -> bool) -> Result<()> {
        let revealed = self.0.iter().find(|(position, _)| is_revealed(position));
        revealed.map_or(Ok(()), |&(_, error)| Err(error.into()))
    }

    /// Fails if any of `queries` reveals a protected position.
    pub fn check_queries(&self, queries: &[AnalysisQuery<'_>]) -> Result<()> {
        self.check_unrevealed(|position| is_revealed_by(queries, position))
    }
}

fn is_revealed_by(queries: &[AnalysisQuery<'_>], position: &Position) -> bool {
    queries.iter().any(|query| query.reveals_position(position))
}

/// Returns whether `details`, an active two-game match, withholds all advice from its players. One
/// on the daily clock lasts for days, so it protects only its position.
fn withholds_all_advice(details: &MatchDetails) -> bool {
    details.matchup.is_timed() && !details.matchup.list_revealed_games().is_empty()
}

/// Returns whether `user_id` is in a timed two-game match, in any guild, whose first start is
/// revealed.
pub(in crate::service) async fn is_in_timed_two_game_match(
    db: &mut Connection,
    user_id: UserId,
) -> Result<bool> {
    Ok(db.list_active_two_game_matches(user_id).await?.iter().any(withholds_all_advice))
}

/// Marks as assisted the caller's active ladder matches that satisfy `is_affected`.
pub(in crate::service) async fn disqualify_ladder_matches(
    tx: &mut Transaction,
    caller: &Caller,
    is_affected: impl Fn(&Match) -> bool,
) -> Result<DisqualifiedMatches> {
    let mut disqualified: DisqualifiedMatches = None;
    for MatchDetails { matchup, .. } in tx.list_active_matches(caller.user_id()).await? {
        if is_on_ladder(&matchup) && is_affected(&matchup) {
            tx.update_match(&matchup, &Match { is_assisted: true, ..matchup.clone() }).await?;
            let is_in_guild = matchup.location.guild_id == caller.guild_id();
            disqualified.get_or_insert_default().extend(is_in_guild.then_some(matchup.id));
        }
    }
    Ok(disqualified)
}

fn is_on_ladder(matchup: &Match) -> bool {
    matchup.is_ladder_eligible() && !matchup.is_assisted
}

/// Returns the positions that `user_id` has to move in or answer, in any guild.
///
/// # Errors
/// Returns [`AnalysisError::TimedMatchActive`] during a timed two-game match.
async fn load_own_positions(
    db: &mut Connection,
    user_id: UserId,
    now: Timestamp,
) -> Result<ProtectedPositions> {
    let matches = db.list_active_two_game_matches(user_id).await?;
    if matches.iter().any(withholds_all_advice) {
        return Err(AnalysisError::TimedMatchActive.into());
    }
    let mut protected = ProtectedPositions::default();
    let active = matches.iter().filter_map(|details| details.matchup.get_protected_position());
    protected.add_positions(active.cloned(), AnalysisError::RevealsOwnGame);
    let unanswered = db.list_unanswered_puzzles(user_id, now).await?;
    protected.add_positions(unanswered, AnalysisError::RevealsDailyPuzzle);
    let run_puzzles = db.list_active_run_puzzles(user_id, now).await?;
    protected.add_positions(run_puzzles, AnalysisError::RevealsRunPuzzle);
    Ok(protected)
}

impl Service {
    /// Returns the caller's own positions and those that are contested in their guild. If
    /// `is_public`, today's puzzle is included even after the caller has answered it.
    pub(super) async fn load_protected_positions(
        &self,
        caller: &Caller,
        is_public: bool,
    ) -> Result<ProtectedPositions> {
        let (guild_id, user_id, now) = (caller.guild_id(), caller.user_id(), self.now());
        let mut db = self.database.acquire_reader().await?;
        let mut protected = load_own_positions(&mut db, user_id, now).await?;
        let contested = db.list_protected_positions(guild_id).await?;
        protected.add_positions(contested, AnalysisError::RevealsActiveGame);
        let mut problems = db.list_open_problems(now).await?;
        problems
            .retain(|problem| problem.guild_id == guild_id && problem.author_id != Some(user_id));
        let problems = problems.into_iter().map(|problem| problem.position);
        protected.add_positions(problems, AnalysisError::RevealsProblem);
        let today = now.to_day(&load_settings(&mut db, caller).await?.zone);
        let progress = db.get_puzzle_progress(guild_id, today, user_id).await?;
        if is_public || !matches!(progress, PuzzleProgress::Answered(_)) {
            let daily = db.get_daily_puzzle(guild_id, today).await?;
            protected.add_positions(daily, AnalysisError::RevealsDailyPuzzle);
        }
        Ok(protected)
    }

    /// Fails if the caller is in a timed two-game match, or if any of `queries` reveals a protected
    /// position. Otherwise records the open puzzles that `queries` reveal.
    pub(in crate::service) async fn check_analysis_allowed(
        &self,
        caller: &Caller,
        queries: &[AnalysisQuery<'_>],
        is_public: bool,
    ) -> Result<()> {
        if queries.is_empty() {
            let mut db = self.database.acquire_reader().await?;
            return match is_in_timed_two_game_match(&mut db, caller.user_id()).await? {
                true => Err(AnalysisError::TimedMatchActive.into()),
                false => Ok(()),
            };
        }
        self.load_protected_positions(caller, is_public).await?.check_queries(queries)?;
        self.record_revealed_puzzles(caller, None, |puzzle| is_revealed_by(queries, puzzle)).await
    }

    /// Like [`authorize_advice`](Self::authorize_advice) for private advice, which disqualifies only
    /// the matches whose position `queries` reveal.
    pub(in crate::service) async fn authorize_position_advice(
        &self,
        caller: &Caller,
        queries: &[AnalysisQuery<'_>],
    ) -> Result<DisqualifiedMatches> {
        self.authorize_advice(caller, queries, false, |matchup| reveals_match(queries, matchup))
            .await
    }

    /// Runs [`check_analysis_allowed`](Self::check_analysis_allowed), and then disqualifies the
    /// caller's ladder matches that satisfy `is_affected`.
    pub(in crate::service) async fn authorize_advice(
        &self,
        caller: &Caller,
        queries: &[AnalysisQuery<'_>],
        is_public: bool,
        is_affected: impl Fn(&Match) -> bool,
    ) -> Result<DisqualifiedMatches> {
        self.check_analysis_allowed(caller, queries, is_public).await?;
        self.disqualify_affected_matches(caller, is_affected).await
    }

    /// Checks that the engine may reply to the caller in `matchup`. From a custom start its reply
    /// is advice like any other. A drawn start passes near many positions by chance, so there only
    /// an exact match counts.
    pub(in crate::service) async fn authorize_engine_reply(
        &self,
        caller: &Caller,
        matchup: &Match,
    ) -> Result<DisqualifiedMatches> {
        let Some((position, _)) = matchup.get_engine_turn() else { return Ok(None) };
        if matchup.has_custom_start() {
            let queries = [AnalysisQuery::Position(position)];
            return self.authorize_position_advice(caller, &queries).await;
        }
        self.authorize_exact_position(caller, position).await.map(|()| None)
    }

    /// Fails if `position` is exactly one of the caller's own protected positions. Otherwise records
    /// the open puzzles that equal it.
    pub(in crate::service) async fn authorize_exact_position(
        &self,
        caller: &Caller,
        position: &Position,
    ) -> Result<()> {
        // Positions of at most two heaps occur in most games and are trivial, so they are exempt.
        if position.occupied().count() <= 2 && position.rules().takes().is_none() {
            return Ok(());
        }
        let is_revealed = |protected: &Position| is_same_position(position, protected);
        let mut db = self.database.acquire_reader().await?;
        let own_positions = load_own_positions(&mut db, caller.user_id(), self.now()).await?;
        drop(db);
        own_positions.check_unrevealed(is_revealed)?;
        self.record_revealed_puzzles(caller, Some(&position.sorted()), is_revealed).await
    }

    /// Records the caller's advice on each open puzzle or problem, in any guild, that satisfies
    /// `is_revealed`. `heaps` narrows the search for daily puzzles. Writes only for a new record.
    pub(super) async fn record_revealed_puzzles(
        &self,
        caller: &Caller,
        heaps: Option<&[u64]>,
        is_revealed: impl Fn(&Position) -> bool,
    ) -> Result<()> {
        let (user_id, now) = (caller.user_id(), self.now());
        let mut db = self.database.acquire_reader().await?;
        let mut open_puzzles = db.list_open_daily_puzzles(now, heaps).await?;
        let mut problems = db.list_open_problems(now).await?;
        problems.retain(|problem| problem.author_id != Some(user_id));
        open_puzzles
            .extend(problems.into_iter().map(|problem| (problem.position, problem.ends_at)));
        let mut unrecorded = Vec::new();
        for (puzzle, ends_at) in open_puzzles {
            let last_second = Timestamp(ends_at.0 - 1);
            if is_revealed(&puzzle)
                && !db.has_received_advice(user_id, &puzzle, last_second).await?
            {
                unrecorded.push((puzzle, ends_at));
            }
        }
        drop(db);
        if unrecorded.is_empty() {
            return Ok(());
        }
        let mut tx = self.database.begin_write().await?;
        tx.delete_expired_advice(now).await?;
        for (puzzle, ends_at) in unrecorded {
            tx.save_advised_puzzle(user_id, &puzzle, ends_at).await?;
        }
        Ok(tx.commit().await?)
    }

    /// Like [`disqualify_ladder_matches`], but begins a transaction only if a match is affected.
    pub(super) async fn disqualify_affected_matches(
        &self,
        caller: &Caller,
        is_affected: impl Fn(&Match) -> bool,
    ) -> Result<DisqualifiedMatches> {
        let matches =
            self.database.acquire_reader().await?.list_active_matches(caller.user_id()).await?;
        let mut matches = matches.iter().map(|details| &details.matchup);
        if !matches.any(|matchup| is_on_ladder(matchup) && is_affected(matchup)) {
            return Ok(None);
        }
        let mut tx = self.database.begin_write().await?;
        let disqualified = disqualify_ladder_matches(&mut tx, caller, is_affected).await?;
        tx.commit().await?;
        Ok(disqualified)
    }
}

/// Returns whether `queries` reveal the current position of `matchup`.
pub(super) fn reveals_match(queries: &[AnalysisQuery<'_>], matchup: &Match) -> bool {
    matchup.get_active_game().is_some_and(|game| is_revealed_by(queries, game.position()))
}
