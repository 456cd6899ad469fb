//! Seasons' podiums, and the awards on profiles.
//!
//! A season's podium is not stored: it is the top of the season's leaderboards. Its post is edited
//! after a void, a bar, an unbar or an erasure.

use crate::db::{Connection, Transaction};
use crate::domain::{
    Category, GuildId, GuildSettings, Leaderboard, LeaderboardJob, LeaderboardKind, LeaderboardRow,
    LeaderboardScore, MessageId, PODIUM_SIZE, SeasonPost, StandingsKey, TournamentSummary, UserId,
};
use crate::service::{Caller, Result, Service};

/// The number of tournaments that a profile lists.
const MAX_LISTED_TOURNAMENTS: u32 = 5;

/// A user's podium finishes, each with its rank.
#[derive(Debug, Clone, Default)]
pub struct Awards {
    pub seasons: Vec<(u32, StandingsKey)>,
    /// Each rank in tournaments, with its count.
    pub medals: Vec<(u32, u32)>,
    pub tournaments: Vec<(u32, TournamentSummary)>,
}

#[derive(Debug, Clone)]
pub struct SeasonPodiums {
    pub post: SeasonPost,
    /// The podiums that are not empty.
    pub podiums: Vec<(Category, Vec<LeaderboardRow>)>,
}

/// Returns the podium of `key` by rating or, if nobody is rated, by wins. Of more tied users than
/// fill a page, it includes only that page and `user_id`.
async fn get_season_podium(
    db: &mut Connection,
    key: StandingsKey,
    user_id: Option<UserId>,
) -> Result<Vec<LeaderboardRow>> {
    let is_on_podium = |row: &LeaderboardRow| {
        row.rank as usize <= PODIUM_SIZE
            && !matches!(row.score, LeaderboardScore::Wins { wins: 0, .. })
    };
    for kind in [LeaderboardKind::Rating, LeaderboardKind::Wins] {
        let Leaderboard { mut rows, has_next, .. } = db.get_leaderboard(kind, key, 0, None).await?;
        let Some(last_row) = rows.last() else { continue };
        if user_id.is_some() && has_next && is_on_podium(last_row) {
            rows.extend(db.get_leaderboard(kind, key, 0, user_id).await?.own_row);
        }
        rows.retain(is_on_podium);
        return Ok(rows);
    }
    Ok(Vec::new())
}

/// Returns the awards of `user_id` in `guild_id`, whose current season is `season`. A barred user
/// has none.
pub(super) async fn get_awards(
    db: &mut Connection,
    guild_id: GuildId,
    user_id: UserId,
    season: u32,
) -> Result<Awards> {
    if db.is_barred(guild_id, user_id).await? {
        return Ok(Awards::default());
    }
    let mut seasons = Vec::new();
    for key in db.list_past_standings_keys(guild_id, user_id, season).await? {
        let own_row = get_season_podium(db, key, Some(user_id))
            .await?
            .into_iter()
            .find(|row| row.user_id == user_id);
        seasons.extend(own_row.map(|row| (row.rank, key)));
    }
    let medals = db.count_medals(guild_id, user_id).await?;
    let tournaments = db.list_podium_finishes(guild_id, user_id, MAX_LISTED_TOURNAMENTS).await?;
    Ok(Awards { seasons, medals, tournaments })
}

/// Queues the podium of the season before `settings.season`. It is posted in the first allowed
/// channel among that of the daily post, that of `caller`, and those in `settings`.
pub(in crate::service) async fn queue_season_podium(
    tx: &mut Transaction,
    caller: &Caller,
    settings: &GuildSettings,
) -> Result<()> {
    let (guild_id, caller_channel_id) = (caller.guild_id(), caller.location.channel_id);
    let daily_post = tx
        .get_daily_post(guild_id)
        .await?
        .filter(|post| post.enabled && post.last_failure.is_none());
    let channel_id = match daily_post {
        Some(post) if settings.allows_channel(post.channel_id, None) => post.channel_id,
        _ if settings.allows_channel(caller_channel_id, caller.parent_id) => caller_channel_id,
        _ => settings.channel_ids.first().copied().unwrap_or(caller_channel_id),
    };
    let (season, language) = (settings.season - 1, settings.language.unwrap_or(caller.language));
    tx.save_season_post(guild_id, SeasonPost { season, channel_id, language, message_id: None })
        .await?;
    Ok(tx.enqueue_job(channel_id, LeaderboardJob::SeasonPodium(guild_id, season)).await?)
}

/// Queues an edit of the podium of the season of `key`, if that season has ended.
pub(in crate::service) async fn queue_season_podium_update(
    tx: &mut Transaction,
    key: StandingsKey,
) -> Result<()> {
    let Some(post) = tx.get_season_post(key.guild_id, key.season).await? else {
        return Ok(());
    };
    Ok(tx
        .enqueue_job(post.channel_id, LeaderboardJob::SeasonPodium(key.guild_id, post.season))
        .await?)
}

impl Service {
    pub async fn get_season_podiums(
        &self,
        guild_id: GuildId,
        season: u32,
    ) -> Result<Option<SeasonPodiums>> {
        let mut db = self.database.acquire_reader().await?;
        let Some(post) = db.get_season_post(guild_id, season).await? else { return Ok(None) };
        let mut podiums = Vec::new();
        for &category in Category::ALL {
            let rows =
                get_season_podium(&mut db, StandingsKey { guild_id, season, category }, None)
                    .await?;
            podiums.extend((!rows.is_empty()).then_some((category, rows)));
        }
        Ok(Some(SeasonPodiums { post, podiums }))
    }

    pub async fn save_season_post_message(
        &self,
        guild_id: GuildId,
        season: u32,
        message_id: MessageId,
    ) -> Result<()> {
        let mut tx = self.database.begin_write().await?;
        if let Some(post) = tx.get_season_post(guild_id, season).await? {
            tx.save_season_post(guild_id, SeasonPost { message_id: Some(message_id), ..post })
                .await?;
        }
        Ok(tx.commit().await?)
    }
}
