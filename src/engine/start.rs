//! Draws start positions, and validates custom ones.

use rand::Rng;

use super::games::{are_comparable_rules, draw_match_takes};
use super::{Heaps, Outcome, Position, Rules, RulesError, Solver, Takes, Variant, heap_rules};

/// The maximum number of candidates drawn for one start. About one in a hundred is P.
const MAX_DRAWS: usize = 20_000;

/// The error for a position that cannot start a match.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Unplayable {
    /// Too few or too many heaps.
    #[error(transparent)]
    Rules(#[from] RulesError),
    /// There is no legal move.
    #[error("that game is already over")]
    Over,
    /// A heap is too large for perfect play, or for the game to finish.
    #[error("a match on {heaps} heaps may start with at most {max} stones in each")]
    TooLarge {
        /// The number of non-empty heaps.
        heaps: usize,
        /// The maximum heap size for that number of heaps.
        max: u64,
    },
}

impl Variant {
    /// Returns the variant of a match from `start`.
    ///
    /// # Errors
    /// Returns [`Unplayable`] if `start` is over, or if the number or sizes of its heaps exceed the
    /// limits of a match.
    pub fn starting_at(start: &Position) -> Result<Self, Unplayable> {
        let variant = Self::new(start.rules(), Some(start.heaps().len()))?;
        let heaps = start.occupied().count();
        let max = start.ruleset().get_max_match_heap(heaps);
        if start.is_over() {
            Err(Unplayable::Over)
        } else if start.heaps().iter().any(|&size| size > max) {
            Err(Unplayable::TooLarge { heaps, max })
        } else {
            Ok(variant)
        }
    }

    fn draw_position(self, rng: &mut impl Rng) -> Position {
        let mut rules = self.rules();
        if rules.is_open() {
            rules = Rules::subtraction(draw_match_takes(rng));
        }
        Position::new_unchecked(rules, rules.game().ruleset().draw_heaps(rules, self.heaps(), rng))
    }

    /// Returns a position that needs every table that this variant's drawn starts need.
    pub fn sample(self) -> Position {
        let mut rules = self.rules();
        if rules.is_open() {
            rules = Rules::subtraction(Takes::new_unchecked(&[1]));
        }
        Position::new_unchecked(rules, Heaps::from_elem(1, self.heaps()))
    }
}

impl Solver {
    /// Draws a non-trivial start of `variant`, with takes of its own if the rules are
    /// [open](Rules::is_open). It has `outcome` if the game has such a start (21 always starts at
    /// 0), and satisfies `prefer` if such a start is found.
    pub fn draw_start(
        &self,
        variant: Variant,
        outcome: Outcome,
        prefer: impl Fn(&Position) -> bool,
        rng: &mut impl Rng,
    ) -> Position {
        let mut fallback = None;
        let preferred = self.draw_candidates(variant, outcome, rng).find(|start| {
            fallback = Some(start.clone());
            prefer(start)
        });
        preferred.or(fallback).unwrap_or_else(|| variant.draw_position(rng))
    }

    /// Draws an N-position for a first game: three different heaps of at most seven stones.
    pub fn draw_easy_start(&self, rng: &mut impl Rng) -> Position {
        loop {
            let start = Position::new_unchecked(
                Rules::DISTRIBUTIVE,
                heap_rules::draw_sorted_heaps(3, 2, 7, rng),
            );
            if self.outcome(&start) == Some(Outcome::N) && !heap_rules::has_equal_heaps(&start) {
                return start;
            }
        }
    }

    /// Draws two different starts of `variant` with `outcome` and similar difficulty: totals within
    /// four stones, and equally many winning moves. Both avoid `recent` if possible.
    ///
    /// If the rules are [open](Rules::is_open), the starts have different takes with tables of
    /// similar length, and avoid the takes in `recent`.
    pub fn draw_pair(
        &self,
        variant: Variant,
        outcome: Outcome,
        recent: &[Position],
        rng: &mut impl Rng,
    ) -> [Position; 2] {
        let get_drawn_takes =
            |start: &Position| start.rules().takes().filter(|_| variant.rules().is_open());
        let is_recent = |start: &Position| match get_drawn_takes(start) {
            Some(_) => recent.iter().any(|other| other.rules() == start.rules()),
            None => recent.contains(start),
        };
        // Matching any two of a growing pool takes far fewer draws than matching the first start.
        let mut pool: Vec<(Position, usize)> = Vec::new();
        for start in self.draw_candidates(variant, outcome, rng) {
            if is_recent(&start) || pool.iter().any(|(other, _)| *other == start) {
                continue;
            }
            let win_count = self.winning_moves(&start).len();
            let is_similar = |(other, other_win_count): &(Position, usize)| {
                let drawn_takes = get_drawn_takes(&start).zip(get_drawn_takes(other));
                *other_win_count == win_count
                    && other.remaining().abs_diff(start.remaining()) <= 4
                    && drawn_takes.is_none_or(|takes| are_comparable_rules(takes.into()))
            };
            match pool.iter().position(is_similar) {
                Some(index) => return [pool.swap_remove(index).0, start],
                None => pool.push((start, win_count)),
            }
        }
        if !recent.is_empty() {
            return self.draw_pair(variant, outcome, &[], rng);
        }
        [(); 2].map(|()| self.draw_start(variant, outcome, |_| true, rng))
    }

    /// Returns the non-trivial starts with `outcome` among [`MAX_DRAWS`] random ones.
    fn draw_candidates(
        &self,
        variant: Variant,
        outcome: Outcome,
        rng: &mut impl Rng,
    ) -> impl Iterator<Item = Position> {
        std::iter::repeat_with(move || variant.draw_position(rng)).take(MAX_DRAWS).filter(
            move |start| {
                self.outcome(start) == Some(outcome)
                    && !start.ruleset().is_trivial_start(self, start)
            },
        )
    }
}
