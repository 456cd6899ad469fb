//! The running table of a weekly series.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Tournament;
use super::standings::compute_ranks;
use crate::domain::UserId;

/// The most users who can subscribe to the reminders of one series.
pub const MAX_SERIES_SUBSCRIBERS: usize = 128;

/// A row of a series' table.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct SeriesStanding {
    pub user_id: UserId,
    /// `None` for a barred user.
    pub rank: Option<usize>,
    pub half_points: u32,
    /// The number of tournaments in which the user played a match.
    pub tournament_count: u32,
}

impl Tournament {
    /// Returns each entrant's half points for the series' table, or `None` if they played no match.
    pub fn compute_series_scores(&self) -> Vec<Option<u32>> {
        let rows = self.compute_scores().into_iter();
        rows.map(|row| row.has_played.then_some(row.half_points)).collect()
    }
}

/// Sums `scores`, which holds a user's half points for each tournament in which they played.
/// Erased users are omitted, and `barred_user_ids` are listed last.
pub fn compute_series_standings(
    scores: impl IntoIterator<Item = (UserId, u32)>,
    barred_user_ids: &[UserId],
) -> Vec<SeriesStanding> {
    let mut totals = BTreeMap::new();
    for (user_id, half_points) in scores.into_iter().filter(|(user_id, _)| !user_id.is_erased()) {
        let empty_row = SeriesStanding { user_id, rank: None, half_points: 0, tournament_count: 0 };
        let row = totals.entry(user_id).or_insert(empty_row);
        row.half_points += half_points;
        row.tournament_count += 1;
    }
    let is_barred = |row: &SeriesStanding| barred_user_ids.contains(&row.user_id);
    let mut rows = Vec::from_iter(totals.into_values());
    rows.sort_by_key(|row| (is_barred(row), Reverse(row.half_points)));
    let ranks = compute_ranks(&rows, |row| (!is_barred(row)).then_some(row.half_points));
    rows.into_iter().zip(ranks).map(|(row, rank)| SeriesStanding { rank, ..row }).collect()
}
