//! The counts in a programming contest's input: of its cases, and of each case's heaps.

use anyhow::{Result, bail};
use clap::ValueEnum;

/// After this many cases that all may start with a count, the layout is reported as ambiguous.
const MAX_AMBIGUOUS_CASES: u64 = 100;

/// The error for input without `--contest` whose first lines may be counts.
#[derive(Debug, thiserror::Error)]
#[error(
    "the file starts with a lone number. If that is a count, add --contest; if it is one heap, write it like (5)"
)]
pub struct UndeclaredContestError;

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ContestLayout {
    /// `cases` or `heaps`, whichever fits; a file that may be `inline` is refused
    Auto,
    /// The first line counts the cases, and a line before a case may count its heaps
    Cases,
    /// A line before each case counts its heaps, and nothing counts the cases
    Heaps,
    /// The first line may count the cases, and each case starts with the count of its heaps
    Inline,
}

/// Separates a contest's counts from its cases, and checks them.
pub struct Contest {
    layout: ContestLayout,
    expected_case_count: Option<u64>,
    case_count: u64,
    /// The heap count on the previous line.
    expected_heap_count: Option<u64>,
    /// Whether each case so far followed its heap count, so that the first line may be one.
    may_omit_case_count: bool,
    /// Whether each case so far starts with the count of its other numbers.
    may_be_inline: bool,
    /// Whether a count of 0 has ended the input.
    is_terminated: bool,
}

impl Contest {
    pub fn new(layout: ContestLayout) -> Self {
        Self {
            layout,
            expected_case_count: None,
            case_count: 0,
            expected_heap_count: None,
            may_omit_case_count: layout == ContestLayout::Auto,
            may_be_inline: layout == ContestLayout::Auto,
            is_terminated: false,
        }
    }

    /// Returns whether the cases so far may have been misread, so that none can be answered yet.
    pub fn is_ambiguous(&self) -> bool {
        self.may_be_inline
    }

    /// Records a line that holds only `number`, and returns whether it is a count. Unless the game
    /// `has_heaps`, only the first line is one.
    pub fn record_count(&mut self, number: u64, has_heaps: bool) -> Result<bool> {
        self.check_not_terminated()?;
        let is_first_line = self.case_count == 0 && self.expected_case_count.is_none();
        if is_first_line && self.layout != ContestLayout::Heaps {
            self.expected_case_count = Some(number);
        } else if !has_heaps || self.expected_heap_count.is_some() {
            return Ok(false);
        } else if number == 0 {
            self.is_terminated = true;
        } else if self.layout == ContestLayout::Inline {
            return Ok(false);
        } else {
            self.expected_heap_count = Some(number);
        }
        Ok(true)
    }

    /// Checks a case's `numbers` against the counts, and returns those that are heaps.
    pub fn record_case<'a>(&mut self, numbers: &'a [u64]) -> Result<&'a [u64]> {
        self.check_not_terminated()?;
        self.case_count += 1;
        let (heaps, heap_count) = match (self.layout, numbers) {
            (ContestLayout::Inline, [count, heaps @ ..]) => (heaps, Some(*count)),
            _ => (numbers, self.expected_heap_count.take()),
        };
        let actual_count = heaps.len() as u64;
        let preceding_number =
            heap_count.or(self.expected_case_count.filter(|_| self.case_count == 1));
        self.may_omit_case_count &=
            preceding_number == Some(actual_count) && heap_count.is_some() == (self.case_count > 1);
        self.may_be_inline &=
            heap_count.is_none() && actual_count > 1 && heaps.first() == Some(&(actual_count - 1));
        if self.may_be_inline && self.case_count >= MAX_AMBIGUOUS_CASES {
            return Err(build_ambiguity_error());
        }
        match (self.expected_case_count, heap_count) {
            (_, Some(count)) if count != actual_count => {
                bail!("{actual_count} heaps where the count is {count}")
            }
            (None, None) if self.layout == ContestLayout::Heaps => {
                bail!("with --contest=heaps, a line before each case must count its heaps")
            }
            (None, None) if self.may_be_inline => Err(build_ambiguity_error()),
            (None, None) => bail!("with --contest, the first line must be the number of cases"),
            (Some(count), _) if self.case_count > count && !self.may_omit_case_count => {
                bail!("more cases than the {count} that the first line announces")
            }
            _ => Ok(heaps),
        }
    }

    fn check_not_terminated(&self) -> Result<()> {
        if self.is_terminated {
            bail!("the input continues after the count of 0 that ends it");
        }
        Ok(())
    }

    /// Checks the counts at the end of the input.
    pub fn check_final_counts(&mut self) -> Result<()> {
        let (expected, actual) = (self.expected_case_count, self.case_count);
        if self.expected_heap_count.is_some() {
            bail!(
                "the file ends with a count that has no case; see --contest in dnim judge --help"
            );
        }
        if let Some(expected) = expected
            && expected > actual
            && !(self.may_omit_case_count && actual > 0)
        {
            bail!("the first line announces {expected} cases, but the file has {actual}");
        }
        if std::mem::take(&mut self.may_be_inline) && actual > 0 && expected == Some(actual) {
            return Err(build_ambiguity_error());
        }
        Ok(())
    }
}

fn build_ambiguity_error() -> anyhow::Error {
    anyhow::anyhow!(
        "each case starts with the count of its other numbers. If that is a count, use --contest=inline; if it is a heap, use --contest=cases"
    )
}
