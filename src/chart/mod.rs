//! Renders charts as PNG images.
//!
//! A chart contains only digits, symbols and heap letters, so that it serves every language. The
//! caller's caption explains it.

mod canvas;
mod slice;
mod timeline;

pub use slice::draw_slice;
pub use timeline::{draw_rating_chart, draw_review_chart};
