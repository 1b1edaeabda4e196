//! `upsolve convert`: what each export keeps, what it says, and where it writes.

use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use crate::ranklists::{DAT, SRK, assert_has, board, edited, xcpcio_with};
use crate::support::{json, output, refused, run};

const TARGETS: [&str; 5] = ["clics", "srk", "ghost", "vjudge", "csv"];

struct Converted {
    bytes: Vec<u8>,
    notes: String,
}

#[track_caller]
fn convert(to: &str, options: &[&str], input: &str) -> Converted {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("out");
    let ran = run(&[&["convert", "--to", to, "-o", text(&path)], options].concat(), input);
    assert_eq!((ran.code, &*ran.stdout), (0, ""), "{to}: {}", ran.stderr);
    Converted { bytes: fs::read(path).unwrap(), notes: ran.stderr }
}

fn text(path: &Path) -> &str {
    path.to_str().unwrap()
}

/// A `.dat` file of two problems, from names and `@s` records.
fn dat(names: &[&str], runs: &[&str]) -> String {
    let teams = (1..).zip(names).map(|(id, name)| format!("@t {id},0,1,\"{name}\"\n"));
    let runs = runs.iter().map(|run| format!("@s {run}\n"));
    let header = "@contest Open\n@contlen 300\n@p A,A,20,0\n@p B,B,20,0\n".to_owned();
    [header].into_iter().chain(teams).chain(runs).collect()
}

#[test]
fn a_final_board_becomes_a_ghost_file() {
    let page = "Team,Solved,Penalty,A,B\nAnts,1,160,4/100,\nBees,0,0,,1/--\n";
    let ghost = convert("ghost", &[], page);
    let expected = "\x1a\n@contest \"Contest\"\n@contlen 300\n@problems 2\n@teams 2\n@submissions 5\n\
                    @p A,\"A\",20,0\n@p B,\"B\",20,0\n@t 1,0,1,\"Ants\"\n@t 2,0,1,\"Bees\"\n\
                    @s 1,A,1,5999,RJ\n@s 1,A,2,5999,RJ\n@s 1,A,3,5999,RJ\n@s 1,A,4,6000,OK\n@s 2,B,1,17999,RJ\n";
    assert_eq!(String::from_utf8_lossy(&ghost.bytes), expected);
    assert_has(
        &ghost.notes,
        "made up: the title (\"Contest\"); the length (5:00); the times of 4 runs",
    );
    assert_has(&ghost.notes, "the standings of 2 teams are identical");
}

#[test]
fn a_table_of_totals_is_refused_for_want_of_solve_times() {
    let page = "Rank,Team,Solved,Penalty\n1,Ants,3,160\n2,Bees,1,20\n";
    assert_has(&refused(&["convert", "--to", "ghost"], page), "time");
}

#[test]
fn a_cell_keeps_its_tries_and_penalty_in_every_export() {
    for to in TARGETS {
        let copy = convert(to, &[], SRK).bytes;
        assert_eq!(board(&[], &copy), ["1 Bees 2 110", "2 Ants 1 30"], "{to}");
        assert_eq!(json(&["timeline"], &copy)["solves"][2]["attempts"], 3, "{to}");
    }
}

#[test]
fn srk_leaves_tries_of_unknown_time_untimed() {
    let srk = convert("srk", &[], SRK);
    let list: Value = serde_json::from_slice(&srk.bytes).unwrap();
    let solved = json!({"result": "FB", "time": [50, "min"], "tries": 3});
    assert_eq!(list["rows"][0]["statuses"][1], solved);
    assert_eq!(list["rows"][1]["statuses"][1], json!({"result": "RJ", "tries": 8}));
    assert_eq!(srk.notes, "note: read back and rescored: the standings of 2 teams are identical\n");
}

#[test]
fn a_compile_error_costs_after_export_what_it_cost_before() {
    let file = dat(&["X", "Y"], &["1,A,1,300,CE", "1,A,2,600,OK", "2,B,1,6000,OK"]);
    for to in TARGETS {
        assert_eq!(board(&[], convert(to, &[], &file).bytes)[0], "1 X 1 10", "{to}");
        let charged = convert(to, &["--free", "none"], &file);
        assert_eq!(board(&[], charged.bytes)[0], "1 X 1 30", "{to}");
    }
    assert_has(&convert("ghost", &[], &file).notes, "not kept: 1 run that cost nothing");
}

#[test]
fn every_rounding_keeps_its_penalties() {
    let runs = ["1,A,1,650,OK", "2,A,1,660,OK", "2,B,1,1200,OK", "1,B,1,1250,OK"];
    let file = dat(&["X", "Y"], &runs);
    for (rounding, x, y) in
        [("down", 30, 31), ("total-down", 31, 31), ("seconds", 31, 31), ("up", 32, 31)]
    {
        for to in TARGETS {
            let copy = convert(to, &["--rounding", rounding], &file);
            let mut scores: Vec<_> =
                board(&[], copy.bytes).iter().map(|row| row[2..].to_owned()).collect();
            scores.sort();
            assert_eq!(scores, [format!("X 2 {x}"), format!("Y 2 {y}")], "{rounding} to {to}");
        }
    }
    let srk = convert("srk", &["--rounding", "seconds"], &file);
    assert_eq!(board(&[], srk.bytes), ["1 Y 2 31", "2 X 2 31"]);
    let ghost = convert("ghost", &["--rounding", "total-down"], &file);
    assert_has(&ghost.notes, "1 solve moved to the next whole minute");
}

#[test]
fn a_rank_that_changes_is_named() {
    let runs = ["1,A,1,600,OK", "2,A,1,1800,OK", "2,B,1,1800,OK", "1,B,1,3000,OK"];
    let srk = convert("srk", &[], &dat(&["X", "Y"], &runs));
    assert_has(&srk.notes, "changes 1 rank; \"X\" goes from 2 to 1");
}

#[test]
fn a_format_that_would_change_penalties_is_written_only_on_request() {
    let args = ["convert", "--to", "vjudge", "--penalty", "10"];
    assert_has(&refused(&args, DAT), "\"Bees\" goes from 2 solved in 90 to 2 solved in 110");
    assert_eq!(run(&args, DAT).stdout, "");
    let forced = convert("vjudge", &["--penalty", "10", "--allow-changes"], DAT);
    assert_has(&forced.notes, "changes the results of 2 of 2 teams");
}

#[test]
fn unofficial_teams_stay_unofficial_or_the_loss_is_told() {
    for to in TARGETS {
        let copy = convert(to, &[], DAT);
        if to == "vjudge" {
            assert_has(&copy.notes, "the unofficial mark of 1 team");
        } else {
            assert_eq!(board(&["--official"], copy.bytes), ["1 Ants 1 30"], "{to}");
        }
    }
}

#[test]
fn what_a_ghost_file_cannot_hold_is_listed() {
    let frozen = edited(SRK, r#""RJ", "time": [0, "s"]"#, r#""?""#);
    let notes = convert("ghost", &[], &edited(&frozen, "Bees", r#"The \"Bees\""#)).notes;
    for part in [
        "the start",
        "the freeze",
        "the affiliation of 1 team",
        "8 pending runs",
        "to \"The “Bees”\"",
    ] {
        assert_has(&notes, part);
    }
}

#[test]
fn ghosts_that_share_a_name_are_told_apart_by_affiliation() {
    let ghost = convert("ghost", &[], &edited(SRK, "Bees", "Ants"));
    assert_eq!(board(&[], ghost.bytes), ["1 Ants 2 110", "2 Ants (Hill College) 1 30"]);
}

#[test]
fn an_overtime_solve_stays_inside_the_written_length() {
    let file = edited(SRK, "[3, \"h\"]", "[50, \"min\"]");
    for to in ["clics", "srk", "ghost"] {
        let copy = convert(to, &[], &file);
        assert_eq!(board(&[], copy.bytes)[0], "1 Bees 2 110");
        assert_has(&copy.notes, "changed: the length, from 0:50 to 0:51");
    }
}

#[test]
fn names_survive_every_export() {
    let names =
        ["思考＿熊", "Cafe\u{301} 👩‍💻", "فريق (3)", "=SUM(A1), <b>&amp;", "back\\slash; 'x'"];
    let runs = Vec::from_iter((1..=5).map(|team| format!("{team},A,1,{},OK", team * 600)));
    let file = dat(&names, &Vec::from_iter(runs.iter().map(String::as_str)));
    for to in TARGETS {
        assert_eq!(board(&[], convert(to, &[], &file).bytes), board(&[], &file), "{to}");
    }
}

#[test]
fn five_thousand_teams_and_their_failed_tries_survive() {
    let names = Vec::from_iter((1..=5000).map(|team| format!("Team {team}")));
    let mut runs = vec!["5000,B,1,900,WA"; 8];
    runs.push("1,A,1,600,OK");
    let file = dat(&Vec::from_iter(names.iter().map(String::as_str)), &runs);
    for to in TARGETS {
        let report = json(&["check"], convert(to, &[], &file).bytes);
        assert_eq!([&report["teams"], &report["runs"]], [5000, 9], "{to}");
    }
}

#[test]
fn no_input_is_overwritten() {
    let folder = xcpcio_with("", "");
    let [file, link, runs] = ["a.dat", "b.dat", "run.json"].map(|name| folder.path().join(name));
    fs::write(&file, DAT).unwrap();
    fs::hard_link(&file, &link).unwrap();
    for args in [
        &[text(&file), "-o", text(&link)][..],
        &["--results", text(&file), "-o", text(&file)],
        &[text(folder.path()), "-o", text(&runs)],
    ] {
        let message = refused(&[&["convert", "--to", "srk"], args].concat(), "");
        assert_has(&message, "this is an input");
    }
    assert_eq!(fs::read_to_string(&file).unwrap(), DAT);
}

#[test]
fn a_failed_conversion_leaves_the_old_output() {
    let folder = tempfile::tempdir().unwrap();
    let out = folder.path().join("out");
    fs::write(&out, "old").unwrap();
    refused(&["convert", "--to", "vjudge", "--penalty", "7", "-o", text(&out)], DAT);
    assert_eq!(fs::read_to_string(&out).unwrap(), "old");
    let nowhere = folder.path().join("missing/out");
    assert_has(
        &refused(&["convert", "--to", "srk", "-o", text(&nowhere)], DAT),
        "cannot be written",
    );
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn links_and_permissions_outlive_a_replacement() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let [link, file, plain] = ["link", "file", "plain"].map(|name| folder.path().join(name));
    let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    symlink("file", &link).unwrap();
    fs::write(&plain, "").unwrap();
    output(&["convert", "--to", "srk", "-o", text(&link)], DAT);
    assert_eq!(mode(&file), mode(&plain));

    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    output(&["convert", "--to", "ghost", "-o", text(&link)], DAT);
    assert!(link.is_symlink());
    assert_eq!(mode(&file), 0o640);
    let piped = output(&["convert", "--to", "ghost", "-o", "/dev/stdout"], DAT);
    assert_eq!(fs::read_to_string(&file).unwrap(), piped);
}

#[test]
fn a_ghost_file_owns_up_to_its_made_up_times_and_loses_them_when_read() {
    let ghost = crate::support::run(&["convert", "examples/scoreboard.html", "--to", "ghost"], "");
    assert!(ghost.stderr.contains("made up: the times of 32 runs"), "{}", ghost.stderr);
    assert!(crate::support::output(&["check"], ghost.stdout).contains("32 of unknown time"));
}
