//! Parses a start time in English or Japanese: `tonight 8pm`, `in 30m`, `金曜 20時`, `<t:…:F>`.

mod error;
mod fields;
mod scanner;
#[cfg(test)]
mod tests;

use jiff::ToSpan;
use jiff::civil::{Date, DateTime};
use jiff::tz::{Offset, TimeZone};

pub use self::error::DateTimeError;
use self::error::Result;
use self::fields::{DayField, DayPeriod, Fields, Meridiem, TimeField, WeekField};
use self::scanner::{Scanner, normalize_input};
use crate::domain::{Day, Seconds, Timestamp};

/// The latest accepted start, in days from now. It rejects a mistyped year.
pub const MAX_DAYS_AHEAD: i64 = 180;

/// Japanese schedules write the hours after midnight as 24 to 29.
const MAX_HOUR: i16 = 29;

const DURATION_UNITS: &[(&str, Seconds)] = &[
    ("weeks|week|w|週間", Seconds::days(7)),
    ("days|day|d|日", Seconds::DAY),
    ("hours|hour|hrs|hr|h|時間", Seconds::minutes(60)),
    ("minutes|minute|mins|min|m|分", Seconds::minutes(1)),
];

/// Parses `input` as a time after `now`. Local times are in `zone`, unless `input` names another.
/// An incomplete date means its next occurrence.
pub fn parse_datetime(input: &str, now: Timestamp, zone: &TimeZone) -> Result<Timestamp> {
    let text = normalize_input(input);
    if matches!(text.trim(), "now" | "right now" | "今" | "いま" | "今すぐ" | "今から") {
        return Err(DateTimeError::Immediate);
    }
    let time = match parse_timestamp(&text).or_else(|| Some(now + parse_duration(&text)?)) {
        Some(time) => time,
        None => resolve_fields(&Fields::parse(&text)?, now, zone)?,
    };
    if time <= now {
        Err(DateTimeError::Past(time))
    } else if time > now + Seconds::days(MAX_DAYS_AHEAD) {
        Err(DateTimeError::TooFar)
    } else {
        Ok(time)
    }
}

/// Parses Discord's `<t:SECONDS:F>` markup, or an ISO 8601 time with an offset.
fn parse_timestamp(text: &str) -> Option<Timestamp> {
    let mut scanner = Scanner(text);
    if scanner.consume_any_word("<t:") {
        return scanner.parse_number().filter(|_| scanner.consume_any_word(":|>")).map(Timestamp);
    }
    // Without the `T`, the range in `2027-02-05 09:00-10:00` would parse as an offset.
    let time: jiff::Timestamp = text.trim().parse().ok().filter(|_| text.contains('t'))?;
    Some(Timestamp(time.as_second()))
}

/// Parses `in 1h 30m`, `in half an hour`, `2 hours from now` or `1時間半後`.
fn parse_duration(text: &str) -> Option<Seconds> {
    let mut scanner = Scanner(text);
    let has_prefix = scanner.consume_any_word("in|+|あと|今から");
    let parse_term = |scanner: &mut Scanner| {
        scanner.consume_any_word("and");
        let words = [("half an|half a", 0.5), ("an|a|one", 1.0), ("two", 2.0)];
        let count = scanner.parse_keyword(&words).or_else(|| scanner.parse_decimal())?;
        let unit = scanner.parse_keyword(DURATION_UNITS)?;
        let half = if scanner.consume_any_word("半|and a half") { 0.5 } else { 0.0 };
        Some((count + half) * unit.0 as f64)
    };
    let total = std::iter::from_fn(|| scanner.try_parse(parse_term)).reduce(|a, b| a + b)?;
    // Without a prefix or a suffix, `20h` is a time and `5日` is a date.
    let has_suffix = scanner.consume_any_word("後|from now|later");
    scanner.consume_any_word("から");
    ((has_prefix || has_suffix) && scanner.is_empty()).then_some(Seconds(total.round() as i64))
}

fn resolve_fields(fields: &Fields, now: Timestamp, zone: &TimeZone) -> Result<Timestamp> {
    let offset =
        fields.utc_offset_minutes.and_then(|minutes| Offset::from_seconds(60 * minutes).ok());
    let zone = &offset.map_or_else(|| zone.clone(), TimeZone::fixed);
    let minutes = resolve_minutes(fields)?;
    let add_time = |date: Date| DateTime::from(date).saturating_add(i64::from(minutes).minutes());
    let dates = list_candidate_dates(fields, now.to_day(zone))?;
    let date = dates.iter().find(|&&date| add_time(date) > now.to_local(zone)).or(dates.last());
    let date = *date.ok_or(DateTimeError::NoSuchDate)?;
    let weekday = date.weekday().to_monday_zero_offset() as usize;
    if fields.weekday.is_some_and(|expected| expected != weekday) {
        return Err(DateTimeError::WrongWeekday);
    }
    let time = zone.to_ambiguous_timestamp(add_time(date));
    if time.is_ambiguous() {
        return Err(DateTimeError::ClockChange);
    }
    Ok(Timestamp(time.unambiguous().or(Err(DateTimeError::TooFar))?.as_second()))
}

/// Returns the minutes from the beginning of the named day. After its midnight they exceed a day.
fn resolve_minutes(fields: &Fields) -> Result<i32> {
    let has_day = fields.day.is_some() || fields.weekday.is_some() || fields.period.is_some();
    let missing_time = if has_day { DateTimeError::NoTime } else { DateTimeError::Unreadable };
    let TimeField { hour, minute, is_bare } = fields.time.ok_or(missing_time)?;
    if is_bare && fields.meridiem.is_none() && fields.period.is_none() {
        return Err(DateTimeError::BareHour);
    }
    let hour = match (fields.period, fields.meridiem, hour) {
        _ if hour > MAX_HOUR || minute > 59 => return Err(DateTimeError::NoSuchTime),
        (Some(DayPeriod::Night), None | Some(Meridiem::Am), 0..=4 | 12) => 24 + hour % 12,
        (Some(DayPeriod::Night), None | Some(Meridiem::Pm), 5..=11) => hour + 12,
        (Some(DayPeriod::Night), None | Some(Meridiem::Pm), 17..) => hour,
        (Some(DayPeriod::Afternoon), None, 10 | 11) => hour,
        (Some(DayPeriod::Afternoon), None, ..=23)
        | (None | Some(DayPeriod::Afternoon), Some(Meridiem::Pm), ..=23) => hour % 12 + 12,
        (Some(DayPeriod::Morning), None, ..=12)
        | (None | Some(DayPeriod::Morning), Some(Meridiem::Am), ..=12) => hour % 12,
        (None, None, _) => hour,
        _ => return Err(DateTimeError::NoSuchTime),
    };
    Ok(i32::from(60 * hour + minute))
}

/// Returns the dates that `fields` could mean, in ascending order. Some lists begin with yesterday,
/// whose `25時` may still be ahead.
fn list_candidate_dates(fields: &Fields, today: Day) -> Result<Vec<Date>> {
    let (today_date, monday) = (today.to_date(), today - today.get_weekday() as i64);
    let build_date = |year, month: i16, day: i16| {
        Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok()
    };
    let days = match (fields.day, fields.week, fields.weekday) {
        (Some(DayField::Date { year, month, day }), ..) => {
            let has_passed = (month, day) < (today_date.month().into(), today_date.day().into());
            let year = year.unwrap_or(today_date.year() + i16::from(has_passed));
            return Ok(Vec::from_iter(build_date(year, month, day)));
        }
        (Some(DayField::DayOfMonth { month_offset, day }), ..) => {
            let offsets = month_offset.map_or(0..=2, |offset| offset..=offset);
            let months = offsets.map(|offset| today_date.saturating_add(offset.months()));
            let dates = months.filter_map(|date| build_date(date.year(), date.month().into(), day));
            return Ok(dates.collect());
        }
        (Some(DayField::Offset(offset)), None, _) => vec![today + offset.into()],
        (Some(DayField::Tonight), None, _) => vec![today - 1, today],
        (None, None, None) => vec![today - 1, today, today + 1],
        (None, None, Some(weekday)) => {
            let first = (today - 1).find_next_weekday(weekday);
            vec![first, first + 7]
        }
        (None, Some(WeekField::Next), Some(weekday)) if weekday > today.get_weekday() => {
            return Err(DateTimeError::AmbiguousWeek);
        }
        (None, Some(WeekField::Next), Some(weekday)) => vec![monday + 7 + weekday as i64],
        (None, Some(WeekField::Offset(offset)), Some(weekday)) => {
            vec![monday + 7 * offset + weekday as i64]
        }
        _ => return Err(DateTimeError::Unreadable),
    };
    Ok(days.into_iter().map(Day::to_date).collect())
}
