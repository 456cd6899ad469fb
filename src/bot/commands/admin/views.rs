//! The messages of `/nim-admin`.

use crate::bot::commands::daily_post::views::format_daily_post_status;
use crate::bot::components::AdminComponent;
use crate::bot::views::text::{
    build_page_buttons, format_channel_list, format_mention, format_player_names,
    render_confirmation,
};
use crate::discord::{AccentColor, Choice, MAX_MENU_OPTIONS, Message};
use crate::domain::{
    AdminError, AdminLogEntry, Language, MatchDetails, PAGE_SIZE, get_inverted_zone_name,
    get_zone_name, search_zones,
};
use crate::i18n::t;
use crate::service::{AdminOperation, SettingsOverview};

pub fn render_settings(language: Language, overview: &SettingsOverview) -> Message {
    let settings = &overview.settings;
    let channels = if settings.channel_ids.is_empty() {
        t!(language, "settings-all-channels")
    } else {
        format_channel_list(&settings.channel_ids)
    };
    let language_name =
        t!(language, format!("language-{}", settings.language.map_or("auto", Language::name)));
    let zone = get_zone_name(&settings.zone);
    let mut message = Message::new(t!(
        language,
        "settings",
        channels = channels,
        language = language_name,
        zone = zone,
        season = settings.season
    ));
    message.add_lines(get_inverted_zone_name(&settings.zone).map(|name| {
        let intended = name.replace("Etc/GMT", "UTC");
        t!(language, "settings-zone-inverted", name = name, zone = zone, intended = intended)
    }));
    message.add_notes(
        settings.zone.iana_name().is_none().then(|| t!(language, "settings-zone-fixed")),
    );
    message.add_separator();
    message.add_lines(format_daily_post_status(language, overview));
    message.with_accent(AccentColor::Neutral)
}

/// Renders the settings, with the local time and the effect of the new zone on tournaments.
pub fn render_zone_change(language: Language, overview: &SettingsOverview) -> Message {
    let mut message = render_settings(language, overview);
    let time = overview.now.to_local(&overview.settings.zone).strftime("%Y-%m-%d %H:%M");
    message.add_separator();
    message.add_line(t!(language, "settings-zone-changed", time = time));
    message
}

pub fn build_zone_choices(input: &str) -> Vec<Choice> {
    search_zones(input)
        .into_iter()
        .take(MAX_MENU_OPTIONS)
        .map(|zone| Choice { label: zone.clone(), value: zone })
        .collect()
}

/// Returns the translation `operation-ACTION-FORM` for `operation` and `form`.
fn format_operation(language: Language, operation: AdminOperation, form: &str) -> String {
    let (action, subject) = operation.to_parts();
    let subject = match operation {
        AdminOperation::Bar(user_id) | AdminOperation::Unbar(user_id) => {
            format_mention(language, user_id)
        }
        AdminOperation::End(key) | AdminOperation::Void(key) => key.id.to_string(),
        _ => subject.unwrap_or_default().to_string(),
    };
    t!(language, format!("operation-{}-{form}", action.name()), subject = subject)
}

pub fn render_operation_prompt(
    language: Language,
    operation: AdminOperation,
    details: Option<&MatchDetails>,
) -> Message {
    let (action, subject) = operation.to_parts();
    let question = format_operation(language, operation, "prompt");
    let mut message = render_confirmation(
        language,
        question,
        &AdminComponent::Confirm(action, subject),
        t!(language, "button-confirm"),
    );
    message.add_lines(
        details
            .map(|details| format_player_names(language, details))
            .map(|[host, guest]| t!(language, "board-players", host = host, guest = guest)),
    );
    let is_in_tournament = details.is_some_and(|details| details.matchup.tournament_id.is_some());
    message
        .add_lines(is_in_tournament.then(|| format_operation(language, operation, "tournament")));
    message
}

pub fn render_operation_result(language: Language, operation: AdminOperation) -> Message {
    Message::new(format_operation(language, operation, "done"))
}

pub fn render_admin_log(language: Language, page: u32, entries: &[AdminLogEntry]) -> Message {
    let mut message = Message::new(if entries.is_empty() {
        t!(language, "log-empty")
    } else {
        t!(language, "log-title")
    });
    message.add_lines(entries.iter().take(PAGE_SIZE).filter_map(|entry| {
        let description = format_operation(
            language,
            AdminOperation::from_parts(entry.action, entry.subject)?,
            "done",
        );
        Some(format!(
            "<t:{}:f> · {} · {description}",
            entry.created_at.0,
            format_mention(language, entry.admin_id)
        ))
    }));
    message.with_buttons(build_page_buttons(
        language,
        page,
        entries.len() > PAGE_SIZE,
        AdminComponent::Log,
    ))
}

pub fn format_admin_error(language: Language, error: AdminError) -> String {
    match error {
        AdminError::AdminsOnly => t!(language, "error-admins-only"),
        AdminError::UnknownZone => t!(language, "error-unknown-zone"),
        AdminError::TooManyChannels(max) => t!(language, "error-too-many-channels", max = max),
        AdminError::LastChannel => t!(language, "error-last-channel"),
        AdminError::NothingToVoid => t!(language, "error-nothing-to-void"),
        AdminError::AlreadyDone => t!(language, "error-already-done"),
    }
}
