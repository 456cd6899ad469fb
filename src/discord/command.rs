//! Application commands, in the form in which they are registered.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize, Serializer};

use super::Permissions;

/// Translations of a text, by Discord locale.
pub type Localizations = BTreeMap<&'static str, String>;

/// A text in the default language, with its translations.
#[derive(Clone, Default)]
pub struct LocalizedText {
    pub default: String,
    pub localizations: Localizations,
}

/// The type of an option's value, with its constraints.
#[derive(Clone, Copy)]
pub enum OptionType {
    String { max_length: Option<u16>, autocomplete: bool },
    Integer { min: u32, max: Option<u32> },
    Boolean,
    User,
    Channel { channel_types: &'static [u64] },
}

/// A command, a group, a subcommand or an option.
#[derive(Clone)]
pub struct CommandNode {
    pub kind: CommandNodeKind,
    pub name: LocalizedText,
    /// `None` for an entry in a context menu.
    pub description: Option<LocalizedText>,
    pub children: Vec<CommandNode>,
}

#[derive(Clone)]
pub enum CommandNodeKind {
    SlashCommand(CommandAccess),
    UserMenuEntry(CommandAccess),
    Group,
    Subcommand,
    /// Each choice is a value with its label.
    Option {
        value_type: OptionType,
        required: bool,
        choices: Vec<(&'static str, LocalizedText)>,
    },
}

/// Who can use a top-level command, and where.
#[derive(Clone, Copy)]
pub struct CommandAccess {
    pub member_permissions: Option<Permissions>,
    /// `None` for a command that is registered in one guild.
    pub scope: Option<CommandScope>,
}

/// Where a global command is offered.
#[derive(Clone, Copy)]
pub enum CommandScope {
    /// Guilds that have installed the application.
    Guilds,
    /// Those guilds, and direct messages with the bot.
    GuildsAndBotDm,
    /// Also every guild and direct message of a user who has installed the application.
    Everywhere,
}

impl CommandScope {
    /// Returns the values of `integration_types` and `contexts`.
    fn get_codes(self) -> (&'static [u8], &'static [u8]) {
        match self {
            Self::Guilds => (&[0], &[0]),
            Self::GuildsAndBotDm => (&[0], &[0, 1]),
            Self::Everywhere => (&[0, 1], &[0, 1, 2]),
        }
    }
}

#[derive(Default, Serialize)]
struct NodePayload<'a> {
    #[serde(rename = "type")]
    kind: u8,
    name: &'a str,
    name_localizations: Option<&'a Localizations>,
    #[serde(skip_serializing_if = "Option::is_none")]
    description: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    description_localizations: Option<&'a Localizations>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    options: &'a [CommandNode],
    #[serde(skip_serializing_if = "Option::is_none")]
    default_member_permissions: Option<Permissions>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    integration_types: &'a [u8],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    contexts: &'a [u8],
    #[serde(skip_serializing_if = "Option::is_none")]
    required: Option<bool>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    choices: Vec<ChoicePayload<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_length: Option<u16>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    autocomplete: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    min_value: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    max_value: Option<u32>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    channel_types: &'a [u64],
}

#[derive(Serialize)]
struct ChoicePayload<'a> {
    value: &'a str,
    name: &'a str,
    name_localizations: &'a Localizations,
}

impl NodePayload<'_> {
    fn from_kind(kind: u8) -> Self {
        Self { kind, ..Self::default() }
    }

    fn from_access(kind: u8, access: CommandAccess) -> Self {
        let (integration_types, contexts) =
            access.scope.map(CommandScope::get_codes).unwrap_or_default();
        let default_member_permissions = access.member_permissions;
        Self { default_member_permissions, integration_types, contexts, ..Self::from_kind(kind) }
    }

    fn from_option_type(value_type: OptionType) -> Self {
        match value_type {
            OptionType::String { max_length, autocomplete } => {
                Self { max_length, autocomplete, ..Self::from_kind(3) }
            }
            OptionType::Integer { min, max } => {
                Self { min_value: Some(min), max_value: max, ..Self::from_kind(4) }
            }
            OptionType::Boolean => Self::from_kind(5),
            OptionType::User => Self::from_kind(6),
            OptionType::Channel { channel_types } => Self { channel_types, ..Self::from_kind(7) },
        }
    }
}

impl Serialize for CommandNode {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let typed_fields = match &self.kind {
            CommandNodeKind::SlashCommand(access) => NodePayload::from_access(1, *access),
            CommandNodeKind::UserMenuEntry(access) => NodePayload::from_access(2, *access),
            CommandNodeKind::Subcommand => NodePayload::from_kind(1),
            CommandNodeKind::Group => NodePayload::from_kind(2),
            CommandNodeKind::Option { value_type, required, choices } => NodePayload {
                required: Some(*required),
                choices: Vec::from_iter(choices.iter().map(|(value, label)| ChoicePayload {
                    value,
                    name: &label.default,
                    name_localizations: &label.localizations,
                })),
                ..NodePayload::from_option_type(*value_type)
            },
        };
        let payload = NodePayload {
            name: &self.name.default,
            name_localizations: Some(&self.name.localizations),
            description: self.description.as_ref().map(|text| text.default.as_str()),
            description_localizations: self.description.as_ref().map(|text| &text.localizations),
            options: &self.children,
            ..typed_fields
        };
        payload.serialize(serializer)
    }
}

/// A node of a command that Discord has stored. Only a top-level command has an `id`.
#[derive(Deserialize)]
pub struct RegisteredCommand {
    pub id: Option<String>,
    pub name: String,
    integration_types: Option<Vec<u8>>,
    #[serde(default, rename = "options")]
    pub children: Vec<RegisteredCommand>,
}

impl RegisteredCommand {
    pub fn supports_user_install(&self) -> bool {
        self.integration_types.as_ref().is_some_and(|types| types.contains(&1))
    }
}
