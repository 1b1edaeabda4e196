//! A limit on the size of files stands in for a full disk.

use std::fs;
use std::path::Path;

use rlimit::Resource;
use serde_json::json;

use super::{BOARD, assert_no_leftovers, log_of};
use crate::server::{Server, columns, limited_upsolve_in, output_in};

fn make_room(server: &Server) {
    let (_, hard) = Resource::FSIZE.get().unwrap();
    rlimit::prlimit(server.process.id().cast_signed(), Resource::FSIZE, Some((hard, hard)), None)
        .unwrap();
}

/// The message of a command that finds room for only so many blocks of 512 bytes in a file.
#[track_caller]
fn refused_for_room(folder: &Path, blocks: u32, args: &[&str]) -> String {
    let ran = limited_upsolve_in(folder, &format!("-f {blocks}")).args(args).output().unwrap();
    let error = String::from_utf8(ran.stderr).unwrap();
    assert!(ran.status.code() == Some(1) && error.contains("room"), "{args:?}: {error}");
    error
}

#[test]
fn the_server_refuses_writes_until_there_is_room_again() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("board.csv"), BOARD).unwrap();
    let mut command = limited_upsolve_in(folder.path(), "-S -f 1500");
    let server =
        Server::start(command.args(["practice", "board.csv", "--listen", "0", "--team", "Us"]));
    let batch = |number: u64| {
        server.write(
            "POST",
            "/api/v1/submissions",
            &log_of(number * 500 + 1..=number * 500 + 500, "AC"),
        )
    };
    let run = json!({"team": "Us", "problem": "A", "verdict": "WA"}).to_string();
    let enter = || server.write("POST", "/api/v1/contests/1/runs", &run);
    let counts = |server: &Server| {
        let users = columns(&server.json("/api/rank/1/100"), &["nos"]);
        let submissions = users.iter().map(|count| count.parse::<u64>().unwrap()).sum();
        (submissions, server.desk(1)["run_count"].as_u64().unwrap())
    };

    let batches = (0..200).take_while(|&number| batch(number).status == 200).count() as u64;
    let runs = (0..200).take_while(|_| enter().status == 200).count() as u64;
    assert!(batch(batches).error(503).contains("make room"));
    assert!(enter().error(503).contains("make room"));
    assert_eq!(counts(&server), (batches * 500, runs));
    assert_eq!(batch(batches - 1).json()["unchanged"], 500, "a repeat needs no room");

    make_room(&server);
    assert_eq!(batch(batches).json()["new"], 500);
    assert_eq!(enter().json()["id"], runs + 1);
    let log = server.stop();
    assert_eq!(log.matches("error: 127.0.0.1 POST /api/v1/submissions 503: ").count(), 1, "{log}");
    let server = Server::in_folder(folder.path(), &["serve"]);
    assert_eq!(counts(&server), (batches * 500 + 500, runs + 1));
}

#[test]
fn an_import_without_room_changes_nothing_and_can_be_repeated() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("old.csv"), log_of(1..=100, "WA")).unwrap();
    fs::write(folder.join("new.csv"), log_of(1..=40_000, "AC")).unwrap();
    refused_for_room(folder, 1, &["import", "old.csv"]);
    output_in(folder, &["import", "old.csv"]);
    let before = output_in(folder, &["export"]);
    refused_for_room(folder, 500, &["import", "new.csv"]);
    assert_eq!(output_in(folder, &["export"]), before);
    assert!(output_in(folder, &["import", "new.csv"]).contains("100 rejudged"));
    assert_no_leftovers(folder, &["old.csv", "new.csv"]);
}

#[test]
fn an_output_without_room_leaves_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("board.csv"), BOARD).unwrap();
    fs::write(folder.join("log.csv"), log_of(1..=3000, "AC")).unwrap();
    output_in(folder, &["import", "log.csv"]);
    let commands: [(_, &[_]); 2] = [
        (100, &["export", "-o", "out"]),
        (1, &["convert", "board.csv", "--to", "html", "-o", "out"]),
    ];
    for (blocks, args) in commands {
        fs::write(folder.join("out"), "old").unwrap();
        assert!(refused_for_room(folder, blocks, args).contains("out: it cannot be written"));
        assert_eq!(fs::read_to_string(folder.join("out")).unwrap(), "old");
        assert_no_leftovers(folder, &["board.csv", "log.csv", "out"]);
        output_in(folder, args);
        assert!(fs::metadata(folder.join("out")).unwrap().len() > u64::from(blocks) * 512);
    }
}
