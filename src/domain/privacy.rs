//! A user's preferences, and what is retained after an erasure.

use sha2::{Digest, Sha256};

use super::{GuildId, UserId, named};

/// A user's settings that apply in every guild.
#[derive(Debug, Clone, Copy, Default)]
pub struct Preferences {
    pub refuses_challenges: bool,
    pub completed_lessons: u8,
}

named! {
    /// A limit that an erasure must not reset.
    RetainedLimit {
        /// A match with another user that counted toward their daily limit.
        Rated = "rated",
        Casual = "casual",
        /// A challenge to another user that was not played.
        Challenge = "challenge",
        /// The day of a puzzle that the user has seen.
        Puzzle = "puzzle",
        /// An arena or league that the user has entered, where a new entry could score again.
        Arena = "arena",
        /// A problem or race that the user has answered.
        PuzzlePost = "puzzle-post",
    }
}

/// A one-way hash of ids. Fingerprints are stored and exported, so the formulas must not change.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Fingerprint(pub i64);

impl Fingerprint {
    pub fn from_user(user_id: UserId) -> Self {
        Self::hash_text(&format!("dnim user {user_id}"))
    }

    pub fn from_guild(guild_id: GuildId) -> Self {
        Self::hash_text(&format!("dnim guild {guild_id}"))
    }

    /// Identifies `user_id` within `guild_id`, and nowhere else.
    pub fn from_member(guild_id: GuildId, user_id: UserId) -> Self {
        Self::hash_text(&format!("dnim member {guild_id} {user_id}"))
    }

    /// Returns the first 64 bits of the SHA-256 digest of `text`.
    fn hash_text(text: &str) -> Self {
        let digest = Sha256::digest(text);
        Self(i64::from_be_bytes(std::array::from_fn(|index| digest[index])))
    }
}

/// How often a user or a guild has been erased. A backup with a lower count predates an erasure.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ErasureRecord {
    pub fingerprint: Fingerprint,
    pub erasure_count: i64,
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected values are from `printf 'dnim user 1' | sha256sum`, and so on.
    #[test]
    fn fingerprints_are_stable() {
        let fingerprints = [
            Fingerprint::from_user(UserId(1)),
            Fingerprint::from_guild(GuildId(2)),
            Fingerprint::from_member(GuildId(2), UserId(1)),
        ];
        let expected = ["33a5396c82d155a2", "0dd4c18fbd315b34", "ffbc2f8d0158fe21"];
        assert_eq!(fingerprints.map(|fingerprint| format!("{:016x}", fingerprint.0)), expected);
    }
}
