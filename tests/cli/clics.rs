//! CLICS event feeds, scoreboards, packages and the XML feed.

use std::fs;

use serde_json::{Value, json};

use crate::support::{self, refused, run};

pub const PACKAGE: &str = "tests/fixtures/clics/package";

pub fn event(kind: &str, data: Value) -> String {
    format!("{{\"type\":\"{kind}\",\"id\":{},\"data\":{data}}}\n", data["id"])
}

fn settings(duration: &str) -> String {
    event("contest", json!({"id": "c", "duration": duration, "penalty_time": 20}))
}

/// A contest with problem A and teams X and Y, then these events.
pub fn feed(events: &[String]) -> String {
    let head = [
        settings("5:00:00"),
        event("problems", json!({"id": "a", "label": "A"})),
        event("teams", json!({"id": "x", "name": "X"})),
        event("teams", json!({"id": "y", "name": "Y"})),
    ];
    head.concat() + &events.concat()
}

fn submission(id: u32, team: &str, minute: u32) -> String {
    let time = format!("{}:{:02}:00.000", minute / 60, minute % 60);
    event(
        "submissions",
        json!({"id": id, "team_id": team, "problem_id": "a", "contest_time": time}),
    )
}

fn judgement(id: &str, submission: u32, verdict: &str) -> String {
    event(
        "judgements",
        json!({"id": id, "submission_id": submission, "judgement_type_id": verdict}),
    )
}

pub fn judged(id: u32, team: &str, minute: u32, verdict: &str) -> String {
    submission(id, team, minute) + &judgement(&id.to_string(), id, verdict)
}

/// Each row of the standings as "team solved penalty".
#[track_caller]
pub fn rows(args: &[&str], stdin: impl AsRef<[u8]>) -> Vec<String> {
    let board = support::json(&[&["standings"], args].concat(), stdin);
    let row =
        |it: &Value| format!("{} {} {}", it["team"].as_str().unwrap(), it["solved"], it["penalty"]);
    board["rows"].as_array().unwrap().iter().map(row).collect()
}

fn notes(stdin: &str) -> String {
    run(&["standings"], stdin).stderr
}

/// A copy of the package, with one file's text changed.
fn package_with(changed: &str, change: impl Fn(String) -> String) -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    for entry in fs::read_dir(PACKAGE).unwrap().map(Result::unwrap) {
        let text = fs::read_to_string(entry.path()).unwrap();
        let text = if entry.file_name() == changed { change(text) } else { text };
        fs::write(folder.path().join(entry.file_name()), text).unwrap();
    }
    folder
}

#[test]
fn a_judgement_of_a_submission_that_is_missing_is_noted() {
    let notes = notes(&feed(&[judged(1, "x", 10, "AC"), judgement("2", 2, "AC")]));
    assert!(notes.contains("left out 1 judgement whose submission"), "{notes}");
}

#[test]
fn envelope_order_layout_and_repeats_change_nothing() {
    let plain =
        feed(&[judged(1, "x", 10, "WA"), judged(2, "x", 10, "AC"), judged(3, "y", 20, "AC")]);
    let events: Vec<Value> = plain.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
    let each =
        |write: &dyn Fn(&Value) -> String| events.iter().map(|it| write(it) + "\n").collect();
    for feed in [
        plain.repeat(2),
        plain.lines().rev().collect::<Vec<_>>().join("\r\n\r\n"),
        each(&|it| {
            json!({"type": it["type"], "id": "e", "op": "update", "data": it["data"]}).to_string()
        }),
        each(&|it| {
            json!({"contest_id": "c", "endpoint": it["type"], "data": it["data"]}).to_string()
        }),
        each(&|it| format!("{it:#}")),
        json!(events).to_string(),
        format!("\u{feff}{plain}"),
    ] {
        assert_eq!(rows(&[], &feed), ["Y 1 20", "X 1 30"], "{feed}");
    }
}

#[test]
fn deletions_and_whole_collections_replace_what_was_there() {
    let runs = [judged(1, "x", 10, "WA"), judged(2, "x", 15, "AC")].concat();
    for deletion in [
        r#"{"type":"submissions","id":"1","data":null}"#,
        r#"{"type":"submissions","id":"2","op":"delete","data":{"id":"1"}}"#,
    ] {
        assert_eq!(rows(&[], feed(&[runs.clone(), deletion.into()]))[0], "X 1 15");
    }
    let teams = event("teams", json!([{"id": "x", "name": "X", "display_name": "Xenon"}]));
    assert_eq!(rows(&[], feed(&[runs, teams])), ["Xenon 1 35"]);
}

#[test]
fn a_rejudgement_replaces_the_verdict() {
    let with = |fields: Value| {
        let mut data = json!({"id": "2", "submission_id": 1, "judgement_type_id": "WA"});
        data.as_object_mut().unwrap().extend(fields.as_object().unwrap().clone());
        let first = json!({"id": "1", "submission_id": 1, "judgement_type_id": "AC",
            "start_time": "2024-03-02T10:00:00-05"});
        let first = event("judgements", first).repeat(3);
        rows(&[], feed(&[submission(1, "x", 10), first, event("judgements", data)])).remove(0)
    };
    assert_eq!(with(json!({})), "X 0 0");
    assert_eq!(with(json!({"current": false})), "X 1 10");
    assert_eq!(with(json!({"valid": false})), "X 1 10");
    assert_eq!(with(json!({"judgement_type_id": null})), "X 1 10");
    assert_eq!(with(json!({"start_time": "2024-03-02T14:59:00Z"})), "X 1 10");
}

#[test]
fn the_first_solve_follows_an_earlier_run_that_is_judged_later() {
    let first = |verdict| {
        let feed =
            feed(&[submission(1, "x", 10), judged(2, "y", 11, "AC"), judgement("1", 1, verdict)]);
        support::json(&["timeline"], feed)["solves"][0]["team"].clone()
    };
    assert_eq!(first("TLE"), "Y");
    assert_eq!(first("AC"), "X");
}

#[test]
fn hidden_teams_count_for_nothing() {
    let team = |id: &str, group| {
        event("teams", json!({"id": id, "name": id.to_uppercase(), "group_ids": [group]}))
    };
    for hiding in [
        event("teams", json!({"id": "x", "name": "X", "hidden": true})),
        team("x", "jury") + &event("groups", json!({"id": "jury", "hidden": true})),
        team("y", "main") + &event("contest", json!({"main_scoreboard_group_id": "main"})),
    ] {
        let feed = feed(&[judged(1, "x", 1, "AC"), judged(2, "y", 9, "AC"), hiding]);
        assert_eq!(rows(&[], &feed), ["Y 1 9"]);
        assert_eq!(notes(&feed), "");
    }
}

#[test]
fn the_feeds_flags_decide_what_a_verdict_costs() {
    let penalty = |id, flags: &[(bool, bool)]| {
        let declare = |&(solved, penalty)| {
            event("judgement-types", json!({"id": id, "solved": solved, "penalty": penalty}))
        };
        let types = flags.iter().map(declare).collect();
        rows(&[], feed(&[types, judged(1, "x", 5, id), judged(2, "x", 10, "AC")])).remove(0)
    };
    assert_eq!(penalty("CE", &[]), "X 1 10");
    assert_eq!(penalty("CE", &[(false, true)]), "X 1 30");
    assert_eq!(penalty("WA", &[(false, false)]), "X 1 10");
    assert_eq!(penalty("SV", &[(false, false)]), "X 1 10");
    assert_eq!(penalty("JE", &[(false, true)]), "X 1 10");
    assert_eq!(penalty("YES", &[(true, true)]), "X 1 5");
}

#[test]
fn an_unknown_verdict_is_reported_and_never_charged() {
    let mut events = vec![submission(1, "x", 10)];
    for verdict in ["WJ", "1/15"] {
        events.push(judgement("1", 1, verdict));
        let feed = feed(&events) + &judged(2, "x", 12, "AC");
        assert_eq!(rows(&[], &feed)[0], "X 1 12");
        assert!(notes(&feed).contains(&format!("verdict \"{verdict}\"")));
    }
    events.push(judgement("1", 1, "AC"));
    assert_eq!(rows(&[], feed(&events))[0], "X 1 10");
}

#[test]
fn the_last_duration_decides_which_runs_count() {
    let short = feed(&[settings("3:00:00"), judged(1, "x", 210, "AC")]);
    assert_eq!(rows(&[], &short)[0], "X 0 0");
    assert!(notes(&short).contains("1 run sent after the end at 3:00 (1 accepted)"));
    assert_eq!(rows(&[], short + &settings("4:00:00"))[0], "X 1 210");
}

#[test]
fn a_cut_line_is_named_and_the_rest_is_read() {
    let test_case = event("runs", json!({"id": "1", "judgement_type_id": "WA"}));
    let start = feed(&[test_case, submission(1, "x", 10)]);
    let last = judgement("1", 1, "AC");
    for cut in 1..last.len() - 1 {
        let cut_feed = start.clone() + &last[..cut];
        assert!(notes(&cut_feed).contains("cut short in line 7"), "{cut_feed}");
        assert_eq!(rows(&[], cut_feed + "\n" + &last)[0], "X 1 10");
    }
}

#[test]
fn a_broken_line_in_the_middle_is_refused_by_its_number() {
    let glued = r#"{"type":"runs","data":{"id":"#.to_owned() + &judgement("1", 1, "AC");
    for broken in [glued, "{\"type\":\"teams\",\n".into(), settings("five hours")] {
        let message = refused(&["timeline"], feed(&[broken, judged(2, "y", 9, "AC")]));
        assert!(message.contains("line 5"), "{message}");
    }
}

#[test]
fn feeds_without_results_are_refused() {
    let solve = judged(1, "x", 1, "AC");
    for (events, cause) in [
        (solve.clone() + &event("contest", json!({"scoreboard_type": "score"})), "by points"),
        (solve + &event("contest", json!({"id": "other"})), "second contest"),
        (String::new(), "no submissions"),
    ] {
        assert!(refused(&["timeline"], feed(&[events])).contains(cause), "{cause}");
    }
}

#[test]
fn each_form_of_scoreboard_gives_the_same_rows() {
    let row = |team: &str, total: Value, problem: &str, time: Value| {
        json!({team: 7, "score": {"num_solved": 1, "total_time": total}, "problems": [
            {problem: "B", "num_judged": 3, "solved": false, "time": ""},
            {problem: "A", "num_judged": 2, "solved": true, "time": time},
        ]})
    };
    let state = json!({"started": "2024-03-02T10:00:00Z", "ended": "2024-03-02T15:00:00Z"});
    for board in [
        json!({"rows": [row("team_id", json!(50), "problem_id", json!(30))]}),
        json!({"rows": [row("team_id", json!("0:50:00"), "problem_id", json!("0:30:00"))]}),
        json!([row("team", json!(50), "label", json!(30))]),
        json!({"state": state, "rows": [row("team_id", json!(3007), "problem_id", json!(1807))]}),
    ] {
        let board = board.to_string();
        assert_eq!(rows(&[], &board), ["7 1 50"]);
        assert_eq!(support::json(&["timeline"], &board)["problems"], json!(["A", "B"]));
        assert_eq!(support::json(&["check"], &board)["totals_compared"], 1);
    }
    let timeless = json!({"rows": [row("team_id", json!(50), "problem_id", json!(0))]});
    assert!(refused(&["timeline"], timeless.to_string()).contains("does not say when"));
}

#[test]
fn a_scoreboard_with_quoted_numbers_or_a_missing_id_reads_the_same() {
    let board = fs::read_to_string(format!("{PACKAGE}/scoreboard.json")).unwrap();
    let timeline = |board: &str| support::json(&["timeline"], board);
    for changed in [
        board.replacen("\"apples\"", "null", 1),
        board.replace(": 2,", ": \"2\",").replace(": 1,", ": 1.0,"),
    ] {
        assert_eq!(timeline(&changed), timeline(&board));
    }
}

#[test]
fn a_package_is_proved_by_its_scoreboard() {
    assert_eq!(rows(&[PACKAGE], ""), ["Ants 2 340", "Żubry 1 45"]);
    assert_eq!(rows(&[PACKAGE, "--official"], ""), ["Ants 2 340"]);
    assert!(support::output(&["check", PACKAGE], "").contains("2 of 2 agree"));
    let edited = package_with("scoreboard.json", |text| text.replace("340", "357"));
    assert!(refused(&["check", edited.path().to_str().unwrap()], "").contains("1 team"));
}

#[test]
fn a_fault_in_a_package_names_its_file() {
    let broken = package_with("teams.json", |text| text.replace("true", "yes"));
    let message = refused(&["timeline", broken.path().to_str().unwrap()], "");
    assert!(message.contains("teams.json") && message.contains("line 4"), "{message}");
}

#[test]
fn a_final_scoreboard_completes_frozen_judgements() {
    let first_four = |text: String| {
        let all: Vec<Value> = serde_json::from_str(&text).unwrap();
        json!(all[..4]).to_string()
    };
    let frozen = package_with("judgements.json", first_four);
    let path = frozen.path().to_str().unwrap();
    assert_eq!(rows(&[path], "")[0], "Ants 2 340");

    fs::remove_file(frozen.path().join("scoreboard.json")).unwrap();
    assert_eq!(rows(&[path], ""), ["Żubry 1 45", "Ants 1 50"]);
    let results = format!("{PACKAGE}/scoreboard.json");
    let at = |time| rows(&[path, "--results", &results, "--at", time], "").remove(0);
    assert_eq!([at("4:30:39"), at("4:30:40")], ["Żubry 1 45", "Ants 2 340"]);
}

#[test]
fn the_xml_feed_is_read_though_its_root_stays_open() {
    let xml = fs::read_to_string("tests/fixtures/clics/feed.xml").unwrap();
    assert_eq!(rows(&[], &xml), ["Ants & Żubry 1 210"]);
    assert_eq!(support::json(&["timeline"], &xml)["solves"][0]["problem"], "B");
    assert_eq!(notes(&xml), "");
    for tail in ["<ru", "<run><id>3"] {
        assert!(notes(&(xml.clone() + tail)).contains("cut short in line 17"));
    }
    assert!(refused(&["timeline"], xml.replace("60.5", "soon")).contains("line 9"));
}
