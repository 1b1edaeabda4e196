//! Judges and a coach keep writing until the server is killed. Each knows what it has been
//! promised, and the one write that went unanswered must be there whole or not at all.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::process::Stdio;
use std::time::Duration;
use std::{fs, thread};

use fastrand::Rng;
use serde_json::{Value, json};

use super::{BOARD, assert_no_leftovers, kills_asked_for};
use crate::server::{Server, columns, submission, upsolve_in};

const JUDGES: u64 = 3;
const USERS: u64 = 23;
const PROBLEMS: u64 = 5;

/// What one client has written.
trait Ledger: Clone + PartialEq + std::fmt::Debug {
    /// Makes a change, and returns the method, path and body that ask the server for it.
    fn change(&mut self, random: &mut Rng) -> (&'static str, String, String);
}

struct Client<L> {
    random: Rng,
    acknowledged: L,
    /// With the unanswered write too.
    hoped: L,
    writes: usize,
    kept_unanswered: usize,
}

impl<L: Ledger> Client<L> {
    fn new(seed: u64, ledger: L) -> Self {
        let (random, hoped) = (Rng::with_seed(seed), ledger.clone());
        Self { random, acknowledged: ledger, hoped, writes: 0, kept_unanswered: 0 }
    }

    /// Whether the server answered.
    fn write(&mut self, server: &Server) -> bool {
        let (method, path, body) = self.hoped.change(&mut self.random);
        let Ok(reply) = server.try_write(method, &path, &body) else { return false };
        assert!(reply.status < 300, "{path}: {}", reply.body);
        self.acknowledged.clone_from(&self.hoped);
        self.writes += 1;
        true
    }

    fn settle(&mut self, is_stored: impl Fn(&L) -> bool) {
        if is_stored(&self.acknowledged) {
            self.hoped.clone_from(&self.acknowledged);
        } else {
            assert!(is_stored(&self.hoped), "lost or torn: {:?}", self.hoped);
            self.acknowledged.clone_from(&self.hoped);
            self.kept_unanswered += 1;
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Judged {
    is_accepted: bool,
    millis: u32,
}

/// A judge has every third id, so that ids arrive out of order. The id settles user and problem.
#[derive(Clone, Debug, PartialEq)]
struct Judge {
    number: u64,
    runs: Vec<Judged>,
}

impl Judge {
    fn id(&self, index: usize) -> u64 {
        index as u64 * JUDGES + self.number + 1
    }
}

fn user(id: u64) -> String {
    format!("u{}", id % USERS)
}

fn problem(id: u64) -> u64 {
    100 + id % PROBLEMS
}

impl Ledger for Judge {
    fn change(&mut self, random: &mut Rng) -> (&'static str, String, String) {
        let batch = (0..random.usize(1..30)).map(|_| {
            let run = Judged { is_accepted: random.u8(..4) == 0, millis: random.u32(..20) };
            let is_rejudge = !self.runs.is_empty() && random.u8(..3) == 0;
            let index = if is_rejudge { random.usize(..self.runs.len()) } else { self.runs.len() };
            self.runs.resize(self.runs.len().max(index + 1), run);
            self.runs[index] = run;
            let (id, verdict) = (self.id(index), if run.is_accepted { "AC" } else { "WA" });
            submission(id, &user(id), &problem(id).to_string(), verdict, run.millis)
        });
        ("POST", "/api/v1/submissions".into(), Value::from_iter(batch).to_string())
    }
}

/// Every submission, as the users' histories give them.
fn submissions(server: &Server) -> BTreeMap<u64, Judged> {
    let mut all = BTreeMap::new();
    for entry in server.json("/api/rank/1/100").as_array().unwrap() {
        let history = server.json(&format!("/api/subs-user/{}", entry["userid"]));
        for row in history["subs"].as_array().unwrap() {
            let (id, millis) = (row[0].as_u64().unwrap(), row[3].as_u64().unwrap() as u32);
            assert_eq!(history["uname"], user(id));
            assert!(all.insert(id, Judged { is_accepted: row[2] == 90, millis }).is_none());
        }
    }
    all
}

fn assert_rankings_equal_a_recount(server: &Server, all: &BTreeMap<u64, Judged>) {
    let accepted = || all.iter().filter(|(_, run)| run.is_accepted);
    for code in all.keys().map(|&id| problem(id)).collect::<BTreeSet<_>>() {
        let runs = accepted().filter(|&(&id, _)| problem(id) == code);
        let runs = BTreeSet::from_iter(runs.map(|(&id, run)| (run.millis, id)));
        let mut solvers = BTreeSet::new();
        let bests = runs.iter().filter(|&&(_, id)| solvers.insert(user(id))).zip(1..);
        let bests =
            Vec::from_iter(bests.map(|((millis, id), rank)| format!("{rank} {id} {millis}")));
        let facts = server.json(&format!("/api/p/num/{code}"));
        let ranking = server.json(&format!("/api/p/rank/{}/1/100", facts["pid"]));
        assert_eq!(columns(&ranking, &["rank", "sid", "run"]), bests);
        assert_eq!([&facts["dacu"], &facts["ac"]], [bests.len(), runs.len()]);
    }

    let mut users = BTreeMap::<_, (BTreeSet<_>, usize)>::new();
    for (&id, run) in all {
        let (solved, count) = users.entry(user(id)).or_default();
        solved.extend(run.is_accepted.then_some(problem(id)));
        *count += 1;
    }
    let uid = |name| server.json(&format!("/api/uname2uid/{name}")).as_u64();
    let mut users = Vec::from_iter(
        users.iter().map(|(name, (solved, count))| (Reverse(solved.len()), count, uid(name), name)),
    );
    users.sort();
    let line = |(Reverse(solved), count, _, name)| format!("{name} {solved} {count}");
    let ranklist = columns(&server.json("/api/rank/1/100"), &["username", "ac", "nos"]);
    assert_eq!(ranklist, Vec::from_iter(users.into_iter().map(line)));
}

/// The clock stands at a whole minute, and a run is half a minute past one.
#[derive(Clone, Debug, Default, PartialEq)]
struct Coach {
    clock: u32,
    /// By id: the minute, the problem and the verdict.
    runs: BTreeMap<u32, (u32, usize, &'static str)>,
    last_id: u32,
}

impl Ledger for Coach {
    fn change(&mut self, random: &mut Rng) -> (&'static str, String, String) {
        let (minute, verdict) = (random.u32(..300), ["AC", "WA", "WA"][random.usize(..3)]);
        let path = |rest: &str| format!("/api/v1/contests/1/{rest}");
        match (random.u8(..4), random.choice(self.runs.keys()).copied()) {
            (0, _) => {
                self.clock = minute;
                ("POST", path("clock"), json!({"at": minute, "running": false}).to_string())
            }
            (1, Some(id)) => {
                self.runs.get_mut(&id).unwrap().2 = verdict;
                ("POST", path(&format!("runs/{id}")), json!({ "verdict": verdict }).to_string())
            }
            (_, Some(id)) if self.runs.len() > random.usize(..20) => {
                self.runs.remove(&id);
                ("DELETE", path(&format!("runs/{id}")), String::new())
            }
            _ => {
                let problem = random.usize(..2);
                self.last_id += 1;
                self.runs.insert(self.last_id, (minute, problem, verdict));
                let label = ["A", "B"][problem];
                let run = json!({"team": "Us", "problem": label, "verdict": verdict, "at": half_past(minute)});
                ("POST", path("runs"), run.to_string())
            }
        }
    }
}

fn half_past(minute: u32) -> String {
    format!("{}:{:02}:30", minute / 60, minute % 60)
}

impl Coach {
    fn is_on(&self, desk: &Value) -> bool {
        let line = |(id, &(minute, problem, verdict))| {
            format!("{id} {} {problem} {verdict}", half_past(minute))
        };
        let shown = columns(&desk["runs"], &["id", "at", "problem", "verdict"]);
        desk["contest"]["clock"]["at_ms"] == self.clock * 60_000
            && BTreeSet::from_iter(shown) == self.runs.iter().map(line).collect()
    }

    fn recounted_row(&self) -> String {
        let mut runs = Vec::from_iter(self.runs.values().filter(|run| run.0 < self.clock));
        runs.sort_by_key(|run| run.0);
        let penalty = |problem| {
            let mut tries = runs.iter().filter(|run| run.1 == problem).zip(0..);
            tries.find(|(run, _)| run.2 == "AC").map(|(run, wrong)| run.0 + 20 * wrong)
        };
        let penalties = Vec::from_iter((0..2).filter_map(penalty));
        format!("Us {} {}", penalties.len(), penalties.iter().sum::<u32>())
    }
}

#[test]
fn a_server_killed_under_load_keeps_what_it_acknowledged() {
    let (kills, folder) = (kills_asked_for().unwrap_or(5), tempfile::tempdir().unwrap());
    let folder = folder.path();
    fs::write(folder.join("board.csv"), BOARD).unwrap();
    let mut server =
        Server::in_folder(folder, &["practice", "board.csv", "--freeze", "0", "--team", "Us"]);
    let judge = |number| Client::new(number, Judge { number, runs: Vec::new() });
    let mut judges = Vec::from_iter((0..JUDGES).map(judge));
    let (mut coach, mut random) = (Client::new(JUDGES, Coach::default()), Rng::with_seed(9));

    for round in 0..kills {
        // However slow the machine is, each round has something to lose.
        assert!(coach.write(&server) && judges.iter_mut().all(|judge| judge.write(&server)));
        thread::scope(|scope| {
            let server = &server;
            for judge in &mut judges {
                scope.spawn(move || while judge.write(server) {});
            }
            scope.spawn(|| while coach.write(server) {});
            thread::sleep(Duration::from_millis(random.u64(..250)));
            server.signal("KILL");
        });
        drop(server);
        if round % 3 == 0 {
            let mut command = upsolve_in(folder);
            let mut recovering =
                command.args(["serve", "--listen", "0"]).stdout(Stdio::null()).spawn().unwrap();
            thread::sleep(Duration::from_millis(random.u64(..30)));
            recovering.kill().and_then(|()| recovering.wait()).unwrap();
        }
        server = Server::in_folder(folder, &["serve"]);

        let all = submissions(&server);
        for judge in &mut judges {
            judge.settle(|judge| {
                let stored = all.iter().filter(|&(id, _)| (id - 1) % JUDGES == judge.number);
                let written =
                    judge.runs.iter().enumerate().map(|(index, run)| (judge.id(index), run));
                stored.map(|(&id, run)| (id, run)).eq(written)
            });
        }
        assert_rankings_equal_a_recount(&server, &all);
        let desk = server.desk(1);
        coach.settle(|coach| coach.is_on(&desk));
        let board = columns(
            &server.json("/api/v1/contests/1/board")["rows"],
            &["team", "solved", "penalty"],
        );
        assert!(board.contains(&coach.acknowledged.recounted_row()), "{board:?} {desk}");
    }
    assert_no_leftovers(folder, &["board.csv"]);
    let sum = |count: fn(&Client<Judge>) -> usize| judges.iter().map(count).sum::<usize>();
    println!(
        "{kills} kills: {} batches and {} changes by the coach were acknowledged, for {} submissions; \
         {} unanswered writes were kept whole",
        sum(|judge| judge.writes),
        coach.writes,
        sum(|judge| judge.acknowledged.runs.len()),
        sum(|judge| judge.kept_unanswered) + coach.kept_unanswered,
    );
}
