mod arena;
mod league;

use std::collections::HashSet;

use jiff::tz::TimeZone;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::domain::{
    ChannelId, ChannelLocation, GuildId, Language, MatchId, MatchOptions, Seconds, Timestamp,
    UserId,
};

/// Monday, 4 January 2027, at noon UTC.
const NOW: Timestamp = Timestamp(1_799_064_000);

fn create_rng(seed: u64) -> StdRng {
    StdRng::seed_from_u64(seed)
}

fn open_tournament(options: &TournamentOptions, zone: &TimeZone) -> Tournament {
    let plan = TournamentPlan::new(
        options,
        &MatchOptions::default().build_terms(false).unwrap(),
        NOW,
        zone,
    );
    let location = ChannelLocation { guild_id: GuildId(1), channel_id: ChannelId(2) };
    Tournament::new(location, UserId(1), Language::English, plan.unwrap(), NOW)
}

fn start_tournament(
    entrant_count: usize,
    options: &TournamentOptions,
    rng: &mut StdRng,
) -> Tournament {
    let mut tournament = open_tournament(options, &TimeZone::UTC);
    (1..=entrant_count).for_each(|user| tournament.add_entrant(UserId(user as i64), NOW).unwrap());
    tournament.start_tournament(NOW, rng).unwrap();
    tournament
}

fn build_host_result(half_points: u8) -> Option<[PairingScore; 2]> {
    Some([half_points, 2 - half_points].map(|n| PairingScore { half_points: n, games: n }))
}

fn build_win(winner: usize, loser: usize) -> Pairing {
    Pairing { result: build_host_result(2), ..Pairing::new((winner, Some(loser))) }
}

fn build_forfeit(winner: usize, loser: usize) -> Pairing {
    let result = Some([PairingScore { half_points: 2, games: 0 }, PairingScore::default()]);
    Pairing { result, ..Pairing::new((winner, Some(loser))) }
}

/// Returns the entrant index and the rank of each of `rows`.
fn list_ranks(rows: &[EntrantStanding]) -> Vec<(usize, Option<usize>)> {
    rows.iter().map(|row| (row.entrant, row.rank)).collect()
}

fn start_league(entrant_count: usize, days: u32) -> Tournament {
    let (format, days) = (Some(TournamentFormat::League), Some(days));
    let options = TournamentOptions { format, days, ..TournamentOptions::default() };
    start_tournament(entrant_count, &options, &mut create_rng(1))
}

/// Plays a tournament with random results, checking each round.
fn play_tournament(
    entrant_count: usize,
    withdrawal_probability: f64,
    rng: &mut StdRng,
) -> Tournament {
    let mut tournament = start_tournament(entrant_count, &TournamentOptions::default(), rng);
    let mut previous_pairs = HashSet::new();
    while tournament.make_pairings(NOW, &[]) {
        let mut paired_players = Vec::new();
        for pairing in tournament.rounds.last_mut().unwrap() {
            paired_players.extend(pairing.list_players());
            let Some(guest) = pairing.guest else { continue };
            assert!(
                previous_pairs.insert((pairing.host.min(guest), pairing.host.max(guest))),
                "a repeat"
            );
            pairing.result = build_host_result(rng.random_range(0..=2));
        }
        paired_players.sort_unstable();
        assert!(
            paired_players
                .into_iter()
                .eq((0..entrant_count).filter(|&i| !tournament.entrants[i].is_withdrawn))
        );
        tournament
            .entrants
            .iter_mut()
            .for_each(|e| e.is_withdrawn |= rng.random_bool(withdrawal_probability));
    }
    assert_eq!(tournament.status, TournamentStatus::Finished);
    tournament
}

#[test]
fn every_entrant_count_is_paired_without_repeats() {
    let rng = &mut create_rng(5);
    for entrant_count in 2..=MAX_ENTRANTS {
        let mut tournament = play_tournament(entrant_count, 0.0, rng);
        assert_eq!(
            tournament.rounds.len(),
            tournament.count_planned_rounds(),
            "{entrant_count} players"
        );
        let pairings = || tournament.rounds.iter().flatten();
        let byes: Vec<_> = pairings().filter(|p| p.guest.is_none()).map(|p| p.host).collect();
        assert_eq!(
            byes.iter().collect::<HashSet<_>>().len(),
            tournament.rounds.len() * (entrant_count % 2)
        );
        if tournament.is_round_robin() {
            assert_eq!(pairings().count() - byes.len(), entrant_count * (entrant_count - 1) / 2);
        }
        tournament.status = TournamentStatus::Open;
        assert_eq!(
            tournament.add_entrant(UserId(999), NOW).is_err(),
            entrant_count == MAX_ENTRANTS
        );
        for probability in [0.05, 0.2, 0.5] {
            assert!(!play_tournament(entrant_count, probability, rng).rounds.is_empty());
        }
    }
}

#[test]
fn ties_are_broken_by_the_strength_of_those_beaten() {
    let mut tournament = play_tournament(4, 0.0, &mut create_rng(6));
    let win = build_win;
    tournament.rounds =
        vec![vec![win(1, 0), win(2, 3), win(0, 2), win(3, 1), win(0, 3), win(1, 2)]];
    let order: Vec<_> =
        tournament.compute_standings().iter().map(|p| (p.rank, p.entrant)).collect();
    assert_eq!(
        order,
        [(1, 1), (2, 0), (3, 3), (4, 2)].map(|(rank, entrant)| (Some(rank), entrant))
    );
}

#[test]
fn an_explicit_round_count_is_played_with_any_entrant_count() {
    let rng = &mut create_rng(7);
    for (entrant_count, rounds) in
        (2..=20).flat_map(|n| (1..=MAX_ROUNDS).map(move |rounds| (n, rounds)))
    {
        let options = TournamentOptions { rounds: Some(rounds), ..TournamentOptions::default() };
        let mut tournament = start_tournament(entrant_count, &options, rng);
        while tournament.make_pairings(NOW, &[]) {
            for pairing in tournament.rounds.last_mut().unwrap() {
                pairing.result = pairing.result.or(build_host_result(rng.random_range(0..=2)));
            }
        }
        assert_eq!(tournament.rounds.len(), rounds as usize, "{entrant_count} players");
    }
}

#[test]
fn byes_and_forfeits_give_neither_a_rank_nor_a_podium_finish() {
    let mut tournament = start_tournament(5, &TournamentOptions::default(), &mut create_rng(11));
    let bye = |entrant| Pairing::new((entrant, None));
    tournament.rounds = vec![
        vec![build_win(0, 2), build_forfeit(3, 4), bye(1)],
        vec![build_win(1, 2), bye(3)],
        vec![build_win(0, 1), build_forfeit(2, 4), bye(3)],
        vec![bye(2), bye(0)],
    ];
    tournament.status = TournamentStatus::Finished;
    let ranks = list_ranks(&tournament.compute_standings());
    assert_eq!(ranks, [(0, Some(1)), (1, Some(2)), (2, Some(3)), (3, None), (4, None)]);
    assert_eq!(list_ranks(&tournament.compute_podium()), [(0, Some(1)), (1, Some(2))]);
}

#[test]
fn a_barred_entrant_is_unranked_and_the_podium_is_recomputed() {
    let mut league = start_league(6, 14);
    league.rounds = (0..5).flat_map(|a| (a + 1..5).map(move |b| vec![build_win(a, b)])).collect();
    (league.status, league.entrants[0].is_barred) = (TournamentStatus::Finished, true);
    let ranks = list_ranks(&league.compute_standings());
    assert_eq!(ranks[3..], [(4, Some(4)), (0, None), (5, None)]);
    assert_eq!(list_ranks(&league.compute_podium()), [(1, Some(1)), (2, Some(2)), (3, Some(3))]);
}

#[test]
fn a_weekly_keeps_its_local_hour_and_stops_after_three_lapses_in_a_row() {
    let (zone, starts) = (TimeZone::get("Europe/London").unwrap(), Some("2027-03-14 1:30".into()));
    let options = TournamentOptions { starts, is_weekly: true, ..TournamentOptions::default() };
    let (mut next, mut times) = (Some(open_tournament(&options, &zone)), Vec::new());
    while let Some(mut tournament) = next {
        let starts = tournament.plan.starts_at.unwrap();
        times.push(starts.to_local(&zone).strftime("%m-%d %H:%M").to_string());
        // The third is started early, and played.
        let (status, now) = if times.len() == 3 {
            (TournamentStatus::Finished, tournament.opened_at)
        } else {
            (TournamentStatus::Lapsed, starts)
        };
        tournament.status = status;
        next = tournament.create_successor(now, &zone);
    }
    let expected = "03-14 01:30,03-21 01:30,03-28 02:30,04-04 01:30,04-11 01:30,04-18 01:30";
    assert_eq!(times.join(","), expected);
}

#[test]
fn the_leader_of_two_cannot_end_a_tournament_by_withdrawing() {
    let options = TournamentOptions { rounds: Some(5), ..TournamentOptions::default() };
    let mut tournament = start_tournament(2, &options, &mut create_rng(1));
    tournament.make_pairings(NOW, &[]);
    let leader = tournament.rounds[0][0].host;
    tournament.entrants[leader].is_withdrawn = true;
    tournament.rounds[0][0].result = build_host_result(2);
    tournament.make_pairings(NOW, &[]);
    assert_eq!(
        (tournament.status, tournament.compute_standings()[0].entrant),
        (TournamentStatus::Finished, 1 - leader)
    );
}

#[test]
fn a_series_table_sums_weeks_omits_erased_users_and_lists_barred_ones_last() {
    let scores = [(1, 2), (2, 4), (-5, 9), (3, 8), (1, 2), (4, 0)];
    let rows =
        compute_series_standings(scores.map(|(id, score)| (UserId(id), score)), &[UserId(3)]);
    let rows =
        rows.iter().map(|row| (row.user_id.0, row.rank, row.half_points, row.tournament_count));
    let expected = [(1, Some(1), 4, 2), (2, Some(1), 4, 1), (4, Some(3), 0, 1), (3, None, 8, 1)];
    assert_eq!(Vec::from_iter(rows), expected);
}

#[test]
fn stored_values_keep_their_json() {
    #[track_caller]
    fn assert_json<T>(value: T, json: &str)
    where
        T: serde::Serialize + serde::de::DeserializeOwned + PartialEq + std::fmt::Debug,
    {
        assert_eq!(serde_json::to_string(&value).unwrap(), json);
        assert_eq!(serde_json::from_str::<T>(json).unwrap(), value);
    }
    assert_json(PairingSystem::Rounds(None), r#"{"rounds":null}"#);
    assert_json(PairingSystem::Arena(Seconds(2700)), r#"{"arena":2700}"#);
    assert_json(PairingSystem::League(Seconds::DAY), r#"{"league":86400}"#);
    let weekly = WeeklySchedule { weekday: 4, hour: 20, minute: 30, lapses: 1 };
    assert_json(weekly, r#"{"weekday":4,"hour":20,"minute":30,"lapses":1}"#);
}
