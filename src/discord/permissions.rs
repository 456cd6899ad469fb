//! Discord's permission bits.

use std::borrow::Cow;
use std::ops::Sub;

use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A set of permissions. Its JSON is a decimal string.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Permissions(pub(super) u64);

macro_rules! permissions {
    ($($name:ident = $bit:literal,)+) => {
        impl Permissions {
            $(pub const $name: Self = Self(1 << $bit);)+

            const NAMED: &[(&str, Self)] = &[$((stringify!($name), Self::$name)),+];
        }
    };
}

permissions! {
    ADMINISTRATOR = 3,
    MANAGE_GUILD = 5,
    VIEW_CHANNEL = 10,
    SEND_MESSAGES = 11,
    CREATE_PUBLIC_THREADS = 35,
    SEND_MESSAGES_IN_THREADS = 38,
    USE_EXTERNAL_APPS = 50,
}

impl Permissions {
    pub const fn bits(self) -> u64 {
        self.0
    }

    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    /// Returns whether every bit of `other` is set.
    pub fn contains(self, other: Self) -> bool {
        (other - self).is_empty()
    }

    /// Returns whether this set grants `required`, as Administrator always does.
    pub fn grants(self, required: Self) -> bool {
        self.contains(required) || self.contains(Self::ADMINISTRATOR)
    }

    /// Iterates over the names of the permissions in this set that have a constant.
    pub fn iter_names(self) -> impl Iterator<Item = &'static str> {
        Self::NAMED
            .iter()
            .filter(move |&&(_, permission)| self.contains(permission))
            .map(|&(name, _)| name)
    }
}

impl Sub for Permissions {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }
}

impl Serialize for Permissions {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de> Deserialize<'de> for Permissions {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // The bit field is unbounded. The bot uses no bit above 63.
        let bits = Cow::<str>::deserialize(deserializer)?.parse::<u128>();
        Ok(Self(bits.map_err(D::Error::custom)? as u64))
    }
}
