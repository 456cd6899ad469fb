//! The message that shows a match: its terms, the stones, the last move and whose turn it is.

use crate::bot::components::{Component, MatchComponent, MatchRevision, MoveTarget};
use crate::bot::views::moves::add_move_controls;
use crate::bot::views::stones::add_position;
use crate::bot::views::text::{
    format_match_deadline, format_match_terms, format_mention, format_player_names,
};
use crate::discord::{AccentColor, Button, Message};
use crate::domain::{
    COUNTDOWN_LEAD, FirstMover, GameRecord, GuildId, Language, Match, MatchDetails, MatchFormat,
    Phase, Player, Seat, Timestamp,
};
use crate::i18n::{self, t};

pub fn render_board(details: &MatchDetails) -> Message {
    let (matchup, language) = (&details.matchup, details.matchup.language);
    let view =
        BoardView { details, matchup, language, names: format_player_names(language, details) };
    let message =
        Message::new(format!("-# {} · #{}", format_match_terms(language, matchup), matchup.id));
    match matchup.phase {
        Phase::Offered => view.render_challenge(message),
        Phase::ReadyCheck { ready } => view.render_ready_check(message, ready),
        Phase::Playing { .. } => view.render_turn(message),
        Phase::Over(verdict) => view.render_outcome(message, verdict),
    }
}

pub struct BoardView<'a> {
    pub details: &'a MatchDetails,
    pub matchup: &'a Match,
    pub language: Language,
    pub names: [String; 2],
}

impl BoardView<'_> {
    pub fn get_name(&self, seat: Seat) -> &str {
        &self.names[seat.index()]
    }

    fn format_mention(&self, seat: Seat) -> String {
        let member = self.matchup.get_player(seat).as_member();
        member
            .map_or_else(|| self.get_name(seat).into(), |user| format_mention(self.language, user))
    }

    fn format_deadline(&self) -> String {
        format_match_deadline(self.language, self.matchup)
    }

    fn render_challenge(&self, mut message: Message) -> Message {
        let (language, terms, revision) =
            (self.language, &self.matchup.terms, MatchRevision::from_match(self.matchup));
        if let Some(start) = &terms.start {
            add_position(&mut message, language, start, None);
            message.add_separator();
        }
        let (host, is_seek) = (self.get_name(Seat::Host), self.matchup.guest == Player::Anyone);
        message.add_line(match is_seek {
            true => t!(language, "challenge-seek", host = host),
            false => t!(
                language,
                "challenge-direct",
                host = host,
                guest = self.format_mention(Seat::Guest)
            ),
        });
        message.add_lines(
            (terms.format == MatchFormat::TwoGame).then(|| t!(language, "challenge-two-games")),
        );
        message.add_lines(match terms.first {
            Some(FirstMover::Me) => Some(t!(language, "challenge-first", name = host)),
            Some(FirstMover::Opponent) => Some(t!(language, "challenge-second", name = host)),
            _ => None,
        });
        message.add_notes(
            self.format_uncounted_reason().into_iter().chain(self.format_tournament_note()),
        );
        message.add_notes([t!(language, "challenge-expires", when = self.format_deadline())]);
        let accept =
            MatchComponent::Accept(revision).to_primary_button(t!(language, "button-accept"));
        let decline = (!is_seek)
            .then(|| MatchComponent::Decline(revision).to_button(t!(language, "button-decline")));
        let cancel = MatchComponent::Cancel(revision).to_button(t!(language, "button-cancel"));
        let buttons = [accept]
            .into_iter()
            .chain(decline)
            .chain([cancel])
            .chain(self.build_translate_button());
        message.with_accent(AccentColor::Waiting).with_buttons(buttons)
    }

    /// Returns why the result will not count, if it will not.
    fn format_uncounted_reason(&self) -> Option<String> {
        let (matchup, language) = (self.matchup, self.language);
        Some(match matchup.guest {
            Player::Engine(_) if matchup.has_custom_start() => t!(language, "uncounted-start"),
            Player::Engine(_) if matchup.is_assisted => t!(language, "uncounted-help"),
            Player::Engine(_)
                if !matchup.is_ladder_eligible()
                    || matchup.location.guild_id == GuildId::DIRECT =>
            {
                t!(language, "uncounted-here")
            }
            _ if !matchup.is_counted => t!(language, "does-not-count"),
            _ => return None,
        })
    }

    /// Returns the players, with the score of a two-game match.
    pub fn format_players(&self) -> String {
        let ([host, guest], game_count) = (&self.names, self.matchup.list_revealed_games().len());
        match self.matchup.guest {
            Player::Anyone => host.clone(),
            _ if self.matchup.terms.format == MatchFormat::TwoGame && game_count > 0 => {
                let score =
                    Seat::BOTH.map(|seat| self.matchup.count_games_won(seat).to_string()).join("–");
                t!(
                    self.language,
                    "board-score",
                    host = host,
                    guest = guest,
                    score = score,
                    game = game_count
                )
            }
            _ => t!(self.language, "board-players", host = host, guest = guest),
        }
    }

    /// Returns the last move and, against the engine, also the member's move before it.
    pub fn format_last_moves<'a>(
        &'a self,
        game: &'a GameRecord,
    ) -> impl Iterator<Item = String> + 'a {
        let count =
            1 + usize::from(self.matchup.is_against_engine() && game.get_turn() == Seat::Host);
        (game.count_moves().saturating_sub(count)..game.count_moves()).filter_map(move |index| {
            let (before, play) = game.get_move(index)?;
            Some(i18n::format_played_move(
                self.language,
                self.get_name(game.get_mover(index)),
                before,
                &play,
            ))
        })
    }

    fn build_resign_button(&self) -> Button {
        MatchComponent::Resign(self.matchup.get_key()).to_button(t!(self.language, "button-resign"))
    }

    /// Returns the button that translates a board, unless it has only one reader.
    pub fn build_translate_button(&self) -> Option<Button> {
        self.matchup
            .has_audience()
            .then(|| MatchComponent::ShowPrivately(self.matchup.get_key()).to_button("🌐".into()))
    }

    pub fn format_tournament_note(&self) -> Option<String> {
        let Match { is_unscored, is_voluntary, .. } = *self.matchup;
        let key = if is_unscored { "board-unscored" } else { "board-league" };
        (is_unscored || is_voluntary).then(|| t!(self.language, key))
    }

    /// Returns the line with the result of game 1, once game 2 is due.
    fn format_first_game_result(&self) -> Option<String> {
        let winner = self.matchup.games.first()?.ending?.winner?;
        Some(t!(self.language, "game-won", name = self.get_name(winner)))
    }

    /// Adds the deadline with the translation `key`, and a warning within `COUNTDOWN_LEAD` of it.
    fn add_deadline(&self, message: &mut Message, key: &str) {
        let text = t!(self.language, key, when = self.format_deadline());
        if self.details.is_deadline_near {
            message.add_line(t!(self.language, "clock-near", seconds = COUNTDOWN_LEAD.0));
        }
        message.add_notes([text]);
    }

    fn render_ready_check(&self, mut message: Message, ready: [Option<Timestamp>; 2]) -> Message {
        let (language, games) = (self.language, self.matchup.list_revealed_games());
        if let Some(game) = games.last() {
            message.add_lines(self.format_first_game_result());
            self.add_game_summary(&mut message, game);
        }
        message.add_line(self.format_players());
        message.add_separator();
        message.add_line(t!(language, "ready-check", game = games.len() + 1));
        message.add_lines(Seat::BOTH.map(|seat| match ready[seat.index()] {
            Some(_) => t!(language, "ready-check-ready", name = self.format_mention(seat)),
            None => t!(language, "ready-check-waiting", name = self.format_mention(seat)),
        }));
        message.add_notes(
            self.format_uncounted_reason().into_iter().chain(self.format_tournament_note()),
        );
        let can_forfeit = self.matchup.is_mandatory() || !games.is_empty();
        self.add_deadline(
            &mut message,
            if can_forfeit { "ready-check-forfeits" } else { "ready-check-ends" },
        );
        let ready_button = MatchComponent::Ready(MatchRevision::from_match(self.matchup))
            .to_primary_button(t!(language, "button-ready"));
        let buttons = [ready_button, self.build_resign_button()];
        message
            .with_accent(AccentColor::Waiting)
            .with_buttons(buttons.into_iter().chain(self.build_translate_button()))
    }

    fn render_turn(&self, mut message: Message) -> Message {
        let (language, matchup) = (self.language, self.matchup);
        let Some(game) = matchup.get_active_game() else { return message };
        let (revision, is_opening) = (MatchRevision::from_match(matchup), game.count_moves() < 2);
        // A daily match has no ready check to show it.
        if let [first_game, _] = matchup.list_revealed_games()
            && is_opening
            && !matchup.is_timed()
        {
            message.add_lines(self.format_first_game_result());
            message
                .add_notes(first_game.ending.map(|ending| self.format_ending(first_game, ending)));
            message.add_separator();
        }
        add_position(&mut message, language, game.position(), game.positions().iter().nth_back(1));
        message.add_separator();
        message.add_lines(self.format_last_moves(game));
        message.add_line(t!(language, "turn", name = self.format_mention(game.get_turn())));
        let clock_key = match matchup.is_mover_away() {
            true if matchup.is_abortable() => "clock-none",
            true => "clock-away",
            false => "clock-running",
        };
        self.add_deadline(&mut message, clock_key);
        message.add_notes([self.format_players()]);
        // The takes of a subtraction game are needed at every move.
        let rules = game.start().rules();
        let shows_rules = rules.takes().is_some() || (is_opening && matchup.shows_rules);
        message.add_notes(shows_rules.then(|| i18n::format_rules_summary(language, rules)));
        message.add_notes(
            self.format_uncounted_reason().filter(|_| is_opening || matchup.is_assisted),
        );
        message.add_notes(self.format_tournament_note());
        let mut buttons = Vec::new();
        if matchup.is_against_engine() {
            let hint =
                MatchComponent::Hint(matchup.get_key()).to_button(t!(language, "button-hint"));
            let undo = MatchComponent::Undo(revision).to_button(t!(language, "button-undo"));
            buttons.extend([hint, undo.with_disabled(is_opening)]);
        }
        buttons.push(self.build_resign_button());
        buttons.extend(self.build_translate_button());
        let (board, page) =
            ((MoveTarget::Match(revision), game.position()), matchup.open_page.map(usize::from));
        add_move_controls(message.with_accent(AccentColor::Active), language, board, page, buttons)
    }
}
