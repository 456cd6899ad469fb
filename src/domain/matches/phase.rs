//! The players, phases and errors of a match.

use serde::{Deserialize, Serialize};

use crate::domain::{Seat, Timestamp, UserId, named};
use crate::engine::{IllegalMove, Level};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Player {
    Member(UserId),
    Engine(Level),
    /// The empty seat of a seek.
    Anyone,
}

impl Player {
    pub fn as_member(self) -> Option<UserId> {
        if let Self::Member(user) = self { Some(user) } else { None }
    }

    pub fn as_level(self) -> Option<Level> {
        if let Self::Engine(level) = self { Some(level) } else { None }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Phase {
    Offered,
    /// The next start stays hidden until both seats have pressed Ready, at these times.
    #[serde(rename = "gathering")]
    ReadyCheck {
        ready: [Option<Timestamp>; 2],
    },
    /// A seat that is `away` may not have seen the board, and has extra time for its next move.
    Playing {
        away: Option<Seat>,
    },
    Over(Verdict),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    Won(Seat),
    Drawn,
    /// In a tournament, only this seat (or neither) came to play.
    Walkover(Option<Seat>),
    Aborted,
    Declined,
    Cancelled,
    Expired,
    /// Ended by an admin, or with its tournament.
    Stopped,
    /// The deadline passed while the board was unreachable.
    Abandoned,
    /// A restore from a backup reopened the match, and nobody played on.
    Interrupted,
}

/// Why an action in a match is rejected.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum MatchError {
    NotAPlayer,
    NotYourTurn,
    OwnChallenge,
    NotYourChallenge,
    NotStarted,
    AlreadyStarted,
    Finished,
    EngineGamesOnly,
    NothingToUndo,
    Illegal(IllegalMove),
}

named! {
    /// How the bot can reach a match's board.
    BoardKind {
        /// A public message in a channel that has the bot.
        Channel = "channel",
        /// A message of a user install, which only interaction tokens can edit.
        UserInstall = "user-install",
        /// Ephemeral messages, which only their own components update.
        Private = "private",
    }
}
