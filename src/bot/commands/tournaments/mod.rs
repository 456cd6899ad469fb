//! `/nim tournament`, and the buttons of its messages.

pub mod errors;
pub mod jobs;
mod league;
mod notices;
mod replies;
mod series;
mod standings;
pub mod upcoming;
pub mod views;

use self::league::{render_clock_prompt, render_crosstable_page, render_fixtures};
use self::replies::{
    build_tournament_choices, render_cancel_prompt, render_opened_notice, render_operation_notice,
    render_tournament_prompt,
};
use self::series::{render_series_page, render_subscription_notice};
use self::standings::{render_standings, render_standings_page};
use self::views::STANDINGS_PAGE_SIZE;
use super::context::{Context, DisplayedState, Reply};
use super::matches::notices::render_board_preview;
use super::options::{Autocompleted, BoundedInteger};
use super::registration::REQUIRED_PERMISSIONS;
use crate::bot::components::TournamentComponent;
use crate::discord::{Choice, MAX_MENU_OPTIONS, Response};
use crate::domain::{
    MAX_ARENA_MINUTES, MAX_LEAGUE_DAYS, MAX_ROUNDS, MatchOptions, TimeControl, TournamentError,
    TournamentFormat, TournamentKey, TournamentOptions,
};
use crate::engine::Game;
use crate::service::{Result, TournamentOperation, UserError};

option_group! {
    /// The options of `/nim tournament open`.
    OpenOptions {
        format: Option<TournamentFormat>,
        name: Option<String> = "title",
        starts: Option<String>,
        weekly: Option<bool>,
        minutes: Option<BoundedInteger<1, MAX_ARENA_MINUTES>>,
        rounds: Option<BoundedInteger<1, MAX_ROUNDS>>,
        days: Option<BoundedInteger<1, MAX_LEAGUE_DAYS>>,
        game: Option<HeapGame>,
        takes: Option<String>,
        heaps: Option<BoundedInteger<2, 8>>,
        clock: Option<TimedClock>,
        rated: Option<bool> = "rated-tournament",
        misere: Option<bool>,
    }
}

commands! {
    "nim tournament open" => Open { arguments: OpenOptions } Private;
    "nim tournament start" => Start {} Private;
    "nim tournament standings" => Standings { tournament: Option<Autocompleted> } Private;
    "nim tournament leave" => Leave {} Private;
    "nim tournament cancel" => Cancel {} Private;
}

/// Any game but 21.
pub struct HeapGame(Game);
/// Any time control but the daily one.
pub struct TimedClock(TimeControl);

choices! {
    TournamentFormat: "format";
    HeapGame: "game", Game::ALL
        .into_iter()
        .filter(|game| !game.is_counting())
        .map(|game| (game.name(), Self(game)));
    TimedClock: "clock", [TimeControl::Blitz, TimeControl::Standard]
        .into_iter()
        .map(|clock| (clock.name(), Self(clock)));
}

impl Context<'_> {
    pub(super) async fn handle_tournament_command(&self, command: Command) -> Result<Reply> {
        use TournamentComponent::{PromptCancel, Standings, Start, Withdraw};
        use TournamentOperation as Operation;
        match command {
            Command::Open { arguments } => self.open_tournament(arguments).await,
            Command::Start {} => self.select_tournament(Some(Operation::Start), Start).await,
            Command::Leave {} => self.select_tournament(Some(Operation::Leave), Withdraw).await,
            Command::Cancel {} => {
                self.select_tournament(Some(Operation::Cancel), PromptCancel).await
            }
            Command::Standings { tournament: None } => {
                self.select_tournament(None, |key| Standings(key, 0)).await
            }
            Command::Standings { tournament: Some(Autocompleted(text)) } => {
                let summary = self.service.search_tournaments(self.caller, &text, 1).await?.pop();
                let id = summary.ok_or(TournamentError::NoSearchResult)?.id;
                let component = Standings(TournamentKey::from_typed_id(id), 0);
                self.handle_tournament_component(component, None).await
            }
        }
    }

    /// Handles `component`. For a menu, `selection` is the chosen value.
    pub(super) async fn handle_tournament_component(
        &self,
        component: TournamentComponent,
        selection: Option<&str>,
    ) -> Result<Reply> {
        use TournamentOperation::{Cancel, Join, Leave, Start};
        let Self { service, caller, language, .. } = *self;
        let message = match component {
            TournamentComponent::Join(key) => return self.apply_operation(key, Join, true).await,
            TournamentComponent::Leave(key) => return self.apply_operation(key, Leave, true).await,
            TournamentComponent::Rejoin(key) => {
                return self.apply_operation(key, Join, false).await;
            }
            TournamentComponent::Withdraw(key) => {
                return self.apply_operation(key, Leave, false).await;
            }
            TournamentComponent::Start(key) => {
                return match self.check_permissions(REQUIRED_PERMISSIONS) {
                    Some(reply) => Ok(reply),
                    None => self.apply_operation(key, Start, true).await,
                };
            }
            TournamentComponent::ConfirmCancel(key) => {
                return self.apply_operation(key, Cancel, false).await;
            }
            TournamentComponent::PromptCancel(key) => {
                let tournament = service.get_cancellable_tournament(caller, key).await?;
                render_cancel_prompt(language, &tournament)
            }
            TournamentComponent::Standings(key, page) => {
                let details = service.get_visible_tournament(caller, key).await?;
                render_standings_page(language, &details, page)
            }
            TournamentComponent::MyBoard(key) => return self.show_own_board(key).await,
            TournamentComponent::LeagueFixtures(key, page) => {
                render_fixtures(caller, &service.get_league_fixtures(caller, key).await?, page)
            }
            TournamentComponent::LeagueOpponent(key) => {
                let opponent = selection.and_then(|value| value.parse().ok());
                let opponent = opponent.ok_or(UserError::Outdated)?;
                let details = service.get_visible_tournament(caller, key).await?;
                let league = &details.tournament;
                let entrant =
                    league.require_remaining_opponent(caller.user_id(), opponent, details.now)?;
                render_clock_prompt(language, &details, entrant, opponent)
            }
            TournamentComponent::LeagueChallenge(key, opponent, is_daily) => {
                let result =
                    service.create_league_challenge(caller, key, opponent, is_daily).await?;
                return Ok(self.reply_with_action_result(&result));
            }
            TournamentComponent::Crosstable(key, row_page, column_page) => {
                let details = service.get_visible_tournament(caller, key).await?;
                render_crosstable_page(language, &details, row_page, column_page)
            }
            TournamentComponent::SeriesTable(key, page) => {
                let table =
                    service.get_series_page(caller, key, page as usize, STANDINGS_PAGE_SIZE);
                render_series_page(language, &table.await?, page)
            }
            TournamentComponent::SeriesReminders(key, is_subscribed) => {
                let tournament =
                    service.set_series_subscription(caller, key, is_subscribed).await?;
                render_subscription_notice(language, &tournament, is_subscribed)
            }
        };
        self.reply_privately(message)
    }

    pub(super) async fn suggest_tournaments(&self, text: &str) -> Result<Vec<Choice>> {
        let limit = MAX_MENU_OPTIONS as u32;
        let summaries = self.service.search_tournaments(self.caller, text, limit).await?;
        let zone = self.service.get_zone(self.caller).await?;
        Ok(build_tournament_choices(self.language, &summaries, &zone))
    }

    /// Handles the component that `build_component` returns for the one tournament that a command
    /// for `operation` can mean. If there are several, offers a button for each.
    async fn select_tournament(
        &self,
        operation: Option<TournamentOperation>,
        build_component: fn(TournamentKey) -> TournamentComponent,
    ) -> Result<Reply> {
        match &self.service.list_candidate_tournaments(self.caller, operation).await?[..] {
            [only] => self.handle_tournament_component(build_component(only.get_key()), None).await,
            candidates => self.reply_privately(render_tournament_prompt(
                self.language,
                candidates,
                build_component,
            )),
        }
    }

    async fn open_tournament(&self, arguments: OpenOptions) -> Result<Reply> {
        if !self.is_in_text_channel() {
            return Err(TournamentError::UnsupportedChannel.into());
        }
        if let Some(reply) = self.check_permissions(REQUIRED_PERMISSIONS) {
            return Ok(reply);
        }
        if let Some(reply) = self.check_bot_user().await {
            return Ok(reply);
        }
        let match_options = MatchOptions {
            game: arguments.game.map(|game| game.0).unwrap_or_default(),
            takes: arguments.takes,
            misere: arguments.misere == Some(true),
            heaps: arguments.heaps.map(|heaps| heaps.0 as usize),
            clock: arguments.clock.map(|clock| clock.0),
            rated: arguments.rated,
            ..MatchOptions::default()
        };
        let options = TournamentOptions {
            format: arguments.format,
            name: arguments.name,
            starts: arguments.starts,
            is_weekly: arguments.weekly == Some(true),
            minutes: arguments.minutes.map(|minutes| minutes.0),
            rounds: arguments.rounds.map(|rounds| rounds.0),
            days: arguments.days.map(|days| days.0),
        };
        let zone = self.service.get_zone(self.caller).await?;
        let tournament =
            self.service.open_tournament(self.caller, &match_options, &options).await?;
        self.reply_privately(render_opened_notice(self.language, &tournament, &zone))
    }

    /// Applies `operation` to the tournament `key`. If `may_redraw` and the source is the public
    /// standings message, the response updates it. Otherwise the response is private.
    async fn apply_operation(
        &self,
        key: TournamentKey,
        operation: TournamentOperation,
        may_redraw: bool,
    ) -> Result<Reply> {
        let Self { service, caller, language, .. } = *self;
        let redraws = may_redraw && self.origin.source.is_some_and(|source| !source.is_private);
        let details = service.apply_tournament_operation(caller, key, operation, redraws).await?;
        if !redraws {
            let notice = render_operation_notice(language, &details.tournament, operation);
            return self.reply_privately(notice);
        }
        let displayed = Some(DisplayedState::Standings(details.tournament.id));
        Ok(Reply { displayed, ..Response::Update(render_standings(&details)).into() })
    }

    async fn show_own_board(&self, key: TournamentKey) -> Result<Reply> {
        let id = self.service.get_visible_tournament(self.caller, key).await?.tournament.id;
        let mut matches = self.service.list_active_matches(self.caller).await?.into_iter();
        let details = matches.find(|details| details.matchup.tournament_id == Some(id));
        let details = details.ok_or(TournamentError::NoActiveMatch)?;
        self.reply_privately(render_board_preview(self.caller, details))
    }
}
