//! The judgement of an answer to an exercise, a puzzle or a review's Retry.

use super::views::format_reasons;
use crate::bot::views::stones::add_position;
use crate::discord::Message;
use crate::domain::{Attempt, Language};
use crate::engine::Position;
use crate::i18n::{self, t};

/// Returns whether the move of `attempt` wins and, if it does not, its refutation.
pub fn format_judgement(language: Language, attempt: &Attempt) -> String {
    let play = i18n::format_suggested_move(language, &attempt.position, &attempt.play);
    match &attempt.refutation {
        _ if attempt.is_correct => t!(language, "attempt-right", play = play),
        Some(reply) => {
            let reply = i18n::format_advised_move(language, &attempt.after, reply);
            t!(language, "attempt-refuted", play = play, reply = reply)
        }
        None => t!(language, "attempt-lost", play = play),
    }
}

/// Adds a section with `heading` and the argument that decides `position`, unless it is over.
pub fn add_reasons(
    message: &mut Message,
    language: Language,
    position: &Position,
    heading: String,
) {
    if !position.is_over() {
        message.add_separator();
        message.add_line(heading);
        message.add_lines(format_reasons(language, position));
    }
}

/// Adds the position that `attempt` leaves, its judgement and, if `includes_reasons`, the argument
/// for it. Does not name the solution.
pub fn add_attempt(
    message: &mut Message,
    language: Language,
    attempt: &Attempt,
    includes_reasons: bool,
) {
    add_position(message, language, &attempt.after, Some(&attempt.position));
    message.add_separator();
    message.add_line(format_judgement(language, attempt));
    if includes_reasons {
        let heading = match attempt.is_correct {
            true => t!(language, "attempt-leaves-lost", position = attempt.after),
            false => t!(language, "attempt-leaves-won", position = attempt.after),
        };
        add_reasons(message, language, &attempt.after, heading);
    }
}
