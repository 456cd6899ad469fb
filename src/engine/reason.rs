//! The argument that decides a position's outcome.

use super::{Position, Purity};

/// The argument that decides a position's outcome, for a caller to explain.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    /// The only heap can be taken whole.
    OneHeap,
    /// Two heaps are P exactly when they are equal.
    TwoHeaps,
    /// Nim is P exactly when the XOR of its heaps is zero.
    NimSum,
    /// In misère play, no heap exceeds 1, so the parity of the heap count decides.
    SingleStones,
    /// In misère play, exactly one heap exceeds 1.
    LastLargeHeap,
    /// The theorem for three heaps.
    Theorem(Purity),
    /// No formula applies, so the outcome comes from a table of smaller positions.
    Search,
    /// A rule specific to the game, with the value that it depends on.
    OwnRule(u64),
    /// A subtraction game is P exactly when the XOR of its heaps' Grundy values is zero.
    GrundyXor,
    /// The pair theorem: the heaps split into equal pairs, which is P.
    Pairs,
    /// The pair theorem: one take leaves equal pairs, so the position is N.
    TakeToPairs,
    /// The pair theorem: the heap count is odd and the total is even, so distributing the largest
    /// heap leaves equal pairs, and the position is N.
    EvenTotal,
}

impl Position {
    /// Returns the argument that decides this position, or `None` if the game is over.
    pub fn reason(&self) -> Option<Reason> {
        (!self.is_over()).then(|| self.ruleset().find_reason(self))
    }
}
