//! The scopes in which commands are registered: a guild, or `None` for global commands.

use sqlx::{query, query_scalar};

use super::{Result, Transaction};
use crate::domain::GuildId;

impl Transaction {
    /// Records a registration in `guild_id`, and returns the scopes of all other registrations.
    pub async fn insert_registration(
        &mut self,
        guild_id: Option<GuildId>,
    ) -> Result<Vec<Option<GuildId>>> {
        let insert =
            query!("INSERT OR IGNORE INTO registrations (guild) VALUES (coalesce(?, 0))", guild_id);
        insert.execute(self.as_executor()).await?;
        let query = query_scalar!(
            r#"SELECT nullif(guild, 0) AS "guild?: GuildId" FROM registrations
            WHERE guild <> coalesce(?, 0)"#,
            guild_id
        );
        Ok(query.fetch_all(self.as_executor()).await?)
    }

    pub async fn delete_registration(&mut self, guild_id: Option<GuildId>) -> Result<()> {
        let query = query!("DELETE FROM registrations WHERE guild = coalesce(?, 0)", guild_id);
        query.execute(self.as_executor()).await?;
        Ok(())
    }
}
