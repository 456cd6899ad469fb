//! Evaluates each move of a finished game.

use crate::domain::{GameRecord, Seat};
use crate::engine::{Move, Outcome, Position, Solver};

/// A move, with the outcome of the positions before and after it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ReviewedMove {
    /// The game's index in its match.
    pub game_index: usize,
    /// The move's index in its game.
    pub index: usize,
    pub mover: Seat,
    pub before: Position,
    pub play: Move,
    pub after: Position,
    /// Whether the mover could force a win before the move, and after it.
    pub had_win: bool,
    pub has_win: bool,
}

impl ReviewedMove {
    /// Returns whether the move turned a forced win into a loss.
    pub fn is_blunder(&self) -> bool {
        self.had_win && !self.has_win
    }
}

/// The number of moves played from N-positions, and the number of those that were winning moves.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Accuracy {
    pub n_position_count: u32,
    pub winning_move_count: u32,
}

impl Accuracy {
    /// Returns the accuracy of the player in `seat` over `moves`.
    pub fn from_moves(moves: &[ReviewedMove], seat: Seat) -> Self {
        let n_position_moves = moves.iter().filter(|played| played.mover == seat && played.had_win);
        let winning_moves = n_position_moves.clone().filter(|played| played.has_win);
        Self {
            n_position_count: n_position_moves.count() as u32,
            winning_move_count: winning_moves.count() as u32,
        }
    }

    /// Returns the percentage, rounded down so that 100 means no blunder, or `None` if no move was
    /// from an N-position.
    pub fn to_percent(self) -> Option<u32> {
        (100 * self.winning_move_count).checked_div(self.n_position_count)
    }
}

/// Evaluates every move of `games`, in order.
pub fn review_games(games: &[GameRecord], solver: &Solver) -> Vec<ReviewedMove> {
    let mut moves = Vec::new();
    for (game_index, game) in games.iter().enumerate() {
        for (index, after) in game.positions()[1..].iter().enumerate() {
            moves.extend(game.get_move(index).map(|(before, play)| ReviewedMove {
                game_index,
                index,
                mover: game.get_mover(index),
                had_win: solver.outcome(before) == Some(Outcome::N),
                has_win: solver.outcome(after) == Some(Outcome::P),
                before: before.clone(),
                play,
                after: after.clone(),
            }));
        }
    }
    moves
}

/// Returns the last blunder of the player in `seat`.
pub fn find_last_blunder(
    games: &[GameRecord],
    seat: Seat,
    solver: &Solver,
) -> Option<ReviewedMove> {
    review_games(games, solver)
        .into_iter()
        .rfind(|played| played.mover == seat && played.is_blunder())
}
