//! The jobs that send and update the daily post.

use std::time::Duration;

use tokio::time::Instant;
use tracing::warn;

use super::views::render_daily_post;
use crate::bot::Bot;
use crate::bot::jobs::outbox::{JobRunner, Result};
use crate::discord::{RestError, code};
use crate::domain::{Day, GuildId, PostFailure, PostRecord};
use crate::service::{PostAttempt, PostOutcome};

/// A successful request within this interval counts as a health check.
const HEALTH_CHECK_MAX_AGE: Duration = Duration::from_secs(2);

impl JobRunner {
    /// Sends the post if it is due. An unconfirmed post is retried only briefly, to avoid a
    /// duplicate, so Discord's health is checked first.
    pub(in crate::bot::commands) async fn send_daily_post(&self, guild_id: GuildId) -> Result {
        let Bot { service, rest, .. } = &*self.bot;
        rest.check_health(
            Instant::now().checked_sub(HEALTH_CHECK_MAX_AGE).unwrap_or_else(Instant::now),
        )
        .await?;
        self.remove_departed_subscribers(guild_id).await?;
        let attempt = service.begin_daily_post_attempt(guild_id).await?;
        let Some(PostAttempt { day, channel_id, is_first_attempt }) = attempt else {
            return Ok(());
        };
        let Some(details) = service.get_daily_post_details(guild_id, day).await? else {
            return Ok(());
        };
        let post = render_daily_post(&details);
        let outcome = match self
            .post_message_with_nonce(compute_nonce(guild_id, day), channel_id, &post)
            .await
        {
            Ok(message_id) => PostOutcome::Posted(message_id),
            Err(error) if error.is_transient() => {
                if is_first_attempt && !error.may_have_arrived() {
                    service.record_daily_post_outcome(guild_id, day, PostOutcome::Unsent).await?;
                }
                return Err(error.into());
            }
            Err(error) => {
                warn!(%error, %guild_id, "could not make a daily post");
                PostOutcome::Refused(self.classify_failure(guild_id, &error).await)
            }
        };
        Ok(service.record_daily_post_outcome(guild_id, day, outcome).await?)
    }

    pub(in crate::bot::commands) async fn update_daily_post(&self, guild_id: GuildId) -> Result {
        let service = &self.bot.service;
        let last_post = service.get_last_daily_post(guild_id).await?;
        if let Some(PostRecord { day, channel_id, message_id: Some(message_id), .. }) = last_post
            && let Some(details) = service.get_daily_post_details(guild_id, day).await?
        {
            self.edit_message(channel_id, message_id, &render_daily_post(&details)).await?;
        }
        Ok(())
    }

    /// Unsubscribes the users who have left the guild. Without intents the bot receives no event
    /// for that. Any other error ends the check, so that it cannot prevent the post.
    async fn remove_departed_subscribers(&self, guild_id: GuildId) -> Result {
        let Bot { service, rest, rate_limiter, .. } = &*self.bot;
        for user_id in service.list_subscribers_to_verify(guild_id).await? {
            match rate_limiter.run_globally_limited(rest.get_member(guild_id, user_id)).await {
                Ok(_) => (),
                Err(error) if error.has_code(code::UNKNOWN_MEMBER) => {
                    service.remove_subscriber(guild_id, user_id).await?;
                }
                Err(_) => break,
            }
        }
        Ok(())
    }

    /// Returns the cause of the permanent `error` with which Discord rejected a post.
    async fn classify_failure(&self, guild_id: GuildId, error: &RestError) -> PostFailure {
        if error.has_code(code::UNKNOWN_CHANNEL) {
            return PostFailure::NoChannel;
        }
        if !error.is_forbidden() {
            return PostFailure::Refused;
        }
        let Bot { rest, rate_limiter, .. } = &*self.bot;
        match rate_limiter.run_globally_limited(rest.get_guild(guild_id)).await {
            Err(error) if error.is_guild_inaccessible() => PostFailure::NoBotUser,
            _ => PostFailure::NoPermission,
        }
    }
}

/// Returns a nonce that is equal for all attempts at one day's post, even from different jobs.
fn compute_nonce(guild_id: GuildId, day: Day) -> i64 {
    guild_id.0.wrapping_mul(1_000_003).wrapping_add(day.0)
}
