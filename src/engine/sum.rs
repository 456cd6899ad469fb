//! Disjunctive sums of positions.

use std::fmt;
use std::ops::ControlFlow;
use std::str::FromStr;

use super::notation::{check_plus_signs, split_summands};
use super::ruleset::collect_moves;
use super::tables::Scope;
use super::{IllegalMove, Move, NotationError, Outcome, Position, PositionError, Rules, Solver};

/// The maximum number of parts in a [`Sum`].
pub const MAX_PARTS: usize = 16;

/// A disjunctive sum: each move is made in exactly one part. A sum of one part is that position.
///
/// ```
/// use distributive_nim::engine::{Outcome, Solver, Sum};
///
/// let sum: Sum = "(1,2,4) + (3,4,5) + (7)".parse()?;
/// let analysis = Solver::new().analyze_sum(&sum);
/// assert_eq!(analysis.values, [Some(0), Some(3), Some(7)]);
/// assert_eq!((analysis.grundy, analysis.outcome), (Some(4), Some(Outcome::N)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Sum {
    /// Never empty.
    parts: Vec<Position>,
}

/// A move in one part of a [`Sum`].
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SumMove {
    /// The index of the part.
    pub part: usize,
    /// The move in that part.
    pub play: Move,
}

/// The exact results that are known for a sum.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SumAnalysis {
    /// `None` if a part exceeds the budget and no move is known to win.
    pub outcome: Option<Outcome>,
    /// The Grundy value of each part; `None` in misère play, and if the part exceeds the budget.
    pub values: Vec<Option<u64>>,
    /// The XOR of `values`.
    pub grundy: Option<u64>,
    /// Moves that lead to a P-position. Some may raise the value of their part.
    pub winning_moves: Vec<SumMove>,
    /// Whether `winning_moves` is exhaustive.
    pub complete: bool,
}

impl SumAnalysis {
    /// Returns the value of `part` after a winning move in it: the XOR of the other parts.
    pub fn target(&self, part: usize) -> Option<u64> {
        let mut others = self.values.iter().enumerate().filter(|&(index, _)| index != part);
        others.try_fold(0, |xor, (_, &value)| Some(xor ^ value?))
    }
}

impl Sum {
    /// Creates the sum of `parts`, which may be of different games.
    ///
    /// # Errors
    /// Returns [`PositionError`] if `parts` is empty or longer than [`MAX_PARTS`], or if the last
    /// move loses in one of several parts.
    pub fn new(parts: Vec<Position>) -> Result<Self, PositionError> {
        match parts.len() {
            0 => Err(NotationError::Empty.into()),
            1 => Ok(Self { parts }),
            count if count > MAX_PARTS => Err(PositionError::TooManyParts),
            _ if parts.iter().any(|part| part.rules().last_move_loses()) => {
                Err(PositionError::MisereSum)
            }
            _ => Ok(Self { parts }),
        }
    }

    /// Parses `text` as one position, or as positions joined by `+`. Among several parts, a single
    /// heap that is not a position under `rules` is a heap of Nim.
    ///
    /// # Errors
    /// Returns the errors of [`Position::parse`] and [`Sum::new`], [`PositionError::EmptyPart`] for
    /// a `+` without an operand, and [`NotationError::AmbiguousPlus`] for one that could be
    /// addition.
    pub fn parse(rules: Rules, text: &str) -> Result<Self, PositionError> {
        let texts = split_summands(text)?;
        if texts.len() == 1 {
            return Position::parse(rules, text).map(Self::from);
        }
        if rules.last_move_loses() {
            return Err(PositionError::MisereSum);
        }
        check_plus_signs(&texts)?;
        let parse_part = |text| match Position::parse(rules, text) {
            Err(PositionError::HeapCount { found: 1, .. }) => Position::parse(Rules::NIM, text),
            Err(PositionError::Notation(NotationError::Empty)) => Err(PositionError::EmptyPart),
            parsed => parsed,
        };
        Self::new(texts.into_iter().map(parse_part).collect::<Result<_, _>>()?)
    }

    /// Returns the parts, of which there is at least one.
    pub fn parts(&self) -> &[Position] {
        &self.parts
    }

    /// Returns the position if there is only one part.
    pub fn single(&self) -> Option<&Position> {
        match &self.parts[..] {
            [position] => Some(position),
            _ => None,
        }
    }

    /// Returns the sum after `step`.
    ///
    /// # Errors
    /// Returns [`IllegalMove`] if `step.part` is out of range, or the move is illegal in that part.
    pub fn play(&self, step: &SumMove) -> Result<Self, IllegalMove> {
        let mut parts = self.parts.clone();
        let part = parts.get_mut(step.part).ok_or(NotationError::NotAMove)?;
        *part = part.play(&step.play)?;
        Ok(Self { parts })
    }
}

impl From<Position> for Sum {
    fn from(position: Position) -> Self {
        Self { parts: vec![position] }
    }
}

impl FromStr for Sum {
    type Err = PositionError;

    /// Parses a sum of distributive Nim. [`Sum::parse`] accepts other rules.
    fn from_str(text: &str) -> Result<Self, Self::Err> {
        Self::parse(Rules::DISTRIBUTIVE, text)
    }
}

impl fmt::Display for Sum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.parts[0].fmt(f)?;
        self.parts[1..].iter().try_for_each(|part| write!(f, " + {part}"))
    }
}

impl Solver {
    /// Returns the values of the parts of `sum`, its outcome and its winning moves, within one
    /// budget.
    pub fn analyze_sum(&self, sum: &Sum) -> SumAnalysis {
        let needs_values = !sum.parts.iter().all(Position::is_p_by_theorem);
        let solver = self.preload_tables(sum.parts(), needs_values, Scope::Position);
        let values: Vec<_> = sum.parts.iter().map(|part| solver.grundy(part)).collect();
        let grundy = values.iter().try_fold(0, |xor, &value| Some(xor ^ value?));
        let mut analysis =
            SumAnalysis { outcome: None, values, grundy, winning_moves: vec![], complete: true };
        for (index, part) in sum.parts.iter().enumerate() {
            let ruleset = part.ruleset();
            let (moves, complete) = collect_moves(|visit| match analysis.target(index) {
                // A move to value 0 is a winning move of the part, which needs no Grundy table.
                Some(0) => ruleset.visit_winning_moves(&solver, part, visit),
                // No option has the value of its position.
                target @ Some(_) if target == analysis.values[index] => ControlFlow::Continue(true),
                Some(value) => ruleset.visit_moves_to_value(&solver, part, value, visit),
                None => ControlFlow::Continue(false),
            });
            analysis
                .winning_moves
                .extend(moves.into_iter().map(|play| SumMove { part: index, play }));
            analysis.complete &= complete;
        }
        analysis.outcome = match (sum.single(), grundy) {
            (Some(position), _) => solver.outcome(position),
            (None, Some(0)) => Some(Outcome::P),
            (None, Some(_)) => Some(Outcome::N),
            (None, None) => analysis.winning_moves.first().map(|_| Outcome::N),
        };
        analysis
    }
}
