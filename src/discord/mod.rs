//! Discord's gateway and REST API, behind typed payloads.
//!
//! This is the only module that imports serenity or reqwest, and it knows nothing of Nim.

mod application;
mod client;
mod command;
mod encoder;
mod error;
mod gateway;
mod interaction;
mod message;
mod observer;
mod permissions;
mod ping;
mod rate_limiter;
mod relay;
mod rest;
mod routes;
mod snowflake;

pub use application::*;
pub use command::*;
pub use error::*;
pub use gateway::*;
pub use interaction::*;
pub use message::*;
pub use observer::*;
pub use permissions::*;
pub use rate_limiter::*;
pub use relay::GatewayEvent;
pub use rest::*;
pub use routes::*;
pub use snowflake::*;
