//! Localized messages for invalid positions, moves and match options.

use super::t;
use crate::domain::{Language, TermsError};
use crate::engine::{
    IllegalMove, MAX_PARTS, MAX_TAKE, MAX_TAKE_COUNT, NotationError, PositionError, RulesError,
    TakesError, Unplayable,
};

fn format_notation_error(language: Language, error: &NotationError) -> String {
    match error {
        NotationError::Empty => t!(language, "notation-empty"),
        NotationError::TooLong => t!(language, "notation-too-long"),
        NotationError::NotANumber(token) => {
            // The message quotes `token` in a code span. A token contains no backtick or space.
            let token: String = token.chars().filter(|c| !c.is_control()).collect();
            t!(language, "notation-not-a-number", token = token)
        }
        NotationError::TooLarge => t!(language, "notation-too-large"),
        NotationError::DigitGrouping => t!(language, "notation-grouping"),
        NotationError::MissingNumber => t!(language, "notation-missing"),
        NotationError::SeveralPositions => t!(language, "notation-several"),
        NotationError::AmbiguousPlus => t!(language, "notation-ambiguous-plus"),
        NotationError::NotAMove => t!(language, "notation-not-a-move"),
    }
}

/// Returns why a position is invalid.
pub fn format_position_error(language: Language, error: &PositionError) -> String {
    match error {
        PositionError::Notation(error) => format_notation_error(language, error),
        PositionError::HeapCount { found, min, max } => {
            t!(language, "position-heap-count", found = found, min = min, max = max)
        }
        PositionError::HeapTooLarge(heap) => t!(language, "position-too-large", heap = heap),
        PositionError::TotalTooLarge => t!(language, "position-total-too-large"),
        PositionError::MissingTakes => t!(language, "position-missing-takes"),
        PositionError::NotACount => t!(language, "position-not-a-count"),
        PositionError::MisereSum => t!(language, "position-misere-sum"),
        PositionError::TooManyParts => t!(language, "position-too-many-parts", max = MAX_PARTS),
        PositionError::EmptyPart => t!(language, "position-empty-part"),
    }
}

/// Returns why a move is illegal or cannot be parsed.
pub fn format_illegal_move(language: Language, error: &IllegalMove) -> String {
    match error {
        IllegalMove::Notation(error) => format_notation_error(language, error),
        IllegalMove::GameOver => t!(language, "illegal-over"),
        IllegalMove::NoSuchHeap(heap) => t!(language, "illegal-no-heap", heap = heap),
        IllegalMove::EmptyHeap(heap) => t!(language, "illegal-empty", heap = heap),
        IllegalMove::NothingMoved => t!(language, "illegal-nothing"),
        IllegalMove::TooMany { heap, holds } => {
            t!(language, "illegal-too-many", heap = heap, n = holds)
        }
        IllegalMove::TakeNotAllowed(count) => t!(language, "illegal-take", count = count),
        IllegalMove::HeapCount { expected, found } => {
            t!(language, "illegal-heap-count", expected = expected, found = found)
        }
        IllegalMove::SeveralHeaps => t!(language, "illegal-several"),
        IllegalMove::Grew(heap) => t!(language, "illegal-grew", heap = heap),
        IllegalMove::NoDistributing => t!(language, "illegal-no-distributing"),
        IllegalMove::TooFewHeaps => t!(language, "illegal-too-few"),
        IllegalMove::AfterEmptyHeap => t!(language, "illegal-after-empty"),
        IllegalMove::IntoEmpty(heap) => t!(language, "illegal-into-empty", heap = heap),
        IllegalMove::UnevenShares { heap, holds } => {
            t!(language, "illegal-shares", heap = heap, n = holds)
        }
        IllegalMove::CountOutOfRange { min, max } => {
            t!(language, "illegal-count", min = min, max = max)
        }
        IllegalMove::NoCounting => t!(language, "notation-not-a-move"),
    }
}

/// Returns why the `takes` of a subtraction game are invalid.
pub fn format_takes_error(language: Language, error: &TakesError) -> String {
    match error {
        TakesError::Empty => t!(language, "takes-empty"),
        TakesError::Notation(error) => format_notation_error(language, error),
        TakesError::Zero | TakesError::TooLarge => t!(language, "takes-range", max = MAX_TAKE),
        TakesError::TooMany(found) => {
            t!(language, "takes-too-many", max = MAX_TAKE_COUNT, found = found)
        }
    }
}

/// Returns why a combination of game, misère play, takes and heap count is invalid.
pub fn format_rules_error(language: Language, error: &RulesError) -> String {
    match error {
        RulesError::NoMisere => t!(language, "terms-no-misere"),
        RulesError::MisereSubtraction => t!(language, "terms-misere-subtraction"),
        RulesError::UnexpectedTakes => t!(language, "terms-unexpected-takes"),
        RulesError::HeapCount { min, max } => {
            t!(language, "terms-heap-count", min = min, max = max)
        }
    }
}

/// Returns why match options are invalid.
pub fn format_terms_error(language: Language, error: &TermsError) -> String {
    match error {
        TermsError::Takes(cause) => format_takes_error(language, cause),
        TermsError::Position(error) => format_position_error(language, error),
        TermsError::Unplayable(Unplayable::Rules(error)) => format_rules_error(language, error),
        TermsError::Unplayable(Unplayable::Over) => t!(language, "terms-over"),
        TermsError::Unplayable(Unplayable::TooLarge { heaps, max }) => {
            t!(language, "terms-too-large", heaps = heaps, max = max)
        }
        TermsError::HeapCountMismatch { asked, written } => {
            t!(language, "terms-heaps-disagree", asked = asked, written = written)
        }
        TermsError::HeapsInCounting => t!(language, "terms-heaps-in-counting"),
        TermsError::LevelAgainstMember => t!(language, "terms-level"),
        TermsError::RatedAgainstEngine => t!(language, "terms-rated-engine"),
        TermsError::RatedCustomStart => t!(language, "terms-rated-start"),
        TermsError::RatedDaily => t!(language, "terms-rated-daily"),
        TermsError::RatedVariant => t!(language, "terms-rated-variant"),
    }
}
