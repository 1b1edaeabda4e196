use serde_json::json;

use crate::support::{json, output, run};

const EXAMPLE: &str = "examples/scoreboard.html";

#[test]
fn the_final_board_is_aligned_and_marks_first_solves() {
    insta::assert_snapshot!(output(&["standings", EXAMPLE], ""), @"
    Rank  Team             Solved  Penalty     A      B       C       D     E
       1  Null Pointers         4      509   1/9   2/47  *1/131  *3/262  4/--  Lakeside Institute
       2  Żubr & Sons           3      306  2/21   1/88   1/177       .  1/--  Politechnika Leśna
       3  Heap of Trouble       3      315  1/14  *1/38   4/203    2/--     .  Northfield University
       4  二分探索              2      158  *1/6  3/112    5/--       .     .  Minato College
       5  Greedy Geese          2      342  1/33   2/--   2/289       .     .  Lakeside Institute
       6  Off By One            1      114  3/74   6/--       .       .     .  Harbour Polytechnic
          Solved/tries         15            6/9   4/15    4/13     1/5   0/5
    ");
}

#[test]
fn an_earlier_board_shows_no_later_solve_and_no_untimed_try() {
    insta::assert_snapshot!(output(&["standings", EXAMPLE, "--at", "0:20"], ""), @"
    Rank  Team             Solved  Penalty     A    B    C    D    E
       1  二分探索              1        6  *1/6    .    .    .    .  Minato College
       2  Null Pointers         1        9   1/9    .    .    .    .  Lakeside Institute
       3  Heap of Trouble       1       14  1/14    .    .    .    .  Northfield University
       4  Greedy Geese          0        0     .    .    .    .    .  Lakeside Institute
       4  Off By One            0        0     .    .    .    .    .  Harbour Polytechnic
       4  Żubr & Sons           0        0     .    .    .    .    .  Politechnika Leśna
          Solved/tries          3            3/3  0/0  0/0  0/0  0/0
    ");
}

#[test]
fn colour_is_for_terminals_only() {
    assert!(!output(&["standings", EXAMPLE], "").contains('\x1b'));
    let mut forced = assert_cmd::cargo_bin_cmd!("upsolve");
    let forced =
        forced.args(["standings", EXAMPLE]).env_remove("NO_COLOR").env("CLICOLOR_FORCE", "1");
    assert!(String::from_utf8(forced.output().unwrap().stdout).unwrap().contains("\x1b[32m2/47"));
}

#[test]
fn unofficial_teams_are_marked_or_left_out() {
    let sheet =
        "Team,Official,Solved,Penalty,A,B\nGuests,no,2,50,1/20,1/30\nHosts,yes,1,45,2/25,1+2?\n";
    let board = output(&["standings"], sheet);
    assert!(board.contains("1  Guests (unofficial)") && board.contains("1+2?"), "{board}");
    let rows = &json(&["standings", "--official"], sheet)["rows"];
    assert_eq!((rows.as_array().unwrap().len(), &rows[0]["rank"]), (1, &json!(1)));
    assert_eq!(
        rows[0]["cells"][0],
        json!({"minute": 25, "attempts": 2, "pending": 0, "first": true})
    );
}

#[test]
fn the_rule_is_inferred_from_the_totals_and_options_override_it() {
    let sheet =
        "Team,Solved,Penalty,A,B\nAnts,2,110,3/20,2/60\nBees,1,55,2/45,\nCats,1,70,1/70,3/--\n";
    let report = json(&["check"], sheet);
    assert!(report["rule"].as_str().unwrap().starts_with("10 minutes a wrong try"), "{report}");
    assert_eq!(report["rule_origin"], "inferred from the totals");
    assert_eq!(json(&["standings", "--penalty", "20"], sheet)["rows"][0]["penalty"], 140);
}

#[test]
fn each_way_of_rounding_is_told_from_the_totals() {
    for (x, y, words) in [
        ("30", "31", "each solve rounded down"),
        ("31", "31", "the total rounded down"),
        ("0:31:40", "0:31:00", "seconds count"),
    ] {
        let sheet =
            format!("Team,Solved,Penalty,A,B\nX,2,{x},0:10:50,0:20:50\nY,2,{y},0:11:00,0:20:00\n");
        assert!(output(&["check"], sheet).contains(words), "{words}");
    }
}

#[test]
fn shared_printed_ranks_show_that_the_last_solve_breaks_no_tie() {
    for (second, ranks) in [(1, [1, 1]), (2, [1, 2])] {
        let sheet = format!(
            "Rank,Team,Solved,Penalty,A,B\n1,Y,2,60,1/30,1/30\n{second},X,2,60,1/10,1/50\n"
        );
        let rows = &json(&["standings"], sheet)["rows"];
        assert_eq!([&rows[0]["rank"], &rows[1]["rank"]], ranks);
    }
}

#[test]
fn check_says_how_a_board_was_read() {
    insta::assert_snapshot!(output(&["check", EXAMPLE], ""), @r#"
    Title    Lakeside Open 2026
    Format   scoreboard in HTML
    Cells    "21 2 tries" is a solve in minute 21 on try 2
    Size     6 teams, 5 problems, 15 solves
    Runs     47, of which 32 of unknown time and 0 pending
    Length   5:00 (stated by the file)
    Rule     20 minutes a wrong try, each solve rounded down, CE free, ties go to the earlier last solve (inferred from the totals)
    Totals   6 of 6 agree
    "#);
}

#[test]
fn check_fails_on_each_differing_total_and_gives_its_likely_cause() {
    let sound = (1..=8).map(|n| format!("Sound {n},2,{},2/{n}0,1/200\n", n * 10 + 220));
    let sheet = "Team,Solved,Penalty,A,B\n".to_owned()
        + &String::from_iter(sound)
        + "Lucky,1,70,3/50,\nPardoned,1,43,1/50,\nMiscounted,2,50,1/50,\n";
    let ran = run(&["check", "--format", "csv"], sheet);
    assert_eq!(ran.code, 1);
    insta::assert_snapshot!(ran.stdout, @r#"
    team,printed_solved,printed_penalty,solved,penalty,likely_cause
    Lucky,1,70,1,90,"1 rejection cost nothing, as a compile error often does"
    Pardoned,1,43,1,50,a jury's adjustment or a slip of -7 minutes
    Miscounted,2,50,1,50,the total or a cell was edited by hand
    "#);
}

#[test]
fn hidden_seconds_excuse_a_whole_board_but_not_one_slip() {
    let sheet = |extra: [u32; 5]| {
        let rows = (0..)
            .zip(extra)
            .map(|(n, extra)| format!("Team {n},3,{},1/2{n},2/90,1/100\n", 230 + n + extra));
        "Team,Solved,Penalty,A,B,C\n".to_owned() + &String::from_iter(rows)
    };
    assert_eq!(json(&["check"], sheet([1, 2, 0, 1, 1]))["hidden_seconds"], true);
    assert_eq!(run(&["check"], sheet([0, 1, 0, 0, 0])).code, 1);
}

#[test]
fn a_typed_penalty_outlasts_the_totals_of_the_final_board() {
    let folder = tempfile::tempdir().unwrap();
    let results = folder.path().join("final.csv");
    let board = "Team,Solved,Penalty,A,B\nX,2,330,2/50,3/250\nY,1,90,4/60,\nZ,1,80,2/70,\n";
    std::fs::write(&results, board).unwrap();
    let frozen = "Team,A,B\nX,2/50,0+3?\nY,4/60,\nZ,2/70,\n";
    let penalty = |options: &[&str]| {
        let args = ["standings", "--cells", "tries-first", "--results", results.to_str().unwrap()];
        json(&[&args, options].concat(), frozen)["rows"][0]["penalty"].take()
    };
    assert_eq!([penalty(&[]), penalty(&["--penalty", "20"])], [330, 360]);
}
