//! Which changes to a match need a ping, because an edit notifies nobody.

use serde::{Deserialize, Serialize};

use crate::domain::{
    IDLE_THRESHOLD, Match, MatchId, MessageId, Phase, Seat, Seconds, TimeControl, Timestamp,
    UserId, Verdict,
};

/// How long before a daily clock runs out its player is warned.
const DAILY_WARNING_LEAD: Seconds = Seconds::minutes(3 * 60);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Ping {
    Challenged,
    Accepted,
    /// A game has started, and this seat pressed Ready long before.
    Begun(Seat),
    /// A daily clock has started.
    Turn(Seat),
    /// A daily game has ended while this seat was away.
    Result(Seat),
}

impl Ping {
    pub fn get_recipient(self) -> Seat {
        match self {
            Self::Challenged => Seat::Guest,
            Self::Accepted => Seat::Host,
            Self::Begun(seat) | Self::Turn(seat) | Self::Result(seat) => seat,
        }
    }
}

impl Match {
    /// Returns whether this is a daily match between members, who are not expected to be watching.
    pub fn is_correspondence(&self) -> bool {
        self.terms.clock == TimeControl::Daily && self.guest.as_member().is_some()
    }

    /// Returns the ping for the change that `actor` made to `before`.
    pub fn find_ping_since(&self, before: &Self, actor: UserId, now: Timestamp) -> Option<Ping> {
        let opponent = self
            .find_seat(actor)
            .ok()
            .filter(|_| self.is_correspondence())
            .map(|seat| seat.get_opponent());
        match (before.phase, self.phase) {
            _ if self.revision == before.revision => None,
            (_, Phase::Over(Verdict::Won(_) | Verdict::Drawn)) => opponent.map(Ping::Result),
            (_, Phase::Over(_)) => None,
            (Phase::Offered, _) if self.created_at + IDLE_THRESHOLD < now => Some(Ping::Accepted),
            (Phase::ReadyCheck { .. }, Phase::Playing { away: Some(seat) }) => {
                Some(Ping::Begun(seat))
            }
            _ => opponent.filter(|&seat| self.is_ping_current(Ping::Turn(seat))).map(Ping::Turn),
        }
    }

    /// Returns whether a delayed `ping` is still true.
    pub fn is_ping_current(&self, ping: Ping) -> bool {
        match ping {
            Ping::Turn(seat) => self.get_active_game().is_some_and(|game| game.get_turn() == seat),
            Ping::Result(_) => true,
            Ping::Accepted | Ping::Begun(_) => match self.phase {
                Phase::ReadyCheck { ready } => ready[ping.get_recipient().index()].is_none(),
                Phase::Playing { away } => away == Some(ping.get_recipient()),
                Phase::Offered | Phase::Over(_) => false,
            },
            Ping::Challenged => self.phase == Phase::Offered,
        }
    }

    /// Returns when the player to move in a daily game is warned of the deadline.
    pub fn get_warning_time(&self) -> Option<Timestamp> {
        (self.is_correspondence() && self.get_active_game().is_some())
            .then_some(self.get_deadline()? - DAILY_WARNING_LEAD)
    }
}

/// The outbox jobs that concern a match.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MatchJob {
    /// Edits a board, or posts one that has no message.
    Board(MatchId),
    /// Shows a board and pings a player, in case the response that should do so is not delivered.
    Ping(MatchId, Ping),
    /// Tells the player to move that their time is running out.
    #[serde(rename = "warning")]
    DeadlineWarning(MatchId),
    /// Replaces an older board with a link to the current one.
    Link(MatchId, MessageId),
    /// Deletes a ping that a newer one has replaced.
    DeletePing(MatchId, MessageId),
}
