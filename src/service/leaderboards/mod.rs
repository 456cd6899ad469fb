//! Leaderboards, profiles and histories.

mod podiums;
mod standings;

pub use podiums::*;

use jiff::tz::TimeZone;

use self::podiums::get_awards;
use super::{Caller, Result, Service, User, UserError, load_settings, resolve_season};
use crate::domain::{
    CareerStats, Category, GuildId, Leaderboard, LeaderboardError, LeaderboardKind, PastResult,
    RatingHistory, Run, Standing, StandingsKey, Timestamp, UserId,
};

/// An omitted `kind` or `category` is chosen so that the page is not empty, if possible.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct LeaderboardQuery {
    pub kind: Option<LeaderboardKind>,
    pub category: Option<Category>,
    pub season: Option<u32>,
    pub page: u32,
}

impl LeaderboardQuery {
    /// Returns the leaderboards that match this query, in order of preference.
    fn list_candidates(self) -> Vec<(LeaderboardKind, Category)> {
        let kinds = self.kind.map_or(LeaderboardKind::ALL.to_vec(), |kind| vec![kind]);
        let categories = self.category.map_or(Category::ALL.to_vec(), |category| vec![category]);
        let mut candidates = Vec::new();
        for &category in &categories {
            let exists = |&&kind: &&LeaderboardKind| match category {
                Category::Other => kind == LeaderboardKind::Wins,
                _ => kind.is_seasonal(),
            };
            candidates.extend(kinds.iter().filter(exists).map(|&kind| (kind, category)));
        }
        // The leaderboards of puzzles have no season or category.
        if self.kind.is_some() || (self.season, self.category) == (None, None) {
            let puzzle_kinds = kinds.iter().filter(|kind| !kind.is_seasonal());
            candidates.extend(puzzle_kinds.map(|&kind| (kind, categories[0])));
        }
        candidates
    }
}

#[derive(Debug, Clone)]
pub struct LeaderboardPage {
    pub kind: LeaderboardKind,
    pub key: StandingsKey,
    pub page: u32,
    pub table: Leaderboard,
}

#[derive(Debug, Clone)]
pub struct Profile {
    pub user: User,
    pub is_own: bool,
    pub now: Timestamp,
    pub zone: TimeZone,
    /// The standings of the current season.
    pub standings: Vec<(Category, Standing, RatingHistory)>,
    pub career: CareerStats,
    pub awards: Awards,
    pub puzzles_solved: u32,
    pub puzzle_streak: u32,
    pub runs: Vec<Run>,
}

impl Service {
    pub async fn get_leaderboard(
        &self,
        caller: &Caller,
        query: LeaderboardQuery,
    ) -> Result<LeaderboardPage> {
        caller.require_guild()?;
        let mut db = self.database.acquire_reader().await?;
        let season = resolve_season(&load_settings(&mut db, caller).await?, query.season)?;
        let mut first_page = None;
        for (kind, category) in query.list_candidates() {
            let key = StandingsKey { guild_id: caller.guild_id(), season, category };
            let table = db.get_leaderboard(kind, key, query.page, Some(caller.user_id())).await?;
            let page = LeaderboardPage { kind, key, page: query.page, table };
            if !page.table.rows.is_empty() {
                return Ok(page);
            }
            first_page.get_or_insert(page);
        }
        Ok(first_page.ok_or(LeaderboardError::NoSuchLeaderboard)?)
    }

    pub async fn get_profile(&self, caller: &Caller, user: User) -> Result<Profile> {
        require_readable(caller, user.id)?;
        let (mut db, guild_id, now) =
            (self.database.acquire_reader().await?, caller.guild_id(), self.now());
        let settings = load_settings(&mut db, caller).await?;
        let mut standings = Vec::new();
        for &category in Category::ALL {
            let key = StandingsKey { guild_id, season: settings.season, category };
            let Some(standings_id) = db.get_standings_id(key).await? else { continue };
            let standing = db.get_standing(standings_id, user.id).await?;
            let history = match standing.rating {
                Some(_) => db.get_rating_history(key, user.id).await?,
                None => Vec::new(),
            };
            standings.push((category, standing, history));
        }
        let career = db.get_career_stats(guild_id, user.id, caller.user_id()).await?;
        let puzzles = db.get_puzzle_record(guild_id, user.id).await?;
        Ok(Profile {
            is_own: user.id == caller.user_id(),
            awards: get_awards(&mut db, guild_id, user.id, settings.season).await?,
            runs: db.list_runs(guild_id, user.id).await?,
            user,
            now,
            standings,
            career,
            puzzles_solved: puzzles.solved_count,
            puzzle_streak: puzzles.get_streak(now, &settings.zone),
            zone: settings.zone,
        })
    }

    pub async fn get_zone(&self, caller: &Caller) -> Result<TimeZone> {
        Ok(load_settings(&mut self.database.acquire_reader().await?, caller).await?.zone)
    }

    /// Returns the last known name of `user_id`, and `page` of their results.
    pub async fn get_history(
        &self,
        caller: &Caller,
        user_id: UserId,
        page: u32,
    ) -> Result<(Option<String>, Vec<PastResult>)> {
        require_readable(caller, user_id)?;
        let mut db = self.database.acquire_reader().await?;
        let name = db.list_names(caller.guild_id(), &[user_id]).await?.pop().flatten();
        Ok((name, db.list_history(caller.guild_id(), user_id, caller.user_id(), page).await?))
    }
}

/// Rejects a request by `caller` for the results of another `user_id` outside a guild.
fn require_readable(caller: &Caller, user_id: UserId) -> Result<()> {
    if caller.guild_id() == GuildId::DIRECT && user_id != caller.user_id() {
        return Err(UserError::ServersOnly.into());
    }
    Ok(())
}
