//! Localized descriptions of games, positions and moves.

use super::{join_list, t};
use crate::domain::{Language, MAX_DRAWN_HEAP};
use crate::engine::{Game, Heap, Heaps, Move, Position, Rules, Takes};

/// The characters reserved for the line that counts the omitted items of a list.
const OMITTED_COUNT_CHARS: usize = 30;

/// Returns as many `items` as fit in `max_chars`, including line breaks, and a count of the rest.
pub fn format_bullet_list(
    language: Language,
    items: impl ExactSizeIterator<Item = String>,
    max_chars: usize,
) -> Vec<String> {
    let (count, mut remaining_chars) = (items.len(), max_chars.saturating_sub(OMITTED_COUNT_CHARS));
    let take_if_fits = |item| {
        let line = format!("- {item}");
        remaining_chars = remaining_chars.checked_sub(line.chars().count() + 1)?;
        Some(line)
    };
    let mut lines: Vec<_> = items.map_while(take_if_fits).collect();
    let omitted_count = count - lines.len();
    lines.extend((omitted_count > 0).then(|| t!(language, "and-more", count = omitted_count)));
    lines
}

/// Returns the name of `rules`, with their takes, and with `heap_count` unless it is the default.
pub fn format_variant(language: Language, rules: Rules, heap_count: usize) -> String {
    let mut name = t!(language, format!("game-{}", rules.game().name()));
    if let Some(takes) = rules.takes() {
        let counts: Vec<_> = takes.iter().map(|count| count.to_string()).collect();
        name = format!("{name} {{{}}}", counts.join(", "));
    }
    if rules.is_misere() {
        name = t!(language, "variant-misere", game = name);
    }
    if heap_count != rules.game().usual_heaps() || rules.game() == Game::Nim {
        name = t!(language, "variant-heaps", game = name, n = heap_count);
    }
    name
}

/// Returns `size` stones in groups of five, or one stone and a multiplier for a large heap.
fn format_stones(size: u64) -> String {
    match size {
        ..=MAX_DRAWN_HEAP => {
            (0..size).map(|index| if index % 5 == 0 { " ●" } else { "●" }).collect()
        }
        _ => format!(" ● × {size}"),
    }
}

/// Returns the numbers said in counting from `position` up to `to`.
pub fn format_count_move(position: &Position, to: u64) -> String {
    let numbers: Vec<_> = (position.heaps()[0] + 1..=to).map(|number| number.to_string()).collect();
    numbers.join(", ")
}

fn format_shares(language: Language, shares: &[u64]) -> String {
    let nonzero = shares.iter().enumerate().filter(|&(_, &share)| share > 0);
    let phrases = nonzero.map(|(index, n)| t!(language, "share", n = n, heap = Heap::new(index)));
    join_list(language, phrases)
}

/// Returns `play` in the past tense: "Ada took 2 from B."
pub fn format_played_move(
    language: Language,
    name: &str,
    before: &Position,
    play: &Move,
) -> String {
    match play {
        Move::Take { heap, count } => {
            t!(language, "played-take", name = name, n = count, heap = heap)
        }
        Move::Distribute { heap, shares } => {
            t!(
                language,
                "played-distribute",
                name = name,
                heap = heap,
                shares = format_shares(language, shares)
            )
        }
        Move::Count { to } => {
            t!(language, "played-count", name = name, numbers = format_count_move(before, *to))
        }
    }
}

/// Returns `play` in the imperative: "Take 2 from B".
pub fn format_move_option(language: Language, before: &Position, play: &Move) -> String {
    match play {
        Move::Take { heap, count } => t!(language, "move-take", n = count, heap = heap),
        Move::Distribute { heap, shares } => {
            t!(language, "move-distribute", heap = heap, shares = format_shares(language, shares))
        }
        Move::Count { to } => t!(language, "move-count", numbers = format_count_move(before, *to)),
    }
}

/// Returns `play` with its result, if that has 2 to 8 heaps: "Take 2 from B → `(3, 3, 9)`".
pub fn format_suggested_move(language: Language, before: &Position, play: &Move) -> String {
    let description = format_move_option(language, before, play);
    match before.play(play) {
        Ok(after) if (2..=8).contains(&after.heaps().len()) => format!("{description} → `{after}`"),
        _ => description,
    }
}

/// Returns [`format_suggested_move`] for the equivalent of `play` that the move menus list.
pub fn format_advised_move(language: Language, before: &Position, play: &Move) -> String {
    format_suggested_move(language, before, &before.representative(play))
}

/// Returns a line for each heap with its letter, size and stones; in 21, the count.
pub fn format_position_picture(language: Language, position: &Position) -> String {
    let heaps = position.heaps();
    if position.rules().game().is_counting() {
        return t!(language, "count-is", count = heaps[0]);
    }
    let width = heaps.iter().max().map_or(1, |largest| largest.to_string().len());
    let format_row =
        |(index, &size)| format!("`{} {size:>width$}`{}", Heap::new(index), format_stones(size));
    heaps.iter().enumerate().map(format_row).collect::<Vec<_>>().join("\n")
}

/// Returns `takes` as alternatives: "2, 5 or 7".
pub fn format_takes(language: Language, takes: Takes) -> String {
    let mut counts: Vec<_> = takes.iter().map(|count| count.to_string()).collect();
    let last = counts.pop().unwrap_or_default();
    if counts.is_empty() {
        return last;
    }
    let others = join_list(language, counts);
    t!(language, "list-alternatives", others = others, last = last)
}

/// Returns `rules` in one or two sentences.
pub fn format_rules_summary(language: Language, rules: Rules) -> String {
    if let Some(takes) = rules.takes() {
        return t!(language, "how-subtraction-takes", takes = format_takes(language, takes));
    }
    let moves = t!(language, format!("how-{}", rules.game().name()));
    match (rules.game().is_counting() || rules.is_open(), rules.last_move_loses()) {
        (true, _) => moves,
        (false, true) => t!(language, "how-last-loses", moves = moves),
        (false, false) => t!(language, "how-last-wins", moves = moves),
    }
}

/// Returns why a game under `rules` has ended when no move is left.
pub fn format_game_ending(language: Language, rules: Rules) -> String {
    match rules.game() {
        game if game.is_counting() => t!(language, format!("ended-{game}")),
        Game::Subtraction => t!(language, "ended-subtraction"),
        _ if rules.last_move_loses() => t!(language, "ended-last-stone-loses"),
        _ => t!(language, "ended-last-stone"),
    }
}

/// Returns help on move notation, with examples that are legal in `position`.
pub fn format_notation_help(language: Language, position: &Position) -> String {
    let first_take = position.moves().next().filter(|_| !position.rules().game().is_counting());
    let Some(take @ Move::Take { heap, count }) = first_take else {
        return t!(language, "how-to-type-count");
    };
    let format_result = |play: &Move| {
        position.play(play).map(|after| format_position_input(&after)).unwrap_or_default()
    };
    let mut text =
        t!(language, "how-to-type", heap = heap, count = count, result = format_result(&take));
    if position.parse_move(&format!("{heap} all")).is_ok() {
        text = t!(language, "how-to-type-all", before = text, heap = heap);
    }
    let heaps: Vec<_> = position.occupied().collect();
    if let [(to, _), (other, _), .., (from, size)] = heaps[..]
        && position.can_distribute()
    {
        let mut shares: Heaps = position.heaps().iter().map(|_| 0).collect();
        (shares[to.index()], shares[other.index()]) = (size / 2, size - size / 2);
        let result = format_result(&Move::Distribute { heap: from, shares });
        text = t!(
            language,
            "how-to-type-distribute",
            before = text,
            from = from,
            to = to,
            result = result
        );
    }
    text
}

/// Returns a line for each heap's takes, and then one for each distinct distribution.
pub fn format_legal_moves(language: Language, position: &Position) -> Vec<String> {
    if position.rules().game().is_counting() {
        return position
            .moves()
            .map(|play| format_move_option(language, position, &play))
            .collect();
    }
    let format_heap_takes = |(heap, _)| {
        let mut counts = position.takes(heap).filter_map(|play| match play {
            Move::Take { count, .. } => Some(count),
            _ => None,
        });
        // Only a range of counts can be abbreviated.
        let listed_count = if position.rules().takes().is_some() { usize::MAX } else { 3 };
        let listed: Vec<_> =
            counts.by_ref().take(listed_count).map(|count| count.to_string()).collect();
        let counts = match counts.next_back() {
            Some(last) => format!("{}, …, {last}", listed[..2].join(", ")),
            None => listed.join(", "),
        };
        (!listed.is_empty()).then(|| t!(language, "move-take", n = counts, heap = heap))
    };
    let distributions = position.distinct_distributions();
    let any_distribution = (position.can_distribute() && distributions.is_empty())
        .then(|| t!(language, "move-distribute-any"));
    let distributions =
        distributions.iter().map(|play| format_suggested_move(language, position, play));
    position
        .occupied()
        .filter_map(format_heap_takes)
        .chain(distributions)
        .chain(any_distribution)
        .collect()
}

/// Returns `position` in its shortest input form: `3 0 3`.
pub fn format_position_input(position: &Position) -> String {
    let (mut text, mut digits) = (String::with_capacity(16), core::fmt::NumBuffer::new());
    for &size in position {
        text.extend([if text.is_empty() { "" } else { " " }, size.format_into(&mut digits)]);
    }
    text
}

/// Returns a hint that names `winning_move`, or says that `position` has none.
pub fn format_hint(language: Language, position: &Position, winning_move: Option<Move>) -> String {
    match winning_move {
        Some(play) => {
            t!(language, "hint-win", play = format_advised_move(language, position, &play))
        }
        None => t!(language, "hint-lost"),
    }
}
