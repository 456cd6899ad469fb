//! Builds the command tree that is registered with Discord.

use super::Command;
use super::options::Declaration;
use crate::discord::{
    ApplicationId, CommandAccess, CommandLink, CommandNode, CommandNodeKind, CommandScope,
    LocalizedText, Permissions, RegisteredCommand,
};
use crate::domain::Language;
use crate::i18n::t;

/// The permissions in the invite link. Matches need none of them. They let the bot show a timeout
/// after an interaction token has expired, send its own posts, and run tournaments.
pub const REQUIRED_PERMISSIONS: Permissions = Permissions::VIEW_CHANNEL
    .union(Permissions::SEND_MESSAGES)
    .union(Permissions::CREATE_PUBLIC_THREADS)
    .union(Permissions::SEND_MESSAGES_IN_THREADS);

const ADMIN_COMMAND: &str = "nim-admin";

/// A command's path and options.
type CommandDeclaration = (&'static str, Vec<Declaration>);

pub fn build_invite_link(application_id: ApplicationId) -> String {
    let permissions = REQUIRED_PERMISSIONS.bits();
    format!(
        "https://discord.com/oauth2/authorize?client_id={application_id}\
         &scope=bot+applications.commands&permissions={permissions}"
    )
}

/// Translates `key` into every language.
fn localize_text(key: &str) -> LocalizedText {
    let languages = Language::ALL.iter().filter(|&&language| language != Language::DEFAULT);
    LocalizedText {
        default: t!(Language::DEFAULT, key),
        localizations: languages.map(|&language| (language.name(), t!(language, key))).collect(),
    }
}

/// `name` is the name that is parsed, whatever the translation of `{key}-name` says.
fn build_node(
    kind: CommandNodeKind,
    name: &str,
    key: &str,
    children: Vec<CommandNode>,
) -> CommandNode {
    let name = LocalizedText { default: name.into(), ..localize_text(&format!("{key}-name")) };
    CommandNode { kind, name, description: Some(localize_text(key)), children }
}

fn build_option(declaration: &Declaration) -> CommandNode {
    let &Declaration { name, key, required, value_type, ref choices } = declaration;
    let choices = choices.iter().map(|(value, label)| (*value, localize_text(label))).collect();
    let kind = CommandNodeKind::Option { value_type, required, choices };
    build_node(kind, name, &format!("option-{key}"), Vec::new())
}

/// Builds a node for each word at index `depth` in the paths of `commands`, which are sorted and
/// share all earlier words.
fn build_subtrees(commands: &[CommandDeclaration], depth: usize) -> Vec<CommandNode> {
    let get_word = |(path, _): &CommandDeclaration| path.split(' ').nth(depth).unwrap_or_default();
    let build_subtree = |branch: &[CommandDeclaration]| {
        let ((path, options), name) = (&branch[0], get_word(&branch[0]));
        let (kind, children) = if path.split(' ').count() == depth + 1 {
            (CommandNodeKind::Subcommand, options.iter().map(build_option).collect())
        } else {
            (CommandNodeKind::Group, build_subtrees(branch, depth + 1))
        };
        build_node(kind, name, &format!("command-{name}"), children)
    };
    commands.chunk_by(|a, b| get_word(a) == get_word(b)).map(build_subtree).collect()
}

/// Returns every top-level command. Only global commands can be offered to user installs.
pub fn build_registration(is_global: bool, allows_user_install: bool) -> Vec<CommandNode> {
    let (slash_commands, menu_entries): (Vec<_>, Vec<_>) =
        Command::list_declarations().into_iter().partition(|(path, _)| path.contains(' '));
    let build_access = |member_permissions, scope| CommandAccess {
        member_permissions,
        scope: is_global.then_some(scope),
    };
    let extend_scope = |scope| if allows_user_install { CommandScope::Everywhere } else { scope };
    let slash_commands = build_subtrees(&slash_commands, 0).into_iter().map(|node| {
        let access = match node.name.default.as_str() {
            ADMIN_COMMAND => build_access(Some(Permissions::MANAGE_GUILD), CommandScope::Guilds),
            _ => build_access(None, extend_scope(CommandScope::GuildsAndBotDm)),
        };
        CommandNode { kind: CommandNodeKind::SlashCommand(access), ..node }
    });
    let menu_entries = menu_entries.into_iter().map(|(path, _)| CommandNode {
        kind: CommandNodeKind::UserMenuEntry(build_access(
            None,
            extend_scope(CommandScope::Guilds),
        )),
        name: localize_text(&format!("command-{path}-name")),
        description: None,
        children: Vec::new(),
    });
    slash_commands.chain(menu_entries).collect()
}

impl Command {
    /// Returns the path of the context menu entry that is registered as `name`.
    pub fn find_menu_path(name: &str) -> Option<&'static str> {
        let has_name = |path: &&str| t!(Language::DEFAULT, format!("command-{path}-name")) == name;
        Self::list_declarations().into_iter().map(|(path, _)| path).find(has_name)
    }
}

/// Returns a link for each slash command in `registered`, in each language.
pub fn build_command_links(registered: &[RegisteredCommand]) -> Vec<CommandLink> {
    let mut links = Vec::new();
    for (path, _) in Command::list_declarations() {
        let root = registered.iter().find(|root| path.split(' ').next() == Some(&root.name));
        let Some(id) = root.and_then(|root| root.id.as_ref()) else { continue };
        for &language in Language::ALL {
            let translate = |word| t!(language, format!("command-{word}-name"));
            let words: Vec<_> = path.split(' ').map(translate).collect();
            let text = format!("`/{}`", words.join(" "));
            links.push(CommandLink { text, mention: format!("</{path}:{id}>") });
        }
    }
    links
}
