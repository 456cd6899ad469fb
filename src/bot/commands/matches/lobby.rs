//! Lists of matches: `/nim games`, and autocomplete.

use crate::bot::views::text::{
    build_board_link, format_match_deadline, format_match_terms, format_player_names,
};
use crate::discord::{AccentColor, Choice, MAX_MENU_OPTIONS, Message};
use crate::domain::{Language, MatchDetails, Phase, Seat};
use crate::engine::narrow;
use crate::i18n::t;
use crate::service::{Caller, Lobby};

/// Leaves room in the message for the other lists.
const MAX_OWN_MATCHES: usize = 10;

/// Returns the index of the seat opposite the caller's.
fn get_opponent_index(details: &MatchDetails, caller: &Caller) -> usize {
    details.matchup.find_seat(caller.user_id()).map_or(Seat::Host, Seat::get_opponent).index()
}

/// Returns the status of the match in `details` for `caller`.
fn format_state(details: &MatchDetails, caller: &Caller) -> String {
    let key = match (details.matchup.phase, details.matchup.is_waiting_for(caller.user_id())) {
        (Phase::Offered, true) => "state-challenged",
        (Phase::Offered, false) => "state-offered",
        (Phase::ReadyCheck { .. }, true) => "state-get-ready",
        (_, true) => "state-your-move",
        (_, false) => "state-waiting",
    };
    t!(caller.language, key)
}

/// Returns a match's id, as a link to its board where it has one.
fn format_match_link(details: &MatchDetails) -> String {
    let id = details.matchup.id;
    build_board_link(&details.matchup)
        .map_or_else(|| format!("#{id}"), |link| format!("[#{id}]({link})"))
}

fn add_list(message: &mut Message, language: Language, key: &str, rows: Vec<String>) {
    if !rows.is_empty() {
        message.add_separator();
        message.add_line(format!("**{}**", t!(language, key)));
        message.add_lines(rows);
    }
}

pub fn render_lobby(
    caller: &Caller,
    Lobby { own_matches, seeks, watchable_matches }: &Lobby,
) -> Message {
    let (language, mut message) = (caller.language, Message::default());
    let is_awaited = |details: &MatchDetails| details.matchup.is_waiting_for(caller.user_id());
    let format_own_row = |details: &MatchDetails| {
        let (opponent, state) = (
            &format_player_names(language, details)[get_opponent_index(details, caller)],
            format_state(details, caller),
        );
        if !is_awaited(details) {
            return format!("{} {opponent}\n-# {state}", format_match_link(details));
        }
        let when = format_match_deadline(language, &details.matchup);
        let due = t!(language, "games-due", when = when);
        format!("▶ {} {opponent}\n-# {state} · {due}", format_match_link(details))
    };
    add_list(
        &mut message,
        language,
        "games-own",
        own_matches.iter().take(MAX_OWN_MATCHES).map(format_own_row).collect(),
    );
    let more = own_matches.len().checked_sub(MAX_OWN_MATCHES).filter(|&more| more > 0);
    message.add_notes(more.map(|count| t!(language, "games-more", count = count)));
    message.add_lines(own_matches.is_empty().then(|| t!(language, "games-none")));

    let format_row = |details: &MatchDetails, players: String| {
        format!(
            "{} {players}\n-# {}",
            format_match_link(details),
            format_match_terms(language, &details.matchup)
        )
    };
    let format_seek =
        |details| format_row(details, format_player_names(language, details)[0].clone());
    add_list(&mut message, language, "games-seeks", seeks.iter().map(format_seek).collect());
    let format_game = |details| {
        let [host, guest] = format_player_names(language, details);
        format_row(details, t!(language, "board-players", host = host, guest = guest))
    };
    add_list(
        &mut message,
        language,
        "games-watch",
        watchable_matches.iter().map(format_game).collect(),
    );
    message.with_accent(if own_matches.iter().any(is_awaited) {
        AccentColor::Active
    } else {
        AccentColor::Neutral
    })
}

/// Autocomplete for `match`. A choice is plain text, so names need no escaping.
pub fn build_match_choices(caller: &Caller, matches: &[MatchDetails], typed: &str) -> Vec<Choice> {
    let build_choice = |details: &MatchDetails| {
        let (matchup, index) = (&details.matchup, get_opponent_index(details, caller));
        let opponent = details.names[index]
            .clone()
            .unwrap_or_else(|| format_player_names(caller.language, details)[index].clone());
        let position =
            matchup.get_active_game().map(|game| game.position().to_string()).unwrap_or_default();
        let label =
            format!("#{} {} · {opponent} {position}", matchup.id, format_state(details, caller));
        Choice { label: label.trim().chars().take(68).collect(), value: matchup.id.to_string() }
    };
    let typed = String::from_iter(typed.chars().map(narrow)).trim().to_lowercase();
    let is_match = |choice: &Choice| match typed.trim_start_matches('#') {
        digits if digits.bytes().all(|byte| byte.is_ascii_digit()) => {
            choice.value.starts_with(digits)
        }
        _ => choice.label.to_lowercase().contains(&typed),
    };
    matches.iter().map(build_choice).filter(is_match).take(MAX_MENU_OPTIONS).collect()
}
