//! `dnim table`.

use std::io::{self, IsTerminal, Write};

use anyhow::Result;
use clap::Args;
use serde::Serialize;

use super::arguments::RulesArgs;
use super::progress::Progress;
use super::text::detect_language;
use crate::engine::{Heap, Period, SubtractionTable, Summary, Table};
use crate::i18n;

const BUFFER_BYTES: usize = 1 << 16;

#[derive(Args)]
pub struct TableArgs {
    /// How many heaps [default: the game's usual number]
    #[arg(long)]
    heaps: Option<usize>,
    /// The largest heap
    #[arg(long)]
    max: u64,
    #[command(flatten)]
    rules: RulesArgs,
    /// List every position with its Grundy value
    #[arg(long)]
    grundy: bool,
    /// Print only the totals, as JSON
    #[arg(long)]
    summary: bool,
}

#[derive(Serialize)]
struct SummaryJson {
    p_positions: u64,
    #[serde(flatten)]
    grundy: Option<GrundyJson>,
    #[serde(flatten)]
    period: Option<PeriodJson>,
}

#[derive(Serialize)]
struct GrundyJson {
    grundy_sum: u128,
    grundy_max: u64,
}

/// Both fields are null if no period was found.
#[derive(Serialize)]
struct PeriodJson {
    period: Option<usize>,
    preperiod: Option<usize>,
}

impl From<Option<Period>> for PeriodJson {
    fn from(period: Option<Period>) -> Self {
        Self { period: period.map(|p| p.length), preperiod: period.map(|p| p.preperiod) }
    }
}

impl TableArgs {
    pub fn run(&self) -> Result<()> {
        let rules = self.rules.build_rules()?;
        let heap_count = self.heaps.unwrap_or(rules.game().usual_heaps());
        let table = match self.grundy {
            true => Table::of_grundy_values(rules, heap_count, self.max)?,
            false => Table::of_p_positions(rules, heap_count, self.max)?,
        };
        let subtraction_table = rules.takes().map(SubtractionTable::new);
        if self.summary {
            return self.print_summary(table, subtraction_table);
        }
        // Standard output holds only CSV.
        if let Some(values) = subtraction_table {
            writeln!(io::stderr(), "{}", i18n::format_period(detect_language(), &values))?;
        }
        self.print_rows(table, heap_count).map_err(|error| match error.kind() {
            csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), cause.to_string()).into(),
            _ => error.into(),
        })
    }

    fn print_summary(&self, table: Table, values: Option<SubtractionTable>) -> Result<()> {
        let progress = Progress::new();
        let Summary { p_positions, grundy_sum, grundy_max } =
            table.summary(&mut |fraction| progress.set_fraction(fraction));
        drop(progress);
        let summary = SummaryJson {
            p_positions,
            grundy: self.grundy.then_some(GrundyJson { grundy_sum, grundy_max }),
            period: values.map(|values| values.period().into()),
        };
        Ok(writeln!(io::stdout(), "{}", serde_json::to_string(&summary)?)?)
    }

    fn print_rows(&self, table: Table, heap_count: usize) -> csv::Result<()> {
        let mut writer = csv::WriterBuilder::new()
            .buffer_capacity(BUFFER_BYTES)
            .quote_style(csv::QuoteStyle::Never)
            .from_writer(io::stdout().lock());
        let heap_names = (0..heap_count).map(|index| Heap::new(index).to_string().to_lowercase());
        writer.write_record(heap_names.chain(self.grundy.then(|| "grundy".to_owned())))?;
        // On a terminal, a bar would overwrite the rows.
        let progress = (!io::stdout().is_terminal()).then(Progress::new);
        let mut report = |fraction| progress.iter().for_each(|bar| bar.set_fraction(fraction));
        let (mut record, mut digits) = (csv::ByteRecord::new(), core::fmt::NumBuffer::new());
        table.for_each(&mut report, |heaps, value| {
            record.clear();
            for &number in heaps.iter().chain(self.grundy.then_some(&value)) {
                record.push_field(number.format_into(&mut digits).as_bytes());
            }
            writer.write_byte_record(&record)
        })?;
        Ok(writer.flush()?)
    }
}
