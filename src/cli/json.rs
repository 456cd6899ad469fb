//! The JSON of `analyze` and `judge`. It borrows the analysis and is written incrementally, because
//! a position may have a million winning moves.

use std::io::{self, Write};

use serde::{Serialize, Serializer};

use crate::engine::{
    Analysis, Heap, MAX_TYPED_HEAPS, Move, Options, Outcome, Position, Sum, SumAnalysis, SumMove,
};

/// The options of a position or a sum.
#[derive(Clone)]
pub enum OptionList {
    /// In normal play, each has a Grundy value.
    Values(Options),
    /// In misère play, each has only an outcome.
    Outcomes(Vec<(SumMove, Outcome)>),
}

#[derive(Serialize)]
#[serde(bound = "MoveList<I>: Serialize")]
struct AnalysisJson<'a, I> {
    complete: bool,
    game: &'static str,
    grundy: Option<u64>,
    misere: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    options: Option<Vec<MoveJson<'a>>>,
    outcome: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    parts: Option<Vec<PartJson<'a>>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    position: Option<&'a [u64]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    takes: Option<Vec<u64>>,
    winning_moves: MoveList<I>,
}

#[derive(Serialize)]
struct PartJson<'a> {
    grundy: Option<u64>,
    position: &'a [u64],
}

#[derive(Default, Serialize)]
struct MoveJson<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    grundy: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    heap: Option<String>,
    kind: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    outcome: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    part: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    position: Option<Vec<u64>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shares: Option<&'a [u64]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    to: Option<u64>,
}

/// Serializes an iterator as an array, without collecting it.
struct MoveList<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for MoveList<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

impl<'a> MoveJson<'a> {
    fn new(before: &Position, play: &'a Move) -> Self {
        // A resulting position for each move on many heaps would make the output quadratic.
        let after = (before.heaps().len() <= MAX_TYPED_HEAPS).then(|| before.play(play).ok());
        let base =
            Self { position: after.flatten().map(|p| p.heaps().to_vec()), ..Self::default() };
        let to_name = |heap: &Heap| Some(heap.to_string());
        match play {
            Move::Take { heap, count } => {
                Self { kind: "take", heap: to_name(heap), count: Some(*count), ..base }
            }
            Move::Distribute { heap, shares } => {
                Self { kind: "distribute", heap: to_name(heap), shares: Some(shares), ..base }
            }
            Move::Count { to } => Self { kind: "count", to: Some(*to), ..base },
        }
    }

    fn from_sum_move(sum: &Sum, SumMove { part, play }: &'a SumMove) -> Self {
        Self {
            part: sum.single().is_none().then_some(*part),
            ..Self::new(&sum.parts()[*part], play)
        }
    }
}

impl<'a, I: Iterator<Item = MoveJson<'a>> + Clone> AnalysisJson<'a, I> {
    /// Creates a complete analysis of `position` with `winning_moves`, and no outcome or value.
    fn new(position: &'a Position, winning_moves: I) -> Self {
        let rules = position.rules();
        Self {
            complete: true,
            game: rules.game().name(),
            grundy: None,
            misere: rules.is_misere(),
            options: None,
            outcome: None,
            parts: None,
            position: Some(position.heaps()),
            takes: rules.takes().map(|takes| takes.iter().collect()),
            winning_moves: MoveList(winning_moves),
        }
    }

    fn write_line(&self, output: &mut impl Write) -> io::Result<()> {
        serde_json::to_writer(&mut *output, self)?;
        output.write_all(b"\n")
    }
}

/// Writes the `analysis` of `position` to `output` as one line.
pub fn write_analysis(
    output: &mut impl Write,
    position: &Position,
    analysis: &Analysis,
) -> io::Result<()> {
    let winning_moves = analysis.winning_moves.iter().map(|play| MoveJson::new(position, play));
    let json = AnalysisJson {
        complete: analysis.complete,
        grundy: analysis.grundy,
        outcome: analysis.outcome.map(Outcome::letter),
        ..AnalysisJson::new(position, winning_moves)
    };
    json.write_line(output)
}

/// Writes the `analysis` of `sum`, with its `options` if given, to `output` as one line.
pub fn write_sum_analysis(
    output: &mut impl Write,
    sum: &Sum,
    analysis: &SumAnalysis,
    options: Option<&OptionList>,
) -> io::Result<()> {
    let parts = sum.parts();
    // A part with one heap may be plain Nim, whatever the rules of the others.
    let main_part = parts.iter().find(|part| part.heaps().len() > 1).unwrap_or(&parts[0]);
    let to_json = |play| MoveJson::from_sum_move(sum, play);
    let part_values = parts.iter().zip(&analysis.values);
    let part_values =
        part_values.map(|(part, &grundy)| PartJson { grundy, position: part.heaps() });
    let options = options.map(|options| match options {
        OptionList::Values(options) => (options.moves.iter())
            .map(|(play, value)| MoveJson { grundy: Some(*value), ..to_json(play) })
            .collect(),
        OptionList::Outcomes(options) => (options.iter())
            .map(|(play, outcome)| MoveJson { outcome: Some(outcome.letter()), ..to_json(play) })
            .collect(),
    });
    let json = AnalysisJson {
        complete: analysis.complete,
        grundy: analysis.grundy,
        options,
        outcome: analysis.outcome.map(Outcome::letter),
        parts: sum.single().is_none().then(|| part_values.collect()),
        position: sum.single().map(Position::heaps),
        ..AnalysisJson::new(main_part, analysis.winning_moves.iter().map(to_json))
    };
    json.write_line(output)
}
