//! Text and components that many views share.

use crate::bot::components::{Component, PromptComponent};
use crate::discord::{AccentColor, Button, MAX_MENU_OPTIONS, Message, Permissions};
use crate::domain::{
    ChannelId, ChannelLocation, GuildId, Language, Match, MatchDetails, MatchId, MessageId, Player,
    RatingChange, Seat, Terms, Timestamp, UserId,
};
use crate::engine::Level;
use crate::i18n::{self, join_list, t};

/// Makes a name appear as typed: no markdown, mention, emoji code or link, and no change to the
/// direction of the text around it.
pub fn escape_markdown(name: &str) -> String {
    let is_bidi_control = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{2028}' | '\u{2029}');
    let mut escaped = String::new();
    for c in name.trim().chars().filter(|&c| !c.is_control() && !is_bidi_control(c)) {
        escaped.extend(c.is_ascii_punctuation().then_some('\\'));
        escaped.push(c);
    }
    let is_right_to_left = |c| matches!(c, '\u{590}'..='\u{8ff}' | '\u{200f}' | '\u{fb1d}'..='\u{fdff}' | '\u{fe70}'..='\u{fefc}');
    if escaped.contains(is_right_to_left) { format!("\u{2068}{escaped}\u{2069}") } else { escaped }
}

pub fn format_mention(language: Language, user: UserId) -> String {
    if user.is_erased() { t!(language, "former-member") } else { format!("<@{user}>") }
}

/// Prefers `name` to a mention, which a client that has not cached `user` shows as an id.
pub fn format_user_name(language: Language, user: UserId, name: Option<&str>) -> String {
    name.map_or_else(|| format_mention(language, user), escape_markdown)
}

pub fn format_engine_name(language: Language, level: Level) -> String {
    t!(language, "engine-name", level = level.get())
}

/// Returns the players' names, by seat.
pub fn format_player_names(language: Language, details: &MatchDetails) -> [String; 2] {
    Seat::BOTH.map(|seat| match details.matchup.get_player(seat) {
        Player::Member(user) => {
            format_user_name(language, user, details.names[seat.index()].as_deref())
        }
        Player::Engine(level) => format_engine_name(language, level),
        Player::Anyone => t!(language, "anyone"),
    })
}

pub fn format_match_terms(language: Language, matchup: &Match) -> String {
    format_terms(language, &matchup.terms, matchup.is_counted)
}

/// "Distributive Nim · rated · 2 min a move"
pub fn format_terms(language: Language, terms: &Terms, is_counted: bool) -> String {
    let title = i18n::format_variant(language, terms.variant.rules(), terms.variant.heaps());
    let stakes = t!(
        language,
        if terms.rated && is_counted { "terms-label-rated" } else { "terms-label-casual" }
    );
    format!("{title} · {stakes} · {}", t!(language, format!("time-control-{}", terms.clock.name())))
}

/// Returns the first `MAX_MENU_OPTIONS` of `matches` as `#1, #2`.
pub fn format_match_list(language: Language, matches: &[MatchId]) -> String {
    join_list(language, matches.iter().take(MAX_MENU_OPTIONS).map(|id| format!("#{id}")))
}

/// Shown by each client as "in 2 minutes" or "3 days ago".
pub fn format_relative_time(time: Timestamp) -> String {
    format!("<t:{}:R>", time.0)
}

/// Shown by each client in its own zone, as "Friday, 8 January 2027 20:00 (in 4 days)".
pub fn format_full_time(language: Language, time: Timestamp) -> String {
    t!(
        language,
        "full-time",
        date = format!("<t:{}:F>", time.0),
        relative = format_relative_time(time)
    )
}

/// Formats `time` as "12:03:00 (in 3 minutes)". Mobile clients do not refresh the relative part.
pub fn format_time_of_day(language: Language, time: Timestamp) -> String {
    let (date, relative) = (format!("<t:{}:T>", time.0), format_relative_time(time));
    t!(language, "full-time", date = date, relative = relative)
}

/// Returns the deadline of `matchup`, with its date if it is a daily match.
pub fn format_match_deadline(language: Language, matchup: &Match) -> String {
    match matchup.get_deadline() {
        Some(time) if matchup.is_timed() => {
            t!(language, "deadline-time", time = format_time_of_day(language, time))
        }
        Some(time) => t!(language, "deadline-date", time = format_full_time(language, time)),
        None => String::new(),
    }
}

pub fn build_board_link(matchup: &Match) -> Option<String> {
    Some(format_message_link(matchup.location, matchup.board_id?))
}

pub fn format_message_link(location: ChannelLocation, message_id: MessageId) -> String {
    let ChannelLocation { guild_id, channel_id } = location;
    let guild = if guild_id == GuildId::DIRECT { "@me".into() } else { guild_id.to_string() };
    format!("https://discord.com/channels/{guild}/{channel_id}/{message_id}")
}

pub fn format_rating(value: f64, provisional: bool) -> String {
    format!("{}{}", value.round(), if provisional { "?" } else { "" })
}

/// Formats `change` as `1662? (+162)`. The difference is computed from the rounded ratings.
pub fn format_rating_change(change: RatingChange) -> String {
    let difference = change.after.round() as i64 - change.before.round() as i64;
    format!("{} ({difference:+})", format_rating(change.after, change.is_provisional))
}

/// Returns Previous and Next, if there is more than one page.
pub fn build_page_buttons<C: Component>(
    language: Language,
    page: u32,
    has_next: bool,
    build_component: impl Fn(u32) -> C,
) -> Vec<Button> {
    let previous = build_component(page.saturating_sub(1))
        .to_button(t!(language, "button-previous"))
        .with_disabled(page == 0);
    let next = build_component(page.saturating_add(1))
        .to_button(t!(language, "button-next"))
        .with_disabled(!has_next);
    if page > 0 || has_next { vec![previous, next] } else { Vec::new() }
}

/// Renders the prompt before an action that cannot be undone.
pub fn render_confirmation(
    language: Language,
    question: String,
    component: &impl Component,
    label: String,
) -> Message {
    Message::new(question).with_accent(AccentColor::Waiting).with_buttons([
        component.to_danger_button(label),
        PromptComponent::Dismiss.to_button(t!(language, "button-dismiss")),
    ])
}

pub fn format_channel_list(channels: &[ChannelId]) -> String {
    channels.iter().map(|channel| format!("<#{channel}>")).collect::<Vec<_>>().join(" ")
}

pub fn format_permission_list(language: Language, permissions: Permissions) -> String {
    join_list(
        language,
        permissions.iter_names().map(|name| t!(language, format!("permission-{name}"))),
    )
}

pub fn render_missing_permissions(language: Language, missing: Permissions) -> Message {
    let missing = format_permission_list(language, missing);
    Message::new(t!(language, "permissions-missing", missing = missing))
}

/// Returns a medal for the first three ranks, and a number for the others.
pub fn format_rank(rank: u32) -> String {
    match rank {
        1 => "🥇".into(),
        2 => "🥈".into(),
        3 => "🥉".into(),
        _ => format_rank_number(rank),
    }
}

pub fn format_rank_number(rank: u32) -> String {
    format!("`{rank:>2}`")
}
