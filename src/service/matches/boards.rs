//! Records which messages show a match, and starts the clock of a board that is shown late.

use crate::domain::{
    BoardKind, COUNTDOWN_LEAD, ChannelId, MatchDetails, MatchId, MatchJob, MessageId, Phase, Ping,
    Seconds,
};
use crate::service::{Result, Service};

/// How much later than the displayed deadline the real one may be, without another edit.
const MAX_DEADLINE_DRIFT: Seconds = Seconds(5);

impl Service {
    pub async fn find_match(&self, id: MatchId) -> Result<Option<MatchDetails>> {
        Ok(self.database.acquire_reader().await?.get_match(id).await?)
    }

    /// Queues a revision that a response failed to show. Its clock restarts when it is shown.
    pub async fn queue_undelivered_board(&self, id: MatchId) -> Result<()> {
        let mut match_tx = self.begin_match_transaction(id).await?;
        match_tx.queue_board_delivery().await?;
        self.commit_match(match_tx).await.map(drop)
    }

    /// Returns the match `id` as an outbox job should show it now.
    pub async fn prepare_board_delivery(&self, id: MatchId) -> Result<Option<MatchDetails>> {
        let Some(mut details) = self.find_match(id).await? else { return Ok(None) };
        if details.matchup.is_delivery_pending() {
            let mut match_tx = self.begin_match_transaction(id).await?;
            match_tx.details.matchup.prepare_delivery(self.now());
            details = self.commit_match(match_tx).await?;
        }
        details.is_deadline_near = details.matchup.phase != Phase::Offered
            && details.matchup.is_overdue(self.now() + COUNTDOWN_LEAD);
        Ok(Some(details))
    }

    /// Records that the message `message_id` shows the match `id` at `revision`.
    pub async fn record_board_delivery(
        &self,
        id: MatchId,
        revision: u32,
        (channel_id, message_id): (ChannelId, MessageId),
    ) -> Result<()> {
        let (mut match_tx, now) = (self.begin_match_transaction(id).await?, self.now());
        match_tx.set_board_message(channel_id, message_id).await?;
        let (matchup, stored) = (&mut match_tx.details.matchup, &match_tx.stored);
        let is_board = matchup.board_id.is_none_or(|board_id| board_id == message_id);
        if is_board && matchup.revision == revision {
            matchup.confirm_delivery(now);
        }
        let has_drifted =
            stored.get_deadline().map(|shown| shown + MAX_DEADLINE_DRIFT) < matchup.get_deadline();
        if has_drifted || (matchup.revision != revision && matchup.board_id != stored.board_id) {
            match_tx.queue_board_update().await?;
        }
        self.commit_match(match_tx).await.map(drop)
    }

    /// Records that a response has sent `ping`, so that the outbox does not. `message_id` is `None`
    /// if the ping was part of a board, or if Discord did not return the id.
    pub async fn record_ping_delivery(
        &self,
        id: MatchId,
        ping: Option<Ping>,
        message_id: Option<MessageId>,
    ) -> Result<()> {
        let mut match_tx = self.begin_match_transaction(id).await?;
        let (tx, matchup) = (&mut match_tx.tx, &mut match_tx.details.matchup);
        if let Some(ping) = ping {
            tx.cancel_job(MatchJob::Ping(id, ping)).await?;
        }
        // A daily game keeps only its latest ping in the channel.
        if matchup.is_correspondence() && matchup.board_kind == BoardKind::Channel {
            let mut older_id = std::mem::replace(&mut matchup.ping_message_id, message_id);
            // Two pings can be recorded out of order.
            if message_id.is_some() && older_id > message_id {
                std::mem::swap(&mut older_id, &mut matchup.ping_message_id);
            }
            if let Some(older_id) =
                older_id.filter(|&older_id| Some(older_id) != matchup.ping_message_id)
            {
                let job = MatchJob::DeletePing(id, older_id);
                tx.enqueue_job(matchup.location.channel_id, job).await?;
            }
        }
        self.commit_match(match_tx).await.map(drop)
    }
}
