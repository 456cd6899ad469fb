//! A tournament's outbox jobs, and the Discord resources that they create.

use serde::{Deserialize, Serialize};

use crate::domain::{ChannelId, MessageId, TournamentId};

/// A Discord resource that the bot has created for a tournament.
#[derive(Debug, Clone, Copy)]
pub enum TournamentResource {
    Standings(MessageId),
    /// The thread or, if Discord rejects it, the tournament's channel.
    Thread(ChannelId),
    Podium(MessageId),
}

/// The outbox jobs that concern a tournament. `part` is the index of a message in a ping that
/// exceeds one message. Variant and field names are a stored format.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TournamentJob {
    /// Posts or edits the standings.
    Standings(TournamentId),
    /// Pings the players of the zero-based `round`.
    Round { tournament: TournamentId, round: usize, part: usize },
    /// Pings the entrants and the series' subscribers before a scheduled start.
    Reminder { tournament: TournamentId, part: usize },
    /// Pings a league's entrants who have matches left. `index` counts the league's reminders.
    LeagueReminder { tournament_id: TournamentId, index: usize, part: usize },
    /// Tells the no-show at index `entrant` how to rejoin.
    Absent { tournament: TournamentId, entrant: usize },
    /// Posts or edits the podium.
    #[serde(rename = "finale")]
    Podium(TournamentId),
}
