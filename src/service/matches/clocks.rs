//! Applies timeouts, and compensates clocks for downtime.

use std::ops::Range;

use crate::db::Transaction;
use crate::domain::{
    ChannelAccess, Downtime, DueMatch, Job, Match, MatchId, MatchJob, Seconds, TimeoutAction,
    TimeoutContext, Timestamp, TournamentJob, UserId,
};
use crate::service::{MatchTransaction, Result, Service, update_other_match};

/// A compensated deadline that was further away than this waits for its board's next update.
const REDRAW_HORIZON: Seconds = Seconds::minutes(10);

impl Service {
    /// Returns up to `limit` matches whose deadline is in `deadlines`, the latest first.
    pub async fn list_due_matches(
        &self,
        deadlines: Range<Timestamp>,
        limit: u32,
    ) -> Result<Vec<DueMatch>> {
        Ok(self.database.acquire_reader().await?.list_due_matches(deadlines, limit).await?)
    }

    /// Returns the time from which the previous process may have been down.
    pub async fn get_last_health_check(&self) -> Result<Timestamp> {
        let time = self.database.acquire_reader().await?.get_last_health_check().await?;
        Ok(time.unwrap_or(Timestamp::MIN))
    }

    pub async fn save_last_health_check(&self, time: Timestamp) -> Result<()> {
        let mut tx = self.database.begin_write().await?;
        tx.save_last_health_check(time).await?;
        Ok(tx.commit().await?)
    }

    /// Queues an edit of each started match whose deadline is in `deadlines`.
    pub async fn queue_countdown_edits(&self, deadlines: Range<Timestamp>) -> Result<()> {
        let mut matches = self.list_due_matches(deadlines, u32::MAX).await?;
        matches.retain(|due| due.has_started);
        if matches.is_empty() {
            return Ok(());
        }
        let build_job =
            |due: &DueMatch| (due.location.channel_id, Job::from(MatchJob::Board(due.id)));
        let mut tx = self.database.begin_write().await?;
        tx.enqueue_jobs(&Vec::from_iter(matches.iter().map(build_job))).await?;
        Ok(tx.commit().await?)
    }

    /// Compensates the match `id` for the time from `failed_at` until now.
    pub async fn compensate_clock(&self, id: MatchId, failed_at: Timestamp) -> Result<()> {
        let mut match_tx = MatchTransaction::load(self.database.begin_write().await?, id).await?;
        let (matchup, now) = (&mut match_tx.details.matchup, self.now());
        matchup.compensate_clock(Downtime { start: failed_at, end: now });
        let was_near = match_tx.stored.is_overdue(now + REDRAW_HORIZON);
        if was_near && matchup.board_id.is_some() && *matchup != match_tx.stored {
            match_tx.queue_board_update().await?;
        }
        self.commit_match(match_tx).await.map(drop)
    }

    /// Compensates the clocks that run against `user_id`, whom the bot failed from `failed_at` on.
    pub async fn compensate_user_clocks(
        &self,
        user_id: UserId,
        failed_at: Timestamp,
    ) -> Result<()> {
        let matches = self.database.acquire_reader().await?.list_active_matches(user_id).await?;
        for details in matches.iter().filter(|details| details.matchup.is_waiting_for(user_id)) {
            self.compensate_clock(details.matchup.id, failed_at).await?;
        }
        self.compensate_puzzle_clocks(failed_at, self.now(), Some(user_id)).await
    }

    /// Compensates the matches whose clocks had to wait for the match `finished`.
    pub(super) async fn resume_waiting_matches(
        &self,
        tx: &mut Transaction,
        finished: &Match,
    ) -> Result<()> {
        let downtime = Downtime { start: finished.created_at, end: self.now() };
        for user_id in
            finished.list_members().filter(|_| finished.is_timed() && !finished.is_against_engine())
        {
            for details in tx.list_active_matches(user_id).await? {
                let matchup = &details.matchup;
                if matchup.is_waiting_for(user_id) && matchup.must_wait_for(finished) {
                    update_other_match(tx, matchup, |other| other.compensate_clock(downtime))
                        .await?;
                }
            }
        }
        Ok(())
    }

    /// Applies the deadline of the match `id` if it is before `verified_until`, the last time at
    /// which the bot is known to have been reachable. A move that arrived first has changed it.
    pub async fn apply_timeout(
        &self,
        id: MatchId,
        verified_until: Timestamp,
        access: ChannelAccess,
    ) -> Result<()> {
        let (mut match_tx, now) = (self.begin_match_transaction(id).await?, self.now());
        let MatchTransaction { tx, details, stored } = &mut match_tx;
        if !stored.is_overdue(verified_until.min(now)) {
            return Ok(());
        }
        let context = load_timeout_context(tx, stored, access, now).await?;
        let action = stored.decide_timeout(&context, &self.solver);
        details.matchup.apply_timeout(action, &self.solver, now);
        // The ping goes to the opponent of this member: to the winner, or to whoever moves next.
        let actor_id = match details.matchup.get_verdict() {
            Some(_) => stored.list_awaited_members().next(),
            None => stored.list_members().find(|&id| !details.matchup.is_waiting_for(id)),
        };
        match (action, actor_id, stored.tournament_id) {
            (TimeoutAction::Forfeit, Some(user_id), _) => {
                match_tx.queue_ping(user_id, now, now).await?;
            }
            // Reposts a deleted standings message, from which the board's job creates a new thread.
            (TimeoutAction::Repost(_), _, Some(tournament_id)) => {
                let job = TournamentJob::Standings(tournament_id);
                tx.enqueue_job(stored.location.channel_id, job).await?;
            }
            // Jobs are unique, so one that is still queued would keep the closed channel as its
            // target.
            (TimeoutAction::Repost(_), ..) => tx.cancel_job(MatchJob::Board(id)).await?,
            _ => (),
        }
        match_tx.queue_board_update().await?;
        self.commit_match(match_tx).await.map(drop)
    }
}

async fn load_timeout_context(
    tx: &mut Transaction,
    matchup: &Match,
    access: ChannelAccess,
    now: Timestamp,
) -> Result<TimeoutContext> {
    let mut is_player_busy = false;
    for user_id in Vec::from_iter(matchup.list_awaited_members()) {
        let others = tx.list_active_matches(user_id).await?;
        is_player_busy |= others.iter().any(|other| matchup.must_wait_for(&other.matchup));
    }
    let fallback_channel_id = match access {
        ChannelAccess::Closed { parent_id: None } => tx.find_shared_channel(matchup).await?,
        ChannelAccess::Closed { parent_id } => parent_id,
        ChannelAccess::Open | ChannelAccess::AppRemoved => None,
    };
    Ok(TimeoutContext {
        now,
        access,
        fallback_channel_id,
        is_player_busy,
        is_restored: tx.is_unchanged_since_restore(matchup.id).await?,
        is_board_queued: tx.is_job_queued(MatchJob::Board(matchup.id)).await?,
    })
}
