use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::domain::*;
use crate::engine::{Game, Outcome, Solver};

const LOCATION: ChannelLocation =
    ChannelLocation { guild_id: GuildId(1), channel_id: ChannelId(2) };
const HOST: UserId = UserId(10);
const GUEST: UserId = UserId(11);

fn create_rng(seed: u64) -> StdRng {
    StdRng::seed_from_u64(seed)
}

fn start_match(options: MatchOptions, accepted_at: Timestamp) -> Match {
    let (terms, players) = (options.build_terms(false).unwrap(), (HOST, Player::Member(GUEST)));
    let mut matchup =
        Match::new_challenge(LOCATION, Language::English, terms, players, Timestamp(0));
    matchup.start_match(accepted_at);
    matchup.games = generate_games(&matchup.terms, false, &[], &Solver::new(), &mut create_rng(1));
    matchup.restart_clock(accepted_at);
    matchup
}

fn find_winning_seat(game: &GameRecord, solver: &Solver) -> Seat {
    if solver.outcome(game.start()) == Some(Outcome::N) {
        game.first
    } else {
        game.first.get_opponent()
    }
}

#[test]
fn each_player_of_a_two_game_match_has_the_winning_seat_once_independently_of_the_first_move() {
    let (solver, rng) = (Solver::new(), &mut create_rng(2));
    let terms = MatchOptions::default().build_terms(false).unwrap();
    let mut first_mover_wins = 0;
    for _ in 0..200 {
        let games = generate_games(&terms, false, &[], &solver, rng);
        assert_ne!(find_winning_seat(&games[0], &solver), find_winning_seat(&games[1], &solver));
        assert_ne!(games[0].first, games[1].first);
        first_mover_wins += u32::from(find_winning_seat(&games[0], &solver) == games[0].first);
    }
    assert!((80..=120).contains(&first_mover_wins), "{first_mover_wins}");
}

#[test]
fn against_the_engine_the_member_can_win() {
    let (solver, rng) = (Solver::new(), &mut create_rng(3));
    let firsts = [FirstMover::Me, FirstMover::Opponent, FirstMover::Random];
    let mut options =
        firsts.map(|first| MatchOptions { first: Some(first), ..MatchOptions::default() }).to_vec();
    options.push(MatchOptions { game: Game::TwentyOne, ..MatchOptions::default() });
    options.push(MatchOptions { position: Some("1 2 4".into()), ..MatchOptions::default() });
    for option in options.iter().cycle().take(50) {
        let games = generate_games(&option.build_terms(true).unwrap(), true, &[], &solver, rng);
        assert_eq!(find_winning_seat(&games[0], &solver), Seat::Host, "{option:?}");
    }
}

#[test]
fn no_clock_runs_against_a_challenger_who_is_away() {
    let options =
        MatchOptions { rated: Some(false), first: Some(FirstMover::Me), ..MatchOptions::default() };
    assert_eq!(start_match(options.clone(), Timestamp(5)).get_deadline(), Some(Timestamp(125)));
    let mut matchup = start_match(options, Timestamp(100));
    assert!(!matchup.is_overdue(Timestamp(700)) && matchup.is_overdue(Timestamp(701)));
    matchup.apply_timeout(TimeoutAction::Forfeit, &Solver::new(), Timestamp(701));
    assert_eq!(matchup.get_verdict(), Some(Verdict::Aborted));
}

#[test]
fn a_two_game_match_cannot_be_aborted_once_its_first_start_is_shown() {
    let mut matchup = start_match(MatchOptions::default(), Timestamp(0));
    matchup.mark_ready(HOST, Timestamp(1)).unwrap();
    assert!(matchup.list_revealed_games().is_empty());
    matchup.mark_ready(GUEST, Timestamp(1)).unwrap();
    matchup.resign_game(HOST, Timestamp(2)).unwrap();
    assert_eq!((matchup.list_revealed_games().len(), matchup.get_verdict()), (1, None));
    let mut only_host_came = matchup.clone();
    only_host_came.mark_ready(HOST, Timestamp(3)).unwrap();
    for (mut matchup, verdict) in
        [(matchup, Verdict::Won(Seat::Guest)), (only_host_came, Verdict::Drawn)]
    {
        matchup.apply_timeout(TimeoutAction::Forfeit, &Solver::new(), Timestamp(999));
        assert_eq!(matchup.get_verdict(), Some(verdict));
    }
}

#[test]
fn a_game_is_drawn_at_the_limit_of_moves_and_not_before() {
    let (position, first) = (Some("1 2 5000".into()), Some(FirstMover::Me));
    let mut matchup =
        start_match(MatchOptions { position, first, ..MatchOptions::default() }, Timestamp(0));
    for mover in [HOST, GUEST].into_iter().cycle().take(MAX_MOVES) {
        assert_eq!(matchup.get_verdict(), None);
        matchup.play_move(mover, "C 1", Timestamp(0)).unwrap();
    }
    assert_eq!(matchup.get_verdict(), Some(Verdict::Drawn));
}

fn start_rated_game() -> Match {
    let mut matchup = start_match(MatchOptions::default(), Timestamp(0));
    matchup.board_id = Some(MessageId(1));
    for user_id in [HOST, GUEST] {
        matchup.mark_ready(user_id, Timestamp(0)).unwrap();
    }
    matchup
}

#[test]
fn a_downtime_is_compensated_in_proportion_and_never_above_the_limit() {
    use TimeControl::{Daily, Standard};
    const DAY: i64 = 86_400;
    for (clock, start, end, expected_deadline) in [
        (Standard, 20, 25, 125),
        (Standard, 118, 120, 130),
        (Standard, 100, 150, 200),
        (Standard, 100, 1000, 1120),
        (Standard, 121, 1000, 120),
        (Standard, 20, -3600, -3480),
        (Daily, 3600, 3605, DAY),
        (Daily, DAY - 60, DAY - 55, DAY + 5),
        (Daily, 7200, 10_800, DAY + 3600),
        (Daily, 3600, 10 * DAY, 11 * DAY),
    ] {
        let options = MatchOptions { clock: Some(clock), rated: Some(false), ..Default::default() };
        let mut matchup = start_match(options, Timestamp(0));
        matchup.compensate_clock(Downtime { start: Timestamp(start), end: Timestamp(end) });
        assert_eq!(matchup.get_deadline(), Some(Timestamp(expected_deadline)), "{start}..{end}");
    }
}

#[test]
fn each_timeout_has_one_action() {
    use ChannelAccess::{AppRemoved, Open};
    use TimeoutAction::*;
    let change = |mut matchup: Match, change: fn(&mut Match)| {
        change(&mut matchup);
        matchup
    };
    let rated = start_rated_game();
    let casual = change(rated.clone(), |matchup| matchup.terms.format = MatchFormat::Single);
    let pending = change(rated.clone(), Match::mark_delivery_pending);
    let unposted = change(pending.clone(), |matchup| matchup.board_id = None);
    let pairing = change(start_match(MatchOptions::default(), Timestamp(0)), |matchup| {
        matchup.tournament_id = Some(TournamentId(1));
    });
    let unposted_pairing = change(pairing.clone(), Match::mark_delivery_pending);
    let challenge = change(rated.clone(), |matchup| matchup.phase = Phase::Offered);

    let open = TimeoutContext {
        now: Timestamp(600),
        access: Open,
        fallback_channel_id: None,
        is_player_busy: false,
        is_restored: false,
        is_board_queued: false,
    };
    let closed = TimeoutContext { access: ChannelAccess::Closed { parent_id: None }, ..open };
    let movable = TimeoutContext { fallback_channel_id: Some(ChannelId(3)), ..closed };
    let busy = TimeoutContext { is_player_busy: true, ..open };
    let late = Timestamp(3601);
    let cases = [
        (&challenge, closed, Close(Verdict::Expired)),
        (&rated, open, Forfeit),
        (&rated, TimeoutContext { is_restored: true, ..open }, Close(Verdict::Interrupted)),
        (&rated, TimeoutContext { access: AppRemoved, ..open }, Close(Verdict::Abandoned)),
        (&rated, movable, Repost(Some(ChannelId(3)))),
        (&rated, closed, Adjudicate),
        (&casual, movable, Repost(Some(ChannelId(3)))),
        (&casual, closed, Close(Verdict::Abandoned)),
        (&pending, TimeoutContext { is_board_queued: true, ..open }, Postpone),
        (&pending, open, Adjudicate),
        (&unposted, movable, Adjudicate),
        (&pairing, open, Forfeit),
        (&pairing, closed, Repost(None)),
        (&pairing, TimeoutContext { now: late, ..closed }, Close(Verdict::Abandoned)),
        (&pairing, busy, Postpone),
        (&pairing, TimeoutContext { now: late, ..busy }, Forfeit),
        (&unposted_pairing, open, Repost(None)),
        (&unposted_pairing, TimeoutContext { now: late, ..open }, Close(Verdict::Abandoned)),
    ];
    let solver = Solver::new();
    for (index, (matchup, context, expected)) in cases.into_iter().enumerate() {
        assert_eq!(matchup.decide_timeout(&context, &solver), expected, "case {index}");
    }
}

#[test]
fn adjudication_keeps_finished_games_and_gives_the_others_to_the_winning_side() {
    let (solver, now) = (Solver::new(), Timestamp(1));
    let mut unplayed = start_rated_game();
    let favorite = find_winning_seat(&unplayed.games[0], &solver);
    let mut behind = unplayed.clone();
    behind.resign_game(behind.get_player(favorite).as_member().unwrap(), now).unwrap();
    for matchup in [&mut unplayed, &mut behind] {
        matchup.apply_timeout(TimeoutAction::Adjudicate, &solver, now);
    }
    assert_eq!(unplayed.get_verdict(), Some(Verdict::Drawn));
    assert_eq!(behind.get_verdict(), Some(Verdict::Won(favorite.get_opponent())));
}
