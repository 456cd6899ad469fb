//! Splits a sum into its parts.

use super::numbers::{CharClass, classify_char};
use super::{NotationError, check_length, narrow};

/// Splits `text` at each `+` that is not the sign of an exponent.
pub(in crate::engine) fn split_summands(text: &str) -> Result<Vec<&str>, NotationError> {
    let mut previous = ' ';
    let is_plus = |c: char| {
        let before = std::mem::replace(&mut previous, narrow(c));
        previous == '+' && !before.eq_ignore_ascii_case(&'e')
    };
    Ok(check_length(text)?.split(is_plus).collect())
}

/// Checks that no `+` between `summands` could be the addition of two numbers.
pub(in crate::engine) fn check_plus_signs(summands: &[&str]) -> Result<(), NotationError> {
    let summands: Vec<String> =
        summands.iter().map(|text| text.chars().map(narrow).collect()).collect();
    match summands.array_windows().any(|[left, right]| could_be_addition(left, right)) {
        true => Err(NotationError::AmbiguousPlus),
        false => Ok(()),
    }
}

/// Returns whether the `+` between `left` and `right` joins two numbers, and follows a power, is
/// inside a position's brackets, or binds more tightly than the spaces between heaps.
fn could_be_addition(left: &str, right: &str) -> bool {
    let is_token = |c| classify_char(c) == CharClass::Token;
    let last_number = left.trim_end().rsplit(|c| !is_token(c)).next().unwrap_or_default();
    let joins_numbers = !last_number.is_empty() && right.trim_start().starts_with(is_token);
    let is_unspaced = left.ends_with(is_token) && right.starts_with(is_token);
    let has_spaces = [left, right].iter().any(|text| text.trim().contains(char::is_whitespace));
    joins_numbers
        && (last_number.contains('^')
            || left.contains(['(', '[', '{'])
            || (is_unspaced && (has_spaces || last_number.contains(['e', 'E']))))
}
