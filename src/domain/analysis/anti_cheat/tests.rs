use super::*;
use crate::engine::Solver;

const ONCE: Rules = Rules::DISTRIBUTIVE_ONCE;

/// Returns whether the analysis of `queried`, and its options, reveal `protected`.
fn reveals_position(queried: (Rules, &str), protected: (Rules, &str)) -> [bool; 2] {
    let sum = Sum::parse(queried.0, queried.1).unwrap();
    let protected = Position::parse(protected.0, protected.1).unwrap();
    [AnalysisQuery::Sum(&sum), AnalysisQuery::Options(&sum)]
        .map(|query| query.reveals_position(&protected))
}

#[test]
fn a_part_of_a_sum_is_protected() {
    let protected = (Rules::DISTRIBUTIVE, "5 9 13");
    assert!(reveals_position((Rules::DISTRIBUTIVE, "(1,2,4) + (13,9,5) + (7)"), protected)[0]);
    assert!(!reveals_position((Rules::DISTRIBUTIVE, "(5) + (9) + (13)"), protected)[0]);
}

#[test]
fn nim_is_protected_however_it_is_split_or_padded() {
    let protected = (Rules::NIM, "3 5 9 14");
    for queried in [
        (Rules::NIM, "3 5 9 14 1 1"),
        (Rules::NIM, "3 3 3 5 9 2 20 20"),
        (Rules::NIM, "3 5 9 14 1 6 7"),
        (Rules::NIM, "(3, 5) + (9, 14) + (4, 4)"),
        (Rules::DISTRIBUTIVE, "(3, 5) + (9) + (14, 0, 0) + (1, 2, 4)"),
        (ONCE, "3 5 9 14 0"),
        (ONCE, "3 5 9 14 1"),
    ] {
        assert!(reveals_position(queried, protected)[0], "{queried:?}");
    }
    for queried in [(Rules::NIM, "3 5 1 1"), (Rules::DISTRIBUTIVE, "3 5 9 14")] {
        assert!(!reveals_position(queried, protected)[0], "{queried:?}");
    }
    assert!(!reveals_position((Rules::NIM, "1 2 3"), (Rules::NIM, "0 0 0 9"))[0]);
}

#[test]
fn padding_is_detected_in_distributive_nim_and_in_plots() {
    assert!(
        reveals_position((Rules::DISTRIBUTIVE, "5 9 13 1 1"), (Rules::DISTRIBUTIVE, "5 9 13"))[0]
    );
    let [queried, protected] =
        ["3 5 7 7 1 2", "3 5 9 14"].map(|t| Position::parse(Rules::NIM, t).unwrap());
    assert!(
        AnalysisQuery::Plot(&queried, [Heap::new(4), Heap::new(5)]).reveals_position(&protected)
    );
}

#[test]
fn the_distribution_rules_match_only_where_they_are_one_game() {
    assert!(reveals_position((ONCE, "5 9 13"), (Rules::DISTRIBUTIVE, "5 9 13"))[0]);
    assert!(reveals_position((Rules::DISTRIBUTIVE, "5 9 13 0"), (ONCE, "5 9 13"))[0]);
    assert!(reveals_position((Rules::NIM, "5 9 13"), (ONCE, "5 9 0 13"))[0]);
    assert!(!reveals_position((ONCE, "5 9 13 0"), (Rules::DISTRIBUTIVE, "5 9 13"))[0]);
    assert!(!reveals_position((ONCE, "2 5 9 13"), (Rules::DISTRIBUTIVE, "2 5 9 13"))[0]);
}

#[test]
fn options_reach_one_move_further() {
    let protected = (Rules::DISTRIBUTIVE, "5 9 13");
    assert_eq!(reveals_position((Rules::DISTRIBUTIVE, "4 6 8 9"), protected), [false, true]);
    assert_eq!(reveals_position((Rules::DISTRIBUTIVE, "3 9 20"), protected), [false, true]);
    assert_eq!(reveals_position((Rules::DISTRIBUTIVE, "5 20 30"), protected), [false, false]);
}

fn create_position(heaps: &[u64]) -> Position {
    Position::new(Rules::DISTRIBUTIVE, heaps).unwrap()
}

#[test]
fn protection_covers_any_order_one_changed_heap_and_plots_through_the_position() {
    let protected = create_position(&[5, 9, 13]);
    for near in [&[13, 5, 9][..], &[5, 9, 99], &[5, 0, 13], &[9, 13], &[5, 9, 13, 1]] {
        assert!(
            AnalysisQuery::Position(&create_position(near)).reveals_position(&protected),
            "{near:?}"
        );
    }
    for far in [&[5, 8, 12][..], &[5, 5, 5], &[0, 0, 13], &[5, 9, 1, 1]] {
        assert!(
            !AnalysisQuery::Position(&create_position(far)).reveals_position(&protected),
            "{far:?}"
        );
    }
    let axes = [Heap::new(1), Heap::new(2)];
    assert!(AnalysisQuery::Plot(&create_position(&[9, 1, 2]), axes).reveals_position(&protected));
    assert!(!AnalysisQuery::Plot(&create_position(&[8, 1, 2]), axes).reveals_position(&protected));
}

#[test]
fn nim_heaps_merged_into_their_xor_are_protected() {
    let protected = (Rules::NIM, "3 5 9 14");
    for queried in ["6 9 14", "8 9", "3 12 14"] {
        assert!(reveals_position((Rules::NIM, queried), protected)[0], "{queried}");
    }
    for queried in ["7 9 14", "6 7"] {
        assert!(!reveals_position((Rules::NIM, queried), protected)[0], "{queried}");
    }
}

#[test]
fn every_distribution_from_four_heaps_is_protected() {
    let protected = create_position(&[3, 5, 9, 14]);
    for play in protected.moves() {
        let option = protected.play(&play).unwrap();
        assert!(AnalysisQuery::Position(&option).reveals_position(&protected), "{option}");
    }
    assert!(!AnalysisQuery::Position(&create_position(&[1, 2, 28])).reveals_position(&protected));
}

#[test]
fn a_subtraction_rule_is_protected_on_any_heaps_and_under_equivalent_takes() {
    let get_rules = |takes: &str| Rules::subtraction(takes.parse().unwrap());
    let protected = (get_rules("2 5 7"), "12 20 27");
    for takes in ["2 5 7", "2 5 7 99", "2 5 7 11", "4 10 14"] {
        assert!(reveals_position((get_rules(takes), "1000"), protected)[0], "{takes}");
    }
    for rules in [get_rules("2 4 7"), get_rules("1 3 4"), Rules::NIM] {
        assert!(!reveals_position((rules, "12 20 27"), protected)[0], "{rules}");
    }
    let nim = (Rules::NIM, "2 3 5 6");
    assert!(reveals_position((get_rules("1 2 3 4 5 6"), "2 3 5 6"), nim)[0]);
    assert!(!reveals_position((get_rules("1 2 3"), "2 3 5 6"), nim)[0]);
}

#[test]
fn no_plot_shows_a_take_from_a_protected_position() {
    let (solver, protected) = (Solver::new(), create_position(&[5, 9, 15]));
    let options: Vec<_> = (0..3)
        .flat_map(|index| protected.takes(Heap::new(index)))
        .map(|play| protected.play(&play).unwrap().sorted())
        .collect();
    for fixed_size in 0..20 {
        let mut slice = solver.slice(&create_position(&[fixed_size, 29, 30]), false, 32).unwrap();
        assert!(redact_slice(&mut slice, &protected));
        let shown = (0..).zip(&slice.cells).filter(|(_, cell)| cell.is_some());
        let shown: Vec<_> = shown
            .map(|(index, _)| create_position(&[fixed_size, index % 32, index / 32]).sorted())
            .collect();
        assert!(shown.len() > 512 && !shown.iter().any(|cell| options.contains(cell)));
    }
    let nim = Position::new(Rules::NIM, &[5, 29, 30]).unwrap();
    assert!(!redact_slice(&mut solver.slice(&nim, false, 32).unwrap(), &protected));
}
