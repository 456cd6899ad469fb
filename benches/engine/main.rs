//! The engine's speed against baselines, and the strength of its levels.
//!
//! `cargo bench --no-default-features --bench engine -- PART…` runs only those parts.

mod baselines;
#[path = "../../tests/engine/self_play.rs"]
mod self_play;

use std::hint::black_box;
use std::time::Instant;

use distributive_nim::engine::rand::rngs::StdRng;
use distributive_nim::engine::rand::{RngExt, SeedableRng};
use distributive_nim::engine::{
    Level, MAX_HEAP, Outcome, Position, Rules, Solver, SubtractionTable, Table, Variant,
};

use self_play::Player;

const RULES: Rules = Rules::DISTRIBUTIVE;

/// Runs `work` `run_count` times, and returns the shortest time in seconds with its result.
fn measure_best<T>(run_count: usize, mut work: impl FnMut() -> T) -> (f64, T) {
    let timed = |_| {
        let started = Instant::now();
        let result = black_box(work());
        (started.elapsed().as_secs_f64(), result)
    };
    (0..run_count).map(timed).min_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
}

/// Returns the longest time of `work` in milliseconds, among the seeds below `seed_count`.
fn measure_slowest(seed_count: u64, work: &mut dyn FnMut(StdRng, u64)) -> f64 {
    let measure_seed = |seed| measure_best(3, || work(StdRng::seed_from_u64(seed), seed)).0;
    1e3 * (0..seed_count).map(measure_seed).fold(0.0, f64::max)
}

/// Alternates the engine and `baseline`, so that both run under the same machine load.
fn compare_with_baseline(heaps: usize, max: usize, name: &str, baseline: fn(usize) -> u128) {
    let table = Table::of_grundy_values(RULES, heaps, max as u64).unwrap();
    let (mut engine_seconds, mut baseline_seconds) = (f64::MAX, f64::MAX);
    for _ in 0..3 {
        let (seconds, summary) = measure_best(15, || table.summary(&mut |_| ()));
        let (plain_seconds, sum) = measure_best(1, || baseline(max));
        assert_eq!(sum, summary.grundy_sum);
        (engine_seconds, baseline_seconds) =
            (engine_seconds.min(seconds), baseline_seconds.min(plain_seconds));
    }
    let ratio = baseline_seconds / engine_seconds;
    println!(
        "Grundy, {heaps} heaps to {max}: {engine_seconds:.4} s; {name} {baseline_seconds:.2} s; {ratio:.1}x"
    );
}

fn bench_baselines() {
    compare_with_baseline(3, 255, "memoised mex", baselines::Memoised::sum_values);
    compare_with_baseline(3, 511, "plain bit sets", baselines::sum_three_heaps_by_sets);
    compare_with_baseline(4, 48, "listing moves", baselines::sum_four_heaps_by_moves);
    compare_with_baseline(4, 100, "plain bit sets", baselines::sum_four_heaps_by_sets);
}

fn bench_tables() {
    let grundy = [(3, 500), (3, 1023), (4, 160), (5, 40), (6, 24)];
    let p_positions = [(4, 255), (4, 800), (5, 40), (5, 120), (6, 20), (6, 55)];
    for rules in [RULES, Rules::DISTRIBUTIVE_ONCE] {
        let report = |label, (heaps, max): (usize, u64), table: Table| {
            let (seconds, _) = measure_best(3, || table.summary(&mut |_| ()));
            let estimate = table.estimated_time().as_secs_f64();
            println!(
                "{label}, {rules}, {heaps} to {max}: {seconds:.3} s; estimate {estimate:.3} s"
            );
        };
        for size @ (heaps, max) in grundy {
            report("Grundy", size, Table::of_grundy_values(rules, heaps, max).unwrap());
        }
        for size @ (heaps, max) in p_positions {
            report("P-positions", size, Table::of_p_positions(rules, heaps, max).unwrap());
        }
    }
}

/// Times the largest position of each shape that the shared budget solves.
fn bench_budget() {
    let shapes: [fn(u64) -> Vec<u64>; 15] = [
        |n| vec![n; 3],
        |n| vec![1, 2, n],
        |n| vec![2, n, n],
        |n| vec![n, n, n, n + 1],
        |n| vec![1, 2, n, n],
        |n| vec![1, 2, 3, n],
        |n| vec![n; 5],
        |n| vec![1, 2, 3, 4, n],
        |n| vec![n, n, n, n, n, n + 1],
        |n| vec![1, 2, 3, n, n, n],
        |n| vec![1, 1, 1, 1, 1, n],
        |n| vec![n; 7],
        |n| vec![n; 9],
        |n| vec![n; 15],
        |n| vec![1, 1, 1, 1, 1, 1, 1, 1, n],
    ];
    for (rules, values) in
        [RULES, Rules::DISTRIBUTIVE_ONCE].map(|r| [(r, true), (r, false)]).concat()
    {
        let min_heap_count = if values && rules == RULES { 3 } else { 4 };
        for shape in shapes.iter().filter(|shape| shape(1).len() >= min_heap_count) {
            let new_position = |n| Position::new(rules, &shape(n)).unwrap();
            let sizes: Vec<_> = (1..70_000).collect();
            let max_size =
                sizes.partition_point(|&n| Solver::new().affords(&new_position(n), values));
            let position = new_position(max_size as u64);
            let (seconds, _) = measure_best(2, || Solver::new().analyze(&position));
            let label = if values { "Value" } else { "Outcome" };
            println!("{label}, {rules}, {position}: {seconds:.2} s");
        }
    }
}

fn bench_single_positions() {
    let (solver, rng) = (Solver::new(), &mut StdRng::seed_from_u64(1));
    for sizes in [1..=25, MAX_HEAP / 2..=MAX_HEAP] {
        let mut draw = || [(); 3].map(|()| rng.random_range(sizes.clone()));
        let all: Vec<_> = (0..100_000).map(|_| Position::new(RULES, &draw()).unwrap()).collect();
        let solve =
            |position| drop(black_box((solver.outcome(position), solver.winning_move(position))));
        let (seconds, ()) = measure_best(21, || all.iter().for_each(solve));
        println!("Outcome and a winning move, heaps {sizes:?}: {:.0} ns", seconds * 1e4);
    }
}

/// Times the slowest of 64 pairs of starts, and of 200 moves from the largest allowed starts.
fn bench_matches() {
    let (solver, rng) = (Solver::new(), &mut StdRng::seed_from_u64(1));
    for rules in [RULES, Rules::DISTRIBUTIVE_ONCE] {
        for heaps in 3..=6 {
            let variant = Variant::new(rules, Some(heaps)).unwrap();
            let pair = measure_slowest(64, &mut |mut rng, seed| {
                let outcome = [Outcome::N, Outcome::P][seed as usize % 2];
                solver.draw_pair(variant, outcome, &[], &mut rng);
            });
            let max_size = Solver::reach(heaps).unwrap_or(1_000_000);
            let starts = std::iter::repeat_with(|| {
                let sizes: Vec<_> = (0..heaps).map(|_| rng.random_range(1..=max_size)).collect();
                Position::new(rules, &sizes).unwrap()
            });
            let (p_positions, n_positions): (Vec<_>, Vec<_>) =
                starts.take(100_000).partition(|start| solver.outcome(start) == Some(Outcome::P));
            let starts: Vec<_> = p_positions.into_iter().take(100).chain(n_positions).collect();
            let choice = measure_slowest(200, &mut |mut rng, seed| {
                let level = Level::new(1 + seed as i64 % 5).unwrap();
                solver.choose(&starts[seed as usize], level, &mut rng);
            });
            println!("{variant}: a pair of starts {pair:.2} ms; a move {choice:.2} ms");
        }
    }
}

fn bench_subtraction() {
    for takes in ["2 5 7", "1 8 31 38 39", "7 8 20 63 75 76 83"] {
        let (seconds, table) = measure_best(5, || SubtractionTable::new(takes.parse().unwrap()));
        println!("Table for {{{takes}}}: {:.3} ms; {:?}", seconds * 1e3, table.period());
    }
    let solver = Solver::new();
    let pair = measure_slowest(64, &mut |mut rng, seed| {
        let outcome = [Outcome::N, Outcome::P][seed as usize % 2];
        solver.draw_pair(Variant::SUBTRACTION, outcome, &[], &mut rng);
    });
    let puzzle = measure_slowest(210, &mut |mut rng, seed| {
        solver.draw_subtraction_puzzle(seed as u32 % 21, &mut rng);
    });
    println!("{}: a pair of starts {pair:.2} ms; a puzzle {puzzle:.2} ms", Variant::SUBTRACTION);
}

fn bench_levels() {
    let solver = Solver::new();
    println!("Share of 2,000 games that each kind of player wins against levels 1 to 5:");
    for player in Player::ALL {
        let win_rates: Vec<_> =
            Level::all().map(|level| player.measure_win_rate(&solver, level, 2000)).collect();
        println!("  {player:?}: {win_rates:.2?}");
    }
    println!("Share of 1,000 games won against the level below, for levels 2 to 5:");
    for variant in self_play::list_variants() {
        let win_rates = [2, 3, 4, 5]
            .map(|level| self_play::measure_level_win_rate(&solver, variant, level, 500));
        println!("  {variant}: {win_rates:.2?}");
    }
}

fn main() {
    let parts: [(&str, fn()); 7] = [
        ("baselines", bench_baselines),
        ("tables", bench_tables),
        ("budget", bench_budget),
        ("positions", bench_single_positions),
        ("matches", bench_matches),
        ("subtraction", bench_subtraction),
        ("levels", bench_levels),
    ];
    let requested: Vec<_> =
        std::env::args().skip(1).filter(|argument| !argument.starts_with('-')).collect();
    let names = parts.map(|(name, _)| name);
    for argument in &requested {
        assert!(
            names.contains(&argument.as_str()),
            "unknown part {argument:?}; expected {names:?}"
        );
    }
    for (name, run) in parts {
        if requested.is_empty() || requested.iter().any(|argument| argument == name) {
            run();
        }
    }
}
