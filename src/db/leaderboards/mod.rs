//! Results, standings, rankings and podiums.

mod podiums;
mod rankings;
mod results;
mod standings;

pub use standings::*;
