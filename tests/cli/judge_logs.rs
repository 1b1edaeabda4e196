//! The files of ejudge, PCMS2, Yandex.Contest, PC² and Spotboard. The fixtures are one contest.

use std::fs;

use tempfile::TempDir;

use crate::ranklists::{assert_has, board, edited, xcpcio_with};
use crate::sources::zipped;
use crate::support::{json, output, refused, run};

const EJUDGE: &str = include_str!("../fixtures/judge_logs/ejudge.xml");
const PCMS: &str = include_str!("../fixtures/judge_logs/pcms.xml");
const YANDEX: &str = include_str!("../fixtures/judge_logs/yandex.xml");
const PC2: &str = include_str!("../fixtures/judge_logs/pc2.xml");
const SETUP: &str = include_str!("../fixtures/judge_logs/spotboard/contest.json");
const RUNS: &str = include_str!("../fixtures/judge_logs/spotboard/runs.json");
const SPRING: [&str; 2] = ["1 Bees 2 110", "2 Ants & Ёжики 1 30"];
const ONE_TRY_FREE: [&str; 2] = ["1 Bees 2 110", "2 Ants & Ёжики 1 10"];
const UNSOLVED: [&str; 2] = ["1 Bees 2 110", "2 Ants & Ёжики 0 0"];

fn archive(files: &[(&str, &str)]) -> Vec<u8> {
    zipped(files.iter().map(|&(name, text)| (name.to_owned(), text.into())))
}

fn spotboard(runs: &str) -> Vec<u8> {
    archive(&[("contest.json", SETUP), ("runs.json", runs)])
}

fn notes(input: impl AsRef<[u8]>) -> String {
    run(&["timeline"], input).stderr
}

#[track_caller]
fn assert_refused(input: impl AsRef<[u8]>, words: &str) {
    assert_has(&refused(&["timeline"], input), words);
}

/// The text without what lies from `start` up to the end of `end`.
fn without(text: &str, start: &str, end: &str) -> String {
    [text.split_once(start).unwrap().0, text.split_once(end).unwrap().1].concat()
}

#[test]
fn each_judge_gives_the_same_contest() {
    for (file, minutes, totals) in [
        (EJUDGE.into(), 180, 0),
        (PCMS.into(), 180, 2),
        (YANDEX.into(), 180, 0),
        (PC2.into(), 300, 2),
        (spotboard(RUNS), 180, 0),
    ] {
        assert_eq!(board(&[], &file), SPRING);
        assert_eq!(notes(&file), "");
        let report = json(&["check"], &file);
        assert_eq!(report["title"], "Spring Open");
        assert_eq!(report["duration_minutes"], minutes);
        assert_eq!(report["totals_compared"], totals);
    }
    for log in [EJUDGE, YANDEX] {
        assert_has(&output(&["convert", "--to", "clics"], log), "2024-04-06T10:00:00");
    }
}

#[test]
fn broken_xml_is_refused_with_its_line() {
    for log in [EJUDGE, PCMS, YANDEX, PC2] {
        let last_line = log.trim_end().rfind('\n').unwrap();
        assert_refused(&log[..last_line], "cut short");
        assert_refused(&log[..last_line + 4], "cut short");
        assert_refused(log.repeat(2), "a second document");
        assert_refused(format!("{}{}", &log[..last_line], "<a>".repeat(256)), "256 XML elements");
    }
    assert_refused(edited(EJUDGE, "\"420\"", "\"soon\""), "line 17: \"soon\" is not valid as time");
    assert_refused(edited(EJUDGE, " time=\"420\"", ""), "line 17: time is missing");
    assert_refused(edited(EJUDGE, "\"420\"", "420"), "line 17: an attribute");
    assert_refused(edited(EJUDGE, "<user id=\"12\"", "<user id=\"11\""), "listed twice");
    assert_refused(edited(PC2, "index=\"2\"", "index=\"7\""), "line 14: the problem \"7\"");
    assert_refused(edited(PC2, "attempts=\"3\"", "attempts=\"4000000000\""), "tries in one cell");
    assert_refused(edited(YANDEX, "userId=\"1", "userId=\"9"), "from the same contest");
    assert_eq!(board(&[], edited(EJUDGE, "&amp;", "&")), SPRING);
}

#[test]
fn contests_scored_by_points_are_refused() {
    for file in [
        edited(EJUDGE, "\"WA\"", "\"PT\"").into(),
        edited(EJUDGE, "\"OK\"", "\"OK\" score=\"100\"").into(),
        edited(PCMS, "penalty=\"110\" solved=\"2\"", "score=\"200\"").into(),
        edited(PCMS, "solved=\"2\"", "solved=\"0\" score=\"200\"").into(),
        edited(YANDEX, "\"TL\"", "\"TL\" score=\"37.5\"").into(),
        spotboard(&edited(RUNS, "\"Yes\"", "\"Yes\", \"score\": 4")),
    ] {
        assert_refused(file, "scored by points");
    }
    assert_eq!(board(&[], edited(YANDEX, "\"OK\"", "\"OK\" score=\"1.0\"")), SPRING);
    assert_eq!(board(&[], edited(PCMS, "solved=", "score=\"0\" solved=")), SPRING);
}

#[test]
fn a_file_saved_during_the_contest_says_so() {
    let stop = "stop_time=\"2024/04/06 13:00:00\" current_time=\"2024/05/01 09:00:00\"";
    for file in [
        edited(EJUDGE, stop, "current_time=\"2024/04/06 11:01:00\"").into(),
        edited(PCMS, "time=\"10800000\"", "time=\"3660000\"").into(),
        edited(YANDEX, "2024-05-01 09:00", "2024-04-06 11:01").into(),
        spotboard(&edited(RUNS, "10800", "3660")),
    ] {
        assert_has(&notes(file), "saved 1:01 into the contest");
    }
    assert_has(&notes(edited(PCMS, "frozen=\"no\"", "frozen=\"yes\"")), "frozen");
    assert_has(&notes(spotboard(&edited(RUNS, "false", "true"))), "no runs after 0:50");
}

#[test]
fn ejudge_has_its_own_codes() {
    let with = |status: &str| edited(EJUDGE, "\"WA\"", &format!("\"{status}\""));
    for status in ["SE", "SY", "WT", "PE", "ML"] {
        assert_eq!(board(&[], with(status)), SPRING, "{status}");
    }
    for status in ["IG", "DQ", "SV", "RJ", "SK", "CF", "AC", "PR", "PD", "EM", "OK\" hidden=\"yes"]
    {
        assert_eq!(board(&[], with(status)), ONE_TRY_FREE, "{status}");
    }
    assert_has(&notes(with("ZZ")), "unknown verdict");
}

#[test]
fn a_virtual_ejudge_user_has_a_clock_of_its_own() {
    let header = "user_id=\"12\" is_virtual=\"yes\" start_time=\"2024/04/06 10:10:00\"/>";
    let start = "<runs><run time=\"600\" status=\"VS\" user_id=\"12\"/>";
    for log in [edited(EJUDGE, "user_id=\"12\"/>", header), edited(EJUDGE, "<runs>", start)] {
        assert_eq!(board(&[], log)[0], "1 Bees 2 90");
    }
}

#[test]
fn the_internal_ejudge_log_has_ids_for_names() {
    let internal = without(EJUDGE, "<name>", "</problems>");
    assert_eq!(board(&[], &internal), ["1 12 2 110", "2 11 1 30"]);
    assert_eq!(json(&["timeline"], &internal)["solves"][2]["problem"], "C");
    assert_has(&notes(&internal), "external.xml");
    let exported =
        internal.replace("user_id=\"", "login=\"u").replace("prob_id=\"", "prob_short=\"P");
    assert_eq!(board(&[], &exported), ["1 u12 2 110", "2 u11 1 30"]);
    assert_eq!(json(&["timeline"], &exported)["solves"][2]["problem"], "P3");
}

#[test]
fn a_pcms_log_may_lack_verdicts_or_runs() {
    let with = |outcome| edited(PCMS, "wrong-answer", outcome);
    assert_eq!(board(&[], with("security-violation")), SPRING);
    for outcome in ["undefined", "fail"] {
        let log = edited(&with(outcome), "penalty=\"30\"", "penalty=\"10\"");
        assert_eq!(board(&[], &log), ONE_TRY_FREE);
        assert_eq!(run(&["check"], &log).code, 0);
    }
    let unnamed = edited(PCMS, " outcome=\"", " unread=\"");
    assert_eq!(board(&[], &unnamed), SPRING);
    assert_eq!(run(&["check"], &unnamed).code, 0);
    let summaries: String = PCMS.lines().filter(|line| !line.contains("<run")).collect();
    assert_eq!(board(&[], summaries), SPRING);
}

#[test]
fn one_of_several_pcms_contests_is_chosen() {
    let contest = &PCMS[PCMS.find("<contest").unwrap()..];
    let log = edited(PCMS, "</standings>", &contest.replace("Spring", "Autumn"));
    assert_refused(&log, "2: \"Autumn Open\"");
    assert_eq!(json(&["check", "--table", "2"], &log)["title"], "Autumn Open");
    assert_eq!(board(&["--table", "1"], &log), SPRING);
    assert_has(&refused(&["check", "--table", "3"], &log), "2 contests");
}

#[test]
fn yandex_users_and_verdicts_have_kinds() {
    let guest =
        edited(YANDEX, "loginName=\"Bees\"", "loginName=\"Bees\" participationType=\"VIRTUAL\"");
    assert_eq!(board(&["--official"], guest), ["1 Ants & Ёжики 1 30"]);
    for verdict in ["", "AC", "PCF", "IG"] {
        assert_eq!(board(&[], edited(YANDEX, "\"WA\"", &format!("\"{verdict}\""))), ONE_TRY_FREE);
    }
}

#[test]
fn a_pc2_cell_tells_how_many_tries_were_charged() {
    let ants = |file: &str| json(&["standings"], file)["rows"][1]["cells"].clone();
    assert_eq!(ants(PC2)[0]["attempts"], 2);
    let at_once = edited(PC2, "\"30\" solutionTime=\"10\"", "\"20\" solutionTime=\"-1\"");
    assert_eq!(ants(&at_once)[0]["minute"], 0);
    let cheaper = edited(&edited(PC2, "\"110\"", "\"90\""), "\"90\" solution", "\"70\" solution");
    let cheaper = edited(&cheaper, "\"30\"", "\"20\"");
    assert_eq!(board(&[], &cheaper), ["1 Bees 2 90", "2 Ants & Ёжики 1 20"]);
    assert_eq!(run(&["check"], &cheaper).code, 0);
    let frozen = edited(
        PC2,
        "\"0\" index=\"2\" isPending=\"false\"",
        "\"2\" index=\"2\" isPending=\"true\"",
    );
    assert_eq!(ants(&frozen)[1]["pending"], 2);
}

#[test]
fn spotboard_is_read_as_sites_keep_it() {
    let folder = "tests/fixtures/judge_logs/spotboard";
    assert_eq!(board(&[folder], ""), SPRING);
    let halves = ["runs", "contest"].map(|name| format!("{folder}/{name}.json"));
    assert_eq!(board(&[&halves[0], &halves[1]], ""), SPRING);
    assert_eq!(board(&[], spotboard(&format!("{{\"success\": true, \"data\": {RUNS}}}"))), SPRING);
    assert_eq!(board(&[], spotboard(&edited(RUNS, "\"id\": 11", "\"id\": 10"))), SPRING);
    assert_eq!(board(&[], spotboard(&edited(RUNS, "\"No", "\" No"))), SPRING);
    let site = [("index.html", "<html>"), ("config.js", ""), ("js/app.js", "")];
    let data = [("sample/contest.json", SETUP), ("sample/runs.json", RUNS), ("sample/a.json", "")];
    assert_eq!(board(&[], archive(&[site, data].concat())), SPRING);

    let rows = &json(&["standings"], spotboard(RUNS))["rows"];
    assert_eq!(
        [&rows[0]["affiliation"], &rows[1]["affiliation"]],
        ["Meadow College", "Hill University"]
    );
    let solve = "\"Yes\", \"submissionTime\": 10";
    assert_eq!(
        board(&[], spotboard(&edited(RUNS, solve, "null, \"submissionTime\": 10"))),
        UNSOLVED
    );
    let at_the_end = spotboard(&edited(RUNS, solve, "\"Yes\", \"submissionTime\": 180"));
    assert_eq!(board(&[], at_the_end)[1], "2 Ants & Ёжики 1 200");
}

#[test]
fn half_of_spotboard_says_what_is_missing() {
    for (name, half) in [("contest.json", SETUP), ("runs.json", RUNS)] {
        assert_refused(half, "contest.json and runs.json");
        assert_refused(archive(&[(name, half)]), "contest.json and runs.json");
    }
    assert_refused(spotboard(&RUNS[..200]), "runs.json, line 5");
}

#[test]
fn problem_packages_and_pdfs_are_named() {
    let package = archive(&[("problem.yaml", "name: Anthill"), ("data/secret/1.in", "1")]);
    for file in [
        package.clone(),
        archive(&[("a/domjudge-problem.ini", ""), ("a/notes.txt", "")]),
        archive(&[("a/problem.yaml", ""), ("b/problem.yaml", ""), ("contest.yaml", "")]),
        archive(&[("a/problem.yaml", ""), ("teams.tsv", ""), ("groups.tsv", "")]),
        archive(&[("contest.xml", "<contest/>"), ("problems/a/problem.xml", "")]),
        zipped(["a.zip", "b.zip"].map(|name| (name.to_owned(), package.clone()))),
        b"<problem short-name=\"anthill\"></problem>".into(),
    ] {
        assert_refused(file, "problem package");
    }
    assert_eq!(board(&[], archive(&[("a/problem.yaml", ""), ("log.xml", EJUDGE)])), SPRING);
    assert_refused(archive(&[("standings.pdf", "%PDF-1.7")]), "PDF");
}

#[test]
fn xcpcio_charges_what_its_board_charges() {
    let ants = |folder: TempDir| board(&[folder.path().to_str().unwrap()], "").remove(1);
    for (status, penalty) in
        [("SECURITY_VIOLATED", 10), ("partially correct", 10), ("je", 30), ("HACKED", 30)]
    {
        assert_eq!(ants(xcpcio_with("incorrect", status)), format!("2 Ants 1 {penalty}"));
    }
    assert_eq!(ants(xcpcio_with("420000", "650000")), "2 Ants 1 10");

    let in_minutes = xcpcio_with("millisecond", "second");
    let run = |status| {
        format!(r#"{{"team_id": 7, "problem_id": 0, "timestamp": 600, "status": "{status}"}}"#)
    };
    fs::write(in_minutes.path().join("run.json"), format!("[{}, {}]", run("WA"), run("AC")))
        .unwrap();
    assert_eq!(board(&[in_minutes.path().to_str().unwrap()], "")[0], "1 Bees 1 30");
}
