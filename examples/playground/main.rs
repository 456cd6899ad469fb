//! Runs the bot against the mock Discord, and serves a page on loopback that imitates a channel.
//!
//! `cargo run --example playground [PORT]`. The default port is any free one.

#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "../../tests/bot/discord/mod.rs"]
mod discord;
#[path = "../../tests/bot/gallery/renderer.rs"]
mod renderer;
mod server;

use anyhow::Context;
use clap::Parser;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

/// Try the bot in a browser, with no Discord account. Nothing is kept after it stops.
#[derive(Parser)]
struct Arguments {
    /// The port on 127.0.0.1 [default: any free port]
    port: Option<u16>,
}

#[tokio::main]
async fn main() -> anyhow::Result<()> {
    let port = Arguments::parse().port.unwrap_or(0);
    let filter = Targets::new().with_target("distributive_nim", tracing::Level::WARN);
    let log = tracing_subscriber::fmt::layer().with_writer(std::io::stderr);
    tracing_subscriber::registry().with(log).with(filter).init();

    let server = server::Server::start(port).await?;
    println!("The playground is at {}\nIt imitates Discord. Press Ctrl+C to stop.", server.url);
    tokio::signal::ctrl_c().await.context("cannot listen for Ctrl+C")?;
    server.stop().await
}
