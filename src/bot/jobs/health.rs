//! Tracks whether the bot is reachable. A deadline applies only to time in which it was.
//!
//! The gateway records health checks, any task may report a failure, and the scheduler reads the
//! status.

use std::collections::BTreeMap;
use std::mem::take;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use tokio::sync::{Notify, SetOnce};
use tracing::warn;

use crate::discord::{GatewayObserver, INTERACTION_TIMEOUT};
use crate::domain::{DueMatch, Seconds, Timestamp, UserId};

/// Two clocks that each count whole seconds can differ by one without either being set.
const MIN_CLOCK_STEP: i64 = 2;

#[derive(Default)]
pub struct Health {
    state: Mutex<HealthState>,
    check_completed: Notify,
    /// Set once clocks have been compensated for the time before the bot started.
    pub recovered: SetOnce<()>,
}

#[derive(Default)]
struct HealthState {
    /// Increases with each failure, which invalidates the health checks that started before it.
    epoch: Epoch,
    /// When the last successful health check started.
    last_check: Option<(Epoch, Timestamp)>,
    /// The epoch of the last status that the scheduler took.
    handled_epoch: Epoch,
    failed_users: BTreeMap<UserId, Timestamp>,
    /// The number of moves in flight, by sender and arrival time.
    in_flight: BTreeMap<(UserId, Timestamp), u32>,
    is_check_requested: bool,
    last_tick: Option<(Instant, Seconds)>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Epoch(u64);

#[derive(Debug, PartialEq, Eq)]
pub struct HealthStatus {
    /// Every interaction that was sent before this time has arrived.
    pub verified_until: Timestamp,
    /// The bot as a whole has failed since the previous status.
    pub has_failed: bool,
    /// The users whose moves the bot failed to handle, each with the arrival time of the first.
    pub failed_users: BTreeMap<UserId, Timestamp>,
    /// The sender and the arrival time of each move that is still being handled.
    in_flight: Vec<(UserId, Timestamp)>,
}

impl HealthStatus {
    /// Returns whether a player of `due` sent a move in time that is still being handled.
    pub fn has_move_in_flight(&self, due: &DueMatch) -> bool {
        self.in_flight.iter().any(|&(user_id, arrived_at)| {
            arrived_at <= due.deadline && due.member_ids.contains(&Some(user_id))
        })
    }

    /// Returns the time before which every move has arrived and has been handled.
    pub fn get_processed_until(&self) -> Timestamp {
        let arrival_times = self.in_flight.iter().map(|&(_, arrived_at)| arrived_at);
        arrival_times.fold(self.verified_until, Timestamp::min)
    }
}

/// Delays the timeouts of one user while their move is being handled.
pub struct InFlightGuard {
    health: Arc<Health>,
    user_id: UserId,
    arrived_at: Timestamp,
}

impl InFlightGuard {
    /// Requests compensation for the user, because the bot failed to handle the move.
    pub fn report_failure(&self) {
        let mut state = self.health.lock_state();
        let failed_at = state.failed_users.entry(self.user_id).or_insert(self.arrived_at);
        *failed_at = self.arrived_at.min(*failed_at);
    }
}

impl Drop for InFlightGuard {
    fn drop(&mut self) {
        let in_flight = &mut self.health.lock_state().in_flight;
        let key = (self.user_id, self.arrived_at);
        if let Some(count @ 2..) = in_flight.remove(&key) {
            in_flight.insert(key, count - 1);
        }
    }
}

impl Health {
    fn lock_state(&self) -> MutexGuard<'_, HealthState> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Records that no player may have been able to move since the last health check.
    pub fn report_failure(&self) {
        let mut state = self.lock_state();
        state.epoch.0 += 1;
        state.is_check_requested = true;
    }

    /// Must be called several times a second. A gap between calls means that the process was
    /// suspended, and a change in `skew` that the system time was set.
    pub fn detect_clock_step(&self, now: Instant, skew: Seconds) {
        let Some((last_tick, last_skew)) = self.lock_state().last_tick.replace((now, skew)) else {
            return;
        };
        let (gap, step) = (now.saturating_duration_since(last_tick), (skew.0 - last_skew.0).abs());
        if gap > INTERACTION_TIMEOUT || step >= MIN_CLOCK_STEP {
            warn!(?gap, step, "the process was suspended, or the system time was set");
            self.report_failure();
        }
    }

    pub fn request_check(&self) {
        self.lock_state().is_check_requested = true;
    }

    pub async fn wait_for_health_check(&self) {
        self.check_completed.notified().await;
    }

    /// Returns `None` if no health check has succeeded since the last failure.
    pub fn take_status(&self) -> Option<HealthStatus> {
        let mut state = self.lock_state();
        let (epoch, verified_until) =
            state.last_check.filter(|&(epoch, _)| epoch == state.epoch)?;
        Some(HealthStatus {
            verified_until,
            has_failed: std::mem::replace(&mut state.handled_epoch, epoch) != epoch,
            failed_users: take(&mut state.failed_users),
            in_flight: state.in_flight.keys().copied().collect(),
        })
    }

    pub fn track_move(self: &Arc<Self>, user_id: UserId, arrived_at: Timestamp) -> InFlightGuard {
        *self.lock_state().in_flight.entry((user_id, arrived_at)).or_default() += 1;
        InFlightGuard { health: self.clone(), user_id, arrived_at }
    }
}

impl GatewayObserver for Health {
    type HealthCheck = (Epoch, Timestamp);

    fn report_interruption(&self) {
        self.report_failure();
    }

    fn begin_health_check(&self, now: Timestamp) -> Self::HealthCheck {
        (self.lock_state().epoch, now)
    }

    fn complete_health_check(&self, check: Self::HealthCheck) {
        self.lock_state().last_check = Some(check);
        self.check_completed.notify_one();
    }

    fn take_health_check_request(&self) -> bool {
        take(&mut self.lock_state().is_check_requested)
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::domain::{ChannelId, ChannelLocation, GuildId, MatchId};

    fn create_verified_health(time: Timestamp) -> Arc<Health> {
        let health = Health::default();
        health.complete_health_check(health.begin_health_check(time));
        Arc::new(health)
    }

    #[test]
    fn a_health_check_that_started_before_a_failure_is_ignored() {
        let health = create_verified_health(Timestamp(10));
        let early_check = health.begin_health_check(Timestamp(11));
        health.report_failure();
        health.complete_health_check(early_check);
        assert_eq!(health.take_status(), None);
        health.complete_health_check(health.begin_health_check(Timestamp(1000)));
        for has_failed in [true, false] {
            let status = health.take_status().unwrap();
            assert_eq!((status.verified_until, status.has_failed), (Timestamp(1000), has_failed));
        }
    }

    #[test]
    fn a_suspension_and_a_clock_step_are_failures_but_a_tick_is_not() {
        for (gap, step, is_failure) in [(3, 1, false), (4, 0, true), (0, 2, true), (0, -180, true)]
        {
            let (health, start) = (create_verified_health(Timestamp(10)), Instant::now());
            health.detect_clock_step(start, Seconds(0));
            health.detect_clock_step(start + Duration::from_secs(gap), Seconds(step));
            assert_eq!(health.take_status().is_none(), is_failure, "{gap} {step}");
        }
    }

    #[test]
    fn a_move_in_flight_delays_only_its_senders_later_deadlines() {
        let health = create_verified_health(Timestamp(10));
        let is_delayed = |user_id, deadline| {
            health.take_status().unwrap().has_move_in_flight(&DueMatch {
                id: MatchId(1),
                deadline: Timestamp(deadline),
                member_ids: [Some(UserId(user_id)), None],
                location: ChannelLocation { guild_id: GuildId(1), channel_id: ChannelId(1) },
                has_started: true,
            })
        };
        let [first, second] = [(); 2].map(|()| health.track_move(UserId(1), Timestamp(7)));
        drop(first);
        assert_eq!([is_delayed(1, 7), is_delayed(1, 6), is_delayed(2, 7)], [true, false, false]);
        assert_eq!(health.take_status().unwrap().get_processed_until(), Timestamp(7));
        drop(second);
        assert!(!is_delayed(1, 7));
    }
}
