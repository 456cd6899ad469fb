//! The analysis board and its details view.

use std::collections::HashSet;

use super::views::{add_move_list, format_grouped_moves, format_reasons};
use crate::bot::components::{AnalysisComponent, Component, MoveTarget};
use crate::bot::views::moves::add_marked_move_controls;
use crate::discord::{AccentColor, Button, Message};
use crate::domain::{AnalysisLine, Language, LineCode};
use crate::engine::{Outcome, Position, Purity, Reason, Slice, SumAnalysis, Variant};
use crate::i18n::{self, t};
use crate::service::AnalysisReport;

/// Any single position fits. A sum can be too long for a message.
const MAX_HEADING_BYTES: usize = 1500;
const MAX_SUM_ANALYSIS_CHARS: usize = 1200;
/// The maximum length of the details view, whose list of options is truncated to fit.
const MAX_DETAILS_CHARS: usize = 3400;

const WINNING_MARK: &str = "✅ ";
const LOSING_MARK: &str = "❌ ";
const UNKNOWN_MARK: &str = "❔ ";

/// Renders the verdict, the best move and the marked moves, with `page` of the menus open. A line
/// that is too large for a board gets the details instead.
pub fn render_board(
    language: Language,
    line: &AnalysisLine,
    report: &AnalysisReport,
    page: Option<usize>,
) -> Message {
    let Some(code) = line.encode() else { return render_details(language, line, report) };
    let (mut message, analysis) = (render_verdict(language, line, report), &report.analysis);
    if let Some(position) = report.sum.single() {
        if needs_reason_on_board(position, analysis) {
            message.add_line(i18n::explain_position(language, position));
        }
        message.add_notes(i18n::format_grundy_value(language, position, analysis.grundy));
    }
    let (part, back_button) = (line.get_selected_part(), build_back_button(language, line, &code));
    if part.is_over() {
        return message.with_buttons([back_button]);
    }

    let is_exhaustive = analysis.complete || analysis.outcome == Some(Outcome::P);
    let wins = analysis.winning_moves.iter().filter(|win| win.part == line.part_index());
    let winning_options: HashSet<_> =
        wins.filter_map(|win| Some(part.play(&win.play).ok()?.sorted())).collect();
    let get_mark = |option: &Position| match option.reason() {
        _ if winning_options.contains(&option.sorted()) => WINNING_MARK,
        _ if is_exhaustive => LOSING_MARK,
        // A part's own outcome does not decide the outcome of a sum.
        _ if report.sum.single().is_none() => UNKNOWN_MARK,
        Some(Reason::Pairs | Reason::Theorem(Purity::Pure { .. })) => WINNING_MARK,
        Some(Reason::TakeToPairs | Reason::EvenTotal | Reason::Theorem(_)) => LOSING_MARK,
        _ => UNKNOWN_MARK,
    };
    message.add_separator();
    if report.sum.single().is_none() {
        message.add_line(t!(language, "analysis-part", part = line.part_index() + 1, heaps = part));
    }
    let legend_key = if is_exhaustive { "analysis-legend" } else { "analysis-legend-incomplete" };
    message.add_notes([t!(language, legend_key)]);
    let has_details = report.sum.single().is_some() || report.options.is_some();
    let details_button = has_details
        .then(|| AnalysisComponent::Details(code.clone()).to_button(t!(language, "button-why")));
    let buttons = [back_button].into_iter().chain(details_button).collect();
    let target = (MoveTarget::Line(code.clone()), part);
    let message = add_marked_move_controls(message, language, target, page, buttons, &get_mark);
    let action_button = build_action_button(language, line, &code);
    message
        .with_buttons(action_button.into_iter().chain(build_plot_buttons(language, report, &code)))
}

/// Renders the verdict with every winning move, the XOR table, the argument and the options.
pub fn render_details(language: Language, line: &AnalysisLine, report: &AnalysisReport) -> Message {
    let (mut message, analysis) = (render_verdict(language, line, report), &report.analysis);
    if let Some(position) = report.sum.single() {
        let other_wins = format_winning_moves(language, position, analysis).into_iter().skip(1);
        if other_wins.len() > 0 {
            message.add_line(t!(language, "analysis-also"));
            add_move_list(&mut message, language, other_wins.collect());
        }
        message.add_separator();
        message.add_lines(format_reasons(language, position));
        message.add_notes(i18n::format_grundy_value(language, position, analysis.grundy));
    }
    if let Some(options) = &report.options {
        message.add_separator();
        let used_chars: usize = message.sections.iter().map(|text| text.chars().count()).sum();
        let max_chars = MAX_DETAILS_CHARS.saturating_sub(used_chars);
        message.add_lines(i18n::format_options(language, &report.sum, options, max_chars));
    }
    let board = line.encode().map(AnalysisComponent::Board);
    message.with_buttons(board.map(|board| board.to_primary_button(t!(language, "button-moves"))))
}

/// Renders the current position of `line`, its outcome and its best move.
fn render_verdict(
    language: Language,
    line: &AnalysisLine,
    AnalysisReport { sum, analysis, .. }: &AnalysisReport,
) -> Message {
    let mut heading = sum.to_string();
    if heading.len() > MAX_HEADING_BYTES {
        heading.replace_range(heading.floor_char_boundary(MAX_HEADING_BYTES).., "…");
    }
    let mut message = Message::new(format!("`{heading}`")).with_accent(match analysis.outcome {
        Some(Outcome::N) => AccentColor::Won,
        Some(Outcome::P) => AccentColor::Lost,
        None => AccentColor::Neutral,
    });
    let last_move = line.find_last_move().map(|(before, play)| {
        t!(language, "analysis-last-move", play = i18n::format_move_option(language, before, &play))
    });
    let first_part = &sum.parts()[0];
    let game_name = i18n::format_variant(language, first_part.rules(), first_part.heaps().len());
    if sum.single().is_some() {
        message.add_notes([game_name].into_iter().chain(last_move));
        message.add_line(i18n::format_outcome(language, first_part, analysis.outcome));
        let best_move = format_winning_moves(language, first_part, analysis).into_iter().next();
        message.add_lines(best_move.map(|play| t!(language, "analysis-best", play = play)));
        message.add_notes(i18n::format_incomplete_note(language, analysis.complete));
    } else {
        message.add_notes([i18n::format_sum_name(language, sum)].into_iter().chain(last_move));
        message.add_lines(i18n::format_sum_analysis(
            language,
            sum,
            analysis,
            MAX_SUM_ANALYSIS_CHARS,
        ));
        if let Some(takes) = first_part.rules().takes() {
            message.add_lines(i18n::format_subtraction_table(language, takes));
        }
    }
    message
}

fn format_winning_moves(
    language: Language,
    position: &Position,
    analysis: &SumAnalysis,
) -> Vec<String> {
    let wins: Vec<_> = analysis.winning_moves.iter().map(|win| win.play.clone()).collect();
    format_grouped_moves(language, position, &wins)
}

/// Returns whether the argument for `position` belongs beside its verdict: a subtraction game's
/// table, the pair theorem, or why the outcome is unknown.
fn needs_reason_on_board(position: &Position, analysis: &SumAnalysis) -> bool {
    analysis.outcome.is_none()
        || matches!(
            position.reason(),
            Some(Reason::GrundyXor | Reason::Pairs | Reason::TakeToPairs | Reason::EvenTotal)
        )
}

/// Returns Back, which is disabled at the start of `line`.
fn build_back_button(language: Language, line: &AnalysisLine, code: &LineCode) -> Button {
    let previous_code = line.undo_move().and_then(|previous| previous.encode());
    let is_at_start = previous_code.is_none();
    AnalysisComponent::Board(previous_code.unwrap_or_else(|| code.clone()))
        .to_button(t!(language, "button-analysis-back"))
        .with_disabled(is_at_start)
}

/// Returns Next part for a sum, and Play from here for a position that can start a match.
fn build_action_button(language: Language, line: &AnalysisLine, code: &LineCode) -> Option<Button> {
    let Some(start) = line.current().single() else {
        let component = AnalysisComponent::Board(line.select_next_part()?.encode()?);
        return Some(component.to_button(t!(language, "button-analysis-next-part")));
    };
    Variant::starting_at(start).ok()?;
    Some(
        AnalysisComponent::Play(code.clone())
            .to_primary_button(t!(language, "button-play-from-here")),
    )
}

/// Returns a button for each plot whose centre the solver can evaluate.
fn build_plot_buttons(language: Language, report: &AnalysisReport, code: &LineCode) -> Vec<Button> {
    let analysis = &report.analysis;
    let has_axes = report.sum.single().and_then(Slice::axes).is_some();
    let plots = [
        (false, analysis.complete, "button-plot"),
        (true, analysis.grundy.is_some(), "button-plot-grundy"),
    ];
    let known_plots = plots.into_iter().filter(|&(_, is_known, _)| has_axes && is_known);
    let build_button = |(shows_grundy, _, label_key): (_, _, &str)| {
        AnalysisComponent::PlotLine(code.clone(), shows_grundy).to_button(t!(language, label_key))
    };
    known_plots.map(build_button).collect()
}
