//! The private view of a practice run, a rush, or a rush in a race.

use super::views::{add_puzzle, format_puzzle_kind, format_run_name};
use crate::bot::commands::lessons::views::add_solution;
use crate::bot::components::{Component, MoveTarget, PuzzleComponent, PuzzleTarget};
use crate::bot::views::moves::add_move_controls;
use crate::bot::views::stones::add_position;
use crate::bot::views::text::format_time_of_day;
use crate::discord::{AccentColor, Message};
use crate::domain::{Attempt, Language, PuzzleKind};
use crate::i18n::{self, t};
use crate::service::{RunDetails, RunId};

pub fn render_run(language: Language, details: &RunDetails, page: Option<usize>) -> Message {
    let RunDetails { id, run, attempt, race_rank, now } = details;
    let remaining_misses = run.kind.get_max_misses().saturating_sub(run.miss_count);
    let (title, score, target) = match *id {
        RunId::Personal(kind) => (
            format_run_name(language, kind),
            t!(language, "run-score", score = run.score, best = run.best_score),
            PuzzleTarget::Run(kind, run.revision),
        ),
        RunId::Race(key) => (
            format_puzzle_kind(language, PuzzleKind::Race),
            t!(language, "race-score", score = run.score),
            PuzzleTarget::Race(key, run.revision),
        ),
    };
    // Other entrants get the same positions, so a race reveals no solution.
    let is_race = matches!(id, RunId::Race(_));
    let format_race_miss =
        |attempt: &Attempt| t!(language, "race-miss", position = attempt.position);
    let mut message = Message::new(format!("### {title}\n{score}"));
    let Some((position, deadline)) = run.get_active_puzzle(*now) else {
        match attempt {
            Some(attempt) if is_race => message.add_line(format_race_miss(attempt)),
            Some(attempt) => {
                message.add_line(format!("`{}`", attempt.position));
                add_solution(&mut message, language, attempt);
            }
            None => (),
        }
        message.add_separator();
        message.add_line(match remaining_misses {
            0 if is_race => t!(language, "race-rush-over"),
            0 => t!(language, "run-over"),
            _ => t!(language, "rush-timeout"),
        });
        message.add_lines(
            race_rank.map(|(rank, count)| t!(language, "race-rank", rank = rank, count = count)),
        );
        let retry_button = (!is_race).then(|| {
            PuzzleComponent::Run(run.kind).to_primary_button(t!(language, "button-retry"))
        });
        return message.with_accent(AccentColor::Neutral).with_buttons(retry_button);
    };
    if run.kind.is_rush() {
        let lives = "❤️".repeat(remaining_misses as usize) + &"🖤".repeat(run.miss_count as usize);
        message.add_line(t!(
            language,
            "rush-clock",
            lives = lives,
            when = format_time_of_day(language, *deadline)
        ));
    }
    if attempt.is_none() || position.rules().takes().is_some() {
        add_puzzle(&mut message, language, position);
    } else {
        add_position(&mut message, language, position, None);
    }
    message.add_separator();
    match attempt {
        Some(attempt) if !attempt.is_correct && is_race => {
            message.add_line(format_race_miss(attempt))
        }
        Some(attempt) if !attempt.is_correct => add_miss(&mut message, language, attempt),
        Some(_) => message.add_line(t!(language, "run-correct")),
        None => message
            .add_line(t!(language, if run.kind.is_rush() { "rush-task" } else { "practice-task" })),
    }
    let target = (MoveTarget::Puzzle(target), position);
    add_move_controls(message.with_accent(AccentColor::Active), language, target, page, Vec::new())
}

/// Adds the solution of the previous puzzle, and the reply that refutes the user's move.
fn add_miss(message: &mut Message, language: Language, attempt: &Attempt) {
    let Attempt { position, after, solution, refutation, .. } = attempt;
    message.add_lines(solution.as_ref().map(|solution| {
        let win = i18n::format_advised_move(language, position, solution);
        t!(language, "rush-miss", position = position, win = win)
    }));
    message.add_notes(refutation.as_ref().map(|refutation| {
        let reply = i18n::format_advised_move(language, after, refutation);
        t!(language, "rush-refutation", position = after, reply = reply)
    }));
}
