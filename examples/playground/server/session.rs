//! One member in one channel: what they can see, and the interactions that they send.

use std::collections::HashMap;
use std::sync::atomic::Ordering;

use serde::Deserialize;
use serde_json::{Value, json};

use super::Playground;
use super::renderer::list_elements;
use crate::discord::{APPLICATION, CHANNEL, Member, Message, Reply};

const TEXT_CHANNELS: [(u64, &str); 2] = [(CHANNEL, "club"), (CHANNEL + 1, "puzzles")];

/// The DM channel of the member at index `n` is `FIRST_DM_CHANNEL + n`.
const FIRST_DM_CHANNEL: u64 = CHANNEL + 100;

const MAX_CLOCK_STEP_SECONDS: u32 = 366 * 24 * 60 * 60;

/// Discord's interaction types.
pub mod interaction_type {
    pub const COMMAND: u64 = 2;
    pub const COMPONENT: u64 = 3;
    pub const AUTOCOMPLETE: u64 = 4;
    pub const MODAL_SUBMIT: u64 = 5;
}

/// An error is a message for the visitor, in the member's language.
pub type Result<T> = std::result::Result<T, String>;

/// A request from the page. Ids are strings, because they exceed JavaScript's safe integers.
#[derive(Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Action {
    GetView,
    Suggest { text: String },
    RunCommand { text: String },
    UseComponent { message_id: String, custom_id: String, value: Option<String> },
    SubmitModal { message_id: Option<String>, modal: Value, values: HashMap<String, String> },
    AdvanceClock { seconds: u32 },
}

#[derive(Clone, Copy, PartialEq)]
pub enum ChannelKind {
    Text,
    Thread { parent_id: u64 },
    Direct,
}

pub struct Channel {
    pub id: u64,
    pub name: String,
    pub kind: ChannelKind,
}

pub struct Session<'a> {
    pub playground: &'a Playground,
    pub member_index: usize,
    /// Its location is the selected channel.
    pub member: Member,
    /// The channels that `member` can see.
    pub channels: Vec<Channel>,
}

impl<'a> Session<'a> {
    /// Returns `None` if `member_index` is out of range. Selects the first channel if the member
    /// cannot see `channel_id`.
    pub fn new(
        playground: &'a Playground,
        member_index: usize,
        channel_id: Option<u64>,
    ) -> Option<Self> {
        let mut member = playground.members.get(member_index)?.clone();
        let channels = list_channels(playground, member_index);
        let channel = channels.iter().find(|c| Some(c.id) == channel_id).unwrap_or(&channels[0]);
        member.channel = channel.id;
        match channel.kind {
            ChannelKind::Text => (),
            ChannelKind::Thread { parent_id } => member.parent_channel_id = Some(parent_id),
            ChannelKind::Direct => member.guild = None,
        }
        Some(Self { playground, member_index, member, channels })
    }

    /// Returns the argument that is in the member's language.
    pub fn localize<T>(&self, english: T, japanese: T) -> T {
        if self.member.locale == "ja" { japanese } else { english }
    }

    /// Returns the sample members and the bot's user.
    pub fn list_users(&self) -> Vec<Member> {
        let mut bot = self.playground.discord.create_member(0, "Nim");
        (bot.id, bot.bot) = (APPLICATION, true);
        self.playground.members.iter().cloned().chain([bot]).collect()
    }

    pub fn can_see(&self, message: &Message) -> bool {
        (!message.private || message.user_id == Some(self.member.id))
            && self.channels.iter().any(|channel| channel.id == message.channel)
    }

    /// Returns the message with `message_id`, if the member can see it.
    pub fn find_message(&self, message_id: u64) -> Option<Message> {
        let state = self.playground.discord.lock_state();
        state.messages.get(&message_id).filter(|message| self.can_see(message)).cloned()
    }

    pub async fn run_action(&self, action: Action) -> Result<Value> {
        let reply = match action {
            Action::GetView => return Ok(self.build_view()),
            Action::Suggest { text } => return Ok(json!(self.complete_text(&text).await)),
            Action::AdvanceClock { seconds: seconds @ ..=MAX_CLOCK_STEP_SECONDS } => {
                self.playground.clock.elapsed.fetch_add(seconds.into(), Ordering::SeqCst);
                return Ok(json!({}));
            }
            Action::AdvanceClock { .. } => {
                return Err(format!("seconds must be at most {MAX_CLOCK_STEP_SECONDS}"));
            }
            Action::RunCommand { text } => {
                let data = self.parse_command(&text)?;
                let reply = self.send_interaction(interaction_type::COMMAND, data, None).await?;
                let invocation = format!("{}: {}", self.member.name, text.trim());
                self.playground.invocations.lock().unwrap().insert(reply.message.id, invocation);
                reply
            }
            Action::UseComponent { message_id, custom_id, value } => {
                let data = Member::build_component_data(&custom_id, value.as_deref());
                self.send_interaction(interaction_type::COMPONENT, data, Some(&message_id)).await?
            }
            Action::SubmitModal { message_id, modal, values } => {
                let components = list_elements(&modal["components"]).iter();
                let components: Vec<_> =
                    components.map(|c| fill_modal_component(c, &values)).collect();
                let data = json!({"custom_id": modal["custom_id"], "components": components});
                let source_id = message_id.as_deref();
                self.send_interaction(interaction_type::MODAL_SUBMIT, data, source_id).await?
            }
        };
        const MODAL_RESPONSE: u64 = 9;
        Ok(match reply.kind {
            MODAL_RESPONSE => json!({"modal": reply.data, "html": self.render_modal(&reply.data)}),
            _ => json!({}),
        })
    }

    /// Sends an interaction of type `kind`, from the message `source_id` if there is one, and
    /// returns the bot's initial response.
    pub async fn send_interaction(
        &self,
        kind: u64,
        data: Value,
        source_id: Option<&str>,
    ) -> Result<Reply> {
        let find_source = |id: &str| {
            let message = id.parse().ok().and_then(|id| self.find_message(id));
            message.ok_or(
                self.localize("That message no longer exists.", "そのメッセージはもうありません。"),
            )
        };
        let source = source_id.map(find_source).transpose()?;
        let reply = self.member.try_interaction(kind, data, source.as_ref()).await;
        Ok(reply
            .ok_or(self.localize("The bot did not respond.", "ボットが応答しませんでした。"))?)
    }
}

/// Returns each text channel followed by its threads, and then the DM of the member at `member_index`.
fn list_channels(playground: &Playground, member_index: usize) -> Vec<Channel> {
    let (state, mut channels) = (playground.discord.lock_state(), Vec::new());
    for (parent_id, name) in TEXT_CHANNELS {
        channels.push(Channel { id: parent_id, name: name.into(), kind: ChannelKind::Text });
        // A thread has the id of the message from which it was started.
        channels.extend(state.list_public_messages(parent_id).filter_map(|message| {
            let name = state.thread_names.get(&message.id)?.clone();
            Some(Channel { id: message.id, name, kind: ChannelKind::Thread { parent_id } })
        }));
    }
    let id = FIRST_DM_CHANNEL + member_index as u64;
    channels.push(Channel { id, name: "Nim".into(), kind: ChannelKind::Direct });
    channels
}

/// Returns a modal's `component` as a client submits it, with the inputs' `values` by `custom_id`.
fn fill_modal_component(component: &Value, values: &HashMap<String, String>) -> Value {
    let mut filled = json!({"type": component["type"]});
    if let Some(custom_id) = component["custom_id"].as_str() {
        filled["custom_id"] = custom_id.into();
        filled["value"] = values.get(custom_id).cloned().unwrap_or_default().into();
    }
    if let Some(child) = component.get("component") {
        filled["component"] = fill_modal_component(child, values);
    }
    filled
}
