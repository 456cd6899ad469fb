//! A game with its play convention, and the variants that matches are played in.

use std::fmt;

use super::{Game, Takes};

/// A game, its play convention (normal or misère) and, for a subtraction game, its takes.
///
/// ```
/// use distributive_nim::engine::{Game, Rules};
///
/// assert!(Rules::new(Game::Nim, true).is_ok());
/// assert!(Rules::new(Game::TwentyOne, true).is_err());
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Default)]
pub struct Rules {
    game: Game,
    misere: bool,
    takes: Option<Takes>,
}

/// The error for invalid rules or an invalid variant.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum RulesError {
    /// In 21 the last move already loses.
    #[error("21 has no misère form: whoever says 21 already loses")]
    NoMisere,
    /// The game is not played on that many heaps.
    #[error("this game is played on {min} to {max} heaps")]
    HeapCount {
        /// The minimum number of heaps.
        min: usize,
        /// The maximum number of heaps.
        max: usize,
    },
    /// Misère subtraction games are not solved.
    #[error("misère subtraction is not supported: the heaps' Grundy values do not decide it")]
    MisereSubtraction,
    /// Takes were given for a game that has none.
    #[error("takes apply only to the subtraction game")]
    UnexpectedTakes,
}

impl Rules {
    /// Distributive Nim under normal play.
    pub const DISTRIBUTIVE: Self = Self::normal(Game::Distributive);
    /// Distributive Nim in which a distribution is legal only while no heap is empty.
    pub const DISTRIBUTIVE_ONCE: Self = Self::normal(Game::DistributiveOnce);
    /// Nim under normal play.
    pub const NIM: Self = Self::normal(Game::Nim);
    /// The counting game 21.
    pub const TWENTY_ONE: Self = Self::normal(Game::TwentyOne);
    /// A subtraction game whose takes are [open](Self::is_open).
    pub const SUBTRACTION: Self = Self::normal(Game::Subtraction);

    const fn normal(game: Game) -> Self {
        Self { game, misere: false, takes: None }
    }

    /// Creates the rules of `game`. With `misere`, the player who moves last loses.
    ///
    /// # Errors
    /// Returns [`RulesError::NoMisere`] for misère 21, and [`RulesError::MisereSubtraction`] for a
    /// misère subtraction game.
    pub fn new(game: Game, misere: bool) -> Result<Self, RulesError> {
        if misere && game.ruleset().last_move_loses() {
            return Err(RulesError::NoMisere);
        }
        if misere && game == Game::Subtraction {
            return Err(RulesError::MisereSubtraction);
        }
        Ok(Self { game, misere, takes: None })
    }

    /// Creates the rules of the subtraction game with `takes`.
    pub fn subtraction(takes: Takes) -> Self {
        Self { takes: Some(takes), ..Self::SUBTRACTION }
    }

    /// Returns these rules with `takes`, or unchanged for `None`.
    ///
    /// # Errors
    /// Returns [`RulesError::UnexpectedTakes`] if `takes` are given for another game than
    /// [`Game::Subtraction`].
    pub fn with_takes(self, takes: Option<Takes>) -> Result<Self, RulesError> {
        match takes {
            None => Ok(self),
            Some(takes) if self.game == Game::Subtraction => Ok(Self::subtraction(takes)),
            Some(_) => Err(RulesError::UnexpectedTakes),
        }
    }

    /// Returns the takes of a subtraction game, unless the rules are [open](Self::is_open).
    pub fn takes(self) -> Option<Takes> {
        self.takes
    }

    /// Returns whether this is a subtraction game without takes. A [`Variant`] with open rules
    /// draws takes for each start. A [`Position`](super::Position) never has open rules.
    pub fn is_open(self) -> bool {
        self == Self::SUBTRACTION
    }

    /// Returns the game.
    pub fn game(self) -> Game {
        self.game
    }

    /// Returns whether this is the game's misère form.
    pub fn is_misere(self) -> bool {
        self.misere
    }

    /// Returns whether the player who moves last loses.
    pub fn last_move_loses(self) -> bool {
        self.misere || self.game.ruleset().last_move_loses()
    }
}

impl From<Game> for Rules {
    /// Returns the rules of `game` with its default convention.
    fn from(game: Game) -> Self {
        Self::normal(game)
    }
}

impl fmt::Display for Rules {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", if self.misere { "misère " } else { "" }, self.game)?;
        self.takes.map_or(Ok(()), |takes| write!(f, " {{{takes}}}"))
    }
}

/// Rules, and a number of heaps on which a match can be played.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Variant {
    rules: Rules,
    heap_count: usize,
}

impl Variant {
    /// Distributive Nim on three heaps.
    pub const CLASSIC: Self = Self { rules: Rules::DISTRIBUTIVE, heap_count: 3 };
    /// Distributive Nim on four heaps.
    pub const DISTRIBUTIVE_FOUR: Self = Self { rules: Rules::DISTRIBUTIVE, heap_count: 4 };
    /// Nim on four heaps.
    pub const NIM_FOUR: Self = Self { rules: Rules::NIM, heap_count: 4 };
    /// A subtraction game on three heaps, with takes drawn for each start.
    pub const SUBTRACTION: Self = Self { rules: Rules::SUBTRACTION, heap_count: 3 };

    /// Creates a variant of `rules` on `heaps` heaps, or on the game's default number for `None`.
    ///
    /// # Errors
    /// Returns [`RulesError::HeapCount`] if `heaps` is outside [`Game::heaps_in_play`].
    pub fn new(rules: Rules, heaps: Option<usize>) -> Result<Self, RulesError> {
        let heap_count = heaps.unwrap_or(rules.game.usual_heaps());
        let range = rules.game.heaps_in_play();
        if !range.contains(&heap_count) {
            return Err(RulesError::HeapCount { min: *range.start(), max: *range.end() });
        }
        Ok(Self { rules, heap_count })
    }

    /// Returns the rules.
    pub fn rules(self) -> Rules {
        self.rules
    }

    /// Returns the number of heaps.
    pub fn heaps(self) -> usize {
        self.heap_count
    }
}

impl fmt::Display for Variant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.heap_count {
            1 => self.rules.fmt(f),
            heaps => write!(f, "{}, {heaps} heaps", self.rules),
        }
    }
}
