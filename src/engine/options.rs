//! Lists a position's options with their Grundy values.

use std::collections::BTreeSet;

use super::tables::Scope;
use super::{Move, Position, Solver, Sum, SumMove, distribution};

/// The maximum number of moves examined to list options.
pub const MAX_OPTIONS: u64 = 100_000;

/// The options of a position or a sum, with their Grundy values.
///
/// ```
/// use distributive_nim::engine::{Position, Rules, Solver};
///
/// let options = Solver::new().options(&Position::new(Rules::NIM, &[2, 3])?.into())?;
/// assert!(options.moves.iter().map(|option| option.1).eq([2, 3, 0, 3, 2]));
/// assert_eq!(options.mex(), 1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Options {
    /// Each part's [distinct moves](Position::distinct_moves), with the Grundy value of the whole
    /// sum after each.
    pub moves: Vec<(SumMove, u64)>,
}

impl Options {
    /// Returns the set of values that occur.
    pub fn values(&self) -> BTreeSet<u64> {
        self.moves.iter().map(|&(_, value)| value).collect()
    }

    /// Returns the smallest value that does not occur, which is the Grundy value.
    pub fn mex(&self) -> u64 {
        self.values().into_iter().zip(0..).take_while(|(value, index)| value == index).count()
            as u64
    }
}

/// The error for options that cannot be listed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[allow(missing_docs, reason = "each variant's message documents it")]
pub enum OptionsError {
    #[error("Grundy values do not add in misère play, so they are not given")]
    Misere,
    #[error("there are more than {MAX_OPTIONS} moves to list")]
    TooMany,
    #[error("the values are past the budget")]
    PastBudget,
}

impl Position {
    /// Returns one move for each option up to the order of heaps, or `None` if that requires
    /// examining more than [`MAX_OPTIONS`] moves.
    pub fn distinct_moves(&self) -> Option<Vec<Move>> {
        if !self.can_distribute() {
            return (self.move_count() <= MAX_OPTIONS).then(|| self.dedup_takes(self.moves()));
        }
        let move_count =
            distribution::count_largest_heap_splits(self).saturating_add(self.remaining());
        let takes = super::heap_rules::list_takes(self);
        (move_count <= MAX_OPTIONS)
            .then(|| self.dedup_takes(takes.chain(distribution::list_distinct(self))))
    }

    /// Collects `moves` without the takes from a heap that equals an earlier heap.
    fn dedup_takes(&self, moves: impl Iterator<Item = Move>) -> Vec<Move> {
        let mut sizes = BTreeSet::new();
        let is_first: Vec<_> = self.heaps().iter().map(|size| sizes.insert(size)).collect();
        moves
            .filter(|play| !matches!(play, Move::Take { heap, .. } if !is_first[heap.index()]))
            .collect()
    }
}

impl Solver {
    /// Returns every distinct option of `sum` with its Grundy value. In 21, saying 21 is not an
    /// option.
    ///
    /// # Errors
    /// Returns [`OptionsError::Misere`] in misère play, [`OptionsError::TooMany`] for more than
    /// [`MAX_OPTIONS`] moves, and [`OptionsError::PastBudget`] if a value exceeds the budget.
    pub fn options(&self, sum: &Sum) -> Result<Options, OptionsError> {
        let parts = sum.parts();
        if parts.iter().any(|part| part.rules().is_misere()) {
            return Err(OptionsError::Misere);
        }
        let mut part_moves: Vec<Vec<Move>> = Vec::new();
        for part in parts {
            part_moves.push(part.distinct_moves().ok_or(OptionsError::TooMany)?);
            if part_moves.iter().map(Vec::len).sum::<usize>() as u64 > MAX_OPTIONS {
                return Err(OptionsError::TooMany);
            }
        }
        let solver = self.preload_tables(parts, true, Scope::Position);
        let get_value =
            |position: &Position| solver.grundy(position).ok_or(OptionsError::PastBudget);
        let mut moves = Vec::new();
        for (part, part_moves) in part_moves.into_iter().enumerate() {
            let mut others = parts.iter().enumerate().filter(|&(other, _)| other != part);
            let others_xor = others.try_fold(0, |xor, (_, other)| Ok(xor ^ get_value(other)?))?;
            // A table that stores only one position still has the values of its options.
            let table = solver.get_grundy_table(&parts[part]);
            for play in part_moves {
                let next = parts[part].apply_unchecked(&play);
                if !(next.is_over() && next.rules().last_move_loses()) {
                    let value = match &table {
                        Some(table) => table.get(&next.sorted()),
                        None => get_value(&next)?,
                    };
                    moves.push((SumMove { part, play }, others_xor ^ value));
                }
            }
        }
        Ok(Options { moves })
    }
}
