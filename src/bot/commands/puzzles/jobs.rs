//! The jobs that keep the posts of puzzles current.

use super::posts::render_puzzle_post;
use crate::bot::jobs::outbox::{JobRunner, Result};
use crate::discord::code;
use crate::domain::{PuzzleJob, PuzzlePostId};

impl JobRunner {
    pub async fn run_puzzle_job(&self, job: PuzzleJob) -> Result {
        match job {
            PuzzleJob::DailyPost(guild_id) => self.send_daily_post(guild_id).await,
            PuzzleJob::DailyCount(guild_id) => self.update_daily_post(guild_id).await,
            PuzzleJob::PuzzlePost(id) => self.send_puzzle_post(id).await,
            PuzzleJob::PuzzleDeadline(id) => Ok(self.bot.service.apply_puzzle_deadline(id).await?),
        }
    }

    /// Edits the post, or posts it if the response that should have shown it was not delivered.
    async fn send_puzzle_post(&self, id: PuzzlePostId) -> Result {
        let service = &self.bot.service;
        let Some(details) = service.get_puzzle_post_details(id).await? else { return Ok(()) };
        let (post, message) = (&details.post, render_puzzle_post(&details));
        let channel_id = post.location.channel_id;
        let outcome = match post.message_id {
            Some(message_id) => {
                self.edit_message(channel_id, message_id, &message).await.map(|()| message_id)
            }
            None => self.post_message(channel_id, &message).await,
        };
        match outcome {
            Ok(message_id) => {
                service.record_puzzle_post_message(post.get_key(), message_id).await?
            }
            Err(error) => {
                let is_deleted =
                    error.has_code(code::UNKNOWN_MESSAGE) || error.has_code(code::UNKNOWN_CHANNEL);
                if is_deleted || (post.message_id.is_none() && !error.is_transient()) {
                    service.abandon_puzzle_post(id).await?;
                }
                return Err(error.into());
            }
        }
        Ok(service.complete_throttled_update(self.queued).await?)
    }
}
