//! Pairing algorithms. Players are indices from zero, and an opponent of `None` is a bye.

pub(super) type Pair = (usize, Option<usize>);

/// The step limit of a search whose caller can relax its constraints. Some inputs, such as one
/// player whom all others must avoid, would otherwise take exponential time.
pub(super) const MAX_SEARCH_STEPS: u32 = 5000;

/// Returns the zero-based `round` of a round robin, by the circle method. With an odd
/// `player_count`, the fixed point of the circle is the bye.
pub(super) fn pair_round_robin(player_count: usize, round: usize) -> Vec<Pair> {
    let circle_size = player_count.next_multiple_of(2) - 1;
    let pair_at = |offset| {
        ((round + offset) % circle_size, Some((round + circle_size - offset) % circle_size))
    };
    let fixed_pair = (round % circle_size, (circle_size < player_count).then_some(circle_size));
    (1..=circle_size / 2).map(pair_at).chain([fixed_pair]).collect()
}

/// Pairs each of `ranked_players`, best first, with the nearest opponent for whom `is_forbidden` is
/// false. The bye goes to the lowest-ranked of those with the least `get_priority`. Returns `None`
/// if no such pairing is found within `step_limit`.
pub(super) fn pair_swiss(
    ranked_players: &[usize],
    is_forbidden: &impl Fn(usize, usize) -> bool,
    get_priority: &impl Fn(usize) -> usize,
    mut step_limit: u32,
) -> Option<Vec<Pair>> {
    if ranked_players.len().is_multiple_of(2) {
        return find_matching(ranked_players, is_forbidden, &mut step_limit);
    }
    let mut bye_candidates: Vec<usize> = ranked_players.iter().rev().copied().collect();
    bye_candidates.sort_by_key(|&player| get_priority(player));
    bye_candidates.into_iter().find_map(|bye_player| {
        let others = exclude_player(ranked_players, bye_player);
        let mut pairs = find_matching(&others, is_forbidden, &mut step_limit)?;
        pairs.push((bye_player, None));
        Some(pairs)
    })
}

/// Finds a perfect matching of `ranked_players`. If each has at most r forbidden opponents, any
/// 2r + 2 of them can be matched (Dirac's theorem), so this backtracks only among the last few.
fn find_matching(
    ranked_players: &[usize],
    is_forbidden: &impl Fn(usize, usize) -> bool,
    remaining_steps: &mut u32,
) -> Option<Vec<Pair>> {
    let Some((&first, others)) = ranked_players.split_first() else { return Some(Vec::new()) };
    *remaining_steps = remaining_steps.checked_sub(1)?;
    others.iter().filter(|&&other| !is_forbidden(first, other)).find_map(|&other| {
        let mut pairs =
            find_matching(&exclude_player(others, other), is_forbidden, remaining_steps)?;
        pairs.insert(0, (first, Some(other)));
        Some(pairs)
    })
}

fn exclude_player(players: &[usize], excluded: usize) -> Vec<usize> {
    players.iter().copied().filter(|&player| player != excluded).collect()
}
