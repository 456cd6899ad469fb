//! The private prompts and confirmations of `/nim tournament`.

use jiff::tz::TimeZone;

use super::views::{format_plain_title, format_series_status, format_system, format_title};
use crate::bot::components::{Component, TournamentComponent};
use crate::bot::views::text::{format_full_time, render_confirmation};
use crate::discord::{AccentColor, Choice, Message};
use crate::domain::{
    Language, PairingSystem, Tournament, TournamentKey, TournamentStatus, TournamentSummary,
    get_zone_name,
};
use crate::i18n::t;
use crate::service::TournamentOperation;

/// The most characters of a title in a button's label.
const MAX_LABEL_TITLE_LENGTH: usize = 24;

/// Confirms the opening, with the parsed start time in `zone` and in the reader's zone.
pub(super) fn render_opened_notice(
    language: Language,
    tournament: &Tournament,
    zone: &TimeZone,
) -> Message {
    let Some(starts) = tournament.plan.starts_at else {
        return Message::new(match tournament.get_end_time() {
            Some(time) => t!(language, "league-opened", when = format_full_time(language, time)),
            None => t!(language, "tournament-opened"),
        });
    };
    let mut message = Message::new(t!(
        language,
        "tournament-scheduled",
        local = starts.to_local(zone).strftime("%Y-%m-%d %H:%M"),
        zone = get_zone_name(zone),
        when = format_full_time(language, starts)
    ));
    message.add_notes(format_series_status(language, tournament));
    message.with_accent(AccentColor::Waiting)
}

/// Renders the private confirmation of `operation`.
pub(super) fn render_operation_notice(
    language: Language,
    tournament: &Tournament,
    operation: TournamentOperation,
) -> Message {
    use PairingSystem::{Arena, League, Rounds};
    use TournamentOperation::{Cancel, Join, Leave, Start};
    let is_open = tournament.status == TournamentStatus::Open;
    let message = Message::new(match (operation, tournament.plan.system) {
        (Join, _) if is_open => t!(language, "tournament-entered"),
        (Join, Rounds(_)) => t!(language, "tournament-rejoined"),
        (Join, Arena(_)) => t!(language, "arena-joined"),
        (Join, League(_)) => t!(language, "league-joined"),
        (Leave, _) if is_open => t!(language, "tournament-entry-removed"),
        (Leave, Rounds(_)) => t!(language, "tournament-left"),
        (Leave, Arena(_)) => t!(language, "arena-paused"),
        (Leave, League(_)) => t!(language, "league-left"),
        (Start, League(_)) => t!(language, "league-started"),
        (Start, _) => t!(language, "tournament-started"),
        (Cancel, _) => t!(language, "tournament-cancelled"),
    });
    let offers_rejoin = operation == Leave && tournament.get_end_time().is_some();
    let rejoin = TournamentComponent::Rejoin(tournament.get_key());
    message.with_buttons(
        offers_rejoin.then(|| rejoin.to_primary_button(t!(language, "button-rejoin"))),
    )
}

/// Asks which of `candidates` is meant, with the button that `build_component` returns for each.
pub(super) fn render_tournament_prompt(
    language: Language,
    candidates: &[Tournament],
    build_component: fn(TournamentKey) -> TournamentComponent,
) -> Message {
    let (mut message, mut buttons) = (Message::new(t!(language, "tournament-which")), Vec::new());
    for tournament in candidates {
        let Tournament { id, plan, .. } = tournament;
        let (title, system) =
            (format_title(language, tournament), format_system(language, plan.system));
        let time = tournament.get_listing_time().0;
        message.add_line(format!("`#{id}` **{title}** · {system} · <t:{time}:f>"));
        let title = format_plain_title(language, *id, plan.name.as_deref());
        let label =
            format!("#{id} {}", String::from_iter(title.chars().take(MAX_LABEL_TITLE_LENGTH)));
        buttons.push(build_component(tournament.get_key()).to_button(label));
    }
    message.with_accent(AccentColor::Active).with_buttons(buttons)
}

pub(super) fn build_tournament_choices(
    language: Language,
    summaries: &[TournamentSummary],
    zone: &TimeZone,
) -> Vec<Choice> {
    let choice = |TournamentSummary { id, name, date }: &TournamentSummary| {
        let title = format_plain_title(language, *id, name.as_deref());
        Choice {
            label: format!("{title} · {}", date.to_day(zone).to_date()),
            value: format!("#{id}"),
        }
    };
    summaries.iter().map(choice).collect()
}

pub(super) fn render_cancel_prompt(language: Language, tournament: &Tournament) -> Message {
    let question =
        t!(language, "tournament-cancel-prompt", title = format_title(language, tournament));
    let (control, label) = (
        TournamentComponent::ConfirmCancel(tournament.get_key()),
        t!(language, "button-cancel-tournament"),
    );
    let mut message = render_confirmation(language, question, &control, label);
    message.add_lines(tournament.plan.weekly.map(|_| t!(language, "weekly-cancel-prompt")));
    message
}
