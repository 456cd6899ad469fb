//! A league's crosstable, and the screens from which an entrant challenges another.

use super::views::{STANDINGS_PAGE_SIZE, format_entrant_name, format_title};
use crate::bot::components::{Component, TournamentComponent};
use crate::bot::views::text::{
    build_board_link, build_page_buttons, format_player_names, format_terms,
};
use crate::discord::{AccentColor, ActionRow, Choice, MAX_MENU_OPTIONS, Message};
use crate::domain::{EntrantStanding, Language, MatchDetails, Phase, TimeControl};
use crate::i18n::{join_list, t};
use crate::service::{Caller, LeagueFixtures, TournamentDetails};

/// The monospace characters of a crosstable's cells that fit on a phone, beside a short name.
const CROSSTABLE_WIDTH: usize = 24;

/// The most entrants whose crosstable fits on one page.
pub(super) const MAX_INLINE_CROSSTABLE_SIZE: usize = CROSSTABLE_WIDTH / 2;

/// The most unfinished matches that an entrant's fixtures link to.
const MAX_LISTED_MATCHES: usize = 5;

const LETTER_COUNT: usize = 26;

fn get_label_length(entrant_count: usize) -> usize {
    if entrant_count <= LETTER_COUNT { 1 } else { 2 }
}

fn count_page_columns(entrant_count: usize) -> usize {
    CROSSTABLE_WIDTH / (get_label_length(entrant_count) + 1)
}

/// Returns the label of the row and column at `index`: `A` to `Z`, then `AA`, `AB` and so on.
fn format_label(index: usize) -> String {
    let to_letter = |index: usize| char::from(b'A' + (index % LETTER_COUNT) as u8);
    let prefix = (index / LETTER_COUNT).checked_sub(1).map(to_letter);
    prefix.into_iter().chain([to_letter(index)]).collect()
}

/// Returns the lines of one page of the crosstable, whose rows and columns follow `standings`.
pub(super) fn format_crosstable(
    language: Language,
    details: &TournamentDetails,
    standings: &[EntrantStanding],
    row_page: u32,
    column_page: u32,
) -> Vec<String> {
    let (crosstable, width) =
        (details.tournament.build_crosstable(), get_label_length(standings.len()));
    let labelled =
        Vec::from_iter(standings.iter().enumerate().map(|(i, row)| (format_label(i), row.entrant)));
    let get_page = |size, page: u32| labelled.chunks(size).nth(page as usize).unwrap_or_default();
    let columns = get_page(count_page_columns(standings.len()), column_page);
    let format_line = |label: &str, cells: Vec<&str>| {
        let cells = [label].into_iter().chain(cells).map(|cell| format!("{cell:>width$}"));
        format!("`{}`", Vec::from_iter(cells).join(" "))
    };
    let mut lines =
        vec![format_line("#", columns.iter().map(|(label, _)| label.as_str()).collect())];
    for &(ref label, entrant) in get_page(STANDINGS_PAGE_SIZE, row_page) {
        let format_cell =
            |&(_, opponent): &(_, usize)| match crosstable.get_half_points(entrant, opponent) {
                _ if entrant == opponent => "x",
                None => ".",
                Some(0) => "0",
                Some(1) => "½",
                Some(_) => "1",
            };
        let cells = format_line(label, columns.iter().map(format_cell).collect());
        lines.push(format!("{cells} {}", format_entrant_name(language, details, entrant)));
    }
    lines.push(format!("-# {}", t!(language, "crosstable-legend")));
    lines
}

pub(super) fn render_crosstable_page(
    language: Language,
    details: &TournamentDetails,
    row_page: u32,
    column_page: u32,
) -> Message {
    let (league, standings) = (&details.tournament, details.tournament.compute_standings());
    let mut message = Message::new(format!("### {}", format_title(language, league)));
    message.add_lines(format_crosstable(language, details, &standings, row_page, column_page));
    let row_pages = 0..standings.len().div_ceil(STANDINGS_PAGE_SIZE) as i64;
    let column_pages = 0..standings.len().div_ceil(count_page_columns(standings.len())) as i64;
    let directions = [("◀", 0, -1), ("▲", -1, 0), ("▼", 1, 0), ("▶", 0, 1)];
    let buttons = directions.into_iter().filter_map(|(label, row_step, column_step)| {
        let (row, column) = (i64::from(row_page) + row_step, i64::from(column_page) + column_step);
        let component =
            TournamentComponent::Crosstable(league.get_key(), row as u32, column as u32);
        (row_pages.contains(&row) && column_pages.contains(&column))
            .then(|| component.to_button(label.into()))
    });
    message.with_accent(AccentColor::Neutral).with_buttons(buttons)
}

fn format_active_match(caller: &Caller, details: &MatchDetails) -> String {
    let (matchup, language) = (&details.matchup, caller.language);
    let opponent_index = usize::from(matchup.host == caller.user_id());
    let name = &format_player_names(language, details)[opponent_index];
    let link = build_board_link(matchup).unwrap_or_default();
    match (matchup.phase, matchup.is_waiting_for(caller.user_id())) {
        (Phase::Offered, true) => t!(language, "league-challenged-by", name = name, link = link),
        (Phase::Offered, false) => t!(language, "league-challenge-sent", name = name, link = link),
        _ => t!(language, "league-match-active", name = name, link = link),
    }
}

/// Renders the zero-based `page` of the opponents whom `caller` has yet to play.
pub(super) fn render_fixtures(caller: &Caller, fixtures: &LeagueFixtures, page: u32) -> Message {
    let LeagueFixtures { details, opponents, active_matches } = fixtures;
    let (language, key) = (caller.language, details.tournament.get_key());
    let mut message = Message::new(format!("### {}", format_title(language, &details.tournament)));
    let listed_matches = active_matches.iter().take(MAX_LISTED_MATCHES);
    message.add_lines(listed_matches.map(|details| format_active_match(caller, details)));
    let Some(last_page) = opponents.len().div_ceil(MAX_MENU_OPTIONS).checked_sub(1) else {
        message.add_line(t!(language, "league-no-opponents"));
        return message.with_accent(AccentColor::Neutral);
    };
    let page = last_page.min(page as usize);
    let page_opponents = opponents.chunks(MAX_MENU_OPTIONS).nth(page).unwrap_or_default();
    // The menu holds the whole page. Repeating all of it could exceed the message's size limit.
    let listed = page_opponents.iter().take(MAX_INLINE_CROSSTABLE_SIZE);
    let mut names =
        Vec::from_iter(listed.map(|&index| format_entrant_name(language, details, index)));
    names.extend((names.len() < opponents.len()).then(|| "…".into()));
    let names = join_list(language, names);
    message.add_line(t!(language, "league-opponents", count = opponents.len(), names = names));
    let build_choice = |&index: &usize| Choice {
        label: details.names[index].clone().unwrap_or_else(|| t!(language, "former-member")),
        value: index.to_string(),
    };
    message.rows.push(ActionRow::Menu {
        id: TournamentComponent::LeagueOpponent(key).to_custom_id(),
        placeholder: t!(language, "league-menu"),
        choices: page_opponents.iter().map(build_choice).collect(),
        selected_index: None,
    });
    let build_component = |page| TournamentComponent::LeagueFixtures(key, page);
    let buttons = build_page_buttons(language, page as u32, page < last_page, build_component);
    message.with_accent(AccentColor::Active).with_buttons(buttons)
}

/// Asks `entrant` on which clock to challenge `opponent`.
pub(super) fn render_clock_prompt(
    language: Language,
    details: &TournamentDetails,
    entrant: usize,
    opponent: usize,
) -> Message {
    let (league, key) = (&details.tournament, details.tournament.get_key());
    let name = format_entrant_name(language, details, opponent);
    let mut message = Message::new(t!(language, "league-clock-prompt", name = name));
    let mut terms = league.get_pairing_terms(entrant, opponent);
    message.add_line(t!(language, "league-clock-now"));
    message.add_notes([format_terms(language, &terms, true)]);
    (terms.clock, terms.rated) = (TimeControl::Daily, false);
    message.add_line(t!(language, "league-clock-daily"));
    message.add_notes([format_terms(language, &terms, true)]);
    let challenge = |is_daily| TournamentComponent::LeagueChallenge(key, opponent, is_daily);
    message.with_accent(AccentColor::Active).with_buttons([
        challenge(false).to_primary_button(t!(language, "button-league-now")),
        challenge(true).to_primary_button(t!(language, "button-league-daily")),
        TournamentComponent::LeagueFixtures(key, 0).to_button(t!(language, "button-league-back")),
    ])
}
