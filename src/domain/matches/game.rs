//! One game within a match.

use serde::{Deserialize, Serialize};

use crate::engine::{IllegalMove, Move, Position};

/// A game that reaches this many moves is drawn.
pub const MAX_MOVES: usize = 1000;

/// A side of a match. The host made the challenge.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Seat {
    Host,
    Guest,
}

impl Seat {
    pub const BOTH: [Self; 2] = [Self::Host, Self::Guest];

    pub fn get_opponent(self) -> Self {
        Self::BOTH[1 - self.index()]
    }

    pub fn index(self) -> usize {
        self as usize
    }
}

/// Why a game ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EndReason {
    Played,
    Resigned,
    Timeout,
    NoShow,
    /// It reached [`MAX_MOVES`].
    Length,
    /// The board became unreachable, so the game went to the player with a forced win.
    Adjudicated,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ending {
    /// `None` when neither player showed up, or the game is drawn.
    pub winner: Option<Seat>,
    pub reason: EndReason,
}

/// A start and the position after each legal move.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct GameRecord {
    pub first: Seat,
    pub ending: Option<Ending>,
    /// Never empty.
    positions: Vec<Position>,
}

impl GameRecord {
    pub fn new(start: Position, first: Seat) -> Self {
        Self { first, ending: None, positions: vec![start] }
    }

    pub fn positions(&self) -> &[Position] {
        &self.positions
    }

    pub fn start(&self) -> &Position {
        &self.positions[0]
    }

    pub fn position(&self) -> &Position {
        &self.positions[self.count_moves()]
    }

    pub fn count_moves(&self) -> usize {
        self.positions.len() - 1
    }

    /// Returns who plays the move at `index`.
    pub fn get_mover(&self, index: usize) -> Seat {
        if index.is_multiple_of(2) { self.first } else { self.first.get_opponent() }
    }

    pub fn get_turn(&self) -> Seat {
        self.get_mover(self.count_moves())
    }

    /// Returns the move at `index`, and the position that it was played from.
    pub fn get_move(&self, index: usize) -> Option<(&Position, Move)> {
        let (before, after) = (self.positions.get(index)?, self.positions.get(index + 1)?);
        Some((before, before.move_to(after.heaps()).ok()?))
    }

    /// Plays a move, and ends the game if it was the last.
    pub fn play_move(&mut self, play: &Move) -> Result<(), IllegalMove> {
        let (mover, next) = (self.get_turn(), self.position().play(play)?);
        if next.is_over() {
            let winner = if next.rules().last_move_loses() { mover.get_opponent() } else { mover };
            self.ending = Some(Ending { winner: Some(winner), reason: EndReason::Played });
        } else if self.count_moves() + 1 >= MAX_MOVES {
            self.ending = Some(Ending { winner: None, reason: EndReason::Length });
        }
        self.positions.push(next);
        Ok(())
    }

    /// Removes the last move of each player. Returns `false` unless both have one.
    pub fn undo_last_turn(&mut self) -> bool {
        let can_undo = self.count_moves() >= 2;
        if can_undo {
            self.positions.truncate(self.positions.len() - 2);
        }
        can_undo
    }
}
