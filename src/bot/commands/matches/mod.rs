//! Commands and components that start, play, show and resign matches.

pub mod board;
pub mod jobs;
pub mod lobby;
pub mod notices;
pub mod outcome;
mod replies;
#[cfg(test)]
mod tests;

use self::board::render_board;
use self::lobby::{build_match_choices, render_lobby};
use self::notices::{render_board_preview, render_resign_prompt, render_resign_result};
use super::analysis::views::render_hint;
use super::context::{Context, MoveInput, Reply};
use super::options::{Autocompleted, BoundedInteger};
use super::puzzles::posts::format_open_posts;
use super::tournaments::upcoming::format_upcoming_tournaments;
use crate::bot::components::{MatchComponent, MatchRevision, MoveTarget};
use crate::bot::views::moves::build_move_modal;
use crate::discord::{Choice, Response};
use crate::domain::{
    BoardKind, FirstMover, GameRecord, MatchId, MatchKey, MatchOptions, Ping, TimeControl,
};
use crate::engine::{Game, Level, narrow};
use crate::i18n::t;
use crate::service::{
    ActionResult, Caller, MatchPurpose, MatchRef, OpponentChoice, PlayerAction, Result,
};

option_group! {
    /// The terms of a challenge or a seek.
    TermOptions {
        game: Option<Game>,
        takes: Option<String>,
        heaps: Option<BoundedInteger<2, 8>>,
        position: Option<String> = "start",
        first: Option<FirstMover>,
        clock: Option<TimeControl>,
        rated: Option<bool>,
        misere: Option<bool>,
    }
}

commands! {
    "nim play" => Play {
        opponent: Option<OpponentChoice>,
        level: Option<Level>,
        terms: TermOptions,
    } Public;
    "nim seek" => Seek { terms: TermOptions } Public;
    "nim games" => Games {} Private;
    "nim move" => Move { r#move: String, r#match: Option<Autocompleted> } Public;
    "nim board" => Board { r#match: Option<Autocompleted> } Public;
    "nim resign" => Resign { r#match: Option<Autocompleted> } Private;
    "challenge" => Challenge { member: OpponentChoice } Public;
}

choices! {
    FirstMover: "first";
}

impl From<TermOptions> for MatchOptions {
    fn from(terms: TermOptions) -> Self {
        Self {
            game: terms.game.unwrap_or_default(),
            misere: terms.misere.unwrap_or_default(),
            heaps: terms.heaps.map(|heaps| heaps.0 as usize),
            takes: terms.takes,
            position: terms.position,
            first: terms.first,
            clock: terms.clock,
            rated: terms.rated,
            level: None,
        }
    }
}

/// Parses `12`, `#12` or a whole autocomplete label. Other text gives zero, which no match has.
fn parse_match_id(Autocompleted(typed): Autocompleted) -> MatchId {
    let rest = typed.chars().map(narrow).skip_while(|&c| c == '#' || c.is_whitespace());
    MatchId(String::from_iter(rest.take_while(|c| !c.is_whitespace())).parse().unwrap_or(0))
}

impl Context<'_> {
    pub(super) async fn handle_match_command(&self, command: Command) -> Result<Reply> {
        match command {
            Command::Play { opponent, level, terms } => {
                let options = MatchOptions { level, ..terms.into() };
                self.create_challenge(opponent.unwrap_or(OpponentChoice::Engine), &options).await
            }
            Command::Seek { terms } => {
                self.create_challenge(OpponentChoice::Anyone, &terms.into()).await
            }
            Command::Challenge { member } => {
                self.create_challenge(member, &MatchOptions::default()).await
            }
            Command::Games {} => self.show_lobby().await,
            Command::Move { r#move, r#match } => {
                self.play_typed_move(r#match.map(parse_match_id), &r#move).await
            }
            Command::Board { r#match } => self.show_board(r#match.map(parse_match_id)).await,
            Command::Resign { r#match } => {
                let typed_id = r#match.map(parse_match_id);
                let key = self.service.resolve_match(self.caller, typed_id, MatchPurpose::Resign);
                self.confirm_resign(key.await?).await
            }
        }
    }

    pub(super) async fn open_match_modal(&self, revision: MatchRevision) -> Result<Reply> {
        let result = self.perform_board_action(revision, PlayerAction::CheckTurn).await?;
        if result.is_stale {
            return Ok(self.reply_with_board_update(&result));
        }
        let position = result.details.matchup.get_active_game().map(GameRecord::position);
        Ok(Response::Modal(build_move_modal(self.language, MoveTarget::Match(revision), position))
            .into())
    }

    pub(super) async fn suggest_matches(&self, typed: &str) -> Result<Vec<Choice>> {
        let matches = self.service.list_active_matches(self.caller).await?;
        Ok(build_match_choices(self.caller, &matches, typed))
    }

    pub(super) async fn handle_match_component(&self, component: MatchComponent) -> Result<Reply> {
        let (service, caller, language) = (self.service, &self.get_match_caller(), self.language);
        match component {
            MatchComponent::Accept(revision) => {
                self.update_board(revision, PlayerAction::Accept).await
            }
            MatchComponent::Decline(revision) | MatchComponent::Cancel(revision) => {
                self.update_board(revision, PlayerAction::Decline).await
            }
            MatchComponent::Ready(revision) => {
                self.update_board(revision, PlayerAction::Ready).await
            }
            MatchComponent::Undo(revision) => self.update_board(revision, PlayerAction::Undo).await,
            MatchComponent::Hint(key) => {
                Ok(Reply::new_private(render_hint(language, service.get_hint(caller, key).await?)))
            }
            MatchComponent::Resign(key) => self.confirm_resign(key).await,
            MatchComponent::ConfirmResign(key, stage) => {
                let details = service.resign_match(caller, key, stage).await?;
                self.reply_privately(match details.matchup.board_kind {
                    BoardKind::Private => render_board(&details),
                    _ => render_resign_result(language, &details.matchup),
                })
            }
            MatchComponent::Rematch(key) => {
                Ok(self.reply_with_action_result(&service.request_rematch(caller, key).await?))
            }
            MatchComponent::StartEasyGame => {
                Ok(self.reply_with_action_result(&service.start_easy_game(caller).await?))
            }
            MatchComponent::StartNextLevel(key) => {
                Ok(self.reply_with_action_result(&service.start_next_level(caller, key).await?))
            }
            MatchComponent::ShowPrivately(key) => {
                let details = service.get_visible_match(caller, key).await?;
                self.reply_privately(match details.matchup.board_kind {
                    BoardKind::Private => render_board(&details),
                    _ => render_board_preview(caller, details),
                })
            }
        }
    }

    /// Plays a move, or opens a page of moves. A rejected selection also redraws the board.
    pub(super) async fn handle_match_move(
        &self,
        revision: MatchRevision,
        input: MoveInput<'_>,
    ) -> Result<Reply> {
        let action = match input {
            MoveInput::Move(text) => PlayerAction::Move(text.into()),
            MoveInput::Page(page) => {
                PlayerAction::OpenPage(page.and_then(|page| page.try_into().ok()))
            }
        };
        let rejection = match self.update_board(revision, action).await {
            Ok(reply) => return Ok(reply),
            Err(error) => Reply::from_error(self.origin, error),
        };
        if let Some(source) =
            self.origin.source.filter(|source| source.is_menu && !source.is_private)
            && let Ok(details) =
                Box::pin(self.service.get_visible_match(self.caller, revision.0)).await
            && details.matchup.board_id == Some(source.message_id)
        {
            let Reply { response, displayed, .. } =
                self.reply_with_board_update(&ActionResult::from_details(details));
            return Ok(Reply { response, displayed, ..rejection });
        }
        Ok(rejection)
    }

    pub(super) async fn create_challenge(
        &self,
        opponent: OpponentChoice,
        options: &MatchOptions,
    ) -> Result<Reply> {
        let result =
            self.service.create_challenge(&self.get_match_caller(), opponent, options).await?;
        Ok(self.reply_with_action_result(&result))
    }

    /// Returns the caller, marked so that a game that starts from a private message is private.
    fn get_match_caller(&self) -> Caller {
        let mut caller = self.caller.clone();
        caller.is_response_private |= self.origin.source.is_some_and(|source| source.is_private);
        caller
    }

    async fn show_lobby(&self) -> Result<Reply> {
        let Self { service, caller, language, .. } = *self;
        let (location, user_id) = (caller.location, Some(caller.user_id()));
        let mut message = render_lobby(caller, &service.get_lobby(caller).await?);
        let posts = service.list_open_puzzle_posts(location, user_id).await?;
        message.add_separator();
        message.add_lines((!posts.is_empty()).then(|| t!(language, "puzzle-posts-open")));
        message.add_lines(format_open_posts(language, &posts));
        let tournaments = service.list_upcoming_tournaments(location, user_id).await?;
        message.add_separator();
        message.add_lines(format_upcoming_tournaments(language, &tournaments));
        self.reply_privately(message)
    }

    async fn play_typed_move(&self, typed_id: Option<MatchId>, text: &str) -> Result<Reply> {
        let key = self.service.resolve_match(self.caller, typed_id, MatchPurpose::Move).await?;
        let (target, action) = (MatchRef::at_any_revision(key), PlayerAction::Move(text.into()));
        let result = self.service.perform_action(self.caller, target, action).await?;
        Ok(self.reply_with_action_result(&result))
    }

    /// Posts a player's board again where that is allowed, and otherwise shows a private preview.
    async fn show_board(&self, typed_id: Option<MatchId>) -> Result<Reply> {
        let key = self.service.resolve_match(self.caller, typed_id, MatchPurpose::Board).await?;
        let details = self.service.get_visible_match(self.caller, key).await?;
        let matchup = &details.matchup;
        let seat = matchup.find_seat(self.caller.user_id()).ok();
        let Some(seat) = seat.filter(|_| self.caller.can_receive_board(matchup)) else {
            return self.reply_privately(render_board_preview(self.caller, details));
        };
        // A tournament's first board starts a timer against an opponent who may have had no ping.
        let needs_ping =
            matchup.is_mandatory() && matchup.board_id.is_none() && matchup.get_verdict().is_none();
        let ping = needs_ping.then_some(Ping::Turn(seat.get_opponent()));
        Ok(self.reply_with_action_result(&ActionResult {
            ping,
            ..ActionResult::from_details(details)
        }))
    }

    async fn confirm_resign(&self, key: MatchKey) -> Result<Reply> {
        let matchup = self.service.get_own_active_match(self.caller, key).await?;
        self.reply_privately(render_resign_prompt(self.language, &matchup))
    }

    async fn perform_board_action(
        &self,
        MatchRevision(key, revision): MatchRevision,
        action: PlayerAction,
    ) -> Result<ActionResult> {
        let public_source = self.origin.source.filter(|source| !source.is_private);
        let message_id = public_source.map(|source| source.message_id);
        let target = MatchRef { key, revision: Some(revision), message_id };
        self.service.perform_action(&self.get_match_caller(), target, action).await
    }

    async fn update_board(&self, revision: MatchRevision, action: PlayerAction) -> Result<Reply> {
        Ok(self.reply_with_board_update(&self.perform_board_action(revision, action).await?))
    }
}
