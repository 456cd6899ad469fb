//! Finds out whether the players could use a board when its deadline passed. With no intents, the
//! bot gets no event when a channel is deleted or locked, or when it is removed from a guild.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use tokio::task::JoinSet;
use tracing::warn;

use crate::bot::Bot;
use crate::discord::{RestError, code};
use crate::domain::{ChannelAccess, ChannelLocation, DueMatch, GuildId, Timestamp};

/// After this many failed requests, a channel is assumed to be open. A player whose own move failed
/// is compensated for that separately.
const MAX_ATTEMPTS: u8 = 3;

#[derive(Default)]
pub struct ChannelAccessCache {
    /// Each with the time of its request. It is valid for the deadlines before that.
    results: HashMap<ChannelLocation, (Timestamp, ChannelAccess)>,
    failure_counts: HashMap<ChannelLocation, u8>,
}

impl ChannelAccessCache {
    /// Returns `None` if the channel of `due` has not been checked since its deadline.
    pub fn get_access(&self, due: &DueMatch) -> Option<ChannelAccess> {
        if !due.has_started || due.location.guild_id == GuildId::DIRECT {
            return Some(ChannelAccess::Open);
        }
        let &(checked_at, access) = self.results.get(&due.location)?;
        (due.deadline < checked_at).then_some(access)
    }

    /// Checks each channel of `matches` whose access is unknown.
    pub async fn check_channels(&mut self, bot: &Arc<Bot>, matches: &[DueMatch]) {
        let unknown = matches.iter().filter(|due| self.get_access(due).is_none());
        let locations: HashSet<_> = unknown.map(|due| due.location).collect();
        let checked_at = bot.service.now();
        let requests = JoinSet::from_iter(locations.into_iter().map(|location| {
            let bot = bot.clone();
            async move { (location, fetch_access(&bot, location).await) }
        }));
        for (location, result) in requests.join_all().await {
            let failure_count = self.failure_counts.remove(&location).unwrap_or(0) + 1;
            let access = match result {
                Ok(access) => access,
                // The rate limiter delays the next attempt.
                Err(RestError::RateLimited { global: true, .. }) => continue,
                Err(RestError::RateLimited { .. }) => ChannelAccess::Open,
                Err(_) if failure_count == MAX_ATTEMPTS => ChannelAccess::Open,
                Err(error) => {
                    warn!(%error, channel_id = %location.channel_id, "cannot check a channel");
                    self.failure_counts.insert(location, failure_count);
                    continue;
                }
            };
            self.results.insert(location, (checked_at, access));
        }
    }
}

async fn fetch_access(bot: &Bot, location: ChannelLocation) -> Result<ChannelAccess, RestError> {
    let Bot { rest, rate_limiter, .. } = bot;
    match rate_limiter.run_globally_limited(rest.get_channel(location.channel_id)).await {
        Ok(channel) if channel.is_locked_thread() => {
            return Ok(ChannelAccess::Closed { parent_id: channel.get_thread_parent_id() });
        }
        Ok(_) => return Ok(ChannelAccess::Open),
        Err(error) if error.has_code(code::UNKNOWN_CHANNEL) => {
            return Ok(ChannelAccess::Closed { parent_id: None });
        }
        Err(error) if error.is_transient() => return Err(error),
        // Interactions work even where the bot cannot view the channel, or has no bot user.
        Err(_) => (),
    }
    match rest.is_app_installed(location.guild_id).await {
        Ok(false) => Ok(ChannelAccess::AppRemoved),
        Err(error) if error.is_transient() => Err(error),
        _ => Ok(ChannelAccess::Open),
    }
}
