//! The jobs that concern a tournament.

use super::notices::{
    render_absence_notice, render_league_reminder, render_podium, render_round_ping,
    render_start_reminder,
};
use super::standings::render_standings;
use super::views::format_plain_title;
use crate::bot::Bot;
use crate::bot::jobs::outbox::{JobError, JobRunner, Result};
use crate::discord::{Message, code};
use crate::domain::{
    ChannelId, MessageId, Tournament, TournamentId, TournamentJob, TournamentResource,
};

impl JobRunner {
    pub async fn run_tournament_job(&self, job: TournamentJob) -> Result {
        match job {
            TournamentJob::Standings(id) => self.track_edit(self.send_standings(id)).await,
            TournamentJob::Round { tournament, round, part } => {
                self.send_round_ping(tournament, round, part).await
            }
            TournamentJob::Reminder { tournament, part } => {
                self.send_start_reminder(tournament, part).await
            }
            TournamentJob::LeagueReminder { tournament_id, index, part } => {
                self.send_league_reminder(tournament_id, index, part).await
            }
            TournamentJob::Absent { tournament, entrant } => {
                self.send_absence_notice(tournament, entrant).await
            }
            TournamentJob::Podium(id) => self.send_podium(id).await,
        }
    }

    async fn send_podium(&self, id: TournamentId) -> Result {
        let Some(details) = self.bot.service.find_tournament(id).await? else { return Ok(()) };
        let (channel_id, message) =
            (details.tournament.location.channel_id, render_podium(&details));
        if let Some(message_id) = details.tournament.podium_message_id {
            return Ok(self.edit_message(channel_id, message_id, &message).await?);
        }
        let message_id = self.post_message(channel_id, &message).await?;
        Ok(self
            .bot
            .service
            .save_tournament_resource(id, TournamentResource::Podium(message_id))
            .await?)
    }

    /// Edits the standings message. If it is missing and the tournament is active, posts it.
    async fn send_standings(&self, id: TournamentId) -> Result {
        let Some(details) = self.bot.service.find_tournament(id).await? else { return Ok(()) };
        let (channel_id, message) =
            (details.tournament.location.channel_id, render_standings(&details));
        if let Some(message_id) = details.tournament.message_id {
            match self.edit_message(channel_id, message_id, &message).await {
                Err(error) if error.has_code(code::UNKNOWN_MESSAGE) => (),
                result => return Ok(result?),
            }
        }
        if !details.tournament.is_over() {
            let message_id = self.post_message(channel_id, &message).await?;
            self.bot
                .service
                .save_tournament_resource(id, TournamentResource::Standings(message_id))
                .await?;
        }
        Ok(())
    }

    /// Pings the players of `round`. A rejection blocks the round's boards, so that no player
    /// forfeits without a ping.
    async fn send_round_ping(&self, id: TournamentId, round: usize, part: usize) -> Result {
        let details = self.bot.service.find_tournament(id).await?;
        let Some(details) = details.filter(|details| !details.tournament.is_over()) else {
            return Ok(());
        };
        match self
            .post_in_thread(&details.tournament, &render_round_ping(&details, round, part))
            .await
        {
            Err(JobError::Discord(error)) if !error.is_transient() => Err(JobError::Blocked(error)),
            result => result.map(drop),
        }
    }

    async fn send_start_reminder(&self, id: TournamentId, part: usize) -> Result {
        let Some(details) = self.bot.service.find_tournament(id).await? else { return Ok(()) };
        let recipient_ids = self.bot.service.list_reminder_recipients(&details.tournament).await?;
        if let Some(message) = render_start_reminder(&details, &recipient_ids, part) {
            self.post_in_thread(&details.tournament, &message).await?;
        }
        Ok(())
    }

    /// Posts in the league's channel, where the challenges from its Play button belong.
    async fn send_league_reminder(&self, id: TournamentId, index: usize, part: usize) -> Result {
        if let Some(details) = self.bot.service.find_tournament(id).await?
            && let Some(message) = render_league_reminder(&details, index, part)
        {
            self.post_message(details.tournament.location.channel_id, &message).await?;
        }
        Ok(())
    }

    async fn send_absence_notice(&self, id: TournamentId, entrant: usize) -> Result {
        if let Some(details) = self.bot.service.find_tournament(id).await?
            && let Some(message) = render_absence_notice(&details, entrant)
        {
            self.post_in_thread(&details.tournament, &message).await?;
        }
        Ok(())
    }

    /// Posts `message` in the thread of `tournament`. If Discord rejects that, as for a locked
    /// thread, this and all later posts go to its channel.
    pub async fn post_in_thread(
        &self,
        tournament: &Tournament,
        message: &Message,
    ) -> Result<(ChannelId, MessageId)> {
        let (service, channel_id) = (&self.bot.service, tournament.location.channel_id);
        match self.try_post_in_thread(tournament, message).await {
            Err(JobError::Discord(error))
                if !error.is_transient() && tournament.thread_id != Some(channel_id) => {}
            Ok(None) => (),
            Ok(Some(ids)) => return Ok(ids),
            Err(error) => return Err(error),
        }
        let message_id = self.post_message(channel_id, message).await?;
        service
            .save_tournament_resource(tournament.id, TournamentResource::Thread(channel_id))
            .await?;
        service.enqueue_job(channel_id, TournamentJob::Standings(tournament.id)).await?;
        Ok((channel_id, message_id))
    }

    /// Posts `message` in the thread, which it creates if missing. Returns `None` if there is no
    /// standings message to create it from.
    async fn try_post_in_thread(
        &self,
        tournament: &Tournament,
        message: &Message,
    ) -> Result<Option<(ChannelId, MessageId)>> {
        let Bot { service, rest, rate_limiter, .. } = &*self.bot;
        if let Some(thread_id) = tournament.thread_id {
            match self.post_message(thread_id, message).await {
                Err(error) if error.has_code(code::UNKNOWN_CHANNEL) => (),
                result => return Ok(Some((thread_id, result?))),
            }
        }
        let Some(standings_id) = tournament.message_id else { return Ok(None) };
        let (channel_id, thread_id) = (tournament.location.channel_id, ChannelId(standings_id.0));
        let name =
            format_plain_title(tournament.language, tournament.id, tournament.plan.name.as_deref());
        match rate_limiter
            .run_channel_limited(channel_id, rest.start_thread(channel_id, standings_id, &name))
            .await
        {
            Err(error) if !error.has_code(code::THREAD_EXISTS) => return Err(error.into()),
            _ => {
                service
                    .save_tournament_resource(tournament.id, TournamentResource::Thread(thread_id))
                    .await?
            }
        }
        Ok(Some((thread_id, self.post_message(thread_id, message).await?)))
    }
}
