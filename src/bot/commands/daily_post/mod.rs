//! `/nim-admin daily`, and subscriptions to its ping.

pub mod jobs;
pub mod views;

use self::views::{render_missing_post_permissions, render_subscription};
use super::context::{Context, Reply};
use super::options::{BoundedInteger, TextChannel};
use crate::discord::Permissions;
use crate::service::{DailyPostChange, Result};

const POST_PERMISSIONS: Permissions = Permissions::VIEW_CHANNEL.union(Permissions::SEND_MESSAGES);

commands! {
    "nim-admin daily" => Daily {
        channel: Option<TextChannel> = "daily-channel",
        hour: Option<BoundedInteger<0, 23>>,
        off: Option<bool>,
    } Private;
}

impl Context<'_> {
    pub(super) async fn handle_daily_post_command(&self, command: Command) -> Result<Reply> {
        let Command::Daily { channel, hour, off } = command;
        let change = DailyPostChange {
            enabled: off != Some(true),
            channel_id: channel.as_ref().map(|channel| channel.id),
            hour: hour.map(|hour| hour.0 as i8),
        };
        self.set_daily_post(change, channel.and_then(|channel| channel.bot_permissions)).await
    }

    pub(super) async fn set_daily_subscription(&self, is_subscribed: bool) -> Result<Reply> {
        self.service.set_daily_subscription(self.caller, is_subscribed).await?;
        self.reply_privately(render_subscription(self.language, is_subscribed))
    }

    /// Applies `change`. `chosen_permissions` are the bot's in the channel that `change` names, if
    /// Discord reported them.
    async fn set_daily_post(
        &self,
        change: DailyPostChange,
        chosen_permissions: Option<Permissions>,
    ) -> Result<Reply> {
        let (admin, current_channel_id) =
            (self.caller.as_admin()?, self.caller.location.channel_id);
        let current_post = self.service.get_settings_overview(&admin).await?.daily_post;
        let channel_id = change
            .channel_id
            .or(current_post.map(|post| post.channel_id))
            .unwrap_or(current_channel_id);
        if change.enabled
            && let Some(rejection) = self.check_bot_user().await
        {
            return Ok(rejection);
        }
        let granted = chosen_permissions
            .or(self.origin.permissions.filter(|_| channel_id == current_channel_id));
        if let Some(granted) = granted.filter(|_| change.enabled)
            && !granted.grants(POST_PERMISSIONS)
        {
            let message = render_missing_post_permissions(
                self.language,
                channel_id,
                POST_PERMISSIONS - granted,
            );
            return Ok(Reply::new_private(message));
        }
        let default_channel_id = self.is_in_text_channel().then_some(current_channel_id);
        self.service.set_daily_post(&admin, change, default_channel_id).await?;
        self.show_settings().await
    }
}
