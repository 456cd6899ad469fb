//! Arguments that several subcommands share.

use std::ffi::OsStr;
use std::time::Duration;

use anyhow::{Result, bail};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::text::{detect_language, to_error};
use crate::engine::{Budget, Game, PositionError, Rules, Takes, read_numbers};
use crate::i18n::{self, t};

#[derive(Args)]
pub struct RulesArgs {
    /// The game to play or solve
    #[arg(long, default_value = "distributive", ignore_case = true)]
    #[arg(value_parser = PossibleValuesParser::new(Game::ALL.map(Game::name)).try_map(|name| name.parse::<Game>()))]
    pub game: Game,
    /// The numbers of stones that a move may take in the subtraction game, such as 2,5,7
    #[arg(long, allow_hyphen_values = true)]
    pub takes: Option<Takes>,
    /// Whoever takes the last stone loses
    #[arg(long)]
    pub misere: bool,
}

impl RulesArgs {
    /// Returns the rules, which for a subtraction game must include the takes.
    pub fn build_rules(&self) -> Result<Rules> {
        let language = detect_language();
        match Rules::new(self.game, self.misere).and_then(|rules| rules.with_takes(self.takes)) {
            Ok(rules) if rules.is_open() => Err(to_error(t!(language, "cli-missing-takes"))),
            Ok(rules) => Ok(rules),
            Err(error) => Err(to_error(i18n::format_rules_error(language, &error))),
        }
    }
}

/// Checks that the process's arguments have no `--takes 2 5 7`, in which 5 and 7 would be heaps.
pub fn check_takes_not_split() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().collect();
    let count_numbers = |text: &OsStr| read_numbers(&text.to_string_lossy()).map_or(0, |n| n.len());
    if arguments.array_windows().any(|[option, takes, next]| {
        option == "--takes" && count_numbers(takes) == 1 && count_numbers(next) == 1
    }) {
        bail!(t!(detect_language(), "cli-split-takes"));
    }
    Ok(())
}

#[derive(Args)]
pub struct BudgetArgs {
    /// Do not start work on a position that is estimated to take longer than this
    #[arg(long, default_value_t = Budget::DEEP.time.as_secs())]
    seconds: u64,
}

impl BudgetArgs {
    pub fn to_budget(&self) -> Budget {
        Budget { time: Duration::from_secs(self.seconds), ..Budget::DEEP }
    }
}

#[derive(Args)]
pub struct PositionArgs {
    /// The heaps, such as 3 5 9
    #[arg(required = true, allow_negative_numbers = true)]
    position: Vec<String>,
    #[command(flatten)]
    rules: RulesArgs,
}

impl PositionArgs {
    /// Returns the result of `parse` for the rules and the position's text.
    pub fn parse_with<T>(&self, parse: fn(Rules, &str) -> Result<T, PositionError>) -> Result<T> {
        parse(self.rules.build_rules()?, &self.position.join(" "))
            .map_err(|error| to_error(i18n::format_position_error(detect_language(), &error)))
    }
}
