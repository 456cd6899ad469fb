//! The review of a finished match, and the retry of a blunder in it.

use super::attempt::add_attempt;
use super::views::{add_move_list, format_grouped_moves};
use crate::bot::components::{AnalysisComponent, Component, MoveTarget, ReviewAction};
use crate::bot::views::moves::add_move_controls;
use crate::bot::views::stones::add_position;
use crate::bot::views::text::format_player_names;
use crate::chart;
use crate::discord::{AccentColor, Button, File, Message};
use crate::domain::{Accuracy, Attempt, Language, Seat};
use crate::engine::Reason;
use crate::i18n::{self, t};
use crate::service::MatchReview;

/// The forms of a review's message.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ReviewMode {
    /// Hides the moves that a blunder missed, so that they can be found with Retry.
    Private,
    /// Shows those moves.
    Revealed,
    /// Like `Private`, but posted to the channel.
    Shared,
}

pub fn format_accuracy(language: Language, accuracy: Accuracy) -> String {
    let Accuracy { n_position_count: chances, winning_move_count: kept } = accuracy;
    match accuracy.to_percent() {
        Some(percent) => {
            t!(language, "accuracy", percent = percent, kept = kept, chances = chances)
        }
        None => t!(language, "accuracy-none"),
    }
}

fn render_review_title(language: Language, review: &MatchReview) -> Message {
    let (match_id, shown) = (review.details.matchup.id, review.get_shown_move());
    let (game, turn) = (shown.game_index + 1, shown.index + 1);
    Message::new(match review.details.matchup.games.len() {
        1 => t!(language, "review-title-single", id = match_id, turn = turn),
        _ => t!(language, "review-title", id = match_id, game = game, turn = turn),
    })
}

fn build_action_button(language: Language, review: &MatchReview, action: ReviewAction) -> Button {
    let component =
        AnalysisComponent::ReviewMove(review.details.matchup.get_key(), review.move_index, action);
    match action {
        ReviewAction::Retry => component.to_primary_button(t!(language, "button-review-retry")),
        ReviewAction::Reveal => component.to_button(t!(language, "button-review-reveal")),
        ReviewAction::Analyze => component.to_button(t!(language, "button-review-analyze")),
        ReviewAction::Share => component.to_button(t!(language, "button-review-share")),
    }
}

/// Returns Previous, Next and Next mistake, which wraps around.
fn build_navigation_buttons(language: Language, review: &MatchReview) -> Vec<Button> {
    let (moves, index) = (&review.moves, review.move_index);
    let next_blunder = (index + 1..moves.len()).chain(0..index).find(|&i| moves[i].is_blunder());
    let targets = [
        (index.checked_sub(1), t!(language, "button-previous")),
        (Some(index + 1).filter(|&next| next < moves.len()), t!(language, "button-next")),
        (next_blunder, t!(language, "button-next-mistake")),
    ];
    let build_button = |(slot, (target_index, label)): (u8, (Option<_>, _))| {
        AnalysisComponent::Review(review.details.matchup.get_key(), target_index, slot)
            .to_button(label)
            .with_disabled(target_index.is_none())
    };
    (0..).zip(targets).map(build_button).collect()
}

pub fn render_review(language: Language, review: &MatchReview, mode: ReviewMode) -> Message {
    let (shown, names) = (review.get_shown_move(), format_player_names(language, &review.details));
    let mut message = render_review_title(language, review);
    add_position(&mut message, language, &shown.after, Some(&shown.before));
    message.add_separator();
    let mover_name = &names[shown.mover.index()];
    message.add_line(i18n::format_played_move(language, mover_name, &shown.before, &shown.play));
    let is_answer_hidden = shown.is_blunder() && mode != ReviewMode::Revealed;
    let (verdict, accent) = match (shown.had_win, shown.has_win) {
        (true, true) => (t!(language, "review-kept"), AccentColor::Won),
        _ if is_answer_hidden => {
            (t!(language, "review-blunder", before = shown.before), AccentColor::Lost)
        }
        (true, false) => {
            (t!(language, "review-blunder-revealed", before = shown.before), AccentColor::Lost)
        }
        (false, _) => (t!(language, "review-lost"), AccentColor::Neutral),
    };
    message.add_line(verdict);
    if !is_answer_hidden {
        let wins = format_grouped_moves(language, &shown.before, &review.missed_wins);
        add_move_list(&mut message, language, wins);
    }
    message.add_separator();
    for (seat, color) in Seat::BOTH.into_iter().zip(["🟦", "🟧"]) {
        message.add_line(format!("{color} {}", names[seat.index()]));
        message.add_notes([format_accuracy(language, Accuracy::from_moves(&review.moves, seat))]);
    }
    let caption = t!(language, "review-chart");
    message.add_notes([caption.clone()]);
    let bytes = chart::draw_review_chart(&review.moves, review.move_index);
    message.files.push(File { name: "review.png".into(), description: caption, bytes });

    let actions = [
        is_answer_hidden.then_some(ReviewAction::Retry),
        is_answer_hidden.then_some(ReviewAction::Reveal),
        Some(ReviewAction::Analyze),
        (mode != ReviewMode::Shared).then_some(ReviewAction::Share),
    ];
    let actions = actions.into_iter().flatten();
    message
        .with_accent(accent)
        .with_buttons(build_navigation_buttons(language, review))
        .with_buttons(actions.map(|action| build_action_button(language, review, action)))
}

/// Renders the position before the shown move with unmarked menus, of which `page` is open.
pub fn render_retry(language: Language, review: &MatchReview, page: Option<usize>) -> Message {
    let mut message = render_review_title(language, review).with_accent(AccentColor::Active);
    let shown = review.get_shown_move();
    add_position(&mut message, language, &shown.before, None);
    message.add_separator();
    let play = i18n::format_move_option(language, &shown.before, &shown.play);
    message.add_line(t!(language, "review-retry", play = play));
    message.add_notes([i18n::format_rules_summary(language, shown.before.rules())]);
    let target = MoveTarget::Retry(review.details.matchup.get_key(), review.move_index);
    let buttons = vec![build_action_button(language, review, ReviewAction::Reveal)];
    add_move_controls(message, language, (target, &shown.before), page, buttons)
}

pub fn render_retry_result(language: Language, review: &MatchReview, attempt: &Attempt) -> Message {
    let mut message = render_review_title(language, review);
    add_attempt(&mut message, language, attempt, attempt.after.reason() != Some(Reason::Search));
    let reveal_button = build_action_button(language, review, ReviewAction::Reveal);
    if attempt.is_correct {
        let label = t!(language, "button-review-return");
        return message
            .with_accent(AccentColor::Won)
            .with_buttons([Button { label, ..reveal_button }]);
    }
    let retry_button = build_action_button(language, review, ReviewAction::Retry);
    message.with_accent(AccentColor::Lost).with_buttons([retry_button, reveal_button])
}
