//! Settings and moderation. An admin can affect only their own guild.

mod export;
mod operations;

pub use export::*;
pub use operations::*;

use super::{Caller, Result, Service, load_settings};
use crate::domain::{
    AdminError, AdminLogEntry, ChannelId, DailyPost, GuildSettings, Language, Timestamp, find_zone,
};

/// The maximum number of allowed channels. An error message lists them all.
const MAX_ALLOWED_CHANNELS: usize = 50;

/// A caller who has Manage Server in their guild. Every admin function requires one.
pub struct Admin<'a>(&'a Caller);

impl Admin<'_> {
    pub(super) fn caller(&self) -> &Caller {
        self.0
    }
}

impl Caller {
    pub fn as_admin(&self) -> Result<Admin<'_>> {
        self.require_guild()?;
        if self.can_manage_guild { Ok(Admin(self)) } else { Err(AdminError::AdminsOnly.into()) }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum SettingChange {
    Allow(ChannelId),
    Disallow(ChannelId),
    AllowAll,
    Language(Option<Language>),
    Zone(String),
}

/// A guild's settings, and the state of its daily post.
#[derive(Debug, Clone)]
pub struct SettingsOverview {
    pub settings: GuildSettings,
    pub daily_post: Option<DailyPost>,
    pub now: Timestamp,
}

impl Service {
    pub async fn get_settings_overview(&self, admin: &Admin<'_>) -> Result<SettingsOverview> {
        let mut db = self.database.acquire_reader().await?;
        let settings = load_settings(&mut db, admin.0).await?;
        Ok(SettingsOverview {
            settings,
            daily_post: db.get_daily_post(admin.0.guild_id()).await?,
            now: self.now(),
        })
    }

    pub async fn change_setting(
        &self,
        admin: &Admin<'_>,
        change: SettingChange,
    ) -> Result<SettingsOverview> {
        let mut tx = self.database.begin_write().await?;
        let mut settings = load_settings(&mut tx, admin.0).await?;
        let (daily_post, previous_zone) =
            (tx.get_daily_post(admin.0.guild_id()).await?, settings.zone.clone());
        let channels = &mut settings.channel_ids;
        match change {
            SettingChange::Allow(id) if channels.contains(&id) => (),
            SettingChange::Allow(id) if channels.len() < MAX_ALLOWED_CHANNELS => channels.push(id),
            SettingChange::Allow(_) => {
                return Err(AdminError::TooManyChannels(MAX_ALLOWED_CHANNELS).into());
            }
            // An empty list would allow every channel.
            SettingChange::Disallow(id) if channels.iter().all(|&other_id| other_id == id) => {
                return Err(AdminError::LastChannel.into());
            }
            SettingChange::Disallow(id) => channels.retain(|&other_id| other_id != id),
            SettingChange::AllowAll => channels.clear(),
            SettingChange::Language(language) => settings.language = language,
            SettingChange::Zone(input) => {
                settings.zone = find_zone(&input).ok_or(AdminError::UnknownZone)?
            }
        }
        tx.save_settings(admin.0.guild_id(), &settings).await?;
        if let Some(post) = daily_post.as_ref().filter(|_| settings.zone != previous_zone) {
            self.schedule_daily_post(&mut tx, admin.0.guild_id(), post, &settings.zone).await?;
        }
        tx.commit().await?;
        Ok(SettingsOverview { settings, daily_post, now: self.now() })
    }

    pub async fn list_admin_log(&self, admin: &Admin<'_>, page: u32) -> Result<Vec<AdminLogEntry>> {
        Ok(self.database.acquire_reader().await?.list_admin_log(admin.0.guild_id(), page).await?)
    }
}
