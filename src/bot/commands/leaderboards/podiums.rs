//! The post of a season's podium. It pings nobody.

use super::views::{format_category, format_leaderboard_row};
use crate::discord::{AccentColor, Message};
use crate::i18n::t;
use crate::service::SeasonPodiums;

pub fn render_season_podium(SeasonPodiums { post, podiums }: &SeasonPodiums) -> Message {
    let (language, season) = (post.language, post.season);
    let mut message = Message::new(t!(language, "season-podium", season = season));
    for (category, rows) in podiums {
        message.add_notes([format_category(language, *category)]);
        message.add_lines(rows.iter().map(|row| format_leaderboard_row(language, row)));
    }
    message.add_lines(podiums.is_empty().then(|| t!(language, "season-podium-empty")));
    message.add_separator();
    message.add_line(t!(language, "season-begun", season = season + 1));
    message.with_accent(AccentColor::Won)
}
