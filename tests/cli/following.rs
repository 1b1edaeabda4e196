//! `practice --follow` against a judge that postpones, falls silent, hangs up and rejudges.

use std::io::Write;
use std::net::{Shutdown, TcpStream};
use std::sync::Arc;
use std::time::{Duration, Instant};
use std::{fs, thread};

use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::server::{Server, columns, upsolve_in};
use crate::sources::{head_of, serve_all};

#[derive(Default)]
struct Feed {
    /// An event's token is its number, from 1.
    events: Vec<String>,
    listener: Option<TcpStream>,
    /// Connections that stay open, but get nothing more.
    forgotten: Vec<TcpStream>,
    /// The token of each request, or 0.
    asked_from: Vec<usize>,
}

#[derive(Default)]
struct Judge(Arc<Mutex<Feed>>);

impl Judge {
    fn emit(&self, kind: &str, data: Value) {
        let mut feed = self.0.lock();
        let token = (feed.events.len() + 1).to_string();
        let event = json!({"type": kind, "id": data["id"], "token": token, "data": data});
        feed.events.push(format!("{event}\n"));
        if let Some(mut listener) = feed.listener.as_ref() {
            _ = writeln!(listener, "{event}");
        }
    }

    fn start_in(&self, minutes: Option<i64>) {
        self.emit("contest", json!({"id": "demo", "start_time": minutes.map(from_now)}));
    }

    fn judge(&self, id: &str, verdict: &str) {
        self.emit(
            "judgements",
            json!({"id": id, "submission_id": "1", "judgement_type_id": verdict}),
        );
    }

    /// Returns the last token sent.
    fn fall_silent(&self) -> usize {
        let mut feed = self.0.lock();
        let listener = feed.listener.take().unwrap();
        feed.forgotten.push(listener);
        feed.events.len()
    }

    /// Hangs up in the middle of a line. Returns the last token sent.
    fn hang_up(&self) -> usize {
        let mut feed = self.0.lock();
        let mut listener = feed.listener.take().unwrap();
        listener.write_all(br#"{"type":"judgements","da"#).unwrap();
        listener.shutdown(Shutdown::Both).unwrap();
        feed.events.len()
    }

    /// A practice that follows this judge, and bears four seconds of silence.
    fn followed(&self) -> (Server, TempDir) {
        let feed = self.0.clone();
        let address = serve_all(move |mut stream| {
            let head = head_of(&stream);
            let token = head.split(' ').nth(1).and_then(|it| it.split_once("?since_token="));
            let from = token.map_or(0, |it| it.1.parse().unwrap());
            let mut feed = feed.lock();
            _ = write!(stream, "HTTP/1.1 200 OK\r\n\r\n{}", feed.events[from..].concat());
            feed.asked_from.push(from);
            feed.listener = Some(stream);
        });
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("board.csv"), "Team,A,Solved,Penalty\nAnts,1/99,1,99\n")
            .unwrap();
        let server = Server::start(
            upsolve_in(folder.path())
                .args(["practice", "board.csv", "--listen", "127.0.0.1:0", "--follow"])
                .arg(format!("http://{address}/api/contests/demo/event-feed"))
                .envs([("UPSOLVE_TIMEOUT", "0.4"), ("no_proxy", "*")]),
        );
        (server, folder)
    }
}

fn from_now(minutes: i64) -> Timestamp {
    Timestamp::now() + SignedDuration::from_mins(minutes)
}

#[track_caller]
fn await_that<T: PartialEq + std::fmt::Debug>(look: impl Fn() -> T, expected: T) {
    let deadline = Instant::now() + Duration::from_secs(25);
    while look() != expected && Instant::now() < deadline {
        thread::sleep(Duration::from_millis(20));
    }
    assert_eq!(look(), expected);
}

/// The nearest minute, and whether it runs.
fn clock(server: &Server) -> (i64, bool) {
    let clock = server.json("/api/v1/contests/1")["clock"].take();
    ((clock["at_ms"].as_f64().unwrap() / 60_000.0).round() as i64, clock["running"] == true)
}

fn rows(server: &Server) -> String {
    let board = server.json("/api/v1/contests/1/board");
    let mut rows = columns(&board["rows"], &["team", "solved"]);
    rows.sort();
    rows.join(", ")
}

#[test]
fn a_practice_follows_a_postponement_a_silence_a_drop_and_a_rejudge() {
    let judge = Judge::default();
    judge.start_in(Some(-30));
    // DOMjudge never takes this back.
    judge.emit("state", json!({"started": from_now(-30)}));
    judge.start_in(Some(10));
    judge.emit("problems", json!({"id": "a", "label": "A"}));
    judge.emit("teams", json!({"id": "7", "name": "Owls"}));
    let (server, _folder) = judge.followed();
    await_that(|| clock(&server), (-10, true));
    judge.start_in(Some(40));
    await_that(|| clock(&server), (-40, true));

    judge.start_in(Some(-20));
    await_that(|| clock(&server), (20, true));
    let before_silence = judge.fall_silent();
    let run = json!({"id": "1", "team_id": "7", "problem_id": "a", "contest_time": "0:05:00"});
    judge.emit("submissions", run);
    judge.judge("j1", "AC");
    await_that(|| rows(&server), "Ants 0, Owls 1".to_owned());

    let before_drop = judge.hang_up();
    judge.judge("j2", "WA");
    await_that(|| rows(&server), "Ants 0, Owls 0".to_owned());
    assert_eq!(server.desk(1)["run_count"], 1);
    let asked_from = judge.0.lock().asked_from.clone();
    assert!(
        [before_silence, before_drop].iter().all(|it| asked_from.contains(it)),
        "{asked_from:?}"
    );
}

#[test]
fn a_clock_that_has_begun_follows_a_start_that_is_postponed_or_unset() {
    let judge = Judge::default();
    judge.start_in(Some(-5));
    judge.emit("state", json!({"started": from_now(-5)}));
    let (server, _folder) = judge.followed();
    await_that(|| clock(&server), (5, true));
    judge.start_in(Some(15));
    await_that(|| clock(&server), (-15, true));
    judge.start_in(Some(-2));
    await_that(|| clock(&server), (2, true));
    judge.start_in(None);
    await_that(|| clock(&server), (0, false));
    judge.start_in(Some(3));
    await_that(|| clock(&server), (-3, true));
}
