//! Interactions as typed payloads.
//!
//! The types name only the fields that the bot uses, so an unexpected value in any other field
//! cannot make an interaction unreadable.

use std::collections::HashMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::snowflake::{Snowflake, deserialize_snowflake, parse_snowflake};
use super::{ApplicationId, EPHEMERAL, Permissions};
use crate::domain::{ChannelId, GuildId, MessageId, UserId};

/// Discord's channel types.
pub mod channel_type {
    pub const THREADS: [u64; 3] = [10, 11, 12];
    /// Text and announcement channels.
    pub const THREAD_PARENTS: [u64; 2] = [0, 5];
    /// The channels in which, or in whose threads, a command can be run.
    pub const PLAYABLE: [u64; 9] = [0, 2, 5, 10, 11, 12, 13, 15, 16];
}

mod interaction_type {
    pub const COMMAND: u8 = 2;
    pub const COMPONENT: u8 = 3;
    pub const AUTOCOMPLETE: u8 = 4;
    pub const MODAL_SUBMIT: u8 = 5;
}

/// The option types that nest other options: subcommand and subcommand group.
const NESTING_OPTION_TYPES: [u8; 2] = [1, 2];

/// The credentials for responding to one interaction. Not `Debug`, so that it cannot be logged.
#[derive(Clone)]
pub struct InteractionToken {
    pub(super) interaction_id: i64,
    pub(super) application_id: ApplicationId,
    pub(super) secret: String,
}

/// An `INTERACTION_CREATE` event.
pub struct Interaction {
    pub token: InteractionToken,
    pub user: DiscordUser,
    /// The user's permissions in the channel. `None` outside a guild.
    pub member_permissions: Option<Permissions>,
    pub locale: String,
    pub guild_id: Option<GuildId>,
    /// Whether only a user install authorizes it, so that the bot cannot access its channel.
    pub is_user_install: bool,
    pub channel: InteractionChannel,
    /// The message whose component was used.
    pub message: Option<InteractionMessage>,
    pub kind: InteractionKind,
}

impl Interaction {
    /// Returns whether Discord makes every response ephemeral, whatever its flags.
    pub fn is_response_private(&self) -> bool {
        let is_restricted = |granted: Permissions| !granted.grants(Permissions::USE_EXTERNAL_APPS);
        self.is_user_install && self.member_permissions.is_some_and(is_restricted)
    }
}

pub struct DiscordUser {
    pub id: UserId,
    /// The guild nickname, the global name or the username, whichever is set first. A user
    /// install ignores the nickname.
    pub display_name: String,
    pub is_bot: bool,
}

#[derive(Clone, Copy)]
pub struct InteractionChannel {
    pub id: ChannelId,
    pub channel_type: Option<u64>,
    pub parent_id: Option<ChannelId>,
    /// The bot's permissions in the channel.
    pub app_permissions: Option<Permissions>,
}

#[derive(Clone, Copy)]
pub struct InteractionMessage {
    pub id: MessageId,
    pub is_ephemeral: bool,
}

pub enum InteractionKind {
    /// `path` joins the names of the command and its subcommands with spaces.
    SlashCommand {
        path: String,
        arguments: Arguments,
    },
    /// `arguments` resolves `target` and holds no option.
    UserMenuEntry {
        name: String,
        target: OptionValue,
        arguments: Arguments,
    },
    Autocomplete {
        option_name: String,
        input: String,
    },
    Button {
        custom_id: String,
    },
    MenuSelection {
        custom_id: String,
        value: Option<String>,
    },
    ModalSubmit {
        custom_id: String,
        text: Option<String>,
    },
}

/// The value of an option. The id of a user or a channel is a string.
#[derive(Clone, Deserialize)]
#[serde(untagged)]
pub enum OptionValue {
    Boolean(bool),
    Integer(i64),
    String(String),
    Other(IgnoredAny),
}

impl OptionValue {
    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Boolean(value) = *self { Some(value) } else { None }
    }

    pub fn as_integer(&self) -> Option<i64> {
        if let Self::Integer(value) = *self { Some(value) } else { None }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::String(value) = self { Some(value) } else { None }
    }

    pub fn as_channel_id(&self) -> Option<ChannelId> {
        parse_snowflake(self.as_str()?)
    }
}

/// The options of a command, with the users and channels that they refer to.
pub struct Arguments {
    options: Vec<OptionPayload>,
    resolved: ResolvedPayload,
    application_id: ApplicationId,
}

impl Arguments {
    pub fn get_value(&self, name: &str) -> Option<&OptionValue> {
        self.options.iter().find(|option| option.name == name)?.value.as_ref()
    }

    /// Adds the option `name`.
    pub fn insert_value(&mut self, name: &str, value: OptionValue) {
        let (name, value) = (name.into(), Some(value));
        self.options.push(OptionPayload { name, value, ..OptionPayload::default() });
    }

    /// Returns the user whose id is `value`.
    pub fn resolve_user(&self, value: &OptionValue) -> Option<DiscordUser> {
        let id = value.as_str()?;
        let nickname = self.resolved.members.get(id).and_then(|member| member.nick.clone());
        Some(self.resolved.users.get(id)?.clone().into_user(nickname))
    }

    /// Returns the bot's permissions in the channel whose id is `value`, if they are known.
    pub fn resolve_app_permissions(&self, value: &OptionValue) -> Option<Permissions> {
        self.resolved.channels.get(value.as_str()?)?.app_permissions
    }

    pub fn is_own_bot_user(&self, user: &DiscordUser) -> bool {
        user.id.0 == self.application_id.0
    }
}

#[derive(Deserialize)]
pub(super) struct InteractionPayload {
    #[serde(deserialize_with = "deserialize_snowflake")]
    id: i64,
    #[serde(deserialize_with = "deserialize_snowflake")]
    application_id: ApplicationId,
    token: String,
    #[serde(rename = "type")]
    kind: u8,
    data: DataPayload,
    guild_id: Option<Snowflake<GuildId>>,
    channel_id: Option<Snowflake<ChannelId>>,
    channel: Option<ChannelPayload>,
    user: Option<UserPayload>,
    member: Option<MemberPayload>,
    message: Option<MessagePayload>,
    locale: Option<String>,
    app_permissions: Option<Permissions>,
    authorizing_integration_owners: Option<Installs>,
}

/// The installs that authorize an interaction.
#[derive(Clone, Copy, Deserialize)]
#[serde(from = "HashMap<String, IgnoredAny>")]
struct Installs {
    has_guild: bool,
    has_user: bool,
}

impl From<HashMap<String, IgnoredAny>> for Installs {
    fn from(owners: HashMap<String, IgnoredAny>) -> Self {
        Self { has_guild: owners.contains_key("0"), has_user: owners.contains_key("1") }
    }
}

/// The union of the `data` fields of all interaction types.
#[derive(Default, Deserialize)]
#[serde(default)]
struct DataPayload {
    name: String,
    options: Option<Vec<OptionPayload>>,
    resolved: Option<ResolvedPayload>,
    target_id: Option<OptionValue>,
    custom_id: String,
    values: Option<Vec<String>>,
    components: Vec<ModalComponentPayload>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct OptionPayload {
    name: String,
    #[serde(rename = "type")]
    kind: u8,
    value: Option<OptionValue>,
    options: Option<Vec<OptionPayload>>,
    focused: Option<bool>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ResolvedPayload {
    users: HashMap<String, UserPayload>,
    members: HashMap<String, MemberPayload>,
    channels: HashMap<String, ChannelPayload>,
}

/// A Label, or the text input inside it.
#[derive(Default, Deserialize)]
#[serde(default)]
struct ModalComponentPayload {
    component: Option<Box<ModalComponentPayload>>,
    value: Option<String>,
}

#[derive(Default, Deserialize)]
struct ChannelPayload {
    id: Option<Snowflake<ChannelId>>,
    #[serde(rename = "type")]
    kind: Option<u64>,
    parent_id: Option<Snowflake<ChannelId>>,
    app_permissions: Option<Permissions>,
}

#[derive(Clone, Deserialize)]
struct UserPayload {
    id: Snowflake<UserId>,
    username: Option<String>,
    global_name: Option<String>,
    bot: Option<bool>,
}

#[derive(Default, Deserialize)]
struct MemberPayload {
    user: Option<UserPayload>,
    nick: Option<String>,
    permissions: Option<Permissions>,
}

#[derive(Deserialize)]
struct MessagePayload {
    id: Snowflake<MessageId>,
    flags: Option<u64>,
    interaction_metadata: Option<MetadataPayload>,
}

/// The interaction that created a message.
#[derive(Deserialize)]
struct MetadataPayload {
    authorizing_integration_owners: Option<Installs>,
}

impl UserPayload {
    fn into_user(self, nickname: Option<String>) -> DiscordUser {
        let name = nickname.or(self.global_name).or(self.username);
        DiscordUser {
            id: self.id.0,
            display_name: name.unwrap_or_else(|| "?".into()),
            is_bot: self.bot == Some(true),
        }
    }
}

impl InteractionPayload {
    /// A component follows the interaction that created its message. That keeps it consistent if
    /// the guild installs the application later.
    fn is_user_install(&self) -> bool {
        let metadata =
            self.message.as_ref().and_then(|message| message.interaction_metadata.as_ref());
        let installs = metadata.and_then(|metadata| metadata.authorizing_integration_owners);
        let installs = installs.or(self.authorizing_integration_owners);
        installs.is_some_and(|installs| installs.has_user && !installs.has_guild)
    }

    /// Returns `None` if the interaction has an unknown type, no user or no channel.
    pub fn into_interaction(mut self) -> Option<Interaction> {
        let is_user_install = self.is_user_install();
        let (mut member, channel) =
            (self.member.unwrap_or_default(), self.channel.unwrap_or_default());
        if is_user_install {
            member.nick = None;
            self.data.resolved.iter_mut().for_each(|resolved| resolved.members.clear());
        }
        let channel = InteractionChannel {
            id: channel.id.or(self.channel_id)?.0,
            channel_type: channel.kind,
            parent_id: channel.parent_id.map(|id| id.0),
            app_permissions: self.app_permissions,
        };
        Some(Interaction {
            token: InteractionToken {
                interaction_id: self.id,
                application_id: self.application_id,
                secret: self.token,
            },
            user: member.user.or(self.user)?.into_user(member.nick),
            member_permissions: member.permissions,
            locale: self.locale.unwrap_or_default(),
            guild_id: self.guild_id.map(|id| id.0),
            is_user_install,
            channel,
            message: self.message.map(|message| InteractionMessage {
                id: message.id.0,
                is_ephemeral: message.flags.is_some_and(|flags| flags & u64::from(EPHEMERAL) != 0),
            }),
            kind: self.data.into_kind(self.kind, self.application_id)?,
        })
    }
}

impl DataPayload {
    fn into_kind(self, kind: u8, application_id: ApplicationId) -> Option<InteractionKind> {
        let Self { name, options, resolved, target_id, custom_id, values, components } = self;
        let (path, options) = flatten_subcommands(name, options.unwrap_or_default());
        Some(match kind {
            interaction_type::COMMAND => {
                let resolved = resolved.unwrap_or_default();
                let arguments = Arguments { options, resolved, application_id };
                match target_id {
                    Some(target) => {
                        InteractionKind::UserMenuEntry { name: path, target, arguments }
                    }
                    None => InteractionKind::SlashCommand { path, arguments },
                }
            }
            interaction_type::AUTOCOMPLETE => {
                let focused = options.into_iter().find(|option| option.focused == Some(true));
                let OptionPayload { name, value, .. } = focused.unwrap_or_default();
                let input = match value {
                    Some(OptionValue::String(text)) => text,
                    Some(OptionValue::Integer(number)) => number.to_string(),
                    _ => String::new(),
                };
                InteractionKind::Autocomplete { option_name: name, input }
            }
            interaction_type::COMPONENT if let Some(values) = values => {
                InteractionKind::MenuSelection { custom_id, value: values.into_iter().next() }
            }
            interaction_type::COMPONENT => InteractionKind::Button { custom_id },
            interaction_type::MODAL_SUBMIT => {
                let mut inputs = components.into_iter().filter_map(|label| label.component);
                InteractionKind::ModalSubmit {
                    custom_id,
                    text: inputs.find_map(|input| input.value),
                }
            }
            _ => return None,
        })
    }
}

/// Appends the names of nested subcommands to `path`, and returns it with the innermost options.
fn flatten_subcommands(
    mut path: String,
    mut options: Vec<OptionPayload>,
) -> (String, Vec<OptionPayload>) {
    while let Some(nested) = options.pop_if(|option| NESTING_OPTION_TYPES.contains(&option.kind)) {
        path.extend([" ", &nested.name]);
        options = nested.options.unwrap_or_default();
    }
    (path, options)
}
