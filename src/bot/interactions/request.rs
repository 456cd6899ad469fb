//! Turns an interaction into a request for one of the bot's handlers.

use tokio::time::Instant;

use crate::bot::commands::context::{InteractionOrigin, SourceMessage};
use crate::bot::commands::{Command, matches};
use crate::bot::components::{ComponentAction, MatchComponent, MoveTarget};
use crate::discord::{Interaction, InteractionKind, InteractionToken, Permissions};
use crate::domain::{ChannelLocation, GuildId, Language};
use crate::service::Caller;

/// The option through which a context menu entry receives its target.
const MENU_TARGET_OPTION: &str = "member";

pub struct InteractionRequest {
    pub token: InteractionToken,
    pub origin: InteractionOrigin,
    pub input: InteractionInput,
    pub received_at: Instant,
}

pub enum InteractionInput {
    Command(Command),
    /// The name of the focused option, and its text so far.
    Autocomplete(String, String),
    /// A component, with the value of a menu or a modal.
    Component(ComponentAction, Option<String>),
    /// A command or a `custom_id` that this version cannot parse.
    Outdated,
}

impl InteractionInput {
    /// Returns whether this is an attempt to play before a deadline. Only these delay a timeout or
    /// are compensated on failure, because no user can make their handlers slow.
    pub fn is_time_critical(&self) -> bool {
        use MatchComponent::{Accept, Ready};
        use matches::Command::{Board, Move};
        match self {
            Self::Command(command) => matches!(command, Command::Match(Move { .. } | Board { .. })),
            Self::Component(ComponentAction::Move(component), _) => {
                matches!(component.get_target(), MoveTarget::Match(_) | MoveTarget::Puzzle(_))
            }
            Self::Component(action, _) => {
                matches!(action, ComponentAction::Match(Accept(_) | Ready(_)))
            }
            Self::Autocomplete(..) | Self::Outdated => false,
        }
    }
}

impl InteractionRequest {
    pub fn new(interaction: Interaction, received_at: Instant) -> Self {
        let is_response_private = interaction.is_response_private();
        let Interaction { token, user, member_permissions, is_user_install, channel, kind, .. } =
            interaction;
        // Nothing from a guild that has not installed the application is stored under that guild.
        let guild_id = interaction.guild_id.filter(|_| !is_user_install);
        let caller = Caller {
            user: user.into(),
            location: ChannelLocation {
                guild_id: guild_id.unwrap_or(GuildId::DIRECT),
                channel_id: channel.id,
            },
            parent_id: channel.parent_id,
            language: Language::from_locale(&interaction.locale),
            can_manage_guild: guild_id.is_some()
                && member_permissions
                    .is_some_and(|permissions| permissions.grants(Permissions::MANAGE_GUILD)),
            is_user_install,
            is_response_private,
        };
        let source = interaction.message.map(|message| SourceMessage {
            message_id: message.id,
            is_private: message.is_ephemeral,
            is_menu: matches!(kind, InteractionKind::MenuSelection { .. }),
        });
        let origin = InteractionOrigin {
            caller,
            source,
            permissions: channel.app_permissions,
            channel_type: channel.channel_type,
        };
        let input = parse_input(kind).unwrap_or(InteractionInput::Outdated);
        Self { token, origin, input, received_at }
    }
}

fn parse_input(kind: InteractionKind) -> Option<InteractionInput> {
    Some(match kind {
        InteractionKind::SlashCommand { path, arguments } => {
            InteractionInput::Command(Command::parse(&path, &arguments)?)
        }
        InteractionKind::UserMenuEntry { name, target, mut arguments } => {
            arguments.insert_value(MENU_TARGET_OPTION, target);
            InteractionInput::Command(Command::parse(Command::find_menu_path(&name)?, &arguments)?)
        }
        InteractionKind::Autocomplete { option_name, input } => {
            InteractionInput::Autocomplete(option_name, input)
        }
        InteractionKind::Button { custom_id } => {
            InteractionInput::Component(ComponentAction::parse(&custom_id)?, None)
        }
        InteractionKind::MenuSelection { custom_id, value }
        | InteractionKind::ModalSubmit { custom_id, text: value } => {
            InteractionInput::Component(ComponentAction::parse(&custom_id)?, value)
        }
    })
}
