//! Messages for rejected tournament requests.

use crate::bot::views::text::format_full_time;
use crate::domain::{
    DateTimeError, Language, MAX_DAYS_AHEAD, MAX_ENTRANTS, MAX_NAME_LENGTH, MAX_SERIES_SUBSCRIBERS,
    TournamentError,
};
use crate::i18n::t;
use crate::service::{MAX_CHANNEL_TOURNAMENTS, MAX_ORGANISER_TOURNAMENTS};

pub fn format_tournament_error(language: Language, error: TournamentError) -> String {
    match error {
        TournamentError::OrganiserOnly => t!(language, "error-organiser-only"),
        TournamentError::NoTournament => t!(language, "error-no-tournament"),
        TournamentError::NoActiveMatch => t!(language, "error-no-tournament-match"),
        TournamentError::ChannelLimit => {
            t!(language, "error-channel-tournament-limit", max = MAX_CHANNEL_TOURNAMENTS)
        }
        TournamentError::OrganiserLimit => {
            t!(language, "error-organiser-limit", max = MAX_ORGANISER_TOURNAMENTS)
        }
        TournamentError::UnsupportedTerms => t!(language, "error-tournament-terms"),
        TournamentError::UnsupportedChannel => t!(language, "error-tournament-channel"),
        TournamentError::NoSearchResult => t!(language, "error-no-such-tournament"),
        TournamentError::WeeklyForAdmins => t!(language, "error-weekly-for-admins"),
        TournamentError::Full => t!(language, "error-tournament-full", max = MAX_ENTRANTS),
        TournamentError::Closed => t!(language, "error-tournament-closed"),
        TournamentError::AlreadyStarted => t!(language, "error-tournament-started"),
        TournamentError::AlreadyJoined => t!(language, "error-already-entered"),
        TournamentError::NotJoined => t!(language, "error-not-entered"),
        TournamentError::TooFewEntrants => t!(language, "error-too-few-entrants"),
        TournamentError::TimeOver => t!(language, "error-tournament-time-over"),
        TournamentError::EnteredBeforeErasure => t!(language, "error-entered-before-erasure"),
        TournamentError::DateTime(cause) => format_datetime_error(language, cause),
        TournamentError::WeeklyWithoutStart => t!(language, "error-weekly-without-start"),
        TournamentError::WeeklyLeague => t!(language, "error-weekly-league"),
        TournamentError::RoundsInOtherFormat => t!(language, "error-rounds-in-other-format"),
        TournamentError::MinutesInOtherFormat => t!(language, "error-minutes-in-other-format"),
        TournamentError::DaysInOtherFormat => t!(language, "error-days-in-other-format"),
        TournamentError::NotInLeague => t!(language, "error-not-in-league"),
        TournamentError::LeagueNotStarted => t!(language, "error-league-not-started"),
        TournamentError::OpponentUnavailable => t!(language, "error-league-opponent-unavailable"),
        TournamentError::PairingPending(id) => {
            t!(language, "error-league-pairing-pending", id = id)
        }
        TournamentError::OtherChannel(id) => {
            t!(language, "error-league-other-channel", channel = id)
        }
        TournamentError::SeriesEnded => t!(language, "error-series-ended"),
        TournamentError::SeriesFull => {
            t!(language, "error-series-full", max = MAX_SERIES_SUBSCRIBERS)
        }
        TournamentError::NameTooLong => {
            t!(language, "error-tournament-name-too-long", max = MAX_NAME_LENGTH)
        }
    }
}

fn format_datetime_error(language: Language, error: DateTimeError) -> String {
    match error {
        DateTimeError::Unreadable => t!(language, "error-datetime-unreadable"),
        DateTimeError::NoTime => t!(language, "error-datetime-no-time"),
        DateTimeError::DayOrMonth => t!(language, "error-datetime-day-or-month"),
        DateTimeError::BareHour => t!(language, "error-datetime-bare-hour"),
        DateTimeError::AmbiguousWeek => t!(language, "error-datetime-ambiguous-week"),
        DateTimeError::Immediate => t!(language, "error-datetime-immediate"),
        DateTimeError::NoSuchDate => t!(language, "error-datetime-no-such-date"),
        DateTimeError::NoSuchTime => t!(language, "error-datetime-no-such-time"),
        DateTimeError::WrongWeekday => t!(language, "error-datetime-wrong-weekday"),
        DateTimeError::ClockChange => t!(language, "error-datetime-clock-change"),
        DateTimeError::Past(time) => {
            t!(language, "error-datetime-past", when = format_full_time(language, time))
        }
        DateTimeError::TooFar => t!(language, "error-datetime-too-far", days = MAX_DAYS_AHEAD),
    }
}
