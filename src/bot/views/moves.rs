//! The components for making a move, on any board.
//!
//! Takes are one pick wherever they fit, and so are a few distributions. For the rest, a first pick
//! opens a page of menus. What no page lists can be typed.

use core::fmt::NumBuffer;
use std::fmt::Write;

use super::stones::get_heap_color;
use crate::bot::components::{Component, MoveComponent, MoveTarget};
use crate::discord::{
    ActionRow, Button, Choice, MAX_LABEL_LENGTH, MAX_MENU_OPTIONS, MAX_STRING_BYTES, Message, Modal,
};
use crate::domain::Language;
use crate::engine::{Move, Position};
use crate::i18n::{self, t};

/// A menu is two of a message's 40 components. These leave room for the text and the buttons.
const MAX_TAKE_MENUS: usize = 8;
const MAX_DISTRIBUTION_MENUS: usize = 2;
const MAX_MENUS: usize = 13;
const MOVES_PER_PAGE: usize = 5 * MAX_MENU_OPTIONS;
/// Two pages for each of eight heaps still fit in the menu of pages.
const MAX_TAKES_PER_HEAP: usize = 2 * MOVES_PER_PAGE;
/// One menu option is reserved for closing the open page.
const MAX_PAGES: usize = MAX_MENU_OPTIONS - 1;
/// Discord's limit.
const MAX_MODAL_TITLE_LENGTH: usize = 45;
/// Bytes that are kept for what is added after the menus: a note, and the text of a ping.
const RESERVED_BYTES: usize = 400;
/// `RESERVED_BYTES` for a board with marked moves, which has a second row of buttons.
const MARKED_RESERVED_BYTES: usize = 1000;

/// Returns the prefix of the option that leaves a position.
pub type MoveMarker<'a> = &'a dyn Fn(&Position) -> &'static str;

/// Adds the menus for `position` with `page` open, and a row of buttons that ends with `buttons`.
pub fn add_move_controls(
    message: Message,
    language: Language,
    (target, position): (MoveTarget, &Position),
    page: Option<usize>,
    buttons: Vec<Button>,
) -> Message {
    MoveControls { language, target, position, mark: None }.add_to_message(message, page, buttons)
}

/// Like [`add_move_controls`], and prefixes each move with `mark` of its resulting position.
pub fn add_marked_move_controls(
    message: Message,
    language: Language,
    (target, position): (MoveTarget, &Position),
    page: Option<usize>,
    buttons: Vec<Button>,
    mark: MoveMarker<'_>,
) -> Message {
    MoveControls { language, target, position, mark: Some(mark) }
        .add_to_message(message, page, buttons)
}

/// How much a board's menus show, from most to least. The first that fits the message is used.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum DetailLevel {
    /// Each option previews the whole position.
    Full,
    /// A take shows only its heap's remaining size, and a distribution only the position.
    Brief,
    /// As `Brief`, and an open page hides the other menus.
    PageOnly,
}

/// A position's moves, as they are divided among menus and pages.
struct MoveGroups {
    menus: Vec<Vec<Move>>,
    pages: Vec<Vec<Move>>,
    has_unlisted_moves: bool,
}

struct MoveControls<'a> {
    language: Language,
    target: MoveTarget,
    position: &'a Position,
    mark: Option<MoveMarker<'a>>,
}

impl MoveControls<'_> {
    fn add_to_message(
        &self,
        mut message: Message,
        page: Option<usize>,
        buttons: Vec<Button>,
    ) -> Message {
        let type_button = MoveComponent::OpenModal(self.target.clone())
            .to_button(t!(self.language, "button-type"));
        if self.position.rules().game().is_counting() {
            message = message.with_buttons(
                self.position.moves().filter_map(|play| self.build_count_button(&play)),
            );
            return message.with_buttons([type_button].into_iter().chain(buttons));
        }
        let first_menu = message.rows.len();
        message = message.with_buttons([type_button].into_iter().chain(buttons));
        let reserved = if self.mark.is_some() { MARKED_RESERVED_BYTES } else { RESERVED_BYTES };
        let budget = MAX_STRING_BYTES.saturating_sub(message.count_string_bytes() + reserved);
        let (menus, has_unlisted_moves) = self.build_menus_within(budget, page);
        message.rows.splice(first_menu..first_menu, menus);
        message.add_notes(has_unlisted_moves.then(|| t!(self.language, "board-type-the-rest")));
        message
    }

    fn build_count_button(&self, play: &Move) -> Option<Button> {
        let Move::Count { to } = *play else { return None };
        let label = self.get_mark(&self.get_position_after(play)).to_owned()
            + &i18n::format_count_move(self.position, to);
        Some(MoveComponent::Count(self.target.clone(), to).to_primary_button(label))
    }

    /// Returns the most detailed menus whose strings fit in `budget` bytes, and whether they leave
    /// any move out.
    fn build_menus_within(&self, budget: usize, page: Option<usize>) -> (Vec<ActionRow>, bool) {
        let groups = self.group_moves();
        let page = page.filter(|&index| index < groups.pages.len());
        let fits = |menus: &[ActionRow]| {
            menus.len() <= MAX_MENUS
                && menus.iter().map(ActionRow::count_string_bytes).sum::<usize>() <= budget
        };
        for detail in [DetailLevel::Full, DetailLevel::Brief] {
            let menus = self.build_menus(&groups, page, detail);
            if fits(&menus) {
                return (menus, groups.has_unlisted_moves);
            }
        }
        let mut menus = self.build_menus(&groups, page, DetailLevel::PageOnly);
        let is_truncated = !fits(&menus);
        while !fits(&menus) {
            menus.pop();
        }
        (menus, groups.has_unlisted_moves || is_truncated)
    }

    fn group_moves(&self) -> MoveGroups {
        let list_takes = || self.position.occupied().map(|(heap, _)| self.position.takes(heap));
        let takes: Vec<Vec<Move>> =
            list_takes().map(|takes| takes.take(MAX_TAKES_PER_HEAP).collect()).collect();
        let distributions = self.position.distinct_distributions();
        let (mut menus, mut pages) = (Vec::new(), Vec::new());

        let take_menu_count: usize =
            takes.iter().map(|moves| moves.len().div_ceil(MAX_MENU_OPTIONS)).sum();
        if take_menu_count <= MAX_TAKE_MENUS {
            menus.extend(takes);
        } else {
            pages
                .extend(takes.iter().flat_map(|moves| moves.chunks(MOVES_PER_PAGE)).map(Vec::from));
        }
        let has_unlisted_distributions = distributions.is_empty() && self.position.can_distribute();
        if distributions.len() <= MAX_DISTRIBUTION_MENUS * MAX_MENU_OPTIONS {
            menus.push(distributions);
        } else if self.position.occupied().count() > 3 {
            let alike = distributions
                .chunk_by(|a, b| self.get_smallest_heap(a) == self.get_smallest_heap(b));
            pages.extend(alike.flat_map(|moves| moves.chunks(MOVES_PER_PAGE)).map(Vec::from));
        } else {
            pages.extend(distributions.chunks(MOVES_PER_PAGE).map(Vec::from));
        }
        let has_unlisted_moves = has_unlisted_distributions
            || pages.len() > MAX_PAGES
            || list_takes().any(|mut takes| takes.nth(MAX_TAKES_PER_HEAP).is_some());
        pages.truncate(MAX_PAGES);
        MoveGroups { menus, pages, has_unlisted_moves }
    }

    fn build_menus(
        &self,
        groups: &MoveGroups,
        page: Option<usize>,
        detail: DetailLevel,
    ) -> Vec<ActionRow> {
        // One translation serves every take, because a board has up to two hundred.
        let take_label = t!(self.language, "option-take", count = "#");
        let take_label = take_label.split_once('#').unwrap_or_default();
        let hides_menus = detail == DetailLevel::PageOnly && page.is_some();
        let mut rows = Vec::new();
        let add_menu = |rows: &mut Vec<ActionRow>, placeholder, moves: &[Move]| {
            let id = MoveComponent::Pick(self.target.clone(), rows.len()).to_custom_id();
            let choices =
                moves.iter().map(|play| self.build_choice(play, take_label, detail)).collect();
            rows.push(ActionRow::Menu { id, placeholder, choices, selected_index: None });
        };
        for moves in groups.menus.iter().filter(|_| !hides_menus) {
            self.split_into_menus(moves)
                .for_each(|(title, moves)| add_menu(&mut rows, title, moves));
        }
        if !groups.pages.is_empty() {
            rows.push(self.build_page_menu(&groups.pages, page, hides_menus));
        }
        for (title, moves) in
            page.into_iter().flat_map(|index| self.split_into_menus(&groups.pages[index]))
        {
            add_menu(&mut rows, t!(self.language, "menu-second", title = title), moves);
        }
        rows
    }

    fn build_page_menu(
        &self,
        pages: &[Vec<Move>],
        selected_index: Option<usize>,
        has_back_option: bool,
    ) -> ActionRow {
        let placeholder = match pages[0][0] {
            Move::Distribute { heap, .. } => format!(
                "{} {}…",
                get_heap_color(heap),
                t!(self.language, "menu-distribute", heap = heap)
            ),
            _ => t!(self.language, "menu-pages"),
        };
        let choices = pages.iter().enumerate().map(|(index, moves)| Choice {
            label: self.format_title(moves),
            value: index.to_string(),
        });
        // A value that is not an index closes the page.
        let back = has_back_option
            .then(|| Choice { label: t!(self.language, "menu-back"), value: "back".into() });
        let id = MoveComponent::Pages(self.target.clone()).to_custom_id();
        ActionRow::Menu { id, placeholder, choices: choices.chain(back).collect(), selected_index }
    }

    /// Splits the takes from one heap, or some distributions, into menus with their titles.
    fn split_into_menus<'m>(
        &self,
        moves: &'m [Move],
    ) -> impl Iterator<Item = (String, &'m [Move])> {
        let menu_count = moves.len().div_ceil(MAX_MENU_OPTIONS);
        moves.chunks(MAX_MENU_OPTIONS).zip(1..).map(move |(moves, part)| match moves[0] {
            Move::Distribute { heap, .. } => {
                let title = t!(self.language, "menu-distribute", heap = heap);
                let part =
                    if menu_count > 1 { format!(" ({part}/{menu_count})") } else { String::new() };
                (format!("{} {title}{part}", get_heap_color(heap)), moves)
            }
            _ => (self.format_title(moves), moves),
        })
    }

    /// Returns the title of some takes from one heap, or of one page of distributions.
    fn format_title(&self, moves: &[Move]) -> String {
        let format_range = |min: u64, max: u64| {
            if min == max { min.to_string() } else { format!("{min}–{max}") }
        };
        match (moves.first(), moves.last()) {
            (Some(&Move::Take { heap, count: min }), Some(&Move::Take { count: max, .. })) => {
                // A subtraction game's takes have gaps, which a range would hide.
                let range = match self.position.rules().takes() {
                    Some(takes) => Vec::from_iter(
                        takes.iter().take(moves.len()).map(|count| count.to_string()),
                    )
                    .join(", "),
                    None => format_range(min, max),
                };
                let title = t!(self.language, "menu-take", heap = heap, range = range);
                format!("{} {title}", get_heap_color(heap))
            }
            (Some(first), Some(last)) => {
                let range =
                    format_range(self.get_smallest_heap(first), self.get_smallest_heap(last));
                t!(self.language, "page-distribute", range = range)
            }
            _ => String::new(),
        }
    }

    /// Returns the option for `play`. `take_label` is the text before and after a take's count.
    fn build_choice(&self, play: &Move, take_label: (&str, &str), detail: DetailLevel) -> Choice {
        let (after, mut label) = (self.get_position_after(play), String::with_capacity(48));
        label.push_str(self.get_mark(&after));
        let Move::Take { heap, count } = *play else {
            if detail == DetailLevel::Full {
                write_heap_gains(&mut label, self.position, &after);
                label.push(' ');
            }
            let _ = write!(label, "→ {after}");
            label.truncate(label.floor_char_boundary(MAX_LABEL_LENGTH));
            return Choice { label, value: i18n::format_position_input(&after) };
        };
        let mut digits = NumBuffer::new();
        let count = count.format_into(&mut digits);
        label.extend([take_label.0, count, take_label.1]);
        let length = label.len();
        if detail > DetailLevel::Full
            || write!(label, " → {after}").is_err()
            || label.len() > MAX_LABEL_LENGTH
        {
            label.truncate(length);
            // The heap's remaining size is shown only if it is below 1,000.
            if let kept @ ..1000 = after.heaps()[heap.index()] {
                let _ = write!(label, " → {kept}");
            }
        }
        Choice { label, value: format!("{heap} {count}") }
    }

    fn get_mark(&self, after: &Position) -> &'static str {
        self.mark.map_or("", |mark| mark(after))
    }

    fn get_position_after(&self, play: &Move) -> Position {
        self.position.play(play).unwrap_or_else(|_| self.position.clone())
    }

    /// Returns the smallest non-empty heap that `play` leaves.
    fn get_smallest_heap(&self, play: &Move) -> u64 {
        self.get_position_after(play).occupied().map(|(_, size)| size).min().unwrap_or(0)
    }
}

/// Appends what each heap gains between `before` and `after`, like `A+2 B+1`.
fn write_heap_gains(label: &mut String, before: &Position, after: &Position) {
    let mut separator = "";
    for (heap, size) in after.occupied() {
        if let gain @ 1.. = size.saturating_sub(before.heaps()[heap.index()]) {
            let _ = write!(label, "{separator}{heap}+{gain}");
            separator = " ";
        }
    }
}

/// The modal hides the board, so its title shows `position` where that fits.
pub fn build_move_modal(
    language: Language,
    target: MoveTarget,
    position: Option<&Position>,
) -> Modal {
    let is_counting = position.is_some_and(|position| position.rules().game().is_counting());
    let label = t!(language, if is_counting { "modal-label-count" } else { "modal-label" });
    let title = position.map(|position| t!(language, "modal-title-at", position = position));
    let title = title.filter(|title| title.chars().count() <= MAX_MODAL_TITLE_LENGTH);
    Modal {
        id: MoveComponent::SubmitModal(target).to_custom_id(),
        title: title.unwrap_or_else(|| t!(language, "modal-title")),
        label,
    }
}
