use std::sync::Mutex;
use std::sync::mpsc::channel;

use distributive_nim::engine::rand::SeedableRng;
use distributive_nim::engine::rand::rngs::StdRng;
use distributive_nim::engine::{Budget, Game, Level, Outcome, Rules, Solver};

use crate::{new_misere_rules, new_position};

const RULES: Rules = Rules::DISTRIBUTIVE;

#[test]
fn exceeding_the_budget_returns_partial_results() {
    let solver = Solver::new().with_progress(|_| panic!("no table should be started"));
    let unknown = solver.analyze(&new_position(RULES, &[1000, 2000, 3000, 4000]));
    assert_eq!((unknown.outcome, unknown.grundy, unknown.complete), (None, None, false));
    let position = new_position(RULES, &[1, 2, 4, 1_000_000]);
    let partial = solver.analyze(&position);
    assert_eq!((partial.outcome, partial.complete), (Some(Outcome::N), false));
    assert_eq!(position.play(&partial.winning_moves[0]).unwrap().heaps(), [1, 2, 4, 0]);
}

/// The two tables use independent algorithms, and these positions are too large for brute force.
#[test]
fn sieve_agrees_with_grundy_table_beyond_match_sieves() {
    for rules in [RULES, Rules::DISTRIBUTIVE_ONCE] {
        let solver = Solver::deep();
        for others in [&[1, 2, 256][..], &[1, 2, 3, 41], &[1, 1, 2, 3, 21]] {
            for size in (1..=20).rev() {
                let position = new_position(rules, &[others, &[size]].concat());
                let (outcome, value) = (solver.outcome(&position), solver.grundy(&position));
                assert_eq!(outcome.unwrap() == Outcome::P, value.unwrap() == 0, "{position}");
            }
        }
    }
}

#[test]
fn analysis_is_complete_with_zero_cache_capacity() {
    let position = new_position(RULES, &[1, 2, 255, 256]);
    let uncached = Solver::with_budget(Budget { cache: 0, ..Budget::SHARED }).analyze(&position);
    assert!(uncached.complete && uncached.grundy.is_some());
    assert_eq!(uncached, Solver::new().analyze(&position));
}

#[test]
fn four_heap_slice_has_no_unknown_cell() {
    let (solver, reference) = (Solver::new(), Solver::new());
    let slice = solver.slice(&new_position(RULES, &[1, 2, 3, 4]), true, 64).unwrap();
    for (index, &cell) in (0..).zip(&slice.cells).step_by(37) {
        assert_eq!(cell, reference.grundy(&new_position(RULES, &[1, 2, index % 64, index / 64])));
    }
    assert!(!slice.cells.contains(&None));
}

#[test]
fn building_a_table_blocks_no_other_query() {
    let ((started_sender, started_receiver), (resume_sender, resume_receiver)) =
        (channel(), channel::<()>());
    let channels = Mutex::new(Some((started_sender, resume_receiver)));
    let solver = Solver::new().with_progress(move |_| {
        let first = channels.lock().unwrap().take();
        if let Some((started_sender, resume_receiver)) = first {
            started_sender.send(()).unwrap();
            let _ = resume_receiver.recv();
        }
    });
    let match_position = new_position(RULES, &[3, 5, 9, 14]);
    solver.outcome(&match_position);
    std::thread::scope(|scope| {
        scope.spawn(|| solver.analyze(&new_position(RULES, &[2, 3, 5, 300])));
        started_receiver.recv().unwrap();
        assert!(
            solver.choose(&match_position, Level::PERFECT, &mut StdRng::seed_from_u64(1)).is_some()
        );
        assert!(solver.analyze(&new_position(RULES, &[1, 2, 3, 301])).grundy.is_some());
        drop(resume_sender);
    });
    assert!(solver.is_prepared(&match_position));
}

#[test]
fn misere_play_uses_the_tables_of_normal_play() {
    let (solver, heaps) = (Solver::new(), [3, 5, 9, 14]);
    let misere = new_position(new_misere_rules(Game::Distributive), &heaps);
    assert!(!solver.is_prepared(&misere));
    solver.outcome(&new_position(RULES, &heaps));
    assert!(solver.is_prepared(&misere));
}

#[test]
fn three_heap_analysis_needs_less_memory_than_its_region() {
    let position = new_position(RULES, &[1000, 1010, 1023]);
    assert!(
        Solver::with_budget(Budget { memory: 150_000_000, ..Budget::DEEP })
            .affords(&position, true)
    );
}

#[test]
fn progress_starts_at_zero_before_each_table() {
    let (sender, receiver) = channel();
    let solver = Solver::new().with_progress(move |fraction| sender.send(fraction).unwrap());
    solver.grundy(&new_position(RULES, &[3, 5, 9]));
    assert_eq!(receiver.try_recv(), Ok(0.0));
}

#[test]
fn a_take_into_a_match_sieve_is_found_beyond_the_budget() {
    let position = new_position(RULES, &[1, 2, 3, 1_000_000_000]);
    let win = Solver::new().winning_move(&position).unwrap();
    assert_eq!(position.play(&win).unwrap().heaps(), [1, 2, 3, 7]);
}
