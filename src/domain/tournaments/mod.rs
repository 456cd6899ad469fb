//! Tournaments. `state` holds the data, `schedule` advances it, and each format makes its pairings.

mod arena;
mod datetime_parser;
mod error;
mod jobs;
mod league;
mod pairing;
mod plan;
mod results;
mod rounds;
mod schedule;
mod series;
mod standings;
mod state;
#[cfg(test)]
mod tests;

pub use datetime_parser::*;
pub use error::*;
pub use jobs::*;
pub use plan::*;
pub use series::*;
pub use standings::*;
pub use state::*;
