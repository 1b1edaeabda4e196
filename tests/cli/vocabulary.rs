//! Contests and the site understand the same words and the same replies.

use std::fs;
use std::time::{SystemTime, UNIX_EPOCH};

use serde_json::{Value, json};

use crate::server::{Server, output_in};
use crate::support::json;

const CONTEST: &str = "/api/v1/contests/1";

fn now() -> u64 {
    SystemTime::now().duration_since(UNIX_EPOCH).unwrap().as_secs()
}

/// A server with a contest of ann on problem 700A.
fn virtual_contest(start: u64) -> Server {
    let server = Server::empty();
    server
        .post("/api/v1/contests", &json!({"users": ["ann"], "problems": ["700A"], "start": start}));
    server
}

#[test]
fn what_the_sites_pages_print_is_a_verdict_in_a_practice() {
    let server = virtual_contest(now() - 3600);
    for (typed, code) in [
        ("Compile error", "CE"),
        ("Time limit", "TLE"),
        ("In queue", "?"),
        ("Restricted function", "RJ"),
        ("wrong answer on test 3", "WA"),
        ("free", "FREE"),
    ] {
        let run = json!({"team": "ann", "problem": "A", "verdict": typed});
        assert_eq!(server.post(&format!("{CONTEST}/runs"), &run)["verdict"], code);
    }
}

#[test]
fn codeforces_runs_cost_the_same_as_a_contest_and_through_the_site() {
    let start = now() - 3600;
    let run = |(minute, verdict): (u64, &str)| {
        json!({"id": minute, "contestId": 700, "creationTimeSeconds": start + minute * 60,
            "relativeTimeSeconds": minute * 60, "problem": {"contestId": 700, "index": "A"},
            "author": {"members": [{"handle": "ann"}]}, "verdict": verdict})
    };
    let runs =
        [(2, "REJECTED"), (3, "FAILED"), (4, "SKIPPED"), (5, "CRASHED"), (10, "OK")].map(run);
    let (reply, server) = (json!({"status": "OK", "result": runs}), virtual_contest(start));
    server.post("/api/v1/submissions", &reply);
    let score = |board: Value| ["penalty", "cells"].map(|key| board["rows"][0][key].clone());
    let as_contest = score(json(&["standings"], reply.to_string()));
    assert_eq!(as_contest[0], 30);
    assert_eq!(score(server.json(&format!("{CONTEST}/board"))), as_contest);
}

#[test]
fn a_posted_row_is_a_submission_whatever_else_it_holds_and_replaces_no_title() {
    let server = Server::empty();
    server.post("/api/v1/problems", &json!([{"problem": "100", "title": "Kites"}]));
    let row = json!({"id": 1, "time": 5, "user": "ann", "problem": "100", "verdict": "AC",
        "problem_title": "Other", "contestId": 7, "index": "A", "name": "x", "subs": 3});
    let reply = server.post("/api/v1/submissions", &json!([row]));
    assert_eq!(reply["new"], 1);
    assert!(reply["notes"][0].as_str().unwrap().starts_with("these columns were not read"));
    assert_eq!(server.json("/api/p/num/100")["title"], "Kites");
    let problems = fs::read_to_string("tests/fixtures/logs/uhunt-p.json").unwrap();
    server.write("POST", "/api/v1/submissions", &problems).error(400);
}

#[test]
fn a_posted_reply_is_stored_as_import_stores_it() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::on(&folder.path().join("posted.db"));
    for name in ["codeforces-status", "atcoder-submissions", "uhunt-p", "uhunt-subs-user"] {
        let path = fs::canonicalize(format!("tests/fixtures/logs/{name}.json")).unwrap();
        output_in(folder.path(), &["import", path.to_str().unwrap()]);
        let route = if name == "uhunt-p" { "/api/v1/problems" } else { "/api/v1/submissions" };
        server.post(route, &serde_json::from_slice(&fs::read(path).unwrap()).unwrap());
    }
    let export = |database| output_in(folder.path(), &["export", "--db", database]);
    assert!(export("upsolve.db").contains("codeforces.com"));
    assert_eq!(export("posted.db"), export("upsolve.db"));
}
