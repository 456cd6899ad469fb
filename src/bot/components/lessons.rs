//! The buttons of lessons.

use serde::{Deserialize, Serialize};

use super::Component;

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum LessonComponent {
    /// Opens the lesson with this index or, by default, the first that is not completed.
    #[serde(rename = "lesson")]
    Open(Option<usize>),
    /// With the indexes of the lesson and of the exercise.
    #[serde(rename = "exercise")]
    OpenExercise(usize, usize),
    /// With the indexes of the lesson and of the exercise, and the Grundy value that is answered.
    #[serde(rename = "exercise_value")]
    AnswerValue(usize, usize, u64),
    #[serde(rename = "lessons")]
    List,
}

impl Component for LessonComponent {}
