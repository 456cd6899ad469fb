//! A weekly series' running table, and the controls for its reminders.

use super::views::{BARRED_MARK, format_rank_and_points, format_title};
use crate::bot::components::{Component, TournamentComponent};
use crate::bot::views::text::{build_page_buttons, format_user_name};
use crate::discord::{AccentColor, Button, Message};
use crate::domain::{Language, Tournament};
use crate::i18n::t;
use crate::service::SeriesPage;

/// Returns the button that subscribes to the series of `tournament`, or that unsubscribes.
pub(super) fn build_subscription_button(
    language: Language,
    tournament: &Tournament,
    subscribes: bool,
) -> Button {
    let label = match subscribes {
        true => t!(language, "button-series-subscribe"),
        false => t!(language, "button-series-unsubscribe"),
    };
    TournamentComponent::SeriesReminders(tournament.get_key(), subscribes).to_button(label)
}

/// Returns the series' buttons for a public message about `tournament`, if it is weekly.
pub(super) fn build_series_buttons(tournament: &Tournament) -> Vec<Button> {
    let (language, mut buttons) = (tournament.language, Vec::new());
    if tournament.series_id.is_some() {
        let table = TournamentComponent::SeriesTable(tournament.get_key(), 0);
        buttons.push(table.to_button(t!(language, "button-series-table")));
        let states = [true, false].into_iter().filter(|_| !tournament.is_over());
        buttons.extend(states.map(|state| build_subscription_button(language, tournament, state)));
    }
    buttons
}

pub(super) fn render_subscription_notice(
    language: Language,
    tournament: &Tournament,
    is_subscribed: bool,
) -> Message {
    let text = match is_subscribed {
        true => t!(language, "series-subscribed"),
        false => t!(language, "series-unsubscribed"),
    };
    Message::new(text).with_buttons([build_subscription_button(
        language,
        tournament,
        !is_subscribed,
    )])
}

/// Renders `table`, which is the zero-based `page` of a series' table.
pub(super) fn render_series_page(language: Language, table: &SeriesPage, page: u32) -> Message {
    let SeriesPage { tournament, rows, has_next } = table;
    let title = format_title(language, tournament);
    let mut message = Message::new(t!(language, "series-title", title = title));
    for (row, name) in rows {
        let prefix = format_rank_and_points(language, row.rank, row.half_points);
        let name = format_user_name(language, row.user_id, name.as_deref());
        let mark = if row.rank.is_none() { BARRED_MARK } else { "" };
        let weeks = t!(language, "series-weeks", n = row.tournament_count);
        message.add_line(format!("{prefix} {name}{mark} · {weeks}"));
    }
    message.add_lines(rows.is_empty().then(|| t!(language, "series-empty")));
    message.add_notes([t!(language, "series-scoring")]);
    let has_barred = rows.iter().any(|(row, _)| row.rank.is_none());
    message.add_notes(has_barred.then(|| t!(language, "standings-barred")));
    let build_component = |page| TournamentComponent::SeriesTable(tournament.get_key(), page);
    let buttons = build_page_buttons(language, page, *has_next, build_component);
    message.with_accent(AccentColor::Neutral).with_buttons(buttons)
}
