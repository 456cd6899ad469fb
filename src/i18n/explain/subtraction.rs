//! The explanation of a subtraction game: its Grundy table, the period, and the heaps' XOR.

use crate::domain::Language;
use crate::engine::{Heap, Period, Position, SubtractionTable, Takes};
use crate::i18n::t;

/// Values in a table row. Ten fit the width of a phone, and a column is a heap's last digit.
const ROW_LEN: u64 = 10;
const MAX_ROW_COUNT: u64 = 6;
/// With more non-empty heaps than this, only the XOR of their values is shown.
const MAX_LISTED_HEAPS: usize = 4;

/// Returns the Grundy table of `takes`, its period, and the XOR of the values of `position`'s heaps.
pub(super) fn explain_subtraction(language: Language, position: &Position, takes: Takes) -> String {
    let table = SubtractionTable::new(takes);
    let mut lines = format_table(language, &table);
    let values: Option<Vec<_>> = position.occupied().map(|(_, size)| table.get(size)).collect();
    let Some(values) = values else { return lines.join("\n") };
    let xor = values.iter().fold(0, |xor, value| xor ^ value);
    let mut expression = xor.to_string();
    if values.len() <= MAX_LISTED_HEAPS {
        lines.extend(position.occupied().zip(&values).map(|((heap, size), &value)| {
            format_heap_value(language, table.period(), heap, size, value)
        }));
        if values.len() > 1 {
            let terms: Vec<_> = values.iter().map(u64::to_string).collect();
            expression = format!("{} = {xor}", terms.join(" ⊕ "));
        }
    }
    lines.push(t!(language, "why-subtraction-xor", xor = expression));
    lines.join("\n")
}

/// Returns the first rows of the Grundy table of `takes`, and its period, in at most 450 characters.
pub fn format_subtraction_table(language: Language, takes: Takes) -> Vec<String> {
    format_table(language, &SubtractionTable::new(takes))
}

fn format_table(language: Language, table: &SubtractionTable) -> Vec<String> {
    let mut lines = vec![t!(language, "why-subtraction")];
    lines.extend(format_table_rows(table));
    lines.push(format_period(language, table));
    lines
}

/// Returns a sentence that gives the period of `table`, or says that none was found.
pub fn format_period(language: Language, table: &SubtractionTable) -> String {
    match table.period() {
        Some(Period { preperiod: 0, length }) => t!(language, "period", length = length),
        Some(Period { preperiod, length }) => {
            t!(language, "period-with-preperiod", length = length, preperiod = preperiod)
        }
        None => t!(language, "period-unknown", count = table.values().len()),
    }
}

/// Returns the rows that cover the pre-period and one period, truncated to [`MAX_ROW_COUNT`].
fn format_table_rows(table: &SubtractionTable) -> Vec<String> {
    let row_count = (table.values().len() as u64).div_ceil(ROW_LEN);
    let format_row = |row: u64| {
        let (first, last) = (row * ROW_LEN, (row + 1) * ROW_LEN - 1);
        let values: Vec<_> =
            (first..=last).filter_map(|size| table.get(size)).map(|v| v.to_string()).collect();
        format!("`{:>5}: {}`", format!("{first}–{last}"), values.join(" "))
    };
    let rows = (0..row_count.min(MAX_ROW_COUNT)).map(format_row);
    rows.chain((row_count > MAX_ROW_COUNT).then(|| "…".to_owned())).collect()
}

/// Returns the `value` of `heap`, with the table entry that `period` reduces its `size` to.
fn format_heap_value(
    language: Language,
    period: Option<Period>,
    heap: Heap,
    size: u64,
    value: u64,
) -> String {
    let reduced_size = period.and_then(|Period { preperiod, length }| {
        Some(preperiod as u64 + size.checked_sub(preperiod as u64)? % length as u64)
    });
    match reduced_size.filter(|&reduced_size| reduced_size != size) {
        Some(reduced) => t!(
            language,
            "heap-value-reduced",
            heap = heap,
            size = size,
            reduced = reduced,
            value = value
        ),
        None => t!(language, "heap-value", heap = heap, size = size, value = value),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::Rules;
    use crate::i18n::{explain_position, format_legal_moves, format_rules_summary, format_variant};

    fn parse_position(takes: &str, heaps: &str) -> Position {
        Position::parse(Rules::subtraction(takes.parse().unwrap()), heaps).unwrap()
    }

    #[test]
    fn explanation_shows_the_table_the_period_and_the_xor() {
        let text = explain_position(Language::English, &parse_position("1 3 4", "4 12"));
        let lines: Vec<_> = text.lines().collect();
        assert_eq!(lines[1], "`  0–9: 0 1 0 1 2 3 2 0 1 0`");
        assert_eq!(lines[2], "The values repeat with period 7.");
        assert_eq!(lines[3..5], ["A has 4: value 2", "B has 12, like 5: value 3"]);
        assert!(lines[5].contains("2 ⊕ 3 = 1"), "{text}");
    }

    #[test]
    fn explanation_length_is_bounded() {
        for takes in ["1 8 31 38 39", "7 8 20 63 75 76 83", "1 2 3 4 5 6 7 8 9 10", "100"] {
            let table = format_subtraction_table(Language::English, takes.parse().unwrap());
            assert!(table.join("\n").chars().count() <= 450, "{table:?}");
            for heaps in ["1e18 ".repeat(4), "1e17 ".repeat(64), "500 499 498 497".to_owned()] {
                for &language in Language::ALL {
                    let text = explain_position(language, &parse_position(takes, &heaps));
                    assert!(text.chars().count() <= 800 && !text.contains('⟦'), "{text}");
                }
            }
        }
    }

    #[test]
    fn name_rules_and_moves_show_the_takes() {
        let position = parse_position("2 5 7 9", "1 6 20");
        let (language, rules) = (Language::English, position.rules());
        assert_eq!(format_variant(language, rules, 3), "Subtraction {2, 5, 7, 9}");
        assert!(format_rules_summary(language, rules).contains("**2, 5, 7 or 9**"));
        assert_eq!(
            format_legal_moves(language, &position),
            ["Take 2, 5 from B", "Take 2, 5, 7, 9 from C"]
        );
    }
}
