//! Seeded games between levels and modelled players, shared with the benchmark.

use distributive_nim::engine::rand::SeedableRng;
use distributive_nim::engine::rand::rngs::StdRng;
use distributive_nim::engine::rand::seq::{IndexedRandom, SliceRandom};
use distributive_nim::engine::{Game, Level, Move, Outcome, Position, Rules, Solver, Variant};

pub fn list_variants() -> Vec<Variant> {
    let all_rules =
        Game::ALL.into_iter().flat_map(|game| [false, true].map(|m| Rules::new(game, m)));
    let list_for_rules = |rules: Rules| {
        rules.game().heaps_in_play().map(move |heaps| Variant::new(rules, Some(heaps)).unwrap())
    };
    all_rules.flatten().flat_map(list_for_rules).collect()
}

/// Plays from `position` to the end, and returns the winner: 0 or 1.
fn play_game(
    mut position: Position,
    mut turn: usize,
    mut choose: impl FnMut(usize, &Position) -> Move,
) -> usize {
    while !position.is_over() {
        position = position.play(&choose(turn, &position)).unwrap();
        turn ^= 1;
    }
    if position.rules().last_move_loses() { turn } else { turn ^ 1 }
}

/// Returns the win rate of `level` against the previous level. Each start is played from both
/// sides, and half of the starts are P-positions.
pub fn measure_level_win_rate(
    solver: &Solver,
    variant: Variant,
    level: i64,
    start_count: usize,
) -> f64 {
    let rng = &mut StdRng::seed_from_u64(5);
    let levels = [level, level - 1].map(|level| Level::new(level).unwrap());
    let mut win_count = 0;
    for outcome in [Outcome::N, Outcome::P].into_iter().cycle().take(start_count) {
        let start = solver.draw_start(variant, outcome, |_| true, rng);
        for first in 0..2 {
            let choose = |turn: usize, position: &Position| {
                solver.choose(position, levels[turn], rng).unwrap()
            };
            win_count += u32::from(play_game(start.clone(), first, choose) == 0);
        }
    }
    f64::from(win_count) / (2 * start_count) as f64
}

/// A model of a three-heap player. Each variant also knows what the earlier ones do.
#[derive(Debug, Clone, Copy, PartialEq, PartialOrd)]
pub enum Player {
    /// Takes the last heap, and otherwise plays any move.
    NearRandom,
    /// Takes so as to leave two equal heaps.
    KeepsTwoEqual,
    /// Distributes an even total into two equal heaps, and leaves the opponent no known win.
    KnowsEvenTotals,
    /// Knows the P-positions with no heap above seven.
    KnowsSmallPositions,
    KnowsTheFormula,
}

impl Player {
    pub const ALL: [Self; 5] = [
        Self::NearRandom,
        Self::KeepsTwoEqual,
        Self::KnowsEvenTotals,
        Self::KnowsSmallPositions,
        Self::KnowsTheFormula,
    ];

    fn find_known_win(self, solver: &Solver, position: &Position) -> Option<Move> {
        solver.winning_moves(position).into_iter().find(|win| {
            self >= match (win, &position.play(win).unwrap().sorted()[..]) {
                (_, []) => Self::NearRandom,
                (Move::Take { .. }, [_, _]) => Self::KeepsTwoEqual,
                (_, [_, _]) => Self::KnowsEvenTotals,
                (_, [.., ..=7]) => Self::KnowsSmallPositions,
                _ => Self::KnowsTheFormula,
            }
        })
    }

    fn choose_move(self, solver: &Solver, position: &Position, rng: &mut StdRng) -> Move {
        self.find_known_win(solver, position).unwrap_or_else(|| {
            let mut moves: Vec<_> = position.moves().collect();
            moves.shuffle(rng);
            let is_safe = |play: &&Move| {
                self < Self::KnowsEvenTotals
                    || self.find_known_win(solver, &position.play(play).unwrap()).is_none()
            };
            moves.iter().find(is_safe).or(moves.choose(rng)).unwrap().clone()
        })
    }

    /// Returns this player's win rate against `level`, on starts as the bot draws them: either side
    /// moves first, and the player has the winning side.
    pub fn measure_win_rate(self, solver: &Solver, level: Level, game_count: usize) -> f64 {
        let rng = &mut StdRng::seed_from_u64(7);
        let mut win_count = 0;
        for first in (0..2).cycle().take(game_count) {
            let outcome = [Outcome::N, Outcome::P][first];
            let start = solver.draw_start(Variant::CLASSIC, outcome, |_| true, rng);
            let choose = |turn, position: &Position| match turn {
                0 => self.choose_move(solver, position, rng),
                _ => solver.choose(position, level, rng).unwrap(),
            };
            win_count += u32::from(play_game(start, first, choose) == 0);
        }
        f64::from(win_count) / game_count as f64
    }
}
