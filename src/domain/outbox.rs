//! Jobs in the outbox: the posts and edits that the bot has yet to send.

use serde::{Deserialize, Serialize};

use super::{ChannelId, LeaderboardJob, MatchJob, PuzzleJob, TournamentJob, wrap_variants};

/// A job names what to show, not how it looks, so it always renders the latest state.
///
/// Its JSON is a stored format. Variant names must be unique across the features' enums.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Job {
    Match(MatchJob),
    Tournament(TournamentJob),
    Leaderboard(LeaderboardJob),
    Puzzle(PuzzleJob),
}

wrap_variants!(Job: Match(MatchJob), Tournament(TournamentJob), Leaderboard(LeaderboardJob), Puzzle(PuzzleJob));

/// A job in the queue of one channel.
#[derive(Debug, Clone, Copy)]
pub struct QueuedJob {
    pub id: i64,
    pub channel_id: ChannelId,
    pub job: Job,
    /// The same on every attempt, so that Discord ignores a repeated post.
    pub nonce: i64,
    /// Increases when the job is enqueued again, so that a run which read older state cannot
    /// complete it.
    pub revision: i64,
    /// The number of times that the job has failed and been rescheduled.
    pub failure_count: u32,
}
