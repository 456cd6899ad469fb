//! Renders what a member sees: the channel list, the selected channel's messages, and modals.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::Ordering;

use serde_json::{Value, json};

use super::renderer::{Renderer, escape_html, get_text, list_elements};
use super::session::{Channel, ChannelKind, Session};
use crate::discord::Message;

/// The page shows only this many of a channel's latest messages.
const MAX_VISIBLE_MESSAGES: usize = 200;

impl Session<'_> {
    /// Returns the page's state, as the `View` type in `page.js` describes it.
    pub fn build_view(&self) -> Value {
        let messages: Vec<_> = {
            let state = self.playground.discord.lock_state();
            state.messages.values().filter(|message| self.can_see(message)).cloned().collect()
        };
        let list_messages = |id: u64| messages.iter().filter(move |message| message.channel == id);
        let describe_channel = |channel: &Channel| {
            let last_id = list_messages(channel.id).next_back().map(|m| m.id.to_string());
            let label = format_channel_label(channel);
            json!({"id": channel.id.to_string(), "label": label, "last_message_id": last_id})
        };
        let mut rendered: Vec<_> = self.with_renderer(|renderer| {
            let describe = |m: &Message| json!({"id": m.id.to_string(), "html": self.render_article(renderer, m)});
            list_messages(self.member.channel).rev().take(MAX_VISIBLE_MESSAGES).map(describe).collect()
        });
        rendered.reverse();
        let members = self.playground.members.iter().map(|member| {
            let language = if member.locale == "ja" { "日本語" } else { "English" };
            let role = if member.admin { self.localize(", admin", "、管理者") } else { "" };
            format!("{} ({language}{role})", member.name)
        });
        json!({
            "now": self.playground.clock.elapsed.load(Ordering::SeqCst),
            "language": self.localize("en", "ja"),
            "members": Vec::from_iter(members),
            "channel_id": self.member.channel.to_string(),
            "channels": Vec::from_iter(self.channels.iter().map(describe_channel)),
            "messages": rendered,
        })
    }

    /// Calls `render` with a renderer that has the names of the users and the visible channels.
    fn with_renderer<T>(&self, render: impl FnOnce(&Renderer) -> T) -> T {
        let users: Vec<_> = self.list_users().into_iter().map(|u| (u.id, u.name)).collect();
        let channels: Vec<_> = self.channels.iter().map(|c| (c.id, c.name.clone())).collect();
        render(&Renderer { users: &users, channels: &channels })
    }

    fn render_article(&self, renderer: &Renderer, message: &Message) -> String {
        let (id, member_index) = (message.id, self.member_index);
        let get_file_url = |index: usize| {
            // An edit can replace an attachment, and the page reloads it only if its URL changes.
            let mut hasher = DefaultHasher::new();
            message.files.get(index).hash(&mut hasher);
            format!("/files/{member_index}/{id}/{index}?{:x}", hasher.finish())
        };
        let mut body = renderer.render_message(message, &get_file_url);
        if body.is_empty() {
            body = self.localize("<small>Thinking…</small>", "<small>考え中…</small>").into();
        }
        if let Some(thread) = self.channels.iter().find(|channel| channel.id == id) {
            let label = escape_html(&format_channel_label(thread));
            body += &format!("<a class=thread href=# data-channel={id}>{label} ›</a>");
        }
        let invocation = self.playground.invocations.lock().unwrap().get(&id).cloned();
        let invocation = escape_html(&invocation.unwrap_or_default());
        let visibility = match message.private {
            true => self.localize("Only you can see this", "あなただけに表示されています"),
            false => "",
        };
        let highlight = if message.mentions.contains(&self.member.id) { "mentioned" } else { "" };
        format!(
            "<article class=\"message {highlight}\" data-id={id} tabindex=-1>\
             <small class=invocation>{invocation}</small>\
             <header>Nim <small>{visibility}</small></header>{body}</article>"
        )
    }

    /// Returns the title and the fields of `modal`. Each input's name is its `custom_id`.
    pub fn render_modal(&self, modal: &Value) -> String {
        let fields: String = list_elements(&modal["components"]).iter().map(render_label).collect();
        format!("<h3 id=modal-title>{}</h3>{fields}", escape_html(get_text(&modal["title"])))
    }
}

/// Renders the Label component `label`, with its text input.
fn render_label(label: &Value) -> String {
    let input = &label["component"];
    let [title, description, name, value, placeholder] = [
        &label["label"],
        &label["description"],
        &input["custom_id"],
        &input["value"],
        &input["placeholder"],
    ]
    .map(|text| escape_html(get_text(text)));
    let required = if input["required"] == false { "" } else { "required" };
    format!(
        "<label>{title}<small>{description}</small><input name=\"{name}\" value=\"{value}\" \
         placeholder=\"{placeholder}\" maxlength={} autocomplete=off {required}></label>",
        input["max_length"].as_u64().unwrap_or(4000)
    )
}

fn format_channel_label(channel: &Channel) -> String {
    let prefix = match channel.kind {
        ChannelKind::Text => "#",
        ChannelKind::Thread { .. } => "🧵 ",
        ChannelKind::Direct => "@",
    };
    format!("{prefix}{}", channel.name)
}
