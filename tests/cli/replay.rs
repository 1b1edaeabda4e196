//! `upsolve replay` when its output is a pipe.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use crate::clics::{feed, judged};
use crate::support::{output, refused, run};

const BOARD: &str = "examples/scoreboard.html";

fn two_solves() -> String {
    feed(&[judged(1, "x", 10, "AC"), judged(2, "y", 200, "AC")])
}

/// Starts a replay, reads its first line and closes the pipe.
fn first_line(args: &[&str]) -> (String, Child) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_upsolve"));
    command.arg("replay").args(args);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdin.take().unwrap().write_all(two_solves().as_bytes()).unwrap();
    let mut line = String::new();
    BufReader::new(child.stdout.take().unwrap()).read_line(&mut line).unwrap();
    (line, child)
}

#[test]
fn it_prints_the_lines_of_timeline() {
    let timeline = output(&["timeline", BOARD], "");
    assert!(timeline.lines().count() > 3);
    assert_eq!(output(&["replay", BOARD, "--speed", "1000000"], ""), timeline);
}

#[test]
fn it_begins_at_a_time_and_keeps_to_a_team() {
    let later = output(&["timeline", "--team", "Y"], two_solves());
    for options in [["--at", "3:20"], ["--team", "Y"]] {
        let args = [&["replay", "--speed", "1000000x"], &options[..]].concat();
        assert_eq!(output(&args, two_solves()), later);
    }
}

#[test]
fn a_line_comes_out_while_the_next_still_waits() {
    let (line, mut child) = first_line(&["--at", "10", "--speed", "1"]);
    let is_waiting = child.try_wait().unwrap().is_none();
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(is_waiting);
    assert_eq!(line, output(&["timeline", "--team", "X"], two_solves()));
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    let ended = first_line(&["--at", "10", "--speed", "12000"]).1.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), &*String::from_utf8_lossy(&ended.stderr)), (Some(0), ""));
}

#[test]
fn a_bad_speed_or_an_unknown_team_is_refused() {
    for speed in ["0", "-1", "NaN", "inf", "fast"] {
        let ran = run(&["replay", BOARD, &format!("--speed={speed}")], "");
        assert!(ran.code == 2 && ran.stderr.contains("such as 60"), "{speed}: {}", ran.stderr);
    }
    assert!(refused(&["replay", BOARD, "--team", "nobody at all"], "").contains("no team matches"));
}
