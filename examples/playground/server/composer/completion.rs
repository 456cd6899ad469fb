//! Suggests the next command, option or value for partly typed text.

use serde::Serialize;
use serde_json::{Value, json};

use super::super::renderer::{get_text, list_elements};
use super::super::session::{Session, interaction_type};
use super::registry::{Command, list_names};
use super::{Argument, find_command, normalize_text, split_arguments};

#[derive(Serialize)]
pub struct Completion {
    /// Whether the text starts with a command's whole path.
    has_command: bool,
    /// The description of the option or command that is being typed.
    hint: String,
    suggestions: Vec<Suggestion>,
}

#[derive(Serialize)]
struct Suggestion {
    label: String,
    description: String,
    /// The composer's whole text after this suggestion is accepted.
    text: String,
}

impl Session<'_> {
    pub async fn complete_text(&self, text: &str) -> Completion {
        let commands = self.list_commands();
        let Some((command, path_end)) = find_command(&commands, text) else {
            let suggestions = self.suggest_commands(&commands, text);
            return Completion { has_command: false, hint: String::new(), suggestions };
        };
        let (arguments, _) = split_arguments(command, text, path_end);
        let is_after_space = text.ends_with(char::is_whitespace);
        let focused = arguments.last().filter(|last| last.value.is_empty() || !is_after_space);
        let mut suggestions = match focused {
            Some(focused) => self.suggest_values(command, &arguments, focused, text).await,
            None => Vec::new(),
        };
        if focused.is_none_or(|focused| !focused.value.is_empty()) {
            let text = if text.len() == path_end { &format!("{text} ") } else { text };
            suggestions.extend(self.suggest_options(command, &arguments, text));
        }
        let subject = focused.map_or(&command.nodes[command.nodes.len() - 1], |last| last.option);
        let hint = self.get_localized(subject, "description").into();
        Completion { has_command: true, hint, suggestions }
    }

    /// Returns the commands whose path contains each word of `text`.
    fn suggest_commands(&self, commands: &[Command], text: &str) -> Vec<Suggestion> {
        let query = normalize_text(text).replace('/', " ");
        let is_match = |command: &&Command| {
            let paths = normalize_text(&command.list_paths().join(" "));
            query.split_whitespace().all(|word| paths.contains(word))
        };
        let build_suggestion = |command: &Command| {
            let label = format!("/{}", command.format_path(self.member.locale));
            let required = command.options.first().filter(|option| option["required"] == true);
            let prompt = required.map(|option| format!("{}:", self.get_localized(option, "name")));
            let leaf = &command.nodes[command.nodes.len() - 1];
            Suggestion {
                text: format!("{label} {}", prompt.unwrap_or_default()),
                description: self.get_localized(leaf, "description").into(),
                label,
            }
        };
        commands.iter().filter(is_match).map(build_suggestion).collect()
    }

    /// Returns the options that are not in `arguments` and that start with the last word of `text`.
    fn suggest_options(
        &self,
        command: &Command,
        arguments: &[Argument],
        text: &str,
    ) -> Vec<Suggestion> {
        let prefix = text.trim_end_matches(|c: char| !c.is_whitespace());
        let query = normalize_text(&text[prefix.len()..]);
        let is_match = |option: &&Value| {
            // An argument that starts at the last word may be the beginning of this option's name.
            arguments.iter().all(|a| a.option != *option || a.start == prefix.len())
                && list_names(option).iter().any(|name| name.starts_with(&query))
        };
        let build_suggestion = |option| {
            let label = format!("{}:", self.get_localized(option, "name"));
            let description = self.get_localized(option, "description").into();
            Suggestion { text: format!("{prefix}{label}"), label, description }
        };
        command.options.iter().filter(is_match).map(build_suggestion).collect()
    }

    /// Returns values for `focused`, the last of `arguments`: the bot's if the option has
    /// autocomplete, and otherwise its fixed choices.
    async fn suggest_values(
        &self,
        command: &Command,
        arguments: &[Argument<'_>],
        focused: &Argument<'_>,
        text: &str,
    ) -> Vec<Suggestion> {
        let Argument { option, start, value } = *focused;
        let build_suggestion = |label: &str, value: &str| Suggestion {
            label: label.into(),
            description: String::new(),
            text: format!("{}{value} ", &text[..start]),
        };
        if option["autocomplete"] != true {
            let query = normalize_text(value.trim_start_matches(['@', '#']));
            let mut choices = self.list_choices(option);
            choices.retain(|choice| choice.aliases.iter().any(|alias| alias.contains(&query)));
            return choices.iter().map(|c| build_suggestion(&c.label, &c.label)).collect();
        }
        let others = arguments.iter().filter(|argument| argument.option != option);
        let mut options: Vec<_> = others.filter_map(|a| self.parse_argument(a).ok()).collect();
        options.push(json!({"name": option["name"], "type": option["type"], "value": value, "focused": true}));
        let data = self.build_command_data(command, options);
        let reply = self.send_interaction(interaction_type::AUTOCOMPLETE, data, None).await;
        let data = reply.map(|reply| reply.data).unwrap_or_default();
        let choices = list_elements(&data["choices"]).iter();
        choices.map(|c| build_suggestion(get_text(&c["name"]), get_text(&c["value"]))).collect()
    }
}
