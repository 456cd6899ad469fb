//! The command line.

mod analyze;
mod arguments;
mod doctor;
mod json;
mod judge;
mod operate;
mod play;
mod plot;
mod progress;
mod table;
mod text;

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::error::{ContextKind, ContextValue};
use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

/// The exit status for wrong usage, as in clap.
const EXIT_USAGE: u8 = 2;

/// The exit status of `judge` if it read all its input, but some positions have no answer.
const EXIT_UNANSWERED: u8 = 3;

/// The exit status after Ctrl-C, as a shell reports it.
const EXIT_INTERRUPTED: u8 = 130;

/// Distributive Nim for Discord and the terminal. With no command, runs the bot.
#[derive(Parser)]
#[command(name = "dnim", version)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    #[command(flatten)]
    Operate(operate::Operation),
    /// Play the engine in the terminal
    Play(play::PlayArgs),
    /// Print the outcome, winning moves and Grundy value of a position or a sum
    Analyze(analyze::AnalyzeArgs),
    /// Read one position per line, and print N (the player to move wins) or P for each
    Judge(judge::JudgeArgs),
    /// Print the P-positions or Grundy values up to a heap size, as CSV
    Table(table::TableArgs),
    /// Draw the P-positions or Grundy values around a position, as a PNG
    Plot(plot::PlotArgs),
    /// Print a shell's completion script
    Completions { shell: Shell },
}

/// Runs the subcommand in the process's arguments, and returns its exit status.
pub fn main() -> ExitCode {
    if let error @ Err(_) = arguments::check_takes_not_split() {
        return report_result(error, EXIT_USAGE);
    }
    let cli = Cli::try_parse().unwrap_or_else(|error| truncate_quoted_arguments(error).exit());
    let result = match cli.command.unwrap_or(Command::Operate(operate::Operation::Run)) {
        Command::Operate(operation) => return operation.run(),
        Command::Play(arguments) => arguments.run(),
        Command::Analyze(arguments) => arguments.run(),
        Command::Judge(arguments) => arguments.run(),
        Command::Table(arguments) => arguments.run(),
        Command::Plot(arguments) => arguments.run(),
        Command::Completions { shell } => print_completions(shell),
    };
    report_result(result, 1)
}

/// Truncates each argument that the usage `error` quotes.
fn truncate_quoted_arguments(mut error: clap::Error) -> clap::Error {
    for kind in [ContextKind::InvalidValue, ContextKind::InvalidArg, ContextKind::InvalidSubcommand]
    {
        if let Some(ContextValue::String(argument)) = error.get(kind)
            && let truncated = text::truncate_input(argument)
            && truncated != *argument
        {
            error.insert(kind, ContextValue::String(truncated));
            error.remove(ContextKind::Suggested);
        }
    }
    error
}

fn print_completions(shell: Shell) -> Result<()> {
    // `generate` panics on a write error, such as a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "dnim", &mut script);
    Ok(io::stdout().write_all(&script)?)
}

/// Prints the error in `result`, if any, and returns the exit status: `failure_status`, unless the
/// error's kind has its own.
fn report_result(result: Result<()>, failure_status: u8) -> ExitCode {
    let Err(error) = result else { return ExitCode::SUCCESS };
    if error.downcast_ref::<io::Error>().is_some_and(|e| e.kind() == io::ErrorKind::BrokenPipe) {
        return ExitCode::SUCCESS;
    }
    let _ = writeln!(io::stderr(), "dnim: {error}");
    ExitCode::from(match error {
        _ if error.is::<judge::UnansweredError>() => EXIT_UNANSWERED,
        _ if error.is::<analyze::InterruptedError>() => EXIT_INTERRUPTED,
        _ => failure_status,
    })
}
