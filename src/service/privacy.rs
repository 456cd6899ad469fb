//! A user's preferences, and the export and erasure of their data.

use std::collections::HashMap;

use rand::RngExt;

use super::{
    CHALLENGE_WINDOW, Caller, ENCOUNTER_WINDOW, MatchTransaction, Result, Service, User, Worker,
};
use crate::db::Transaction;
use crate::domain::{
    ErasureRecord, Fingerprint, GuildId, LeaderboardJob, Preferences, Tournament, UserId,
};

/// The number of an erasure's steps that commit without a checkpoint. Most erasures have no more,
/// and a checkpoint takes longer than a step.
const UNCHECKPOINTED_STEP_COUNT: usize = 8;

/// How many erasures a restore repeated.
#[derive(Debug, Clone, Copy, Default)]
pub struct RepeatedErasures {
    pub user_count: usize,
    pub guild_count: usize,
}

impl Service {
    pub async fn get_preferences(&self, caller: &Caller) -> Result<Preferences> {
        Ok(self.database.acquire_reader().await?.get_preferences(caller.user_id()).await?)
    }

    pub async fn set_refuses_challenges(&self, caller: &Caller, refuses: bool) -> Result<()> {
        let mut tx = self.database.begin_write().await?;
        tx.set_refuses_challenges(caller.user_id(), refuses).await?;
        Ok(tx.commit().await?)
    }

    /// Returns the data of `caller` as JSON, and a worker to hold for as long as that is in memory.
    pub async fn export_user_data(&self, caller: &Caller) -> Result<(String, Worker)> {
        let mut worker = self.acquire_worker(caller).await?;
        let json = self.database.acquire_reader().await?.export_user_data(caller.user_id()).await?;
        worker.charge_upload(json.len());
        Ok((json, worker))
    }

    /// Forfeits the matches of `user_id`, and replaces the id everywhere with a random alias. Once the
    /// first transaction commits, the rest is done even after a restart. For a user with no data,
    /// nothing is written.
    pub async fn erase_user(&self, user_id: UserId) -> Result<()> {
        let alias_id = UserId(self.create_rng().random_range(i64::MIN + 1..0));
        let mut db = self.database.acquire_reader().await?;
        let active_matches = db.list_active_matches(user_id).await?;
        // In this order, so that a tournament that ends in between is not missed.
        let has_tournaments = !db.list_active_tournaments(user_id).await?.is_empty()
            || !db.list_past_tournament_ids(user_id).await?.is_empty();
        drop(db);
        for details in active_matches {
            self.prepare_tables(details.matchup.terms.get_hardest_position()).await?;
        }

        let mut tx = self.database.begin_write().await?;
        let initial_change_count = tx.count_changed_rows().await?;
        // Withdrawn first, so that a forfeit below cannot lead to a new pairing.
        self.withdraw_from_tournaments(&mut tx, user_id, alias_id).await?;
        let active_matches = tx.list_active_matches(user_id).await?;
        let match_ids = Vec::from_iter(active_matches.iter().map(|details| details.matchup.id));
        for &match_id in &match_ids {
            let mut match_tx = MatchTransaction::load(tx, match_id).await?;
            while match_tx.details.matchup.resign_game(user_id, self.now()).is_ok() {}
            match_tx.queue_board_update().await?;
            match_tx.queue_ping(user_id, self.now(), self.now()).await?;
            tx = self.save_match(match_tx).await?.0;
        }
        tx.retain_limits(user_id, self.now(), ENCOUNTER_WINDOW, CHALLENGE_WINDOW).await?;
        tx.erase_user_from_puzzle_posts(user_id, self.now()).await?;
        tx.delete_user_series_subscriptions(user_id).await?;
        for (guild_id, season, channel_id) in tx.list_user_season_posts(user_id).await? {
            tx.enqueue_job(channel_id, LeaderboardJob::SeasonPodium(guild_id, season)).await?;
        }
        tx.anonymize_user(user_id, alias_id, &match_ids).await?;
        let has_changed = tx.count_changed_rows().await? > initial_change_count;
        if !(has_changed || has_tournaments || tx.has_history(user_id).await?) {
            return Ok(tx.commit().await?);
        }
        tx.begin_erasure(user_id, alias_id).await?;
        tx.commit().await?;
        self.finish_erasures().await
    }

    async fn withdraw_from_tournaments(
        &self,
        tx: &mut Transaction,
        user_id: UserId,
        alias_id: UserId,
    ) -> Result<()> {
        for mut tournament in tx.list_active_tournaments(user_id).await? {
            let _ = tournament.withdraw_entrant(user_id);
            let is_entrant = tournament.entrants.iter().any(|entrant| entrant.user_id == user_id);
            if is_entrant && tournament.get_end_time().is_some_and(|end| self.now() < end) {
                tx.retain_tournament_entry(user_id, &tournament).await?;
            }
            self.anonymize_tournament(tx, tournament, user_id, alias_id).await?;
        }
        Ok(())
    }

    /// Reassigns the history of each erased user to their alias, in short transactions.
    pub(super) async fn finish_erasures(&self) -> Result<()> {
        let mut step_count = 0;
        let mut commit_step = async |tx: Transaction| {
            step_count += 1;
            match step_count {
                ..=UNCHECKPOINTED_STEP_COUNT => tx.commit().await,
                _ => self.database.commit_step(tx).await,
            }
        };
        loop {
            let mut db = self.database.acquire_reader().await?;
            let Some(erasure) = db.get_oldest_erasure().await? else { return Ok(()) };
            let tournament_ids = db.list_past_tournament_ids(erasure.user_id).await?;
            drop(db);
            for tournament_id in tournament_ids {
                let mut tx = self.database.begin_write().await?;
                if let Some(tournament) = tx.get_tournament(tournament_id).await? {
                    self.anonymize_tournament(
                        &mut tx,
                        tournament,
                        erasure.user_id,
                        erasure.alias_id,
                    )
                    .await?;
                }
                commit_step(tx).await?;
            }
            let mut has_more = true;
            while has_more {
                let mut tx = self.database.begin_write().await?;
                has_more = tx.continue_erasure(erasure).await?;
                commit_step(tx).await?;
            }
        }
    }

    async fn anonymize_tournament(
        &self,
        tx: &mut Transaction,
        mut tournament: Tournament,
        user_id: UserId,
        alias_id: UserId,
    ) -> Result<()> {
        let entrant_ids = tournament.entrants.iter_mut().map(|entrant| &mut entrant.user_id);
        for id in entrant_ids.chain([&mut tournament.organiser_id]).filter(|id| **id == user_id) {
            *id = alias_id;
        }
        self.advance_tournament(tx, &mut tournament, true).await
    }

    /// Repeats each erasure in `records` that this database predates, and stores its record. No bot
    /// may be running on the database.
    pub async fn repeat_erasures(&self, records: &[ErasureRecord]) -> Result<RepeatedErasures> {
        let mut db = self.database.acquire_reader().await?;
        let mut missing: HashMap<_, _> = records.iter().map(|r| (r.fingerprint, *r)).collect();
        for stored in db.list_erasure_records().await? {
            if missing
                .get(&stored.fingerprint)
                .is_some_and(|r| r.erasure_count <= stored.erasure_count)
            {
                missing.remove(&stored.fingerprint);
            }
        }
        if missing.is_empty() {
            return Ok(RepeatedErasures::default());
        }
        let (mut guild_ids, mut user_ids) = (db.list_guild_ids().await?, db.list_user_ids().await?);
        drop(db);
        guild_ids.retain(|&id| missing.contains_key(&Fingerprint::from_guild(id)));
        user_ids.retain(|&id| missing.contains_key(&Fingerprint::from_user(id)));
        for &guild_id in &guild_ids {
            self.erase_guild(guild_id).await?;
        }
        for &user_id in &user_ids {
            self.erase_user(user_id).await?;
        }
        self.run_maintenance().await?;
        self.scrub_erased_names().await?;
        let mut tx = self.database.begin_write().await?;
        for record in missing.into_values() {
            tx.save_erasure_record(record).await?;
        }
        tx.commit().await?;
        Ok(RepeatedErasures { user_count: user_ids.len(), guild_count: guild_ids.len() })
    }

    /// Updates the name of `user` in `guild_id`, if one is stored.
    pub async fn refresh_name(&self, guild_id: GuildId, user: &User) -> Result<()> {
        let mut names =
            self.database.acquire_reader().await?.list_names(guild_id, &[user.id]).await?;
        if names.pop().flatten().is_some_and(|name| name != user.name) {
            let mut tx = self.database.begin_write().await?;
            tx.update_stored_name(guild_id, user.id, &user.name).await?;
            tx.commit().await?;
        }
        Ok(())
    }
}
