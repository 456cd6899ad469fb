//! A validated position and its legal moves.

use core::fmt::NumBuffer;
use std::fmt;
use std::str::FromStr;

use rand::Rng;

use super::heap_rules::AllowedTakes;
use super::ruleset::Ruleset;
use super::{Game, Heap, Heaps, IllegalMove, MAX_PARTS, Move, NotationError, Rules, distribution};

/// The maximum size of a heap at the start of a game.
pub const MAX_HEAP: u64 = 1_000_000_000_000_000_000;

/// The maximum number of stones in a position of distributive Nim, where one heap can receive them
/// all.
pub const MAX_TOTAL: u64 = 10 * MAX_HEAP;

/// The maximum number of heaps in a position of Nim or of a subtraction game.
pub const MAX_NIM_HEAPS: usize = 1_000_000;

/// The maximum number of splits of the largest heap for [`Position::distinct_distributions`]. Every
/// drawn start is within it.
const MAX_LISTED_SPLITS: u64 = 4_000;

/// Heaps that are valid under their rules. In 21 the only element is the count.
///
/// ```
/// use distributive_nim::engine::{Position, Rules};
///
/// let position = Position::new(Rules::DISTRIBUTIVE, &[1, 2, 3])?;
/// assert_eq!(position.moves().count(), 15);
/// assert!(Position::new(Rules::TWENTY_ONE, &[22]).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    rules: Rules,
    heaps: Heaps,
}

/// The error for an invalid position or sum.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum PositionError {
    /// The text could not be parsed.
    #[error(transparent)]
    Notation(#[from] NotationError),
    /// Too few or too many heaps.
    #[error("this game takes {min} to {max} heaps, not {found}")]
    HeapCount {
        /// The number of heaps given.
        found: usize,
        /// The minimum number of heaps.
        min: usize,
        /// The maximum number of heaps.
        max: usize,
    },
    /// A heap exceeds [`MAX_HEAP`].
    #[error("heap {0} has more than 10^18 stones")]
    HeapTooLarge(Heap),
    /// Not a count in 21.
    #[error("a position in 21 is one number from 0 to 21")]
    NotACount,
    #[error(
        "where the last move loses, values do not add, so a sum cannot be solved from its parts"
    )]
    /// A sum of games in which the last move loses.
    MisereSum,
    /// A sum of more than [`MAX_PARTS`] parts.
    #[error("a sum has at most {MAX_PARTS} parts")]
    TooManyParts,
    /// A `+` with no position on one side.
    #[error("a sum needs a position on each side of every +")]
    EmptyPart,
    /// The rules are [open](Rules::is_open).
    #[error("a subtraction game needs its takes, like 2 5 7")]
    MissingTakes,
    /// The heaps of distributive Nim exceed [`MAX_TOTAL`] together.
    #[error("the heaps have more than 10^19 stones in all")]
    TotalTooLarge,
}

impl Position {
    /// Creates a position of `heaps` under `rules`.
    ///
    /// # Errors
    /// Returns [`PositionError`] if `rules` are [open](Rules::is_open), or do not allow the number
    /// or the sizes of `heaps`.
    pub fn new(rules: Rules, heaps: &[u64]) -> Result<Self, PositionError> {
        if rules.is_open() {
            return Err(PositionError::MissingTakes);
        }
        rules.game().ruleset().validate_heaps(heaps)?;
        Ok(Self::new_unchecked(rules, Heaps::from_slice(heaps)))
    }

    /// Creates a position from `heaps` that are known to be valid under `rules`.
    pub(super) fn new_unchecked(rules: Rules, heaps: Heaps) -> Self {
        Self { rules, heaps }
    }

    /// Returns the rules.
    pub fn rules(&self) -> Rules {
        self.rules
    }

    /// Returns the size of each heap, including empty ones.
    pub fn heaps(&self) -> &[u64] {
        &self.heaps
    }

    /// Returns the non-empty heaps with their sizes.
    pub fn occupied(&self) -> impl Iterator<Item = (Heap, u64)> + Clone + '_ {
        let all = self.heaps.iter().enumerate();
        all.filter(|&(_, &size)| size > 0).map(|(index, &size)| (Heap::new(index), size))
    }

    /// Returns the sizes of the non-empty heaps, ascending.
    pub fn sorted(&self) -> Heaps {
        sort_non_empty(&self.heaps)
    }

    /// Returns the simplest game in which the [`sorted`](Self::sorted) heaps are equivalent to this
    /// position: Nim when no distribution is legal, and [`Game::Distributive`] for both
    /// distribution rules on three heaps.
    pub fn plays_as(&self) -> Game {
        self.ruleset().find_equivalent_game(self)
    }

    /// Returns the XOR of the heap sizes.
    pub fn nim_sum(&self) -> u64 {
        xor_all(&self.heaps)
    }

    /// Returns the number of stones, saturating at `u64::MAX`; in 21, the distance from the count
    /// to 21.
    pub fn remaining(&self) -> u64 {
        self.ruleset().count_remaining(&self.heaps)
    }

    /// Returns whether there is no legal move.
    pub fn is_over(&self) -> bool {
        self.ruleset().is_over(self)
    }

    /// Returns whether a distribution is legal.
    pub fn can_distribute(&self) -> bool {
        self.ruleset().can_distribute(self)
    }

    /// Returns every legal move, lazily. No two lead to the same position.
    pub fn moves(&self) -> impl Iterator<Item = Move> + '_ {
        self.ruleset().list_moves(self)
    }

    /// Returns the legal takes from `heap`, smallest first, lazily.
    pub fn takes(&self, heap: Heap) -> impl DoubleEndedIterator<Item = Move> + use<> {
        let takes = AllowedTakes::from(self.rules);
        let size = self.heaps.get(heap.index()).copied().unwrap_or(0);
        (0..takes.count_takes(size))
            .map(move |index| Move::Take { heap, count: takes.get_take(index) })
    }

    /// Returns one distribution for each outcome up to the order of heaps, or none if the largest
    /// heap has more than 4,000 splits.
    pub fn distinct_distributions(&self) -> Vec<Move> {
        if self.can_distribute()
            && distribution::count_largest_heap_splits(self) <= MAX_LISTED_SPLITS
        {
            distribution::list_distinct(self)
        } else {
            Vec::new()
        }
    }

    /// Returns the element of [`distinct_distributions`](Self::distinct_distributions) with the
    /// same outcome as `play`, or else `play` itself.
    pub fn representative(&self, play: &Move) -> Move {
        let get_outcome = |play: &Move| self.play(play).ok().map(|next| next.sorted());
        let candidates = match play {
            Move::Distribute { .. } => self.distinct_distributions(),
            _ => Vec::new(),
        };
        let expected = get_outcome(play);
        candidates
            .into_iter()
            .find(|other| get_outcome(other) == expected)
            .unwrap_or_else(|| play.clone())
    }

    /// Returns the number of legal moves, saturating at `u64::MAX`.
    pub fn move_count(&self) -> u64 {
        self.ruleset().count_moves(self)
    }

    /// Returns the position after `play`.
    ///
    /// # Errors
    /// Returns [`IllegalMove`] if the game is over or `play` breaks its rules.
    pub fn play(&self, play: &Move) -> Result<Self, IllegalMove> {
        if self.is_over() {
            return Err(IllegalMove::GameOver);
        }
        self.ruleset().check_move(self, play)?;
        Ok(self.apply_unchecked(play))
    }

    /// Returns the legal move that leads to the heaps `target`.
    ///
    /// # Errors
    /// Returns [`IllegalMove`] if there is no such move.
    pub fn move_to(&self, target: &[u64]) -> Result<Move, IllegalMove> {
        let play = self.ruleset().infer_move(self, target)?;
        self.play(&play)?;
        Ok(play)
    }

    /// Returns the position after `play`, which must be legal.
    pub(super) fn apply_unchecked(&self, play: &Move) -> Self {
        let mut heaps = Heaps::from_slice(&self.heaps);
        match play {
            Move::Take { heap, count } => heaps[heap.index()] -= count,
            Move::Distribute { heap, shares } => {
                heaps.iter_mut().zip(shares).for_each(|(size, share)| *size += share);
                heaps[heap.index()] = 0;
            }
            Move::Count { to } => heaps[0] = *to,
        }
        Self::new_unchecked(self.rules, heaps)
    }

    /// Returns a random legal move. The game must not be over.
    pub(super) fn draw_move(&self, rng: &mut dyn Rng) -> Move {
        self.ruleset().draw_move(self, rng)
    }

    /// Returns whether a theorem shows, without a table, that this is a P-position.
    pub(super) fn is_p_by_theorem(&self) -> bool {
        self.ruleset().is_p_by_theorem(self)
    }

    pub(super) fn ruleset(&self) -> &'static dyn Ruleset {
        self.rules.game().ruleset()
    }
}

/// Returns the non-zero elements of `heaps`, ascending.
pub(super) fn sort_non_empty(heaps: &[u64]) -> Heaps {
    let mut heaps: Heaps = heaps.iter().copied().filter(|&size| size > 0).collect();
    heaps.sort_unstable();
    heaps
}

pub(super) fn xor_all(heaps: &[u64]) -> u64 {
    heaps.iter().fold(0, |xor, size| xor ^ size)
}

impl FromStr for Position {
    type Err = PositionError;

    /// Parses a position of distributive Nim. [`Position::parse`] accepts other rules.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::parse(Rules::DISTRIBUTIVE, text)
    }
}

impl<'a> IntoIterator for &'a Position {
    type Item = &'a u64;
    type IntoIter = std::slice::Iter<'a, u64>;

    fn into_iter(self) -> Self::IntoIter {
        self.heaps.iter()
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut separator, mut digits) = ("(", NumBuffer::new());
        for &size in &self.heaps {
            // A board formats one position per legal move, and `write!` is slower.
            f.write_str(separator)?;
            f.write_str(size.format_into(&mut digits))?;
            separator = ", ";
        }
        f.write_str(")")
    }
}
