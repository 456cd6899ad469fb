//! The meaning of each button, menu and modal. Its `custom_id` is that value as JSON.
//!
//! Posted messages keep their ids, so a variant's name and shape are a stored format. Names must be
//! unique across the features' enums.

mod admin;
mod analysis;
mod leaderboards;
mod lessons;
mod matches;
mod privacy;
mod puzzles;
mod tournaments;

pub use admin::*;
pub use analysis::*;
pub use leaderboards::*;
pub use lessons::*;
pub use matches::*;
pub use privacy::*;
pub use puzzles::*;
pub use tournaments::*;
#[cfg(test)]
mod tests;

use serde::{Deserialize, Serialize};

use crate::discord::{Button, ButtonStyle};
use crate::domain::{LineCode, MatchKey};

/// What a `custom_id` asks for.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum ComponentAction {
    Move(MoveComponent),
    Match(MatchComponent),
    Tournament(TournamentComponent),
    Puzzle(PuzzleComponent),
    Analysis(AnalysisComponent),
    Lesson(LessonComponent),
    Leaderboard(LeaderboardComponent),
    Privacy(PrivacyComponent),
    Admin(AdminComponent),
    Prompt(PromptComponent),
}

impl ComponentAction {
    /// Returns `None` if `custom_id` is not the JSON of a `ComponentAction`.
    pub fn parse(custom_id: &str) -> Option<Self> {
        serde_json::from_str(custom_id).ok()
    }
}

/// A value that can be written into a `custom_id`.
pub trait Component: Serialize {
    fn to_custom_id(&self) -> String {
        serde_json::to_string(self).expect("components hold no maps")
    }

    fn to_button(&self, label: String) -> Button {
        Button { id: self.to_custom_id(), label, style: ButtonStyle::Secondary, disabled: false }
    }

    fn to_primary_button(&self, label: String) -> Button {
        Button { style: ButtonStyle::Primary, ..self.to_button(label) }
    }

    fn to_danger_button(&self, label: String) -> Button {
        Button { style: ButtonStyle::Danger, ..self.to_button(label) }
    }
}

/// The position in which a move is to be played.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MoveTarget {
    Match(MatchRevision),
    /// The first exercise of the lesson with this index.
    Lesson(usize),
    /// A later exercise, with the indexes of its lesson and of itself.
    Exercise(usize, usize),
    /// An analysis board.
    Line(LineCode),
    /// The position before the move with this index in a review.
    Retry(MatchKey, usize),
    #[serde(untagged)]
    Puzzle(PuzzleTarget),
}

/// The components that enter a move, on any board.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MoveComponent {
    /// A menu whose values are moves. The number only keeps the ids in one message distinct.
    Pick(MoveTarget, usize),
    /// A menu whose values are pages of moves.
    Pages(MoveTarget),
    /// In 21, counts to this number.
    #[serde(rename = "say")]
    Count(MoveTarget, u64),
    #[serde(rename = "type")]
    OpenModal(MoveTarget),
    #[serde(rename = "typed")]
    SubmitModal(MoveTarget),
}

impl MoveComponent {
    pub fn get_target(&self) -> &MoveTarget {
        let (Self::Pick(target, _)
        | Self::Pages(target)
        | Self::Count(target, _)
        | Self::OpenModal(target)
        | Self::SubmitModal(target)) = self;
        target
    }
}

impl Component for MoveComponent {}

/// The button that every confirmation prompt shares.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PromptComponent {
    Dismiss,
}

impl Component for PromptComponent {}
