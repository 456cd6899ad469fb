//! The log of results, and the standings that are a fold over it.

use crate::domain::{Match, Player, Rating, RatingChange, Seat, Timestamp, UserId, Verdict, named};
use crate::engine::{Level, Variant};

named! {
    /// The variants that have standings of their own.
    Category {
        Classic = "distributive",
        FourHeaps = "distributive4",
        Nim = "nim",
        Subtraction = "subtraction",
        /// Every unrated variant. Only wins are counted.
        Other = "other",
    }
}

impl Category {
    pub fn from_variant(variant: Variant) -> Self {
        Self::ALL.iter().copied().find(|c| c.to_variant() == Some(variant)).unwrap_or(Self::Other)
    }

    pub fn to_variant(self) -> Option<Variant> {
        match self {
            Self::Classic => Some(Variant::CLASSIC),
            Self::FourHeaps => Some(Variant::DISTRIBUTIVE_FOUR),
            Self::Nim => Some(Variant::NIM_FOUR),
            Self::Subtraction => Some(Variant::SUBTRACTION),
            Self::Other => None,
        }
    }
}

named! {
    /// A match's result for one player.
    Score {
        Win = "W",
        Draw = "D",
        Loss = "L",
    }
}

impl Score {
    pub fn to_opponent_score(self) -> Self {
        match self {
            Self::Win => Self::Loss,
            Self::Draw => Self::Draw,
            Self::Loss => Self::Win,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Opponent {
    Member(UserId),
    Engine(Level),
}

/// One result, seen from the host's side.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct ResultEntry {
    pub user_id: UserId,
    pub opponent: Opponent,
    pub score: Score,
    pub rated: bool,
    /// Whether it affects the standings.
    pub is_counted: bool,
    pub finished_at: Timestamp,
}

/// One user's totals in one category and season.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Standing {
    pub rating: Option<Rating>,
    /// Matches against members.
    pub played: u32,
    pub wins: u32,
    /// The highest engine level beaten; zero for none.
    pub level: u8,
    /// Wins at that level since the last loss at or below it.
    pub streak: u32,
}

impl ResultEntry {
    /// Returns the result of `matchup`, if it ended in a win or a draw.
    pub fn from_match(matchup: &Match, finished_at: Timestamp) -> Option<Self> {
        let score = match matchup.get_verdict()? {
            Verdict::Won(Seat::Host) => Score::Win,
            Verdict::Won(Seat::Guest) => Score::Loss,
            Verdict::Drawn => Score::Draw,
            _ => return None,
        };
        let (opponent, is_counted) = match matchup.guest {
            Player::Member(user_id) => (Opponent::Member(user_id), matchup.is_counted),
            Player::Engine(level) => {
                // An assisted win does not count, but an assisted loss does.
                let is_assisted_win = matchup.is_assisted && score == Score::Win;
                (Opponent::Engine(level), matchup.is_ladder_eligible() && !is_assisted_win)
            }
            Player::Anyone => return None,
        };
        Some(Self {
            user_id: matchup.host,
            opponent,
            score,
            rated: matchup.terms.rated && is_counted,
            is_counted,
            finished_at,
        })
    }

    /// Returns the users who played, the host first.
    pub fn list_user_ids(&self) -> impl Iterator<Item = UserId> + use<> {
        let guest_id = if let Opponent::Member(id) = self.opponent { Some(id) } else { None };
        [Some(self.user_id), guest_id].into_iter().flatten()
    }

    /// Applies the result to `standings`, which are indexed by seat, and returns the rating changes.
    /// Both live play and rebuilds call this, so their results are identical.
    pub fn apply_to(&self, standings: &mut [Standing; 2]) -> Option<[RatingChange; 2]> {
        if let Opponent::Engine(level) = self.opponent {
            standings[0].record_ladder_result(level.get(), self.score == Score::Win);
            return None;
        }
        let scores = [self.score, self.score.to_opponent_score()];
        for (standing, score) in standings.iter_mut().zip(scores) {
            standing.played += 1;
            standing.wins += u32::from(score == Score::Win);
        }
        let before = standings
            .map(|standing| standing.rating.unwrap_or(Rating::new_unrated(self.finished_at)));
        self.rated.then(|| {
            [0, 1].map(|seat| {
                let after = before[seat]
                    .apply_results(&[(before[1 - seat], scores[seat])], self.finished_at);
                standings[seat].rating = Some(after);
                let provisional = after.is_provisional(self.finished_at);
                RatingChange {
                    before: before[seat].value,
                    after: after.value,
                    is_provisional: provisional,
                }
            })
        })
    }
}

impl Standing {
    pub fn record_ladder_result(&mut self, level: u8, is_win: bool) {
        if is_win && level > self.level {
            (self.level, self.streak) = (level, 1);
        } else if is_win && level == self.level {
            self.streak += 1;
        } else if !is_win && level <= self.level {
            self.streak = 0;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ladder_keeps_the_highest_level_and_its_streak() {
        let mut standings = [Standing::default(); 2];
        let mut apply_result = |level, score| {
            let opponent = Opponent::Engine(Level::new(level).unwrap());
            let entry = ResultEntry {
                user_id: UserId(10),
                opponent,
                score,
                rated: false,
                is_counted: true,
                finished_at: Timestamp(0),
            };
            entry.apply_to(&mut standings);
            (standings[0].level, standings[0].streak)
        };
        assert_eq!([apply_result(3, Score::Win), apply_result(3, Score::Win)], [(3, 1), (3, 2)]);
        assert_eq!([apply_result(1, Score::Win), apply_result(5, Score::Loss)], [(3, 2), (3, 2)]);
        assert_eq!([apply_result(3, Score::Loss), apply_result(4, Score::Win)], [(3, 0), (4, 1)]);
    }
}
