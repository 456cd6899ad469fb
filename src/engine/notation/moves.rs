//! Parses moves.

use super::numbers::{CharClass, classify_char, narrow, read_numbers};
use super::{NotationError, check_length, parse_typed_numbers};
use crate::engine::{Heap, Heaps, IllegalMove, Move, Position};

/// Words that the parser ignores, as in `take 2 from B` or `Bから2個取る`.
const STOP_WORDS: [&str; 19] = [
    "take", "from", "heap", "stones", "stone", "and", "of", "から", "取る", "とる", "する", "個",
    "つ", "こ", "山", "石", "の", "を", "。",
];

/// Words that the parser ignores in 21, as in `Say 1, 2` or `1, 2 と言う`.
const COUNT_WORDS: [&str; 4] = ["say", "と言う", "という", "。"];

/// Words that mark a receiving heap, each with an arrow toward the operand that it marks.
const DIRECTION_WORDS: [(&str, &str); 4] = [("into", "→"), ("to", "→"), ("に", "←"), ("へ", "←")];
const ARROWS: [char; 2] = ['→', '←'];

/// The words that make a move a distribution.
const DISTRIBUTE_WORDS: [&str; 2] = ["distribute", "分配"];

/// The words for a whole heap.
const WHOLE_HEAP_WORDS: [&str; 5] = ["all", "全部", "すべて", "全て", "ぜんぶ"];

impl Position {
    /// Parses `text` as a legal move: `B 2`, `B all`, `distribute A: 2 to B, 1 to C`, `distribute C
    /// to A`, or the resulting position.
    ///
    /// # Errors
    /// Returns [`IllegalMove::Notation`] if `text` is not a move, and another [`IllegalMove`] if
    /// the move is illegal.
    pub fn parse_move(&self, text: &str) -> Result<Move, IllegalMove> {
        let normalized = normalize_text(check_length(text)?);
        if self.rules().game().is_counting() {
            let numbers = COUNT_WORDS.iter().fold(normalized, |text, word| text.replace(word, " "));
            return self.move_to(&read_numbers(&numbers)?);
        }
        if !normalized.contains(is_heap_letter) {
            return self.move_to(&parse_typed_numbers(text)?);
        }
        let contains_any = |words: &[&str]| words.iter().any(|word| normalized.contains(word));
        let words = DISTRIBUTE_WORDS.iter().chain(&WHOLE_HEAP_WORDS).chain(&STOP_WORDS);
        let stripped = words.fold(normalized.clone(), |text, word| text.replace(word, " "));
        let stripped =
            DIRECTION_WORDS.iter().fold(stripped, |text, (word, arrow)| text.replace(word, arrow));
        let play = match contains_any(&DISTRIBUTE_WORDS) {
            true if !begins_with_receiver(&stripped) => {
                self.parse_distribution(&stripped.replace(ARROWS, " "))?
            }
            // `B to 2` is ambiguous: it may take two stones, or leave two.
            is_distribution if is_distribution || stripped.contains(ARROWS) => {
                return Err(NotationError::NotAMove.into());
            }
            _ => self.parse_take(&stripped, contains_any(&WHOLE_HEAP_WORDS))?,
        };
        self.play(&play)?;
        Ok(play)
    }

    fn get_heap_size(&self, heap: Heap) -> Result<u64, IllegalMove> {
        self.heaps().get(heap.index()).copied().ok_or(IllegalMove::NoSuchHeap(heap))
    }

    /// Parses a distribution. The first letter is the source heap, and the later letters pair with
    /// the numbers in order. A single receiver without a number receives every stone.
    fn parse_distribution(&self, stripped: &str) -> Result<Move, IllegalMove> {
        let named_heaps: Vec<_> =
            stripped.chars().filter(|&c| is_heap_letter(c)).map(letter_to_heap).collect();
        let is_delimiter =
            |c: char| is_heap_letter(c) || c == ':' || classify_char(c) != CharClass::Token;
        let counts = match (read_numbers(&stripped.replace(is_delimiter, " ")), &named_heaps[..]) {
            (Err(NotationError::Empty), &[source, _]) => {
                Heaps::from_slice(&[self.get_heap_size(source)?])
            }
            (counts, _) => counts.unwrap_or_default(),
        };
        let Some((&source, receivers)) =
            named_heaps.split_first().filter(|(_, to)| !to.is_empty() && to.len() == counts.len())
        else {
            return Err(NotationError::NotAMove.into());
        };
        let mut shares = Heaps::from_elem(0, self.heaps().len());
        for (&receiver, count) in receivers.iter().zip(counts) {
            self.get_heap_size(receiver)?;
            shares[receiver.index()] = shares[receiver.index()].saturating_add(count);
        }
        Ok(Move::Distribute { heap: source, shares })
    }

    fn parse_take(&self, stripped: &str, takes_whole_heap: bool) -> Result<Move, IllegalMove> {
        let is_padding = |c: char| classify_char(c) != CharClass::Token || c == ':' || c == '-';
        let mut letters = stripped.chars().filter(|&c| is_heap_letter(c));
        let (Some(letter), None) = (letters.next(), letters.next()) else {
            return Err(NotationError::NotAMove.into());
        };
        let (heap, trimmed) = (letter_to_heap(letter), stripped.trim_matches(is_padding));
        let count = trimmed.strip_prefix(letter).or(trimmed.strip_suffix(letter));
        let count = count.ok_or(NotationError::NotAMove)?.trim_matches(is_padding);
        match (read_numbers(count).as_deref(), takes_whole_heap) {
            (Ok(&[count]), false) => Ok(Move::Take { heap, count }),
            (Err(NotationError::Empty), true) => {
                Ok(Move::Take { heap, count: self.get_heap_size(heap)? })
            }
            (Ok(_) | Err(NotationError::Empty), _) => Err(NotationError::NotAMove.into()),
            (Err(error), _) => Err(error.clone().into()),
        }
    }
}

/// Converts `text` to half-width lower case. The `e` of an exponent becomes `E`, so that it is not
/// a heap letter.
fn normalize_text(text: &str) -> String {
    let mut chars: Vec<_> = text.chars().map(|c| narrow(c).to_ascii_lowercase()).collect();
    for index in 1..chars.len() {
        if let ['0'..='9', 'e', '0'..='9' | '+', ..] = chars[index - 1..] {
            chars[index] = 'E';
        }
    }
    chars.into_iter().collect()
}

fn begins_with_receiver(stripped: &str) -> bool {
    let (before, after) = stripped.split_once(is_heap_letter).unwrap_or_default();
    before.trim_end().ends_with('→') || after.trim_start().starts_with('←')
}

fn is_heap_letter(c: char) -> bool {
    c.is_ascii_lowercase()
}

fn letter_to_heap(letter: char) -> Heap {
    Heap::new(letter as usize - 'a' as usize)
}
