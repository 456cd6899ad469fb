//! The transitions that time and results trigger: starting, lapsing, pairing and finishing.

use jiff::tz::TimeZone;
use rand::Rng;

use super::{PairingSystem, Tournament, TournamentStatus};
use crate::domain::{Seconds, Timestamp, UserId};

/// How long a tournament without a scheduled start stays open.
const UNSTARTED_TTL: Seconds = Seconds::days(7);

/// The longest downtime past a scheduled start after which the tournament still starts.
const MAX_START_DELAY: Seconds = Seconds::minutes(60);

/// How long before a scheduled start the reminder is sent, at most.
const REMINDER_LEAD: Seconds = Seconds::minutes(10);

impl Tournament {
    /// Returns the time at which an open tournament starts or lapses.
    pub fn get_entry_deadline(&self) -> Timestamp {
        self.plan.starts_at.unwrap_or(self.opened_at + UNSTARTED_TTL)
    }

    /// Returns when to remind of a scheduled start: no earlier than halfway from the opening. A
    /// league needs nobody at its start, so it has no such reminder.
    pub fn get_reminder_time(&self) -> Option<Timestamp> {
        let starts_at = self.plan.starts_at.filter(|_| !self.is_league())?;
        Some(starts_at - REMINDER_LEAD.min(Seconds((starts_at.0 - self.opened_at.0) / 2)))
    }

    /// Returns the time of the next scheduled transition, as seen at `now`.
    pub fn get_next_update_time(&self, now: Timestamp) -> Option<Timestamp> {
        match self.status {
            TournamentStatus::Open => Some(self.get_entry_deadline()),
            TournamentStatus::Running => {
                let end_time = self.get_end_time().filter(|&end_time| now < end_time)?;
                Some(self.get_next_pairing_time(now).map_or(end_time, |time| time.min(end_time)))
            }
            _ => None,
        }
    }

    /// Starts or lapses an open tournament whose entry deadline is not after `now`.
    pub fn apply_schedule(&mut self, now: Timestamp, rng: &mut impl Rng) {
        if self.status == TournamentStatus::Open && self.get_entry_deadline() <= now {
            let is_on_time = self.plan.starts_at.is_some_and(|time| now <= time + MAX_START_DELAY);
            if !(is_on_time || self.is_league()) || self.start_tournament(now, rng).is_err() {
                self.status = TournamentStatus::Lapsed;
            }
        }
    }

    /// Returns next week's tournament, if this weekly one has finished or lapsed.
    pub fn create_successor(&self, now: Timestamp, zone: &TimeZone) -> Option<Self> {
        let plan = self.plan.plan_next_week(self.status == TournamentStatus::Lapsed, now, zone)?;
        matches!(self.status, TournamentStatus::Finished | TournamentStatus::Lapsed).then(|| Self {
            series_id: self.series_id,
            ..Self::new(self.location, self.organiser_id, self.language, plan, now)
        })
    }

    /// Makes the pairings that are due at `now`, or ends the tournament. An arena skips
    /// `busy_user_ids`. Returns whether the last element of `rounds` is new.
    pub fn make_pairings(&mut self, now: Timestamp, busy_user_ids: &[UserId]) -> bool {
        match self.plan.system {
            _ if self.status != TournamentStatus::Running => false,
            _ if self.is_time_over(now) => {
                if self.rounds.is_empty() {
                    self.status = TournamentStatus::Lapsed;
                } else if self.list_pending_pairings().next().is_none() {
                    self.status = TournamentStatus::Finished;
                }
                false
            }
            PairingSystem::Rounds(_) => self.pair_round(),
            PairingSystem::Arena(_) => self.pair_idle_entrants(now, busy_user_ids),
            PairingSystem::League(_) => false,
        }
    }
}
