//! The reasons for rejecting a start time.

use crate::domain::Timestamp;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum DateTimeError {
    Unreadable,
    /// A day without a time of day.
    NoTime,
    /// A number with nothing to mark it as an hour of the morning or evening, as in `fri 8`.
    BareHour,
    /// `2/5`, which is in February or May depending on the locale.
    DayOrMonth,
    /// `next fri`, when this week's Friday is still ahead.
    AmbiguousWeek,
    /// `now`, which leaves no time to enter.
    Immediate,
    NoSuchDate,
    NoSuchTime,
    /// A weekday that contradicts the date.
    WrongWeekday,
    /// A daylight saving transition skips or repeats the time.
    ClockChange,
    /// With the parsed time.
    Past(Timestamp),
    TooFar,
}

pub(super) type Result<T> = std::result::Result<T, DateTimeError>;
