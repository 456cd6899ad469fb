//! The posts that ping a tournament's players, and its podium.

use super::series::{build_series_buttons, build_subscription_button};
use super::views::{STANDINGS_PAGE_SIZE, format_entrant_name, format_points, format_title};
use crate::bot::components::{Component, TournamentComponent};
use crate::bot::views::text::{format_full_time, format_mention, format_rank};
use crate::discord::{AccentColor, Message};
use crate::domain::{EntrantStanding, Language, TournamentStatus, UserId};
use crate::i18n::t;
use crate::service::{PINGS_PER_MESSAGE, TournamentDetails};

/// Returns the recipients of the message at index `part`.
fn get_ping_chunk<T>(recipients: &[T], part: usize) -> &[T] {
    recipients.chunks(PINGS_PER_MESSAGE).nth(part).unwrap_or_default()
}

fn format_mentions(language: Language, user_ids: &[UserId], separator: &str) -> String {
    let mentions = user_ids.iter().map(|&user_id| format_mention(language, user_id));
    Vec::from_iter(mentions).join(separator)
}

/// Renders the message `part` of the ping for the players of `round`.
pub(super) fn render_round_ping(details: &TournamentDetails, round: usize, part: usize) -> Message {
    let (tournament, language) = (&details.tournament, details.tournament.language);
    let rounds = tournament.count_planned_rounds();
    let mut message = Message::new(t!(language, "round-call", round = round + 1, rounds = rounds));
    let player_ids = tournament.list_round_players(round);
    let player_ids = get_ping_chunk(&player_ids, part);
    message.add_lines(player_ids.chunks(2).map(|pair| format_mentions(language, pair, " – ")));
    let pairings = tournament.rounds.get(round).into_iter().flatten();
    let byes = pairings.filter(|pairing| pairing.guest.is_none() && part == 0);
    let names = byes.map(|pairing| format_entrant_name(language, details, pairing.host));
    message.add_lines(names.map(|name| t!(language, "round-bye", name = name)));
    message.pings = player_ids.iter().copied().filter(|user_id| !user_id.is_erased()).collect();
    message.ping_text = Some(t!(language, "round-call-ping"));
    let my_board = TournamentComponent::MyBoard(tournament.get_key())
        .to_primary_button(t!(language, "button-my-board"));
    message.with_accent(AccentColor::Active).with_buttons([my_board])
}

/// Renders the message `part` of the reminder for `recipient_ids`. Returns `None` after the start,
/// or if that part has no recipient.
pub(super) fn render_start_reminder(
    details: &TournamentDetails,
    recipient_ids: &[UserId],
    part: usize,
) -> Option<Message> {
    let (tournament, language) = (&details.tournament, details.tournament.language);
    let is_ahead = |&time: &_| tournament.status == TournamentStatus::Open && details.now < time;
    let when = format_full_time(language, tournament.plan.starts_at.filter(is_ahead)?);
    let pings = Some(get_ping_chunk(recipient_ids, part)).filter(|ids| !ids.is_empty())?.to_vec();
    let title = format_title(language, tournament);
    let mut message = Message::new(t!(language, "start-reminder", title = title, when = when));
    message.add_lines(tournament.lacks_entrants().then(|| t!(language, "start-reminder-too-few")));
    message.add_line(format_mentions(language, &pings, " "));
    if tournament.series_id.is_none() {
        let ping_text = Some(t!(language, "start-reminder-ping"));
        return Some(Message { pings, ping_text, ..message });
    }
    let ping_text = Some(t!(language, "series-reminder-ping"));
    let join = TournamentComponent::Rejoin(tournament.get_key())
        .to_primary_button(t!(language, "button-join"));
    let buttons = [join, build_subscription_button(language, tournament, false)];
    Some(Message { pings, ping_text, ..message }.with_buttons(buttons))
}

/// Renders the message `part` of a league's reminder at `index`. Returns `None` if that part has no
/// entrant with matches left, or if the next reminder or the deadline is already due.
pub(super) fn render_league_reminder(
    details: &TournamentDetails,
    index: usize,
    part: usize,
) -> Option<Message> {
    let (league, language) = (&details.tournament, details.tournament.language);
    let end_time = league.get_end_time().filter(|_| !league.is_over())?;
    let expiry = league.list_league_reminder_times().get(index + 1).copied().unwrap_or(end_time);
    let (crosstable, entrants) =
        (league.build_crosstable(), Vec::from_iter(0..league.entrants.len()));
    let has_matches_left =
        |&&entrant: &&usize| crosstable.list_remaining_opponents(entrant).next().is_some();
    let recipients = get_ping_chunk(&entrants, part).iter().filter(has_matches_left);
    let pings = Vec::from_iter(recipients.map(|&entrant| league.entrants[entrant].user_id));
    if pings.is_empty() || expiry <= details.now {
        return None;
    }
    let (title, when) = (format_title(language, league), format_full_time(language, end_time));
    let mut message = Message::new(t!(language, "league-reminder", title = title, when = when));
    message.add_line(format_mentions(language, &pings, " "));
    let ping_text = Some(t!(language, "league-reminder-ping"));
    let play = TournamentComponent::LeagueFixtures(league.get_key(), 0)
        .to_primary_button(t!(language, "button-league-play"));
    Some(Message { pings, ping_text, ..message }.with_buttons([play]))
}

/// Tells `entrant` how to rejoin. Returns `None` if they have rejoined, or pairing has ended.
pub(super) fn render_absence_notice(
    details: &TournamentDetails,
    entrant: usize,
) -> Option<Message> {
    let (tournament, language) = (&details.tournament, details.tournament.language);
    let entrant = tournament.entrants.get(entrant).filter(|entrant| entrant.is_withdrawn)?;
    if entrant.user_id.is_erased() || tournament.is_over() || tournament.is_time_over(details.now) {
        return None;
    }
    let name = format_mention(language, entrant.user_id);
    let text = match tournament.is_arena() {
        true => t!(language, "arena-absent", name = name),
        false => t!(language, "rounds-absent", name = name),
    };
    let ping_text = Some(t!(language, "absence-ping"));
    let rejoin = TournamentComponent::Rejoin(tournament.get_key())
        .to_primary_button(t!(language, "button-rejoin"));
    let message = Message { pings: vec![entrant.user_id], ping_text, ..Message::new(text) };
    Some(message.with_accent(AccentColor::Waiting).with_buttons([rejoin]))
}

pub(super) fn render_podium(details: &TournamentDetails) -> Message {
    let (tournament, language) = (&details.tournament, details.tournament.language);
    let (podium, title) = (tournament.compute_podium(), format_title(language, tournament));
    if podium.is_empty() {
        let text = t!(language, "podium-empty", title = title);
        return Message::new(text).with_accent(AccentColor::Neutral);
    }
    let mut message = Message::new(t!(language, "podium-title", title = title));
    let format_row = |row: &EntrantStanding| {
        let (medal, points) =
            (format_rank(row.rank? as u32), format_points(language, row.half_points));
        Some(format!(
            "{medal} **{points}** {}",
            format_entrant_name(language, details, row.entrant)
        ))
    };
    message.add_lines(podium.iter().take(STANDINGS_PAGE_SIZE).filter_map(format_row));
    let omitted_count = podium.len().saturating_sub(STANDINGS_PAGE_SIZE);
    message.add_lines((omitted_count > 0).then(|| t!(language, "more-members", n = omitted_count)));
    let all_entrants = TournamentComponent::Standings(tournament.get_key(), 0)
        .to_button(t!(language, "button-all-entrants"));
    let buttons = [all_entrants].into_iter().chain(build_series_buttons(tournament));
    message.with_accent(AccentColor::Won).with_buttons(buttons)
}
