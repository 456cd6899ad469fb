//! Failures of the process, the network and the disk, races, and invalid input.

mod crashes;
mod forgeries;
mod network;
mod races;
mod storage;
mod transport;
mod transport_installs;

use crate::discord::Message;
use crate::harness::TestBot;

/// Starts a game in which both have moved, with Ada to move at (3, 5, 9).
pub async fn start_match_in_progress(bot: &TestBot) -> Message {
    let board = bot.start_casual_match("5 5 9").await;
    bot.bob.pick_option(&bot.ada.pick_option(&board, "A 1").await, "A 1").await
}
