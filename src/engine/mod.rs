//! Positions, legal moves, notation, solving and opponents.
//!
//! The engine does no I/O and depends on no other module. It builds alone with
//! `--no-default-features`.
//!
//! ```
//! use distributive_nim::engine::{Outcome, Position, Rules, Solver};
//!
//! let solver = Solver::new();
//! let position = Position::parse(Rules::DISTRIBUTIVE, "1 2 3")?;
//! let analysis = solver.analyze(&position);
//! assert_eq!(analysis.outcome, Some(Outcome::N));
//! assert_eq!(analysis.grundy, Some(5));
//!
//! let next = position.play(&position.parse_move("3 0 3")?)?;
//! assert_eq!(next.to_string(), "(3, 0, 3)");
//! assert_eq!(solver.outcome(&next), Some(Outcome::P));
//!
//! // The error names the cause.
//! let error = next.parse_move("B 1").unwrap_err();
//! assert_eq!(error.to_string(), "heap B is empty");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod distribution;
mod games;
mod heap_rules;
mod heaps;
mod moves;
mod multiset;
mod notation;
mod opponent;
mod options;
mod pairs;
mod position;
mod reason;
mod rules;
mod ruleset;
mod slice;
mod solver;
mod start;
mod sum;
mod table;
mod tables;
mod takes;
mod theorem;

pub use games::{Game, ParseGameError};
pub use heaps::Heaps;
pub use moves::{Heap, IllegalMove, Move};
pub use notation::{MAX_TEXT, MAX_TYPED_HEAPS, NotationError, narrow, read_numbers};
pub use opponent::{Level, ParseLevelError};
pub use options::{MAX_OPTIONS, Options, OptionsError};
pub use position::{MAX_HEAP, MAX_NIM_HEAPS, MAX_TOTAL, Position, PositionError};
/// The version of `rand` whose generators [`Solver::choose`] takes.
pub use rand;
pub use reason::Reason;
pub use rules::{Rules, RulesError, Variant};
pub use slice::Slice;
pub use solver::{Analysis, Outcome, Solver};
pub use start::Unplayable;
pub use sum::{MAX_PARTS, Sum, SumAnalysis, SumMove};
pub use table::{Summary, Table, TableError};
pub use tables::{Budget, MAX_SUBTRACTION_TABLE_LEN, Period, SubtractionTable};
pub use takes::{MAX_TAKE, MAX_TAKE_COUNT, Takes, TakesError};
pub use theorem::Purity;
