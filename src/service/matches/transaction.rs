//! Loads a match for writing, and saves it with everything that depends on it.

use crate::db::Transaction;
use crate::domain::{
    BoardKind, ChannelId, EngineTurn, GuildId, Match, MatchDetails, MatchFormat, MatchId, MatchJob,
    MatchKey, MessageId, Ping, Timestamp, UserId,
};
use crate::service::{Caller, Result, Service, UserError};

/// A match, loaded in a write transaction.
pub(in crate::service) struct MatchTransaction {
    pub tx: Transaction,
    pub details: MatchDetails,
    pub stored: Match,
}

impl MatchTransaction {
    pub(in crate::service) async fn load(mut tx: Transaction, id: MatchId) -> Result<Self> {
        let details = tx.get_match(id).await?.ok_or(UserError::NoSuchMatch)?;
        Ok(Self { tx, stored: details.matchup.clone(), details })
    }

    /// Queues an edit of the board, for a change that no response will show.
    pub(in crate::service) async fn queue_board_update(&mut self) -> Result<()> {
        let matchup = &self.details.matchup;
        Ok(self.tx.enqueue_job(matchup.location.channel_id, MatchJob::Board(matchup.id)).await?)
    }

    /// Queues an edit of the board, and holds the clock until it is shown.
    pub(in crate::service) async fn queue_board_delivery(&mut self) -> Result<()> {
        self.details.matchup.mark_delivery_pending();
        self.queue_board_update().await
    }

    /// Schedules for `due` the ping that `actor`'s change needs, if any, and returns it.
    pub(in crate::service) async fn queue_ping(
        &mut self,
        actor: UserId,
        now: Timestamp,
        due: Timestamp,
    ) -> Result<Option<Ping>> {
        let matchup = &self.details.matchup;
        let ping = matchup.find_ping_since(&self.stored, actor, now);
        if let Some(ping) = ping {
            self.tx
                .schedule_job(matchup.location.channel_id, MatchJob::Ping(matchup.id, ping), due)
                .await?;
        }
        Ok(ping)
    }

    /// Records a message that shows the match. Of two, the older one becomes a link to the newer.
    pub(in crate::service) async fn set_board_message(
        &mut self,
        channel_id: ChannelId,
        message_id: MessageId,
    ) -> Result<()> {
        let matchup = &mut self.details.matchup;
        match matchup.board_id {
            // Other screens reuse a private message, so no job may edit it.
            _ if matchup.board_kind == BoardKind::Private => return Ok(()),
            Some(board_id) if board_id == message_id => return Ok(()),
            Some(board_id) if board_id > message_id => {
                self.tx.enqueue_job(channel_id, MatchJob::Link(matchup.id, message_id)).await?;
                return self.queue_board_update().await;
            }
            Some(board_id) => {
                self.tx
                    .enqueue_job(matchup.location.channel_id, MatchJob::Link(matchup.id, board_id))
                    .await?
            }
            None => (),
        }
        (matchup.location.channel_id, matchup.board_id) = (channel_id, Some(message_id));
        Ok(())
    }
}

/// Applies `change` to `stored`, and queues its board. Unlike [`Service::save_match`], it records no
/// result and updates no tournament.
pub(in crate::service) async fn update_other_match(
    tx: &mut Transaction,
    stored: &Match,
    change: impl FnOnce(&mut Match),
) -> Result<()> {
    let mut changed = stored.clone();
    change(&mut changed);
    tx.update_match(stored, &changed).await?;
    Ok(tx.enqueue_job(changed.location.channel_id, MatchJob::Board(changed.id)).await?)
}

/// Fails unless `key` identifies `matchup` and `caller` may see it.
pub(in crate::service) fn require_visible(
    matchup: &Match,
    key: MatchKey,
    caller: &Caller,
) -> Result<()> {
    let is_player = matchup.find_seat(caller.user_id()).is_ok();
    // All user installs share one guild id, so there the audience is one channel.
    let is_public_here = matchup.has_audience()
        && (caller.guild_id() != GuildId::DIRECT || matchup.location == caller.location);
    let is_visible =
        matchup.location.guild_id == caller.guild_id() && (is_player || is_public_here);
    if is_visible && key.matches_nonce(matchup.nonce) {
        Ok(())
    } else {
        Err(UserError::NoSuchMatch.into())
    }
}

impl Service {
    /// Loads a match for writing. Any solver table that it needs is built outside the transaction.
    pub(in crate::service) async fn begin_match_transaction(
        &self,
        id: MatchId,
    ) -> Result<MatchTransaction> {
        loop {
            let match_tx = MatchTransaction::load(self.database.begin_write().await?, id).await?;
            let position = match_tx.details.matchup.terms.get_hardest_position();
            if self.solver.is_prepared(&position) {
                return Ok(match_tx);
            }
            drop(match_tx);
            self.prepare_tables(position).await?;
        }
    }

    /// Loads the match `key` for writing, if `caller` may see it.
    pub(in crate::service) async fn begin_visible_match_transaction(
        &self,
        caller: &Caller,
        key: MatchKey,
    ) -> Result<MatchTransaction> {
        let match_tx = self.begin_match_transaction(key.id).await?;
        require_visible(&match_tx.details.matchup, key, caller)?;
        Ok(match_tx)
    }

    /// Computes the engine's part in `matchup`. The caller must hold no transaction.
    pub(in crate::service) async fn compute_engine_turn(
        &self,
        matchup: Match,
    ) -> Result<EngineTurn> {
        let mut recent_starts = Vec::new();
        for user_id in
            matchup.list_members().filter(|_| matchup.terms.format == MatchFormat::TwoGame)
        {
            let matches =
                self.database.acquire_reader().await?.list_recent_matches(user_id).await?;
            let games = matches.into_iter().flat_map(|details| details.matchup.games);
            recent_starts.extend(games.map(|game| game.start().clone()));
        }
        self.spawn_engine_task(move |solver, rng| {
            EngineTurn::compute(matchup, &recent_starts, solver, rng)
        })
        .await
    }

    /// Saves the match. If it has ended, its result, ratings and tournament change with it.
    pub(in crate::service) async fn save_match(
        &self,
        match_tx: MatchTransaction,
    ) -> Result<(Transaction, MatchDetails)> {
        let MatchTransaction { mut tx, mut details, stored } = match_tx;
        tx.update_match(&stored, &details.matchup).await?;
        if let Some(due) = details
            .matchup
            .get_warning_time()
            .filter(|&due| stored.get_warning_time() != Some(due) && self.now() < due)
        {
            tx.schedule_job(
                details.matchup.location.channel_id,
                MatchJob::DeadlineWarning(stored.id),
                due,
            )
            .await?;
        }
        if stored.get_verdict().is_none() && details.matchup.get_verdict().is_some() {
            Box::pin(self.finish_match(&mut tx, &mut details)).await?;
        }
        Ok((tx, details))
    }

    async fn finish_match(&self, tx: &mut Transaction, details: &mut MatchDetails) -> Result<()> {
        let matchup = &details.matchup;
        details.feedback = self.build_feedback(tx, matchup).await?;
        if let Some(feedback) = details.feedback {
            tx.save_feedback(matchup.id, feedback).await?;
        }
        details.rating_changes = self.record_result(tx, matchup).await?;
        self.record_tournament_result(tx, matchup).await?;
        self.resume_waiting_matches(tx, matchup).await
    }

    pub(in crate::service) async fn commit_match(
        &self,
        match_tx: MatchTransaction,
    ) -> Result<MatchDetails> {
        let (tx, details) = self.save_match(match_tx).await?;
        tx.commit().await?;
        Ok(details)
    }
}
