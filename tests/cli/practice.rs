//! A practice over HTTP.

mod changes;
mod clics;
mod crowd;
#[cfg(target_os = "linux")]
mod judged;
#[cfg(target_os = "linux")]
mod keys;
mod results;
mod spoilers;

use std::fs::{self, File};
use std::io::{BufRead, BufReader, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::server::{Server, TOKEN, submission};

const CONTEST: &str = "/api/v1/contests/1";
const BOARD: &str = "Rank,Team,A,B,Solved,Penalty\n1,Ants,1/10,2/250,2,280\n2,Bees,1/50,3/--,1,50\n3,Cats,,1/90,1,90\n";

struct Club(TempDir);

impl Club {
    fn with(board: &str) -> Self {
        let club = Self(tempfile::tempdir().unwrap());
        fs::write(club.path("board.csv"), board).unwrap();
        club
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn command(&self, args: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_upsolve"));
        command.args(["practice", "board.csv", "--listen", "127.0.0.1:0"]).args(args);
        command.current_dir(&self.0).env("UPSOLVE_TOKEN", TOKEN);
        command
    }

    fn practice(&self, args: &[&str]) -> Server {
        Server::start(self.command(args).stderr(Stdio::null()))
    }

    fn serve(&self) -> Server {
        Server::on(&self.path("upsolve.db"))
    }
}

fn seek(server: &Server, at: &str) {
    server.post(&format!("{CONTEST}/clock"), &json!({"at": at, "running": false}));
}

fn enter(server: &Server, problem: &str, verdict: &str) -> Value {
    server.post(
        &format!("{CONTEST}/runs"),
        &json!({"team": "us", "problem": problem, "verdict": verdict}),
    )
}

fn reveal(server: &Server, step: &str) {
    server.post(&format!("{CONTEST}/reveal"), &json!({ "step": step }));
}

fn reopen(server: &Server) {
    assert_eq!(server.write("POST", &format!("{CONTEST}/reopen"), "").status, 204);
}

fn sent_now(id: u64, user: &str, problem: &str, verdict: &str) -> Value {
    sent_at(id, jiff::Timestamp::now().as_second(), user, problem, verdict)
}

const MEMBERS: [&str; 6] = ["--team", "Us", "--members", "Us=ann", "--problems", "100,101"];

fn rows(server: &Server, id: u32) -> String {
    let board = server.json(&format!("/api/v1/contests/{id}/board"));
    let row = |row: &Value| {
        format!("{} {} {}", row["team"].as_str().unwrap(), row["solved"], row["penalty"])
    };
    board["rows"].as_array().unwrap().iter().map(row).collect::<Vec<_>>().join(", ")
}

fn key_of(server: &Server, id: u32) -> String {
    server.desk(id)["key"].as_str().unwrap().to_owned()
}

/// A room's event stream.
struct Events(BufReader<ureq::BodyReader<'static>>);

impl Events {
    fn open(server: &Server) -> Self {
        Self(BufReader::new(server.stream("/contests/1/events")))
    }

    /// All that is sent up to the next event of the clock, which ends each message.
    fn message(&mut self) -> String {
        let mut text = String::new();
        while !(text.contains("event: clock") && text.ends_with("\n\n")) {
            assert_ne!(self.0.read_line(&mut text).unwrap(), 0, "the stream ended");
        }
        text
    }
}

#[test]
fn runs_count_can_be_changed_and_survive_a_kill() {
    let club = Club::with(BOARD);
    let server = club.practice(&["--team", "Us"]);
    assert_eq!(rows(&server, 1), "Ants 0 0, Bees 0 0, Cats 0 0, Us 0 0");
    seek(&server, "0:20");
    let [wrong, slip, pending] = [("a", "wrong answer"), ("B", "AC"), ("A", "?")]
        .map(|(problem, verdict)| enter(&server, problem, verdict));
    assert_eq!(
        wrong,
        json!({"id": 1, "team": "Us", "problem": "A", "verdict": "WA", "at": "0:20:00"})
    );
    let undo = || server.write("DELETE", &format!("{CONTEST}/runs/{}", slip["id"]), "");
    assert_eq!([undo().status, undo().status], [204, 404]);
    server.post(&format!("{CONTEST}/runs/{}", pending["id"]), &json!({"verdict": "AC"}));
    seek(&server, "1:00");
    drop(server);

    let server = club.serve();
    assert_eq!(rows(&server, 1), "Ants 1 10, Us 1 40, Bees 1 50, Cats 0 0");
    assert_eq!(enter(&server, "B", "WA")["id"], 4);
}

#[test]
fn a_running_clock_goes_on_while_the_server_is_down() {
    let club = Club::with(BOARD);
    club.practice(&["--team", "Us"])
        .post(&format!("{CONTEST}/clock"), &json!({"at": 95, "running": true}));
    let clock = club.serve().json(CONTEST)["clock"].take();
    assert!(clock["running"] == true && clock["at_ms"].as_i64().unwrap() > 95 * 60_000, "{clock}");
}

#[test]
fn a_mistake_is_refused_with_what_would_do() {
    let club = Club::with(BOARD);
    let server = club.practice(&["--team", "Us"]);
    let mistakes = [
        ("/runs", json!({"team": "Ants", "problem": "A", "verdict": "AC"}), "ours are \"Us\""),
        ("/runs", json!({"team": "Us", "problem": "C", "verdict": "AC"}), "are \"A\", \"B\""),
        ("/runs", json!({"team": "Us", "problem": "A", "verdict": "fine"}), "write one of AC, WA"),
        (
            "/runs",
            json!({"team": "Us", "problem": "A", "verdict": "AC", "at": "5:00"}),
            "4:59:59 at the latest",
        ),
        ("/clock", json!({"at": "1.30"}), "write H:MM"),
        ("/clock", json!({"runing": true}), "unknown field `runing`"),
        ("/clock", json!({"speed": -1}), "the speed is from"),
        ("", json!({"title": "Half done", "freeze": "6:00"}), "longer than the contest"),
        ("", json!({"teams": ["Us", "US"]}), "two teams are called"),
    ];
    for (path, body, words) in mistakes {
        let error = server.write("POST", &format!("{CONTEST}{path}"), &body.to_string()).error(400);
        assert!(error.contains(words), "{error}");
    }
    assert_eq!(server.desk(1)["contest"]["title"], "board");
    server.write("POST", &format!("{CONTEST}/reveal"), r#"{"step": "all"}"#).error(409);
    for path in [
        "/contests/2",
        "/contests/x/coach",
        "/contests/1/debrief/our-1",
        "/contests/1/replay",
        "/api/v1/contests/2/board",
    ] {
        assert_eq!(server.get(path).status, 404, "{path}");
    }
}

#[test]
fn the_public_gets_the_same_bytes_whatever_the_future_holds() {
    let other = "Rank,Team,A,B,Solved,Penalty\n1,Bees,1/50,3/245,2,335\n2,Ants,1/10,2/--,1,10\n3,Cats,,1/90,1,90\n";
    let [one, other] = [(BOARD, "AC"), (other, "CE")].map(|(board, verdict)| {
        let club = Club::with(board);
        let server = club.practice(&["--team", "Us"]);
        let mut events = Events::open(&server);
        let mut seen = vec![events.message()];
        for at in ["1:00", "4:30", "5:00"] {
            seek(&server, at);
            seen.push(events.message());
            if at == "4:30" {
                let run = enter(&server, "A", "WA");
                seen.push(events.message());
                server
                    .post(&format!("{CONTEST}/runs/{}", run["id"]), &json!({ "verdict": verdict }));
            }
            let paths = [
                "/contests",
                "/contests/1",
                "/contests/1/coach",
                "/contests/1/debrief/1",
                "/contests/1/replay",
                "/api/v1/contests",
                CONTEST,
                "/api/v1/contests/1/board",
                "/api/contests",
                "/api/contests/id/1",
            ];
            seen.extend(paths.map(|path| server.get(path).body));
            seen.push(Events::open(&server).message());
        }
        assert!(
            seen.iter().all(|text| !text.contains(&key_of(&server, 1)) && !text.contains(TOKEN))
        );
        seen
    });
    assert_eq!(one, other);
}

#[test]
fn the_reveal_goes_from_the_bottom_up_and_opens_the_debriefs() {
    let club = Club::with(BOARD);
    let server = club.practice(&["--team", "Us"]);
    seek(&server, "4:01");
    enter(&server, "A", "AC");
    seek(&server, "5:00");
    let step =
        |step| server.post(&format!("{CONTEST}/reveal"), &json!({ "step": step }))["left"].take();
    assert_eq!(rows(&server, 1), "Ants 1 10, Bees 1 50, Cats 1 90, Us 0 0");
    assert_eq!([step("next"), step("next"), step("back")], [2, 1, 2]);
    assert_eq!(rows(&server, 1), "Ants 1 10, Bees 1 50, Cats 1 90, Us 1 241");
    assert_eq!(step("all"), 0);
    drop(server);

    let server = club.serve();
    assert_eq!(rows(&server, 1), "Ants 2 280, Bees 1 50, Cats 1 90, Us 1 241");
    let debrief = server.get("/contests/1/debrief/our-1");
    assert!(debrief.status == 200 && debrief.body.contains("Us"));
    assert!(
        debrief.headers["content-security-policy"].to_str().unwrap().contains("default-src 'none'")
    );
    assert_eq!(server.get("/contests/1/replay").status, 200);
}

#[test]
fn a_coachs_key_runs_one_contest_and_makes_others() {
    let club = Club::with(BOARD);
    let server = club.practice(&["--team", "Us"]);
    let with = |key: &str, method, path: &str, body| {
        server.request(method, path, &[("Authorization", &format!("Bearer {key}"))], body)
    };
    let first = key_of(&server, 1);
    let upload = "/api/v1/contests/upload?name=Again&plan=%7B%22teams%22:[%22Them%22]%7D";
    let made = with(&first, "POST", upload, BOARD).json();
    let second = made["key"].as_str().unwrap();
    assert_eq!(
        (&made["id"], &made["coach"]),
        (&json!(2), &json!(format!("/contests/2/coach#{second}")))
    );
    assert_eq!(server.desk(2)["contest"]["title"], "Again");

    let routes = [
        ("POST", ""),
        ("DELETE", ""),
        ("GET", "/desk"),
        ("POST", "/clock"),
        ("POST", "/runs"),
        ("POST", "/runs/1"),
        ("DELETE", "/runs/1"),
        ("POST", "/feed"),
        ("POST", "/reveal"),
        ("POST", "/reopen"),
    ];
    for (method, path) in routes {
        for key in ["", second, &second.replacen('2', "1", 1)] {
            with(key, method, &format!("{CONTEST}{path}"), "").error(401);
        }
    }
    with("", "POST", "/api/v1/contests", "").error(401);
    with("", "POST", upload, "").error(401);
    with(&first, "POST", "/api/v1/submissions", "").error(401);
    with(
        &first,
        "POST",
        "/api/v1/contests",
        r#"{"teams": ["Us"], "problems": ["1"], "command": "resume"}"#,
    )
    .error(400);
    assert_eq!(with(second, "DELETE", "/api/v1/contests/2", "").status, 204);
    assert!(with(&first, "POST", upload, "no board").error(400).contains("help:"));
    drop(server);

    let server = club.practice(&["--team", "Us", "--new"]);
    let ids: Vec<_> = server
        .json("/api/v1/contests")
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["id"].clone())
        .collect();
    assert_eq!(ids, [1, 3], "the id of a deleted contest is not given again");
}

#[test]
fn the_same_command_again_returns_to_the_practice() {
    let club = Club::with(BOARD);
    drop(club.practice(&["--team", "Su"]));
    let server = club.practice(&["--team", "Us"]);
    assert_eq!(
        server.json(CONTEST)["teams"],
        json!(["Us"]),
        "before the start, a typo can be put right"
    );
    seek(&server, "0:30");
    enter(&server, "A", "AC");

    // Beside the running server.
    let again = club.command(&["--team", "Late"]).output().unwrap();
    let (links, notes) =
        (String::from_utf8(again.stdout).unwrap(), String::from_utf8(again.stderr).unwrap());
    assert!(
        links.contains(&format!(
            "http://{}/contests/1/coach#{}",
            server.address,
            key_of(&server, 1)
        )),
        "{notes}"
    );
    assert!(
        notes.contains("--new makes another") && notes.contains("--listen 0.0.0.0:"),
        "{notes}"
    );
    // As if another user ran it, who cannot read this file.
    fs::remove_file(club.0.path().join("upsolve.db-pass")).unwrap();
    let stranger =
        club.command(&["--team", "Us"]).env("UPSOLVE_TOKEN", "another").output().unwrap();
    assert!(String::from_utf8(stranger.stderr).unwrap().contains("has another token"));
    drop(server);

    let server = club.practice(&["--team", "Us"]);
    assert_eq!(rows(&server, 1), "Ants 1 10, Us 1 30, Bees 0 0, Cats 0 0, Late 0 0");
    assert_eq!(server.json("/api/v1/contests").as_array().unwrap().len(), 1);
}

#[test]
fn a_file_after_the_teams_is_not_taken_for_one() {
    let club = Club::with(BOARD);
    let mut command = Command::new(env!("CARGO_BIN_EXE_upsolve"));
    let run = command
        .args(["practice", "--team", "Us", "board.csv"])
        .current_dir(&club.0)
        .output()
        .unwrap();
    assert!(String::from_utf8(run.stderr).unwrap().contains("put the file before --team"));
}

fn sent_at(id: u64, time: i64, user: &str, problem: &str, verdict: &str) -> Value {
    let mut run = submission(id, user, problem, verdict, 10);
    run["time"] = time.into();
    run
}

#[test]
fn a_virtual_contest_takes_the_sites_submissions_and_can_be_shadowed() {
    let (server, now) = (Server::empty(), jiff::Timestamp::now().as_second());
    let start = now - 7200;
    server.submit(&[
        sent_at(1, start - 1, "ann", "100", "AC"),
        sent_at(2, start + 60, "bo", "100", "CE"),
        sent_at(3, start + 120, "bo", "100", "AC"),
        sent_at(4, start + 180, "cy", "102", "AC"),
        sent_at(5, start + 3500, "ann", "101", "AC"),
    ]);
    let untried = server.json("/api/v1/untried?user=ann&user=bo");
    assert_eq!(untried, json!({"problems": [{"problem": "102", "title": null, "solvers": 1}]}));

    let plan = json!({"users": ["ann", "bo"], "problems": ["100", "101"], "start": start, "duration": "1:00", "title": "Week 1"});
    server.post("/api/v1/contests", &plan);
    assert_eq!(rows(&server, 1), "bo 1 22, ann 0 0");
    let subs = json!([
        [100, 30, 0, 2, start + 60, 3, "bo", "bo"],
        [100, 90, 0, 2, start + 120, 3, "bo", "bo"],
        [101, 20, 0, 1, start + 3500, 3, "ann", "ann"]
    ]);
    let expected = json!({"id": 1, "name": "Week 1", "starttime": start, "endtime": start + 3600, "problems": [100, 101], "subs": subs});
    assert_eq!(server.json("/api/contests/id/1"), expected);

    let shadowed = json!({"users": ["cy"], "shadows": 1, "start": now + 3600});
    server.write("POST", "/api/v1/contests", &shadowed.to_string()).error(409);
    server.post(&format!("{CONTEST}/reveal"), &json!({"step": "all"}));
    server.submit(&[sent_at(2, start + 60, "bo", "100", "AC")]);
    assert_eq!(rows(&server, 1), "bo 1 22, ann 1 58", "the results are locked");
    reopen(&server);
    assert_eq!(rows(&server, 1), "bo 1 1, ann 1 58", "a rejudge on the site counts");

    server.post("/api/v1/contests", &shadowed);
    assert_eq!(server.json("/api/contests")[1]["problems"], json!([-1, -1]));
    server.post("/api/v1/contests/2/clock", &json!({"at": "0:05"}));
    assert_eq!(rows(&server, 2), "bo (shadow) 1 1, ann (shadow) 0 0, cy 0 0");
    assert_eq!(server.json("/api/contests")[1]["problems"], json!([100, 101]));
}

#[track_caller]
fn await_rows(server: &Server, expected: &str) {
    let deadline = Instant::now() + Duration::from_secs(60);
    while rows(server, 1) != expected {
        assert!(Instant::now() < deadline, "the board stays at {}", rows(server, 1));
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn append(path: &Path, text: &str) {
    File::options()
        .create(true)
        .append(true)
        .open(path)
        .unwrap()
        .write_all(text.as_bytes())
        .unwrap();
}

#[test]
fn a_followed_feed_is_cut_in_mid_line_rejudged_and_read_again() {
    let event =
        |kind, data: Value| format!("{}\n", json!({"type": kind, "id": data["id"], "data": data}));
    let judged = |id, verdict| {
        event("judgements", json!({"id": id, "submission_id": "s1", "judgement_type_id": verdict}))
    };
    let club = Club::with(BOARD);
    let feed = club.path("feed.ndjson");
    append(&feed, &event("teams", json!({"id": "7", "name": "Club Owls"})));
    append(&feed, &event("problems", json!({"id": "p", "label": "B"})));
    append(
        &feed,
        &event(
            "submissions",
            json!({"id": "s1", "team_id": "7", "problem_id": "p", "contest_time": "0:07:30"}),
        ),
    );
    let accepted = judged("j1", "AC");
    append(&feed, &accepted[..30]);

    let server = club.practice(&["--follow", "feed.ndjson"]);
    seek(&server, "0:20");
    await_rows(&server, "Ants 1 10, Bees 0 0, Cats 0 0, Club Owls 0 0");
    append(&feed, &accepted[30..]);
    await_rows(&server, "Club Owls 1 7, Ants 1 10, Bees 0 0, Cats 0 0");
    drop(server);

    append(&feed, &judged("j2", "WA"));
    let server = club.practice(&["--follow", "feed.ndjson"]);
    await_rows(&server, "Ants 1 10, Bees 0 0, Cats 0 0, Club Owls 0 0");
    assert_eq!(server.desk(1)["run_count"], 1);
    drop(server);

    let desk = club.serve().desk(1);
    assert!(desk["judge"]["trouble"].as_str().unwrap().starts_with("nothing follows it"));
}
