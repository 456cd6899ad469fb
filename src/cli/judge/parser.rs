//! Parses the lines of a file in order: comments, a header, a contest's counts, and cases.

use std::collections::VecDeque;

use anyhow::{Result, bail};

use super::cells::{check_not_rounded, split_comment};
use super::contest::{Contest, ContestLayout, UndeclaredContestError};
use super::header::{Header, Row};
use crate::engine::{NotationError, Position, Rules, Sum, read_numbers};

/// A position or a sum to judge. A position has its own variant, so that it needs no allocation.
pub enum Case {
    Position(Position),
    Sum(Sum),
}

/// Parses lines into cases. A row with a missing cell is still a valid position, so each line is
/// checked against the earlier ones.
pub struct Parser<'a> {
    rules: Rules,
    /// The value of `--columns`.
    columns: &'a [String],
    contest: Option<Contest>,
    header: Option<Header>,
    line_number: u64,
    last_heap_count: Option<usize>,
    /// Whether every case so far is a bare number, which may be a contest's count.
    has_only_bare_numbers: bool,
    /// The cases that are not yet answered, with their line numbers. It holds more than one only
    /// while the contest's layout is ambiguous, which [`Contest`] bounds.
    cases: VecDeque<(u64, Case)>,
}

impl<'a> Parser<'a> {
    pub fn new(rules: Rules, layout: Option<ContestLayout>, columns: &'a [String]) -> Self {
        Self {
            rules,
            columns,
            contest: layout.map(Contest::new),
            header: None,
            line_number: 0,
            last_heap_count: None,
            has_only_bare_numbers: true,
            cases: VecDeque::new(),
        }
    }

    /// Returns the number of the last line, from 1.
    pub fn line_number(&self) -> u64 {
        self.line_number
    }

    pub fn get_last_case(&self) -> Option<&Case> {
        self.cases.back().map(|(_, case)| case)
    }

    /// Removes and returns the next case that can be answered, with its line number.
    pub fn pop_case(&mut self) -> Option<(u64, Case)> {
        let is_ambiguous = self.contest.as_ref().is_some_and(Contest::is_ambiguous);
        self.cases.pop_front_if(|_| !is_ambiguous)
    }

    /// Parses the next `line`, and queues its case if it has one.
    pub fn parse_line(&mut self, line: &str) -> Result<()> {
        self.line_number += 1;
        // Fast path: most lines hold only heaps.
        let requires_cells = match &self.header {
            Some(header) => header.requires_cells(line),
            None => !self.columns.is_empty(),
        };
        if !requires_cells && let Ok(numbers) = read_numbers(line) {
            return self.push_numbers(line, &numbers);
        }
        let is_in_quote = self.header.as_ref().is_some_and(|h| h.pending_line_count() > 0);
        if !is_in_quote && self.skip_annotation(line) {
            if self.header.as_ref().is_some_and(|header| header.could_be_numbered_row(line)) {
                bail!(
                    "# could start an id or a comment; quote an id, or put a space after a comment's #"
                );
            }
            return Ok(());
        }
        let is_first_row = self.is_before_first_row();
        let result = match &mut self.header {
            Some(header) if requires_cells => match header.parse_row(line) {
                Ok(Row::Skipped) => Ok(()),
                Ok(Row::Heaps(heaps)) => self.push_numbers("", &heaps),
                Ok(Row::Text(text)) => self.parse_case(&text),
                Err(error) => Err(error),
            },
            None if is_first_row => match Header::parse(line, self.columns) {
                Ok(header) => {
                    self.header = Some(header);
                    Ok(())
                }
                Err(error) if requires_cells || is_mostly_words(line) => Err(error),
                Err(_) => self.parse_case(split_comment(line).0),
            },
            _ => self.parse_case(split_comment(line).0),
        };
        match result {
            Err(error) if line.contains([char::REPLACEMENT_CHARACTER, '\0']) => {
                bail!("{error}. The line is not UTF-8; save the file as UTF-8")
            }
            result => result,
        }
    }

    fn is_before_first_row(&self) -> bool {
        self.header.is_none() && self.last_heap_count.is_none()
    }

    /// Returns whether `line` is blank, a comment, a code fence or `sep=`. May set `self.header`.
    fn skip_annotation(&mut self, line: &str) -> bool {
        let line = line.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{feff}');
        if let ("", Some(comment)) = split_comment(line) {
            // NumPy writes its header as a comment, and `#` may name an index.
            if self.is_before_first_row() {
                let header = Header::parse(comment, self.columns).ok();
                self.header = header.filter(|h| h.has_separate_heaps() || !self.columns.is_empty());
            }
            return true;
        }
        line.is_empty()
            || line.starts_with("```")
            || (self.is_before_first_row() && line.starts_with("sep="))
    }

    /// Parses `text` as a position, a sum or a count.
    fn parse_case(&mut self, text: &str) -> Result<()> {
        match read_numbers(text) {
            Ok(numbers) => self.push_numbers(text, &numbers),
            Err(NotationError::Empty) => Ok(()),
            Err(error) if !text.contains(['+', '＋']) => bail!(error),
            // Under several heap columns, a `+` is inside one heap's cell.
            Err(error) if self.header.as_ref().and_then(Header::get_heap_count).is_some() => {
                bail!(error)
            }
            Err(_) => {
                check_not_rounded(text)?;
                let sum = Sum::parse(self.rules, text)?;
                let heaps: Vec<_> = sum.parts().iter().flatten().copied().collect();
                if let Some(contest) = &mut self.contest
                    && contest.record_case(&heaps)?.len() < heaps.len()
                {
                    bail!("with --contest=inline, a case cannot be a sum");
                }
                self.has_only_bare_numbers = false;
                self.check_heap_count(text, heaps.len())?;
                self.cases.push_back((self.line_number, Case::Sum(sum)));
                Ok(())
            }
        }
    }

    /// Records the `numbers` that were parsed from `text` as a position or a count.
    fn push_numbers(&mut self, text: &str, numbers: &[u64]) -> Result<()> {
        check_not_rounded(text)?;
        let has_heaps = !self.rules.game().is_counting();
        let is_bare = numbers.len() == 1 && !text.contains(['(', '[', '（']);
        let mut heaps = numbers;
        if let Some(contest) = &mut self.contest {
            if is_bare && contest.record_count(numbers[0], has_heaps)? {
                return Ok(());
            }
            heaps = contest.record_case(numbers)?;
        }
        let position = Position::new(self.rules, heaps);
        if self.has_only_bare_numbers
            && self.contest.is_none()
            && self.header.is_none()
            && has_heaps
        {
            let follows_bare_number = heaps.len() > 1 && self.last_heap_count.is_some();
            if follows_bare_number || (is_bare && position.is_err()) {
                bail!(UndeclaredContestError);
            }
            self.has_only_bare_numbers = is_bare;
        }
        self.check_heap_count(text, heaps.len())?;
        self.cases.push_back((self.line_number, Case::Position(position?)));
        Ok(())
    }

    /// Checks `heap_count` against the header or, if `text` has an empty cell, the previous case.
    fn check_heap_count(&mut self, text: &str, heap_count: usize) -> Result<()> {
        let has_empty_cell =
            || text.starts_with('\t') || text.contains("\t\t") || text.ends_with([',', ';', '\t']);
        let last_count = self.last_heap_count.replace(heap_count);
        let expected = (self.header.as_ref().and_then(Header::get_heap_count))
            .or(last_count.filter(|&last_count| heap_count < last_count && has_empty_cell()));
        if let Some(expected) = expected.filter(|&expected| expected != heap_count) {
            bail!("{heap_count} heaps where {expected} were expected; write 0 for an empty heap");
        }
        Ok(())
    }

    /// Checks that the input did not end early.
    pub fn check_end_of_input(&mut self) -> Result<()> {
        if let Some(line_count @ 1..) = self.header.as_ref().map(Header::pending_line_count) {
            bail!("line {}: a quote is not closed", self.line_number + 1 - line_count as u64);
        }
        self.contest.as_mut().map_or(Ok(()), Contest::check_final_counts)
    }
}

/// Returns whether most tokens of `line` are words. Otherwise it is a case, perhaps with a typo.
fn is_mostly_words(line: &str) -> bool {
    let tokens = split_comment(line).0.split(|c: char| !c.is_alphanumeric());
    let initials = tokens.filter_map(|token| token.chars().next());
    initials.map(|c| if c.is_numeric() { -1 } else { 1 }).sum::<i64>() > 0
}
