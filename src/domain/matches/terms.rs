//! The terms of a match, and which options go together.

use crate::domain::{Category, Seconds, named};
use crate::engine::{
    Game, Level, Position, PositionError, Rules, RulesError, TakesError, Unplayable, Variant,
};

named! {
    /// The time allowed for each move.
    TimeControl {
        Blitz = "blitz",
        Standard = "standard",
        Daily = "daily",
    }
}

impl TimeControl {
    pub fn get_move_time(self) -> Seconds {
        match self {
            Self::Blitz => Seconds(30),
            Self::Standard => Seconds::minutes(2),
            Self::Daily => Seconds::DAY,
        }
    }
}

named! {
    /// Who moves first in game 1, as the challenger sees it.
    FirstMover {
        Me = "me",
        Opponent = "opponent",
        Random = "random",
    }
}

named! {
    MatchFormat {
        /// One casual game.
        Single = "single",
        /// Two games, with the winning seat once for each player, and no help from the engine.
        TwoGame = "pair",
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Terms {
    pub variant: Variant,
    pub clock: TimeControl,
    pub format: MatchFormat,
    pub rated: bool,
    /// `None` leaves the start to the bot.
    pub start: Option<Position>,
    /// `None` leaves it to the bot, which against the engine favours the member.
    pub first: Option<FirstMover>,
}

impl Terms {
    /// Returns whether a seek on these terms can be paired with one on `other`.
    pub fn is_compatible_with(&self, other: &Self) -> bool {
        let is_first_disputed = self.first == other.first
            && matches!(self.first, Some(FirstMover::Me | FirstMover::Opponent));
        let is_first_random = |terms: &Self| matches!(terms.first, None | Some(FirstMover::Random));
        !is_first_disputed
            && is_first_random(self) == is_first_random(other)
            && Self { first: other.first, ..self.clone() } == *other
    }

    /// Returns a position that needs every table that a match on these terms does.
    pub fn get_hardest_position(&self) -> Position {
        self.start.clone().unwrap_or_else(|| self.variant.sample())
    }
}

/// The options of a command, before they are checked against each other.
#[derive(Debug, Clone, Default)]
pub struct MatchOptions {
    pub game: Game,
    pub misere: bool,
    /// The rule of a subtraction game, as typed. `None` draws one for each game.
    pub takes: Option<String>,
    pub heaps: Option<usize>,
    pub position: Option<String>,
    pub first: Option<FirstMover>,
    pub clock: Option<TimeControl>,
    pub rated: Option<bool>,
    pub level: Option<Level>,
}

/// Why [`MatchOptions`] are invalid.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum TermsError {
    Position(PositionError),
    Takes(TakesError),
    Unplayable(Unplayable),
    HeapCountMismatch { asked: usize, written: usize },
    HeapsInCounting,
    LevelAgainstMember,
    RatedAgainstEngine,
    RatedCustomStart,
    RatedDaily,
    RatedVariant,
}

impl From<RulesError> for TermsError {
    fn from(error: RulesError) -> Self {
        Self::Unplayable(error.into())
    }
}

/// Returns why a match between members cannot be rated, if it cannot.
pub(in crate::domain) fn find_rating_restriction(
    variant: Variant,
    clock: TimeControl,
    has_custom_start: bool,
) -> Option<TermsError> {
    let restrictions = [
        (has_custom_start, TermsError::RatedCustomStart),
        (clock == TimeControl::Daily, TermsError::RatedDaily),
        (Category::from_variant(variant) == Category::Other, TermsError::RatedVariant),
    ];
    restrictions.into_iter().find_map(|(applies, error)| applies.then_some(error))
}

impl MatchOptions {
    pub fn build_terms(&self, is_against_engine: bool) -> Result<Terms, TermsError> {
        if self.level.is_some() && !is_against_engine {
            return Err(TermsError::LevelAgainstMember);
        }
        let (variant, start) = self.resolve_start()?;
        let clock = self.clock.unwrap_or(if is_against_engine {
            TimeControl::Daily
        } else {
            TimeControl::Standard
        });
        let restriction = match is_against_engine {
            true => Some(TermsError::RatedAgainstEngine),
            false => find_rating_restriction(variant, clock, start.is_some()),
        };
        let rated = match (self.rated, restriction) {
            (Some(true), Some(error)) => return Err(error),
            (requested, restriction) => requested != Some(false) && restriction.is_none(),
        };
        let format = if rated { MatchFormat::TwoGame } else { MatchFormat::Single };
        Ok(Terms { variant, clock, format, rated, start, first: self.first })
    }

    fn resolve_start(&self) -> Result<(Variant, Option<Position>), TermsError> {
        let takes = self.takes.as_deref().map(str::parse).transpose().map_err(TermsError::Takes)?;
        let rules = Rules::new(self.game, self.misere)?.with_takes(takes)?;
        if self.heaps.is_some() && self.game.is_counting() {
            return Err(TermsError::HeapsInCounting);
        }
        let Some(text) = &self.position else {
            return Ok((Variant::new(rules, self.heaps)?, None));
        };
        let start = Position::parse(rules, text).map_err(TermsError::Position)?;
        let written = start.heaps().len();
        if let Some(asked) = self.heaps.filter(|&asked| asked != written) {
            return Err(TermsError::HeapCountMismatch { asked, written });
        }
        Ok((Variant::starting_at(&start).map_err(TermsError::Unplayable)?, Some(start)))
    }
}
