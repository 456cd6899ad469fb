//! Parses lists of non-negative integers.

use super::NotationError;
use crate::engine::Heaps;

/// Converts `c` from a full-width form to ASCII. Unlike NFKC, it does not turn `10²` into `102`.
pub fn narrow(c: char) -> char {
    match c {
        '！'..='～' => char::from((u32::from(c) - 0xFEE0) as u8),
        _ => c,
    }
}

/// A character's class in a list of numbers.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum CharClass {
    Token,
    Blank,
    Bracket,
    Separator,
}

#[inline]
pub(super) fn classify_char(c: char) -> CharClass {
    match narrow(c) {
        '0'..='9' => CharClass::Token,
        ',' | ';' | '|' | '/' | '、' | '､' | '・' | '･' => CharClass::Separator,
        '(' | ')' | '[' | ']' | '{' | '}' => CharClass::Bracket,
        '「' | '」' | '`' | '"' | '\u{feff}' | '\u{200b}' => CharClass::Blank,
        c if c.is_whitespace() => CharClass::Blank,
        _ => CharClass::Token,
    }
}

/// A parsed number.
#[derive(Clone, Copy)]
struct Numeral {
    value: u64,
    /// The number of digits, if the token consists of digits only.
    digit_count: Option<usize>,
}

impl Numeral {
    fn parse(token: &str) -> Result<Self, NotationError> {
        if token.bytes().all(|byte| byte.is_ascii_digit()) {
            let value = token.parse().map_err(|_| NotationError::TooLarge)?;
            return Ok(Self { value, digit_count: Some(token.len()) });
        }
        let ascii: String = token.chars().map(|c| narrow(c).to_ascii_lowercase()).collect();
        let not_a_number = || NotationError::NotANumber(token.chars().take(24).collect());
        let value =
            evaluate_token(&ascii).ok_or_else(not_a_number)?.ok_or(NotationError::TooLarge)?;
        Ok(Self { value, digit_count: is_digits(&ascii).then_some(ascii.len()) })
    }

    fn is_padded(self) -> bool {
        self.digit_count > Some(self.value.checked_ilog10().unwrap_or(0) as usize + 1)
    }

    /// Returns whether `self` and `next` could be digit groups of one number, as in `12,345`.
    fn could_group(self, next: Self) -> bool {
        next.digit_count == Some(3)
            && matches!(self.digit_count, Some(..=3))
            && self.value > 0
            && !self.is_padded()
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Returns the exact value of a `token` such as `1_000`, `10^3`, `1e3` or `3.0`. The outer `None`
/// means that it is not an integer, and the inner one that it overflows.
fn evaluate_token(token: &str) -> Option<Option<u64>> {
    let parse_integer =
        |text: &str| text.split('_').all(is_digits).then(|| text.replace('_', "").parse().ok());
    if let Some((base, power)) = token.split_once('^') {
        let raise = |(base, power): (u64, u64)| base.checked_pow(power.try_into().ok()?);
        return Some(parse_integer(base)?.zip(parse_integer(power)?).and_then(raise));
    }
    let Some((mantissa, exponent)) = token.split_once('e') else {
        // Spreadsheets save 3 as 3.0, but 1.000 may be a thousand.
        let (whole, zeros) = token.split_once('.').unwrap_or((token, "0"));
        let is_whole = !matches!(zeros.len(), 0 | 3) && zeros.bytes().all(|byte| byte == b'0');
        return parse_integer(whole).filter(|_| is_whole);
    };
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, "0"));
    let exponent: i32 =
        exponent.parse().ok().filter(|_| is_digits(whole) && is_digits(fraction))?;
    let digits = format!("{whole}{fraction}");
    let significant = digits.trim_end_matches('0');
    if significant.is_empty() {
        return Some(Some(0));
    }
    let zeros = i64::from(exponent) + whole.len() as i64 - significant.len() as i64;
    let scale = 10u64.checked_pow(zeros.try_into().ok()?);
    Some(scale.zip(significant.parse().ok()).and_then(|(scale, value)| scale.checked_mul(value)))
}

/// Parses machine-written `text` on a fast path: unpadded digits, separated by spaces or by commas.
#[inline]
fn parse_plain_numbers(text: &str) -> Option<Heaps> {
    let (mut heaps, mut separator) = (Heaps::new(), None);
    let mut rest = text.as_bytes();
    loop {
        let (mut value, mut digits) = (0, 0);
        // Nineteen digits always fit.
        while let Some(&digit @ b'0'..=b'9') = rest.get(digits).filter(|_| digits < 19) {
            (value, digits) = (value * 10 + u64::from(digit - b'0'), digits + 1);
        }
        if digits == 0 || (digits > 1 && rest[0] == b'0') {
            return None;
        }
        heaps.push(value);
        match rest[digits..] {
            [] => return Some(heaps),
            [next @ (b' ' | b','), ref tail @ ..] if *separator.get_or_insert(next) == next => {
                rest = tail;
            }
            _ => return None,
        }
    }
}

/// Parses `text` as the heaps of one position, with no limit on their number.
///
/// `1,100,102` is three heaps, as in a CSV file. It counts as digit grouping only if a group has a
/// leading zero, or if another separator occurs elsewhere.
///
/// # Errors
/// Returns [`NotationError`] if `text` has no number, an invalid or overflowing number, or
/// ambiguous separators.
///
/// # Examples
/// ```
/// use distributive_nim::engine::read_numbers;
///
/// assert_eq!(read_numbers("1e6, 10^6, 1_000_000")?[..], [1_000_000; 3]);
/// assert!(read_numbers("(1,3,5) (2,3,6)").is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn read_numbers(text: &str) -> Result<Heaps, NotationError> {
    if let Some(heaps) = parse_plain_numbers(text) {
        return Ok(heaps);
    }
    let mut heaps = Heaps::new();
    let mut previous: Option<Numeral> = None;
    let (mut has_grouping, mut has_other_separator) = (false, false);
    let mut rest = text;
    while let Some(start) = rest.find(|c| classify_char(c) == CharClass::Token) {
        let (gap, tail) = rest.split_at(start);
        let (token, tail) = tail
            .split_at(tail.find(|c| classify_char(c) != CharClass::Token).unwrap_or(tail.len()));
        rest = tail;
        let numeral = Numeral::parse(token)?;
        let count_class = |class| gap.chars().filter(|&c| classify_char(c) == class).count();
        if previous.is_some() && count_class(CharClass::Bracket) > 0 {
            return Err(NotationError::SeveralPositions);
        }
        if count_class(CharClass::Separator) > usize::from(previous.is_some()) {
            return Err(NotationError::MissingNumber);
        }
        if let Some(previous) = previous.replace(numeral) {
            let is_bare_comma = gap == "," || gap == "，";
            let could_group = previous.could_group(numeral);
            has_grouping |= could_group && is_bare_comma;
            has_other_separator |= !is_bare_comma;
            if (could_group && numeral.is_padded()) || (has_grouping && has_other_separator) {
                return Err(NotationError::DigitGrouping);
            }
        }
        heaps.push(numeral.value);
    }
    if heaps.is_empty() { Err(NotationError::Empty) } else { Ok(heaps) }
}
