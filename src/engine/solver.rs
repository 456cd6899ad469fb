//! Exact outcomes, Grundy values and winning moves.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;

use super::ruleset::collect_moves;
use super::tables::{self, Cost, GrundyTable, Scope, Sieve, TableProvider};
use super::{Budget, Move, Position, SubtractionTable, Takes};

/// The winner under optimal play.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Outcome {
    /// The next player, who is to move.
    N,
    /// The previous player.
    P,
}

impl Outcome {
    /// Returns `"N"` or `"P"`.
    pub fn letter(self) -> &'static str {
        match self {
            Self::N => "N",
            Self::P => "P",
        }
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.letter())
    }
}

/// The exact results that are known for a position.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Analysis {
    /// `None` if the position exceeds the budget and no move is known to win.
    pub outcome: Option<Outcome>,
    /// `None` in misère play, and if the position exceeds the budget.
    pub grundy: Option<u64>,
    /// Moves that lead to a P-position.
    pub winning_moves: Vec<Move>,
    /// Whether `winning_moves` is exhaustive.
    pub complete: bool,
}

/// Solves positions. Where no formula applies, it builds a table of the positions that the query
/// needs, if its [`Budget`] allows, and otherwise returns partial results.
///
/// Threads may share a solver. A call that builds a table blocks, and may use several threads. It
/// blocks no call about a [prepared](Self::is_prepared) position.
///
/// ```
/// use distributive_nim::engine::{Budget, Position, Solver};
///
/// let position: Position = "1 2 3 4 5".parse()?;
/// assert!(Solver::new().grundy(&position).is_some());
/// assert!(Solver::with_budget(Budget::NONE).grundy(&position).is_none());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Default)]
pub struct Solver {
    provider: TableProvider,
}

impl fmt::Debug for Solver {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Solver").field("budget", &self.provider.budget).finish_non_exhaustive()
    }
}

impl Solver {
    /// Creates a solver with [`Budget::SHARED`].
    pub fn new() -> Self {
        Self::default()
    }

    /// Creates a solver with [`Budget::DEEP`].
    pub fn deep() -> Self {
        Self::with_budget(Budget::DEEP)
    }

    /// Creates a solver that spends at most `budget` on each query.
    pub fn with_budget(budget: Budget) -> Self {
        Self::default().clone_with_budget(budget)
    }

    /// Sets a callback for building the tables that the budget limits. `progress` receives 0 before
    /// a build starts, and then the completed fraction of the current stage, from 0 to 1.
    #[must_use]
    pub fn with_progress(mut self, progress: impl Fn(f64) + Send + Sync + 'static) -> Self {
        self.provider.progress = Some(Arc::new(progress));
        self
    }

    /// Returns the outcome of `position`, or `None` if it is unknown. If a theorem decides it, the
    /// only table built is one that matches use.
    pub fn outcome(&self, position: &Position) -> Option<Outcome> {
        match position.ruleset().is_p_position(self, position) {
            Some(true) => Some(Outcome::P),
            Some(false) => Some(Outcome::N),
            None => self.winning_move(position).map(|_| Outcome::N),
        }
    }

    /// Returns one winning move in `position`, if any is known. If a theorem gives one, no table is
    /// built.
    pub fn winning_move(&self, position: &Position) -> Option<Move> {
        let mut first_win = None;
        let _ = position.ruleset().visit_winning_moves(self, position, &mut |play| {
            first_win = Some(play);
            ControlFlow::Break(())
        });
        first_win
    }

    /// Returns every move that is known to win in `position`.
    pub fn winning_moves(&self, position: &Position) -> Vec<Move> {
        collect_moves(|visit| position.ruleset().visit_winning_moves(self, position, visit)).0
    }

    /// Returns the Grundy value of `position`, or `None` in misère play and if it exceeds the
    /// budget.
    pub fn grundy(&self, position: &Position) -> Option<u64> {
        if position.rules().is_misere() {
            return None;
        }
        let ruleset = position.ruleset();
        let value = ruleset.compute_grundy(self, position);
        value.or_else(|| ruleset.is_p_position(self, position)?.then_some(0))
    }

    /// Returns the outcome, Grundy value and winning moves of `position`, within one budget.
    pub fn analyze(&self, position: &Position) -> Analysis {
        let parts = std::slice::from_ref(position);
        let solver = self.preload_tables(parts, !position.is_p_by_theorem(), Scope::Position);
        let (winning_moves, complete) =
            collect_moves(|visit| position.ruleset().visit_winning_moves(&solver, position, visit));
        Analysis {
            outcome: solver.outcome(position),
            grundy: solver.grundy(position),
            winning_moves,
            complete,
        }
    }

    /// Returns the maximum heap size for which distributive Nim on `heaps` non-empty heaps is fully
    /// solved with any budget, or `None` if there is no limit.
    pub fn reach(heaps: usize) -> Option<u64> {
        (heaps > 3).then(|| tables::get_max_match_sieve_heap(heaps))
    }

    /// Returns whether a game from `position` can be played to its end without building a table.
    /// Within the [`reach`](Self::reach), one call of [`outcome`](Self::outcome) makes this
    /// permanently true.
    pub fn is_prepared(&self, position: &Position) -> bool {
        self.provider.is_prepared(position)
    }

    /// Returns a solver that shares this one's tables and progress callback, and has `budget`.
    #[must_use]
    pub fn clone_with_budget(&self, budget: Budget) -> Self {
        Self { provider: self.provider.clone_with_budget(budget) }
    }

    /// Spends one budget on the outcome tables for `positions` and, with `values`, on their Grundy
    /// tables. Returns a solver that pins those tables and builds no others.
    pub(super) fn preload_tables(
        &self,
        positions: &[Position],
        values: bool,
        scope: Scope,
    ) -> Self {
        Self { provider: self.provider.preload_tables(positions, values, scope) }
    }

    /// Returns whether the budget covers the tables for the outcome of `position` and, with
    /// `values`, for its Grundy value. Builds no table.
    pub fn affords(&self, position: &Position, values: bool) -> bool {
        self.provider.budget.allows(estimate_analysis_cost(position, values))
    }

    /// Returns whether the process can now allocate the tables that [`affords`](Self::affords)
    /// counts. If it cannot, `position` is answered as if it exceeded the budget.
    pub fn fits_in_memory(&self, position: &Position, values: bool) -> bool {
        estimate_analysis_cost(position, values).fits_in_memory()
    }

    /// Returns whether the budget covers the tables for `corner` and every smaller position.
    pub(super) fn affords_region(&self, corner: &Position, values: bool) -> bool {
        self.provider.budget.allows(tables::estimate_query_cost(corner, values, Scope::Region))
    }

    pub(super) fn prepare_match_sieve(&self, position: &Position) {
        self.provider.prepare_match_sieve(position);
    }

    pub(super) fn get_subtraction_table(
        &self,
        takes: Takes,
        max_heap: u64,
    ) -> Arc<SubtractionTable> {
        self.provider.get_subtraction_table(takes, max_heap)
    }

    pub(super) fn get_sieve(&self, position: &Position) -> Option<Arc<Sieve>> {
        self.provider.get_sieve(position)
    }

    pub(super) fn get_grundy_table(&self, position: &Position) -> Option<Arc<GrundyTable>> {
        self.provider.get_grundy_table(position)
    }
}

fn estimate_analysis_cost(position: &Position, values: bool) -> Cost {
    tables::estimate_query_cost(position, values && !position.is_p_by_theorem(), Scope::Position)
}
