//! The job that posts a season's podium.

use super::podiums::render_season_podium;
use crate::bot::jobs::outbox::{JobRunner, Result};
use crate::domain::{GuildId, LeaderboardJob};

impl JobRunner {
    pub async fn run_leaderboard_job(&self, job: LeaderboardJob) -> Result {
        let LeaderboardJob::SeasonPodium(guild_id, season) = job;
        self.send_season_podium(guild_id, season).await
    }

    /// Posts or edits the podium of `season`. An empty podium is not posted.
    async fn send_season_podium(&self, guild_id: GuildId, season: u32) -> Result {
        let service = &self.bot.service;
        let Some(details) = service.get_season_podiums(guild_id, season).await? else {
            return Ok(());
        };
        let (channel_id, message) = (details.post.channel_id, render_season_podium(&details));
        match details.post.message_id {
            Some(message_id) => self.edit_message(channel_id, message_id, &message).await?,
            None if details.podiums.is_empty() => (),
            None => {
                let message_id = self.post_message(channel_id, &message).await?;
                service.save_season_post_message(guild_id, season, message_id).await?;
            }
        }
        Ok(())
    }
}
