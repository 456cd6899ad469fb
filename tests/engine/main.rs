//! Checks the engine against a brute-force solver, reference values and properties.

mod brute_force;
mod budget;
mod exhaustive;
mod notation;
mod opponents;
mod pairs;
mod properties;
mod self_play;
mod subtraction;
mod sums;

use distributive_nim::engine::{Game, Position, Rules};

fn new_position(rules: Rules, heaps: &[u64]) -> Position {
    Position::new(rules, heaps).unwrap()
}

fn new_misere_rules(game: Game) -> Rules {
    Rules::new(game, true).unwrap()
}
