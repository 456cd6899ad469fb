//! A bit set over one window of Grundy values.

use std::hint::select_unpredictable;
use std::ops::{BitOr, BitOrAssign};

use fearless_simd::prelude::*;
use fearless_simd::u64x4;

/// A set of values, as offsets from the base of a window.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub(super) struct ValueSet([u64; 4]);

impl ValueSet {
    /// The number of values in a window.
    pub(super) const LEN: u64 = 256;
    pub(super) const EMPTY: Self = Self([0; 4]);

    /// Returns the set of `value`, which is empty if `value` is outside the window at `base`.
    #[inline]
    pub(super) fn from_value(value: u64, base: u64) -> Self {
        let word = value.wrapping_sub(base) / 64;
        Self([0, 1, 2, 3].map(|index| u64::from(index == word) << (value % 64)))
    }

    #[inline]
    pub(super) fn insert(&mut self, offset: u64) {
        self.0[offset as usize / 64] |= 1 << (offset % 64);
    }

    /// Adds the values of `sets`, with one vector load for each.
    #[inline(always)]
    pub(super) fn extend<'a>(&mut self, simd: impl Simd, sets: impl Iterator<Item = &'a Self>) {
        let mut union = u64x4::load_array_ref(simd, &self.0);
        for set in sets {
            union |= u64x4::load_array_ref(simd, &set.0);
        }
        union.store_array(&mut self.0);
    }

    /// Returns the smallest offset that is not in the set, which is [`Self::LEN`] for a full set.
    #[inline]
    pub(super) fn compute_mex(self) -> u64 {
        self.0.into_iter().zip([0, 64, 128, 192]).rfold(Self::LEN, |later, (word, start)| {
            select_unpredictable(word == u64::MAX, later, start + u64::from(word.trailing_ones()))
        })
    }
}

impl BitOr for ValueSet {
    type Output = Self;

    #[inline]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] | other.0[index]))
    }
}

impl BitOrAssign for ValueSet {
    #[inline]
    fn bitor_assign(&mut self, other: Self) {
        *self = *self | other;
    }
}
