//! Detects concurrent updates of one message.
//!
//! Discord may apply the older update last, which leaves the message stale.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::domain::Job;

/// A series of overlapping updates.
#[derive(Default)]
struct UpdateCounts {
    in_flight: u32,
    started: u32,
}

/// Identifies each message by the job that redraws it.
#[derive(Default)]
pub struct ConcurrentEditTracker(Mutex<HashMap<Job, UpdateCounts>>);

/// Ends an update when it is dropped, even by a panic or a cancellation.
struct UpdateGuard<'a> {
    tracker: &'a ConcurrentEditTracker,
    redraw_job: Job,
    needs_redraw: &'a mut bool,
}

impl Drop for UpdateGuard<'_> {
    fn drop(&mut self) {
        if let Entry::Occupied(mut entry) = self.tracker.lock_entries().entry(self.redraw_job) {
            entry.get_mut().in_flight -= 1;
            *self.needs_redraw = entry.get().in_flight == 0 && entry.remove().started > 1;
        }
    }
}

impl ConcurrentEditTracker {
    fn lock_entries(&self) -> MutexGuard<'_, HashMap<Job, UpdateCounts>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn start_update<'a>(&'a self, redraw_job: Job, needs_redraw: &'a mut bool) -> UpdateGuard<'a> {
        let mut entries = self.lock_entries();
        let counts = entries.entry(redraw_job).or_default();
        counts.in_flight += 1;
        counts.started += 1;
        UpdateGuard { tracker: self, redraw_job, needs_redraw }
    }

    /// Runs `update`. Also returns `true` if it is the last of several overlapping updates to
    /// finish, in which case the caller must enqueue `redraw_job`.
    pub async fn track_edit<T>(
        &self,
        redraw_job: Job,
        update: impl Future<Output = T>,
    ) -> (T, bool) {
        let mut needs_redraw = false;
        let guard = self.start_update(redraw_job, &mut needs_redraw);
        let output = update.await;
        drop(guard);
        (output, needs_redraw)
    }
}

#[cfg(test)]
mod tests {
    use std::future::{pending, ready};

    use futures_util::FutureExt;

    use super::*;
    use crate::domain::{MatchId, MatchJob};

    #[tokio::test]
    async fn a_cancelled_update_hides_no_later_overlap() {
        let (tracker, job) = (ConcurrentEditTracker::default(), MatchJob::Board(MatchId(1)).into());
        assert_eq!(tracker.track_edit(job, pending::<()>()).now_or_never(), None);
        let overlapping = tracker.track_edit(job, tracker.track_edit(job, ready(())));
        assert_eq!(overlapping.await, (((), false), true));
        assert!(tracker.lock_entries().is_empty());
    }
}
