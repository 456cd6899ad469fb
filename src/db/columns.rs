//! How domain types are stored in columns.

use sqlx::error::BoxDynError;

use super::StandingsId;
use crate::domain::{
    AdminAction, BoardKind, Category, ChannelId, Day, FirstMover, GuildId, InstanceNonce, Language,
    MatchFormat, MatchId, MessageId, PostFailure, RetainedLimit, RunKind, Score, TimeControl,
    Timestamp, TournamentId, TournamentStatus, UserId,
};
use crate::engine::{Game, Level, Position, Rules, Takes, Variant};

/// Stores each `$type` as a `$stored`.
macro_rules! columns {
    ($stored:ty, |$value:ident| $write:expr, |$raw:ident| $read:expr => $($type:ty),+) => {$(
        impl sqlx::Type<sqlx::Sqlite> for $type {
            fn type_info() -> sqlx::sqlite::SqliteTypeInfo {
                <$stored as sqlx::Type<sqlx::Sqlite>>::type_info()
            }
        }

        impl sqlx::Encode<'_, sqlx::Sqlite> for $type {
            fn encode_by_ref(
                &self,
                buffer: &mut <sqlx::Sqlite as sqlx::Database>::ArgumentBuffer,
            ) -> std::result::Result<sqlx::encode::IsNull, sqlx::error::BoxDynError> {
                let $value = *self;
                <$stored as sqlx::Encode<sqlx::Sqlite>>::encode($write, buffer)
            }
        }

        impl sqlx::Decode<'_, sqlx::Sqlite> for $type {
            fn decode(
                column: sqlx::sqlite::SqliteValueRef<'_>,
            ) -> std::result::Result<Self, sqlx::error::BoxDynError> {
                let $raw = <$stored as sqlx::Decode<sqlx::Sqlite>>::decode(column)?;
                $read.ok_or_else(|| format!("{:?} is not a {}", $raw, stringify!($type)).into())
            }
        }
    )+};
}
pub(super) use columns;

columns!(i64, |id| id.0, |raw| Some(Self(raw)) =>
    UserId, GuildId, ChannelId, MessageId, MatchId, TournamentId, StandingsId, InstanceNonce,
    Timestamp, Day);
columns!(&str, |value| value.name(), |raw| Self::from_name(raw) =>
    AdminAction, BoardKind, Category, FirstMover, Game, Language, MatchFormat, PostFailure,
    RetainedLimit, RunKind, Score, TimeControl, TournamentStatus);
columns!(i64, |level| level.get().into(), |raw| Self::new(raw) => Level);

/// Returns the error for a stored value that is invalid because of `cause`.
pub(super) fn to_decode_error(cause: impl Into<BoxDynError>) -> sqlx::Error {
    sqlx::Error::Decode(cause.into())
}

pub(super) fn decode_stored_position(rules: Rules, text: &str) -> sqlx::Result<Position> {
    Position::parse(rules, text).map_err(to_decode_error)
}

pub(super) fn decode_takes(text: Option<&str>) -> sqlx::Result<Option<Takes>> {
    text.map(str::parse).transpose().map_err(to_decode_error)
}

pub(super) fn decode_rules(game: Game, misere: bool, takes: Option<&str>) -> sqlx::Result<Rules> {
    let takes = decode_takes(takes)?;
    Rules::new(game, misere).and_then(|rules| rules.with_takes(takes)).map_err(to_decode_error)
}

pub(super) fn decode_stored_variant(
    game: Game,
    misere: bool,
    heaps: u8,
    takes: Option<&str>,
) -> sqlx::Result<Variant> {
    Variant::new(decode_rules(game, misere, takes)?, Some(heaps.into())).map_err(to_decode_error)
}

/// Returns the text of a `takes` column.
pub(super) fn encode_takes(rules: Rules) -> Option<String> {
    rules.takes().map(|takes| takes.to_string())
}
