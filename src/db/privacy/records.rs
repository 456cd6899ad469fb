//! Erasure records, from which a restore repeats the erasures that its backup predates.

use sqlx::{SqliteConnection, query, query_as, query_scalar};

use crate::db::columns::columns;
use crate::db::{Connection, Result, Transaction};
use crate::domain::{ErasureRecord, Fingerprint, GuildId, UserId};

columns!(i64, |fingerprint| fingerprint.0, |raw| Some(Self(raw)) => Fingerprint);

pub(in crate::db) async fn list_erasure_records(
    db: &mut SqliteConnection,
) -> sqlx::Result<Vec<ErasureRecord>> {
    let query = query_as!(
        ErasureRecord,
        r#"SELECT fingerprint AS "fingerprint!: Fingerprint", erasure_count FROM erasure_records"#
    );
    query.fetch_all(db).await
}

/// Returns each guild with stored data. `doctor` runs this before migrating, so it reads only the
/// tables that every released schema has. Data in any other table comes with a row in one of them.
pub(in crate::db) async fn list_guild_ids(db: &mut SqliteConnection) -> sqlx::Result<Vec<GuildId>> {
    let query = query_scalar!(
        r#"SELECT guild AS "guild!: GuildId" FROM servers UNION SELECT guild FROM admin_log
        UNION SELECT guild FROM names WHERE guild IS NOT NULL UNION SELECT guild FROM matches
        UNION SELECT guild FROM tournaments UNION SELECT guild FROM puzzles EXCEPT SELECT 0"#
    );
    query.fetch_all(db).await
}

impl Connection {
    pub async fn list_erasure_records(&mut self) -> Result<Vec<ErasureRecord>> {
        Ok(list_erasure_records(self.as_executor()).await?)
    }

    pub async fn list_guild_ids(&mut self) -> Result<Vec<GuildId>> {
        Ok(list_guild_ids(self.as_executor()).await?)
    }

    /// Returns each user with stored data: those with a name, and those who can have data without.
    pub async fn list_user_ids(&mut self) -> Result<Vec<UserId>> {
        let query = query_scalar!(
            r#"SELECT member AS "member!: UserId" FROM (
              SELECT member FROM names UNION SELECT member FROM members
              UNION SELECT host FROM matches UNION SELECT guest FROM matches
              UNION SELECT member FROM puzzle_answers UNION SELECT member FROM runs
              UNION SELECT member FROM series_subscribers
              UNION SELECT organiser FROM tournaments UNION SELECT admin FROM admin_log
              UNION SELECT subject FROM admin_log WHERE action IN ('bar', 'unbar'))
            WHERE member > 0"#
        );
        Ok(query.fetch_all(self.as_executor()).await?)
    }
}

impl Transaction {
    /// Counts one more erasure of the user or guild with `fingerprint`.
    pub(in crate::db) async fn record_erasure(&mut self, fingerprint: Fingerprint) -> Result<()> {
        let query = query!(
            "INSERT INTO erasure_records (fingerprint, erasure_count) VALUES (?, 1)
            ON CONFLICT DO UPDATE SET erasure_count = erasure_count + 1",
            fingerprint
        );
        query.execute(self.as_executor()).await?;
        Ok(())
    }

    pub async fn save_erasure_record(&mut self, record: ErasureRecord) -> Result<()> {
        let query = query!(
            "REPLACE INTO erasure_records (fingerprint, erasure_count) VALUES (?, ?)",
            record.fingerprint,
            record.erasure_count
        );
        query.execute(self.as_executor()).await?;
        Ok(())
    }
}
