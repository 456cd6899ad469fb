//! The list of games. To add one, implement `Ruleset` in a new module and add a [`Game`] variant.

mod distributive;
mod nim;
mod subtraction;
mod twenty_one;

use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

pub(super) use subtraction::{are_comparable_rules, draw_match_takes};

use super::ruleset::Ruleset;
use super::tables::DistributionRule;

/// One of the games that the engine solves.
///
/// ```
/// use distributive_nim::engine::Game;
///
/// assert_eq!("Nim".parse(), Ok(Game::Nim));
/// assert_eq!(Game::TwentyOne.to_string(), "21");
/// assert!("chess".parse::<Game>().is_err());
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
pub enum Game {
    /// Take from one heap, or empty one heap into the others.
    #[default]
    Distributive,
    /// Take from one heap.
    Nim,
    /// Count up by one, two or three; whoever says 21 loses.
    TwentyOne,
    /// Distributive Nim in which a distribution is legal only while no heap is empty.
    DistributiveOnce,
    /// Take one of the counts in a [`Takes`](super::Takes) from one heap.
    Subtraction,
}

impl Game {
    /// Every game.
    pub const ALL: [Self; 5] =
        [Self::Distributive, Self::DistributiveOnce, Self::Nim, Self::TwentyOne, Self::Subtraction];

    pub(super) fn ruleset(self) -> &'static dyn Ruleset {
        match self {
            Self::Distributive => &distributive::Distributive(DistributionRule::Repeated),
            Self::DistributiveOnce => &distributive::Distributive(DistributionRule::Once),
            Self::Nim => &nim::Nim,
            Self::TwentyOne => &twenty_one::TwentyOne,
            Self::Subtraction => &subtraction::Subtraction,
        }
    }

    /// Returns the name used in commands and in storage.
    pub fn name(self) -> &'static str {
        self.ruleset().name()
    }

    /// Returns the game called `name`, ignoring ASCII case.
    pub fn from_name(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|game| game.name().eq_ignore_ascii_case(name))
    }

    /// Returns whether the game has a count and [`Move::Count`](super::Move::Count) in place of
    /// heaps.
    pub fn is_counting(self) -> bool {
        self.ruleset().is_counting()
    }

    /// Returns the numbers of heaps that a match may have.
    pub fn heaps_in_play(self) -> RangeInclusive<usize> {
        self.ruleset().match_heap_counts()
    }

    /// Returns the default number of heaps in a match.
    pub fn usual_heaps(self) -> usize {
        self.ruleset().default_heap_count()
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The error for text that is not the name of a [`Game`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("the games are {}", Game::ALL.map(Game::name).join(", "))]
pub struct ParseGameError;

impl FromStr for Game {
    type Err = ParseGameError;

    fn from_str(name: &str) -> Result<Self, Self::Err> {
        Self::from_name(name).ok_or(ParseGameError)
    }
}
