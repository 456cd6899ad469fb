//! The daily post, its status, and the responses to its subscription buttons.

use crate::bot::commands::puzzles::posts::format_open_posts;
use crate::bot::commands::puzzles::views::{add_puzzle, add_revealed_solution, format_daily_title};
use crate::bot::commands::tournaments::upcoming::format_upcoming_tournaments;
use crate::bot::components::{Component, PuzzleComponent};
use crate::bot::views::text::{
    escape_markdown, format_channel_list, format_full_time, format_permission_list,
};
use crate::discord::{AccentColor, Button, MAX_STRING_BYTES, Message, Permissions};
use crate::domain::{ChannelId, Language, NamedCount};
use crate::i18n::{join_list, t};
use crate::service::{DailyPostDetails, SettingsOverview};

/// A tie that would take a list of leaders past this many names is shown as a count.
const MAX_NAMED_LEADERS: usize = 6;

/// An upper bound on the bytes that a section costs besides its text.
const SECTION_OVERHEAD_BYTES: usize = 32;

fn build_subscription_button(language: Language, is_subscribed: bool) -> Button {
    PuzzleComponent::DailyPing(is_subscribed)
        .to_button(t!(language, if is_subscribed { "button-ping-on" } else { "button-ping-off" }))
}

/// Returns the line `key` for `leaders`, which are sorted by count. Never names only part of a tie.
fn format_leaders(language: Language, key: &str, leaders: &[NamedCount]) -> Option<String> {
    let mut items = Vec::new();
    for tie in leaders.chunk_by(|(_, first), (_, second)| first == second) {
        if items.len() + tie.len() <= MAX_NAMED_LEADERS {
            items.extend(
                tie.iter().map(|(name, count)| format!("{} **{count}**", escape_markdown(name))),
            );
        } else {
            items.push(t!(language, "daily-tied-leaders", n = tie.len(), count = tie[0].1));
        }
    }
    (!items.is_empty()).then(|| t!(language, key, names = join_list(language, items)))
}

/// Adds a section with `heading`, and as many of `lines` as fit in the message.
fn add_section(message: &mut Message, heading: String, lines: Vec<String>) {
    let mut remaining_bytes = MAX_STRING_BYTES
        .saturating_sub(message.count_string_bytes() + heading.len() + SECTION_OVERHEAD_BYTES);
    let fits = |line: &String| {
        remaining_bytes
            .checked_sub(line.len() + 1)
            .inspect(|&bytes| remaining_bytes = bytes)
            .is_some()
    };
    let lines: Vec<_> = lines.into_iter().take_while(fits).collect();
    if !lines.is_empty() {
        message.add_separator();
        message.add_line(heading);
        message.add_lines(lines);
    }
}

pub fn render_daily_post(details: &DailyPostDetails) -> Message {
    let language = details.language;
    let mut message = Message::new(format_daily_title(language, details.day))
        .with_accent(AccentColor::Active)
        .with_buttons([
            PuzzleComponent::Solve.to_primary_button(t!(language, "button-solve")),
            build_subscription_button(language, true),
            build_subscription_button(language, false),
        ]);
    message.pings = details.subscriber_ids.clone();
    message.ping_text = Some(t!(language, "daily-ping"));
    add_puzzle(&mut message, language, &details.puzzle);
    message.add_line(t!(language, "daily-solver-count", n = details.solver_count));
    message.add_notes(details.is_last_before_pause.then(|| t!(language, "daily-pause-warning")));
    if let Some(solution) = &details.yesterday {
        message.add_separator();
        message.add_line(t!(language, "daily-yesterday", position = solution.position));
        add_revealed_solution(&mut message, language, solution);
    }
    let solvers = format_leaders(language, "daily-top-solvers", &details.top_solvers);
    let winners = format_leaders(language, "daily-top-winners", &details.top_winners);
    add_section(
        &mut message,
        t!(language, "daily-week"),
        solvers.into_iter().chain(winners).collect(),
    );
    let mut tournaments = format_upcoming_tournaments(language, &details.tournaments).into_iter();
    if let Some(heading) = tournaments.next() {
        add_section(&mut message, heading, tournaments.collect());
    }
    add_section(
        &mut message,
        t!(language, "puzzle-posts-open"),
        format_open_posts(language, &details.open_posts),
    );
    message
}

pub fn render_subscription(language: Language, is_subscribed: bool) -> Message {
    Message::new(t!(language, if is_subscribed { "daily-ping-on" } else { "daily-ping-off" }))
        .with_buttons([build_subscription_button(language, !is_subscribed)])
}

pub fn render_missing_post_permissions(
    language: Language,
    channel_id: ChannelId,
    missing: Permissions,
) -> Message {
    let (channel, missing) =
        (format_channel_list(&[channel_id]), format_permission_list(language, missing));
    Message::new(t!(language, "daily-permissions-missing", channel = channel, missing = missing))
}

pub fn format_daily_post_status(
    language: Language,
    SettingsOverview { settings, daily_post, now }: &SettingsOverview,
) -> Vec<String> {
    let Some(post) = daily_post.as_ref().filter(|post| post.enabled) else {
        return vec![t!(language, "daily-off")];
    };
    let schedule = t!(
        language,
        "daily-on",
        channel = format_channel_list(&[post.channel_id]),
        hour = post.hour
    );
    let next = match post.get_due_time(*now, &settings.zone) {
        Some(_) if !settings.allows_channel(post.channel_id, None) => {
            t!(language, "daily-not-allowed")
        }
        Some(due) if due <= *now => t!(language, "daily-due"),
        Some(due) => t!(language, "daily-next", when = format_full_time(language, due)),
        None => t!(language, "daily-paused"),
    };
    let failure = post.get_failure(*now).map(|failure| {
        t!(
            language,
            "daily-failed",
            reason = t!(language, format!("daily-failure-{}", failure.name()))
        )
    });
    [schedule, next].into_iter().chain(failure).collect()
}
