//! Judges answers to exercises, and stores progress.

use super::{AnalysisReport, Caller, Result, Service, UserError};
use crate::domain::{Attempt, Exercise, ExerciseKind, Lesson};
use crate::engine::Position;

impl Service {
    /// Returns the first lesson that the caller has not completed, or `None` after the last.
    pub async fn get_next_lesson(&self, caller: &Caller) -> Result<Option<Lesson>> {
        Ok(Lesson::new(self.get_preferences(caller).await?.completed_lessons.into()))
    }

    /// Judges the move `text` as the answer to `exercise`.
    pub async fn answer_move_exercise(
        &self,
        caller: &Caller,
        exercise: Exercise,
        text: &str,
    ) -> Result<Attempt> {
        self.check_analysis_allowed(caller, &[], false).await?;
        let position = exercise.get_position().ok_or(UserError::Outdated)?;
        self.authorize_exact_position(caller, &position).await?;
        let attempt = self.evaluate_answer(position, text).await?;
        if attempt.is_correct {
            self.save_progress(caller, exercise).await?;
        } else {
            // The refutation is the solution of the position that the answer leaves.
            self.authorize_exact_position(caller, &attempt.after).await?;
        }
        Ok(attempt)
    }

    /// Judges `value` as the answer to `exercise`, and returns the analysis of its position.
    pub async fn answer_value_exercise(
        &self,
        caller: &Caller,
        exercise: Exercise,
        value: u64,
    ) -> Result<AnalysisReport> {
        if exercise.kind() != ExerciseKind::FindValue {
            return Err(UserError::Outdated.into());
        }
        self.check_analysis_allowed(caller, &[], false).await?;
        let sum = exercise.get_sum();
        let task = self.spawn_engine_task(move |solver, _| AnalysisReport {
            analysis: solver.analyze_sum(&sum),
            options: solver.options(&sum).ok(),
            sum,
        });
        let report = task.await?;
        if report.analysis.grundy == Some(value) {
            self.save_progress(caller, exercise).await?;
        }
        Ok(report)
    }

    /// Completes the lesson of `solved` if that is its last exercise. Progress is a count, so a
    /// lesson that is completed out of order does not change it.
    async fn save_progress(&self, caller: &Caller, solved: Exercise) -> Result<()> {
        let lesson = solved.lesson();
        if solved.get_next_exercise().is_none()
            && self.get_next_lesson(caller).await? == Some(lesson)
        {
            let mut tx = self.database.begin_write().await?;
            tx.save_lesson_progress(caller.user_id(), lesson.index() as u8 + 1).await?;
            tx.commit().await?;
        }
        Ok(())
    }

    /// Judges the move `text` in `position`. The caller has run the anti-cheat checks.
    pub(super) async fn evaluate_answer(&self, position: Position, text: &str) -> Result<Attempt> {
        let text = text.to_owned();
        Ok(self
            .spawn_engine_task(move |solver, _| Attempt::evaluate_move(&position, &text, solver))
            .await??)
    }
}
