//! What happens when a deadline passes. A player loses on time only if they could have moved, and
//! cannot escape a result by making the board unreachable.

use crate::domain::{
    ChannelId, EndReason, Ending, Match, MatchFormat, Phase, Seat, Seconds, Timestamp, Verdict,
};
use crate::engine::{Outcome, Solver};

/// How long a tournament match waits for a board that cannot be posted, or for a busy player.
const MAX_PAIRING_WAIT: Seconds = Seconds::minutes(60);

/// Whether the players could still use a board.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ChannelAccess {
    Open,
    /// The channel is deleted, or is a locked thread in the channel `parent_id`.
    Closed {
        parent_id: Option<ChannelId>,
    },
    /// The application is no longer installed in the guild.
    AppRemoved,
}

/// The facts outside a match that decide its timeout.
#[derive(Debug, Clone, Copy)]
pub struct TimeoutContext {
    pub now: Timestamp,
    pub access: ChannelAccess,
    /// A channel that both players can see, other than the board's.
    pub fallback_channel_id: Option<ChannelId>,
    /// The awaited player is in a match that [`Match::must_wait_for`] accepts.
    pub is_player_busy: bool,
    /// Nothing has happened since a restore from a backup reopened the match.
    pub is_restored: bool,
    /// The outbox is still trying to show the board.
    pub is_board_queued: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TimeoutAction {
    /// The awaited player loses the game.
    Forfeit,
    /// The clock restarts.
    Postpone,
    /// The board is posted again: in this channel, or else in its tournament's.
    Repost(Option<ChannelId>),
    /// Each unfinished game goes to the player who would win it with perfect play.
    Adjudicate,
    Close(Verdict),
}

impl Match {
    /// Returns whether this match's clock waits while one of its players is in `other`.
    pub fn must_wait_for(&self, other: &Self) -> bool {
        let is_in_play = other.is_timed()
            && !other.is_against_engine()
            && !other.list_revealed_games().is_empty();
        if self.is_against_engine() {
            // The engine does not reply to a member who is in a timed two-game match.
            return is_in_play && other.terms.format == MatchFormat::TwoGame;
        }
        // A match that the player chose after the pairing does not postpone it.
        let is_unavoidable = other.is_mandatory() || other.created_at <= self.created_at;
        is_in_play && is_unavoidable && self.is_mandatory() && self.list_revealed_games().is_empty()
    }

    /// Decides what the passed deadline does. `solver` must be prepared for the match.
    pub fn decide_timeout(&self, context: &TimeoutContext, solver: &Solver) -> TimeoutAction {
        use {ChannelAccess::*, TimeoutAction::*};
        let has_waited_too_long = self.created_at + MAX_PAIRING_WAIT < context.now;
        let is_unposted = self.board_id.is_none() && self.is_delivery_pending();
        let is_lost_to_engine = || {
            let outcome = self.get_active_game().and_then(|game| solver.outcome(game.position()));
            self.is_against_engine() && outcome == Some(Outcome::P)
        };
        let is_adjudicable =
            self.terms.format == MatchFormat::TwoGame && !self.list_revealed_games().is_empty();
        let fallback_action = if is_adjudicable { Adjudicate } else { Close(Verdict::Abandoned) };
        match context.access {
            _ if self.phase == Phase::Offered => Close(Verdict::Expired),
            _ if context.is_player_busy && (self.is_against_engine() || !has_waited_too_long) => {
                Postpone
            }
            // The match may have finished after the backup was made, so nobody forfeits.
            _ if context.is_restored => Close(Verdict::Interrupted),
            AppRemoved => Close(Verdict::Abandoned),
            Open if !self.is_delivery_pending() => Forfeit,
            Closed { .. } if !self.is_delivery_pending() && is_lost_to_engine() => Forfeit,
            Open if context.is_board_queued && self.board_id.is_some() => Postpone,
            // A bot that may post in a locked thread would otherwise repost there forever.
            Closed { .. } if self.is_mandatory() && has_waited_too_long => fallback_action,
            _ if self.tournament_id.is_some() && is_unposted && has_waited_too_long => {
                fallback_action
            }
            _ if self.tournament_id.is_some() => Repost(None),
            Open if context.is_board_queued => Postpone,
            Closed { .. } if !self.is_against_engine() && !is_unposted => context
                .fallback_channel_id
                .map_or(fallback_action, |channel_id| Repost(Some(channel_id))),
            Open | Closed { .. } => fallback_action,
        }
    }

    pub fn apply_timeout(&mut self, action: TimeoutAction, solver: &Solver, now: Timestamp) {
        match action {
            TimeoutAction::Forfeit => {
                self.forfeit_game(self.get_timeout_ending(), now);
                // The next game's clock starts when its board is shown.
                self.mark_delivery_pending();
            }
            TimeoutAction::Postpone => self.restart_clock(now),
            TimeoutAction::Repost(channel_id) => {
                self.location.channel_id = channel_id.unwrap_or(self.location.channel_id);
                (self.board_id, self.ping_message_id) = (None, None);
                self.restart_clock(now);
                self.mark_delivery_pending();
            }
            TimeoutAction::Adjudicate => {
                for game in self.games.iter_mut().filter(|game| game.ending.is_none()) {
                    let winner = solver.outcome(game.position()).map(|outcome| match outcome {
                        Outcome::N => game.get_turn(),
                        Outcome::P => game.get_turn().get_opponent(),
                    });
                    game.ending = Some(Ending { winner, reason: EndReason::Adjudicated });
                }
                self.advance_phase(None, now);
            }
            TimeoutAction::Close(verdict) => self.close_match(verdict, now),
        }
    }

    fn get_timeout_ending(&self) -> Ending {
        if let Phase::ReadyCheck { ready } = self.phase {
            let winner = Seat::BOTH.into_iter().find(|seat| ready[seat.index()].is_some());
            return Ending { winner, reason: EndReason::NoShow };
        }
        let winner = self.get_active_game().map(|game| game.get_turn().get_opponent());
        Ending { winner, reason: EndReason::Timeout }
    }
}
