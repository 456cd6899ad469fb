//! Straightforward single-threaded baselines. Each returns the sum of all Grundy values.

/// Lists each position's moves, and memoises values in a dense array.
pub struct Memoised {
    side: usize,
    values: Vec<u16>,
}

impl Memoised {
    pub fn sum_values(max: usize) -> u128 {
        let mut memo = Self { side: max + 1, values: vec![u16::MAX; (max + 1).pow(3)] };
        let mut sum = 0;
        for a in 1..=max {
            for b in a..=max {
                sum += (b..=max).map(|c| u128::from(memo.compute_value([a, b, c]))).sum::<u128>();
            }
        }
        sum
    }

    fn compute_value(&mut self, mut heaps: [usize; 3]) -> u16 {
        heaps.sort_unstable();
        let [a, b, c] = heaps;
        if a == 0 {
            return (b ^ c) as u16;
        }
        let slot = (a * self.side + b) * self.side + c;
        if self.values[slot] == u16::MAX {
            let mut seen = vec![false; 4 * self.side];
            for [size, q, r] in [[a, b, c], [b, a, c], [c, a, b]] {
                (0..size).for_each(|remaining| {
                    seen[usize::from(self.compute_value([remaining, q, r]))] = true
                });
                (0..=size).for_each(|x| {
                    seen[usize::from(self.compute_value([0, q + x, r + size - x]))] = true
                });
            }
            self.values[slot] = seen.iter().take_while(|&&seen| seen).count() as u16;
        }
        self.values[slot]
    }
}

/// Returns the colexicographic rank of the sorted `heaps`.
fn get_rank(heaps: &[usize]) -> usize {
    let [a, b, c] = [heaps[0], heaps[1], heaps[2]];
    let d = heaps.get(3).map_or(0, |d| d * (d + 1) * (d + 2) * (d + 3) / 24);
    a + b * (b + 1) / 2 + c * (c + 1) * (c + 2) / 6 + d
}

/// A bit set large enough for any value of four heaps to 100.
type ValueSet = [u64; 7];

fn insert_value(set: &mut [u64], value: usize) {
    set[value / 64] |= 1 << (value % 64);
}

fn compute_union<'a>(sets: impl IntoIterator<Item = &'a ValueSet>) -> ValueSet {
    sets.into_iter().fold(ValueSet::default(), |all, set| std::array::from_fn(|i| all[i] | set[i]))
}

fn compute_mex(words: impl IntoIterator<Item = u64>) -> usize {
    let (index, word) = words.into_iter().enumerate().find(|&(_, word)| word != u64::MAX).unwrap();
    64 * index + word.trailing_ones() as usize
}

/// Visits the values of three heaps to `max` with at most `max_total` stones, using a bit set of
/// `WORDS` words for each pair of heaps, and one for the distributions.
fn for_each_triple<const WORDS: usize>(
    max: usize,
    max_total: usize,
    mut visit: impl FnMut([usize; 3], usize),
) {
    let side = max + 1;
    let mut pairs = vec![[0; WORDS]; side * side];
    (0..side * side).for_each(|pair| insert_value(&mut pairs[pair], (pair / side) ^ (pair % side)));
    for total in 3..=max_total {
        let mut distributions = [0; 32];
        for a in (1..=total / 2).rev() {
            insert_value(&mut distributions, a ^ (total - a));
            for b in a.max((total - a).saturating_sub(max))..=(total - a) / 2 {
                let c = total - a - b;
                let lines = [a * side + b, a * side + c, b * side + c];
                let [ab, ac, bc] = lines.map(|line| &pairs[line]);
                let value =
                    compute_mex((0..WORDS).map(|i| ab[i] | ac[i] | bc[i] | distributions[i]));
                lines.iter().for_each(|&line| insert_value(&mut pairs[line], value));
                visit([a, b, c], value);
            }
        }
    }
}

/// Solves three heaps to `max`, which is at most 511, with bit sets.
pub fn sum_three_heaps_by_sets(max: usize) -> u128 {
    let mut sum = 0;
    for_each_triple::<14>(max, 3 * max, |_, value| sum += value as u128);
    sum
}

/// Returns the values of the three heaps that four heaps to `max` lead to, by rank.
fn solve_triples(max: usize) -> Vec<u16> {
    let mut values = vec![0; get_rank(&[2 * max + 1; 3])];
    for_each_triple::<7>(2 * max, 4 * max, |heaps, value| values[get_rank(&heaps)] = value as u16);
    values
}

/// Solves four heaps to `max` by listing every take and every distribution of the largest heap.
pub fn sum_four_heaps_by_moves(max: usize) -> u128 {
    let (triple_values, mut values) = (solve_triples(max), vec![0u16; get_rank(&[max + 1; 4])]);
    let mut option = Vec::new();
    let pairs = |min| (min..=max).flat_map(move |p| (p..=max).map(move |q| (p, q)));
    for heaps in pairs(1).flat_map(|(a, b)| pairs(b).map(move |(c, d)| [a, b, c, d])) {
        let mut seen = ValueSet::default();
        let mut insert_option = |table: &[u16], sizes: &mut dyn Iterator<Item = usize>| {
            option.clear();
            option.extend(sizes);
            option.sort_unstable();
            insert_value(&mut seen, table[get_rank(&option)].into());
        };
        for (heap_index, &size) in heaps.iter().enumerate() {
            let others =
                || (0..4).filter(move |&other| other != heap_index).map(|other| heaps[other]);
            insert_option(&triple_values, &mut others());
            (1..size)
                .for_each(|remaining| insert_option(&values, &mut others().chain([remaining])));
        }
        let largest = heaps[3];
        for (x, y) in (0..=largest).flat_map(|x| (0..=largest - x).map(move |y| (x, y))) {
            let shares = [x, y, largest - x - y];
            insert_option(
                &triple_values,
                &mut heaps.iter().zip(shares).map(|(size, share)| size + share),
            );
        }
        values[get_rank(&heaps)] = compute_mex(seen) as u16;
    }
    values.into_iter().map(u128::from).sum()
}

/// Solves four heaps to `max` by total, with a bit set for each line, and one for each triple that
/// holds the values of the elementwise larger triples of the current total.
pub fn sum_four_heaps_by_sets(max: usize) -> u128 {
    let (triple_values, mut sum) = (solve_triples(max), 0);
    let line = |index| {
        let mut set = ValueSet::default();
        insert_value(&mut set, usize::from(triple_values[index]));
        set
    };
    let mut lines: Vec<_> = (0..get_rank(&[max + 1; 3])).map(line).collect();
    let mut distribution_sets = vec![ValueSet::default(); triple_values.len()];
    for total in 4..=4 * max {
        for c in (1..=(total - 2).min(2 * max)).rev() {
            for b in (1..=c.min(total - c - 1)).rev() {
                let remaining = total - b - c;
                for a in (remaining.saturating_sub(max).max(1)..=remaining.min(b)).rev() {
                    let (rank, d) = (get_rank(&[a, b, c]), remaining - a);
                    let mut set = ValueSet::default();
                    if d == 0 {
                        insert_value(&mut set, triple_values[rank].into());
                    } else {
                        let successors = [[a + 1, b, c], [a, b + 1, c], [a, b, c + 1]].into_iter();
                        let successors = successors
                            .filter(|successor| successor.is_sorted() && successor[2] <= 2 * max);
                        set = compute_union(
                            successors.map(|successor| &distribution_sets[get_rank(&successor)]),
                        );
                    }
                    distribution_sets[rank] = set;
                    if c <= d {
                        let line_ranks =
                            [[a, b, c], [a, b, d], [a, c, d], [b, c, d]].map(|l| get_rank(&l));
                        let value = compute_mex(compute_union(
                            line_ranks.iter().map(|&l| &lines[l]).chain([&set]),
                        ));
                        line_ranks.iter().for_each(|&line| insert_value(&mut lines[line], value));
                        sum += value as u128;
                    }
                }
            }
        }
    }
    sum
}
