//! Lists matches and seeks, and pairs seeks.

use crate::domain::{Match, MatchDetails, MatchJob, Ping};
use crate::service::{ActionResult, Caller, Error, MatchRef, PlayerAction, Result, Service};

/// How many seeks, and how many matches to watch, are listed.
const MAX_LISTED: u32 = 5;

/// How many of the oldest seeks a new one is compared with.
const MAX_SEEKS_COMPARED: u32 = 200;

#[derive(Debug, Clone)]
pub struct Lobby {
    /// Those that wait for the caller come first, and then the earliest deadline.
    pub own_matches: Vec<MatchDetails>,
    pub seeks: Vec<MatchDetails>,
    pub watchable_matches: Vec<MatchDetails>,
}

impl Service {
    pub async fn get_lobby(&self, caller: &Caller) -> Result<Lobby> {
        let own_matches = self.list_active_matches(caller).await?;
        let mut db = self.database.acquire_reader().await?;
        let mut seeks = db.list_seeks(caller.location, caller.parent_id, 2 * MAX_LISTED).await?;
        seeks.retain(|seek| seek.matchup.host != caller.user_id());
        seeks.truncate(MAX_LISTED as usize);
        Ok(Lobby {
            own_matches,
            seeks,
            watchable_matches: db
                .list_watchable_matches(
                    caller.location,
                    caller.parent_id,
                    caller.user_id(),
                    MAX_LISTED,
                )
                .await?,
        })
    }

    /// Accepts the oldest compatible seek in the channel, or else inserts `seek`. The search and the
    /// insert share a transaction, so two seeks that arrive together are paired.
    pub(super) async fn pair_or_insert_seek(
        &self,
        caller: &Caller,
        seek: Match,
    ) -> Result<ActionResult> {
        self.get_post_language(caller).await?;
        let mut rejected_ids = Vec::new();
        loop {
            let mut tx = self.database.begin_write().await?;
            let seeks =
                tx.list_seeks(caller.location, caller.parent_id, MAX_SEEKS_COMPARED).await?;
            let candidate = seeks.into_iter().map(|details| details.matchup).find(|other| {
                other.host != seek.host
                    && other.terms.is_compatible_with(&seek.terms)
                    && !rejected_ids.contains(&other.id)
            });
            let Some(candidate) = candidate else {
                let inserted = self.insert_challenge(&mut tx, caller, seek).await?;
                return self.commit_challenge(tx, inserted).await;
            };
            drop(tx);
            match self.accept_seek(caller, &candidate).await {
                Err(Error::User(_)) => rejected_ids.push(candidate.id),
                result => return result,
            }
        }
    }

    async fn accept_seek(&self, caller: &Caller, seek: &Match) -> Result<ActionResult> {
        let target = MatchRef::at_any_revision(seek.get_key());
        let result = self.perform_action(caller, target, PlayerAction::Accept).await?;
        if result.is_board_queued {
            return Ok(result);
        }
        // The seek becomes a link to a new board, so its host is pinged however recent it is.
        if let Some(replaced) = result.ping.filter(|&ping| ping != Ping::Accepted) {
            self.cancel_job(MatchJob::Ping(seek.id, replaced)).await?;
        }
        Ok(ActionResult { ping: Some(Ping::Accepted), ..result })
    }
}
