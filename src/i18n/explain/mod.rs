//! Explanations of outcomes, for a reader who does not know the theory.

mod subtraction;
mod sums;

pub use subtraction::{format_period, format_subtraction_table};
pub use sums::*;

use super::{format_variant, t};
use crate::domain::Language;
use crate::engine::{Outcome, Position, Purity, Reason, Slice};

/// Returns who wins `position`, given its `outcome` if that is known.
pub fn format_outcome(language: Language, position: &Position, outcome: Option<Outcome>) -> String {
    match outcome {
        Some(Outcome::N) if position.is_over() => t!(language, "verdict-over-won"),
        Some(Outcome::P) if position.is_over() => t!(language, "verdict-over-lost"),
        Some(Outcome::N) => t!(language, "verdict-n"),
        Some(Outcome::P) => t!(language, "verdict-p"),
        None => t!(language, "verdict-unknown"),
    }
}

/// Returns a line with the Grundy `value`, or one that says it exceeds the budget. Returns `None`
/// for misère play and a finished 21, which have no value.
pub fn format_grundy_value(
    language: Language,
    position: &Position,
    value: Option<u64>,
) -> Option<String> {
    match value {
        Some(value) => Some(t!(language, "analysis-grundy", value = value)),
        None if position.rules().last_move_loses() => None,
        None => Some(t!(language, "analysis-no-grundy")),
    }
}

/// Returns a note that there may be more winning moves, unless the analysis is `complete`.
pub fn format_incomplete_note(language: Language, complete: bool) -> Option<String> {
    (!complete).then(|| t!(language, "analysis-incomplete"))
}

/// Returns the lines that explain the plot of `slice`, which itself contains no words.
pub fn format_plot_caption(language: Language, slice: &Slice) -> Vec<String> {
    let ([across, up], position) = (slice.axes, &slice.centre);
    let mut lines = vec![
        format_variant(language, position.rules(), position.heaps().len()),
        t!(language, "plot-caption", position = position, across = across, up = up),
    ];
    lines.extend(slice.grundy.then(|| t!(language, "plot-grundy")));
    lines.extend(format_plot_notes(language, slice));
    lines
}

/// Returns notes on a `slice` that has no P-position, or that has unknown cells.
pub fn format_plot_notes(language: Language, slice: &Slice) -> impl Iterator<Item = String> {
    let no_p_note = (!slice.cells.contains(&Some(0))).then(|| t!(language, "plot-no-p"));
    no_p_note.into_iter().chain(slice.cells.contains(&None).then(|| t!(language, "plot-unknown")))
}

/// Returns the heaps in binary above their XOR, if that decides `position` and it has 2 to 8
/// non-empty heaps.
pub fn format_xor_table(position: &Position) -> Option<String> {
    let row_count = position.occupied().count();
    let is_decided_by_xor =
        matches!(position.reason()?, Reason::TwoHeaps | Reason::NimSum | Reason::Theorem(_));
    let largest = position
        .heaps()
        .iter()
        .max()
        .filter(|_| is_decided_by_xor && (2..=8).contains(&row_count))?;
    let bit_count = largest.ilog2() as usize + 1;
    let heaps = position.occupied().map(|(heap, size)| (heap.to_string(), size));
    let lines = heaps.chain([("XOR".to_owned(), position.nim_sum())]);
    let lines: Vec<_> =
        lines.map(|(name, size)| format!("{name:>3} {size:0bit_count$b} = {size}")).collect();
    Some(lines.join("\n"))
}

/// Returns the [`Reason`] for the outcome of `position`, or an empty string if the game is over.
pub fn explain_position(language: Language, position: &Position) -> String {
    let Some(reason) = position.reason() else { return String::new() };
    let heap_count = position.occupied().count();
    match reason {
        Reason::OneHeap => t!(language, "why-one-heap"),
        Reason::TwoHeaps => t!(language, "why-two-heaps"),
        Reason::NimSum if position.plays_as() != position.rules().game() => {
            let nim = t!(language, "why-nim", xor = position.nim_sum());
            t!(language, "why-now-nim", nim = nim)
        }
        Reason::NimSum => t!(language, "why-nim", xor = position.nim_sum()),
        Reason::SingleStones => t!(language, "why-misere-ones", n = heap_count),
        Reason::LastLargeHeap => t!(language, "why-misere-last"),
        Reason::Theorem(purity) => explain_theorem(language, position, purity),
        Reason::Search => t!(language, "why-table"),
        Reason::OwnRule(remainder) => t!(language, "why-21", remainder = remainder),
        Reason::Pairs => t!(language, "why-pairs"),
        Reason::TakeToPairs => t!(language, "why-take-to-pairs", pairs = t!(language, "why-pairs")),
        Reason::EvenTotal => t!(language, "why-even-total", pairs = t!(language, "why-pairs")),
        Reason::GrundyXor => position
            .rules()
            .takes()
            .map_or_default(|takes| subtraction::explain_subtraction(language, position, takes)),
    }
}

/// Returns the three-heap theorem's conditions in order, up to the first that fails.
fn explain_theorem(language: Language, position: &Position, purity: Purity) -> String {
    let xor = position.nim_sum();
    let mut lines = vec![t!(language, "why-theorem")];
    let (Purity::Collides { n } | Purity::AlreadyDistinct { n } | Purity::Pure { n }) = purity
    else {
        lines.push(t!(language, "why-1-fails", xor = xor));
        lines.extend(xor.is_multiple_of(2).then(|| t!(language, "why-even")));
        return lines.join("\n");
    };
    let format_remainders = |modulus: u64| {
        let remainders: Vec<_> =
            position.occupied().map(|(_, size)| (size % modulus).to_string()).collect();
        remainders.join(", ")
    };
    let (modulus, half_modulus) = (1 << n, 1 << (n - 1));
    lines.push(t!(language, "why-1-holds", xor = xor, modulus = modulus));
    if let Purity::Collides { .. } = purity {
        lines.push(t!(
            language,
            "why-2-fails",
            modulus = modulus,
            remainders = format_remainders(modulus)
        ));
        return lines.join("\n");
    }
    lines.push(t!(
        language,
        "why-2-holds",
        modulus = modulus,
        remainders = format_remainders(modulus)
    ));
    lines.push(match purity {
        Purity::Pure { .. } => {
            t!(
                language,
                "why-3-holds",
                modulus = half_modulus,
                remainders = format_remainders(half_modulus)
            )
        }
        _ => t!(
            language,
            "why-3-fails",
            modulus = half_modulus,
            remainders = format_remainders(half_modulus)
        ),
    });
    lines.join("\n")
}
