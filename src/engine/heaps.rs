//! A list of heap sizes that needs no allocation for the heap counts of most matches.

use std::fmt;
use std::ops::{Deref, DerefMut};

use smallvec::SmallVec;

/// The number of sizes that are stored inline.
const INLINE_CAPACITY: usize = 6;

/// Heap sizes, in heap order. Dereferences to `[u64]`.
///
/// ```
/// use distributive_nim::engine::Heaps;
///
/// let heaps: Heaps = (1..=3).collect();
/// assert_eq!(heaps[..], [1, 2, 3]);
/// assert!(heaps < Heaps::from([1, 2, 4]));
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Heaps(SmallVec<u64, INLINE_CAPACITY>);

impl Heaps {
    /// Creates an empty list.
    #[inline]
    pub fn new() -> Self {
        Self::default()
    }

    /// Creates a list that holds a copy of `sizes`.
    #[inline]
    pub fn from_slice(sizes: &[u64]) -> Self {
        Self(sizes.into())
    }

    /// Creates a list of `count` heaps of `size` stones each.
    #[inline]
    pub fn from_elem(size: u64, count: usize) -> Self {
        Self(smallvec::from_elem(size, count))
    }

    /// Appends a heap of `size` stones.
    #[inline]
    pub fn push(&mut self, size: u64) {
        self.0.push(size);
    }

    /// Removes the last heap and returns its size, or `None` if the list is empty.
    #[inline]
    pub fn pop(&mut self) -> Option<u64> {
        self.0.pop()
    }
}

impl Deref for Heaps {
    type Target = [u64];

    #[inline]
    fn deref(&self) -> &[u64] {
        &self.0
    }
}

impl DerefMut for Heaps {
    #[inline]
    fn deref_mut(&mut self) -> &mut [u64] {
        &mut self.0
    }
}

impl AsRef<[u64]> for Heaps {
    fn as_ref(&self) -> &[u64] {
        self
    }
}

impl fmt::Debug for Heaps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self[..].fmt(f)
    }
}

impl From<&[u64]> for Heaps {
    fn from(sizes: &[u64]) -> Self {
        Self::from_slice(sizes)
    }
}

impl<const N: usize> From<[u64; N]> for Heaps {
    fn from(sizes: [u64; N]) -> Self {
        Self::from_slice(&sizes)
    }
}

impl From<Vec<u64>> for Heaps {
    fn from(sizes: Vec<u64>) -> Self {
        Self(sizes.into())
    }
}

impl FromIterator<u64> for Heaps {
    #[inline]
    fn from_iter<I: IntoIterator<Item = u64>>(sizes: I) -> Self {
        Self(sizes.into_iter().collect())
    }
}

impl Extend<u64> for Heaps {
    fn extend<I: IntoIterator<Item = u64>>(&mut self, sizes: I) {
        self.0.extend(sizes);
    }
}

impl IntoIterator for Heaps {
    type Item = u64;
    type IntoIter = std::vec::IntoIter<u64>;

    fn into_iter(self) -> Self::IntoIter {
        Vec::from(self.0).into_iter()
    }
}

impl<'a> IntoIterator for &'a Heaps {
    type Item = &'a u64;
    type IntoIter = std::slice::Iter<'a, u64>;

    fn into_iter(self) -> Self::IntoIter {
        self.iter()
    }
}
