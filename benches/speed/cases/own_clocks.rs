//! A judged practice in which each team has its own clock: what its teams and its coach ask for.

use anyhow::{Context, Result};
use serde_json::json;

use super::judging::{IN_C, package};
use super::practice::route;
use crate::bench::{Bench, Lazy};
use crate::figure::{Figure, median};
use crate::http::{Request, TOKEN};
use crate::inputs::feeds;
use crate::inputs::field::{Field, LABELS};
use crate::server::Server;

const FOR_A_TEAM: [&str; 9] = [
    "/contests/1/team",
    "/api/v1/team",
    "/api/v1/contests/1/team",
    "/api/v1/contests/1/board",
    "/api/v1/contests/1/problems/A",
    "/api/v1/contests/1/submissions",
    "/clics/api/contests",
    "/clics/api/contests/1/problems",
    "/clics/api/contests/1/languages",
];

const FOR_THE_COACH: [&str; 5] = [
    "/contests/1/coach",
    "/api/v1/contests/1/desk",
    "/api/v1/contests/1/teams",
    "/api/v1/contests/1/judging",
    "/api/v1/contests/1/submissions",
];

pub fn run(bench: &Bench) {
    let ghosts = bench.sized(130, 5000);
    let practice = Lazy::new(|| start(bench, ghosts));
    for (who, paths) in [("a team", &FOR_A_TEAM[..]), ("the coach", &FOR_THE_COACH)] {
        for path in paths {
            bench.case(format!("own clocks: {who}, {path}"), || {
                let (server, keys) = practice.get()?;
                let keys = if paths == FOR_A_TEAM { keys.clone() } else { vec![TOKEN.to_owned()] };
                let ask = |key: &String| Request::with_key(key, "GET", path, "");
                server.query(&Vec::from_iter(keys.iter().map(ask)), ghosts, "teams")
            });
        }
    }
    bench.case("own clocks: a run, then every team's board", || {
        let (server, keys) = practice.get()?;
        let run = json!({"team": "t0", "problem": "B", "verdict": "WA"}).to_string();
        let mut requests = vec![Request::write("POST", &route("runs"), run)];
        requests.extend(keys.iter().map(|key| Request::with_key(key, "GET", &route("board"), "")));
        Ok(Figure::linear(median(|| server.time(&requests))?, ghosts, "teams"))
    });
}

/// Ten teams have started, and the first has submitted. Returns their keys too.
fn start(bench: &Bench, ghosts: usize) -> Result<(Server, Vec<String>)> {
    bench.input("field.dat", |out| feeds::ghost(out, &Field::new(ghosts)))?;
    let packages = (1..=LABELS.len()).map(|tests| package(bench, tests));
    let packages = packages.collect::<Result<Vec<_>>>()?.join(",");
    let teams = String::from_iter((0..10).map(|team| format!(" t{team}")));
    let options = format!("--until 2100-01-01 --packages . --problems {packages}");
    let server = Server::start(bench, &format!("practice field.dat {options} --team{teams}"))?;
    let teams = server.json(&Request::write("GET", &route("teams"), ""))?;
    let keys =
        teams.as_array().into_iter().flatten().map(|it| Some(it["key"].as_str()?.to_owned()));
    let keys: Vec<_> = keys.collect::<Option<_>>().context("a team has no key")?;
    let start = |key: &String| Request::with_key(key, "POST", &route("start"), "");
    server.time(&Vec::from_iter(keys.iter().map(start)))?;
    let program = json!({"problem": "A", "filename": "a.c", "source": IN_C}).to_string();
    server.time(&[Request::with_key(&keys[0], "POST", &route("submissions"), program)])?;
    Ok((server, keys))
}
