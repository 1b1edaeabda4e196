//! A practice: its start, its routes and pages, and many open rooms.

use anyhow::{Result, ensure};

use super::live;
use crate::bench::{Bench, Lazy};
use crate::figure::{Cost, Figure, median, middle, timed};
use crate::http::Request;
use crate::inputs::feeds;
use crate::inputs::field::Field;
use crate::server::Server;

const OWN_TEAMS: [&str; 3] = ["Ants", "Bees", "Cats"];

pub fn routes(bench: &Bench) {
    let teams = bench.sized(130, 5000);
    let server = Lazy::new(|| start(bench, teams));
    bench.case("practice: start", || Ok(Figure::linear(server.get()?.start, teams, "teams")));
    let query = |path: &str| {
        bench.case(format!("practice: {path}"), || {
            let figure = server.get()?.query(&[Request::get(path)], teams, "teams")?;
            Ok(Figure { is_linear: true, ..figure })
        });
    };
    let board = || Request::get("/api/v1/contests/1/board");
    let change = |name: &str, request: &dyn Fn(usize) -> Request| {
        bench.case(format!("practice: {name}, then the board"), || {
            let mut turns = 0..;
            let cost =
                median(|| server.get()?.time(&[request(turns.next().unwrap_or(0)), board()]));
            Ok(Figure::linear(cost?, teams, "teams"))
        });
    };
    for path in ["/contests", "/contests/1", "/api/v1/contests/1/board", "/api/contests/id/1"] {
        query(path);
    }
    change("a run", &|_| run(OWN_TEAMS[0], "WA"));
    change("seek", &|turn| post("clock", &format!(r#"{{"at":"{}:00"}}"#, 1 + turn % 3)));
    let finish = Lazy::new(|| {
        server
            .get()?
            .time(&[post("clock", r#"{"at":"5:00"}"#), post("reveal", r#"{"step":"all"}"#)])
    });
    for path in [
        "/contests/1/debrief/our-1",
        "/contests/1/replay",
        "/clics/api/contests/1/event-feed?stream=false",
    ] {
        bench.case(format!("practice: {path}"), || {
            finish.get()?;
            let cost = median(|| server.get()?.time(&[Request::write("GET", path, "")]))?;
            Ok(Figure::linear(cost, teams, "teams"))
        });
    }
    bench.case("practice: an upload", || {
        let (server, file) = (server.get()?, std::fs::read(bench.folder().join("field.dat"))?);
        let upload =
            [Request::write("POST", "/api/v1/contests/upload?plan=%7B%22roster%22:true%7D", file)];
        Ok(Figure::linear(median(|| server.time(&upload))?, teams, "teams"))
    });
}

pub fn rooms(bench: &Bench) {
    const TEAMS: usize = 5000;
    let pages = bench.sized(10, 100);
    let costs = Lazy::new(|| {
        let server = start(bench, TEAMS)?;
        server.time(&[post("clock", r#"{"running":true}"#)])?;
        let mut streams = Vec::new();
        let opening = timed(|| {
            streams = live::open(&server, "/contests/1/events", pages)?;
            live::await_text(&mut streams, "event: clock")
        })?;
        // The ticker names a team by its place in the field, and ours come last.
        let delays = (TEAMS..).zip(OWN_TEAMS).map(|(index, team)| {
            live::spread(&server, &run(team, "AC"), &mut streams, &format!("[{index},0,\""))
        });
        let delay = middle(delays.collect::<Result<_>>()?).expect("there were runs");
        let memory = Some(server.process.peak_memory()?);
        Ok([opening, delay].map(|cost| Cost { memory, ..cost }))
    });
    for (index, name) in ["rooms of 5k teams open", "a run reaches those rooms"].iter().enumerate()
    {
        bench.case(format!("live: {name}"), || {
            Ok(Figure::linear(costs.get()?[index], pages, "pages"))
        });
    }
}

/// Paused after two hours.
fn start(bench: &Bench, teams: usize) -> Result<Server> {
    bench.input("field.dat", |out| feeds::ghost(out, &Field::new(teams)))?;
    let server =
        Server::start(bench, &format!("practice field.dat --team {}", OWN_TEAMS.join(" --team ")))?;
    server.time(&[post("clock", r#"{"at":"2:00"}"#)])?;
    let board = server.json(&Request::get("/api/v1/contests/1/board"))?;
    let rows = board["rows"].as_array().map_or(0, Vec::len);
    ensure!(rows == teams + OWN_TEAMS.len(), "the board has {rows} rows");
    Ok(server)
}

fn run(team: &str, verdict: &str) -> Request {
    post("runs", &format!(r#"{{"team":"{team}","problem":"A","verdict":"{verdict}"}}"#))
}

fn post(path: &str, json: &str) -> Request {
    Request::write("POST", &route(path), json)
}

/// Of the first contest.
pub fn route(path: &str) -> String {
    format!("/api/v1/contests/1/{path}")
}
