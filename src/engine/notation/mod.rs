//! Parses positions and moves as users type them.

mod moves;
mod numbers;
mod sums;

pub use numbers::{narrow, read_numbers};
pub(super) use sums::{check_plus_signs, split_summands};

use super::{Heaps, Position, PositionError, Rules};

/// The maximum length of parsed text in bytes, enough for 64 full-width heaps of 10^18.
pub const MAX_TEXT: usize = 4096;

/// The maximum number of heaps in a typed position.
pub const MAX_TYPED_HEAPS: usize = 64;

/// The error for text that cannot be parsed.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum NotationError {
    /// There is no number in the text.
    #[error("no numbers were given; write them like 3 5 9")]
    Empty,
    /// The text is longer than [`MAX_TEXT`].
    #[error("the text is longer than {MAX_TEXT} bytes")]
    TooLong,
    /// A token is not a number. Holds its first characters.
    #[error("{0:?} is not a whole number of zero or more")]
    NotANumber(String),
    /// A number does not fit in 64 bits.
    #[error("a number is larger than 10^18")]
    TooLarge,
    /// Text such as `1,000,000`.
    #[error("that looks like digit grouping; write 1000000, and put spaces between heaps")]
    DigitGrouping,
    /// Text such as `3,,9`.
    #[error("a number is missing between two separators; write 0 for an empty heap")]
    MissingNumber,
    /// Text such as `(1,3,5) (2,3,6)`.
    #[error(
        "that looks like several positions; for their sum, join them with +, like (1,3,5)+(2,3,6)"
    )]
    SeveralPositions,
    /// Letters that are not one heap and one count.
    #[error("write a heap and a count, like B 2, or the position to leave, like 3 0 3")]
    NotAMove,
    /// Text such as `10^6+2 10^6+4 1`.
    #[error(
        "a + between numbers could be addition or a sum of games; write the number out, or bracket each position, like (1,2,4)+(7)"
    )]
    AmbiguousPlus,
}

impl Position {
    /// Parses `text` as a position under `rules`: `3 5 9`, `3,5,9`, `(3, 5, 9)`, `３、５、９` and
    /// similar. A number may also be written `1e6`, `10^6` or `1_000_000`.
    ///
    /// # Errors
    /// Returns the errors of [`read_numbers`] and [`Position::new`], and an error if `text` exceeds
    /// [`MAX_TEXT`] or [`MAX_TYPED_HEAPS`].
    ///
    /// # Examples
    /// ```
    /// use distributive_nim::engine::{Position, Rules};
    ///
    /// assert_eq!(Position::parse(Rules::NIM, "（３、５、９）")?.heaps(), [3, 5, 9]);
    /// assert!(Position::parse(Rules::NIM, "1,000,000").is_err());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn parse(rules: Rules, text: &str) -> Result<Self, PositionError> {
        let heaps = parse_typed_numbers(text)?;
        let position = Self::new(rules, &heaps)?;
        match heaps.len() {
            ..=MAX_TYPED_HEAPS => Ok(position),
            found => Err(PositionError::HeapCount { found, min: 1, max: MAX_TYPED_HEAPS }),
        }
    }
}

fn check_length(text: &str) -> Result<&str, NotationError> {
    if text.len() > MAX_TEXT { Err(NotationError::TooLong) } else { Ok(text) }
}

/// Parses `text` like [`read_numbers`], if it is within [`MAX_TEXT`].
pub(super) fn parse_typed_numbers(text: &str) -> Result<Heaps, NotationError> {
    read_numbers(check_length(text)?)
}
