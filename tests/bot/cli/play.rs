//! `dnim play`.

use super::{assert_contains, build_command, run_command, run_dnim};

#[test]
fn commands_explain_the_game() {
    let input = "D 1\nｈｉｎｔ\n解説\nA 1\nundo\n3 0 3\nquit\n";
    let output = run_dnim("play 1 2 3 --level 5 --seed 1", input).unwrap();
    for expected in [
        "distribute all of one",
        "no heap D",
        "💡 Distribute",
        "XOR",
        "The engine took",
        "Until next time",
    ] {
        assert_contains(&output, expected);
    }
    let output =
        run_dnim("play 2 3 9 --first ME", "moves\nboard\nrules\ndistribute C to A\n").unwrap();
    for expected in
        ["6 8 0 shares out C", "- Take 1, 2, …, 9 from C", "Distribute C: 9 to B → (2, 12, 0)"]
    {
        assert_contains(&output, expected);
    }
    assert_eq!(
        ["\n(2, 3, 9)\n", "Take stones from"].map(|text| output.matches(text).count()),
        [2, 2]
    );
    assert_contains(&run_dnim("play 0 5 54", "").unwrap(), "C 54 ● × 54");
}

#[test]
fn game_ends_with_its_result() {
    assert!(run_dnim("play 0 0 5 --first me", "C all\n").unwrap().ends_with("You win!\n"));
    let output = run_dnim("play --game 21 --level 5", "4\n8\n12\n16\n20\n").unwrap();
    assert!(output.ends_with("You win!\n"));
    let output = run_dnim("play 0 1 2 --level 5", "B 1\n").unwrap();
    assert!(output.ends_with("(0, 1, 2): Take 1 from C → (0, 1, 1)\n"));
}

#[test]
fn game_that_reaches_the_move_limit_has_no_winner() {
    let arguments = format!("play {}--game nim --level 1 --first me --seed 1", "1e18 ".repeat(8));
    let output =
        run_dnim(&arguments, "A 1\nB 1\nC 1\nD 1\nE 1\nF 1\nG 1\nH 1\n".repeat(500)).unwrap();
    assert!(output.ends_with("limit of 1000 moves.\n"), "{}", output.lines().last().unwrap());
}

#[test]
fn japanese_commands_equal_the_english_ones() {
    let play = |input| {
        let mut command = build_command("play 3 5 9 --first me --seed 1");
        run_command(command.env("LANG", "ja_JP.UTF-8"), input).unwrap()
    };
    let expected = play("help\nrules\nmoves\nhint\nwhy\nB 2\nundo\nboard\nquit\nB 2\n");
    assert_contains(&expected, "エンジンが");
    for input in [
        "ヘルプ\nルール\n一覧\nヒント\n解説\nＢから２個取る\n待った\n盤面\n終了\nB 2\n",
        "説明\n/ニム ルール\n手\nひんと\n解析\n/ニム　指す　Ｂ　２\n戻す。\n局面\n投了\nB 2\n",
    ] {
        assert_eq!(play(input), expected);
    }
}

#[test]
fn every_form_of_a_move_plays_the_same_move() {
    let play =
        |input: &str| run_dnim("play 3 5 9 --first me --seed 1", format!("{input}\n")).unwrap();
    let takes = [
        "B 2",
        "b2",
        "2 from B",
        "Take 2 from B",
        "3 3 9",
        "（３、３、９）",
        "/nim move B 2",
        "- Take 2 from B → (3, 3, 9)",
    ];
    let distributions = [
        "7 10 0",
        "distribute C: 4 to A, 5 to B",
        "Cを分配（Aに4個、Bに5個）",
        "💡 Distribute C: 4 to A, 5 to B → (7, 10, 0)",
    ];
    for forms in
        [&takes[..], &distributions, &["0 5 9", "A all", "A 全部"], &["12 5 0", "CをAに分配"]]
    {
        let expected = play(forms[0]);
        assert_contains(&expected, "The engine ");
        for form in &forms[1..] {
            assert_eq!(play(form), expected, "{form}");
        }
    }
}

#[test]
fn subtraction_game_uses_the_given_or_a_drawn_rule() {
    let output =
        run_dnim("play 1 6 --game subtraction --takes 2,5,7 --first me", "B 3\nB 5\n").unwrap();
    for expected in [
        "Subtraction {2, 5, 7}",
        "exactly 2, 5 or 7",
        "not allow taking 3",
        "cannot move loses.\nYou win!",
    ] {
        assert_contains(&output, expected);
    }
    let get_title = |seed| {
        let output = run_dnim(&format!("play --game subtraction --seed {seed}"), "").unwrap();
        output.lines().next().unwrap().to_owned()
    };
    assert_contains(&get_title(1), "Subtraction {");
    assert_ne!(get_title(1), get_title(2));
}
