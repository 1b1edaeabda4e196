//! A server that follows files, URLs and handles. Every judge here is the test's own.

use std::collections::HashMap;
use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::server::{Server, columns, upsolve_in};
use crate::site::{Site, codeforces_reply, codeforces_run};
use crate::support::eventually;

const OLD: i64 = 1_700_000_000;

type Query = HashMap<String, String>;

/// A judge with a list of runs that a test can change.
#[derive(Clone)]
pub struct Judge {
    pub url: String,
    pub runs: Arc<Mutex<Vec<Value>>>,
    requests: Arc<Mutex<Vec<(Instant, String)>>>,
}

impl Judge {
    pub fn start(
        runs: Vec<Value>,
        answer: fn(&str, &Query, &[Value], usize) -> (u16, Value),
    ) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let judge = Self { url, runs: Arc::new(Mutex::new(runs)), requests: Arc::default() };
        let Self { runs, requests, .. } = judge.clone();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let head = Vec::from_iter(lines.take_while(|it| !it.is_empty()));
                let Some(target) = head.first().and_then(|it| it.split(' ').nth(1)) else {
                    continue;
                };
                let (path, query) = target.split_once('?').unwrap_or((target, ""));
                let query = query
                    .split('&')
                    .filter_map(|it| it.split_once('='))
                    .map(|it| (it.0.into(), it.1.into()))
                    .collect();
                let mut requests = requests.lock().unwrap();
                requests.push((Instant::now(), target.to_owned()));
                let (status, body) = answer(path, &query, &runs.lock().unwrap(), requests.len());
                let _ = write!(
                    stream,
                    "HTTP/1.1 {status} X\r\nRetry-After: 2\r\nConnection: close\r\n\r\n{body}"
                );
            }
        });
        judge
    }

    /// All three public judges are this one.
    pub fn followed_by(&self, site: &Site) -> Server {
        let mut command = upsolve_in(site.0.path());
        for judge in ["CODEFORCES", "ATCODER", "UHUNT"] {
            command.env(format!("UPSOLVE_{judge}_URL"), &self.url);
        }
        command.env("UPSOLVE_FOLLOW_EVERY", "1").env("no_proxy", "*");
        Server::start(command.args(["serve", "--listen", "127.0.0.1:0"]))
    }

    pub fn asked(&self) -> Vec<String> {
        self.requests.lock().unwrap().iter().map(|it| it.1.clone()).collect()
    }

    #[track_caller]
    fn assert_gaps_exceed(&self, seconds: u64) {
        let requests = self.requests.lock().unwrap();
        assert!(
            requests.windows(2).all(|it| it[1].0 - it[0].0 > Duration::from_secs(seconds)),
            "{requests:?}"
        );
    }
}

#[track_caller]
fn await_solves(server: &Server, expected: &[&str]) {
    eventually(|| {
        (columns(&server.json("/api/rank/1/9"), &["username", "ac", "nos"]) == expected)
            .then_some(())
    });
}

fn states(site: &Site, keys: &[&str]) -> Vec<String> {
    columns(&serde_json::from_str(&site.ok("source --format json")).unwrap(), keys)
}

#[track_caller]
fn await_states(site: &Site, expected: &[&str]) {
    eventually(|| (states(site, &["state"]) == expected).then_some(()));
}

#[test]
fn codeforces_is_read_page_by_page_at_its_rate_and_resumed() {
    let now = Timestamp::now().as_second();
    let mut runs = vec![codeforces_run(1002, now, "900B", &["Ann_CF", "stranger"])];
    runs.extend(
        (1..=1001).rev().map(|id| codeforces_run(id, OLD + id as i64, "700A", &["Ann_CF"])),
    );
    let judge = Judge::start(runs, |path, query, runs, _| match path {
        "/api/problemset.problems" => {
            let problem = json!({"contestId": 800, "index": "C", "name": "Kites", "rating": 1400, "tags": ["dp"]});
            (200, codeforces_reply(json!({"problems": [problem], "problemStatistics": []})))
        }
        _ if query["handle"] != "ann_cf" => (
            400,
            json!({"status": "FAILED", "comment": "handle: User with handle nobody not found"}),
        ),
        _ => {
            let [from, count] = ["from", "count"].map(|it| query[it].parse::<usize>().unwrap());
            (200, codeforces_reply(Vec::from_iter(runs.iter().skip(from - 1).take(count))))
        }
    });
    let site = Site::new();
    let server = judge.followed_by(&site);
    site.ok("user set ann --handle codeforces=ann_cf");
    await_solves(&server, &["ann 2 1002"]);
    await_states(&site, &["current", "current"]);
    assert_eq!(site.advice("ann --tag dp"), ["800C"]);

    drop(server);
    let before = judge.asked().len();
    judge.runs.lock().unwrap()[0]["verdict"] = json!("CHALLENGED");
    let server = judge.followed_by(&site);
    await_solves(&server, &["ann 1 1002"]);
    assert!(
        judge.asked()[before..].iter().all(|it| it.contains("from=1&count=100&")),
        "{:?}",
        judge.asked()
    );

    site.ok("user set ann --handle codeforces=nobody");
    await_solves(&server, &["ann 0 0"]);
    await_states(&site, &["current", "failing"]);
    assert!(states(&site, &["error"])[1].contains("handle nobody not found"));
    assert!(
        server.get("/metrics").body.contains("upsolve_source_failing{source=\"codeforces\"} 1\n")
    );
    assert!(server.get("/").body.contains("1 failing"));
    judge.assert_gaps_exceed(2);
    site.ok("user remove ann");
    assert!(site.ok("source").contains("Nothing is followed"));
}

#[test]
fn atcoders_pages_may_end_within_a_second_and_a_busy_server_is_left_alone() {
    let run = |id: i64| {
        json!({"id": id, "epoch_second": OLD + id / 7, "problem_id": "xyz001_a", "contest_id": "xyz001",
        "user_id": "AnnK", "language": "Rust", "result": "AC", "execution_time": 3})
    };
    let judge = Judge::start((1..=600).map(run).collect(), |path, query, runs, nth| match path {
        _ if nth == 3 => (429, json!(null)),
        "/resources/merged-problems.json" => (
            200,
            json!([{"id": "xyz001_b", "contest_id": "xyz001", "problem_index": "B", "name": "Kites", "title": "B. Kites", "solver_count": 90}]),
        ),
        "/resources/problem-models.json" => {
            let models =
                (0..1200).map(|it| (format!("old{it}"), json!({"is_experimental": false})));
            (
                200,
                Value::from_iter(models.chain([(
                    "xyz001_b".into(),
                    json!({"difficulty": 0, "is_experimental": false}),
                )])),
            )
        }
        _ => {
            let later = runs
                .iter()
                .filter(|it| it["epoch_second"].as_i64() >= query["from_second"].parse().ok());
            (200, later.take(500).cloned().collect())
        }
    });
    let site = Site::new();
    site.ok("user set ann --handle atcoder=annk");
    let server = judge.followed_by(&site);
    await_solves(&server, &["ann 1 600"]);
    assert_eq!(
        columns(&server.json("/api/v1/users/ann/next")["problems"], &["title", "rating"]),
        ["Kites 147"]
    );
    await_states(&site, &["current", "current"]);
    assert!(states(&site, &["error"])[1].contains("fewer requests"));
    judge.assert_gaps_exceed(1);
    let requests = judge.requests.lock().unwrap();
    assert!(requests[3].0 - requests[2].0 > Duration::from_secs(3));
}

#[test]
fn uhunt_is_asked_only_for_what_may_have_changed() {
    let now = Timestamp::now().as_second();
    let runs = vec![
        json!([9, 36, 20, 0, now, 5, -1]),
        json!([6, 999, 90, 10, OLD, 5, 1]),
        json!([5, 36, 70, 10, OLD, 5, -1]),
    ];
    let judge =
        Judge::start(runs, |path, _, runs, _| match path.strip_prefix("/api/subs-user/7/") {
            Some(after) => {
                let later =
                    Vec::from_iter(runs.iter().filter(|it| it[0].as_u64() > after.parse().ok()));
                (200, json!({"name": "Ann", "uname": "ann k", "subs": later}))
            }
            None if path == "/api/p" => (
                200,
                json!([[
                    36,
                    100,
                    "Counting Sheep",
                    9,
                    0,
                    0,
                    0,
                    0,
                    0,
                    0,
                    0,
                    0,
                    0,
                    0,
                    0,
                    0,
                    0,
                    0,
                    0,
                    3000,
                    1,
                    0
                ]]),
            ),
            None => (200, json!(if path == "/api/uname2uid/ann%20k" { 7 } else { 0 })),
        });
    let site = Site::new();
    site.add("user,uva\nann,ann k\nbo,nobody\n", &[]);
    let server = judge.followed_by(&site);
    await_states(&site, &["current", "current", "failing"]);
    judge.runs.lock().unwrap()[0][2] = json!(90);
    await_solves(&server, &["ann 1 2", "bo 0 0"]);
    assert_eq!(site.stored(&["id", "problem"]), ["5 uhunt:100", "9 uhunt:100"]);
    assert_eq!(judge.asked().iter().filter(|it| it.ends_with("/7/0")).count(), 1);
}

#[test]
fn a_url_is_followed_through_its_pages_in_either_order() {
    let now = Timestamp::now().as_second();
    let run = |id: i64, time: i64| json!({"id": id, "time": time, "user": "ann", "problem": id, "verdict": "AC"});
    let judge =
        Judge::start((1..=5).map(|id| run(id, OLD + id)).collect(), |path, query, runs, nth| {
            match path {
                "/same" => (200, json!({"fetched": nth, "data": [runs[0]]})),
                "/newest" => (
                    200,
                    runs.iter()
                        .rev()
                        .skip(query["offset"].parse().unwrap())
                        .take(2)
                        .cloned()
                        .collect(),
                ),
                _ => runs
                    .chunks(2)
                    .nth(query["page"].parse::<usize>().unwrap() - 1)
                    .map_or((404, json!(null)), |it| (200, json!(it))),
            }
        });
    let site = Site::new();
    site.ok(&format!("source follow {}/newest?offset={{offset}}&key=secret", judge.url));
    site.ok(&format!("source follow {}/oldest?page={{page}} --source campus", judge.url));
    site.ok(&format!("source follow {}/same?at={{page}}", judge.url));
    let server = judge.followed_by(&site);
    await_states(&site, &["current"; 3]);
    judge.runs.lock().unwrap().extend((6..=8).map(|id| run(id, now + id)));
    await_solves(&server, &["ann 16 16"]);
    assert_eq!(judge.asked().iter().filter(|it| it.ends_with("page=1")).count(), 1);
    assert!(judge.asked().iter().all(|it| !it.contains("offset=6")));
    assert!(!site.ok("source").contains("secret"));
    site.ok(&format!("source unfollow {}/newest", judge.url));
    site.ok("source unfollow campus");
    site.refused("source unfollow campus");
}

#[test]
fn a_file_is_followed_as_it_grows_breaks_and_is_written_anew() {
    let site = Site::new();
    let path = site.0.path().join("runs.csv");
    let append = |text: &str| {
        fs::File::options().append(true).open(&path).unwrap().write_all(text.as_bytes()).unwrap()
    };
    site.refused("source follow runs.csv");
    fs::write(&path, "Our judge\nid,when,verdict,problem,user\n1,2026-03-01 18:00,Gut,100,ann\n2,2026-03-01 18:01,Gut,101,an").unwrap();
    let serve = || Server::in_folder(site.0.path(), &["serve", "--time-zone", "+08:00"]);
    let server = serve();
    let edit = json!({"edit": "follow", "log": path, "options": {}}).to_string();
    assert!(server.write("POST", "/api/v1/edits", &edit).error(403).contains("source follow"));
    site.ok("source follow runs.csv --verdict Gut=AC");
    await_solves(&server, &["ann 1 1"]);
    append("n\n3,yesterday,WA,100,bo\n");
    await_solves(&server, &["ann 2 2"]);
    await_states(&site, &["failing"]);
    assert!(states(&site, &["error"])[0].starts_with("line 5, when"));
    assert_eq!(site.stored(&["time"])[0], "1772359200");

    drop(server);
    fs::write(
        &path,
        fs::read_to_string(&path)
            .unwrap()
            .replace("yesterday", "2026-03-01")
            .replacen("Gut", "TLE", 1),
    )
    .unwrap();
    let server = serve();
    await_solves(&server, &["ann 1 2", "bo 0 1"]);
    await_states(&site, &["current"]);
    // What has been read is not taken again, so a rejudge that was posted stands.
    server
        .submit(&[json!({"id": 3, "time": OLD, "user": "bo", "problem": "100", "verdict": "AC"})]);
    append("4,2026-03-02,WA,100,cy\n1,2026-03-02,WA,999,cy\n");
    await_solves(&server, &["bo 1 1", "ann 1 2", "cy 0 1"]);
    await_states(&site, &["failing"]);
}
