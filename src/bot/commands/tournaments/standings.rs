//! A tournament's standings.

use super::league::{MAX_INLINE_CROSSTABLE_SIZE, format_crosstable};
use super::series::build_series_buttons;
use super::views::{
    BARRED_MARK, STANDINGS_PAGE_SIZE, format_entrant_name, format_rank_and_points,
    format_series_status, format_system, format_title,
};
use crate::bot::components::{Component, TournamentComponent};
use crate::bot::views::text::{
    build_page_buttons, format_full_time, format_mention, format_terms, format_time_of_day,
};
use crate::discord::{AccentColor, Button, Message};
use crate::domain::{
    EntrantStanding, Language, MAX_ENTRANTS, PairingSystem, Seconds, Tournament, TournamentStatus,
};
use crate::i18n::t;
use crate::service::TournamentDetails;

fn render_heading(language: Language, tournament: &Tournament) -> Message {
    let mut message = Message::new(format!("### {}", format_title(language, tournament)));
    message.add_notes([format_terms(language, &tournament.get_match_terms(), true)]);
    message.with_accent(match tournament.status {
        TournamentStatus::Open => AccentColor::Waiting,
        TournamentStatus::Running => AccentColor::Active,
        TournamentStatus::Finished => AccentColor::Won,
        TournamentStatus::Cancelled | TournamentStatus::Lapsed => AccentColor::Neutral,
    })
}

fn format_invitation(language: Language, tournament: &Tournament) -> String {
    let start = match tournament.plan.starts_at {
        Some(time) => t!(language, "tournament-starts", when = format_full_time(language, time)),
        None => {
            let organiser = format_mention(language, tournament.organiser_id);
            t!(language, "tournament-manual-start", organiser = organiser)
        }
    };
    let system = match tournament.plan.system {
        PairingSystem::Rounds(None) => t!(language, "system-auto"),
        PairingSystem::Rounds(Some(round_count)) => t!(language, "system-rounds", n = round_count),
        PairingSystem::Arena(duration) => t!(language, "system-arena", minutes = duration.0 / 60),
        PairingSystem::League(duration) => {
            t!(language, "system-league", days = duration.0 / Seconds::DAY.0)
        }
    };
    let count = tournament.entrants.len();
    [start, system, t!(language, "tournament-open", count = count, max = MAX_ENTRANTS)].join("\n")
}

fn format_status(language: Language, details: &TournamentDetails) -> String {
    let TournamentDetails { tournament, now, .. } = details;
    let (count, pending_count) =
        (tournament.entrants.len(), tournament.list_pending_pairings().count());
    let system = match tournament.plan.system {
        PairingSystem::Rounds(_) if tournament.is_round_robin() => t!(language, "round-robin"),
        PairingSystem::Rounds(_) => t!(language, "swiss"),
        system => format_system(language, system),
    };
    match (tournament.status, tournament.get_end_time()) {
        (TournamentStatus::Open, _) => format_invitation(language, tournament),
        (TournamentStatus::Running, Some(end_time)) if end_time <= *now => {
            t!(language, "tournament-closing", system = system, n = pending_count)
        }
        (TournamentStatus::Running, Some(end_time)) if tournament.is_league() => {
            t!(language, "league-running", when = format_full_time(language, end_time), n = count)
        }
        (TournamentStatus::Running, Some(end_time)) => {
            t!(language, "arena-running", when = format_time_of_day(language, end_time), n = count)
        }
        (TournamentStatus::Running, None) => {
            let (round, rounds) = (tournament.rounds.len(), tournament.count_planned_rounds());
            t!(language, "tournament-running", system = system, round = round, rounds = rounds)
        }
        (TournamentStatus::Finished, _) => {
            let date = format!("<t:{}:d>", tournament.get_listing_time().0);
            t!(language, "tournament-finished", system = system, date = date)
        }
        (TournamentStatus::Cancelled, _) => t!(language, "tournament-cancelled"),
        (TournamentStatus::Lapsed, Some(_)) => t!(language, "lapsed-no-matches"),
        (TournamentStatus::Lapsed, None) if tournament.plan.starts_at.is_none() => {
            t!(language, "lapsed-unstarted")
        }
        (TournamentStatus::Lapsed, None) if tournament.lacks_entrants() => {
            t!(language, "lapsed-too-few")
        }
        (TournamentStatus::Lapsed, None) => t!(language, "lapsed-offline"),
    }
}

fn format_tie_breaks(tournament: &Tournament, row: &EntrantStanding) -> String {
    let common = format!("{} / {}", f64::from(row.sonneborn_berger) / 4.0, row.games_won);
    match tournament.plan.system {
        PairingSystem::Rounds(_) => format!(" · {} / {common}", f64::from(row.buchholz) / 2.0),
        PairingSystem::Arena(_) | PairingSystem::League(_) => format!(" · {common}"),
    }
}

/// Adds the zero-based `page` of `standings` to `message`, with notes on the marks that it uses.
fn add_rows(
    message: &mut Message,
    language: Language,
    details: &TournamentDetails,
    standings: &[EntrantStanding],
    page: u32,
) {
    let tournament = &details.tournament;
    let rows = standings.chunks(STANDINGS_PAGE_SIZE).nth(page as usize).unwrap_or_default();
    let format_name = |row: &EntrantStanding| format_entrant_name(language, details, row.entrant);
    let format_note =
        |topic| t!(language, format!("{}-{topic}", tournament.plan.system.get_format().name()));
    if matches!(tournament.status, TournamentStatus::Open | TournamentStatus::Lapsed)
        || (tournament.is_over() && tournament.rounds.is_empty())
    {
        message.add_lines(rows.iter().map(|row| format!("- {}", format_name(row))));
        message.add_notes((!tournament.is_over()).then(|| format_note("scoring")));
        return;
    }
    // Tie-breaks are shown only where they decide a rank.
    let is_tied = |row: &EntrantStanding| {
        let mut ranked = standings.iter().filter(|other| other.rank.and(row.rank).is_some());
        ranked.any(|other| other.half_points == row.half_points && other.rank != row.rank)
    };
    let shows_withdrawals = !(tournament.is_arena() && tournament.is_over());
    let is_withdrawn =
        |row: &EntrantStanding| shows_withdrawals && tournament.entrants[row.entrant].is_withdrawn;
    let is_barred = |row: &EntrantStanding| tournament.entrants[row.entrant].is_barred;
    let accepts_challenges =
        tournament.is_league() && !tournament.is_over() && !tournament.is_time_over(details.now);
    let crosstable = accepts_challenges.then(|| tournament.build_crosstable());
    for row in rows {
        let mut line = format_rank_and_points(language, row.rank, row.half_points);
        line.extend([" ", &format_name(row)]);
        line.extend(is_withdrawn(row).then_some("†"));
        line.extend(is_barred(row).then_some(BARRED_MARK));
        if let Some(crosstable) = crosstable.as_ref().filter(|_| !is_withdrawn(row)) {
            let count = crosstable.list_remaining_opponents(row.entrant).count();
            line.extend([" · ", &t!(language, "league-matches-left", count = count)]);
        }
        line.extend(is_tied(row).then(|| format_tie_breaks(tournament, row)));
        message.add_line(line);
    }
    message.add_notes([format_note("scoring")]);
    message.add_notes(rows.iter().any(is_tied).then(|| format_note("tie-breaks")));
    let has_unplayed = rows.iter().any(|row| !row.has_played);
    let legend = [
        has_unplayed.then(|| t!(language, "standings-unplayed")),
        rows.iter().any(is_withdrawn).then(|| format_note("withdrawn")),
        rows.iter().any(is_barred).then(|| t!(language, "standings-barred")),
    ];
    let legend = Vec::from_iter(legend.into_iter().flatten());
    message.add_notes((!legend.is_empty()).then(|| legend.join(" · ")));
}

/// Renders the zero-based `page` of the standings. Also returns the button that opens a crosstable
/// too large to include.
fn render_table(
    language: Language,
    details: &TournamentDetails,
    page: u32,
) -> (Message, Option<Button>) {
    let (tournament, standings) = (&details.tournament, details.tournament.compute_standings());
    let mut message = render_heading(language, tournament);
    message.add_line(format_status(language, details));
    message.add_notes(format_series_status(language, tournament));
    message.add_separator();
    add_rows(&mut message, language, details, &standings, page);
    if !tournament.is_league() || !standings.iter().any(|row| row.has_played) {
        return (message, None);
    }
    if standings.len() > MAX_INLINE_CROSSTABLE_SIZE {
        let component = TournamentComponent::Crosstable(tournament.get_key(), 0, 0);
        return (message, Some(component.to_button(t!(language, "button-crosstable"))));
    }
    message.add_separator();
    message.add_lines(format_crosstable(language, details, &standings, 0, 0));
    (message, None)
}

fn build_entry_buttons(
    TournamentDetails { tournament, now, .. }: &TournamentDetails,
) -> Vec<Button> {
    use TournamentComponent::{Join, LeagueFixtures, Leave, MyBoard, Start, Withdraw};
    let (language, key) = (tournament.language, tournament.get_key());
    let join = Join(key).to_primary_button(t!(language, "button-join"));
    let my_board = MyBoard(key).to_button(t!(language, "button-my-board"));
    match (tournament.status, tournament.plan.system) {
        (TournamentStatus::Open, _) => {
            let leave = Leave(key).to_button(t!(language, "button-leave"));
            let start = Start(key).to_button(t!(language, "button-start"));
            let start = tournament.plan.starts_at.is_none().then_some(start);
            [join, leave].into_iter().chain(start).collect()
        }
        _ if tournament.is_over() => Vec::new(),
        _ if tournament.is_time_over(*now) => vec![my_board],
        (_, PairingSystem::Arena(_)) => {
            vec![join, Withdraw(key).to_button(t!(language, "button-pause")), my_board]
        }
        (_, PairingSystem::League(_)) => vec![
            join,
            LeagueFixtures(key, 0).to_primary_button(t!(language, "button-league-play")),
            Withdraw(key).to_button(t!(language, "button-leave")),
        ],
        (_, PairingSystem::Rounds(_)) => vec![
            MyBoard(key).to_primary_button(my_board.label),
            Withdraw(key).to_button(t!(language, "button-withdraw")),
            Join(key).to_button(t!(language, "button-rejoin")),
        ],
    }
}

/// Renders the public standings message.
pub(super) fn render_standings(details: &TournamentDetails) -> Message {
    let (tournament, language) = (&details.tournament, details.tournament.language);
    let (message, crosstable) = render_table(language, details, 0);
    let all_entrants = (tournament.entrants.len() > STANDINGS_PAGE_SIZE).then(|| {
        TournamentComponent::Standings(tournament.get_key(), 0)
            .to_button(t!(language, "button-all-entrants"))
    });
    let series_buttons = build_series_buttons(tournament);
    message
        .with_buttons(build_entry_buttons(details))
        .with_buttons(all_entrants.into_iter().chain(crosstable).chain(series_buttons))
}

/// Renders the zero-based `page` of the standings, for a private response.
pub(super) fn render_standings_page(
    language: Language,
    details: &TournamentDetails,
    page: u32,
) -> Message {
    let (tournament, key) = (&details.tournament, details.tournament.get_key());
    let has_next = (page as usize + 1) < tournament.entrants.len().div_ceil(STANDINGS_PAGE_SIZE);
    let (message, crosstable) = render_table(language, details, page);
    let series_table = tournament.series_id.map(|_| {
        TournamentComponent::SeriesTable(key, 0).to_button(t!(language, "button-series-table"))
    });
    let page_buttons = build_page_buttons(language, page, has_next, |page| {
        TournamentComponent::Standings(key, page)
    });
    message.with_buttons(page_buttons.into_iter().chain(crosstable).chain(series_table))
}
