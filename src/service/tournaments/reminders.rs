//! Schedules and cancels a tournament's reminders.

use crate::db::Transaction;
use crate::domain::{
    MAX_ENTRANTS, MAX_SERIES_SUBSCRIBERS, Timestamp, Tournament, TournamentJob, TournamentStatus,
};
use crate::service::Result;

/// The most mentions that fit, with a few sentences, in the 2,000 characters of a message's content.
pub const PINGS_PER_MESSAGE: usize = 64;

/// Returns the reminder jobs of `tournament` with their times. There are enough parts for the most
/// recipients, who are not known until a job runs.
fn list_reminder_jobs(tournament: &Tournament) -> Vec<(TournamentJob, Timestamp)> {
    let (tournament_id, mut jobs) = (tournament.id, Vec::new());
    let subscriber_count = tournament.series_id.map_or(0, |_| MAX_SERIES_SUBSCRIBERS);
    for part in 0..(MAX_ENTRANTS + subscriber_count).div_ceil(PINGS_PER_MESSAGE) {
        let start_job = TournamentJob::Reminder { tournament: tournament_id, part };
        jobs.extend(tournament.get_reminder_time().map(|time| (start_job, time)));
        for (index, time) in tournament.list_league_reminder_times().into_iter().enumerate() {
            jobs.push((TournamentJob::LeagueReminder { tournament_id, index, part }, time));
        }
    }
    jobs
}

/// Schedules the reminders of a tournament that has just been opened or started.
pub(super) async fn schedule_reminders(
    tx: &mut Transaction,
    tournament: &Tournament,
) -> Result<()> {
    if tournament.status == TournamentStatus::Open || tournament.is_league() {
        for (job, time) in list_reminder_jobs(tournament) {
            tx.schedule_job(tournament.location.channel_id, job, time).await?;
        }
    }
    Ok(())
}

pub(super) async fn cancel_reminders(tx: &mut Transaction, tournament: &Tournament) -> Result<()> {
    for (job, _) in list_reminder_jobs(tournament) {
        tx.cancel_job(job).await?;
    }
    Ok(())
}
