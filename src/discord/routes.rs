//! The REST requests that the bot sends.

use reqwest::Method;
use serde::Deserialize;
use serde_json::json;
use tokio::time::Instant;
use tracing::warn;

use super::encoder::{WriteMode, to_json};
use super::rest::Request;
use super::snowflake::{IdPayload, Snowflake};
use super::{
    Application, ApplicationId, CommandNode, InteractionToken, Message, RegisteredCommand,
    Response, RestClient, RestError, RestResponse, code,
};
use crate::domain::{ChannelId, GuildId, MessageId, UserId};

type Result<T = RestResponse> = std::result::Result<T, RestError>;

const GUILD_PAGE_SIZE: usize = 200;
const THREAD_ARCHIVE_MINUTES: u32 = 1440;

/// Where a message is written.
#[derive(Clone, Copy)]
pub enum MessageTarget<'a> {
    /// Replaces an interaction's initial response, or the message whose component was used.
    Original(&'a InteractionToken),
    FollowUp(&'a InteractionToken),
    Edit(ChannelId, MessageId),
    /// Discord ignores a second post with the same `nonce` within a few minutes.
    Post {
        channel_id: ChannelId,
        nonce: i64,
    },
}

#[derive(Deserialize)]
pub struct GatewayInfo {
    pub url: String,
    shards: u32,
    pub(super) session_start_limit: Option<SessionStartLimit>,
}

impl GatewayInfo {
    pub(super) fn get_shard_count(&self) -> u32 {
        self.shards.max(1)
    }
}

#[derive(Deserialize)]
pub(super) struct SessionStartLimit {
    pub remaining: u32,
    /// In milliseconds.
    pub reset_after: u64,
}

#[derive(Deserialize)]
struct CallbackResult {
    resource: CallbackResource,
}

#[derive(Deserialize)]
struct CallbackResource {
    message: IdPayload<MessageId>,
}

#[derive(Deserialize)]
struct Channel {
    parent_id: Option<Snowflake<ChannelId>>,
    thread_metadata: Option<ThreadMetadata>,
}

#[derive(Deserialize)]
struct ThreadMetadata {
    locked: bool,
}

impl RestResponse {
    /// Returns the id of the message in the body.
    pub fn get_message_id(&self) -> Result<MessageId> {
        Ok(self.parse::<IdPayload<MessageId>>()?.id.0)
    }

    /// Returns the channel that contains the thread in the body, or `None` for any other channel.
    pub fn get_thread_parent_id(&self) -> Option<ChannelId> {
        let channel: Channel = self.parse().ok()?;
        Some(channel.thread_metadata.and(channel.parent_id)?.0)
    }

    /// Returns whether the channel in the body is a locked thread.
    pub fn is_locked_thread(&self) -> bool {
        let metadata = self.parse::<Channel>().ok().and_then(|channel| channel.thread_metadata);
        metadata.is_some_and(|metadata| metadata.locked)
    }
}

fn format_commands_path(application_id: ApplicationId, guild_id: Option<GuildId>) -> String {
    match guild_id {
        Some(guild_id) => format!("applications/{application_id}/guilds/{guild_id}/commands"),
        None => format!("applications/{application_id}/commands"),
    }
}

fn format_webhook_path(token: &InteractionToken) -> String {
    format!("webhooks/{}/{}", token.application_id, token.secret)
}

fn format_original_path(token: &InteractionToken) -> String {
    format_webhook_path(token) + "/messages/@original"
}

fn format_channel_path(channel_id: ChannelId) -> String {
    format!("channels/{channel_id}")
}

fn format_message_path(channel_id: ChannelId, message_id: MessageId) -> String {
    format!("channels/{channel_id}/messages/{message_id}")
}

impl RestClient {
    /// Sends the initial `response` to an interaction, with retries until `deadline`. Returns the
    /// id of a new public message.
    pub async fn send_initial_response(
        &self,
        token: &InteractionToken,
        response: &Response,
        deadline: Instant,
    ) -> Result<Option<MessageId>> {
        let message = response.get_message();
        let new_public_message =
            message.filter(|message| matches!(response, Response::New(_)) && !message.private);
        let query = if new_public_message.is_some() { "?with_response=true" } else { "" };
        let path =
            format!("interactions/{}/{}/callback{query}", token.interaction_id, token.secret);
        let json = self.get_encoder().encode_response(response);
        let files = message.map_or(&[][..], |message| &message.files);
        let request = Request::for_interaction(Method::POST, path).with_body(json, files);
        let message_id = match self.send_with_deadline(&request, deadline).await {
            Ok(result) => {
                result.parse().ok().map(|body: CallbackResult| body.resource.message.id.0)
            }
            Err(error) if !error.has_code(code::ALREADY_ACKNOWLEDGED) => return Err(error),
            // An earlier attempt was acknowledged, but Discord may have lost its content.
            Err(_) if let Some(message) = message => {
                let edited = self.send_message(MessageTarget::Original(token), message).await?;
                edited.get_message_id().ok()
            }
            // A modal can be neither confirmed nor sent again.
            Err(error) if matches!(response, Response::Modal(_)) => return Err(error),
            Err(_) => None,
        };
        let Some(message) = new_public_message else { return Ok(None) };
        self.send_overflow_pings(token, message).await;
        Ok(message_id)
    }

    /// Sends the pings that the new `message` could not carry. It is delivered even if they fail.
    async fn send_overflow_pings(&self, token: &InteractionToken, message: &Message) {
        for ping in message.build_overflow_pings() {
            let request = self.build_message_request(MessageTarget::FollowUp(token), &ping);
            if let Err(error) = self.send_with_retry(&request).await {
                warn!(%error, "cannot send the ping that follows a message");
            }
        }
    }

    /// Writes `message` to `target`, with retries. A follow-up also gets its overflow pings.
    pub async fn send_message(&self, target: MessageTarget<'_>, message: &Message) -> Result {
        let response = self.send_with_retry(&self.build_message_request(target, message)).await?;
        if let MessageTarget::FollowUp(token) = target {
            self.send_overflow_pings(token, message).await;
        }
        Ok(response)
    }

    /// Writes `message` to `target` in exactly one request. The caller applies the rate limits,
    /// and posts the overflow pings.
    pub async fn send_message_once(&self, target: MessageTarget<'_>, message: &Message) -> Result {
        self.send_request_once(&self.build_message_request(target, message)).await
    }

    fn build_message_request<'a>(
        &self,
        target: MessageTarget,
        message: &'a Message,
    ) -> Request<'a> {
        let (request, mode) = match target {
            MessageTarget::Original(token) => (
                Request::for_interaction(Method::PATCH, format_original_path(token)),
                WriteMode::Edit,
            ),
            MessageTarget::FollowUp(token) => {
                // A follow-up has no nonce, so a retry may duplicate it. Only a private one is
                // repeatable.
                let request = Request::for_interaction(Method::POST, format_webhook_path(token));
                (
                    Request { is_repeatable: message.private, ..request },
                    WriteMode::Create { nonce: None },
                )
            }
            MessageTarget::Edit(channel_id, id) => {
                (Request::new(Method::PATCH, format_message_path(channel_id, id)), WriteMode::Edit)
            }
            MessageTarget::Post { channel_id, nonce } => {
                let path = format_channel_path(channel_id) + "/messages";
                (Request::new(Method::POST, path), WriteMode::Create { nonce: Some(nonce) })
            }
        };
        request.with_body(self.get_encoder().encode_message(message, mode), &message.files)
    }

    /// Deletes the initial response to an interaction.
    pub async fn delete_original_response(&self, token: &InteractionToken) -> Result {
        self.send_with_retry(&Request::for_interaction(Method::DELETE, format_original_path(token)))
            .await
    }

    pub async fn delete_message(&self, channel_id: ChannelId, message_id: MessageId) -> Result {
        let path = format_message_path(channel_id, message_id);
        self.send_request_once(&Request::new(Method::DELETE, path)).await
    }

    /// Starts a thread, whose id is `message_id`. A repeat therefore cannot start a second one.
    pub async fn start_thread(
        &self,
        channel_id: ChannelId,
        message_id: MessageId,
        name: &str,
    ) -> Result {
        let path = format_message_path(channel_id, message_id) + "/threads";
        let json = to_json(&json!({"name": name, "auto_archive_duration": THREAD_ARCHIVE_MINUTES}));
        self.send_request_once(&Request::new(Method::POST, path).with_body(json, &[])).await
    }

    pub async fn set_archived(&self, thread_id: ChannelId, archived: bool) -> Result {
        let request = Request::new(Method::PATCH, format_channel_path(thread_id));
        self.send_request_once(&request.with_body(to_json(&json!({"archived": archived})), &[]))
            .await
    }

    pub async fn delete_thread(&self, thread_id: ChannelId) -> Result {
        self.send_with_retry(&Request::new(Method::DELETE, format_channel_path(thread_id))).await
    }

    pub async fn get_channel(&self, channel_id: ChannelId) -> Result {
        self.send_request_once(&Request::new(Method::GET, format_channel_path(channel_id))).await
    }

    pub async fn get_guild(&self, guild_id: GuildId) -> Result {
        self.send_request_once(&Request::new(Method::GET, format!("guilds/{guild_id}"))).await
    }

    pub async fn get_member(&self, guild_id: GuildId, user_id: UserId) -> Result {
        self.send_request_once(&Request::new(
            Method::GET,
            format!("guilds/{guild_id}/members/{user_id}"),
        ))
        .await
    }

    /// Returns whether the application is installed in `guild_id`, with or without its bot user.
    ///
    /// Without the bot user, channel and guild requests fail as they do after a removal. Listing
    /// the guild's commands needs only the `applications.commands` scope.
    pub async fn is_app_installed(&self, guild_id: GuildId) -> Result<bool> {
        let fetch_id = async || Ok::<_, RestError>(self.get_application().await?.id);
        let application_id = *self.application_id.get_or_try_init(fetch_id).await?;
        let path = format_commands_path(application_id, Some(guild_id));
        match self.send_request_once(&Request::new(Method::GET, path)).await {
            Ok(_) => Ok(true),
            Err(error) if error.is_guild_inaccessible() => Ok(false),
            Err(error) => Err(error),
        }
    }

    /// Returns every guild of which the bot user is a member.
    pub async fn list_guilds(&self) -> Result<Vec<GuildId>> {
        let mut guild_ids: Vec<GuildId> = Vec::new();
        loop {
            let after = guild_ids.last().map(|id| format!("&after={id}")).unwrap_or_default();
            let path = format!("users/@me/guilds?limit={GUILD_PAGE_SIZE}{after}");
            let page: Vec<IdPayload<GuildId>> =
                self.send_with_retry(&Request::new(Method::GET, path)).await?.parse()?;
            guild_ids.extend(page.iter().map(|guild| guild.id.0));
            if page.len() < GUILD_PAGE_SIZE {
                return Ok(guild_ids);
            }
        }
    }

    pub async fn get_gateway(&self) -> Result<GatewayInfo> {
        self.send_request_once(&Request::new(Method::GET, "gateway/bot")).await?.parse()
    }

    pub async fn get_application(&self) -> Result<Application> {
        self.send_with_retry(&Request::new(Method::GET, "applications/@me")).await?.parse()
    }

    /// Replaces the commands of `guild_id`, or the global ones if it is `None`.
    pub async fn replace_commands(
        &self,
        application_id: ApplicationId,
        guild_id: Option<GuildId>,
        commands: &[CommandNode],
    ) -> Result<Vec<RegisteredCommand>> {
        let request = Request::new(Method::PUT, format_commands_path(application_id, guild_id));
        self.send_with_retry(&request.with_body(to_json(&commands), &[])).await?.parse()
    }

    /// Returns the commands of `guild_id`, or the global ones if it is `None`.
    pub async fn list_commands(
        &self,
        application_id: ApplicationId,
        guild_id: Option<GuildId>,
    ) -> Result<Vec<RegisteredCommand>> {
        let path = format_commands_path(application_id, guild_id);
        self.send_with_retry(&Request::new(Method::GET, path)).await?.parse()
    }
}
