//! The organiser's options: the variant, the pairing system and the start time.

use jiff::tz::TimeZone;
use serde::{Deserialize, Serialize};

use super::{TournamentError, parse_datetime};
use crate::domain::{Seconds, Terms, TimeControl, Timestamp, named};
use crate::engine::Variant;

pub const MAX_NAME_LENGTH: usize = 60;
pub const MAX_ROUNDS: u32 = 12;
pub const MAX_ARENA_MINUTES: u32 = 180;
pub const MAX_LEAGUE_DAYS: u32 = 180;
const DEFAULT_ARENA_MINUTES: u32 = 45;
const DEFAULT_LEAGUE_DAYS: u32 = 14;

/// A weekly series stops after this many consecutive lapses.
const MAX_LAPSES: u8 = 3;

named! {
    TournamentFormat {
        Rounds = "rounds",
        Arena = "arena",
        League = "league",
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PairingSystem {
    /// With the number of rounds, or `None` to derive it from the number of entrants.
    Rounds(Option<usize>),
    /// With the duration for which idle entrants are paired.
    Arena(Seconds),
    /// With the duration for which entrants may challenge each other.
    League(Seconds),
}

impl PairingSystem {
    fn from_options(options: &TournamentOptions) -> Result<Self, TournamentError> {
        let TournamentOptions { rounds, minutes, days, .. } = *options;
        let format = options.format.unwrap_or(TournamentFormat::Rounds);
        let format_options = [
            (rounds, TournamentFormat::Rounds, TournamentError::RoundsInOtherFormat),
            (minutes, TournamentFormat::Arena, TournamentError::MinutesInOtherFormat),
            (days, TournamentFormat::League, TournamentError::DaysInOtherFormat),
        ];
        for (value, required_format, error) in format_options {
            if value.is_some() && format != required_format {
                return Err(error);
            }
        }
        Ok(match format {
            TournamentFormat::Rounds => Self::Rounds(rounds.map(|rounds| rounds as usize)),
            TournamentFormat::Arena => {
                Self::Arena(Seconds::minutes(minutes.unwrap_or(DEFAULT_ARENA_MINUTES).into()))
            }
            TournamentFormat::League if options.is_weekly => {
                return Err(TournamentError::WeeklyLeague);
            }
            TournamentFormat::League => {
                Self::League(Seconds::days(days.unwrap_or(DEFAULT_LEAGUE_DAYS).into()))
            }
        })
    }

    pub fn get_format(self) -> TournamentFormat {
        match self {
            Self::Rounds(_) => TournamentFormat::Rounds,
            Self::Arena(_) => TournamentFormat::Arena,
            Self::League(_) => TournamentFormat::League,
        }
    }

    /// Returns the duration of an arena or a league.
    pub fn get_duration(self) -> Option<Seconds> {
        match self {
            Self::Rounds(_) => None,
            Self::Arena(duration) | Self::League(duration) => Some(duration),
        }
    }
}

/// A weekday and local time in the guild's zone, so that daylight saving time does not shift it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct WeeklySchedule {
    pub weekday: usize,
    pub hour: i8,
    pub minute: i8,
    /// The number of consecutive lapses before this tournament.
    pub lapses: u8,
}

/// The unvalidated options of `/nim tournament open`.
#[derive(Debug, Clone, Default)]
pub struct TournamentOptions {
    pub format: Option<TournamentFormat>,
    pub name: Option<String>,
    pub starts: Option<String>,
    pub is_weekly: bool,
    pub minutes: Option<u32>,
    pub rounds: Option<u32>,
    pub days: Option<u32>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TournamentPlan {
    pub name: Option<String>,
    pub variant: Variant,
    pub clock: TimeControl,
    /// Whether the matches are rated, where the variant allows.
    pub is_rated: bool,
    pub system: PairingSystem,
    /// `None` leaves the start to the organiser.
    pub starts_at: Option<Timestamp>,
    pub weekly: Option<WeeklySchedule>,
}

impl TournamentPlan {
    /// Validates `options`, and parses their start time in `zone`.
    pub fn new(
        options: &TournamentOptions,
        terms: &Terms,
        now: Timestamp,
        zone: &TimeZone,
    ) -> Result<Self, TournamentError> {
        let system = PairingSystem::from_options(options)?;
        let starts_at = options.starts.as_ref().map(|text| parse_datetime(text, now, zone));
        let starts_at = starts_at.transpose().map_err(TournamentError::DateTime)?;
        let weekly = match starts_at {
            _ if !options.is_weekly => None,
            Some(first_start) => Some(WeeklySchedule::from_timestamp(first_start, zone)),
            None => return Err(TournamentError::WeeklyWithoutStart),
        };
        let name = options.name.as_deref().map(normalize_name).filter(|name| !name.is_empty());
        if name.as_ref().is_some_and(|name| name.chars().count() > MAX_NAME_LENGTH) {
            return Err(TournamentError::NameTooLong);
        }
        let Terms { variant, clock, rated, .. } = *terms;
        Ok(Self { name, variant, clock, is_rated: rated, system, starts_at, weekly })
    }

    /// Returns whether the series continues after this tournament, given whether it `has_lapsed`.
    pub fn has_successor(&self, has_lapsed: bool) -> bool {
        self.weekly.is_some_and(|weekly| !has_lapsed || weekly.lapses + 1 < MAX_LAPSES)
    }

    /// Returns the plan of the series' next tournament, if there is one.
    pub(super) fn plan_next_week(
        &self,
        has_lapsed: bool,
        now: Timestamp,
        zone: &TimeZone,
    ) -> Option<Self> {
        let weekly = self.weekly.filter(|_| self.has_successor(has_lapsed))?;
        // Neither an early start nor a change of zone may schedule the same week twice.
        let lower_bound = now.max(self.starts_at? + Seconds::days(3));
        let day = lower_bound.to_day(zone).find_next_weekday(weekly.weekday);
        let times = [day, day + 7].map(|day| day.to_timestamp(weekly.hour, weekly.minute, zone));
        let lapses = if has_lapsed { weekly.lapses + 1 } else { 0 };
        Some(Self {
            starts_at: times.into_iter().find(|&time| time > lower_bound),
            weekly: Some(WeeklySchedule { lapses, ..weekly }),
            ..self.clone()
        })
    }
}

impl WeeklySchedule {
    fn from_timestamp(time: Timestamp, zone: &TimeZone) -> Self {
        let (weekday, local) = (time.to_day(zone).get_weekday(), time.to_local(zone));
        Self { weekday, hour: local.hour(), minute: local.minute(), lapses: 0 }
    }
}

/// Returns `name` on one line, with single spaces.
fn normalize_name(name: &str) -> String {
    let words = name.split(|c: char| c.is_whitespace() || c.is_control());
    words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ")
}
