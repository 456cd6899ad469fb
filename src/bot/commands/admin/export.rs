//! A season as CSV files that Excel can open directly.

use csv::{Terminator, WriterBuilder};

use crate::bot::commands::leaderboards::views::format_category;
use crate::bot::commands::puzzles::views::format_puzzle_kind;
use crate::bot::commands::tournaments::views::{format_plain_title, format_system};
use crate::bot::components::{AdminComponent, Component};
use crate::bot::views::text::format_engine_name;
use crate::discord::{AccentColor, File, Message};
use crate::domain::{
    Fingerprint, Language, PuzzleResultRow, ResultRow, Score, StandingRow, Timestamp, UserId,
    get_zone_name,
};
use crate::engine::narrow;
use crate::i18n::t;
use crate::service::{SeasonExport, TournamentDetails};

/// Without it, Excel decodes a file with the system's code page.
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// Prefixes `'` to any part of `text` that a spreadsheet would evaluate as a formula. In a locale
/// whose separator is `;`, Excel ignores the quotes around a field, so each `;` starts a cell too.
fn escape_formulas(text: &str) -> String {
    let escape_cell = |cell: &str| {
        let is_formula =
            cell.trim_start_matches([' ', '　', '"']).starts_with(|c| "=+-@".contains(narrow(c)));
        format!("{}{cell}", if is_formula { "'" } else { "" })
    };
    Vec::from_iter(text.replace(char::is_control, " ").split(';').map(escape_cell)).join(";")
}

fn format_optional(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// Returns the points for `score`. Excel would parse a result like "1-0" as a date.
fn format_points(score: Score) -> String {
    match score {
        Score::Win => "1".into(),
        Score::Draw => "0.5".into(),
        Score::Loss => "0".into(),
    }
}

struct CsvRenderer<'a> {
    language: Language,
    export: &'a SeasonExport,
}

impl CsvRenderer<'_> {
    /// Returns the file named `topic`. After the first part, a file with no `rows` is omitted.
    fn build_file(&self, topic: &str, rows: impl Iterator<Item = Vec<String>>) -> Option<File> {
        let SeasonExport { season, part, has_next, .. } = *self.export;
        let mut rows = rows.peekable();
        if part > 0 && rows.peek().is_none() {
            return None;
        }
        let header = t!(self.language, format!("export-{topic}-columns"));
        let mut writer = WriterBuilder::new()
            .terminator(Terminator::CRLF)
            .from_writer(Vec::from(BYTE_ORDER_MARK));
        for row in std::iter::once(header.split(',').map(String::from).collect()).chain(rows) {
            writer.write_record(row).expect("each row has as many fields as the header");
        }
        let suffix = if has_next || part > 0 { format!("-{}", part + 1) } else { String::new() };
        Some(File {
            name: format!("season-{season}-{topic}{suffix}.csv"),
            description: t!(self.language, format!("export-{topic}")),
            bytes: writer.into_inner().expect("writing to a Vec cannot fail"),
        })
    }

    fn format_name(&self, name: Option<&str>) -> String {
        name.map_or_else(|| t!(self.language, "former-member"), escape_formulas)
    }

    /// Returns a key that distinguishes `user_id` from others with the same name, without revealing
    /// the id. It is empty for an erased user. The letter keeps Excel from parsing it as a number.
    fn format_member_key(&self, user_id: UserId) -> String {
        let fingerprint = Fingerprint::from_member(self.export.guild_id, user_id);
        format_optional(
            (!user_id.is_erased()).then(|| format!("m{:012x}", fingerprint.0 as u64 >> 16)),
        )
    }

    fn format_time(&self, time: Timestamp) -> String {
        time.to_local(&self.export.zone).strftime("%Y-%m-%d %H:%M").to_string()
    }

    fn build_standing_row(&self, row: &StandingRow) -> Vec<String> {
        vec![
            format_category(self.language, row.category),
            format_optional(row.rank),
            self.format_name(row.name.as_deref()),
            format_optional(row.rating.map(f64::round)),
            format_optional(row.deviation.map(f64::round)),
            row.played.to_string(),
            row.wins.to_string(),
            row.level.to_string(),
            self.format_member_key(row.user_id),
        ]
    }

    fn build_result_row(&self, row: &ResultRow) -> Vec<String> {
        let opponent_name = match row.level {
            Some(level) => format_engine_name(self.language, level),
            None => self.format_name(row.opponent_name.as_deref()),
        };
        vec![
            row.match_id.to_string(),
            self.format_time(row.finished_at),
            format_category(self.language, row.category),
            self.format_name(row.name.as_deref()),
            opponent_name,
            format_points(row.score),
            format_points(row.score.to_opponent_score()),
            u8::from(row.is_rated).to_string(),
            u8::from(row.is_voided).to_string(),
            format_optional(row.tournament_id),
            self.format_member_key(row.user_id),
            format_optional(row.opponent_id.map(|id| self.format_member_key(id))),
        ]
    }

    fn build_puzzle_row(&self, row: &PuzzleResultRow) -> Vec<String> {
        let day = row.day.or(row.at.map(|time| time.to_day(&self.export.zone)));
        vec![
            format_puzzle_kind(self.language, row.kind),
            format_optional(row.post_id.map(|id| id.0)),
            format_optional(day.map(|day| day.to_date())),
            self.format_name(row.name.as_deref()),
            row.score.to_string(),
            format_optional(row.seconds),
            self.format_member_key(row.user_id),
        ]
    }

    /// Returns a row for each entrant of the tournament in `details`.
    fn build_tournament_rows(&self, details: &TournamentDetails) -> Vec<Vec<String>> {
        let TournamentDetails { tournament, names, .. } = details;
        let (language, podium) = (self.language, tournament.compute_podium());
        let title = format_plain_title(language, tournament.id, tournament.plan.name.as_deref());
        let rows = tournament.compute_standings().into_iter().map(|standing| {
            let medal = podium.iter().find(|medal| medal.entrant == standing.entrant);
            vec![
                tournament.id.to_string(),
                escape_formulas(&title),
                self.format_time(tournament.get_listing_time()),
                format_system(language, tournament.plan.system),
                t!(language, format!("export-status-{}", tournament.status.name())),
                format_optional(standing.rank),
                self.format_name(names[standing.entrant].as_deref()),
                standing.get_points().to_string(),
                format_optional(medal.and_then(|medal| medal.rank)),
                self.format_member_key(tournament.entrants[standing.entrant].user_id),
            ]
        });
        rows.collect()
    }
}

pub fn render_season_export(language: Language, export: &SeasonExport) -> Message {
    let SeasonExport { season, part, has_next, .. } = *export;
    let csv = CsvRenderer { language, export };
    let files = [
        csv.build_file("standings", export.standings.iter().map(|row| csv.build_standing_row(row))),
        csv.build_file("results", export.results.iter().map(|row| csv.build_result_row(row))),
        csv.build_file(
            "tournaments",
            export.tournaments.iter().flat_map(|t| csv.build_tournament_rows(t)),
        ),
        csv.build_file(
            "puzzles",
            export.puzzle_results.iter().map(|row| csv.build_puzzle_row(row)),
        ),
    ];
    let zone = get_zone_name(&export.zone);
    let mut message = Message::new(t!(language, "export-title", season = season, zone = zone));
    message.add_notes((has_next || part > 0).then(|| t!(language, "export-part", part = part + 1)));
    message.files.extend(files.into_iter().flatten());
    let next_button = has_next.then(|| {
        AdminComponent::ExportSeason(season, part + 1)
            .to_primary_button(t!(language, "button-next-part"))
    });
    message.with_accent(AccentColor::Neutral).with_buttons(next_button)
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_part_of_a_name_becomes_a_formula() {
        for (name, expected) in [
            ("山田, \"太郎\"", "山田, \"太郎\""),
            ("=1+1", "'=1+1"),
            ("\t@SUM(A1)", "' @SUM(A1)"),
            ("＝1", "'＝1"),
            ("a;-2\r\n+3", "a;'-2  +3"),
        ] {
            assert_eq!(super::escape_formulas(name), expected);
        }
    }
}
