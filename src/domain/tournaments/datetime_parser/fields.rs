//! Parses the fields of an absolute start time, in any order.

use super::error::{DateTimeError, Result};
use super::scanner::Scanner;

/// In the plural, so that `fridays` matches too.
const WEEKDAYS: &str = "mondays tuesdays wednesdays thursdays fridays saturdays sundays";
const JAPANESE_WEEKDAYS: &str = "月 火 水 木 金 土 日";
const MONTHS: &str =
    "january february march april may june july august september october november december";

/// Words that do not change the meaning.
const FILLERS: &str = "at|on|in|the|this|coming|every|each|from|t|sharp|毎週|次|今度|から|より|開始|スタート|ちょうど";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum DayField {
    /// With the number of days from today.
    Offset(i16),
    /// Today or, for a time after midnight, possibly the night that began yesterday.
    Tonight,
    /// A `month_offset` of `None` means the next month in which `day` is still ahead.
    DayOfMonth {
        month_offset: Option<i16>,
        day: i16,
    },
    Date {
        year: Option<i16>,
        month: i16,
        day: i16,
    },
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum WeekField {
    /// With the number of weeks from this one. Weeks begin on Monday.
    Offset(i64),
    /// English `next`, which means either the next occurrence or next week's.
    Next,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Meridiem {
    Am,
    Pm,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum DayPeriod {
    Morning,
    Afternoon,
    /// From the evening into the first hours of the next day.
    Night,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct TimeField {
    pub hour: i16,
    /// Negative for `quarter to`.
    pub minute: i16,
    /// The notation has no 24-hour reading, so it needs a meridiem or a period.
    pub is_bare: bool,
}

#[derive(Debug, Default)]
pub(super) struct Fields {
    pub day: Option<DayField>,
    pub week: Option<WeekField>,
    /// Zero for Monday.
    pub weekday: Option<usize>,
    pub period: Option<DayPeriod>,
    pub meridiem: Option<Meridiem>,
    pub time: Option<TimeField>,
    pub utc_offset_minutes: Option<i32>,
}

const DAY_WORDS: &[(&str, (i16, Option<DayPeriod>))] = &[
    ("today|今日|本日|きょう", (0, None)),
    ("今朝", (0, Some(DayPeriod::Morning))),
    ("day after tomorrow|明後日|あさって", (2, None)),
    ("tomorrow|tmrw|tmr|明日|あした|あす", (1, None)),
    ("明朝", (1, Some(DayPeriod::Morning))),
    ("明晩", (1, Some(DayPeriod::Night))),
];

const WEEK_WORDS: &[(&str, WeekField)] = &[
    ("this week|今週", WeekField::Offset(0)),
    ("next week|来週", WeekField::Offset(1)),
    ("再来週", WeekField::Offset(2)),
    ("next", WeekField::Next),
];

const PERIOD_WORDS: &[(&str, DayPeriod)] = &[
    ("mornings|morning|早朝|朝", DayPeriod::Morning),
    ("afternoons|afternoon|お昼|昼|夕方", DayPeriod::Afternoon),
    ("evenings|evening|nights|night|深夜|夜中|夜|晩", DayPeriod::Night),
];

const MERIDIEM_WORDS: &[(&str, Meridiem)] =
    &[("am|a.m.|a.m|午前", Meridiem::Am), ("pm|p.m.|p.m|午後", Meridiem::Pm)];

/// Stores `value` in `field`. Fails if the input has already set that field.
fn set_field<T>(field: &mut Option<T>, value: T) -> Result<()> {
    field.replace(value).map_or(Ok(()), |_| Err(DateTimeError::Unreadable))
}

impl Fields {
    /// Parses all of the normalized `text`.
    pub fn parse(text: &str) -> Result<Self> {
        // Japanese always writes the month before the day.
        let is_month_first = text.contains(|c| ('ぁ'..='鿿').contains(&c));
        let (mut scanner, mut fields) = (Scanner(text), Self::default());
        while !scanner.is_empty() {
            fields.parse_field(&mut scanner, is_month_first)?;
        }
        Ok(fields)
    }

    fn parse_field(&mut self, scanner: &mut Scanner, is_month_first: bool) -> Result<()> {
        if scanner.consume_any_word("tonight|tonite|今夜|今晩") {
            set_field(&mut self.day, DayField::Tonight)?;
            set_field(&mut self.period, DayPeriod::Night)
        } else if let Some((offset, period)) = scanner.parse_keyword(DAY_WORDS) {
            self.period = self.period.or(period);
            set_field(&mut self.day, DayField::Offset(offset))
        } else if let Some(day) = parse_day(scanner, is_month_first) {
            set_field(&mut self.day, day?)
        } else if let Some(week) = scanner.parse_keyword(WEEK_WORDS) {
            set_field(&mut self.week, week)
        } else if let Some(weekday) = parse_weekday(scanner) {
            set_field(&mut self.weekday, weekday)
        } else if let Some(period) = scanner.parse_keyword(PERIOD_WORDS) {
            // `今夜の深夜1時` names the same period twice.
            self.period = self.period.filter(|&previous| previous != period);
            set_field(&mut self.period, period)
        } else if let Some(meridiem) = scanner.parse_keyword(MERIDIEM_WORDS) {
            set_field(&mut self.meridiem, meridiem)
        } else if let Some(time) = scanner.try_parse(parse_time) {
            set_field(&mut self.time, time)
        } else if let Some(minutes) = scanner.try_parse(parse_utc_offset) {
            set_field(&mut self.utc_offset_minutes, minutes)
        } else if scanner.consume_any_word(FILLERS) {
            Ok(())
        } else {
            Err(DateTimeError::Unreadable)
        }
    }
}

fn parse_weekday(scanner: &mut Scanner) -> Option<usize> {
    scanner.parse_name(WEEKDAYS).or_else(|| {
        let weekday =
            JAPANESE_WEEKDAYS.split(' ').position(|name| scanner.consume_any_word(name))?;
        scanner.consume_any_word("曜日|曜");
        Some(weekday)
    })
}

/// Parses a day that contains a number.
fn parse_day(scanner: &mut Scanner, is_month_first: bool) -> Option<Result<DayField>> {
    let mut parsers =
        [parse_day_offset, parse_year_first_date, parse_named_date, parse_day_of_month].into_iter();
    let day = parsers.find_map(|parse| scanner.try_parse(parse)).map(Ok);
    day.or_else(|| scanner.try_parse(|scanner| parse_numeric_date(scanner, is_month_first)))
}

/// Parses `in 3 days` or `3日後`.
fn parse_day_offset(scanner: &mut Scanner) -> Option<DayField> {
    let has_prefix = scanner.consume_any_word("in");
    let count: i16 = scanner.parse_number()?;
    let unit = scanner.parse_keyword(&[("days|day|日", 1), ("weeks|week|週間", 7)])?;
    (has_prefix || scanner.consume_any_word("後"))
        .then(|| DayField::Offset(count.saturating_mul(unit)))
}

/// Parses `2027-02-05`, `2027年2月5日` or `2月5日`.
fn parse_year_first_date(scanner: &mut Scanner) -> Option<DayField> {
    let year = scanner.try_parse(|scanner| {
        scanner.parse_digits(4).filter(|_| scanner.consume_any_word("-|/|.|年"))
    });
    let month = scanner.parse_number_before(if year.is_some() { "-|/|.|月" } else { "月" })?;
    let day = scanner.parse_number()?;
    scanner.consume_any_word("日");
    Some(DayField::Date { year, month, day })
}

/// Parses `5 Feb`, `5th of February` or `Feb 5`, each with an optional year.
fn parse_named_date(scanner: &mut Scanner) -> Option<DayField> {
    let leading_month = scanner.parse_name(MONTHS);
    let day = scanner.parse_number()?;
    scanner.consume_any_word("st|nd|rd|th");
    scanner.consume_any_word("of");
    let month = leading_month.or_else(|| scanner.parse_name(MONTHS))? as i16 + 1;
    Some(DayField::Date { year: scanner.parse_digits(4), month, day })
}

/// Parses `15th`, `15日` or `来月15日`.
fn parse_day_of_month(scanner: &mut Scanner) -> Option<DayField> {
    let month_offset = scanner.parse_keyword(&[("今月", 0), ("来月", 1)]);
    Some(DayField::DayOfMonth {
        month_offset, day: scanner.parse_number_before("st|nd|rd|th|日")?
    })
}

/// Parses `15/2` or `2/15/2027`, where only one order is valid or `is_month_first`.
fn parse_numeric_date(scanner: &mut Scanner, is_month_first: bool) -> Option<Result<DayField>> {
    let (first, second) = (scanner.parse_number_before("/|-")?, scanner.parse_number()?);
    let year = if scanner.consume_any_word("/|-") { Some(scanner.parse_digits(4)?) } else { None };
    Some(match (first, second) {
        (13.., _) => Ok(DayField::Date { year, month: second, day: first }),
        _ if is_month_first || second > 12 || first == second => {
            Ok(DayField::Date { year, month: first, day: second })
        }
        _ => Err(DateTimeError::DayOrMonth),
    })
}

/// Parses `20:00`, `20.30`, `20h30`, `8時半`, `half past 8`, `midnight` or a bare `8`.
fn parse_time(scanner: &mut Scanner) -> Option<TimeField> {
    let named_times = [("12 noon|noon|midday|正午", 12), ("12 midnight|midnight|真夜中", 24)];
    if let Some(hour) = scanner.parse_keyword(&named_times) {
        return Some(TimeField { hour, minute: 0, is_bare: false });
    }
    let fraction =
        scanner.parse_keyword(&[("half past", 30), ("quarter past", 15), ("quarter to", -15)]);
    let hour = scanner.parse_number()?;
    let minute = if fraction.is_some() {
        None
    } else if let Some(minute) = scanner.parse_two_digits_after(":|.") {
        scanner.parse_two_digits_after(":");
        Some(minute)
    } else if scanner.consume_any_word("時") {
        let minute =
            if scanner.consume_any_word("半") { Some(30) } else { scanner.parse_number() };
        scanner.consume_any_word("分");
        minute.or(Some(0))
    // `2h` could as well be a duration.
    } else if hour > 12 && scanner.consume_any_word("h") {
        scanner.parse_digits(2).or(Some(0))
    } else {
        scanner.consume_any_word("o'clock|oclock");
        None
    };
    Some(TimeField { hour, minute: minute.or(fraction).unwrap_or(0), is_bare: minute.is_none() })
}

/// Parses `JST`, `UTC` or `GMT+5:30` as minutes east of UTC.
fn parse_utc_offset(scanner: &mut Scanner) -> Option<i32> {
    if scanner.consume_any_word("jst") {
        return Some(9 * 60);
    }
    scanner.consume_any_word("utc|gmt|z").then_some(())?;
    let Some(sign) = scanner.parse_keyword(&[("+", 1), ("-|−", -1)]) else { return Some(0) };
    let hours = scanner.parse_number::<u8>().filter(|&hours| hours <= 14)?;
    let minutes = scanner.parse_two_digits_after(":").unwrap_or(0);
    (minutes < 60).then(|| sign * (60 * i32::from(hours) + i32::from(minutes)))
}
