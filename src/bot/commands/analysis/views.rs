//! Plots, hints, errors, and the text that analyses, reviews and lessons share.

use std::collections::{BTreeMap, HashSet};

use crate::bot::views::text::format_match_list;
use crate::chart;
use crate::discord::{AccentColor, File, Message};
use crate::domain::{AnalysisError, Language};
use crate::engine::{Move, Position};
use crate::i18n::{self, t};
use crate::service::{DisqualifiedMatches, EngineAdvice, Plot};

const MAX_MOVE_LIST_CHARS: usize = 700;

/// Returns a line for each of `moves`, those that leave the fewest stones first. Moves that leave
/// the same heaps in another order share a line, which names the one that a board's menus list.
pub fn format_grouped_moves(
    language: Language,
    position: &Position,
    moves: &[Move],
) -> Vec<String> {
    let mut groups = BTreeMap::new();
    let listed_moves: HashSet<_> = position.distinct_distributions().into_iter().collect();
    for (play, after) in moves.iter().filter_map(|play| Some((play, position.play(play).ok()?))) {
        let (representative, move_count) =
            groups.entry((after.remaining(), after.sorted())).or_insert((play, 0));
        *move_count += 1;
        if listed_moves.contains(play) {
            *representative = play;
        }
    }
    let format_group = |(play, move_count): (&Move, usize)| {
        let play = i18n::format_suggested_move(language, position, play);
        match move_count {
            1 => play,
            _ => t!(language, "move-group", play = play, n = move_count - 1),
        }
    };
    groups.into_values().map(format_group).collect()
}

pub fn add_move_list(message: &mut Message, language: Language, moves: Vec<String>) {
    message.add_lines(i18n::format_bullet_list(language, moves.into_iter(), MAX_MOVE_LIST_CHARS));
}

/// Returns the XOR table of `position`, if it has one, and the argument that decides it.
pub fn format_reasons(language: Language, position: &Position) -> Vec<String> {
    // Two heaps are explained without XOR, which a later lesson introduces.
    let table = i18n::format_xor_table(position)
        .filter(|_| position.occupied().count() > 2)
        .map(|table| format!("```\n{table}\n```"));
    table.into_iter().chain([i18n::explain_position(language, position)]).collect()
}

/// Returns the notice that advice has `disqualified` matches from the ladder, if it has.
pub fn format_ladder_notice(
    language: Language,
    disqualified: &DisqualifiedMatches,
) -> Option<String> {
    Some(match &disqualified.as_ref()?[..] {
        [] => t!(language, "ladder-disqualified-elsewhere"),
        match_ids => {
            t!(language, "ladder-disqualified", matches = format_match_list(language, match_ids))
        }
    })
}

/// Returns [`format_ladder_notice`] as a private message, to follow one that may be public.
pub fn render_ladder_notice(
    language: Language,
    disqualified: &DisqualifiedMatches,
) -> Option<Message> {
    Some(Message { private: true, ..Message::new(format_ladder_notice(language, disqualified)?) })
}

pub fn render_plot(language: Language, advice: &EngineAdvice<Plot>) -> Message {
    let Plot { slice, is_redacted, has_unknown_cells } = &advice.answer;
    let mut caption = i18n::format_plot_caption(language, slice);
    if *is_redacted {
        // The usual notes would attribute the cleared cells to the solver's budget.
        let notes: Vec<_> = i18n::format_plot_notes(language, slice).collect();
        caption.retain(|line| !notes.contains(line));
        caption.push(t!(language, "plot-withheld"));
        caption.extend(has_unknown_cells.then(|| t!(language, "plot-also-unknown")));
    }
    let mut message = Message::new(caption.join("\n")).with_accent(AccentColor::Neutral);
    let (description, bytes) = (caption.join(" "), chart::draw_slice(slice));
    message.files.push(File { name: "plot.png".into(), description, bytes });
    message.add_lines(format_ladder_notice(language, &advice.disqualified));
    message
}

pub fn render_hint(language: Language, advice: EngineAdvice<(Position, Option<Move>)>) -> Message {
    let (position, win) = advice.answer;
    let mut message = Message::new(i18n::format_hint(language, &position, win));
    message.add_lines(format_ladder_notice(language, &advice.disqualified));
    message
}

pub fn format_analysis_error(language: Language, error: AnalysisError) -> String {
    match error {
        AnalysisError::NoFinishedMatch => t!(language, "error-no-finished-match"),
        AnalysisError::StillPlaying => t!(language, "error-still-playing"),
        AnalysisError::NoMoves(id) => t!(language, "error-no-moves", id = id),
        AnalysisError::TimedMatchActive => t!(language, "error-help-while-rated"),
        AnalysisError::RevealsOwnGame => t!(language, "error-help-with-own-game"),
        AnalysisError::RevealsActiveGame => t!(language, "error-help-with-live-game"),
        AnalysisError::RevealsDailyPuzzle => t!(language, "error-help-with-puzzle"),
        AnalysisError::RevealsProblem => t!(language, "error-help-with-problem"),
        AnalysisError::RevealsRunPuzzle => t!(language, "error-help-with-practice"),
        AnalysisError::ShareFromOtherChannel => t!(language, "error-share-other-channel"),
        AnalysisError::NoPlot => t!(language, "error-no-plot"),
    }
}
