//! The short messages around a board: previews, links, pings and the prompt before resigning.

use super::board::render_board;
use crate::bot::components::{Component, MatchComponent};
use crate::bot::views::text::{
    build_board_link, format_match_deadline, format_mention, format_player_names,
    render_confirmation,
};
use crate::discord::Message;
use crate::domain::{
    BoardKind, Language, Match, MatchDetails, MatchFormat, Phase, Ping, Seat, UserId, Verdict,
};
use crate::i18n::t;
use crate::service::Caller;

/// Renders a board without components, in the language of `caller`. It links to the real board only
/// if they are known to have access to its channel.
pub fn render_board_preview(caller: &Caller, mut details: MatchDetails) -> Message {
    details.matchup.language = caller.language;
    let (matchup, mut message) = (&details.matchup, render_board(&details));
    message.rows.clear();
    if matchup.find_seat(caller.user_id()).is_ok() || matchup.location == caller.location {
        let link = build_board_link(matchup);
        message.add_line(link.unwrap_or_else(|| t!(caller.language, "board-not-posted")));
    }
    message
}

/// Renders the message that replaces an older board.
pub fn render_board_link(matchup: &Match) -> Message {
    let link = build_board_link(matchup).unwrap_or_default();
    Message::new(t!(matchup.language, "board-moved", id = matchup.id, link = link))
}

/// Makes the new board `message` send `ping`.
pub fn add_board_ping(message: &mut Message, details: &MatchDetails, ping: Ping) {
    message.pings.extend(details.matchup.get_player(ping.get_recipient()).as_member());
    message.ping_text = Some(format_ping(details, ping));
}

/// Makes the new board `message` ping the members whom `matchup` waits for.
pub fn add_turn_ping(message: &mut Message, matchup: &Match) {
    message.pings.extend(matchup.list_awaited_members());
    message.ping_text = Some(format_turn_ping(matchup));
}

/// Renders `ping` as a message of its own, which links to the board.
pub fn render_ping(details: &MatchDetails, ping: Ping) -> Message {
    let user_id = details.matchup.get_player(ping.get_recipient()).as_member();
    render_linked_ping(&details.matchup, user_id, format_ping(details, ping))
}

pub fn render_deadline_warning(matchup: &Match) -> Message {
    let when = format_match_deadline(matchup.language, matchup);
    let text = t!(matchup.language, "ping-warning", when = when);
    render_linked_ping(matchup, matchup.list_awaited_members().next(), text)
}

fn render_linked_ping(matchup: &Match, user_id: Option<UserId>, text: String) -> Message {
    let mention = user_id.map(|user_id| format_mention(matchup.language, user_id));
    let parts =
        Vec::from_iter([mention, Some(text), build_board_link(matchup)].into_iter().flatten());
    Message { pings: Vec::from_iter(user_id), ..Message::new(parts.join(" ")) }
}

fn format_turn_ping(matchup: &Match) -> String {
    let is_ready_check = matches!(matchup.phase, Phase::ReadyCheck { .. });
    t!(matchup.language, if is_ready_check { "ping-ready" } else { "ping-turn" })
}

fn format_ping(details: &MatchDetails, ping: Ping) -> String {
    let (matchup, language) = (&details.matchup, details.matchup.language);
    let names = format_player_names(language, details);
    let opponent = &names[ping.get_recipient().get_opponent().index()];
    let is_recipient = |seat: Seat| seat == ping.get_recipient();
    let key = match (ping, matchup.phase) {
        (Ping::Turn(_), _) => return format_turn_ping(matchup),
        (Ping::Begun(_), _) => "ping-begun",
        (Ping::Challenged, _) => "ping-challenged",
        (Ping::Accepted, Phase::ReadyCheck { .. }) => "ping-accepted-ready",
        (Ping::Accepted, _) => "ping-accepted",
        (Ping::Result(_), Phase::Over(Verdict::Won(winner))) if is_recipient(winner) => "ping-won",
        (Ping::Result(_), Phase::Over(Verdict::Won(_))) => "ping-lost",
        (Ping::Result(_), _) => "ping-drawn",
    };
    t!(language, key, opponent = opponent)
}

pub fn render_resign_prompt(language: Language, matchup: &Match) -> Message {
    let (key, stage) = (matchup.get_key(), matchup.get_game_stage());
    let question = match (matchup.terms.format, stage) {
        (_, 0) if matchup.is_mandatory() => "resign-ask-forfeit",
        (_, 0) => "resign-ask-before",
        (MatchFormat::TwoGame, 1) => "resign-ask-first",
        (MatchFormat::TwoGame, _) => "resign-ask-second",
        (MatchFormat::Single, _) => "resign-ask",
    };
    let question = t!(language, question, id = matchup.id);
    let (confirm, label) =
        (MatchComponent::ConfirmResign(key, stage), t!(language, "button-resign"));
    if matchup.board_kind != BoardKind::Private {
        return render_confirmation(language, question, &confirm, label);
    }
    // The prompt replaces a private board, so dismissing it must bring the board back.
    let dismiss = MatchComponent::ShowPrivately(key).to_button(t!(language, "button-dismiss"));
    Message::new(question).with_buttons([confirm.to_danger_button(label), dismiss])
}

pub fn render_resign_result(language: Language, matchup: &Match) -> Message {
    Message::new(match matchup.get_verdict() {
        None if matchup.is_timed() => t!(language, "resigned-game"),
        None => t!(language, "resigned-daily-game"),
        Some(Verdict::Aborted) => t!(language, "result-aborted"),
        Some(_) => t!(language, "resigned", id = matchup.id),
    })
}
