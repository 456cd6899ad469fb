//! Errors: a user error, which is shown to the member, or a fault, which is logged.

use crate::db::DbError;
use crate::domain::{
    AdminError, AnalysisError, ChannelId, LeaderboardError, MatchError, MatchId, PuzzleError,
    TermsError, TournamentError,
};
use crate::engine::{IllegalMove, PositionError, RulesError, TakesError};

pub type Result<T> = std::result::Result<T, Error>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("rejected: {0:?}")]
    User(UserError),
    #[error(transparent)]
    Database(#[from] DbError),
    #[error(transparent)]
    Panic(#[from] tokio::task::JoinError),
}

impl Error {
    /// Whether the database as a whole failed, so that nobody could have moved.
    pub fn is_outage(&self) -> bool {
        matches!(self, Self::Database(error) if error.is_outage())
    }
}

/// Why a request changed nothing.
#[derive(Debug, Clone, PartialEq)]
pub enum UserError {
    Match(MatchError),
    Terms(TermsError),
    Tournament(TournamentError),
    Leaderboard(LeaderboardError),
    Admin(AdminError),
    Puzzle(PuzzleError),
    Analysis(AnalysisError),
    /// A component, command or option that this version does not know, or a prompt that is stale.
    Outdated,
    /// The user or their guild has used up its share of heavy work.
    QuotaExceeded,
    ServersOnly,
    WrongChannel(Vec<ChannelId>),
    Erasing,
    MemberErasing,
    NoSuchMatch,
    NoActiveMatch,
    AmbiguousMatch(Vec<MatchId>),
    ChallengeSelf,
    ChallengeBot,
    /// Discord would show the challenge only to its host.
    ChallengeInvisible,
    RatedInGuildsOnly,
    /// A user install cannot update the board from here.
    BoardUnreachable,
    /// The caller must first play this tournament match.
    PairingWaiting(MatchId),
    RefusesChallenges,
    TooManyChallenges(usize),
    TooManyMatches(usize),
    TooManyUnplayedChallenges,
    Barred,
    RematchExists(MatchId),
    OpponentUnavailable,
}

impl<R: Into<UserError>> From<R> for Error {
    fn from(error: R) -> Self {
        Self::User(error.into())
    }
}

macro_rules! user_errors {
    ($($cause:ty => $wrap:expr,)+) => {$(
        impl From<$cause> for UserError {
            fn from(cause: $cause) -> Self {
                $wrap(cause)
            }
        }
    )+};
}

user_errors! {
    MatchError => Self::Match,
    TermsError => Self::Terms,
    TournamentError => Self::Tournament,
    LeaderboardError => Self::Leaderboard,
    AdminError => Self::Admin,
    PuzzleError => Self::Puzzle,
    AnalysisError => Self::Analysis,
    IllegalMove => |cause| Self::Match(MatchError::Illegal(cause)),
    PositionError => |cause| Self::Terms(TermsError::Position(cause)),
    TakesError => |cause| Self::Terms(TermsError::Takes(cause)),
    RulesError => |cause| Self::Terms(TermsError::from(cause)),
}
