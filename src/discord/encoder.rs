//! Encodes messages and interaction responses as Discord's JSON.
//!
//! A message is one container of layout components, for which serenity has no builders. Only a new
//! message that is bare text or has pings is sent as `content`, which a notification can quote.

use std::borrow::Cow;

use serde::Serialize;

use super::ping::MAX_CONTENT_LENGTH;
use super::{
    ActionRow, Button, Choice, CommandLink, EPHEMERAL, File, Message, Modal, Response,
    count_utf16_units,
};

const SUPPRESS_EMBEDS: u32 = 1 << 2;
const IS_COMPONENTS_V2: u32 = 1 << 15;

const MAX_ALLOWED_MENTIONS: usize = 100;
const MAX_TEXT_INPUT_LENGTH: u16 = 200;

#[derive(Clone, Copy)]
pub(super) enum WriteMode {
    Create { nonce: Option<i64> },
    Edit,
}

#[derive(Serialize)]
struct Component<'a> {
    #[serde(rename = "type")]
    kind: u8,
    #[serde(flatten)]
    fields: Fields<'a>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Fields<'a> {
    ActionRow {
        components: Vec<Component<'a>>,
    },
    Button {
        custom_id: &'a str,
        label: &'a str,
        style: u8,
        #[serde(skip_serializing_if = "std::ops::Not::not")]
        disabled: bool,
    },
    StringSelect {
        custom_id: &'a str,
        placeholder: &'a str,
        options: Vec<SelectOption<'a>>,
    },
    TextInput {
        custom_id: &'a str,
        style: u8,
        max_length: u16,
    },
    TextDisplay {
        content: Cow<'a, str>,
    },
    MediaGallery {
        items: [GalleryItem<'a>; 1],
    },
    File {
        file: Media,
    },
    Separator {},
    Container {
        accent_color: Option<u32>,
        components: Vec<Component<'a>>,
    },
    Label {
        label: &'a str,
        component: Box<Component<'a>>,
    },
}

impl<'a> From<Fields<'a>> for Component<'a> {
    fn from(fields: Fields<'a>) -> Self {
        let kind = match fields {
            Fields::ActionRow { .. } => 1,
            Fields::Button { .. } => 2,
            Fields::StringSelect { .. } => 3,
            Fields::TextInput { .. } => 4,
            Fields::TextDisplay { .. } => 10,
            Fields::MediaGallery { .. } => 12,
            Fields::File { .. } => 13,
            Fields::Separator {} => 14,
            Fields::Container { .. } => 17,
            Fields::Label { .. } => 18,
        };
        Self { kind, fields }
    }
}

#[derive(Serialize)]
struct SelectOption<'a> {
    label: &'a str,
    value: &'a str,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    default: bool,
}

#[derive(Serialize)]
struct GalleryItem<'a> {
    media: Media,
    description: &'a str,
}

#[derive(Serialize)]
struct Media {
    url: String,
}

#[derive(Serialize)]
struct Attachment<'a> {
    id: String,
    filename: &'a str,
    description: &'a str,
}

/// Every message lists the users that it may mention, so no text can ping by accident.
#[derive(Default, Serialize)]
struct AllowedMentions {
    parse: [(); 0],
    users: Vec<String>,
}

#[derive(Serialize)]
struct MessageBody<'a> {
    /// An edit that converts a plain message to layout components must set this to null.
    content: Option<String>,
    components: Vec<Component<'a>>,
    allowed_mentions: AllowedMentions,
    attachments: Vec<Attachment<'a>>,
    flags: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    nonce: Option<String>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    enforce_nonce: bool,
}

#[derive(Serialize)]
struct Callback<'a> {
    #[serde(rename = "type")]
    kind: u8,
    #[serde(skip_serializing_if = "Option::is_none")]
    data: Option<CallbackData<'a>>,
}

#[derive(Serialize)]
#[serde(untagged)]
enum CallbackData<'a> {
    Message(MessageBody<'a>),
    Deferral { flags: u32 },
    EmptyUpdate { allowed_mentions: AllowedMentions },
    Autocomplete { choices: Vec<AutocompleteChoice<'a>> },
    Modal { custom_id: &'a str, title: &'a str, components: [Component<'a>; 1] },
}

#[derive(Serialize)]
struct AutocompleteChoice<'a> {
    name: &'a str,
    value: &'a str,
}

fn encode_button(Button { id, label, style, disabled }: &Button) -> Component<'_> {
    Fields::Button { custom_id: id, label, style: *style as u8, disabled: *disabled }.into()
}

fn encode_row(row: &ActionRow) -> Component<'_> {
    let components = match row {
        ActionRow::Buttons(buttons) => buttons.iter().map(encode_button).collect(),
        ActionRow::Menu { id, placeholder, choices, selected_index } => {
            let options = choices.iter().enumerate().map(|(index, Choice { label, value })| {
                SelectOption { label, value, default: *selected_index == Some(index) }
            });
            let options = options.collect();
            vec![Fields::StringSelect { custom_id: id, placeholder, options }.into()]
        }
    };
    Fields::ActionRow { components }.into()
}

fn encode_file(file: &File) -> Component<'_> {
    let media = Media { url: format!("attachment://{}", file.name) };
    if file.is_image() {
        Fields::MediaGallery { items: [GalleryItem { media, description: &file.description }] }
            .into()
    } else {
        Fields::File { file: media }.into()
    }
}

fn encode_modal(Modal { id, title, label }: &Modal) -> CallbackData<'_> {
    let input =
        Fields::TextInput { custom_id: "text", style: 1, max_length: MAX_TEXT_INPUT_LENGTH };
    let label = Fields::Label { label, component: Box::new(input.into()) };
    CallbackData::Modal { custom_id: id, title, components: [label.into()] }
}

fn encode_visibility(private: bool) -> u32 {
    if private { EPHEMERAL } else { 0 }
}

/// Returns the ids in the mentions of `message`. User-supplied text has its `<` and `@` escaped.
fn list_mentioned_users(message: &Message) -> Vec<String> {
    let suffixes = message.sections.iter().flat_map(|text| text.split("<@").skip(1));
    let ids = suffixes.filter_map(|suffix| suffix.split_once('>')?.0.parse::<u64>().ok());
    let mut users: Vec<_> = ids.map(|id| id.to_string()).collect();
    users.sort_unstable();
    users.dedup();
    users.truncate(MAX_ALLOWED_MENTIONS);
    users
}

/// Encodes messages, and replaces each command named in their text with its mention.
#[derive(Clone, Copy)]
pub(super) struct Encoder<'a> {
    pub links: &'a [CommandLink],
}

impl Encoder<'_> {
    fn link_commands<'a>(self, text: &'a str) -> Cow<'a, str> {
        let links = if text.contains("`/") { self.links } else { &[] };
        let used_links = links.iter().filter(|link| text.contains(&link.text));
        used_links.fold(text.into(), |text, link| text.replace(&link.text, &link.mention).into())
    }

    fn encode_container(self, message: &Message) -> Component<'_> {
        let mut components = Vec::new();
        for text in message.iter_visible_sections() {
            if !components.is_empty() {
                components.push(Fields::Separator {}.into());
            }
            components.push(Fields::TextDisplay { content: self.link_commands(text) }.into());
        }
        components.extend(message.files.iter().map(encode_file));
        components.extend(message.rows.iter().map(encode_row));
        let accent_color = message.accent.map(|accent| accent as u32);
        Fields::Container { accent_color, components }.into()
    }

    /// Returns the `content` of a new `message`, or `None` if it is sent as layout components.
    fn encode_content(self, message: &Message) -> Option<String> {
        let fits = |text: &str| count_utf16_units(text) <= MAX_CONTENT_LENGTH;
        let is_bare =
            message.accent.is_none() && message.rows.is_empty() && message.files.is_empty();
        let content = match &message.sections[..] {
            _ if !message.pings.is_empty() => message.format_ping_content()?,
            [text] if is_bare && fits(text) => text.clone(),
            _ => return None,
        };
        let linked = self.link_commands(&content).into_owned();
        Some(if fits(&linked) { linked } else { content })
    }

    fn encode_body(self, message: &Message, mode: WriteMode) -> MessageBody<'_> {
        let (content, users, nonce, private) = match mode {
            WriteMode::Create { nonce } => {
                let content = self.encode_content(message);
                let pings = if content.is_some() { &message.pings[..] } else { &[] };
                (content, pings.iter().map(ToString::to_string).collect(), nonce, message.private)
            }
            // An edit notifies nobody, and a mention that it does not allow loses its highlight.
            WriteMode::Edit => (None, list_mentioned_users(message), None, false),
        };
        let (components, format_flag) = match content {
            // Without embeds, a link in a user's name cannot add a preview.
            Some(_) => (message.rows.iter().map(encode_row).collect(), SUPPRESS_EMBEDS),
            None => (vec![self.encode_container(message)], IS_COMPONENTS_V2),
        };
        let attachments = message.files.iter().enumerate().map(|(index, file)| Attachment {
            id: index.to_string(),
            filename: &file.name,
            description: &file.description,
        });
        MessageBody {
            content,
            components,
            allowed_mentions: AllowedMentions { parse: [], users },
            attachments: attachments.collect(),
            flags: format_flag | encode_visibility(private),
            nonce: nonce.map(|nonce| nonce.to_string()),
            enforce_nonce: nonce.is_some(),
        }
    }

    pub fn encode_message(self, message: &Message, mode: WriteMode) -> String {
        to_json(&self.encode_body(message, mode))
    }

    pub fn encode_response(self, response: &Response) -> String {
        let encode = |message, mode| Some(CallbackData::Message(self.encode_body(message, mode)));
        let (kind, data) = match response {
            Response::New(message) => (4, encode(message, WriteMode::Create { nonce: None })),
            Response::DeferNew { private } => {
                (5, Some(CallbackData::Deferral { flags: encode_visibility(*private) }))
            }
            Response::DeferUpdate => (6, None),
            Response::Update(message) => (7, encode(message, WriteMode::Edit)),
            Response::Refresh => (
                7,
                Some(CallbackData::EmptyUpdate { allowed_mentions: AllowedMentions::default() }),
            ),
            Response::Choices(choices) => {
                let choices = choices
                    .iter()
                    .map(|Choice { label, value }| AutocompleteChoice { name: label, value });
                (8, Some(CallbackData::Autocomplete { choices: choices.collect() }))
            }
            Response::Modal(modal) => (9, Some(encode_modal(modal))),
        };
        to_json(&Callback { kind, data })
    }
}

pub(super) fn to_json(payload: &impl Serialize) -> String {
    serde_json::to_string(payload).expect("payloads have only string keys")
}
