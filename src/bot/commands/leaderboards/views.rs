//! Leaderboards and histories.

use crate::bot::components::LeaderboardComponent;
use crate::bot::views::text::{
    build_page_buttons, escape_markdown, format_engine_name, format_rank, format_rank_number,
    format_rating_change, format_user_name,
};
use crate::discord::{AccentColor, Message};
use crate::domain::{
    Category, Language, LeaderboardError, LeaderboardKind, LeaderboardRow, LeaderboardScore,
    Opponent, PAGE_SIZE, PastResult, UserId,
};
use crate::i18n::t;
use crate::service::{LeaderboardPage, User};

pub fn format_category(language: Language, category: Category) -> String {
    t!(language, format!("category-{}", category.name()))
}

/// Formats `row` as its rank, its main score in bold, the name, and any secondary score.
pub fn format_leaderboard_row(language: Language, row: &LeaderboardRow) -> String {
    let name = format_user_name(language, row.user_id, row.name.as_deref());
    let rank = match row.score {
        LeaderboardScore::Wins { wins: 0, .. } => format_rank_number(row.rank),
        _ => format_rank(row.rank),
    };
    let (primary, secondary) = match row.score {
        LeaderboardScore::Rating { value, lower_bound } => {
            let margin = (value - lower_bound).round();
            return format!("{rank} **{}** ±{margin} {name}", value.round());
        }
        LeaderboardScore::Wins { wins, played } => {
            (t!(language, "score-wins", n = wins), t!(language, "score-played", played = played))
        }
        LeaderboardScore::Ladder { level, streak } => {
            (t!(language, "score-level", level = level), format_streak(language, streak))
        }
        LeaderboardScore::Puzzle { solved, best_streak } => (
            t!(language, "score-solved", solved = solved),
            t!(language, "score-days", n = best_streak),
        ),
        LeaderboardScore::Practice { best } => {
            (t!(language, "score-practice", run = best), String::new())
        }
        LeaderboardScore::Rush { best } => {
            (t!(language, "score-solved", solved = best), String::new())
        }
    };
    join_with_dots([format!("{rank} **{primary}** {name}"), secondary])
}

/// Joins those of `parts` that are not empty.
pub(super) fn join_with_dots(parts: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(" · ")
}

/// Formats a streak of `wins`, or returns an empty string for zero.
pub(super) fn format_streak(language: Language, wins: u32) -> String {
    if wins == 0 { String::new() } else { t!(language, "score-streak", streak = wins) }
}

pub fn render_leaderboard(language: Language, page: &LeaderboardPage, caller: &User) -> Message {
    let LeaderboardPage { kind, key, page, ref table } = *page;
    let mut message =
        Message::new(format!("### {}", t!(language, format!("board-{}", kind.name()))));
    let season = t!(language, "season", season = key.season);
    message.add_notes(
        kind.is_seasonal()
            .then(|| join_with_dots([format_category(language, key.category), season])),
    );
    message.add_lines(table.rows.iter().map(|row| format_leaderboard_row(language, row)));
    message.add_lines(table.rows.is_empty().then(|| t!(language, "leaderboard-empty")));
    message.add_separator();
    match &table.own_row {
        _ if table.rows.is_empty() => (),
        Some(own) if table.rows.contains(own) => (),
        Some(own) => message.add_line(format_leaderboard_row(language, own)),
        None => message.add_notes([t!(
            language,
            "leaderboard-unranked",
            name = escape_markdown(&caller.name)
        )]),
    }
    let has_ratings = kind == LeaderboardKind::Rating && !table.rows.is_empty();
    message.add_notes(has_ratings.then(|| t!(language, "leaderboard-order")));
    let build_component = |page| LeaderboardComponent::Page(kind, key.category, key.season, page);
    message.with_accent(AccentColor::Neutral).with_buttons(build_page_buttons(
        language,
        page,
        table.has_next,
        build_component,
    ))
}

pub fn render_history(
    language: Language,
    user_id: UserId,
    name: Option<&str>,
    page: u32,
    results: &[PastResult],
) -> Message {
    let mut message = Message::new(t!(
        language,
        "history-title",
        name = format_user_name(language, user_id, name)
    ));
    for result in results.iter().take(PAGE_SIZE) {
        let opponent = match result.entry.opponent {
            Opponent::Member(opponent_id) => {
                format_user_name(language, opponent_id, result.opponent_name.as_deref())
            }
            Opponent::Engine(level) => format_engine_name(language, level),
        };
        let outcome =
            t!(language, format!("history-{}", result.entry.score.name()), opponent = opponent);
        let effect = if result.is_voided {
            Some(t!(language, "history-voided"))
        } else {
            result.rating_change.map(format_rating_change)
        };
        message.add_line(join_with_dots([outcome, effect.unwrap_or_default()]));
        let game = format_category(language, result.category);
        message.add_notes([format!(
            "#{} · <t:{}:d> · {game}",
            result.match_id, result.entry.finished_at.0
        )]);
    }
    message.add_separator();
    message.add_line(if results.is_empty() {
        t!(language, "history-empty")
    } else {
        format!("-# {}", t!(language, "history-review"))
    });
    message.with_accent(AccentColor::Neutral).with_buttons(build_page_buttons(
        language,
        page,
        results.len() > PAGE_SIZE,
        |page| LeaderboardComponent::History(user_id, page),
    ))
}

pub fn format_leaderboard_error(language: Language, error: LeaderboardError) -> String {
    match error {
        LeaderboardError::NoSuchSeason(latest) => {
            t!(language, "error-no-such-season", latest = latest)
        }
        LeaderboardError::NoSuchLeaderboard => t!(language, "error-no-such-board"),
    }
}
