//! A remedy names what its reader has: a flag on the command line, and a field on the form.

use std::fs;

use serde_json::{Value, json};

use crate::server::{Server, TOKEN, upsolve_in};
use crate::support::run;

const UPLOAD: &str = "/api/v1/contests/upload?plan=%7B%22teams%22:[%22Us%22]%7D";

fn board(name: &str) -> String {
    fs::read_to_string(format!("tests/fixtures/dialects/{name}")).unwrap()
}

const ASSUMED: &str = "the file gives no length, so 5:00 is assumed; to set another, delete this contest and upload the file with a Duration";

/// But for the one that nearly every board gets.
fn notes(made: &Value) -> String {
    let notes = made["notes"].as_array().unwrap().iter().map(|note| note.as_str().unwrap());
    notes.filter(|&note| note != ASSUMED).collect()
}

#[test]
fn no_upload_is_answered_with_a_flag_or_a_command() {
    let (server, mut offers) = (Server::empty(), 0);
    for entry in fs::read_dir("tests/fixtures/dialects").unwrap() {
        let file = fs::read_to_string(entry.unwrap().path()).unwrap();
        let reply = server.write("POST", UPLOAD, &file).body.replace(ASSUMED, "");
        assert!(!reply.contains(" --") && !reply.contains("upsolve"), "{reply}");
        // Whatever the command offers about a file, the form offers too.
        let flags = run(&["standings"], file).stderr.matches("give --").count();
        assert_eq!(reply.matches("upload the file with").count(), flags, "{reply}");
        offers += flags;
    }
    assert!(offers >= 10, "only {offers} offers were met");
}

#[test]
fn the_forms_choices_settle_a_reading() {
    let server = Server::empty();
    let upload = |query, name| server.write("POST", &format!("{UPLOAD}&{query}"), &board(name));
    let error = upload("name=x", "refused-two-readings.csv").error(400);
    assert!(error.ends_with("for the second, upload the file with Cells set to m:ss"), "{error}");
    assert_eq!(upload("cells=m:ss", "refused-two-readings.csv").status, 200);
    assert!(upload("cells=hours", "refused-two-readings.csv").error(400).contains("tries-first"));
    assert!(upload("Cells=m:ss", "refused-two-readings.csv").error(400).contains("`cells`"));
    assert!(upload("table=3", "table-two-boards.html").error(400).contains("Table set to"));
    assert_eq!(upload("table=2", "table-two-boards.html").json()["notes"], json!([ASSUMED]));
}

#[test]
fn a_frozen_board_is_uploaded_with_its_results() {
    let server = Server::empty();
    let rows = |last| format!("Team,A,B,Solved,Penalty\nAnts,1/10,2/50,2,80\nBees,1/20,{last}\n");
    let (frozen, results) = (rows("?,1,20"), rows("1/250,2,270"));
    let upload = |parts: &[(&str, &str)]| {
        let part = |(name, text): &(&str, &str)| {
            format!("--cut\r\nContent-Disposition: form-data; name=\"{name}\"\r\n\r\n{text}\r\n")
        };
        let key = format!("Bearer {TOKEN}");
        let headers =
            [("Authorization", &*key), ("Content-Type", "multipart/form-data; boundary=cut")];
        server.request(
            "POST",
            UPLOAD,
            &headers,
            &(String::from_iter(parts.iter().map(part)) + "--cut--"),
        )
    };
    assert!(notes(&upload(&[("file", &frozen)]).json()).ends_with("that as Results"));
    let both = notes(&upload(&[("results", &results), ("file", &frozen)]).json());
    assert!(both.contains("settled 1 pending run and added 1 accept"), "{both}");
    assert!(upload(&[("file", &frozen), ("results", "x")]).error(400).starts_with("Results: "));
    assert!(upload(&[("file", &frozen), ("file", "x")]).error(400).starts_with("file 2: "));
    let twice = [("file", &*frozen), ("results", &results), ("results", &results)];
    assert!(upload(&twice).error(400).contains("several Results"));
}

#[test]
fn a_command_is_told_its_flags_by_another_process_and_nobody_else_is() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::in_folder(folder.path(), &["serve"]);
    fs::write(folder.path().join("board.html"), board("domjudge-8-frozen.html")).unwrap();
    let practice = |more: &[&str]| {
        let mut command = upsolve_in(folder.path());
        command.args(["practice", "board.html", "--team", "Us"]).args(more);
        String::from_utf8(command.env("UPSOLVE_TOKEN", TOKEN).output().unwrap().stderr).unwrap()
    };
    assert!(practice(&["--problems", "100"]).contains("write --problems A=100"));
    assert!(practice(&[]).contains("give --results FILE"));
    let reply = server.write("POST", "/api/v1/contests/1", r#"{"problems": ["100"]}"#);
    assert!(reply.error(400).ends_with("for each problem in order"), "{}", reply.body);
    let row = json!([{"id": 1, "time": 5, "user": "ann", "problem": "1", "verdict": "Meh"}]);
    assert!(
        server.write("POST", "/api/v1/submissions", &row.to_string()).error(400).ends_with("OTHER")
    );
    #[cfg(unix)]
    assert!(server.stop().contains("POST /api/v1/contests 400: the contest has"), "not logged");
}
