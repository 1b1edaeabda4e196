//! Every later version opens each release's database whole.
//!
//! The files in `fixtures/stored` are NEVER REGENERATED: they stand for the databases that users have.
//! If a change breaks these tests, it needs a migration. A new schema gets a file of its own, and the
//! script beside each records the commands that made it.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::Path;

use rusqlite::Connection;
use serde_json::json;
use tempfile::TempDir;

use crate::server::{Server, TOKEN, columns, output_in, submission};
use crate::site::{Site, codeforces_reply, codeforces_run};

const VERSION_2: &str = "tests/fixtures/stored/version-2.db";
const VERSION_5: &str = "tests/fixtures/stored/version-5.db";

const EXPORT: &str = r#"
{"problem":"100","time_limit_ms":3000,"title":"Counting Sheep","uhunt_pid":null,"url":"https://judge.example/100"}
{"problem":"101","time_limit_ms":null,"title":null,"uhunt_pid":null,"url":null}
{"problem":"fall-F","time_limit_ms":null,"title":null,"uhunt_pid":null,"url":null}
{"problem":"102","time_limit_ms":null,"title":"Untried","uhunt_pid":null,"url":null}
{"list":"autumn","sections":[{"headings":["Graphs","Paths","Easy"],"problems":[{"problem":"100","starred":true},{"problem":"101","starred":false}]},{"headings":["Strings"],"problems":[{"problem":"777","starred":false}]}]}
{"former_names":["ann"],"user":"anna"}
{"former_names":[],"user":"bo"}
{"former_names":[],"user":"Żaneta"}
{"id":1,"time":1772359500,"user":"anna","problem":"100","verdict":"WA","runtime_ms":40,"memory_kb":512,"language":"C++"}
{"id":2,"time":1772359800,"user":"anna","problem":"100","verdict":"AC","runtime_ms":120,"memory_kb":1024,"language":"C++"}
{"id":3,"time":1772360400,"user":"bo","problem":"100","verdict":"AC","runtime_ms":90,"memory_kb":2048,"language":"Rust"}
{"id":5,"time":1772361600,"user":"bo","problem":"101","verdict":"CE","runtime_ms":null,"memory_kb":null,"language":"Rust"}
{"id":6,"time":1772362200,"user":"bo","problem":"101","verdict":"AC","runtime_ms":0,"memory_kb":null,"language":"Rust"}
{"id":7,"time":1772442000,"user":"anna","problem":"101","verdict":"AC","runtime_ms":null,"memory_kb":null,"language":"Python"}
{"id":8,"time":1772443800,"user":"Żaneta","problem":"fall-F","verdict":"AC","runtime_ms":2500,"memory_kb":65536,"language":null}
{"id":9,"time":1772444400,"user":"Żaneta","problem":"100","verdict":"PENDING","runtime_ms":null,"memory_kb":null,"language":null}
"#;

fn copy_of(database: &str) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    fs::copy(database, folder.path().join("upsolve.db")).unwrap();
    folder
}

fn board(server: &Server, id: u32) -> Vec<String> {
    let board = server.json(&format!("/api/v1/contests/{id}/board"));
    columns(&board["rows"], &["rank", "team", "solved", "penalty"])
}

/// Returns the site's server.
fn assert_the_site_is_whole(folder: &Path) -> Server {
    assert_eq!(output_in(folder, &["export"]).trim(), EXPORT.trim(), "before it is migrated");
    let server = Server::in_folder(folder, &["serve"]);
    assert_eq!(output_in(folder, &["export"]).trim(), EXPORT.trim());
    let ranklist = columns(&server.json("/api/rank/1/9"), &["userid", "username", "ac", "nos"]);
    assert_eq!(ranklist, ["1 anna 2 3", "2 bo 2 3", "4 Żaneta 1 2"]);
    assert_eq!(server.json("/api/uname2uid/ann"), 1, "a former name");
    let problem = server.json("/api/p/num/100");
    let ranking = server.json(&format!("/api/p/rank/{}/1/9", problem["pid"]));
    assert_eq!(columns(&ranking, &["pid", "sid", "uname", "run"]), ["1 3 bo 90", "1 2 anna 120"]);

    server.submit(&[submission(50, "newcomer", "900", "WA", 0)]);
    assert_eq!(
        server.json("/api/uname2uid/newcomer"),
        5,
        "the removed user's id is not given again"
    );
    server
}

#[test]
fn version_2_opens_whole() {
    let folder = copy_of(VERSION_2);
    let server = assert_the_site_is_whole(folder.path());
    let keys = ["id", "title", "duration", "freeze", "ghosts", "teams"];
    let contests = [
        r#"1 Spring rehearsal 5:00:00 1:00:00 3 ["Owls","Larks"]"#,
        r#"2 Week 1 2:00:00 0:00:00 0 ["anna","bo"]"#,
    ];
    assert_eq!(columns(&server.json("/api/v1/contests"), &keys), contests);

    let desk = server.desk(1);
    assert_eq!(desk["key"], "1.iv1ADu3orsGDfqn_bHAWl990", "the coach's link still works");
    assert_eq!(
        desk["contest"]["clock"],
        json!({"at": "5:00:00", "at_ms": 18_000_000, "running": false, "speed": 2.0})
    );
    assert_eq!(
        desk["reveal"],
        json!({"shown": 2, "left": 2, "next": {"team": "Owls", "problem": "B"}})
    );
    assert_eq!(columns(&desk["teams"], &["name", "members"]), [r#"Owls []"#, r#"Larks ["t7"]"#]);
    assert_eq!(columns(&desk["problems"], &["label", "code"]), ["A null", "B bridges"]);
    let runs = [
        "entered 5 0 1 4:30:00 WA",
        "judge null 1 1 4:05:00 AC",
        "entered 4 0 0 0:25:00 AC",
        "judge null 1 1 0:21:30 TLE",
        "entered 3 0 0 0:12:00 CE",
    ];
    assert_eq!(columns(&desk["runs"], &["source", "id", "team", "problem", "at", "verdict"]), runs);
    assert_eq!(
        board(&server, 1),
        ["1 Bees 2 320", "2 Ants 1 20", "3 Owls 1 25", "4 Cats 1 90", "5 Larks 1 255"]
    );

    server.post("/api/v1/contests/1/reveal", &json!({"step": "all"}));
    assert_eq!(
        board(&server, 1),
        ["1 Ants 2 280", "2 Bees 2 320", "3 Owls 1 25", "4 Cats 1 90", "5 Larks 1 255"]
    );
    let debrief = server.get("/contests/1/debrief/our-1").body;
    assert!(debrief.contains("Anthill"), "a problem's title");
    let mut events =
        BufReader::new(server.stream("/contests/1/events")).lines().map(Result::unwrap);
    let whole_board = events.find(|line| line.starts_with("data:")).unwrap();
    for ghost in [r#"["Ants","Hill College",null]"#, r#"["Cats",null,"unofficial"]"#] {
        assert!(whole_board.contains(ghost), "{whole_board}");
    }
    server.post("/api/v1/contests/1/clock", &json!({"at": "0:30"}));
    assert_eq!(
        board(&server, 1),
        ["1 Ants 1 20", "2 Owls 1 25", "3 Bees 0 0", "3 Cats 0 0", "3 Larks 0 0"]
    );
    server.write("POST", "/api/v1/contests/1/reopen", "");
    let run = json!({"team": "Owls", "problem": "A", "verdict": "WA"});
    assert_eq!(
        server.post("/api/v1/contests/1/runs", &run)["id"],
        7,
        "an undone run's id is not given again"
    );
    let again = json!({"team": "Owls", "problem": "B", "verdict": "WA", "tag": "late"});
    assert_eq!(server.post("/api/v1/contests/1/runs", &again)["id"], 5, "a run keeps its tag");

    assert_eq!(board(&server, 2), ["1 bo 2 90", "2 anna 1 30"]);
    let plan = json!({"users": ["bo"], "problems": ["100"]});
    assert_eq!(server.post("/api/v1/contests", &plan)["id"], 4, "nor is a deleted contest's");
}

#[test]
fn a_practice_of_version_2_is_read_as_it_is_and_locked_if_it_was_revealed() {
    let folder = copy_of(VERSION_2);
    let standings = output_in(folder.path(), &["standings", "upsolve.db#2", "--format", "csv"]);
    assert!(standings.contains("bo,") && standings.contains(",2,90,"), "{standings}");
    assert!(fs::read(folder.path().join("upsolve.db")).unwrap() == fs::read(VERSION_2).unwrap());

    let database = Connection::open(folder.path().join("upsolve.db")).unwrap();
    database
        .execute_batch(
            r#"UPDATE contests SET revealed = '{"cells": [], "is_all": true}' WHERE id = 1"#,
        )
        .unwrap();
    drop(database);
    let server = Server::in_folder(folder.path(), &["serve"]);
    assert_eq!(columns(&server.json("/api/v1/contests"), &["locked"]), ["true", "false"]);
    assert_eq!(server.desk(1)["run_count"], 5);
}

#[test]
fn the_practices_of_version_2_join_the_season_by_team_name() {
    let folder = copy_of(VERSION_2);
    let json = |command: &[&str]| -> serde_json::Value {
        serde_json::from_str(&output_in(folder.path(), &[command, &["--format", "json"]].concat()))
            .unwrap()
    };
    let roster = || columns(&json(&["team", "list"]), &["team", "members"]);
    assert_eq!(
        roster(),
        ["Larks []", "Owls []"],
        "not the virtual contest's users, nor the judge's t7"
    );
    let server = Server::in_folder(folder.path(), &["serve"]);
    server.post("/api/v1/contests/1/reveal", &json!({"step": "all"}));
    let results =
        columns(&json(&["season"])["teams"][1]["results"], &["contest", "rank", "field", "solved"]);
    assert_eq!(results, ["Spring rehearsal 3 3 1"]);
    let link = output_in(folder.path(), &["team", "link", "Owls"]);
    server.write("DELETE", "/api/v1/contests/1", "");
    assert_eq!(
        output_in(folder.path(), &["team", "link", "Owls"]),
        link,
        "the roster outlasts its practice"
    );
}

/// Version 1 is version 2 without contests.
#[test]
fn version_1_is_migrated_whole() {
    let folder = copy_of(VERSION_2);
    let database = Connection::open(folder.path().join("upsolve.db")).unwrap();
    let tables = ["contests", "contest_fields", "contest_clocks", "contest_runs"];
    let drops = tables.map(|table| format!("DROP TABLE {table};")).concat();
    database.execute_batch(&format!("{drops} PRAGMA user_version = 1; VACUUM")).unwrap();
    let first_step = Connection::open_in_memory().unwrap();
    first_step.execute_batch(include_str!("../../src/store/schema.sql")).unwrap();
    let schema = |database: Connection| -> String {
        let query = "SELECT group_concat(sql ORDER BY name) FROM sqlite_schema WHERE name != 'sqlite_sequence'";
        database.query_one(query, [], |row| row.get(0)).unwrap()
    };
    assert_eq!(schema(database), schema(first_step), "a step that has been released never changes");

    let server = assert_the_site_is_whole(folder.path());
    let plan = json!({"users": ["anna", "bo"], "problems": ["100", "101"], "start": 1_772_359_200, "duration": "2:00", "freeze": 0});
    assert_eq!(server.post("/api/v1/contests", &plan)["id"], 1);
    drop(server);
    assert_eq!(
        board(&Server::in_folder(folder.path(), &["serve"]), 1),
        ["1 bo 2 90", "2 anna 1 30"]
    );
}

/// Version 2 kept every judge's ids and codes as the site's own.
#[test]
fn what_version_2_has_from_public_judges_keeps_its_ids_and_does_not_come_twice() {
    let site = Site(copy_of(VERSION_2));
    let rows = "UPDATE problems SET uhunt_pid = 36 WHERE code = '100';
                UPDATE problems SET code = '700A', url = 'https://codeforces.com/contest/700/problem/A' WHERE code = '101'";
    Connection::open(site.0.path().join("upsolve.db")).unwrap().execute_batch(rows).unwrap();
    let before = site.stored(&["id", "user", "problem"]);
    let said = site.add(codeforces_reply([codeforces_run(6, 1_772_362_200, "700A", &["bo"])]), &[]);
    assert!(said.contains("1 rejudged"), "{said}");
    let said =
        site.add(json!({"uname": "bo", "subs": [[3, 36, 90, 90, 1_772_360_400, 0, 1]]}), &[]);
    assert!(said.contains("1 unchanged"), "{said}");
    assert_eq!(site.stored(&["id", "user", "problem"]), before);

    site.ok("submission delete 5");
    site.ok("user set robert --handle codeforces=bo");
    let said = site.add(
        codeforces_reply([5, 6].map(|id| codeforces_run(id, 1_772_362_200, "700A", &["bo"]))),
        &[],
    );
    assert!(said.contains("(1 unchanged, 1 left out"), "{said}");
    assert!(site.stored(&["id", "user"]).contains(&"6 robert".to_owned()));
}

/// Its packages and its followed file are not on this machine.
#[test]
fn version_5_opens_whole() {
    let site = Site(copy_of(VERSION_5));
    let server = site.serve();
    let commands = ["export", "team list", "team link Owls", "season --format csv", "library"];
    let printed = String::from_iter(commands.map(|it| format!("$ {it}\n{}", site.ok(it))));
    let contest = |path: &str| server.ask(TOKEN, &format!("/api/v1/contests/{path}"), None).json();
    let (judged, own_clocks) = (contest("1/submissions"), contest("2/desk"));
    let replies = [
        columns(&server.json("/api/v1/contests"), &["id", "ghosts", "teams", "locked", "until"]),
        board(&server, 1),
        columns(&judged, &["id", "team", "at", "verdict", "cpu_ms", "upsolve"]),
        columns(&json!([contest("1/submissions/1")]), &["source", "failure"]),
        columns(&own_clocks["teams"], &["name", "members", "clock"]),
        columns(&own_clocks["runs"], &["team", "problem", "at", "verdict"]),
        columns(&server.json("/api/rank/1/9"), &["username", "name", "ac", "nos"]),
    ];
    let printed = printed.replace(&server.address, "SERVER");
    insta::assert_snapshot!("version-5", printed + &replies.concat().join("\n"));

    assert!(site.ok("source").contains("runs.csv"));
    let gone = "id,time,user,problem,verdict\n4,1772361000,mallory,100,AC\n7,1772362500,bo,100,AC";
    assert!(site.add(gone, &[]).contains("(2 left out"));
}
