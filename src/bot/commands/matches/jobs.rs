//! The outbox jobs of a match.

use super::board::render_board;
use super::notices::{add_turn_ping, render_board_link, render_deadline_warning, render_ping};
use crate::bot::jobs::outbox::{JobRunner, Result};
use crate::discord::{Message, RestError, code};
use crate::domain::{
    BoardKind, ChannelId, Match, MatchDetails, MatchId, MatchJob, MessageId, Phase, Ping, Seconds,
};

/// A round's announcement pings its players. A board that is posted later than this pings again.
const ROUND_PING_TTL: Seconds = Seconds::minutes(4);

/// The message that a job has shown a board in, if that must be recorded.
type BoardAddress = Option<(ChannelId, MessageId)>;

impl JobRunner {
    pub async fn run_match_job(&self, job: MatchJob) -> Result {
        match job {
            MatchJob::Board(id) => self.track_edit(self.send_board(id)).await,
            MatchJob::Ping(id, ping) => self.send_ping(id, ping).await,
            MatchJob::DeadlineWarning(id) => self.send_deadline_warning(id).await,
            MatchJob::Link(id, older_id) => self.replace_with_link(id, older_id).await,
            MatchJob::DeletePing(_, message_id) => {
                Ok(self.delete_message(self.queued.channel_id, message_id).await?)
            }
        }
    }

    async fn send_board(&self, id: MatchId) -> Result {
        let service = &self.bot.service;
        let Some(details) = service.prepare_board_delivery(id).await? else { return Ok(()) };
        let address = match details.matchup.board_id {
            Some(board_id) => self.edit_board(&details, board_id).await?,
            None if details.matchup.get_verdict().is_none() => self.post_board(&details).await?,
            None => None,
        };
        if let Some(address) = address {
            service.record_board_delivery(id, details.matchup.revision, address).await?;
        }
        Ok(())
    }

    async fn edit_board(
        &self,
        details: &MatchDetails,
        board_id: MessageId,
    ) -> Result<BoardAddress> {
        let (matchup, mut message) = (&details.matchup, render_board(details));
        // After an erasure, only the job still has the board's channel.
        let channel_id = Some(matchup.location.channel_id).filter(|&id| id != ChannelId::ERASED);
        let channel_id = channel_id.unwrap_or(self.queued.channel_id);
        match self.edit_match_message(matchup, (channel_id, board_id), &message).await {
            Ok(is_edited) => {
                Ok((is_edited && matchup.is_delivery_pending()).then_some((channel_id, board_id)))
            }
            // No clock runs until the board is shown, so deleting it would avoid a loss.
            Err(error)
                if error.has_code(code::UNKNOWN_MESSAGE) && matchup.is_delivery_pending() =>
            {
                add_turn_ping(&mut message, matchup);
                Ok(Some((channel_id, self.post_message(channel_id, &message).await?)))
            }
            Err(error) => Err(error.into()),
        }
    }

    /// Posts a board that has no message, if it is a tournament's or a started match between
    /// members.
    async fn post_board(&self, details: &MatchDetails) -> Result<BoardAddress> {
        let (service, matchup) = (&self.bot.service, &details.matchup);
        let mut message = render_board(details);
        if let Some(tournament_id) = matchup.tournament_id {
            let Some(found) = service.find_tournament(tournament_id).await? else {
                return Ok(None);
            };
            if found.tournament.is_arena()
                || matchup.created_at + ROUND_PING_TTL < service.now()
                || service.is_round_ping_queued(&found.tournament).await?
            {
                add_turn_ping(&mut message, matchup);
            }
            return Ok(Some(self.post_in_thread(&found.tournament, &message).await?));
        }
        let has_started = matchup.phase != Phase::Offered && !matchup.is_against_engine();
        if !has_started || matchup.board_kind != BoardKind::Channel {
            return Ok(None);
        }
        add_turn_ping(&mut message, matchup);
        let channel_id = matchup.location.channel_id;
        Ok(Some((channel_id, self.post_message(channel_id, &message).await?)))
    }

    /// Returns `false` for a user install whose interaction token has expired.
    async fn edit_match_message(
        &self,
        matchup: &Match,
        (channel_id, message_id): (ChannelId, MessageId),
        message: &Message,
    ) -> std::result::Result<bool, RestError> {
        match matchup.board_kind {
            BoardKind::Channel => {
                self.edit_message(channel_id, message_id, message).await.map(|()| true)
            }
            _ => self.edit_message_with_token(message_id, message).await,
        }
    }

    async fn send_ping(&self, id: MatchId, ping: Ping) -> Result {
        let details = self.bot.service.find_match(id).await?;
        let Some(details) = details.filter(|details| details.matchup.is_ping_current(ping)) else {
            return Ok(());
        };
        // A crash before the response also leaves the board unshown. A timed clock is compensated
        // for that downtime, but a daily one is not.
        match details.matchup.is_timed() {
            true => {
                self.bot.service.enqueue_job(self.queued.channel_id, MatchJob::Board(id)).await?
            }
            false => self.bot.service.queue_undelivered_board(id).await?,
        }
        self.post_ping(&details.matchup, &render_ping(&details, ping)).await
    }

    async fn send_deadline_warning(&self, id: MatchId) -> Result {
        let Some(details) = self.bot.service.find_match(id).await? else { return Ok(()) };
        if details.matchup.get_warning_time().is_none_or(|due| self.bot.service.now() < due) {
            return Ok(());
        }
        self.post_ping(&details.matchup, &render_deadline_warning(&details.matchup)).await
    }

    async fn post_ping(&self, matchup: &Match, message: &Message) -> Result {
        if matchup.board_kind == BoardKind::Channel {
            let message_id = self.post_message(matchup.location.channel_id, message).await?;
            self.bot.service.record_ping_delivery(matchup.id, None, Some(message_id)).await?;
        }
        Ok(())
    }

    async fn replace_with_link(&self, id: MatchId, older_id: MessageId) -> Result {
        let Some(details) = self.bot.service.find_match(id).await? else { return Ok(()) };
        let (matchup, address) = (&details.matchup, (self.queued.channel_id, older_id));
        self.edit_match_message(matchup, address, &render_board_link(matchup)).await?;
        self.bot.tokens.remove_token(older_id);
        Ok(())
    }
}
