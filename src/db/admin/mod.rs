//! Guilds' settings, bars and admin logs.

mod export;
mod purge;

use sqlx::types::Json;
use sqlx::{query, query_as, query_scalar};

use super::columns::to_decode_error;
use super::{Connection, Result, Transaction};
use crate::domain::{
    AdminLogEntry, GuildId, GuildSettings, PAGE_SIZE, UserId, decode_zone, encode_zone,
};

impl Connection {
    /// Returns the settings of `guild_id`, or the defaults if none are stored.
    pub async fn get_settings(&mut self, guild_id: GuildId) -> Result<GuildSettings> {
        let query = query!(
            "SELECT language, zone, season, channels, erasing FROM servers WHERE guild = ?",
            guild_id
        );
        let Some(row) = query.fetch_optional(self.as_executor()).await? else {
            return Ok(GuildSettings::default());
        };
        Ok(GuildSettings {
            language: row.language,
            zone: decode_zone(&row.zone).map_err(to_decode_error)?,
            season: row.season,
            channel_ids: row.channels.0,
            is_erasing: row.erasing,
        })
    }

    pub async fn is_barred(&mut self, guild_id: GuildId, user_id: UserId) -> Result<bool> {
        let query = query_scalar!(
            r#"SELECT EXISTS (SELECT 1 FROM bars WHERE guild = ? AND member = ?) AS "exists!: bool""#,
            guild_id,
            user_id
        );
        Ok(query.fetch_one(self.as_executor()).await?)
    }

    pub async fn list_barred_users(&mut self, guild_id: GuildId) -> Result<Vec<UserId>> {
        let query = query_scalar!("SELECT member FROM bars WHERE guild = ?", guild_id);
        Ok(query.fetch_all(self.as_executor()).await?)
    }

    /// Returns `page` of the log of `guild_id`, newest first, plus one entry if a next page exists.
    pub async fn list_admin_log(
        &mut self,
        guild_id: GuildId,
        page: u32,
    ) -> Result<Vec<AdminLogEntry>> {
        let query = query_as!(
            AdminLogEntry,
            "SELECT at AS created_at, admin AS admin_id, action, subject FROM admin_log
            WHERE guild = ?1 ORDER BY id DESC LIMIT ?2 + 1 OFFSET ?2 * ?3",
            guild_id,
            PAGE_SIZE as u32,
            page
        );
        Ok(query.fetch_all(self.as_executor()).await?)
    }
}

impl Transaction {
    pub async fn save_settings(
        &mut self,
        guild_id: GuildId,
        settings: &GuildSettings,
    ) -> Result<()> {
        let query = query!(
            "REPLACE INTO servers (guild, language, zone, season, channels, erasing)
            VALUES (?, ?, ?, ?, ?, ?)",
            guild_id,
            settings.language,
            encode_zone(&settings.zone),
            settings.season,
            Json(&settings.channel_ids),
            settings.is_erasing
        );
        query.execute(self.as_executor()).await?;
        Ok(())
    }

    /// Bars or unbars `user_id` in `guild_id`. Returns false if that changed nothing.
    pub async fn set_barred(
        &mut self,
        guild_id: GuildId,
        user_id: UserId,
        is_barred: bool,
    ) -> Result<bool> {
        let query = if is_barred {
            query!("INSERT OR IGNORE INTO bars (guild, member) VALUES (?, ?)", guild_id, user_id)
        } else {
            query!("DELETE FROM bars WHERE guild = ? AND member = ?", guild_id, user_id)
        };
        Ok(query.execute(self.as_executor()).await?.rows_affected() > 0)
    }

    pub async fn insert_admin_log_entry(
        &mut self,
        guild_id: GuildId,
        entry: AdminLogEntry,
    ) -> Result<()> {
        let query = query!(
            "INSERT INTO admin_log (guild, at, admin, action, subject) VALUES (?, ?, ?, ?, ?)",
            guild_id,
            entry.created_at,
            entry.admin_id,
            entry.action,
            entry.subject
        );
        query.execute(self.as_executor()).await?;
        Ok(())
    }
}
