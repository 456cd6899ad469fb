//! Messages and interaction responses, before `encoder` turns them into JSON.

use crate::domain::UserId;

/// Discord's limits.
pub const MAX_MENU_OPTIONS: usize = 25;
pub const MAX_LABEL_LENGTH: usize = 100;
pub const MAX_FILE_BYTES: usize = 10 << 20;

/// The largest allowed [`Message::count_string_bytes`]. Discord is reported to answer 500 from
/// about 10,000 bytes, and does not document the limit.
pub const MAX_STRING_BYTES: usize = 8000;

/// Leaves room for the buttons that are added after a long text.
const MAX_TEXT_BYTES: usize = MAX_STRING_BYTES - 1000;

/// Discord's 4,000 characters, less a margin for command links.
const MAX_TEXT_LENGTH: usize = 3800;

/// An upper bound on the bytes that a command link adds to a text.
const COMMAND_LINK_BYTES: usize = 24;

/// The flag of a message that only the interaction's user can see.
pub(super) const EPHEMERAL: u32 = 1 << 6;

#[derive(Debug, Clone, PartialEq)]
pub struct File {
    pub name: String,
    /// The alternative text for screen readers.
    pub description: String,
    pub bytes: Vec<u8>,
}

impl File {
    /// Returns whether the file is displayed inline.
    pub(super) fn is_image(&self) -> bool {
        self.name.ends_with(".png")
    }
}

/// Makes `text` in a message a clickable command, by replacing it with `mention`.
pub struct CommandLink {
    pub text: String,
    pub mention: String,
}

/// The colour of a container's edge, which shows the state of its subject.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AccentColor {
    /// A user is expected to act.
    Active = 0x5865F2,
    /// Something has not started yet.
    Waiting = 0xF0B232,
    Won = 0x23A55A,
    Lost = 0xDA373C,
    Neutral = 0x80848E,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ButtonStyle {
    Primary = 1,
    Secondary = 2,
    Danger = 4,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Button {
    pub id: String,
    pub label: String,
    pub style: ButtonStyle,
    pub disabled: bool,
}

impl Button {
    pub fn with_disabled(self, disabled: bool) -> Self {
        Self { disabled, ..self }
    }
}

/// An option of a menu, or an autocomplete suggestion.
#[derive(Debug, Clone, PartialEq)]
pub struct Choice {
    pub label: String,
    pub value: String,
}

#[derive(Debug, Clone, PartialEq)]
pub enum ActionRow {
    Buttons(Vec<Button>),
    Menu { id: String, placeholder: String, choices: Vec<Choice>, selected_index: Option<usize> },
}

impl ActionRow {
    pub fn count_string_bytes(&self) -> usize {
        match self {
            Self::Buttons(buttons) => {
                buttons.iter().map(|button| button.id.len() + button.label.len()).sum()
            }
            Self::Menu { id, placeholder, choices, .. } => {
                let choices = choices.iter().map(|choice| choice.label.len() + choice.value.len());
                id.len() + placeholder.len() + choices.sum::<usize>()
            }
        }
    }
}

/// A modal with one single-line text input.
#[derive(Debug, Clone, PartialEq)]
pub struct Modal {
    pub id: String,
    pub title: String,
    pub label: String,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Message {
    /// Markdown, with a separator between sections.
    pub sections: Vec<String>,
    pub accent: Option<AccentColor>,
    pub rows: Vec<ActionRow>,
    /// The only users whom a new message notifies.
    pub pings: Vec<UserId>,
    /// The sentence with which the notification starts, without mentions.
    pub ping_text: Option<String>,
    pub files: Vec<File>,
    pub private: bool,
}

/// Returns the length of `text` as Discord's clients count it. The API never counts more.
pub fn count_utf16_units(text: &str) -> usize {
    text.chars().map(char::len_utf16).sum()
}

/// Returns an upper bound on the bytes of `text` with its command links and a line break.
fn count_linked_bytes(text: &str) -> usize {
    let link_count =
        text.match_indices('/').filter(|&(index, _)| text[..index].ends_with('`')).count();
    text.len() + link_count * COMMAND_LINK_BYTES + 2
}

impl Message {
    pub fn new(text: impl Into<String>) -> Self {
        Self { sections: vec![text.into()], ..Self::default() }
    }

    pub fn with_accent(self, accent: AccentColor) -> Self {
        Self { accent: Some(accent), ..self }
    }

    pub(super) fn iter_visible_sections(&self) -> impl Iterator<Item = &str> {
        self.sections.iter().map(String::as_str).filter(|text| !text.trim().is_empty())
    }

    /// Returns an upper bound on the UTF-8 bytes of the strings in the encoded `content` and
    /// components: text, labels, values, `custom_id`s and file references.
    pub fn count_string_bytes(&self) -> usize {
        let count_file_bytes =
            |file: &File| "attachment://".len() + file.name.len() + file.description.len();
        self.count_text_bytes()
            + self.rows.iter().map(ActionRow::count_string_bytes).sum::<usize>()
            + self.files.iter().map(count_file_bytes).sum::<usize>()
    }

    fn count_text_bytes(&self) -> usize {
        self.sections.iter().chain(&self.ping_text).map(|text| count_linked_bytes(text)).sum()
    }

    /// Appends `line`, unless that would make the message too large for Discord to accept.
    pub fn add_line(&mut self, line: impl AsRef<str>) {
        let line = line.as_ref();
        let (line_bytes, text_bytes) = (count_linked_bytes(line), self.count_text_bytes());
        let count_length = || {
            let texts = self.sections.iter().map(String::as_str).chain([line]);
            texts.map(count_utf16_units).sum::<usize>()
        };
        // A text never has more UTF-16 units than bytes, which are faster to count.
        let fits = (text_bytes + line_bytes < MAX_TEXT_LENGTH || count_length() < MAX_TEXT_LENGTH)
            && text_bytes + line_bytes <= MAX_TEXT_BYTES
            && self.count_string_bytes() + line_bytes <= MAX_STRING_BYTES;
        match self.sections.last_mut() {
            _ if !fits => (),
            Some(text) => text.extend([if text.is_empty() { "" } else { "\n" }, line]),
            None => self.sections.push(line.into()),
        }
    }

    pub fn add_lines(&mut self, lines: impl IntoIterator<Item = String>) {
        lines.into_iter().for_each(|line| self.add_line(line));
    }

    /// Appends `notes` as lines of subtext.
    pub fn add_notes(&mut self, notes: impl IntoIterator<Item = String>) {
        self.add_lines(notes.into_iter().map(|note| format!("-# {note}")));
    }

    /// Starts a new section. An empty section is not sent.
    pub fn add_separator(&mut self) {
        self.sections.push(String::new());
    }

    /// Appends a row of `buttons`, unless there are none.
    pub fn with_buttons(mut self, buttons: impl IntoIterator<Item = Button>) -> Self {
        let buttons: Vec<_> = buttons.into_iter().collect();
        if !buttons.is_empty() {
            self.rows.push(ActionRow::Buttons(buttons));
        }
        self
    }
}

/// The initial response to an interaction.
#[derive(Debug)]
pub enum Response {
    New(Message),
    /// Replaces the message whose component was used.
    Update(Message),
    /// Updates that message without changing it, which clears a menu's selection.
    Refresh,
    Modal(Modal),
    Choices(Vec<Choice>),
    DeferNew {
        private: bool,
    },
    DeferUpdate,
}

impl Response {
    pub(super) fn get_message(&self) -> Option<&Message> {
        if let Self::New(message) | Self::Update(message) = self { Some(message) } else { None }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn can_append_line(message: &Message, line: &str) -> bool {
        let mut message = message.clone();
        message.add_line(line);
        message.sections[0].ends_with(line)
    }

    #[test]
    fn a_line_fits_up_to_the_character_limit() {
        let line = "a".repeat(MAX_TEXT_LENGTH - 2);
        assert!(
            can_append_line(&Message::new("x"), &line)
                && !can_append_line(&Message::new("xx"), &line)
        );
    }

    #[test]
    fn lines_fill_a_message_up_to_the_byte_limit_whenever_its_rows_are_added() {
        let button = Button {
            id: "x".repeat(100),
            label: "山".repeat(20),
            style: ButtonStyle::Primary,
            disabled: false,
        };
        let add_row = |message: Message| message.with_buttons(vec![button.clone(); 5]);
        for (rows_before, rows_after) in [(0, 1), (4, 0)] {
            let mut message =
                (0..rows_before).fold(Message::new("x"), |message, _| add_row(message));
            message.add_lines(vec!["山".repeat(10); 400]);
            let byte_count =
                (0..rows_after).fold(message, |message, _| add_row(message)).count_string_bytes();
            assert!((7700..=MAX_STRING_BYTES).contains(&byte_count), "{byte_count}");
        }
    }
}
