//! Several files as one contest, and gzipped ones.

use std::fs;
use std::io::Write;

use flate2::write::GzEncoder;
use serde_json::Value;

use crate::support::{Ran, run};

const HEADER: &str = "Rank,Team,A,B,Solved,Penalty\n";
const ROWS: [&str; 6] = [
    "1,Owls,1/10,2/50,2,80\n",
    "2,Larks,1/20,,1,20\n",
    "3,Jays,3/35,,1,55\n",
    "4,Wrens,2/40,1/--,1,60\n",
    "5,Doves,,3/55,1,95\n",
    "6,Terns,2/--,,0,0\n",
];

fn page(rows: &[&str]) -> Vec<u8> {
    [HEADER, &rows.concat()].concat().into()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn with_files(args: &[&str], files: &[(&str, Vec<u8>)]) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    let save = |(name, bytes): &(&str, Vec<u8>)| {
        fs::write(folder.path().join(name), bytes).unwrap();
        folder.path().join(name).to_str().unwrap().to_owned()
    };
    let paths = Vec::from_iter(files.iter().map(save));
    run(&Vec::from_iter(args.iter().copied().chain(paths.iter().map(String::as_str))), "")
}

const STANDINGS: &[&str] = &["standings", "--format", "json"];

#[test]
fn pages_in_any_order_are_the_whole_board_and_a_team_on_two_counts_once() {
    let whole = run(STANDINGS, page(&ROWS)).stdout;
    for cuts in [[0..3, 3..6], [3..6, 0..4], [0..5, 5..6], [0..6, 0..6]] {
        let [first, second] = cuts.clone().map(|rows| page(&ROWS[rows]));
        let ran = with_files(STANDINGS, &[("1.csv", first), ("2.csv.gz", gzip(&second))]);
        assert_eq!(ran.stdout, whole, "{cuts:?} {}", ran.stderr);
    }
}

#[test]
fn a_last_page_without_solves_is_read_like_the_first() {
    let page = |rows: &str| format!("#,Name,,A,B\n{rows}").into_bytes();
    let first = page("1,Owls,2 (80),1/10,2/50\n2,Larks,1 (20),1/20,\n3,Wrens,1 (60),2/40,1\n");
    let last = page("4,Terns,0 (0),9,\n5,Kites,0 (0),1,2\n");
    assert_eq!(run(STANDINGS, &last).code, 1);
    let ran = with_files(&["standings", "--team", "Terns"], &[("2.csv", last), ("1.csv", first)]);
    assert!(
        ran.stdout.contains("4  Terns              0        0  9/--"),
        "{}{}",
        ran.stdout,
        ran.stderr
    );
}

#[test]
fn a_page_saved_later_has_the_fuller_row_and_namesakes_stay_apart() {
    let later =
        page(&["1,Larks,1/20,1/200,2,220\n", "2,Owls,2/15,,1,35\n", "3,Kites,1/90,,1,90\n"]);
    let ran = with_files(STANDINGS, &[("1.csv", page(&ROWS[..2])), ("2.csv", later)]);
    let board: Value = serde_json::from_str(&ran.stdout).unwrap();
    let rows = board["rows"].as_array().unwrap().iter();
    let teams = Vec::from_iter(rows.map(|row| format!("{} {}", row["team"], row["penalty"])));
    assert_eq!(teams.join(" "), r#""Owls" 80 "Larks" 220 "Owls" 35 "Kites" 90"#);
    assert!(ran.stderr.contains("same name, as their results differ: \"Owls\""), "{}", ran.stderr);
}

#[test]
fn of_two_equal_rows_the_one_that_says_more_is_kept_in_either_order() {
    let marked = "Rank,Team,School,A,B,Solved,Penalty\n1,Larks,Hill,1/20,,1,20\nDQ,Owls,Lake,1/10,2/50,2,80\n";
    let mut files = [("1.csv", page(&ROWS)), ("2.csv", marked.into())];
    let board = with_files(&["standings"], &files).stdout;
    assert!(
        board.lines().count() == 8 && board.contains("Hill") && board.contains("Owls (disq"),
        "{board}"
    );
    files.reverse();
    assert_eq!(with_files(&["standings"], &files).stdout, board);
}

#[test]
fn different_contests_are_refused_with_the_file_and_the_cause() {
    let titled =
        |titles: &str| format!("Rank,Team,{titles},Solved,Penalty\n{}", ROWS[0]).into_bytes();
    let held_on = |day: &str| {
        let problem = r#"{"result": "AC", "time": [9, "min"]}"#;
        format!(r#"{{"contest": {{"startAt": "{day}T09:00:00Z"}}, "problems": [{{}}], "rows": [{{"user": {{"name": "{day}"}}, "statuses": [{problem}]}}]}}"#).into_bytes()
    };
    for (first, second, cause) in [
        (held_on("2025-03-01"), held_on("2026-03-01"), "held on 2026-03-01"),
        (page(&ROWS), titled("A,C"), "it has A, C, and they have A, B"),
        (
            titled("A: Kites,B: Moles"),
            titled("A: Maps,B: Ropes"),
            "\"Maps\" here, and \"Kites\" there",
        ),
        (page(&ROWS), page(&["1,Larks,2/5,,1,25\n", "2,Owls,1/99,,1,99\n"]), "other results here"),
    ] {
        let ran = with_files(&["timeline"], &[("1.csv", first), ("2.csv", second)]);
        assert_eq!(ran.code, 1, "{cause}");
        assert!(ran.stderr.contains("2.csv: ") && ran.stderr.contains(cause), "{}", ran.stderr);
    }
}

#[test]
fn the_parts_of_a_package_may_be_named_one_by_one_and_gzipped() {
    let parts = [
        ("config.json", r#"{"problem_id": ["A"]}"#.into()),
        ("team.json.gz", gzip(br#"{"1": {"name": "Owls"}}"#)),
        (
            "run.json.gz",
            gzip(br#"[{"team_id": 1, "problem_id": 0, "timestamp": 600, "status": "AC"}]"#),
        ),
    ];
    assert_eq!(with_files(&["timeline"], &parts).stdout, "4:50\tOwls\tA\t1\n");
}

#[test]
fn two_feeds_are_two_sites_and_not_one_package() {
    let feed = |rows| run(&["convert", "--to", "clics"], page(rows)).stdout.into_bytes();
    let feeds = [("event-feed.ndjson", feed(&ROWS[..2])), ("event-feed.json", feed(&ROWS[3..]))];
    assert!(with_files(&["check"], &feeds).stdout.contains(" 5 teams"));
}

#[test]
fn a_gzip_file_that_was_cut_short_is_refused() {
    let packed = gzip(&page(&ROWS));
    let ran = run(STANDINGS, &packed[..packed.len() - 12]);
    assert!(ran.code == 1 && ran.stderr.contains("all of it was copied"), "{}", ran.stderr);
}
