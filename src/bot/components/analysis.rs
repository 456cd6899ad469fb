//! The components of analyses and reviews.

use serde::{Deserialize, Serialize};

use super::Component;
use crate::domain::{LineCode, MatchKey};

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum AnalysisComponent {
    /// With the move's index, and a number that only keeps the ids in one message distinct.
    Review(MatchKey, Option<usize>, u8),
    /// Acts on the move with this index in a review.
    ReviewMove(MatchKey, usize, ReviewAction),
    #[serde(rename = "analysis_board")]
    Board(LineCode),
    #[serde(rename = "analysis_details")]
    Details(LineCode),
    /// Starts a game against the engine from the line's current position.
    #[serde(rename = "analysis_play")]
    Play(LineCode),
    /// With whether to show Grundy values.
    #[serde(rename = "plot_line")]
    PlotLine(LineCode, bool),
    /// The plot button of formats 1 and 2: the game's name, misère, the heaps, and whether to show
    /// Grundy values.
    Plot(String, bool, Vec<u64>, bool),
}

impl Component for AnalysisComponent {}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ReviewAction {
    Retry,
    /// Shows the winning moves that were missed.
    Reveal,
    Analyze,
    Share,
}
