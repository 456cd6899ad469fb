//! Timestamps, durations and calendar days.

use std::ops::{Add, Sub};

use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

/// Seconds since 1970, in UTC.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Timestamp(pub i64);

/// A duration.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Seconds(pub i64);

/// A date in a guild's time zone, as days since 1 January 1970.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Day(pub i64);

impl Seconds {
    pub const DAY: Self = Self(86_400);

    pub const fn minutes(minutes: i64) -> Self {
        Self(60 * minutes)
    }

    pub const fn days(days: i64) -> Self {
        Self(Self::DAY.0 * days)
    }
}

impl Add<Seconds> for Timestamp {
    type Output = Self;

    fn add(self, duration: Seconds) -> Self {
        Self(self.0.saturating_add(duration.0))
    }
}

impl Sub<Seconds> for Timestamp {
    type Output = Self;

    fn sub(self, duration: Seconds) -> Self {
        Self(self.0.saturating_sub(duration.0))
    }
}

impl Sub for Timestamp {
    type Output = Seconds;

    fn sub(self, earlier: Self) -> Seconds {
        Seconds(self.0.saturating_sub(earlier.0))
    }
}

impl Timestamp {
    pub const MIN: Self = Self(0);
    pub const MAX: Self = Self(i64::MAX);

    fn to_jiff(self) -> jiff::Timestamp {
        jiff::Timestamp::from_second(self.0).unwrap_or_default()
    }

    /// Returns the date and time in `zone`.
    pub fn to_local(self, zone: &TimeZone) -> DateTime {
        zone.to_datetime(self.to_jiff())
    }

    pub fn to_day(self, zone: &TimeZone) -> Day {
        let offset = zone.to_offset(self.to_jiff()).seconds();
        Day((self.0 + i64::from(offset)).div_euclid(Seconds::DAY.0))
    }
}

impl Add<i64> for Day {
    type Output = Self;

    fn add(self, days: i64) -> Self {
        Self(self.0.saturating_add(days))
    }
}

impl Sub<i64> for Day {
    type Output = Self;

    fn sub(self, days: i64) -> Self {
        Self(self.0.saturating_sub(days))
    }
}

impl Day {
    /// Returns 0 for a Monday, up to 6 for a Sunday.
    pub fn get_weekday(self) -> usize {
        (self.0 + 3).rem_euclid(7) as usize
    }

    /// Returns the first day from this one on that is a `weekday`.
    pub fn find_next_weekday(self, weekday: usize) -> Self {
        self + (weekday as i64 - self.get_weekday() as i64).rem_euclid(7)
    }

    pub fn to_date(self) -> Date {
        Timestamp(self.0.saturating_mul(Seconds::DAY.0)).to_local(&TimeZone::UTC).date()
    }

    /// Returns the instant of `hour`:`minute` in `zone`. A time that daylight saving skips is moved
    /// forward, and one that it repeats is the earlier of the two.
    pub fn to_timestamp(self, hour: i8, minute: i8, zone: &TimeZone) -> Timestamp {
        let time = jiff::civil::Time::new(hour, minute, 0, 0).unwrap_or_default();
        Timestamp(
            zone.to_timestamp(self.to_date().to_datetime(time)).unwrap_or_default().as_second(),
        )
    }

    /// Returns the midnight in `zone` at which this day ends.
    pub fn get_end(self, zone: &TimeZone) -> Timestamp {
        (self + 1).to_timestamp(0, 0, zone)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_day_ends_at_midnight_in_its_time_zone() {
        let tokyo = TimeZone::get("Asia/Tokyo").unwrap();
        let midnight = Timestamp(15 * 3600);
        assert_eq!(
            [Timestamp(midnight.0 - 1).to_day(&tokyo), midnight.to_day(&tokyo)],
            [Day(0), Day(1)]
        );
        assert_eq!(Day(0).get_end(&tokyo), midnight);
    }
}
