use std::collections::{BTreeSet, HashMap};

use distributive_nim::engine::{
    Game, IllegalMove, Level, MAX_HEAP, MAX_SUBTRACTION_TABLE_LEN, NotationError, Outcome, Period,
    Position, PositionError, Reason, Rules, RulesError, Solver, SubtractionTable, Sum, Table,
    TableError, Takes, TakesError, Variant,
};
use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::brute_force::{
    BruteForceSolver, GameKind, is_sum_p_position, list_sorted_heaps, list_sum_options,
};
use crate::exhaustive::assert_matches_brute_force;
use crate::new_position;

/// A rule whose period exceeds [`MAX_SUBTRACTION_TABLE_LEN`].
const UNKNOWN_PERIOD_TAKES: &[u64] = &[7, 8, 20, 63, 75, 76, 83];

/// A rule with a period of thousands of values.
const LONG_PERIOD_TAKES: &[u64] = &[1, 8, 31, 38, 39];

fn new_rules(takes: &[u64]) -> Rules {
    Rules::subtraction(Takes::new(takes).unwrap())
}

/// Returns the first `len` values under `takes`, from the definition.
fn compute_values(takes: &[u64], len: usize) -> Vec<u64> {
    let mut values = Vec::new();
    for size in 0..len {
        let is_option_value =
            |value| takes.iter().any(|&t| t as usize <= size && values[size - t as usize] == value);
        let mex = (0..).find(|&value| !is_option_value(value)).unwrap();
        values.push(mex);
    }
    values
}

#[test]
fn takes_spellings_parse_equally() {
    for text in
        ["2 5 7", "2,5,7", "{2, 5, 7}", "２、５、７", "｛２，５，７｝", "7 5 2 5", " 2;5;7\r\n"]
    {
        assert_eq!(text.parse::<Takes>().map(|takes| takes.to_string()).as_deref(), Ok("2 5 7"));
    }
    let largest = Takes::new(&[91, 92, 93, 94, 95, 96, 97, 98, 99, 100]).unwrap();
    assert_eq!(largest.to_string().parse(), Ok(largest));
    assert_eq!((largest.smallest(), largest.largest()), (91, 100));
}

#[test]
fn invalid_takes_report_the_cause() {
    for (text, expected) in [
        ("{}", TakesError::Empty),
        ("0 1", TakesError::Zero),
        ("1 101", TakesError::TooLarge),
        ("1 257", TakesError::TooLarge),
        ("1e30", TakesError::TooLarge),
        ("1 2 3 4 5 6 7 8 9 10 11", TakesError::TooMany(11)),
        ("1 -2", TakesError::Notation(NotationError::NotANumber("-2".into()))),
    ] {
        assert_eq!(text.parse::<Takes>(), Err(expected), "{text}");
    }
}

#[test]
fn invalid_rules_and_moves_report_the_cause() {
    let takes = Takes::new(&[2, 5, 7]).ok();
    assert_eq!(Rules::new(Game::Subtraction, true), Err(RulesError::MisereSubtraction));
    assert_eq!(Rules::NIM.with_takes(takes), Err(RulesError::UnexpectedTakes));
    assert_eq!(Position::new(Rules::SUBTRACTION, &[9]), Err(PositionError::MissingTakes));
    let rules = Rules::SUBTRACTION.with_takes(takes).unwrap();
    assert_eq!(rules.to_string(), "subtraction {2 5 7}");
    let position = new_position(rules, &[1, 9]);
    assert_eq!(position.reason(), Some(Reason::GrundyXor));
    assert_eq!(position.parse_move("B 3"), Err(IllegalMove::TakeNotAllowed(3)));
    assert_eq!(position.parse_move("0 9"), Err(IllegalMove::TakeNotAllowed(1)));
    assert_eq!(new_position(rules, &[1, 1]).parse_move("A 1"), Err(IllegalMove::GameOver));
}

#[test]
fn positions_match_brute_force() {
    for takes in [&[1][..], &[1, 2, 3], &[2, 5, 7], &[3, 5, 9], &[4, 9, 12], &[1, 2, 4, 7, 8]] {
        for (heap_count, max) in [(1, 150), (2, 30), (3, 14), (4, 9)] {
            let kind = GameKind::Subtraction(takes);
            assert_matches_brute_force(new_rules(takes), kind, heap_count, max);
        }
    }
}

#[test]
fn tables_match_reference_values() {
    for (takes, values, preperiod, length) in [
        ("1 3 4", "0101232", 0, 7),
        ("2 5 7", "0011021322031001122332", 0, 22),
        ("2 4 7", "00112203102", 8, 3),
        ("3 5 9", "0001112203310201", 14, 2),
    ] {
        let table = SubtractionTable::new(takes.parse().unwrap());
        assert_eq!(table.values().iter().map(u8::to_string).collect::<String>(), values);
        assert_eq!(table.period(), Some(Period { preperiod, length }), "{takes}");
    }
    let table = SubtractionTable::new("4 9 12".parse().unwrap());
    assert_eq!(table.period(), Some(Period { preperiod: 18, length: 21 }));
}

#[test]
fn periods_are_correct_and_minimal() {
    let mut rules: Vec<_> = (1..=4).flat_map(|len| list_sorted_heaps(len, 1, 9)).collect();
    rules.retain(|takes| takes.is_sorted_by(|a, b| a < b));
    let mut sequences = BTreeSet::new();
    for takes in rules.iter().map(Vec::as_slice).chain([LONG_PERIOD_TAKES, &[100], &[2, 98, 99]]) {
        let table = SubtractionTable::new(Takes::new(takes).unwrap());
        let Period { preperiod, length } = table.period().unwrap();
        let expected = compute_values(takes, preperiod + 3 * length + 200);
        assert!((0..).zip(&expected).all(|(size, &value)| table.get(size) == Some(value)));
        let repeats = |start: usize, step| expected[start..].starts_with(&expected[start + step..]);
        assert!(preperiod == 0 || !repeats(preperiod - 1, length), "{takes:?}");
        assert!(!(1..length).any(|step| repeats(preperiod, step)), "{takes:?}");
        if takes.len() >= 3 && takes[takes.len() - 1] <= 9 {
            sequences.insert(expected[..=30].to_vec());
        }
    }
    assert_eq!(sequences.len(), 84);
}

#[test]
fn huge_heaps_satisfy_the_mex_rule() {
    let solver = Solver::new();
    for takes in [&[2, 5, 7], &[4, 9, 12], LONG_PERIOD_TAKES] {
        for offset in 0..40 {
            let position = new_position(new_rules(takes), &[17, MAX_HEAP - offset, MAX_HEAP / 3]);
            let options = solver.options(&position.clone().into()).unwrap();
            let analysis = solver.analyze(&position);
            assert_eq!(analysis.grundy, Some(options.mex()), "{position}");
            let wins = options.moves.into_iter().filter(|&(_, value)| value == 0);
            assert!(wins.map(|(step, _)| step.play).eq(analysis.winning_moves), "{position}");
        }
    }
}

#[test]
fn an_unknown_period_limits_only_larger_heaps() {
    let (solver, rules) = (Solver::new(), new_rules(UNKNOWN_PERIOD_TAKES));
    let limit = MAX_SUBTRACTION_TABLE_LEN as u64;
    let expected = compute_values(UNKNOWN_PERIOD_TAKES, MAX_SUBTRACTION_TABLE_LEN);
    for size in [5, 127, 128, 5000, limit - 1] {
        assert_eq!(solver.grundy(&new_position(rules, &[size])), Some(expected[size as usize]));
    }
    let analysis = solver.analyze(&new_position(rules, &[limit]));
    assert_eq!((analysis.outcome, analysis.grundy, analysis.complete), (None, None, false));
    assert_eq!(Table::of_grundy_values(rules, 1, limit).err(), Some(TableError::UnknownPeriod));
}

#[test]
fn sums_match_game_tree_search() {
    let (solver, mut memo) = (Solver::new(), HashMap::new());
    let (rules, kind) = (new_rules(&[2, 5, 7]), GameKind::Subtraction(&[2, 5, 7]));
    let collect_heaps = |sum: &Sum| sum.parts().iter().map(|p| p.heaps().to_vec()).collect();
    for heaps in list_sorted_heaps(3, 3, 10) {
        let sum = Sum::parse(rules, &format!("{:?} + {}", &heaps[1..], heaps[0])).unwrap();
        let parts: Vec<_> = collect_heaps(&sum);
        let mut expected = list_sum_options(kind, &parts);
        expected.retain(|next| is_sum_p_position(kind, next, &mut memo));
        let wins = solver.analyze_sum(&sum).winning_moves;
        assert!(
            wins.iter().map(|win| collect_heaps(&sum.play(win).unwrap())).eq(expected),
            "{sum}"
        );
    }
    let parts =
        [(rules, &[7][..]), (new_rules(&[1, 3, 4]), &[4]), (Rules::DISTRIBUTIVE, &[1, 2, 3])];
    let mixed = Sum::new(parts.map(|(rules, heaps)| new_position(rules, heaps)).into()).unwrap();
    assert_eq!(solver.analyze_sum(&mixed).values, [Some(3), Some(2), Some(5)]);
}

#[test]
fn slice_matches_brute_force() {
    let mut oracle = BruteForceSolver::new(GameKind::Subtraction(&[2, 5, 7]), false);
    let slice = Solver::new().slice(&new_position(new_rules(&[2, 5, 7]), &[9, 3, 4]), true, 16);
    let expected = (0..256).map(|index| Some(oracle.compute_value(&[9, index % 16, index / 16])));
    assert!(expected.eq(slice.unwrap().cells));
}

#[test]
fn every_level_plays_legally_and_level_five_keeps_a_win() {
    let (solver, rng) = (Solver::new(), &mut StdRng::seed_from_u64(1));
    let mut oracle = BruteForceSolver::new(GameKind::Subtraction(&[3, 5, 9]), false);
    for heaps in list_sorted_heaps(3, 0, 13) {
        let position = new_position(new_rules(&[3, 5, 9]), &heaps);
        for level in Level::all() {
            let next = solver.choose(&position, level, rng).map(|m| position.play(&m).unwrap());
            assert_eq!(next.is_none(), heaps[2] < 3);
            if level == Level::PERFECT && oracle.compute_value(&heaps) > 0 {
                assert_eq!(oracle.compute_value(next.unwrap().heaps()), 0, "{position}");
            }
        }
    }
}

#[test]
fn concrete_variants_keep_their_takes() {
    let (solver, rng) = (Solver::new(), &mut StdRng::seed_from_u64(1));
    for takes in [&[1][..], &[100], &[2, 5, 7], &[60, 99, 100], UNKNOWN_PERIOD_TAKES] {
        for (heap_count, outcome) in (2..=4).flat_map(|n| [(n, Outcome::N), (n, Outcome::P)]) {
            let variant = Variant::new(new_rules(takes), Some(heap_count)).unwrap();
            for start in solver.draw_pair(variant, outcome, &[], rng) {
                assert_eq!(Variant::starting_at(&start), Ok(variant));
                assert_eq!(solver.outcome(&start), Some(outcome), "{variant}: {start}");
            }
        }
    }
}

#[test]
fn open_variants_draw_two_new_rules_of_similar_difficulty() {
    let (solver, rng) = (Solver::new(), &mut StdRng::seed_from_u64(1));
    let (mut recent, mut drawn_rules) = (Vec::<Position>::new(), BTreeSet::new());
    for outcome in [Outcome::N, Outcome::P].repeat(50) {
        let starts = solver.draw_pair(Variant::SUBTRACTION, outcome, &recent, rng);
        for start in &starts {
            assert_eq!(solver.outcome(start), Some(outcome));
            assert!(recent.iter().all(|other| other.rules() != start.rules()));
            drawn_rules.insert(start.rules());
        }
        let takes = starts.each_ref().map(|s| Vec::from_iter(s.rules().takes().unwrap().iter()));
        assert_eq!(takes[0].len(), takes[1].len());
        assert_ne!(compute_values(&takes[0], 31), compute_values(&takes[1], 31));
        assert!(starts[0].remaining().abs_diff(starts[1].remaining()) <= 4);
        recent.splice(0..0, starts);
        recent.truncate(20);
    }
    assert!(drawn_rules.len() > 100, "{}", drawn_rules.len());
    assert!(!Variant::SUBTRACTION.sample().rules().is_open());
}

#[test]
fn puzzles_have_one_winning_move_and_grow_with_difficulty() {
    let (solver, rng) = (Solver::new(), &mut StdRng::seed_from_u64(1));
    let mut totals = Vec::new();
    for difficulty in (0..=20).chain([u32::MAX]) {
        let puzzles = [(); 30].map(|()| solver.draw_subtraction_puzzle(difficulty, rng));
        for puzzle in &puzzles {
            let values =
                compute_values(&Vec::from_iter(puzzle.rules().takes().unwrap().iter()), 51);
            let is_p =
                |next: &Position| next.into_iter().fold(0, |x, &n| x ^ values[n as usize]) == 0;
            let options = puzzle.moves().map(|play| puzzle.play(&play).unwrap());
            assert_eq!(options.filter(is_p).count(), 1, "{puzzle}");
            assert!(puzzle.move_count() >= 3, "{puzzle}");
        }
        totals.push(puzzles.iter().map(Position::remaining).sum::<u64>());
    }
    assert!(totals[..=20].iter().step_by(2).is_sorted_by(|a, b| a < b), "{totals:?}");
}
