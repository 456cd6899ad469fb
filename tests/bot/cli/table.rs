//! `dnim table`.

use std::io::{BufRead, BufReader};

use serde_json::json;

use super::{assert_contains, build_command, run_dnim, run_json, spawn_dnim};

#[test]
fn output_is_csv_or_a_json_summary() {
    assert_eq!(run_dnim("table --heaps 3 --max 5", ""), Ok("a,b,c\n1,2,4\n1,3,5\n".into()));
    assert_eq!(
        run_dnim("table --heaps 2 --max 2 --game nim --grundy", ""),
        Ok("a,b,grundy\n1,1,0\n1,2,3\n2,2,0\n".into())
    );
    assert_eq!(run_json("table --heaps 4 --max 24 --summary"), json!({"p_positions": 681}));
    assert_eq!(
        run_json("table --heaps 3 --max 255 --grundy --summary"),
        json!({"p_positions": 10_668, "grundy_sum": 419_802_881, "grundy_max": 421})
    );
    assert_contains(&run_dnim("table --heaps 5 --max 5000", "").unwrap_err(), "memory");
}

#[test]
fn subtraction_table_reports_its_period() {
    let arguments = "table --game subtraction --takes 1,3,4 --heaps 1 --max 5 --grundy";
    let output = build_command(arguments).output().unwrap();
    assert_eq!(output.stdout, b"a,grundy\n1,1\n2,0\n3,1\n4,2\n5,3\n");
    assert_eq!(output.stderr, b"The values repeat with period 7.\n");
    for (takes, expected) in [
        ("2,5,7", json!([0, 22])),
        ("2,4,7", json!([8, 3])),
        ("7,8,20,63,75,76,83", json!([null, null])),
    ] {
        let summary =
            run_json(&format!("table --game subtraction --takes {takes} --max 9 --summary"));
        assert_eq!(json!([summary["preperiod"], summary["period"]]), expected);
    }
}

#[test]
fn too_many_heaps_are_named_as_the_cause() {
    assert_contains(&run_dnim("table --heaps 17 --max 1", "").unwrap_err(), "at most 16 heaps");
}

#[test]
fn closed_pipe_is_not_an_error() {
    let mut child = spawn_dnim("table --heaps 3 --max 100000");
    let first_line = BufReader::new(child.stdout.take().unwrap()).lines().next();
    assert_eq!(first_line.unwrap().unwrap(), "a,b,c");
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}
