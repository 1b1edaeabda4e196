//! What a package says about how it is judged.

use super::*;

#[test]
fn groups_and_cases_pass_their_settings_down() {
    needs!("python3");
    let desk = Desk::with(&[
        ("problem.yaml", "problem_format_version: 2025-09\nconstants:\n  eps: 0.5"),
        ("data/secret/test_group.yaml", "output_validator_args: [float_tolerance, '{{eps}}']"),
        ("data/secret/exact/test_group.yaml", "output_validator_args: []\nargs: ['10']"),
        ("data/secret/exact/1.in", "1 1"),
        ("data/secret/exact/1.ans", "112"),
        ("data/secret/exact/1.files/more", "100"),
        ("data/secret/1.ans", "4321.4"),
        (
            "include/python3/helper.py",
            "import sys, os\nextra = sum(map(int, sys.argv[1:])) + (int(open('more').read()) if os.path.exists('more') else 0)",
        ),
    ]);
    let source = "from helper import extra\nprint(sum(map(int, input().split())) + extra)";
    desk.assert_verdicts("a.py", &[(source, "AC")]);
    assert_eq!(desk.report("a.py", SUM)["test"], "secret/exact/1");
}

#[test]
fn a_validator_may_bring_its_own_scripts_and_a_driver_is_the_entry_point() {
    needs!("cc", "python3");
    let desk = Desk::with(&[
        ("problem.yaml", "validation: custom\nvalidator_flags: 42"),
        ("output_validators/v/build", "#!/bin/sh\ncc -o run v.c && chmod +x run"),
        (
            "output_validators/v/v.c",
            "#include <stdio.h>\n#include <stdlib.h>\nint main(int n, char **a) { return getchar() == '!' ? atoi(a[4]) : 43; }",
        ),
        ("include/python3/main.py", "import a\nprint(a.mark)"),
    ]);
    desk.assert_verdicts("a.py", &[("mark = '!'", "AC"), ("mark = '?'", "WA")]);
}

#[test]
fn the_time_limit_is_derived_or_raised_from_the_jurys_solutions() {
    needs!("gcc");
    let slow = c_after("spin((void *)300)");
    let desk = Desk::with(&[(".timelimit", "0.1"), ("submissions/accepted/slow.c", &slow)]);
    let ran = desk.run("a.c", &slow);
    assert!(String::from_utf8_lossy(&ran.stdout).contains("\"AC\""), "{ran:?}");
    assert!(String::from_utf8_lossy(&ran.stderr).contains("raised from 100ms to 500ms"), "{ran:?}");

    fs::remove_file(desk.path("set/sums/.timelimit")).unwrap();
    assert!(desk.jury().1.contains("its time limit is 2s"));
    write_all(
        &desk.path("set/sums"),
        &[("problem.yaml", "problem_format_version: 2025-09\nlimits:\n  time_resolution: 0.4")],
    );
    assert!(desk.jury().1.contains("its time limit is 800ms"));
}

#[test]
fn the_jurys_solutions_are_held_against_their_folders() {
    needs!("python3");
    let desk = Desk::with(&[
        ("submissions/accepted/two/main.py", "import sums"),
        ("submissions/accepted/two/sums.py", SUM),
        ("submissions/accepted/other.hs", ""),
        ("submissions/accepted/marked.py", "# @EXPECTED_RESULTS@: WRONG-ANSWER, CORRECT"),
        ("submissions/run_time_error/late.py", "assert input() == '1 2'"),
        ("submissions/odd/a.py", "print(0)"),
        ("submissions/submissions.yaml", "odd/*.{py,c}:\n  required: [WA]"),
    ]);
    let (code, text) = desk.jury();
    assert!(
        code == 0 && text.contains("other.hs is not run") && text.contains("odd/a.py: Wrong"),
        "{text}"
    );
    write_all(&desk.path("set/sums"), &[("submissions/wrong_answer/right.py", SUM)]);
    let (code, text) = desk.jury();
    assert!(code == 1 && text.contains("but the jury expects Wrong answer"), "{text}");
}

#[test]
fn domjudges_zip_is_a_package() {
    needs!("gcc");
    let desk = Desk::with(&[]);
    let files = [
        ("domjudge-problem.ini", "name = 'Sums'\ntimelimit='0.2'"),
        ("data/secret/1.in", "1 1"),
        ("data/secret/1.ans", "2"),
    ];
    fs::write(desk.path("A.zip"), hostile::zip(&files)).unwrap();
    write_all(
        desk.0.path(),
        &[("quick.c", &c_after("")), ("slow.c", &c_after("spin((void *)400)"))],
    );
    let ran = desk.command(&["A.zip", "quick.c", "slow.c", "--format", "json"]).output().unwrap();
    assert_eq!(
        crate::server::columns(&serde_json::from_slice(&ran.stdout).unwrap(), &["verdict"]),
        ["AC", "TLE"]
    );
}

#[test]
fn a_missing_answer_is_told() {
    needs!("python3");
    let desk = Desk::with(&[("data/secret/2.in", "1 1")]);
    assert!(String::from_utf8(desk.run("a.py", SUM).stderr).unwrap().contains("without 1 test"));
}

#[test]
fn a_package_with_the_line_ends_of_windows_fails_no_right_program() {
    needs!("python3");
    let desk = Desk::with(&[
        ("problem.yaml", "validator_flags: space_change_sensitive"),
        ("data/secret/1.in", "1 1\r\n"),
        ("data/secret/1.ans", "3\r\n"),
    ]);
    let length = "import os\nprint(len(os.read(0, 99)) - 1)";
    desk.assert_verdicts("a.py", &[(length, "AC")]);
    write_all(
        &desk.path("set/sums"),
        &[
            ("problem.yaml", "validation: custom"),
            ("output_validators/v/run", "#!/bin/sh\r\ncmp -s - $2 && exit 42\r\nexit 43\r\n"),
        ],
    );
    desk.assert_verdicts("a.py", &[(length, "AC"), (SUM, "WA")]);
}
