//! A progress bar on standard error.

use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::engine::{Budget, Solver};

const STEP_COUNT: f64 = 1000.0;

/// The bar is not drawn for work that ends within this time.
const DISPLAY_DELAY: Duration = Duration::from_millis(300);

/// A progress bar that is drawn only on a terminal, and cleared when its last clone is dropped.
#[derive(Clone)]
pub struct Progress(ProgressBar);

impl Progress {
    pub fn new() -> Self {
        let style = ProgressStyle::with_template("{bar:40} {percent}% {elapsed}");
        let style = style.unwrap_or(ProgressStyle::default_bar());
        let bar = ProgressBar::new(STEP_COUNT as u64).with_style(style);
        Self(bar.with_finish(ProgressFinish::AndClear))
    }

    /// Sets the completed `fraction`, from 0 to 1.
    pub fn set_fraction(&self, fraction: f64) {
        if self.0.elapsed() > DISPLAY_DELAY {
            self.0.set_position((fraction * STEP_COUNT) as u64);
        }
    }

    /// Erases the bar until the next update, so that output does not overwrite it.
    pub fn clear_bar(&self) {
        self.0.finish_and_clear();
        self.0.reset();
    }

    /// Returns a solver with `budget` that reports to this bar.
    pub fn build_solver(&self, budget: Budget) -> Solver {
        let progress = self.clone();
        Solver::with_budget(budget).with_progress(move |fraction| progress.set_fraction(fraction))
    }
}
