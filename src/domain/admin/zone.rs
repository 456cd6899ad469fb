//! A guild's time zone: an IANA zone, or a fixed offset from UTC.

use jiff::tz::{Offset, TimeZone};

use crate::engine::narrow;

/// The offsets in use, in minutes east of UTC.
const OFFSET_RANGE: std::ops::RangeInclusive<i32> = -12 * 60..=14 * 60;

/// Returns `input` in the form of a lower-case IANA name.
fn normalize_zone_name(input: &str) -> String {
    let input = String::from_iter(input.chars().map(narrow)).to_lowercase();
    match Vec::from_iter(input.split_whitespace()).join("_") {
        name if ["jst", "日本", "日本時間", "東京"].contains(&&*name) => {
            "asia/tokyo".into()
        }
        name => name,
    }
}

/// Parses an offset such as `GMT+9`, `UTC-5:30`, `+0900` or `UTC+5.5`. Positive is east of UTC.
fn parse_offset(input: &str) -> Option<TimeZone> {
    let input = normalize_zone_name(input).replace(['_', '(', ')'], "");
    let input = input.strip_prefix("utc").or(input.strip_prefix("gmt")).unwrap_or(&input);
    let (sign, number) = match input.strip_prefix(['+', '±']) {
        Some(number) => (1, number),
        None => (-1, input.strip_prefix(['-', '−', '–', '—', 'ー'])?),
    };
    if !number.chars().all(|c| matches!(c, '0'..='9' | ':' | '.')) {
        return None;
    }
    let (hours, minutes) = match number.split_once('.') {
        Some((hours, "0")) => (hours, "00"),
        Some((hours, "5" | "50")) => (hours, "30"),
        Some((hours, "75")) => (hours, "45"),
        Some(parts) => parts,
        None if let Some(parts) = number.split_once(':') => parts,
        None if number.len() > 2 => number.split_at(number.len() - 2),
        None => (number, "00"),
    };
    let minutes = minutes.parse::<u8>().ok().filter(|&value| minutes.len() == 2 && value < 60)?;
    let total = sign * (i32::from(hours.parse::<u8>().ok()?) * 60 + i32::from(minutes));
    let offset = Offset::from_seconds(total * 60).ok().filter(|_| OFFSET_RANGE.contains(&total))?;
    Some(TimeZone::fixed(offset))
}

/// Returns whether the sign in the IANA name `name` is inverted. `Etc/GMT+9` is 9 hours behind UTC.
fn is_inverted_name(name: &str) -> bool {
    name.strip_prefix("Etc/GMT").is_some_and(|offset| offset.len() > 1 && &offset[1..] != "0")
}

/// Returns the IANA name of `zone`, if the sign in that name is the opposite of its offset.
pub fn get_inverted_zone_name(zone: &TimeZone) -> Option<&str> {
    zone.iana_name().filter(|name| is_inverted_name(name))
}

/// Returns the names to suggest for `input`: its offset, or else the IANA names that contain it.
pub fn search_zones(input: &str) -> Vec<String> {
    if let Some(zone) = parse_offset(input) {
        return vec![get_zone_name(&zone)];
    }
    let (part, names) = (normalize_zone_name(input), jiff::tz::db().available());
    let names = names.map(|name| name.to_string());
    names.filter(|name| name.to_lowercase().contains(&part) && !is_inverted_name(name)).collect()
}

/// Returns the zone for `input`: an offset, an IANA name, or a part of exactly one IANA name.
pub fn find_zone(input: &str) -> Option<TimeZone> {
    let get_named = |name: &str| TimeZone::get(name).ok().filter(|zone| zone.iana_name().is_some());
    parse_offset(input).or_else(|| get_named(&normalize_zone_name(input))).or_else(|| {
        let [name] = search_zones(input).try_into().ok()?;
        get_named(&name)
    })
}

/// Returns the name to show for `zone`: its IANA name, or an offset such as `UTC+5:30`.
pub fn get_zone_name(zone: &TimeZone) -> String {
    if let Some(name) = zone.iana_name().filter(|name| !is_inverted_name(name)) {
        return name.to_owned();
    }
    let total = zone.to_offset(jiff::Timestamp::UNIX_EPOCH).seconds() / 60;
    let sign = if total < 0 { '-' } else { '+' };
    match (total.abs() / 60, total.abs() % 60) {
        (0, 0) => "UTC".into(),
        (hours, 0) => format!("UTC{sign}{hours}"),
        (hours, minutes) => format!("UTC{sign}{hours}:{minutes:02}"),
    }
}

/// Returns the text that stores `zone`.
pub fn encode_zone(zone: &TimeZone) -> String {
    zone.iana_name().map_or_else(|| get_zone_name(zone), str::to_owned)
}

/// The inverse of [`encode_zone`].
pub fn decode_zone(text: &str) -> Result<TimeZone, jiff::Error> {
    TimeZone::get(text).or_else(|error| parse_offset(text).ok_or(error))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn get_offset_minutes(zone: &TimeZone) -> i32 {
        zone.to_offset(jiff::Timestamp::from_second(1_799_064_000).unwrap()).seconds() / 60
    }

    #[test]
    fn a_positive_offset_is_east_of_utc_and_survives_storage() {
        for (inputs, name, minutes) in [
            (&["GMT+9", "utc+9", "+09:00", "+0900", "+9", " UTC + 9 "][..], "UTC+9", 540),
            (&["ＧＭＴ＋９", "ＵＴＣ　＋０９：００", "(GMT+09:00)", "UTC+9.0"], "UTC+9", 540),
            (&["UTC+5:30", "+530", "GMT+5.5", "GMT+5.30"], "UTC+5:30", 330),
            (&["GMT-5", "UTC−5", "ＵＴＣー５", "-05:00", "Etc/GMT+5"], "UTC-5", -300),
            (&["UTC-3:30"], "UTC-3:30", -210),
            (&["UTC+14"], "UTC+14", 840),
            (&["UTC", "GMT+0", "UTC±0", "-00:00"], "UTC", 0),
            (&["ｊｓｔ", "Ａｓｉａ／Ｔｏｋｙｏ", "東京"], "Asia/Tokyo", 540),
        ] {
            for input in inputs {
                let zone = decode_zone(&encode_zone(&find_zone(input).expect(input))).unwrap();
                assert_eq!((&*get_zone_name(&zone), get_offset_minutes(&zone)), (name, minutes));
            }
        }
    }

    #[test]
    fn an_invalid_offset_matches_no_zone() {
        for input in ["UTC+15", "GMT-13", "+9:60", "+9:3", "++9", "+", "9", "+9山", "+99999", "t+9"]
        {
            assert_eq!(find_zone(input), None, "{input}");
        }
    }
}
