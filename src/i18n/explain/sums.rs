//! Sums of games, and a Grundy value as the mex of its options.
//!
//! A `max_chars` parameter counts a line break after each line. Lists are truncated
//! to fit, so the output is within any `max_chars` of at least 1,000.

use std::collections::BTreeSet;

use super::{format_incomplete_note, format_outcome};
use crate::domain::Language;
use crate::engine::{Options, OptionsError, Outcome, Sum, SumAnalysis, SumMove};
use crate::i18n::{format_bullet_list, format_suggested_move, t};

/// A longer set of values is truncated with an ellipsis.
const MAX_VALUE_GROUPS: usize = 12;

fn count_chars(lines: &[String]) -> usize {
    lines.iter().map(|line| line.chars().count() + 1).sum()
}

/// Returns a title for `sum`: "Sum of 3 games".
pub fn format_sum_name(language: Language, sum: &Sum) -> String {
    t!(language, "sum-name", n = sum.parts().len())
}

/// Returns a description of `step`, after the number of its part if `sum` has several.
fn format_sum_move(language: Language, sum: &Sum, step: &SumMove) -> String {
    let part = &sum.parts()[step.part];
    let description = match part.play(&step.play) {
        Ok(after) if after.heaps().len() == 1 && !after.rules().game().is_counting() => {
            format!("{} → `{after}`", format_suggested_move(language, part, &step.play))
        }
        _ => format_suggested_move(language, part, &step.play),
    };
    match sum.single() {
        Some(_) => description,
        None => t!(language, "sum-move", part = step.part + 1, play = description),
    }
}

/// Returns who wins `sum`.
pub fn format_sum_outcome(language: Language, sum: &Sum, analysis: &SumAnalysis) -> String {
    let parts = sum.parts();
    let unfinished_part = parts.iter().find(|part| !part.is_over()).unwrap_or(&parts[0]);
    format_outcome(language, unfinished_part, analysis.outcome)
}

/// Returns [`format_sum_outcome`], the winning moves, each part's value, and their XOR.
pub fn format_sum_analysis(
    language: Language,
    sum: &Sum,
    analysis: &SumAnalysis,
    max_chars: usize,
) -> Vec<String> {
    let parts = sum.parts();
    let mut head = vec![format_sum_outcome(language, sum, analysis)];
    head.extend((!analysis.winning_moves.is_empty()).then(|| t!(language, "analysis-wins")));
    let mut middle: Vec<_> =
        format_incomplete_note(language, analysis.complete).into_iter().collect();
    middle.extend([String::new(), t!(language, "sum-values")]);
    let values = analysis.values.iter().flatten().map(u64::to_string);
    let terms = values.collect::<Vec<_>>().join(" ⊕ ");
    let terms = if terms.len() <= 120 { terms } else { "XOR".to_owned() };
    let total = analysis.grundy.map(|value| t!(language, "sum-xor", terms = terms, value = value));
    let tail: Vec<_> = total.into_iter().chain([t!(language, "why-sum")]).collect();

    let max_chars =
        max_chars.saturating_sub(count_chars(&head) + count_chars(&middle) + count_chars(&tail));
    let format_win = |win: &SumMove| {
        let play = format_sum_move(language, sum, win);
        match analysis.values[win.part].zip(analysis.target(win.part)) {
            Some((from, to)) => t!(language, "sum-change", play = play, from = from, to = to),
            None => play,
        }
    };
    let wins =
        format_bullet_list(language, analysis.winning_moves.iter().map(format_win), max_chars / 2);
    let format_part = |index: usize| {
        let (number, position) = (index + 1, &parts[index]);
        match analysis.values[index] {
            Some(value) => {
                t!(language, "sum-part", part = number, position = position, value = value)
            }
            None => t!(language, "sum-part-unknown", part = number, position = position),
        }
    };
    let values = format_bullet_list(
        language,
        (0..parts.len()).map(format_part),
        max_chars.saturating_sub(count_chars(&wins)),
    );
    [head, wins, middle, values, tail].concat()
}

/// Returns the `options` of a position or a sum with their values, and their mex.
pub fn format_options(
    language: Language,
    sum: &Sum,
    options: &Options,
    max_chars: usize,
) -> Vec<String> {
    if options.moves.is_empty() {
        // Saying 21 is a move, but is not counted as an option.
        let is_counting = sum.parts().iter().any(|part| part.rules().game().is_counting());
        return Vec::from_iter((!is_counting).then(|| t!(language, "options-none")));
    }
    let head = vec![t!(language, "options-intro", n = options.moves.len())];
    let tail = vec![t!(
        language,
        "options-mex",
        values = format_value_set(&options.values()),
        mex = options.mex()
    )];
    let format_option = |(play, value): &(SumMove, u64)| {
        t!(language, "options-entry", play = format_sum_move(language, sum, play), value = value)
    };
    let max_chars = max_chars.saturating_sub(count_chars(&head) + count_chars(&tail));
    [head, format_bullet_list(language, options.moves.iter().map(format_option), max_chars), tail]
        .concat()
}

/// Returns all `options` of a misère position, each with its outcome.
pub fn format_option_outcomes(
    language: Language,
    sum: &Sum,
    options: &[(SumMove, Outcome)],
) -> Vec<String> {
    let format_option = |(play, outcome): &(SumMove, Outcome)| {
        let play = format_sum_move(language, sum, play);
        match outcome {
            Outcome::P => t!(language, "options-entry-p", play = play),
            Outcome::N => t!(language, "options-entry-n", play = play),
        }
    };
    let intro = (!options.is_empty()).then(|| t!(language, "options-intro", n = options.len()));
    let mut lines = Vec::from_iter(intro);
    lines.extend(format_bullet_list(language, options.iter().map(format_option), usize::MAX));
    lines.push(t!(language, "options-misere"));
    lines
}

/// Returns `values` as `{0, 2, 3}`, with a long run as `0–14`.
fn format_value_set(values: &BTreeSet<u64>) -> String {
    let values: Vec<_> = values.iter().collect();
    let mut groups = values.chunk_by(|&a, &b| a + 1 == *b).flat_map(|run| match run {
        [first, _, _, _, _, .., last] => vec![format!("{first}–{last}")],
        _ => run.iter().map(ToString::to_string).collect(),
    });
    let mut shown: Vec<_> = groups.by_ref().take(MAX_VALUE_GROUPS).collect();
    shown.extend(groups.next().map(|_| "…".to_owned()));
    format!("{{{}}}", shown.join(", "))
}

/// Returns why options cannot be listed.
pub fn format_options_error(language: Language, error: OptionsError) -> String {
    match error {
        OptionsError::Misere => t!(language, "options-misere"),
        OptionsError::TooMany => t!(language, "options-too-many"),
        OptionsError::PastBudget => t!(language, "options-past-budget"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Rules, Solver};

    const MAX_CHARS: usize = 1000;

    #[test]
    fn options_list_each_value_and_the_mex() {
        let sum = Sum::parse(Rules::NIM, "2 3").unwrap();
        let options = Solver::new().options(&sum).unwrap();
        let lines = format_options(Language::English, &sum, &options, MAX_CHARS);
        assert_eq!(lines.len(), 7);
        assert_eq!(lines[3], "- Take 1 from B → `(2, 2)`: value 0");
        assert!(lines[6].ends_with("mex {0, 2, 3} = **1**."), "{}", lines[6]);
    }

    #[test]
    fn longest_answers_fit_in_max_chars() {
        let huge = "(999999999999999999, 1) + ".repeat(13);
        let texts = [
            format!("{huge}(1e18) + (1e17) + (5)"),
            format!("{huge}(1e9, 2e9, 3e9) + (1, 999999999999999999)"),
            ["(5, 6, 7, 8, 9, 10)"; 15].join("+"),
            "30 40 50".to_owned(),
        ];
        let solver = Solver::new();
        for (text, &language) in
            texts.iter().flat_map(|t| Language::ALL.iter().map(move |l| (t, l)))
        {
            let sum: Sum = text.parse().unwrap();
            let mut answers =
                vec![format_sum_analysis(language, &sum, &solver.analyze_sum(&sum), MAX_CHARS)];
            let options = solver.options(&sum);
            answers
                .extend(options.map(|options| format_options(language, &sum, &options, MAX_CHARS)));
            for lines in answers {
                assert!(
                    count_chars(&lines) <= MAX_CHARS && !lines.concat().contains('⟦'),
                    "{lines:?}"
                );
            }
        }
    }
}
