//! A board ends as it was published, whatever its cells add up to.

use serde_json::{Value, json};

use crate::support::{json, output, refused, run};

const HEADER: &str = "Rank,Team,A,B,Solved,Penalty\n";
const OWLS_AND_LARKS: &str = "1,Owls,1/10,2/50,2,80\n2,Larks,1/20,,1,20\n";
/// One of the tries of Jays was waived, which puts them ahead of Wrens.
const WAIVED: &str = "3,Jays,3/35,,1,55\n4,Wrens,2/40,1/--,1,60\n5,Doves,,3/55,1,95\n";
const ZEROED: &str = "6,Crows,1/3,1/6,0,0\n";

fn board(rows: &[&str]) -> String {
    [HEADER, OWLS_AND_LARKS, &rows.concat()].concat()
}

fn results(options: &[&str], file: impl AsRef<[u8]>) -> String {
    let board = json(&[&["standings"], options].concat(), file);
    let result = |row: &Value| format!("{} {}", row["team"].as_str().unwrap(), row["penalty"]);
    Vec::from_iter(board["rows"].as_array().unwrap().iter().map(result)).join(", ")
}

const OFFICIAL: &str = "Owls 80, Larks 20, Jays 55, Wrens 60, Doves 95";
const RECOUNTED: &str = "Owls 80, Larks 20, Wrens 60, Jays 75, Doves 95";

#[test]
fn a_waived_try_counts_at_the_end_and_changes_no_cell() {
    let file = board(&[WAIVED]);
    assert_eq!([&[][..], &["--at", "5:00"]].map(|it| results(it, &file)), [OFFICIAL; 2]);
    assert_eq!(
        [&["--recount"][..], &["--at", "4:59"]].map(|it| results(it, &file)),
        [RECOUNTED; 2]
    );
    assert_eq!(output(&["timeline"], &file), output(&["timeline", "--recount"], &file));

    let check = run(&["check", "--format", "json"], &file);
    let difference = &serde_json::from_str::<Value>(&check.stdout).unwrap()["differences"][0];
    assert_eq!((check.code, &difference["penalty"]), (1, &json!(75)));
    assert_eq!(difference["adjustment_seconds"], -1200);
}

#[test]
fn a_rule_that_the_user_gives_rescores_every_team() {
    let file = board(&[WAIVED]);
    assert!(results(&["--penalty", "10"], &file).contains("Wrens 50, Jays 55, Doves 75"));
    assert_eq!(results(&["--tie-break", "none", "--penalty", "20"], &file), OFFICIAL);
}

#[test]
fn a_total_that_the_boards_own_order_contradicts_is_a_slip() {
    let slip = "3,Wrens,2/40,1/--,1,60\n4,Jays,3/35,,1,57\n5,Doves,,3/55,1,95\n";
    assert_eq!(results(&[], board(&[slip])), RECOUNTED);

    // On a large board, one slip does not discredit the other totals.
    let field = (6..40).map(|rank| format!("{rank},Crew {rank},1/{0},,1,{0}\n", 100 + rank));
    let file = board(&[WAIVED, &String::from_iter(field), "40,Slips,1/270,,1,27\n"]);
    let results = results(&[], file);
    assert!(results.starts_with(OFFICIAL) && results.ends_with("Slips 270"), "{results}");
}

#[test]
fn a_last_row_does_not_win_by_a_total_that_its_place_contradicts() {
    let field = (6..20).map(|rank| format!("{rank},Crew {rank},1/{0},,1,{0}\n", 100 + rank));
    let file = board(&[WAIVED, &String::from_iter(field), "20,Crows,1/90,1/95,2,18\n"]);
    assert!(results(&[], &file).starts_with("Owls 80, Crows 185"));
    assert!(run(&["standings"], file).stderr.contains("Crows is listed last"));
}

#[test]
fn equal_teams_end_in_the_boards_order() {
    let file =
        [HEADER, "1,Owls,1/10,1/90,2,100\n2,Larks,1/50,1/50,2,100\n3,Jays,2/5,,1,25\n"].concat();
    assert!(results(&[], &file).starts_with("Owls"));
    assert!(results(&["--recount"], &file).starts_with("Larks"));
}

#[test]
fn a_mark_disqualifies_wherever_a_jury_would_write_it() {
    for (heading, usual, row, is_struck) in [
        ("Notes", "", "3,Crows (DQ),1/3,,1,3,", true),
        ("Notes", "", "3,Crows,1/3,,1,3,DQ (copying)", true),
        ("Disqualified", "no", "3,Crows,1/3,,1,3,TRUE", true),
        ("Notes", "", "These teams were disqualified:\n,Crows,1/3,,1,3,", true),
        ("Site", "BJ", "3,Crows,1/3,,1,3,DQ", false),
    ] {
        let file = format!(
            "{},{heading}\n{}{row}\n",
            HEADER.trim(),
            OWLS_AND_LARKS.replace('\n', &format!(",{usual}\n"))
        );
        let crows = &json(&["standings", "--team", "Crows"], &file)["rows"][0];
        assert_eq!(
            json!([crows["team"], crows["disqualified"]]),
            json!(["Crows", is_struck]),
            "{file}"
        );
        assert_eq!(output(&["check"], file).contains("disqualified"), is_struck);
    }
}

#[test]
fn seconds_that_the_cells_hide_order_close_teams() {
    let rows = "1,Owls,1/10,1/50,2,1:00:10\n2,Larks,1/30,1/30,2,1:01:20\n3,Wrens,1/40,,1,0:40:05\n\
                4,Jays,1/40,,1,0:40:45\n5,Doves,1/55,,1,0:55:30\n";
    let file = [HEADER, rows].concat();
    assert_eq!(results(&[], &file), "Owls 60, Larks 61, Wrens 40, Jays 40, Doves 55");
    assert_eq!(results(&[], output(&["convert", "--to", "csv"], &file)), results(&[], &file));
    assert_eq!(results(&["--recount"], &file), "Larks 60, Owls 60, Jays 40, Wrens 40, Doves 55");
}

#[test]
fn a_team_that_was_zeroed_and_placed_last_is_shown_and_counts_for_nothing() {
    let file = board(&[WAIVED, "6,Terns,,,0,0\n", ZEROED]);
    let standings = json(&["standings"], &file);
    let (first, last) = (&standings["rows"][0], &standings["rows"][6]);
    assert_eq!(first["cells"][0]["first"], true);
    assert_eq!(standings["problems"][1]["solved"], 2);
    assert_eq!(
        json!([last["team"], last["disqualified"], last["official_rank"], last["solved"]]),
        json!(["Crows", true, null, 0])
    );
    assert_eq!(last["cells"][0], json!({"minute": 3, "attempts": 1, "pending": 0, "first": false}));
    assert!(output(&["standings"], &file).contains("Crows (disqualified)"));
    assert!(!results(&["--official"], &file).contains("Crows"));
    assert!(results(&["--recount"], &file).starts_with("Crows 9"));
    assert!(refused(&["debrief", "--team", "Crows"], &file).contains("--recount"));
}

#[test]
fn totals_from_before_the_freeze_disqualify_nobody() {
    let stale = "3,Jays,3/35,1/250,1,75\n4,Wrens,1/260,,0,0\n5,Doves,,1/270,0,0\n";
    assert!(!output(&["standings"], board(&[stale])).contains("disqualified"));
}

#[test]
fn a_debrief_ends_at_the_official_rank_and_forgives_no_try_twice() {
    let page = output(&["debrief", "--team", "Jays"], board(&[WAIVED, ZEROED]));
    assert!(page.contains("<dt>Rank</dt><dd>3 "), "{page}");
    assert!(page.contains("cost 20 minutes"), "{page}");
    let delayed = board(&[&WAIVED.replace("1,55", "1,31")]);
    assert!(output(&["debrief", "--team", "Jays"], delayed).contains("cost 31 minutes"));
    let in_credit = board(&[WAIVED]).replace("1/20,,1,20", "1/20,,1,-5");
    assert!(output(&["debrief", "--team", "Larks"], in_credit).contains("<dt>Rank</dt><dd>2 "));
}

#[test]
fn an_export_keeps_the_official_result_or_says_that_it_cannot() {
    let file = board(&[WAIVED, ZEROED]);
    for format in ["srk", "csv"] {
        let copy = output(&["convert", "--to", format], &file);
        assert_eq!(results(&[], copy), format!("{OFFICIAL}, Crows 0"), "{format}");
    }
    for format in ["clics", "ghost"] {
        let ran = run(&["convert", "--to", format], &file);
        assert_eq!(results(&[], ran.stdout), RECOUNTED, "{format}");
        let said = ["1 team are not kept, which changes 2 ranks", "left out (\"Crows\")"];
        assert!(said.iter().all(|it| ran.stderr.contains(it)), "{}", ran.stderr);
    }
}

#[test]
fn the_final_board_brings_its_rulings_to_a_frozen_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("final.csv");
    std::fs::write(&path, board(&[WAIVED, ZEROED])).unwrap();
    let frozen = "Rank,Team,A,B,Solved,Penalty\n1,Crows,1/3,1/6,2,9\n2,Owls,1/10,2/50,2,80\n\
                  3,Larks,1/20,,1,20\n4,Wrens,2/40,1/--,1,60\n5,Jays,3/35,,1,75\n6,Doves,,?3,0,0\n";
    assert_eq!(
        results(&["--results", path.to_str().unwrap()], frozen),
        format!("{OFFICIAL}, Crows 0")
    );
}

#[test]
fn an_srk_cell_overrules_its_list_of_solutions() {
    let at = |minute: u32, result: &str| json!({"result": result, "time": [minute, "min"]});
    let statuses = json!([
        {"result": "AC", "time": [30, "min"], "tries": 2, "solutions": [at(10, "WA"), at(20, "WA"), at(30, "AC")]},
        {"result": "AC", "time": [50, "min"], "tries": 2, "solutions": [at(40, "FB"), at(50, "AC")]},
        {"result": "TLE", "tries": 3},
    ]);
    let file = json!({"contest": {}, "problems": [{}, {}, {}], "rows": [{"user": {"name": "Owls"}, "statuses": statuses}]});
    let cells = &json(&["standings"], file.to_string())["rows"][0]["cells"];
    let cells = [0, 1, 2].map(|at| json!([cells[at]["minute"], cells[at]["attempts"]]));
    assert_eq!(json!(cells), json!([[30, 2], [50, 2], [null, 3]]));
}
