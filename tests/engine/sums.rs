use std::collections::{BTreeSet, HashMap};

use distributive_nim::engine::{
    Game, MAX_OPTIONS, MAX_PARTS, NotationError, OptionsError, Outcome, PositionError, Rules,
    Solver, Sum, SumMove,
};

use crate::brute_force::{
    BruteForceSolver, GameKind, is_sum_p_position, list_options, list_sorted_heaps,
    list_sum_options,
};
use crate::{new_misere_rules, new_position};

const GAMES: [(Rules, GameKind); 3] = [
    (Rules::DISTRIBUTIVE, GameKind::Distributive),
    (Rules::DISTRIBUTIVE_ONCE, GameKind::DistributiveOnce),
    (Rules::NIM, GameKind::Nim),
];

fn collect_heaps(sum: &Sum) -> Vec<Vec<u64>> {
    sum.parts().iter().map(|part| part.heaps().to_vec()).collect()
}

#[test]
fn sums_match_game_tree_search() {
    let (solver, mut raising_move_count) = (Solver::new(), 0);
    for (rules, kind) in GAMES {
        let mut memo = HashMap::new();
        for (three, four) in
            list_sorted_heaps(3, 0, 3).iter().zip(list_sorted_heaps(4, 1, 3).iter().cycle())
        {
            let sum = Sum::parse(rules, &format!("{three:?} + {four:?} + 2")).unwrap();
            let (analysis, parts) = (solver.analyze_sum(&sum), collect_heaps(&sum));
            let outcome =
                if is_sum_p_position(kind, &parts, &mut memo) { Outcome::P } else { Outcome::N };
            assert_eq!((analysis.outcome, analysis.complete), (Some(outcome), true), "{sum}");

            let get_next_heaps = |win| collect_heaps(&sum.play(win).unwrap());
            let mut wins: Vec<_> = analysis.winning_moves.iter().map(get_next_heaps).collect();
            let mut expected_wins = list_sum_options(kind, &parts);
            expected_wins.retain(|next| is_sum_p_position(kind, next, &mut memo));
            wins.sort();
            expected_wins.sort();
            assert_eq!(wins, expected_wins, "{sum}");
            assert_eq!(Some(solver.options(&sum).unwrap().mex()), analysis.grundy, "{sum}");
            let moved = analysis.winning_moves.iter().map(|win| win.part);
            raising_move_count +=
                moved.filter(|&part| analysis.target(part) > analysis.values[part]).count();
        }
    }
    assert!(raising_move_count > 0, "no winning move raised a value");
}

#[test]
fn sum_exceeding_the_budget_returns_partial_results() {
    let analyze = |text: &str| Solver::new().analyze_sum(&text.parse().unwrap());
    let cancelled = analyze("(1e9, 2e9, 3e9) + (5) + (5)");
    assert_eq!((cancelled.outcome, cancelled.grundy), (Some(Outcome::N), None));
    assert!(!cancelled.complete && cancelled.winning_moves.iter().all(|win| win.part == 0));
    assert_eq!(analyze("(1e9, 2e9, 3e9) + (5)").outcome, None);
    assert_eq!(analyze("(1e+18) + (1, 1e18)").grundy, Some(1));
}

#[test]
fn sums_parse_or_report_the_cause() {
    let parse_sum = |text: &str| Sum::parse(Rules::DISTRIBUTIVE, text).map(|sum| sum.to_string());
    for text in [
        "(1,2,4)+(7)",
        "1,2,4+7",
        "1 2 4+(7)",
        "(1 2 2^2)+7",
        "1 2 4 + 7",
        "（１、２、４）＋（７）",
        "(1, 2, 4) + (7)",
    ] {
        assert_eq!(parse_sum(text).as_deref(), Ok("(1, 2, 4) + (7)"));
    }
    assert_eq!(parse_sum("(1,3,5) (2,3,6)"), Err(NotationError::SeveralPositions.into()));
    assert_eq!(parse_sum("(1,2,4)+"), Err(PositionError::EmptyPart));
    assert!(matches!(parse_sum("7"), Err(PositionError::HeapCount { found: 1, .. })));
    assert!(parse_sum(&["1"; MAX_PARTS].join("+")).is_ok());
    assert_eq!(parse_sum(&["1"; MAX_PARTS + 1].join("+")), Err(PositionError::TooManyParts));
    for rules in [new_misere_rules(Game::Distributive), Rules::TWENTY_ONE] {
        assert_eq!(Sum::parse(rules, "3 + 4"), Err(PositionError::MisereSum));
    }
}

#[test]
fn options_are_distinct_and_have_their_values() {
    let solver = Solver::new();
    for (rules, kind) in GAMES {
        for list in [list_sorted_heaps(3, 0, 6), list_sorted_heaps(4, 0, 5)] {
            let mut oracle = BruteForceSolver::new(kind, false);
            for heaps in list {
                let position = new_position(rules, &heaps);
                let listed = solver.options(&position.clone().into()).unwrap();
                assert_eq!(listed.mex(), oracle.compute_value(&heaps), "{position}");
                let get_sorted_next = |(step, value): (SumMove, u64)| {
                    (position.play(&step.play).unwrap().sorted(), value)
                };
                let mut actual: Vec<_> = listed.moves.into_iter().map(get_sorted_next).collect();
                actual.sort();
                let with_value = |next: Vec<u64>| {
                    (new_position(rules, &next).sorted(), oracle.compute_value(&next))
                };
                let expected: BTreeSet<_> =
                    list_options(kind, &heaps).into_iter().map(with_value).collect();
                assert!(actual.into_iter().eq(expected), "{position}");
            }
        }
    }
    assert_eq!(solver.options(&new_position(Rules::TWENTY_ONE, &[18]).into()).unwrap().mex(), 2);
}

#[test]
fn unlistable_options_report_the_cause() {
    let get_error =
        |rules, heaps: &[u64]| Solver::new().options(&new_position(rules, heaps).into()).err();
    assert_eq!(get_error(Rules::NIM, &[MAX_OPTIONS]), None);
    assert_eq!(get_error(Rules::NIM, &[MAX_OPTIONS + 1]), Some(OptionsError::TooMany));
    assert_eq!(get_error(Rules::DISTRIBUTIVE, &[5000, 6000, 7000]), Some(OptionsError::PastBudget));
    assert_eq!(get_error(new_misere_rules(Game::Nim), &[2, 3]), Some(OptionsError::Misere));
}

#[test]
fn a_plus_that_could_be_addition_is_rejected() {
    for text in ["10^6+2 10^6+4 1", "10^6 + 2, 7", "1e6+2,7", "5+2 7 1", "(5 + 2, 7)", "５＋２　７"]
    {
        assert_eq!(text.parse::<Sum>(), Err(NotationError::AmbiguousPlus.into()), "{text}");
    }
}
