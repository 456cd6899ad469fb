//! Matches. This file finds the match that a request means.

mod actions;
mod boards;
mod challenges;
mod clocks;
mod ladder;
mod limits;
mod lobby;
mod transaction;

pub use actions::*;
pub use challenges::*;
pub(in crate::service) use limits::*;
pub use lobby::*;
pub(in crate::service) use transaction::*;

use super::{Caller, Result, Service, UserError, resolve_post_language};
use crate::domain::{
    BoardKind, Language, Match, MatchDetails, MatchError, MatchId, MatchKey, Phase,
};

/// What a command needs a match for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MatchPurpose {
    Move,
    Board,
    Resign,
}

impl Caller {
    /// Returns whether a new message in response to this caller can be the board of `matchup`.
    pub fn can_receive_board(&self, matchup: &Match) -> bool {
        let is_pinned = matchup.is_pinned_to_other_channel(self.location.channel_id);
        matchup.board_kind == BoardKind::Private || !(self.is_response_private || is_pinned)
    }
}

impl Service {
    pub async fn get_visible_match(&self, caller: &Caller, key: MatchKey) -> Result<MatchDetails> {
        let details = self.find_match(key.id).await?.ok_or(UserError::NoSuchMatch)?;
        require_visible(&details.matchup, key, caller)?;
        Ok(details)
    }

    /// Returns the match `key` if it is unfinished and `caller` plays in it.
    pub async fn get_own_active_match(&self, caller: &Caller, key: MatchKey) -> Result<Match> {
        let matchup = self.get_visible_match(caller, key).await?.matchup;
        matchup.find_seat(caller.user_id())?;
        if matchup.get_verdict().is_some() { Err(MatchError::Finished.into()) } else { Ok(matchup) }
    }

    /// Returns the caller's unfinished matches in this guild: first those that wait for them, and
    /// then by deadline.
    pub async fn list_active_matches(&self, caller: &Caller) -> Result<Vec<MatchDetails>> {
        let user_id = caller.user_id();
        let mut matches =
            self.database.acquire_reader().await?.list_active_matches(user_id).await?;
        matches.retain(|details| details.matchup.location.guild_id == caller.guild_id());
        matches.sort_by_key(|details| {
            (!details.matchup.is_waiting_for(user_id), details.matchup.get_deadline())
        });
        Ok(matches)
    }

    /// Returns the match that a command means: `typed_id`, or the only one that fits `purpose`.
    pub async fn resolve_match(
        &self,
        caller: &Caller,
        typed_id: Option<MatchId>,
        purpose: MatchPurpose,
    ) -> Result<MatchKey> {
        let matchup = match typed_id {
            Some(id) => self.get_visible_match(caller, MatchKey::from_typed_id(id)).await?.matchup,
            None => select_match(self.list_active_matches(caller).await?, caller, purpose)?,
        };
        if purpose != MatchPurpose::Resign && matchup.board_kind != BoardKind::Private {
            self.get_post_language(caller).await?;
        }
        Ok(matchup.get_key())
    }

    /// Returns the language for a post, or an error where the guild does not allow posts.
    pub async fn get_post_language(&self, caller: &Caller) -> Result<Language> {
        resolve_post_language(&mut self.database.acquire_reader().await?, caller).await
    }
}

fn select_match(
    candidates: Vec<MatchDetails>,
    caller: &Caller,
    purpose: MatchPurpose,
) -> Result<Match> {
    let mut candidates = Vec::from_iter(candidates.into_iter().map(|details| details.matchup));
    let is_own_turn = |matchup: &Match| matchup.require_turn(caller.user_id()).is_ok();
    let is_on_clock = candidates.iter().any(|matchup| matchup.is_timed() && is_own_turn(matchup));
    let is_suspended = |matchup: &&Match| {
        matchup.is_against_engine() && candidates.iter().any(|other| matchup.must_wait_for(other))
    };
    let suspended_ids = Vec::from_iter(candidates.iter().filter(is_suspended).map(|game| game.id));
    let preferences: [&dyn Fn(&Match) -> bool; 4] = [
        &|matchup| matchup.phase != Phase::Offered,
        &|matchup| matchup.location.channel_id == caller.location.channel_id,
        &|matchup| purpose != MatchPurpose::Move || !suspended_ids.contains(&matchup.id),
        // A move that is typed out of turn must not be played in a forgotten daily game.
        &|matchup| {
            purpose != MatchPurpose::Move
                || is_own_turn(matchup)
                || (matchup.is_timed() && !is_on_clock)
        },
    ];
    for is_preferred in preferences {
        if candidates.iter().any(is_preferred) {
            candidates.retain(is_preferred);
        }
    }
    if candidates.len() > 1 {
        let ids = candidates.iter().map(|matchup| matchup.id).collect();
        return Err(UserError::AmbiguousMatch(ids).into());
    }
    Ok(candidates.pop().ok_or(UserError::NoActiveMatch)?)
}
