//! The text that several of a tournament's messages share.

use crate::bot::views::text::{escape_markdown, format_rank_number, format_user_name};
use crate::domain::{Language, PairingSystem, Tournament, TournamentId, TournamentStatus};
use crate::i18n::t;
use crate::service::TournamentDetails;

/// The number of rows that fit in a message with the longest names.
pub const STANDINGS_PAGE_SIZE: usize = 16;

/// The suffix of a barred member's name.
pub(super) const BARRED_MARK: &str = " 🚫";

pub(super) fn format_entrant_name(
    language: Language,
    details: &TournamentDetails,
    entrant: usize,
) -> String {
    let user_id = details.tournament.entrants[entrant].user_id;
    format_user_name(language, user_id, details.names[entrant].as_deref())
}

/// Returns the title without escaping, for fields that do not render Markdown.
pub fn format_plain_title(language: Language, id: TournamentId, name: Option<&str>) -> String {
    name.map_or_else(|| t!(language, "tournament-name", id = id), Into::into)
}

pub(super) fn format_title(language: Language, tournament: &Tournament) -> String {
    escape_markdown(&format_plain_title(language, tournament.id, tournament.plan.name.as_deref()))
}

/// Returns the name of the format of `system`, such as "League".
pub fn format_system(language: Language, system: PairingSystem) -> String {
    t!(language, format!("format-{}", system.get_format().name()))
}

pub(super) fn format_points(language: Language, half_points: u32) -> String {
    t!(language, "points", n = f64::from(half_points) / 2.0)
}

/// Returns the beginning of a table's row: `rank`, or a dash for `None`, and the points.
pub(super) fn format_rank_and_points(
    language: Language,
    rank: Option<usize>,
    half_points: u32,
) -> String {
    let rank = rank.map_or_else(|| "` –`".into(), |rank| format_rank_number(rank as u32));
    format!("{rank} **{}**", format_points(language, half_points))
}

/// Returns whether a weekly series continues, as a sentence.
pub(super) fn format_series_status(language: Language, tournament: &Tournament) -> Option<String> {
    tournament.plan.weekly?;
    match tournament.status {
        TournamentStatus::Open | TournamentStatus::Running => Some(t!(language, "weekly")),
        TournamentStatus::Lapsed if !tournament.plan.has_successor(true) => {
            Some(t!(language, "weekly-lapsed"))
        }
        TournamentStatus::Cancelled => Some(t!(language, "weekly-stopped")),
        TournamentStatus::Finished | TournamentStatus::Lapsed => None,
    }
}
