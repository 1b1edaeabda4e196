//! A club through a season: its roster, its library, its results, and practices with own clocks.

mod own_clocks;
mod roster;

use std::fs;

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::server::{Server, TOKEN, columns, output_in, upsolve_in};

const BOARDS: [(&str, &str); 3] = [
    ("autumn.csv", "1,Ants,2/10,1/250,2,280\n2,Bees,3/50,,1,90\n3,Cats,,2/95,1,115\n"),
    ("winter.csv", "1,Elks,2/15,1/65,2,100\n2,Foxes,3/55,,1,95\n"),
    (
        "regional.csv",
        "1,Gnus,2/20,1/60,2,100\n2,Hill 1,3/40,,1,80\n3,Owls,,2/90,1,110\n4,Hill 2,,1/200,1,200\n",
    ),
];

struct Club(TempDir);

impl Club {
    fn new() -> Self {
        let club = Self(tempfile::tempdir().unwrap());
        for (name, rows) in BOARDS {
            fs::write(club.0.path().join(name), format!("Rank,Team,A,B,Solved,Penalty\n{rows}"))
                .unwrap();
        }
        club
    }

    /// A `_` in a word stands for a space.
    fn words(command: &str) -> Vec<String> {
        command.split(' ').map(|word| word.replace('_', " ")).collect()
    }

    fn start(&self, command: &str) -> Server {
        Server::in_folder(
            self.0.path(),
            &Vec::from_iter(Self::words(command).iter().map(String::as_str)),
        )
    }

    #[track_caller]
    fn run(&self, command: &str) -> String {
        output_in(self.0.path(), &Vec::from_iter(Self::words(command).iter().map(String::as_str)))
    }

    /// Its standard error.
    #[track_caller]
    fn notes(&self, command: &str, code: i32) -> String {
        let ran = upsolve_in(self.0.path()).args(Self::words(command)).output().unwrap();
        let notes = String::from_utf8(ran.stderr).unwrap();
        assert_eq!(ran.status.code(), Some(code), "{notes}");
        notes
    }

    fn json(&self, command: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{command} --format json"))).unwrap()
    }

    fn results(&self, team: &str) -> Vec<String> {
        let season = self.json(&format!("season --team {team}"));
        columns(
            &season["teams"][0]["results"],
            &["contest", "rank", "field", "solved", "penalty", "upsolved"],
        )
    }

    /// Owls solve both problems, and Larks only A.
    fn with_a_practice(more: &str) -> (Self, Server) {
        let club = Self::new();
        let server = club.start(format!("practice autumn.csv --team Owls Larks {more}").trim());
        post(&server, 1, "clock", json!({"at": "5:00"}));
        for (team, problem, at) in [("Owls", "A", 5), ("Owls", "B", 30), ("Larks", "A", 20)] {
            post(
                &server,
                1,
                "runs",
                json!({"team": team, "problem": problem, "verdict": "AC", "at": at}),
            );
        }
        (club, server)
    }
}

#[track_caller]
fn post(server: &Server, id: u32, route: &str, body: Value) -> Value {
    server.post(format!("/api/v1/contests/{id}/{route}").trim_end_matches('/'), &body)
}

fn reveal(server: &Server) {
    post(server, 1, "reveal", json!({"step": "all"}));
}

#[track_caller]
fn key(server: &Server, id: u32, team: &str) -> String {
    let teams = server.ask(TOKEN, &format!("/api/v1/contests/{id}/teams"), None).json();
    let team = teams.as_array().unwrap().iter().find(|it| it["name"] == team).unwrap();
    team["key"].as_str().unwrap().to_owned()
}

#[test]
fn a_result_appears_only_when_it_is_no_spoiler() {
    let (club, server) = Club::with_a_practice("");
    let is_shown = || {
        let public =
            ["/season", "/season/upsolving", "/api/v1/season"].map(|it| server.get(it).body);
        let shown = [&public[..], &[club.run("season")]]
            .concat()
            .into_iter()
            .map(|it| it.contains("autumn"));
        Vec::from_iter(shown)
    };
    assert_eq!(is_shown(), [false; 4], "before the reveal");
    reveal(&server);
    assert_eq!(is_shown(), [true; 4]);
    assert_eq!(club.results("Larks"), ["autumn 2 3 1 20 []"], "among the ghosts alone");
    club.run("practice autumn.csv --team Wrens --new");
    assert_eq!(is_shown(), [false; 4], "while another group does the same contest");
    server.write("DELETE", "/api/v1/contests/2", "");
    assert_eq!(is_shown(), [true; 4]);

    club.run("season add regional.csv");
    club.run("practice regional.csv --team Wrens");
    assert_eq!(club.results("Owls").len(), 1, "nor does a contest that was entered elsewhere");
    assert_eq!(server.get("/season/debrief?contest=board-1&team=Owls").status, 404);
}

#[test]
fn later_solves_come_from_the_site_and_from_the_coach() {
    let (club, server) = Club::with_a_practice("--members Larks=ann --problems 100,101");
    reveal(&server);
    let next = || {
        columns(
            &club.json("season --team Larks")["teams"][0]["upsolve_next"],
            &["problem", "solvers_above", "above"],
        )
    };
    assert_eq!(next(), ["B 1 1"]);
    let tick = |solved| {
        server.post("/api/v1/season", &json!({"tick": {"contest": "contest-1", "team": "larks", "problem": "b", "solved": solved}}))
    };
    tick(true);
    assert_eq!(
        (club.results("Larks"), next()),
        (vec![r#"autumn 2 3 1 20 ["B"]"#.to_owned()], vec![])
    );
    tick(false);
    let send = |id, user, verdict, time| {
        server.submit(&[
            json!({"id": id, "time": time, "user": user, "problem": "101", "verdict": verdict}),
        ]);
    };
    let now = jiff::Timestamp::now().as_second();
    send(9, "ann", "AC", now - 86_400);
    assert_eq!(next(), ["B 1 1"], "a solve from before the contest is no upsolving");
    send(1, "ann", "WA", now);
    assert_eq!(club.json("season --team Larks")["teams"][0]["results"][0]["tried"], json!(["B"]));

    club.run("team members Larks bo");
    send(2, "bo", "AC", now);
    assert_eq!(next(), ["B 1 1"], "a later member does not rewrite the past");
    send(3, "ann", "AC", now);
    assert_eq!(club.results("Larks"), [r#"autumn 2 3 1 20 ["B"]"#]);
    assert_eq!(server.json("/api/v1/season"), club.json("season"));
}

#[test]
fn a_contest_entered_elsewhere_counts_once_with_the_rows_that_are_named() {
    let club = Club::new();
    assert!(club.notes("season add regional.csv", 1).contains("add --team TEAM=ROW"));
    club.run("team add Owls");
    assert!(
        club.run("season add regional.csv --date 2025-11-08")
            .contains(r#""Owls" was Owls, rank 3"#)
    );
    let several = club.notes("season add regional.csv --team Larks=hill", 1);
    assert!(several.contains(r#""Hill 1, rank 2", "Hill 2, rank 4""#), "{several}");
    assert!(
        club.notes("season add regional.csv --team Larks=Hill_1 --team Owls=hill_1", 1)
            .contains("two of our teams")
    );

    let server = club.start("serve");
    for rows in ["--team Owls=Hill_2", "--team Larks=Hill_1 --team Wrens=Gnus", "--team Wrens="] {
        club.run(&format!("season add regional.csv {rows}"));
    }
    club.run("library add regional.csv --duration 1:00 --title Ours");
    server.post(
        "/api/v1/season",
        &json!({"tick": {"contest": "board-1", "team": "Owls", "problem": "A", "solved": true}}),
    );
    let debrief = server.get("/season/debrief?contest=board-1&team=Owls");
    assert!(debrief.body.contains("Hill 2"));
    assert!(debrief.headers["content-security-policy"].to_str().unwrap().contains("sha256"));
    drop(server);
    club.run("season add regional.csv");
    assert_eq!(
        [club.results("Owls"), club.results("Larks")],
        [[r#"Ours 4 3 1 200 ["A"]"#], ["Ours 2 3 1 80 []"]]
    );
    assert!(club.run("season --format csv").contains("Owls,2025-11-08,Ours,4,3,1,200,"));
    assert_eq!(club.results("Wrens"), [""; 0]);
    club.run("library remove board-1");
    assert_eq!(club.results("Owls"), [""; 0]);
}

#[test]
fn the_library_knows_who_has_seen_a_contest_and_starts_the_next_practice() {
    let (club, server) = Club::with_a_practice("--members Owls=ann,bo");
    reveal(&server);
    for command in [
        "team add Wrens --members bo,cy",
        "library add winter.csv",
        "library add autumn.csv --title Fall",
    ] {
        club.run(command);
    }
    let library = club.json("library");
    assert_eq!(
        columns(&library, &["id", "title", "teams"]),
        ["board-2 Fall 3", "board-1 winter 2"]
    );
    assert_eq!(
        library[0]["seen_by"][2],
        json!(["Wrens", r#""bo" of "Wrens" had it in another team"#])
    );
    assert_eq!(library[1]["seen_by"], json!([]));

    let desk = server.ask(TOKEN, "/api/v1/season/desk", None).json();
    let make = |key: &Value, board| {
        server.ask(
            key.as_str().unwrap(),
            "/api/v1/contests",
            Some(json!({"library": board, "roster": true})),
        )
    };
    assert!(make(&server.desk(1)["key"], "board-1").error(400).contains("the club's coach"));
    let fresh = make(&desk["key"], "board-1").json();
    assert_eq!((&fresh["notes"], key(&server, 2, "Owls")), (&json!([]), key(&server, 1, "Owls")));
    assert_eq!(
        columns(&server.desk(2)["teams"], &["name", "members"]),
        ["Larks []", r#"Owls ["ann","bo"]"#, r#"Wrens ["cy"]"#]
    );
    assert!(make(&desk["key"], "contest-1").body.contains("not fresh"));
    assert!(!server.get("/contests").body.contains("winter"), "its title is a secret");
}

#[test]
fn the_demo_has_a_season_with_a_forecast() {
    let server = Server::with(&["--demo"]);
    let season = server.json("/api/v1/season");
    for team in season["teams"].as_array().unwrap() {
        assert!(
            team["results"].as_array().unwrap().len() > 10
                && team["forecast"]["linked"].as_u64() > Some(10),
            "{team}"
        );
    }
    assert!(server.get("/season").body.contains("Forecast for"));
}

#[test]
#[cfg(target_os = "linux")]
fn a_package_is_found_on_the_site_by_its_name() {
    let club = Club::new();
    for name in ["sums", "A"] {
        crate::judge::write_package(&club.0.path().join("set").join(name), &[]);
    }
    let server = club.start("practice autumn.csv --team Owls --members Owls=ann --packages set --problems sums,A --reveal-itself");
    post(&server, 1, "clock", json!({"at": "5:00"}));
    let now = jiff::Timestamp::now().as_second();
    let solve = |(id, problem)| json!({"id": id, "time": now, "user": "ann", "problem": problem, "verdict": "AC"});
    server.submit(&[(1, "sums"), (2, "A")].map(solve));
    assert_eq!(club.results("Owls"), [r#"autumn 4 3 0 0 ["A"]"#], "the name \"A\" says too little");
}

#[test]
fn a_second_go_at_a_contest_is_not_taken_for_strength() {
    let (club, server) = Club::with_a_practice("");
    reveal(&server);
    let forecast = || {
        columns(
            &club.json("forecast regional.csv"),
            &["team", "rank", "low", "high", "results", "linked"],
        )
    };
    let before = forecast();
    assert!(before[0].starts_with("Larks ") && before[0].ends_with(" 1 0"), "{before:?}");
    club.run("practice autumn.csv --team Larks --new --reveal-itself");
    for problem in ["A", "B"] {
        post(
            &server,
            2,
            "runs",
            json!({"team": "Larks", "problem": problem, "verdict": "AC", "at": 1}),
        );
    }
    post(&server, 2, "clock", json!({"at": "5:00"}));
    let results = club.json("season --team Larks")["teams"][0]["results"].take();
    assert_eq!(
        (&results[1]["rank"], results[0]["rating"].is_i64(), &results[1]["rating"]),
        (&json!(1), true, &Value::Null)
    );
    assert_eq!(forecast(), before);
}

#[cfg(target_os = "linux")]
#[test]
fn a_practice_from_the_library_has_its_packages() {
    let club = Club::new();
    crate::judge::write_package(&club.0.path().join("set/sums"), &[]);
    club.run("library add winter.csv --packages set --problems sums,");
    let server = club.start("serve");
    server.post(
        "/api/v1/contests",
        &json!({"library": "board-1", "teams": ["Owls"], "until": "2099-01-01T00:00Z"}),
    );
    let owls = key(&server, 1, "Owls");
    let problem = || server.ask(&owls, "/api/v1/contests/1/problems/A", None).status;
    assert_eq!(
        [
            problem(),
            server.ask(&owls, "/api/v1/contests/1/start", Some(json!({}))).status,
            problem()
        ],
        [409, 200, 200]
    );
}
