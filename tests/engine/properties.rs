use std::sync::LazyLock;

use distributive_nim::engine::{
    Budget, Game, Level, MAX_HEAP, Outcome, Position, Purity, Rules, Solver, Variant, read_numbers,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::new_position;

static SOLVER: LazyLock<Solver> = LazyLock::new(|| Solver::with_budget(Budget::NONE));

/// Returns whether `heaps` meet the theorem's three conditions, as published.
fn is_pure(heaps: &[u64]) -> bool {
    let &[a, b, c] = heaps else { return false };
    let are_distinct = |modulus: u64| {
        let (a, b, c) = (a % modulus, b % modulus, c % modulus);
        a != 0 && b != 0 && c != 0 && a != b && b != c && a != c
    };
    (1..63)
        .any(|n| a ^ b ^ c == (1 << n) - 1 && are_distinct(1 << n) && !are_distinct(1 << (n - 1)))
}

/// Generates sizes of every magnitude, including the limit and long runs of equal bits.
fn arb_heap_size() -> impl Strategy<Value = u64> {
    let run = (1..=MAX_HEAP / 2, 0..59u32).prop_map(|(size, bits)| size | ((1 << bits) - 1));
    let size = prop_oneof![1..=MAX_HEAP, 1..9u64, Just(MAX_HEAP), run];
    size.prop_map(|size| size.min(MAX_HEAP))
}

fn arb_solved_position() -> impl Strategy<Value = Position> {
    let distributive = prop_oneof![
        vec(arb_heap_size(), 3),
        vec(0..=255u64, 4),
        vec(0..=40u64, 5),
        vec(0..=20u64, 6)
    ];
    let heaps = prop_oneof![
        3 => (prop_oneof![Just(Game::Distributive), Just(Game::DistributiveOnce)], distributive),
        1 => (Just(Game::Nim), vec(arb_heap_size(), 1..=64)),
    ];
    (heaps, any::<bool>())
        .prop_map(|((game, h), misere)| new_position(Rules::new(game, misere).unwrap(), &h))
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(21),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn huge_positions_follow_the_three_conditions(heaps in vec(arb_heap_size(), 3)) {
        let position = new_position(Rules::DISTRIBUTIVE, &heaps);
        let wins = SOLVER.winning_moves(&position);
        prop_assert_eq!(wins.is_empty(), is_pure(&heaps));
        prop_assert_eq!(matches!(Purity::of(&position), Some(Purity::Pure { .. })), is_pure(&heaps));
        for win in wins {
            let next_heaps = position.play(&win).unwrap().sorted();
            prop_assert!(is_pure(&next_heaps) || matches!(next_heaps[..], [a, b] if a == b));
        }
    }

    /// At the full size of every table: a position is P exactly when no move leads to one.
    #[test]
    fn winning_moves_are_legal_and_lead_to_p_positions(position in arb_solved_position()) {
        let wins = SOLVER.winning_moves(&position);
        let is_n = !wins.is_empty() || (position.is_over() && position.rules().is_misere());
        prop_assert_eq!(SOLVER.outcome(&position), Some(if is_n { Outcome::N } else { Outcome::P }));
        for win in wins.iter().take(2) {
            let next = position.play(win).unwrap();
            prop_assert_eq!(SOLVER.outcome(&next), Some(Outcome::P));
            prop_assert_eq!(SOLVER.winning_move(&next), None);
        }
    }

    #[test]
    fn notation_round_trips_after_any_move(position in arb_solved_position(), level in 1..=5i64, seed: u64) {
        let rng = &mut StdRng::seed_from_u64(seed);
        if let Some(play) = SOLVER.choose(&position, Level::new(level).unwrap(), rng) {
            let next = position.play(&play).unwrap();
            if position.heaps().len() <= 26 {
                prop_assert_eq!(position.parse_move(&play.to_string()), Ok(play.clone()));
            }
            prop_assert_eq!(position.parse_move(&next.to_string()), Ok(play));
            prop_assert_eq!(Position::parse(next.rules(), &next.to_string()), Ok(next));
        }
    }

    #[test]
    fn listing_and_checking_moves_agree(
        (heaps, target) in (3..=4usize).prop_flat_map(|n| (vec(0..3u64, n), vec(0..4u64, n))),
    ) {
        for rules in [Rules::DISTRIBUTIVE, Rules::NIM] {
            let position = new_position(rules, &heaps);
            let listed = position.moves().find(|m| position.play(m).unwrap().heaps() == target);
            prop_assert_eq!(position.move_to(&target).ok(), listed);
        }
    }

    #[test]
    fn huge_heaps_do_not_overflow(heaps in vec(arb_heap_size(), 4..=6), target in vec(any::<u64>(), 4..=6)) {
        let position = new_position(Rules::DISTRIBUTIVE, &heaps);
        prop_assert!(position.move_count() >= position.remaining());
        prop_assert!(position.move_to(&target).is_err());
        let analysis = SOLVER.analyze(&position);
        let is_solved = Variant::starting_at(&position).is_ok() || analysis.outcome == Some(Outcome::P);
        prop_assert_eq!(analysis.complete, is_solved);
    }

    /// A bracket disables the fast path.
    #[test]
    fn fast_path_agrees_with_general_parser(text in "[0-9]{1,21}([ ,]{1,2}[0-9]{1,4}){0,3}") {
        prop_assert_eq!(read_numbers(&text), read_numbers(&format!("({text})")));
    }

    #[test]
    fn arbitrary_text_parses_or_fails_cleanly(text in "[0-9A-Ea-e０-９ ,.^_+、()\\-山😀]{0,12}|\\PC{0,40}") {
        let position = new_position(Rules::DISTRIBUTIVE, &[3, 5, 9]);
        if let Ok(play) = position.parse_move(&text) {
            prop_assert!(position.moves().any(|legal| legal == play));
        }
        if let Ok(parsed) = Position::parse(Rules::NIM, &text) {
            prop_assert_eq!(Position::parse(Rules::NIM, &parsed.to_string()), Ok(parsed));
        }
    }
}
