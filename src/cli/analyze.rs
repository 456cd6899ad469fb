//! `dnim analyze`. It works in stages, cheapest first, so that a slow or interrupted stage does not
//! withhold the results of the earlier ones.

use std::collections::HashSet;
use std::io::{self, BufWriter, Write};
use std::time::Duration;

use anyhow::Result;
use clap::Args;

use super::arguments::{BudgetArgs, PositionArgs};
use super::json::{self, OptionList};
use super::progress::Progress;
use super::text::{detect_language, print_line, print_lines, to_error};
use crate::domain::Language;
use crate::engine::{Budget, OptionsError, Outcome, Position, Solver, Sum, SumAnalysis, SumMove};
use crate::i18n::{self, t};

/// The maximum length of a list of winning moves, which is about one screen. `--json` lists all.
const MAX_MOVE_LIST_CHARS: usize = 3000;

#[derive(Args)]
#[command(after_help = "Join positions with + for their sum: dnim analyze '(1,2,4)+(3,4,5)+(7)'")]
pub struct AnalyzeArgs {
    #[command(flatten)]
    position: PositionArgs,
    /// Also list every distinct option with its Grundy value or, with --misere, its outcome
    #[arg(long)]
    options: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    budget: BudgetArgs,
}

/// The error for a `--json` analysis that Ctrl-C stopped.
#[derive(Debug, thiserror::Error)]
#[error("interrupted; the JSON holds the results found so far")]
pub struct InterruptedError;

impl AnalyzeArgs {
    pub fn run(&self) -> Result<()> {
        let sum = self.position.parse_with(Sum::parse)?;
        if self.json { self.print_json(sum) } else { self.print_text(&sum) }
    }

    fn print_text(&self, sum: &Sum) -> Result<()> {
        let (language, progress) = (detect_language(), Progress::new());
        let solver = progress.build_solver(self.budget.to_budget());
        print_line(format_title(language, sum))?;
        let partial = analyze_outcome(&solver, sum);
        progress.clear_bar();
        print_lines(match sum.single() {
            Some(position) => format_position_outcome(language, position, &partial),
            None if partial.outcome.is_some() => {
                vec![i18n::format_sum_outcome(language, sum, &partial)]
            }
            None => vec![],
        })?;

        let analysis = solver.analyze_sum(sum);
        progress.clear_bar();
        print_lines(match sum.single() {
            Some(position) => format_position_details(language, position, &partial, &analysis),
            None => {
                let mut lines =
                    i18n::format_sum_analysis(language, sum, &analysis, 2 * MAX_MOVE_LIST_CHARS);
                if let Some(takes) = sum.parts()[0].rules().takes() {
                    lines.push(String::new());
                    lines.extend(i18n::format_subtraction_table(language, takes));
                }
                lines.split_off(usize::from(partial.outcome.is_some()))
            }
        })?;
        if !analysis.complete || analysis.grundy.is_none() {
            print_lines(self.format_budget_note(language, sum))?;
        }

        if self.options {
            let options = list_options(&solver, sum, &analysis);
            progress.clear_bar();
            let lines = match options.map_err(to_options_error)? {
                OptionList::Values(options) => {
                    i18n::format_options(language, sum, &options, usize::MAX)
                }
                OptionList::Outcomes(options) => {
                    i18n::format_option_outcomes(language, sum, &options)
                }
            };
            print_lines([String::new()].into_iter().chain(lines))?;
        }
        Ok(())
    }

    /// Prints one JSON object: the full analysis or, after Ctrl-C, the last completed stage.
    fn print_json(&self, sum: Sum) -> Result<()> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_io().build()?;
        let (sender, mut receiver) = tokio::sync::mpsc::channel(1);
        let progress = Progress::new();
        let (solver, lists_options) =
            (progress.build_solver(self.budget.to_budget()), self.options);
        let mut latest = (solver.clone_with_budget(Budget::NONE).analyze_sum(&sum), None);
        let worker_sum = sum.clone();
        let run_stages = move || {
            let sum = &worker_sum;
            sender.blocking_send((analyze_outcome(&solver, sum), None)).ok()?;
            let analysis = solver.analyze_sum(sum);
            sender.blocking_send((analysis.clone(), None)).ok()?;
            let options = lists_options.then(|| list_options(&solver, sum, &analysis))?;
            sender.blocking_send((analysis, Some(options))).ok()
        };
        let worker = std::thread::Builder::new().spawn(run_stages)?;
        let receive_stages = async {
            while let Some(stage) = receiver.recv().await {
                latest = stage;
            }
        };
        let is_interrupted = runtime.block_on(async {
            tokio::select! {
                biased;
                Ok(()) = tokio::signal::ctrl_c() => true,
                () = receive_stages => false,
            }
        });
        progress.clear_bar();
        let (analysis, options) = latest;
        let mut output = BufWriter::new(io::stdout().lock());
        let listed_options = options.as_ref().and_then(|options| options.as_ref().ok());
        json::write_sum_analysis(&mut output, &sum, &analysis, listed_options)?;
        output.flush()?;
        if is_interrupted {
            return Err(InterruptedError.into());
        }
        worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
        options.transpose().map(drop).map_err(to_options_error)
    }

    /// Returns a note if more time or more memory would give further results for `sum`.
    fn format_budget_note(&self, language: Language, sum: &Sum) -> Option<String> {
        let budget = self.budget.to_budget();
        let [solver, untimed_solver] =
            [budget, Budget { time: Duration::MAX, ..budget }].map(Solver::with_budget);
        let mut queries = sum.parts().iter().flat_map(|part| [(part, false), (part, true)]);
        queries.find_map(|(part, values)| match solver.affords(part, values) {
            true => (!solver.fits_in_memory(part, values)).then(|| t!(language, "cli-more-memory")),
            false => untimed_solver.affords(part, values).then(|| t!(language, "cli-more-time")),
        })
    }
}

/// Returns what formulas give for `sum`. If they do not decide a single position, `solver` finds
/// its outcome and winning moves, which cost far less than its Grundy value.
fn analyze_outcome(solver: &Solver, sum: &Sum) -> SumAnalysis {
    let mut analysis = solver.clone_with_budget(Budget::NONE).analyze_sum(sum);
    if let (None, Some(position)) = (analysis.outcome, sum.single()) {
        let winning_moves = solver.winning_moves(position).into_iter();
        analysis.winning_moves = winning_moves.map(|play| SumMove { part: 0, play }).collect();
        analysis.outcome = solver.outcome(position);
    }
    analysis
}

/// Returns the distinct options of `sum`. In misère play, their outcomes follow from the winning
/// moves in `analysis`.
fn list_options(
    solver: &Solver,
    sum: &Sum,
    analysis: &SumAnalysis,
) -> Result<OptionList, OptionsError> {
    let Some(position) = sum.single().filter(|position| position.rules().is_misere()) else {
        return solver.options(sum).map(OptionList::Values);
    };
    let moves = position.distinct_moves().ok_or(OptionsError::TooMany)?;
    if !analysis.complete {
        return Err(OptionsError::PastBudget);
    }
    let get_result = |play| position.play(play).ok().map(|after| after.sorted());
    let p_positions: HashSet<_> =
        analysis.winning_moves.iter().map(|win| get_result(&win.play)).collect();
    let options = moves.iter().map(|play| {
        let outcome = if p_positions.contains(&get_result(play)) { Outcome::P } else { Outcome::N };
        (SumMove { part: 0, play: play.clone() }, outcome)
    });
    Ok(OptionList::Outcomes(options.collect()))
}

fn to_options_error(error: OptionsError) -> anyhow::Error {
    to_error(i18n::format_options_error(detect_language(), error))
}

fn format_title(language: Language, sum: &Sum) -> String {
    let rules = sum.parts()[0].rules();
    let name = match sum.single() {
        Some(position) => i18n::format_variant(language, rules, position.heaps().len()),
        None if rules.takes().is_some() => {
            let game = i18n::format_variant(language, rules, rules.game().usual_heaps());
            format!("{game} · {}", i18n::format_sum_name(language, sum))
        }
        None => i18n::format_sum_name(language, sum),
    };
    format!("{name} {sum}")
}

/// Returns `heading` and a list of `moves`, or nothing if `moves` is empty.
fn format_move_list(
    language: Language,
    heading: String,
    position: &Position,
    moves: Vec<&SumMove>,
) -> Vec<String> {
    let heading = (!moves.is_empty()).then_some(heading);
    let items = moves.iter().map(|win| i18n::format_suggested_move(language, position, &win.play));
    heading
        .into_iter()
        .chain(i18n::format_bullet_list(language, items, MAX_MOVE_LIST_CHARS))
        .collect()
}

/// Returns the outcome and winning moves in `partial`, and the reason for that outcome.
fn format_position_outcome(
    language: Language,
    position: &Position,
    partial: &SumAnalysis,
) -> Vec<String> {
    let mut lines = vec![i18n::format_outcome(language, position, partial.outcome)];
    let moves = partial.winning_moves.iter().collect();
    lines.extend(format_move_list(language, t!(language, "analysis-wins"), position, moves));
    if !position.is_over() {
        lines.push(String::new());
        lines.extend(i18n::format_xor_table(position));
        lines.push(i18n::explain_position(language, position));
    }
    lines
}

/// Returns what `analysis` adds to `partial`: further winning moves, and the Grundy value.
fn format_position_details(
    language: Language,
    position: &Position,
    partial: &SumAnalysis,
    analysis: &SumAnalysis,
) -> Vec<String> {
    let listed_moves: HashSet<_> = partial.winning_moves.iter().collect();
    let moves = analysis.winning_moves.iter().filter(|play| !listed_moves.contains(play)).collect();
    let mut lines = format_move_list(language, t!(language, "cli-more-wins"), position, moves);
    lines.extend(i18n::format_incomplete_note(language, analysis.complete));
    lines.extend(i18n::format_grundy_value(language, position, analysis.grundy));
    if !lines.is_empty() {
        lines.insert(0, String::new());
    }
    lines
}
