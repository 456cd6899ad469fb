//! Tournaments. `operations`, `league` and `series` serve members, and `lifecycle` advances them.

mod league;
mod lifecycle;
mod lookup;
mod operations;
mod pairings;
mod reminders;
mod series;

pub use league::*;
pub use lookup::*;
pub use operations::*;
pub use reminders::*;
pub use series::*;
