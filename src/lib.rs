//! Distributive Nim: a perfect [`engine`], and the Discord bot and command line built on it.
//!
//! The engine is the library's whole interface. It builds alone with `--no-default-features`.

#[warn(missing_docs)]
pub mod engine;

#[cfg(feature = "app")]
mod bot;
#[cfg(feature = "app")]
mod chart;
#[cfg(feature = "app")]
mod cli;
#[cfg(feature = "app")]
mod config;
#[cfg(feature = "app")]
mod db;
#[cfg(feature = "app")]
mod discord;
#[cfg(feature = "app")]
mod domain;
#[cfg(feature = "app")]
mod i18n;
#[cfg(feature = "app")]
mod service;

/// The entry points of the `dnim` binary and its tests. They can change in any release.
#[cfg(feature = "app")]
#[doc(hidden)]
pub mod app {
    pub use crate::bot::run;
    pub use crate::cli::main;
    pub use crate::config::Config;
    pub use crate::db::Database;
    pub use crate::service::{Clock, ManualClock, RngSource};
}
