//! A guild's settings, admin log and exported records.

mod zone;

pub use zone::*;

use jiff::tz::TimeZone;

use super::{
    Category, ChannelId, Language, MatchId, Score, Timestamp, TournamentId, UserId, named,
};
use crate::engine::Level;

named! {
    /// The kind of an entry in a guild's admin log.
    AdminAction {
        End = "end",
        Void = "void",
        Bar = "bar",
        Unbar = "unbar",
        Season = "season",
        Erase = "erase",
    }
}

#[derive(Debug, Clone)]
pub struct GuildSettings {
    /// The language of public messages. `None` uses that of the user who starts a match.
    pub language: Option<Language>,
    pub zone: TimeZone,
    pub season: u32,
    /// The channels in which the bot may post. An empty list allows all.
    pub channel_ids: Vec<ChannelId>,
    /// The guild's data is being deleted.
    pub is_erasing: bool,
}

impl Default for GuildSettings {
    fn default() -> Self {
        Self {
            language: None,
            zone: TimeZone::UTC,
            season: 1,
            channel_ids: vec![],
            is_erasing: false,
        }
    }
}

impl GuildSettings {
    /// Returns whether `channel_id` or `parent_id` is allowed. The parent is a thread's channel, or a
    /// channel's category, which stored settings can list.
    pub fn allows_channel(&self, channel_id: ChannelId, parent_id: Option<ChannelId>) -> bool {
        let is_match = |&id: &ChannelId| id == channel_id || Some(id) == parent_id;
        self.channel_ids.is_empty() || self.channel_ids.iter().any(is_match)
    }
}

#[derive(Debug, Clone, Copy)]
pub struct AdminLogEntry {
    pub created_at: Timestamp,
    pub admin_id: UserId,
    pub action: AdminAction,
    /// A match, a user or a season, according to `action`.
    pub subject: Option<i64>,
}

/// A row of a season's exported standings.
#[derive(Debug, Clone)]
pub struct StandingRow {
    pub category: Category,
    /// The rank by rating, for a user who has one.
    pub rank: Option<u32>,
    pub user_id: UserId,
    pub name: Option<String>,
    pub rating: Option<f64>,
    pub deviation: Option<f64>,
    pub played: u32,
    pub wins: u32,
    pub level: u8,
}

/// A row of a season's exported results, from the host's side. An erased user has no name.
#[derive(Debug, Clone)]
pub struct ResultRow {
    pub match_id: MatchId,
    pub finished_at: Timestamp,
    pub category: Category,
    pub user_id: UserId,
    pub name: Option<String>,
    pub opponent_id: Option<UserId>,
    pub opponent_name: Option<String>,
    pub level: Option<Level>,
    pub score: Score,
    pub is_rated: bool,
    pub is_voided: bool,
    pub tournament_id: Option<TournamentId>,
}

/// Why a request about administration was rejected.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AdminError {
    AdminsOnly,
    UnknownZone,
    TooManyChannels(usize),
    LastChannel,
    NothingToVoid,
    AlreadyDone,
}
