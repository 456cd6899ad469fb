//! Updates the standings, with one result or by replaying the log.

use std::collections::{BTreeSet, HashMap};

use super::podiums::queue_season_podium_update;
use crate::db::{StaleStandings, Transaction};
use crate::domain::{
    Accuracy, Category, GuildId, Match, RatingChange, ResultEntry, Seat, Standing, StandingsKey,
    UserId, review_games,
};
use crate::service::{Result, Service};

/// The rows in each transaction of a rebuild. A move can wait for one such transaction.
const REBUILD_BATCH_SIZE: usize = 128;

impl Service {
    /// Logs the result of `matchup`, applies it to the standings, and returns the rating changes.
    pub(in crate::service) async fn record_result(
        &self,
        tx: &mut Transaction,
        matchup: &Match,
    ) -> Result<Option<[RatingChange; 2]>> {
        let Some(entry) = ResultEntry::from_match(matchup, self.now()) else { return Ok(None) };
        let (guild_id, category) =
            (matchup.location.guild_id, Category::from_variant(matchup.terms.variant));
        let key =
            StandingsKey { guild_id, season: tx.get_settings(guild_id).await?.season, category };
        let moves = review_games(&matchup.games, &self.solver);
        tx.insert_result(
            key,
            matchup.id,
            &entry,
            Seat::BOTH.map(|s| Accuracy::from_moves(&moves, s)),
        )
        .await?;
        if !entry.is_counted || guild_id == GuildId::DIRECT {
            return Ok(None);
        }
        let standings_id = match tx.get_standings_id(key).await? {
            Some(id) => id,
            None => tx.insert_standings_set(key, true).await?,
        };
        let mut standings = [Standing::default(); 2];
        for (standing, user_id) in standings.iter_mut().zip(entry.list_user_ids()) {
            *standing = tx.get_standing(standings_id, user_id).await?;
        }
        let changes = entry.apply_to(&mut standings);
        tx.save_standings(standings_id, &entry.list_user_ids().zip(standings).collect::<Vec<_>>())
            .await?;
        tx.insert_rating_changes(
            standings_id,
            changes.map(|changes| (matchup.id, changes)).as_slice(),
        )
        .await?;
        Ok(changes)
    }

    /// Replays the log of `stale` into a draft, concurrently with play. The transaction that reaches
    /// the end of the log also makes the draft current, so no result is missed.
    pub(in crate::service) async fn rebuild_standings(&self, stale: StaleStandings) -> Result<()> {
        let mut tx = self.database.begin_write().await?;
        let draft_id = tx.insert_standings_set(stale.key, false).await?;
        let mut standings: HashMap<UserId, Standing> = HashMap::new();
        let (mut unsaved_ids, mut cursor) = (BTreeSet::new(), 0);
        loop {
            let entries = tx.list_result_entries(stale.key, cursor, REBUILD_BATCH_SIZE).await?;
            let mut changes = Vec::new();
            for &(entry_cursor, match_id, entry) in &entries {
                let mut pair = [Standing::default(); 2];
                for (standing, user_id) in pair.iter_mut().zip(entry.list_user_ids()) {
                    *standing = standings.get(&user_id).copied().unwrap_or_default();
                }
                changes.extend(entry.apply_to(&mut pair).map(|change| (match_id, change)));
                standings.extend(entry.list_user_ids().zip(pair));
                unsaved_ids.extend(entry.list_user_ids());
                cursor = entry_cursor;
            }
            tx.insert_rating_changes(draft_id, &changes).await?;
            if entries.len() < REBUILD_BATCH_SIZE {
                let user_ids =
                    std::iter::from_fn(|| unsaved_ids.pop_first()).take(REBUILD_BATCH_SIZE);
                let rows: Vec<_> = user_ids.map(|id| (id, standings[&id])).collect();
                tx.save_standings(draft_id, &rows).await?;
                if unsaved_ids.is_empty() {
                    tx.replace_standings_set(stale, draft_id).await?;
                    queue_season_podium_update(&mut tx, stale.key).await?;
                    return Ok(tx.commit().await?);
                }
            }
            tx.commit().await?;
            tx = self.database.begin_write().await?;
        }
    }
}
