//! Read models of a match.

use crate::domain::{
    ChannelLocation, Match, MatchFeedback, MatchId, RatingChange, Timestamp, UserId,
};

/// A match, with all that its board shows.
#[derive(Debug, Clone, PartialEq)]
pub struct MatchDetails {
    pub matchup: Match,
    /// By seat; `None` for the engine, an open seat or an erased member.
    pub names: [Option<String>; 2],
    pub rating_changes: Option<[RatingChange; 2]>,
    pub is_voided: bool,
    pub feedback: Option<MatchFeedback>,
    /// The deadline is within [`COUNTDOWN_LEAD`](super::COUNTDOWN_LEAD).
    pub is_deadline_near: bool,
}

impl MatchDetails {
    pub fn new(matchup: Match, names: [Option<String>; 2]) -> Self {
        Self {
            matchup,
            names,
            rating_changes: None,
            is_voided: false,
            feedback: None,
            is_deadline_near: false,
        }
    }
}

/// What the scheduler knows of a match with a deadline.
#[derive(Debug, Clone, Copy)]
pub struct DueMatch {
    pub id: MatchId,
    pub deadline: Timestamp,
    pub member_ids: [Option<UserId>; 2],
    pub location: ChannelLocation,
    /// False for a challenge that nobody has accepted.
    pub has_started: bool,
}
