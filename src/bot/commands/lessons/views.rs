//! The rules, the exercises and their results.

use crate::bot::commands::analysis::attempt::{add_attempt, add_reasons, format_judgement};
use crate::bot::components::{Component, LessonComponent, MatchComponent, MoveTarget};
use crate::bot::views::moves::add_move_controls;
use crate::bot::views::stones::add_position;
use crate::discord::{AccentColor, Button, Message};
use crate::domain::{Attempt, Exercise, Language, Lesson};
use crate::i18n::{self, t};
use crate::service::AnalysisReport;

const LESSON_BUTTONS_PER_ROW: usize = 4;
const MAX_OPTION_LIST_CHARS: usize = 1000;

pub fn render_rules(language: Language) -> Message {
    let mut message = Message::new(t!(language, "rules"));
    message.add_separator();
    message.add_line(t!(language, "rules-example"));
    message.add_separator();
    message.add_line(t!(language, "rules-more"));
    message.with_accent(AccentColor::Active).with_buttons([
        MatchComponent::StartEasyGame.to_primary_button(t!(language, "button-easy")),
        LessonComponent::Open(None).to_button(t!(language, "button-lessons")),
    ])
}

fn format_lesson_name(language: Language, lesson: Lesson) -> String {
    t!(language, format!("lesson-{}-title", lesson.name()))
}

/// Renders the list of lessons. Those before `next_lesson` are completed; `None` means all.
pub fn render_lesson_list(language: Language, next_lesson: Option<Lesson>) -> Message {
    let lessons: Vec<_> = Lesson::list_all().collect();
    let mut message = Message::new(t!(language, "lesson-list-title"));
    message.add_lines(lessons.iter().map(|&lesson| {
        let mark = if next_lesson.is_none_or(|next| lesson < next) { " ✅" } else { "" };
        format!("{}. {}{mark}", lesson.index() + 1, format_lesson_name(language, lesson))
    }));
    let build_button = |&lesson: &Lesson| {
        let (component, label) = (LessonComponent::Open(Some(lesson.index())), lesson.index() + 1);
        match Some(lesson) == next_lesson {
            true => component.to_primary_button(label.to_string()),
            false => component.to_button(label.to_string()),
        }
    };
    let rows = lessons.chunks(LESSON_BUTTONS_PER_ROW);
    rows.fold(message.with_accent(AccentColor::Active), |message, row| {
        message.with_buttons(row.iter().map(build_button))
    })
}

fn render_exercise_title(language: Language, exercise: Exercise) -> Message {
    let lesson = exercise.lesson();
    let mut title = format_lesson_name(language, lesson);
    if lesson.count_exercises() > 1 {
        title += &format!(" ({}/{})", exercise.index() + 1, lesson.count_exercises());
    }
    let number = lesson.index() + 1;
    Message::new(t!(
        language,
        "lesson-title",
        number = number,
        count = Lesson::COUNT,
        title = title
    ))
}

fn get_open_component(exercise: Exercise) -> LessonComponent {
    LessonComponent::OpenExercise(exercise.lesson().index(), exercise.index())
}

/// Returns Previous, unless `exercise` is the first of the course, and All lessons.
fn build_navigation_buttons(language: Language, exercise: Exercise) -> Vec<Button> {
    let lesson_index = exercise.lesson().index();
    let previous = match exercise.index().checked_sub(1) {
        Some(index) => Exercise::new(lesson_index, index),
        None => lesson_index.checked_sub(1).and_then(|previous| Exercise::new(previous, 0)),
    };
    let previous = previous
        .map(|previous| get_open_component(previous).to_button(t!(language, "button-previous")));
    let list = LessonComponent::List.to_button(t!(language, "button-all-lessons"));
    previous.into_iter().chain([list]).collect()
}

/// Renders `exercise`, with `page` of its move menus open.
pub fn render_exercise(language: Language, exercise: Exercise, page: Option<usize>) -> Message {
    let (lesson, index) = (exercise.lesson(), exercise.index());
    let mut message = render_exercise_title(language, exercise).with_accent(AccentColor::Active);
    let (position, buttons) =
        (exercise.get_position(), build_navigation_buttons(language, exercise));
    if let Some(position) = &position {
        add_position(&mut message, language, position, None);
        message.add_separator();
    }
    message.add_line(t!(language, format!("lesson-{}-{}", lesson.name(), index + 1)));
    if let Some(position) = &position {
        let target = match index {
            0 => MoveTarget::Lesson(lesson.index()),
            _ => MoveTarget::Exercise(lesson.index(), index),
        };
        return add_move_controls(message, language, (target, position), page, buttons);
    }
    let values = (0..Exercise::VALUE_CHOICE_COUNT).map(|value| {
        LessonComponent::AnswerValue(lesson.index(), index, value)
            .to_primary_button(value.to_string())
    });
    message.with_buttons(values).with_buttons(buttons)
}

pub fn render_move_result(language: Language, exercise: Exercise, attempt: &Attempt) -> Message {
    let mut message = render_exercise_title(language, exercise);
    add_attempt(&mut message, language, attempt, exercise.lesson().can_explain(&attempt.after));
    add_result_button(message, language, exercise, attempt.is_correct)
}

/// Renders the judgement of the answer `value`, and how the value of `report` is computed.
pub fn render_value_result(
    language: Language,
    exercise: Exercise,
    value: u64,
    AnalysisReport { sum, analysis, options }: &AnalysisReport,
) -> Message {
    let mut message = render_exercise_title(language, exercise);
    let is_correct = analysis.grundy == Some(value);
    message.add_line(match is_correct {
        true => t!(language, "exercise-value-right", position = sum, value = value),
        false => t!(language, "exercise-value-wrong", position = sum, value = value),
    });
    match (options, analysis.grundy) {
        (Some(options), _) if sum.single().is_some() => {
            message.add_lines(i18n::format_options(language, sum, options, MAX_OPTION_LIST_CHARS));
        }
        (_, xor) => {
            let terms: Vec<_> = analysis.values.iter().flatten().map(u64::to_string).collect();
            let terms = terms.join(" ⊕ ");
            message
                .add_lines(xor.map(|xor| t!(language, "exercise-xor", terms = terms, xor = xor)));
        }
    }
    add_result_button(message, language, exercise, is_correct)
}

/// Adds the button that retries `exercise` or, if the answer `is_correct`, continues the course.
fn add_result_button(
    mut message: Message,
    language: Language,
    exercise: Exercise,
    is_correct: bool,
) -> Message {
    let button = match (exercise.get_next_exercise(), exercise.lesson().get_next_lesson()) {
        _ if !is_correct => {
            get_open_component(exercise).to_primary_button(t!(language, "button-retry"))
        }
        (Some(next), _) => {
            get_open_component(next).to_primary_button(t!(language, "button-next-exercise"))
        }
        (None, Some(next)) => LessonComponent::Open(Some(next.index()))
            .to_primary_button(t!(language, "button-next-lesson")),
        (None, None) => {
            message.add_separator();
            message.add_line(t!(language, "lessons-done"));
            LessonComponent::List.to_button(t!(language, "button-all-lessons"))
        }
    };
    let accent = if is_correct { AccentColor::Won } else { AccentColor::Lost };
    message.with_accent(accent).with_buttons([button])
}

/// Adds the judgement of `attempt`, the winning move, and why the position that it leaves is P.
pub fn add_solution(message: &mut Message, language: Language, attempt: &Attempt) {
    message.add_line(format_judgement(language, attempt));
    if attempt.is_correct {
        let heading = t!(language, "attempt-leaves-lost", position = attempt.after);
        return add_reasons(message, language, &attempt.after, heading);
    }
    let Some(win) = &attempt.solution else { return };
    let win = attempt.position.representative(win);
    let description = i18n::format_suggested_move(language, &attempt.position, &win);
    message.add_line(t!(language, "attempt-solution", win = description));
    if let Ok(after) = attempt.position.play(&win) {
        let heading = t!(language, "attempt-solution-leaves", position = after);
        add_reasons(message, language, &after, heading);
    }
}
