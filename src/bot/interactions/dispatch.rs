//! Passes a request to its handler.

use tracing::trace;

use super::request::InteractionInput;
use crate::bot::Bot;
use crate::bot::commands::context::{Context, InteractionOrigin, Reply};
use crate::bot::commands::{Command, Visibility};
use crate::discord::Response;
use crate::service::{self, UserError};

/// Runs the handler for `input`, and turns its error into a reply.
pub async fn handle_interaction(
    bot: &Bot,
    origin: &InteractionOrigin,
    input: InteractionInput,
) -> Reply {
    let Bot { service, rest, bot_user_cache, .. } = bot;
    let context = Context {
        service,
        rest,
        bot_user_cache,
        origin,
        caller: &origin.caller,
        language: origin.caller.language,
    };
    trace!("handling an interaction");
    let result = match input {
        InteractionInput::Component(action, value) => {
            context.handle_component(action, value.as_deref()).await
        }
        InteractionInput::Autocomplete(option_name, typed) => {
            let choices = Box::pin(context.suggest_choices(&option_name, &typed)).await;
            Ok(Response::Choices(choices.unwrap_or_default()).into())
        }
        InteractionInput::Command(command) => Box::pin(run_command(&context, command)).await,
        InteractionInput::Outdated => Err(UserError::Outdated.into()),
    };
    result.unwrap_or_else(|error| Reply::from_error(origin, error))
}

async fn run_command(context: &Context<'_>, command: Command) -> service::Result<Reply> {
    let is_private = command.get_visibility() == Visibility::Private;
    context.refresh_caller_name().await?;
    let mut reply = context.handle_command(command).await?;
    if let Response::New(message) = &mut reply.response {
        message.private |= is_private;
    }
    Ok(reply)
}
