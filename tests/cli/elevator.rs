use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use serde_json::json;

use crate::support::{json, output, refused, run};

const RIDE: &str = "9\n1\n3\nv\n23\n58\nquiet\n";
const SCHEDULE: &str = "23:58 1 [v]\n00:00 1 [^]\n00:04 1 [v]\n00:06 1 [^]\n";

fn elevator(options: &str) -> Vec<&str> {
    ["elevator"].into_iter().chain(options.split_whitespace()).collect()
}

#[test]
fn options_and_seven_lines_give_the_same_schedule() {
    let options = "--steps 9 --floor 1 --top 3 --direction down --time 23:58 --quiet";
    assert_eq!(output(&elevator(options), ""), SCHEDULE);
    assert_eq!(output(&elevator(""), RIDE), SCHEDULE);
}

#[test]
fn a_ride_starts_in_the_lobby_at_midnight_unless_told_otherwise() {
    assert_eq!(
        output(&elevator("--steps 3 --top 1"), ""),
        "00:00 0 [^]\n00:01 1 [v]\n00:02 0 [^]\n"
    );
    assert_eq!(output(&elevator("--steps 0 --top 1"), ""), "");
}

#[test]
fn input_as_people_type_it_reads_the_same() {
    let utf16 = format!("\u{feff}{RIDE}");
    for typed in [
        "\u{feff}09\r\n\r\n 01 \r\n3\r\nV\r\n23\r\n58\r\nQuiet\r\n\r\n".into(),
        "9 1 3 down 23 58 QUIET".into(),
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>(),
    ] {
        assert_eq!(output(&elevator(""), typed), SCHEDULE);
    }
}

#[test]
fn an_error_names_the_line_and_the_field() {
    for (values, expected) in [
        ("-1 1 3 v 9 30 quiet", "line 1, number of steps: \"-1\""),
        ("99999999999999999999 1 3 v 9 30 quiet", "is too large"),
        ("9 4 3 v 9 30 quiet", "line 2, start floor: floor 4 is above"),
        ("9 0 0 v 9 30 quiet", "line 3, top floor: \"0\""),
        ("9 1 3 > 9 30 quiet", "line 4, direction: \">\""),
        ("9 1 3 v 24 30 quiet", "line 5, hour: \"24\""),
        ("9 1 3 v  9 60 quiet", "line 7, minute: \"60\""),
        ("9 1 3 v 9 30 loud", "line 7, detail: \"loud\""),
        ("9 1 3 v 9", "line 6: the input ends before the minute"),
        ("9 1 3 v 9 30 quiet 8", "line 8: \"8\" comes after"),
    ] {
        let message = refused(&elevator(""), values.replace(' ', "\n"));
        assert!(message.contains(expected), "{message}");
    }
    assert!(refused(&elevator(""), " ".repeat(1 << 20)).contains("too long"));
}

#[test]
fn wrong_options_are_named() {
    for (options, code, named) in [
        ("--quiet", 2, "--steps"),
        ("--steps 3", 2, "--top"),
        ("--steps 3 --top 2 ride.txt", 2, "[FILE]"),
        ("--steps 3 --top 2 --time 24:00", 2, "--time"),
        ("--steps 3 --top 2 --floor 3", 1, "--floor"),
        ("odds --top 0", 2, "--top"),
        ("odds --top 6 --cars 0", 2, "--cars"),
        ("odds --top 6 --floor -1", 2, "--floor"),
        ("plot --top 10000001", 1, "--top"),
    ] {
        let ran = run(&elevator(options), "");
        assert_eq!(ran.code, code, "{options}");
        assert!(ran.stderr.contains(named), "{}", ran.stderr);
    }
}

#[test]
fn endless_output_ends_quietly_when_its_reader_leaves() {
    for options in [
        "--steps 1000000000000000000 --top 9",
        "odds --top 1000000000000000000",
        "odds --top 1000000000000000000 --format csv",
        "odds --top 1000000000000000000 --format json",
    ] {
        let mut child = Command::new(env!("CARGO_BIN_EXE_upsolve"))
            .args(elevator(options))
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let pipe = child.stdout.take().unwrap();
        assert!(!BufReader::new(pipe).fill_buf().unwrap().is_empty());
        let ended = child.wait_with_output().unwrap();
        assert!(ended.status.success() && ended.stderr.is_empty(), "{ended:?}");
    }
}

#[test]
fn the_table_of_odds_runs_from_the_lobby_to_the_top() {
    insta::assert_snapshot!(output(&elevator("odds --top 4 --cars 2"), ""), @r"
    floor     down            up
        0    0.00%  0    100.00%  1
        1   62.50%  5/8   37.50%  3/8
        2   50.00%  1/2   50.00%  1/2
        3   37.50%  3/8   62.50%  5/8
        4  100.00%  1      0.00%  0
    ");
}

#[test]
fn odds_come_as_json_and_csv() {
    let one_floor = json(&elevator("odds --top 6 --floor 1 --cars 3"), "");
    assert_eq!(
        one_floor,
        json!({"floor": 1, "down": 35.0 / 54.0, "up": 19.0 / 54.0, "down_fraction": "35/54", "up_fraction": "19/54"})
    );
    assert_eq!(json(&elevator("odds --top 6 --cars 3"), "")[1], one_floor);
    assert_eq!(
        output(&elevator("odds --top 4 --floor 1 --format csv"), ""),
        "floor,down,up,down_numerator,up_numerator,denominator\n1,0.75,0.25,3,1,4\n"
    );
}

#[test]
fn a_plot_is_small_well_formed_and_states_its_odds() {
    for (options, up) in [
        ("--top 1 --floor 0", "2 of every 2 minutes (100.00%)"),
        ("--top 1", "0 of every 2 minutes (0.00%)"),
        ("--top 30", "2 of every 60 minutes (3.33%)"),
        ("--top 1000000", "2 of every 2,000,000 minutes (&lt;0.01%)"),
    ] {
        let svg = output(&elevator(&format!("plot {options}")), "");
        assert!(svg.contains(&format!("upwards: {up}")), "{svg}");
        assert!(svg.len() < 8000);
        let mut reader = quick_xml::Reader::from_str(&svg);
        while reader.read_event().unwrap() != quick_xml::events::Event::Eof {}
    }
}

#[test]
fn the_picture_in_the_manual_is_current() {
    let manual = include_str!("../../docs/images/elevator.svg");
    assert_eq!(output(&elevator("plot --top 6"), ""), manual);
}

#[test]
fn a_file_is_replaced_only_by_a_complete_plot() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("paradox.svg");
    let saving = |options| [elevator(options), vec!["-o", path.to_str().unwrap()]].concat();
    fs::write(&path, "old").unwrap();
    refused(&saving("plot --top 6 --floor 7"), "");
    assert_eq!(fs::read_to_string(&path).unwrap(), "old");
    assert_eq!(output(&saving("plot --top 6"), ""), "");
    assert_eq!(fs::read_to_string(&path).unwrap(), output(&elevator("plot --top 6"), ""));
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}
