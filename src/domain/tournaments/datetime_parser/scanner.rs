//! Normalizes a start time's text, and splits it into words and numbers.

use crate::engine::narrow;

const KANJI_DIGITS: &str = "〇一二三四五六七八九";

/// Returns `input` in lower case, with ASCII in place of full-width characters and kanji numerals.
pub(super) fn normalize_input(input: &str) -> String {
    let get_digit =
        |c| KANJI_DIGITS.chars().position(|digit| digit == c).or((c == '零').then_some(0));
    let chars: Vec<char> = input.to_lowercase().chars().map(narrow).collect();
    let is_digit_at = |index: Option<usize>| {
        index.and_then(|index| chars.get(index)).is_some_and(|&c| get_digit(c).is_some())
    };
    let convert = |(index, &c): (usize, &char)| match c {
        '十' => {
            let tens = if is_digit_at(index.checked_sub(1)) { "" } else { "1" };
            let ones = if is_digit_at(Some(index + 1)) { "" } else { "0" };
            format!("{tens}{ones}")
        }
        '’' => "'".into(),
        _ => get_digit(c).map_or_else(|| c.to_string(), |digit| digit.to_string()),
    };
    chars.iter().enumerate().map(convert).collect()
}

/// The unparsed text. A method that finds no match consumes nothing.
#[derive(Clone, Copy)]
pub(super) struct Scanner<'a>(pub &'a str);

impl<'a> Scanner<'a> {
    /// Returns the text after any separators.
    pub fn peek(&self) -> &'a str {
        self.0.trim_start_matches(|c: char| c.is_whitespace() || ",、。()`のに@~〜!".contains(c))
    }

    pub fn is_empty(&self) -> bool {
        self.peek().is_empty()
    }

    fn skip_bytes(&mut self, byte_count: usize) {
        self.0 = &self.peek()[byte_count..];
    }

    /// Runs `parse`, and backtracks if it returns `None`.
    pub fn try_parse<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut lookahead = *self;
        parse(&mut lookahead).inspect(|_| *self = lookahead)
    }

    /// Consumes the first of the `|`-separated `words` that matches, but never a part of an English
    /// word. Returns whether one matched.
    pub fn consume_any_word(&mut self, words: &str) -> bool {
        let is_letter = |c: char| c.is_ascii_alphabetic();
        let is_match = |word: &&str| {
            let rest = self.peek().strip_prefix(word);
            rest.is_some_and(|rest| !(word.ends_with(is_letter) && rest.starts_with(is_letter)))
        };
        words.split('|').find(is_match).inspect(|word| self.skip_bytes(word.len())).is_some()
    }

    /// Consumes a word of the first row of `table` that matches, and returns that row's value.
    pub fn parse_keyword<T: Copy>(&mut self, table: &[(&str, T)]) -> Option<T> {
        table.iter().find(|(words, _)| self.consume_any_word(words)).map(|&(_, value)| value)
    }

    /// Parses a prefix, of three or more letters, of one of the space-separated `names`. Returns
    /// that name's index.
    pub fn parse_name(&mut self, names: &str) -> Option<usize> {
        let length = self.peek().bytes().take_while(u8::is_ascii_alphabetic).count();
        let word = &self.peek()[..length];
        let index = names.split(' ').position(|name| length >= 3 && name.starts_with(word))?;
        self.skip_bytes(length);
        self.consume_any_word(".");
        Some(index)
    }

    fn count_digits(&self) -> usize {
        self.peek().bytes().take_while(u8::is_ascii_digit).count()
    }

    pub fn parse_number<T: std::str::FromStr>(&mut self) -> Option<T> {
        let digit_count = self.count_digits();
        self.peek()[..digit_count].parse().ok().inspect(|_| self.skip_bytes(digit_count))
    }

    /// Parses a number of exactly `digit_count` digits.
    pub fn parse_digits(&mut self, digit_count: usize) -> Option<i16> {
        (self.count_digits() == digit_count).then(|| self.parse_number())?
    }

    /// Parses a number that is followed by one of `words`.
    pub fn parse_number_before(&mut self, words: &str) -> Option<i16> {
        self.try_parse(|scanner| scanner.parse_number().filter(|_| scanner.consume_any_word(words)))
    }

    /// Parses a number that follows one of `words`, and has exactly two digits.
    pub fn parse_two_digits_after(&mut self, words: &str) -> Option<i16> {
        self.try_parse(|scanner| {
            scanner.consume_any_word(words).then(|| scanner.parse_digits(2))?
        })
    }

    /// Parses `2` or `1.5`.
    pub fn parse_decimal(&mut self) -> Option<f64> {
        let length = self.peek().bytes().take_while(|&b| b.is_ascii_digit() || b == b'.').count();
        self.peek()[..length].parse().ok().inspect(|_| self.skip_bytes(length))
    }
}
