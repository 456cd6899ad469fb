//! Glicko-2, with each match as one rating period and each idle day as another.

use skillratings::Outcomes;
use skillratings::glicko2::{Glicko2Config, Glicko2Rating, glicko2_rating_period};

use crate::domain::{Score, Seconds, Timestamp};

/// Converts between the Glicko and Glicko-2 scales.
const SCALE: f64 = 173.7178;

/// The initial deviation, and the maximum that inactivity leads to.
const MAX_DEVIATION: f64 = 350.0;

/// A rating with a deviation above this is provisional.
const PROVISIONAL_DEVIATION: f64 = 125.0;

/// A user's rating as of their last rated match.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Rating {
    pub value: f64,
    pub deviation: f64,
    pub volatility: f64,
    pub updated_at: Timestamp,
}

/// The effect of one match on a rating.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct RatingChange {
    pub before: f64,
    pub after: f64,
    pub is_provisional: bool,
}

impl Rating {
    pub fn new_unrated(now: Timestamp) -> Self {
        let Glicko2Rating { rating, deviation, volatility } = Glicko2Rating::new();
        Self { value: rating, deviation, volatility, updated_at: now }
    }

    /// Returns the growth of the variance in one idle day.
    fn get_daily_variance(self) -> f64 {
        (self.volatility * SCALE).powi(2)
    }

    /// Returns this rating with its deviation increased for the idle time until `now`.
    fn decay_to(self, now: Timestamp) -> Glicko2Rating {
        let days = (now.0 - self.updated_at.0).max(0) as f64 / Seconds::DAY.0 as f64;
        let deviation =
            (self.deviation.powi(2) + days * self.get_daily_variance()).sqrt().min(MAX_DEVIATION);
        Glicko2Rating { rating: self.value, deviation, volatility: self.volatility }
    }

    pub fn is_provisional(self, now: Timestamp) -> bool {
        self.decay_to(now).deviation > PROVISIONAL_DEVIATION
    }

    /// Returns the rating after a period that ends at `now`, with `results` against those ratings.
    pub fn apply_results(self, results: &[(Self, Score)], now: Timestamp) -> Self {
        let to_outcome = |score| match score {
            Score::Win => Outcomes::WIN,
            Score::Draw => Outcomes::DRAW,
            Score::Loss => Outcomes::LOSS,
        };
        let results: Vec<_> =
            results.iter().map(|&(r, s)| (r.decay_to(now), to_outcome(s))).collect();
        let new = glicko2_rating_period(&self.decay_to(now), &results, &Glicko2Config::new());
        Self {
            value: new.rating,
            deviation: new.deviation,
            volatility: new.volatility,
            updated_at: now,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ratings_match_the_worked_example_in_glickmans_paper() {
        let create_rating = |value, deviation| Rating {
            value,
            deviation,
            volatility: 0.06,
            updated_at: Timestamp(0),
        };
        let results = [
            (create_rating(1400.0, 30.0), Score::Win),
            (create_rating(1550.0, 100.0), Score::Loss),
            (create_rating(1700.0, 300.0), Score::Loss),
        ];
        let after = create_rating(1500.0, 200.0).apply_results(&results, Timestamp(0));
        assert!((after.value - 1464.06).abs() < 0.01, "{after:?}");
        assert!((after.deviation - 151.52).abs() < 0.01, "{after:?}");
    }

    #[test]
    fn an_idle_rating_turns_provisional_and_moves_further() {
        let rating =
            Rating { value: 1500.0, deviation: 60.0, volatility: 0.06, updated_at: Timestamp(0) };
        let days = |days: i64| Timestamp(days * Seconds::DAY.0);
        assert!(!rating.is_provisional(days(110)) && rating.is_provisional(days(111)));
        let compute_rating_after_win = |now| {
            rating.apply_results(&[(Rating { updated_at: now, ..rating }, Score::Win)], now).value
        };
        assert!(compute_rating_after_win(days(200)) > compute_rating_after_win(days(0)) + 30.0);
    }
}
