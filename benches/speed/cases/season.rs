//! A club's season: a forecast from its boards, and its commands and pages.

use std::io::{self, Write};

use anyhow::{Result, ensure};
use fastrand::Rng;
use serde_json::json;

use crate::bench::{Bench, Lazy};
use crate::figure::{Figure, median};
use crate::http::Request;
use crate::process::measure;
use crate::server::Server;

const GHOSTS: usize = 400;
const OUR_TEAMS: usize = 50;
const LABELS: &str = "ABCDEFGHIJKL";

pub fn run(bench: &Bench) {
    let contests = bench.sized(4, 100);
    let names = Vec::from_iter((0..contests).map(|board| format!("season/{board}.csv")));
    let boards = Lazy::new(|| {
        let write = |(seed, name): (_, &String)| {
            bench.input(name, |out| board(out, contests * GHOSTS / 3, Rng::with_seed(seed)))
        };
        (0..).zip(&names).try_for_each(write)
    });
    let command = |name: &str, arguments: &str, prepare: &dyn Fn() -> Result<()>| {
        bench.case(format!("season: {name}"), || {
            prepare()?;
            Ok(Figure::linear(median(|| measure(&bench.upsolve(arguments)))?, contests, "contests"))
        });
    };
    let from = format!("forecast {} --team t0 --from {}", names[0], names[1..].join(" "));
    command("forecast --from", &from, &|| boards.get().copied());

    let server = Lazy::new(|| boards.get().and_then(|()| club(bench, &names)));
    let time = |name: &str, requests: &dyn Fn(usize) -> Vec<Request>| {
        bench.case(format!("season: {name}"), || {
            let mut turns = 0..;
            let cost = median(|| server.get()?.time(&requests(turns.next().unwrap_or(0))));
            Ok(Figure::linear(cost?, contests, "contests"))
        });
    };
    bench.case("season: the first page after a start", || {
        Ok(Figure::linear(server.get()?.time(&[Request::get("/season")])?, contests, "contests"))
    });
    for path in [
        "/season",
        "/season/upsolving",
        "/season?team=Club+7",
        "/season/coach",
        "/team",
        "/api/v1/season",
    ] {
        time(path, &|_| vec![Request::get(path)]);
    }
    time("the roster and the library", &|_| vec![Request::write("GET", "/api/v1/season/desk", "")]);
    let change =
        |change: serde_json::Value| Request::write("POST", "/api/v1/season", change.to_string());
    time("a tick, then the grid", &|turn| {
        let tick = json!({"contest": "contest-1", "team": "Club 7", "problem": "L", "solved": turn % 2 == 0});
        vec![change(json!({ "tick": tick })), Request::get("/season/upsolving")]
    });
    time("another target, then the page", &|turn| {
        vec![
            change(json!({"set_target": format!("contest-{}", 1 + turn % 2)})),
            Request::get("/season"),
        ]
    });
    let on_a_board = ["forecast", "library add", "season add --team Club=t0"];
    let on_a_board = on_a_board.map(|command| format!("{command} {}", names[0]));
    let others = ["season", "library", "team list", "team members Club ann", "team link Club"];
    for arguments in others.into_iter().chain(on_a_board.iter().map(String::as_str)) {
        command(arguments, arguments, &|| server.get().map(drop));
    }
}

/// A server that has just started, with a revealed practice of each board.
fn club(bench: &Bench, boards: &[String]) -> Result<Server> {
    let (server, mut rng) = (Server::start(bench, "serve")?, Rng::with_seed(1));
    let post = |path: &str, body: serde_json::Value| {
        Request::write("POST", &format!("/api/v1/{path}"), body.to_string())
    };
    for team in 0..OUR_TEAMS {
        server.time(&[post("season", json!({"add_team": format!("Club {team}")}))])?;
    }
    for (id, board) in (1..).zip(boards) {
        let upload = "/api/v1/contests/upload?plan=%7B%22roster%22:true%7D";
        let mut runs = Vec::new();
        for team in 0..OUR_TEAMS {
            for (label, minute) in LABELS.chars().zip(minutes(team, &mut rng)) {
                runs.push(json!({"run": {"id": format!("{team}{label}"), "team": [format!("Club {team}"), team.to_string()],
                                         "problem": [label], "ms": minute * 60_000, "verdict": "AC"}}));
            }
        }
        server.time(&[
            Request::write("POST", upload, std::fs::read(bench.folder().join(board))?),
            post(&format!("contests/{id}/feed"), runs.into()),
            post(&format!("contests/{id}/clock"), json!({"at": "5:00"})),
            post(&format!("contests/{id}/reveal"), json!({"step": "all"})),
        ])?;
    }
    let changes = [json!({"set_target": "contest-1"}), json!({"add_team": "Club"})];
    server.time(&changes.map(|change| post("season", change)))?;
    let team = &server.json(&Request::get("/api/v1/season"))?["teams"][7];
    ensure!(team["forecast"]["results"] == boards.len(), "the season lacks results");
    drop(server);
    Server::start(bench, "serve")
}

/// Of a team's solves.
fn minutes(team: usize, rng: &mut Rng) -> Vec<u32> {
    (0..1 + team % 8 + rng.usize(..4)).map(|_| rng.u32(1..300)).collect()
}

/// Team 0 and a sample of the others, of which twenty make a school.
fn board(out: &mut impl Write, teams: usize, mut rng: Rng) -> io::Result<()> {
    writeln!(out, "Team,Affiliation,Solved,Penalty,A,B,C,D,E,F,G,H,I,J,K,L")?;
    for team in rng.choose_multiple(1..teams, GHOSTS - 1).into_iter().chain([0]) {
        let minutes = minutes(team, &mut rng);
        write!(
            out,
            "t{team},School {},{},{}",
            team / 20,
            minutes.len(),
            minutes.iter().sum::<u32>()
        )?;
        minutes.iter().try_for_each(|minute| write!(out, ",1/{minute}"))?;
        writeln!(out, "{}", ",".repeat(LABELS.len() - minutes.len()))?;
    }
    Ok(())
}
