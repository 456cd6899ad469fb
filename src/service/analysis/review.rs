//! Reviews of finished matches.

use super::{EngineAdvice, reveals_match};
use crate::domain::{
    AnalysisError, AnalysisQuery, Attempt, Match, MatchDetails, MatchKey, ReviewedMove,
    review_games,
};
use crate::engine::{Move, Position};
use crate::service::{Caller, Result, Service, UserError, Worker};

/// A finished match, open at one of its moves.
#[derive(Debug, Clone)]
pub struct MatchReview {
    pub details: MatchDetails,
    pub moves: Vec<ReviewedMove>,
    /// A valid index into `moves`.
    pub move_index: usize,
    /// The winning moves, if the shown move is a blunder.
    pub missed_wins: Vec<Move>,
}

impl MatchReview {
    pub fn get_shown_move(&self) -> &ReviewedMove {
        &self.moves[self.move_index]
    }
}

impl Service {
    /// Reviews the match `key` (by default the caller's last) at `move_index` (by default the first
    /// blunder). `is_public` tells whether the result will be posted to the channel.
    pub async fn review_match(
        &self,
        caller: &Caller,
        worker: &Worker,
        key: Option<MatchKey>,
        move_index: Option<usize>,
        is_public: bool,
    ) -> Result<EngineAdvice<MatchReview>> {
        self.check_analysis_allowed(caller, &[], false).await?;
        let details = self.get_finished_match(caller, key).await?;
        let (matchup, match_id) = (&details.matchup, details.matchup.id);
        if is_public
            && matchup.location.channel_id != caller.location.channel_id
            && matchup.find_seat(caller.user_id()).is_err()
        {
            return Err(AnalysisError::ShareFromOtherChannel.into());
        }
        let task = worker.run_task(move |solver| {
            let moves = review_games(&details.matchup.games, solver);
            let first_blunder = moves.iter().position(ReviewedMove::is_blunder);
            let move_index = move_index.or(first_blunder).unwrap_or(0);
            let blunder = Some(moves.get(move_index)?).filter(|shown| shown.is_blunder());
            let missed_wins = blunder.map(|shown| solver.winning_moves(&shown.before));
            Some(MatchReview {
                details,
                moves,
                move_index,
                missed_wins: missed_wins.unwrap_or_default(),
            })
        });
        let review = task.await?.ok_or(AnalysisError::NoMoves(match_id))?;
        let shown = review.get_shown_move();
        let queries = [&shown.before, &shown.after].map(AnalysisQuery::Position);
        let is_affected = |matchup: &Match| reveals_match(&queries, matchup);
        let disqualified = self.authorize_advice(caller, &queries, is_public, is_affected).await?;
        Ok(EngineAdvice { answer: review, disqualified })
    }

    /// Judges the move `text` in place of the shown move of `review`.
    pub async fn retry_move(
        &self,
        caller: &Caller,
        review: &MatchReview,
        text: &str,
    ) -> Result<EngineAdvice<Attempt>> {
        let attempt = self.evaluate_answer(review.get_shown_move().before.clone(), text).await?;
        let queries = [AnalysisQuery::Position(&attempt.after)];
        let disqualified = self.authorize_position_advice(caller, &queries).await?;
        Ok(EngineAdvice { answer: attempt, disqualified })
    }

    /// Returns the position before the move at `move_index` in the finished match `key`.
    pub async fn get_reviewed_position(
        &self,
        caller: &Caller,
        key: MatchKey,
        move_index: usize,
    ) -> Result<Position> {
        let games = self.get_finished_match(caller, Some(key)).await?.matchup.games;
        let mut positions = games.iter().flat_map(|game| &game.positions()[..game.count_moves()]);
        Ok(positions.nth(move_index).ok_or(UserError::Outdated)?.clone())
    }

    /// Returns the match `key` or, by default, the caller's last, if it is finished and visible.
    async fn get_finished_match(
        &self,
        caller: &Caller,
        key: Option<MatchKey>,
    ) -> Result<MatchDetails> {
        let key = match key {
            Some(key) => key,
            None => {
                let mut db = self.database.acquire_reader().await?;
                let match_id = db.get_last_match_id(caller.guild_id(), caller.user_id()).await?;
                MatchKey::from_typed_id(match_id.ok_or(AnalysisError::NoFinishedMatch)?)
            }
        };
        let details = self.get_visible_match(caller, key).await?;
        details.matchup.get_verdict().ok_or(AnalysisError::StillPlaying)?;
        Ok(details)
    }
}
