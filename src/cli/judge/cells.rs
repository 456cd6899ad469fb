//! CSV records, and numbers as spreadsheets write them.

use std::borrow::Cow;
use std::io::{Cursor, SeekFrom};

use anyhow::{Result, bail};

use crate::cli::text::truncate_input;
use crate::engine::narrow;

/// The maximum number of lines in one record.
const MAX_RECORD_LINES: usize = 1000;

/// The prefixes of a spreadsheet's error values, after their `#`.
const CELL_ERRORS: [&str; 9] =
    ["N/A", "DIV/0", "NAME?", "NULL!", "NUM!", "REF!", "VALUE!", "SPILL!", "ERROR!"];

/// Spreadsheets switch to scientific notation, and round, from this exponent.
const MIN_SPREADSHEET_EXPONENT: usize = 11;

/// Splits lines into CSV records. Lines are pushed, because the caller counts them and skips
/// comments.
pub struct RecordReader {
    /// `None` if whitespace separates the cells.
    delimiter: Option<char>,
    reader: csv::Reader<Cursor<Vec<u8>>>,
    record: csv::StringRecord,
    /// The number of lines so far in a record that has an open quote.
    pending_line_count: usize,
}

impl RecordReader {
    pub fn new(delimiter: Option<char>) -> Self {
        // `push_line` replaces a delimiter that is not one byte with a tab.
        let byte = delimiter.filter(char::is_ascii).map_or(b'\t', |delimiter| delimiter as u8);
        let mut builder = csv::ReaderBuilder::new();
        let reader = builder.delimiter(byte).has_headers(false).flexible(true);
        let (reader, record) = (reader.from_reader(Cursor::default()), csv::StringRecord::new());
        Self { delimiter, reader, record, pending_line_count: 0 }
    }

    pub fn delimiter(&self) -> Option<char> {
        self.delimiter
    }

    pub fn pending_line_count(&self) -> usize {
        self.pending_line_count
    }

    /// Appends `line` to the current record. Returns the record, or `None` if a quote is still open.
    pub fn push_line(&mut self, line: &str) -> Result<Option<&csv::StringRecord>> {
        let has_quote = line.contains('"');
        let line: Cow<str> = match self.delimiter {
            None => line.split_whitespace().collect::<Vec<_>>().join("\t").into(),
            Some(delimiter) if !delimiter.is_ascii() => line.replace(delimiter, "\t").into(),
            // CSV has no padding before an opening quote, but people type it.
            Some(d) if has_quote => line.replace(&format!("{d} \""), &format!("{d}\"")).into(),
            Some(_) => line.into(),
        };
        let buffer = self.reader.get_mut().get_mut();
        match buffer.last_mut() {
            Some(line_feed) if self.pending_line_count > 0 => *line_feed = b' ',
            _ => buffer.clear(),
        }
        buffer.extend(line.bytes().chain(*b"\n"));
        if self.pending_line_count >= MAX_RECORD_LINES || buffer.len() > super::MAX_LINE_BYTES {
            bail!("a quote is not closed after {} lines", self.pending_line_count);
        }
        if has_quote || self.pending_line_count == 0 {
            self.reader.seek_raw(SeekFrom::Start(0), csv::Position::new())?;
            self.reader.read_record(&mut self.record)?;
        }
        // The only line feed is the last byte, so a cell contains it only if its quote is open.
        let is_open = self.record.as_slice().ends_with('\n');
        // The reader accepts a stray quote, which would hide the rows up to the next quote.
        let has_stray_quote =
            || self.reader.get_ref().get_ref().iter().filter(|&&b| b == b'"').count() % 2 == 1;
        if !is_open && self.pending_line_count > 0 && has_stray_quote() {
            bail!("a quote in the previous {} lines is not closed", self.pending_line_count);
        }
        self.pending_line_count = if is_open { self.pending_line_count + 1 } else { 0 };
        Ok((!is_open).then_some(&self.record))
    }
}

/// Returns the `text` before a `#`, and the comment after it.
pub fn split_comment(text: &str) -> (&str, Option<&str>) {
    match text.split_once('#') {
        Some((before, comment)) if !CELL_ERRORS.iter().any(|error| comment.starts_with(error)) => {
            (before, Some(comment))
        }
        _ => (text, None),
    }
}

/// Returns `cell` without its thousands separators, if it is one number with digit groups. A comma
/// is such a separator only if `allows_comma` is set.
pub fn remove_digit_grouping(cell: &str, allows_comma: bool) -> Option<String> {
    let is_separator =
        |c: char| c.is_whitespace() || c == '\'' || (allows_comma && narrow(c) == ',');
    let is_group = |group: &str| group.chars().all(|c| narrow(c).is_ascii_digit());
    let (first, rest) = cell.trim().split_once(is_separator)?;
    let is_grouped = is_group(first)
        && (1..=3).contains(&first.chars().count())
        && rest.split(is_separator).all(|group| is_group(group) && group.chars().count() == 3);
    is_grouped.then(|| cell.replace(is_separator, ""))
}

/// Checks that `text` has no number such as `1.23457E+11`, whose last digits a program has dropped.
/// A typed `1.5e6`, with an unsigned exponent, is exact.
pub fn check_not_rounded(text: &str) -> Result<()> {
    if !text.as_bytes().contains(&b'+') {
        return Ok(());
    }
    for token in text.split(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '.' | '+')) {
        if let Some((mantissa, exponent)) = token.split_once("E+").or(token.split_once("e+"))
            && let Ok(exponent) = exponent.parse::<usize>()
            && let decimal_count = mantissa.split_once('.').map_or(0, |(_, digits)| digits.len())
            && exponent > decimal_count
            && (decimal_count > 1 || (token.contains('E') && exponent >= MIN_SPREADSHEET_EXPONENT))
        {
            bail!(
                "{:?} may have been rounded by a spreadsheet; save it with all its digits, or remove the + if it is exact",
                truncate_input(token)
            );
        }
    }
    Ok(())
}
