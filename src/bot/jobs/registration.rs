//! Registers the commands with Discord at startup.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::sleep;
use tracing::{error, info, warn};

use crate::bot::Bot;
use crate::bot::commands::registration::{
    build_command_links, build_invite_link, build_registration,
};
use crate::db::Result;
use crate::discord::{ApplicationId, RegisteredCommand, RestClient, RestError};
use crate::domain::GuildId;

const MIN_BACKOFF: Duration = Duration::from_secs(10);
const MAX_BACKOFF: Duration = Duration::from_secs(600);

/// Logs the invite link, and registers the commands in `guild_id`, or globally if it is `None`.
/// That fails until the guild has installed the application, so it retries with a backoff.
pub async fn register_commands(
    bot: Arc<Bot>,
    application_id: ApplicationId,
    guild_id: Option<GuildId>,
) {
    info!("invite the bot with {}", build_invite_link(application_id));
    bot.health.recovered.wait().await;
    // Recorded first, so that a crash cannot leave a registration that the database does not list.
    let stale_scopes = record_registration(&bot, guild_id).await.unwrap_or_else(|error| {
        error!(%error, "cannot record where the commands are registered");
        Vec::new()
    });
    let mut backoff = MIN_BACKOFF;
    let registered = loop {
        match upload_commands(&bot.rest, guild_id).await {
            Ok(registered) => break registered,
            Err(error) => error!(
                %error,
                "cannot register the commands; if DISCORD_GUILD_ID is set, invite the bot to that server"
            ),
        }
        sleep(backoff).await;
        backoff = backoff.mul_f32(1.2).min(MAX_BACKOFF);
    };
    bot.rest.set_command_links(build_command_links(&registered));
    info!("commands registered; ready to play");
    for scope in stale_scopes {
        if let Err(error) = delete_registration(&bot, application_id, scope).await {
            error!(%error, "cannot record that stale commands were deleted");
        }
    }
}

async fn upload_commands(
    rest: &RestClient,
    guild_id: Option<GuildId>,
) -> std::result::Result<Vec<RegisteredCommand>, RestError> {
    // Discord rejects an installation context that the application does not support.
    let application = rest.get_application().await?;
    let commands = build_registration(guild_id.is_none(), application.allows_user_install());
    rest.replace_commands(application.id, guild_id, &commands).await
}

/// Records the registration in `guild_id`, and returns the scopes of all other registrations.
async fn record_registration(bot: &Bot, guild_id: Option<GuildId>) -> Result<Vec<Option<GuildId>>> {
    let mut tx = bot.service.database.begin_write().await?;
    let other_scopes = tx.insert_registration(guild_id).await?;
    tx.commit().await?;
    Ok(other_scopes)
}

/// Deletes the commands that were registered under an earlier `DISCORD_GUILD_ID`, `guild_id`.
async fn delete_registration(
    bot: &Bot,
    application_id: ApplicationId,
    guild_id: Option<GuildId>,
) -> Result<()> {
    // A permanent error means that the guild has removed the application, and its commands with it.
    if let Err(error) = bot.rest.replace_commands(application_id, guild_id, &[]).await
        && error.is_transient()
    {
        warn!(%error, "cannot delete stale commands; retrying at the next start");
        return Ok(());
    }
    let mut tx = bot.service.database.begin_write().await?;
    tx.delete_registration(guild_id).await?;
    tx.commit().await
}
