//! Ratings, standings, leaderboards and users' histories.

mod rating;
mod standing;

pub use rating::*;
pub use standing::*;

use serde::{Deserialize, Serialize};

use super::{Accuracy, ChannelId, GuildId, Language, MatchId, MessageId, Timestamp, UserId, named};

/// The number of rows on a page of a list.
pub const PAGE_SIZE: usize = 10;

/// Identifies the results from which one set of standings is computed.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct StandingsKey {
    pub guild_id: GuildId,
    pub season: u32,
    pub category: Category,
}

named! {
    /// What a leaderboard ranks by.
    LeaderboardKind {
        Rating = "rating",
        Wins = "wins",
        Ladder = "ladder",
        Puzzle = "puzzle",
        // These have the names of the `RunKind`s that they rank.
        Practice = "practice",
        PracticeFour = "practice4",
        PracticeSubtraction = "practice-subtraction",
        Rush = "rush",
        RushFour = "rush4",
        RushSubtraction = "rush-subtraction",
    }
}

impl LeaderboardKind {
    /// Returns whether each category and season has its own leaderboard of this kind.
    pub fn is_seasonal(self) -> bool {
        matches!(self, Self::Rating | Self::Wins | Self::Ladder)
    }
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum LeaderboardScore {
    // `lower_bound` is the sort key: `value` minus twice the deviation.
    Rating { value: f64, lower_bound: f64 },
    Wins { wins: u32, played: u32 },
    Ladder { level: u8, streak: u32 },
    Puzzle { solved: u32, best_streak: u32 },
    Practice { best: u32 },
    Rush { best: u32 },
}

#[derive(Debug, Clone, PartialEq)]
pub struct LeaderboardRow {
    /// Starts at 1. Users with equal scores share a rank.
    pub rank: u32,
    pub user_id: UserId,
    pub name: Option<String>,
    pub score: LeaderboardScore,
}

#[derive(Debug, Clone, Default)]
pub struct Leaderboard {
    pub rows: Vec<LeaderboardRow>,
    pub has_next: bool,
    /// The row of the user who asked, on whichever page it is.
    pub own_row: Option<LeaderboardRow>,
}

/// A rating over time.
pub type RatingHistory = Vec<(Timestamp, f64)>;

/// An entry of a user's history.
#[derive(Debug, Clone)]
pub struct PastResult {
    pub match_id: MatchId,
    pub category: Category,
    pub entry: ResultEntry,
    pub opponent_name: Option<String>,
    pub rating_change: Option<RatingChange>,
    pub is_voided: bool,
}

/// A user's results in a guild, except voided ones, oldest first.
#[derive(Debug, Clone, Default)]
pub struct CareerStats {
    pub against_members: Vec<Score>,
    pub against_engine: Vec<Score>,
    /// Against the user who views the profile.
    pub against_viewer: Vec<Score>,
    pub accuracy: Accuracy,
}

/// Where a finished season's podium is posted.
#[derive(Debug, Clone, Copy)]
pub struct SeasonPost {
    pub season: u32,
    pub channel_id: ChannelId,
    pub language: Language,
    pub message_id: Option<MessageId>,
}

/// The outbox jobs that concern leaderboards.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LeaderboardJob {
    /// Posts or corrects the podium of the season with this number.
    SeasonPodium(GuildId, u32),
}

/// Why a request about leaderboards was rejected.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LeaderboardError {
    NoSuchSeason(u32),
    NoSuchLeaderboard,
}
