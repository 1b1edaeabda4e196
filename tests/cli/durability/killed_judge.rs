//! Teams start their own clocks and submit, and a file and a URL grow, until the server is killed.
//! A team sends again what went unanswered, and in the end everything is counted anew.

use std::collections::BTreeSet;
use std::io::{Read, Write};
use std::path::Path;
use std::process::Stdio;
use std::time::{Duration, UNIX_EPOCH};
use std::{fs, thread};

use fastrand::Rng;
use serde_json::{Value, json};

use super::{HEADER, assert_no_leftovers, kills_asked_for};
use crate::followed::Judge;
use crate::judge::{SUM_IN_SH, write_all, write_practice};
use crate::server::{Server, TOKEN, columns, submission, upsolve_in};
use crate::site::Site;
use crate::support::eventually;

/// The kills in one practice. A team joins before each but the last, which comes as the window closes.
const KILLS: usize = 20;
/// What each does before it gives the sum. One leaves a child, which must not outlive a kill.
const PROGRAMS: [(&str, &str); 5] = [
    ("", "AC"),
    ("sleep 999 & ", "AC"),
    ("echo 3; exit; ", "WA"),
    ("exit 1; ", "RTE"),
    ("(", "CE"),
];

fn path(rest: &str) -> String {
    format!("/api/v1/contests/1/{rest}")
}

#[derive(Default)]
struct Team {
    name: String,
    key: String,
    /// What its clock showed when the server last answered.
    clock_ms: Option<u64>,
    /// Each request, with its right verdict and the reply.
    sent: Vec<(Value, &'static str, Option<Value>)>,
}

impl Team {
    /// Starts, and sends what has no reply. Nothing, if the server is gone.
    fn catch_up(&mut self, server: &Server) -> Option<()> {
        if self.clock_ms.is_none() {
            let reply = server.try_ask(&self.key, &path("start"), Some(json!({}))).ok()?;
            self.clock_ms = Some(reply.json()["at_ms"].as_u64().unwrap());
        }
        for (request, _, reply) in self.sent.iter_mut().filter(|it| it.2.is_none()) {
            let given = server.try_ask(&self.key, &path("submissions"), Some(request.clone()));
            let given = given.ok()?;
            assert_eq!(given.status, 200, "{}", given.body);
            *reply = Some(given.json());
        }
        Some(())
    }

    fn work(&mut self, server: &Server, mut random: Rng) -> Option<()> {
        for _ in 0..3 {
            thread::sleep(Duration::from_millis(random.u64(..60)));
            self.catch_up(server)?;
            let (before, verdict) = random.choice(PROGRAMS)?;
            let request = json!({"problem": random.choice(["A", "B"]), "filename": "a.sh",
                "source": format!("{before}{SUM_IN_SH}"), "tag": self.sent.len().to_string()});
            self.sent.push((request, verdict, None));
            self.catch_up(server)?;
        }
        Some(())
    }

    fn assert_is_on(&self, server: &Server, all: &Value) {
        let own = all.as_array().unwrap().iter().filter(|it| it["team"] == self.name);
        let own = Vec::from_iter(own);
        let answered = self.sent.iter().filter(|it| it.2.is_some()).count();
        assert!((answered..=self.sent.len()).contains(&own.len()), "{own:?} {:?}", self.sent);
        for (run, (request, verdict, reply)) in own.into_iter().zip(&self.sent) {
            assert_eq!(run["problem"], request["problem"]);
            assert!(run["state"] == "queued" || run["verdict"] == *verdict, "{run} {request}");
            assert!(reply.iter().all(|it| ["id", "at"].iter().all(|&key| it[key] == run[key])));
        }
        if let Some(earlier) = self.clock_ms {
            let clock = server.ask(&self.key, "/api/v1/contests/1", None).json()["clock"].take();
            assert!(
                clock["running"] == true && clock["at_ms"].as_u64() >= Some(earlier),
                "{clock}"
            );
        }
    }

    fn solves(&self) -> Vec<u64> {
        let penalty = |label| {
            let tries = self.sent.iter().filter(|it| it.0["problem"] == label && it.1 != "CE");
            let ((.., reply), wrong) = tries.zip(0..).find(|it| it.0.1 == "AC")?;
            let minute: u64 = reply.as_ref()?["at"].as_str()?.split(':').nth(1)?.parse().ok()?;
            Some(minute + 20 * wrong)
        };
        ["A", "B"].into_iter().filter_map(penalty).collect()
    }
}

/// The users of the site, with their solves and their submissions.
fn ranklist(server: &Server) -> BTreeSet<String> {
    BTreeSet::from_iter(columns(&server.json("/api/rank/1/99"), &["username", "ac", "nos"]))
}

/// How many rows of the file and of the URL are in. Each row solves another problem.
fn followed(server: &Server) -> [usize; 2] {
    ["filed", "fetched"].map(|name| {
        let line = ranklist(server).into_iter().find(|it| it.starts_with(name));
        line.map_or(0, |it| it.rsplit(' ').next().unwrap().parse().unwrap())
    })
}

#[track_caller]
fn await_no_program_in(folder: &Path) {
    let scratch = folder.join("upsolve-judging-").display().to_string();
    eventually(|| {
        let processes = fs::read_dir("/proc").unwrap().flatten();
        let mut folders = processes.flat_map(|it| fs::read_link(it.path().join("cwd")));
        folders.all(|it| !it.to_string_lossy().starts_with(&scratch)).then_some(())
    });
}

/// Returns the counts of submissions, of those found unjudged after a kill, and of followed rows.
fn practise(kills: usize, random: &mut Rng) -> [usize; 3] {
    let site = Site::new();
    let folder = site.0.path();
    let judge = Judge::start(Vec::new(), |_, _, runs, _| (200, json!(runs)));
    let mut file = fs::File::create(folder.join("log.csv")).unwrap();
    file.write_all(HEADER.as_bytes()).unwrap();
    site.ok("source follow log.csv");
    site.ok(&format!("source follow {}/runs --source campus", judge.url));
    let names = Vec::from_iter((1..kills).map(|it| format!("Team{it}")));
    let mut args = write_practice(folder);
    args.extend(
        ["--until", "2099-01-01", "--team"].into_iter().chain(names.iter().map(|it| &**it)),
    );
    let keys = Server::in_folder(folder, &args).team_keys(1);
    let teams = names.iter().cloned().zip(keys);
    let mut teams = Vec::from_iter(teams.map(|(name, key)| Team { name, key, ..Team::default() }));
    let (mut server, mut rows, mut unjudged) = (judge.followed_by(&site), 0, 0);
    let list = |server: &Server| server.ask(TOKEN, &path("submissions"), None).json();

    for round in 0..teams.len() {
        let asked = judge.asked().len();
        for _ in 0..random.usize(1..40) {
            rows += 1;
            writeln!(file, "{rows},{},filed,p{rows},AC,1", 1_700_000_000 + rows).unwrap();
            let run = submission(rows, "fetched", &rows.to_string(), "AC", 1);
            judge.runs.lock().unwrap().push(run);
        }
        // A server asks only after a second, so most kills come before that.
        let is_aimed_at_the_url = round % 10 == 1;
        if is_aimed_at_the_url {
            eventually(|| (judge.asked().len() > asked).then_some(()));
        }
        let (seen, counts) = thread::scope(|scope| {
            // Each team has three rounds, so that it stays within the limits on its rate.
            for team in &mut teams[round.saturating_sub(2)..=round] {
                let (server, random) = (&server, random.fork());
                scope.spawn(move || team.work(server, random));
            }
            thread::sleep(Duration::from_millis(
                random.u64(..if is_aimed_at_the_url { 10 } else { 150 }),
            ));
            let seen = (list(&server), followed(&server));
            server.signal("KILL");
            seen
        });
        drop(server);
        await_no_program_in(folder);
        server = judge.followed_by(&site);

        let all = list(&server);
        unjudged += columns(&all, &["state"]).iter().filter(|it| *it == "queued").count();
        let mut pairs = seen.as_array().unwrap().iter().enumerate();
        assert!(pairs.all(|(at, run)| run["state"] == "queued" || all[at] == *run), "{seen} {all}");
        assert!(counts.into_iter().zip(followed(&server)).all(|(before, now)| before <= now));
        for team in &mut teams[..=round] {
            team.assert_is_on(&server, &all);
            team.catch_up(&server).unwrap();
        }
    }

    let all = server.judged();
    for team in &teams {
        team.assert_is_on(&server, &all);
        server.post(&path("clock"), &json!({"team": team.name, "at": "5:00"}));
    }
    thread::sleep(Duration::from_millis(random.u64(..600)));
    drop(server);
    // A kill can leave a folder without its lock, which is removed once it is old.
    for entry in fs::read_dir(folder).unwrap().flatten().filter(|it| it.path().is_dir()) {
        fs::File::open(entry.path()).unwrap().set_modified(UNIX_EPOCH).unwrap();
    }
    let server = judge.followed_by(&site);
    let users = teams.iter().filter(|it| !it.sent.is_empty());
    let users = users.map(|it| format!("{} {} {}", it.name, it.solves().len(), it.sent.len()));
    let users = users.chain(["filed", "fetched"].map(|it| format!("{it} {rows} {rows}"))).collect();
    eventually(|| (ranklist(&server) == users).then_some(()));
    let board = columns(&server.json(&path("board"))["rows"], &["team", "solved", "penalty"]);
    for team in &teams {
        let solves = team.solves();
        let row = format!("{} {} {}", team.name, solves.len(), solves.iter().sum::<u64>());
        assert!(board.contains(&row), "{row} {board:?}");
    }
    // A team's page needs the sandbox, and the first use of that clears up.
    server.ask(&teams[0].key, &path("team"), None).json();
    server.stop();
    assert_no_leftovers(folder, &["board.csv", "sh.yaml", "set", "log.csv"]);
    [all.as_array().unwrap().len(), unjudged, 2 * rows as usize]
}

#[test]
fn a_server_killed_as_it_judges_and_follows_loses_and_doubles_nothing() {
    let (kills, mut random) = (kills_asked_for().unwrap_or(6).max(2), Rng::with_seed(3));
    let (practices, each) = (kills.div_ceil(KILLS), kills.min(KILLS));
    let counts = Vec::from_iter((0..practices).map(|_| practise(each, &mut random)));
    let [sent, unjudged, rows] = [0, 1, 2].map(|at| counts.iter().map(|it| it[at]).sum::<usize>());
    println!(
        "{} kills: {sent} submissions, which a kill left unjudged {unjudged} times, and {rows} followed rows",
        practices * each
    );
}

/// One kill in some thirty comes between the start of a program and its bond to its parent.
#[test]
fn a_program_that_is_just_starting_ends_with_its_judge() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), Rng::with_seed(4));
    let folder = folder.path();
    write_practice(folder);
    write_all(folder, &[("a.sh", SUM_IN_SH)]);
    for _ in 0..80 {
        let mut command = upsolve_in(folder);
        command.args(["judge", "set/sums", "--languages", "sh.yaml"]).args(["a.sh"; 99]);
        let mut judge = command.stdout(Stdio::piped()).spawn().unwrap();
        judge.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
        thread::sleep(Duration::from_micros(random.u64(..9000)));
        judge.kill().and_then(|()| judge.wait()).unwrap();
    }
    await_no_program_in(folder);
}
