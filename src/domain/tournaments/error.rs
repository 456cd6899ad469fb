//! The reasons for rejecting a tournament request.

use super::DateTimeError;
use crate::domain::{ChannelId, MatchId};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TournamentError {
    Full,
    Closed,
    TimeOver,
    AlreadyStarted,
    AlreadyJoined,
    NotJoined,
    /// The user had entered this tournament before their data was erased.
    EnteredBeforeErasure,
    TooFewEntrants,
    DateTime(DateTimeError),
    WeeklyWithoutStart,
    WeeklyLeague,
    RoundsInOtherFormat,
    MinutesInOtherFormat,
    DaysInOtherFormat,
    NameTooLong,
    OrganiserOnly,
    NoTournament,
    NoActiveMatch,
    ChannelLimit,
    OrganiserLimit,
    UnsupportedTerms,
    UnsupportedChannel,
    NoSearchResult,
    WeeklyForAdmins,
    NotInLeague,
    LeagueNotStarted,
    /// The opponent has withdrawn, or the two already have a result.
    OpponentUnavailable,
    /// With the active match or challenge between the two entrants.
    PairingPending(MatchId),
    /// A league challenge was requested outside this channel and its thread.
    OtherChannel(ChannelId),
    SeriesEnded,
    SeriesFull,
}
