use distributive_nim::engine::{Game, Level, Outcome, Rules, Solver, Variant};
use rand::SeedableRng;
use rand::rngs::StdRng;

use crate::brute_force::list_sorted_heaps;
use crate::self_play::{Player, list_variants, measure_level_win_rate};
use crate::{new_misere_rules, new_position};

#[test]
fn each_level_beats_the_previous_level() {
    let solver = Solver::new();
    let counting = Variant::new(Rules::TWENTY_ONE, None).unwrap();
    for variant in [
        Variant::CLASSIC,
        Variant::DISTRIBUTIVE_FOUR,
        Variant::NIM_FOUR,
        Variant::SUBTRACTION,
        counting,
    ] {
        for level in 2..=5 {
            let win_rate = measure_level_win_rate(&solver, variant, level, 150);
            assert!(win_rate >= 0.6, "level {level} scores {win_rate} in {variant:?}");
        }
    }
}

#[test]
fn each_player_model_is_evenly_matched_with_a_level() {
    let solver = Solver::new();
    for (player, level) in Player::ALL.into_iter().zip(Level::all()) {
        let expected_range = match player {
            Player::NearRandom => 0.5..=0.7,
            Player::KnowsTheFormula => 1.0..=1.0,
            _ => 0.3..=0.7,
        };
        let win_rate = player.measure_win_rate(&solver, level, 300);
        assert!(
            expected_range.contains(&win_rate),
            "{player:?} scores {win_rate} against level {level}"
        );
    }
}

#[test]
fn easy_start_is_a_small_n_position() {
    let (solver, rng) = (Solver::new(), &mut StdRng::seed_from_u64(1));
    for start in std::iter::repeat_with(|| solver.draw_easy_start(rng)).take(50) {
        assert_eq!(Variant::starting_at(&start), Ok(Variant::CLASSIC));
        assert!(start.heaps().iter().all(|size| (1..=7).contains(size)), "{start}");
        assert_eq!(solver.outcome(&start), Some(Outcome::N));
    }
}

#[test]
fn level_five_always_moves_to_a_p_position() {
    let (solver, rng) = (Solver::new(), &mut StdRng::seed_from_u64(1));
    for rules in [
        Rules::DISTRIBUTIVE,
        Rules::NIM,
        new_misere_rules(Game::Distributive),
        new_misere_rules(Game::Nim),
    ] {
        for heaps in list_sorted_heaps(4, 0, 10).into_iter().skip(1) {
            let position = new_position(rules, &heaps);
            let next = position.play(&solver.choose(&position, Level::PERFECT, rng).unwrap());
            assert_ne!(solver.outcome(&position), solver.outcome(&next.unwrap()), "{position}");
        }
    }
}

#[test]
fn level_five_in_a_p_position_leaves_one_nontrivial_win() {
    let (solver, rng) = (Solver::new(), &mut StdRng::seed_from_u64(1));
    for heaps in [[8, 11, 12], [6, 12, 13], [16, 21, 26]] {
        let position = new_position(Rules::DISTRIBUTIVE, &heaps);
        assert_eq!(solver.outcome(&position), Some(Outcome::P));
        let next = position.play(&solver.choose(&position, Level::PERFECT, rng).unwrap()).unwrap();
        assert_eq!((solver.winning_moves(&next).len(), next.remaining() % 2), (1, 1), "{next}");
    }
}

#[test]
fn starts_have_the_requested_outcome_and_are_not_trivial() {
    let (solver, rng) = (Solver::new(), &mut StdRng::seed_from_u64(1));
    for variant in list_variants().into_iter().filter(|v| v.rules() != Rules::TWENTY_ONE) {
        for outcome in [Outcome::N, Outcome::P].repeat(10) {
            let start = solver.draw_start(variant, outcome, |_| true, rng);
            assert_eq!(solver.outcome(&start), Some(outcome), "{variant:?}");
            let rules = variant.rules().with_takes(start.rules().takes()).unwrap();
            assert_eq!(
                Variant::starting_at(&start),
                Ok(Variant::new(rules, Some(variant.heaps())).unwrap())
            );
            let max_heap = if variant.rules().is_open() { 30 } else { 25 };
            assert!(start.heaps().iter().all(|&size| size <= max_heap));
            assert!(variant.heaps() == 2 || start.heaps().is_sorted_by(|a, b| a < b), "{start}");
            assert!(variant != Variant::CLASSIC || start.remaining() % 2 == 1);
        }
    }
}

#[test]
fn paired_starts_are_similar_and_avoid_recent_ones() {
    let (solver, rng) = (Solver::new(), &mut StdRng::seed_from_u64(1));
    let large_variants =
        [5, 6].map(|heaps| Variant::new(Rules::DISTRIBUTIVE, Some(heaps)).unwrap());
    for variant in [
        Variant::CLASSIC,
        Variant::DISTRIBUTIVE_FOUR,
        Variant::NIM_FOUR,
        large_variants[0],
        large_variants[1],
    ] {
        let mut recent = Vec::new();
        for outcome in [Outcome::N, Outcome::P].repeat(30) {
            let [first, second] = solver.draw_pair(variant, outcome, &recent, rng);
            assert!(first != second && !recent.contains(&first) && !recent.contains(&second));
            assert!(first.remaining().abs_diff(second.remaining()) <= 4);
            assert_eq!(solver.winning_moves(&first).len(), solver.winning_moves(&second).len());
            recent.splice(0..0, [first, second]);
            recent.truncate(20);
        }
    }
}
