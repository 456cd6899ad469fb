//! The admin operations that are logged.

use crate::db::Transaction;
use crate::domain::{
    AdminAction, AdminError, AdminLogEntry, GuildId, MatchDetails, MatchError, MatchKey,
    ResultEntry, UserId, Verdict,
};
use crate::service::{
    Admin, MatchTransaction, Result, Service, load_settings, queue_season_podium,
    queue_season_podium_update,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum AdminOperation {
    End(MatchKey),
    Void(MatchKey),
    Bar(UserId),
    Unbar(UserId),
    /// Starts the season with this number. A repeated request therefore starts no other.
    Season(u32),
    Erase,
}

impl AdminOperation {
    /// Returns the action and the subject that are stored in the log and in a `custom_id`.
    pub fn to_parts(self) -> (AdminAction, Option<i64>) {
        match self {
            Self::End(key) => (AdminAction::End, Some(key.into())),
            Self::Void(key) => (AdminAction::Void, Some(key.into())),
            Self::Bar(user_id) => (AdminAction::Bar, Some(user_id.0)),
            Self::Unbar(user_id) => (AdminAction::Unbar, Some(user_id.0)),
            Self::Season(season) => (AdminAction::Season, Some(season.into())),
            Self::Erase => (AdminAction::Erase, None),
        }
    }

    pub fn from_parts(action: AdminAction, subject: Option<i64>) -> Option<Self> {
        Some(match action {
            AdminAction::End => Self::End(subject?.into()),
            AdminAction::Void => Self::Void(subject?.into()),
            AdminAction::Bar => Self::Bar(UserId(subject?)),
            AdminAction::Unbar => Self::Unbar(UserId(subject?)),
            AdminAction::Season => Self::Season(subject?.try_into().ok()?),
            AdminAction::Erase => Self::Erase,
        })
    }
}

impl Service {
    /// Validates `operation` before `admin` confirms it. Returns its match, if it has one.
    pub async fn preview_operation(
        &self,
        admin: &Admin<'_>,
        operation: AdminOperation,
    ) -> Result<Option<MatchDetails>> {
        let (AdminOperation::End(key) | AdminOperation::Void(key)) = operation else {
            return Ok(None);
        };
        let details = self.get_visible_match(admin.caller(), key).await?;
        self.validate_operation(operation, &details)?;
        Ok(Some(details))
    }

    pub async fn execute_operation(
        &self,
        admin: &Admin<'_>,
        operation: AdminOperation,
    ) -> Result<()> {
        let (caller, guild_id) = (admin.caller(), admin.caller().guild_id());
        let mut tx = match operation {
            AdminOperation::End(key) | AdminOperation::Void(key) => {
                self.end_or_void_match(
                    self.begin_visible_match_transaction(caller, key).await?,
                    operation,
                )
                .await?
            }
            _ => self.database.begin_write().await?,
        };
        let mut settings = load_settings(&mut tx, caller).await?;
        let has_changed = match operation {
            AdminOperation::End(_) | AdminOperation::Void(_) => true,
            AdminOperation::Bar(user_id) => tx.set_barred(guild_id, user_id, true).await?,
            AdminOperation::Unbar(user_id) => tx.set_barred(guild_id, user_id, false).await?,
            AdminOperation::Season(season) => {
                std::mem::replace(&mut settings.season, season) + 1 == season
            }
            AdminOperation::Erase => {
                tx.delete_active_guild_data(guild_id).await?;
                settings.is_erasing = true;
                true
            }
        };
        if !has_changed {
            return Err(AdminError::AlreadyDone.into());
        }
        match operation {
            AdminOperation::Season(_) => queue_season_podium(&mut tx, caller, &settings).await?,
            AdminOperation::Bar(user_id) | AdminOperation::Unbar(user_id) => {
                self.refresh_ranked_posts(&mut tx, guild_id, user_id, settings.season).await?;
            }
            _ => (),
        }
        let (action, subject) = operation.to_parts();
        tx.save_settings(guild_id, &settings).await?;
        tx.insert_admin_log_entry(
            guild_id,
            AdminLogEntry { created_at: self.now(), admin_id: caller.user_id(), action, subject },
        )
        .await?;
        tx.commit().await?;
        if matches!(operation, AdminOperation::Void(_) | AdminOperation::Erase) {
            self.run_maintenance().await?;
        }
        Ok(())
    }

    /// Queues an edit of each post in `guild_id` that ranks `user_id`. The current season is `season`.
    async fn refresh_ranked_posts(
        &self,
        tx: &mut Transaction,
        guild_id: GuildId,
        user_id: UserId,
        season: u32,
    ) -> Result<()> {
        for key in tx.list_past_standings_keys(guild_id, user_id, season).await? {
            queue_season_podium_update(tx, key).await?;
        }
        self.refresh_user_tournaments(tx, guild_id, user_id).await?;
        Ok(tx.queue_puzzle_post_updates(Some(guild_id), user_id).await?)
    }

    fn validate_operation(&self, operation: AdminOperation, details: &MatchDetails) -> Result<()> {
        match operation {
            AdminOperation::End(_) if details.matchup.get_verdict().is_some() => {
                Err(MatchError::Finished.into())
            }
            AdminOperation::Void(_)
                if details.is_voided
                    || ResultEntry::from_match(&details.matchup, self.now()).is_none() =>
            {
                Err(AdminError::NothingToVoid.into())
            }
            _ => Ok(()),
        }
    }

    async fn end_or_void_match(
        &self,
        mut match_tx: MatchTransaction,
        operation: AdminOperation,
    ) -> Result<Transaction> {
        self.validate_operation(operation, &match_tx.details)?;
        match_tx.queue_board_update().await?;
        let MatchTransaction { tx, details, .. } = &mut match_tx;
        if let AdminOperation::Void(MatchKey { id, .. }) = operation {
            tx.void_result(id).await?;
            if let Some(tournament_id) = details.matchup.tournament_id
                && let Some(mut tournament) = tx.get_tournament(tournament_id).await?
            {
                tournament.void_match(id);
                self.advance_tournament(tx, &mut tournament, true).await?;
            }
        } else {
            details.matchup.close_match(Verdict::Stopped, self.now());
        }
        Ok(self.save_match(match_tx).await?.0)
    }
}
