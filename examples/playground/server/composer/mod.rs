//! Parses and completes typed commands, such as `/nim play opponent:Bob position:3 5 9`.
//!
//! It knows only what the bot has registered with the mock, so a new command needs no change here.

mod completion;
mod registry;

use distributive_nim::engine::narrow;
use serde_json::{Value, json};

use self::registry::{Command, list_names, option_type};
use super::renderer::get_text;
use super::session::{Result, Session};

/// An option, and the text that was typed as its value.
struct Argument<'a> {
    option: &'a Value,
    /// The byte offset of the value in the typed text.
    start: usize,
    value: &'a str,
}

/// Returns `text` in lower case, with full-width ASCII characters replaced by ASCII.
fn normalize_text(text: &str) -> String {
    text.chars().map(narrow).flat_map(char::to_lowercase).collect()
}

/// Returns the words of `text`, each with its byte offset.
fn split_words(text: &str) -> impl Iterator<Item = (usize, &str)> {
    text.split_whitespace().map(|word| (word.as_ptr().addr() - text.as_ptr().addr(), word))
}

/// Returns the command whose path, in any language, starts `text`, and the offset after that path.
fn find_command<'a>(commands: &'a [Command], text: &str) -> Option<(&'a Command, usize)> {
    let match_path = |path: String| {
        let mut words = split_words(text);
        path.split(' ').try_fold(0, |_, expected| {
            let (start, word) = words.next()?;
            let is_equal = normalize_text(word).trim_start_matches('/') == normalize_text(expected);
            is_equal.then_some(start + word.len())
        })
    };
    commands
        .iter()
        .find_map(|command| Some((command, command.list_paths().into_iter().find_map(match_path)?)))
}

/// Splits `text` after the offset `path_end` at each `name:` of one of `command`'s options. Text
/// before the first name belongs to the first option, if that is required or is the only one.
/// Also returns any text that belongs to no option.
fn split_arguments<'a>(
    command: &'a Command,
    text: &'a str,
    path_end: usize,
) -> (Vec<Argument<'a>>, &'a str) {
    let (mut arguments, mut end) = (Vec::new(), text.len());
    let words: Vec<_> = split_words(text).filter(|&(start, _)| start >= path_end).collect();
    for &(word_start, word) in words.iter().rev() {
        if let Some((name, value)) = word.split_once([':', '：'])
            && let name = normalize_text(name)
            && let Some(option) = command.options.iter().find(|o| list_names(o).contains(&name))
        {
            let start = word_start + word.len() - value.len();
            arguments.push(Argument { option, start, value: text[start..end].trim() });
            end = word_start;
        }
    }
    let mut unassigned = text[path_end..end].trim();
    if let (Some(option), Some(&(start, _))) = (command.options.first(), words.first())
        && !unassigned.is_empty()
        && (option["required"] == true || command.options.len() == 1)
    {
        arguments.push(Argument { option, start, value: std::mem::take(&mut unassigned) });
    }
    arguments.reverse();
    (arguments, unassigned)
}

impl Session<'_> {
    /// Returns the interaction data for `text`, or the reason why Discord's client would not send it.
    pub fn parse_command(&self, text: &str) -> Result<Value> {
        let commands = self.list_commands();
        let (command, path_end) = find_command(&commands, text).ok_or(self.localize(
            "No such command is available here. Type / to list the commands.",
            "そのコマンドはここでは使えません。「/」で一覧を表示します。",
        ))?;
        let (mut arguments, unassigned) = split_arguments(command, text, path_end);
        if !unassigned.is_empty() {
            return Err(self.localize(
                format!("“{unassigned}” is not an option. Write an option as name:value."),
                format!("「{unassigned}」はオプションではありません。「名前:値」の形で入力してください。"),
            ));
        }
        arguments.retain(|argument| !argument.value.is_empty());
        for option in &command.options {
            let name = self.get_localized(option, "name");
            match arguments.iter().filter(|argument| argument.option == option).count() {
                0 if option["required"] == true => {
                    let english = format!("The option “{name}” is required.");
                    return Err(self.localize(english, format!("オプション「{name}」は必須です。")));
                }
                2.. => {
                    let english = format!("The option “{name}” is given more than once.");
                    return Err(
                        self.localize(english, format!("オプション「{name}」が重複しています。"))
                    );
                }
                _ => (),
            }
        }
        let options = arguments.iter().map(|argument| self.parse_argument(argument));
        Ok(self.build_command_data(command, options.collect::<Result<_>>()?))
    }

    /// Returns `argument` as an element of an interaction's `options`.
    fn parse_argument(&self, &Argument { option, value: text, .. }: &Argument) -> Result<Value> {
        let (choices, normalized) = (self.list_choices(option), normalize_text(text));
        let (value, expected) = if !choices.is_empty() {
            let alias = normalized.trim_start_matches(['@', '#']);
            let choice = choices.iter().find(|choice| choice.aliases.iter().any(|a| a == alias));
            let labels: Vec<_> = choices.iter().map(|choice| choice.label.as_str()).collect();
            (choice.map(|choice| choice.value.clone()), labels.join(" / "))
        } else if option["type"] == option_type::INTEGER {
            let min = option["min_value"].as_i64().unwrap_or(-(1 << 53));
            let max = option["max_value"].as_i64().unwrap_or(1 << 53);
            let number = normalized.parse::<i64>().ok().filter(|n| (min..=max).contains(n));
            let english = format!("a whole number from {min} to {max}");
            (number.map(Value::from), self.localize(english, format!("{min}〜{max}の整数")))
        } else {
            let max = option["max_length"].as_u64().unwrap_or(6000);
            let value = (text.chars().count() as u64 <= max).then(|| text.into());
            (value, self.localize(format!("at most {max} characters"), format!("{max}文字以内")))
        };
        let name = self.get_localized(option, "name");
        let value = value.ok_or(self.localize(
            format!("The option “{name}” takes {expected}."),
            format!("オプション「{name}」に指定できる値：{expected}"),
        ))?;
        Ok(json!({"name": option["name"], "type": option["type"], "value": value}))
    }

    /// Nests `options` in `command`'s subcommands, and resolves the users and channels in them.
    fn build_command_data(&self, command: &Command, options: Vec<Value>) -> Value {
        let (root, subcommands) = (&command.nodes[0], &command.nodes[1..]);
        let mut data = json!({"id": root["id"], "name": root["name"], "type": root["type"]});
        for option in &options {
            let id = get_text(&option["value"]);
            for (collection, object) in self.resolve_option(option) {
                data["resolved"][collection][id] = object;
            }
        }
        if command.is_context_menu() {
            data["target_id"] = options.first().map_or(Value::Null, |user| user["value"].clone());
            return data;
        }
        let wrap_options = |options, node: &Value| json!([{"name": node["name"], "type": node["type"], "options": options}]);
        data["options"] = subcommands.iter().rev().fold(json!(options), wrap_options);
        data
    }
}
