//! Problems and races: puzzles that a user posts in a channel, and that each user enters once.

use rand::SeedableRng;
use rand::rngs::StdRng;
use serde::{Deserialize, Serialize};

use super::{PuzzleError, RunOptions};
use crate::domain::{
    ChannelLocation, Day, GuildId, InstanceNonce, Key, Language, MessageId, Seconds, Timestamp,
    UserId, named,
};
use crate::engine::{Position, Solver, Variant};

/// How long a race accepts new entries.
pub const RACE_ENTRY_DURATION: Seconds = Seconds::minutes(5);

/// The limit on the problems and races that one user posts in [`POST_RATE_WINDOW`].
const MAX_POSTS_PER_WINDOW: u32 = 12;
pub const POST_RATE_WINDOW: Seconds = Seconds::minutes(60);

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct PuzzlePostId(pub i64);

impl From<i64> for PuzzlePostId {
    fn from(id: i64) -> Self {
        Self(id)
    }
}

impl From<PuzzlePostId> for i64 {
    fn from(id: PuzzlePostId) -> Self {
        id.0
    }
}

pub type PuzzlePostKey = Key<PuzzlePostId>;

named! {
    /// The kinds of puzzle that a guild shares.
    PuzzleKind {
        Daily = "daily",
        Problem = "problem",
        Race = "race",
    }
}

/// The outbox jobs that post puzzles.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum PuzzleJob {
    DailyPost(GuildId),
    /// Updates the solver count on the latest daily post.
    DailyCount(GuildId),
    /// Renders a problem or a race again.
    PuzzlePost(PuzzlePostId),
    /// Queues `PuzzlePost` when a deadline changes what the post shows.
    PuzzleDeadline(PuzzlePostId),
}

/// The sequence of positions in a race.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Race {
    pub options: RunOptions,
    /// Secret: it determines every position.
    pub seed: i64,
}

impl Race {
    /// Returns the puzzle at `index`, which is the same for every entrant.
    pub fn generate_puzzle(&self, index: u32, solver: &Solver) -> Position {
        let rng = &mut StdRng::seed_from_u64(self.seed.cast_unsigned().wrapping_add(index.into()));
        self.options.generate_puzzle(index, solver, rng)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum PostedPuzzle {
    Problem(Position),
    Race(Race),
}

impl PostedPuzzle {
    /// Returns a problem on `position`, whose heaps are limited like a match's start so that each
    /// answer is evaluated quickly. Unlike a match, it may have a single heap.
    pub fn new_problem(position: Position) -> Result<Self, PuzzleError> {
        let (rules, mut heaps) = (position.rules(), position.heaps().to_vec());
        heaps.resize(heaps.len().max(*rules.game().heaps_in_play().start()), 0);
        let padded = Position::new(rules, &heaps).unwrap_or_else(|_| position.clone());
        Variant::starting_at(&padded).map_err(PuzzleError::InvalidProblem)?;
        Ok(Self::Problem(position))
    }

    pub fn get_kind(&self) -> PuzzleKind {
        match self {
            Self::Problem(_) => PuzzleKind::Problem,
            Self::Race(_) => PuzzleKind::Race,
        }
    }

    /// Checks that a user with `counts` may post this. Each open problem withholds some analysis
    /// from the guild, so only an admin may exceed the limit for one author.
    pub fn check_limits(&self, counts: PostCounts, is_admin: bool) -> Result<(), PuzzleError> {
        let (max_per_author, max_per_guild) = match self {
            Self::Problem(_) => (2, 10),
            Self::Race(_) => (1, 3),
        };
        if counts.open_in_guild >= max_per_guild {
            Err(PuzzleError::TooManyGuildPosts(self.get_kind(), max_per_guild))
        } else if counts.open_by_author >= max_per_author && !is_admin {
            Err(PuzzleError::TooManyOwnPosts(self.get_kind(), max_per_author))
        } else if counts.recent_by_author >= MAX_POSTS_PER_WINDOW && !is_admin {
            Err(PuzzleError::TooManyRecentPosts(MAX_POSTS_PER_WINDOW))
        } else {
            Ok(())
        }
    }
}

/// The existing posts in a guild that count against a new one.
#[derive(Debug, Clone, Copy)]
pub struct PostCounts {
    /// Open posts of the new one's kind.
    pub open_in_guild: u32,
    pub open_by_author: u32,
    /// Posts of either kind in the last [`POST_RATE_WINDOW`].
    pub recent_by_author: u32,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct PuzzlePost {
    pub id: PuzzlePostId,
    pub nonce: InstanceNonce,
    pub location: ChannelLocation,
    /// `None` until Discord confirms the post.
    pub message_id: Option<MessageId>,
    pub language: Language,
    /// `None` if the author has been erased.
    pub author_id: Option<UserId>,
    pub created_at: Timestamp,
    /// The deadline for new entries. A rush that began earlier continues after it.
    pub ends_at: Timestamp,
    pub puzzle: PostedPuzzle,
}

impl PuzzlePost {
    pub fn get_key(&self) -> PuzzlePostKey {
        Key { id: self.id, nonce: Some(self.nonce) }
    }

    pub fn is_open(&self, now: Timestamp) -> bool {
        now < self.ends_at
    }
}

/// An open problem, which the anti-cheat check protects.
#[derive(Debug, Clone)]
pub struct OpenProblem {
    pub guild_id: GuildId,
    pub author_id: Option<UserId>,
    pub position: Position,
    pub ends_at: Timestamp,
}

/// One entry in the ranking of a problem or a race.
#[derive(Debug, Clone)]
pub struct RankedEntry {
    /// From 1, by score and then by `elapsed`. Equal entries share a rank.
    pub rank: u32,
    pub user_id: UserId,
    pub name: String,
    pub score: u32,
    /// The time until the last correct answer. `None` if `score` is 0.
    pub elapsed: Option<Seconds>,
    /// The deadline of a rush that has not ended by misses.
    pub deadline: Option<Timestamp>,
}

impl RankedEntry {
    pub fn is_running(&self, now: Timestamp) -> bool {
        self.deadline.is_some_and(|deadline| now < deadline)
    }
}

/// One user's result on one puzzle, for the season export.
#[derive(Debug, Clone)]
pub struct PuzzleResultRow {
    pub kind: PuzzleKind,
    /// `None` for a daily puzzle.
    pub post_id: Option<PuzzlePostId>,
    /// `Some` only for a daily puzzle.
    pub day: Option<Day>,
    /// When a daily puzzle was answered, if that is known, or when a post was created.
    pub at: Option<Timestamp>,
    pub user_id: UserId,
    pub name: Option<String>,
    /// The number of correct answers.
    pub score: u32,
    /// The time until the last correct answer in a race.
    pub seconds: Option<u32>,
}
