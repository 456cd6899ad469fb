//! The paging buttons of leaderboards and histories.

use serde::{Deserialize, Serialize};

use super::Component;
use crate::domain::{Category, LeaderboardKind, UserId};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum LeaderboardComponent {
    /// With the season and the page.
    #[serde(rename = "leaderboard")]
    Page(LeaderboardKind, Category, u32, u32),
    /// With the page.
    History(UserId, u32),
}

impl Component for LeaderboardComponent {}
