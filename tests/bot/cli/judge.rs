//! `dnim judge`.

use std::io::{BufRead, BufReader, Write};

use super::{assert_contains, run_dnim, spawn_dnim};

/// Asserts that `judge` with `arguments` prints no answer for `input`, and names `cause`.
#[track_caller]
fn assert_rejected(arguments: &str, input: &str, cause: &str) {
    let error = run_dnim(arguments, input).unwrap_err();
    assert!(error.starts_with("dnim: "), "{error}");
    assert_contains(&error, cause);
}

#[test]
fn common_file_formats_give_the_same_answers() {
    for input in [
        "1 2 4\n1 2 3",
        "\u{feff}A;B;C\r\n1;2;4\r\n\r\n;;\r\n１、２、３\r\n",
        "a,b,c,note\n1,3,5,total\n2,3,4,sum\n",
        "heap1,heap2,heap3\n1,2,4\n1,2,3\n",
        "Heap 1,Heap 2,Heap 3\n1,2,4\n1,2,3\n",
        "c,b,a\n4,2,1\n3,2,1\n",
        "position\n1 2 4\n1 2\n",
        "sep=;\r1;2;4\r1;2;3\r",
        "x,y,z\n1,2,4\n1,2,3\n",
        ",a,b,c\n0,1,2,4\n1,1,2,3\n",
        "#,a,b,c\n1,1,2,4\n2,1,2,3\n",
        "id,a,b,c\n\"#1\",1,2,4\n# 2,7,8,9\n#3 is next\n\"#3\",1,2,3\n",
        "a,b,c\n1,2,4\n#7,8,9\n1,2,3\n",
        "# heap positions\n1 2 4\n1 2 3\n",
        "# heaps a b c\n1 2 4\n1 2 3\n",
        "# a b c grundy\n1 2 4 0\n1  2\t3 5\n",
        "番号、山1、山2、山3\n１、１、２、４\n２、１、２、３\n",
        "position,note\n\"(1, 2, 4)\",\"pure, #1\"\n\"(1, 2, 3)\",\n",
        "id, a, b, c, note\n1, 1, 2, 4, \"x, y\"\n# a \"comment\n2, 1, 2, 3, 5\" disk\n,,,,\n",
        "# cases\n1.0e+00 2.0e+00 4.0e+00\n1 4 10^6 # large\n",
        "1.200E+03 1200\n1e+06 1.25e6\n",
        "(1,2,4)+(1,3,5)\n(1,2,4)+(7)\n",
        "note,a,b,c\r\n\"first\r\n\r\n# 7,8,9 \"\"x\"\"\r\n\",1,3,5\r\nsecond,2,3,4\r\n",
        "a,b,c\n\"1,024\",\"1,024\",0\n\"1,000,000\",5,7\n",
        "id;a;b\n1;1\u{a0}024;1 024\n2;1'000;1\n",
        "no,a,b,c\n1,1,3,5\n2,2,3,4\nTOTAL:,3,6,9\n",
        "山A,山B,山C,備考\n1,3,5,\n2,3,4,\n3,6,9,合計\n",
    ] {
        assert_eq!(run_dnim("judge", input), Ok("P\nN\n".into()), "{input}");
    }
}

#[test]
fn byte_order_mark_selects_the_encoding() {
    let units = || "\u{feff}山1\t山2\t山3\r\n1\t3\t5\r\n２\t３\t４\r\n".encode_utf16();
    for to_bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        let input: Vec<_> = units().flat_map(to_bytes).collect();
        assert_eq!(run_dnim("judge", input), Ok("P\nN\n".into()));
    }
}

#[test]
fn invalid_bytes_are_an_error_only_in_a_heap() {
    assert_eq!(run_dnim("judge", b"a,b,c,note\n1,3,5,caf\xe9\0\n# \xff\n"), Ok("P\n".into()));
    let shift_jis_header = b"a,b,\x82\x83\n3,3,5\n";
    assert_eq!(run_dnim("judge --columns a,b", shift_jis_header), Ok("P\n".into()));
    for input in [&shift_jis_header[..], b"1 3 \x82\x54\n", b"1\0 \x003\0 \x005\0"] {
        assert_contains(&run_dnim("judge", input).unwrap_err(), "save the file as UTF-8");
    }
}

#[test]
fn invalid_line_stops_the_input_and_is_named() {
    assert_eq!(
        run_dnim("judge", "1 2 4\n\n1 x 3\n1 2 4\n"),
        Err("P\ndnim: line 3: \"x\" is not a whole number of zero or more\n".into())
    );
    assert_eq!(
        run_dnim("judge", "3 y 5\n"),
        Err("dnim: line 1: \"y\" is not a whole number of zero or more\n".into())
    );
    for (input, cause) in [
        ("1 2 4\r1 x 3\r", "line 2: \"x\" is not"),
        ("1,2,4\n#REF!,2,4\n", "line 2: \"#REF!\" is not"),
        ("(1,3,5) (2,3,6)\n", "line 1: that looks like several positions"),
        ("2^10+1 2^10+3 7\n", "line 1: a + between numbers"),
        ("a,b,c\n5+2,7,1\n", "line 2: \"5+2\" is not"),
        ("a,b,c,grundy\n1,2,4,0,7\n", "line 2: 5 cells where the header has 4"),
        (&"1".repeat(10_000), "line 1: a number is larger"),
        ("id,a,b,c\n1,1,2,4\n#2,1,4,6\n", "line 3: # could start an id"),
        ("a,b,c\n1,2\n", "line 2: 2 heaps where 3"),
        ("id,a,b,c\n1,2 3,,4\n", "line 2: \"2 3\" is not one whole number"),
        ("id,a,b,c\n1,2,,4\n", "line 2: a heap is missing"),
        ("id;a;b\n1;2,500;4\n", "line 2: \"2,500\" is not one"),
        ("heap,note\n\"1,200\",x\n", "line 2: that looks like digit grouping"),
        ("1,2,4\n1,2,\n", "line 2: 2 heaps where 3"),
        ("1\t2\t4\n3\t\t4\n", "line 2: 2 heaps where 3"),
        ("1\t2\t4\n\t3\t4\n", "line 2: 2 heaps where 3"),
        ("1\t2\t4\n3\t4\t\n", "line 2: 2 heaps where 3"),
        ("a,b,note\n1,2,\"x\ny\"\n3,4,\"open\n5,6,z\n", "line 4: a quote is not closed"),
        ("id,a,b\n1,2,2\n2,4,8\nAverage,3,5\n", "line 4: the row looks like a total"),
        ("id,a,b\n1,2,2\n2,4,8\n,6,10\n", "line 4: the row looks like a total"),
        ("a,b,note\n1,2,\"open\n3,4,x\n5,6,\"y\"\n", "line 4: a quote in the previous 2 lines"),
        ("3 9.87654E+12 5\n", "\"9.87654E+12\" may have been rounded"),
        ("id,a,b\n1,1E+15,5\n", "\"1E+15\" may have been rounded"),
        ("(1,2)+(1.23e+05)\n", "\"1.23e+05\" may have been rounded"),
    ] {
        assert_contains(&run_dnim("judge", input).unwrap_err(), cause);
    }
    let error = run_dnim("judge --game 21 --grundy", "20\n21\n").unwrap_err();
    assert_contains(&error, "0\ndnim: line 2: the game is over");
}

#[test]
fn columns_option_names_the_heaps() {
    let input = "Left,score,Right\n4,7,4\n2,0,3\n";
    assert_rejected("judge", input, "\"Left\" is neither a number nor a known column");
    assert_rejected("judge", input, "--columns");
    assert_eq!(run_dnim("judge --columns left,RIGHT", input), Ok("P\nN\n".into()));
    assert_contains(
        &run_dnim("judge --json --columns right,left", input).unwrap(),
        "\"position\":[3,2]",
    );
    assert_eq!(run_dnim("judge --columns 0,1", ",0,1\n0,4,4\n"), Ok("P\n".into()));
    assert_eq!(run_dnim("judge --columns start", "start,n\n1 3 5,7\n"), Ok("P\n".into()));
    assert_rejected("judge --columns left,up", input, "\"up\", which is not in the header");
    assert_rejected("judge --columns left,left", input, "twice");
    assert_rejected("judge --columns a,b", "a,b,a\n1,1,2\n", "several columns");
}

#[test]
fn table_output_is_valid_input() {
    let table = run_dnim("table --heaps 3 --max 110", "").unwrap();
    assert_eq!(run_dnim("judge", &table), Ok("P\n".repeat(table.lines().count() - 1)));
    for (game, size) in [
        ("distributive", "--heaps 4 --max 7"),
        ("distributive-once", "--heaps 5 --max 4"),
        ("nim", "--heaps 1 --max 9"),
        ("21", "--max 20"),
        ("subtraction --takes 2,5,7", "--heaps 2 --max 30"),
    ] {
        let table = run_dnim(&format!("table --grundy --game {game} {size}"), "").unwrap();
        let values = run_dnim(&format!("judge --grundy --game {game}"), &table).unwrap();
        let expected = table.lines().skip(1).map(|row| row.rsplit(',').next().unwrap());
        assert!(values.lines().eq(expected), "{game}");
    }
}

#[test]
fn contest_counts_are_read_only_with_the_option() {
    for (game, layout, input, expected) in [
        ("distributive", "", "2\n1 3 5\n2 3 4\n", "P\nN\n"),
        ("distributive", "", "2\n2 3 4\n1 3 5\n", "N\nP\n"),
        ("nim", "", "3\n1\n5\n2\n7 7\n3\n1 2 4\n", "N\nP\nN\n"),
        ("nim", "", "4\n3 5 6 0\n", "P\n"),
        ("nim", "", "2\n9 9\n3\n2 4 7\n1\n8\n0\n", "P\nN\nN\n"),
        ("nim", "=heaps", "1\n5\n2\n6 6\n", "N\nP\n"),
        ("nim", "=inline", "2\n2 7 7\n1 9\n", "P\nN\n"),
        ("nim", "=cases", "2\n2 7 7\n1 1\n", "N\nP\n"),
    ] {
        let output = run_dnim(&format!("judge --game {game} --contest{layout}"), input);
        assert_eq!(output.as_deref(), Ok(expected), "{input}");
        assert_rejected(&format!("judge --game {game}"), input, "--contest");
    }
    assert_eq!(run_dnim("judge --game 21 --contest", "2\n0\n1\n"), Ok("P\nN\n".into()));
    assert_eq!(run_dnim("judge --contest=inline", "2 7 7\n3 1 2 3\n0\n"), Ok("P\nN\n".into()));
}

#[test]
fn possible_inline_counts_are_rejected_before_any_answer() {
    let long_input = format!("50000\n{}", "2 7 7\n".repeat(50_000));
    for input in ["2\n2 7 7\n3 1 2 4\n", "2 7 7\n", &long_input] {
        assert_rejected("judge --game nim --contest", input, "--contest=inline");
    }
}

#[test]
fn contest_counts_are_checked() {
    for (layout, input, cause) in [
        ("", "1 2 4\n", "must be the number of cases"),
        ("", "2\n1 2 4\n", "announces 2 cases, but the file has 1"),
        ("", "3\n1 2 4\n1 3 5\n", "announces 3 cases, but the file has 2"),
        ("", "1\n1 2 4\n1 2 4\n", "line 3: more cases"),
        ("", "1\n4\n1 2 4\n", "line 3: 3 heaps where the count is 4"),
        ("", "2\n4 4\n0\n2\n5 5\n", "line 4: the input continues"),
        ("", "1\n4 4\n2\n", "a count that has no case"),
        ("=cases", "3\n1 2 4\n", "announces 3 cases"),
        ("=heaps", "2\n4 4\n5 5\n", "line 3: with --contest=heaps"),
        ("=inline", "1\n3 4 4\n", "line 2: 2 heaps where the count is 3"),
    ] {
        assert_contains(&run_dnim(&format!("judge --contest{layout}"), input).unwrap_err(), cause);
    }
}

#[test]
fn long_lines_are_accepted() {
    let heaps = "1000000000 ".repeat(200_000);
    let output = run_dnim("judge --game nim --grundy", format!("{heaps}\n{heaps}6"));
    assert_eq!(output, Ok("0\n6\n".into()));
    let json = run_dnim("judge --game nim --json", "1 ".repeat(10_001)).unwrap();
    assert_eq!(json.matches("\"take\"").count(), 10_001);
}

#[test]
fn json_equals_that_of_analyze() {
    for (case, options) in [
        ("1,4,6", ""),
        ("2,3,5,9", ""),
        ("(1,2,4)+(7)", ""),
        ("1,1,2", " --misere"),
        ("6", " --game 21"),
    ] {
        let expected = run_dnim(&format!("analyze {case} --json{options}"), "").unwrap();
        assert_eq!(run_dnim(&format!("judge --json{options}"), case), Ok(expected));
    }
}

#[test]
fn position_over_the_budget_does_not_stop_the_input() {
    let mut child = spawn_dnim("judge");
    child.stdin.take().unwrap().write_all(b"1 2 4\n3000 4000 5000 6000\n1 2 3\n").unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((&output.stdout[..], output.status.code()), (&b"P\n?\nN\n"[..], Some(3)));
}

#[test]
fn each_line_is_answered_before_the_next_is_read() {
    let mut child = spawn_dnim("judge --game 21");
    let mut stdin = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (line, expected) in [("4\n", "P"), ("5\r\n", "N")] {
        stdin.write_all(line.as_bytes()).unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), expected);
    }
    drop(stdin);
    assert!(child.wait().unwrap().success());
}

#[test]
fn answers_are_flushed_before_a_large_table_is_built() {
    let mut child = spawn_dnim("judge --grundy --seconds 1000");
    child.stdin.take().unwrap().write_all(b"3 4 5\n2 3\n1500 1600 1701\n").unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(answers.by_ref().take(2).eq(["3", "1"]));
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!(answers.next(), None);
}

#[cfg(target_os = "linux")]
#[test]
fn table_that_cannot_be_allocated_loses_no_answer() {
    use distributive_nim::engine::{Budget, Position, Rules, Solver};

    // The table is within the budget, but larger than the address space that the script allows.
    let position = Position::new(Rules::DISTRIBUTIVE, &[3600, 3700, 3801]).unwrap();
    let is_affordable = |memory| {
        let budget = Budget { time: std::time::Duration::from_secs(1000), memory, ..Budget::DEEP };
        Solver::with_budget(budget).affords(&position, true)
    };
    assert_eq!([1_500_000 * 1024, Budget::DEEP.memory].map(is_affordable), [false, true]);

    let mut command = std::process::Command::new("sh");
    let script = r#"ulimit -v 1500000 && echo "$1" | "$0" judge --grundy --seconds 1000"#;
    command.args(["-c", script, env!("CARGO_BIN_EXE_dnim"), "3 4 5\n3600 3700 3801\n2 3"]);
    let output = command.output().unwrap();
    assert_eq!((&output.stdout[..], output.status.code()), (&b"3\n?\n1\n"[..], Some(3)));
}
