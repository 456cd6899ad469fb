//! Discord's ids, which its JSON writes as decimal strings.

use std::borrow::Cow;
use std::fmt;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer};

/// A positive id of type `Id`, deserialized from a decimal string.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Snowflake<Id>(pub Id);

impl<'de, Id: From<i64>> Deserialize<'de> for Snowflake<Id> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = Cow::<str>::deserialize(deserializer)?;
        parse_snowflake(&text).map(Self).ok_or_else(|| D::Error::custom("invalid snowflake"))
    }
}

/// Any object of which only the id is needed.
#[derive(Deserialize)]
#[serde(bound = "Id: From<i64>")]
pub(super) struct IdPayload<Id> {
    pub id: Snowflake<Id>,
}

/// Parses `text` as a positive id.
pub(super) fn parse_snowflake<Id: From<i64>>(text: &str) -> Option<Id> {
    text.parse().ok().filter(|&id| id > 0).map(Id::from)
}

/// Deserializes a field that holds an id, for `#[serde(deserialize_with)]`.
pub(super) fn deserialize_snowflake<'de, D: Deserializer<'de>, Id: From<i64>>(
    deserializer: D,
) -> Result<Id, D::Error> {
    Ok(Snowflake::deserialize(deserializer)?.0)
}

/// The id of an application, which is also the id of its bot user.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ApplicationId(pub i64);

impl From<i64> for ApplicationId {
    fn from(id: i64) -> Self {
        Self(id)
    }
}

impl fmt::Display for ApplicationId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
