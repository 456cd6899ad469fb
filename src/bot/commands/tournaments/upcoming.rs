//! The list of open and running tournaments, for `/nim games` and the daily post.

use super::views::{format_plain_title, format_system};
use crate::bot::views::text::{escape_markdown, format_full_time, format_message_link};
use crate::domain::{Language, UpcomingTournament};
use crate::i18n::t;

/// The most tournaments that are listed. With the longest names, they take under 2,500 bytes.
const MAX_LISTED_TOURNAMENTS: usize = 5;

fn format_entry(language: Language, tournament: &UpcomingTournament) -> String {
    let UpcomingTournament { id, ref name, system, starts_at, started_at, .. } = *tournament;
    let title = escape_markdown(&format_plain_title(language, id, name.as_deref()));
    let link = tournament.message_id.map(|message_id| {
        format!(" [#{id}]({})", format_message_link(tournament.location, message_id))
    });
    let status = match (started_at, system.get_duration(), starts_at) {
        (Some(time), Some(duration), _) => {
            t!(language, "upcoming-until", when = format_full_time(language, time + duration))
        }
        (Some(_), None, _) => t!(language, "upcoming-running"),
        (None, _, Some(time)) => {
            t!(language, "upcoming-starts", when = format_full_time(language, time))
        }
        (None, _, None) => t!(language, "upcoming-open"),
    };
    format!(
        "{title}{}\n-# {} · {status}",
        link.unwrap_or_default(),
        format_system(language, system)
    )
}

/// Returns a heading and an entry for each of the first few `tournaments`, or no lines for none.
pub fn format_upcoming_tournaments(
    language: Language,
    tournaments: &[UpcomingTournament],
) -> Vec<String> {
    let heading = (!tournaments.is_empty()).then(|| t!(language, "upcoming-heading"));
    let listed = tournaments.iter().take(MAX_LISTED_TOURNAMENTS);
    heading.into_iter().chain(listed.map(|tournament| format_entry(language, tournament))).collect()
}
