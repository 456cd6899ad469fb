//! The rules and the lessons.

pub mod views;

use self::views::{
    render_exercise, render_lesson_list, render_move_result, render_rules, render_value_result,
};
use super::context::{Context, MoveInput, Reply};
use crate::bot::components::LessonComponent;
use crate::domain::Exercise;
use crate::service::{Result, UserError};

commands! {
    "nim rules" => Rules {} Private;
}

impl Context<'_> {
    pub(super) async fn handle_lesson_command(&self, command: Command) -> Result<Reply> {
        let Command::Rules {} = command;
        self.reply_privately(render_rules(self.language))
    }

    pub(super) async fn handle_lesson_component(
        &self,
        component: LessonComponent,
    ) -> Result<Reply> {
        let Self { service, caller, language, .. } = *self;
        self.reply_privately(match component {
            LessonComponent::Open(None) => match service.get_next_lesson(caller).await? {
                Some(lesson) => render_exercise(language, lesson.get_first_exercise(), None),
                None => render_lesson_list(language, None),
            },
            LessonComponent::Open(Some(lesson_index)) => {
                render_exercise(language, get_exercise(lesson_index, 0)?, None)
            }
            LessonComponent::OpenExercise(lesson_index, index) => {
                render_exercise(language, get_exercise(lesson_index, index)?, None)
            }
            LessonComponent::AnswerValue(lesson_index, index, value) => {
                let exercise = get_exercise(lesson_index, index)?;
                let report = service.answer_value_exercise(caller, exercise, value).await?;
                render_value_result(language, exercise, value, &report)
            }
            LessonComponent::List => {
                render_lesson_list(language, service.get_next_lesson(caller).await?)
            }
        })
    }

    /// Answers the exercise `index` of the lesson `lesson_index`, or opens a page of its moves.
    pub(super) async fn handle_lesson_move(
        &self,
        lesson_index: usize,
        index: usize,
        input: MoveInput<'_>,
    ) -> Result<Reply> {
        let exercise = get_exercise(lesson_index, index)?;
        let Some(text) = input.as_move() else {
            return self.reply_privately(render_exercise(self.language, exercise, input.as_page()));
        };
        let attempt = self.service.answer_move_exercise(self.caller, exercise, text).await?;
        self.reply_privately(render_move_result(self.language, exercise, &attempt))
    }
}

fn get_exercise(lesson_index: usize, index: usize) -> Result<Exercise> {
    Ok(Exercise::new(lesson_index, index).ok_or(UserError::Outdated)?)
}
