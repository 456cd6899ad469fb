//! The state of an analysis board, and its encoding for a `custom_id`.

use serde::{Deserialize, Serialize};

use crate::engine::{Game, IllegalMove, Move, Position, Rules, Sum, SumMove, Takes};

/// Leaves 25 of a `custom_id`'s 100 characters for the JSON around a code.
const MAX_CODE_LEN: usize = 75;

/// The maximum number of heaps in a part for which a board offers moves.
const MAX_BOARD_HEAPS: usize = 16;

/// The first character of a code. Posted messages keep their codes, so these are a stored format.
const GAME_LETTERS: [(Game, char); 5] = [
    (Game::Distributive, 'd'),
    (Game::DistributiveOnce, 'o'),
    (Game::Nim, 'n'),
    (Game::TwentyOne, 'c'),
    (Game::Subtraction, 's'),
];

/// A start and the positions after each move that has been tried from it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct AnalysisLine {
    rules: Rules,
    /// The earlier sums, oldest first.
    history: Vec<Sum>,
    current: Sum,
    /// The part of `current` in which the next move is made.
    part_index: usize,
}

/// An [`AnalysisLine`] as `RULES:PART:SUM/SUM/…`, such as `s2.5.7:0:12,20/,13`. `RULES` is the game's
/// letter, `!` for misère play, and the takes. A heap that is unchanged since the last sum is blank.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct LineCode(String);

impl AnalysisLine {
    /// Creates a line at `start`, whose parts are under `rules` or are single heaps of Nim.
    pub fn new(rules: Rules, start: Sum) -> Self {
        Self { rules, history: Vec::new(), current: start, part_index: 0 }.select_playable_part(0)
    }

    pub fn current(&self) -> &Sum {
        &self.current
    }

    pub fn part_index(&self) -> usize {
        self.part_index
    }

    /// Returns the part in which the next move is made.
    pub fn get_selected_part(&self) -> &Position {
        &self.current.parts()[self.part_index]
    }

    /// Returns the line after the move `text` in the selected part.
    pub fn play_move(mut self, text: &str) -> Result<Self, IllegalMove> {
        let (part, play) = (self.part_index, self.get_selected_part().parse_move(text)?);
        let next = self.current.play(&SumMove { part, play })?;
        self.history.push(std::mem::replace(&mut self.current, next));
        Ok(self.select_playable_part(part))
    }

    /// Returns the line before its last move, or `None` at the start.
    pub fn undo_move(&self) -> Option<Self> {
        let mut line = self.clone();
        line.current = line.history.pop()?;
        Some(line.select_playable_part(self.part_index))
    }

    /// Returns the line with the next part that has a move selected, or `None` if there is no other.
    pub fn select_next_part(&self) -> Option<Self> {
        let line = self.clone().select_playable_part(self.part_index + 1);
        (line.part_index != self.part_index).then_some(line)
    }

    /// Returns the last move with the part that it was played from, or `None` at the start.
    pub fn find_last_move(&self) -> Option<(&Position, Move)> {
        let mut parts = self.history.last()?.parts().iter().zip(self.current.parts());
        let (before, after) = parts.find(|(before, after)| before != after)?;
        Some((before, before.move_to(after.heaps()).ok()?))
    }

    /// Selects the first part from `first_index` on, cyclically, that has a move.
    fn select_playable_part(mut self, first_index: usize) -> Self {
        let parts = self.current.parts();
        let mut indexes = (0..parts.len()).map(|offset| (first_index + offset) % parts.len());
        self.part_index = indexes.find(|&index| !parts[index].is_over()).unwrap_or(0);
        self
    }

    /// Returns the line's code, or `None` if even its current sum is too large for a board. A long
    /// history loses its oldest moves first, and its start last.
    pub fn encode(&self) -> Option<LineCode> {
        if self.current.parts().iter().any(|part| part.heaps().len() > MAX_BOARD_HEAPS) {
            return None;
        }
        let mut sums: Vec<_> = self.history.iter().chain([&self.current]).collect();
        while !sums.is_empty() {
            let code = LineCode(self.format_code(&sums)?);
            // A distribution can raise a heap above the largest that `decode` accepts.
            if code.0.len() <= MAX_CODE_LEN && code.decode().is_some() {
                return Some(code);
            }
            sums.remove(usize::from(sums.len() > 2));
        }
        None
    }

    fn format_code(&self, sums: &[&Sum]) -> Option<String> {
        let (_, letter) = GAME_LETTERS.iter().find(|(game, _)| *game == self.rules.game())?;
        let misere_mark = if self.rules.is_misere() { "!" } else { "" };
        let takes = self.rules.takes().map(|takes| takes.to_string().replace(' ', "."));
        let previous_sums = [None].into_iter().chain(sums.iter().copied().map(Some));
        let sums: Vec<_> =
            sums.iter().zip(previous_sums).map(|(sum, old)| format_sum(sum, old)).collect();
        let (takes, sums) = (takes.unwrap_or_default(), sums.join("/"));
        Some(format!("{letter}{misere_mark}{takes}:{}:{sums}", self.part_index))
    }
}

impl From<Position> for AnalysisLine {
    fn from(start: Position) -> Self {
        Self::new(start.rules(), start.into())
    }
}

impl LineCode {
    /// Returns `None` if the code is not a valid line.
    pub fn decode(&self) -> Option<AnalysisLine> {
        let (rules, rest) = self.0.split_once(':')?;
        let (part_index, sums) = rest.split_once(':')?;
        let (rules, part_index) = (parse_rules(rules)?, part_index.parse::<usize>().ok()?);
        let mut history: Vec<Sum> = Vec::new();
        for text in sums.split('/') {
            history.push(parse_sum(rules, text, history.last())?);
        }
        let current = history.pop().filter(|sum| part_index < sum.parts().len())?;
        Some(AnalysisLine { rules, history, current, part_index })
    }
}

fn get_heap_size(sum: Option<&Sum>, part_index: usize, heap_index: usize) -> Option<u64> {
    sum?.parts().get(part_index)?.heaps().get(heap_index).copied()
}

/// Returns the heaps of `sum`, with a blank for each that has the same size in `previous`.
fn format_sum(sum: &Sum, previous: Option<&Sum>) -> String {
    let format_part = |(part_index, part): (usize, &Position)| {
        let format_heap = |(heap_index, &size): (usize, &u64)| {
            let is_unchanged = get_heap_size(previous, part_index, heap_index) == Some(size);
            if is_unchanged { String::new() } else { size.to_string() }
        };
        part.heaps().iter().enumerate().map(format_heap).collect::<Vec<_>>().join(",")
    };
    sum.parts().iter().enumerate().map(format_part).collect::<Vec<_>>().join("+")
}

/// The inverse of [`format_sum`].
fn parse_sum(rules: Rules, text: &str, previous: Option<&Sum>) -> Option<Sum> {
    let parse_part = |(part_index, text): (usize, &str)| {
        let parse_heap = |(heap_index, text): (usize, &str)| match text {
            "" => get_heap_size(previous, part_index, heap_index),
            _ => text.parse().ok(),
        };
        let heaps: Vec<_> = text.split(',').enumerate().map(parse_heap).collect::<Option<_>>()?;
        match Position::new(rules, &heaps) {
            Err(_) if heaps.len() == 1 => Position::new(Rules::NIM, &heaps).ok(),
            position => position.ok(),
        }
    };
    Sum::new(text.split('+').enumerate().map(parse_part).collect::<Option<_>>()?).ok()
}

fn parse_rules(text: &str) -> Option<Rules> {
    let (game, rest) =
        GAME_LETTERS.iter().find_map(|&(game, letter)| Some((game, text.strip_prefix(letter)?)))?;
    let takes = Some(rest.trim_start_matches('!')).filter(|takes| !takes.is_empty());
    let takes = takes.map(|takes| takes.replace('.', " ").parse::<Takes>()).transpose().ok()?;
    Rules::new(game, rest.starts_with('!')).ok()?.with_takes(takes).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse_line(rules: Rules, text: &str) -> AnalysisLine {
        AnalysisLine::new(rules, Sum::parse(rules, text).unwrap())
    }

    #[test]
    fn posted_codes_keep_their_meaning() {
        let misere_once = Rules::new(Game::DistributiveOnce, true).unwrap();
        for (rules, start, play, expected) in [
            (Rules::DISTRIBUTIVE, "3 5 9", "7 10 0", "d:0:3,5,9/7,10,0"),
            (Rules::DISTRIBUTIVE, "(1) + (1,2,4)", "A 1", "d:1:1+1,2,4/0+,,"),
            (misere_once, "1 2 3 4", "D 2", "o!:0:1,2,3,4/,,,2"),
            (Rules::NIM, "2 3", "B 1", "n:0:2,3/,2"),
            (Rules::TWENTY_ONE, "13", "16", "c:0:13/16"),
            (Rules::subtraction("2 5 7".parse().unwrap()), "12 20", "B 7", "s2.5.7:0:12,20/,13"),
        ] {
            let line = parse_line(rules, start).play_move(play).unwrap();
            assert_eq!(line.encode(), Some(LineCode(expected.into())));
            assert_eq!(LineCode(expected.into()).decode(), Some(line));
        }
        assert!(Game::ALL.iter().all(|game| GAME_LETTERS.iter().any(|(other, _)| other == game)));
    }

    #[test]
    fn invalid_codes_are_rejected() {
        for code in
            ["", "d", "x:0:1,2", "d:1:1,2", "d:0:,2", "d:0:1,-2", "s:0:3,4", "n2:0:3", "é::"]
        {
            assert_eq!(LineCode(code.into()).decode(), None, "{code}");
        }
    }

    #[test]
    fn a_long_line_keeps_its_start_and_its_latest_moves() {
        let start = parse_line(Rules::DISTRIBUTIVE, "20 30 99");
        let mut line = start.clone();
        for _ in 0..60 {
            line = line.play_move("C 1").unwrap().encode().unwrap().decode().unwrap();
        }
        let undone: Vec<_> = std::iter::successors(Some(line), AnalysisLine::undo_move).collect();
        assert_eq!(undone[10].get_selected_part().heaps(), [20, 30, 49]);
        assert_eq!(undone.last(), Some(&start));
    }

    #[test]
    fn a_position_that_does_not_fit_has_no_code() {
        assert!(parse_line(Rules::NIM, &"1e18 ".repeat(3)).encode().is_some());
        assert!(parse_line(Rules::NIM, &"1e18 ".repeat(4)).encode().is_none());
        assert!(parse_line(Rules::NIM, &"1 ".repeat(MAX_BOARD_HEAPS + 1)).encode().is_none());
    }
}
