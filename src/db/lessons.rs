//! Users' progress in the lessons.

use sqlx::query;

use crate::db::{Result, Transaction};
use crate::domain::UserId;

impl Transaction {
    /// Raises the number of lessons that `user_id` has completed to `completed_count`.
    pub async fn save_lesson_progress(
        &mut self,
        user_id: UserId,
        completed_count: u8,
    ) -> Result<()> {
        let query = query!(
            "INSERT INTO members (member, lessons) VALUES (?1, ?2)
            ON CONFLICT DO UPDATE SET lessons = max(lessons, ?2)",
            user_id,
            completed_count
        );
        query.execute(self.as_executor()).await?;
        Ok(())
    }
}
