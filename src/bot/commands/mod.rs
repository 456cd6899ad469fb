//! Commands and component handlers. Each feature has a directory with its handlers, views and jobs.

use self::admin::views::build_zone_choices;
use self::context::{Context, Reply};
use self::options::Declaration;
use super::components::{ComponentAction, PromptComponent};
use crate::discord::{Arguments, Choice, Message};
use crate::i18n::t;
use crate::service::Result;

#[macro_use]
mod declaration;

pub mod admin;
pub mod analysis;
pub mod bot_user;
pub mod context;
pub mod daily_post;
pub mod errors;
pub mod leaderboards;
pub mod lessons;
pub mod matches;
mod moves;
pub mod options;
pub mod privacy;
pub mod puzzles;
pub mod registration;
pub mod tournaments;

pub use declaration::Visibility;

/// Declares the [`Command`] enum, with one variant for each feature's own, and its dispatch.
macro_rules! features {
    ($($variant:ident: $feature:ident => $handler:ident,)+) => {
        pub enum Command {
            $($variant($feature::Command),)+
        }

        impl Command {
            /// Returns `None` for a path, an option or a value that is not registered.
            pub fn parse(path: &str, arguments: &Arguments) -> Option<Self> {
                None$(.or_else(|| $feature::Command::parse(path, arguments).map(Self::$variant)))+
            }

            pub fn get_visibility(&self) -> Visibility {
                match self {
                    $(Self::$variant(command) => command.get_visibility(),)+
                }
            }

            /// Returns every command's path and options, sorted by path.
            fn list_declarations() -> Vec<(&'static str, Vec<Declaration>)> {
                let mut declarations = [$($feature::Command::list_declarations()),+].concat();
                declarations.sort_by_key(|&(path, _)| path);
                declarations
            }
        }

        impl Context<'_> {
            pub async fn handle_command(&self, command: Command) -> Result<Reply> {
                match command {
                    $(Command::$variant(command) => self.$handler(command).await,)+
                }
            }
        }
    };
}

features! {
    Match: matches => handle_match_command,
    Tournament: tournaments => handle_tournament_command,
    Puzzle: puzzles => handle_puzzle_command,
    DailyPost: daily_post => handle_daily_post_command,
    Leaderboard: leaderboards => handle_leaderboard_command,
    Analysis: analysis => handle_analysis_command,
    Lesson: lessons => handle_lesson_command,
    Privacy: privacy => handle_privacy_command,
    Admin: admin => handle_admin_command,
}

impl Context<'_> {
    /// Handles a button, menu or modal. `value` is the menu's selection or the modal's text.
    pub async fn handle_component(
        &self,
        action: ComponentAction,
        value: Option<&str>,
    ) -> Result<Reply> {
        match action {
            ComponentAction::Move(component) => self.handle_move_component(component, value).await,
            // Boxed, so that a move's future does not hold the state of every other handler.
            action => Box::pin(self.handle_button(action, value)).await,
        }
    }

    async fn handle_button(&self, action: ComponentAction, value: Option<&str>) -> Result<Reply> {
        self.refresh_caller_name().await?;
        match action {
            ComponentAction::Move(component) => self.handle_move_component(component, value).await,
            ComponentAction::Match(component) => self.handle_match_component(component).await,
            ComponentAction::Tournament(component) => {
                self.handle_tournament_component(component, value).await
            }
            ComponentAction::Puzzle(component) => self.handle_puzzle_component(component).await,
            ComponentAction::Analysis(component) => self.handle_analysis_component(component).await,
            ComponentAction::Lesson(component) => self.handle_lesson_component(component).await,
            ComponentAction::Leaderboard(component) => {
                self.handle_leaderboard_component(component).await
            }
            ComponentAction::Privacy(component) => self.handle_privacy_component(component).await,
            ComponentAction::Admin(component) => self.handle_admin_component(component).await,
            ComponentAction::Prompt(PromptComponent::Dismiss) => {
                self.reply_privately(Message::new(t!(self.language, "dismissed")))
            }
        }
    }

    /// Returns the suggestions for the option named `option_name`, given the text `typed` so far.
    pub async fn suggest_choices(&self, option_name: &str, typed: &str) -> Result<Vec<Choice>> {
        match option_name {
            "match" => self.suggest_matches(typed).await,
            "tournament" => self.suggest_tournaments(typed).await,
            "zone" => Ok(build_zone_choices(typed)),
            _ => Ok(Vec::new()),
        }
    }
}
