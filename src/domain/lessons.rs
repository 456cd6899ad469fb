//! The course: its lessons and their exercises. The text is in `locales/`.

use ExerciseKind::{FindMove, FindValue};

use crate::engine::{Game, Position, Reason, Rules, Sum};

/// What an exercise asks for.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ExerciseKind {
    /// A winning move.
    FindMove,
    /// The Grundy value, which is less than [`Exercise::VALUE_CHOICE_COUNT`].
    FindValue,
}

/// An exercise's kind, game, takes (empty except in a subtraction game) and position.
type ExerciseDefinition = (ExerciseKind, Game, &'static str, &'static str);

const fn define_move(game: Game, position: &'static str) -> ExerciseDefinition {
    (FindMove, game, "", position)
}

/// Each lesson's name and exercises. Indexes are stored in `custom_id`s, in `matches.feedback` and
/// as progress, so lessons and exercises may only be appended.
const COURSE: [(&str, &[ExerciseDefinition]); 12] = [
    ("one-heap", &[define_move(Game::Nim, "5")]),
    ("equal-heaps", &[define_move(Game::Nim, "4 7")]),
    ("xor", &[define_move(Game::Nim, "3 4 5")]),
    // No take wins here, so the lesson cannot be passed without a distribution.
    ("even-total", &[define_move(Game::Distributive, "1 2 3")]),
    ("first-pure", &[define_move(Game::Distributive, "2 3 4")]),
    (
        "theorem",
        &[
            define_move(Game::Distributive, "5 9 15"),
            define_move(Game::Distributive, "4 5 12"),
            define_move(Game::Distributive, "4 7 14"),
        ],
    ),
    ("grundy", &[define_move(Game::TwentyOne, "13")]),
    (
        "grundy-table",
        &[
            (FindValue, Game::Subtraction, "1 3 4", "4"),
            (FindValue, Game::Subtraction, "1 3 4", "5"),
            (FindMove, Game::Subtraction, "1 3 4", "18"),
        ],
    ),
    (
        "sums",
        &[
            (FindValue, Game::Distributive, "", "(1, 2, 3) + (6)"),
            (FindMove, Game::Subtraction, "1 3 4", "6 8 9"),
            (FindMove, Game::Subtraction, "2 5 7", "6 9"),
        ],
    ),
    (
        "level-five",
        &[
            define_move(Game::Distributive, "6 9 14"),
            define_move(Game::Distributive, "11 14 23"),
            define_move(Game::Distributive, "13 18 22"),
        ],
    ),
    (
        "pairs",
        &[
            define_move(Game::Distributive, "3 3 7 12"),
            define_move(Game::Distributive, "1 2 3 5 7"),
        ],
    ),
    (
        "four-heaps",
        &[define_move(Game::Distributive, "3 5 7 13"), define_move(Game::Distributive, "1 3 4 7")],
    ),
];

/// A valid index into the course.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lesson(usize);

impl Lesson {
    pub const COUNT: usize = COURSE.len();

    pub fn new(index: usize) -> Option<Self> {
        (index < Self::COUNT).then_some(Self(index))
    }

    /// Returns every lesson, in order.
    pub fn list_all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT).map(Self)
    }

    fn from_name(name: &str) -> Option<Self> {
        Self::list_all().find(|lesson| lesson.name() == name)
    }

    /// Returns the lesson that teaches how to win `position`, if there is one.
    pub fn find_for_position(position: &Position) -> Option<Self> {
        let (rules, heaps) = (position.rules(), position.sorted());
        let has_equal_heaps = heaps.windows(2).any(|pair| pair[0] == pair[1]);
        Self::from_name(match heaps[..] {
            _ if rules.game().is_counting() => "grundy",
            _ if rules.is_misere() => return None,
            [_] if rules.takes().is_some() => "grundy-table",
            _ if rules.takes().is_some() => "sums",
            [_] => "one-heap",
            [_, _] => "equal-heaps",
            [_, _, _] if has_equal_heaps => "equal-heaps",
            _ if !position.can_distribute() => "xor",
            [a, b, c] if (a + b + c).is_multiple_of(2) => "even-total",
            [_, _, ..=7] => "first-pure",
            [_, _, _] => "theorem",
            _ if position.reason() != Some(Reason::Search) => "pairs",
            [_, _, _, _] if rules.game() == Game::Distributive => "four-heaps",
            _ => return None,
        })
    }

    /// Returns whether the argument that decides `position` is taught in this lesson or before it.
    pub fn can_explain(self, position: &Position) -> bool {
        let required_lesson = match position.reason() {
            Some(Reason::Search) => return false,
            Some(Reason::Theorem(_)) => "theorem",
            Some(Reason::Pairs | Reason::TakeToPairs | Reason::EvenTotal) => "pairs",
            _ => return true,
        };
        Self::from_name(required_lesson).is_some_and(|required| required <= self)
    }

    pub fn index(self) -> usize {
        self.0
    }

    pub fn get_next_lesson(self) -> Option<Self> {
        Self::new(self.0 + 1)
    }

    /// Returns the name in the lesson's translation keys.
    pub fn name(self) -> &'static str {
        COURSE[self.0].0
    }

    pub fn count_exercises(self) -> usize {
        COURSE[self.0].1.len()
    }

    pub fn get_first_exercise(self) -> Exercise {
        Exercise { lesson: self, index: 0 }
    }
}

/// A valid index into a lesson's exercises.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Exercise {
    lesson: Lesson,
    index: usize,
}

impl Exercise {
    /// The number of answers that a [`FindValue`] exercise offers, from 0.
    pub const VALUE_CHOICE_COUNT: u64 = 5;

    pub fn new(lesson_index: usize, index: usize) -> Option<Self> {
        let lesson = Lesson::new(lesson_index)?;
        (index < lesson.count_exercises()).then_some(Self { lesson, index })
    }

    pub fn lesson(self) -> Lesson {
        self.lesson
    }

    pub fn index(self) -> usize {
        self.index
    }

    pub fn kind(self) -> ExerciseKind {
        COURSE[self.lesson.0].1[self.index].0
    }

    /// Returns the next exercise of the same lesson.
    pub fn get_next_exercise(self) -> Option<Self> {
        Self::new(self.lesson.0, self.index + 1)
    }

    /// Returns the exercise's position, which has one part in a [`FindMove`] exercise.
    pub fn get_sum(self) -> Sum {
        let (_, game, takes, text) = COURSE[self.lesson.0].1[self.index];
        let rules = takes.parse().map_or(game.into(), Rules::subtraction);
        Sum::parse(rules, text).expect("a test parses every exercise")
    }

    /// Returns the position of a [`FindMove`] exercise, and `None` for another kind.
    pub fn get_position(self) -> Option<Position> {
        self.get_sum().single().filter(|_| self.kind() == FindMove).cloned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::{Outcome, Solver};

    #[test]
    fn every_exercise_has_a_right_answer_and_a_wrong_one() {
        let solver = Solver::new();
        let list_exercises = |lesson: Lesson| {
            std::iter::successors(Some(lesson.get_first_exercise()), |e| e.get_next_exercise())
        };
        for exercise in Lesson::list_all().flat_map(list_exercises) {
            let analysis = solver.analyze_sum(&exercise.get_sum());
            let is_valid = match exercise.get_position() {
                Some(position) => {
                    (1..position.move_count()).contains(&(analysis.winning_moves.len() as u64))
                }
                None => analysis.grundy.is_some_and(|value| value < Exercise::VALUE_CHOICE_COUNT),
            };
            assert!(is_valid, "{exercise:?}");
        }
    }

    #[test]
    fn released_indexes_keep_their_lesson_and_first_position() {
        let released = [
            ("one-heap", "(5)"),
            ("equal-heaps", "(4, 7)"),
            ("xor", "(3, 4, 5)"),
            ("even-total", "(1, 2, 3)"),
            ("first-pure", "(2, 3, 4)"),
            ("theorem", "(5, 9, 15)"),
            ("grundy", "(13)"),
        ];
        for (lesson, expected) in Lesson::list_all().zip(released) {
            let position = lesson.get_first_exercise().get_position().unwrap();
            assert_eq!((lesson.name(), &*position.to_string()), expected);
        }
    }

    /// Returns the third heap that the lessons' method gives for the kept heaps `q` and `r`.
    fn find_third_heap(q: u64, r: u64) -> u64 {
        let candidates = (3..).map(|bits| (1 << bits, q ^ r ^ ((1 << bits) - 1)));
        let mut valid = candidates.filter(|&(modulus, p)| {
            let [a, b, c] = [p, q, r].map(|size| size % modulus);
            a * b * c != 0 && a != b && b != c && a != c
        });
        valid.next().unwrap().1
    }

    #[test]
    fn the_method_by_hand_wins_every_three_heap_position_that_it_covers() {
        let solver = Solver::new();
        let get_outcome =
            |heaps: [u64; 3]| solver.outcome(&Position::new(Rules::DISTRIBUTIVE, &heaps).unwrap());
        for c in 1..64 {
            for (a, b) in (1..c).flat_map(|b| (1..b).map(move |a| (a, b))) {
                if (a + b + c) % 2 == 0 {
                    continue;
                }
                let take =
                    [[a, b, c], [a, c, b], [b, c, a]].into_iter().find_map(|[q, r, size]| {
                        Some([q, r, find_third_heap(q, r)]).filter(|after| after[2] < size)
                    });
                assert_eq!(get_outcome(take.unwrap_or([a, b, c])), Some(Outcome::P));
            }
        }
    }

    #[test]
    fn a_missed_win_suggests_the_lesson_that_covers_it() {
        let subtraction = Rules::subtraction("2 5 7".parse().unwrap());
        for (rules, text, expected) in [
            (Rules::DISTRIBUTIVE, "13 18 22", Some("theorem")),
            (Rules::DISTRIBUTIVE, "3 3 7 12", Some("pairs")),
            (Rules::DISTRIBUTIVE, "1 2 3 5 7", Some("pairs")),
            (Rules::DISTRIBUTIVE, "3 5 7 13", Some("four-heaps")),
            (Rules::DISTRIBUTIVE, "1 2 3 5 8", None),
            (subtraction, "0 9", Some("grundy-table")),
            (subtraction, "6 9", Some("sums")),
        ] {
            let lesson = Lesson::find_for_position(&Position::parse(rules, text).unwrap());
            assert_eq!(lesson.map(Lesson::name), expected, "{text}");
        }
    }
}
