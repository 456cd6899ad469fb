//! Text for a terminal.

use std::io::{self, Write};

use anyhow::anyhow;

use crate::domain::Language;

/// The maximum number of input characters that an error quotes.
const MAX_QUOTED_CHARS: usize = 60;

/// Returns the language of the process's locale.
pub fn detect_language() -> Language {
    let mut locales =
        ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().filter_map(|name| std::env::var(name).ok());
    Language::from_locale(&locales.find(|locale| !locale.is_empty()).unwrap_or_default())
}

/// Removes Discord's markdown from the translated `text`. A code span may quote input, so its
/// contents are unchanged.
fn strip_markdown(text: &str) -> String {
    let strip_segment = |(index, segment): (usize, &str)| match index % 2 {
        0 => segment.replace("**", ""),
        _ => segment.to_owned(),
    };
    text.split('`').enumerate().map(strip_segment).collect()
}

/// Prints the translated `lines` without markdown, and flushes them.
pub fn print_lines(lines: impl IntoIterator<Item = String>) -> io::Result<()> {
    let text: String = lines.into_iter().map(|line| strip_markdown(&line) + "\n").collect();
    io::stdout().write_all(text.as_bytes())
}

/// Prints the translated `line` without markdown.
pub fn print_line(line: String) -> io::Result<()> {
    print_lines([line])
}

/// Converts the translated `message` to an error without markdown.
pub fn to_error(message: String) -> anyhow::Error {
    anyhow!(strip_markdown(&message))
}

/// Returns `input`, or its first and last characters if it is too long for an error to quote.
pub fn truncate_input(input: &str) -> String {
    let char_count = input.chars().count();
    if char_count <= MAX_QUOTED_CHARS {
        return input.to_owned();
    }
    let end_length = MAX_QUOTED_CHARS / 2;
    let (head, tail) =
        (input.chars().take(end_length), input.chars().skip(char_count - end_length));
    head.chain(['…']).chain(tail).collect()
}
