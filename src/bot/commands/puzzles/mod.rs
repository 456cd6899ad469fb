//! `/nim puzzle` and `/nim problem`.

pub mod jobs;
pub mod posts;
pub mod runs;
pub mod views;

use self::posts::{render_end_confirmation, render_puzzle_post};
use self::runs::render_run;
use self::views::render_puzzle;
use super::analysis::views::render_ladder_notice;
use super::context::{Context, DisplayedState, MoveInput, Reply};
use super::options::{BoundedInteger, parse_rules};
use crate::bot::components::{PuzzleComponent, PuzzleTarget};
use crate::discord::{Message, Permissions, Response};
use crate::domain::{
    AnswerInput, Day, GuildId, PuzzleError, PuzzlePostKey, RunInput, RunKind, RunVariant, Seconds,
    named,
};
use crate::engine::{Game, Position, RulesError, Takes};
use crate::i18n::t;
use crate::service::{PuzzleId, PuzzlePostDetails, Result, RunId};

const DEFAULT_PROBLEM_HOURS: u32 = 24;

commands! {
    "nim puzzle" => Puzzle {
        mode: Option<PuzzleMode>,
        heaps: Option<BoundedInteger<3, 4>> = "run-heaps",
        game: Option<RunGame> = "run-game",
        takes: Option<String> = "run-takes",
    } if *mode == Some(PuzzleMode::Race) { Public } else { Private };
    "nim problem" => Problem {
        position: String,
        game: Option<Game>,
        misere: Option<bool>,
        takes: Option<String>,
        hours: Option<BoundedInteger<1, 168>> = "problem-hours",
    } Public;
}

named! {
    PuzzleMode {
        Daily = "daily",
        Practice = "practice",
        Rush = "rush",
        Race = "race",
    }
}

named! {
    /// The games that have generated puzzles.
    RunGame {
        Distributive = "distributive",
        Subtraction = "subtraction",
    }
}

choices! {
    PuzzleMode: "mode";
    RunGame: "game";
}

fn parse_takes(text: Option<String>) -> Result<Option<Takes>> {
    Ok(text.map(|text| text.parse()).transpose()?)
}

/// Returns the variant that the options select. `takes` alone implies the subtraction game.
fn resolve_run_variant(
    heap_count: Option<u32>,
    game: Option<RunGame>,
    takes: Option<Takes>,
) -> Result<RunVariant> {
    match (game, takes, heap_count) {
        (Some(RunGame::Distributive), Some(_), _) => Err(RulesError::UnexpectedTakes.into()),
        (None | Some(RunGame::Distributive), None, Some(4)) => Ok(RunVariant::FourHeaps),
        (None | Some(RunGame::Distributive), None, _) => Ok(RunVariant::ThreeHeaps),
        (_, _, Some(_)) => Err(PuzzleError::HeapsInSubtraction.into()),
        (_, _, None) => Ok(RunVariant::Subtraction(takes)),
    }
}

impl Context<'_> {
    pub(super) async fn handle_puzzle_command(&self, command: Command) -> Result<Reply> {
        match command {
            Command::Puzzle { mode, heaps, game, takes } => {
                let variant =
                    resolve_run_variant(heaps.map(|heaps| heaps.0), game, parse_takes(takes)?)?;
                self.start_mode(mode, variant).await
            }
            Command::Problem { position, game, misere, takes, hours } => {
                let rules = parse_rules(game, takes.as_deref(), misere)?;
                let hours = hours.map_or(DEFAULT_PROBLEM_HOURS, |hours| hours.0);
                self.post_problem(
                    Position::parse(rules, &position)?,
                    Seconds::minutes(60 * i64::from(hours)),
                )
                .await
            }
        }
    }

    pub(super) async fn handle_puzzle_component(
        &self,
        component: PuzzleComponent,
    ) -> Result<Reply> {
        match component {
            PuzzleComponent::Solve => self.show_puzzle(PuzzleId::Daily(None), None, None).await,
            PuzzleComponent::DailyPing(is_subscribed) => {
                self.set_daily_subscription(is_subscribed).await
            }
            PuzzleComponent::Practice => {
                self.begin_run(RunId::Personal(RunKind::Practice), None).await
            }
            PuzzleComponent::Run(kind) => self.begin_run(RunId::Personal(kind), None).await,
            PuzzleComponent::SolveProblem(key) => {
                self.record_source_post(key).await?;
                self.show_puzzle(PuzzleId::Problem(key), None, None).await
            }
            PuzzleComponent::NoWinningMove(key) => {
                self.show_puzzle(PuzzleId::Problem(key), Some(AnswerInput::NoWinningMove), None)
                    .await
            }
            PuzzleComponent::EndProblem(key, is_confirmed) => {
                self.record_source_post(key).await?;
                self.service.end_problem(self.caller, key, is_confirmed).await?;
                self.reply_privately(match is_confirmed {
                    true => Message::new(t!(self.language, "problem-ended")),
                    false => render_end_confirmation(self.language, key),
                })
            }
            PuzzleComponent::EnterRace(key) => {
                self.record_source_post(key).await?;
                self.begin_run(RunId::Race(key), None).await
            }
        }
    }

    pub(super) async fn handle_puzzle_move(
        &self,
        target: PuzzleTarget,
        input: MoveInput<'_>,
    ) -> Result<Reply> {
        let (text, page) = (input.as_move().map(str::to_owned), input.as_page());
        let (id, revision) = match target {
            PuzzleTarget::Daily(day) => {
                let id = PuzzleId::Daily(text.is_some().then_some(Day(day)));
                return self.show_puzzle(id, text.map(AnswerInput::Move), page).await;
            }
            PuzzleTarget::Problem(key) => {
                return self
                    .show_puzzle(PuzzleId::Problem(key), text.map(AnswerInput::Move), page)
                    .await;
            }
            PuzzleTarget::Practice(revision) => (RunId::Personal(RunKind::Practice), revision),
            PuzzleTarget::Run(kind, revision) => (RunId::Personal(kind), revision),
            PuzzleTarget::Race(key, revision) => (RunId::Race(key), revision),
        };
        let input = text.map_or(RunInput::View, |text| RunInput::Answer(revision, text));
        let details = self.service.play_run(self.caller, id, input).await?;
        self.reply_privately(render_run(self.language, &details, page))
    }

    /// Starts `mode`, which defaults to the daily puzzle if it has `variant`, and else to practice.
    async fn start_mode(&self, mode: Option<PuzzleMode>, variant: RunVariant) -> Result<Reply> {
        let is_rush = match (mode, variant) {
            (None | Some(PuzzleMode::Daily), RunVariant::ThreeHeaps) => {
                return self.show_puzzle(PuzzleId::Daily(None), None, None).await;
            }
            (Some(PuzzleMode::Daily), _) => return Err(PuzzleError::VariantInDaily.into()),
            (None | Some(PuzzleMode::Practice), _) => false,
            (Some(PuzzleMode::Rush | PuzzleMode::Race), _) => true,
        };
        let options = self.service.resolve_run_options(variant, is_rush).await?;
        if mode == Some(PuzzleMode::Race) {
            return Ok(build_post_reply(&self.service.create_race(self.caller, options).await?));
        }
        self.begin_run(RunId::Personal(options.kind), options.takes).await
    }

    async fn show_puzzle(
        &self,
        id: PuzzleId,
        input: Option<AnswerInput>,
        page: Option<usize>,
    ) -> Result<Reply> {
        let details = self.service.play_puzzle(self.caller, id, input).await?;
        self.reply_privately(render_puzzle(self.language, &details, page))
    }

    /// Starts a run in a new message, so that the previous result stays visible.
    async fn begin_run(&self, id: RunId, takes: Option<Takes>) -> Result<Reply> {
        let details = self.service.play_run(self.caller, id, RunInput::Begin(takes)).await?;
        Ok(Reply::new_private(render_run(self.language, &details, None)))
    }

    async fn post_problem(&self, position: Position, duration: Seconds) -> Result<Reply> {
        // A problem outlives its interaction token, so its post is edited through the channel.
        if self.caller.guild_id() != GuildId::DIRECT
            && let Some(rejection) = self.check_permissions(Permissions::VIEW_CHANNEL)
        {
            return Ok(rejection);
        }
        if let Some(rejection) = self.check_bot_user().await {
            return Ok(rejection);
        }
        let advice = self.service.create_problem(self.caller, position, duration).await?;
        let follow_up = render_ladder_notice(self.language, &advice.disqualified);
        Ok(Reply { follow_up, ..build_post_reply(&advice.answer) })
    }

    /// Stores the id of the post whose button was pressed, in case Discord did not return it.
    async fn record_source_post(&self, key: PuzzlePostKey) -> Result<()> {
        match self.origin.source.filter(|source| !source.is_private) {
            Some(source) => self.service.record_puzzle_post_message(key, source.message_id).await,
            None => Ok(()),
        }
    }
}

fn build_post_reply(details: &PuzzlePostDetails) -> Reply {
    let displayed = Some(DisplayedState::PuzzlePost(details.post.get_key()));
    Reply { displayed, ..Response::New(render_puzzle_post(details)).into() }
}
