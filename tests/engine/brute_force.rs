//! A brute-force solver that shares no code with the engine.

use std::collections::{BTreeSet, HashMap};

#[derive(Clone, Copy, PartialEq)]
pub enum GameKind {
    Distributive,
    DistributiveOnce,
    Nim,
    TwentyOne,
    Subtraction(&'static [u64]),
}

/// Returns every position one move from `heaps`.
pub fn list_options(kind: GameKind, heaps: &[u64]) -> Vec<Vec<u64>> {
    if kind == GameKind::TwentyOne {
        return (1..=3).map(|step| vec![heaps[0] + step]).filter(|next| next[0] <= 21).collect();
    }
    let occupied: Vec<usize> = (0..heaps.len()).filter(|&i| heaps[i] > 0).collect();
    let mut options = Vec::new();
    for &source in &occupied {
        let mut next = heaps.to_vec();
        while next[source] > 0 {
            next[source] -= 1;
            let count = heaps[source] - next[source];
            if !matches!(kind, GameKind::Subtraction(takes) if !takes.contains(&count)) {
                options.push(next.clone());
            }
        }
        let is_once_allowed = kind == GameKind::DistributiveOnce && occupied.len() == heaps.len();
        if (kind == GameKind::Distributive || is_once_allowed) && occupied.len() >= 3 {
            let others: Vec<usize> = occupied.iter().copied().filter(|&i| i != source).collect();
            push_distributions(heaps[source], &others, next, &mut options);
        }
    }
    options
}

fn push_distributions(
    stones: u64,
    receivers: &[usize],
    mut heaps: Vec<u64>,
    options: &mut Vec<Vec<u64>>,
) {
    if let [last] = receivers {
        heaps[*last] += stones;
        return options.push(heaps);
    }
    for share in 0..=stones {
        push_distributions(stones - share, &receivers[1..], heaps.clone(), options);
        heaps[receivers[0]] += 1;
    }
}

pub struct BruteForceSolver {
    kind: GameKind,
    last_move_loses: bool,
    values: HashMap<Vec<u64>, u64>,
}

impl BruteForceSolver {
    pub fn new(kind: GameKind, last_move_loses: bool) -> Self {
        Self { kind, last_move_loses, values: HashMap::new() }
    }

    /// Returns the mex of the options' values, which is zero exactly for a P-position.
    pub fn compute_value(&mut self, heaps: &[u64]) -> u64 {
        let mut sorted = heaps.to_vec();
        sorted.sort_unstable();
        if let Some(&value) = self.values.get(&sorted) {
            return value;
        }
        let seen: BTreeSet<u64> =
            list_options(self.kind, heaps).iter().map(|o| self.compute_value(o)).collect();
        let value = match seen.is_empty() {
            // A move that loses immediately is excluded from every mex.
            true if self.last_move_loses => u64::MAX,
            _ => (0..).find(|value| !seen.contains(value)).unwrap(),
        };
        self.values.insert(sorted, value);
        value
    }
}

/// Returns whether the sum of `parts` is P, by game-tree search without Grundy values.
pub fn is_sum_p_position(
    kind: GameKind,
    parts: &[Vec<u64>],
    memo: &mut HashMap<Vec<Vec<u64>>, bool>,
) -> bool {
    if let Some(&is_p) = memo.get(parts) {
        return is_p;
    }
    let is_p =
        !list_sum_options(kind, parts).iter().any(|next| is_sum_p_position(kind, next, memo));
    memo.insert(parts.to_vec(), is_p);
    is_p
}

pub fn list_sum_options(kind: GameKind, parts: &[Vec<u64>]) -> Vec<Vec<Vec<u64>>> {
    let list_part_options = |index: usize| {
        let next = list_options(kind, &parts[index]).into_iter();
        next.map(move |part| [&parts[..index], &[part], &parts[index + 1..]].concat())
    };
    (0..parts.len()).flat_map(list_part_options).collect()
}

/// Returns every ascending list of `len` sizes from `min` to `max`.
pub fn list_sorted_heaps(len: usize, min: u64, max: u64) -> Vec<Vec<u64>> {
    if len == 0 {
        return vec![vec![]];
    }
    let list_with_first = |first| {
        let tails = list_sorted_heaps(len - 1, first, max).into_iter();
        tails.map(move |tail| [vec![first], tail].concat())
    };
    (min..=max).flat_map(list_with_first).collect()
}
