//! A file's header, which selects the heap columns of each row.

use anyhow::{Context, Result, bail};

use super::cells::{RecordReader, check_not_rounded, remove_digit_grouping, split_comment};
use crate::cli::text::truncate_input;
use crate::engine::{Heap, Heaps, NotationError, narrow, read_numbers};

const DELIMITERS: [char; 5] = [',', ';', '\t', '|', '、'];

/// A column whose name has one of these prefixes holds heaps.
const HEAP_PREFIXES: [&str; 5] = ["heap", "pile", "position", "山", "局面"];

/// A column whose name has one of these prefixes holds whole positions.
const POSITION_PREFIXES: [&str; 4] = ["heaps", "piles", "position", "局面"];

/// A column with one of these names is skipped. An index often has no name.
const SKIPPED_NAMES: [&str; 23] = [
    "",
    "id",
    "index",
    "no",
    "case",
    "unnamed0",
    "name",
    "grundy",
    "outcome",
    "result",
    "expected",
    "note",
    "notes",
    "comment",
    "remarks",
    "memo",
    "備考",
    "番号",
    "結果",
    "勝敗",
    "名前",
    "メモ",
    "グランディ数",
];

/// A row with one of these in a skipped column may aggregate the other rows.
const AGGREGATE_LABELS: [&str; 12] = [
    "total",
    "totals",
    "grandtotal",
    "subtotal",
    "sum",
    "average",
    "mean",
    "合計",
    "総計",
    "小計",
    "計",
    "平均",
];

const AGGREGATE_ROW_MESSAGE: &str =
    "the row looks like a total or an average; delete it, or start it with #";

/// The heap columns of a row.
pub enum Row {
    /// The row is empty, holds totals, or continues on the next line.
    Skipped,
    /// One number from each of several columns.
    Heaps(Heaps),
    /// The cell of the only heap column, which may hold a position or a sum.
    Text(String),
}

pub struct Header {
    reader: RecordReader,
    column_count: usize,
    /// The index of each heap's column.
    heap_columns: Vec<usize>,
    /// Whether a heap column is named for whole positions.
    has_position_column: bool,
    /// The sum of each heap column so far.
    totals: Heaps,
    /// Whether the previous row starts with an id or a name. A row of totals may have none.
    has_row_ids: bool,
}

impl Header {
    /// Parses `line` as a header whose heap columns are `columns` or, if that is empty, those with
    /// a known name. An unknown name is then an error, because its column may hold heaps.
    pub fn parse(line: &str, columns: &[String]) -> Result<Self> {
        let delimiter = line.chars().find(|&c| DELIMITERS.contains(&narrow(c)));
        let mut reader = RecordReader::new(delimiter);
        let cells = reader.push_line(line)?.context("a quote in the header is not closed")?;
        let names: Vec<_> = cells.iter().map(normalize_name).collect();
        let heap_columns = match columns {
            [] => detect_heap_columns(cells, &names)?,
            _ => find_named_columns(columns, &names, line)?,
        };
        let has_position_column = heap_columns
            .iter()
            .any(|&index| POSITION_PREFIXES.iter().any(|prefix| names[index].starts_with(prefix)));
        let totals = Heaps::from_elem(0, heap_columns.len());
        Ok(Self {
            reader,
            column_count: names.len(),
            heap_columns,
            has_position_column,
            totals,
            has_row_ids: false,
        })
    }

    /// Returns the number of heaps in each row, or `None` if one column holds them all.
    pub fn get_heap_count(&self) -> Option<usize> {
        Some(self.heap_columns.len()).filter(|&count| count > 1)
    }

    /// Returns whether several columns are each named for one heap, unlike the words of a title such
    /// as "heap positions".
    pub fn has_separate_heaps(&self) -> bool {
        self.heap_columns.len() > 1 && !self.has_position_column
    }

    /// Returns the number of lines so far in a row that has an open quote.
    pub fn pending_line_count(&self) -> usize {
        self.reader.pending_line_count()
    }

    /// Returns whether `line` needs [`Self::parse_row`]. Otherwise all its numbers are heaps, in
    /// order, and it may use any separator.
    pub fn requires_cells(&self, line: &str) -> bool {
        self.pending_line_count() > 0
            || !self.heap_columns.iter().copied().eq(0..self.column_count)
            || !line.is_ascii() && line.contains(['\u{a0}', '\u{202f}'])
            || line.as_bytes().contains(&b'"')
    }

    /// Returns whether the comment `line` could also be a row whose first cell is an id such as `#2`.
    pub fn could_be_numbered_row(&self, line: &str) -> bool {
        let is_delimiter = |c: char| self.reader.delimiter().map_or(c.is_whitespace(), |d| c == d);
        let cells: Vec<_> = line.trim().split(is_delimiter).collect();
        let is_id = |cell: &str| cell.strip_prefix('#').is_some_and(|id| id.parse::<u64>().is_ok());
        !self.heap_columns.contains(&0)
            && cells.len() >= self.column_count
            && is_id(cells[0].trim())
    }

    /// Returns the heap columns of the row that ends with `line`.
    pub fn parse_row(&mut self, line: &str) -> Result<Row> {
        // Where semicolons separate cells, the comma is a decimal point.
        let allows_comma = self.reader.delimiter() != Some(';');
        let Some(record) = self.reader.push_line(line)? else { return Ok(Row::Skipped) };
        let is_blank = |index: &usize| record[*index].trim().is_empty();
        let Some(last_index) = (0..record.len()).rfind(|index| !is_blank(index)) else {
            return Ok(Row::Skipped);
        };
        if last_index >= self.column_count {
            bail!("{} cells where the header has {}", last_index + 1, self.column_count);
        }
        let get_cell = |index: usize| split_comment(record.get(index).unwrap_or_default()).0.trim();
        let label_index = (0..record.len()).find(|&index| {
            !self.heap_columns.contains(&index) && is_aggregate_label(&record[index])
        });
        let has_leading_label = label_index.is_some_and(|index| index < self.heap_columns[0]);

        let has_row_id = !self.heap_columns.contains(&0) && !is_blank(&0);
        let lacks_row_id = std::mem::replace(&mut self.has_row_ids, has_row_id) && !has_row_id;

        if let [index] = self.heap_columns[..] {
            let cell = get_cell(index);
            if has_leading_label && !self.has_position_column {
                bail!(AGGREGATE_ROW_MESSAGE);
            } else if cell.is_empty() {
                bail!("column {} is empty", index + 1);
            } else if !self.has_position_column
                && remove_digit_grouping(cell, true).is_some()
                && !cell.contains(' ')
            {
                bail!(NotationError::DigitGrouping);
            }
            return Ok(Row::Text(cell.to_owned()));
        }
        let heaps =
            self.heap_columns.iter().map(|&index| parse_heap(get_cell(index), allows_comma));
        match heaps.collect::<Result<Heaps>>() {
            Ok(heaps) if label_index.is_some() && heaps == self.totals => Ok(Row::Skipped),
            Ok(heaps) if lacks_row_id && heaps == self.totals => bail!(AGGREGATE_ROW_MESSAGE),
            _ if has_leading_label => bail!(AGGREGATE_ROW_MESSAGE),
            heaps => {
                let heaps = heaps?;
                for (total, &size) in self.totals.iter_mut().zip(&heaps) {
                    *total = total.saturating_add(size);
                }
                Ok(Row::Heaps(heaps))
            }
        }
    }
}

/// Parses a `cell` that holds exactly one heap.
fn parse_heap(cell: &str, allows_comma: bool) -> Result<u64> {
    if cell.bytes().all(|byte| byte.is_ascii_digit())
        && let Ok(size) = cell.parse()
    {
        return Ok(size);
    }
    check_not_rounded(cell)?;
    match read_numbers(remove_digit_grouping(cell, allows_comma).as_deref().unwrap_or(cell)) {
        Ok(heaps) if heaps.len() == 1 => Ok(heaps[0]),
        Ok(_) => bail!("{:?} is not one whole number", truncate_input(cell)),
        Err(NotationError::Empty) => bail!("a heap is missing; write 0 for an empty heap"),
        Err(error) => bail!(error),
    }
}

/// Returns the letters and digits of `name`, in half-width lower case. Undecodable bytes remain, so
/// that such a name is unknown rather than empty.
fn normalize_name(name: &str) -> String {
    let is_kept = |c: &char| c.is_alphanumeric() || *c == char::REPLACEMENT_CHARACTER;
    name.chars().map(narrow).filter(is_kept).flat_map(char::to_lowercase).collect()
}

fn is_aggregate_label(cell: &str) -> bool {
    let may_be_label = cell.len() <= 16 && cell.trim_start().starts_with(char::is_alphabetic);
    may_be_label && AGGREGATE_LABELS.contains(&normalize_name(cell).as_str())
}

/// Returns the index in `names` of each of `columns`. An error quotes the header's `line`.
fn find_named_columns(columns: &[String], names: &[String], line: &str) -> Result<Vec<usize>> {
    let mut indices = Vec::new();
    for column in columns {
        let (name, quoted) = (normalize_name(column), truncate_input(column));
        let mut matches = (0..names.len()).filter(|&index| names[index] == name);
        match (matches.next(), matches.next()) {
            (Some(index), None) if !indices.contains(&index) => indices.push(index),
            (Some(_), None) => bail!("--columns names {quoted:?} twice"),
            (Some(_), Some(_)) => bail!("the header has several columns named {quoted:?}"),
            (None, _) => bail!(
                "--columns names {quoted:?}, which is not in the header {:?}",
                truncate_input(line)
            ),
        }
    }
    Ok(indices)
}

/// Returns the indices of the heap columns among `cells`, whose normalized names are `names`.
fn detect_heap_columns(cells: &csv::StringRecord, names: &[String]) -> Result<Vec<usize>> {
    const ADVICE: &str = "name the heap columns with --columns, or start a title with #";
    let indices: Vec<_> =
        (0..names.len()).filter(|&index| !SKIPPED_NAMES.contains(&&names[index][..])).collect();
    match indices.iter().find(|&&index| !is_heap_name(&names[index], indices.len())) {
        Some(&index) => bail!(
            "{:?} is neither a number nor a known column; {ADVICE}",
            truncate_input(cells[index].trim())
        ),
        None if indices.is_empty() => bail!("no column of the header is a heap; {ADVICE}"),
        None => Ok(indices),
    }
}

/// Returns whether `name` is like `heap2` or `h2`, or is one of `heap_count` letters that start at
/// a or end at z.
fn is_heap_name(name: &str, heap_count: usize) -> bool {
    let last_letters = 26usize.saturating_sub(heap_count)..26;
    let is_letter = |index| Heap::new(index).to_string().eq_ignore_ascii_case(name);
    let suffix = name.strip_prefix(|c: char| c.is_ascii_alphabetic());
    HEAP_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
        || suffix.is_some_and(|suffix| suffix.parse::<u32>().is_ok())
        || (0..heap_count).chain(last_letters).any(is_letter)
}
