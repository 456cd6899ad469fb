//! One function for each user action: load, decide, commit.

mod admin;
mod analysis;
mod clock;
mod daily_post;
mod error;
mod leaderboards;
mod lessons;
mod maintenance;
mod matches;
mod outbox;
mod privacy;
mod puzzles;
mod tournaments;
mod workers;

pub use admin::*;
pub use analysis::*;
pub use clock::*;
pub use daily_post::*;
pub use error::*;
pub use leaderboards::*;
pub use matches::*;
pub use puzzles::*;
pub use tournaments::*;
pub use workers::*;

use std::sync::Arc;

use rand::rngs::StdRng;

use crate::db::{Connection, Database};
use crate::domain::{
    ChannelId, ChannelLocation, GuildId, GuildSettings, Language, LeaderboardError, Seconds,
    Timestamp, UserId,
};
use crate::engine::Solver;

/// A user, with their display name in the caller's guild.
#[derive(Debug, Clone)]
pub struct User {
    pub id: UserId,
    pub name: String,
}

/// The user who sent an interaction, and where they sent it.
#[derive(Debug, Clone)]
pub struct Caller {
    pub user: User,
    pub location: ChannelLocation,
    /// A thread's channel, or a channel's category.
    pub parent_id: Option<ChannelId>,
    pub language: Language,
    /// Whether the user has the Manage Server permission.
    pub can_manage_guild: bool,
    /// The interaction came only through a user install, so the bot has nothing but its token.
    pub is_user_install: bool,
    /// The response is shown to this user alone, so a game that it starts is private.
    pub is_response_private: bool,
}

impl Caller {
    pub fn user_id(&self) -> UserId {
        self.user.id
    }

    pub fn guild_id(&self) -> GuildId {
        self.location.guild_id
    }

    fn require_guild(&self) -> Result<()> {
        if self.guild_id() == GuildId::DIRECT { Err(UserError::ServersOnly.into()) } else { Ok(()) }
    }
}

pub struct Service {
    pub database: Arc<Database>,
    solver: Arc<Solver>,
    analysis_cache: AnalysisCache,
    clock: Clock,
    rng_source: RngSource,
    workers: WorkerPool,
    /// Held while standings are rebuilt or rows are purged.
    maintenance_lock: tokio::sync::Mutex<()>,
}

impl Service {
    pub fn new(database: Arc<Database>, clock: Clock, rng_source: RngSource) -> Self {
        Self {
            database,
            solver: Arc::default(),
            analysis_cache: AnalysisCache::default(),
            clock,
            rng_source,
            workers: WorkerPool::default(),
            maintenance_lock: Default::default(),
        }
    }

    pub fn now(&self) -> Timestamp {
        self.clock.now()
    }

    pub fn get_clock_skew(&self) -> Seconds {
        self.clock.get_skew()
    }

    pub async fn close(&self) {
        self.database.close().await;
    }

    fn create_rng(&self) -> StdRng {
        self.rng_source.create_rng()
    }
}

/// Returns the settings of `caller`'s guild, or an error if it is being erased.
async fn load_settings(db: &mut Connection, caller: &Caller) -> Result<GuildSettings> {
    let settings = db.get_settings(caller.guild_id()).await?;
    if settings.is_erasing { Err(UserError::Erasing.into()) } else { Ok(settings) }
}

/// Returns the `requested` season or, by default, the current one.
fn resolve_season(settings: &GuildSettings, requested: Option<u32>) -> Result<u32> {
    let season =
        Some(requested.unwrap_or(settings.season)).filter(|n| (1..=settings.season).contains(n));
    Ok(season.ok_or(LeaderboardError::NoSuchSeason(settings.season))?)
}

/// Returns the language for a post in `caller`'s channel, or an error if posts are not allowed there.
async fn resolve_post_language(db: &mut Connection, caller: &Caller) -> Result<Language> {
    let settings = load_settings(db, caller).await?;
    if !settings.allows_channel(caller.location.channel_id, caller.parent_id) {
        return Err(UserError::WrongChannel(settings.channel_ids).into());
    }
    Ok(settings.language.unwrap_or(caller.language))
}
