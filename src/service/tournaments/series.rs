//! A weekly series' running table, and the subscriptions to its reminders.

use super::lookup::resolve_tournament;
use crate::domain::{
    MAX_SERIES_SUBSCRIBERS, SeriesStanding, Tournament, TournamentError, TournamentKey, UserId,
    compute_series_standings,
};
use crate::service::{Caller, Result, Service};

/// One page of a series' table.
#[derive(Debug, Clone)]
pub struct SeriesPage {
    /// The tournament from whose message the table was opened.
    pub tournament: Tournament,
    /// Each row, with its user's name.
    pub rows: Vec<(SeriesStanding, Option<String>)>,
    pub has_next: bool,
}

impl Service {
    /// Returns the zero-based `page` of the table of the series that contains the tournament `key`.
    pub async fn get_series_page(
        &self,
        caller: &Caller,
        key: TournamentKey,
        page: usize,
        page_size: usize,
    ) -> Result<SeriesPage> {
        let mut db = self.database.acquire_reader().await?;
        let tournament = resolve_tournament(&mut db, caller, key).await?;
        let scores = db
            .list_series_scores(tournament.series_id.ok_or(TournamentError::SeriesEnded)?)
            .await?;
        let standings =
            compute_series_standings(scores, &db.list_barred_users(caller.guild_id()).await?);
        let mut pages = standings.chunks(page_size).skip(page);
        let rows = pages.next().unwrap_or_default();
        let user_ids = Vec::from_iter(rows.iter().map(|row| row.user_id));
        let names = db.list_names(caller.guild_id(), &user_ids).await?;
        let rows = rows.iter().copied().zip(names).collect();
        Ok(SeriesPage { tournament, rows, has_next: pages.next().is_some() })
    }

    /// Starts or stops the caller's reminders for the series that contains the tournament `key`.
    pub async fn set_series_subscription(
        &self,
        caller: &Caller,
        key: TournamentKey,
        is_subscribed: bool,
    ) -> Result<Tournament> {
        let (mut tx, user_id) = (self.database.begin_write().await?, caller.user_id());
        let tournament = resolve_tournament(&mut tx, caller, key).await?;
        let series_id = tournament.series_id.ok_or(TournamentError::SeriesEnded)?;
        if is_subscribed {
            if !tx.is_series_active(series_id).await? {
                return Err(TournamentError::SeriesEnded.into());
            }
            tx.insert_series_subscription(caller.guild_id(), series_id, user_id).await?;
            if tx.list_series_subscribers(series_id).await?.len() > MAX_SERIES_SUBSCRIBERS {
                return Err(TournamentError::SeriesFull.into());
            }
        } else {
            tx.delete_series_subscriptions(series_id, Some(user_id)).await?;
        }
        tx.commit().await?;
        Ok(tournament)
    }

    /// Returns the entrants of `tournament`, and then the other subscribers to its series.
    pub async fn list_reminder_recipients(&self, tournament: &Tournament) -> Result<Vec<UserId>> {
        let mut user_ids =
            Vec::from_iter(tournament.entrants.iter().map(|entrant| entrant.user_id));
        if let Some(series_id) = tournament.series_id {
            let mut db = self.database.acquire_reader().await?;
            let subscriber_ids = db.list_series_subscribers(series_id).await?.into_iter();
            user_ids.extend(subscriber_ids.filter(|&id| tournament.find_entrant(id).is_none()));
        }
        Ok(user_ids)
    }
}
