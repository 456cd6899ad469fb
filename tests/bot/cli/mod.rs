//! The engine's subcommands, tested through the real binary.

mod analyze;
mod judge;
mod play;
mod table;

use std::io::Write;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

/// Returns a command for `dnim` with the space-separated `arguments`, and piped streams.
fn build_command(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_dnim"));
    command.env_clear().args(arguments.split(' '));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn spawn_dnim(arguments: &str) -> Child {
    build_command(arguments).spawn().unwrap()
}

/// Runs `command` on `input`. Returns its standard output or, if it fails, both outputs.
fn run_command(command: &mut Command, input: impl AsRef<[u8]>) -> Result<String, String> {
    let mut child = command.spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
    std::thread::spawn(move || stdin.write_all(&input));
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    if output.status.success() { Ok(stdout) } else { Err(stdout + &stderr) }
}

fn run_dnim(arguments: &str, input: impl AsRef<[u8]>) -> Result<String, String> {
    run_command(&mut build_command(arguments), input)
}

fn run_json(arguments: &str) -> Value {
    serde_json::from_str(&run_dnim(arguments, "").unwrap()).unwrap()
}

#[track_caller]
fn assert_contains(text: &str, expected: &str) {
    assert!(text.contains(expected), "{expected:?} is not in\n{text}");
}

#[test]
fn completions_include_subcommands_options_and_values() {
    for shell in ["bash", "zsh", "fish"] {
        let script = run_dnim(&format!("completions {shell}"), "").unwrap();
        for expected in ["judge", "columns", "subtraction"] {
            assert_contains(&script, expected);
        }
    }
    assert_contains(&run_dnim("completions cmd", "").unwrap_err(), "powershell");
}

#[test]
fn errors_quote_at_most_a_line_of_input() {
    let long = "w".repeat(3000);
    for (arguments, input) in [
        (format!("analyze 1 2 {long}"), String::new()),
        (format!("analyze 1 2 --game {long}"), String::new()),
        (format!("analyze 1 2 --takes {long}"), String::new()),
        (format!("analyze 1 2 --{long}"), String::new()),
        (format!("judge {long}"), String::new()),
        (format!("judge --columns {long}"), format!("a,{long}x\n")),
        (format!("plot 1 2 3 -o {long}.png"), String::new()),
        ("judge".to_owned(), format!("{long}\n")),
        ("judge".to_owned(), format!("1 2 {long}\n")),
        ("judge".to_owned(), format!("id,a,b\n1,2,{}\n", "3 ".repeat(3000))),
    ] {
        let error = run_dnim(&arguments, input).unwrap_err();
        assert!(error.len() < 400, "{error}");
    }
}

#[test]
fn invalid_subtraction_rules_are_rejected_with_the_reason() {
    for command in ["analyze 5 6", "judge", "table --max 5", "plot 5 6"] {
        for (options, expected) in [
            ("--game subtraction", "needs --takes"),
            ("--takes 2,5", "belongs to the subtraction game"),
            ("--game subtraction --takes 2,5 --misere", "no misère form"),
            ("--game subtraction --takes 2 5 7", "without spaces"),
            ("--game subtraction --takes 2, 5, 7", "without spaces"),
            ("--game subtraction --takes 0,5", "--takes"),
        ] {
            assert_contains(&run_dnim(&format!("{command} {options}"), "").unwrap_err(), expected);
        }
    }
}

#[test]
fn plot_marks_exactly_the_p_positions() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("plot.png");
    for (arguments, expected) in [
        ("1 2 3", vec![(0, 1), (1, 0), (2, 4), (3, 5), (4, 2), (5, 3)]),
        // Sizes below 7 have the value 0, and 7 has the value 1.
        (
            "7 2 3 --game subtraction --takes 7",
            (0..7).map(|b| (b, 7)).chain((0..7).map(|c| (7, c))).collect(),
        ),
    ] {
        let arguments = format!("plot {arguments} --size 8 -o {}", path.display());
        assert_contains(&run_dnim(&arguments, "").unwrap(), "heap B across, heap C up");
        let file = std::io::Cursor::new(std::fs::read(&path).unwrap());
        let mut png = png::Decoder::new(file).read_info().unwrap();
        let mut pixels = vec![0; png.output_buffer_size().unwrap()];
        let width = png.next_frame(&mut pixels).unwrap().width as usize;
        let is_black = |&(b, c): &(usize, usize)| {
            pixels[(56 + 512 - 64 * c - 32) * width + 38 + 64 * b + 32] == 1
        };
        let black_cells: Vec<_> = (0..64).map(|i| (i / 8, i % 8)).filter(is_black).collect();
        assert_eq!(black_cells, expected);
    }
}
