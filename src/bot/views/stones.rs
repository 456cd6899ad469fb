//! A position as coloured stones, with the move that led to it marked on them.

use crate::discord::Message;
use crate::domain::{Language, MAX_DRAWN_HEAP};
use crate::engine::{Heap, Position};
use crate::i18n;

/// Each heap's stone, and the square that marks one which it has just given to another heap.
const HEAP_COLORS: [(&str, &str); 8] = [
    ("🔵", "🟦"),
    ("🟠", "🟧"),
    ("🟢", "🟩"),
    ("🟣", "🟪"),
    ("🟡", "🟨"),
    ("🔴", "🟥"),
    ("🟤", "🟫"),
    ("⚪", "⬜"),
];

/// Where a stone was before the last move.
const REMOVED_STONE: &str = "▫️";

/// Two groups of five are as wide as a phone allows.
const STONES_PER_GROUP: u64 = 5;
const STONES_PER_LINE: u64 = 2 * STONES_PER_GROUP;

/// A larger board shows one stone and a count for each heap. Clients stop drawing emoji at about 200 in a message.
const MAX_DRAWN_STONES: u64 = 190;

pub fn get_heap_color(heap: Heap) -> &'static str {
    HEAP_COLORS[heap.index() % HEAP_COLORS.len()].0
}

/// Adds `position` as input for `/nim analyze`, and as stones with the changes since `before`.
pub fn add_position(
    message: &mut Message,
    language: Language,
    position: &Position,
    before: Option<&Position>,
) {
    message.add_line(format!("`{position}`"));
    add_stones(message, language, position, before);
}

pub fn add_stones(
    message: &mut Message,
    language: Language,
    position: &Position,
    before: Option<&Position>,
) {
    if position.rules().game().is_counting() {
        return message.add_line(format!(
            "## {}",
            i18n::format_position_picture(language, position).replace("**", "")
        ));
    }
    let iter_sizes =
        || position.heaps().iter().copied().zip(before.unwrap_or(position).heaps().iter().copied());
    let source = iter_sizes().position(|(size, old_size)| size < old_size).unwrap_or(0);
    let count_drawn = |size| if size <= MAX_DRAWN_HEAP { size } else { 0 };
    let is_drawable = iter_sizes()
        .map(|(size, old_size)| count_drawn(size).max(count_drawn(old_size)))
        .sum::<u64>()
        <= MAX_DRAWN_STONES;
    for (index, (size, old_size)) in iter_sizes().enumerate() {
        let heap = Heap::new(index);
        let change = match size.cmp(&old_size) {
            std::cmp::Ordering::Less => format!(" (−{})", old_size - size),
            std::cmp::Ordering::Equal => String::new(),
            std::cmp::Ordering::Greater => format!(" (+{})", size - old_size),
        };
        message.add_line(format!("**{heap} · {size}**{change}"));
        if is_drawable && size <= MAX_DRAWN_HEAP {
            let get_stone = |index| match (index < size, index < old_size) {
                (true, true) => get_heap_color(heap),
                (true, false) => HEAP_COLORS[source % HEAP_COLORS.len()].1,
                (false, _) => REMOVED_STONE,
            };
            let mut stones = String::with_capacity(256);
            for index in 0..size.max(count_drawn(old_size)) {
                let gap = match index % STONES_PER_LINE {
                    0 if index > 0 => "\n",
                    STONES_PER_GROUP => " ",
                    _ => "",
                };
                stones.extend([gap, get_stone(index)]);
            }
            message.add_lines(Some(stones).filter(|stones| !stones.is_empty()));
        } else if size > 0 {
            message.add_line(format!("{} × {size}", get_heap_color(heap)));
        }
    }
}
