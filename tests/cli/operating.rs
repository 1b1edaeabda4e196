//! The server as its operator meets it: the log, stopping, and crowds of clients.
#![cfg(unix)]

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Stdio;

use serde_json::json;

use crate::server::{Server, TOKEN, limited_upsolve_in, output_in, submission};

const BOARD: &str = "Rank,Team,A,Solved,Penalty\n1,Ants,1/10,1,10\n";

fn get(path: &str) -> String {
    format!("GET {path} HTTP/1.1\r\n\r\n")
}

#[track_caller]
fn await_text(stream: &TcpStream, text: &str) {
    assert!(BufReader::new(stream).lines().any(|line| line.unwrap().contains(text)), "{text}");
}

/// The lines that begin with a time, without it.
fn entries(log: &str) -> Vec<&str> {
    let timed = log.lines().filter_map(|line| line.split_once(' '));
    timed.filter(|(time, _)| time.parse::<jiff::Timestamp>().is_ok()).map(|(_, it)| it).collect()
}

#[test]
fn the_log_tells_the_start_refusals_and_the_stop_without_flooding() {
    let folder = tempfile::tempdir().unwrap();
    Server::in_folder(folder.path(), &["serve"]).submit(&[submission(1, "ann", "A", "AC", 0)]);
    let server = Server::in_folder(folder.path(), &["serve"]);
    let almost = format!("Bearer {TOKEN}x");
    for _ in 0..20 {
        server.request("POST", "/api/v1/submissions", &[("Authorization", &almost)], "").error(401);
        server.write("POST", "/api/v1/users/ann/rename", "{}").error(400);
        server.get("/api/rank/x/y").error(400);
    }
    let listening = format!("info: listening on {}", server.address);
    let log = server.stop();
    let expected = [
        concat!("info: upsolve ", env!("CARGO_PKG_VERSION"), " loaded upsolve.db in "),
        &listening,
        "warning: 127.0.0.1 POST /api/v1/submissions 401: the token is wrong; send",
        "warning: 127.0.0.1 POST /api/v1/users/ann/rename 400: missing field `to`",
        "info: stopped",
    ];
    let entries = entries(&log);
    assert_eq!(entries.len(), expected.len(), "{log}");
    assert!(entries.iter().zip(expected).all(|(entry, start)| entry.starts_with(start)), "{log}");
    assert!(entries[0].ends_with(" s: 1 submission, 1 user, 1 problem and 0 contests"), "{log}");
    assert!(!log.contains(TOKEN), "{log}");
}

#[test]
fn the_request_log_has_no_query_and_no_key() {
    let folder = tempfile::tempdir().unwrap();
    let server = Server::in_folder(folder.path(), &["serve", "--log-requests"]);
    server.get("/problems?token=secret");
    server.get("/contests/1/coach%231.secret");
    server.get("/users/c%23");
    let log = server.stop();
    let requests =
        entries(&log).into_iter().filter_map(|it| it.strip_prefix("request: 127.0.0.1 "));
    let untimed = requests.filter_map(|it| Some(it.strip_suffix(" ms")?.rsplit_once(' ')?.0));
    let expected = ["GET /problems 200", "GET /contests/1/coach 404", "GET /users/c%23 404"];
    assert_eq!(Vec::from_iter(untimed), expected, "{log}");
}

#[test]
fn the_demos_token_is_not_in_its_log() {
    let mut command = Server::command();
    let log =
        Server::start(command.arg("--demo").env_remove("UPSOLVE_TOKEN").stderr(Stdio::piped()))
            .stop();
    assert!(log.contains("loaded the invented judge") && !log.contains('#'), "{log}");
}

#[test]
fn a_signal_stops_it_cleanly_with_streams_open_and_a_feed_followed() {
    for signal in ["TERM", "INT"] {
        let (folder, judge) =
            (tempfile::tempdir().unwrap(), TcpListener::bind("127.0.0.1:0").unwrap());
        fs::write(folder.path().join("board.csv"), BOARD).unwrap();
        let feed = format!("http://{}/event-feed", judge.local_addr().unwrap());
        let mut server =
            Server::in_folder(folder.path(), &["practice", "board.csv", "--follow", &feed]);
        let (mut feed, _) = judge.accept().unwrap();
        feed.write_all(b"HTTP/1.1 200 OK\r\n\r\n{\"type\": \"tea").unwrap();
        let _idle = server.send("");
        let streams = ["/events", "/contests/1/events"].map(|path| server.stream(path));
        server.submit(&[submission(1, "ann", "A", "AC", 0)]);

        server.signal(signal);
        for stream in streams {
            std::io::read_to_string(stream).expect("a stream is ended, and not cut off");
        }
        assert!(server.process.wait().unwrap().success());
        assert!(!folder.path().join("upsolve.db-wal").exists());
        assert!(output_in(folder.path(), &["export"]).contains("ann"));
    }
}

#[test]
fn stalled_clients_hold_up_neither_others_nor_a_stop() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("board.csv"), BOARD).unwrap();
    let server = Server::in_folder(folder.path(), &["practice", "board.csv", "--team", "Us"]);
    let half_sent = |path| {
        format!(
            "POST {path} HTTP/1.1\r\nAuthorization: Bearer {TOKEN}\r\nContent-Length: 99\r\n\r\n[{{"
        )
    };
    let requests = [
        get("/events"),
        get("/contests/1/events"),
        get("/api/poll/0"),
        // Far more than the system's buffers take.
        get("/assets/board.js").repeat(1000),
        "GET / HT".to_owned(),
        half_sent("/api/v1/submissions"),
        half_sent("/api/v1/contests/1/runs"),
    ];
    let stalled = Vec::from_iter(requests.iter().cycle().take(70).map(|it| server.send(it)));

    for id in 1..=20 {
        assert_eq!(
            server.submit(&[submission(id, &format!("u{id}"), "A", "AC", 0)])[0]["rank"],
            id
        );
        server.post("/api/v1/contests/1/clock", &json!({ "at": id }));
        assert_eq!(server.get("/contests/1").status, 200);
    }
    await_text(&stalled[0], "u20");
    await_text(&stalled[1], "0:20:00");
    server.stop();
    assert!(!folder.path().join("upsolve.db-wal").exists());
}

#[test]
fn more_pages_can_be_open_than_the_soft_limit_on_files() {
    const PAGES: usize = 1100;
    rlimit::increase_nofile_limit(4 * PAGES as u64).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let mut command = limited_upsolve_in(folder.path(), "-S -n 1024");
    let server = Server::start(command.args(["serve", "--listen", "0"]));
    let open = |_| {
        let page = server.send(&get("/events"));
        await_text(&page, "retry");
        page
    };
    let pages = Vec::from_iter((0..PAGES).map(open));
    server.submit(&[submission(1, "annabel", "A", "AC", 0)]);
    pages.iter().for_each(|page| await_text(page, "annabel"));
}

#[test]
fn running_out_of_files_is_logged_and_passes() {
    let folder = tempfile::tempdir().unwrap();
    let mut command = limited_upsolve_in(folder.path(), "-n 40");
    let log = folder.path().join("log");
    command.args(["serve", "--listen", "0"]).stderr(fs::File::create(&log).unwrap());
    let server = Server::start(&mut command);
    let crowd = Vec::from_iter((0..60).map(|_| server.send("")));
    let is_told = |_| {
        std::thread::sleep(std::time::Duration::from_millis(20));
        fs::read_to_string(&log)
            .unwrap()
            .contains("error: new connections wait: Too many open files")
    };
    assert!((0..3000).any(is_told));
    drop(crowd);
    assert_eq!(server.get("/healthz").status, 200);
}

#[test]
fn the_metrics_tell_when_a_submission_last_came() {
    let folder = tempfile::tempdir().unwrap();
    let gauge = |server: &Server, name: &str| -> i64 {
        let metrics = server.get("/metrics").body;
        metrics
            .lines()
            .find_map(|it| it.strip_prefix(&format!("upsolve_{name} ")))
            .unwrap()
            .parse()
            .unwrap()
    };
    let (server, before) =
        (Server::in_folder(folder.path(), &["serve"]), jiff::Timestamp::now().as_second());
    server.submit(&[submission(7, "ann", "100", "AC", 0)]);
    assert!(gauge(&server, "last_write_timestamp_seconds") >= before);
    drop(server);
    let server = Server::in_folder(folder.path(), &["serve"]);
    assert_eq!(
        ["submissions", "last_write_timestamp_seconds"].map(|it| gauge(&server, it)),
        [1, 1_700_000_007]
    );
}
