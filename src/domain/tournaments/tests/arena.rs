use super::*;

fn start_arena(entrant_count: usize, rng: &mut StdRng) -> Tournament {
    let format = Some(TournamentFormat::Arena);
    start_tournament(
        entrant_count,
        &TournamentOptions { format, ..TournamentOptions::default() },
        rng,
    )
}

/// Runs an arena until its end time. `play_match` returns the duration of a match between two
/// entrant indices, and the host's half points. Asserts that exactly the matches whose boards say so
/// score nothing, and returns their number.
fn run_arena(
    arena: &mut Tournament,
    mut play_match: impl FnMut(usize, usize) -> (i64, u8),
) -> usize {
    let (mut now, mut pending, mut unscored_count) = (NOW, Vec::new(), 0);
    while !arena.is_over() {
        if arena.make_pairings(now, &[]) {
            let batch = arena.rounds.len() - 1;
            unscored_count += arena.list_unscored_flags().iter().filter(|&&flag| flag).count();
            for (index, pairing) in arena.rounds[batch].iter().enumerate() {
                let (seconds, half_points) = play_match(pairing.host, pairing.guest.unwrap());
                pending.push((now + Seconds(seconds), batch, index, half_points));
            }
        }
        now = now + Seconds(5);
        for (_, batch, index, half_points) in pending.extract_if(.., |entry| entry.0 <= now) {
            arena.rounds[batch][index].result = build_host_result(half_points);
        }
    }
    let total: u32 = arena.compute_standings().iter().map(|row| row.half_points).sum();
    assert_eq!(total as usize, 2 * (arena.rounds.iter().flatten().count() - unscored_count));
    unscored_count
}

#[test]
fn an_arena_pairs_idle_entrants_promptly_without_repeats_until_its_end_time() {
    let rng = &mut create_rng(8);
    for entrant_count in [2, 3, 4, 7, 12, 40, MAX_ENTRANTS] {
        let (mut tournament, mut now, mut idle_seconds) = (start_arena(entrant_count, rng), NOW, 0);
        let mut last_opponents = vec![None; entrant_count];
        while tournament.status == TournamentStatus::Running {
            let idle_count = entrant_count - 2 * tournament.list_pending_pairings().count();
            if tournament.make_pairings(now, &[]) {
                assert!(!tournament.is_time_over(now));
                for pairing in tournament.rounds.last().unwrap() {
                    let (host, guest) = (pairing.host, pairing.guest.unwrap());
                    assert!(
                        idle_count == 2 || last_opponents[host] != Some(guest),
                        "a repeat among {idle_count}"
                    );
                    (last_opponents[host], last_opponents[guest]) = (Some(guest), Some(host));
                }
            }
            let waiting = entrant_count - 2 * tournament.list_pending_pairings().count() >= 2
                && !tournament.is_time_over(now);
            idle_seconds = if waiting { idle_seconds + 5 } else { 0 };
            assert!(idle_seconds <= 50, "{entrant_count} players");
            for pairing in tournament.rounds.iter_mut().flatten().filter(|p| p.result.is_none()) {
                pairing.result =
                    build_host_result(rng.random_range(0..=2)).filter(|_| rng.random_bool(0.03));
            }
            now = now + Seconds(5);
        }
        assert!(
            now >= NOW + Seconds::minutes(45)
                && tournament.list_pending_pairings().next().is_none()
        );
        assert!(
            tournament.list_encounters().iter().all(|own| own.len() >= 4),
            "someone of {entrant_count} sat out"
        );
    }
}

#[test]
fn an_arena_pairs_neighbours_in_the_standings() {
    let mut tournament = start_arena(8, &mut create_rng(9));
    tournament.make_pairings(NOW, &[]);
    tournament.rounds[0].iter_mut().for_each(|pairing| pairing.result = build_host_result(2));
    assert!(
        !tournament.make_pairings(NOW, &[])
            && tournament.get_next_update_time(NOW) == Some(NOW + Seconds(5))
    );
    assert!(tournament.make_pairings(NOW + Seconds(5), &[]));
    let won = |player| tournament.rounds[0].iter().any(|pairing| pairing.host == player);
    assert!(
        tournament.rounds[1].iter().all(|pairing| won(pairing.host) == won(pairing.guest.unwrap()))
    );
}

#[test]
fn colluders_who_alternate_or_repeat_losses_do_not_win_an_arena() {
    let mut tournament = start_arena(6, &mut create_rng(10));
    let win = |host, guest| vec![build_win(host, guest)];
    tournament.rounds.extend((0..20).flat_map(|_| [win(0, 1), win(1, 0), win(2, 3)]));
    tournament.rounds.extend([win(4, 5), win(4, 3), win(4, 0)]);
    let table: Vec<_> =
        tournament.compute_standings().iter().map(|p| (p.entrant, p.half_points)).collect();
    assert_eq!(table[..4], [(4, 6), (2, 4), (0, 2), (1, 2)]);
}

#[test]
fn an_arena_pairs_entrants_who_all_have_the_same_last_opponent() {
    let mut tournament = start_arena(64, &mut create_rng(1));
    let beat = |host| build_win(host, 63);
    tournament.rounds.extend((0..63).map(|host| vec![beat(host)]));
    tournament.idle_since = Some(NOW);
    assert!(tournament.make_pairings(NOW + Seconds(5), &[]));
    assert_eq!(tournament.list_pending_pairings().count(), 32);
}

#[test]
fn every_match_of_three_arena_players_scores() {
    let rng = &mut create_rng(2);
    let mut arena = start_arena(3, rng);
    let unscored_count = run_arena(&mut arena, |_, _| (60, rng.random_range(0..=2)));
    assert!(arena.rounds.len() > 30 && unscored_count == 0, "{unscored_count} did not score");
}

#[test]
fn two_arena_players_alone_score_twice() {
    let mut arena = start_arena(2, &mut create_rng(2));
    assert_eq!(run_arena(&mut arena, |_, _| (60, 2)), arena.rounds.len() - 2);
}

#[test]
fn colluders_who_resign_instantly_do_not_overtake_the_best_arena_player() {
    // Entrants 0 and 1 collude. In any other match, the higher index wins after five minutes.
    for (entrant_count, is_one_sided) in (3..=8).flat_map(|count| [(count, false), (count, true)]) {
        let (mut arena, mut winner) = (start_arena(entrant_count, &mut create_rng(3)), 0);
        run_arena(&mut arena, |host, guest| match host.max(guest) {
            1 => {
                winner = usize::from(!is_one_sided && winner == 0);
                (5, if host == winner { 2 } else { 0 })
            }
            _ => (300, if host > guest { 2 } else { 0 }),
        });
        let leader = arena.compute_standings()[0].entrant;
        assert!(leader >= 2, "a colluder leads {entrant_count} entrants");
    }
}

#[test]
fn an_arena_skips_busy_entrants_until_they_are_free() {
    let mut arena = start_arena(2, &mut create_rng(4));
    assert!(!arena.make_pairings(NOW, &[UserId(1)]));
    let retry_time = arena.get_next_update_time(NOW).unwrap();
    assert_eq!(retry_time, NOW + Seconds(5));
    assert!(arena.make_pairings(retry_time, &[]));
}

#[test]
fn an_empty_arena_runs_to_its_end_time_and_then_lapses() {
    let (mut arena, end_time) = (start_arena(0, &mut create_rng(4)), NOW + Seconds::minutes(45));
    assert_eq!(arena.get_next_update_time(NOW), Some(end_time));
    arena.make_pairings(end_time - Seconds(1), &[]);
    assert_eq!(arena.status, TournamentStatus::Running);
    arena.make_pairings(end_time, &[]);
    assert_eq!(arena.status, TournamentStatus::Lapsed);
}
