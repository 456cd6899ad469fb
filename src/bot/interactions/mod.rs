//! Receives interactions, and gives each one exactly one response in time.

pub mod admission;
mod dispatch;
pub mod request;
pub mod responder;
