//! Advances a tournament after each change, and queues its posts.

use super::reminders::{cancel_reminders, schedule_reminders};
use crate::db::Transaction;
use crate::domain::{
    GuildId, InstanceNonce, Job, Match, Seconds, Tournament, TournamentId, TournamentJob,
    TournamentStatus, UserId, Verdict,
};
use crate::service::{Result, Service};

/// How many tournaments a bar refreshes in its own transaction.
const MAX_IMMEDIATE_REFRESHES: usize = 5;

/// The interval between the remaining refreshes. It leaves the channel's edit limit to live boards.
const REFRESH_INTERVAL: Seconds = Seconds(10);

impl Service {
    /// Returns the tournaments that are due to start, lapse, pair or end.
    pub async fn list_due_tournaments(&self) -> Result<Vec<TournamentId>> {
        Ok(self.database.acquire_reader().await?.list_due_tournaments(self.now()).await?)
    }

    pub async fn update_due_tournament(&self, id: TournamentId) -> Result<()> {
        let (mut tx, now) = (self.database.begin_write().await?, self.now());
        let Some(mut tournament) = tx.get_tournament(id).await? else { return Ok(()) };
        // An arena's new pairings do not change its standings.
        let is_pairing_update = tournament.is_arena()
            && tournament.status == TournamentStatus::Running
            && !tournament.is_time_over(now);
        let previous_status = tournament.status;
        tournament.apply_schedule(now, &mut self.create_rng());
        if tournament.status != previous_status {
            schedule_reminders(&mut tx, &tournament).await?;
        }
        self.advance_tournament(&mut tx, &mut tournament, !is_pairing_update).await?;
        Ok(tx.commit().await?)
    }

    /// Inserts the new `tournament`, and queues its standings and its reminders.
    pub(super) async fn insert_open_tournament(
        &self,
        tx: &mut Transaction,
        tournament: &mut Tournament,
    ) -> Result<()> {
        tournament.nonce = InstanceNonce::generate(&mut self.create_rng());
        tx.insert_tournament(tournament).await?;
        let standings_job = TournamentJob::Standings(tournament.id);
        tx.enqueue_job(tournament.location.channel_id, standings_job).await?;
        schedule_reminders(tx, tournament).await
    }

    /// Records the finished `matchup` in its tournament, if it has one.
    pub(in crate::service) async fn record_tournament_result(
        &self,
        tx: &mut Transaction,
        matchup: &Match,
    ) -> Result<()> {
        let Some(id) = matchup.tournament_id else { return Ok(()) };
        let Some(mut tournament) = tx.get_tournament(id).await? else { return Ok(()) };
        for entrant in tournament.record_result(matchup) {
            let job = TournamentJob::Absent { tournament: id, entrant };
            tx.enqueue_job(tournament.location.channel_id, job).await?;
        }
        // If the bot cannot reach the players, it must make no more pairings. A league makes none.
        if matchup.get_verdict() == Some(Verdict::Abandoned)
            && !tournament.is_league()
            && tournament.cancel_tournament().is_ok()
        {
            self.stop_pending_matches(tx, &tournament).await?;
        }
        self.advance_tournament(tx, &mut tournament, true).await
    }

    /// Updates the standings and podiums of the tournaments that `user_id` entered in `guild_id`,
    /// after their bar has changed.
    pub(in crate::service) async fn refresh_user_tournaments(
        &self,
        tx: &mut Transaction,
        guild_id: GuildId,
        user_id: UserId,
    ) -> Result<()> {
        let mut ids = tx.list_entered_tournament_ids(guild_id, user_id).await?.into_iter();
        for id in ids.by_ref().take(MAX_IMMEDIATE_REFRESHES) {
            if let Some(mut tournament) = tx.get_tournament(id).await? {
                self.advance_tournament(tx, &mut tournament, true).await?;
            }
        }
        let mut time = self.now();
        for id in ids {
            time = time + REFRESH_INTERVAL;
            tx.schedule_tournament_update(id, time).await?;
        }
        Ok(())
    }

    /// Makes the pairings that are due, saves `tournament`, and queues its posts. Those include the
    /// standings if `should_redraw`.
    pub(in crate::service) async fn advance_tournament(
        &self,
        tx: &mut Transaction,
        tournament: &mut Tournament,
        should_redraw: bool,
    ) -> Result<()> {
        let (now, id, channel_id) = (self.now(), tournament.id, tournament.location.channel_id);
        let mut jobs = Vec::from_iter(should_redraw.then_some(TournamentJob::Standings(id).into()));
        self.expire_league_challenges(tx, tournament, now).await?;
        jobs.extend(self.create_due_matches(tx, tournament, now).await?);
        let has_just_ended = tournament.is_over() && tournament.ended_at.is_none();
        if has_just_ended {
            tournament.ended_at = Some(now);
        }
        if tournament.status == TournamentStatus::Finished {
            tx.save_podium(tournament).await?;
            let podium_job = Job::from(TournamentJob::Podium(id));
            let is_announced =
                tournament.podium_message_id.is_some() || tx.is_job_queued(podium_job).await?;
            jobs.extend((has_just_ended || is_announced).then_some(podium_job));
        }
        tx.update_tournament(tournament, now).await?;
        tx.enqueue_jobs(&Vec::from_iter(jobs.into_iter().map(|job| (channel_id, job)))).await?;
        if has_just_ended {
            cancel_reminders(tx, tournament).await?;
            self.continue_series(tx, tournament).await?;
        }
        Ok(())
    }

    /// Opens the successor of the `ended` tournament, or deletes the subscriptions to its series.
    async fn continue_series(&self, tx: &mut Transaction, ended: &Tournament) -> Result<()> {
        let Some(series_id) = ended.series_id else { return Ok(()) };
        let settings = tx.get_settings(ended.location.guild_id).await?;
        match ended.create_successor(self.now(), &settings.zone) {
            Some(mut successor) if settings.allows_channel(ended.location.channel_id, None) => {
                self.insert_open_tournament(tx, &mut successor).await
            }
            _ => Ok(tx.delete_series_subscriptions(series_id, None).await?),
        }
    }
}
