//! `dnim plot`.

use std::path::PathBuf;

use anyhow::{Result, anyhow, bail};
use clap::Args;

use super::arguments::{BudgetArgs, PositionArgs};
use super::progress::Progress;
use super::text::{detect_language, print_lines, truncate_input};
use crate::engine::{Position, Slice};
use crate::i18n::t;
use crate::{chart, i18n};

#[derive(Args)]
pub struct PlotArgs {
    #[command(flatten)]
    position: PositionArgs,
    /// Colour by Grundy value
    #[arg(long, conflicts_with = "misere")]
    grundy: bool,
    /// How many sizes of each of the last two heaps to show
    #[arg(long, default_value_t = 64, value_parser = clap::value_parser!(u16).range(2..=1024))]
    size: u16,
    /// The file to write
    #[arg(short, long, default_value = "plot.png")]
    output: PathBuf,
    #[command(flatten)]
    budget: BudgetArgs,
}

impl PlotArgs {
    pub fn run(&self) -> Result<()> {
        let position = self.position.parse_with(Position::parse)?;
        if Slice::axes(&position).is_none() {
            bail!("a plot needs at least two heaps");
        }
        if self.output.extension().is_some_and(|extension| !extension.eq_ignore_ascii_case("png")) {
            bail!("a plot is a PNG, so --output must end in .png");
        }
        let solver = Progress::new().build_solver(self.budget.to_budget());
        let Some(slice) = solver.slice(&position, self.grundy, self.size.into()) else {
            bail!("the position exceeds --seconds or the available memory, so nothing was drawn");
        };
        drop(solver);
        let (path, language) = (self.output.to_string_lossy(), detect_language());
        std::fs::write(&self.output, chart::draw_slice(&slice))
            .map_err(|error| anyhow!("cannot write {}: {error}", truncate_input(&path)))?;
        let caption = i18n::format_plot_caption(language, &slice);
        Ok(print_lines([t!(language, "cli-wrote", path = path)].into_iter().chain(caption))?)
    }
}
