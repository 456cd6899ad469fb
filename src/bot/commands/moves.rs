//! Routes a picked or typed move to the feature that owns its board.

use super::context::{Context, MoveInput, Reply};
use crate::bot::components::{MoveComponent, MoveTarget};
use crate::bot::views::moves::build_move_modal;
use crate::discord::Response;
use crate::domain::Exercise;
use crate::engine::Position;
use crate::service::{Result, UserError};

impl Context<'_> {
    pub(super) async fn handle_move_component(
        &self,
        component: MoveComponent,
        value: Option<&str>,
    ) -> Result<Reply> {
        match (component, value) {
            (MoveComponent::Pick(target, _) | MoveComponent::SubmitModal(target), Some(text)) => {
                self.handle_move_input(target, MoveInput::Move(text)).await
            }
            (MoveComponent::Pages(target), Some(page)) => {
                Box::pin(self.handle_move_input(target, MoveInput::Page(page.parse().ok()))).await
            }
            (MoveComponent::Count(target, to), _) => {
                Box::pin(self.handle_move_input(target, MoveInput::Move(&to.to_string()))).await
            }
            (MoveComponent::OpenModal(MoveTarget::Match(revision)), _) => {
                Box::pin(self.open_match_modal(revision)).await
            }
            (MoveComponent::OpenModal(target), _) => {
                let position = find_encoded_position(&target);
                Ok(Response::Modal(build_move_modal(self.language, target, position.as_ref()))
                    .into())
            }
            (_, None) => Err(UserError::Outdated.into()),
        }
    }

    async fn handle_move_input(&self, target: MoveTarget, input: MoveInput<'_>) -> Result<Reply> {
        match target {
            MoveTarget::Match(revision) => self.handle_match_move(revision, input).await,
            MoveTarget::Lesson(index) => Box::pin(self.handle_lesson_move(index, 0, input)).await,
            MoveTarget::Exercise(lesson_index, index) => {
                Box::pin(self.handle_lesson_move(lesson_index, index, input)).await
            }
            MoveTarget::Line(code) => Box::pin(self.handle_line_move(&code, input)).await,
            MoveTarget::Retry(key, move_index) => {
                Box::pin(self.handle_retry_move(key, move_index, input)).await
            }
            MoveTarget::Puzzle(target) => Box::pin(self.handle_puzzle_move(target, input)).await,
        }
    }
}

/// Returns the position of `target`, if that can be known without the database.
fn find_encoded_position(target: &MoveTarget) -> Option<Position> {
    match target {
        MoveTarget::Lesson(index) => Exercise::new(*index, 0)?.get_position(),
        MoveTarget::Exercise(lesson_index, index) => {
            Exercise::new(*lesson_index, *index)?.get_position()
        }
        MoveTarget::Line(code) => Some(code.decode()?.get_selected_part().clone()),
        _ => None,
    }
}
