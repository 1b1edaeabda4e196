//! `upsolve next`, and the same advice over HTTP.

use serde_json::json;
use tempfile::TempDir;

use crate::server::{Server, submission};
use crate::support::{json, output, refused, run};

/// Three people went from 101 to 102. Marta has just solved 101, and Noor nothing yet.
const SOLVES: [(&str, &str); 12] = [
    ("ann", "205"),
    ("ann", "101"),
    ("ann", "102"),
    ("bo", "101"),
    ("bo", "102"),
    ("cy", "101"),
    ("cy", "102"),
    ("dee", "=1+1"),
    ("eli", "205"),
    ("fay", "205"),
    ("gus", "205"),
    ("marta", "101"),
];

struct Club {
    folder: TempDir,
    database: String,
}

impl Club {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let database = folder.path().join("club.db").display().to_string();
        let mut log = "id,time,user,problem,verdict\n1,1700000001,noor,300,WA\n".to_owned();
        for (id, (user, problem)) in (2..).zip(SOLVES) {
            log += &format!("{id},{},{user},{problem},AC\n", 1_700_000_000 + id);
        }
        output(&["import", "--db", &database, "-"], log);
        let titles = "problem,title,url\n102,Bins,https://judge.example/102\n";
        output(&["import", "--db", &database, "-"], titles);
        Self { folder, database }
    }

    fn next<'a>(&'a self, args: &[&'a str]) -> Vec<&'a str> {
        [&["next", "--db", &self.database], args].concat()
    }

    fn serve(&self) -> Server {
        Server::on(&self.folder.path().join("club.db"))
    }
}

#[test]
fn each_user_gets_a_table_with_reasons() {
    let club = Club::new();
    insta::assert_snapshot!(output(&club.next(&["marta", "noor"]), ""), @"
    Next for marta, who has solved 1
    Problem  Title  Solvers  Why
    102      Bins         3  each of the last 3 others to solve 101 went on to this
    205                   4  4 people have solved it
    =1+1                  1  1 person has solved it
    300                   0  nobody has solved it yet

    Next for noor, who has solved 0
    Problem  Title  Solvers  Why
    101                   4  4 people have solved it
    205                   4  4 people have solved it
    102      Bins         3  3 people have solved it
    =1+1                  1  1 person has solved it
    300                   0  nobody has solved it yet
    ");
}

#[test]
fn json_holds_each_reason_as_text_and_as_data() {
    let club = Club::new();
    let args = club.next(&["--count", "1", "--volume", "1", "marta"]);
    let expected = json!([{"user": "marta", "problems": [{
        "problem": "102", "title": "Bins", "url": "https://judge.example/102", "solvers": 3,
        "source": "main", "rating": null, "tags": [],
        "reason": "each of the last 3 others to solve 101 went on to this",
        "evidence": {"kind": "after", "problem": "101", "people": 3, "of": 3},
    }]}]);
    assert_eq!(json(&args, ""), expected);
}

#[test]
fn csv_keeps_a_formula_as_text() {
    let club = Club::new();
    let args = club.next(&["--by", "most-solved", "--format", "csv", "marta"]);
    insta::assert_snapshot!(output(&args, ""), @"
    user,problem,title,url,solvers,reason
    marta,205,,,4,4 people have solved it
    marta,102,Bins,https://judge.example/102,3,3 people have solved it
    marta,'=1+1,,,1,1 person has solved it
    marta,300,,,0,nobody has solved it yet
    ");
}

#[test]
fn a_mistyped_name_gets_the_near_ones_and_the_others_are_advised() {
    let club = Club::new();
    for typed in ["Martha", "matra", "mart"] {
        let args = club.next(&["zzzzzz", "ann", typed, "bo"]);
        let errors = refused(&args, "");
        assert!(errors.contains("\"zzzzzz\"") && errors.contains("did you mean \"marta\"?"));
        assert_eq!(run(&args, "").stdout, output(&club.next(&["ann", "bo"]), ""));
    }
    assert!(refused(&club.next(&["zzzzzz"]), "").contains("no user is named \"zzzzzz\""));
}

#[test]
fn a_volume_with_no_problems_and_a_count_of_none_are_refused() {
    let club = Club::new();
    assert!(refused(&club.next(&["--volume", "9", "ann"]), "").contains("volume 9"));
    assert_eq!(run(&club.next(&["--count", "0", "ann"]), "").code, 2);
}

#[test]
fn a_missing_database_is_not_made() {
    let folder = tempfile::tempdir().unwrap();
    let database = folder.path().join("typo.db");
    refused(&["next", "--db", database.to_str().unwrap(), "ann"], "");
    assert!(!database.exists());
}

#[test]
fn the_api_and_the_command_agree_as_submissions_arrive() {
    let club = Club::new();
    let server = club.serve();
    let offers_102 = || {
        let advice = server.json("/api/v1/users/marta/next");
        assert_eq!(advice, json(&club.next(&["marta"]), "")[0]);
        let mut problems = advice["problems"].as_array().unwrap().iter();
        problems.any(|it| it["problem"] == "102")
    };
    assert!(offers_102());
    server.submit(&[submission(50, "marta", "102", "AC", 0)]);
    assert!(!offers_102());
    server.submit(&[submission(50, "marta", "102", "WA", 0)]);
    assert!(offers_102());

    let asked = server.json("/api/v1/users/marta/next?by=most-solved&volume=2&count=1");
    let evidence = json!({"kind": "popular", "solvers": 4});
    assert_eq!(asked["problems"][0]["evidence"], evidence);
}

#[test]
fn the_api_refuses_in_json() {
    let club = Club::new();
    let server = club.serve();
    let error = |path: &str, status| server.get(&format!("/api/v1/users/{path}")).error(status);
    assert!(error("zed/next", 404).contains("\"zed\""));
    assert!(error("ann/next?count=1001", 400).contains("1000"));
    assert!(error("ann/next?by=luck", 400).contains("most-solved"));
}
