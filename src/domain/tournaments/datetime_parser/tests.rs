use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;

/// Monday, 4 January 2027, at noon in London.
const NOW: Timestamp = Timestamp(1_799_064_000);

fn parse_at(input: &str, now: Timestamp) -> Result<String> {
    let zone = TimeZone::get("Europe/London").unwrap();
    Ok(parse_datetime(input, now, &zone)?.to_local(&zone).strftime("%m-%d %H:%M").to_string())
}

/// Asserts that each of the `|`-separated inputs of each case parses, at `now`, to that case's time.
#[track_caller]
fn assert_times(now: Timestamp, cases: &[(&str, &str)]) {
    for &(expected, inputs) in cases {
        for input in inputs.split('|') {
            assert_eq!(parse_at(input, now).as_deref(), Ok(expected), "{input}");
        }
    }
}

#[test]
fn accepts_english_notations() {
    assert_times(
        NOW,
        &[
            ("01-04 20:00", "20:00|8pm|8 PM|8 p.m.|today at 20:00|mon 20:00|20.00|20h|20:00:00"),
            (
                "01-04 20:00",
                "tonight 8pm|tonight at 8|8 tonight|this evening at 8|8 in the evening",
            ),
            ("01-04 20:00", "8 o’clock tonight|@ 8pm|8:00\u{202f}PM|8pm sharp"),
            ("01-04 20:30", "8.30pm|20h30|half past 8 pm|tonight 8:30"),
            ("01-04 19:45", "quarter to 8 tonight"),
            ("01-05 00:00", "0:00|12am|midnight|24:00|tonight at midnight|12 midnight|tonight 12"),
            ("01-05 01:00", "tonight 1am|1am"),
            ("01-05 09:30", "9:30|9:30am|tomorrow 09:30|tue 9:30|Tues. 9:30|tmrw morning 9:30"),
            ("01-05 12:00", "12:00|noon|12pm|in 1d|midday|12 noon|tomorrow afternoon 12"),
            ("01-06 20:00", "the day after tomorrow 8pm|in 2 days at 8pm|wed night 8"),
            ("01-07 20:00", "thu 20:00|8pm Thursday|the 7th at 8pm"),
            (
                "01-08 20:00",
                "fri 20:00|20:00 on friday|this friday 8pm|Fridays at 8pm|every fri 8pm",
            ),
            ("01-09 00:00", "friday midnight|fri 24:00"),
            ("01-11 11:00", "mon 11:00|next monday 11am"),
            (
                "01-15 20:00",
                "fri next week 8pm|next week on Friday at 20:00|15/1 20:00|1/15/2027 8pm",
            ),
            ("01-04 12:30", "in 30m|In 30 minutes|in half an hour|+30m|30 mins from now"),
            (
                "01-04 13:30",
                "in 1h30m|in 1 hour and 30 min|in 90m|in 1.5 hours|in an hour and a half",
            ),
            ("01-18 12:00", "in two weeks"),
            ("02-05 20:00", "2027-02-05 20:00|2027/2/5 8pm|2027-02-05T20:00|Fri, 5 Feb 20:00"),
            ("02-05 20:00", "feb 5th 20:00|Feb 5th, 20:00|20:00 feb 5th|5th of February at 8pm"),
            ("02-05 20:00", "Friday, 5 February 2027 20:00|Friday, February 5, 2027 at 8:00 PM"),
            ("03-29 20:00", "29 march 20:00|29 march 19:00 UTC"),
        ],
    );
}

#[test]
fn accepts_japanese_notations() {
    assert_times(
        NOW,
        &[
            ("01-04 20:00", "２０：００|20時|午後8時|夜8時|PM8:00|二十時|20:00〜|本日20時開始"),
            ("01-04 21:00", "今夜9時|今晩の九時から|今日の夜9時|今夜21時"),
            ("01-04 13:00", "昼1時|お昼の1時"),
            ("01-04 17:30", "夕方5時半|十七時三十分"),
            ("01-05 00:00", "24時|今夜12時|深夜0時|午前0時|真夜中|今日の24時|今夜零時"),
            ("01-05 01:30", "25時半|25:30|深夜1時半|今夜の深夜1時30分"),
            ("01-05 09:30", "明日の9時半|9時30分|明日の朝9時半|明朝9:30|あす午前9時30"),
            ("01-05 12:00", "24時間後|正午|明日の昼12時|午後0時"),
            ("01-06 10:00", "明後日10時|2日後の十時"),
            (
                "01-08 20:00",
                "ＦＲＩ　２０：００|金曜 20時|金曜２０時から|今週の金曜日 夜8時|毎週金曜20時",
            ),
            ("01-08 20:00", "8日 20時|1/8(金) 20:00|今月8日20時|次の金曜20時"),
            ("01-09 01:00", "金曜25時|金曜の深夜1時"),
            ("01-11 11:00", "月曜日 11時|来週の月曜11時"),
            ("01-22 20:00", "再来週の金曜20時"),
            ("01-04 12:30", "３０分後|あと30分|今から30分後|三十分後に"),
            ("01-04 13:30", "1時間半後|1時間30分後"),
            ("02-05 20:00", "2月5日 20時|２０２７年２月５日（金）２０時|2/5 20時|来月5日 20時"),
            ("02-03 20:00", "3日 20時"),
        ],
    );
}

#[test]
fn accepts_timestamps_and_other_zones() {
    let inputs = "<t:1799438400:F>|<t:1799438400>|`<t:1799438400:R>`|\
        <t:1799438400:F> (<t:1799438400:R>)|2027-01-08T20:00:00Z|2027-01-09T05:00+09:00|\
        sat 5:00 JST|fri 15:00 UTC-5|sat 1:30am GMT+5:30";
    assert_times(NOW, &[("01-08 20:00", inputs)]);
}

#[test]
fn after_midnight_tonight_means_the_current_night() {
    let half_past_midnight = NOW + Seconds::minutes(12 * 60 + 30);
    assert_times(
        half_past_midnight,
        &[("01-05 01:00", "tonight 1am|25時|深夜1時|月曜25時"), ("01-05 20:00", "tonight 8pm")],
    );
}

#[test]
fn rejects_with_the_specific_error() {
    for (expected, inputs) in [
        (DateTimeError::Unreadable, "|soon|20:0|in|in -5m|20:00 est|8pm 9pm|来週20時|<t:>|2h"),
        (DateTimeError::Unreadable, "2027-02-05 09:00-10:00|today tomorrow 8pm|20:00 utc+15"),
        (DateTimeError::NoTime, "fri|2027-02-05|明日|tonight|5日"),
        (DateTimeError::BareHour, "20|fri 20|tomorrow at 8|8 o'clock"),
        (DateTimeError::DayOrMonth, "2/5 20:00|05-02-2027 20:00"),
        (DateTimeError::AmbiguousWeek, "next fri 20:00"),
        (DateTimeError::Immediate, "now|今すぐ"),
        (DateTimeError::NoSuchDate, "2027-02-30 20:00|13月1日 9時|32日 9時"),
        (DateTimeError::NoSuchTime, "30:00|20:60|13am|999時|tonight 8am|朝20時"),
        (DateTimeError::WrongWeekday, "thu 2027-02-05 20:00|tomorrow fri 8pm"),
        (DateTimeError::ClockChange, "2027-03-28 01:30|2027-10-31 01:30|3月27日 25時半"),
        (DateTimeError::Past(NOW), "in 0m|today 12:00|2027-01-04 12:00|<t:1799064000:F>"),
        (DateTimeError::TooFar, "in 181d|2028-01-01 9:00|9999-12-31 29:59|<t:99999999999999999:F>"),
    ] {
        for input in inputs.split('|') {
            assert_eq!(parse_at(input, NOW), Err(expected), "{input}");
        }
    }
    assert!(parse_at("in 180d", NOW).is_ok());
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(12),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn any_input_is_rejected_or_within_the_accepted_range(
        input in "([0-9]{1,5}|[-:/.+ 時年月日分半後十夜]|in|pm|fri|feb|h|utc|<t:|\\PC){0,9}"
    ) {
        if let Ok(time) = parse_datetime(&input, NOW, &TimeZone::UTC) {
            prop_assert!(NOW < time && time <= NOW + Seconds::days(MAX_DAYS_AHEAD));
        }
    }
}
