//! The engine's part in a match: its starts, who moves first, and the engine's own moves.

use rand::{Rng, RngExt};

use crate::domain::{FirstMover, GameRecord, Match, MatchFormat, Seat, Terms};
use crate::engine::{Move, Outcome, Position, Solver};

/// Draws the games of a match, avoiding `recent_starts`. Against the engine, the host gets the
/// winning side unless `terms` fix both the start and the first mover.
pub fn generate_games(
    terms: &Terms,
    is_against_engine: bool,
    recent_starts: &[Position],
    solver: &Solver,
    rng: &mut impl Rng,
) -> Vec<GameRecord> {
    let first = match terms.first {
        Some(FirstMover::Me) => Seat::Host,
        Some(FirstMover::Opponent) => Seat::Guest,
        Some(FirstMover::Random) | None => Seat::BOTH[rng.random_range(0..2)],
    };
    let mover_wins = if is_against_engine { first == Seat::Host } else { rng.random() };
    let outcome = if mover_wins { Outcome::N } else { Outcome::P };
    if terms.format == MatchFormat::TwoGame {
        // The first move alternates, so two starts with one outcome give each player the win once.
        let [first_start, second_start] =
            solver.draw_pair(terms.variant, outcome, recent_starts, rng);
        return vec![
            GameRecord::new(first_start, first),
            GameRecord::new(second_start, first.get_opponent()),
        ];
    }
    let draw_start =
        || solver.draw_start(terms.variant, outcome, |start| !recent_starts.contains(start), rng);
    let start = terms.start.clone().unwrap_or_else(draw_start);
    let should_swap =
        is_against_engine && terms.first.is_none() && solver.outcome(&start) != Some(outcome);
    vec![GameRecord::new(start, if should_swap { first.get_opponent() } else { first })]
}

/// The starts and the reply that a match needs. They are computed outside any transaction, so the
/// match may have changed by the time that they are applied.
#[derive(Debug, Default)]
pub struct EngineTurn {
    pub(super) games: Vec<GameRecord>,
    pub(super) reply: Option<(Position, Move)>,
}

impl EngineTurn {
    pub fn compute(
        mut matchup: Match,
        recent_starts: &[Position],
        solver: &Solver,
        rng: &mut impl Rng,
    ) -> Self {
        if matchup.needs_start() {
            let is_against_engine = matchup.is_against_engine();
            matchup.games =
                generate_games(&matchup.terms, is_against_engine, recent_starts, solver, rng);
        }
        let reply = matchup.get_engine_turn().and_then(|(position, level)| {
            Some((position.clone(), solver.choose(position, level, rng)?))
        });
        Self { games: matchup.games, reply }
    }
}
