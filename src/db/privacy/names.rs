//! Users' display names in each guild.
//!
//! `secure_delete` zeroes a deleted row, but not the copies that rebalancing a b-tree leaves in the
//! unused space of other pages. SQLite rebalances a table only after a deletion or when a page
//! overflows, and an append to a full last page moves no existing row. So a row of `names` is
//! appended once and later cleared to NULLs, never deleted or enlarged, and no index includes
//! `name`. Clearing a row then removes the only copy from the database file. A scrub removes the
//! older copies in the write-ahead log.

use sqlx::types::Json;
use sqlx::{query, query_scalar};

use crate::db::{Connection, Result, Transaction};
use crate::domain::{GuildId, UserId};

/// The id of a request to truncate the write-ahead log after an erasure.
#[derive(Debug, Clone, Copy)]
pub struct ScrubId(i64);

impl Connection {
    /// Returns the last known name in `guild_id` of each of `user_ids`, in the same order.
    pub async fn list_names(
        &mut self,
        guild_id: GuildId,
        user_ids: &[UserId],
    ) -> Result<Vec<Option<String>>> {
        let query = query_scalar!(
            r#"SELECT (SELECT name FROM names WHERE guild = ? AND member = value) AS "name?: String"
            FROM json_each(?) ORDER BY key"#,
            guild_id,
            Json(user_ids)
        );
        Ok(query.fetch_all(self.as_executor()).await?)
    }

    /// Returns the latest scrub that has been requested and not completed.
    pub async fn get_pending_scrub(&mut self) -> Result<Option<ScrubId>> {
        let query = query_scalar!(r#"SELECT id AS "id!" FROM scrubs ORDER BY id DESC LIMIT 1"#);
        Ok(query.fetch_optional(self.as_executor()).await?.map(ScrubId))
    }
}

impl Transaction {
    pub(in crate::db) async fn request_scrub(&mut self) -> Result<()> {
        query!("INSERT INTO scrubs (id) VALUES (NULL)").execute(self.as_executor()).await?;
        Ok(())
    }

    /// Deletes the request `scrub_id` and all earlier ones.
    pub async fn complete_scrub(&mut self, scrub_id: ScrubId) -> Result<()> {
        query!("DELETE FROM scrubs WHERE id <= ?", scrub_id.0).execute(self.as_executor()).await?;
        Ok(())
    }

    /// Stores `name` as the name of `user_id` in `guild_id`.
    pub async fn save_name(
        &mut self,
        guild_id: GuildId,
        user_id: UserId,
        name: &str,
    ) -> Result<()> {
        let stored_name = self.list_names(guild_id, &[user_id]).await?.pop().flatten();
        match stored_name {
            Some(stored_name) if stored_name == name => return Ok(()),
            Some(_) => {
                let clear = query!(
                    "UPDATE names SET guild = NULL, member = NULL, name = NULL
                    WHERE guild = ? AND member = ?",
                    guild_id,
                    user_id
                );
                clear.execute(self.as_executor()).await?;
            }
            None => (),
        }
        let insert = query!(
            "INSERT INTO names (guild, member, name) VALUES (?, ?, ?)",
            guild_id,
            user_id,
            name
        );
        insert.execute(self.as_executor()).await?;
        Ok(())
    }

    /// Like [`save_name`](Self::save_name), but only if `user_id` already has a name in `guild_id`.
    pub async fn update_stored_name(
        &mut self,
        guild_id: GuildId,
        user_id: UserId,
        name: &str,
    ) -> Result<()> {
        match self.list_names(guild_id, &[user_id]).await?[..] {
            [Some(_)] => self.save_name(guild_id, user_id, name).await,
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use rand::rngs::StdRng;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::db::Database;

    /// This fails if a version of SQLite breaks the assumptions in the module's documentation.
    #[tokio::test]
    async fn the_file_holds_exactly_one_copy_of_each_current_name_and_no_other() {
        let (directory, database) = Database::open_temporary().await;
        let (mut rng, mut names) = (StdRng::seed_from_u64(1), BTreeMap::new());
        let mut tx = database.begin_write().await.unwrap();
        for step in 0..6000 {
            let user_id = UserId(rng.random_range(1..2000) << 40);
            if rng.random_ratio(1, 5) {
                tx.anonymize_user(user_id, UserId(-1), &[]).await.unwrap();
                names.remove(&user_id);
            } else {
                let name = format!("<<<{step}>>>{}", "山".repeat(rng.random_range(0..22)));
                tx.save_name(GuildId(1 << 60), user_id, &name).await.unwrap();
                names.insert(user_id, step);
            }
        }
        tx.commit().await.unwrap();
        database.truncate_wal().await.unwrap();

        let bytes = std::fs::read(directory.path().join("test.db")).unwrap();
        let text = String::from_utf8_lossy(&bytes);
        let parse_step =
            |part: &str| part.split_once(">>>")?.0.trim_start_matches('<').parse().ok();
        let mut actual: Vec<u32> = text.split("<<<").filter_map(parse_step).collect();
        let mut expected = Vec::from_iter(names.into_values());
        actual.sort_unstable();
        expected.sort_unstable();
        assert!(expected.len() > 1000);
        assert_eq!(actual, expected);
    }
}
