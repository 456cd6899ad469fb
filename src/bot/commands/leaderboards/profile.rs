//! A user's profile.

use super::views::{format_category, format_streak, join_with_dots};
use crate::bot::commands::analysis::review::format_accuracy;
use crate::bot::commands::puzzles::views::format_run_name;
use crate::bot::commands::tournaments::views::format_plain_title;
use crate::bot::views::text::{escape_markdown, format_rank, format_rating};
use crate::chart;
use crate::discord::{AccentColor, File, Message};
use crate::domain::{CareerStats, Language, PAGE_SIZE, Score};
use crate::i18n::t;
use crate::service::{Awards, Profile};

/// The colours of the chart's curves, in order. They are its legend.
const CURVE_SYMBOLS: [&str; 4] = ["🟦", "🟧", "🟩", "🟪"];

pub fn render_profile(language: Language, profile: &Profile) -> Message {
    let Profile { user, standings, career, .. } = profile;
    let mut message =
        Message::new(t!(language, "profile-title", name = escape_markdown(&user.name)));
    let mut curves = Vec::new();
    for (category, standing, history) in standings {
        let game = format_category(language, *category);
        if let Some(rating) = standing.rating {
            let symbol = CURVE_SYMBOLS[curves.len() % CURVE_SYMBOLS.len()];
            let rating = format_rating(rating.value, rating.is_provisional(profile.now));
            message.add_line(t!(
                language,
                "profile-rating",
                symbol = symbol,
                game = game,
                rating = rating
            ));
            curves.push(history.clone());
        }
        if standing.level > 0 {
            let level = t!(language, "profile-ladder", game = game, level = standing.level);
            message.add_line(join_with_dots([level, format_streak(language, standing.streak)]));
        }
    }
    message.add_separator();
    message.add_lines(format_awards(language, &profile.awards));
    message.add_separator();
    add_career(&mut message, language, career);
    let (solved, streak) = (profile.puzzles_solved, profile.puzzle_streak);
    message.add_line(join_with_dots([
        t!(language, "profile-puzzles", solved = solved),
        if streak > 0 { t!(language, "profile-days", n = streak) } else { String::new() },
    ]));
    message.add_lines(profile.runs.iter().filter(|run| run.best_score > 0).map(|run| {
        t!(
            language,
            "profile-run",
            name = format_run_name(language, run.kind),
            best = run.best_score
        )
    }));
    message.add_lines((!profile.is_own).then(|| {
        t!(language, "profile-rival", record = format_record(language, &career.against_viewer))
    }));
    if let Some(bytes) = chart::draw_rating_chart(&curves, &profile.zone) {
        let description = t!(language, "profile-chart");
        message.add_notes([description.clone()]);
        message.files.push(File { name: "rating.png".into(), description, bytes });
    }
    message.with_accent(AccentColor::Neutral)
}

fn add_career(message: &mut Message, language: Language, career: &CareerStats) {
    let record = format_record(language, &career.against_members);
    message.add_line(t!(language, "profile-members", record = record));
    let mut streaks = career.against_members.split(|&score| score != Score::Win).map(<[_]>::len);
    let (best, current) = (streaks.clone().max().unwrap_or(0), streaks.next_back().unwrap_or(0));
    message.add_notes((best > 0).then(|| {
        let current = (current > 0).then(|| t!(language, "profile-streak-now", n = current));
        join_with_dots([t!(language, "profile-streak", best = best), current.unwrap_or_default()])
    }));
    let record = format_record(language, &career.against_engine);
    message.add_line(t!(language, "profile-engine", record = record));
    message.add_line(format_accuracy(language, career.accuracy));
}

fn format_record(language: Language, scores: &[Score]) -> String {
    let [wins, draws, losses] = [Score::Win, Score::Draw, Score::Loss]
        .map(|score| scores.iter().filter(|&&other| other == score).count());
    t!(language, "record", wins = wins, draws = draws, losses = losses)
}

/// Returns a line for each of the latest `awards`, and totals if some tournaments are not listed.
fn format_awards(language: Language, awards: &Awards) -> Vec<String> {
    let seasons = awards.seasons.iter().take(PAGE_SIZE).map(|&(rank, key)| {
        let game = format_category(language, key.category);
        t!(language, "award-season", rank = format_rank(rank), season = key.season, game = game)
    });
    let tournaments = awards.tournaments.iter().map(|(rank, tournament)| {
        let title = format_plain_title(language, tournament.id, tournament.name.as_deref());
        format!("{} {} · <t:{}:d>", format_rank(*rank), escape_markdown(&title), tournament.date.0)
    });
    let medals =
        awards.medals.iter().map(|&(rank, count)| format!("{}×{count}", format_rank(rank)));
    let medal_count: u32 = awards.medals.iter().map(|&(_, count)| count).sum();
    let totals = (medal_count as usize > awards.tournaments.len())
        .then(|| t!(language, "award-totals", medals = Vec::from_iter(medals).join(" ")));
    seasons.chain(tournaments).chain(totals).collect()
}
