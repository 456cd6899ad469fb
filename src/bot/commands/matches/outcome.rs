//! The board of a finished match: its result, its rewards and how its last game ended.

use super::board::BoardView;
use crate::bot::components::{AnalysisComponent, Component, LessonComponent, MatchComponent};
use crate::bot::views::text::format_rating_change;
use crate::discord::{AccentColor, Button, Message};
use crate::domain::{
    EndReason, Ending, GameRecord, Lesson, MAX_MOVES, MatchFeedback, Seat, Verdict,
};
use crate::engine::{Level, Variant};
use crate::i18n::{self, t};

/// How many of a finished game's last positions are listed.
const MAX_SUMMARY_POSITIONS: usize = 4;

impl BoardView<'_> {
    /// Adds how `game` ended, as text: stones would make it look like a game in progress.
    pub fn add_game_summary(&self, message: &mut Message, game: &GameRecord) {
        message.add_notes(game.ending.map(|ending| self.format_ending(game, ending)));
        if game.ending.is_some_and(|ending| ending.reason == EndReason::NoShow) {
            return;
        }
        message.add_notes(self.format_last_moves(game).last());
        let (start, later) = (game.start(), &game.positions()[1..]);
        let last = &later[later.len().saturating_sub(MAX_SUMMARY_POSITIONS)..];
        let mut trail = vec![format!("`{start}`")];
        trail.extend((last.len() < later.len()).then(|| "→\u{a0}…".into()));
        trail.extend(last.iter().map(|position| format!("→ {position}").replace(' ', "\u{a0}")));
        message.add_notes([t!(
            self.language,
            "game-trail",
            n = later.len(),
            trail = trail.join(" ")
        )]);
    }

    pub fn format_ending(&self, game: &GameRecord, ending: Ending) -> String {
        let (language, loser) =
            (self.language, ending.winner.map(|seat| self.get_name(seat.get_opponent())));
        match (ending.reason, loser) {
            (EndReason::Played, _) => i18n::format_game_ending(language, game.start().rules()),
            (EndReason::Length, _) => t!(language, "ending-length", moves = MAX_MOVES),
            (EndReason::Adjudicated, _) => t!(language, "ending-adjudicated"),
            (_, None) => t!(language, "ending-unplayed"),
            (EndReason::Resigned, Some(name)) => t!(language, "ending-resigned", name = name),
            (EndReason::Timeout, Some(name)) => t!(language, "ending-timeout", name = name),
            (EndReason::NoShow, Some(name)) => t!(language, "ending-no-show", name = name),
        }
    }

    fn format_verdict(&self, verdict: Verdict) -> (String, AccentColor) {
        let language = self.language;
        let text = match verdict {
            _ if self.details.is_voided => t!(language, "result-voided"),
            Verdict::Won(seat) => {
                let has_engine_won = self.matchup.get_player(seat).as_level().is_some();
                let key = if has_engine_won { "result-lost" } else { "result-won" };
                return (
                    t!(language, key, name = self.get_name(seat)),
                    if has_engine_won { AccentColor::Lost } else { AccentColor::Won },
                );
            }
            Verdict::Walkover(Some(seat)) => {
                return (
                    t!(language, "result-walkover", name = self.get_name(seat)),
                    AccentColor::Won,
                );
            }
            Verdict::Drawn => t!(language, "result-drawn"),
            Verdict::Walkover(None) => t!(language, "ending-nobody"),
            Verdict::Aborted => t!(language, "result-aborted"),
            Verdict::Declined => t!(language, "result-declined"),
            Verdict::Cancelled => t!(language, "result-cancelled"),
            Verdict::Expired => t!(language, "result-expired"),
            Verdict::Stopped => t!(language, "result-stopped"),
            Verdict::Abandoned => t!(language, "result-abandoned"),
            Verdict::Interrupted => t!(language, "result-interrupted"),
        };
        (text, AccentColor::Neutral)
    }

    pub fn render_outcome(&self, mut message: Message, verdict: Verdict) -> Message {
        let (language, matchup, is_valid) = (self.language, self.matchup, !self.details.is_voided);
        let (text, accent) = self.format_verdict(verdict);
        message.add_line(text);
        let rating_changes = self.details.rating_changes.filter(|_| is_valid);
        let changes = rating_changes.into_iter().flatten();
        message.add_lines(changes.zip(&self.names).map(|(change, name)| {
            t!(language, "result-rating", name = name, rating = format_rating_change(change))
        }));
        let is_provisional =
            rating_changes.is_some_and(|changes| changes.iter().any(|c| c.is_provisional));
        message.add_notes(is_provisional.then(|| t!(language, "result-provisional")));
        let next_button = self
            .details
            .feedback
            .filter(|_| is_valid)
            .and_then(|feedback| self.add_feedback(&mut message, feedback));
        let is_assisted_win = matchup.is_assisted
            && matchup.is_ladder_eligible()
            && verdict == Verdict::Won(Seat::Host);
        message.add_notes(is_assisted_win.then(|| t!(language, "result-assisted")));
        message.add_notes(
            self.format_tournament_note()
                .filter(|_| !matchup.games.is_empty() || matchup.is_unscored),
        );
        if let Some(game) = matchup.list_revealed_games().last() {
            message.add_separator();
            self.add_game_summary(&mut message, game);
        }
        message.add_notes([self.format_players()]);

        let allows_rematch = matchup.tournament_id.is_none()
            && (!matchup.games.is_empty() || verdict == Verdict::Aborted);
        let rematch = allows_rematch.then(|| {
            let style = if next_button.is_some() {
                Component::to_button
            } else {
                Component::to_primary_button
            };
            style(&MatchComponent::Rematch(matchup.get_key()), t!(language, "button-rematch"))
        });
        let has_moves = matchup.games.iter().any(|game| game.count_moves() > 0);
        let review = has_moves.then(|| {
            AnalysisComponent::Review(matchup.get_key(), None, 0)
                .to_button(t!(language, "button-review"))
        });
        let translate = self.build_translate_button().filter(|_| has_moves);
        message
            .with_accent(accent)
            .with_buttons([next_button, rematch, review, translate].into_iter().flatten())
    }

    /// Adds `feedback`, and returns the button for what it suggests next.
    fn add_feedback(&self, message: &mut Message, feedback: MatchFeedback) -> Option<Button> {
        let language = self.language;
        let (first, streak) = match feedback {
            MatchFeedback::LadderWin { first, streak } => (first, streak),
            MatchFeedback::Lesson(index) => {
                let title = t!(language, format!("lesson-{}-title", Lesson::new(index)?.name()));
                return Some(LessonComponent::Open(Some(index)).to_primary_button(t!(
                    language,
                    "button-lesson",
                    title = title
                )));
            }
        };
        let (level, next_level) = (
            self.matchup.guest.as_level()?,
            MatchComponent::StartNextLevel(self.matchup.get_key()),
        );
        message.add_lines(first.then(|| t!(language, "ladder-first", level = level.get())));
        message.add_lines(
            streak.map(|streak| t!(language, "ladder-streak", level = level.get(), n = streak)),
        );
        if level < Level::PERFECT {
            return Some(next_level.to_primary_button(t!(
                language,
                "button-level",
                level = level.get() + 1
            )));
        }
        let has_mastered = self.matchup.terms.variant == Variant::CLASSIC;
        message.add_lines(has_mastered.then(|| t!(language, "ladder-mastered")));
        has_mastered.then(|| next_level.to_primary_button(t!(language, "button-four-heaps")))
    }
}
