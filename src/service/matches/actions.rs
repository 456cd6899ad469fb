//! What a player does in a match: accept, get ready, move, resign and ask for a hint.

use crate::domain::{
    AnalysisError, AnalysisQuery, BoardKind, EngineTurn, Match, MatchDetails, MatchKey, MessageId,
    Ping, Seconds,
};
use crate::engine::{Move, Position};
use crate::service::{
    Caller, DisqualifiedMatches, EngineAdvice, MatchTransaction, Result, Service, UserError,
    is_in_timed_two_game_match,
};

/// How long a response has to deliver a ping, before the outbox does.
const PING_FALLBACK_DELAY: Seconds = Seconds(20);

/// Identifies a match and, for a component, the revision and the message that it belongs to.
#[derive(Debug, Clone, Copy)]
pub struct MatchRef {
    pub key: MatchKey,
    pub revision: Option<u32>,
    pub message_id: Option<MessageId>,
}

impl MatchRef {
    pub fn at_any_revision(key: MatchKey) -> Self {
        Self { key, revision: None, message_id: None }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PlayerAction {
    Accept,
    /// The guest declines, or the host cancels.
    Decline,
    Ready,
    Move(String),
    Undo,
    /// Opens the page of move menus with this index, or closes the open one.
    OpenPage(Option<u8>),
    /// Only checks that it is the caller's turn.
    CheckTurn,
}

#[derive(Debug, Clone)]
pub struct ActionResult {
    pub details: MatchDetails,
    /// The action started a new revision, and so a new clock.
    pub has_changed: bool,
    /// The component belongs to an earlier revision, so the action was ignored.
    pub is_stale: bool,
    /// The response cannot be the board, so the outbox updates that.
    pub is_board_queued: bool,
    pub ping: Option<Ping>,
    pub disqualified: DisqualifiedMatches,
}

impl ActionResult {
    /// Returns the result of an action that changed nothing.
    pub fn from_details(details: MatchDetails) -> Self {
        Self {
            details,
            has_changed: false,
            is_stale: false,
            is_board_queued: false,
            ping: None,
            disqualified: None,
        }
    }
}

impl Service {
    /// Applies `action` to `target`. An action that needs the engine is applied twice: once to find
    /// the engine's input, and again with its output, so that no search runs inside a transaction.
    pub async fn perform_action(
        &self,
        caller: &Caller,
        target: MatchRef,
        action: PlayerAction,
    ) -> Result<ActionResult> {
        let (mut engine_turn, mut disqualified) = (EngineTurn::default(), None);
        loop {
            let mut match_tx = self.begin_visible_match_transaction(caller, target.key).await?;
            let now = self.now();
            if let Some(message_id) = target.message_id {
                match_tx.set_board_message(caller.location.channel_id, message_id).await?;
            }
            if target.revision.is_some_and(|revision| revision != match_tx.stored.revision) {
                match_tx.details.matchup.prepare_delivery(now);
                // Commits even with no change, because what was read may not be durable yet.
                let details = self.commit_match(match_tx).await?;
                return Ok(ActionResult { is_stale: true, ..ActionResult::from_details(details) });
            }
            self.apply_action(&mut match_tx, caller, &action).await?;
            match_tx.details.matchup.apply_engine_turn(&engine_turn, now);
            if !match_tx.details.matchup.needs_engine() {
                let result = self.commit_action(match_tx, caller, target).await?;
                return Ok(ActionResult { disqualified, ..result });
            }
            let matchup = match_tx.details.matchup.clone();
            drop(match_tx);
            disqualified = Box::pin(self.authorize_engine_reply(caller, &matchup)).await?;
            engine_turn = Box::pin(self.compute_engine_turn(matchup)).await?;
        }
    }

    async fn apply_action(
        &self,
        match_tx: &mut MatchTransaction,
        caller: &Caller,
        action: &PlayerAction,
    ) -> Result<()> {
        let (matchup, user_id, now) = (&mut match_tx.details.matchup, caller.user_id(), self.now());
        // A move could give the engine the contested position, and its reply would be advice.
        if matchup.is_against_engine()
            && matchup.is_waiting_for(user_id)
            && is_in_timed_two_game_match(&mut match_tx.tx, user_id).await?
        {
            return Err(AnalysisError::TimedMatchActive.into());
        }
        match action {
            PlayerAction::Accept => Box::pin(self.accept_challenge(match_tx, caller)).await?,
            PlayerAction::Decline => matchup.decline_challenge(user_id, now)?,
            PlayerAction::Ready => matchup.mark_ready(user_id, now)?,
            PlayerAction::Move(text) => matchup.play_move(user_id, text, now)?,
            PlayerAction::Undo => matchup.undo_move(user_id, now)?,
            PlayerAction::OpenPage(page) => matchup.open_page(user_id, *page)?,
            PlayerAction::CheckTurn => drop(matchup.require_turn(user_id)?),
        }
        Ok(())
    }

    async fn commit_action(
        &self,
        mut match_tx: MatchTransaction,
        caller: &Caller,
        target: MatchRef,
    ) -> Result<ActionResult> {
        let (matchup, stored, now) = (&match_tx.details.matchup, &match_tx.stored, self.now());
        let needs_outbox = |matchup: &Match| !caller.can_receive_board(matchup);
        let has_changed = matchup.revision != stored.revision;
        let is_board_queued =
            target.message_id.is_none() && (needs_outbox(matchup) || needs_outbox(stored));
        if is_board_queued {
            // The outbox may have no token for the board, and an undelivered move ends the match as
            // abandoned.
            if matchup.board_kind == BoardKind::UserInstall {
                return Err(UserError::BoardUnreachable.into());
            }
            match_tx.queue_board_delivery().await?;
        }
        let due = if is_board_queued { now } else { now + PING_FALLBACK_DELAY };
        let ping = match_tx.queue_ping(caller.user_id(), now, due).await?;
        let details = self.commit_match(match_tx).await?;
        Ok(ActionResult {
            has_changed,
            is_board_queued,
            ping,
            ..ActionResult::from_details(details)
        })
    }

    /// Resigns, if [`Match::get_game_stage`] is still the `stage` at which the caller was asked.
    pub async fn resign_match(
        &self,
        caller: &Caller,
        key: MatchKey,
        stage: u32,
    ) -> Result<MatchDetails> {
        let mut match_tx = self.begin_visible_match_transaction(caller, key).await?;
        let (matchup, now) = (&mut match_tx.details.matchup, self.now());
        if matchup.get_verdict().is_none() && matchup.get_game_stage() != stage {
            return Err(UserError::Outdated.into());
        }
        matchup.resign_game(caller.user_id(), now)?;
        match_tx.queue_board_delivery().await?;
        match_tx.queue_ping(caller.user_id(), now, now).await?;
        self.commit_match(match_tx).await
    }

    /// Returns the caller's position, and a winning move if there is one.
    pub async fn get_hint(
        &self,
        caller: &Caller,
        key: MatchKey,
    ) -> Result<EngineAdvice<(Position, Option<Move>)>> {
        let mut matchup = self.get_visible_match(caller, key).await?.matchup;
        let position = matchup.mark_assisted(caller.user_id())?.clone();
        let disqualified =
            self.authorize_position_advice(caller, &[AnalysisQuery::Position(&position)]).await?;
        let mut match_tx = self.begin_match_transaction(key.id).await?;
        if match_tx.details.matchup.mark_assisted(caller.user_id())? != &position {
            return Err(UserError::Outdated.into());
        }
        self.commit_match(match_tx).await?;
        let answer = self.spawn_engine_task(|solver, _| {
            let winning_move = solver.winning_move(&position);
            (position, winning_move)
        });
        Ok(EngineAdvice { answer: answer.await?, disqualified })
    }
}
