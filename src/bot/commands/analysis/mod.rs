//! The analysis board, plots and reviews.

pub mod attempt;
mod board;
pub mod review;
pub mod views;

use self::board::{render_board, render_details};
use self::review::{ReviewMode, render_retry, render_retry_result, render_review};
use self::views::{format_ladder_notice, render_ladder_notice, render_plot};
use super::context::{Context, MoveInput, Reply};
use super::options::parse_rules;
use crate::bot::components::{AnalysisComponent, ReviewAction};
use crate::discord::{Message, Response};
use crate::domain::{AnalysisLine, FirstMover, LineCode, MatchId, MatchKey, MatchOptions};
use crate::engine::{Game, Level, Position, Rules, Sum};
use crate::i18n;
use crate::service::{DisqualifiedMatches, OpponentChoice, Result, UserError};

commands! {
    "nim analyze" => Analyze {
        position: String,
        game: Option<Game>,
        takes: Option<String>,
        misere: Option<bool>,
        share: Option<bool>,
    } if *share == Some(true) { Public } else { Private };
    "nim review" => Review { r#match: Option<MatchId> = "past-match" } Private;
}

fn decode_line(code: &LineCode) -> Result<AnalysisLine> {
    Ok(code.decode().ok_or(UserError::Outdated)?)
}

/// Returns the current position of the line `code`, which must not be a sum.
fn decode_position(code: &LineCode) -> Result<Position> {
    Ok(decode_line(code)?.current().single().ok_or(UserError::Outdated)?.clone())
}

impl Context<'_> {
    pub(super) async fn handle_analysis_command(&self, command: Command) -> Result<Reply> {
        match command {
            Command::Analyze { position, game, takes, misere, share } => {
                let rules = parse_rules(game, takes.as_deref(), misere)?;
                let line = AnalysisLine::new(rules, Sum::parse(rules, &position)?);
                self.open_board(&line, share == Some(true)).await
            }
            Command::Review { r#match } => {
                let key = r#match.map(MatchKey::from_typed_id);
                self.show_review(key, None, ReviewMode::Private).await
            }
        }
    }

    pub(super) async fn handle_analysis_component(
        &self,
        component: AnalysisComponent,
    ) -> Result<Reply> {
        match component {
            AnalysisComponent::Review(key, move_index, _) => {
                self.show_review(Some(key), move_index, ReviewMode::Private).await
            }
            AnalysisComponent::ReviewMove(key, move_index, action) => {
                self.handle_review_action(key, move_index, action).await
            }
            AnalysisComponent::Board(code) => {
                self.handle_line_move(&code, MoveInput::Page(None)).await
            }
            AnalysisComponent::Details(code) => {
                let line = decode_line(&code)?;
                let advice = self.service.analyze_sum(self.caller, line.current(), false).await?;
                let message = render_details(self.language, &line, &advice.answer);
                self.reply_with_advice(message, &advice.disqualified)
            }
            AnalysisComponent::Play(code) => {
                self.start_game_from_position(&decode_position(&code)?).await
            }
            AnalysisComponent::PlotLine(code, shows_grundy) => {
                self.show_plot(&decode_position(&code)?, shows_grundy).await
            }
            AnalysisComponent::Plot(game_name, is_misere, heaps, shows_grundy) => {
                let game = Game::from_name(&game_name).ok_or(UserError::Outdated)?;
                let position = Position::new(Rules::new(game, is_misere)?, &heaps)?;
                self.show_plot(&position, shows_grundy).await
            }
        }
    }

    /// Plays a move on the analysis board `code`, or opens a page of its moves.
    pub(super) async fn handle_line_move(
        &self,
        code: &LineCode,
        input: MoveInput<'_>,
    ) -> Result<Reply> {
        let mut line = decode_line(code)?;
        if let Some(text) = input.as_move() {
            line = line.play_move(text)?;
        }
        let advice = self.service.analyze_sum(self.caller, line.current(), false).await?;
        let message = render_board(self.language, &line, &advice.answer, input.as_page());
        self.reply_with_advice(message, &advice.disqualified)
    }

    /// Judges a move in place of the blunder at `move_index`, or opens a page of moves.
    pub(super) async fn handle_retry_move(
        &self,
        key: MatchKey,
        move_index: usize,
        input: MoveInput<'_>,
    ) -> Result<Reply> {
        let Self { service, caller, language, .. } = *self;
        let worker = service.acquire_worker(caller).await?;
        let review =
            service.review_match(caller, &worker, Some(key), Some(move_index), false).await?;
        let Some(text) = input.as_move() else {
            let message = render_retry(language, &review.answer, input.as_page());
            return self.reply_with_advice(message, &review.disqualified);
        };
        let attempt = service.retry_move(caller, &review.answer, text).await?;
        let message = render_retry_result(language, &review.answer, &attempt.answer);
        self.reply_with_advice(message, &review.disqualified.or(attempt.disqualified))
    }

    async fn handle_review_action(
        &self,
        key: MatchKey,
        move_index: usize,
        action: ReviewAction,
    ) -> Result<Reply> {
        let (some_key, some_index) = (Some(key), Some(move_index));
        match action {
            ReviewAction::Retry => {
                self.handle_retry_move(key, move_index, MoveInput::Page(None)).await
            }
            ReviewAction::Reveal => {
                self.show_review(some_key, some_index, ReviewMode::Revealed).await
            }
            ReviewAction::Share => self.show_review(some_key, some_index, ReviewMode::Shared).await,
            ReviewAction::Analyze => {
                let position =
                    self.service.get_reviewed_position(self.caller, key, move_index).await?;
                self.open_board(&position.into(), false).await
            }
        }
    }

    /// Shows `message` privately, with a notice of any `disqualified` matches.
    fn reply_with_advice(
        &self,
        mut message: Message,
        disqualified: &DisqualifiedMatches,
    ) -> Result<Reply> {
        message.add_lines(format_ladder_notice(self.language, disqualified));
        self.reply_privately(message)
    }

    /// Shows `message` as a new message, and the notice of any `disqualified` matches privately.
    fn build_advice_reply(&self, message: Message, disqualified: &DisqualifiedMatches) -> Reply {
        let follow_up = render_ladder_notice(self.language, disqualified);
        Reply { follow_up, ..Response::New(message).into() }
    }

    /// Shows the board of `line` in a new message.
    async fn open_board(&self, line: &AnalysisLine, is_public: bool) -> Result<Reply> {
        let language = match is_public {
            true => self.service.get_post_language(self.caller).await?,
            false => self.language,
        };
        let advice = self.service.analyze_sum(self.caller, line.current(), is_public).await?;
        let board = render_board(language, line, &advice.answer, None);
        Ok(self.build_advice_reply(Message { private: !is_public, ..board }, &advice.disqualified))
    }

    /// Starts a game in which the caller moves first from `position` against the perfect engine,
    /// so that the board's verdict holds.
    async fn start_game_from_position(&self, position: &Position) -> Result<Reply> {
        let rules = position.rules();
        let options = MatchOptions {
            game: rules.game(),
            misere: rules.is_misere(),
            takes: rules.takes().map(|takes| takes.to_string()),
            position: Some(i18n::format_position_input(position)),
            first: Some(FirstMover::Me),
            level: Some(Level::PERFECT),
            ..MatchOptions::default()
        };
        self.create_challenge(OpponentChoice::Engine, &options).await
    }

    async fn show_plot(&self, position: &Position, shows_grundy: bool) -> Result<Reply> {
        let Self { service, caller, language, .. } = *self;
        let worker = service.acquire_worker(caller).await?;
        let advice = service.plot_position(caller, &worker, position, shows_grundy).await?;
        let message = worker.run_task(move |_| render_plot(language, &advice));
        Ok(Reply::new_private(message.await?))
    }

    async fn show_review(
        &self,
        key: Option<MatchKey>,
        move_index: Option<usize>,
        mode: ReviewMode,
    ) -> Result<Reply> {
        let (service, caller, is_public) = (self.service, self.caller, mode == ReviewMode::Shared);
        let language =
            if is_public { service.get_post_language(caller).await? } else { self.language };
        let worker = service.acquire_worker(caller).await?;
        let advice = service.review_match(caller, &worker, key, move_index, is_public).await?;
        let render = move |_: &_| render_review(language, &advice.answer, mode);
        let message = worker.run_task(render).await?;
        match is_public {
            true => Ok(self.build_advice_reply(message, &advice.disqualified)),
            false => self.reply_with_advice(message, &advice.disqualified),
        }
    }
}
