//! The public posts of problems and races, and the list of open ones.

use super::views::{add_puzzle, add_revealed_solution, format_puzzle_kind};
use crate::bot::components::{Component, PuzzleComponent};
use crate::bot::views::text::{
    escape_markdown, format_full_time, format_message_link, format_rank, format_time_of_day,
    render_confirmation,
};
use crate::discord::{AccentColor, Message};
use crate::domain::{
    Language, PostedPuzzle, PuzzlePost, PuzzlePostKey, RankedEntry, RunKind, RunOptions, Seconds,
};
use crate::engine::{Position, Rules};
use crate::i18n::{self, t};
use crate::service::PuzzlePostDetails;

/// Every other entrant sees their rank in private.
const MAX_RACE_ROWS: usize = 20;

const MAX_LISTED_POSTS: usize = 5;

pub fn render_puzzle_post(details: &PuzzlePostDetails) -> Message {
    let PuzzlePost { language, ref puzzle, .. } = details.post;
    let author = details
        .author_name
        .as_deref()
        .map_or_else(|| t!(language, "former-member"), escape_markdown);
    match puzzle {
        PostedPuzzle::Problem(position) => add_problem(
            Message::new(t!(language, "problem-title", author = author)),
            details,
            position,
        ),
        PostedPuzzle::Race(race) => add_race(
            Message::new(t!(language, "race-title", author = author)),
            details,
            race.options,
        ),
    }
}

fn add_problem(mut message: Message, details: &PuzzlePostDetails, position: &Position) -> Message {
    let (language, key) = (details.post.language, details.post.get_key());
    add_puzzle(&mut message, language, position);
    message.add_separator();
    if let Some(solution) = &details.solution {
        message.add_line(t!(language, "problem-solution"));
        add_revealed_solution(&mut message, language, solution);
        message.add_notes(details.entries.is_empty().then(|| t!(language, "problem-unsolved")));
        let button =
            PuzzleComponent::SolveProblem(key).to_button(t!(language, "button-own-answer"));
        return message.with_accent(AccentColor::Neutral).with_buttons([button]);
    }
    message.add_line(t!(language, "problem-solver-count", n = details.entries.len()));
    let when = format_full_time(language, details.post.ends_at);
    message.add_notes([t!(language, "problem-deadline", when = when)]);
    message.with_accent(AccentColor::Active).with_buttons([
        PuzzleComponent::SolveProblem(key).to_primary_button(t!(language, "button-solve")),
        PuzzleComponent::EndProblem(key, false).to_button(t!(language, "button-end-problem")),
    ])
}

fn format_race_variant(language: Language, options: RunOptions) -> String {
    let rules = match (options.kind, options.takes) {
        (_, Some(takes)) => Rules::subtraction(takes),
        (RunKind::RushSubtraction, _) => Rules::SUBTRACTION,
        _ => Rules::DISTRIBUTIVE,
    };
    let heap_count = if options.kind == RunKind::RushFour { 4 } else { rules.game().usual_heaps() };
    i18n::format_variant(language, rules, heap_count)
}

fn add_race(mut message: Message, details: &PuzzlePostDetails, options: RunOptions) -> Message {
    let PuzzlePostDetails { ref post, ref entries, now, .. } = *details;
    let language = post.language;
    message.add_line(t!(language, "race-task", game = format_race_variant(language, options)));
    message.add_separator();
    let format_row = |entry: &RankedEntry| {
        let name = escape_markdown(&entry.name);
        let status = if entry.is_running(now) { " ⏳" } else { "" };
        let score = t!(language, "race-row-score", score = entry.score);
        match entry.elapsed {
            Some(Seconds(seconds)) => {
                let time = format!("{}:{:02}", seconds / 60, seconds % 60);
                format!("{} {score} · {time} {name}{status}", format_rank(entry.rank))
            }
            None => format!("{score} {name}{status}"),
        }
    };
    message.add_lines(entries.iter().take(MAX_RACE_ROWS).map(format_row));
    let unlisted_count = entries.len().saturating_sub(MAX_RACE_ROWS);
    message
        .add_notes((unlisted_count > 0).then(|| t!(language, "more-members", n = unlisted_count)));
    message.add_separator();

    let last_deadline = entries.iter().filter_map(|entry| entry.deadline).max();
    let (status, accent, label) = match last_deadline.filter(|&deadline| now < deadline) {
        _ if post.is_open(now) => (
            t!(language, "race-open", when = format_time_of_day(language, post.ends_at)),
            AccentColor::Active,
            t!(language, "button-enter-race"),
        ),
        Some(deadline) => (
            t!(language, "race-finishing", when = format_time_of_day(language, deadline)),
            AccentColor::Waiting,
            t!(language, "button-own-rush"),
        ),
        None => (
            t!(language, "race-finished", n = entries.len()),
            AccentColor::Neutral,
            t!(language, "button-own-rush"),
        ),
    };
    message.add_line(status);
    let component = PuzzleComponent::EnterRace(post.get_key());
    let button = match post.is_open(now) {
        true => Some(component.to_primary_button(label)),
        false => (!entries.is_empty()).then(|| component.to_button(label)),
    };
    message.with_accent(accent).with_buttons(button)
}

pub fn render_end_confirmation(language: Language, key: PuzzlePostKey) -> Message {
    let (question, label) =
        (t!(language, "problem-end-question"), t!(language, "button-end-problem"));
    render_confirmation(language, question, &PuzzleComponent::EndProblem(key, true), label)
}

/// Returns a line with a link for each of the first open `posts`, and a count of the rest.
pub fn format_open_posts(language: Language, posts: &[PuzzlePost]) -> Vec<String> {
    let format_line = |post: &PuzzlePost| {
        let mut title = format_puzzle_kind(language, post.puzzle.get_kind());
        if let Some(message_id) = post.message_id {
            title = format!("[{title}]({})", format_message_link(post.location, message_id));
        }
        let (subject, when) = match &post.puzzle {
            PostedPuzzle::Problem(position) => {
                (format!("`{position}`"), format_full_time(language, post.ends_at))
            }
            PostedPuzzle::Race(race) => (
                format_race_variant(language, race.options),
                format_time_of_day(language, post.ends_at),
            ),
        };
        t!(language, "puzzle-post-line", title = title, subject = subject, when = when)
    };
    let unlisted_count = posts.len().saturating_sub(MAX_LISTED_POSTS);
    let rest = (unlisted_count > 0).then(|| t!(language, "puzzle-posts-more", n = unlisted_count));
    posts.iter().take(MAX_LISTED_POSTS).map(format_line).chain(rest).collect()
}
