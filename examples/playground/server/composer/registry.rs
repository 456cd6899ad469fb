//! The registered commands, as Discord's client presents them to one member.

use serde_json::{Value, json};

use super::super::renderer::{get_text, list_elements};
use super::super::session::{Channel, ChannelKind, Session};
use super::normalize_text;

/// Discord's option types.
pub mod option_type {
    pub const SUBCOMMAND: u64 = 1;
    pub const SUBCOMMAND_GROUP: u64 = 2;
    pub const INTEGER: u64 = 4;
    pub const BOOLEAN: u64 = 5;
    pub const USER: u64 = 6;
    pub const CHANNEL: u64 = 7;
}

const USER_COMMAND_TYPE: u64 = 2;

/// View Channel, Send Messages, Create Public Threads and Send Messages in Threads.
const CHANNEL_PERMISSIONS: u64 = 1 << 10 | 1 << 11 | 1 << 35 | 1 << 38;

/// A command that can be run.
pub struct Command {
    /// The declarations of the top-level command, and of its group and subcommand if it has them.
    pub nodes: Vec<Value>,
    pub options: Vec<Value>,
}

/// One permitted value of an option.
pub struct Choice {
    pub label: String,
    /// The normalized texts that select it.
    pub aliases: Vec<String>,
    pub value: Value,
}

impl Command {
    pub fn is_context_menu(&self) -> bool {
        self.nodes[0]["type"] == USER_COMMAND_TYPE
    }

    /// Returns the path in `locale`, such as `nim tournament open`.
    pub fn format_path(&self, locale: &str) -> String {
        let names: Vec<_> = self.nodes.iter().map(|n| get_field(n, "name", locale)).collect();
        names.join(" ")
    }

    pub fn list_paths(&self) -> [String; 2] {
        ["en-US", "ja"].map(|locale| self.format_path(locale))
    }
}

/// Returns the field `field_name` of `declaration`, in `locale` if it has that localization.
fn get_field<'a>(declaration: &'a Value, field_name: &str, locale: &str) -> &'a str {
    let localized = declaration[format!("{field_name}_localizations")].get(locale);
    get_text(localized.unwrap_or(&declaration[field_name]))
}

/// Returns the normalized name of `declaration` in each language.
pub fn list_names(declaration: &Value) -> [String; 2] {
    ["en-US", "ja"].map(|locale| normalize_text(get_field(declaration, "name", locale)))
}

/// Returns the commands under `node`, whose ancestors are `parents`.
fn flatten_commands(parents: &[Value], node: &Value) -> Vec<Command> {
    let (nodes, children) =
        ([parents, std::slice::from_ref(node)].concat(), list_elements(&node["options"]));
    match children.first().and_then(|child| child["type"].as_u64()) {
        Some(option_type::SUBCOMMAND | option_type::SUBCOMMAND_GROUP) => {
            children.iter().flat_map(|child| flatten_commands(&nodes, child)).collect()
        }
        _ => vec![Command { nodes, options: children.to_vec() }],
    }
}

/// Returns Discord's type for `channel`.
fn get_channel_type(channel: &Channel) -> u64 {
    match channel.kind {
        ChannelKind::Text => 0,
        ChannelKind::Direct => 1,
        ChannelKind::Thread { .. } => 11,
    }
}

impl Session<'_> {
    pub fn get_localized<'a>(&self, declaration: &'a Value, field_name: &str) -> &'a str {
        get_field(declaration, field_name, self.member.locale)
    }

    /// Returns the commands that the member may run in the selected channel. The page has no context
    /// menu, so a user command appears as a command with one user option.
    pub(super) fn list_commands(&self) -> Vec<Command> {
        let context = json!(u8::from(self.member.guild.is_none()));
        let is_available = |root: &&Value| {
            (self.member.admin || root["default_member_permissions"].is_null())
                && root["contexts"].as_array().is_none_or(|contexts| contexts.contains(&context))
        };
        let state = self.playground.discord.lock_state();
        let roots = state.commands.iter().filter(is_available);
        let mut commands: Vec<_> = roots.flat_map(|root| flatten_commands(&[], root)).collect();
        for command in commands.iter_mut().filter(|command| command.is_context_menu()) {
            command.nodes[0]["description"] = self
                .localize(
                    "On Discord: a member's Apps menu",
                    "Discordではメンバーの「アプリ」メニュー",
                )
                .into();
            command.options = vec![json!({
                "type": option_type::USER, "required": true,
                "name": "member", "name_localizations": {"ja": "メンバー"},
            })];
        }
        commands
    }

    /// Returns the permitted values of `option`, or none if it takes free text or a number.
    pub(super) fn list_choices(&self, option: &Value) -> Vec<Choice> {
        let build_choice = |label: &str, value: Value| Choice {
            label: label.into(),
            aliases: vec![normalize_text(label)],
            value,
        };
        match option["type"].as_u64() {
            Some(option_type::BOOLEAN) => {
                vec![build_choice("True", true.into()), build_choice("False", false.into())]
            }
            Some(option_type::USER) => {
                let users = self.list_users().into_iter();
                users.map(|user| build_choice(&user.name, user.id.to_string().into())).collect()
            }
            Some(option_type::CHANNEL) => {
                let is_permitted = |channel: &&Channel| {
                    let types = option["channel_types"].as_array();
                    types.is_none_or(|types| types.contains(&get_channel_type(channel).into()))
                };
                let channels = self.channels.iter().filter(is_permitted);
                channels.map(|c| build_choice(&c.name, c.id.to_string().into())).collect()
            }
            _ => Vec::from_iter(list_elements(&option["choices"]).iter().map(|choice| {
                let value = choice["value"].clone();
                let literal = value.as_str().map_or_else(|| value.to_string(), normalize_text);
                let aliases = list_names(choice).into_iter().chain([literal]).collect();
                Choice { label: self.get_localized(choice, "name").into(), aliases, value }
            })),
        }
    }

    /// Returns the objects that Discord sends for a user or channel `option`, each with the name of
    /// its collection in `resolved`.
    pub(super) fn resolve_option(&self, option: &Value) -> Vec<(&'static str, Value)> {
        let id = get_text(&option["value"]).parse::<u64>().ok();
        let permissions = CHANNEL_PERMISSIONS.to_string();
        match option["type"].as_u64() {
            Some(option_type::USER)
                if let Some(user) = self.list_users().iter().find(|u| Some(u.id) == id) =>
            {
                let member = json!({"roles": [], "flags": 0, "permissions": permissions});
                let member = self.member.guild.map(|_| ("members", member));
                [("users", user.to_user_option())].into_iter().chain(member).collect()
            }
            Some(option_type::CHANNEL)
                if let Some(channel) = self.channels.iter().find(|c| Some(c.id) == id) =>
            {
                let channel = json!({
                    "id": option["value"], "type": get_channel_type(channel), "name": channel.name,
                    "permissions": permissions, "app_permissions": permissions,
                });
                vec![("channels", channel)]
            }
            _ => Vec::new(),
        }
    }
}
