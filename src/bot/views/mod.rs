//! The parts of messages that several features share. A view turns values into a message, and does
//! nothing else.

pub mod moves;
pub mod stones;
pub mod text;
