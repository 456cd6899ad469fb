//! Leaderboards, profiles and histories.

pub mod jobs;
mod podiums;
mod profile;
pub mod views;

use self::profile::render_profile;
use self::views::{render_history, render_leaderboard};
use super::context::{Context, Reply};
use super::options::BoundedInteger;
use crate::bot::components::LeaderboardComponent;
use crate::discord::Response;
use crate::domain::{Category, LeaderboardKind, UserId};
use crate::service::{Error, LeaderboardQuery, Result, User};

commands! {
    "nim leaderboard" => Leaderboard {
        board: Option<LeaderboardKind>,
        game: Option<Category> = "category",
        season: Option<BoundedInteger<1, 10_000>>,
    } Public;
    "nim profile" => Profile { member: Option<User> } Private;
    "nim history" => History { member: Option<User> } Private;
}

choices! {
    LeaderboardKind: "board";
    Category: "category";
}

impl Context<'_> {
    pub(super) async fn handle_leaderboard_command(&self, command: Command) -> Result<Reply> {
        let or_caller = |user: Option<User>| user.unwrap_or_else(|| self.caller.user.clone());
        match command {
            Command::Leaderboard { board, game, season } => {
                let season = season.map(|season| season.0);
                self.show_leaderboard(LeaderboardQuery {
                    kind: board,
                    category: game,
                    season,
                    page: 0,
                })
                .await
            }
            Command::Profile { member } => self.show_profile(or_caller(member)).await,
            Command::History { member } => {
                let user = or_caller(member);
                self.service.refresh_name(self.caller.guild_id(), &user).await?;
                self.show_history(user.id, 0).await
            }
        }
    }

    pub(super) async fn handle_leaderboard_component(
        &self,
        component: LeaderboardComponent,
    ) -> Result<Reply> {
        match component {
            LeaderboardComponent::Page(kind, category, season, page) => {
                let (kind, category, season) = (Some(kind), Some(category), Some(season));
                let query = LeaderboardQuery { kind, category, season, page };
                let page = self.service.get_leaderboard(self.caller, query).await?;
                self.reply_privately(render_leaderboard(self.language, &page, &self.caller.user))
            }
            LeaderboardComponent::History(user_id, page) => self.show_history(user_id, page).await,
        }
    }

    /// Replies publicly if the bot may post in the channel, and privately otherwise.
    async fn show_leaderboard(&self, query: LeaderboardQuery) -> Result<Reply> {
        let page = self.service.get_leaderboard(self.caller, query).await?;
        let render = |language| render_leaderboard(language, &page, &self.caller.user);
        match self.service.get_post_language(self.caller).await {
            Ok(language) => Ok(Response::New(render(language)).into()),
            Err(Error::User(_)) => self.reply_privately(render(self.language)),
            Err(error) => Err(error),
        }
    }

    async fn show_profile(&self, user: User) -> Result<Reply> {
        let (profile, language) =
            (self.service.get_profile(self.caller, user).await?, self.language);
        let worker = self.service.acquire_worker(self.caller).await?;
        self.reply_privately(worker.run_task(move |_| render_profile(language, &profile)).await?)
    }

    async fn show_history(&self, user_id: UserId, page: u32) -> Result<Reply> {
        let (name, results) = self.service.get_history(self.caller, user_id, page).await?;
        self.reply_privately(render_history(
            self.language,
            user_id,
            name.as_deref(),
            page,
            &results,
        ))
    }
}
