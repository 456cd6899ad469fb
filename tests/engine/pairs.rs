use distributive_nim::engine::{
    Budget, Game, MAX_HEAP, Move, Outcome, Position, PositionError, Reason, Rules, Solver,
};
use rand::rngs::StdRng;
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};

use crate::brute_force::{BruteForceSolver, GameKind, list_options, list_sorted_heaps};
use crate::{new_misere_rules, new_position};

const RULES: Rules = Rules::DISTRIBUTIVE;

fn is_paired(heaps: &[u64]) -> bool {
    heaps.iter().all(|&size| size == 0 || heaps.iter().filter(|&&h| h == size).count() % 2 == 0)
}

/// Returns a solver that panics if it builds any table but those for matches.
fn new_tableless_solver() -> Solver {
    Solver::deep().with_progress(|_| panic!("no table should be built"))
}

#[test]
fn theorem_matches_brute_force_without_tables() {
    let solver = Solver::with_budget(Budget::NONE);
    let games = [
        (Game::Distributive, GameKind::Distributive),
        (Game::DistributiveOnce, GameKind::DistributiveOnce),
    ];
    for ((game, kind), misere) in games.into_iter().flat_map(|game| [(game, false), (game, true)]) {
        let (rules, mut oracle) =
            (Rules::new(game, misere).unwrap(), BruteForceSolver::new(kind, misere));
        let shapes = [(4, 9), (5, 6), (6, 4), (7, 3), (8, 3)];
        for heaps in shapes.into_iter().flat_map(|(len, max)| list_sorted_heaps(len, 1, max)) {
            let position = new_position(rules, &heaps);
            let is_decided = position.reason() != Some(Reason::Search);
            if game == Game::Distributive {
                let reaches_pairs = list_options(kind, &heaps).iter().any(|next| is_paired(next));
                assert_eq!(is_decided, is_paired(&heaps) || reaches_pairs, "{position}");
            }
            if is_decided {
                let is_p = oracle.compute_value(&heaps) == 0;
                let expected = if is_p { Outcome::P } else { Outcome::N };
                assert_eq!(solver.outcome(&position), Some(expected), "{rules} {position}");
                let next = solver.winning_move(&position).map(|win| position.play(&win).unwrap());
                let next_value = next.map(|next| oracle.compute_value(next.heaps()));
                assert_eq!(next_value, (!is_p).then_some(0), "{rules} {position}");
            }
        }
    }
}

#[test]
fn paired_heaps_are_analyzed_without_tables() {
    let solver = new_tableless_solver();
    for heaps in [&[1, 1, 1_000_000, 1_000_000][..], &[1000; 4], &[MAX_HEAP; 10], &[1; 64]] {
        let position = new_position(RULES, heaps);
        let analysis = solver.analyze(&position);
        assert_eq!((analysis.outcome, analysis.grundy), (Some(Outcome::P), Some(0)));
        assert!(analysis.complete && analysis.winning_moves.is_empty());
        assert!(solver.analyze_sum(&position.clone().into()).complete);
        assert!(solver.affords(&position, true));
        assert_eq!(position.reason(), Some(Reason::Pairs));
    }
}

#[test]
fn huge_positions_one_move_from_pairs_are_won_without_tables() {
    let (solver, rng) = (new_tableless_solver(), &mut StdRng::seed_from_u64(1));
    for pair_count in [2, 3, 4, 31].repeat(50) {
        let mut draw_size = || rng.random_range(300..MAX_HEAP / 10);
        let mut heaps: Vec<_> = (0..pair_count).flat_map(|_| [draw_size(); 2]).collect();
        let mut even_total: Vec<_> = (0..=heaps.len()).map(|_| draw_size()).collect();
        even_total[0] += even_total.iter().sum::<u64>() % 2;
        heaps[0] += draw_size();
        heaps.shuffle(rng);
        for (heaps, reason) in [(heaps, Reason::TakeToPairs), (even_total, Reason::EvenTotal)] {
            for rules in [RULES, new_misere_rules(Game::Distributive)] {
                let position = new_position(rules, &heaps);
                assert_eq!(position.reason(), Some(reason));
                assert_eq!(solver.outcome(&position), Some(Outcome::N));
                let next = position.play(&solver.winning_move(&position).unwrap()).unwrap();
                assert!(is_paired(next.heaps()), "{position}");
                assert_eq!(Position::new(rules, next.heaps()), Ok(next));
            }
        }
    }
}

#[test]
fn partial_analysis_lists_every_take_to_pairs() {
    let analysis = Solver::new().analyze(&new_position(RULES, &[5000, 9000, 9000, 9000]));
    assert_eq!((analysis.outcome, analysis.complete), (Some(Outcome::N), false));
    let moves: Vec<_> = analysis.winning_moves.iter().map(Move::to_string).collect();
    assert_eq!(moves, ["take 4000 from B", "take 4000 from C", "take 4000 from D"]);
}

#[test]
fn outcome_prepares_a_position_that_the_theorem_decides() {
    let (solver, position) = (Solver::new(), new_position(RULES, &[1; 4]));
    solver.outcome(&position);
    assert!(solver.is_prepared(&position));
}

#[test]
fn many_heaps_bound_their_winning_distributions() {
    let position = new_position(RULES, &[[1; 12].as_slice(), &[12]].concat());
    let analysis = Solver::deep().analyze(&position);
    assert_eq!((analysis.outcome, analysis.complete), (Some(Outcome::N), false));
    assert!(analysis.grundy.is_some());
    assert!((10_000..10_020).contains(&analysis.winning_moves.len()));
}

#[test]
fn limits_on_many_heaps_report_the_cause() {
    assert_eq!(Position::new(RULES, &[MAX_HEAP; 11]), Err(PositionError::TotalTooLarge));
    assert_eq!(Position::new(RULES, &[MAX_HEAP; 64]), Err(PositionError::TotalTooLarge));
    let expected = PositionError::HeapCount { found: 65, min: 2, max: 64 };
    assert_eq!(Position::new(RULES, &[1; 65]), Err(expected));
    let undecided = new_position(RULES, &Vec::from_iter(1..=64));
    assert_eq!(new_tableless_solver().analyze(&undecided).outcome, None);
}
