//! The rule of a subtraction game.

use std::fmt;
use std::str::FromStr;

use super::NotationError;
use super::notation::parse_typed_numbers;

/// The largest take in a [`Takes`].
pub const MAX_TAKE: u64 = 100;

/// The maximum number of takes in a [`Takes`].
pub const MAX_TAKE_COUNT: usize = 10;

/// The numbers of stones that one move of a subtraction game may take: a set of 1 to
/// [`MAX_TAKE_COUNT`] numbers, each from 1 to [`MAX_TAKE`].
///
/// ```
/// use distributive_nim::engine::Takes;
///
/// let takes: Takes = "{7, 2, 5}".parse()?;
/// assert_eq!(takes.to_string(), "2 5 7");
/// assert!(takes.contains(5));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Takes {
    /// The takes in ascending order, padded with zeros.
    counts: [u8; MAX_TAKE_COUNT],
    len: u8,
}

/// The error for an invalid [`Takes`].
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each variant's message documents it")]
pub enum TakesError {
    #[error("no takes were given; write them like 2 5 7")]
    Empty,
    #[error(transparent)]
    Notation(NotationError),
    #[error("a take must be at least 1")]
    Zero,
    #[error("a take must be at most {MAX_TAKE}")]
    TooLarge,
    #[error("a rule has at most {MAX_TAKE_COUNT} different takes, not {0}")]
    TooMany(usize),
}

impl From<NotationError> for TakesError {
    fn from(error: NotationError) -> Self {
        match error {
            NotationError::Empty => Self::Empty,
            NotationError::TooLarge => Self::TooLarge,
            _ => Self::Notation(error),
        }
    }
}

impl Takes {
    /// Creates the set of `counts`, ignoring their order and duplicates.
    ///
    /// # Errors
    /// Returns [`TakesError`] if `counts` is empty, has an element outside 1 to [`MAX_TAKE`], or
    /// has more than [`MAX_TAKE_COUNT`] different elements.
    pub fn new(counts: &[u64]) -> Result<Self, TakesError> {
        let mut sorted = counts.to_vec();
        sorted.sort_unstable();
        sorted.dedup();
        match sorted[..] {
            [] => Err(TakesError::Empty),
            [0, ..] => Err(TakesError::Zero),
            [.., largest] if largest > MAX_TAKE => Err(TakesError::TooLarge),
            _ if sorted.len() > MAX_TAKE_COUNT => Err(TakesError::TooMany(sorted.len())),
            _ => Ok(Self::new_unchecked(&sorted)),
        }
    }

    /// Creates the set of `counts`, which must be strictly ascending and within the limits.
    pub(super) fn new_unchecked(counts: &[u64]) -> Self {
        let get_count = |index| counts.get(index).map_or(0, |&count: &u64| count as u8);
        Self { counts: std::array::from_fn(get_count), len: counts.len() as u8 }
    }

    pub(super) fn as_slice(&self) -> &[u8] {
        &self.counts[..self.len.into()]
    }

    /// Returns the takes in ascending order.
    pub fn iter(self) -> impl DoubleEndedIterator<Item = u64> + ExactSizeIterator + Clone {
        self.counts.into_iter().take(self.len.into()).map(u64::from)
    }

    /// Returns whether a move may take `count` stones.
    pub fn contains(self, count: u64) -> bool {
        self.iter().any(|take| take == count)
    }

    /// Returns the smallest take.
    pub fn smallest(self) -> u64 {
        self.counts[0].into()
    }

    /// Returns the largest take.
    pub fn largest(self) -> u64 {
        self.counts[usize::from(self.len) - 1].into()
    }
}

impl FromStr for Takes {
    type Err = TakesError;

    /// Parses `2 5 7`, `2,5,7`, `{2, 5, 7}`, `２、５、７` and similar.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::new(&parse_typed_numbers(text)?)
    }
}

impl fmt::Display for Takes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.smallest())?;
        self.iter().skip(1).try_for_each(|take| write!(f, " {take}"))
    }
}

impl fmt::Debug for Takes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(self.iter()).finish()
    }
}
