//! Analysis, plots and reviews.

mod anti_cheat;
mod cache;
mod review;

pub use anti_cheat::*;
pub use cache::*;
pub use review::*;

use super::{Caller, Result, Service, Worker};
use crate::domain::{AnalysisError, AnalysisQuery, redact_slice};
use crate::engine::{Options, Position, Slice, Solver, Sum, SumAnalysis};

/// The maximum number of legal moves for which the options are listed with their Grundy values.
const MAX_EXPLAINED_MOVES: u64 = 40;

/// The analysis of a position or a sum.
#[derive(Debug, Clone)]
pub struct AnalysisReport {
    pub sum: Sum,
    pub analysis: SumAnalysis,
    pub options: Option<Options>,
}

/// A plot, without the cells that would reveal a protected position.
#[derive(Debug, Clone)]
pub struct Plot {
    pub slice: Slice,
    pub is_redacted: bool,
    /// Whether any cell exceeded the solver's budget.
    pub has_unknown_cells: bool,
}

impl Service {
    /// Analyzes `sum`. `is_public` tells whether the result will be posted to the channel.
    pub async fn analyze_sum(
        &self,
        caller: &Caller,
        sum: &Sum,
        is_public: bool,
    ) -> Result<EngineAdvice<AnalysisReport>> {
        let protected = self.load_protected_positions(caller, is_public).await?;
        protected.check_queries(&[AnalysisQuery::Sum(sum)])?;
        let move_count = sum.parts().iter().map(Position::move_count).fold(0, u64::saturating_add);
        let has_few_moves = move_count <= MAX_EXPLAINED_MOVES;
        // The options reveal more than the verdict, so they may be withheld where it is not.
        let includes_options =
            has_few_moves && protected.check_queries(&[AnalysisQuery::Options(sum)]).is_ok();

        let (cache, key) = (self.analysis_cache.analyses.clone(), sum.clone());
        let analyze = move |solver: &Solver, sum: &Sum| {
            (solver.analyze_sum(sum), has_few_moves.then(|| solver.options(sum).ok()).flatten())
        };
        let (analysis, options) = match cache.get(&key) {
            Some(cached) => cached,
            // An equal request may finish while this one is queued, so the task looks again.
            None => {
                let worker = self.acquire_worker(caller).await?;
                worker
                    .run_task(move |solver| cache.get_or_compute(key, |sum| analyze(solver, sum)))
                    .await?
            }
        };

        let query =
            if includes_options { AnalysisQuery::Options(sum) } else { AnalysisQuery::Sum(sum) };
        self.record_revealed_puzzles(caller, None, |puzzle| query.reveals_position(puzzle)).await?;
        let disqualified = self.disqualify_affected_matches(caller, |_| true).await?;
        let options = options.filter(|_| includes_options);
        let answer = AnalysisReport { sum: sum.clone(), analysis, options };
        Ok(EngineAdvice { answer, disqualified })
    }

    /// Plots the outcomes around `position`, or the Grundy values if `shows_grundy`. A protected
    /// position clears cells, and never causes an error.
    pub async fn plot_position(
        &self,
        caller: &Caller,
        worker: &Worker,
        position: &Position,
        shows_grundy: bool,
    ) -> Result<EngineAdvice<Plot>> {
        let axes = Slice::axes(position).ok_or(AnalysisError::NoPlot)?;
        let protected: Vec<_> =
            self.load_protected_positions(caller, false).await?.iter().cloned().collect();
        let (cache, key) = (self.analysis_cache.plots.clone(), (position.clone(), shows_grundy));
        let plot = |solver: &Solver, (centre, shows_grundy): &(Position, bool)| {
            solver.slice(centre, *shows_grundy, Slice::fitting_side(centre))
        };
        let task = move |solver: &Solver| cache.get_or_compute(key, |key| plot(solver, key));
        let mut slice = worker.run_task(task).await?.ok_or(AnalysisError::NoPlot)?;

        let query = AnalysisQuery::Plot(position, axes);
        let is_revealed =
            |puzzle: &_| !protected.contains(puzzle) && query.reveals_position(puzzle);
        self.record_revealed_puzzles(caller, None, is_revealed).await?;
        let disqualified = self.disqualify_affected_matches(caller, |_| true).await?;
        let redact = move |_: &Solver| {
            let has_unknown_cells = slice.cells.contains(&None);
            let mut is_redacted = false;
            for position in &protected {
                is_redacted |= redact_slice(&mut slice, position);
            }
            Plot { slice, is_redacted, has_unknown_cells }
        };
        Ok(EngineAdvice { answer: worker.run_task(redact).await?, disqualified })
    }
}
