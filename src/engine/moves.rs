//! Moves, and the errors for illegal ones.

use std::fmt;

use super::{Heaps, NotationError};

/// A heap's index in its position, displayed as A, B, C….
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Heap(usize);

impl Heap {
    /// Creates the heap at the zero-based `index`.
    pub const fn new(index: usize) -> Self {
        Self(index)
    }

    /// Returns the zero-based index.
    pub const fn index(self) -> usize {
        self.0
    }
}

impl fmt::Display for Heap {
    /// Continues with AA, AB… after Z, like spreadsheet columns.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.0 >= 26 {
            Self(self.0 / 26 - 1).fmt(f)?;
        }
        fmt::Write::write_char(f, char::from(b'A' + (self.0 % 26) as u8))
    }
}

/// One move. [`Position::play`](super::Position::play) checks whether it is legal.
///
/// [`parse_move`](super::Position::parse_move) parses its `Display` form, for heaps A to Z.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Move {
    /// Removes stones from a heap.
    Take {
        /// The source heap.
        heap: Heap,
        /// The number of stones removed.
        count: u64,
    },
    /// Empties a heap into the other non-empty heaps.
    Distribute {
        /// The heap that is emptied.
        heap: Heap,
        /// The stones that each heap receives, in heap order; zero for the source heap.
        shares: Heaps,
    },
    /// In 21, advances the count.
    Count {
        /// The new count.
        to: u64,
    },
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Take { heap, count } => write!(f, "take {count} from {heap}"),
            Self::Distribute { heap, shares } => {
                write!(f, "distribute {heap}")?;
                let mut separator = ":";
                for (index, share) in shares.iter().enumerate().filter(|&(_, &share)| share > 0) {
                    write!(f, "{separator} {share} to {}", Heap(index))?;
                    separator = ",";
                }
                Ok(())
            }
            Self::Count { to } => to.fmt(f),
        }
    }
}

/// The error for a move that cannot be played.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each variant's message documents it")]
pub enum IllegalMove {
    #[error(transparent)]
    Notation(#[from] NotationError),
    #[error("the game is over")]
    GameOver,
    #[error("there is no heap {0}")]
    NoSuchHeap(Heap),
    #[error("heap {0} is empty")]
    EmptyHeap(Heap),
    #[error("a move must take or distribute at least one stone")]
    NothingMoved,
    #[error("heap {heap} holds only {holds}")]
    TooMany { heap: Heap, holds: u64 },
    #[error("this game does not allow taking {0}")]
    TakeNotAllowed(u64),
    #[error("the position has {expected} heaps, zeros included, not {found}")]
    HeapCount { expected: usize, found: usize },
    #[error("stones may leave only one heap")]
    SeveralHeaps,
    #[error("heap {0} cannot grow, because no heap is emptied into it")]
    Grew(Heap),
    #[error("this game has no distributing")]
    NoDistributing,
    #[error("distributing needs at least three heaps with stones")]
    TooFewHeaps,
    #[error("this game allows no distributing once a heap is empty")]
    AfterEmptyHeap,
    #[error("heap {0} is empty, and cannot receive stones")]
    IntoEmpty(Heap),
    #[error("the {holds} stones of heap {heap} must all go to the other heaps, and no more")]
    UnevenShares { heap: Heap, holds: u64 },
    #[error("count to a number from {min} to {max}")]
    CountOutOfRange { min: u64, max: u64 },
    #[error("this game is played with heaps, not by counting")]
    NoCounting,
}
