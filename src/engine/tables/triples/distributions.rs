//! The values that the distributions of three heaps reach, in one window of 64 values.

/// Returns the bit for `value` in the word that starts at `base`, or zero if it is in another word.
fn value_to_bit(value: usize, base: usize) -> u64 {
    u64::from(value & !63 == base) << (value % 64)
}

/// For each total S, the values x ⊕ (S − x) that a distribution reaches, where x runs from the
/// smallest heap to S / 2.
pub(super) struct DistributionValues {
    base: usize,
    pub(super) words: Vec<u64>,
    /// The number of x that give each value.
    split_counts: Vec<[u16; 64]>,
}

impl DistributionValues {
    pub(super) fn new(max_total: usize, base: usize) -> Self {
        let mut distributions = Self {
            base,
            words: vec![0; max_total + 1],
            split_counts: vec![[0; 64]; max_total + 1],
        };
        for total in base..=max_total {
            for first in (0..=total / 2).step_by(64) {
                // Over 64 sizes of x, the higher bits of the value change at most once.
                let last = (first + 63).min(total / 2);
                if value_to_bit(first ^ (total - first), base)
                    | value_to_bit(last ^ (total - last), base)
                    == 0
                {
                    continue;
                }
                let values = (first.max(1)..last + 1).map(|x| x ^ (total - x));
                for value in values.filter(|value| value & !63 == base) {
                    distributions.words[total] |= value_to_bit(value, base);
                    distributions.split_counts[total][value % 64] += 1;
                }
            }
        }
        distributions
    }

    /// Removes the distributions that leave a heap of `x`, for the totals of later layers.
    pub(super) fn remove_splits(&mut self, x: usize) {
        for offset in 0..64 {
            let total = x + (x ^ (self.base + offset));
            if total > 3 * x && total < self.words.len() {
                let split_counts = &mut self.split_counts[total][offset];
                *split_counts -= 1;
                self.words[total] ^= u64::from(*split_counts == 0) << offset;
            }
        }
    }
}
