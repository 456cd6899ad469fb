//! The buttons of a board.

use serde::{Deserialize, Serialize};

use super::Component;
use crate::domain::{Match, MatchKey};

/// A match, and its revision when the component was rendered.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct MatchRevision(pub MatchKey, pub u32);

impl MatchRevision {
    pub fn from_match(matchup: &Match) -> Self {
        Self(matchup.get_key(), matchup.revision)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MatchComponent {
    Accept(MatchRevision),
    Decline(MatchRevision),
    Cancel(MatchRevision),
    Ready(MatchRevision),
    Hint(MatchKey),
    Undo(MatchRevision),
    Resign(MatchKey),
    /// With the [`Match::get_game_stage`] at which the player was asked.
    #[serde(rename = "resign_sure")]
    ConfirmResign(MatchKey, u32),
    Rematch(MatchKey),
    #[serde(rename = "easy")]
    StartEasyGame,
    /// Starts a game at the level above the one that was beaten in this match.
    #[serde(rename = "step_up")]
    StartNextLevel(MatchKey),
    /// Shows a private board, or a private copy of a public one in the caller's language.
    #[serde(rename = "translate")]
    ShowPrivately(MatchKey),
}

impl Component for MatchComponent {}
