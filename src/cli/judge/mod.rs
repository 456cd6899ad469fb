//! `dnim judge`: reads one position per line, and prints one answer per line.

mod cells;
mod contest;
mod header;
mod output;
mod parser;

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Read, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail};
use clap::Args;
use encoding_rs_io::DecodeReaderBytes;

use super::arguments::{BudgetArgs, RulesArgs};
use super::json;
use super::progress::Progress;
use super::text::truncate_input;
use crate::engine::{Outcome, Solver};
use contest::{ContestLayout, UndeclaredContestError};
use output::Output;
use parser::{Case, Parser};

/// The maximum length of a line, which is enough for a million heaps of 10^18.
const MAX_LINE_BYTES: usize = 32 << 20;

const BUFFER_BYTES: usize = 1 << 16;

#[derive(Args)]
pub struct JudgeArgs {
    /// The file to read [default: standard input]
    file: Option<PathBuf>,
    #[command(flatten)]
    rules: RulesArgs,
    /// The columns of the header that hold heaps, such as p,q,r; the others are skipped
    #[arg(long, value_name = "NAMES", value_delimiter = ',', conflicts_with = "contest")]
    columns: Vec<String>,
    /// The file has a programming contest's counts of cases or heaps
    #[arg(long, value_name = "LAYOUT", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "auto")]
    contest: Option<ContestLayout>,
    /// Print each position's Grundy value
    #[arg(long, conflicts_with_all = ["misere", "json"])]
    grundy: bool,
    /// Print a line of JSON for each position, as `analyze --json` does
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    budget: BudgetArgs,
}

/// The error for input in which some positions got `?`.
#[derive(Debug, thiserror::Error)]
#[error(
    "{count} of the positions got no answer, the first on line {first_line}; they exceed --seconds or the memory limit"
)]
pub struct UnansweredError {
    count: u64,
    first_line: u64,
}

impl JudgeArgs {
    pub fn run(&self) -> Result<()> {
        let parser = Parser::new(self.rules.build_rules()?, self.contest, &self.columns);
        let input = self.open_input().map_err(|error| {
            let path = self.file.as_deref().map_or("-".into(), |path| path.to_string_lossy());
            anyhow!("cannot read {}: {error}", truncate_input(&path))
        })?;
        let output = Output::new();
        // On a terminal, a bar would overwrite the answers.
        let progress = (!io::stdout().is_terminal()).then(Progress::new);
        let pending_output = output.clone();
        let solver = Solver::with_budget(self.budget.to_budget()).with_progress(move |fraction| {
            // The process may be killed while it builds a table. A write error recurs later.
            let _ = pending_output.lock_writer().flush();
            progress.iter().for_each(|bar| bar.set_fraction(fraction));
        });
        let result = self.judge_lines(input, parser, &solver, &output);
        match &result {
            // The buffered answers are for the contest's counts.
            Err(error) if error.is::<UndeclaredContestError>() => output.discard_buffer(),
            _ => output.lock_writer().flush()?,
        }
        result
    }

    /// Opens the input as UTF-8, or as the encoding that its byte-order mark gives.
    fn open_input(&self) -> io::Result<BufReader<Box<dyn Read>>> {
        let source: Box<dyn Read> = match &self.file {
            Some(path) if path.as_os_str() != "-" => Box::new(File::open(path)?),
            _ => Box::new(io::stdin()),
        };
        let mut input = BufReader::with_capacity(BUFFER_BYTES, source);
        // The decoder waits for over three bytes, so it would deadlock a caller that sends `4\n`.
        if input.fill_buf()?.first().is_none_or(u8::is_ascii) {
            return Ok(input);
        }
        Ok(BufReader::with_capacity(BUFFER_BYTES, Box::new(DecodeReaderBytes::new(input))))
    }

    /// Answers each case in `input`. Stops at the first invalid line, so that the answers stay
    /// aligned with the positions.
    fn judge_lines(
        &self,
        mut input: BufReader<impl Read>,
        mut parser: Parser,
        solver: &Solver,
        output: &Output,
    ) -> Result<()> {
        let (mut bytes, mut unanswered) = (Vec::new(), None);
        let mut answer_cases = |parser: &mut Parser| -> Result<()> {
            while let Some((line_number, case)) = parser.pop_case() {
                if !self.write_answer(solver, &case, output)? {
                    let first = UnansweredError { count: 0, first_line: line_number };
                    unanswered.get_or_insert(first).count += 1;
                }
            }
            Ok(())
        };
        let mut flush_timer = output::FlushTimer::new();
        loop {
            // A caller that sends one line at a time gets each answer before the next read.
            if input.buffer().is_empty() || flush_timer.poll_due() {
                output.lock_writer().flush()?;
            }
            bytes.clear();
            match (&mut input).take(MAX_LINE_BYTES as u64 + 1).read_until(b'\n', &mut bytes)? {
                0 => break,
                1..=MAX_LINE_BYTES => (),
                _ => bail!(
                    "line {}: longer than {} MiB",
                    parser.line_number() + 1,
                    MAX_LINE_BYTES >> 20
                ),
            }
            // Invalid bytes become U+FFFD, which is an error only in a heap.
            let text = String::from_utf8_lossy(&bytes);
            for line in text.trim_end_matches(['\r', '\n']).split('\r') {
                let result = parser.parse_line(line).and_then(|()| self.check_case(&parser));
                if let Err(error) = result {
                    let message = format!("line {}: {error}", parser.line_number());
                    return Err(error).context(message);
                }
                answer_cases(&mut parser)?;
            }
        }
        parser.check_end_of_input()?;
        answer_cases(&mut parser)?;
        unanswered.map_or(Ok(()), |error| Err(error.into()))
    }

    /// Checks that the last case of `parser` has the kind of answer that was requested.
    fn check_case(&self, parser: &Parser) -> Result<()> {
        if self.grundy
            && let Some(Case::Position(position)) = parser.get_last_case()
            && position.rules().last_move_loses()
            && position.is_over()
        {
            bail!("the game is over, and has no Grundy value");
        }
        Ok(())
    }

    /// Writes the answer for `case` to `output`, and returns whether it is known.
    fn write_answer(&self, solver: &Solver, case: &Case, output: &Output) -> io::Result<bool> {
        // The solver locks `output` to flush it, so each analysis precedes the lock.
        let (outcome, grundy) = match case {
            Case::Position(position) if self.json => {
                let analysis = solver.analyze(position);
                json::write_analysis(&mut *output.lock_writer(), position, &analysis)?;
                return Ok(analysis.outcome.is_some());
            }
            Case::Position(position) if self.grundy => (None, solver.grundy(position)),
            Case::Position(position) => (solver.outcome(position), None),
            Case::Sum(sum) => {
                let analysis = solver.analyze_sum(sum);
                if self.json {
                    json::write_sum_analysis(&mut *output.lock_writer(), sum, &analysis, None)?;
                    return Ok(analysis.outcome.is_some());
                }
                (analysis.outcome, analysis.grundy)
            }
        };
        let mut digits = core::fmt::NumBuffer::new();
        let answer = match self.grundy {
            true => grundy.map(|value| value.format_into(&mut digits)),
            false => outcome.map(Outcome::letter),
        };
        let mut writer = output.lock_writer();
        writer.write_all(answer.unwrap_or("?").as_bytes())?;
        writer.write_all(b"\n")?;
        Ok(answer.is_some())
    }
}
