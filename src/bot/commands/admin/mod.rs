//! `/nim-admin`.

pub mod export;
pub mod views;

use self::export::render_season_export;
use self::views::{
    render_admin_log, render_operation_prompt, render_operation_result, render_settings,
    render_zone_change,
};
use super::context::{Context, Reply};
use super::options::{Autocompleted, BoundedInteger, PlayableChannel};
use crate::bot::components::AdminComponent;
use crate::discord::channel_type;
use crate::domain::{Language, MatchId, MatchKey, named};
use crate::service::{AdminOperation, Result, SettingChange, User, UserError};

commands! {
    "nim-admin settings" => Settings {} Private;
    "nim-admin channels" => Channels {
        action: ChannelAction,
        channel: Option<PlayableChannel>,
    } Private;
    "nim-admin language" => Language { language: LanguageChoice } Private;
    "nim-admin timezone" => Timezone { zone: Autocompleted } Private;
    "nim-admin export" => Export { season: Option<BoundedInteger<1, 10_000>> } Private;
    "nim-admin end" => End { r#match: MatchId = "any-match" } Private;
    "nim-admin void" => Void { r#match: MatchId = "any-match" } Private;
    "nim-admin bar" => Bar { member: User = "barred" } Private;
    "nim-admin unbar" => Unbar { member: User = "barred" } Private;
    "nim-admin season" => Season {} Private;
    "nim-admin erase" => Erase {} Private;
    "nim-admin log" => Log {} Private;
}

named! {
    ChannelAction {
        Allow = "allow",
        Remove = "remove",
        All = "all",
    }
}

/// `None` uses the language of whoever starts a match.
pub struct LanguageChoice(Option<Language>);

choices! {
    ChannelAction: "action";
    LanguageChoice: "language", [("auto", Self(None))]
        .into_iter()
        .chain(Language::ALL.iter().map(|&language| (language.name(), Self(Some(language)))));
}

impl Context<'_> {
    pub(super) async fn handle_admin_command(&self, command: Command) -> Result<Reply> {
        match command {
            Command::Settings {} => self.show_settings().await,
            Command::Channels { action, channel } => self.set_channels(action, channel).await,
            Command::Language { language } => {
                self.change_setting(SettingChange::Language(language.0)).await
            }
            Command::Timezone { zone } => self.set_zone(zone.0).await,
            Command::Export { season } => {
                self.export_season(season.map(|season| season.0), 0).await
            }
            Command::End { r#match } => {
                self.confirm_operation(AdminOperation::End(MatchKey::from_typed_id(r#match))).await
            }
            Command::Void { r#match } => {
                self.confirm_operation(AdminOperation::Void(MatchKey::from_typed_id(r#match))).await
            }
            Command::Bar { member } => self.confirm_operation(AdminOperation::Bar(member.id)).await,
            // This is reversible, so it needs no confirmation.
            Command::Unbar { member } => {
                self.execute_operation(AdminOperation::Unbar(member.id)).await
            }
            Command::Season {} => self.confirm_new_season().await,
            Command::Erase {} => self.confirm_operation(AdminOperation::Erase).await,
            Command::Log {} => self.show_admin_log(0).await,
        }
    }

    pub(super) async fn handle_admin_component(&self, component: AdminComponent) -> Result<Reply> {
        match component {
            AdminComponent::Confirm(action, subject) => {
                let operation = AdminOperation::from_parts(action, subject);
                self.execute_operation(operation.ok_or(UserError::Outdated)?).await
            }
            AdminComponent::ExportSeason(season, part) => {
                self.export_season(Some(season), part).await
            }
            AdminComponent::Log(page) => self.show_admin_log(page).await,
        }
    }

    pub(super) async fn show_settings(&self) -> Result<Reply> {
        let overview = self.service.get_settings_overview(&self.caller.as_admin()?).await?;
        self.reply_privately(render_settings(self.language, &overview))
    }

    async fn change_setting(&self, change: SettingChange) -> Result<Reply> {
        let overview = self.service.change_setting(&self.caller.as_admin()?, change).await?;
        self.reply_privately(render_settings(self.language, &overview))
    }

    async fn set_zone(&self, input: String) -> Result<Reply> {
        let change = SettingChange::Zone(input);
        let overview = self.service.change_setting(&self.caller.as_admin()?, change).await?;
        self.reply_privately(render_zone_change(self.language, &overview))
    }

    async fn set_channels(
        &self,
        action: ChannelAction,
        channel: Option<PlayableChannel>,
    ) -> Result<Reply> {
        let is_in_thread =
            self.origin.channel_type.is_some_and(|kind| channel_type::THREADS.contains(&kind));
        let current_id = self
            .caller
            .parent_id
            .filter(|_| is_in_thread)
            .unwrap_or(self.caller.location.channel_id);
        let channel_id = channel.map_or(current_id, |option| option.0);
        let change = match action {
            ChannelAction::Allow => SettingChange::Allow(channel_id),
            ChannelAction::Remove => SettingChange::Disallow(channel_id),
            ChannelAction::All => SettingChange::AllowAll,
        };
        self.change_setting(change).await
    }

    /// Sends each part as a new message, so that the files of earlier parts remain.
    async fn export_season(&self, season: Option<u32>, part: u32) -> Result<Reply> {
        let (admin, language) = (self.caller.as_admin()?, self.language);
        let (export, worker) = self.service.export_season(&admin, season, part).await?;
        let message = worker.run_task(move |_| render_season_export(language, &export)).await?;
        Ok(Reply { worker: Some(worker), ..Reply::new_private(message) })
    }

    /// Asks for confirmation of `operation`. The button identifies a match by its nonce too.
    async fn confirm_operation(&self, operation: AdminOperation) -> Result<Reply> {
        let details = self.service.preview_operation(&self.caller.as_admin()?, operation).await?;
        let operation = match (operation, &details) {
            (AdminOperation::End(_), Some(details)) => {
                AdminOperation::End(details.matchup.get_key())
            }
            (AdminOperation::Void(_), Some(details)) => {
                AdminOperation::Void(details.matchup.get_key())
            }
            _ => operation,
        };
        self.reply_privately(render_operation_prompt(self.language, operation, details.as_ref()))
    }

    async fn confirm_new_season(&self) -> Result<Reply> {
        let overview = self.service.get_settings_overview(&self.caller.as_admin()?).await?;
        self.confirm_operation(AdminOperation::Season(overview.settings.season + 1)).await
    }

    async fn execute_operation(&self, operation: AdminOperation) -> Result<Reply> {
        self.service.execute_operation(&self.caller.as_admin()?, operation).await?;
        self.reply_privately(render_operation_result(self.language, operation))
    }

    async fn show_admin_log(&self, page: u32) -> Result<Reply> {
        let entries = self.service.list_admin_log(&self.caller.as_admin()?, page).await?;
        self.reply_privately(render_admin_log(self.language, page, &entries))
    }
}
