//! srk, XCPCIO, `.dat` and Codeforces files. The fixtures are one contest in each format.

use std::fs;

use serde_json::{Value, json};

use crate::support::{json, output, refused, run};

pub const SRK: &str = include_str!("../fixtures/ranklists/spring.srk.json");
pub const DAT: &str = include_str!("../fixtures/ranklists/spring.dat");
pub const XCPCIO: &str = "tests/fixtures/ranklists/xcpcio";
const STANDINGS: &str = include_str!("../fixtures/ranklists/standings.json");
const SPRING: [&str; 2] = ["1 Bees 2 110", "2 Ants 1 30"];

/// Each row of the standings as "rank team solved penalty".
#[track_caller]
pub fn board(args: &[&str], stdin: impl AsRef<[u8]>) -> Vec<String> {
    let board = json(&[&["standings"], args].concat(), stdin);
    let line = |row: &Value| {
        let team = row["team"].as_str().unwrap();
        format!("{} {team} {} {}", row["rank"], row["solved"], row["penalty"])
    };
    board["rows"].as_array().unwrap().iter().map(line).collect()
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}

#[track_caller]
pub fn edited(text: &str, old: &str, new: &str) -> String {
    assert_has(text, old);
    text.replace(old, new)
}

/// A copy of the XCPCIO folder with one edit.
pub fn xcpcio_with(old: &str, new: &str) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for name in ["config.json", "team.json", "run.json"] {
        let text = fs::read_to_string(format!("{XCPCIO}/{name}")).unwrap();
        fs::write(folder.path().join(name), text.replace(old, new)).unwrap();
    }
    folder
}

/// A reply to contest.status, from (handle, participant type, problem, second, verdict).
fn status(runs: &[(&str, &str, &str, i64, &str)]) -> String {
    let newest_first = runs.iter().enumerate().rev();
    let result = newest_first.map(|(id, (handle, kind, problem, second, verdict))| {
        json!({
            "id": id, "contestId": 100900, "relativeTimeSeconds": second, "verdict": verdict,
            "problem": {"index": problem},
            "author": {"members": [{"handle": handle}], "participantType": kind},
        })
    });
    json!({"status": "OK", "result": result.collect::<Value>()}).to_string()
}

#[test]
fn each_format_gives_the_same_contest() {
    for (file, stdin) in [("-", SRK), ("-", DAT), ("-", STANDINGS), (XCPCIO, "")] {
        assert_eq!(board(&[file], stdin), SPRING);
        assert_eq!(board(&[file, "--official"], stdin), ["1 Ants 1 30"]);
        let report = json(&["check", file], stdin);
        assert_eq!(report["title"], "Spring Open");
        assert_eq!(report["duration_minutes"], 180);
    }
}

#[test]
fn start_freeze_affiliations_and_badges_are_read() {
    for (file, stdin) in [("-", SRK), (XCPCIO, "")] {
        let list = output(&["convert", file, "--to", "srk"], stdin);
        let list: Value = serde_json::from_str(&list).unwrap();
        assert_eq!(list["contest"]["startAt"], "2024-04-06T01:00:00Z");
        assert_eq!(list["contest"]["frozenDuration"], json!([30, "min"]));
        assert_eq!(list["rows"][1]["user"]["organization"], "Hill College");
        assert_eq!(list["rows"][1]["user"]["markers"], json!(["First year"]));
    }
}

#[test]
fn a_wrong_printed_total_fails_the_check() {
    for file in [edited(SRK, "[110,", "[111,"), edited(STANDINGS, "110", "111")] {
        assert_has(&refused(&["check"], file), "the totals of 1 team differ");
    }
}

#[test]
fn an_unknown_verdict_is_reported_and_costs_nothing() {
    let folder = xcpcio_with("incorrect", "XQ");
    let srk = edited(&edited(SRK, "\"WA\"", "\"XQ\""), "\"tries\": 2", "\"tries\": 1");
    let log =
        status(&[("Ants", "CONTESTANT", "A", 420, "XQ"), ("Ants", "CONTESTANT", "A", 650, "OK")]);
    for (file, stdin) in [
        ("-", edited(DAT, "WA", "XQ")),
        ("-", edited(&srk, "1800", "600")),
        ("-", log),
        (folder.path().to_str().unwrap(), String::new()),
    ] {
        assert_eq!(board(&[file, "--official"], &stdin), ["1 Ants 1 10"]);
        let notes = run(&["standings", file], &stdin).stderr;
        assert_has(&notes, "unknown verdict (\"XQ\") on 1 run");
    }
}

#[test]
fn srk_charges_an_unknown_verdict_that_its_cell_counts() {
    let file = edited(SRK, "\"WA\"", "\"Bad output\"");
    assert_eq!(board(&[], &file), SPRING);
    assert_eq!(json(&["check"], &file)["pending_runs"], 0);
}

#[test]
fn srk_adds_the_tries_that_a_cell_counts_but_does_not_list() {
    let file = edited(SRK, r#"{"result": "CE", "time": [5, "min"]},"#, "");
    let file = edited(&file, r#"{"result": "WA", "time": [7, "min"]},"#, "");
    assert_eq!(board(&[], file), SPRING);
}

#[test]
fn srk_totals_may_count_milliseconds() {
    let file = edited(SRK, r#", "timePrecision": "min""#, "");
    let file = edited(&file, r#"[1230, "s"]"#, r#"[1230900, "ms"]"#);
    let file = edited(&file, r#"[50, "min"]"#, r#"[3000900, "ms"]"#);
    let file = edited(&file, r#"[110, "min"]"#, r#"[6631800, "ms"]"#);
    let report = json(&["check"], edited(&file, "1800, \"s\"", "1850, \"s\""));
    assert_has(report["rule"].as_str().unwrap(), "seconds count");
}

#[test]
fn srk_without_solve_times_is_refused() {
    let totals = json!({
        "type": "general", "version": "0.3.12", "contest": {}, "problems": [],
        "rows": [{"user": {"name": "Ants"}, "score": {"value": 3}, "statuses": []}],
    });
    assert_has(&refused(&["timeline"], totals.to_string()), "totals, but no solve times");
    assert_has(&refused(&["timeline"], edited(SRK, "ICPC", "score")), "scored by points");
    let untimed = edited(SRK, r#""time": [1230, "s"], "#, "");
    assert_has(
        &refused(&["timeline"], untimed),
        "row 1 (\"Bees\"), problem A: the solve has no time",
    );
}

#[test]
fn a_bad_json_value_is_refused_with_its_place() {
    let message = refused(&["timeline"], edited(SRK, "[3, \"h\"]", "[3, \"hours\"]"));
    assert_has(&message, "line 7, column");
    let folder = xcpcio_with("420000", "null");
    assert_has(&refused(&["timeline", folder.path().to_str().unwrap()], ""), "run.json, line 3");
}

#[test]
fn a_claimed_count_of_tries_is_refused_past_the_limit() {
    let file = edited(SRK, "\"tries\": 8", "\"tries\": 4000000000");
    assert_has(&refused(&["timeline"], file), "more than");
}

#[test]
fn xcpcio_files_that_do_not_fit_together_are_refused() {
    let folder = xcpcio_with("millisecond", "second");
    let args = ["timeline", folder.path().to_str().unwrap()];
    assert_has(&refused(&args, ""), "submission_timestamp_unit");
    fs::write(folder.path().join("team.json"), r#"[{"id": "other"}]"#).unwrap();
    assert_has(&refused(&args, ""), "from the same contest");
    fs::remove_file(folder.path().join("team.json")).unwrap();
    assert_has(&refused(&args, ""), "has no team.json");
}

#[test]
fn a_failed_try_at_the_very_end_is_not_overtime() {
    let file = format!("{DAT}@s 4,B,1,10800,WA\n");
    assert_eq!(json(&["check"], &file)["runs"], 8);
    assert_has(&output(&["convert", "--to", "ghost"], &file), "@contlen 180\n");
}

#[test]
fn testsys_has_two_encodings_a_table_and_its_own_rule() {
    let table = " ID  Team      A  B   = Time  R\r\n 01  Ёжики 7... +1 +   2   51  1\r\n";
    let records = "\r\n@contest Весенний чемпионат школьников\r\n@contlen 300\r\n@state RESULTS\r\n\
                   @p A,Муравейник,20,0\r\n@p B,Пчелиный улей,20,0\r\n@t 01,0,1,\"Ёжики 7, \"в тумане\"\"\r\n\
                   @s 01,A,1,60,CE\r\n@s 01,A,2,650,OK\r\n@s 01,B,1,1250,OK\r\n";
    let file = |records: &str| {
        let (table, records) =
            (encoding_rs::IBM866.encode(table), encoding_rs::WINDOWS_1251.encode(records));
        [&table.0, &b"\x1a"[..], &records.0].concat()
    };
    assert_eq!(board(&[], file(records)), ["1 Ёжики 7, \"в тумане\" 2 51"]);
    assert_eq!(json(&["check"], file(records))["totals_compared"], 1);
    assert_has(&refused(&["check"], file(&edited(records, "1250", "9250"))), "differ");
    let forgiving = format!("{records}@comment @pragma IgnoreCE\r\n");
    assert_eq!(board(&[], forgiving), ["1 Ёжики 7, \"в тумане\" 2 31"]);
}

#[test]
fn a_dat_file_reads_the_same_however_it_was_saved() {
    let utf16 = format!("\u{feff}\x1a\n{DAT}");
    for file in [
        utf16.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        utf16.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        utf16.into_bytes(),
        format!("Spring ghosts\n\n{}\x1a", DAT.replace('\n', " \r\n\r\n")).into_bytes(),
        DAT.replace(',', ", ").into_bytes(),
        DAT.replace('\n', "\r").into_bytes(),
    ] {
        assert_eq!(board(&[], file), SPRING);
    }
}

#[test]
fn a_bad_dat_record_is_refused_with_its_line() {
    for (old, new, message) in [
        ("@s 4,A,1", "@s 5,A,1", "line 11: there is no team \"5\""),
        ("@s 4,A,1", "@s 4,Z,1", "line 11: there is no problem \"Z\""),
        (",420,", ",7:00,", "line 12: \"7:00\" is not a number of seconds"),
        ("@t 07", "@t 4", "line 9: the team \"4\" is declared twice"),
        (",3000,AC\n", ",30", "line 17: \"@s 07,B,3,30\" has too few fields"),
        ("@s 07,B,3,3000,AC\n", "", "ends after 6 of its 7 submissions"),
    ] {
        assert_has(&refused(&["timeline"], edited(DAT, old, new)), message);
    }
}

#[test]
fn codeforces_status_is_put_in_order_without_practice() {
    let log = status(&[
        ("Ants", "CONTESTANT", "B", 300, "COMPILATION_ERROR"),
        ("Ants", "CONTESTANT", "B", 650, "WRONG_ANSWER"),
        ("Ants", "CONTESTANT", "B", 650, "OK"),
        ("Ants", "PRACTICE", "A", 2147483647, "OK"),
        ("Ants", "VIRTUAL", "B", 60, "OK"),
    ]);
    assert_eq!(board(&[], &log), ["1 Ants 1 1", "2 Ants 1 30"]);
    assert_eq!(board(&["--official"], &log), ["1 Ants 1 30"]);
    assert_eq!(json(&["timeline"], &log)["problems"], json!(["A", "B"]));
}

#[test]
fn codeforces_failures_and_points_contests_are_refused() {
    let failed = r#"{"status":"FAILED","comment":"contestId: Contest with id 9 not found"}"#;
    let log = status(&[("Ants", "CONTESTANT", "A", 1, "OK"), ("Ants", "CONTESTANT", "B", 2, "OK")]);
    for (file, message) in [
        (edited(STANDINGS, "VIRTUAL", "Virtual"), "unknown variant"),
        (failed.to_owned(), "Contest with id 9 not found"),
        (edited(STANDINGS, "ICPC", "CF"), "scored by points"),
        (edited(&log, "\"index\"", "\"points\":500,\"index\""), "scored by points"),
        (log.replacen("100900", "100901", 1), "several contests"),
    ] {
        assert_has(&refused(&["timeline"], file), message);
    }
}
