//! Judges' saved replies, problem tables and lists.

use super::*;

macro_rules! fixture {
    ($name:literal) => {
        include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/logs/", $name))
    };
}

fn summary(run: &Submission) -> String {
    let Submission { id, user, problem, runtime, memory_kb, language, .. } = run;
    let (verdict, runtime) = (run.verdict.site_code(), runtime.map(|it| it.0));
    format!("{id} {user} {problem} {verdict} {runtime:?} {memory_kb:?} {language:?}")
}

fn summaries(found: &Found) -> Vec<String> {
    found.submissions.iter().map(summary).collect()
}

#[test]
fn uhunt_history_is_read_through_its_problems() {
    assert_refused(fixture!("uhunt-subs-user.json"), "/api/p, and import it");
    let problems = read(fixture!("uhunt-p.json")).problems;
    assert_eq!(problems[0].title.as_deref(), Some("Counting Sheep"));
    assert_eq!(problems[0].time_limit, Some(Millis(3000)));
    let codes = problems.into_iter().map(|it| (it.uhunt_pid.unwrap(), it.code));
    let options = Options { uhunt_codes: codes.collect(), ..Options::default() };
    assert_eq!(
        summaries(&read_with(fixture!("uhunt-subs-user.json"), &options).unwrap()),
        [
            "9003 ann 101 PENDING Some(0) None Some(\"Python\")",
            "9001 ann 100 WA Some(230) None Some(\"ANSI C\")",
            "9002 ann 100 AC Some(120) None Some(\"C++11\")",
        ]
    );
    let object = r#"[{"sid":7,"uid":3,"pid":37,"ver":90,"lan":2,"run":40,"mem":0,"rank":1,
        "sbt":1700000000,"name":"Bo Ek","uname":"bo"}]"#;
    let found = read_with(object, &options).unwrap();
    assert_eq!(summaries(&found), ["7 bo 101 AC Some(40) None Some(\"Java\")"]);
}

#[test]
fn uhunt_book_is_a_list_named_for_its_edition() {
    assert_refused(fixture!("uhunt-cpbook-3.json"), "NameList");
    let options = Options { file_stem: Some("cpbook-3".into()), ..Options::default() };
    let list = &read_with(fixture!("uhunt-cpbook-3.json"), &options).unwrap().lists[0];
    assert_eq!(list.name, "cp3");
    assert_eq!(list.sections[0].headings, ["Basics", "Loops", "Easy"]);
    assert_eq!(list.sections[0].problems, [("100".into(), false), ("101".into(), true)]);
}

#[test]
fn codeforces_status_brings_titles_and_links() {
    let found = read(fixture!("codeforces-status.json"));
    assert_eq!(
        summaries(&found),
        [
            "503 cy 12B PENDING Some(0) Some(0) Some(\"Rust\")",
            "502/cy cy 100200A OTHER Some(15) Some(1) Some(\"Rust\")",
            "502/di di 100200A OTHER Some(15) Some(1) Some(\"Rust\")",
            "501 cy 12B AC Some(46) Some(400) Some(\"Rust\")",
        ]
    );
    assert_eq!(found.problems.len(), 2);
    assert_eq!(found.problems[0].title.as_deref(), Some("Tall Fences"));
    let link = found.problems[1].url.as_deref();
    assert_eq!(link, Some("https://codeforces.com/gym/100200/problem/A"));
    assert_refused(r#"{"status":"FAILED","comment":"handle: not found"}"#, "handle: not found");
}

#[test]
fn atcoder_times_are_milliseconds_and_titles_lose_their_letter() {
    assert_eq!(
        summaries(&read(fixture!("atcoder-submissions.json"))),
        [
            "701 di xyz001_a CE None None Some(\"Rust\")",
            "702 di xyz001_a AC Some(7) None Some(\"Rust\")",
        ]
    );
    let problem = &read(fixture!("atcoder-problems.json")).problems[0];
    assert_eq!(problem.title.as_deref(), Some("Two Kites"));
    let link = problem.url.as_deref();
    assert_eq!(link, Some("https://atcoder.jp/contests/xyz001/tasks/xyz001_a"));
}

#[test]
fn a_link_is_http_or_https() {
    let found = read("Code;Name;Link;Time limit\n100;Sheep;HTTPS://judge.example/100;2 s\n");
    let expected = ProblemInfo {
        code: "100".into(),
        title: Some("Sheep".into()),
        url: Some("https://judge.example/100".into()),
        time_limit: Some(Millis(2000)),
        ..ProblemInfo::default()
    };
    assert_eq!(found.problems, [expected]);
    for link in ["javascript://%0aalert(1)", "//judge.example", "data:text/html"] {
        assert_refused(format!("problem,url\n1,{link}"), "line 2, url");
    }
}

#[test]
fn a_list_reads_the_same_from_rows_and_from_an_object() {
    let rows = "list,chapter,problem,starred\nfall,Graphs,7,yes\nfall,Sums,8,\nfall,Graphs,9,no\n";
    let object = r#"{"list": "fall", "sections": [
        {"headings": ["Graphs"], "problems": [{"problem": "7", "starred": true}, 9]},
        {"headings": ["Sums"], "problems": ["8"]}]}"#;
    let lists = read(rows).lists;
    assert_eq!(lists[0].sections[0].problems, [("7".into(), true), ("9".into(), false)]);
    assert_eq!(lists, read(object).lists);
}
