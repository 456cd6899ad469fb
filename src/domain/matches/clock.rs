//! The clock of a match. No other module changes a deadline.
//!
//! A clock runs only while its board is shown. Time that the bot loses is returned in proportion.

use crate::domain::{Match, MatchFormat, Phase, Seat, Seconds, TimeControl, Timestamp, UserId};

/// How long a challenge stays open, and how long an absent challenger has to return.
const CHALLENGE_TTL: Seconds = Seconds::minutes(10);

const READY_TIMEOUT: Seconds = Seconds::minutes(5);

/// The extra time of an absent player in a two-game match. It is short, because it can also be
/// spent on thinking.
const RECONNECT_GRACE: Seconds = Seconds::minutes(2);

/// How long before its deadline a board is edited, because phones freeze relative timestamps.
pub const COUNTDOWN_LEAD: Seconds = Seconds(15);

/// A downtime up to this long affects only the deadlines up to this long after it. The gateway
/// reconnects several times a day, which must not extend daily clocks.
const SHORT_DOWNTIME: Seconds = Seconds::minutes(10);

/// The least time that an affected clock has left after a downtime: enough to retry a move.
const MIN_RESTORED_TIME: Seconds = Seconds(10);

/// An interval in which a player may have been unable to move. `end` precedes `start` if the system
/// time stepped back.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Downtime {
    pub start: Timestamp,
    pub end: Timestamp,
}

impl Downtime {
    fn get_duration(self) -> Seconds {
        Seconds((self.end - self.start).0.abs())
    }

    /// Returns the deadlines that it affects. An earlier one had already passed.
    pub fn get_affected_deadlines(self) -> std::ops::Range<Timestamp> {
        let is_short = self.get_duration() <= SHORT_DOWNTIME;
        let end = if is_short { self.start.max(self.end) + SHORT_DOWNTIME } else { Timestamp::MAX };
        self.start.min(self.end)..end
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct MatchClock {
    /// `None` once the match is over.
    deadline: Option<Timestamp>,
    /// The board does not show the current revision yet, so nobody can lose on time.
    is_delivery_pending: bool,
}

impl MatchClock {
    pub fn from_stored(deadline: Option<Timestamp>, is_delivery_pending: bool) -> Self {
        Self { deadline, is_delivery_pending }
    }
}

impl Match {
    pub fn get_deadline(&self) -> Option<Timestamp> {
        self.clock.deadline
    }

    pub fn is_delivery_pending(&self) -> bool {
        self.clock.is_delivery_pending
    }

    pub fn is_overdue(&self, time: Timestamp) -> bool {
        self.clock.deadline.is_some_and(|deadline| deadline < time)
    }

    /// Returns whether the time control is other than [`TimeControl::Daily`].
    pub fn is_timed(&self) -> bool {
        self.terms.clock != TimeControl::Daily
    }

    pub(super) fn get_away_seat(&self) -> Option<Seat> {
        if let Phase::Playing { away } = self.phase { away } else { None }
    }

    /// Returns whether the player to move is away, and so has extra time.
    pub fn is_mover_away(&self) -> bool {
        self.get_active_game().is_some_and(|game| self.get_away_seat() == Some(game.get_turn()))
    }

    /// Returns whether `user_id` must move, press Ready or answer a challenge.
    pub fn is_waiting_for(&self, user_id: UserId) -> bool {
        match self.phase {
            Phase::ReadyCheck { ready } => {
                self.find_seat(user_id).is_ok_and(|seat| ready[seat.index()].is_none())
            }
            Phase::Offered => self.guest.as_member() == Some(user_id),
            _ => self.require_turn(user_id).is_ok(),
        }
    }

    pub fn list_awaited_members(&self) -> impl Iterator<Item = UserId> + '_ {
        self.list_members().filter(|&user_id| self.is_waiting_for(user_id))
    }

    /// Returns the whole time allowed in the current phase.
    fn get_time_limit(&self) -> Option<Seconds> {
        let move_time = self.terms.clock.get_move_time();
        match self.phase {
            Phase::Offered => Some(move_time.max(CHALLENGE_TTL)),
            Phase::ReadyCheck { .. } => Some(READY_TIMEOUT),
            Phase::Playing { .. } if self.is_mover_away() => Some(match self.terms.format {
                MatchFormat::Single => move_time.max(CHALLENGE_TTL),
                MatchFormat::TwoGame => Seconds(move_time.0 + RECONNECT_GRACE.0),
            }),
            Phase::Playing { .. } => Some(move_time),
            Phase::Over(_) => None,
        }
    }

    /// Starts the clock of a new revision.
    pub(super) fn reset_clock(&mut self, now: Timestamp) {
        self.clock.is_delivery_pending = false;
        self.restart_clock(now);
    }

    pub(super) fn restart_clock(&mut self, now: Timestamp) {
        self.clock.deadline = self.get_time_limit().map(|limit| now + limit);
    }

    /// Marks the current revision as not yet shown.
    pub fn mark_delivery_pending(&mut self) {
        self.clock.is_delivery_pending = self.get_verdict().is_none();
    }

    /// Restarts the clock at `now` if delivery is pending, so that the board shows the full time
    /// limit.
    pub fn prepare_delivery(&mut self, now: Timestamp) {
        if self.clock.is_delivery_pending {
            self.restart_clock(now);
        }
    }

    /// Starts the clock of a board that has been shown late.
    pub fn confirm_delivery(&mut self, now: Timestamp) {
        if self.clock.is_delivery_pending {
            self.reset_clock(now);
        }
    }

    /// Restores the time that remained at `downtime.start` or, if longer, the duration of
    /// `downtime`, in which the player may have left. The clock never exceeds its limit.
    pub fn compensate_clock(&mut self, downtime: Downtime) {
        let Some((deadline, limit)) = self.clock.deadline.zip(self.get_time_limit()) else {
            return;
        };
        if downtime.get_affected_deadlines().contains(&deadline) {
            let remaining = deadline - downtime.start;
            let restored = remaining.max(downtime.get_duration()).max(MIN_RESTORED_TIME);
            self.clock.deadline =
                Some(deadline.max(downtime.end + restored).min(downtime.end + limit));
        }
    }
}
