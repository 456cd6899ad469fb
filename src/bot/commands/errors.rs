//! Messages for errors: the cause of a user error, or an apology for a fault.

use tracing::debug;

use super::admin::views::format_admin_error;
use super::analysis::views::format_analysis_error;
use super::context::{InteractionOrigin, Reply};
use super::leaderboards::views::format_leaderboard_error;
use super::puzzles::views::format_puzzle_error;
use super::tournaments::errors::format_tournament_error;
use crate::bot::views::text::{format_channel_list, format_match_list};
use crate::discord::Message;
use crate::domain::{Language, MatchError};
use crate::i18n::{self, t};
use crate::service::{Error, UserError};

pub fn render_internal_error(language: Language) -> Message {
    Message { private: true, ..Message::new(t!(language, "error-internal")) }
}

pub fn render_user_error(language: Language, error: &UserError) -> Message {
    Message::new(match error {
        UserError::Match(cause) => format_match_error(language, cause),
        UserError::Analysis(cause) => format_analysis_error(language, *cause),
        UserError::Puzzle(cause) => format_puzzle_error(language, *cause),
        UserError::Admin(cause) => format_admin_error(language, *cause),
        UserError::Leaderboard(cause) => format_leaderboard_error(language, *cause),
        UserError::Terms(cause) => i18n::format_terms_error(language, cause),
        UserError::Tournament(cause) => format_tournament_error(language, *cause),
        UserError::WrongChannel(allowed) => {
            t!(language, "error-wrong-channel", channels = format_channel_list(allowed))
        }
        UserError::AmbiguousMatch(ids) => {
            t!(language, "error-which-match", matches = format_match_list(language, ids))
        }
        UserError::TooManyChallenges(max) => t!(language, "error-too-many-challenges", max = max),
        UserError::TooManyMatches(max) => t!(language, "error-too-many-matches", max = max),
        UserError::RematchExists(id) => t!(language, "error-rematch-exists", id = id),
        UserError::ChallengeInvisible => t!(language, "error-challenge-invisible"),
        UserError::RatedInGuildsOnly => t!(language, "error-rated-in-servers-only"),
        UserError::BoardUnreachable => t!(language, "error-board-unreachable"),
        UserError::PairingWaiting(id) => t!(language, "error-pairing-waiting", id = id),
        UserError::Outdated => t!(language, "error-outdated"),
        UserError::QuotaExceeded => t!(language, "error-quota-exceeded"),
        UserError::ServersOnly => t!(language, "error-servers-only"),
        UserError::MemberErasing => t!(language, "error-member-erasing"),
        UserError::Erasing => t!(language, "error-erasing"),
        UserError::NoSuchMatch => t!(language, "error-no-such-match"),
        UserError::NoActiveMatch => t!(language, "error-no-live-match"),
        UserError::ChallengeSelf => t!(language, "error-challenge-self"),
        UserError::ChallengeBot => t!(language, "error-challenge-bot"),
        UserError::RefusesChallenges => t!(language, "error-refuses-challenges"),
        UserError::TooManyUnplayedChallenges => t!(language, "error-too-many-pings"),
        UserError::Barred => t!(language, "error-barred"),
        UserError::OpponentUnavailable => t!(language, "error-opponent-gone"),
    })
}

fn format_match_error(language: Language, error: &MatchError) -> String {
    match error {
        MatchError::Illegal(cause) => i18n::format_illegal_move(language, cause),
        MatchError::NotAPlayer => t!(language, "error-not-a-player"),
        MatchError::NotYourTurn => t!(language, "error-not-your-turn"),
        MatchError::OwnChallenge => t!(language, "error-own-challenge"),
        MatchError::NotYourChallenge => t!(language, "error-not-your-challenge"),
        MatchError::NotStarted => t!(language, "error-not-begun"),
        MatchError::AlreadyStarted => t!(language, "error-already-begun"),
        MatchError::Finished => t!(language, "error-finished"),
        MatchError::EngineGamesOnly => t!(language, "error-engine-games-only"),
        MatchError::NothingToUndo => t!(language, "error-nothing-to-undo"),
    }
}

impl Reply {
    /// Returns the reply that explains a user error, or apologizes for a fault and carries it to the log.
    pub fn from_error(origin: &InteractionOrigin, error: Error) -> Self {
        let language = origin.caller.language;
        let (reason, fault) = match error {
            Error::User(error) => {
                debug!(?error, "rejected a request");
                (render_user_error(language, &error), None)
            }
            fault => (render_internal_error(language), Some(fault)),
        };
        Self { fault, ..Self::for_caller(origin, reason) }
    }
}
