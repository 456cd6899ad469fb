//! The engine ladder: the next level, and the feedback on a finished game.

use crate::db::Transaction;
use crate::domain::{
    Category, GuildId, Match, MatchFeedback, MatchKey, MatchOptions, StandingsKey,
};
use crate::engine::{Level, Variant};
use crate::service::{ActionResult, Caller, OpponentChoice, Result, Service, UserError};

impl Service {
    /// Returns the lowest level that `caller` has not beaten in `variant`.
    pub(in crate::service) async fn get_next_level(
        &self,
        caller: &Caller,
        variant: Variant,
    ) -> Result<Level> {
        let beaten_levels = self
            .database
            .acquire_reader()
            .await?
            .list_beaten_levels(caller.guild_id(), caller.user_id(), variant)
            .await?;
        Ok((1..)
            .map_while(Level::new)
            .find(|level| !beaten_levels.contains(level))
            .unwrap_or(Level::PERFECT))
    }

    /// Starts a game one level above the match `key` or, after the last level, with one more heap.
    pub async fn start_next_level(&self, caller: &Caller, key: MatchKey) -> Result<ActionResult> {
        let previous = self.get_visible_match(caller, key).await?.matchup;
        previous.find_seat(caller.user_id())?;
        let level =
            Level::new(i64::from(previous.guest.as_level().ok_or(UserError::Outdated)?.get()) + 1);
        let (rules, heaps) = (previous.terms.variant.rules(), previous.terms.variant.heaps());
        let options = MatchOptions {
            game: rules.game(),
            misere: rules.is_misere(),
            heaps: (!rules.game().is_counting()).then_some(heaps + usize::from(level.is_none())),
            takes: rules.takes().map(|takes| takes.to_string()),
            clock: Some(previous.terms.clock),
            level,
            ..MatchOptions::default()
        };
        self.create_challenge(caller, OpponentChoice::Engine, &options).await
    }

    /// Must be called before the result is recorded.
    pub(in crate::service) async fn build_feedback(
        &self,
        tx: &mut Transaction,
        matchup: &Match,
    ) -> Result<Option<MatchFeedback>> {
        let (Some(level), true) = (matchup.guest.as_level(), matchup.is_ladder_win()) else {
            return Ok(MatchFeedback::for_loser(matchup, &self.solver));
        };
        let (guild_id, variant) = (matchup.location.guild_id, matchup.terms.variant);
        let first = !tx.list_beaten_levels(guild_id, matchup.host, variant).await?.contains(&level);
        let key = StandingsKey {
            guild_id,
            season: tx.get_settings(guild_id).await?.season,
            category: Category::from_variant(variant),
        };
        let mut standing = match tx.get_standings_id(key).await? {
            Some(id) => tx.get_standing(id, matchup.host).await?,
            None => Default::default(),
        };
        standing.record_ladder_result(level.get(), true);
        let is_on_ladder = matchup.is_ladder_eligible()
            && guild_id != GuildId::DIRECT
            && standing.level == level.get();
        Ok(Some(MatchFeedback::LadderWin {
            first,
            streak: is_on_ladder.then_some(standing.streak),
        }))
    }
}
