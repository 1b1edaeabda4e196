//! A limit on the size of files stands in for a full disk. Programs get limits of their own, so the
//! judge's folder is a small file system that only the server has.

use std::path::Path;
use std::process::Command;
use std::{fs, thread};

use rlimit::Resource;
use serde_json::{Value, json};

use super::{BOARD, assert_no_leftovers, log_of};
use crate::judge::{SUM_IN_SH, write_all, write_practice};
use crate::server::{Server, TOKEN, columns, limited_upsolve_in, output_in, prepared};
use crate::support::{eventually, skip};

const SUBMISSIONS: &str = "/api/v1/contests/1/submissions";

/// The bytes that a file of the server's may have, if they are limited.
fn set_room(server: &Server, bytes: Option<u64>) {
    let (_, hard) = Resource::FSIZE.get().unwrap();
    let limits = Some((bytes.unwrap_or(hard), hard));
    rlimit::prlimit(server.process.id().cast_signed(), Resource::FSIZE, limits, None).unwrap();
}

/// Enough for a program and its tests, and too little for a page of the database.
const FOR_NO_PAGE: Option<u64> = Some(1000);

fn program(problem: &str, source: &str) -> Option<Value> {
    Some(json!({"problem": problem, "filename": "a.sh", "source": source}))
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

    set_room(&server, None);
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

#[test]
fn a_backup_without_room_leaves_the_earlier_one() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("log.csv"), log_of(1..=3000, "AC")).unwrap();
    output_in(folder, &["import", "log.csv"]);
    output_in(folder, &["backup", "copy"]);
    let earlier = fs::read(folder.join("copy")).unwrap();
    output_in(folder, &["team", "add", "Owls"]);
    assert!(refused_for_room(folder, 100, &["backup", "copy"]).contains("copy: "));
    assert!(fs::read(folder.join("copy")).unwrap() == earlier);
    assert_no_leftovers(folder, &["log.csv", "copy"]);
    output_in(folder, &["backup", "copy"]);
    assert!(output_in(folder, &["team", "list", "--db", "copy"]).contains("Owls"));
}

#[test]
fn a_club_without_room_changes_nothing_and_catches_up_later() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    let log = |last| fs::write(folder.join("log.csv"), log_of(1..=last, "AC")).unwrap();
    log(1);
    output_in(folder, &["source", "follow", "log.csv"]);
    let mut command = limited_upsolve_in(folder, "-S -f unlimited");
    command.args(write_practice(folder)).args(["--until", "2099-01-01", "--listen", "0"]);
    let server =
        Server::start(command.args(["--team", "Us", "Them"]).env("UPSOLVE_FOLLOW_EVERY", "1"));
    let (keys, start) = (server.team_keys(1), "/api/v1/contests/1/start");
    let users = || server.json("/api/rank/1/99").as_array().unwrap().len();
    eventually(|| (users() == 1).then_some(()));
    server.post("/api/v1/contests/1/clock", &json!({"team": "Us", "at": 10, "running": false}));
    // A program cannot open our files, but it can see that one is there.
    let gate = folder.join("gate");
    let waiting = format!("until [ -e {gate:?} ]; do sleep 0.05; done; {SUM_IN_SH}");
    server.ask(&keys[0], SUBMISSIONS, program("B", &waiting)).json();
    let writes = [
        (&*keys[0], SUBMISSIONS, program("A", "echo 3")),
        (&*keys[1], start, Some(json!({}))),
        (TOKEN, "/api/v1/season", Some(json!({"add_team": {"name": "Larks"}}))),
        (TOKEN, "/api/v1/season", Some(json!({"rename_team": {"old": "Us", "new": "Owls"}}))),
        (TOKEN, "/api/v1/season", Some(json!({"replace_link": "Them"}))),
    ];
    let state = |server: &Server| {
        [SUBMISSIONS, "/api/v1/contests/1/desk", "/api/v1/season/desk"]
            .map(|it| server.ask(TOKEN, it, None).json())
    };
    let before = state(&server);

    set_room(&server, FOR_NO_PAGE);
    log(9);
    fs::write(gate, "").unwrap();
    thread::scope(|scope| {
        for (key, path, body) in &writes {
            let refusal = || server.ask(key, path, body.clone()).error(503);
            scope.spawn(move || assert!((0..50).all(|_| refusal().contains("make room"))));
        }
        // A source is read in the writer's turn.
        assert!(
            (0..200).all(|_| server.ask(&keys[0], &format!("{SUBMISSIONS}/1"), None).status == 200)
        );
    });
    // Only the validator has a folder once the program has been judged.
    let is_own =
        |it: &fs::DirEntry| it.file_name().to_string_lossy().starts_with("upsolve-judging");
    let scratch = fs::read_dir(folder).unwrap().flatten().find(is_own).unwrap().path();
    let has =
        |name| fs::read_dir(&scratch).unwrap().flatten().any(|it| it.path().join(name).exists());
    eventually(|| (!has("a.sh")).then_some(()));
    assert_eq!((state(&server), users()), (before, 1));

    set_room(&server, None);
    for (key, path, body) in writes {
        assert_eq!(server.ask(key, path, body).status, 200, "{path}");
    }
    assert_eq!(columns(&server.judged(), &["id", "team", "verdict"]), ["1 Owls AC", "2 Owls WA"]);
    eventually(|| (users() == 9).then_some(()));
    server.post("/api/v1/contests/1/clock", &json!({"team": "Them", "at": 10, "running": false}));
    let after = state(&server);
    drop(server);
    assert_eq!(state(&Server::in_folder(folder, &["serve"])), after);
}

/// The binary with a `TMPDIR` of its own, which has these options, if this machine allows that.
fn with_own_tmp(folder: &Path, options: &str) -> Option<Command> {
    fs::create_dir_all(folder.join("tmp")).unwrap();
    let command = || {
        let script = format!("mount -t tmpfs -o {options} none tmp && exec \"$0\" \"$@\"");
        let mut command = prepared(Command::new("unshare"), folder);
        command.args(["-rm", "sh", "-c", &script, env!("CARGO_BIN_EXE_upsolve")]);
        command.env("TMPDIR", folder.join("tmp"));
        command
    };
    let is_allowed = command().arg("--version").output().is_ok_and(|it| it.status.success());
    if !is_allowed {
        skip("`unshare -rm` cannot mount a tmpfs here");
    }
    is_allowed.then(command)
}

#[test]
fn a_judge_without_room_gives_no_verdict_and_recovers() {
    let folder = tempfile::tempdir().unwrap();
    let (folder, args) = (folder.path(), write_practice(folder.path()));
    let Some(mut command) = with_own_tmp(folder, "size=2m,nr_inodes=99") else { return };
    // Each of these needs 200 kB. The jury's solution raises A's limit to at least half a second.
    let (padding, slow) = ("#".repeat(200_000), "for i in $(seq 9999); do :; done; ");
    let validator = fs::read_to_string(folder.join("set/checked/output_validators/v.sh")).unwrap();
    write_all(
        &folder.join("set"),
        &[
            ("sums/.timelimit", "0.001"),
            ("sums/submissions/accepted/a.sh", &format!("{slow}{SUM_IN_SH}{padding}")),
            ("checked/output_validators/v.sh", &format!("{validator}\n{padding}")),
        ],
    );
    let writing = format!("head -c 200000 /dev/urandom > notes && {SUM_IN_SH}");
    // A contest that is over opens its packages only when a team asks.
    let server = Server::in_folder(folder, &[&args[..], &["--team", "Us"]].concat());
    server.post("/api/v1/contests/1/clock", &json!({"at": "5:00"}));
    drop(server);
    let server = Server::start(command.args(["serve", "--listen", "0"]));
    let (key, root) = (&server.team_keys(1)[0], format!("/proc/{}/root", server.process.id()));
    let tmp = Path::new(&root).join(folder.join("tmp").strip_prefix("/").unwrap());
    let verdict = |problem, source: &str| {
        let id = server.ask(key, SUBMISSIONS, program(problem, source)).json()["id"].as_u64();
        let run = server.judged()[id.unwrap() as usize - 1].take();
        assert_eq!(
            run["verdict"] == "?",
            run["trouble"].to_string().contains("TMPDIR has room"),
            "{run}"
        );
        run["verdict"].as_str().unwrap().to_owned()
    };

    let files = (0..).take_while(|it| fs::write(tmp.join(it.to_string()), "").is_ok()).count();
    assert!(server.ask(key, SUBMISSIONS, program("A", SUM_IN_SH)).error(409).contains("has room"));
    (0..files).for_each(|it| fs::remove_file(tmp.join(it.to_string())).unwrap());
    fs::write(tmp.join("filler"), vec![1; 2_000_000]).unwrap();
    let slow = format!("{slow}{SUM_IN_SH}");
    assert_eq!([verdict("A", &slow), verdict("B", SUM_IN_SH)], ["?", "?"]);
    fs::remove_file(tmp.join("filler")).unwrap();
    assert_eq!([verdict("A", &slow), verdict("B", SUM_IN_SH)], ["AC", "AC"]);
    fs::write(tmp.join("filler"), vec![1; 1_800_000]).unwrap();
    assert_eq!(verdict("B", &writing), "?");
    fs::remove_file(tmp.join("filler")).unwrap();
    server.post("/api/v1/contests/1/rejudge", &json!({}));
    assert_eq!(columns(&server.judged(), &["verdict"]), ["AC"; 5]);
}

#[test]
fn a_zip_that_finds_no_room_is_not_called_damaged() {
    let folder = tempfile::tempdir().unwrap();
    let Some(mut command) = with_own_tmp(folder.path(), "size=64k") else { return };
    let zip = crate::sources::zipped([("data/secret/1.in".into(), vec![b'1'; 99_000])]);
    fs::write(folder.path().join("a.zip"), zip).unwrap();
    let error =
        String::from_utf8(command.args(["judge", "a.zip"]).output().unwrap().stderr).unwrap();
    assert!(error.contains("TMPDIR has room"), "{error}");
}
