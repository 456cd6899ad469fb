use std::collections::BTreeSet;
use std::convert::Infallible;

use distributive_nim::engine::{
    Game, Heap, Move, Outcome, Rules, Solver, Summary, Table, TableError,
};

use crate::brute_force::{BruteForceSolver, GameKind, list_options, list_sorted_heaps};
use crate::{new_misere_rules, new_position};

fn collect_rows(table: Table) -> Vec<(Vec<u64>, u64)> {
    let mut collect_rows = Vec::new();
    let Ok(()) = table.for_each::<Infallible>(&mut |_| (), |heaps, value| {
        collect_rows.push((heaps.to_vec(), value));
        Ok(())
    });
    collect_rows
}

/// Compares moves, outcomes, winning moves, Grundy values and both kinds of table.
pub fn assert_matches_brute_force(rules: Rules, kind: GameKind, heap_count: usize, max: u64) {
    let solver = Solver::new();
    let mut oracle = BruteForceSolver::new(kind, rules.is_misere() || kind == GameKind::TwentyOne);
    let mut table = Vec::new();
    for (index, sorted) in list_sorted_heaps(heap_count, 0, max).into_iter().enumerate() {
        let mut heaps = sorted.clone();
        heaps.rotate_left(index % heap_count);
        let (position, value) = (new_position(rules, &heaps), oracle.compute_value(&heaps));
        let get_next_heaps = |play: &Move| position.play(play).unwrap().heaps().to_vec();
        let analysis = solver.analyze(&position);
        let outcome = if value == 0 { Outcome::P } else { Outcome::N };
        assert_eq!((analysis.outcome, analysis.complete), (Some(outcome), true), "{position}");

        let legal: BTreeSet<_> = list_options(kind, &heaps).into_iter().collect();
        assert_eq!(position.moves().map(|m| get_next_heaps(&m)).collect::<BTreeSet<_>>(), legal);
        assert_eq!(position.move_count(), legal.len() as u64, "{position}");
        let get_sorted_next = |play: Move| position.play(&play).unwrap().sorted();
        let distributions = position.moves().filter(|play| matches!(play, Move::Distribute { .. }));
        let distinct = position.distinct_distributions().into_iter().map(get_sorted_next);
        assert!(
            distinct.eq(distributions.map(get_sorted_next).collect::<BTreeSet<_>>()),
            "{position}"
        );
        let mut wins: Vec<_> = analysis.winning_moves.iter().map(get_next_heaps).collect();
        wins.sort();
        let expected_wins: Vec<_> =
            legal.into_iter().filter(|next| oracle.compute_value(next) == 0).collect();
        assert_eq!(wins, expected_wins, "{position}");

        let is_21_over = kind == GameKind::TwentyOne && position.is_over();
        let has_value = !(rules.is_misere() || is_21_over);
        assert_eq!(analysis.grundy, has_value.then_some(value), "{position}");
        if (sorted[0] > 0 || kind == GameKind::TwentyOne) && !is_21_over {
            table.push((sorted, value));
        }
    }
    if !rules.is_misere() {
        assert_eq!(collect_rows(Table::of_grundy_values(rules, heap_count, max).unwrap()), table);
    }
    table.retain(|&(_, value)| value == 0);
    let p_positions = Table::of_p_positions(rules, heap_count, max).unwrap();
    assert_eq!(p_positions.summary(&mut |_| ()).p_positions, table.len() as u64);
    assert_eq!(collect_rows(p_positions), table);
}

#[test]
fn three_heaps_match_brute_force() {
    assert_matches_brute_force(Rules::DISTRIBUTIVE, GameKind::Distributive, 3, 64);
}

#[test]
fn misere_three_heaps_match_brute_force() {
    assert_matches_brute_force(new_misere_rules(Game::Distributive), GameKind::Distributive, 3, 64);
}

#[test]
fn other_heap_counts_match_brute_force() {
    for rules in [Rules::DISTRIBUTIVE, new_misere_rules(Game::Distributive)] {
        for (heap_count, max) in [(2, 9), (4, 16), (5, 8), (6, 5), (7, 3), (8, 3), (11, 2), (16, 1)]
        {
            assert_matches_brute_force(rules, GameKind::Distributive, heap_count, max);
        }
    }
}

#[test]
fn distributive_once_matches_brute_force() {
    for rules in [Rules::DISTRIBUTIVE_ONCE, new_misere_rules(Game::DistributiveOnce)] {
        for (heap_count, max) in [(2, 5), (3, 16), (4, 14), (5, 8), (6, 5), (7, 3), (9, 2)] {
            assert_matches_brute_force(rules, GameKind::DistributiveOnce, heap_count, max);
        }
    }
}

/// Each position gets a new solver, and so a table of its own shape.
#[test]
fn skewed_positions_match_brute_force() {
    let shapes: [&[u64]; 9] = [
        &[1, 2, 300],
        &[2, 66, 70],
        &[9, 10, 11],
        &[1, 1, 2, 40],
        &[2, 3, 12, 20],
        &[1, 1, 1, 2, 18],
        &[1, 2, 3, 6, 9],
        &[1, 1, 1, 1, 1, 12],
        &[1, 1, 2, 2, 4, 6],
    ];
    for (game, kind) in [
        (Game::Distributive, GameKind::Distributive),
        (Game::DistributiveOnce, GameKind::DistributiveOnce),
    ] {
        for (heaps, misere) in shapes.into_iter().flat_map(|heaps| [(heaps, false), (heaps, true)])
        {
            let mut oracle = BruteForceSolver::new(kind, misere);
            let position = new_position(Rules::new(game, misere).unwrap(), heaps);
            let analysis = Solver::new().analyze(&position);
            assert!(analysis.complete, "{position}");
            assert_eq!(
                analysis.grundy,
                (!misere).then_some(oracle.compute_value(heaps)),
                "{position}"
            );
            let get_next_heaps = |play| position.play(play).unwrap().heaps().to_vec();
            let wins: BTreeSet<_> = analysis.winning_moves.iter().map(get_next_heaps).collect();
            let expected_wins = list_options(kind, heaps)
                .into_iter()
                .filter(|next| oracle.compute_value(next) == 0);
            assert_eq!(wins, expected_wins.collect(), "{position}");
        }
    }
}

#[test]
fn nim_and_21_match_brute_force() {
    for rules in [Rules::NIM, new_misere_rules(Game::Nim)] {
        for (heap_count, max) in [(1, 9), (2, 17), (3, 17), (5, 8), (8, 3)] {
            assert_matches_brute_force(rules, GameKind::Nim, heap_count, max);
        }
    }
    assert_matches_brute_force(Rules::TWENTY_ONE, GameKind::TwentyOne, 1, 21);
}

#[test]
fn pure_positions_match_published_table() {
    let published = "1,2,4 1,3,5 1,6,8 1,7,9 1,10,12 1,11,13 2,3,6 2,5,8 2,7,10 2,9,12 2,11,14 \
        3,4,8 3,7,11 3,9,13 3,10,14 4,5,6 4,7,12 4,9,10 4,13,14 5,7,13 5,9,11 5,12,14 6,7,14 \
        6,10,11 6,12,13 8,9,14 8,10,13 8,11,12";
    let actual = collect_rows(Table::of_p_positions(Rules::DISTRIBUTIVE, 3, 15).unwrap());
    let actual: Vec<_> =
        actual.iter().map(|(h, _)| format!("{},{},{}", h[0], h[1], h[2])).collect();
    assert_eq!(actual.join(" "), published);
}

#[test]
fn summaries_match_reference_values() {
    let rules = Rules::DISTRIBUTIVE;
    let summary = Table::of_grundy_values(rules, 3, 255).unwrap().summary(&mut |_| ());
    assert_eq!(
        (summary.p_positions, summary.grundy_sum, summary.grundy_max),
        (10_668, 419_802_881, 421)
    );
    for (heap_count, max, expected) in [(3, 31, 140), (4, 12, 114), (4, 24, 681), (5, 10, 101)] {
        let table = Table::of_p_positions(rules, heap_count, max).unwrap();
        assert_eq!(table.summary(&mut |_| ()).p_positions, expected);
    }
    let get_totals = |rules, heaps, max| {
        let summary = Table::of_grundy_values(rules, heaps, max).unwrap().summary(&mut |_| ());
        (summary.p_positions, summary.grundy_sum)
    };
    assert_eq!(get_totals(rules, 4, 24), (681, 341_783));
    assert_eq!(get_totals(rules, 4, 100), (38_685, 399_984_444));
    assert_eq!(get_totals(rules, 4, 48), (4_672, 10_364_366));
    assert_eq!(get_totals(Rules::DISTRIBUTIVE_ONCE, 4, 12), (101, 10_765));
    assert_eq!(get_totals(Rules::DISTRIBUTIVE_ONCE, 5, 8), (58, 4_327));
}

/// Values above 255 need further windows, which no position within brute-force range does.
#[test]
fn large_values_are_the_mex_of_their_options() {
    let solver = Solver::deep();
    for rules in [Rules::DISTRIBUTIVE, Rules::DISTRIBUTIVE_ONCE] {
        let mut largest = 0;
        for size in [330, 300, 270, 257, 250] {
            let position = new_position(rules, &[1, 3, 6, size]);
            let value = solver.grundy(&position).unwrap();
            assert_eq!(solver.options(&position.into()).unwrap().mex(), value);
            largest = largest.max(value);
        }
        assert!(largest > 255);
    }
}

#[test]
fn infeasible_tables_are_rejected() {
    let get_error = |rules, heaps, max| Table::of_grundy_values(rules, heaps, max).unwrap_err();
    assert_eq!(get_error(Rules::DISTRIBUTIVE, 3, 100_000), TableError::TooLarge);
    assert_eq!(get_error(Rules::DISTRIBUTIVE, 6, 10u64.pow(18)), TableError::TooLarge);
    assert_eq!(get_error(Rules::NIM, 64, 1000), TableError::TooSlow);
    assert_eq!(get_error(Rules::NIM, usize::MAX, 1), TableError::Shape);
    assert_eq!(get_error(new_misere_rules(Game::Nim), 3, 5), TableError::MisereGrundy);
}

/// A solver's first query about three large heaps stores only the position and its options.
#[test]
fn first_queries_match_the_full_table() {
    let rules = Rules::DISTRIBUTIVE;
    let reference = Solver::new();
    reference.slice(&new_position(rules, &[170, 170, 300]), true, 2).unwrap();
    for heaps in [[160, 165, 170], [120, 120, 300]] {
        let position = new_position(rules, &heaps);
        let options = Solver::new().options(&position.clone().into()).unwrap();
        assert_eq!(Some(options.mex()), Solver::new().grundy(&position), "{position}");
        for (step, value) in options.moves {
            assert_eq!(Some(value), reference.grundy(&position.play(&step.play).unwrap()));
        }
    }
}

#[test]
fn summaries_match_their_rows() {
    for (heap_count, max) in [(3, 1), (3, 2), (3, 70), (3, 150), (4, 20)] {
        let table = Table::of_grundy_values(Rules::DISTRIBUTIVE, heap_count, max).unwrap();
        let values: Vec<_> = collect_rows(table).into_iter().map(|(_, value)| value).collect();
        let expected = Summary {
            p_positions: values.iter().filter(|&&value| value == 0).count() as u64,
            grundy_sum: values.iter().sum::<u64>().into(),
            grundy_max: values.iter().copied().max().unwrap(),
        };
        assert_eq!(table.summary(&mut |_| ()), expected);
    }
}

/// The method for finding a take by hand in `docs/mathematics.md`.
#[test]
fn manual_method_finds_the_winning_takes() {
    let solver = Solver::new();
    let find_pure_heap = |q: u64, r: u64| {
        let candidates = (3..).map(|n| (q ^ r ^ ((1 << n) - 1), 1 << n));
        let mut pure = candidates.filter(|&(p, modulus)| {
            BTreeSet::from([0, p % modulus, q % modulus, r % modulus]).len() == 4
        });
        pure.next().unwrap().0
    };
    for heaps in list_sorted_heaps(3, 1, 64) {
        let [a, b, c] = heaps[..] else { unreachable!() };
        if a == b || b == c {
            continue;
        }
        let choices = [(a, b, c), (b, a, c), (c, a, b)].into_iter().enumerate();
        let expected = choices.filter_map(|(index, (size, q, r))| {
            let count = size.checked_sub(find_pure_heap(q, r)).filter(|&count| count > 0)?;
            Some(Move::Take { heap: Heap::new(index), count })
        });
        let wins = solver.winning_moves(&new_position(Rules::DISTRIBUTIVE, &heaps));
        let takes = wins.into_iter().filter(|win| matches!(win, Move::Take { .. }));
        assert!(takes.eq(expected), "{heaps:?}");
    }
}
