//! A practice that judges its teams' programs.

use super::*;
use crate::judge::{SUM, sandbox, write_all, write_package};
use crate::server::{Reply, columns};
use crate::support::{eventually, needs};

const JUDGED: [&str; 7] =
    ["--team", "Us", "Them", "--packages", "set", "--problems", "sums,checked"];

fn club() -> Club {
    let club = Club::with(BOARD);
    let statement = [
        ("statement/problem.en.md", "Add them. ![](a.png)"),
        ("statement/a.png", "picture"),
        ("statement/solution.md", "Spoiler"),
    ];
    write_package(&club.path("set/sums"), &statement);
    write_package(
        &club.path("set/checked"),
        &[("problem.yaml", "validation: custom"), ("output_validators/v.py", "exit(7)")],
    );
    club
}

struct Team<'a>(&'a Server, String);

impl<'a> Team<'a> {
    fn of(server: &'a Server, index: usize) -> Self {
        Self(server, server.team_keys(1).remove(index))
    }

    fn ask(&self, method: &str, path: &str, body: &str) -> Reply {
        self.0.request(
            method,
            &format!("{CONTEST}{path}"),
            &[("Authorization", &format!("Bearer {}", self.1))],
            body,
        )
    }

    fn send(&self, problem: &str, source: &str) -> Reply {
        self.ask(
            "POST",
            "/submissions",
            &json!({"problem": problem, "filename": "a.py", "source": source}).to_string(),
        )
    }

    /// Once none is queued.
    fn verdicts(&self) -> Vec<String> {
        eventually(|| {
            Some(self.ask("GET", "/submissions", "").json())
                .filter(|it| !columns(it, &["state"]).contains(&"queued".into()))
                .map(|it| columns(&it, &["verdict"]))
        })
    }
}

fn practice(club: &Club) -> Server {
    Server::start(
        club.command(&JUDGED)
            .env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"))
            .stderr(Stdio::null()),
    )
}

#[test]
fn programs_count_when_sent_outlast_a_kill_and_join_the_site_after_the_reveal() {
    needs!("python3");
    let club = club();
    let server = practice(&club);
    Team::of(&server, 0).send("A", SUM).error(409);
    for (at, source) in [("0:10", "import time; time.sleep(1); print(3)"), ("4:10", SUM)] {
        seek(&server, at);
        assert_eq!(Team::of(&server, 0).send("a", source).json()["verdict"], "?");
    }
    drop(server);

    let server = club.serve();
    let us = Team::of(&server, 0);
    server.post(CONTEST, &json!({"rename": {"Us": "Owls"}, "add": ["Us"]}));
    assert_eq!(
        (us.verdicts(), Team::of(&server, 2).verdicts()),
        (vec!["WA".into(), "AC".into()], vec![])
    );
    seek(&server, "5:00");
    assert_eq!(us.send("A", SUM).json()["upsolve"], true);
    us.verdicts();
    assert!(rows(&server, 1).contains("Owls 0 0") && server.json("/api/p") == json!([]));
    reveal(&server, "all");
    assert!(rows(&server, 1).contains("Owls 1 270"));
    assert_eq!(columns(&server.json("/api/rank/1/9"), &["username", "ac", "nos"]), ["Owls 1 3"]);
    assert!(server.get("/problems/sums").body.contains("Owls"));
}

#[test]
fn a_team_sees_its_problems_from_the_start_and_never_a_secret_test() {
    needs!("python3");
    let club = club();
    let server = practice(&club);
    let [us, them] = [0, 1].map(|index| Team::of(&server, index));
    us.ask("GET", "/problems/A", "").error(409);
    assert!(!us.ask("GET", "/team", "").body.contains("sums"));
    seek(&server, "0:10");
    server.get(&format!("{CONTEST}/problems/A")).error(401);
    let problem = us.ask("GET", "/problems/A", "").json();
    let picture = problem["html"]
        .as_str()
        .unwrap()
        .split('"')
        .find(|it| it.starts_with("/contests/"))
        .unwrap();
    assert_eq!(
        (&*server.get(picture).body, &problem["samples"][0]["answer"]),
        ("picture", &json!("3\n"))
    );
    for wrong in ["picture/1", "download/solution.md", "download/..%2Fsecret%2F1.in"] {
        server.get(&picture.replace("picture/0", wrong)).error(404);
    }
    server.get(&picture.replace("/files/", "/files/x")).error(404);

    let echo = "import sys; line = input(); print(line, file=sys.stderr); print(3 if line == '1 2' else line)";
    [echo, "print(5)", "print("].into_iter().for_each(|source| _ = us.send("A", source));
    assert_eq!(us.verdicts(), ["WA", "WA", "CE"]);
    let seen = [1, 2, 3].map(|run| us.ask("GET", &format!("/submissions/{run}"), ""));
    assert!(
        !seen[0].body.contains("4000")
            && !seen[0].body.contains("secret")
            && seen[2].body.contains("SyntaxError")
    );
    assert_eq!(seen[1].json()["failure"]["shown"]["reason"], r#"line 1: "5" should be "3""#);
    assert!(
        server.write("GET", &format!("{CONTEST}/submissions/1"), "").body.contains("4000"),
        "the coach sees all"
    );
    them.ask("GET", "/submissions/1", "").error(404);
    server.post("/api/v1/contests", &json!({"teams": ["Us"], "problems": ["1"]}));
    assert!(
        !server.write("GET", "/api/v1/contests/2/teams", "").body.contains(&us.1),
        "any coach can make that contest"
    );
    for (method, path) in [
        ("GET", "/teams"),
        ("GET", "/judging"),
        ("POST", "/rejudge"),
        ("POST", "/submissions/1/rejudge"),
        ("POST", "/runs/1"),
    ] {
        us.ask(method, path, "").error(401);
    }
}

#[test]
fn a_broken_validator_leaves_the_run_pending_until_it_is_mended_and_the_coach_can_overrule() {
    needs!("python3");
    let club = club();
    let server = practice(&club);
    let us = Team::of(&server, 0);
    seek(&server, "0:10");
    us.send("B", SUM);
    assert_eq!(us.verdicts(), ["?"]);
    assert!(server.desk(1)["warnings"].to_string().contains("could not be judged"));
    write_all(&club.path("set/checked"), &[("output_validators/v.py", "exit(42)")]);
    assert_eq!(server.post(&format!("{CONTEST}/rejudge"), &json!({"problem": "B"}))["queued"], 1);
    assert_eq!(us.verdicts(), ["AC"]);

    server.post(&format!("{CONTEST}/runs/1"), &json!({"verdict": "WA"}));
    assert_eq!(server.post(&format!("{CONTEST}/rejudge"), &json!({}))["queued"], 0);
    server.write("DELETE", &format!("{CONTEST}/runs/1"), "").error(409);
    assert_eq!(us.verdicts(), ["WA"]);
    server.post(&format!("{CONTEST}/submissions/1/rejudge"), &json!({}));
    assert_eq!(us.verdicts(), ["AC"]);
    let states = || {
        columns(
            &server.write("GET", &format!("{CONTEST}/judging"), "").json()["problems"],
            &["state"],
        )
    };
    eventually(|| (states() == ["ready", "ready"]).then_some(()));
}

#[test]
fn size_and_rate_are_limited_and_a_repeat_counts_once() {
    needs!("python3");
    let club = club();
    let server = practice(&club);
    let [us, them] = [0, 1].map(|index| Team::of(&server, index));
    seek(&server, "0:10");
    assert!(us.send("A", &"#".repeat(300 << 10)).error(400).contains("256 KiB"));
    let send = |team: &Team, name| {
        team.ask(
            "POST",
            "/submissions",
            &json!({"problem": "A", "filename": name, "source": SUM, "tag": "t"}).to_string(),
        )
    };
    assert!(send(&us, "a.txt").error(400).contains(".py"));
    let statuses =
        Vec::from_iter((0..11).map(|_| us.send("A", "import time; time.sleep(60)").status));
    assert_eq!(statuses.last(), Some(&429), "{statuses:?}");
    assert_eq!(send(&them, "a.py").json()["id"], send(&them, "a.py").json()["id"]);
    assert_eq!(them.verdicts(), ["AC"]);
    seek(&server, "5:00");
    assert!(
        server
            .write("POST", &format!("{CONTEST}/reveal"), r#"{"step": "all"}"#)
            .error(409)
            .contains("still being judged")
    );
}

#[test]
fn an_open_matching_is_refused_and_a_practice_goes_on_without_a_sandbox() {
    let club = club();
    let refusal =
        String::from_utf8(club.command(&JUDGED[..5]).stdin(Stdio::null()).output().unwrap().stderr)
            .unwrap();
    assert!(
        refusal.contains(r#"belongs to "A", "B""#) && refusal.contains("--problems A=NAME"),
        "{refusal}"
    );

    write_all(
        &club.path("set"),
        &[("problems.yaml", "- {id: sums, label: A}\n- {id: checked, label: B}")],
    );
    let server = Server::start(
        sandbox::without_landlock(&mut club.command(&JUDGED[..5])).stderr(Stdio::piped()),
    );
    let us = Team::of(&server, 0);
    seek(&server, "0:10");
    assert!(
        us.ask("GET", "/problems/A", "").body.contains("Add them")
            && us.send("A", SUM).error(409).contains("Landlock")
    );
    enter(&server, "A", "AC");
    assert_eq!(columns(&us.ask("GET", "/team", "").json()["other_runs"], &["verdict"]), ["AC"]);
    assert!(server.stop().contains("sums (the set's list)"));
}

#[test]
fn a_restart_keeps_the_matching_and_tells_of_another() {
    needs!("python3");
    let club = club();
    let server = practice(&club);
    seek(&server, "0:10");
    Team::of(&server, 0).send("A", SUM).json();
    let again = |more: &[&str]| {
        String::from_utf8(club.command(&[&JUDGED[..5], more].concat()).output().unwrap().stderr)
            .unwrap()
    };
    let same = again(&[]);
    assert!(same.contains("A  sums (as before)") && !same.contains("another package"), "{same}");
    let swapped = again(&["--problems", "checked,sums"]);
    assert!(
        swapped.contains("A now has another package") && !swapped.contains("B now"),
        "{swapped}"
    );
}
