//! The buttons of tournaments.

use serde::{Deserialize, Serialize};

use super::Component;
use crate::domain::TournamentKey;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TournamentComponent {
    Join(TournamentKey),
    Leave(TournamentKey),
    Withdraw(TournamentKey),
    /// `Join`, on any message but the standings.
    Rejoin(TournamentKey),
    Start(TournamentKey),
    #[serde(rename = "call_off")]
    ConfirmCancel(TournamentKey),
    /// With the page.
    Standings(TournamentKey, u32),
    MyBoard(TournamentKey),
    /// Asks for confirmation before cancelling.
    #[serde(rename = "cancel_tournament")]
    PromptCancel(TournamentKey),
    /// Lists the caller's remaining opponents. With the page.
    LeagueFixtures(TournamentKey, u32),
    /// A menu whose values are entrant indices.
    LeagueOpponent(TournamentKey),
    /// With the opponent's entrant index, and whether to use the daily clock.
    LeagueChallenge(TournamentKey, usize, bool),
    /// With the page of rows and the page of columns.
    Crosstable(TournamentKey, u32, u32),
    /// With the page.
    SeriesTable(TournamentKey, u32),
    /// With whether to subscribe or to unsubscribe.
    SeriesReminders(TournamentKey, bool),
}

impl Component for TournamentComponent {}
