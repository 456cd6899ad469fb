//! Renders a message as HTML that approximates Discord's dark theme, for the gallery and the
//! playground. It supports the components and the Markdown that the bot uses, and escapes all text.

use serde_json::Value;

use crate::discord::Message;

pub const STYLESHEET: &str = include_str!("messages.css");
pub const TIMESTAMP_SCRIPT: &str = include_str!("timestamps.js");

/// Each Markdown line prefix, with its HTML element.
const LINE_PREFIXES: [(&str, &str); 6] =
    [("-# ", "small"), ("### ", "h3"), ("## ", "h2"), ("# ", "h2"), ("- ", "li"), ("> ", "q")];

/// Each Markdown span delimiter, with its HTML element and attributes.
const SPAN_DELIMITERS: [(&str, &str, &str); 5] = [
    ("**", "b", ""),
    ("__", "u", ""),
    ("~~", "s", ""),
    ("||", "span", " class=spoiler tabindex=0"),
    ("*", "i", ""),
];

const MESSAGE_LINK_PREFIX: &str = "https://discord.com/channels/";

/// Escapes `text` for an element's content or a quoted attribute value.
pub fn escape_html(text: &str) -> String {
    text.replace('&', "&amp;").replace('<', "&lt;").replace('"', "&quot;")
}

/// Returns the elements of `value`, or none if it is not an array.
pub fn list_elements(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// Returns the string in `value`, or the empty string.
pub fn get_text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// Both fields hold ids with their display names.
pub struct Renderer<'a> {
    pub users: &'a [(u64, String)],
    pub channels: &'a [(u64, String)],
}

/// The state of one message's rendering.
struct MessageContext<'a> {
    message_id: u64,
    get_file_url: &'a dyn Fn(usize) -> String,
    file_count: usize,
    menu_count: usize,
}

impl MessageContext<'_> {
    /// Returns the escaped URL of the next attachment. Components name attachments in upload order.
    fn take_file_url(&mut self) -> String {
        self.file_count += 1;
        escape_html(&(self.get_file_url)(self.file_count - 1))
    }
}

impl Renderer<'_> {
    /// Returns the HTML of `message`. `get_file_url` maps an attachment's index to its URL.
    pub fn render_message(
        &self,
        message: &Message,
        get_file_url: &dyn Fn(usize) -> String,
    ) -> String {
        let mut context =
            MessageContext { message_id: message.id, get_file_url, file_count: 0, menu_count: 0 };
        let content = if message.layout { "" } else { &message.content };
        self.render_markdown(content)
            + &self.render_components(&message.parse_components(), &mut context)
    }

    fn render_components(&self, components: &Value, context: &mut MessageContext) -> String {
        list_elements(components).iter().map(|c| self.render_component(c, context)).collect()
    }

    fn render_component(&self, component: &Value, context: &mut MessageContext) -> String {
        let children = self.render_components(&component["components"], context);
        match component["type"].as_u64() {
            Some(1) => format!("<div class=row>{children}</div>"),
            Some(2) => format!(
                r#"<button class="style-{}" data-custom-id="{}"{}>{}</button>"#,
                component["style"].as_u64().unwrap_or_default(),
                escape_field(component, "custom_id"),
                format_disabled_attribute(component),
                escape_field(component, "label"),
            ),
            Some(3) => render_menu(component, context),
            Some(9) => children + &self.render_component(&component["accessory"], context),
            Some(10) => {
                format!("<div>{}</div>", self.render_markdown(get_text(&component["content"])))
            }
            Some(12) => {
                let render_image = |item: &Value| {
                    let (url, text) = (context.take_file_url(), escape_field(item, "description"));
                    format!(r#"<a href="{url}" target=_blank><img src="{url}" alt="{text}"></a>"#)
                };
                list_elements(&component["items"]).iter().map(render_image).collect()
            }
            Some(13) => {
                let (url, reference) = (context.take_file_url(), &component["file"]["url"]);
                let name = escape_html(get_text(reference).trim_start_matches("attachment://"));
                format!(r#"<a class=file href="{url}" download="{name}">{name}</a>"#)
            }
            Some(14) => "<hr>".into(),
            Some(17) => {
                let color = component["accent_color"].as_u64();
                let style = color.map(|rgb| format!("border-left: 4px solid #{rgb:06x}"));
                format!(r#"<section style="{}">{children}</section>"#, style.unwrap_or_default())
            }
            other => panic!("unsupported component type {other:?}"),
        }
    }

    pub fn render_markdown(&self, text: &str) -> String {
        let render_block = |(index, block): (usize, &str)| match index % 2 {
            0 => block.trim_matches('\n').lines().map(|line| self.render_line(line)).collect(),
            _ => format!("<pre>{}</pre>", escape_html(block.trim_matches('\n'))),
        };
        text.split("```").enumerate().map(render_block).collect()
    }

    fn render_line(&self, line: &str) -> String {
        let strip_prefix = |&(prefix, tag)| Some((tag, line.strip_prefix::<&str>(prefix)?));
        match LINE_PREFIXES.iter().find_map(strip_prefix) {
            Some((tag, text)) => format!("<{tag}>{}</{tag}>", self.render_inline(text)),
            None if line.is_empty() => "<br>".into(),
            None if line.contains(char::is_alphanumeric) => {
                format!("<div>{}</div>", self.render_inline(line))
            }
            None => format!("<div class=emoji>{}</div>", self.render_inline(line)),
        }
    }

    fn render_inline(&self, mut text: &str) -> String {
        let mut html = String::new();
        while let Some((token, suffix)) = self.render_span(text).or_else(|| render_character(text))
        {
            html += &token;
            text = suffix;
        }
        html
    }

    /// If `text` starts with markup, returns its HTML and the text after it.
    fn render_span<'t>(&self, text: &'t str) -> Option<(String, &'t str)> {
        if let Some((code, suffix)) = text.strip_prefix('`').and_then(|t| t.split_once('`')) {
            return Some((format!("<code>{}</code>", escape_html(code)), suffix));
        }
        if let Some((reference, suffix)) = split_delimited(text, "<", ">") {
            return Some((self.render_reference(reference)?, suffix));
        }
        if let Some((label, suffix)) = split_delimited(text, "[", "]") {
            let (url, suffix) = split_delimited(suffix, "(", ")")?;
            let url = url.trim_matches(['<', '>']);
            return Some((self.render_link(url, Some(self.render_inline(label)))?, suffix));
        }
        if text.starts_with("https://") {
            let end = text.find(|c: char| !c.is_ascii_graphic()).unwrap_or(text.len());
            let url = text[..end].trim_end_matches(['.', ',', ':', ';', ')']);
            return Some((self.render_link(url, None)?, &text[url.len()..]));
        }
        SPAN_DELIMITERS.iter().find_map(|&(delimiter, tag, attributes)| {
            let (inner, suffix) = split_delimited(text, delimiter, delimiter)?;
            Some((format!("<{tag}{attributes}>{}</{tag}>", self.render_inline(inner)), suffix))
        })
    }

    /// Returns a link with the HTML `label`, or `None` if `url` is not an HTTPS URL.
    fn render_link(&self, url: &str, label: Option<String>) -> Option<String> {
        let Some(path) = url.strip_prefix(MESSAGE_LINK_PREFIX) else {
            let url = url.starts_with("https://").then(|| escape_html(url))?;
            let label = label.as_ref().unwrap_or(&url);
            return Some(format!(r#"<a href="{url}" target=_blank rel=noreferrer>{label}</a>"#));
        };
        let mut ids = path.split('/').skip(1).map_while(|id| id.parse::<u64>().ok());
        let (channel_id, message_id) = (ids.next()?, ids.next().unwrap_or_default());
        let name = find_name(self.channels, channel_id);
        let label = label.unwrap_or_else(|| format!("<mark>#{name} › 💬</mark>"));
        Some(format!("<a href=# data-channel={channel_id} data-message={message_id}>{label}</a>"))
    }

    /// Renders the text between angle brackets: a timestamp, or a user, channel or command mention.
    fn render_reference(&self, reference: &str) -> Option<String> {
        Some(match reference.split_at_checked(1)? {
            ("@", id) => format!("<mark>@{}</mark>", find_name(self.users, id.parse().ok()?)),
            ("#", id) => {
                let id: u64 = id.parse().ok()?;
                let name = find_name(self.channels, id);
                format!("<a href=# data-channel={id}><mark>#{name}</mark></a>")
            }
            ("/", command) => {
                let path = escape_html(command.split_once(':')?.0);
                format!(r#"<a href=# data-command="/{path}"><mark>/{path}</mark></a>"#)
            }
            _ => {
                let timestamp = reference.strip_prefix("t:")?;
                let (seconds, style) = timestamp.split_once(':').unwrap_or((timestamp, "f"));
                let (seconds, style) = (seconds.parse::<i64>().ok()?, escape_html(style));
                format!(r#"<time data-seconds={seconds} data-style="{style}"></time>"#)
            }
        })
    }
}

fn escape_field(object: &Value, field_name: &str) -> String {
    escape_html(get_text(&object[field_name]))
}

fn format_disabled_attribute(component: &Value) -> &'static str {
    if component["disabled"] == true { " disabled" } else { "" }
}

/// Returns the escaped name that `names` has for `id`.
fn find_name(names: &[(u64, String)], id: u64) -> String {
    let entry = names.iter().find(|(entry_id, _)| *entry_id == id);
    escape_html(entry.map_or("unknown", |(_, name)| name))
}

/// Renders a select menu as a button and a popover. In a `<select>`, an arrow key would submit a move.
fn render_menu(menu: &Value, context: &mut MessageContext) -> String {
    context.menu_count += 1;
    let id = format!("menu-{}-{}", context.message_id, context.menu_count);
    let (custom_id, options) = (escape_field(menu, "custom_id"), list_elements(&menu["options"]));
    let render_option = |option: &Value| {
        let [value, label, description] =
            ["value", "label", "description"].map(|field_name| escape_field(option, field_name));
        format!(
            "<button data-custom-id=\"{custom_id}\" value=\"{value}\" autofocus>{label}\
             <small>{description}</small></button>"
        )
    };
    let placeholder = escape_field(menu, "placeholder");
    let selected = options.iter().find(|option| option["default"] == true);
    format!(
        "<button class=menu popovertarget={id}{}>{}</button>\
         <div class=sheet id={id} popover><h3>{placeholder}</h3>{}</div>",
        format_disabled_attribute(menu),
        selected.map_or_else(|| placeholder.clone(), |option| escape_field(option, "label")),
        options.iter().map(render_option).collect::<String>(),
    )
}

/// Returns the HTML of the first character of `text`, and the text after it. A backslash escapes
/// ASCII punctuation.
fn render_character(text: &str) -> Option<(String, &str)> {
    let escaped = text.strip_prefix('\\');
    let escaped = escaped.filter(|t| t.starts_with(|c: char| c.is_ascii_punctuation()));
    let mut characters = escaped.unwrap_or(text).chars();
    Some((escape_html(&characters.next()?.to_string()), characters.as_str()))
}

/// If `text` starts with `open`, returns the non-empty text up to the next unescaped `close`, and
/// the text after that.
fn split_delimited<'t>(text: &'t str, open: &str, close: &str) -> Option<(&'t str, &'t str)> {
    let text = text.strip_prefix(open)?;
    let is_escaped =
        |index: usize| text[..index].bytes().rev().take_while(|&b| b == b'\\').count() % 2 == 1;
    let (end, _) = text
        .char_indices()
        .find(|&(index, _)| text[index..].starts_with(close) && !is_escaped(index))?;
    (end > 0).then(|| (&text[..end], &text[end + close.len()..]))
}
