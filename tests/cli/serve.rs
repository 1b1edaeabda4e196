//! `upsolve serve`, its write API, and `upsolve user`.

use std::io::Read;
use std::net::TcpListener;
use std::path::{Path, PathBuf};
use std::{fs, thread};

use rusqlite::Connection;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::server::{Server, TOKEN, submission};
use crate::support::{output, refused, run};

const SUBMIT: &str = "/api/v1/submissions";
const HEADER: &str = "id,time,user,problem,verdict,runtime_ms\n";

fn new_database() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("site.db");
    (folder, path)
}

/// The first column of a query, as an operator would ask it.
fn select(database: &Path, query: &str) -> Vec<String> {
    let connection = Connection::open(database).unwrap();
    let mut query = connection.prepare(query).unwrap();
    let rows = query.query_map([], |row| row.get(0)).unwrap();
    rows.map(Result::unwrap).collect()
}

fn stored(database: &Path) -> Vec<String> {
    select(database, "SELECT id || ' ' || user FROM log ORDER BY id")
}

/// Each result as `[improved, best_ms, rank]`.
fn standings(results: &Value) -> Value {
    let results = results.as_array().unwrap().iter();
    (results.map(|it| json!([it["improved"], it["best_ms"], it["rank"]]))).collect()
}

fn serve_is_refused(database: &Path) -> String {
    let database = database.to_str().unwrap();
    refused(&["serve", "--listen", "0", "--db", database], "")
}

#[test]
fn each_result_is_as_of_its_submission() {
    let server = Server::empty();
    let results = server.submit(&[
        submission(1, "ann", "100", "WA", 5),
        submission(2, "ann", "100", "AC", 120),
        submission(3, "bo", "100", "AC", 120),
        submission(4, "bo", "100", "AC", 90),
        submission(5, "ann", "100", "AC", 300),
        submission(4, "bo", "100", "WA", 90),
    ]);
    let expected = json!([
        [false, null, null],
        [true, 120, 1],
        [true, 120, 2],
        [true, 90, 1],
        [false, 90, 2],
        [false, 120, 2],
    ]);
    assert_eq!(standings(&results), expected);
}

#[test]
fn what_was_acknowledged_survives_a_kill() {
    let (_folder, database) = new_database();
    let batch = format!("{HEADER}7,2024-05-01,ann,A,AC,30\n9,2024-05-02,bo,A,AC,20\n");
    let first = Server::on(&database).write("POST", SUBMIT, &batch).json();
    assert_eq!((&first["new"], &first["unchanged"]), (&json!(2), &json!(0)));
    let again = Server::on(&database).write("POST", SUBMIT, &batch).json();
    assert_eq!((&again["new"], &again["unchanged"]), (&json!(0), &json!(2)));
    let expected = json!([[false, 20, 2], [false, 20, 1]]);
    assert_eq!(standings(&again["results"]), expected);
}

#[test]
fn a_refused_batch_leaves_nothing_and_spares_the_batches_beside_it() {
    let (_folder, database) = new_database();
    let server = Server::on(&database);
    server.submit(&[submission(1, "ann", "A", "AC", 0)]);
    thread::scope(|scope| {
        for id in 2..12 {
            let server = &server;
            scope.spawn(move || server.submit(&[submission(id, "bo", "A", "AC", 0)]));
            scope.spawn(move || {
                let batch = [id + 100, 1].map(|id| submission(id, "mallory", "A", "AC", 0));
                let reply = server.write("POST", SUBMIT, &json!(batch).to_string());
                assert!(reply.error(409).starts_with("submission 1 is by \"ann\""));
            });
        }
    });
    let sound: String = (1000..2200).map(|id| format!("{id},5,cy,A,AC,1\n")).collect();
    let bad = format!("{HEADER}{sound}21,5,cy,A,AC,fast\n");
    assert!(server.write("POST", SUBMIT, &bad).error(400).contains("line 1202"));
    assert_eq!(select(&database, "SELECT name FROM users ORDER BY id"), ["ann", "bo"]);
    assert_eq!(stored(&database).len(), 11);
    assert_eq!(server.submit(&[submission(30, "cy", "A", "AC", 0)])[0]["rank"], 3);
}

#[test]
fn every_write_needs_the_token() {
    let server = Server::empty();
    for (method, path) in [
        ("POST", "submissions"),
        ("POST", "problems"),
        ("POST", "lists"),
        ("DELETE", "lists/a"),
        ("DELETE", "users/a"),
        ("POST", "users/a/rename"),
        ("POST", "users/a/merge"),
    ] {
        let path = format!("/api/v1/{path}");
        let reply = server.request(method, &path, &[], "");
        assert!(reply.error(401).contains("needs the token"));
        assert_eq!(reply.headers["www-authenticate"], "Bearer");
        let wrong = [("Authorization", &*format!("Bearer {TOKEN}x"))];
        assert!(server.request(method, &path, &wrong, "").error(401).contains("wrong"));
    }
}

#[test]
fn a_head_is_refused_without_waiting_for_its_body() {
    let server = Server::empty();
    for (token, status) in [("wrong", "401"), (TOKEN, "413")] {
        let head = format!("Authorization: Bearer {token}\r\nContent-Length: 99999999999");
        let mut stream = server.send(&format!("POST {SUBMIT} HTTP/1.1\r\n{head}\r\n\r\n"));
        let mut start = [0; 12];
        stream.read_exact(&mut start).unwrap();
        assert_eq!(String::from_utf8_lossy(&start), format!("HTTP/1.1 {status}"));
    }
}

#[test]
fn mistaken_requests_get_json_errors() {
    let server = Server::empty();
    assert_eq!(server.get("/healthz").body, "ok\n");
    assert!(server.get("/api/v1/nothing").error(404).contains("no such route"));
    assert!(server.get(SUBMIT).error(405).contains("method"));
    let token = [("Authorization", &*format!("bearer {TOKEN}"))];
    assert!(server.request("POST", SUBMIT, &token, "[]").error(415).contains("text/csv"));
    let rename = |body| server.write("POST", "/api/v1/users/ann/rename", body);
    assert!(rename("{}").error(400).contains(r#"{"to": "new name"}"#));
    assert!(rename(r#"{"to": " "}"#).error(400).contains("empty"));
    assert!(rename(r#"{"to": "bo"}"#).error(404).contains("no user \"ann\""));
}

#[cfg(unix)]
#[test]
fn the_first_start_makes_a_private_token_that_later_starts_keep() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("upsolve.db-token");
    let mut command = Server::command();
    command.env_remove("UPSOLVE_TOKEN").current_dir(&folder);
    drop(Server::start(&mut command));
    let mode = || fs::metadata(&path).unwrap().permissions().mode() & 0o777;
    assert_eq!(mode(), 0o600);
    let token = format!("Bearer {}", fs::read_to_string(&path).unwrap().trim());

    fs::set_permissions(&path, fs::Permissions::from_mode(0o644)).unwrap();
    let server = Server::start(&mut command);
    assert_eq!(mode(), 0o600);
    let headers = [("Authorization", &*token), ("Content-Type", "application/json")];
    assert_eq!(server.request("POST", SUBMIT, &headers, "[]").status, 200);
    assert_eq!(server.write("POST", SUBMIT, "[]").status, 401);
}

#[test]
fn a_former_name_stays_with_its_user_until_they_are_removed() {
    let (_folder, database) = new_database();
    let server = Server::on(&database);
    let solve = |id, user| server.submit(&[submission(id, user, "A", "AC", 10)])[0]["rank"].take();
    let change = |path, body| server.write("POST", &format!("/api/v1/users/{path}"), body);
    assert_eq!([solve(1, "a/b c"), solve(2, "bo"), solve(3, "cy")], [1, 2, 3]);
    assert!(change("bo/rename", r#"{"to": "cy"}"#).error(409).contains("merge"));
    assert_eq!(change("a%2Fb%20c/rename", r#"{"to": "ann"}"#).status, 204);
    assert_eq!(change("bo/merge", r#"{"into": "ann"}"#).status, 204);
    assert_eq!([solve(4, "a/b c"), solve(5, "bo"), solve(6, "cy")], [1, 1, 2]);
    assert_eq!(server.write("DELETE", "/api/v1/users/ann", "").status, 204);
    assert_eq!(solve(7, "bo"), 2);
    assert_eq!(stored(&database), ["3 cy", "6 cy", "7 bo"]);
}

#[test]
fn problems_and_lists_can_be_posted() {
    let (_folder, database) = new_database();
    let server = Server::on(&database);
    let post = |path, body| server.write("POST", &format!("/api/v1/{path}"), body);
    let problems = r#"[{"problem": "100", "title": "Twin Towers"}]"#;
    assert_eq!(post("problems", problems).json()["problems"], 1);
    assert_eq!(post("problems", problems).json()["problems"], 0);
    assert_eq!(select(&database, "SELECT title FROM problems"), ["Twin Towers"]);
    let list = "chapter,problem\nGraphs,100\nGraphs,101\n";
    assert_eq!(post("lists?name=Week%201", list).json()["lists"], 1);
    let listed = || select(&database, "SELECT list || ': ' || code FROM list_problems");
    assert_eq!(listed(), ["Week 1: 100", "Week 1: 101"]);
    let remove = || server.write("DELETE", "/api/v1/lists/Week%201", "").status;
    assert_eq!((remove(), remove(), listed().len()), (204, 404, 0));
}

#[test]
fn the_user_command_asks_a_running_server_or_else_changes_the_database_itself() {
    let (folder, database) = new_database();
    let user =
        |args: &[&'static str]| [&["user"], args, &["--db", database.to_str().unwrap()]].concat();
    assert!(refused(&user(&["remove", "cy"]), "").contains("no site here"));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);

    let server = Server::on(&database);
    server.submit(
        &[(1, "ann"), (2, "bo"), (3, "cy")].map(|(id, user)| submission(id, user, "A", "AC", 0)),
    );
    assert!(refused(&user(&["remove", "dee"]), "").contains("no user"), "it needs no token");
    assert!(serve_is_refused(&database).contains("another upsolve"));
    drop(server);

    assert_eq!(output(&user(&["remove", "cy"]), ""), "Removed \"cy\" and 1 submission.\n");
    output(&user(&["rename", "ann", "anna"]), "");
    output(&user(&["merge", "bo", "ann"]), "");
    assert!(refused(&user(&["merge", "bo", "anna"]), "").contains("one user already"));
    assert_eq!(stored(&database), ["1 anna", "2 anna"]);
}

#[test]
fn a_foreign_or_newer_database_is_refused_untouched() {
    let (folder, newer) = new_database();
    drop(Server::on(&newer));
    Connection::open(&newer).unwrap().pragma_update(None, "user_version", 99).unwrap();
    let (foreign, text) = (folder.path().join("shop.db"), folder.path().join("log.csv"));
    Connection::open(&foreign).unwrap().execute_batch("CREATE TABLE users (name)").unwrap();
    fs::write(&text, HEADER).unwrap();
    for (path, cause) in [(newer, "newer"), (foreign, "not an upsolve"), (text, "not an upsolve")] {
        let before = fs::read(&path).unwrap();
        assert!(serve_is_refused(&path).contains(cause));
        assert!(fs::read(&path).unwrap() == before);
    }
}

#[test]
fn a_row_spoilt_by_hand_is_named() {
    let (_folder, database) = new_database();
    Server::on(&database).submit(&[submission(41, "ann", "A", "AC", 0)]);
    let spoil = "UPDATE submissions SET user_id = 9";
    Connection::open(&database).unwrap().execute(spoil, []).unwrap();
    assert!(serve_is_refused(&database).contains("submission 41"));
}

#[test]
fn a_taken_port_is_named_and_makes_no_database() {
    let (_folder, database) = new_database();
    let holder = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = holder.local_addr().unwrap().to_string();
    let args = ["serve", "--db", database.to_str().unwrap(), "--listen", &address];
    assert!(refused(&args, "").contains("another program has the port"));
    assert!(!database.exists());
    assert_eq!(run(&["serve", "--time-zone", "Mars/Olympus"], "").code, 2);
}

#[test]
fn the_demo_has_a_history_and_touches_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::start(Server::command().arg("--demo").current_dir(&folder));
    let results = server.submit(&[submission(1, "visitor", "100", "AC", 9999)]);
    assert!(results[0]["rank"].as_u64().unwrap() > 100);
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
    assert_eq!(run(&["serve", "--demo", "--db", "site.db"], "").code, 2);
}
