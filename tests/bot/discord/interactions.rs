//! The routes that take an interaction token: the callback, its message, and follow-ups.

use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio::sync::oneshot;

use super::rest::{ApiError, ApiResult, Payload};
use super::routes::{INVALID_FORM_BODY, THREAD_ARCHIVED, UNKNOWN_MESSAGE, extract_text, parse_id};
use super::{Message, Reply, State, check};

const RESPONSE_TIMEOUT: Duration = Duration::from_secs(3);
const MAX_USER_INSTALL_FOLLOW_UPS: usize = 5;

const UNKNOWN_INTERACTION: ApiError = (404, 10062);
const ALREADY_ACKNOWLEDGED: ApiError = (400, 40060);

/// An interaction that was sent to the bot.
pub(super) struct Interaction {
    pub kind: u64,
    pub channel_id: u64,
    pub user_id: u64,
    pub source_id: Option<u64>,
    pub is_menu_selection: bool,
    /// Every response is ephemeral, whatever its flags.
    pub is_forced_private: bool,
    pub sent_at: Instant,
    /// Taken when the interaction is acknowledged.
    pub reply_sender: Option<oneshot::Sender<Reply>>,
    pub responses: Responses,
}

#[derive(Default)]
pub(super) struct Responses {
    /// The callback was acknowledged with an error status, so a retry is no violation.
    is_retry_expected: bool,
    original_id: Option<u64>,
    /// The first message with content after a deferral.
    pub final_message_id: Option<u64>,
    pub follow_up_ids: Vec<u64>,
}

impl Interaction {
    fn build_message_template(&self) -> Message {
        Message {
            channel: self.channel_id,
            private: self.is_forced_private,
            user_id: Some(self.user_id),
            ..Message::default()
        }
    }
}

impl State {
    /// Acknowledges the interaction with `token`, and discards its response.
    pub(super) fn acknowledge_without_update(&mut self, token: &str) -> ApiResult<()> {
        let interaction =
            self.interactions.get_mut(&parse_id(token)?).ok_or(UNKNOWN_INTERACTION)?;
        interaction.reply_sender = None;
        interaction.responses.original_id = interaction.source_id;
        interaction.responses.is_retry_expected = true;
        Ok(())
    }

    /// Rejects a second or a late callback, and otherwise returns its latency.
    fn check_callback_timing(&mut self, id: u64) -> ApiResult<Duration> {
        let interaction = self.interactions.get(&id).ok_or(UNKNOWN_INTERACTION)?;
        let latency = interaction.sent_at.elapsed();
        match interaction.reply_sender {
            None if interaction.responses.is_retry_expected => Err(ALREADY_ACKNOWLEDGED),
            None => Err(self.record_violation("a second callback".into(), ALREADY_ACKNOWLEDGED)),
            _ if latency <= RESPONSE_TIMEOUT => Ok(latency),
            // A bot that was suspended or disconnected cannot know the age of an interaction.
            _ if self.allows_late_callbacks => Err(UNKNOWN_INTERACTION),
            _ => {
                Err(self
                    .record_violation(format!("a callback after {latency:?}"), UNKNOWN_INTERACTION))
            }
        }
    }

    pub(super) fn handle_callback(&mut self, id: u64, mut payload: Payload) -> ApiResult {
        let latency = self.check_callback_timing(id)?;
        let (kind, data) =
            (payload.data["type"].as_u64().unwrap_or(0), payload.data["data"].take());
        let interaction = &self.interactions[&id];
        let (interaction_kind, source_id) = (interaction.kind, interaction.source_id);
        let template = interaction.build_message_template();
        if interaction.is_menu_selection && !matches!(kind, 6 | 7) {
            self.violations.push(format!("a menu's selection is not cleared by {data}"));
        }
        if kind == 5 && check::has_layout(&data) {
            return Err(
                self.record_violation("a deferral with the layout flag".into(), INVALID_FORM_BODY)
            );
        }
        let mut reply = Reply {
            kind,
            interaction_id: id,
            latency,
            message: Message::default(),
            data: Value::Null,
        };
        let original_id = match (kind, interaction_kind, source_id) {
            (4, 2 | 3 | 5, _) => {
                let body = self.post_message(template, Payload { data, ..payload })?;
                Some(parse_id(body["id"].as_str().unwrap())?)
            }
            (7, 3 | 5, Some(source_id)) => self
                .edit_message(source_id, Payload { data, ..payload })
                .map(|_| Some(source_id))?,
            _ => {
                reply.data = data;
                let data = &reply.data;
                match (kind, interaction_kind) {
                    (5, 2 | 3 | 5) => Some(self.create_empty_message(template, data)),
                    (6, 3 | 5) if source_id.is_some() => source_id,
                    (8, 4) => {
                        self.validate_payload(|_| check::validate_choices(data)).map(|()| None)?
                    }
                    (9, 2 | 3) => {
                        self.validate_payload(|_| check::validate_modal(data)).map(|()| None)?
                    }
                    _ => {
                        let description =
                            format!("callback type {kind} for interaction type {interaction_kind}");
                        return Err(self.record_violation(description, INVALID_FORM_BODY));
                    }
                }
            }
        };
        reply.message =
            original_id.and_then(|id| self.messages.get(&id)).cloned().unwrap_or_default();
        let interaction = self.interactions.get_mut(&id).unwrap();
        interaction.responses.original_id = original_id;
        let _ = interaction.reply_sender.take().unwrap().send(reply);
        if self.is_load_test && kind == 7 {
            self.interactions.remove(&id);
        }
        let message = json!({"id": original_id.map(|id| id.to_string())});
        Ok(json!({"resource": {"type": kind, "message": message}}))
    }

    /// Returns interaction `id` if its token can be used for a webhook request.
    fn authorize_webhook(&self, id: u64) -> ApiResult<&Interaction> {
        let interaction = self.interactions.get(&id).filter(|_| id > self.last_expired_id);
        match interaction.ok_or((401, 50027))? {
            Interaction { reply_sender: Some(_), .. } => Err((404, 10015)),
            interaction if self.archived_thread_ids.contains(&interaction.channel_id) => {
                Err(THREAD_ARCHIVED)
            }
            interaction => Ok(interaction),
        }
    }

    pub(super) fn create_follow_up(&mut self, id: u64, payload: Payload) -> ApiResult {
        let interaction = self.authorize_webhook(id)?;
        if self.user_install_channels.contains(&interaction.channel_id)
            && interaction.responses.follow_up_ids.len() == MAX_USER_INSTALL_FOLLOW_UPS
        {
            return Err(self.record_violation("too many follow-ups".into(), (400, 40094)));
        }
        let body = self.post_message(interaction.build_message_template(), payload)?;
        let message_id = parse_id(body["id"].as_str().unwrap())?;
        let responses = &mut self.interactions.get_mut(&id).unwrap().responses;
        responses.final_message_id.get_or_insert(message_id);
        responses.follow_up_ids.push(message_id);
        Ok(body)
    }

    /// Reads, edits or deletes the original message of interaction `id`.
    pub(super) fn handle_original_request(
        &mut self,
        method: &str,
        id: u64,
        payload: Payload,
    ) -> ApiResult {
        let original_id = self.authorize_webhook(id)?.responses.original_id;
        let message = original_id.and_then(|id| self.messages.get(&id)).ok_or(UNKNOWN_MESSAGE)?;
        let message_id = message.id;
        match method {
            "PATCH" => {
                let is_placeholder = extract_text(&payload.data) == "…";
                let body = self.edit_message(message_id, payload)?;
                if !is_placeholder {
                    let responses = &mut self.interactions.get_mut(&id).unwrap().responses;
                    responses.final_message_id.get_or_insert(message_id);
                }
                Ok(body)
            }
            "DELETE" => {
                self.messages.remove(&message_id);
                Ok(Value::Null)
            }
            _ => {
                Ok(json!({"id": message_id.to_string(), "channel_id": message.channel.to_string()}))
            }
        }
    }
}
