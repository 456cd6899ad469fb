//! Typed ids. They are signed because SQLite's integers are; Discord's ids fit in 63 bits.

use std::fmt;

use rand::{Rng, RngExt};
use serde::{Deserialize, Serialize};

macro_rules! ids {
    ($($(#[$doc:meta])* $name:ident,)+) => {$(
        $(#[$doc])*
        #[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(pub i64);

        impl From<i64> for $name {
            fn from(id: i64) -> Self {
                Self(id)
            }
        }

        impl From<$name> for i64 {
            fn from(id: $name) -> Self {
                id.0
            }
        }

        impl fmt::Display for $name {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    )+};
}

ids! {
    /// A Discord user or, if negative, the alias that replaced an erased one.
    UserId,
    /// A Discord server.
    GuildId,
    ChannelId,
    MessageId,
    MatchId,
    TournamentId,
}

impl UserId {
    pub fn is_erased(self) -> bool {
        self.0 < 0
    }
}

impl GuildId {
    /// The id under which direct messages and user installs are stored. It has no leaderboards.
    pub const DIRECT: Self = Self(0);
}

impl ChannelId {
    /// Replaces the channel of a direct message when its user is erased.
    pub const ERASED: Self = Self(0);
}

/// A channel and its guild.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct ChannelLocation {
    pub guild_id: GuildId,
    pub channel_id: ChannelId,
}

/// A random number in the components of each match, tournament and puzzle post. After a restore
/// from a backup an id can be reused, and this distinguishes the two instances.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct InstanceNonce(pub i64);

impl InstanceNonce {
    /// Never returns zero, which is the nonce of every row from format 1.
    pub fn generate(rng: &mut impl Rng) -> Self {
        Self(rng.random_range(1..1 << (i64::BITS - 2 - ID_BITS)))
    }
}

/// A key is written as one number, with the nonce above this many bits of id.
const ID_BITS: u32 = 40;

/// Identifies a match, a tournament or a puzzle post.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "i64", into = "i64", bound = "Id: Copy + From<i64> + Into<i64>")]
pub struct Key<Id> {
    pub id: Id,
    /// `None` for a typed id, which matches any instance.
    pub nonce: Option<InstanceNonce>,
}

pub type MatchKey = Key<MatchId>;
pub type TournamentKey = Key<TournamentId>;

impl<Id> Key<Id> {
    pub fn from_typed_id(id: Id) -> Self {
        Self { id, nonce: None }
    }

    pub fn matches_nonce(self, nonce: InstanceNonce) -> bool {
        self.nonce.is_none_or(|own| own == nonce)
    }
}

impl<Id: From<i64>> From<i64> for Key<Id> {
    fn from(number: i64) -> Self {
        Self {
            id: (number & ((1 << ID_BITS) - 1)).into(),
            nonce: Some(InstanceNonce(number >> ID_BITS)),
        }
    }
}

impl<Id: Into<i64>> From<Key<Id>> for i64 {
    fn from(key: Key<Id>) -> Self {
        key.id.into() | key.nonce.unwrap_or_default().0 << ID_BITS
    }
}
