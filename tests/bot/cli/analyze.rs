//! `dnim analyze`.

use std::io::{BufRead, BufReader};

use serde_json::{Value, json};

use super::{assert_contains, run_dnim, run_json, spawn_dnim};

/// Returns `field` of each element of the array `list`.
fn collect_field(list: &Value, field: &str) -> Value {
    list.as_array().unwrap().iter().map(|element| element[field].clone()).collect()
}

#[test]
fn position_has_an_outcome_a_value_and_winning_moves() {
    let expected = concat!(
        r#"{"complete":true,"game":"distributive","grundy":1,"misere":false,"outcome":"N","position":[1,4,6],"#,
        r#""winning_moves":[{"count":4,"heap":"C","kind":"take","position":[1,4,2]}]}"#,
    );
    assert_eq!(run_dnim("analyze 1 4 6 --json", "").unwrap().trim_end(), expected);
    let analysis = run_json("analyze 1 2 3 --json");
    assert_eq!(analysis["grundy"], 5);
    let results = collect_field(&analysis["winning_moves"], "position");
    assert_eq!(results, json!([[0, 3, 3], [3, 0, 3], [3, 3, 0]]));
    assert_eq!(run_json("analyze 2 3 --game NIM --json")["grundy"], 1);
    assert_eq!(run_json("analyze 1 1 1 --misere --json")["outcome"], "P");
    assert_eq!(run_json("analyze 1 1 1 1 1 --json")["grundy"], 1);
    assert_eq!(run_json("analyze 1 2 3 0 --game distributive-once --json")["outcome"], "P");
    let unknown = run_json("analyze 3000 4000 5000 6000 --json");
    assert_eq!(
        json!([unknown["outcome"], unknown["grundy"], unknown["complete"]]),
        json!([null, null, false])
    );
    assert_contains(&run_dnim("analyze 1 4 6", "").unwrap(), "✗ 2. Divided by 4");
    assert_contains(&run_dnim("analyze 1 1 1e6 1e6", "").unwrap(), "equal pairs");
    assert_contains(&run_dnim("analyze 1 2 3 --seconds 0", "").unwrap(), "A larger --seconds");
    assert_contains(&run_dnim("analyze 1,000,000", "").unwrap_err(), "digit grouping");
    assert_contains(&run_dnim("analyze 1 2 10**6", "").unwrap_err(), "10**6 is not");
}

#[test]
fn text_lists_each_winning_move_once() {
    for position in ["1 2 3", "3 5 9 12", "1 1 2 2 3 3 3 4", "1 2 3 260"] {
        let text = run_dnim(&format!("analyze {position} --seconds 1"), "").unwrap();
        let analysis = run_json(&format!("analyze {position} --seconds 1 --json"));
        let move_count = analysis["winning_moves"].as_array().unwrap().len();
        let omitted_counts = text.lines().filter_map(|line| line.strip_prefix("…and "));
        let omitted_count: usize = omitted_counts
            .map(|rest| rest.trim_end_matches(" more.").parse::<usize>().unwrap())
            .sum();
        assert_eq!(text.matches("\n- ").count() + omitted_count, move_count, "{text}");
    }
}

#[test]
fn sum_is_the_xor_of_its_parts() {
    let sum = run_json("analyze (1,2,4)+(3,4,5)+(7) --json");
    assert_eq!([&sum["outcome"], &sum["grundy"]], [&json!("N"), &json!(4)]);
    assert_eq!(sum["parts"][1], json!({"position": [3, 4, 5], "grundy": 3}));
    let take = json!({"part": 2, "kind": "take", "heap": "A", "count": 4, "position": [3]});
    assert!(sum["winning_moves"].as_array().unwrap().contains(&take));
    for (sum, expected) in [("(1,2,4)+(3,4,5)+(7)", "0 ⊕ 3 ⊕ 7 = 4"), ("(1,2,4)+(7)", "0 ⊕ 7 = 7")]
    {
        let text = run_dnim(&format!("analyze {sum}"), "").unwrap();
        assert_contains(&text, expected);
        assert_eq!(text.matches("an N-position").count(), 1, "{text}");
    }
    assert_contains(&run_dnim("analyze (1,3,5) (2,3,6)", "").unwrap_err(), "join them with +");
    assert_contains(&run_dnim("analyze 1 2+3 --misere", "").unwrap_err(), "do not add");
}

#[test]
fn shared_table_counts_once_against_the_budget() {
    let sum = "(1,2,12000)+(1,2,12000)+(1,2,12000)+(1,2,12000)+(3,4,5)";
    assert_eq!(run_json(&format!("analyze {sum} --json --seconds 1"))["grundy"], 3);
}

#[test]
fn options_have_grundy_values() {
    let analysis = run_json("analyze 2 3 --game nim --options --json");
    assert_eq!(collect_field(&analysis["options"], "grundy"), json!([2, 3, 0, 3, 2]));
    assert!(run_dnim("analyze 2 3 --options", "").unwrap().ends_with("mex {0, 2, 3} = 1.\n"));
}

#[test]
fn misere_options_have_the_outcomes_that_judge_gives() {
    for position in ["0 0 1", "1 1 2", "1 2 3", "2 3 3 5", "1 1 1 1 2"] {
        let options =
            &run_json(&format!("analyze {position} --misere --options --json"))["options"];
        let input: String = (options.as_array().unwrap().iter())
            .map(|option| format!("{}\n", option["position"]))
            .collect();
        let expected: Value = run_dnim("judge --misere", input).unwrap().lines().collect();
        assert_eq!(collect_field(options, "outcome"), expected, "{position}");
    }
    let text = run_dnim("analyze 1 1 2 --misere --options", "").unwrap();
    assert_contains(&text, "- Take 1 from C → (1, 1, 1): P, so the move wins\n");
    assert_contains(&text, "- Take 2 from C → (1, 1, 0): N\n");
}

#[test]
fn subtraction_positions_and_sums_use_the_takes() {
    // 10^18 is 1 modulo the period 7, and the values from 0 are 0 1 0 1 2 3 2.
    let analysis = run_json("analyze 1e18 12 --game subtraction --takes 1,3,4 --json");
    assert_eq!([&analysis["takes"], &analysis["grundy"]], [&json!([1, 3, 4]), &json!(2)]);
    let sum = run_json("analyze (4,1)+(12) --game subtraction --takes 1,3,4 --json");
    assert_eq!(collect_field(&sum["parts"], "grundy"), json!([3, 3]));
    let text = run_dnim("analyze (4,1)+(12) --game subtraction --takes 1,3,4", "").unwrap();
    assert_contains(&text, "period 7");
    let text = run_dnim("analyze 1e18 12 --game subtraction --takes 1,3,4", "").unwrap();
    for expected in ["Subtraction {1, 3, 4}", "0 1 0 1 2 3 2", "period 7", "1 ⊕ 3 = 2"] {
        assert_contains(&text, expected);
    }
}

/// The Grundy table of this position takes many seconds, and its outcome needs none.
const SLOW_POSITION: &str = "1500 1600 1701 --seconds 1000";

#[test]
fn outcome_is_printed_before_the_grundy_table_is_built() {
    let mut child = spawn_dnim(&format!("analyze {SLOW_POSITION}"));
    let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    assert!(lines.any(|line| line.contains("an N-position")));
    assert!(lines.any(|line| line.starts_with("✗")));
    child.kill().unwrap();
    assert!(!child.wait().unwrap().success());
    assert!(!lines.any(|line| line.starts_with("Grundy value")));
}

#[cfg(target_os = "linux")]
#[test]
fn interrupted_json_holds_the_outcome() {
    let child = spawn_dnim(&format!("analyze {SLOW_POSITION} --json"));
    let catches_sigint = || {
        let status = std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
        let mask = status.lines().find_map(|line| line.strip_prefix("SigCgt:\t")).unwrap();
        u64::from_str_radix(mask, 16).unwrap() & 2 != 0
    };
    for _ in (0..3000).take_while(|_| !catches_sigint()) {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    let script = format!("kill -INT {}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &script]).status().unwrap().success());
    let output = child.wait_with_output().unwrap();
    let analysis: Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(json!([analysis["outcome"], analysis["grundy"]]), json!(["N", null]));
    assert_eq!(output.status.code(), Some(130));
}
