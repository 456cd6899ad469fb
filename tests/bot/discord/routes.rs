//! The routes for applications, guilds and channels.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::check::{self, Validation, as_slice};
use super::rest::{ApiError, ApiResult, Payload};
use super::{
    APPLICATION, APPLICATION_OWNER, ATTACH_FILES, GUILD, INTERACTION_TOKEN, Message, State,
};

const FIRST_COMMAND_ID: u64 = 1_300_000_000_000_000_000;

/// Requests in each `RATE_LIMIT_WINDOW`.
const GLOBAL_RATE_LIMIT: u32 = 50;
pub(super) const CHANNEL_RATE_LIMIT: u32 = 5;
const RATE_LIMIT_WINDOW: Duration = Duration::from_secs(1);

pub(super) const INVALID_FORM_BODY: ApiError = (400, 50035);
pub(super) const THREAD_ARCHIVED: ApiError = (400, 50083);
pub(super) const UNKNOWN_MESSAGE: ApiError = (404, 10008);
const MISSING_ACCESS: ApiError = (403, 50001);
const MISSING_PERMISSIONS: ApiError = (403, 50013);
const NOT_FOUND: ApiError = (404, 0);
const RATE_LIMITED: ApiError = (429, 0);

/// Parses an id, or the id in an interaction token.
pub(super) fn parse_id(segment: &str) -> ApiResult<u64> {
    segment.trim_start_matches(INTERACTION_TOKEN).parse().or(Err(NOT_FOUND))
}

/// Returns the users whom `text` mentions and the `allowed_mentions` of `data` allows.
fn list_mentioned_users(text: &str, data: &Value) -> Vec<u64> {
    let allowed = as_slice(&data["allowed_mentions"]["users"]).iter();
    let allowed = allowed.filter_map(|user| user.as_str()?.parse().ok());
    allowed.filter(|user| text.contains(&format!("<@{user}>"))).collect()
}

/// Joins the `content` and the text displays of `data`.
pub(super) fn extract_text(data: &Value) -> String {
    let objects = [data].into_iter().chain(check::flatten_components(&data["components"]));
    objects.filter_map(|object| object["content"].as_str()).collect::<Vec<_>>().join("\n")
}

impl State {
    pub(super) fn route_request(
        &mut self,
        method: &str,
        path: &[&str],
        payload: Payload,
    ) -> ApiResult {
        match (method, path) {
            ("GET", ["gateway"] | ["gateway", "bot"]) => Ok(json!({
                "url": self.gateway_url, "shards": self.shard_count,
                "session_start_limit": {"total": 1000, "remaining": 999, "reset_after": 1, "max_concurrency": 1},
            })),
            ("GET", ["applications", "@me"] | ["oauth2", "applications", "@me"]) => {
                Ok(self.build_application())
            }
            ("GET", ["users", "@me"]) => {
                Ok(json!({"id": APPLICATION.to_string(), "username": "nim"}))
            }
            ("GET", ["users", "@me", "guilds"]) => {
                let guild = self.is_bot_member(GUILD).then(|| json!({"id": GUILD.to_string()}));
                Ok(Value::from_iter(guild))
            }
            ("GET", ["guilds", guild, ..]) if !self.is_bot_member(parse_id(guild)?) => {
                Err((404, 10004))
            }
            ("GET", ["guilds", guild]) => Ok(json!({"id": guild})),
            ("GET", ["guilds", _, "members", user])
                if self.left_members.contains(&parse_id(user)?) =>
            {
                Err((404, 10007))
            }
            ("GET", ["guilds", _, "members", user]) => {
                Ok(json!({"user": {"id": user, "username": "member"}, "roles": []}))
            }
            (_, ["applications", _, "guilds", guild, "commands"])
                if !self.is_app_installed(parse_id(guild)?) =>
            {
                Err(MISSING_ACCESS)
            }
            ("GET", ["applications", .., "commands"]) => Ok(json!(self.commands)),
            ("PUT", ["applications", _, "commands"]) => self.replace_commands(0, payload.data),
            ("PUT", ["applications", _, "guilds", guild, "commands"]) => {
                self.replace_commands(parse_id(guild)?, payload.data)
            }
            ("POST", ["interactions", _, token, "callback"]) => {
                self.handle_callback(parse_id(token)?, payload)
            }
            ("POST", ["webhooks", _, token]) => self.create_follow_up(parse_id(token)?, payload),
            (_, ["webhooks", _, token, "messages", "@original" | "%40original"]) => {
                self.handle_original_request(method, parse_id(token)?, payload)
            }
            (_, ["channels", channel, subpath @ ..]) => {
                self.route_channel_request(method, parse_id(channel)?, subpath, payload)
            }
            _ => Err(self.record_violation(format!("no such route: {method} {path:?}"), NOT_FOUND)),
        }
    }

    fn route_channel_request(
        &mut self,
        method: &str,
        channel_id: u64,
        subpath: &[&str],
        payload: Payload,
    ) -> ApiResult {
        self.apply_rate_limits(channel_id, method == "GET")?;
        self.check_channel_access(channel_id)?;
        let (is_locked, is_archived) = (
            self.locked_thread_ids.contains(&channel_id),
            self.archived_thread_ids.contains(&channel_id),
        );
        match (method, subpath) {
            ("GET", []) => Ok(json!({
                "parent_id": self.thread_parents.get(&channel_id).map(u64::to_string),
                "thread_metadata": {"locked": is_locked, "archived": is_archived},
            })),
            _ if is_locked => Err((403, 160005)),
            ("PATCH", []) => {
                if payload.data["archived"] == true {
                    self.archived_thread_ids.insert(channel_id);
                } else {
                    self.archived_thread_ids.remove(&channel_id);
                }
                Ok(json!({}))
            }
            _ if !payload.files.is_empty()
                && self.get_app_permissions(channel_id) & ATTACH_FILES == 0 =>
            {
                Err(MISSING_PERMISSIONS)
            }
            // Deleting a thread requires Manage Threads.
            ("DELETE", []) => Err(MISSING_PERMISSIONS),
            ("DELETE", ["messages", message]) => self
                .messages
                .remove(&parse_id(message)?)
                .map(|_| Value::Null)
                .ok_or(UNKNOWN_MESSAGE),
            ("POST", ["messages"]) => {
                self.archived_thread_ids.remove(&channel_id);
                self.post_message(Message { channel: channel_id, ..Message::default() }, payload)
            }
            _ if is_archived => Err(THREAD_ARCHIVED),
            ("PATCH", ["messages", message]) => {
                let message = self.messages.get(&parse_id(message)?);
                let message =
                    message.filter(|message| message.channel == channel_id && !message.private);
                self.edit_message(message.ok_or(UNKNOWN_MESSAGE)?.id, payload)
            }
            ("POST", ["messages", message, "threads"]) => {
                let thread_id = self.messages.get(&parse_id(message)?).ok_or(UNKNOWN_MESSAGE)?.id;
                self.deleted_channels.remove(&thread_id);
                if !self.threads.insert(thread_id) {
                    return Err((400, 160004));
                }
                self.thread_parents.insert(thread_id, channel_id);
                self.thread_names.insert(thread_id, payload.data["name"].as_str().unwrap().into());
                Ok(json!({"id": thread_id.to_string()}))
            }
            _ => {
                Err(self
                    .record_violation(format!("no such route: {method} {subpath:?}"), NOT_FOUND))
            }
        }
    }

    /// Records `description` as a violation, and returns `error`.
    pub(super) fn record_violation(&mut self, description: String, error: ApiError) -> ApiError {
        self.violations.push(description);
        error
    }

    /// Runs `validate` unless this is a load test, and records its error as a violation.
    pub(super) fn validate_payload(
        &mut self,
        validate: impl FnOnce(&Self) -> Validation,
    ) -> ApiResult<()> {
        if self.is_load_test {
            return Ok(());
        }
        validate(self).map_err(|description| self.record_violation(description, INVALID_FORM_BODY))
    }

    fn is_bot_member(&self, guild_id: u64) -> bool {
        !self.lacks_bot_user && !self.left_guilds.contains(&guild_id)
    }

    /// The bot user's guild list holds only `GUILD`, so no other guild has a full install.
    fn is_app_installed(&self, guild_id: u64) -> bool {
        !self.left_guilds.contains(&guild_id) && (guild_id == GUILD || self.lacks_bot_user)
    }

    fn build_application(&self) -> Value {
        let scopes: &[_] = if self.lacks_bot_user {
            &["applications.commands"]
        } else {
            &["applications.commands", "bot"]
        };
        let permissions = self.get_app_permissions(0).to_string();
        let mut config =
            json!({"0": {"oauth2_install_params": {"scopes": scopes, "permissions": permissions}}});
        if self.allows_user_install {
            config["1"] = json!({"oauth2_install_params": {"scopes": ["applications.commands"], "permissions": "0"}});
        }
        json!({
            "id": APPLICATION.to_string(), "interactions_endpoint_url": self.interactions_endpoint,
            "integration_types_config": config, "owner": {"id": APPLICATION_OWNER.to_string()},
        })
    }

    /// Replaces the commands of `guild_id`, or the global ones if it is 0.
    fn replace_commands(&mut self, guild_id: u64, mut commands: Value) -> ApiResult {
        self.validate_payload(|state| {
            check::validate_commands(&commands, state.allows_user_install)
        })?;
        if as_slice(&commands).is_empty() {
            self.registered_guild_ids.remove(&guild_id);
            return Ok(commands);
        }
        for (command, id) in commands.as_array_mut().unwrap().iter_mut().zip(FIRST_COMMAND_ID..) {
            command["id"] = id.to_string().into();
        }
        self.registered_guild_ids.insert(guild_id);
        self.commands = as_slice(&commands).to_vec();
        Ok(commands)
    }

    /// Counts a request against the global bucket, whose key is 0, and against its channel's.
    fn apply_rate_limits(&mut self, channel_id: u64, is_read: bool) -> ApiResult<()> {
        self.channel_request_count += 1;
        if self.limited_until > Some(Instant::now()) {
            return Err(
                self.record_violation("a request during a global rate limit".into(), RATE_LIMITED)
            );
        }
        let channel_bucket = get_channel_bucket(channel_id, is_read);
        for (bucket, limit) in [(0, GLOBAL_RATE_LIMIT), (channel_bucket, CHANNEL_RATE_LIMIT)] {
            let (started_at, count) =
                self.rate_limit_windows.entry(bucket).or_insert((Instant::now(), 0));
            if started_at.elapsed() >= RATE_LIMIT_WINDOW {
                (*started_at, *count) = (Instant::now(), 0);
            }
            *count += 1;
            if *count > limit {
                return Err(self.record_violation(
                    format!("exceeded the rate limit of bucket {bucket}"),
                    RATE_LIMITED,
                ));
            }
        }
        Ok(())
    }

    fn check_channel_access(&mut self, channel_id: u64) -> ApiResult<()> {
        if self.user_install_channels.contains(&channel_id) {
            let description = format!("a request for channel {channel_id} of a user install");
            Err(self.record_violation(description, MISSING_ACCESS))
        } else if self.deleted_channels.contains(&channel_id) {
            Err((404, 10003))
        } else if self.get_app_permissions(channel_id) == 0 || !self.is_bot_member(GUILD) {
            Err(MISSING_ACCESS)
        } else {
            Ok(())
        }
    }

    /// Stores `template` under a new id, with the visibility and pings of `data` but no content.
    pub(super) fn create_empty_message(&mut self, template: Message, data: &Value) -> u64 {
        let (id, pings) = (self.generate_id(), list_mentioned_users(&extract_text(data), data));
        let private = template.private || data["flags"].as_u64().unwrap_or(0) & 64 != 0;
        self.messages.insert(id, Message { id, private, pings, ..template });
        id
    }

    /// Creates a message from `template` and `payload`, unless its nonce has been used.
    pub(super) fn post_message(&mut self, template: Message, payload: Payload) -> ApiResult {
        let nonce =
            payload.data["nonce"].as_str().filter(|_| payload.data["enforce_nonce"] == true);
        if let Some(existing_id) = nonce.and_then(|nonce| self.nonces.get(nonce)) {
            return Ok(json!({"id": existing_id.to_string()}));
        }
        let nonce = nonce.map(str::to_owned);
        let id = self.create_empty_message(template, &payload.data);
        let body =
            self.edit_message(id, payload).inspect_err(|_| drop(self.messages.remove(&id)))?;
        self.nonces.extend(nonce.map(|nonce| (nonce, id)));
        Ok(body)
    }

    /// Applies `payload` to message `id`. A payload without message fields changes nothing.
    pub(super) fn edit_message(&mut self, id: u64, payload: Payload) -> ApiResult {
        let is_empty = self.messages.get(&id).ok_or(UNKNOWN_MESSAGE)?.content.is_empty();
        let is_replaced = is_empty || payload.data.get("components").is_some();
        if is_replaced {
            self.validate_payload(|state| {
                check::validate_message(&payload, &state.messages[&id])
                    .map_err(|description| format!("{description}: {}", payload.data))
            })
            .map_err(|error| {
                if check::exceeds_server_limit(&payload.data) { (500, 0) } else { error }
            })?;
        }
        let (message, Payload { data, files }) = (self.messages.get_mut(&id).unwrap(), payload);
        if is_replaced {
            message.content = extract_text(&data);
            message.mentions = list_mentioned_users(&message.content, &data);
            message.files = files.into_iter().map(|file| file.bytes).collect();
            message.layout = check::has_layout(&data);
            message.components = data["components"].to_string();
        } else if let Some(content) = data["content"].as_str() {
            message.content = content.into();
        }
        Ok(json!({"id": id.to_string(), "channel_id": message.channel.to_string()}))
    }
}

/// Returns the key of a channel's rate limit window. Reads have their own.
pub(super) fn get_channel_bucket(channel_id: u64, is_read: bool) -> u64 {
    if is_read { !channel_id } else { channel_id }
}
