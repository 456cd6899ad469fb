//! Finds out whether a guild has the bot user, which every post that is not a response needs.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use tokio::sync::OnceCell;
use tokio::time::timeout;

use super::context::{Context, Reply};
use crate::discord::Message;
use crate::domain::{GuildId, Seconds, Timestamp};
use crate::i18n::t;

/// Short enough to answer without a deferral.
const REQUEST_TIMEOUT: Duration = Duration::from_secs(1);

/// The request does not wait for the rate limiter. This keeps repeated commands from exhausting
/// Discord's limits, which count every 403 toward a ban.
const CACHE_TTL: Seconds = Seconds(5);

/// Whether the bot user is missing, once the one request for it has completed.
type CheckResult = Arc<OnceCell<bool>>;

#[derive(Default)]
pub struct BotUserCache(Mutex<HashMap<GuildId, (Timestamp, CheckResult)>>);

impl BotUserCache {
    fn get_result(&self, guild_id: GuildId, now: Timestamp) -> CheckResult {
        let mut entries = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        entries
            .retain(|_, &mut (checked_at, _)| (checked_at..checked_at + CACHE_TTL).contains(&now));
        entries.entry(guild_id).or_insert_with(|| (now, Arc::default())).1.clone()
    }
}

impl Context<'_> {
    /// Returns an explanation if the guild has installed the commands without the bot user.
    pub async fn check_bot_user(&self) -> Option<Reply> {
        let guild_id = Some(self.caller.guild_id()).filter(|&id| id != GuildId::DIRECT)?;
        let fetch_result = async || {
            let response = timeout(REQUEST_TIMEOUT, self.rest.get_guild(guild_id)).await;
            matches!(response, Ok(Err(error)) if error.is_guild_inaccessible())
        };
        let result = self.bot_user_cache.get_result(guild_id, self.service.now());
        let is_missing = *result.get_or_init(fetch_result).await;
        is_missing.then(|| Reply::new_private(Message::new(t!(self.language, "bot-user-missing"))))
    }
}
