//! Move selection for the five opponent levels.

use std::cmp::Reverse;
use std::fmt;
use std::str::FromStr;

use rand::seq::{IndexedRandom, SliceRandom};
use rand::{Rng, RngExt};

use super::{Move, Position, Solver};

/// The approximate number of positions examined for one move, which takes about a millisecond.
const MAX_POSITIONS_PER_MOVE: u64 = 20_000;

/// The engine's playing strength, from 1 to 5.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Level(u8);

impl Level {
    /// Level 1 plays at random until the last few stones.
    pub const EASIEST: Self = Self(1);
    /// Level 3, the default, knows that paired heaps are a P-position, and looks one move ahead.
    pub const DEFAULT: Self = Self(3);
    /// Level 5 wins from every N-position.
    pub const PERFECT: Self = Self(5);

    /// Returns the level with the number `level`, or `None` outside 1 to 5.
    pub fn new(level: i64) -> Option<Self> {
        u8::try_from(level).ok().filter(|level| (1..=5).contains(level)).map(Self)
    }

    /// Returns every level, easiest first.
    pub fn all() -> impl DoubleEndedIterator<Item = Self> + Clone {
        (Self::EASIEST.0..=Self::PERFECT.0).map(Self)
    }

    /// Returns the number, from 1 to 5.
    pub fn get(self) -> u8 {
        self.0
    }

    fn get_profile(self) -> &'static LevelProfile {
        &LEVEL_PROFILES[usize::from(self.0) - 1]
    }

    /// Returns whether this level recognizes `win` as a winning move in `position`.
    fn recognizes_win(self, position: &Position, win: &Move) -> bool {
        let ruleset = position.ruleset();
        let Some(&horizon) = ruleset.level_horizons().get(usize::from(self.0) - 1) else {
            return true;
        };
        let (profile, next) = (self.get_profile(), position.apply_unchecked(win));
        let is_paired = || next.sorted().chunks(2).all(|pair| matches!(pair, [a, b] if a == b));
        match win {
            Move::Distribute { .. } if !profile.finds_distributions => false,
            _ if !profile.knows_pairs => ruleset.measure_depth(position) <= horizon,
            _ => ruleset.measure_depth(&next) <= horizon || is_paired(),
        }
    }
}

/// A level's knowledge, apart from the endgames within its search horizon.
struct LevelProfile {
    /// Whether it knows that paired heaps are P, and takes a last heap of any size.
    knows_pairs: bool,
    /// Whether it finds winning distributions.
    finds_distributions: bool,
    /// The probability of playing a recognized win that does not end the game.
    win_probability: f64,
    /// The probability of checking a candidate move for a winning reply.
    lookahead_probability: f64,
}

/// Tuned so that each modelled player in the benchmark is evenly matched with one level.
const LEVEL_PROFILES: [LevelProfile; 5] = [
    LevelProfile {
        knows_pairs: false,
        finds_distributions: false,
        win_probability: 1.0,
        lookahead_probability: 0.0,
    },
    LevelProfile {
        knows_pairs: true,
        finds_distributions: false,
        win_probability: 0.85,
        lookahead_probability: 0.0,
    },
    LevelProfile {
        knows_pairs: true,
        finds_distributions: true,
        win_probability: 0.98,
        lookahead_probability: 0.85,
    },
    LevelProfile {
        knows_pairs: true,
        finds_distributions: true,
        win_probability: 0.97,
        lookahead_probability: 0.97,
    },
    LevelProfile {
        knows_pairs: true,
        finds_distributions: true,
        win_probability: 1.0,
        lookahead_probability: 1.0,
    },
];

impl fmt::Display for Level {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// The error for text that is not a [`Level`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the levels are 1 to 5")]
pub struct ParseLevelError;

impl FromStr for Level {
    type Err = ParseLevelError;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        text.parse().ok().and_then(Self::new).ok_or(ParseLevelError)
    }
}

impl Solver {
    /// Returns the move that `level` plays in `position`, or `None` if the game is over.
    ///
    /// Below level 5 it usually plays a win that it recognizes, and otherwise a move drawn from
    /// `rng`. From level 3 it avoids moves with a recognized winning reply. Level 5 plays the win
    /// that leaves the fewest stones or, in a P-position, the move that is hardest to answer.
    ///
    /// ```
    /// use distributive_nim::engine::rand::{SeedableRng, rngs::StdRng};
    /// use distributive_nim::engine::{Level, Position, Rules, Solver};
    ///
    /// let position = Position::new(Rules::NIM, &[2, 3])?;
    /// let reply = Solver::new().choose(&position, Level::PERFECT, &mut StdRng::seed_from_u64(1));
    /// assert_eq!(position.play(&reply.unwrap())?.heaps(), [2, 2]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn choose(&self, position: &Position, level: Level, rng: &mut impl Rng) -> Option<Move> {
        if position.is_over() {
            return None;
        }
        let (profile, mut wins) = (level.get_profile(), self.find_recognized_wins(position, level));
        wins.shuffle(rng);
        if let Some(win) =
            wins.into_iter().min_by_key(|win| position.apply_unchecked(win).remaining())
            && (position.apply_unchecked(&win).is_over()
                || rng.random_bool(profile.win_probability))
        {
            return Some(win);
        }
        let sample_count = (MAX_POSITIONS_PER_MOVE
            / position.ruleset().estimate_search_size(position))
        .clamp(1, 160);
        if level == Level::PERFECT {
            return self.choose_hardest_reply(position, sample_count, rng);
        }
        let candidates: Vec<_> =
            (0..sample_count.min(16)).map(|_| position.draw_move(rng)).collect();
        let looks_ahead = rng.random_bool(profile.lookahead_probability);
        let is_safe = |candidate: &&Move| {
            let next = position.apply_unchecked(candidate);
            match next.is_over() {
                true => !next.rules().last_move_loses(),
                false => !looks_ahead || self.find_recognized_wins(&next, level).is_empty(),
            }
        };
        candidates.iter().find(is_safe).or(candidates.choose(rng)).cloned()
    }

    fn find_recognized_wins(&self, position: &Position, level: Level) -> Vec<Move> {
        let mut wins = self.winning_moves(position);
        wins.retain(|win| level.recognizes_win(position, win));
        wins
    }

    /// Returns the best of `sample_count` moves: one with no easy winning reply, and then the most
    /// legal replies per winning one.
    fn choose_hardest_reply(
        &self,
        position: &Position,
        sample_count: u64,
        rng: &mut impl Rng,
    ) -> Option<Move> {
        let mut candidates: Vec<Move> = if position.move_count() <= sample_count {
            position.moves().collect()
        } else {
            let small_takes =
                position.occupied().flat_map(|(heap, _)| position.takes(heap).take(4));
            let random_moves = std::iter::repeat_with(|| position.draw_move(rng));
            small_takes.chain(random_moves).take(sample_count as usize).collect()
        };
        candidates.shuffle(rng);
        candidates.into_iter().min_by_key(|candidate| {
            let next = position.apply_unchecked(candidate);
            let winning_replies = self.winning_moves(&next);
            let has_easy_reply =
                winning_replies.iter().any(|reply| Level::DEFAULT.recognizes_win(&next, reply));
            let moves_per_win = next.move_count().checked_div(winning_replies.len() as u64);
            (next.is_over(), has_easy_reply, Reverse(moves_per_win), Reverse(next.remaining()))
        })
    }
}
