//! Builds the reply that shows the result of an action in a match.

use super::board::render_board;
use super::notices::{add_board_ping, render_board_link, render_board_preview, render_ping};
use crate::bot::commands::analysis::views::render_ladder_notice;
use crate::bot::commands::context::{Context, DisplayedBoard, DisplayedState, Reply};
use crate::discord::Response;
use crate::domain::{BoardKind, Ping};
use crate::service::ActionResult;

impl Context<'_> {
    /// Replies with a new board or, if the outbox updates the board, with a private preview.
    pub(in crate::bot::commands) fn reply_with_action_result(
        &self,
        result: &ActionResult,
    ) -> Reply {
        if result.is_board_queued {
            return Reply::new_private(render_board_preview(self.caller, result.details.clone()));
        }
        let mut message = render_board(&result.details);
        message.private = result.details.matchup.board_kind == BoardKind::Private;
        if let Some(ping) = result.ping {
            add_board_ping(&mut message, &result.details, ping);
        }
        let follow_up = render_ladder_notice(self.language, &result.disqualified);
        Reply { follow_up, ..build_board_reply(result, Response::New(message)) }
    }

    /// Updates the message whose component was used: to the board, or to a link to a newer one.
    pub(super) fn reply_with_board_update(&self, result: &ActionResult) -> Reply {
        let (details, source_id) =
            (&result.details, self.origin.source.map(|source| source.message_id));
        let is_board = details.matchup.board_kind == BoardKind::Private
            || details.matchup.board_id == source_id;
        let message =
            if is_board { render_board(details) } else { render_board_link(&details.matchup) };
        let ping = result.ping.map(|ping| render_ping(details, ping));
        let follow_up = ping.or_else(|| render_ladder_notice(self.language, &result.disqualified));
        Reply { follow_up, ..build_board_reply(result, Response::Update(message)) }
    }
}

fn build_board_reply(result: &ActionResult, response: Response) -> Reply {
    let matchup = &result.details.matchup;
    let board = DisplayedBoard {
        id: matchup.id,
        revision: matchup.revision,
        is_active: matchup.get_verdict().is_none(),
        has_changed: result.has_changed,
        is_delivery_pending: matchup.is_delivery_pending(),
        // A challenge that could not be shown needs no ping.
        ping: result.ping.filter(|&ping| ping != Ping::Challenged),
    };
    Reply { displayed: Some(DisplayedState::Board(board)), ..response.into() }
}
