//! `dnim play`: a game against the engine in a terminal.

use std::io;

use anyhow::{Result, anyhow};
use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use rand::SeedableRng;
use rand::rngs::StdRng;
use rustyline::error::ReadlineError;
use rustyline::{Config, DefaultEditor};

use super::arguments::RulesArgs;
use super::text::{detect_language, print_line, print_lines, to_error};
use crate::domain::{
    FirstMover, GameRecord, Language, MAX_MOVES, MatchOptions, Seat, find_last_blunder,
    generate_games,
};
use crate::engine::{Level, Position, Solver, narrow};
use crate::i18n::{self, t};

/// The maximum length of the output of `moves`, which is about one screen.
const MAX_MOVE_LIST_CHARS: usize = 1500;

#[derive(Args)]
pub struct PlayArgs {
    /// The start, such as 3 5 9 [default: one that you can win]
    position: Vec<String>,
    /// The engine's strength, from 1 to 5 (perfect)
    #[arg(long, default_value = "3")]
    level: Level,
    #[command(flatten)]
    rules: RulesArgs,
    /// How many heaps
    #[arg(long)]
    heaps: Option<usize>,
    /// Who moves first
    #[arg(long, ignore_case = true, value_parser = build_first_mover_parser())]
    first: Option<FirstMover>,
    /// The random seed, which determines the start and the engine's moves
    #[arg(long)]
    seed: Option<u64>,
}

fn build_first_mover_parser() -> impl TypedValueParser<Value = FirstMover> {
    PossibleValuesParser::new(FirstMover::ALL.iter().map(|first| first.name()))
        .try_map(|name| FirstMover::from_name(&name.to_lowercase()).ok_or("unknown first mover"))
}

/// A line of input at the prompt.
enum Input<'a> {
    Empty,
    Help,
    Rules,
    Board,
    Moves,
    Hint,
    Why,
    Undo,
    Quit,
    Move(&'a str),
}

impl<'a> Input<'a> {
    /// Parses the half-width, lower-case `line`. It may be written as a slash command, or be copied
    /// from a list of moves.
    fn parse(line: &'a str) -> Self {
        let prefixes = ["- ", "💡", "/", "nim ", "ニム "];
        let text = prefixes.iter().fold(line.trim(), |text, p| text.trim_start_matches(p).trim());
        match text.trim_end_matches(['.', '!', '。']) {
            "" => Self::Empty,
            "help" | "?" | "説明" | "ヘルプ" | "使い方" | "へるぷ" => Self::Help,
            "rules" | "ルール" | "るーる" => Self::Rules,
            "board" | "盤面" | "局面" | "ばんめん" => Self::Board,
            "moves" | "手" | "合法手" | "一覧" | "指し手" => Self::Moves,
            "hint" | "ヒント" | "ひんと" => Self::Hint,
            "why" | "analyze" | "解説" | "解析" | "理由" | "なぜ" => Self::Why,
            "undo" | "待った" | "まった" | "戻す" | "戻る" | "もどす" | "もどる" => {
                Self::Undo
            }
            "quit" | "q" | "exit" | "resign" | "終了" | "投了" | "終わり" | "おわり" | "やめる" => {
                Self::Quit
            }
            _ => {
                let text = text.trim_start_matches("move ").trim_start_matches("指す ");
                // A listed move is followed by its result.
                Self::Move(text.split_once(" → (").map_or(text, |(play, _)| play))
            }
        }
    }
}

struct Session {
    language: Language,
    solver: Solver,
    game: GameRecord,
}

impl PlayArgs {
    pub fn run(&self) -> Result<()> {
        let language = detect_language();
        let options = MatchOptions {
            game: self.rules.game,
            takes: self.rules.takes.map(|takes| takes.to_string()),
            misere: self.rules.misere,
            heaps: self.heaps,
            position: (!self.position.is_empty()).then(|| self.position.join(" ")),
            first: self.first,
            ..MatchOptions::default()
        };
        let terms = (options.build_terms(true))
            .map_err(|error| to_error(i18n::format_terms_error(language, &error)))?;
        let solver = Solver::new();
        let mut rng = StdRng::seed_from_u64(self.seed.unwrap_or_else(rand::random));
        let game = generate_games(&terms, true, &[], &solver, &mut rng).swap_remove(0);
        let name = i18n::format_variant(language, game.position().rules(), terms.variant.heaps());
        print_line(t!(language, "cli-title", game = name, level = self.level.get()))?;
        let mut session = Session { language, solver, game };
        session.print_help()?;

        let mut editor =
            DefaultEditor::with_config(Config::builder().auto_add_history(true).build())?;
        let mut needs_redraw = true;
        while session.game.ending.is_none() {
            if session.game.get_turn() == Seat::Guest {
                session.play_engine_move(self.level, &mut rng)?;
                continue;
            }
            if needs_redraw {
                session.print_board()?;
            }
            match Input::parse(&read_line(&mut editor)?) {
                Input::Quit => return Ok(print_line(t!(language, "cli-quit"))?),
                input => needs_redraw = session.handle_input(input)?,
            }
        }
        Ok(session.print_result()?)
    }
}

/// Returns the next line from `editor` in half-width lower case, or `quit` at the end of input.
fn read_line(editor: &mut DefaultEditor) -> Result<String> {
    let normalize = |c: char| if c.is_whitespace() { ' ' } else { narrow(c).to_ascii_lowercase() };
    match editor.readline("> ") {
        Ok(line) => Ok(line.chars().filter(|&c| c != '\u{feff}').map(normalize).collect()),
        Err(ReadlineError::Eof | ReadlineError::Interrupted) => Ok("quit".to_owned()),
        Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => {
            Ok(char::REPLACEMENT_CHARACTER.to_string())
        }
        Err(error) => Err(error.into()),
    }
}

impl Session {
    fn position(&self) -> &Position {
        self.game.position()
    }

    fn print_help(&self) -> io::Result<()> {
        print_lines([
            i18n::format_rules_summary(self.language, self.position().rules()),
            i18n::format_notation_help(self.language, self.position()),
            t!(self.language, "cli-commands"),
        ])
    }

    fn print_board(&self) -> io::Result<()> {
        let position = self.position();
        let mut lines = vec![String::new()];
        lines.extend((!position.rules().game().is_counting()).then(|| position.to_string()));
        lines.push(i18n::format_position_picture(self.language, position));
        print_lines(lines)
    }

    /// Runs the command or plays the move in `input`. Returns whether to redraw the board.
    fn handle_input(&mut self, input: Input) -> Result<bool> {
        let (language, position) = (self.language, &self.position().clone());
        match input {
            Input::Empty | Input::Quit => (),
            Input::Help => self.print_help()?,
            Input::Rules => print_line(i18n::format_rules_summary(language, position.rules()))?,
            Input::Board => return Ok(true),
            Input::Moves => {
                let moves = i18n::format_legal_moves(language, position).into_iter();
                print_lines(i18n::format_bullet_list(language, moves, MAX_MOVE_LIST_CHARS))?;
            }
            Input::Hint => {
                let winning_move = self.solver.winning_move(position);
                print_line(i18n::format_hint(language, position, winning_move))?;
            }
            Input::Why => {
                print_line(i18n::format_outcome(
                    language,
                    position,
                    self.solver.outcome(position),
                ))?;
                print_lines(i18n::format_xor_table(position))?;
                print_line(i18n::explain_position(language, position))?;
            }
            Input::Undo if self.game.undo_last_turn() => return Ok(true),
            Input::Undo => print_line(t!(language, "error-nothing-to-undo"))?,
            Input::Move(text) => match position.parse_move(text) {
                Ok(play) => {
                    self.game.play_move(&play)?;
                    return Ok(true);
                }
                Err(error) => print_line(i18n::format_illegal_move(language, &error))?,
            },
        }
        Ok(false)
    }

    fn play_engine_move(&mut self, level: Level, rng: &mut StdRng) -> Result<()> {
        let (language, position) = (self.language, self.position());
        let play = self.solver.choose(position, level, rng).ok_or(anyhow!("no move is left"))?;
        let name = t!(language, "cli-engine");
        print_line(i18n::format_played_move(language, &name, position, &play))?;
        Ok(self.game.play_move(&play)?)
    }

    /// Prints the winner and, after a loss, the last winning move that the user missed.
    fn print_result(&self) -> io::Result<()> {
        let language = self.language;
        let Some(winner) = self.game.ending.and_then(|ending| ending.winner) else {
            return print_line(t!(language, "ending-length", moves = MAX_MOVES));
        };
        print_line(i18n::format_game_ending(language, self.position().rules()))?;
        if winner == Seat::Host {
            return print_line(t!(language, "cli-won"));
        }
        print_line(t!(language, "cli-lost"))?;
        let games = std::slice::from_ref(&self.game);
        if let Some(blunder) = find_last_blunder(games, Seat::Host, &self.solver)
            && let Some(play) = self.solver.winning_move(&blunder.before)
        {
            let play = i18n::format_suggested_move(language, &blunder.before, &play);
            print_line(t!(language, "cli-missed-win", position = blunder.before, play = play))?;
        }
        Ok(())
    }
}
