//! Users' preferences.

mod erasure;
mod export;
mod names;
mod records;

pub(super) use records::{list_erasure_records, list_guild_ids};

use sqlx::{query, query_as};

use super::{Connection, Result, Transaction};
use crate::domain::{Preferences, UserId};

impl Connection {
    /// Returns the preferences of `user_id`, or the defaults if none are stored.
    pub async fn get_preferences(&mut self, user_id: UserId) -> Result<Preferences> {
        let query = query_as!(
            Preferences,
            "SELECT refuses AS refuses_challenges, lessons AS completed_lessons
            FROM members WHERE member = ?",
            user_id
        );
        Ok(query.fetch_optional(self.as_executor()).await?.unwrap_or_default())
    }
}

impl Transaction {
    pub async fn set_refuses_challenges(&mut self, user_id: UserId, refuses: bool) -> Result<()> {
        let query = query!(
            "INSERT INTO members (member, refuses) VALUES (?1, ?2)
            ON CONFLICT DO UPDATE SET refuses = ?2",
            user_id,
            refuses
        );
        query.execute(self.as_executor()).await?;
        Ok(())
    }
}
