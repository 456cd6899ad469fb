use super::*;

#[test]
fn a_lost_league_match_and_an_unplayed_one_give_the_same_score() {
    let rng = &mut create_rng(5);
    for _ in 0..200 {
        let mut league = start_league(6, 14);
        let pairs = (1..6).flat_map(|a| (a + 1..6).map(move |b| (a, b)));
        for (host, guest) in pairs.chain([(0, 2), (0, 3)]) {
            let result = build_host_result(rng.random_range(0..=2));
            let pairing = Pairing { result, ..Pairing::new((host, Some(guest))) };
            league.rounds.extend(rng.random_bool(0.6).then(|| vec![pairing]));
        }
        // Entrant 0 is absent, or loses to entrant 1. Either way, they gain nothing by absence.
        let get_own_score = |league: &Tournament| {
            let row = league.compute_scores()[0];
            (row.half_points, row.buchholz, row.sonneborn_berger, row.games_won)
        };
        let absent_score = get_own_score(&league);
        league.rounds.push(vec![build_win(1, 0)]);
        assert_eq!(get_own_score(&league), absent_score);
    }
}

#[test]
fn a_league_challenge_replaces_a_closed_one_and_a_void_reopens_the_pairing() {
    let mut league = start_league(3, 14);
    let list_opponents =
        |league: &Tournament| Vec::from_iter(league.build_crosstable().list_remaining_opponents(0));
    league.add_league_pairing(0, 1, MatchId(1));
    league.add_league_pairing(1, 0, MatchId(2));
    assert_eq!((league.rounds.len(), list_opponents(&league)), (1, vec![1, 2]));
    league.rounds[0][0].result = build_host_result(2);
    assert_eq!(list_opponents(&league), [2]);
    league.void_match(MatchId(2));
    league.entrants[2].is_withdrawn = true;
    assert_eq!(list_opponents(&league), [1]);
}

#[test]
fn a_league_has_one_or_two_reminders_before_its_deadline() {
    let list_hours = |days| {
        let times = start_league(0, days).list_league_reminder_times();
        Vec::from_iter(times.iter().map(|time| (time.0 - NOW.0) / 3600))
    };
    assert_eq!([1, 4, 5, 14].map(list_hours), [&[12][..], &[48], &[48, 72], &[168, 288]]);
}
