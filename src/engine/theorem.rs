//! The three-heap theorem and the misère theorem. `docs/mathematics.md` derives both.

use super::{Position, Rules};

/// Returns whether `heaps` have the opposite outcome under `rules` to that of normal play, which
/// holds in misère play when no heap exceeds 1.
pub(super) fn is_inverted_by_misere(rules: Rules, heaps: &[u64]) -> bool {
    rules.is_misere() && heaps.iter().all(|&size| size <= 1)
}

/// Converts `size`, which makes a P-position of normal play with `others`, to the size that makes
/// one under `rules`.
pub(super) fn adjust_for_misere(size: u64, rules: Rules, others: &[u64]) -> u64 {
    size ^ u64::from(is_inverted_by_misere(rules, others))
}

/// Returns the unique heap size that makes a P-position of normal play with `q` and `r`, where `q +
/// r < u64::MAX`.
pub(super) fn find_third_heap(q: u64, r: u64) -> u64 {
    if q == 0 || r == 0 || q == r {
        q ^ r
    } else {
        let n = 1 + count_trailing_equal_bits(q)
            .max(count_trailing_equal_bits(r))
            .max(count_trailing_equal_bits(q ^ r));
        q ^ r ^ build_low_bit_mask(n)
    }
}

/// Returns the number of equal bits at the low end of `value`.
fn count_trailing_equal_bits(value: u64) -> u32 {
    value.trailing_zeros().max(value.trailing_ones())
}

/// Returns 2ⁿ − 1, for `n` up to 64.
fn build_low_bit_mask(n: u32) -> u64 {
    u64::MAX.checked_shr(64 - n).unwrap_or(0)
}

/// The first of the three-heap theorem's conditions that a position fails, if any.
///
/// ```
/// use distributive_nim::engine::{Position, Purity, Rules};
///
/// let purity = |heaps| Purity::of(&Position::new(Rules::DISTRIBUTIVE, heaps).unwrap());
/// assert_eq!(purity(&[1, 2, 4]), Some(Purity::Pure { n: 3 }));
/// assert_eq!(purity(&[1, 4, 6]), Some(Purity::Collides { n: 2 }));
/// ```
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Purity {
    /// The XOR is not 2ⁿ − 1 for any n ≥ 1.
    WrongXor,
    /// Modulo 2ⁿ a heap is zero, or two are equal.
    Collides {
        /// The XOR is 2ⁿ − 1.
        n: u32,
    },
    /// Modulo 2ⁿ⁻¹ the heaps are already non-zero and all different.
    AlreadyDistinct {
        /// The XOR is 2ⁿ − 1.
        n: u32,
    },
    /// All three conditions hold: a P-position.
    Pure {
        /// The XOR is 2ⁿ − 1.
        n: u32,
    },
}

impl Purity {
    /// Classifies `position`. Returns `None` unless it has exactly three non-empty heaps and a
    /// legal distribution.
    pub fn of(position: &Position) -> Option<Self> {
        let &[a, b, c] = &position.sorted()[..] else { return None };
        if !position.can_distribute() {
            return None;
        }
        let are_distinct_modulo = |bits| {
            let [a, b, c] = [a, b, c].map(|heap| heap & build_low_bit_mask(bits));
            a != 0 && b != 0 && c != 0 && a != b && a != c && b != c
        };
        let n = (a ^ b ^ c).trailing_ones();
        Some(if n == 0 || a ^ b ^ c != build_low_bit_mask(n) {
            Self::WrongXor
        } else if !are_distinct_modulo(n) {
            Self::Collides { n }
        } else if are_distinct_modulo(n - 1) {
            Self::AlreadyDistinct { n }
        } else {
            Self::Pure { n }
        })
    }
}
