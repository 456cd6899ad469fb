//! A simulated user, who runs commands and uses buttons, menus and modals.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio::sync::oneshot;

use super::check::as_slice;
use super::interactions::Interaction;
use super::{
    APPLICATION, CHANNEL, GUILD, GatewayCommand, INTERACTION_TOKEN, Message, MockDiscord, State,
};

/// Ids are as long as real ones, because their length counts toward the limits.
const FIRST_USER_ID: u64 = 1_000_000_000_000_000_000;

/// A guild that has not installed the application.
const FOREIGN_GUILD: u64 = 900;

const MANAGE_GUILD: u64 = 1 << 5;
const USE_EXTERNAL_APPS: u64 = 1 << 50;

/// Attach Files, Embed Links and Mention Everyone.
const USER_INSTALL_APP_PERMISSIONS: u64 = 1 << 15 | 1 << 14 | 1 << 17;

/// A channel that the application reaches only through a user install.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum UserInstallContext {
    DirectMessage,
    GroupDirectMessage,
    ForeignGuild { can_use_external_apps: bool },
}

/// The initial response to an interaction.
#[derive(Debug)]
pub struct Reply {
    /// Discord's callback type: 4 a new message, 7 an update, and so on.
    pub kind: u64,
    pub(super) interaction_id: u64,
    #[allow(dead_code, reason = "the benchmarks read it")]
    pub latency: Duration,
    pub message: Message,
    /// A modal, or autocomplete choices.
    pub data: Value,
}

#[derive(Clone)]
pub struct Member {
    discord: MockDiscord,
    pub id: u64,
    pub name: String,
    pub locale: &'static str,
    /// `None` in direct messages.
    pub guild: Option<u64>,
    pub channel: u64,
    /// Makes `channel` a thread.
    pub parent_channel_id: Option<u64>,
    pub category_id: Option<u64>,
    pub admin: bool,
    pub bot: bool,
    pub user_install: Option<UserInstallContext>,
    /// Additional fields for their guild member object.
    pub extra_member_fields: Value,
}

impl MockDiscord {
    pub fn create_member(&self, number: u64, name: &str) -> Member {
        Member {
            discord: self.clone(),
            id: FIRST_USER_ID + number,
            name: name.into(),
            locale: "en-GB",
            guild: Some(GUILD),
            channel: CHANNEL,
            parent_channel_id: None,
            category_id: None,
            admin: false,
            bot: false,
            user_install: None,
            extra_member_fields: json!({}),
        }
    }
}

impl Member {
    pub fn clone_with(&self, change: impl FnOnce(&mut Self)) -> Self {
        let mut other = self.clone();
        change(&mut other);
        other
    }

    /// Returns this user in `channel_id`, where the bot has nothing but interaction tokens.
    pub fn in_user_install(&self, context: UserInstallContext, channel_id: u64) -> Self {
        self.discord.lock_state().user_install_channels.insert(channel_id);
        let is_guild = matches!(context, UserInstallContext::ForeignGuild { .. });
        let guild = is_guild.then_some(FOREIGN_GUILD);
        Self { guild, channel: channel_id, user_install: Some(context), ..self.clone() }
    }

    /// Returns the user object, which `run_command` accepts as the value of a user option.
    pub fn to_user_option(&self) -> Value {
        json!({"id": self.id.to_string(), "username": format!("user{}", self.id % 1000), "global_name": self.name, "bot": self.bot})
    }

    /// Returns the `authorizing_integration_owners` of this user's interactions.
    fn build_integration_owners(&self) -> Value {
        match self.user_install {
            Some(_) => json!({"1": self.id.to_string()}),
            None => json!({"0": self.guild.unwrap_or(0).to_string()}),
        }
    }

    fn build_channel(&self, state: &State, channel_id: u64) -> Value {
        let channel_type = match self.user_install {
            Some(UserInstallContext::GroupDirectMessage) => 3,
            _ if self.guild.is_none() => 1,
            _ if self.parent_channel_id.is_some() || state.threads.contains(&channel_id) => 11,
            _ => 0,
        };
        let parent_id = self.parent_channel_id.or(self.category_id).map(|id| id.to_string());
        json!({"id": channel_id.to_string(), "type": channel_type, "parent_id": parent_id})
    }

    fn build_guild_member(&self) -> Value {
        let permissions = match self.user_install {
            Some(UserInstallContext::ForeignGuild { can_use_external_apps: true }) => {
                USE_EXTERNAL_APPS
            }
            _ => 0,
        } | if self.admin { MANAGE_GUILD } else { 0 };
        let mut member = json!({
            "user": self.to_user_option(), "roles": [], "deaf": false, "mute": false, "flags": 0,
            "permissions": permissions.to_string(),
        });
        member
            .as_object_mut()
            .unwrap()
            .extend(self.extra_member_fields.as_object().unwrap().clone());
        member
    }

    /// Returns the JSON of `message` as Discord echoes it, with all of its components.
    fn format_source_message(&self, message: &Message) -> String {
        let mut object = json!({
            "id": message.id.to_string(), "channel_id": message.channel.to_string(),
            "content": if message.layout { "" } else { &message.content },
            "author": {"id": APPLICATION.to_string(), "username": "nim"},
            "timestamp": "2027-01-01T00:00:00Z", "tts": false, "mention_everyone": false,
            "mentions": [], "mention_roles": [], "attachments": [], "embeds": [], "pinned": false,
            "type": 20, "flags": u32::from(message.private) << 6 | u32::from(message.layout) << 15,
        });
        if let Some(user_id) = message.user_id {
            object["interaction_metadata"] = json!({
                "id": message.id.to_string(), "type": 2,
                "user": {"id": user_id.to_string(), "username": "member"},
                "authorizing_integration_owners": self.build_integration_owners(),
            });
        }
        let components =
            if message.components.starts_with('[') { &message.components } else { "[]" };
        format!(r#"{{"components":{components},{}"#, &object.to_string()[1..])
    }

    /// Sends an interaction of type `kind`. The receiver fails if the bot is not connected.
    pub fn send_interaction(
        &self,
        kind: u64,
        data: Value,
        source: Option<&Message>,
    ) -> oneshot::Receiver<Reply> {
        let mut state = self.discord.lock_state();
        let id = state.generate_id();
        let channel_id = source.map_or(self.channel, |message| message.channel);
        let is_menu_selection = data["values"].is_array();
        let app_permissions = match self.user_install {
            Some(_) => USER_INSTALL_APP_PERMISSIONS,
            None => state.get_app_permissions(channel_id),
        };
        let mut event = json!({
            "id": id.to_string(), "application_id": APPLICATION.to_string(), "type": kind, "data": data,
            "token": format!("{INTERACTION_TOKEN}{id}"), "version": 1, "locale": self.locale,
            "channel_id": channel_id.to_string(), "channel": self.build_channel(&state, channel_id),
            "entitlements": [], "attachment_size_limit": 10_485_760,
            "app_permissions": app_permissions.to_string(),
            "authorizing_integration_owners": self.build_integration_owners(),
        });
        match self.guild {
            None => event["user"] = self.to_user_option(),
            Some(guild_id) => {
                event["guild_id"] = guild_id.to_string().into();
                event["member"] = self.build_guild_member();
            }
        }
        let mut event = event.to_string();
        if let Some(source) = source {
            event =
                format!(r#"{{"message":{},{}"#, self.format_source_message(source), &event[1..]);
        }
        let (reply_sender, receiver) = oneshot::channel();
        let shard = self.guild.map_or(0, |guild_id| (guild_id >> 22) % state.shard_count);
        if state
            .sockets
            .get(&shard)
            .is_some_and(|socket| socket.send(GatewayCommand::Event(event)).is_ok())
        {
            let restricted_guild =
                UserInstallContext::ForeignGuild { can_use_external_apps: false };
            let interaction = Interaction {
                kind,
                channel_id,
                user_id: self.id,
                source_id: source.map(|message| message.id),
                is_menu_selection,
                is_forced_private: self.user_install == Some(restricted_guild),
                sent_at: Instant::now(),
                reply_sender: Some(reply_sender),
                responses: Default::default(),
            };
            state.interactions.insert(id, interaction);
        }
        receiver
    }

    /// Returns `None` if no response arrives within Discord's three seconds.
    pub async fn try_interaction(
        &self,
        kind: u64,
        data: Value,
        source: Option<&Message>,
    ) -> Option<Reply> {
        tokio::time::timeout(Duration::from_secs(3), self.send_interaction(kind, data, source))
            .await
            .ok()?
            .ok()
    }

    /// On a busy machine any response may be deferred, so the result holds the final message.
    async fn expect_reply(&self, kind: u64, data: Value, source: Option<&Message>) -> Reply {
        let reply = self.try_interaction(kind, data.clone(), source).await;
        let reply = reply.unwrap_or_else(|| {
            panic!("no response to {data}; violations: {:?}", self.discord.lock_state().violations)
        });
        Reply { message: self.discord.wait_for_final_message(&reply).await, ..reply }
    }

    /// Builds the `data` of the command at `path` from its registration, as a client does. A user
    /// option takes a user object, and a channel option takes an id as a string.
    pub fn build_command_data(&self, path: &str, options: &Value) -> Value {
        let find_child = |node: &Value, name: &str| {
            let child = as_slice(&node["options"]).iter().find(|child| child["name"] == name);
            child.unwrap_or_else(|| panic!("{name} is not registered for {path}")).clone()
        };
        let state = self.discord.lock_state();
        let mut nodes = vec![json!({"options": state.commands})];
        for name in path.split(' ') {
            nodes.push(find_child(&nodes[nodes.len() - 1], name));
        }
        let supports_user_install = as_slice(&nodes[1]["integration_types"]).contains(&json!(1));
        assert!(
            self.user_install.is_none() || supports_user_install,
            "{path} needs a guild install"
        );
        let (mut values, mut resolved) = (Vec::new(), json!({"users": {}}));
        for (name, value) in options.as_object().into_iter().flatten() {
            let kind = find_child(&nodes[nodes.len() - 1], name)["type"].take();
            let value = match value {
                _ if let Some(id) = value["id"].as_str() => {
                    resolved["users"][id] = value.clone();
                    id.into()
                }
                Value::String(id)
                    if kind == 7
                        && let Ok(channel_id) = id.parse() =>
                {
                    let app_permissions = state.get_app_permissions(channel_id).to_string();
                    resolved["channels"][id] =
                        json!({"id": id, "type": 0, "app_permissions": app_permissions});
                    value.clone()
                }
                Value::Number(number) if kind == 3 => number.to_string().into(),
                _ => value.clone(),
            };
            values.push(json!({"name": name, "type": kind, "value": value}));
        }
        let nest_options = |inner, node: &Value| {
            vec![json!({"name": node["name"], "type": node["type"], "options": inner})]
        };
        let options = nodes[2..].iter().rev().fold(values, nest_options);
        json!({"id": "600", "name": nodes[1]["name"], "type": 1, "options": options, "resolved": resolved})
    }

    pub async fn invoke_command(&self, path: &str, options: Value) -> Reply {
        self.expect_reply(2, self.build_command_data(path, &options), None).await
    }

    pub async fn run_command(&self, path: &str, options: Value) -> Message {
        self.invoke_command(path, options).await.message
    }

    pub async fn get_autocomplete_choices(&self, path: &str, option: &str, typed: &str) -> Value {
        self.request_autocomplete(path, option, typed).await.data["choices"].take()
    }

    pub async fn request_autocomplete(&self, path: &str, option: &str, typed: &str) -> Reply {
        let mut data = self.build_command_data(path, &json!({option: typed}));
        let innermost = "/options/0".repeat(path.split(' ').count());
        data.pointer_mut(&innermost).unwrap()["focused"] = true.into();
        self.expect_reply(4, data, None).await
    }

    /// Sends `id` and `value`, whether or not `message` has such a component.
    pub async fn send_component(&self, message: &Message, id: &str, value: Option<&str>) -> Reply {
        self.expect_reply(3, Self::build_component_data(id, value), Some(message)).await
    }

    pub fn build_component_data(id: &str, value: Option<&str>) -> Value {
        match value {
            Some(value) => json!({"custom_id": id, "component_type": 3, "values": [value]}),
            None => json!({"custom_id": id, "component_type": 2}),
        }
    }

    pub async fn press_button_for_reply(&self, message: &Message, label: &str) -> Reply {
        let button = message
            .list_controls()
            .into_iter()
            .find(|c| c["label"] == label && c["disabled"] != true);
        let button = button.unwrap_or_else(|| panic!("no {label} button in\n{message}"));
        self.send_component(message, button["custom_id"].as_str().unwrap(), None).await
    }

    pub async fn press_button(&self, message: &Message, label: &str) -> Message {
        self.press_button_for_reply(message, label).await.message
    }

    pub async fn pick_option(&self, message: &Message, value: &str) -> Message {
        self.pick_option_for_reply(message, value).await.message
    }

    /// Selects `value`, and returns the follow-up that says why it was rejected.
    pub async fn pick_rejected_option(&self, message: &Message, value: &str) -> Message {
        self.discord.wait_for_follow_up(&self.pick_option_for_reply(message, value).await).await
    }

    pub async fn pick_option_for_reply(&self, message: &Message, value: &str) -> Reply {
        let has_value = |menu: &Value| {
            menu["options"].as_array().is_some_and(|all| all.iter().any(|o| o["value"] == value))
        };
        let menu = message.list_controls().into_iter().find(has_value);
        let menu = menu.unwrap_or_else(|| panic!("no option {value} in\n{message}"));
        self.send_component(message, menu["custom_id"].as_str().unwrap(), Some(value)).await
    }

    /// Opens the move modal of `message`, and submits `text`.
    pub async fn type_move(&self, message: &Message, text: &str) -> Message {
        let modal = self
            .press_button_for_reply(
                message,
                if self.locale == "ja" { "手を入力" } else { "Type a move" },
            )
            .await;
        assert_eq!(modal.kind, 9, "{}", modal.message);
        self.submit_modal(message, &modal, text).await.message
    }

    pub async fn submit_modal(&self, message: &Message, modal: &Reply, text: &str) -> Reply {
        let input_id = &modal.data["components"][0]["component"]["custom_id"];
        let input = json!({"type": 4, "custom_id": input_id, "value": text});
        let data = json!({"custom_id": modal.data["custom_id"], "components": [{"type": 18, "component": input}]});
        self.expect_reply(5, data, Some(message)).await
    }
}
