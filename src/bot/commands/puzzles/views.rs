//! The private view of the daily puzzle or a problem, and the parts that all puzzle views share.

use crate::bot::commands::lessons::views::add_solution;
use crate::bot::components::{Component, MoveTarget, PuzzleComponent, PuzzleTarget};
use crate::bot::views::moves::add_move_controls;
use crate::bot::views::stones::add_position;
use crate::bot::views::text::{escape_markdown, format_full_time};
use crate::discord::{AccentColor, Button, Message};
use crate::domain::{Day, Language, PuzzleAnswer, PuzzleError, PuzzleKind, RunKind};
use crate::engine::{Position, RulesError, Unplayable};
use crate::i18n::{self, join_list, t};
use crate::service::{PuzzleDetails, PuzzleSolution, PuzzleSource};

/// The maximum length in bytes of a list of solvers.
const MAX_SOLVER_LIST_BYTES: usize = 1500;

/// Returns one star for Monday, up to seven for Sunday.
fn format_difficulty(day: Day) -> String {
    format!("{:☆<7}", "★".repeat(day.get_weekday() + 1))
}

pub fn format_daily_title(language: Language, day: Day) -> String {
    t!(language, "puzzle-title", date = day.to_date(), stars = format_difficulty(day))
}

pub fn format_puzzle_kind(language: Language, kind: PuzzleKind) -> String {
    t!(language, format!("puzzle-kind-{}", kind.name()))
}

pub fn format_run_name(language: Language, kind: RunKind) -> String {
    match kind {
        RunKind::PracticeCustom => t!(language, "practice-custom"),
        RunKind::RushCustom => t!(language, "rush-custom"),
        _ => t!(language, format!("board-{}", kind.name())),
    }
}

fn build_run_button(language: Language, kind: RunKind) -> Button {
    PuzzleComponent::Run(kind).to_button(format_run_name(language, kind))
}

/// Adds `position` with the name and rules of its game. A subtraction rule is part of the puzzle,
/// so it is not in small type.
pub fn add_puzzle(message: &mut Message, language: Language, position: &Position) {
    add_position(message, language, position, None);
    let rules = position.rules();
    let summary = i18n::format_rules_summary(language, rules);
    if rules.takes().is_some() {
        return message.add_line(summary);
    }
    let name = i18n::format_variant(language, rules, position.heaps().len());
    message.add_notes([t!(language, "puzzle-rules", game = name, rules = summary)]);
}

/// Adds the winning move of a closed puzzle, and its solvers.
pub fn add_revealed_solution(message: &mut Message, language: Language, solution: &PuzzleSolution) {
    let PuzzleSolution { position, winning_move, solver_count, solver_names } = solution;
    message.add_line(match winning_move {
        Some(winning_move) => i18n::format_advised_move(language, position, winning_move),
        None => t!(language, "problem-no-winning-move"),
    });
    let separator_length = t!(language, "list-separator").len();
    let names: Vec<_> = solver_names
        .iter()
        .map(|name| escape_markdown(name))
        .scan(MAX_SOLVER_LIST_BYTES, |remaining_bytes, name| {
            *remaining_bytes = remaining_bytes.checked_sub(name.len() + separator_length)?;
            Some(name)
        })
        .collect();
    if !names.is_empty() {
        let unnamed_count = (*solver_count as usize).saturating_sub(names.len());
        let rest = (unnamed_count > 0).then(|| t!(language, "more-members", n = unnamed_count));
        let names = join_list(language, names.into_iter().chain(rest));
        message.add_notes([t!(language, "puzzle-solved-by", names = names)]);
    }
}

pub fn render_puzzle(language: Language, details: &PuzzleDetails, page: Option<usize>) -> Message {
    let mut message = Message::new(match details.source {
        PuzzleSource::Daily(day, _) => format_daily_title(language, day),
        PuzzleSource::Problem(_) => {
            format!("### {}", format_puzzle_kind(language, PuzzleKind::Problem))
        }
    });
    let uncounted_note = (!details.is_counted).then(|| t!(language, "puzzle-uncounted"));
    if details.answer.is_none() && details.solution.is_none() {
        add_puzzle(&mut message, language, &details.position);
        message.add_separator();
        let (task, target, button) = match &details.source {
            PuzzleSource::Daily(day, _) => (
                t!(language, "puzzle-task"),
                PuzzleTarget::Daily(day.0),
                build_run_button(language, RunKind::Practice),
            ),
            PuzzleSource::Problem(post) => (
                t!(language, "problem-task"),
                PuzzleTarget::Problem(post.get_key()),
                PuzzleComponent::NoWinningMove(post.get_key())
                    .to_button(t!(language, "button-no-winning-move")),
            ),
        };
        message.add_line(task);
        message.add_notes(uncounted_note);
        let target = (MoveTarget::Puzzle(target), &details.position);
        return add_move_controls(
            message.with_accent(AccentColor::Active),
            language,
            target,
            page,
            vec![button],
        );
    }

    message.add_line(format!("`{}`", details.position));
    let is_correct = details.answer.as_ref().map(PuzzleAnswer::is_correct);
    let is_revealed =
        details.solution.is_some() || matches!(details.source, PuzzleSource::Daily(..));
    match &details.answer {
        Some(PuzzleAnswer::Move(attempt)) if is_revealed => {
            add_solution(&mut message, language, attempt)
        }
        Some(answer) => message.add_line(format_verdict(language, answer)),
        None => (),
    }
    message.add_notes(uncounted_note.filter(|_| is_correct.is_some()));
    message.add_separator();
    let when = format_full_time(language, details.ends_at);
    match (&details.source, &details.solution) {
        (&PuzzleSource::Daily(day, _), _) => {
            message.add_notes([t!(language, "puzzle-next", when = when)]);
            if details.is_counted {
                message.add_line(format_share_line(
                    language,
                    day,
                    is_correct == Some(true),
                    details.streak,
                ));
            }
            let run_kinds = [RunKind::Practice, RunKind::PracticeFour, RunKind::Rush];
            message = message.with_buttons(run_kinds.map(|kind| build_run_button(language, kind)));
        }
        (_, Some(solution)) => {
            message.add_line(t!(language, "problem-solution"));
            add_revealed_solution(&mut message, language, solution);
        }
        (_, None) => message.add_notes([t!(language, "problem-deadline", when = when)]),
    }
    message.with_accent(match is_correct {
        Some(true) => AccentColor::Won,
        Some(false) => AccentColor::Lost,
        None => AccentColor::Neutral,
    })
}

/// Returns whether `answer` is correct, without the solution or a refutation.
fn format_verdict(language: Language, answer: &PuzzleAnswer) -> String {
    let text = match answer {
        PuzzleAnswer::Move(attempt) => {
            i18n::format_suggested_move(language, &attempt.position, &attempt.play)
        }
        PuzzleAnswer::NoWinningMove { .. } => t!(language, "problem-no-winning-move"),
    };
    match answer.is_correct() {
        true => t!(language, "problem-correct", answer = text),
        false => t!(language, "problem-incorrect", answer = text),
    }
}

/// Returns the result of a daily puzzle as a code block, which clients can copy with one tap.
fn format_share_line(language: Language, day: Day, is_correct: bool, streak: u32) -> String {
    let mark = if is_correct { "✅" } else { "❌" };
    let mut line = t!(
        language,
        "puzzle-share",
        date = day.to_date(),
        stars = format_difficulty(day),
        mark = mark
    );
    if streak > 0 {
        line = format!("{line} {}", t!(language, "puzzle-streak", streak = streak));
    }
    format!("```\n{line}\n```")
}

pub fn format_puzzle_error(language: Language, error: PuzzleError) -> String {
    match error {
        PuzzleError::PuzzleOver => t!(language, "error-puzzle-over"),
        PuzzleError::PuzzleSeen => t!(language, "error-puzzle-seen"),
        PuzzleError::PostSeen => t!(language, "error-post-seen"),
        PuzzleError::VariantInDaily => t!(language, "error-variant-in-daily"),
        PuzzleError::HeapsInSubtraction => t!(language, "error-heaps-in-subtraction"),
        PuzzleError::TrivialTakes => t!(language, "error-trivial-takes"),
        PuzzleError::InvalidProblem(Unplayable::Over) => t!(language, "terms-over"),
        PuzzleError::InvalidProblem(Unplayable::TooLarge { heaps, max }) => {
            t!(language, "error-problem-too-large", heaps = heaps, max = max)
        }
        PuzzleError::InvalidProblem(Unplayable::Rules(RulesError::HeapCount { max, .. })) => {
            t!(language, "error-problem-heap-count", max = max)
        }
        PuzzleError::InvalidProblem(Unplayable::Rules(error)) => {
            i18n::format_rules_error(language, &error)
        }
        PuzzleError::NoSuchPost => t!(language, "error-no-such-post"),
        PuzzleError::RaceClosed => t!(language, "error-race-closed"),
        PuzzleError::NotAuthor => t!(language, "error-not-author"),
        PuzzleError::BarredAuthor => t!(language, "error-barred-author"),
        PuzzleError::TooManyOwnPosts(kind, max) => {
            t!(language, "error-too-many-own-posts", kind = kind.name(), max = max)
        }
        PuzzleError::TooManyGuildPosts(kind, max) => {
            t!(language, "error-too-many-guild-posts", kind = kind.name(), max = max)
        }
        PuzzleError::TooManyRecentPosts(max) => {
            t!(language, "error-too-many-recent-posts", max = max)
        }
        PuzzleError::TooManySubscribers(max) => {
            t!(language, "error-too-many-subscribers", max = max)
        }
        PuzzleError::DailyChannel => t!(language, "error-daily-channel"),
    }
}
