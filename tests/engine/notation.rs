use distributive_nim::engine::{
    Heap, IllegalMove, Move, NotationError, Position, PositionError, Rules,
};

use crate::new_position;

fn parse_heaps(text: &str) -> Result<Vec<u64>, PositionError> {
    Position::parse(Rules::NIM, text).map(|position| position.heaps().to_vec())
}

#[test]
fn position_spellings_parse_equally() {
    let spellings = [
        "3 5 9",
        "3,5,9",
        "(3, 5, 9)",
        "３、５、９",
        "（３，５，９）",
        "`(3, 5, 9)`",
        "3\t5\t9\r\n",
        "\u{feff}3;5;9;",
        "\"3\",\"5\",\"9\"",
        "３　５　９",
        "[3|5|9]",
        "3.0,5.0,9.0",
        "003 005 009",
        "3e0 0.5E+1 900e-2",
        "3.000000000000000000e+00 5.0000 3^2",
    ];
    for text in spellings {
        assert_eq!(parse_heaps(text), Ok(vec![3, 5, 9]), "{text}");
    }
    assert_eq!(
        parse_heaps("1e6 10^6 1_000_000 １Ｅ６ 0e99"),
        Ok([vec![1_000_000; 4], vec![0]].concat())
    );
    assert_eq!(parse_heaps("9.99999999999999999e17"), Ok(vec![999_999_999_999_999_999]));
    assert_eq!(parse_heaps(&"1 ".repeat(64)), Ok(vec![1; 64]));
    assert_eq!(
        parse_heaps(&"1 ".repeat(65)),
        Err(PositionError::HeapCount { found: 65, min: 1, max: 64 })
    );
    assert_eq!(parse_heaps("1,100,102"), Ok(vec![1, 100, 102]));
}

#[test]
fn invalid_positions_report_the_cause() {
    use NotationError::*;
    let not_a_number = |text: &str| NotANumber(text.into());
    for (text, expected) in [
        ("1,000,000", DigitGrouping),
        ("1 000 000", DigitGrouping),
        ("１，０００", DigitGrouping),
        ("1,234 5 6", DigitGrouping),
        ("5, 6, 12,345", DigitGrouping),
        ("3,,9", MissingNumber),
        (",5,9", MissingNumber),
        ("1.000 2", not_a_number("1.000")),
        ("-3 5", not_a_number("-3")),
        ("10² 5", not_a_number("10²")),
        ("10**6", not_a_number("10**6")),
        ("1.5e0", not_a_number("1.5e0")),
        ("1__0", not_a_number("1__0")),
        ("10^-1", not_a_number("10^-1")),
        ("(1,3,5) (2,3,6)", SeveralPositions),
        ("1: [1,3,5]", not_a_number("1:")),
        ("1 [1,3,5]", SeveralPositions),
        ("1e20", TooLarge),
        ("10^99999999999", TooLarge),
        ("()", Empty),
        ("99999999999999999999", TooLarge),
        (&"1 ".repeat(3000), TooLong),
    ] {
        assert_eq!(parse_heaps(text), Err(expected.into()), "{text}");
    }
    assert_eq!(
        parse_heaps("1 1000000000000000001"),
        Err(PositionError::HeapTooLarge(Heap::new(1)))
    );
}

#[test]
fn move_spellings_parse_equally() {
    let position = new_position(Rules::DISTRIBUTIVE, &[3, 5, 9]);
    for text in [
        "B 2",
        "b2",
        "Ｂ　２",
        "B-2",
        "b: 2",
        "take 2 from B",
        "Bから2個取る",
        "Ｂを２つとる。",
        "Bから石を2個取る",
        "3 3 9",
    ] {
        let play = position.parse_move(text).unwrap();
        assert_eq!(position.play(&play).unwrap().heaps(), [3, 3, 9], "{text}");
    }
    for text in ["Distribute A: 2 to B, 1 to C", "Aを分配（Cに1個、Bに2個）", "distribute a b2 c1"]
    {
        assert_eq!(position.parse_move(text), position.parse_move("0 7 10"), "{text}");
    }
    assert!(position.parse_move("0 7 10").is_ok());
    for (text, expected) in [
        ("A all", "0 5 9"),
        ("take all of C", "3 5 0"),
        ("Bを全部取る", "3 0 9"),
        ("distribute C to A", "12 5 0"),
        ("distribute all of C into A", "12 5 0"),
        ("CをAに分配", "12 5 0"),
        ("C 1e0", "3 5 2^3"),
        ("3 5 0.8e+1", "3 5 8"),
    ] {
        assert_eq!(position.parse_move(text), Ok(position.parse_move(expected).unwrap()), "{text}");
    }
    let counting = new_position(Rules::TWENTY_ONE, &[4]);
    for text in ["5 6 7", "７", "Say 5, 6, 7", "5, 6, 7 と言う", "５、６、７と言う。"]
    {
        assert_eq!(counting.parse_move(text), Ok(Move::Count { to: 7 }), "{text}");
    }
}

#[test]
fn illegal_moves_report_the_cause() {
    use IllegalMove::*;
    let [a, b, d] = [0, 1, 3].map(Heap::new);
    let get_error =
        |rules, heaps: &[u64], text| new_position(rules, heaps).parse_move(text).unwrap_err();
    for (heaps, text, expected) in [
        (&[3, 5, 9][..], "D 1", NoSuchHeap(d)),
        (&[3, 5, 9], "A 4", TooMany { heap: a, holds: 3 }),
        (&[3, 5, 9], "A 0", NothingMoved),
        (&[3, 5, 9], "3 5 9", NothingMoved),
        (&[3, 5, 9], "2 2", HeapCount { expected: 3, found: 2 }),
        (&[3, 5, 9], "2 4 9", SeveralHeaps),
        (&[3, 5, 9], "2 6 9", Grew(b)),
        (&[3, 5, 9], "0 6 9", UnevenShares { heap: a, holds: 3 }),
        (&[3, 5, 9], "A 1 B 2", NotationError::NotAMove.into()),
        (&[3, 5, 9], "1 A 2", NotationError::NotAMove.into()),
        (&[3, 5, 9], "AにCを分配", NotationError::NotAMove.into()),
        (&[3, 5, 9], "distribute to heap A from C", NotationError::NotAMove.into()),
        (&[3, 5, 9], "take B to 2", NotationError::NotAMove.into()),
        (&[3, 5, 9], "Bを2個にする", NotationError::NotAMove.into()),
        (&[3, 5, 9], "distribute A", NotationError::NotAMove.into()),
        (&[3, 5, 9], "distribute A: 3 to D", NoSuchHeap(d)),
        (&[3, 5, 9], "distribute A: 2 to B", UnevenShares { heap: a, holds: 3 }),
        (&[3, 0, 9], "0 0 12", TooFewHeaps),
        (&[3, 5, 9, 0], "0 5 9 3", IntoEmpty(d)),
        (&[0, 0, 0], "A 1", GameOver),
    ] {
        assert_eq!(get_error(Rules::DISTRIBUTIVE, heaps, text), expected, "{text}");
    }
    assert_eq!(get_error(Rules::DISTRIBUTIVE_ONCE, &[3, 5, 9, 0], "0 8 9 0"), AfterEmptyHeap);
    assert_eq!(get_error(Rules::NIM, &[3, 5, 9], "0 8 9"), NoDistributing);
    assert_eq!(get_error(Rules::TWENTY_ONE, &[19], "22"), CountOutOfRange { min: 20, max: 21 });
}
