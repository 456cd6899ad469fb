//! One serenity client, on its own thread and runtime.
//!
//! serenity can wait indefinitely for a close frame, and offers no way to abort its tasks.
//! Dropping their runtime ends them all.

use serenity::all::{ClientBuilder, GatewayError, GatewayIntents, HttpBuilder};
use tokio::sync::{oneshot, watch};
use tracing::warn;

use super::FatalError;
use crate::config::Config;

/// Starts a client with `shard_count` shards, which connect to `url`. They log off when `is_closing`
/// becomes true.
///
/// The result resolves when serenity stops, with the error if that is fatal. Dropping it ends the
/// client and its connections.
pub(super) fn spawn_client(
    config: &Config,
    url: String,
    shard_count: u32,
    is_closing: watch::Receiver<bool>,
) -> std::io::Result<oneshot::Receiver<Option<FatalError>>> {
    let client = run_client(config.clone(), url, shard_count, is_closing);
    let (mut sender, exit_reason) = oneshot::channel();
    std::thread::Builder::new().name("gateway".into()).spawn(move || {
        let Ok(runtime) = tokio::runtime::Builder::new_current_thread().enable_all().build() else {
            return;
        };
        runtime.block_on(async {
            tokio::select! {
                () = sender.closed() => (),
                result = client => drop(sender.send(result.err().and_then(to_fatal_error))),
            }
        });
    })?;
    Ok(exit_reason)
}

/// Returns the fatal error that `error` stands for, or logs `error` if it is not fatal.
fn to_fatal_error(error: serenity::Error) -> Option<FatalError> {
    match error {
        serenity::Error::Gateway(GatewayError::InvalidAuthentication) => Some(FatalError::Token),
        serenity::Error::Gateway(
            GatewayError::InvalidGatewayIntents | GatewayError::DisallowedGatewayIntents,
        ) => Some(FatalError::Intents),
        error => {
            warn!(%error, "the gateway client stopped");
            None
        }
    }
}

async fn run_client(
    config: Config,
    url: String,
    shard_count: u32,
    mut is_closing: watch::Receiver<bool>,
) -> serenity::Result<()> {
    // serenity ignores the proxy while its rate limiter is on.
    let mut http = HttpBuilder::new(&config.token).ratelimiter_disabled(true);
    if let Some(url) = &config.api_url {
        http = http.proxy(url);
    }
    let mut client = ClientBuilder::new_with_http(http.build(), GatewayIntents::empty()).await?;
    *client.ws_url.lock().await = url;
    let manager = client.shard_manager.clone();
    tokio::select! {
        result = client.start_shards(shard_count) => return result,
        _ = is_closing.wait_for(|&is_closing| is_closing) => (),
    }
    manager.shutdown_all().await;
    Ok(())
}
