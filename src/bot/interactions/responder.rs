//! Gives every interaction one response in time, whatever its handler does.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::{Instant, timeout_at};
use tracing::{error, warn};

use super::admission::Rejection;
use super::dispatch::handle_interaction;
use super::request::{InteractionInput, InteractionRequest};
use crate::bot::Bot;
use crate::bot::commands::Visibility;
use crate::bot::commands::context::{DisplayedBoard, DisplayedState, InteractionOrigin, Reply};
use crate::bot::commands::errors::render_internal_error;
use crate::bot::jobs::health::InFlightGuard;
use crate::discord::{
    INTERACTION_TIMEOUT, InteractionToken, Message, MessageTarget, Response, RestError, code,
};
use crate::domain::{MessageId, Timestamp};
use crate::i18n::t;
use crate::service::{Error, Result};

/// A handler that takes longer than this is deferred, well within [`INTERACTION_TIMEOUT`].
const DEFERRAL_DELAY: Duration = Duration::from_millis(1800);

/// The least time for a handler that had to wait for admission. Under overload, deferring each would
/// double the number of requests.
const MIN_HANDLER_TIME: Duration = Duration::from_millis(400);

/// The id of a sent message, if Discord returned it.
type Delivery = std::result::Result<Option<MessageId>, RestError>;

/// The initial response that has been sent.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ResponseState {
    Unsent,
    /// A command shows "thinking…", and its visibility is fixed.
    Thinking {
        private: bool,
    },
    /// A component has been acknowledged, and its message is unchanged.
    Acknowledged,
    /// Autocomplete cannot be deferred, so it has been given no choices.
    Complete,
}

/// Handles `request`. `guard` is held until the response has been sent, and records a failure.
pub async fn respond_to_request(
    bot: Arc<Bot>,
    request: Box<InteractionRequest>,
    guard: Option<InFlightGuard>,
) {
    let InteractionRequest { token, origin, input, received_at } = *request;
    let (deferral, deferred_state) = select_deferral(&origin, &input);
    let mut responder = InteractionResponder::new(&bot, token, origin.clone(), received_at, guard);
    // In its own task, so that a panic fails only this interaction.
    let task_bot = bot.clone();
    let mut task = tokio::spawn(async move { handle_interaction(&task_bot, &origin, input).await });
    let deferral_time = (received_at + DEFERRAL_DELAY).max(Instant::now() + MIN_HANDLER_TIME);
    let result = match timeout_at(deferral_time, &mut task).await {
        Ok(result) => result,
        Err(_) => {
            match responder.check_delivery(responder.send_response(&deferral).await) {
                Err(error) if error.is_transient() && !error.may_have_arrived() => (),
                _ => responder.state = deferred_state,
            }
            task.await
        }
    };
    let reply = result.unwrap_or_else(|panic| Reply::from_error(&responder.origin, panic.into()));
    if let Err(error) = responder.send_reply(reply).await {
        responder.report_error(&error);
    }
}

/// Explains `rejection`, without using the database.
pub async fn reject_request(bot: Arc<Bot>, request: Box<InteractionRequest>, rejection: Rejection) {
    let InteractionRequest { token, origin, input, received_at } = *request;
    let text = match rejection {
        Rejection::UserLimitExceeded => t!(origin.caller.language, "too-fast"),
        Rejection::Busy => t!(origin.caller.language, "busy"),
    };
    let reply = match input {
        InteractionInput::Autocomplete(..) => Response::Choices(Vec::new()).into(),
        _ => Reply::for_caller(&origin, Message::new(text)),
    };
    let _ =
        InteractionResponder::new(&bot, token, origin, received_at, None).send_reply(reply).await;
}

fn select_deferral(
    origin: &InteractionOrigin,
    input: &InteractionInput,
) -> (Response, ResponseState) {
    let private = match input {
        InteractionInput::Autocomplete(..) => {
            return (Response::Choices(Vec::new()), ResponseState::Complete);
        }
        InteractionInput::Command(command) => command.get_visibility() == Visibility::Private,
        _ if origin.source.is_some() => {
            return (Response::DeferUpdate, ResponseState::Acknowledged);
        }
        _ => true,
    };
    (Response::DeferNew { private }, ResponseState::Thinking { private })
}

struct InteractionResponder<'a> {
    bot: &'a Bot,
    token: InteractionToken,
    origin: InteractionOrigin,
    deadline: Instant,
    started_at: Timestamp,
    state: ResponseState,
    guard: Option<InFlightGuard>,
}

impl<'a> InteractionResponder<'a> {
    fn new(
        bot: &'a Bot,
        token: InteractionToken,
        origin: InteractionOrigin,
        received_at: Instant,
        guard: Option<InFlightGuard>,
    ) -> Self {
        let (deadline, started_at) = (received_at + INTERACTION_TIMEOUT, bot.service.now());
        Self { bot, token, origin, deadline, started_at, state: ResponseState::Unsent, guard }
    }

    /// Sends `reply`. Anything that was committed and could not be shown becomes an outbox job.
    async fn send_reply(&self, reply: Reply) -> Result<()> {
        let Bot { service, edit_tracker, .. } = self.bot;
        if let Some(error) = &reply.fault {
            self.report_error(error);
        }
        let sending = async { self.check_delivery(self.send_response(&reply.response).await) };
        let redraw_job = reply.displayed.map(DisplayedState::to_redraw_job);
        let (delivery, has_overlapped) = match redraw_job {
            Some(job) => edit_tracker.track_edit(job, sending).await,
            None => (sending.await, false),
        };
        let ping_delivery =
            if delivery.is_ok() { self.send_follow_ups(&reply).await } else { Ok(None) };
        if let (Err(error), Response::New(_) | Response::Update(_)) = (&delivery, &reply.response)
            && error.has_code(code::INVALID_FORM_BODY)
        {
            let apology = Reply::new_private(render_internal_error(self.origin.caller.language));
            let _ = self.check_delivery(self.send_response(&apology.response).await);
        }
        drop(reply.worker);
        let mut needs_redraw = has_overlapped || delivery.is_err();
        match (reply.displayed, delivery) {
            (Some(DisplayedState::Board(board)), Ok(message_id)) => {
                needs_redraw |= !self.record_board(board, &reply.response, message_id).await?;
                // A ping that may have arrived is not repeated, because the board shows the same
                // state.
                let may_have_pinged =
                    ping_delivery.as_ref().err().is_none_or(RestError::may_have_arrived);
                if board.ping.is_some() && may_have_pinged {
                    let ping_id = ping_delivery.unwrap_or_default();
                    service.record_ping_delivery(board.id, board.ping, ping_id).await?;
                }
            }
            (Some(DisplayedState::Board(board)), Err(_)) if board.has_changed => {
                service.queue_undelivered_board(board.id).await?;
            }
            (Some(DisplayedState::PuzzlePost(key)), Ok(Some(message_id))) => {
                self.update_token_cache(message_id, self.is_new_message_original());
                service.record_puzzle_post_message(key, message_id).await?;
            }
            _ => (),
        }
        match redraw_job.filter(|_| needs_redraw) {
            Some(job) => service.enqueue_job(self.origin.caller.location.channel_id, job).await,
            None => Ok(()),
        }
    }

    /// Sends the messages that follow `reply`'s response, and returns the delivery of the last ping.
    async fn send_follow_ups(&self, reply: &Reply) -> Delivery {
        let deferred_pings = match &reply.response {
            // It was written by an edit, which notifies nobody.
            Response::New(message)
                if self.state == (ResponseState::Thinking { private: message.private }) =>
            {
                message.build_ping_messages()
            }
            _ => Vec::new(),
        };
        let mut ping_delivery = Ok(None);
        for message in deferred_pings.iter().chain(&reply.follow_up) {
            let delivery = self.check_delivery(self.send_follow_up(message).await);
            if !message.pings.is_empty() {
                ping_delivery = delivery;
            }
        }
        ping_delivery
    }

    /// Records that `response` showed `board`. Returns `false` if its message is unknown.
    async fn record_board(
        &self,
        board: DisplayedBoard,
        response: &Response,
        message_id: Option<MessageId>,
    ) -> Result<bool> {
        let service = &self.bot.service;
        // The next clock has been running since before the deferral.
        if board.has_changed && board.is_active && self.state != ResponseState::Unsent {
            service.compensate_clock(board.id, self.started_at).await?;
        }
        let (message_id, is_update) = match (response, self.origin.source, message_id) {
            (Response::Update(_), Some(source), _) => (source.message_id, true),
            (_, _, Some(message_id)) => (message_id, false),
            _ => return Ok(false),
        };
        let is_token_useful =
            if is_update { board.is_active } else { self.is_new_message_original() };
        self.update_token_cache(message_id, is_token_useful);
        if !is_update || board.is_delivery_pending {
            let address = (self.origin.caller.location.channel_id, message_id);
            service.record_board_delivery(board.id, board.revision, address).await?;
        }
        Ok(true)
    }

    /// Returns whether a new public message is the original response, which the token can edit.
    fn is_new_message_original(&self) -> bool {
        matches!(self.state, ResponseState::Unsent | ResponseState::Thinking { private: false })
    }

    fn update_token_cache(&self, message_id: MessageId, is_useful: bool) {
        if is_useful {
            self.bot.tokens.insert_token(message_id, self.token.clone(), self.bot.service.now());
        } else {
            self.bot.tokens.remove_token(message_id);
        }
    }

    /// Logs a failed `delivery`, and requests compensation unless the user could have caused the
    /// failure, as by deleting a deferred response.
    fn check_delivery(&self, delivery: Delivery) -> Delivery {
        delivery.inspect_err(|error| {
            warn!(%error, "cannot deliver a response");
            if error.is_transient() || error.has_code(code::UNKNOWN_INTERACTION) {
                self.request_compensation();
            }
        })
    }

    fn report_error(&self, error: &Error) {
        error!(%error, "an interaction failed");
        self.request_compensation();
        if error.is_outage() {
            self.bot.health.report_failure();
        }
    }

    fn request_compensation(&self) {
        if let Some(guard) = &self.guard {
            guard.report_failure();
        }
    }

    async fn send_response(&self, response: &Response) -> Delivery {
        let (rest, token) = (&self.bot.rest, &self.token);
        match (self.state, response) {
            (ResponseState::Unsent, _) => {
                rest.send_initial_response(token, response, self.deadline).await
            }
            (ResponseState::Acknowledged, Response::Update(message)) => {
                self.edit_original(message).await
            }
            (ResponseState::Acknowledged, Response::New(message)) => {
                self.send_follow_up(message).await
            }
            (ResponseState::Thinking { private }, Response::New(message))
                if private == message.private =>
            {
                self.edit_original(message).await
            }
            // The first follow-up to "thinking…" would replace it, and keep its visibility.
            (
                ResponseState::Thinking { .. },
                Response::New(message) | Response::Update(message),
            ) => {
                self.edit_original(&Message::new("…")).await?;
                let message_id = self.send_follow_up(message).await?;
                let _ =
                    self.check_delivery(rest.delete_original_response(token).await.map(|_| None));
                Ok(message_id)
            }
            // A modal can only be an initial response.
            (_, Response::Modal(_)) => {
                self.request_compensation();
                self.send_follow_up(&render_internal_error(self.origin.caller.language)).await
            }
            _ => Ok(None),
        }
    }

    async fn edit_original(&self, message: &Message) -> Delivery {
        let target = MessageTarget::Original(&self.token);
        self.bot.rest.send_message(target, message).await?.get_message_id().map(Some)
    }

    async fn send_follow_up(&self, message: &Message) -> Delivery {
        let target = MessageTarget::FollowUp(&self.token);
        self.bot.rest.send_message(target, message).await?.get_message_id().map(Some)
    }
}
